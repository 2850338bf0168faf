"""A fork: a graph in which a change is made, so that the real one need not be.

It starts empty, and copies each node of the real graph when that is first wanted. One that the
change cannot affect is copied *frozen*, with its value and no sources. One that it may affect
brings its sources along. So a what-if costs nothing for what is off the way from cause to effect.

A definition that asks a what-if reads every real node that is copied. That keeps it up to date,
and makes sure that each has settled before it is copied.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from definitive._agenda import Scheduled
from definitive._engine.copies import RunCopier
from definitive._engine.journal import Journal, State
from definitive._engine.node import Definition, Node
from definitive._engine.order import by_height, dependents_of, reachable
from definitive._engine.settle import Abandon, settling_here
from definitive._tables import edits, places
from definitive._tables.layout import rebind
from definitive._workspace import ABOUT, WHAT_IF, Console, Workspace
from definitive.errors import LimitError, ScriptError, _MissingError, _RefusedError
from definitive.values._copies import is_shared
from definitive.values._kinds import UNCHANGING, is_a

T = TypeVar("T")

MAX_DEPTH = 20


class _Stop(BaseException):
    """Carries out, past the definitions that a fork is running, what is meant for the asker."""


class _Silent(Console):
    def write(self, text: str) -> None:
        """A what-if prints nothing."""

    warn = write


class _ThoroughCopier(RunCopier):
    """A what-if must leave the real model alone, so it copies even an object that is no data."""

    def share(self, thing: Any) -> Any:
        if not (callable(thing) or type(thing) is object or is_a(thing, "param.Parameterized")):
            with suppress(Exception):  # It may hold a lock, or a connection.
                return copy.deepcopy(thing)
        return super().share(thing)


@dataclass(frozen=True)
class _Unscheduled(Definition):
    """EDEN's order of events matters only to its side effects, and a what-if has none."""

    rule: Scheduled
    names: tuple[str, ...]
    tracked = True
    text = None

    def evaluate(self, graph: Workspace, node: Node) -> Any:
        return graph.tracker.evaluate(
            node, lambda _: self.rule.suppose(graph, node), None, len(self.names)
        )


class _Nodes(dict[str, Node]):
    """A fork's nodes, each of which comes when it is first looked for."""

    def __init__(self, pull: Callable[[str], object]) -> None:
        self._pull = pull

    def __contains__(self, name: object) -> bool:
        return self.get(name) is not None  # type: ignore[arg-type]

    def __missing__(self, name: str) -> Node:
        node: Node | None = self.get(name)
        if node is None:
            raise KeyError(name)
        return node

    def get(self, name: str, default: Any = None) -> Any:
        if not super().__contains__(name):
            self._pull(name)
        return super().get(name, default)


