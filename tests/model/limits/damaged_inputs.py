"""Damaged copies of our own scripts and saved models, and what must hold of any of them."""

import json
import re
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path

from bills import state
from definitive import DefinitiveError, Model, ScriptError, load, save
from definitive._formula.runtime import library, members
from definitive._notations.eden import builtins
from definitive_dashboards._actions.session import Session
from folders import CASES, FORMATS, MODELS, ROOT
from invariants import check

EXAMPLES = Path(str(files("definitive_dashboards"))) / "_examples"
NOTATIONS = ("python", "eden", "dasm", "scout", "donald", "mocc")
# The python notation's tables, functions and what-ifs get a share of their own.
TOPICS = (*NOTATIONS, "tables")

_TOKEN = re.compile(r'"[^"\n]*"|[\w.]*\d|\w+|\s+|[=!<>:&]=|//|.')
_MARKS = """0 -1 1e308 1e999 0.0 99999999999999999999 "" "." "a.b" "`" "@next.x" "~1" '\\0' @ null
    None ( ) [ ] { } ; , . ` " ' \\ % # $ & * ? / ~/ %eden %dasm %scout %donald %python"""
_ODD_TOKENS = [
    *_MARKS.split(),
    *("\n", "\0", "\ud800", "\N{NO-BREAK SPACE}", "\N{SUPERSCRIPT TWO}", "9" * 320, "x" * 1001),
]
# Any notation's names can be given any value from another, its own records included.
_VALUES = """0|1|2|-1.5|1e308|float("nan")|float("inf")|10**3999|""|"C"|"a b"|"%d"|[]|[[]]|[1, "a"]
    |(1, 2)|{1: 2}|{1}|None|True|1j|b"x"|range(3)|UNDEFINED|["C", 1]|["C", 1, 2]|["S", ["S"], []]
    |["T", [1], ["C", 1, 1]]|[[0, 0, 9, 9]]|[-1e308, 0, 1e308, 9]|["shape", "", "a/b"]|"\\ud800"
    |[0] * 18|[{1: 2}]|[1j, None]|"Oracle"|"\\0"|"a.b"|"@next.a"|10**400"""
