"""DoNaLD's expressions."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

from definitive._limits.limits import require_name
from definitive._notations.eden.calls import CALLS
from definitive._notations.eden.operators import divide, remainder
from definitive._notations.reader import BLANKS, SPACE, STRING, Token
from definitive._notations.screen import geometry
from definitive._notations.screen.figures import caption
from definitive._notations.screen.geometry import POINT, at, point
from definitive._notations.screen.terms import Signature, Term, TermReader, Values, number, text
from definitive.values._kinds import Foreign

_TOKEN = re.compile(
    rf"""
      (?P<space> (?: {SPACE} | \\[{BLANKS}]*+\n ){{1,100}} )
    | (?P<switch> %\w* ) | (?P<eden> \?[^\n]* )
    | (?P<selector> (?<=[\w)\]}}]) \.(?: [12] | [xy] )\b )
    | (?P<number> (?: \d{{1,300}}\.\d+ | \.\d+ | \d{{1,300}} ) (?:e[-+]?\d{{1,3}})? )
    | (?P<string> {STRING} )
    | (?P<outside> [A-Za-z_]\w*+(?:::\w++)* !(?!=) )
    | (?P<mark> (?:if|then|else|and|or|not|div|mod)\b(?!/) | && | \|\| | // | [=!<>]=
              | [-+*@<>=!(){{}}\[\],\n] )
    | (?P<name> (?: / | (?:~/)* ) [A-Za-z]\w* (?:/[A-Za-z]\w*)* )
    """,
    re.VERBOSE | re.ASCII,
)
# Each declaration is a hidden observable, so that it is undone and saved with the rest.
DECLARED = "@donald."
FIGURES = ("point", "line", "arc", "circle", "rectangle", "ellipse", "label", "shape", "openshape")
TYPES = ("int", "real", "boolean", "char", *FIGURES)
LEFT_OUT = ("graph", "image", "monitor", "impose", "alias", "range", "locus")
_RARE_TESTS = ("parallel", "pt_betwn_pts", "distlarger", "distsmaller", "separates", "at")

_REAL, _POINT, _LINE, _TEXT = ("real", "int"), ("point",), ("line",), ("char",)
_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "div": divide,
    "mod": remainder,
}
_FORMAT = re.compile(r"(?:[^%]|%%)*+%[-+ 0]*\d{0,2}(\.\d{0,2})?l?[dfeg](?:[^%]|%%)*+")


def _as_text(value: Any) -> str:
    """EDEN may have put a number in a char."""
    return caption(value) if type(value) in (int, float) else text(value)


def _rtos(value: float, form: str) -> str:
    if not _FORMAT.fullmatch(text(form)):
        raise ValueError('rtos needs a format with one number in it, such as "%.2f"')
    return str(form % number(value))


def tagged(tag: str) -> Callable[..., Any]:
    return lambda *parts: [tag, *parts]


FUNCTIONS: dict[str, Signature] = {
    **{
        name: ("real", [_REAL], getattr(math, name))
        for name in ("sqrt", "sin", "cos", "tan", "asin", "acos", "atan", "log", "exp")
    },
    "trunc": ("int", [_REAL], math.trunc),
    "float": ("real", [_REAL], lambda n: float(number(n))),
    "itos": ("char", [("int",)], lambda n: str(int(number(n)))),
    "rtos": ("char", [_REAL, _TEXT], _rtos),
    "circle": ("circle", [_POINT, _REAL], tagged(geometry.CIRCLE)),
    "rectangle": ("rectangle", [_POINT] * 2, tagged(geometry.RECTANGLE)),
    "ellipse": ("ellipse", [_POINT] * 3, tagged(geometry.ELLIPSE)),
    "label": ("label", [_TEXT, _POINT], tagged(geometry.LABEL)),
    "midpoint": ("point", [_LINE], geometry.midpoint),
    "dist": ("real", [_POINT] * 2, lambda p, q: abs(at(p) - at(q))),
    "intersect": ("point", [_LINE] * 2, geometry.intersect),
    "perpend": ("line", [_POINT, _LINE], geometry.perpend),
    "intersects": ("boolean", [_LINE] * 2, geometry.intersects),
    "includes": ("boolean", [("circle",), _POINT], geometry.includes),
    "incident": ("boolean", [_LINE, _POINT], geometry.incident),
    "colinear": ("boolean", [_POINT] * 3, geometry.colinear),
    "trans": (None, [FIGURES, _REAL, _REAL], geometry.trans),
    "scale": (None, [FIGURES, _REAL], lambda figure, k: geometry.scalexy(figure, k, k)),
    "scalexy": (None, [FIGURES, _REAL, _REAL], geometry.scalexy),
    "rot": (None, [FIGURES, _POINT, _REAL], geometry.rot),
    "reflect": (None, [FIGURES, _LINE], geometry.reflect),
}


def observable(path: str) -> str:
    """`door/edge` is the observable `_door_edge`."""
    return "_" + path.replace("/", "_")


class Parser(TermReader):
    TOKEN = _TOKEN
    LEVELS = ("|| or", "&& and", "== !=", "< <= > >=", "//", "+ -", "* div mod")
    TRUTH, TEXT = ("boolean", int), "char"
    CONSTANTS: ClassVar = {"pi": ("real", math.pi), "true": ("boolean", 1), "false": ("boolean", 0)}
    FUNCTIONS = FUNCTIONS
    # The path of the openshape that the text is within.
    scope = ""

    def unexpected(self, remedy: str) -> Any:
        if self.token.text[:1] in ("/", ";"):
            slash = "In DoNaLD / separates names. To divide, write div."
            self.refuse(
                self.token.start,
                slash if self.token.text != ";" else "DoNaLD has no semicolons. Remove it.",
            )
        super().unexpected(remedy)

    def path(self, name: Token) -> str:
        """The whole path of a name as it is written here."""
        scope = [] if name.text[0] == "/" else [part for part in self.scope.split("/") if part]
        if (ups := name.text.count("~")) > len(scope):
            self.refuse(name.start, "There is no openshape around this one. Remove a ~/.")
        return require_name("/".join([*scope[: len(scope) - ups], name.text.lstrip("~/")]))

    def declared_type(self, name: Token) -> str | None:
        kind = self._type_of and self._type_of(self.path(name))
        if self._type_of and kind is None:
            if name.text in (*LEFT_OUT, *_RARE_TESTS):
                self.refuse(name.start, f"DoNaLD's {name.text} is not supported. Do without it.")
            hint = (
                "For an outer name write ~/name, and to divide, div."
                if self.scope or "/" in name.text
                else "Declare it first."
            )
            self.refuse(name.start, f"{self.path(name)} is not declared. {hint}")
        return kind

    def binary(self, mark: str, left: Term, right: Term) -> Term:
        if mark == "//":
            terms = self.check(left, "char"), self.check(right, "char")
            return self.apply("char", left.start, lambda s, t: _as_text(s) + _as_text(t), terms)
        self.check(left, *_REAL, *_POINT * (mark != "mod"))
        adding_points = mark in "+-" and left.type in ("point", None)
        self.check(
            right, *_POINT * adding_points, *_REAL * (not adding_points or left.type is None)
        )
        kinds = {left.type, right.type}
        kind = (
            "point"
            if "point" in kinds
            else None
            if None in kinds
            else "real"
            if "real" in kinds
            else "int"
        )

        def compute(p: Any, q: Any) -> Any:
            if not isinstance(p, list):
                return _ARITHMETIC[mark](number(p), number(q))
            if mark in "+-":
                return geometry.combined(_ARITHMETIC[mark], p, q)
            return geometry.times(p, q) if mark == "*" else point(at(p) / number(q))

        return self.apply(kind, left.start, compute, (left, right))

    def numeral(self, word: str) -> tuple[str, Any]:
        return ("int", int(word)) if word.isdigit() else ("real", float(word))

    def selector(self, term: Term, selector: Token) -> tuple[str | None, Callable[[Any], Any]]:
        which = selector.text[1]
        self.check(term, "point", *_LINE * which.isdigit())
        kind = "point" if which in "xy" or term.type == "line" else term.type and "real"
        return kind, partial(part_of, which=which)

    def _name(self, token: Token) -> Term:
        name = observable(self.path(token))
        term = self.source(name, token.start, self.declared_type(token))
        return term._replace(value=partial(_as_declared, name))

    def _not(self, word: Token) -> Term:
        return self.apply("boolean", word.start, lambda b: int(not b), [self.expression(2)])

    def _minus(self, minus: Token) -> Term:
        term = self.check(self.operand(), *_REAL, *_POINT)
        return self.apply(term.type, minus.start, _negated, [term])

    def _from_eden(self, token: Token) -> Term:
        name, start = token.text.removesuffix("!"), token.start
        source = self.source(name, start, None)
        if not self.take("("):
            return source
        self.called.append(name)
        terms = [] if self.take(")") else self.listed(")", "Close the bracket.")

        def call(values: Values) -> Any:
            function = values.get(name)
            if not isinstance(function, Foreign):
                function = CALLS.get(name) or source.value(values)
            if not isinstance(function, Foreign):
                raise TypeError(f"{name} is no EDEN func")
            return function.call(values.graph, [term.value(values) for term in terms])

        return Term(None, start, call)

    def _bracket(self, opening: Token) -> Term:
        term = self.expression()
        self.expect(")", "Close the bracket.")
        return term._replace(start=opening.start)

    def _line(self, opening: Token) -> Term:
        terms = self.listed("]", "Write a line as [p, q], or an arc as [p, q, degrees].")
        if len(terms) not in (2, 3):
            self.refuse(opening.start, "Write a line as [p, q], or an arc as [p, q, degrees].")
        for term, kinds in zip(terms, (_POINT, _POINT, _REAL), strict=False):
            self.check(term, *kinds)
        kind, tag = ("line", geometry.LINE) if len(terms) == 2 else ("arc", geometry.ARC)
        return self.apply(kind, opening.start, tagged(tag), terms)

    def _point(self, opening: Token) -> Term:
        usage = "Write a point as {x, y} or {radius @ angle}."
        first = self.check(self.expression(), *_REAL)
        tag = geometry.POLAR if self.take("@") else self.expect(",", usage) and POINT
        second = self.check(self.expression(), *_REAL)
        self.expect("}", usage)
        return self.apply(
            "point", opening.start, lambda p, q: [tag, number(p), number(q)], (first, second)
        )

    FORMS: ClassVar = {
        "name": _name,
        "outside": _from_eden,
        "if": TermReader.choice,
        "!": _not,
        "not": _not,
        "-": _minus,
        "(": _bracket,
        "[": _line,
        "{": _point,
    }


def _as_declared(name: str, values: Values) -> Any:
    """EDEN may have put an int in a real, which `div` must still divide as a real."""
    value, declared = values.need(name), values.graph.nodes.get(DECLARED + name)
    is_real = (
        declared is not None and isinstance(declared.value, list) and declared.value[:1] == ["real"]
    )
    return float(value) if is_real and type(value) is int else value


def _negated(value: Any) -> Any:
    return point(-at(value)) if isinstance(value, list) else -number(value)


def part_of(figure: Any, which: str) -> Any:
    if which in "xy":
        return point(complex(at(figure).real, 0) if which == "x" else complex(0, at(figure).imag))
    if figure[0] == geometry.LINE:
        return figure[int(which)]
    return at(figure).real if which == "1" else at(figure).imag
