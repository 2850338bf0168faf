"""Reading a text token by token, for the parsers of EDEN, DASM, Scout and DoNaLD."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple, NoReturn, TypeVar

from definitive._formula.parse import place
from definitive._limits.meter import Meter
from definitive.errors import LimitError, ScriptError
from definitive.values._kinds import MAX_NESTING

T = TypeVar("T")

STRING = r'"(?:[^\\"\n]++|\\.)*+"'
# With the no-break spaces that web pages leave.
BLANKS = r" \t\r\f\v\u00a0\u2007\u202f"
SPACE = rf"[{BLANKS}]++|\#[^\n]*+"
# `~name` is the name outside any agent. There are no agents, so the mark is skipped like a space.
ROOT = r"~(?=[A-Za-z_`])"
_AGENT = re.compile(r"^[ \t]*(>>|<<|>~|<~|><|<>)", re.MULTILINE)
# A statement is read whole before it runs, with no look at the clock.
_MOST_TOKENS, _MOST_CHARACTERS = 100_000, 1_000_000
_ESCAPED = {"n": "\n", "t": "\t"}


class UnfinishedError(ScriptError):
    """A syntax error that more text could mend."""


class Token(NamedTuple):
    kind: str
    text: str
    start: int


class Reader:
    """The kind of a token is the name of its group in `TOKEN`; a "mark" is its own kind."""

    TOKEN: re.Pattern[str]
    # The binary operators, loosest first. Each level groups from the left.
    LEVELS: tuple[str, ...] = ()
    # The kinds of token at which the text ends, or switches to another notation.
    ENDS = ("end", "switch")
    STRINGS_SPAN_LINES = False

    def __init__(self, text: str, start: int = 0) -> None:
        self.text = text
        # Where the last token that was taken ends.
        self.end = start
        self._depth = 0
        self.token = self.token_at(start)
        # Where the present statement starts, and how many of its tokens have been taken.
        self._first, self._taken = self.token.start, 0

    def token_at(self, at: int) -> Token:
        """A fault is a token too, so that the statements before it can run first."""
        while found := self.TOKEN.match(self.text, at, horizon := at + _MOST_CHARACTERS):
            kind, word = found.lastgroup, found[0]
            if found.end() == horizon:
                self._too_long(at)
            if kind != "space":
                return Token(word if kind == "mark" else kind or "", word, at)
            at += len(word)
        return Token("bad" if at < len(self.text) else "end", self.text[at : at + 1], at)

    def take(self, *kinds: str) -> Token | None:
        taken = self.token
        if taken.kind not in kinds:
            return None
        self.end = taken.start + len(taken.text)
        self._taken += 1
        if self._taken > _MOST_TOKENS or self.end - self._first > _MOST_CHARACTERS:
            self._too_long(self._first)
        self.token = self.token_at(self.end)
        return taken

    def at_end(self) -> bool:
        """Whether, between statements, the text ends or switches to another notation."""
        return self.token.kind in self.ENDS

    def following(self) -> Token:
        """The token after the present one."""
        return self.token_at(self.token.start + len(self.token.text))

    def stops_short(self, statement: Callable[[], object]) -> bool:
        """Whether the text ends in the middle of a statement, so that more could mend it."""
        try:
            while not self.at_end():
                statement()
        except ScriptError as error:
            return isinstance(error, UnfinishedError)
        return False

    def count(self, characters: int) -> None:
        """Count text that takes the place of a part of this statement."""
        self._taken += characters // 10

    def account(self, meter: Meter) -> None:
        """Tell the meter of the statement that has just been read."""
        length = max(self.end - self._first, 0)
        self._first, self._taken = self.token.start, 0
        meter.read(length)

    def _too_long(self, at: int) -> NoReturn:
        most = f"{_MOST_TOKENS:,} words and marks, and {_MOST_CHARACTERS:,} characters"
        self.refuse(at, f"A statement may have at most {most}. Split it up.", LimitError)

    def expect(self, kind: str, remedy: str) -> Token:
        return self.take(kind) or self.unexpected(remedy)

    def several(self, item: Callable[[], T], between: str = ",") -> list[T]:
        items = [item()]
        while self.take(between):
            items.append(item())
        return items

    def operators(self, loosest: int) -> Iterator[tuple[str, int]]:
        """Take each binary operator of this level or a tighter one, until there is none.

        With each comes the level at which the caller is to read its right operand.
        """
        while (level := _levels(self.LEVELS).get(self.token.kind, -1)) >= loosest:
            yield self.expect(self.token.kind, "").kind, level + 1

    def refuse(self, at: int, message: str, kind: type[ScriptError] = ScriptError) -> NoReturn:
        line, column = place(self.text, at)
        raise kind(message, line=line, column=column)

    def unexpected(self, remedy: str) -> NoReturn:
        kind, text, start = self.token
        if kind == "end":
            self.refuse(self.end, f"The statement stops too soon. {remedy}", UnfinishedError)
        if (agent := _AGENT.match(self.text, self.text.rfind("\n", 0, start) + 1)) or (
            self.text.startswith((">>", "<<"), start) and start == self._first
        ):
            at = agent.start(1) if agent else start
            self.refuse(at, "Virtual agents (>> and <<) are not supported. Use whole names.")
        if text == '"':
            if self.text.find('"', start + 1) >= start + _MOST_CHARACTERS:
                self._too_long(start)
            error = UnfinishedError if self.STRINGS_SPAN_LINES else ScriptError
            self.refuse(start, "This string is never closed. Add its closing quote.", error)
        if text in "\u2018\u2019\u201c\u201d":
            self.refuse(start, "This is a curly quote. Type a straight one.")
        if kind == "bad" and not (text.isascii() and text.isprintable()):
            self.refuse(start, f"The character {text!r} has no use here. Remove it.")
        shown = "The end of the line" if text == "\n" else text[:30]
        self.refuse(start, f"{shown} is not expected here. {remedy}")

    def deeper(self, levels: int = 1) -> None:
        self._depth += levels
        if self._depth > MAX_NESTING:
            self.refuse(self.token.start, "This is nested too deeply. Split it up.", LimitError)

    @contextmanager
    def nested(self) -> Iterator[None]:
        self.deeper(2)
        yield
        self._depth -= 2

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


@cache
def _levels(table: tuple[str, ...]) -> dict[str, int]:
    return {mark: level for level, marks in enumerate(table) for mark in marks.split()}


def unquoted(text: str) -> str:
    return re.sub(r"\\(.)", lambda escape: _ESCAPED.get(escape[1], escape[1]), text[1:-1])


def quoted(text: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text).replace("\n", "\\n") + '"'