_ODD_VALUES = [value.strip() for value in _VALUES.split("|")]
# Every operation, with room for values of any kind.
_OPERATIONS = {
    "python": """x is F(a)|x is F(a, b)|x = F(a, b, c)|x is a O b|x is a[b:c]|print(*a, sep=b)
        |x is f'{a:{b}}'""",
    "tables": """t is table(n in a)\nt.x is F(n, b)|t = table(a)|t is table({"p": a, "q": b})
        |t is table(n in range(40))\nt.x is prev(x, a) O b\ny is F(t.x)|x is a.year O b.p
        |t is table(n in [a, b, c])\nt.x is prev(n, a, by=n)\nt.x[1] = c\ny is t.x[b]
        |t is table(n in range(3))\nt.x = a\nt.n[b] = c|t = table({"p": [a, b]})\nt.p[1] = c
        |f(v, w=c) is F(v, w)\nx is f(a)\ng = f|x is chart(a, b)|x is chart([a, b], [b, c])
        |y is a O b\nx is what_if(F(y), a=c)|y is F(a)\nx is goal_seek(y, b, by=a)
        |y is a O b\nx is goal_seek(y, 1, by=a, between=c)|describe(a, bounds=(b, c))
        |describe(a, format=b)|describe(a, choices=[a, b], label="x")|describe(a, step=b)
        |t is table(n in [a, b])\nt.x is what_if(c O 1, c=n)\ndescribe(t.n, choices=[a, b])""",
    "eden": """x = F(a);|x is F(a, b);|F(a, b, c);|x = a O b;|x = a[b];|a[b] = c;|`a` = b;|?a;
        |a += b;|insert a, b, c;|switch (a) { case 1: x = -b; }|x = &a[b]; y = *x;|x is eval(a);
        |`a` is b;|func g { return $1 O $2; } x = apply(g, a);|x = [a, b]; write(x, x O c);
        |x = &`a`; ?`a`;""",
    "dasm": """.x = (.a O (.b));|.x is {.a (.b)};|?.a;|?.a (.b);|. (.a) = (.b);|.x := {.a O (.b)};
        |.o = (new (.a) = (.b) %deep k = (new)); .p = (new union (.o)); .o = (.c);
        |.x = (@math sqrt (.a));|.eden o = (new type = Oracle k is {@root a});
        |@s = (.a); .x is {@s O 1};|.a k = 1;""",
    "scout": """integer a, b; integer x = a O b;|?a;|display a; screen = a & a;
        |string a; integer b, c; string x = substr(a, b, c);
        |frame a; string b; integer c; window w = {frame: a string: b type: c}; screen = <w>;
        |window a, b; screen = <a / b>;|box a; point b; point x = a.se + b;
        |box a; integer b; window w = {type: DONALD box: a xmax: b sensitive: b}; screen = <w>;""",
    "donald": """real x\nx = a! O b!|shape x\nx = F(a!, b!, c!)|shape x\nx = a!|real x\nx = F(a!)
        |label x\nx = label(a!, b!)|circle x\nx = circle(a!, b!)|arc x\nx = [a!, b!, c!]
        |char x\nx = rtos(a!, b!)|point x\nx = {1, 2}\n?A_x = a;|real x\nx = max!(a!, b!)""",
    "mocc": """.SETN X a O b|; 'a' 'b'|.IF a O b .SETT c|.IFT a .STOP|.ASKN X 'a'|; 'a'""",
}
_OPERATORS = [*"+-*/%<&", "//", "==", "and", "or", "**", "div", "<<", "bitor"]
_FUNCTIONS = {
    "python": [*library.FUNCTIONS, *(f"c.{name}" for name in members.METHODS)],
    "eden": list(builtins.NAMES),
    "donald": ["rot", "trans", "scalexy", "ellipse", "midpoint", "sqrt", "itos", "trunc"],
}
_FUNCTIONS["tables"] = _FUNCTIONS["python"]
_KEYS = ["context", "value", "stale", "due", "own", "rank", "notation"]
_KEYS += ["rows", "given", "cells", "about"]
_ODD_JSON = json.loads(
    """[null, true, -1, 1e308, "", "x", ".", "a.@b", "@next.x", "@step.x", "eden", "dasm", "scout",
    "donald", "python", "box", "func f {}", [], {}, [[]], ["a", "b", "c"], ["", "", "openshape"],
    {"undefined": null}, {"int": "z"}, {"float": "nan"}, {"dict": [[1, 2]]}, {"dict": [[]]},
    {"dict": [["@a", [1]]]}, {"set": [[]]}, {"range": [0, 1, 0]}, {"decimal": "sNaN"},
    {"fraction": [1, 3]}, {"array": ["<f8", [2], [1, 2]]}, {"scalar": ["|b1", [], [true]]},
    {"failure": ["a", "b", "c"]}, {"datetime": ["2020-01-01", "../x"]}, {"date": "2020-01-01"},
    {"written": ["dasm", "."]}, {"written": ["dasm", ""]}, {"written": ["dasm", ".a..b"]},
    {"written": ["eden", "&`\\"\\"`[0]"]}, {"written": ["eden", "execute"]},
    [[0, 1]], [[-1, 1]], {"bounds": 1}, {"format": "{0.a}"}, {"table": [["a", [1]]]},
    {"function": ["a", [], [], [], [], []]}, {"chart": ["line"]}, {"pandas": {}}]"""
)


@cache
def scripts(notation):
    """Whole scripts that use this notation, each starting with its % line."""
    endings = {
        ".def": "python",
        ".e": "eden",
        ".eden": "eden",
        ".dasm": "dasm",
        ".donald": "donald",
    }
    paths = sorted([*EXAMPLES.iterdir(), *CASES.glob("*/*")])
    if notation == "tables":
        return [path.read_text() for path in sorted(MODELS.glob("*.def"))]
    texts = [f"%{endings[p.suffix]}\n{p.read_text()}" for p in paths if p.suffix in endings]
    for page in sorted(ROOT.glob("docs/*.md")):
        for kind, text in re.findall(r"```(\w+)\n(.*?)```", page.read_text(), re.DOTALL):
            if kind in ("def", *NOTATIONS[1:]):
                texts.append(f"%{kind.replace('def', 'python')}\n{text}")
    for lesson in sorted(EXAMPLES.parent.glob("_course/*.md")):
        programs = re.findall(r"```program.*\n([^`]*)```", lesson.read_text())
        texts += [f"%mocc\n{text}" for text in programs]
    return [text for text in texts if f"%{notation}" in text]


@cache
def _tokens(notation):
    return sorted({token for text in scripts(notation) for token in _TOKEN.findall(text)})


def _sort_of(token):
    return token[0].isalpha(), token[0].isdigit()


