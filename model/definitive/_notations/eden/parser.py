"""From EDEN's tokens to trees, one statement at a time."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn

from definitive._limits.limits import require_name
from definitive._notations.eden import unsupported
from definitive._notations.eden.lexer import Lexer
from definitive._notations.eden.values import literal
from definitive._notations.reader import Token
from definitive.values import UNDEFINED
from definitive.values._kinds import UnwritableError

# Loosest first. Each level groups from the left.
_LEVELS = ["|| or", "&& and", "bitand bitor", "== !=", "< <= > >=", "+ - //", "* / %"]
_TIGHTNESS = {mark: level for level, marks in enumerate(_LEVELS) for mark in marks.split()}
_PREFIXES = ("-", "!", "not", "&", "*", "++", "--")
_PLACES = ("name", "global", "arguments", "argument", "named", "pointed")


@dataclass(frozen=True, slots=True)
class Tree:
    kind: str
    parts: tuple[Any, ...]
    start: int
    end: int

    __match_args__ = ("kind", "parts")


def is_place(tree: Tree) -> bool:
    """Whether it can be assigned to."""
    while tree.kind == "index":
        tree = tree.parts[0]
    return tree.kind in _PLACES


class Parser(Lexer):
    def __init__(self, text: str, start: int, evaluate: Callable[[Tree], Any]) -> None:
        """`evaluate` serves `eval(...)`, which is replaced by its value as it is read."""
        super().__init__(text, start)
        self._evaluate = evaluate
        # The paras and autos of the function being read.
        self._locals: set[str] = set()
        self._evals: list[tuple[int, int, str]] = []
        # Where the latest statement starts, at any depth.
        self._statement = self.token.start

    def unexpected(self, remedy: str) -> NoReturn:
        dialect = unsupported.dialect(
            self.text, self._statement, self.end, self.token, self.declares
        )
        if dialect and self.token.kind != "end":
            self.refuse(self.token.start, dialect)
        super().unexpected(remedy)

    def declares(self, name: str) -> bool:
        """Whether the text has a func or a proc of that name, perhaps further on."""
        return name in self._declared

    @cached_property
    def _declared(self) -> set[str]:
        return set(re.findall(r"\b(?:func|proc)\s+~?(\w+)", self.text))

    def at_end(self) -> bool:
        return self.token.kind in ("end", "%")

    def source(self, start: int, end: int) -> str:
        """A part of the text, with the value of each `eval` written in."""
        pieces = []
        for first, last, value in sorted(self._evals):
            if start <= first and last <= end:
                pieces += [self.text[start:first], value]
                start = last
        return "".join(pieces) + self.text[start:end]

    def _tree(self, kind: str, start: int, *parts: Any) -> Tree:
        return Tree(kind, parts, start, self.end)

    def _name(self) -> str:
        name = self.expect("name", "Write a name that is not one of EDEN's own words.")
        return require_name(name.text)

    # Statements

    def statement(self) -> Tree:
        if not self._depth:
            self._evals.clear()
        self.deeper()
        start = self._statement = self.token.start
        if word := self.take("{", "if", "while", "for", "switch", "func", "proc"):
            tree = self._compound(word)
        else:
            kind, *parts = self._simple()
            self.expect(
                ";",
                "Is a semicolon missing before it?"
                if self.token.kind != "end"
                else "End it with a semicolon.",
            )
            tree = self._tree(kind, start, *parts)
        self._depth -= 1
        return tree

    def _simple(self) -> tuple[Any, ...]:
        """A statement that ends in a semicolon."""
        if self.token.kind == ";":
            return "block", []
        word = self.take(
            "do", "break", "continue", "return", "append", "insert", "delete", "shift", "?"
        )
        match word and word.kind:
            case "do":
                body = self.statement()
                self.expect("while", "Write do ... while (...); JS-EDEN's do is not supported.")
                return "do", body, self._condition()
            case "break" | "continue" as kind:
                return (kind,)
            case "return" | "shift" as kind:
                operand = self.expression if kind == "return" else self._place
                return kind, None if self.token.kind == ";" else operand()
            case "append" | "insert" | "delete" as kind:
                operands = [self._place()]
                for _ in range(2 if kind == "insert" else 1):
                    self.expect(",", "Write append l, v; or insert l, i, v; or delete l, i;")
                    operands.append(self.expression())
                return kind, *operands
            case "?":
                return "query", self._primary()
        left = self.expression()
        if not self.take("is"):
            return "expression", left
        if left.kind not in ("name", "global", "named"):
            self.refuse(left.start, "Only a whole observable can be defined. Put its name here.")
        return "is", left, self.expression()

    def _compound(self, word: Token) -> Tree:
        kind, _, start = word
        match kind:
            case "{":
                return self._tree("block", start, self._until_brace(word, self.statement))
            case "if":
                arms, otherwise = [(self._condition(), self.statement())], None
                while otherwise is None and self.take("else"):  # A long chain is kept flat.
                    if self.take("if"):
                        arms.append((self._condition(), self.statement()))
                    else:
                        otherwise = self.statement()
                return self._tree("if", start, arms, otherwise)
            case "while":
                return self._tree("for", start, None, self._condition(), None, self.statement())
            case "for":
                self.expect("(", "Write for (start; condition; step).")
                clauses = []
                for closing in ";;)":
                    clauses.append(None if self.token.kind == closing else self.expression())
                    self.expect(closing, "Write for (start; condition; step).")
                return self._tree("for", start, *clauses, self.statement())
            case "switch":
                subject, brace = self._condition(), self.expect("{", "Put the cases in braces.")
                return self._tree("switch", start, subject, self._until_brace(brace, self._case))
        return self._function(kind, start)

    def _until_brace(self, opening: Token, item: Callable[[], Tree]) -> list[Tree]:
        items = []
        while self.token.kind not in ("}", "end"):
            items.append(item())
        self.close("}", opening, "Add its }.")
        return items

    def _condition(self) -> Tree:
        opening = self.expect("(", "Put the condition in round brackets.")
        tree = self.expression()
        self.close(")", opening)
        return tree

    def _case(self) -> Tree:
        word = self.take("case", "default")
        if word is None:
            return self.statement()
        label = None
        if word.kind == "case":
            label = (
                UNDEFINED
                if self.take("@")
                else self.value_of(
                    self.expect("literal", "A case takes one literal, with no sign.")
                )
            )
        self.expect(":", "End the label with a colon.")
        return self._tree(word.kind, word.start, label)

    def _function(self, kind: str, start: int) -> Tree:
        name = self._name()
        triggers = self.several(self._name) if self.take(":") else []
        brace = self.expect("{", f"Write {kind} {name} {{ para a, b; ... }}.")
        names: dict[str, list[str]] = {"para": [], "auto": []}
        while word := self.take("auto") or (None if any(names.values()) else self.take("para")):
            names[word.kind] += self.several(self._name)
            self.expect(";", "End the list of names with a semicolon.")
        outer, self._locals = self._locals, {*names["para"], *names["auto"]}
        body = self._tree("block", brace.start, self._until_brace(brace, self.statement))
        self._locals = outer
        return self._tree(kind, start, name, triggers, names["para"], names["auto"], body)

    # Expressions

    def _place(self, tree: Tree | None = None) -> Tree:
        tree = tree or self._unary()
        if not is_place(tree):
            self.refuse(tree.start, "This cannot be changed. Put a name or an element here.")
        return tree

    def expression(self) -> Tree:
        self.deeper()
        tree = self._binary(0)
        arms = []
        while self.take("?"):  # A long chain is kept flat.
            chosen = self.expression()
            self.expect(":", "Write condition ? a : b.")
            arms.append((tree, chosen))
            tree = self._binary(0)
        if arms:
            tree = self._tree("choice", arms[0][0].start, arms, tree)
        if mark := self.take("=", "+=", "-="):
            tree = self._tree(mark.kind, tree.start, self._place(tree), self.expression())
        self._depth -= 1
        return tree

    def _binary(self, loosest: int) -> Tree:
        tree, steps = self._unary(), []
        while (level := _TIGHTNESS.get(self.token.kind, -1)) >= loosest:
            mark = self.token.kind
            self.take(mark)
            self.deeper()
            steps.append((mark, self._binary(level + 1)))
            self._depth -= 1
        return self._tree("chain", tree.start, tree, steps) if steps else tree

    def _unary(self) -> Tree:
        depth, marks = self._depth, []
        while mark := self.take(*_PREFIXES):
            self.deeper()
            marks.append(mark)
        tree = self._indexed()
        while marks and marks[-1].kind == "*":
            tree = self._tree("pointed", marks.pop().start, tree)
        if mark := self.take("++", "--"):
            tree = self._tree("after", tree.start, self._place(tree), mark.kind)
        # A prefix binds before the postfix #, so -l# is (-l)#.
        for mark in reversed(marks):
            if mark.kind in ("++", "--", "&"):
                kind = "address" if mark.kind == "&" else "before"
                tree = self._tree(kind, mark.start, self._place(tree), mark.kind)
            else:
                tree = self._tree(
                    "pointed" if mark.kind == "*" else "prefix", mark.start, tree, mark.kind
                )
        while self.take("#"):
            self.deeper()
            tree = self._tree("prefix", tree.start, tree, "#")
        self._depth = depth
        return tree

    def _indexed(self) -> Tree:
        tree = self._primary()
        while opening := self.take("(", "["):
            self.deeper()
            if not is_place(tree) and tree.kind not in ("call", "index"):
                self.refuse(
                    opening.start,
                    "Only a name or a call can be indexed or called. Name this first.",
                )
            if opening.kind == "(":
                tree = self._tree("call", tree.start, tree, self._items(")", opening))
            else:
                index = self.expression()
                self.close("]", opening)
                tree = self._tree("index", tree.start, tree, index)
        return tree

    def _items(self, closing: str, opening: Token) -> list[Tree]:
        items = [] if self.token.kind == closing else self.several(self.expression)
        self.close(closing, opening, f"Separate items with commas, and close with {closing}.")
        return items

    def _primary(self) -> Tree:
        token = self.take("literal", "name", "argument", "@", "$", "[", "(", "`", "eval")
        if token is None:
            self.unexpected("Write a value or a name.")
        start = token.start
        match token.kind:
            case "name":
                tree = self._tree("name", start, require_name(token.text))
                # The mark is otherwise skipped, but it does reach past a local of the same name.
                is_marked = token.text in self._locals and self.text[start - 1] == "~"
                return self._tree("global", start, tree) if is_marked else tree
            case "literal":
                return self._tree("literal", start, self.value_of(token))
            case "argument":
                return self._tree("argument", start, int(token.text[1:]))
            case "@":
                return self._tree("literal", start, UNDEFINED)
            case "$":
                return self._tree("arguments", start)
            case "[":
                return self._tree("list", start, self._items("]", token))
            case "(":
                tree = self.expression()
                self.close(")", token)
                return self._tree(tree.kind, start, *tree.parts)
            case "`":
                tree = self.expression()
                self.close("`", token, "Close the backtick.")
                return self._tree("named", start, tree)
        return self._eval(start)

    def _eval(self, start: int) -> Tree:
        tree = self._condition()
        token = self.token_at(tree.start)
        while self._locals and token.start < tree.end:
            if token.kind == "name" and token.text in self._locals:
                self.refuse(
                    token.start,
                    "eval runs when the text is read, before this has a value. Use execute.",
                )
            token = self.token_at(token.start + len(token.text))
        value = self._evaluate(tree)
        try:
            text = literal(value)
        except UnwritableError:
            self.refuse(start, "eval gave a value that cannot be written down. Store it first.")
        self._evals.append((start, self.end, f"({text})" if text[0] in "-&" else text))
        self.count(len(text))
        return self._tree("literal", start, value)