class Fork(Workspace):
    def __init__(self, real: Workspace, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise LimitError(
                f"What-ifs are nested more than {MAX_DEPTH} deep. Give them a way to stop."
            )
        super().__init__(real.subject, real.changes.observer, real.meter)
        self.real, self.depth, self.nodes, self.console = real, depth, _Nodes(self.node), _Silent()
        self.parts = real.parts
        self.supposed: dict[str, Any] = {}
        # The real definition that is asking, if one is.
        self.asker = real.running if real.running and real.running.tracked else None
        # Its definitions that ask what-ifs of their own. Those start from the real graph again.
        self.askers: set[Node] = set()
        self._copied: dict[str, Node] = {}
        self._originals: dict[Node, Node] = {}
        self._frozen: dict[Node, None] = {}
        # The real nodes whose copies have been edited, or which any edit may free from a cycle;
        # whether others are affected by that, as far as is known; and the search for those that
        # are, unless it has ended.
        self._causes = [*real.cyclic]
        self._verdicts: dict[Node, bool] = {}
        self._search: Iterator[Node] | None = None
        self._is_reshaped = False
        self.tracker.kind_of_copier, self.copies.guard = _ThoroughCopier, real.copies.guard

    def enter(self, work: Callable[[Fork], T]) -> T:
        """Do some work, during which all that reads the model reads this fork instead."""
        real, meter = self.real, self.meter
        outer, graph, running = real.fork, meter.graph, settling_here.get()
        try:
            real.fork = meter.graph = self
            settling_here.set(self)
            meter.tick()
            return work(self)
        except _Stop as stop:
            raise stop if outer else stop.args[0] from None
        finally:
            real.fork, meter.graph = outer, graph  # This has no call, so no interrupt stops it.
            settling_here.set(running)
            self.journal = Journal()

    def empty(self) -> None:
        """Free its values now. Its nodes refer to each other, so Python might take long to."""
        for node in self._copied.values():
            self.overwrite(node, None)
            self.copies.end(node)

    # Supposing

    def suppose(self, supposed: dict[str, Any]) -> None:
        self.supposed = supposed
        self.altered.now.clear()
        self.savepoints += 1
        self.follow(WHAT_IF)
        for name, value in supposed.items():
            self.follow((place.column if (place := places.locate(self, name)) else name) + ABOUT)
            if place:
                self.follow(place.whole.names[0])
                edits.assign(self, place, value)
            else:
                self.assign(self.known(name), self.subject.trial(name, value))
        self.make_due(self.askers)

    def known(self, name: str) -> Node:
        """The node of a name that the model has, or is waiting for."""
        node, askers = self.node(name), self.real.node(WHAT_IF).dependents
        original = self._originals[node]
        if not original.given and original.dependents.keys() <= askers.keys():
            raise _MissingError(self.subject.unknown(name))
        if original.role == "part":
            raise _RefusedError(f"{name} is a part. Name one of its observables, as {name}.level.")
        return node

    # Reading

    def read(self, name: str, *, copy: bool = True) -> Any:
        is_tracking, rule = self.tracker.is_tracking, self.definition_of(name)
        if is_tracking and rule and rule.is_lazy:
            self.tracker.this_run  # noqa: B018 - so that a stand-in which is returned is noticed
            return rule.stand_in(self, None)
        node = self.node(name)
        if not is_tracking:
            self.settle()
        value = self.tracker.read(node, copy=False) if is_tracking else node.value
        if type(value) in UNCHANGING or not copy:
            return value
        copier, options = self.tracker.copier(), self.subject.options_in(node, value)
        copier.keep(filter(is_shared, options) if is_tracking else options)
        return self.copies.for_a_run(node, value, copier)

    def definition_of(self, name: str) -> Definition | None:
        node = self._copied.get(name) or self.real.nodes.get(name)
        return node.definition if node else None

    # Copying

    def follow(self, name: str) -> Node:
        """The real node of this name, which the asker now reads."""
        real = self.real
        try:
            if self.asker is None:
                real.require_visible(name)
                return real.node(name)
            if (node := real.tracker.node_for(name)) is not self.asker:
                real.tracker.add_source(node)
            return node
        except (Abandon, ScriptError) as reason:
            raise _Stop(reason) from None

    def node(self, name: str, admit: Any = None) -> Node:
        if name not in self._copied:
            self._thaw([self._copy(name)])
        return self._copied[name]

    def _copy(self, name: str) -> Node:
        original = self.follow(name)
        node = self._copied[name] = self.twin(original)
        self._originals[node] = original
        return node

    def _thaw(self, waiting: list[Node]) -> None:
        """Give each of these new or frozen nodes its sources, if it may be affected."""
        thawed: dict[Node, tuple[Definition, tuple[Node, ...]]] = {}
        for node in waiting:
            original, rule = self._originals[node], node.definition
            if rule is None or rule.acts:
                continue
            if original is not self.asker and not self._is_affected(original):
                self._frozen[node] = None
                continue
            self._frozen.pop(node, None)
            sources = original.sources
            if original is self.asker or (
                sources and original in self.real.node(WHAT_IF).dependents
            ):
                sources = sources[: len(rule.names)]
                self.askers.add(node)
            waiting += [self._copy(s.name) for s in sources if s.name not in self._copied]
            rule = _Unscheduled(rule, rule.names) if isinstance(rule, Scheduled) else rule
            thawed[node] = rule, tuple(self._copied[source.name] for source in sources)
        if thawed:
            self._link_up(thawed)

    def _link_up(self, thawed: dict[Node, tuple[Definition, tuple[Node, ...]]]) -> None:
        originals = self._originals
        for node, (rule, sources) in reversed(thawed.items()):
            self.connect(node, rule, sources)
            if node in self.askers or any(s.value is not originals[s].value for s in sources):
                self.make_due((node,))
        if self._is_reshaped:
            rebind(self, thawed)

    def _is_affected(self, original: Node) -> bool:
        """Whether it depends on a cause. Either way to find out might be a long one, so we go down
        from the causes and up from the node, a step at a time, until one of them ends."""
        verdicts = self._verdicts
        if self._search is not None and original not in verdicts:
            behind = [original]
            for source in reachable(behind, lambda n: (s for s in n.sources if s not in verdicts)):
                behind.append(source)
                if (ahead := next(self._search, None)) is None:
                    self._search = None
                    break
                verdicts[ahead] = True
            else:
                for node in sorted(behind, key=by_height):
                    verdicts.setdefault(node, any(map(verdicts.get, node.sources)))
        return verdicts.get(original, False)

    def put(self, node: Node, state: State) -> None:
        self._frozen.pop(node, None)
        self._is_reshaped |= state.definition is not None and state.definition.role == "table"
        super().put(node, state)

    def _was_edited(self, node: Node, *, changed: bool) -> None:
        super()._was_edited(node, changed=changed)
        if not self._verdicts.get(original := self._originals[node]):
            self._causes.append(original)
            self._verdicts = dict.fromkeys(self._causes, True)
            self._search = reachable([*self._causes], dependents_of)
            self._thaw([*self._frozen])

    def rewired(self, node: Node) -> None:
        """Its askers are due at every supposition."""
