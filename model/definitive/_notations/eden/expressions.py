"""Reading EDEN's expressions. Each is compiled to a closure as it is read."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from definitive._limits.limits import require_name
from definitive._notations.eden import closures
from definitive._notations.eden.closures import constant
from definitive._notations.eden.lexer import Lexer
from definitive._notations.eden.machine import Code
from definitive._notations.eden.operators import UNARY
from definitive._notations.eden.places import as_name, as_pointer, fetch, indexed
from definitive._notations.eden.values import Pointer, literal
from definitive._notations.reader import Token
from definitive.values import UNDEFINED
from definitive.values._kinds import UnwritableError

T = TypeVar("T")

_PREFIXES = ("-", "!", "not", "&", "*", "++", "--")
# Why a local cannot be used in each kind of scope but a function's.
_NO_LOCALS = {
    "script": "$ is a function's arguments. Use it in a func or a proc.",
    "definition": "A definition outlives the call, so it cannot use a local. "
    "Build it with execute.",
    "eval": "eval runs when the text is read, before this has a value. Use execute.",
}


class Term(NamedTuple):
    """A compiled expression."""

    start: int
    end: int
    value: Code
    # If it can be assigned to, the code that gives a pointer to it.
    address: Code | None = None
    # "global" or "local" for a whole variable, and "result" for a call or an element.
    kind: str = ""
    # The variable's name, unless backticks compute it.
    name: str = ""


@dataclass
class Scope:
    """What the text being read is inside of: the script, a function, a definition or an eval."""

    kind: str = "script"
    # Each para with its position in `$`. Each auto, and `$` itself, has None.
    locals: dict[str, int | None] = field(default_factory=dict)
    in_loop: bool = False
    in_switch: bool = False
    # What a definition must know of its text: the globals, the callees and the conditionals.
    mentions: list[Term] = field(default_factory=list)
    called: list[str] = field(default_factory=list)
    choices: list[tuple[list[tuple[Term, Term]], Term]] = field(default_factory=list)


class ExpressionParser(Lexer):
    LEVELS = ("|| or", "&& and", "bitand bitor", "== !=", "< <= > >=", "+ - //", "* / %")

    def __init__(
        self, text: str, start: int = 0, evaluate: Callable[[Code], Any] | None = None
    ) -> None:
        """`evaluate` serves `eval(...)`, which is replaced by its value as it is read."""
        super().__init__(text, start)
        self._evaluate = evaluate
        self.scope = Scope()
        # Where each `eval` starts and ends, and the text of its value, in order.
        self.evals: list[tuple[int, int, str]] = []
        # What is well formed but out of place, such as a `break` in no loop. It is refused once
        # its statement has been read, since a syntax error further on may be the true fault.
        self.misplaced: dict[int, str] = {}

    def refuse_misplaced(self) -> None:
        if self.misplaced:
            self.refuse(*min(self.misplaced.items()))

    def within(self, scope: Scope, read: Callable[[], T]) -> T:
        outer, self.scope = self.scope, scope
        result = read()
        self.scope = outer
        return result

    def source(self, start: int, end: int) -> str:
        """A part of the text, with the value of each `eval` written in."""
        pieces = []
        inside = self.evals[bisect(self.evals, (start,)) : bisect(self.evals, (end,))]
        for first, last, value in inside:
            pieces += [self.text[start:first], value]
            start = last
        return "".join(pieces) + self.text[start:end]

    def address_of(self, term: Term) -> Code:
        return term.address or self.refuse(
            term.start, "This cannot be changed. Put a name or an element here."
        )

    def expression(self) -> Term:
        self.deeper()
        term, arms = self._binary(0), []
        while self.take("?"):  # A long chain is kept flat.
            chosen = self.expression()
            self.expect(":", "Write condition ? a : b.")
            arms.append((term, chosen))
            term = self._binary(0)
        if arms:
            self.scope.choices.append((arms, term))
            codes = [(test.value, chosen.value) for test, chosen in arms]
            term = Term(arms[0][0].start, self.end, closures.choice(codes, term.value))
        if mark := self.take("=", "+=", "-="):
            code = closures.assignment(mark.kind, self.address_of(term), self.expression().value)
            term = self._change(term.start, code)
        self._depth -= 1
        return term

    def _change(self, start: int, code: Code) -> Term:
        if self.scope.kind == "definition":
            self.misplaced[start] = "A definition cannot assign. To compare, write ==."
        return Term(start, self.end, code)

    def _binary(self, loosest: int) -> Term:
        first, steps = self.unary(), []
        for mark, tighter in self.operators(loosest):
            self.deeper()
            steps.append((mark, self._binary(tighter).value))
            self._depth -= 1
        return Term(first.start, self.end, closures.chain(first.value, steps)) if steps else first

    def unary(self) -> Term:
        depth, marks = self._depth, []
        while mark := self.take(*_PREFIXES):
            self.deeper()
            marks.append(mark)
        term = self.primary()
        while opening := self.take("(", "["):
            self.deeper()
            term = self._applied(term, opening)
        while marks and marks[-1].kind == "*":  # So *p++ is (*p)++.
            term = self._operation("*", marks.pop().start, term)
        if mark := self.take("++", "--"):
            code = closures.assignment(mark.kind, self.address_of(term), gives_old=True)
            term = self._change(term.start, code)
        # A prefix binds before the postfix #, so -l# is (-l)#.
        for mark in reversed(marks):
            term = self._operation(mark.kind, mark.start, term)
        while self.take("#"):
            self.deeper()
            term = self._operation("#", term.start, term)
        self._depth = depth
        return term

    def _operation(self, mark: str, start: int, operand: Term) -> Term:
        inner = operand.value
        match mark:
            case "&":
                return Term(start, self.end, self.address_of(operand))
            case "*":
                return self._pointed_at(start, lambda frame: as_pointer(inner(frame)))
            case "++" | "--":
                return self._change(start, closures.assignment(mark, self.address_of(operand)))
        operation = UNARY[mark]
        return Term(start, self.end, lambda frame: operation(inner(frame)))

    def _pointed_at(self, start: int, address: Code, kind: str = "") -> Term:
        return Term(start, self.end, lambda f: fetch(f.machine, address(f)), address, kind)

    def _applied(self, term: Term, opening: Token) -> Term:
        """A call or an element."""
        if not term.address and term.kind != "result":
            message = "Only a name or a call can be indexed or called. Name this first."
            self.refuse(opening.start, message)
        if opening.kind == "(":
            # The first thing that is given to `apply` is called too.
            arguments = [
                self._callee(each) if term.name == "apply" and n == 0 else each.value
                for n, each in enumerate(self._items(")", opening))
            ]
            call = closures.call(term.name or "This", self._callee(term), arguments)
            return Term(term.start, self.end, call, None, "result")
        items, base, index = term.value, term.address, self.expression().value
        self.close("]", opening)
        return Term(
            term.start,
            self.end,
            lambda frame: frame.machine.element(items(frame), index(frame)),
            None if base is None else lambda frame: indexed(base(frame), index(frame)),
            "result",
        )

    def _callee(self, term: Term) -> Code:
        self.scope.called.append(term.name)
        return closures.function_at(self.address_of(term)) if term.kind == "global" else term.value

    def _items(self, closing: str, opening: Token) -> list[Term]:
        items = [] if self.token.kind == closing else self.several(self.expression)
        self.close(closing, opening, f"Separate items with commas, and close with {closing}.")
        return items

    def primary(self) -> Term:
        token = self.take("literal", "name", "argument", "@", "$", "[", "(", "`", "eval")
        kind, word, start = token = token or self.unexpected("Write a value or a name.")
        match kind:
            case "literal" | "@":
                return Term(start, self.end, constant(self.value_of(token)))
            # The mark in `~name` is otherwise skipped, but it reaches past a local of that name.
            case "name" if word not in self.scope.locals or self.text[start - 1] == "~":
                return self._global(start, require_name(word))
            case "name":
                return self.local(start, self.scope.locals[word] or word)._replace(
                    kind="local", name=word
                )
            case "$" | "argument":
                return self.local(start, int(word[1:]) if kind == "argument" else "$")
            case "[":
                codes = [item.value for item in self._items("]", token)]
                return Term(start, self.end, lambda f: f.machine.meter.check([c(f) for c in codes]))
            case "(":
                term = self.expression()
                self.close(")", token)
                return term._replace(start=start, end=self.end)
            case "`":
                text = self.expression().value
                self.close("`", token, "Close the backtick.")
                return self._pointed_at(start, lambda f: Pointer(as_name(text(f))), "global")
        return self._eval(start)

    def _global(self, start: int, name: str) -> Term:
        address = closures.clocks if name == "edenclocks" else constant(Pointer(name))
        term = Term(start, self.end, lambda f: f.machine.read(name), address, "global", name)
        self.scope.mentions.append(term)
        return term

    def local(self, start: int, which: str | int) -> Term:
        """An auto or `$` by its name, or an argument by its number."""
        if self.scope.kind in _NO_LOCALS:
            self.misplaced[start] = _NO_LOCALS[self.scope.kind]
        if isinstance(which, int):
            return Term(
                start, self.end, closures.argument(which), lambda f: Pointer("$", (which,), f)
            )
        return Term(
            start,
            self.end,
            lambda f: f.locals.get(which, UNDEFINED),
            lambda f: Pointer(which, (), f),
        )

    def condition(self) -> Term:
        opening = self.expect("(", "Put the condition in round brackets.")
        term = self.expression()
        self.close(")", opening)
        return term

    def _eval(self, start: int) -> Term:
        scope = Scope("eval", self.scope.locals) if self.scope.locals else Scope()
        # It runs at once, so what is misplaced in it cannot wait for the end of the statement.
        outside, self.misplaced = self.misplaced, {}
        term = self.within(scope, self.condition)
        self.refuse_misplaced()
        self.misplaced = outside
        if self._evaluate is None:
            self.refuse(term.start, "eval cannot be used here. Write the value itself.")
        value = self._evaluate(closures.placed(term.value, self.text, term.start))
        try:
            text = literal(value)
        except UnwritableError:
            self.refuse(start, "eval gave a value that cannot be written down. Store it first.")
        written = f"({text})" if text[0] in "-&" else text
        # It takes the place of any that are inside it.
        self.evals[bisect(self.evals, (start,)) :] = [(start, self.end, written)]
        self.count(len(text))
        return Term(start, self.end, constant(value))
