"""From EDEN's text to tokens."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from definitive._notations.eden.values import Char

NAME = re.compile(r"[A-Za-z_]\w*(?:::[A-Za-z_]\w*)*", re.ASCII)
RESERVED = frozenset(
    """is func proc procmacro para auto return if else while do for switch case default break
    continue append insert delete shift and or not bitand bitor eval""".split()  # noqa: SIM905
)

_TOKEN = re.compile(
    rf"""
      (?P<space> (?: [\s\u00a0\u2007\u202f]+ | \#\#[^\n]* )+ )
    | (?P<comment> /\* )
    | (?P<name> {NAME.pattern} )
    | (?P<float> (?: \d+\.\d* | \.\d+ ) (?:[eE][-+]?\d+)? | \d+[eE][-+]?\d+ )
    | (?P<int> 0[xX][0-9a-fA-F]+ | \d+ )
    | (?P<string> "(?:\\.|[^\\"])*+" )
    | (?P<char> '(?: \\[0-7]{{1,3}} | \\. | [^\\] )' )
    | (?P<argument> \$\d{{1,6}} )
    | (?P<mark> \+\+ | -- | [-+=!<>]= | && | \|\| | // | ~> | [-+*/%=!<>&?:;,\#@$`()\[\]{{}}] )
    """,
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_COMMENT_MARK = re.compile(r"/\*|\*/")
_ESCAPE = re.compile(r"\\([0-7]{1,3}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f"}
_LONGEST_NUMBER = 3_000


class Token(NamedTuple):
    """A reserved word or a mark is its own kind. A "bad" or "unfinished" one holds a message."""

    kind: str
    value: Any
    start: int
    end: int


def tokens(text: str, at: int) -> Iterator[Token]:
    """A fault is a token too, so that the statements before it can run first."""
    while at < len(text):
        found = _TOKEN.match(text, at)
        if found is None:
            yield _fault(text, at)
            break
        kind, word, start, at = found.lastgroup, found[0], at, found.end()
        if kind == "comment":
            if not (at := _end_of_comment(text, start)):
                yield Token(
                    "unfinished", "This comment is never closed. End it with */.", start, start
                )
                break
        elif kind == "mark" or (kind == "name" and word in RESERVED):
            yield Token(word, word, start, at)
        elif kind == "name":
            yield Token(kind, word, start, at)
        elif kind == "argument":
            yield Token(kind, int(word[1:]), start, at)
        elif kind != "space":
            yield Token(*_literal(kind, word), start, at)
    while True:
        yield Token("end", None, len(text), len(text))


def _end_of_comment(text: str, start: int) -> int:
    depth = 0
    for mark in _COMMENT_MARK.finditer(text, start):
        depth += 1 if mark[0] == "/*" else -1
        if not depth:
            return mark.end()
    return 0


def _literal(kind: str | None, word: str) -> tuple[str, Any]:
    if kind in ("string", "char"):
        text = _ESCAPE.sub(_unescaped, word[1:-1])
        return "literal", Char(text) if kind == "char" else text
    if len(word) > _LONGEST_NUMBER:
        return "bad", "This number is too long. Use a float."
    if kind == "float":
        return "literal", float(word)
    if word[:2].lower() == "0x":
        return "literal", int(word, 16)
    if word[0] == "0" and set(word) & {"8", "9"}:
        return "bad", "A number that starts with 0 is octal, and has no 8 or 9. Drop the 0."
    return "literal", int(word, 8 if word[0] == "0" else 10)


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code, 8)) if code[0] in "01234567" else _ESCAPED.get(code, code)


def _fault(text: str, at: int) -> Token:
    character = text[at]
    if character == '"':
        return Token("unfinished", "This string is never closed. Add its closing quote.", at, at)
    if character == "'":
        message = "Single quotes hold one char, as in 'a'. Put a string in double quotes."
    elif character in "\u2018\u2019\u201c\u201d":
        message = "This is a curly quote. Type a straight one: \" or '."
    else:
        message = f"EDEN has no use for {character!r} here. Remove it."
    return Token("bad", message, at, at)
