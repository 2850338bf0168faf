"""Ordered definitions and actions, for notations in which order is part of the meaning.

These differ from plain definitions in four ways. They take turns first come, first served. An equal
value still propagates. They wait while a source has never been given. And they can be held.

Such a definition is *stale* from when a source is announced until it is recomputed. While it waits
or is held, the rest of the model still needs a value for it, so it shows a *preview*.
"""

from __future__ import annotations

from abc import abstractmethod
from collections import OrderedDict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING, Any, ClassVar, cast

from definitive._engine.journal import NOWHERE, Aside
from definitive._engine.node import Definition, Node
from definitive.values import Failure

if TYPE_CHECKING:
    from definitive._engine.graph import Graph


class Ordered(Definition):
    __slots__ = ()

    ordered: ClassVar[bool] = True
    rank: int
    """Rises with each one declared. A node's dependents are announced in this order."""

    @abstractmethod
    def is_held(self, graph: Graph) -> bool:
        """Whether the agenda should stand still."""

    @abstractmethod
    def preview(self, graph: Graph, node: Node) -> Any:
        """What `evaluate` would give, found with no side effect and no error."""

    def is_pure(self) -> bool:
        """Whether it is sure to read only its sources, and to change nothing."""
        return False


class Action(Ordered):
    """Its value is constant, and its sources are triggers: when they are announced, it acts."""

    __slots__ = ()

    acts: ClassVar[bool] = True

    @abstractmethod
    def act(self, graph: Graph, node: Node) -> None: ...


def _rank(node: Node) -> int:
    return node.definition.rank if isinstance(node.definition, Ordered) else -1


