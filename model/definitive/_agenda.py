"""Scheduled definitions and actions, for notations in which order is part of the meaning.

These differ from plain definitions in four ways. They take turns first come, first served. An equal
value still propagates. They wait while a source has never been given. And they can be held.

Such a definition is *stale* from when a source is announced until it is recomputed. While it waits
or is held, the rest of the model still needs a value for it, so it shows a *preview*.
"""

from __future__ import annotations

from abc import abstractmethod
from collections import OrderedDict, deque
from collections.abc import Callable
from itertools import count, islice
from time import time_ns
from typing import Any, cast

from definitive._engine.journal import NO_NODE, OtherState
from definitive._engine.locks import Phases, block
from definitive._engine.node import Definition, Node
from definitive._engine.order import dependents_of, reachable
from definitive._engine.settle import SettlingGraph
from definitive.values import UNDEFINED, Failure

# Starting from the clock keeps a pickled model's definitions ahead of any declared after it.
next_rank = count(time_ns()).__next__
_MOST_DEPENDENTS_CHECKED = 50


class Scheduled(Definition):
    __slots__ = ()

    scheduled = True
    rank: int
    """Rises with each one declared. A node's dependents are announced in this order."""

    @abstractmethod
    def preview(self, graph: Any, node: Any) -> Any:
        """What `evaluate` would give, found with no side effect and no error."""

    def suppose(self, graph: Any, node: Any) -> Any:
        """What `evaluate` would give or raise, found with no side effect, for a what-if."""
        return self.preview(graph, node)


class Action(Scheduled):
    """Its value is constant, and its sources are triggers: when they are announced, it acts."""

    __slots__ = ()

    acts = True

    @abstractmethod
    def act(self, graph: Any, node: Any) -> None: ...


def rank_of(node: Node) -> int:
    return getattr(node.definition, "rank", -1)


def _is_waiting(node: Node) -> bool:
    return node.value is UNDEFINED and node.definition is not None and node.definition.waits


