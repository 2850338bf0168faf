"""`View`: one model, as the dashboards see it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Set
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any

import param

from definitive import _files
from definitive._engine.journal import Request
from definitive._engine.order import reachable
from definitive._formula.formula import Formula
from definitive._front import explanations
from definitive._front.history import Change, History, Subscription
from definitive._front.observables import Observable, is_function, observable_of
from definitive._front.tables import Tables
from definitive._model import introduction, script
from definitive._model.model import Model
from definitive._notations import mocc, notation_named
from definitive._notations.eden.definitions import Declaration
from definitive._notations.heads import write_path
from definitive._notations.run import Run
from definitive._notations.screen.render import render
from definitive._notations.screen.svg import markup
from definitive._notations.screen.undrawn import undrawn
from definitive._observables import rename
from definitive._questions import why
from definitive._storage import loader, reader, script_text, snapshots
from definitive._tables import relations
from definitive._tables.rules import Calculated
from definitive._workspace import ABOUT, OVERRIDES, is_hidden, owner_of
from definitive.errors import ScriptError
from definitive.values._descriptions import Description
from definitive.values._kinds import weight


class _QuietRun(Run):
    """It keeps what is printed to itself, and drops warnings."""

    def warn(self, text: str) -> None:
        pass


class View:
    """A view has no state of its own, so a model may have any number.

    Besides its observables, a model has *hidden* names, such as the one that holds a column's
    overrides. Only the methods that say so give those, but every method takes them.
    """

    def __init__(self, model: Model) -> None:
        self.model, self._observables = model, model._definitive.observables
        self._graph = self._observables.graph
        self.tables, self.history = Tables(self._graph), History(self._graph)

    def title(self) -> str:
        return introduction.title_of(self._observables)

    def introduction(self) -> str:
        return introduction.introduction_of(self._observables)

    # Observables

    def observables(self, *, hidden: bool = False) -> list[Observable]:
        return [*map(observable_of, self._graph.in_order(hidden=hidden))]

    def given_names(self) -> list[str]:
        return [node.name for node in self._graph.in_order() if node.given]

    def __getitem__(self, name: str) -> Observable:
        """If there is no such observable, the record is of one that is not given."""
        return observable_of(self._graph.node(name))

    def __contains__(self, name: str) -> bool:
        """Whether `observables()` would list it."""
        return name in self._graph.nodes and not is_hidden(name)

    def unknown(self, name: str) -> str:
        """The message for a name that is not there."""
        return self._observables.unknown(name)

    def spelling(self, name: str) -> str:
        """The name as a script writes it."""
        return write_path(self._graph, name)

    def holders(self, name: str) -> list[Observable]:
        """The parts and the table that it is in, outermost first."""
        ends = (end for end, character in enumerate(name) if character == ".")
        found = (self._graph.nodes.get(name[:end]) for end in ends)
        return [observable_of(node) for node in found if node and node.role in ("table", "part")]

    def description(self, name: str) -> Description:
        return self._observables.description(name)

    def is_described(self, name: str) -> bool:
        return self.is_declared(name) or self._graph.given(name + ABOUT)

    # What the model's class declares

    def is_declared(self, name: str) -> bool:
        return name in self._observables.declared

    def has_class_definition(self, name: str) -> bool:
        return self._observables.own_rule(name) is not None

    def is_as_declared(self, name: str) -> bool:
        return self._observables.is_as_declared(self._graph.node(name))

    def parameter(self, name: str) -> param.Parameter[Any] | None:
        """The model's own copy of a declared param, which may be in a part."""
        params, word = self._observables.params_of(name)
        return params.model.param[word] if self.is_declared(name) else None

    # What reads what

    def sources(self, name: str) -> list[str]:
        """What it reads, as users see that. A table's columns may read each other."""
        return [node.name for node in relations.sources_of(self._graph, self._graph.node(name))]

    def direct_sources(self, name: str) -> list[str]:
        """Its edges in the graph, which have no cycle, and may lead to hidden names."""
        return [node.name for node in self._graph.node(name).sources]

    def direct_readers(self, name: str) -> list[str]:
        """The same edges, from their other ends."""
        return [node.name for node in self._graph.node(name).dependents]

    def upstream(self, name: str) -> set[str]:
        """All that it depends on, hidden names included."""
        return {node.name for node in reachable([self._graph.node(name)], attrgetter("sources"))}

    def downstream(self, names: Iterable[str]) -> list[str]:
        """All else that depends on these, hidden names included. Each comes after its sources."""
        found = reachable(map(self._graph.node, names), attrgetter("dependents"))
        return [node.name for node in sorted(found, key=attrgetter("height"))]

    def rank(self, name: str) -> tuple[int, int]:
        """What is worked out earlier has a lower rank. That holds within a table's row too."""
        node = self._graph.node(name)
        if isinstance(rule := node.definition, Calculated) and rule.loop_node:
            return node.sources[0].height, rule.place
        return node.height, 0

    def shape(self, name: str) -> Hashable:
        """This stays equal unless what it reads, what kind it is or how it is described changes.

        It is None for a name that the model does not have.
        """
        if (node := self._graph.nodes.get(name)) is None:
            return None
        rule = node.definition
        kind = node.given, rule and rule.notation, node.written is None, is_function(node.value)
        in_table = node.role and (*self.sources(name), self.tables.comes_with_the_rows(name))
        described = name.endswith(ABOUT) and repr(node.value)
        return node.serial, kind, in_table, described, *[source.name for source in node.sources]

    def awaited_by(self, name: str) -> list[str]:
        """The names behind it that have never been given, those of columns included."""
        names = why.awaited_names(self._observables, self._graph.node(name))
        return [each for each in names if not self._graph.given(each)]

    # Texts and pictures

    def explain(self, name: str, row: int | None, hidden: Set[str]) -> explanations.Explanation:
        """With a row, it explains that cell. No branch is marked that depends on `hidden` names."""
        node = self._graph.node(name)
        if row is None:
            return explanations.of_observable(self._observables, node, hidden)
        return explanations.of_cell(self._observables, node, row, hidden)

    def as_script(self, names: Iterable[str]) -> str:
        return script_text.as_script(self._observables, [*map(self._graph.node, names)])

    def owner_of(self, name: str) -> str:
        """The observable in whose statement a hidden name is written, or else the name itself."""
        return owner_of(name)

    def statement_size(self, name: str, most: float) -> float:
        """How many items and characters `as_script` would write. Counting stops beyond `most`."""
        rule = self._graph.node(name).written
        extras = (self._graph.node(name + ending) for ending in (OVERRIDES, ABOUT))
        parts = [dict(node.value) for node in extras if node.given]
        main = (rule.text, rule.context) if rule else self.tables.contents(name)
        return weight([main, *parts], most)

    def screen(self, *, cropped: bool = False, hidden: Collection[str] = ()) -> Any:
        return render(self._graph, cropped=cropped, hidden=hidden)

    def undrawn(self) -> list[str]:
        """A remark on each thing that the screen leaves out."""
        return undrawn(self._graph)

    def write_screen(self, path: Path) -> bool:
        """Draw the screen in an SVG file. Returns False if there is none."""
        if (screen := self.screen()) is not None:
            _files.write_atomically(path, markup(screen) + "\n")
        return screen is not None

    # Changes

    def locked(self) -> AbstractContextManager[None]:
        """No other thread changes the model during this block."""
        return self._graph.changes.lock.held()

    def change(self, request: Request) -> AbstractContextManager[None]:
        """A batch that the history describes by this request, and that is timed as a whole."""
        return self._graph.changes.block(request)

    def subscribe(self, callback: Callable[[Change], None]) -> Subscription:
        """Call this after every change, undo and redo, for as long as the result is kept."""
        return Subscription(self._graph, callback)

    def new_run(self, kind: type[Run] = _QuietRun, **options: Any) -> Run:
        """It takes the output, the questions and the warnings of scripts and actions."""
        return kind(self._observables, **options)

    def quietly(self) -> AbstractContextManager[None]:
        """During this block, what the model's actions print is dropped."""
        return self.new_run().listening()

    def run(self, text: str, notation: str = "python", run: Run | None = None) -> None:
        script.run(self._observables, text, notation, run or self.new_run())

    def evaluate(self, formula: Formula) -> Any:
        self._graph.meter.start()
        return formula.value_in(self._graph)

    def redefine(self, name: str, formula: str, notation: str = "python") -> None:
        """A definition is edited in its own notation, and a new one is in the one given."""
        old = self._graph.node(name).written
        language = notation_named(old.notation if old else notation)
        definition = language.definition(formula.strip().removesuffix(";"), old and old.context)
        if isinstance(definition, Declaration) and definition.function.name != name:
            raise ScriptError(f"Keep the name {name} here. To add another, type it in Input.")
        self._observables.define(name, definition)

    def rename(self, name: str, new_name: str) -> None:
        """One change, which rewrites every formula that reads it, or else a `DefinitiveError`."""
        rename.rename(self._observables, name, new_name)

    def read_program(self, text: str) -> mocc.parser.Program:
        return mocc.parser.read(text, 0, self._graph)

    def step_program(self, program: mocc.parser.Program, position: int, run: Run) -> int:
        """Inside a change, carry out one MOCC statement. Returns the position of the next."""
        return mocc.machine.step(program, position, run)

    def require_seconds(self, seconds: float) -> None:
        """Raise a `LimitError` if one change may not take so long."""
        self._graph.meter.require("seconds", seconds)

    def memory_used(self) -> int:
        return self._graph.meter.memory.used

    # Whole models

    def become(self, other: Model, request: str) -> None:
        """Take the observables of another model of the same class, as one change."""
        snapshots.revert(
            self._observables, snapshots.snapshot(other._definitive.observables), request
        )

    def copy(self) -> Model:
        """A model with the same observables and limits, but none of the watchers."""
        copy = View(type(self.model)())
        copy._graph.meter.limits = replace(self._graph.meter.limits)
        with copy.quietly():
            copy.become(self.model, "copy")
        return copy.model

    def bookmark(self) -> Callable[[str], None]:
        """A function that puts the model back as it is now, as one change with that request."""
        return partial(snapshots.revert, self._observables, snapshots.snapshot(self._observables))

    def saved_text(self, *, measured: bool = False) -> str:
        return _files.saved_text(self.model, measured=measured)

    def read_saved(self, text: str) -> reader.Saved:
        """Read a saved model as a stranger's: under this model's limits."""
        return reader.read(text, self._graph.meter)

    def open(self, saved: reader.Saved, request: str, *, seconds: float | None = None) -> None:
        """Given `seconds` in all, each definition has the limit on time to itself."""
        loader.load_into(self._observables, saved, request, seconds=seconds)
