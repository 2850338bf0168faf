"""Reading EDEN's statements, one at a time. Each is compiled to a closure as it is read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from definitive._limits.limits import require_name
from definitive._notations.eden import closures
from definitive._notations.eden.closures import NOTHING, Label, constant
from definitive._notations.eden.definitions import Declaration, Expression
from definitive._notations.eden.expressions import ExpressionParser, Scope, Term
from definitive._notations.eden.machine import Code, Frame, Machine, new_function
from definitive._notations.reader import Token
from definitive.values import UNDEFINED

T = TypeVar("T")

# `why` puts values into the text of a formula up to this length.
_LONGEST_EXPLAINED = 2_000
_COMPOUND = ("{", "if", "while", "for", "switch", "func", "proc")
_SIMPLE = ("do", "break", "continue", "return", "append", "insert", "delete", "shift", "?")


class Parser(ExpressionParser):
    def next_statement(self) -> Code:
        """A statement that is inside no other, and so needs nothing from those before it."""
        self.scope, self.evals = Scope(), []
        return self._statement()

    def _statement(self) -> Code:
        self.deeper()
        start = self.statement_start = self.token.start
        if word := self.take(*_COMPOUND):
            code = self._compound(word)
        else:
            code = self._simple(word) if (word := self.take(*_SIMPLE)) else self._plain()
            is_last = self.token.kind == "end"
            self.expect(
                ";", "End it with a semicolon." if is_last else "Is a semicolon missing before it?"
            )
        self._depth -= 1
        # Only the statements in a block can fail, and each has its own place.
        return code if word and word.kind == "{" else closures.placed(code, self.text, start)

    def _plain(self) -> Code:
        """A statement with no word of its own in front: an expression, a definition, or nothing."""
        if self.token.kind == ";":
            return NOTHING
        left = self.expression()
        if not self.take("is"):
            return closures.discarding(left.value)
        if left.kind not in ("global", "local"):
            self.refuse(left.start, "Only a whole observable can be defined. Put its name here.")
        return closures.defining(self._observable(left, "defined"), self.formula())

    def _observable(self, term: Term, use: str) -> Code:
        if term.kind != "global":
            self.misplaced[term.start] = f"Only a global can be {use}. Put the name of one here."
        return term.address or NOTHING

    def _simple(self, word: Token) -> Code:
        """A statement that ends in a semicolon."""
        kind, _, start = word
        match kind:
            case "do":
                body = self._loop_body()
                self.expect("while", "Write do ... while (...); JS-EDEN's do is not supported.")
                return closures.loop(NOTHING, constant(1), self.condition().value, NOTHING, body)
            case "break" | "continue":
                if not (self.scope.in_loop or (self.scope.in_switch and kind == "break")):
                    self.misplaced[start] = f"There is no loop to {kind}. Move this inside one."
                return constant(kind)
            case "return":
                if self.scope.kind != "function":
                    self.misplaced[start] = (
                        "There is nothing to return from. Move this into a func."
                    )
                return closures.returning(self._optional(";", UNDEFINED))
            case "?":
                address = self._observable(self.primary(), "asked about")
                return lambda frame: closures.query(frame.machine, address(frame).name)
        is_bare = kind == "shift" and self.token.kind == ";"
        address = self.address_of(self.local(start, "$") if is_bare else self.unary())
        operands = []
        for _ in range({"shift": 0, "append": 1, "delete": 1, "insert": 2}[kind]):
            self.expect(",", "Write append l, v; or insert l, i, v; or delete l, i;")
            operands.append(self.expression().value)
        return closures.list_edit(kind, address, operands)

    def _optional(self, closing: str, otherwise: Any) -> Code:
        return constant(otherwise) if self.token.kind == closing else self.expression().value

    def _compound(self, word: Token) -> Code:
        match word.kind:
            case "{":
                return closures.sequence(self._until_brace(word, self._statement))
            case "if":
                arms = [(self.condition().value, self._statement())]
                while self.take("else"):  # A long chain is kept flat.
                    if not self.take("if"):
                        return closures.choice(arms, self._statement())
                    arms.append((self.condition().value, self._statement()))
                return closures.choice(arms, NOTHING)
            case "while":
                test = self.condition().value
                return closures.loop(NOTHING, test, test, NOTHING, self._loop_body())
            case "for":
                self.expect("(", "Write for (start; condition; step).")
                first, test, step = map(self._clause, ";;)")
                return closures.loop(first, test, test, step, self._loop_body())
            case "switch":
                subject, brace = self.condition(), self.expect("{", "Put the cases in braces.")
                scope = replace(self.scope, in_switch=True)
                items = self.within(scope, lambda: self._until_brace(brace, self._case))
                return closures.switch(subject.value, items)
        declaration = self.declaration(word)
        return lambda frame: frame.machine.define(declaration.function.name, declaration.declared())

    def _clause(self, closing: str) -> Code:
        code = self._optional(closing, 1)
        self.expect(closing, "Write for (start; condition; step).")
        return code

    def _loop_body(self) -> Code:
        return self.within(replace(self.scope, in_loop=True), self._statement)

    def _until_brace(self, opening: Token, item: Callable[[], T]) -> list[T]:
        items = []
        while self.token.kind not in ("}", "end"):
            items.append(item())
        self.close("}", opening, "Add its }.")
        return items

    def _case(self) -> Code | Label:
        if self.take("default"):
            label = Label(None)
        elif self.take("case"):
            remedy = "A case takes one literal, with no sign."
            label = Label(self.value_of(self.take("@") or self.expect("literal", remedy)))
        else:
            return self._statement()
        self.expect(":", "End the label with a colon.")
        return label

    # Definitions and functions

    def formula(self) -> Expression:
        """What follows `is`."""
        scope = Scope("definition", self.scope.locals)
        start, end, code, *_ = self.within(scope, self.expression)
        text = self.source(start, end)
        written = Counter(term.name for term in scope.mentions)
        read = written - Counter(scope.called)
        called = frozenset(n for n in written if n not in read and n not in self.declared)
        if len(text) > _LONGEST_EXPLAINED:
            return Expression(text, tuple(written), code, (), called=called)

        def span(term: Term) -> tuple[int, int]:
            return len(self.source(start, term.start)), len(self.source(start, term.end))

        places = tuple((*span(term), term.name) for term in scope.mentions)
        choices = tuple(
            [
                *((test.value, span(test), span(branch)) for test, branch in arms),
                (None, span(otherwise), span(otherwise)),
            ]
            for arms, otherwise in scope.choices
        )
        return Expression(text, tuple(written), code, choices, called=called, places=places)

    def declaration(self, word: Token) -> Declaration:
        """What follows `func` or `proc`."""
        name = self._name()
        triggers = self.several(self._name) if self.take(":") else []
        brace = self.expect("{", f"Write {word.kind} {name} {{ para a, b; ... }}.")
        names: dict[str, list[str]] = {"para": [], "auto": []}
        while kind := self.take("auto") or (None if any(names.values()) else self.take("para")):
            names[kind.text] += self.several(self._name)
            self.expect(";", "End the list of names with a semicolon.")
        paras = {para: number for number, para in enumerate(names["para"], start=1)}
        scope = Scope("function", paras | dict.fromkeys(["$", *names["auto"]]))
        body = closures.sequence(
            self.within(scope, lambda: self._until_brace(brace, self._statement))
        )

        def run(machine: Machine, arguments: list[Any]) -> Any:
            frame = Frame(machine, arguments)
            body(frame)
            return frame.result

        heading = f"{word.kind} {name}" + (f": {', '.join(triggers)}" if triggers else "")
        text = f"{heading} {self.source(brace.start, self.end)}"
        function = new_function(word.kind, name, text, run)
        return Declaration(text, tuple(dict.fromkeys(triggers)), function)

    def _name(self) -> str:
        name = self.expect("name", "Write a name that is not one of EDEN's own words.")
        return require_name(name.text)
