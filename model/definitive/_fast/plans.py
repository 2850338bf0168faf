"""When to write code for a remembered order, and when to write it again."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import compress, count
from typing import Any

from definitive._engine import order
from definitive._engine.node import Node
from definitive._engine.order import Foreseen, Order, Stretch
from definitive._fast.terms import Term, allows_generated_code, sort_of
from definitive._fast.writer import Writer
from definitive._limits.meter import Meter
from definitive.errors import LimitError
from definitive.values._kinds import same

# Writing a formula costs about as much as 30 runs of it, so an order is first followed this often.
PATIENCE = 9
# Fewer formulas than this run sooner as they are.
SHORTEST = 3
# Only so many sections are written at once. The rest are spread over the next changes.
_WRITTEN_AT_ONCE, _SPREAD = 8, 24
# How many runs may go wrong before a section is first written again.
_BEARABLE = 8


def plan(meter: Meter, nodes: list[Node]) -> Order:
    """The hook, `Orders.plan`."""
    plain = order.cut(nodes)
    waits = (PATIENCE + (n % _SPREAD if n >= _WRITTEN_AT_ONCE else 0) for n in count())
    sections = [_Section(meter, *each) for each in zip(plain, waits, strict=False)]

    def stretches() -> list[Stretch]:
        if not allows_generated_code(meter.limits):
            return plain
        found = []
        for section in sections:
            if section.wait is not None or section.misfits:
                section.review()
            found += section.stretches
        return found

    return stretches


class _Section:
    """One of the core's stretches, cut further where code can and cannot be written."""

    def __init__(self, meter: Meter, plain: Stretch, wait: int) -> None:
        self._meter, self.plain, self.stretches = meter, plain, [plain]
        # How many more times it is followed before it is written, if it is to be.
        self.wait: int | None = wait
        # The nodes whose values, and not the formulas that read them, were unfit for code.
        self.misfits: set[Node] = set()
        # What has been seen so far of each value that the code has to check.
        self._sorts: dict[Node, Term] = {}
        # The runs that went wrong since it was written, and the last of those in a row.
        self._surprises = self.streak = 0
        self._bearable = _BEARABLE

    def review(self) -> None:
        if self.wait:
            self.wait -= 1
        elif self.wait == 0:
            with self._meter.paused():
                self.misfits = set()
                self.stretches, self.wait = list(self._written()), None
        elif any(sort_of(node.value, None) for node in self.misfits):
            self.learn()

    def _written(self) -> Iterator[Stretch]:
        nodes, start, plain_from = self.plain.nodes, 0, 0
        while start < len(nodes):
            writer = Writer(self._sorts, self.misfits)
            length = writer.write(nodes[start:])
            if length >= SHORTEST and (function := writer.function(self._meter)):
                yield from order.cut(nodes[plain_from:start])
                yield _Generated(nodes[start : start + length], function, self)
                plain_from = start + length
            start += length or 1
        yield from order.cut(nodes[plain_from:])

    def learn(self) -> None:
        for node, sort in self._sorts.items():
            self._sorts[node] = sort_of(node.value, sort) or sort
        self._surprises += 1
        self.streak += 1
        if self._surprises > self._bearable:
            if self.streak > _BEARABLE:
                self._sorts.clear()  # The old sorts of value have not come back.
            self.wait, self._bearable = 0, self._bearable * 4
            self._surprises = self.streak = 0


class _Generated(Stretch):
    def __init__(self, nodes: list[Node], function: Callable[[], Any], section: _Section) -> None:
        super().__init__(nodes)
        self._function, self._section = function, section
        self.sources, inside = [node.sources for node in nodes], set(nodes)
        # Each node beyond the stretch that reads it, with the places of those sources.
        self.readers: dict[Node, list[int]] = {}
        for place, node in enumerate(nodes):
            for reader in node.dependents.keys() - inside:
                self.readers.setdefault(reader, []).append(place)

    def foresee(self, dues: list[bool]) -> Foreseen | None:
        try:
            news = self._function()
        except LimitError:
            raise
        except Exception:
            news = None  # The formula is about to raise again, and hold a Failure.
        if news is None:
            self._section.learn()
            return None
        self._section.streak = 0
        return _Results(self, dues, [node.value for node in self.nodes], news)


@dataclass(slots=True)
class _Results(Foreseen):
    stretch: _Generated
    dues: list[bool]
    olds: list[Any]
    news: list[Any]

    def readers(self) -> list[Node]:
        found = []
        for reader, places in self.stretch.readers.items():
            for place in places:
                if not same(self.olds[place], self.news[place]):
                    found.append(reader)
                    break
        return found

    def ran(self) -> list[bool]:
        due, changed, found = set(compress(self.stretch.heads, self.dues)), set[Node](), []
        for place, node in enumerate(self.stretch.nodes):
            found.append(node in due or not changed.isdisjoint(self.stretch.sources[place]))
            if not same(self.olds[place], self.news[place]):
                changed.add(node)
        return found
