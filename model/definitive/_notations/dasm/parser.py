"""From DASM's text to trees. A path is a start and then steps, taken strictly from the left."""

from __future__ import annotations

import re
from typing import Any, NamedTuple, NoReturn

from definitive._notations.dasm.values import Symbol
from definitive._notations.eden.values import Char
from definitive._notations.reader import SPACE, STRING, Reader, UnfinishedError, unquoted
from definitive.errors import ScriptError
from definitive.values import UNDEFINED

_TOKEN = re.compile(
    rf"""
      (?P<space> (?: {SPACE} | \n++ ){{1,100}} )
    | (?P<left_out> %include\b | select\b | [$&|\[\]~] | _keys\b | <\d+:\d+:\d+:\d+> )
    | (?P<mark> %deep\b | (?:is|if|else|union|new|this|and|or)\b | := | [=!<>]=
              | -(?!\d) | %(?![A-Za-z]) | \.(?!\d) | [+*/<>=(){{}};?] )
    | (?P<switch> %\w+ )
    | (?P<number> -?(?: \d{{1,300}}\.\d+ | \.\d+ | \d{{1,300}} ) (?:e[-+]?\d{{1,3}})? )
    | (?P<name> [A-Za-z_]\w* ) | (?P<shorthand> @[A-Za-z_]\w* )
    | (?P<string> {STRING} ) | (?P<char> '(?:\\.|[^\\\n])' )
    """,
    re.VERBOSE | re.ASCII,
)
OPERATORS = ("+", "-", "*", "/", "%", "<", ">", "<=", ">=", "==", "!=", "and", "or")
_CONSTANTS = {"true": True, "false": False, "null": UNDEFINED}
_ATOMS = ("number", "name", "string", "char", "shorthand", ".", "this", "(")
_LEFT_OUT = {
    "%": "%include is not supported. Put the text here, or use EDEN's include.",
    "s": "select is not supported. Use if.",
    "$": "Default keys and functions ($) are not supported. Use an EDEN func.",
    "_": "_keys is not supported. List the keys yourself.",
    "~": "A key with ~, as in .~x, is not supported. Write the plain key, as in .x.",
    "<": "Object ids are not supported. Use a path, or an @name.",
    **dict.fromkeys("&|", "Bit operators are not supported. For truths, write and or or."),
    **dict.fromkeys("[]", "Arrays written with [ ] are not supported. Write (new 0 = a 1 = b)."),
}


class Tree(NamedTuple):
    """Starts: value, shorthand, here, new, if, path. Steps: key, parent, operators and edits."""

    kind: str
    parts: tuple[Any, ...]
    start: int


