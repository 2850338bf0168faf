"""All that the dashboards may ask of a model, beyond its public API.

They import nothing else that is private, so the rest of this package can change without them. They
may read a `Node`, a `Step` or a `Journal` that they get here, but change a model only by its view.
"""

# ruff: noqa: F401 - the functions and types that they need are handed on from here
from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from types import FunctionType
from typing import Any, TypeVar
from weakref import WeakMethod

import param

from definitive import _files
from definitive._engine.journal import Journal, Request, State, Step
from definitive._engine.node import Node
from definitive._engine.order import reachable
from definitive._export import exported
from definitive._files import decode_text, is_saved_model, load_text, notation_of, read_text
from definitive._formula.advice import advice_on
from definitive._formula.formula import Formula, compile_formula
from definitive._formula.functions import Lambda
from definitive._formula.methods import Bound, Method
from definitive._formula.parse import parse, place, span_of
from definitive._limits.limits import Limits
from definitive._limits.meter import give_way, processor_time
from definitive._model import introducing, script
from definitive._model.introducing import opening_comment
from definitive._model.model import Model
from definitive._model.script import text_of
from definitive._notations import NOTATIONS, mocc, notation_named
from definitive._notations.eden import CALLED as CALLED_IN_EDEN
from definitive._notations.eden.definitions import Declaration
from definitive._notations.heads import write_name, write_path
from definitive._notations.mocc.parser import Program
from definitive._notations.python import formula_at, statements
from definitive._notations.run import Run, describe, failing, failure_in
from definitive._notations.screen.render import render
from definitive._notations.screen.svg import markup
from definitive._notations.screen.undrawn import undrawn
from definitive._observables import rename
from definitive._questions import trace, why
from definitive._questions.why import Mentions, as_operand, asks
from definitive._storage import loader, reader, script_text, snapshots, writer
from definitive._storage.csv_writer import write as as_csv
from definitive._storage.reader import Saved
from definitive._storage.snapshots import Snapshot
from definitive._storage.writer import is_saved
from definitive._tables import blocks, edits, keys, overrides, places, relations
from definitive._tables.keys import in_words as row_in_words
from definitive._tables.overrides import Waiting
from definitive._tables.rules import Stored, Worked
from definitive._workspace import ABOUT, CELLS, Container, is_hidden, owner_of
from definitive.errors import ScriptError
from definitive.errors import _BlankError as BlankError
from definitive.errors import _InexactError as InexactError
from definitive.games._scoring import LONGEST, MOST_LETTERS
from definitive.games._wordgame import COUNT_LETTERS_ONCE, PLACES
from definitive.games._words import LENGTH, random_word, tidy_word
from definitive.values._charts import Chart
from definitive.values._charts.drawing import DRAWING, bokeh_script
from definitive.values._data import as_rows, cells_of, column_name
from definitive.values._descriptions import Description
from definitive.values._faults import FAULTS
from definitive.values._formats import formatted, glimpse, pieces_of, shown
from definitive.values._kinds import ATOMS, CONTAINERS, UnwritableError, is_a, literal, same, weight
from definitive.values._reader.cell.characters import LONGEST_VALUE, plain
from definitive.values._reader.cell.context import Held, fitted, with_time
from definitive.values._reader.cell.dates import NoDateError, date_in_words, read_date
from definitive.values._reader.cell.numbers import read_number, read_numeral, without_units
from definitive.values._reader.cell.questions import Answers, Question, which
from definitive.values._reader.cell.read import read_cell
from definitive.values._reader.table.paste import Target, read_block
from definitive.values._reader.table.read import read_table
from definitive.values._reader.table.split import is_one_value
from definitive.values._rows import Rows
from definitive.values._text import beginning, brief, in_words, is_heavy

R = TypeVar("R", bound=Run)
FUNCTIONS = (Lambda, Bound, FunctionType)


