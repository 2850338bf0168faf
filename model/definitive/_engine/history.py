"""The steps that can be undone and redone."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from typing import Any, TypeAlias

from definitive._engine.journal import Journal

# The oldest steps are dropped beyond either bound. The latest is kept whatever its size.
MAX_STEPS = 500
MAX_ENTRIES = 2_000_000

# What the user asked for: a text, or the name and value of an assignment. Those are put into
# words only if someone reads the history.
Request: TypeAlias = str | tuple[str, Any]


@dataclass(slots=True)
class Step:
    requests: list[Request]
    # Reversing this takes the step back if it is done, and forward if it is undone.
    journal: Journal
    # The requests in words, once someone has asked for them.
    text: str | None = None


class History:
    def __init__(self) -> None:
        self.done: deque[Step] = deque()
        self.undone: deque[Step] = deque()
        self._entries = 0

    def add(self, step: Step) -> None:
        while self.undone:
            self._entries -= len(self.undone.pop().journal)
        self.done.append(step)
        self._entries += len(step.journal)
        while len(self.done) > MAX_STEPS or (self._entries > MAX_ENTRIES and len(self.done) > 1):
            self._entries -= len(self.done.popleft().journal)

    def merge_last(self) -> None:
        """Make the last two steps one, which is described as the later was."""
        later, earlier = self.done.pop(), self.done[-1]
        earlier.requests, earlier.text = later.requests, later.text
        earlier.journal = earlier.journal + later.journal

    def clear(self) -> None:
        self.done.clear()
        self.undone.clear()
        self._entries = 0