class Agenda:
    """The scheduler. `failed` hears of each definition that fails, and may raise to stop all."""

    def __init__(
        self, graph: SettlingGraph, tick: Callable[[], None], failed: Callable[[Failure], None]
    ):
        self._graph, self._tick, self._failed = graph, tick, failed
        self.stale: set[Node] = set()
        # Two queues, as ordered sets. Joining one again moves a node to the back.
        self.definitions: OrderedDict[Node, None] = OrderedDict()
        self.actions: OrderedDict[Node, None] = OrderedDict()
        # Jobs for when the script, or else the change, is otherwise over.
        self.later: deque[Callable[[], None]] = deque()
        # Waiting definitions whose previews can be put off while only the notation is looking.
        self._owed: dict[Node, None] = {}
        # Whether `definitions` needs looking at.
        self._unsorted = False
        self.acting = self._suspended = self._forced = self._unobserved = False
        # For a definition with many sources, the place of the one that it last waited for.
        self._waited_at: dict[Node, int] = {}
        self._recorded_at = -1

    # Going back

    def record(self) -> None:
        """Call this before altering any of the state."""
        if self._recorded_at != self._graph.savepoints:
            self._graph.journal.add(
                NO_NODE, OtherState(self._state(), self._state, self._put, True)
            )
            self._recorded_at = self._graph.savepoints

    def _state(self) -> tuple[Any, ...]:
        queues = self.definitions, self.actions, self.later, self._owed
        return frozenset(self.stale), *map(tuple, queues), self._unsorted

    def _put(self, state: tuple[Any, ...]) -> None:
        stale, definitions, actions, later, owed, self._unsorted = state
        self.stale, self.later, self._owed = set(stale), deque(later), dict.fromkeys(owed)
        self.definitions = OrderedDict.fromkeys(definitions)
        self.actions = OrderedDict.fromkeys(actions)
        self._recorded_at = -1

    # Hearing of edits

    @property
    def due(self) -> bool:
        return self._unsorted or (bool(self._owed) and not self._unobserved)

    @property
    def held(self) -> bool:
        switch = self._graph.nodes.get("autocalc")
        is_off = switch is not None and type(switch.value) in (int, bool) and not switch.value
        return is_off and not self._forced

    def edited(self, node: Node) -> None:
        rule = node.definition
        if not (node.scheduled or node in self.stale or self.definitions or self.actions):
            return
        self.record()
        self._unsorted |= bool(self.definitions) and not self._suspended  # A hold may have ended.
        self.stale.discard(node)
        self.actions.pop(node, None)
        if isinstance(rule, Action):
            self._graph.recompute(node)
            if rule.names and not self._suspended:
                self._queue(self.actions, node)
        elif node.scheduled and not self._suspended:
            self.stale.add(node)
            self._queue(self.definitions, node)

    def announce(self, node: Node) -> None:
        dependents = [each for each in node.dependents if each.scheduled]
        self.record()
        if self._suspended:
            return
        for dependent in sorted(dependents, key=rank_of) if dependents[1:] else dependents:
            if dependent.definition and dependent.definition.acts:
                self._queue(self.actions, dependent)
            else:
                if dependent not in self.stale:
                    self._mark_stale(dependent)
                self._queue(self.definitions, dependent)

    def _queue(self, queue: OrderedDict[Node, None], node: Node) -> None:
        queue[node] = None
        queue.move_to_end(node)
        self._unsorted |= queue is self.definitions

    def _mark_stale(self, node: Node) -> None:
        stale, waiting = self.stale, [node]
        stale.add(node)
        while waiting:
            for dependent in waiting.pop().dependents:
                rule: Any = dependent.definition
                if rule.scheduled and dependent not in stale and not rule.acts:
                    stale.add(dependent)
                    waiting.append(dependent)

    # Settling

    def settle(self) -> None:
        """Settle between the notation's own statements, which never look at a preview."""
        outer = self._unobserved
        try:
            self._unobserved = True
            self._graph.settle()
        finally:
            self._unobserved = outer

    def drain(self) -> None:
        """Empty the queue of definitions. Whatever cannot be decided here is visited by height."""
        self.record()
        passed_over = list(self.definitions) if self.held else self._run_queue()
        if not self._unobserved:
            passed_over, self._owed = [*passed_over, *self._owed], {}
        self._graph.make_due(node for node in passed_over if node in self.stale)
        self._unsorted = False

    def _run_queue(self) -> list[Node]:
        passed_over = []
        while self.definitions:
            node = self.definitions.popitem(last=False)[0]
            if node not in self.stale:
                continue
            awaited = self._awaited(node)
            if awaited is None:
                self.recompute(node)
            elif not awaited.given and self._is_unseen(node):
                self._owed[node] = None
            else:
                passed_over.append(node)
        return passed_over

    def _awaited(self, node: Node) -> Node | None:
        """A source that is not ready. Only the order of heights can tell when a plain one is."""
        sources = node.sources
        start = self._waited_at.pop(node, 0) if self._waited_at else 0
        for place in range(min(start, len(sources)) - len(sources), min(start, len(sources))):
            source = sources[place]
            rule = source.definition
            if source in self.stale or not source.given or (rule and not rule.scheduled):
                if len(sources) > _MOST_DEPENDENTS_CHECKED:
                    self._waited_at[node] = place % len(sources)
                return source
        return None

    def _is_unseen(self, node: Node) -> bool:
        """Whether it is easy to tell that no plain definition depends on this one."""
        found = list(islice(reachable([node], dependents_of), _MOST_DEPENDENTS_CHECKED))
        return len(found) < _MOST_DEPENDENTS_CHECKED and all(each.scheduled for each in found)

    def visit(self, node: Node) -> None:
        if node not in self.stale or self._suspended:
            return
        self._tick()
        if self._is_ready(node) and not self.held:
            self.recompute(node)
        elif self._graph.store(node, cast("Scheduled", node.definition).preview(self._graph, node)):
            self._graph.make_due(node.dependents)

    def recompute(self, node: Node) -> None:
        self.record()
        self._tick()
        self._graph.recompute(node)
        self.announce(node)
        self.stale.discard(node)
        if type(node.value) is Failure:
            self._failed(node.value)

    def _is_ready(self, node: Node) -> bool:
        behind = reachable([node], lambda n: n.sources if n is node or _is_waiting(n) else ())
        return all(source.given and source not in self.stale for source in behind)

    def act(self) -> None:
        """Run the actions that are due, and settle what they do, until none is."""
        if self.acting or self._suspended or not self.actions:
            return
        unobserved = self._unobserved
        try:
            self.acting, self._unobserved = True, False
            while self.actions and not self.held:
                self.record()
                while self.actions:
                    node = self.actions.popitem(last=False)[0]
                    self._tick()
                    if isinstance(node.definition, Action) and self._is_ready(node):
                        node.definition.act(self._graph, node)
                self._graph.settle()
        finally:
            self.acting, self._unobserved = False, unobserved

    def flush(self) -> None:
        """Settle now, even if held or inside an action."""
        self.record()
        before = self.acting, self._forced
        try:
            self.acting, self._forced, self._unsorted = False, True, True
            self._graph.settle()
        finally:
            self.acting, self._forced = before

    def postpone(self, job: Callable[[], None]) -> None:
        self.record()
        self.later.append(job)

    def finish(self) -> None:
        """Do the postponed jobs."""
        while self.later:
            self.record()
            self._tick()
            self.later.popleft()()
            self._graph.settle()

    def drop_queues(self) -> None:
        """Empty both queues, as after an error that the script survives."""
        self.record()
        self._graph.make_due(node for node in self.definitions if node in self.stale)
        self.definitions.clear()
        self.actions.clear()

    # Saving

    def standings(self) -> dict[Node, dict[str, Any]]:
        """What there is to know of each scheduled definition, besides its text and its value."""
        ranked = sorted((n for n in self._graph.nodes.values() if n.scheduled), key=rank_of)
        return {node: self.standing(node, rank) for rank, node in enumerate(ranked)}

    def standing(self, node: Node, rank: int) -> dict[str, Any]:
        flags = {
            "stale": node in self.stale,
            "due": node in self.definitions or node in self.actions,
        }
        return {"rank": rank} | {flag: True for flag, up in flags.items() if up}

    @block
    def suspension(self) -> Phases:
        """While a whole state is put in place, no scheduled definition runs and no action acts."""
        self._graph.settle()
        if self._graph.scheduler:
            self.drop_queues()
        try:
            self._suspended = True
            yield
        finally:
            self._suspended = False

    def resume(self, node: Node, value: Any, standing: dict[str, Any]) -> None:
        """While suspended: put a scheduled definition back as it stood, without running it."""
        self.record()
        acts = isinstance(node.definition, Action)
        if not acts:
            self._graph.store(node, value)
        if standing.get("stale") and not acts:
            self.stale.add(node)
        if standing.get("due"):
            (self.actions if acts else self.definitions)[node] = None
