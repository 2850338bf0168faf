"""From EDEN's text to tokens, and from a literal to its value."""

from __future__ import annotations

import re
from functools import cached_property
from typing import Any, NoReturn

from definitive._notations.eden import unsupported
from definitive._notations.eden.values import Char
from definitive._notations.reader import BLANKS, ROOT, Reader, Token, UnfinishedError
from definitive.values import UNDEFINED

NAME = re.compile(r"[A-Za-z_]\w*+(?:::[A-Za-z_]\w*+)*", re.ASCII)
RESERVED = frozenset(
    """is func proc procmacro para auto return if else while do for switch case default break
    continue append insert delete shift and or not bitand bitor eval""".split()  # noqa: SIM905
)

_TOKEN = re.compile(
    rf"""
      (?P<space> (?: [\n{BLANKS}]++ | \#\#[^\n]*+ | /\*[^*/]*+\*/ | {ROOT} ){{1,100}} )
    | (?P<comment> /\* )
    | (?P<name> {NAME.pattern} )
    | (?P<literal> 0[xX][0-9a-fA-F]+ | (?: \d+ (?:\.\d*)? | \.\d+ ) (?:[eE][-+]?\d+)?
                 | "(?:[^\\"]++|\\.)*+" | '(?: \\[0-7]{{1,3}} | \\. | [^\\] )' )
    | (?P<argument> \$\d{{1,6}} )
    | (?P<mark> \+\+ | -- | [-+=!<>]= | && | \|\| | // | ~> | [-+*/%=!<>&?:;,\#@$`()\[\]{{}}] )
    """,
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_COMMENT_MARK = re.compile(r"/\*|\*/")
_ESCAPE = re.compile(r"\\([0-7]{1,3}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f"}
# The most digits that Python will read.
_LONGEST_NUMBER = 4_300
_LEFT_OUT = {
    "procmacro": "procmacro is not supported. Use a proc.",
    "~>": "Adding a trigger with ~> is not supported. List it in the action: proc p : a { ... }",
    "'": "Single quotes hold one char, as in 'a'. Put a string in double quotes.",
}


class Lexer(Reader):
    """A reserved word is its own kind of token."""

    TOKEN = _TOKEN
    STRINGS_SPAN_LINES = True
    ENDS = ("end", "%")

    def __init__(self, text: str, start: int) -> None:
        super().__init__(text, start)
        # Where the latest statement starts, at any depth.
        self.statement_start = self.token.start

    def token_at(self, at: int) -> Token:
        token = Reader.token_at(self, at)
        while token.kind == "comment" and (at := _end_of_comment(self.text, token.start)):
            token = Reader.token_at(self, at)
        return Token(token.text, token.text, token.start) if token.text in RESERVED else token

    def unexpected(self, remedy: str) -> NoReturn:
        kind, text, start = self.token
        dialect = unsupported.dialect(
            self.text, self.statement_start, self.end, self.token, self.declared
        )
        if dialect and kind != "end":
            self.refuse(start, dialect)
        if kind == "comment":
            self.refuse(start, "This comment is never closed. End it with */.", UnfinishedError)
        if text in _LEFT_OUT:
            self.refuse(start, _LEFT_OUT[text])
        super().unexpected(remedy)

    @cached_property
    def declared(self) -> set[str]:
        """The names of the funcs and procs in the text, those further on included."""
        return set(re.findall(r"\b(?:func|proc)\s+~?(\w+)", self.text))

    def close(self, closing: str, opening: Token, remedy: str = "Close the bracket.") -> None:
        if self.token.kind == "end":
            message = f"This {opening.text} is never closed. {remedy}"
            self.refuse(opening.start, message, UnfinishedError)
        self.expect(closing, remedy)

    def value_of(self, literal: Token) -> Any:
        _, word, start = literal
        if word == "@":
            return UNDEFINED
        if word[0] in "\"'":
            text = _ESCAPE.sub(_unescaped, word[1:-1])
            return Char(text) if word[0] == "'" else text
        if len(word) > _LONGEST_NUMBER:
            self.refuse(start, "This number is too long. Use a float.")
        if not word.isdigit():
            return int(word, 16) if word[:2].lower() == "0x" else float(word)
        if word[0] == "0" and set(word) & {"8", "9"}:
            self.refuse(
                start, "A number that starts with 0 is octal, and has no 8 or 9. Drop the 0."
            )
        return int(word, 8 if word[0] == "0" else 10)


def _end_of_comment(text: str, start: int) -> int:
    depth = 0
    for mark in _COMMENT_MARK.finditer(text, start):
        depth += 1 if mark[0] == "/*" else -1
        if not depth:
            return mark.end()
    return 0


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code, 8)) if code[0] in "01234567" else _ESCAPED.get(code, code)
