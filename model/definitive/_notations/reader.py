"""Reading a text token by token, for the parsers of DASM, Scout and DoNaLD."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, NoReturn, TypeVar

from definitive._engine.limits import MAX_NESTING
from definitive._formula.parse import place
from definitive.errors import LimitError, ScriptError

T = TypeVar("T")

STRING = r'"(?:\\.|[^\\"\n])*+"'
SPACE = r"[^\S\n]|[\u00a0\u2007\u202f]|\#[^\n]*"
_ESCAPED = {"n": "\n", "t": "\t"}


class UnfinishedError(ScriptError):
    """A syntax error that more text could mend."""


class Token(NamedTuple):
    kind: str
    text: str
    start: int


class Reader:
    """The kind of a token is the name of its group in `pattern`; a "mark" is its own kind."""

    def __init__(self, pattern: re.Pattern[str], text: str, start: int = 0) -> None:
        self._pattern, self.text = pattern, text
        # Where the last token that was taken ends.
        self.end = start
        self._depth = 0
        self.token = self.token_at(start)

    def token_at(self, at: int) -> Token:
        while (found := self._pattern.match(self.text, at)) and found.lastgroup == "space":
            at = found.end()
        if found is None:
            return Token("bad" if at < len(self.text) else "end", self.text[at : at + 1], at)
        return Token(found[0] if found.lastgroup == "mark" else str(found.lastgroup), found[0], at)

    def take(self, *kinds: str) -> Token | None:
        if self.token.kind not in kinds:
            return None
        taken = self.token
        self.end = taken.start + len(taken.text)
        self.token = self.token_at(self.end)
        return taken

    def expect(self, kind: str, remedy: str) -> Token:
        return self.take(kind) or self.unexpected(remedy)

    def several(self, item: Callable[[], T], between: str = ",") -> list[T]:
        items = [item()]
        while self.take(between):
            items.append(item())
        return items

    def refuse(self, at: int, message: str, kind: type[ScriptError] = ScriptError) -> NoReturn:
        line, column = place(self.text, at)
        raise kind(message, line=line, column=column)

    def unexpected(self, remedy: str) -> NoReturn:
        kind, text, start = self.token
        if kind == "end":
            self.refuse(self.end, f"The statement stops too soon. {remedy}", UnfinishedError)
        if text == '"':
            self.refuse(start, "This string is never closed. Add its closing quote.")
        if text in "\u2018\u2019\u201c\u201d":
            self.refuse(start, "This is a curly quote. Type a straight one.")
        shown = "The end of the line" if text == "\n" else text[:30]
        self.refuse(start, f"{shown} is not expected here. {remedy}")

    @contextmanager
    def nested(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > MAX_NESTING // 2:
            self.refuse(self.token.start, "This is nested too deeply. Split it up.", LimitError)
        yield
        self._depth -= 1

    @contextmanager
    def placing(self, at: int) -> Iterator[None]:
        """Give this place to an error that has none. An observable's checks may raise anything."""
        try:
            yield
        except ScriptError as error:
            if error.line is None:
                error.line, error.column = place(self.text, at)
            raise
        except (ValueError, TypeError) as refusal:
            self.refuse(at, str(refusal))


def unquoted(text: str) -> str:
    return re.sub(r"\\(.)", lambda escape: _ESCAPED.get(escape[1], escape[1]), text[1:-1])


def quoted(text: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text).replace("\n", "\\n") + '"'


def is_unfinished(reader: Reader, statement: Callable[[], object]) -> bool:
    try:
        while reader.token.kind not in ("end", "switch"):
            statement()
    except ScriptError as error:
        return isinstance(error, UnfinishedError)
    return False
