"""The formula language: what it computes, what it refuses, and its limits."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bills import scripted, state
from definitive import UNDEFINED, DefinitiveError, Failure, LimitError, Model, ScriptError

INPUTS = {"n": 7, "word": "Hall", "xs": [3, 1, 2], "table": {"a": 1}}

AS_IN_PYTHON = r"""
    n // 2 + n % 2 - -n * 2 ** 3 / 4
    n + 1.e1 + 0xf + 1_0 + 2e-1 if n else xs[n]
    (n << 2 | 1) ^ ~n & n >> 1
    1 < n <= 7 != 8 and not n in xs or None is None
    "yes" if n > 9 else "maybe" if n else "no"
    xs[-1], xs[::-1], word[1:3], table["a"]
    [*xs, 4], {*xs}, {**table, "b": (n,)}, b"x", 1j
    f"{n:>{n}} {word!r} {n / 3:.2f} {{}}"
    "%s is %3d" % (word, n), format(n, "b")
    [x * y for x in xs if x > 1 for y in range(x)]
    {c: i for i, c in enumerate(word)}, {c for c in word}
    [[n for n in range(n)] for n in xs], n
    [rest for first, *rest in [xs]]
    sum(x for x in xs), sum([[1], [2]], []), min(xs), max(*xs, 0), len(word)
    any(1 / x for x in [1, 0]), all(xs)
    sorted(["bb", "a", "C"], key=len, reverse=True), max(word, key=str.lower)
    list(zip(xs, word)), list(map(abs, xs)), list(filter(None, [0, 1])), list(reversed(xs))
    dict(table, b=2), dict([(1, 2)]), tuple(word), set(), frozenset(xs), str(xs), int("12")
    round(2.567, 2), round(1234, -2), pow(2, 10), pow(2, 10, 7), divmod(n, 2), chr(ord("a") + 1)
    math.sqrt(n), math.pi, math.e, math.factorial(20), math.comb(50, 25), math.prod(xs)
    math.perm(5, 2), math.lcm(4, 6), math.gcd(4, 6), 2 ** 10000 > math.factorial(1000)
    word.lower().replace("l", "LL").center(9, "*").split("a"), "-".join(c for c in word)
    word.startswith("H"), word.count("l"), xs.index(2), word.strip("Hl")
