"""The graph as formulas and notations see it: the core, with its plug-ins and surroundings."""

from __future__ import annotations

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import groupby
from operator import attrgetter
from typing import Any, Protocol

from definitive._agenda import Agenda
from definitive._engine.changes import Changes, Observer
from definitive._engine.journal import NO_NODE, OtherState, State
from definitive._engine.node import Definition, Node, Role
from definitive._engine.order import dependents_of, reachable
from definitive._engine.settle import SettlingGraph
from definitive._engine.tracking import Tracker
from definitive._limits.meter import Meter
from definitive.values import Failure
from definitive.values._descriptions import Description
from definitive.values._kinds import Foreign


def is_hidden(name: str) -> bool:
    """Whether it names a node that is no observable: a table's rows, say, or a declaration."""
    return "@" in name and (name[0] == "@" or ".@" in name)


# The endings of hidden names. A table's rows, with the columns that its data gives; a column's
# overrides; the loop that works out a group of columns; and an observable's description.
ROWS, OVERRIDES, LOOP, ABOUT = ".@rows", ".@cells", ".@loop", ".@about"
DOT_OR_BRACKET = re.compile(r"[.\[]")
# Every definition that asks a what-if reads this, which is how they are found.
WHAT_IF = "@ what if"


def owner_of(name: str) -> str:
    """The observable that a name with one of those endings belongs to, or else that name."""
    return name.rpartition(".@")[0] if name.endswith((ROWS, OVERRIDES, LOOP, ABOUT)) else name


class OfTable(Definition):
    """The definition of a table, or of one of its nodes."""

    __slots__ = ()

    table: str

    def detour(self, entry: str, leaving: str) -> list[str]:
        """For a hidden node in a cycle: the observables to name between these two."""
        return [self.table]


class Container(Foreign):
    """A value that holds observables, which are named after its `home`."""

    __slots__ = ()

    home: str

    def member(self, key: str) -> str:
        return f"{self.home}.{key}" if self.home else key


class Console:
    """Where a model's own code prints when no script is running, as after an assignment."""

    # Raises if the code may not see the values of these names, as when one is a game's secret.
    require_visible: Callable[[Iterable[str]], None] | None = None
    # What the script gave to `exit`, once it has called that.
    status: int | None = None

    def write(self, text: str) -> None:
        sys.stdout.write(text)

    def warn(self, text: str) -> None:
        """Report an error that stops nothing."""
        print(text, file=sys.stderr)

    def end(self, status: int) -> None:
        """The code has called `exit`. With no script to end, only its action does."""

    def failed(self, failure: Failure) -> None:
        """A scheduled definition has just failed. Raising here stops all that would follow."""


class Subject(Protocol):
    """The model, for a notation that changes it. A change is already open."""

    model: Any
    graph: Workspace
    # Where the names in a script are read: "" in a whole model, and "lower." in its part.
    home: str

    def store(self, name: str, value: Any) -> None: ...

    def bind(self, name: str, definition: Definition) -> None: ...

    def remove(self, name: str) -> bool: ...

    def run_within(self, text: str, notation: str, file: str | None = None) -> None: ...

    def annotate(self, name: str, details: dict[str, Any], *, may_widen: bool) -> None: ...


class Owner(Subject, Protocol):
    """The whole model, for the formulas and questions that need more of it than values."""

    # True while a whole state is put in place, as when a file is opened.
    is_replacing: bool

    def own_description(self, name: str) -> Description: ...

    def description(self, name: str) -> Description:
        """As its own, but a formula column that has no format takes its table's."""

    def unknown(self, name: str) -> str: ...

    def find(self, name: str) -> Node: ...

    def local_name(self, name: str) -> str:
        """A name as the innermost part that has it spells it."""

    def own_rule(self, name: str) -> Definition | None: ...

    def follows_own_rule(self, node: Node) -> bool: ...

    def plain_python(self, name: str) -> str | None: ...

    def trial(self, name: str, value: Any) -> Any:
        """Check a value as an assignment would, and return what would be stored."""

    def options_in(self, node: Node, value: Any) -> list[Any]:
        """The parts of a node's value that are a Selector's own objects."""

    def what_if(self, ask: Callable[[Workspace], Any], supposed: dict[str, Any]) -> Any: ...

    def goal_seek(self, target: Any, goal: Any, by: str, between: Any) -> Any: ...