class View:
    """One model. A view has no state of its own, so make as many as you like."""

    def __init__(self, model: Model) -> None:
        self._core = core = model._definitive.core
        self._graph, self._changes, self._history = core.graph, core.changes, core.changes.history

    def title(self) -> str:
        return introducing.title(self._core)

    def introduction(self) -> str:
        return introducing.introduction(self._core)

    # Observables

    def nodes(self, *, hidden: bool = False) -> list[Node]:
        return self._graph.in_order(hidden=hidden)

    def node(self, name: str) -> Node:
        """If there is no such observable, this is a stand-in that is not given."""
        return self._graph.node(name)

    def has(self, node: Node) -> bool:
        """Whether `nodes()` would list it."""
        return self._graph.nodes.get(node.name) is node and not is_hidden(node.name)

    def unknown(self, name: str) -> str:
        """The message for a name that is not there."""
        return self._core.unknown(name)

    def declared(self, name: str) -> param.Parameter[Any] | None:
        return self._core.declared.get(name)

    def has_class_definition(self, node: Node) -> bool:
        return self._core.own_rule(node.name) is not None

    def is_as_declared(self, node: Node) -> bool:
        return self._core.is_as_declared(node)

    def sources(self, node: Node) -> list[Node]:
        """What it reads, as users see that. A table's columns may read each other."""
        return relations.sources_of(self._graph, node)

    def turn(self, node: Node) -> tuple[int, int]:
        """When it is worked out. The columns of a loop come in their order within one row."""
        rule = node.definition
        return (
            (node.sources[0].height, rule.place)
            if isinstance(rule, Worked) and rule.loop_node
            else (node.height, 0)
        )

    def contents(self, node: Node) -> Any:
        """Its value, less what has been computed if it is a table that holds its own data."""
        return node.sources[0].value if node.role == "table" else node.value

    def records(self, node: Node) -> list[Any]:
        """What is written with it, besides its value or formula: overrides and a description."""
        records = (self._graph.nodes.get(node.name + ending) for ending in (CELLS, ABOUT))
        return [dict(record.value) for record in records if record and record.given]

    def description(self, name: str) -> Description:
        return self._core.description(name)

    def is_described(self, name: str) -> bool:
        return name in self._core.declared or self._graph.given(name + ABOUT)

    def in_format(self, name: str, value: Any) -> str:
        return why.in_format(self._core, name, value)

    def python_source(self, node: Node) -> str | None:
        return node.written.source() if isinstance(node.written, Method) else None

    def parameter(self, name: str) -> Any:
        """The model's own copy of a declared param, which may be in a part."""
        face, word = self._core.face_of(name)
        return face.model.param[word] if self.declared(name) else None

    def holders(self, name: str) -> list[Node]:
        """The parts and the table that it is in, outermost first."""
        ends = (end for end, character in enumerate(name) if character == ".")
        found = (self._graph.nodes.get(name[:end]) for end in ends)
        return [node for node in found if node and node.role in ("table", "part")]

    def spelling(self, name: str) -> str:
        """As a script writes it."""
        return write_path(self._graph, name)

    def as_script(self, nodes: list[Node]) -> str:
        return script_text.as_script(self._core, nodes)

    def remarks(self, node: Node) -> list[str]:
        return why.remarks(self._core, node)

    def untaken(self, node: Node) -> list[tuple[int, int]]:
        self._graph.meter.start()
        return node.definition.untaken(self._graph, node) if node.definition else []

    def value_of(self, formula: Formula) -> Any:
        self._graph.meter.start()
        return formula.value_in(self._graph)

    def screen(self, *, cropped: bool = False, hidden: Collection[str] = ()) -> Any:
        return render(self._graph, cropped=cropped, hidden=hidden)

    def undrawn(self) -> list[str]:
        return undrawn(self._graph)

    def write_screen(self, path: Any) -> bool:
        """Draw the screen in an SVG file. Returns False if there is none."""
        if (screen := self.screen()) is not None:
            _files.write_atomically(path, markup(screen) + "\n")
        return screen is not None

    # Tables

    def cell(self, name: str) -> tuple[Node, int] | None:
        """The column and the row that a name stands for, if there is such a cell now."""
        column, _, row = name.removesuffix("]").rpartition("[")
        node = self._graph.nodes.get(column)
        if node and node.role == "column" and isinstance(node.value, tuple) and row.isdecimal():
            return (node, int(row)) if int(row) < len(node.value) else None
        return None

    def columns(self, table: Node) -> list[Node]:
        return list(table.sources[1:]) if table.role == "table" else []

    def overrides(self, column: Node) -> dict[int, Any]:
        return overrides.overrides_of(self._graph, column.name)

    def keys(self, table: Node) -> list[str]:
        """The columns by which its rows are known, now that values have been typed into some."""
        return overrides.key_names(self._graph, self._place(table).whole)

    def possible_keys(self, table: Node) -> list[str]:
        """The columns that tell its rows apart, the best first."""
        return keys.key_columns(overrides.rows_of(self._graph, table.name))

    def waiting_values(self, table: Node) -> list[Waiting]:
        return overrides.all_waiting(self._graph, self._place(table).whole)

    def has_overrides(self, column: Node) -> bool:
        """Even if they are all waiting."""
        return bool(overrides.kept_for(self._graph, column.name))

    def same_row(self, table: Node, row: int, rows: Rows, others: Rows) -> int | None:
        """Where a row is among others, where both are rows that this table has had."""
        if rows is others:
            return row
        whole = self._place(table).whole
        [row_id] = overrides.by_id(self._graph, whole, table.name, {row: None}, rows)
        return keys.position_of(others, row_id)

    def comes_with_the_rows(self, node: Node) -> bool:
        return isinstance(node.definition, Stored) and node.definition.content is None

    def is_held_data(self, node: Node) -> bool:
        """Whether it is a table that holds its own data, or a column of that data."""
        if node.role == "table":
            return node.written is None
        return node.role == "column" and edits.is_held_data(self._graph, self._place(node))

    def reads_earlier_rows(self, column: Node) -> bool:
        return column.written is not None and "prev" in column.written.builtins

    def cell_sources(self, column: Node, row: int) -> tuple[dict[str, Any], Mentions]:
        return why.cell_sources(self._core, column, row)

    def cell_readers(self, column: Node, row: int) -> list[str]:
        return relations.cell_readers(self._graph, column, row)

    def cell_remarks(self, column: Node, row: int) -> list[str]:
        return why.cell_remarks(self._core, column, row)

    def _place(self, node: Node) -> places.Place:
        if (found := places.locate(self._graph, node.name)) is None:
            raise ScriptError(f"{node.name} is no longer a table or a column.")
        return found

    # These are for use inside a change.

    def put_cells(self, column: Node, cells: Mapping[int, Any]) -> None:
        edits.put_cells(self._graph, self._place(column), cells)

    def put_data(self, table: Node, columns: Mapping[str, Mapping[int, Any]], span: range) -> None:
        blocks.put_data(self._graph, self._place(table), columns, span)

    def clear_cells(self, column: Node, rows: range | set[int]) -> None:
        blocks.clear_cells(self._graph, self._place(column), rows)

    def clear_waiting(self, table: Node) -> None:
        for column in dict.fromkeys(each.column for each in self.waiting_values(table)):
            edits.clear_waiting(self._graph, self._place(self.node(column)))

    def splice(self, table: Node, gone: range, count: int, row: Mapping[str, Any]) -> None:
        blocks.splice(self._graph, self._place(table), gone, count, row)

    # Changes

    def held(self) -> AbstractContextManager[None]:
        """No other thread changes the model during this block."""
        return self._changes.lock.held()

    def change(self, request: Request) -> AbstractContextManager[None]:
        """A batch that the history describes so, and that is timed as a whole."""
        return self._changes.block(request)

    def listen(self, method: Callable[[Journal], None]) -> None:
        """Call this with the record of every change, for as long as its object lives."""
        self._changes.listeners.append(WeakMethod(method))

    def runner(self, kind: type[R], **options: Any) -> R:
        return kind(self._core, **options)

    def run(self, text: str, notation: str, runner: Run) -> None:
        script.run(self._core, text, notation, runner)

    def redefine(self, name: str, formula: str, notation: str) -> None:
        """A definition is edited in its own notation, and a new one is in the one given."""
        old = self.node(name).written
        language = notation_named(old.notation if old else notation)
        definition = language.definition(formula.strip().removesuffix(";"), old and old.context)
        if isinstance(definition, Declaration) and definition.function.name != name:
            raise ScriptError(f"Keep the name {name} here. To add another, type it in Input.")
        self._core.define(name, definition)

    def rename(self, name: str, new_name: str) -> None:
        """One change, which rewrites every formula that reads it, or else a `DefinitiveError`."""
        rename.rename(self._core, name, new_name)

    def read_program(self, text: str) -> Program:
        return mocc.parser.read(text, 0, self._graph)

    def step_program(self, program: Program, position: int, runner: Run) -> int:
        """Inside a change, carry out one MOCC statement. Returns the position of the next."""
        return mocc.machine.step(program, position, runner)

    def require_seconds(self, seconds: float) -> None:
        self._graph.meter.require("seconds", seconds)

    @property
    def memory(self) -> int:
        return self._graph.meter.memory.used

    # The past

    @property
    def steps(self) -> list[Step]:
        """Oldest first: those that are done, and then those that could be redone."""
        return self._history.steps

    @property
    def done(self) -> int:
        return len(self._history.steps) - self._history.undone

    @property
    def latest(self) -> Journal:
        """The record of the last change, undo or redo. Each has a new one."""
        return self._history.latest

    @property
    def went_back(self) -> bool:
        return self._history.went_back

    def recall(self, journal: Journal, went_back: bool) -> None:
        """Make that change the latest again. The model must be just as it left it."""
        self._history.latest, self._history.went_back = journal, went_back

    def retract(self) -> None:
        """Undo the last step, and leave no trace of it in the history."""
        try:
            self._changes.travel(back=True)
        finally:  # A watcher may have raised, when the step was already undone.
            self._history.steps, self._history.undone = self.steps[: self.done], 0

    def happenings(self) -> list[trace.Happening]:
        return trace.happenings(self._graph)

    def has_just_redefined(self) -> bool:
        edits = (
            e for e in zip(self.latest.nodes, self.latest.olds, strict=True) if type(e[1]) is State
        )
        return any(old.definition or node.definition for node, old in edits)

    def merge_steps(self) -> None:
        """Make the last two steps one, which is described as the later was."""
        later, earlier, both = self.steps.pop(), self.steps[-1], Journal()
        both.nodes = earlier.journal.nodes + later.journal.nodes
        both.olds = earlier.journal.olds + later.journal.olds
        earlier.requests, earlier.text = later.requests, later.text
        earlier.journal, earlier.total = both, later.total
        self._history.latest = both

    def forget_past(self) -> None:
        self._changes.restart()

    # Whole states

    def snapshot(self) -> Snapshot:
        return snapshots.snapshot(self._core)

    def revert(self, snapshot: Snapshot, request: str, *, with_limits: bool = False) -> None:
        if with_limits:
            self._graph.meter.limits = replace(snapshot.limits)
        snapshots.revert(self._core, snapshot, request)

    def saved_text(self, *, measured: bool = False) -> str:
        return _files.saved_text(self._core.model, measured=measured)

    def saved_line(self, node: Node, rank: int | None, room: float) -> str:
        """One observable's line of that text, with no comma. A scheduled one needs its rank."""
        standing = None if rank is None else self._graph.agenda.standing(node, rank)
        return writer.line_of(self._core, node, standing, room)

    def ranks(self) -> dict[Node, int]:
        return {node: each["rank"] for node, each in self._graph.agenda.standings().items()}

    def waiting(self) -> set[Node]:
        """The scheduled definitions that are stale or due. No journal names them."""
        agenda = self._graph.agenda
        return {*agenda.stale, *agenda.definitions, *agenda.actions}

    def read_saved(self, text: str) -> reader.Saved:
        """Read a saved model as a stranger's: under this model's limits."""
        return reader.read(text, self._graph.meter)

    def open(self, saved: reader.Saved, request: str, *, seconds: float | None = None) -> None:
        """Given `seconds` in all, each definition has the limit on time to itself."""
        loader.load_into(self._core, saved, request, seconds=seconds)