class Parser(Reader):
    TOKEN = _TOKEN

    def __init__(self, text: str, start: int = 0) -> None:
        super().__init__(text, start)
        # Where each brace that is still open stands.
        self._braces: list[int] = []
        self._defining = False
        self._in_branch = False

    def unexpected(self, remedy: str) -> NoReturn:
        kind, text, start = self.token
        if kind == "left_out":
            self.refuse(start, _LEFT_OUT[text[0]])
        if self._braces and kind in ("is", ":=", ";", "end", "switch"):
            error = UnfinishedError if kind == "end" else ScriptError
            self.refuse(self._braces[-1], "This { is never closed. Add its }.", error)
        super().unexpected(remedy)

    def statement(self) -> Tree:
        start = self.token.start
        if self.take(";"):
            return Tree("value", (UNDEFINED,), start)
        if self.take("?"):
            tree = Tree("query", (self.path(),), start)
        elif self.following().kind == "=" and (shorthand := self.take("shorthand")):
            self.take("=")
            tree = Tree("bind", (shorthand.text, self._operand()), start)
        else:
            tree = self.path()
        if not self.at_end():
            self.expect(";", "To compute a value, bracket it: .x = (1 + 2);")
        return tree

    def formula(self) -> Tree:
        """The inside of a definition."""
        outer, self._defining = self._defining, True
        tree = self.path()
        self._defining = outer
        return tree

    def path(self) -> Tree:
        with self.nested():
            start = self.token.start
            first, steps = self._start(), list[Tree]()
            while step := self._step(
                after_edit=bool(steps) and steps[-1].kind in ("=", "is", ":=")
            ):
                steps.append(step)
            return Tree("path", (first, steps), start)

    def _start(self) -> Tree:
        if self.token.kind == "new" and self._defining:
            self.refuse(
                self.token.start, "A definition cannot make an object. Make it with = (new)."
            )
        if word := self.take("new"):
            return Tree("new", (), word.start)
        if self.token.kind == "if":
            return self._conditional()
        first = self._atom()
        if first.kind == "here" and self._in_branch:
            self.take(".")  # In a branch it takes two dots to mean the holder.
        return first

    def _atom(self) -> Tree:
        token = self.take(*_ATOMS) or self.unexpected("Write a value, a name or a path.")
        kind, text, start = token
        if kind == "(":
            if self.token.kind == "shorthand" and self.following().kind == "=":
                message = "(@name = ...) is not supported. Write @name = (path); on its own."
                self.refuse(self.token.start, message)
            tree = self.path()
            self.expect(")", "Close the bracket.")
            return tree
        if kind in ("shorthand", ".", "this"):
            return Tree("shorthand" if kind == "shorthand" else "here", (text,), start)
        value: Any
        if kind == "number":
            value = int(text) if text.lstrip("-").isdigit() else float(text)
        elif kind == "name":
            value = _CONSTANTS.get(text, Symbol(text))
        else:
            value = Char(unquoted(text)) if kind == "char" else unquoted(text)
        return Tree("value", (value,), start)

    def _operand(self) -> Tree:
        if self.token.kind == "{":
            self.refuse(self.token.start, "= { } is not supported. Write is { }, or = ( ).")
        tree = self._atom()
        if (
            tree.kind == "here"
            and self.token.start == self.end
            and self.token.kind in ("name", ".")
        ):
            self.refuse(tree.start, "A path here needs brackets, as in .x + (.y).")
        return tree

    def _step(self, *, after_edit: bool) -> Tree | None:
        kind, text, start = self.token
        if kind in OPERATORS and not after_edit:
            self.take(kind)
            return Tree(kind, (self._operand(),), start)
        if (
            kind == "."
            and self.text[start - 1].isalnum()
            and not self.text.endswith("this", 0, start)
        ):
            self.refuse(start, "Keys are separated by spaces, not dots: write .o x.")
        if kind == "number" and text[0] == "-":
            self.refuse(
                start, "To subtract, put a space after the minus. A negative key needs ( )."
            )
        if self.take("."):
            if not self._defining and self.take("="):
                return Tree("adopt", (self._operand(),), start)
            return Tree("parent", (), start)
        if not self._defining and self.take("union"):
            return Tree("union", (self._atom(),), start)
        deep = not self._defining and self.take("%deep") is not None
        if self.token.kind not in _ATOMS and not deep:
            return None
        key = self._atom()
        edit = None if self._defining else self.take("=", "is", ":=")
        if edit is None:
            return Tree("key", (key,), start)
        if edit.kind == "=":
            return Tree("=", (key, self._operand(), deep), start)
        brace = self.expect("{", "Definitions without braces are not supported. Write is { ... }.")
        body = self._braced(brace.start, self.formula)
        return Tree(
            edit.kind, (key, body, self.text[brace.start + 1 : self.end - 1].strip()), start
        )

    def _braced(self, brace: int, inside: Any) -> Tree:
        self._braces.append(brace)
        tree: Tree = inside()
        self.expect("}", "A definition cannot assign, and ends with }.")
        self._braces.pop()
        return tree

    def _conditional(self) -> Tree:
        outer, start = self._in_branch, self.token.start
        arms, otherwise = [], None
        while otherwise is None and self.take("if"):
            if self.token.kind != "(":
                self.unexpected("Put the condition in round brackets.")
            test, self._in_branch = self._atom(), True
            arms.append((test, self._branch()))
            if not self.take("else"):
                break
            otherwise = None if self.token.kind == "if" else self._branch()
        self._in_branch = outer
        return Tree("if", (arms, otherwise), start)

    def _branch(self) -> Tree:
        brace = self.take("{")
        return self._braced(brace.start, self.path) if brace else self._atom()