"""


def value_of(formula):
    model = Model()
    for name, value in INPUTS.items():
        model[name] = value
    model.define("result", formula)
    return model.result


@pytest.mark.parametrize("formula", [line.strip() for line in AS_IN_PYTHON.strip().split("\n")])
def test_a_formula_means_what_it_means_in_python(formula):
    assert repr(value_of(formula)) == repr(eval(formula, {"math": math, **INPUTS}))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("sqrt(16) + floor(pi)", 7.0),
        ("zip(xs, xs)", [(3, 3), (1, 1), (2, 2)]),
        ("(x for x in xs)", [3, 1, 2]),
        ("1 if n > 9\nelse 2  # over two lines", 2),
        (" + ".join(["n"] * 900), 6300),
        ("defined(n), defined(m), defined(m + 1)", (True, False, False)),
        ("e + 1", UNDEFINED),
        ("max + 1", UNDEFINED),
        ("later(3)", UNDEFINED),
    ],
    ids=range(9),
)
def test_where_formulas_go_beyond_python(formula, expected):
    assert value_of(formula) == expected


def test_an_observable_shadows_a_built_in_from_when_it_is_given_until_it_is_forgotten():
    model = scripted("turn is 2 * pi\nbiggest is max(1, 2)")
    assert list(model) == ["turn", "biggest"]
    model.script.run("pi = 3\nmax = 5")
    assert (model.turn, model.script.sources("turn")) == (6, ("pi",))
    assert "holds no function" in str(model.biggest)
    model.script.forget("max")
    assert model.biggest == 2
    model.script.undo()
    model.script.undo()
    assert (model.turn, list(model)) == (math.tau, ["turn", "biggest"])


def test_a_formula_can_call_a_function_that_the_owner_has_stored():
    model = scripted("y is double(4)")
    model.double = lambda x: 2 * x
    assert model.y == 8


@pytest.mark.parametrize(
    ("formula", "column", "message"),
    [
        ("word.__class__", 1, "cannot use .__class__"),
        ("1 + xs.append(1)", 5, "cannot use .append"),
        ("word.uper()", 1, "Did you mean .upper"),
        ("math.sqrt", 1, "must be called"),
        ("'{0.__class__}'.format(n)", 1, "f-string"),
        ("f'{n.conjugate()}'", None, "cannot use .conjugate"),
        ("math.__loader__", 1, "cannot use"),
        ("__import__('os')", 1, "cannot call __import__"),
        ("__builtins__", 1, "two underscores"),
        ("'é' + open('f')", 7, "cannot call open"),
        ("getattr(n, 'real')", 1, "cannot call getattr"),
        ("(lambda *a: 1)", 2, "plain parameters"),
        ("(m := 1)", 2, "cannot assign"),
        ("[1 for xs[0] in xs]", 8, "cannot assign"),
        ("(yield)", 2, "cannot hold this"),
        ("2 (n)", 1, "Only a function"),
        ("n is 7", 6, "use =="),
        ("n == UNDEFINED", 6, r"defined\(x\)"),
        ("n = 1", None, "write =="),
        ("n && 1", None, "`and`"),
        ("n +", 4, "stops too soon"),
        ("max(n, (1", 8, "never closed"),
        ("n) + (n", 2, "closes nothing"),
        ("'abc", 1, "never closed"),
        ("\N{LEFT DOUBLE QUOTATION MARK}a\N{RIGHT DOUBLE QUOTATION MARK}", 1, "curly quote"),
        ("", 1, "missing"),
        ("n\0", None, "not"),
    ],
)
def test_what_a_formula_may_not_do_is_refused_with_its_place(formula, column, message):
    with pytest.raises(ScriptError, match=message) as refusal:
        value_of(formula)
    assert refusal.value.line == 1
    assert column in (None, refusal.value.column)


def test_a_string_method_reaches_no_other_kind_of_object():
    class Intruder:
        def upper(self):
            return "reached"

    model = scripted("y is x.upper()")
    model.x = Intruder()
    assert isinstance(model.y, Failure)


@pytest.mark.parametrize(
    "formula",
    [
        "9 ** 9 ** 9",
        "pow(9, 10 ** 400)",
        "pow(3, 2 ** 13000, 2 ** 13000 + 1)",
        "1 << 10 ** 10",
        "'a' * 10 ** 10",
        "10 ** 10 * [0]",
        "[[[0] * 1000] * 1000] * 1000",
        "f'{1:{10 ** 10}}'",
        "f'{1.0:.10000000000f}'",
        "format(1, '9' * 10)",
        "'%9999999999d' % 1",
        "'%(a)s' * 1000 % {'a': 'x' * 10000}",
        "'a'.ljust(10 ** 10)",
        "('a' * 10 ** 5).replace('a', 'b' * 10 ** 5)",
        "('a' * 10 ** 5).join('b' * 10 ** 5)",
        "('\\t' * 100).expandtabs(10 ** 8)",
        "('a' * 10 ** 6).strip('b' * 900000 + 'a')",
        "sum(range(10 ** 12))",
        "sorted(range(10 ** 3990, 10 ** 3990 + 10 ** 6))",
        "sum([[0] * 1000] * 900, []) * 2",
        "factorial(10 ** 9)",
        "comb(10 ** 9, 10 ** 8)",
        "prod(range(1, 10 ** 6))",
        "lcm(*range(1, 10 ** 5))",
        "round(1, -10 ** 9)",
        "['a' * 1000 for _ in range(10 ** 6)]",
        "[0 for a in range(10 ** 6) for b in range(10 ** 6) if False]",
        "set(range(0, (2 ** 61 - 1) * 10 ** 5, 2 ** 61 - 1))",
        "(" * 10_000 + "1" + ")" * 10_000,
        "-" * 10_000 + "1",
        "1" + " + 1" * 20_000,
        "n" + "[0]" * 500,
        "1," * 100_000,
    ],
    ids=lambda formula: formula[:40],
)
def test_a_huge_request_meets_a_limit(formula):
    model = Model()
    model.script.limits.seconds = 0.2
    with pytest.raises(LimitError):
        model.define("x", formula)
    assert list(model) == []


@pytest.mark.parametrize("step", ["{0} + {0}", "[{0}, {0}]", "[{0}]", "str([{0}] * 2)"])
def test_a_value_that_grows_along_a_chain_meets_a_limit(step):
    model = scripted("\n".join(f"x{n + 1} is {step.format(f'x{n}')}" for n in range(200)))
    before = state(model)
    with pytest.raises(LimitError):
        model.x0 = ["seed"]
    assert state(model) == before


@pytest.mark.parametrize(
    ("limit", "script"),
    [
        ("observables", "a is b + c + d + e + f"),
        ("output", "print('a' * 9)"),
        ("script", "a = 123456"),
    ],
)
def test_the_other_limits(limit, script):
    model = Model()
    setattr(model.script.limits, limit, 5)
    with pytest.raises(LimitError, match=f"limits.{limit}"):
        model.script.run(script)
    assert list(model) == []


PIECES = (
    "a b is = == ( ) [ ] { } , : ' \" ` f' # \\ % . * ** + - 9 for in if else lambda print( max( "
    "defined( key= upper math %python None é"
)


@settings(max_examples=600)
@given(
    st.lists(
        st.sampled_from([*PIECES.split(), " ", "\n", "\na is ", "\nb = "]) | st.text(max_size=2)
    )
)
def test_any_text_runs_or_raises_a_definitive_error(pieces):
    for prefix in ("", "x is ", "print("):
        model = Model()
        try:
            model.script.run(prefix + "".join(pieces))
        except DefinitiveError as error:
            assert (bool(str(error)), list(model)) == (True, [])  # noqa: PT017 - either may happen
        else:
            assert str(scripted(str(model.script)).script).count("\n") == str(model.script).count(
                "\n"
            )