class Workspace(SettlingGraph):
    meter: Meter

    def __init__(self, subject: Owner, observer: Observer, meter: Meter | None = None) -> None:
        super().__init__(meter or Meter(self))
        self.subject = subject
        self.changes = Changes(self, observer)
        self.tracker = Tracker(self, self.changes.refresh)
        self.agenda = Agenda(self, self.meter.tick, lambda failure: self.console.failed(failure))
        self.console = Console()
        # For each notation that runs code, its own state.
        self.machines: dict[str, Any] = {}
        # The models that are parts of this one, at any depth, by their names in it.
        self.parts: dict[str, Any] = {}
        # For each name: those in the graph that begin with it, and go on with a dot or a bracket.
        self._under: defaultdict[str, dict[str, None]] = defaultdict(dict)

    def put(self, node: Node, state: State) -> None:
        if state.definition is not None and state.definition.scheduled:
            self.scheduler = self.agenda  # A model with no use for it should not pay for it.
        super().put(node, state)

    def _update_membership(self, node: Node) -> None:
        if not (name := node.name).isidentifier() and not dict.__contains__(self.nodes, name):
            for separator in DOT_OR_BRACKET.finditer(name):
                self._under[name[: separator.start()]][name] = None
        super()._update_membership(node)

    def under(self, name: str) -> list[Node]:
        """The nodes such as `name.x` and `name[1]`."""
        return [self.nodes[each] for each in self._under.get(name, ()) if each in self.nodes]

    def rewired(self, node: Node) -> None:
        """A what-if may now come out otherwise, even if no real value does."""
        if node.dependents and (askers := self.nodes.get(WHAT_IF)):
            self.make_due(filter(askers.dependents.__contains__, reachable([node], dependents_of)))

    def read(self, name: str, *, copy: bool = True) -> Any:
        """The value of a name that a formula has worked out as it runs."""
        node = self.tracker.mention(name) or self.node(name)
        if not self.settling:
            self.require_visible(name)
        return self.tracker.read(node, copy=copy)

    def as_read(self) -> Workspace:
        """The graph that this thread reads when it reads the model: this one, or a fork of it."""
        fork: Workspace | None = self.fork_here()
        return fork or self

    def require_visible(self, name: str) -> None:
        """Raise if this value is a game's secret, since the caller may reveal something of it."""
        if self.console.require_visible:
            self.console.require_visible([name])

    def definition_of(self, name: str) -> Definition | None:
        node = self.nodes.get(name)
        return node.definition if node else None

    def role_of(self, name: str) -> Role:
        return definition.role if (definition := self.definition_of(name)) else ""

    def path_of(self, cycle: list[Node]) -> tuple[str, ...]:
        ring, names = cycle[:-1], list[str]()
        for place, node in enumerate(ring):
            if not is_hidden(node.name) or owner_of(node.name) == node.name:
                names.append(node.name)
            elif isinstance(node.definition, OfTable):
                names += node.definition.detour(ring[place - 1].name, cycle[place + 1].name)
            else:
                names.append(owner_of(node.name))
        names = [name for name, _ in groupby([*names, names[0]])]
        return tuple(names * 2 if len(names) == 1 else names)

    def in_order(self, *, hidden: bool = False) -> list[Node]:
        with self.changes.lock.held():
            nodes = [node for node in self.nodes.values() if hidden or not is_hidden(node.name)]
        return sorted(nodes, key=attrgetter("serial"))

    def arrange(self, nodes: list[Node]) -> None:
        """Put these nodes in this order. If they are not in it, they move behind all others."""

        def get() -> list[int]:
            return [node.serial for node in nodes]

        def put(serials: list[int]) -> None:
            for node, serial in zip(nodes, serials, strict=True):
                node.serial = serial

        if (had := get()) != sorted(had):
            self.journal.add(NO_NODE, OtherState(had, get, put))
            put([next(self._serials) for _ in nodes])
            for node in nodes:  # So that whoever follows the journal looks at them again.
                self.put(node, State(node.value, node.given, node.definition, node.sources))

    def resolve(self, name: str) -> str:
        """The true name of a path that leads through a link to another container."""
        if "." not in name or name in self.nodes:
            return name
        found, *keys = name.split(".")
        for key in keys:
            node = self.tracker.mention(found) or self.nodes.get(found)
            holder = None if node is None else self.tracker.read(node, copy=False)
            found = holder.member(key) if isinstance(holder, Container) else f"{found}.{key}"
        return found
