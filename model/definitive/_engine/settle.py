"""Settling: running the definitions that are due, lowest first.

A node is higher than all of its sources. So each definition runs after those, and at most once.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextvars import ContextVar
from heapq import heappop, heappush
from math import inf
from typing import Any

from definitive._engine.graph import Graph
from definitive._engine.node import Definition, FaultRead, Node
from definitive._engine.plugins import Meter
from definitive.errors import CycleError, LimitError
from definitive.values._faults import FAULTS, Failure
from definitive.values._kinds import same
from definitive.values._text import shortened

settling_here: ContextVar[SettlingGraph | None] = ContextVar("settling_here", default=None)
"""The graph whose definitions this thread is running."""


class Abandon(BaseException):
    """Stops a definition that is to run again later. Its `except Exception` cannot catch this."""


class SettlingGraph(Graph):
    """A graph that can bring itself up to date."""

    def __init__(self, meter: Meter) -> None:
        super().__init__(meter)
        self.settling = False
        self.running: Node | None = None
        # The *level* that is being run: the due nodes of one height.
        self._level: Sequence[Node] = ()
        # While a what-if is worked out: the graph that Python code reads in place of this one.
        self.fork: Any = None

    def fork_here(self) -> Any:
        """The fork, if this is the thread that is working it out."""
        return self.fork if self.fork and settling_here.get() is self.fork else None

    def define(self, node: Node, definition: Definition, *, at_once: bool = False) -> None:
        """As for any graph, but a cycle is refused only if it is still there after settling.

        That is because a method in the cycle may be due, and about to stop reading its source.
        With `at_once`, a cycle is refused without settling.
        """
        try:
            super().define(node, definition)
        except CycleError:
            if at_once or self.is_settled or self.settling:
                raise
            self.settle()
            super().define(self.node(node.name), definition)

    def may_change(self, node: Node) -> bool:
        """Whether this node, which the running definition wants to read, may be yet to settle."""
        if node.due or not node.sources:
            return node.due
        # It can only be made due by a lower node that is still to run. Such a node may be waiting
        # in the queue. Or it may be in the present level, unless the running one is alone there.
        if self._heights and self._heights[0] < node.height:
            return True
        return len(self._level) > 1 and self.settled_below < node.height

    def settle(self, until: Node | None = None) -> None:
        """Bring every definition up to date, or at least the one of this node."""
        if self.settling:
            return
        outer, last = settling_here.get(), None if self.scheduler else until
        try:
            self.settling = True
            settling_here.set(self)
            self._catch_up()
            # If `while` had the test, Python 3.13.0 would skip `finally` at an interrupt there.
            while True:
                if not self._heights or (last and self._heights[0] > last.height):
                    break
                self._run_upwards(heappop(self._heights), last)
        except BaseException:
            # Whoever catches this may carry on, so every due node must be waiting again.
            self.journal.truncate(len(self.journal.nodes))
            self._waiting, self._heights = {}, []
            for node in self.nodes.values():
                if node.due:
                    self._enqueue(node, node.height)
            raise
        finally:
            self.settling, self.running, self._level, self.settled_below = False, None, (), -inf
            settling_here.set(outer)
        if self.scheduler:
            self.scheduler.act()

    def _catch_up(self) -> None:
        """Make due whatever reads an edited node, and give the scheduler its turn."""
        while self.edited or (self.scheduler and self.scheduler.due):
            for node in self.edited:
                self._pass_on(node)
            self.edited = {}
            if self.scheduler and self.scheduler.due:
                self.scheduler.drain()

    def _pass_on(self, node: Node) -> None:
        """The node's value has changed, so its dependents are due."""
        if self.scheduler:
            self.make_due(each for each in node.dependents if not each.scheduled)
        else:
            self.make_due(node.dependents)

    def _run_upwards(self, height: int, last: Node | None) -> None:
        """Run the due nodes of this height, then those just above that they make due, and so on.

        This is the loop in which a model spends its time. So for the commonest results, numbers
        and short texts, it does the work of `store` itself, without a call.
        """
        level, heights = self._waiting.pop(height, []), self._heights
        journal_olds, journal_nodes = self.journal.olds, self.journal.nodes
        scheduler = self.scheduler
        while True:
            self._level = level
            self.settled_below = height
            # The dependents that this level makes due. Most are of the next height, and so skip the
            # queue. Any that is higher is queued by `_take_turn` when the loop comes to it.
            above: list[Node] = []
            for node in level:
                if node.height != self.settled_below or not node.due or scheduler:
                    if self.settled_below < height:  # Something lower has become due.
                        self._put_off(height, level, level.index(node))
                        break
                    self._take_turn(node)
                    continue
                self.running = node
                definition: Any = node.definition
                try:
                    new = definition.evaluate(self, node)
                except (Abandon, Exception) as error:
                    new = self._result_of(node, error)
                old = node.value
                kind = type(new)
                if (
                    kind is type(old)
                    and not node.admit
                    # For these values, `!=` below agrees with `same`. It would not for a NaN, or
                    # for 0.0 and -0.0. A long text goes to `store`, which counts its memory.
                    and (
                        kind is int
                        or (kind is float and (new < old or new > old or new == old != 0.0))
                        or kind is bool
                        or (kind is str and len(old) < 100)
                    )
                ):
                    journal_olds.append(old)
                    journal_nodes.append(node)
                    if new != old:
                        if node.dependents:
                            for dependent in node.dependents:
                                if not dependent.due:
                                    dependent.due = True
                                    above.append(dependent)
                        node.value = new
                    node.due = False
                else:
                    self._finish(node, definition, new)
                    if self.edited:  # A table's new data has added or removed columns.
                        self._catch_up()
            level = above
            height += 1
            if not level or (last and height > last.height) or (heights and heights[0] <= height):
                break
        for node in level:
            self._enqueue(node, node.height)

    def _put_off(self, height: int, level: list[Node], done: int) -> None:
        """Put the rest of a level back in the queue, as one list, since it may be long."""
        del level[:done]
        level += self._waiting.get(height, ())
        heappush(self._heights, height)
        self._waiting[height] = level

    def _take_turn(self, node: Node) -> None:
        """Deal with a node that is of another height or no longer due, or if EDEN is in use."""
        if node.due and node.height != self.settled_below:
            self._enqueue(node, node.height)
        elif node.due and self.scheduler and node.scheduled:
            node.due = False
            self.scheduler.visit(node)
        elif node.due:
            self.recompute(node)
        self._catch_up()

    def recompute(self, node: Node) -> None:
        """Run a definition now, out of its turn, for the scheduler."""
        below, definition = self.settled_below, node.definition
        self.running, node.due, self.settled_below = node, True, min(below, node.height)
        try:
            new = definition.evaluate(self, node)  # type: ignore[union-attr]
        except (Abandon, Exception) as error:
            new = self._result_of(node, error)
        finally:
            self.running, self.settled_below = None, min([below, *self._heights[:1]])
        self._finish(node, definition, new)

    def _result_of(self, node: Node, error: BaseException) -> Any:
        """What a definition that has raised is to hold, or `Abandon` if it is to run again."""
        if isinstance(error, LimitError):
            raise error
        if isinstance(error, FaultRead):
            return error.fault
        if isinstance(error, Exception) and node.definition:
            return Failure(node.name, shortened(node.definition.explained(error, self)))
        return Abandon

    def _finish(self, node: Node, definition: Definition | None, new: Any) -> None:
        """Check and store what a definition has given."""
        self.running = None
        if new is Abandon or node.definition is not definition:  # In EDEN, one may replace itself.
            return self._enqueue(node, node.height)
        if node.admit and type(new) not in FAULTS:
            try:
                new = node.admit(new)
            except Exception as error:
                new = self._result_of(node, error)
        self.store(node, new)
        node.due = False

    def store(self, node: Node, new: Any) -> bool:
        """Give a node a computed value. Returns whether it differs from the last."""
        changed = self.altered.is_change(node, same(node.value, new))
        self.journal.add(node, node.value)
        if changed:
            self._pass_on(node)
            if self.scheduler and not node.scheduled:
                self.scheduler.announce(node)
            self._write(node, new)
            if node.definition and node.definition.reshapes:
                node.definition.reshape(self, node)
        return changed