def damaged_script(chance, notation):
    tokens = _TOKEN.findall(chance.choice(scripts(notation)))
    for _ in range(chance.choice([0, 1, 1, 1, 2, 4])):
        at = chance.randrange(len(tokens))
        alike = [token for token in tokens if _sort_of(token) == _sort_of(tokens[at])]
        source = chance.choice([alike, alike, alike, _tokens(notation), _ODD_TOKENS])
        tokens[at : at + chance.choice([0, 1, 1, 1, 3])] = [chance.choice(source)]
    return "".join(tokens)


def damaged_file(chance, path):
    model = Model()
    if chance.random() < 0.3:
        path.write_bytes(chance.choice(sorted(FORMATS.glob("*.json"))).read_bytes())
    else:
        model.script.limits.seconds = 0.05
        with suppress(ScriptError):
            model.script.run(chance.choice(scripts(chance.choice(TOPICS))))
        with suppress(DefinitiveError):
            save(model, path)
    data = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {"format": ""}
    for _ in range(chance.choice([1, 1, 2, 3])):
        holders, places = [data], []
        for holder in holders:
            for key in holder if isinstance(holder, dict) else range(len(holder)):
                places.append((holder, key))
                holders += [holder[key]] * isinstance(holder[key], dict | list)
        (holder, key), (other, other_key) = chance.choice(places), chance.choice(places)
        if isinstance(holder, dict) and chance.random() < 0.3:
            key = chance.choice(_KEYS)
        new = chance.choice([other[other_key], *chance.sample(_ODD_JSON, 3)])
        holder[key] = json.loads(json.dumps(new))
    return json.dumps(data)


def stands_or_is_refused_whole(model, change):
    """Returns whether the change stands."""
    before = state(model)
    try:
        change()
    except ScriptError as error:
        assert str(error)  # noqa: PT017 - either may happen
        assert state(model) == before
        return False
    return True


def can_be_shown_and_saved(model, chance, path):
    session = Session(model)
    session.carry_out({"do": "watch_script", "wanted": True})
    for name in chance.sample(list(model), min(len(list(model)), 3)):
        assert str(model.why(name))
        session.carry_out({"do": "select", "name": name})
        assert json.dumps(session.frame(), allow_nan=False)
    assert model._repr_html_()
    check(model)
    path.unlink(missing_ok=True)  # It may be too damaged for `save` to know it as a saved model.
    try:
        save(model, path)
    except DefinitiveError as refusal:
        assert "cannot be saved" in str(refusal)  # noqa: PT017 - either may happen
    else:
        assert set(load(path)) >= {name for name in model if model.script.formula(name)}


def check_script(chance, notation, path):
    model = Model()
    model.script.limits.seconds = 0.05

    def run(text):
        return stands_or_is_refused_whole(model, lambda: model.script.run(text))

    stands = run(damaged_script(chance, notation))
    if stands and chance.random() < 0.5:
        names = [*model, "screen", "autocalc", "@viewport", "@donald._x", "@scout.x", "@deep"]
        for name in chance.sample(names, 2):
            run(f"`{name}` = {chance.choice(_ODD_VALUES)}")
        run(damaged_script(chance, chance.choice([notation, *NOTATIONS])))
    can_be_shown_and_saved(model, chance, path)
    return stands


def check_operation(chance, notation, path):
    model = Model()
    model.script.limits.seconds = 0.05
    model.script.run("".join(f"{name} = {chance.choice(_ODD_VALUES)}\n" for name in "abc"))
    words = {"F": chance.choice(_FUNCTIONS.get(notation, "F")), "O": chance.choice(_OPERATORS)}
    form = chance.choice(_OPERATIONS[notation].split("|")).strip()
    text = f"%{notation.replace('tables', 'python')}\n" + re.sub(
        r"\b[FO]\b", lambda word: words[word[0]], form
    )
    stands = stands_or_is_refused_whole(model, lambda: model.script.run(text))
    can_be_shown_and_saved(model, chance, path)
    return stands


def check_file(chance, path):
    path.write_text(damaged_file(chance, path), encoding="utf-8")
    model = Model()
    model["kept"] = 1
    model.script.limits.seconds = 0.05
    stands = stands_or_is_refused_whole(model, lambda: load(path, into=model))
    can_be_shown_and_saved(model, chance, path)
    if stands:
        text = damaged_script(chance, chance.choice(NOTATIONS))
        stands_or_is_refused_whole(model, lambda: model.script.run(text))
    return stands
