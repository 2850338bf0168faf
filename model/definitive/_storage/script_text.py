"""A model written out as the script that would build it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from numbers import Integral
from typing import Any

from definitive._engine.node import Node
from definitive._engine.order import dependents_of, reachable, sources_of
from definitive._formula.parse import tidy
from definitive._notations import NOTATIONS
from definitive._notations.heads import WrittenName, write_path
from definitive._notations.python import write_assignment, write_description
from definitive._observables.definitions import describe_definition
from definitive._observables.descriptions import said
from definitive._observables.observables import Observables
from definitive._param.parameters import would_refuse
from definitive._param.structures import has_own_init
from definitive._tables import relations
from definitive._tables.keys import POSITION, in_words
from definitive._tables.overrides import (
    absent_columns,
    overrides_of,
    own_values,
    rows_of,
    waiting_in,
)
from definitive._tables.rules import Column, Stored
from definitive._workspace import ROWS, Container, OfTable, is_hidden, owner_of
from definitive.errors import ScriptError
from definitive.values import UNDEFINED, Failure
from definitive.values._data import as_rows
from definitive.values._faults import FAULTS
from definitive.values._kinds import is_a, weight
from definitive.values._rows import Rows
from definitive.values._text import brief

# Values are written with these built-ins, so an observable that shadows one of them comes late.
_IN_VALUES = frozenset({"complex", "float", "frozenset", "range", "set", "UNDEFINED"})
_HEAVIEST_IN_ANY = 10_000
_SETTING = re.compile(r"((@\w+(?= = )|viewport(?= \w+\n)).*)\n?")


def as_script(observables: Observables, nodes: list[Node]) -> str:
    return Listing(observables, nodes).text()


def without_numpy(value: Any) -> Any:
    """The same value, with Python's numbers and strings in place of NumPy's."""
    if type(value) in (list, tuple, set, frozenset):
        return type(value)(map(without_numpy, value))
    if type(value) is dict:
        return {without_numpy(key): without_numpy(each) for key, each in value.items()}
    return value.item() if is_a(value, "numpy.generic") and value.dtype.kind in "biufcU" else value


def describe_line(path: str, details: dict[str, Any]) -> str:
    """The `describe` statement for these details, or a comment if it would be too long."""
    if (line := write_description(path, without_numpy(details))).startswith("#"):
        return line
    try:
        tidy(line)
    except ScriptError:
        return f"# {path} has a description that a script cannot write"
    return line


def _commented(lines: str) -> str:
    return "\n".join(line if line[:1] == "#" else f"# {line}" for line in lines.split("\n"))


class Listing:
    """The statements that turn a new model of the same class into this one."""

    def __init__(self, observables: Observables, nodes: list[Node]) -> None:
        self._observables, self._graph = observables, observables.graph
        self._nodes = [node for node in nodes if node.given and owner_of(node.name) == node.name]
        used = [rule.notation for node in self._nodes if (rule := node.written)]
        self._preferred = list(dict.fromkeys([*used[:1], *NOTATIONS]))
        # Until a column is there, its name means the observable, which might close a cycle. And
        # an observable called `table` would shadow the built-in.
        columns = [n for n in self._nodes if isinstance(n.definition, Column)]
        self._late = {column.name.rpartition(".")[2].replace(" ", "_") for column in columns}
        self._has_tables = any(node.role == "table" for node in self._nodes)
        # What has only a comment for its statement, and the tables whose rows follow from that.
        self._lost: set[Node] = set()

    def text(self) -> str:
        """Each definition is in its own notation, and each value in the first that suits."""
        lines, current = [], "python"
        settings: dict[str, str] = {}
        for notation, statement in self._statements():
            # A line that sets what is set already, such as a shorthand or a viewport, is left out.
            while (setting := _SETTING.match(statement)) and notation in ("dasm", "donald"):
                statement = statement[setting.end() :]
                if settings.get(setting[2]) != setting[1]:
                    settings[setting[2]] = setting[1]
                    lines += [setting[1]] if notation == current else [f"%{notation}", setting[1]]
                    current = notation
            if statement:
                lines += [statement] if notation == current else [f"%{notation}", statement]
                current = notation
        return "".join(line + "\n" for line in lines)

    def _statements(self) -> Iterator[tuple[str, str]]:
        """Overrides and descriptions come last, when all that they are checked against is there."""
        nodes = sorted(self._nodes, key=self._turn)
        stated = {node: self._statement(node) for node in nodes if not self._is_implied(node)}
        self._note_losses(stated)
        yield from (("python", line) for line in self._clearings(stated))
        # A column's stand-in has no cells to show `describe` until its table has rows.
        later = []
        for node in nodes:
            own = [("python", line) for line in self._before(node)]
            own += [stated[node]] if node in stated else []
            if node.role == "column" and self._needs_a_stand_in(node):
                later += own
                own = [("python", f"{self._path(node.name)} is UNDEFINED")]
            yield from own
        yield from later
        # The rows of one table may follow a cell of another.
        for node in sorted(self._nodes, key=lambda node: node.height):
            yield from (("python", line) for line in self._cells(node))
        for last in (self._waiting, self._description):
            yield from (("python", line) for node in self._nodes for line in last(node))

    def _note_losses(self, stated: dict[Node, tuple[str, str]]) -> None:
        comments = (n for n, (_, text) in stated.items() if text.rpartition("\n")[2][:1] == "#")
        lost = [node for node in comments if not self._is_as_made(node)]
        rows = (n for n in reachable(lost, dependents_of) if n.name.endswith(ROWS))
        self._lost = {*lost, *rows}

    def _clearings(self, stated: dict[Node, tuple[str, str]]) -> Iterator[str]:
        """Statements that remove some of the class's definitions before they are replaced.

        If the class has `a is b` and the model now has `b is a`, the script would otherwise meet a
        cycle on its way.
        """
        graph = self._graph
        changed = [node for node in stated if not (self._is_as_made(node) or node in self._lost)]
        to_replace = {
            n for n in changed if self._is_declared(n) and n.name in self._observables.rules
        }
        seen: set[Node] = set()
        for node in changed:
            to_replace.discard(node)
            waiting = [node] if to_replace else []
            for each in waiting:
                near = dict.fromkeys([*relations.sources_of(graph, each), *each.sources])
                waiting += (source for source in near if source not in seen)
                seen.update(near)
                if each in to_replace:
                    to_replace.remove(each)
                    nothing = "table(UNDEFINED)" if each.role == "table" else "UNDEFINED"
                    yield f"{self._path(each.name)} is {nothing}"

    def _is_declared(self, node: Node) -> bool:
        """Whether the model on which the script is run has it already."""
        return node.name in self._observables.declared

    def _is_as_made(self, node: Node) -> bool:
        return self._is_declared(node) and self._observables.is_as_declared(node)

    def _path(self, name: str) -> str:
        return write_path(self._graph, name)

    def _turn(self, node: Node) -> tuple[int, int]:
        """Where its statement goes. Containers and declarations come first, then definitions.

        EDEN's definitions keep their order, and a name that would shadow a built-in comes last.
        """
        rule, word = node.definition, node.name.rpartition(".")[2]
        if isinstance(node.value, Container) and node.value.home == node.name:
            return 0, node.name.count(".")
        if ".@" in node.name:  # A record about a container, which its links might disturb.
            return 3, 0
        if node.name in _IN_VALUES or (self._has_tables and self._is_late(node, word)):
            return 4, 0
        declares = (is_hidden(node.name) and rule is None) or (
            rule and rule.is_statement and not node.sources
        )
        return (1, 0) if declares else (2, getattr(rule, "rank", -1))

    def _is_late(self, node: Node, word: str) -> bool:
        if isinstance(node.definition, Column):
            return node.definition.table.rpartition(".")[2] == "table"
        return word == "table" or (word in self._late and bool(node.sources) and not node.role)

    def _is_implied(self, node: Node) -> bool:
        """Whether it needs no statement: it comes with a table's rows, or with a new part."""
        observables, rule = self._observables, node.definition
        if node.role == "part" or (isinstance(rule, Stored) and rule.content is None):
            return True
        params, _ = observables.params_of(node.name)
        if not params.home or not observables.is_as_declared(node) or self._needs_a_stand_in(node):
            return False
        may_differ = observables.declared[node.name].default_factory or has_own_init(
            type(params.model)
        )
        return not may_differ or node.name in observables.rules

    def _statement(self, node: Node) -> tuple[str, str]:
        if rule := node.written:
            return rule.notation, describe_definition(self._graph, node.name, rule)
        path = self._path(node.name)
        if node.role == "table":
            rows = node.sources[0].value
            is_there = self._is_as_made(node)
            return "python", (self._python if is_there else self._data)(path, rows)
        if isinstance(node.definition, Stored):
            is_ready = self._fits_at_once(node)
            return "python", self._data(
                path, self._own(node)
            ) if is_ready else f"{path} is UNDEFINED"
        if self._is_declared(node) and self._observables.is_constant(node.name):
            return "python", f"# {path} is a constant, which holds {brief(node.value)}"
        if self._observables.params_of(node.name)[0].home:
            return "python", self._value(node)
        is_odd = is_hidden(node.name) or node.name[0] == "~"
        # Only the python notation can lay out long data.
        is_long = not is_odd and weight(node.value, _HEAVIEST_IN_ANY) > _HEAVIEST_IN_ANY
        order = reversed(NOTATIONS) if is_odd else ["python"] * is_long + self._preferred
        for notation in order if self._is_light(node.value) else ():
            if (
                statement := NOTATIONS[notation].write_assignment(node.name, node.value)
            ) is not None:
                return notation, statement
        return "python", self._value(node)

    def _is_light(self, value: Any) -> bool:
        """Whether a script has room for the value. Python can assign one that is far too large."""
        most = self._graph.meter.limits.script
        return weight(value, most) <= most

    def _value(self, node: Node) -> str:
        """The statement that assigns its present value.

        A script cannot write a DataFrame, so if only tables read one, it is written as a table.
        """
        line = self._python(path := self._path(node.name), node.value)
        if line.startswith("#") and self._may_become_a_table(node):
            with suppress(TypeError, ValueError):
                return self._data(path, as_rows(node.value))
        return line

    def _may_become_a_table(self, node: Node) -> bool:
        readers = relations.dependents_of(self._graph, node)
        is_followed = bool(readers) and all(reader.role for reader in readers)
        return is_followed and not self._is_declared(node)

    def _assignment(self, path: str, value: Any) -> str | None:
        if not self._is_light(value):
            return None
        head = WrittenName(path, path)
        try:
            return write_assignment(head, value) or write_assignment(head, without_numpy(value))
        except RecursionError:
            return None

    def _python(self, path: str, value: Any) -> str:
        line = self._assignment(path, value)
        return line or f"# {path} holds {brief(value)}, which a script cannot write"

    def _data(self, path: str, data: Any) -> str:
        """The statement that assigns a table's rows, or a whole column.

        A cell that cannot be written becomes UNDEFINED, so that what reads it gives no wrong
        number.
        """

        def kept(cells: Any) -> tuple[Any, ...]:
            return tuple(cell if self._assignment(path, cell) else UNDEFINED for cell in cells)

        if line := self._assignment(path, data):
            return line
        is_table = isinstance(data, Rows)
        rest = Rows({key: kept(data[key]) for key in data}, len(data)) if is_table else kept(data)
        line = self._assignment(path, rest)
        remark = f"# {path} has cells that a script cannot write"
        return f"{remark}\n{line}" if line else remark

    def _fits(self, node: Node) -> bool:
        """Whether a column's own values are as many as its rows."""
        rows = node.sources[0].value
        return type(rows) not in FAULTS and len(rows) == len(self._own(node))

    def _own(self, node: Node) -> tuple[Any, ...]:
        return tuple(self._own_by_row(node).values())

    def _own_by_row(self, node: Node) -> dict[int, Any]:
        rows = rows_of(self._graph, node.definition.table)  # type: ignore[union-attr]
        return own_values(self._graph, node.name).placed(rows)

    def _fits_at_once(self, node: Node) -> bool:
        turn = self._turn(node), node.serial
        behind = (n for n in reachable(node.sources[:1], sources_of) if owner_of(n.name) == n.name)
        return self._fits(node) and all(
            (self._turn(n), n.serial) < turn and not n.role for n in behind
        )

    def _cells(self, node: Node) -> Iterator[str]:
        if not isinstance(column := node.definition, Column):
            return
        path, cells = self._path(node.name), overrides_of(self._graph, node.name)
        if isinstance(column, Stored) and column.content is not None:
            if not self._fits(node) or node.sources[0] in self._lost:
                cells = self._own_by_row(node) | cells
            elif not self._fits_at_once(node):
                yield self._data(path, self._own(node))
        for row, cell in cells.items():
            yield self._cell(node, row, cell)

    def _cell(self, node: Node, row: int, value: Any) -> str:
        """The statement that overrides one cell.

        A value from before the column had bounds may be outside them. It then becomes UNDEFINED.
        """
        line = self._python(path := f"{self._path(node.name)}[{row}]", value)
        try:
            self._observables.own_description(node.name).admit(path, value)
        except ValueError:
            line = _commented(line)
        line += f"\n{path} = UNDEFINED" if line.startswith("#") else ""
        return line if self._is_there(node) else _commented(line)

    def _waiting(self, node: Node) -> Iterator[str]:
        """The overrides whose rows are gone. Most become comments, as they have no position."""
        if not isinstance(rule := node.definition, OfTable):
            return
        is_table = node.role == "table"
        for column in absent_columns(self._graph, node.name) if is_table else [node.name]:
            path = self._path(column)
            for _, (key, row), value in waiting_in(self._graph, rule.table, column):
                if key == POSITION and not is_table and type(node.value) not in FAULTS:
                    yield self._cell(node, row, value)
                else:
                    yield f"# {path} = {brief(value)} waits for {in_words((key, row))}"

    def _is_there(self, node: Node) -> bool:
        """Whether the script gives it, so that a later statement may name it."""
        if not (isinstance(node.definition, Stored) and node.definition.content is None):
            return node not in self._lost or self._is_declared(node)
        table = self._graph.nodes[node.definition.table]
        return type(node.value) not in FAULTS and self._lost.isdisjoint((table, node.sources[0]))

    # Descriptions

    def _said(self, name: str) -> dict[str, Any]:
        return said(self._observables, name)

    def _needs_a_stand_in(self, node: Node) -> bool:
        """Whether it must hold some other value for a moment, while it is described.

        `describe` looks at the present value. It refuses one that fails a check, and a whole step
        with a whole value makes it allow only whole numbers.
        """
        details, rule = self._said(node.name), node.definition
        if details.keys().isdisjoint(("bounds", "choices", "step")) or isinstance(rule, Stored):
            return False
        if node in self._lost or (rule and rule.text is None and self._is_declared(node)):
            return False
        cells = node.value if node.role == "column" and type(node.value) not in FAULTS else ()
        values = [*cells] or [node.value]
        if details.get("whole"):
            return rule is not None or type(node.value) in FAULTS
        is_whole_step = (details.get("step") or 0.5) % 1 == 0
        if is_whole_step and all(isinstance(v, Integral) or type(v) in FAULTS for v in values):
            return True
        is_checked = not details.keys().isdisjoint(("bounds", "choices"))
        return is_checked and rule is not None and any(isinstance(v, Failure) for v in values)

    def _before(self, node: Node) -> Iterator[str]:
        details, path = self._said(node.name), self._path(node.name)
        is_input = self._is_declared(node) and node.name in self._observables.defaults
        if is_input and not details.keys().isdisjoint(("bounds", "choices")):
            # The class's own checks must not refuse its value, nor the new ones its default.
            default, value = self._observables.defaults[node.name], node.value
            wide = {"bounds": None, "choices": [default, *(details.get("choices") or [value])]}
            if would_refuse(self._observables.declared[node.name], value):
                yield describe_line(path, {key: wide[key] for key in wide if key in details})
        if self._needs_a_stand_in(node):
            yield f"{path} is {0 if details.get('whole') else 'UNDEFINED'}"
            if details.get("whole"):
                yield describe_line(path, {"step": details["step"]})
                yield f"{path} is UNDEFINED"
                details = {key: details[key] for key in details.keys() - {"step", "whole"}}
            if details:
                yield describe_line(path, details)

    def _description(self, node: Node) -> Iterator[str]:
        if (details := self._said(node.name)) and not self._needs_a_stand_in(node):
            line = describe_line(self._path(node.name), details)
            yield "# " * (not self._is_there(node) or self._is_unsound_data(node)) + line

    def _is_unsound_data(self, node: Node) -> bool:
        """Whether it is a column of data that has a failure, so that `describe` may refuse."""
        if not isinstance(node.definition, Stored) or type(node.value) in FAULTS:
            return False
        return any(
            isinstance(c, Failure) and c.origin.startswith(node.name + "[") for c in node.value
        )
