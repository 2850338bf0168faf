"""Scout's expressions. Every number is a float, whatever its type is called."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

from definitive._notations.reader import ROOT, SPACE, STRING, Token
from definitive._notations.screen.terms import (
    Signature,
    Term,
    TermReader,
    Values,
    leniently,
    number,
    text,
)
from definitive._notations.screen.windows import (
    ATTRIBUTES,
    COLUMN,
    CONSTANTS,
    ROW,
    SPELLINGS,
    as_box,
    as_frame,
)

_TOKEN = re.compile(
    rf"""
      (?P<space> (?: {SPACE} | \n++ | {ROOT} ){{1,100}} ) | (?P<switch> (?<![^\n])%[A-Za-z]\w* )
    | (?P<selector> (?<=[\w)\]}}>]) \.(?: \d{{1,6}} | [a-z]+ ) )
    | (?P<number> \d{{1,300}}(?:\.\d+)? | \.\d+ ) | (?P<string> {STRING} )
    | (?P<mark> (?:if|then|else|endif)\b | && | \|\| | // | [=!<>&]= | [-+*/%&<>=(){{}}\[\],;:?] )
    | (?P<name> [A-Za-z_]\w*(?:::\w+)* )
    """,
    re.VERBOSE | re.ASCII,
)
_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": math.fmod,
}
# How far across and down a box each of its named points is.
_COMPASS = {
    **{"nw": (0, 0), "n": (0.5, 0), "ne": (1, 0), "w": (0, 0.5)},
    **{"e": (1, 0.5), "sw": (0, 1), "s": (0.5, 1), "se": (1, 1)},
}
_LEFT_OUT = {
    **dict.fromkeys(
        ("ARCA", "IMAGE", "image"), "ARCA and image windows are not supported. Use DONALD."
    ),
    **dict.fromkeys(
        ("centre", "intersect", "enclose", "reduce"),
        "The box functions centre, intersect, enclose and reduce are not supported. Use corners.",
    ),
}
_NUMBER, _STRING, _LIST = ("integer",), ("string",), ("display", "frame")


def _itos(n: float) -> str:
    return f"{number(n):.15g}"


def _inserted(items: list[Any], n: float, item: Any) -> list[Any]:
    return [*items[: int(n) - 1], item, *items[int(n) - 1 :]]


def _shifted(box: list[float], dx: float, dy: float) -> list[float]:
    return [number(edge) + by for edge, by in zip(as_box(box), (dx, dy) * 2, strict=True)]


def _point_of(across: float, down: float, box: list[float]) -> list[float]:
    left, top, right, bottom = map(number, as_box(box))
    return [left + across * (right - left), top + down * (bottom - top)]


# The type of an item, in each type that has numbered items.
_ITEMS = {"point": "integer", "frame": "box", "display": "window"}
# For each selector that is a word: the types that have it, its own type, and the code.
_SELECTORS: dict[str, tuple[tuple[str, ...], str, Callable[[Any], Any]]] = {
    "c": (_NUMBER, "integer", lambda n: number(n) * COLUMN),
    "r": (_NUMBER, "integer", lambda n: number(n) * ROW),
    **{
        word: (("box", "frame"), "point", partial(_point_of, *where))
        for word, where in _COMPASS.items()
    },
    **{
        word: (("window",), kind, operator.itemgetter(at))
        for at, (word, (kind, _)) in enumerate(ATTRIBUTES.items())
    },
}
_FUNCTIONS: dict[str, Signature] = {
    "strlen": ("integer", [_STRING], lambda s: float(len(text(s)))),
    "strcat": ("string", [_STRING, _STRING], lambda s, t: text(s) + text(t)),
    "itos": ("string", [_NUMBER], _itos),
    "substr": (
        "string",
        [_STRING, _NUMBER, _NUMBER],
        lambda s, i, j: text(s)[max(int(i) - 1, 0) : int(j)],
    ),
    "shift": ("box", [("box", "frame"), _NUMBER, _NUMBER], _shifted),
    "append": (None, [_LIST, _NUMBER, ("window", "box")], _inserted),
    "delete": (None, [_LIST, _NUMBER], lambda items, n: [*items[: int(n) - 1], *items[int(n) :]]),
}


class Parser(TermReader):
    TOKEN = _TOKEN
    LEVELS = ("||", "&&", "== != < <= > >=", "& //", "+ -", "* / %")
    TRUTH, TEXT = ("integer", float), "string"
    CONSTANTS: ClassVar = {name: ("integer", float(value)) for name, value in CONSTANTS.items()}
    FUNCTIONS = _FUNCTIONS

    def declared_type(self, name: Token) -> str | None:
        kind = self._type_of and self._type_of(name.text)
        if self._type_of and kind is None:
            remedy = f"{name.text} is not declared. Write its type first: integer {name.text};"
            self.refuse(name.start, _LEFT_OUT.get(name.text, remedy))
        return kind

    def numeral(self, word: str) -> tuple[str, Any]:
        return "integer", float(word)

    def binary(self, mark: str, left: Term, right: Term) -> Term:
        if mark == "//":
            terms = self.check(left, "string"), self.check(right, "string")
            return self.apply("string", left.start, _FUNCTIONS["strcat"][2], terms)
        if mark == "&":
            terms = (
                self.check(left, *_LIST),
                self.check(right, *([left.type] if left.type else _LIST)),
            )
            return self.apply(left.type, left.start, lambda p, q: [*p, *q], terms)
        self.check(left, "integer", *(["point"] if mark in "+-" else []))
        self.check(right, *([left.type] if left.type else ["integer", "point"]))

        def compute(p: Any, q: Any) -> Any:
            if isinstance(p, list):
                return [compute(number(x), y) for x, y in zip(p, q, strict=True)]
            return float(_ARITHMETIC[mark](number(p), number(q)))

        return self.apply(left.type, left.start, compute, (left, right))

    def selector(self, term: Term, selector: Token) -> tuple[str | None, Callable[[Any], Any]]:
        word = SPELLINGS.get(selector.text[1:], selector.text[1:])
        if word.isdigit():
            self.check(term, *_ITEMS)
            return _ITEMS.get(term.type or ""), operator.itemgetter(int(word) - 1)
        if word not in _SELECTORS:
            message = f"There is no .{word}. Use a number, a corner or an attribute."
            self.refuse(selector.start, message)
        wanted, kind, pick = _SELECTORS[word]
        self.check(term, *wanted)
        return kind, pick

    def _name(self, name: Token) -> Term:
        return self.source(name.text, name.start, self.declared_type(name))

    def _negated(self, minus: Token) -> Term:
        operand = self.check(self.operand(), "integer")
        return self.apply("integer", minus.start, lambda n: 0.0 - number(n), [operand])

    def _if(self, word: Token) -> Term:
        term = self.choice(word)
        self.expect("endif", "End the choice with endif.")
        return term

    def _bracket(self, opening: Token) -> Term:
        terms = self.listed(")", "Close the bracket.")
        if len(terms) > 1 or terms[0].type == "box":
            boxes = [self.check(term, "box") for term in terms]
            return self.apply("frame", opening.start, lambda *each: list(each), boxes)
        # With no types to go by, only its value tells a frame of one box from a bracketed point.
        return self.apply(
            terms[0].type,
            opening.start,
            lambda v: as_frame(v) if type(v) is list and _is_box(v) else v,
            terms,
        )

    def _box(self, opening: Token) -> Term:
        corner, *rest = self.listed("]", "Write a box as [point, point] or [point, rows, columns].")
        self.check(corner, "point")
        if len(rest) == 1:
            return self.apply(
                "box", opening.start, lambda p, q: [*p, *q], [corner, self.check(rest[0], "point")]
            )
        if len(rest) != 2:
            self.refuse(opening.start, "Write a box as [point, point] or [point, rows, columns].")
        sizes = [self.check(term, "integer") for term in rest]
        return self.apply(
            "box",
            opening.start,
            lambda p, r, c: [*p, p[0] + c * COLUMN, p[1] + r * ROW],
            [corner, *sizes],
        )

    def _brace(self, opening: Token) -> Term:
        if self.token.kind == "}" or self.following().kind == ":":
            return self._window(opening)
        x = self.check(self.expression(), "integer")
        self.expect(",", "Write a point as {x, y}.")
        y = self.check(self.expression(), "integer")
        self.expect("}", "Write a point as {x, y}.")
        return self.apply(
            "point", opening.start, lambda *xy: [float(number(n)) for n in xy], (x, y)
        )

    def _window(self, opening: Token) -> Term:
        given = {}
        while not self.take("}"):
            word = self.expect("name", "Write attribute: value, or close the window with }.")
            name = SPELLINGS.get(word.text, word.text)
            if name not in ATTRIBUTES:
                known = ", ".join(ATTRIBUTES)
                self.refuse(word.start, f"The attribute {name} is not supported. Use {known}.")
            self.expect(":", "Write attribute: value.")
            kind = ATTRIBUTES[name][0]
            given[name] = self.check(
                self.expression(), kind, *(("box", "frame") if kind in ("box", "frame") else ())
            )
            self.take(",")
        self.implied += [f"DF{name}" for name in ATTRIBUTES if name not in given]
        self.implied += ["DFalign"] * ("alignment" not in given)
        for name, shape in (("frame", as_frame), ("box", as_box)):
            if name in given:
                given[name] = self.apply(name, opening.start, shape, [given[name]])

        def window(values: Values) -> list[Any]:
            parts = [
                leniently(given[n], values) if n in given else _default(values, n)
                for n in ATTRIBUTES
            ]
            return values.graph.meter.check([*parts, values.node.name])

        return Term("window", opening.start, window)

    def _display(self, opening: Token) -> Term:
        windows = [] if self.token.kind == ">" else self.several(self.operand, "/")
        self.expect(">", "Write a display as <window / window>.")
        for window in windows:
            self.check(window, "window")
        return Term(
            "display",
            opening.start,
            lambda v: v.graph.meter.check([leniently(w, v) for w in windows]),
        )

    FORMS: ClassVar = {
        "name": _name,
        "-": _negated,
        "if": _if,
        "(": _bracket,
        "[": _box,
        "{": _brace,
        "<": _display,
    }


def _default(values: Values, attribute: str) -> Any:
    """The default alignment has two spellings."""
    is_short = attribute == "alignment" and not values.graph.given("DFalignment")
    return values.get("DFalign" if is_short else f"DF{attribute}")


def _is_box(value: list[Any]) -> bool:
    return len(value) == 4 and all(isinstance(edge, int | float) for edge in value)