class Agenda:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        # One of the ordered definitions, if there has ever been any. Without one, this is idle.
        self.sample: Ordered | None = None
        self.stale: set[Node] = set()
        # Two queues, as ordered sets. Joining one again moves a node to the back.
        self.definitions: OrderedDict[Node, None] = OrderedDict()
        self.actions: OrderedDict[Node, None] = OrderedDict()
        # Jobs for when the script, or else the change, is otherwise over.
        self.later: deque[Callable[[], None]] = deque()
        self.suspended = False
        # Whether the journal has the agenda's state since the innermost change began.
        self.recorded = False
        # Whether `definitions` needs looking at.
        self.due = False
        self.acting = False
        self._forced = False

    # Going back

    def record(self) -> None:
        if not self.recorded:
            self.recorded = True
            self._graph.journal.append(Aside(NOWHERE, self._state(), self._swap))

    def _state(self) -> tuple[Any, ...]:
        return tuple(self.stale), tuple(self.definitions), tuple(self.actions), tuple(self.later)

    def _swap(self, state: tuple[Any, ...]) -> tuple[Any, ...]:
        before = self._state()
        stale, definitions, actions, later = state
        self.stale, self.later = set(stale), deque(later)
        self.definitions = OrderedDict.fromkeys(definitions)
        self.actions = OrderedDict.fromkeys(actions)
        self.recorded, self.due = False, bool(definitions)
        return before

    # Hearing of edits

    @property
    def held(self) -> bool:
        return self.sample is not None and not self._forced and self.sample.is_held(self._graph)

    @property
    def idle(self) -> bool:
        """Whether nothing is queued, and nothing could hold up or cut short a new round."""
        busy = self.definitions or self.actions or self.later or self.acting or self.suspended
        return not (busy or self.held or self._graph.console.strict)

    def linked(self, node: Node) -> None:
        """`node` is now the last dependent of its sources. After an undo it may rank earlier."""
        self.sample = cast("Ordered", node.definition)
        for source in node.sources:
            last = list(islice(reversed(source.dependents), 2))
            if _rank(last[-1]) > _rank(node):
                source.dependents = dict.fromkeys(sorted(source.dependents, key=_rank))

    def edited(self, node: Node) -> None:
        """`node` has a new definition, a value in place of one, or neither."""
        self.record()
        if self.definitions and not self.suspended:
            self.due = True  # This edit may have ended a hold.
        self.stale.discard(node)
        self.actions.pop(node, None)
        rule = node.definition
        if isinstance(rule, Action):
            self._graph.recompute(node, rule)
        elif isinstance(rule, Ordered) and not self.suspended:
            self.stale.add(node)
            self._queue(self.definitions, node)
        if isinstance(rule, Action) and rule.names and not self.suspended:
            self._queue(self.actions, node)

    def announce(self, node: Node, changed: bool) -> None:
        """Queue the dependents of `node`. The plain ones care only if its value has `changed`."""
        if not self.recorded:
            self.record()
        for dependent in node.dependents:
            rule: Any = dependent.definition
            if not rule.ordered:
                if changed:
                    self._graph.enqueue((dependent,))
            elif self.suspended:
                continue
            elif rule.acts:
                self._queue(self.actions, dependent)
            else:
                if dependent not in self.stale:
                    self._mark_stale(dependent)
                self._queue(self.definitions, dependent)

    def call(self, actions: list[Node]) -> None:
        self.record()
        for action in actions:
            self._queue(self.actions, action)

    def _queue(self, queue: OrderedDict[Node, None], node: Node) -> None:
        queue[node] = None
        queue.move_to_end(node)
        self._graph.busy = True
        if queue is self.definitions:
            self.due = True

    def _mark_stale(self, node: Node) -> None:
        stale, waiting = self.stale, [node]
        stale.add(node)
        while waiting:
            for dependent in waiting.pop().dependents:
                rule: Any = dependent.definition
                if rule.ordered and not rule.acts and dependent not in stale:
                    stale.add(dependent)
                    waiting.append(dependent)

    # Settling

    def drain(self) -> None:
        """Empty the queue of definitions. Whatever cannot be decided here is visited by height."""
        if self.held:
            self.due = False
            self._graph.enqueue(node for node in self.definitions if node in self.stale)
            return
        self.record()
        passed_over = []
        while self.definitions:
            node = self.definitions.popitem(last=False)[0]
            if node not in self.stale:
                continue
            for source in node.sources:
                # Only the order of heights can tell when a plain definition has settled.
                rule = source.definition
                if source in self.stale or not source.given or (rule and not rule.ordered):
                    passed_over.append(node)
                    break
            else:
                self.recompute(node)
        self.due = False
        self._graph.enqueue(node for node in passed_over if node in self.stale)

    def visit(self, node: Node) -> None:
        """Everything lower than `node` has settled."""
        rule = cast("Ordered", node.definition)
        if node not in self.stale or self.suspended:
            return
        if self._is_ready(node) and not self.held:
            self.record()
            self.recompute(node)
        elif self._graph.store(node, rule.preview(self._graph, node)):
            self._graph.enqueue(node.dependents)

    def recompute(self, node: Node) -> None:
        self.announce(node, self._graph.recompute(node, cast("Ordered", node.definition)))
        self.stale.discard(node)
        if type(node.value) is Failure:
            self._graph.console.failed(node.value)

    def _is_ready(self, node: Node) -> bool:
        return all(source.given and source not in self.stale for source in node.sources)

    def act(self) -> None:
        """Run the actions that are due, and settle what they do, until none is."""
        if self.acting or self.suspended:
            return
        self.acting = True
        try:
            while self.actions and not self.held:
                self.record()
                while self.actions:
                    node = self.actions.popitem(last=False)[0]
                    self._graph.meter.tick()
                    if isinstance(node.definition, Action) and self._is_ready(node):
                        node.definition.act(self._graph, node)
                self._graph.settle()
        finally:
            self.acting = False

    def flush(self) -> None:
        """Settle now, even if held or inside an action."""
        before = self.acting, self._forced
        self.acting, self._forced, self.due = False, True, True
        try:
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
            self._graph.meter.tick()
            self.later.popleft()()
            self._graph.settle()

    def abandon(self) -> None:
        """Empty both queues, after an error that the script survives."""
        self.record()
        self._graph.enqueue(node for node in self.definitions if node in self.stale)
        self.definitions.clear()
        self.actions.clear()

    # Saving

    def standings(self) -> dict[Node, dict[str, Any]]:
        """What there is to know of each ordered definition, besides its text and its value."""
        nodes = self._graph.nodes.values() if self.sample else ()
        ranked = sorted((node for node in nodes if _rank(node) >= 0), key=_rank)
        return {node: {"rank": rank} | self._flags(node) for rank, node in enumerate(ranked)}

    def _flags(self, node: Node) -> dict[str, Any]:
        flags = {
            "stale": node in self.stale,
            "due": node in self.definitions or node in self.actions,
        }
        return {flag: True for flag, up in flags.items() if up}

    @contextmanager
    def suspension(self) -> Iterator[None]:
        """While a whole state is put in place, no ordered definition runs and no action acts."""
        self._graph.settle()
        if self.sample:
            self.abandon()
        self.suspended = True
        try:
            yield
        finally:
            self.suspended = False

    def resume(self, node: Node, value: Any, standing: dict[str, Any]) -> None:
        """While suspended: put an ordered definition back as it stood, without running it."""
        acts = isinstance(node.definition, Action)
        if not acts and self._graph.store(node, value):
            self.announce(node, changed=True)
        if standing.get("stale") and not acts:
            self.stale.add(node)
        if standing.get("due"):
            (self.actions if acts else self.definitions)[node] = None
