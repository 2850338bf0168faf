"""EDEN, as tables of (text, result): what the recorded cases do not reach."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bills import state
from definitive import DefinitiveError, LimitError, Model, ScriptError, load


def eden(text, model=None):
    return (Model() if model is None else model).script.run(text, notation="eden")


@pytest.mark.parametrize(
    ("expression", "printed"),
    [
        ("010 + 0x1F, .5 + 5., 1e15, 1.0 / 3", "39 5.5 1e+15 0.333333333333333"),
        ("-7 / 2, -7 % 3, 7.5 % 2, 2147483647 + 1, 1.0 + 'a'", "-3 -1 1.5 2147483648 98"),
        ("3 > 2 > 1, not 0 == 5, 6 bitand 3 bitor 8, 1 || 0 && 0", "0 0 10 1"),
        ("'a' == \"a\", 'a' == 97.0, [1, 'a'] == [1.0, 97], 'a' < \"b\", [1] < [2]", "0 1 1 @ @"),
        ("@ / 0, @ == @, !@, not @, 0 and @, 0 && @, 1 || @, @ || 1", "@ 1 1 @ @ 0 1 @"),
        ('"a" // \'b\' == "ab", [1] // [[2]], "a" // @', "1 [1,[2]] @"),
        (r'"\101\t\q", ["a\"", 1.0], str([1.5])', 'A\tq ["a"",1] [1.500000]'),
        ('int("12.9x"), int("x"), int(-2.7), float("1e2z"), int([])', "12 0 -2 100 @"),
        ('[substr("abc", 3, 5), substr("abc", 3, 2)], sublist([1], 1, 2)', '["c  ",""] [1,@]'),
        ('sum(1, 2.5), sum([1, "a"]), average(1, 2), round(2.5), round(-2.6)', "3.5 @ 1.5 3 -3"),
        ("floor(17, 5), ceiling(17, 5), apply(max, [1, 3]), TRUE, type(PI)", "15 20 3 1 float"),
        ("(x = 1) + (x += 2), x++, --x", "4 3 3"),
        (" + ".join(["1"] * 3000) + ", " + "0 ? 0 : " * 500 + "7", "3000 7"),
    ],
    ids=range(13),
)
def test_expressions(expression, printed):
    show = 'func show { auto i; for (i = 1; i <= $#; i++) write(i > 1 ? " " : "", $[i]); }'
    assert eden(f"{show} show({expression});") == printed


@pytest.mark.parametrize(
    ("script", "printed"),
    [
        ("if (1) write(1) ; write(2); if (0) { write(3); }; write(4);", "124"),
        ("for (i = 0; ; i++) { switch (i) { case 1: continue; case 3: break; default: write(i); }"
         " if (i == 3) break; }", "02"),
        ("i = 0; do { if (++i == 2) continue; write(i); } while (i < 3);", "13"),
        ("m = [[1], [2]]; n = m; m[2][1] = 5; append m[1], 'x'; write(m, n);",
         "[[1,'x'],[5]][[1],[2]]"),
        ("l = [1, 2]; p = &l[2]; *p = 7; (*p)++; q = &l; write(l, p, *q#, (*q)[1]);",
         "[1,8]&l[2]21"),
        ("proc set { *$1 = 9; } func f { auto t; set(&t); return t; } write(f());", "9"),
        ("func f { para a; a = 5; $[2] = 6; return $; } write(f(1, 2));", "[5,6]"),
        ("func f { return [1, 2]; } g = f; write(g()[2]); f is 3; write(f);", "23"),
        ("func d { para n; return n ? 1 + d(n - 1) : 0; } write(d(3000));", "3000"),
        ("x is max(1, 2); func max { return 7; } write(x);", "7"),
        ("l is [a, 2]; a = 1; append l, 3; a = 5; write(l);", "[1,2,3]"),
        ('n = "a"; a = 1; x is `n`; a = 2; write(x); n = "a"; write(x);', "12"),
        ("proc p { x is n(a); } func n { write($1); } a = 1; p(); p();", "1"),
        ("a::b = 1; time = 2; c is a::b + time; write(c);", "3"),
        ("k = -2; x is 1 - eval(k); k = 0; ?x;",
         "x is 1 - (-2); /* current value of x is 3 */\n"
         "x ~> []; /* x last changed by initialisation */\n"),
        ("proc p : a { b = 'c'; } a = 1; ?b;", "b='c';\nb ~> []; /* b last changed by p */\n"),
        ('execute("write(1); 1 / 0; write(2);"); write(3);', "13"),
        ('proc p : a { todo("write(a); if (a < 3) a++;"); } a = 1; write(0);', "0123"),
        ('s = "a\n%python\n"; /*\n%python\n*/ x = 7\n% 4; write(x);\n%python\nprint(x)', "33\n"),
        ("srand(1); a = rand(); srand(1); write(a == rand(), a == rand(), type(a));", "10int"),
        ("autocalc = 0; x0 = 1;" + "".join(f"x{n + 1} is x{n} + 1;" for n in range(400))
         + "write(x400);", "401"),
        ("t = 7; func f { para t; return eval(~t) + t; } write(f(1));", "8"),
        ("k = 2; x is eval(eval(k) + 1) * eval(k); k = 0; ?x;",
         "x is 3 * 2; /* current value of x is 6 */\n"
         "x ~> []; /* x last changed by initialisation */\n"),
    ],
    ids=range(23),
)  # fmt: skip
def test_scripts(script, printed):
    assert eden(script) == printed


@pytest.mark.parametrize(
    ("script", "line", "column", "message"),
    [
        ("x = [1, 2][1];", 1, 11, "Only a name or a call"),
        ("x = 1;\nx ** = 2;", 2, 6, "not expected"),
        ("func f {\n  return 1;\n", 1, 8, "{ is never closed"),
        ("/* a /* b */", 1, 1, "comment is never closed"),
        ("x = 'ab';", 1, 5, "double quotes"),
        ("x = \N{LEFT DOUBLE QUOTATION MARK}a", 1, 5, "curly"),
        ("l[1] is 2;", 1, 1, "whole observable"),
        ("func f { para a; x is a; }", 1, 23, "cannot use a local"),
        ("proc p { para n; x is eval(n); }", 1, 28, "when the text is read"),
        ("break;", 1, 1, "no loop"),
        ("while (1) { func f { break; } }", 1, 22, "no loop"),
        ("{ break; x = eval(1); }", 1, 3, "no loop"),
        ("x is 1 + (y = 2);", 1, 11, "cannot assign"),
        ("x = ${{ 1 }}$;", 1, 6, "JavaScript"),
        ("l = [1]; write(-l#);", 1, 10, "needs a number"),
        ('s = "a"; s[1] = "b";', 1, 10, "Only a char"),
        ("5.0 % 0;", 1, 1, "Division by zero"),
        ("sum = 0;", 1, 1, "sum is a function"),
        ("if (1) {\n  write(1 / 0);\n}", 2, 3, "Division by zero"),
        ("proc p : a {\n  error(\"no\");\n}\na = 1;", 4, 1, "no.* line 2"),
        ("x is 1 / 0;\nwrite(x);", 2, 1, "definition of x fails"),
        ('sprintf("%d", 1);', 1, 1, "Formatted input and output, such as sprintf"),
        ('tcl("x");', 1, 1, "Tcl"),
        ("procmacro p { }", 1, 1, "procmacro is not supported"),
        ("a ~> [p];", 1, 3, "~> is not supported"),
        (">>agent", 1, 1, "Virtual agents"),
        ('include("other.e");', 1, 1, "loaded from a file"),
    ],
)  # fmt: skip
def test_an_error_gives_its_place_and_changes_nothing(script, line, column, message):
    model = Model()
    with pytest.raises(ScriptError, match=message) as refusal:
        eden(script, model)
    assert (refusal.value.line, refusal.value.column, list(model)) == (line, column, [])
    assert str(refusal.value).endswith("^")


@pytest.mark.parametrize(
    "script",
    [
        "while (1);",
        "func f { return f(); } f();",
        "func f { return apply(f, []); } x is f();",
        "proc p : n { n = n + 1; } n = 0;",
        's = "execute(s);"; execute(s);',
        's = "todo(s);"; todo(s);',
        's = "a"; while (1) s = s // s;',
        "l = [1]; while (1) l = [l, l];",
        "l = [1]; while (1) append l, l;",
        "l = [1, 2]; while (1) { l[1] = l; l[2] = l; }",
        "n = 2; while (1) n = n * n;",
        "array(1000000000);",
        'substr("a", 1, 1000000000);',
        'while (1) write(array(999, "spam"));',
        "x = " + "(" * 10_000 + "1;",
        "x = " + "-" * 10_001 + "1;",
        "{" * 10_000,
    ],
    ids=lambda script: script[:30],
)
def test_what_would_never_end_meets_a_limit_and_the_model_stays_usable(script):
    model = Model()
    eden("a = 1; b is a + 1;", model)
    model.script.limits.seconds = 0.3
    before = state(model)
    with pytest.raises(LimitError):
        eden(script, model)
    assert state(model) == before
    assert eden("a = 2; write(b);", model) == "3"


def test_include_reads_files_beside_the_script_and_names_them_in_errors(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "main.e").write_text('include("parts/a.e");\nc is b + 1;')
    (tmp_path / "parts/a.e").write_text('a = 1; include("b.e");')
    (tmp_path / "parts/b.e").write_text("b is a + 1;")
    assert load(tmp_path / "main.e").c == 3
    (tmp_path / "parts/b.e").write_text("\n\nb is ;")
    with pytest.raises(ScriptError, match=r"b\.e, line 3, column 6"):
        load(tmp_path / "main.e")


PIECES = """a b f l is = += == ; ; ; , : ? ( ) [ ] { } @ # $ $1 & * ` + - / // ++ ! && 0 1 2.5 'c'
    "a" "a=1;" func proc para auto return if else while for do switch case break append insert
    delete shift eval execute( todo( forget( touch( eager() apply( write( max( str( char( array(
    autocalc /* */ ## %eden"""
STATEMENTS = [
    *('l = [1, "s"];', "a = 1;", "b is a;", "b is f(l);", "a = &l;", "l = f;", "a = @;"),
    *("func f { return $1; }", "proc p : a { b = a; }", 'l = "s";', "autocalc = 0;"),
]
pieces = st.sampled_from([*PIECES.split(), "\n"]) | st.text(max_size=2)
statements = st.sampled_from(STATEMENTS)


@settings(max_examples=800)
@given(st.lists(statements, max_size=4), st.lists(pieces, max_size=9))
def test_any_text_runs_or_raises_a_definitive_error(setting, pieces):
    model = Model()
    model.script.limits.seconds = 0.05
    with suppress(DefinitiveError):
        eden("".join(setting), model)
    for form in ("{}", "{};", "x is {};", "write({});", "proc q : a {{ {}; }}"):
        before = state(model)
        try:
            eden(form.format(" ".join(pieces)), model)
        except DefinitiveError:
            assert state(model) == before
