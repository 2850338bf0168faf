"""What Scout and DoNaLD share: typed expressions, compiled as they are parsed."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, Self, TypeAlias

from definitive._engine.node import FaultRead, Node
from definitive._limits.limits import require_name
from definitive._notations.eden.definitions import WithBuiltins
from definitive._notations.eden.machine import NAMES
from definitive._notations.reader import Reader, Token, unquoted
from definitive._workspace import Workspace
from definitive.errors import ScriptError
from definitive.values import UNDEFINED, Failure
from definitive.values._text import brief

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
# The type of a function's result (None for its first argument's), those of its arguments, and code.
Signature: TypeAlias = tuple[str | None, list[tuple[str, ...]], Callable[..., Any]]
_LONGEST_CHAIN, _MOST_SEARCHED = 200, 10_000


class Values(NamedTuple):
    """What a term is evaluated in."""

    graph: Workspace
    node: Node

    def get(self, name: str) -> Any:
        """The value of a source, which may be UNDEFINED."""
        if not self.graph.given(name):
            return NAMES.get(name, UNDEFINED)
        value = self.graph.nodes[name].value
        if isinstance(value, Failure):
            raise FaultRead(value)
        return value

    def need(self, name: str) -> Any:
        value = self.get(name)
        if value is UNDEFINED:
            raise FaultRead(value)
        return value


class Term(NamedTuple):
    """An expression. Its type is None if it is not known, as when a saved model is loaded."""

    type: str | None
    start: int
    value: Callable[[Values], Any]


def leniently(term: Term, values: Values) -> Any:
    """A window or a display goes on without a part that has no value yet."""
    try:
        return term.value(values)
    except FaultRead as read:
        if read.fault is not UNDEFINED:
            raise
        return UNDEFINED


class TermReader(Reader):
    """Parses expressions. Scout and DoNaLD each fill in the tables, and the last three methods."""

    # The type of a truth, and how to make one.
    TRUTH: tuple[str, Callable[[bool], Any]]
    # What the type of a string is called.
    TEXT: str
    # The type and the value of each named constant.
    CONSTANTS: ClassVar[dict[str, tuple[str, Any]]]
    FUNCTIONS: dict[str, Signature]
    # For each other kind of token that opens an operand, the method that reads the operand.
    FORMS: ClassVar[dict[str, Callable[[Any, Token], Term]]]

    def __init__(
        self, text: str, start: int = 0, type_of: Callable[[str], str | None] | None = None
    ) -> None:
        """Without `type_of`, names and types are not checked."""
        super().__init__(text, start)
        self._type_of = type_of
        # The names that have been read: those written, with their places, and those implied.
        self.mentions: list[tuple[int, int, str]] = []
        self.implied: list[str] = []
        self.called: list[str] = []

    def skim(self) -> list[str]:
        """Take all the tokens that can be read, and give their kinds."""
        kinds = []
        while self.token.kind not in (*self.ENDS, "bad"):
            kinds.append(self.expect(self.token.kind, "").kind)
        return kinds

    def source(self, name: str, start: int, kind: str | None) -> Term:
        self.mentions.append((start, self.end, require_name(name)))
        return Term(kind, start, lambda values: values.need(name))

    def check(self, term: Term, *wanted: str) -> Term:
        if term.type is not None and term.type not in wanted:
            self.refuse(
                term.start, f"This is {a(term.type)}, where {a(wanted[0])} is needed. Change it."
            )
        return term

    def apply(
        self, kind: str | None, start: int, function: Callable[..., Any], terms: Sequence[Term]
    ) -> Term:
        def value(values: Values) -> Any:
            values.graph.meter.tick()
            return values.graph.meter.check(function(*[term.value(values) for term in terms]))

        return Term(kind, start, value)

    def _call(self, name: Token) -> Term:
        result, wanted, function = self.FUNCTIONS[name.text]
        opening = self.expect("(", "")
        terms = self.listed(")", "Separate the arguments with commas, and close the bracket.")
        if len(terms) != len(wanted):
            usage = ", ".join(kinds[0] for kinds in wanted)
            self.refuse(opening.start, f"These arguments do not fit. Write {name.text}({usage}).")
        terms = [self.check(term, *kinds) for term, kinds in zip(terms, wanted, strict=True)]
        # An openshape that has been moved or turned is a shape.
        result = result or ("shape" if terms[0].type == "openshape" else terms[0].type)
        return self.apply(result, name.start, function, terms)

    def listed(self, closing: str, remedy: str) -> list[Term]:
        """Expressions with commas between, and the bracket that closes them."""
        terms = self.several(self.expression)
        self.expect(closing, remedy)
        return terms

    def choice(self, word: Token) -> Term:
        """What follows `if`."""
        test = self.expression()
        self.expect("then", "Write if ... then ... else ...")
        yes = self.expression()
        self.expect("else", "Write if ... then ... else ...")
        no = self.expression()
        numbers = {yes.type, no.type} == {"int", "real"}
        kind = "real" if numbers else self.check(no, yes.type).type if yes.type else None
        return Term(
            kind, word.start, lambda values: (yes if test.value(values) else no).value(values)
        )

    def expression(self, loosest: int = 0) -> Term:
        with self.nested():
            term = self.operand()
            for count, (mark, tighter) in enumerate(self.operators(loosest), start=1):
                term = self._joined(mark, term, self.expression(tighter))
                if count == _LONGEST_CHAIN:
                    message = "This expression is too long. Split it into several definitions."
                    self.refuse(term.start, message)
            return term

    def _joined(self, mark: str, left: Term, right: Term) -> Term:
        kind, truth = self.TRUTH
        if mark in ("&&", "and"):
            return Term(kind, left.start, lambda v: truth(bool(left.value(v) and right.value(v))))
        if mark in ("||", "or"):
            return Term(kind, left.start, lambda v: truth(bool(left.value(v) or right.value(v))))
        if mark in COMPARISONS:
            return self.apply(
                kind, left.start, lambda p, q: truth(COMPARISONS[mark](p, q)), (left, right)
            )
        return self.binary(mark, left, right)

    def operand(self) -> Term:
        with self.nested():
            return self._selected(self._primary())

    def _selected(self, term: Term) -> Term:
        if selector := self.take("selector"):
            kind, pick = self.selector(term, selector)
            with self.nested():
                return self._selected(self.apply(kind, term.start, pick, [term]))
        return term

    def _primary(self) -> Term:
        token = self.take("number", "string", *self.FORMS)
        match token := token or self.unexpected("Write a value or a name."):
            case Token("number", word):
                kind, value = self.numeral(word)
            case Token("string", word):
                kind, value = self.TEXT, unquoted(word)
            case Token("name", word) if word in self.CONSTANTS:
                kind, value = self.CONSTANTS[word]
            case Token("name", word) if word in self.FUNCTIONS and self.token.kind == "(":
                return self._call(token)
            case _:
                return self.FORMS[token.kind](self, token)
        return Term(kind, token.start, lambda _: value)

    def numeral(self, word: str) -> tuple[str, Any]:
        """The type and the value of a number."""
        raise NotImplementedError

    def selector(self, term: Term, selector: Token) -> tuple[str | None, Callable[[Any], Any]]:
        """The type of a part such as `.1`, and how to pick it out."""
        raise NotImplementedError

    def binary(self, mark: str, left: Term, right: Term) -> Term:
        raise NotImplementedError


def a(kind: str) -> str:
    return f"an {kind}" if kind[0] in "aeiou" else f"a {kind}"


def number(value: Any) -> Any:
    """Another notation may put anything in any name, and a list times a number would be vast."""
    if not isinstance(value, int | float) or not math.isfinite(value):
        raise TypeError(f"a number is needed, not {brief(value, 40)}")
    return value


def has_gap(value: Any) -> bool:
    """Whether it is undefined or has a part that is, as the point ['C', @, 1] has."""
    parts = [value]
    for part in parts:
        if part is UNDEFINED:
            return True
        if type(part) is list:
            parts += part[: max(0, _MOST_SEARCHED - len(parts))]
    return False


def text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"a string is needed, not {brief(value, 40)}")
    return str(value)


@dataclass(frozen=True, eq=False)
class Typed(WithBuiltins):
    """A definition in Scout or DoNaLD."""

    waits: ClassVar[bool] = True

    term: Term
    context: Any = field(default=None, kw_only=True)

    @classmethod
    def read_by(cls, reader: TermReader, term: Term, context: Any) -> Self:
        """The definition that is the whole of the text which `reader` has just read."""
        text, places = reader.text[: reader.end], tuple(reader.mentions)
        reader.expect("end", "Write one expression.")
        written = tuple(dict.fromkeys([*(name for *_, name in places), *reader.implied]))
        called = frozenset(reader.called)
        return cls(text, written, term, context=context, called=called, places=places)

    def evaluate(self, graph: Workspace, node: Node) -> Any:
        graph.meter.tick()
        try:
            return self.term.value(Values(graph, node))
        except (TypeError, ValueError, LookupError) as error:
            if isinstance(error, ScriptError) or not has_gap([s.value for s in node.sources]):
                raise
            raise FaultRead(UNDEFINED) from None
