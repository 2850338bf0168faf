"""The steps that can be undone and redone."""

from __future__ import annotations

from collections import deque
from typing import Any, TypeAlias

from definitive._engine.journal import Journal, Sweep, spelled_out

# The oldest steps are dropped beyond either bound. The latest is kept whatever its size.
MAX_STEPS = 500
MAX_ENTRIES = 2_000_000

# What the user asked for: a text, or the name and value of an assignment. Those are put into
# words only if someone reads the history.
Request: TypeAlias = str | tuple[str, Any]


class Step:
    __slots__ = ("_journal", "_sweep", "requests", "size", "text")

    def __init__(self, requests: list[Request], journal: Journal, sweep: Sweep | None = None):
        """`sweep` ends the journal. It is spelled out only if someone reads that."""
        self.requests, self._journal, self._sweep = requests, journal, sweep
        self.size = len(journal)
        for nodes, _ in sweep or ():
            self.size += len(nodes)
        # The requests in words, once someone has asked for them.
        self.text: str | None = None

    @property
    def journal(self) -> Journal:
        """Reversing this takes the step back if it is done, and forward if it is undone."""
        if self._sweep:
            self.journal = self._journal + spelled_out(self._sweep)
        return self._journal

    @journal.setter
    def journal(self, journal: Journal) -> None:
        self._journal, self._sweep = journal, None


class History:
    def __init__(self) -> None:
        self.done: deque[Step] = deque()
        self.undone: deque[Step] = deque()
        self._entries = 0

    def add(self, step: Step) -> None:
        while self.undone:
            self._entries -= self.undone.pop().size
        self.done.append(step)
        self._entries += step.size
        while len(self.done) > MAX_STEPS or (self._entries > MAX_ENTRIES and len(self.done) > 1):
            self._entries -= self.done.popleft().size

    def drop_oldest(self) -> bool:
        """Drop the older half of the steps, but never the latest. Returns whether any went."""
        count = len(self.done) // 2
        for _ in range(count):
            self._entries -= self.done.popleft().size
        return count > 0

    def merge_last(self) -> None:
        """Make the last two steps one, which is described as the later was."""
        later, earlier = self.done.pop(), self.done[-1]
        earlier.requests, earlier.text = later.requests, later.text
        earlier.journal = earlier.journal + later.journal
        earlier.size += later.size

    def clear(self) -> None:
        self.done.clear()
        self.undone.clear()
        self._entries = 0
