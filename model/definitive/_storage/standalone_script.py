"""A model as a script that stands alone, with no class behind it."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from definitive._engine.node import Node
from definitive._formula.formula import Formula, read_formula
from definitive._formula.renamer import Words, renamed, renamed_path
from definitive._notations.heads import WrittenName, write_name
from definitive._notations.python import write_definition
from definitive._observables.observables import Observables
from definitive._storage.script_text import Listing, describe_line, without_numpy
from definitive._storage.set_by_code import set_by_python
from definitive._tables import places
from definitive._tables.rules import Stored
from definitive._workspace import Workspace, owner_of
from definitive.errors import LimitError, ScriptError
from definitive.values._charts import Chart
from definitive.values._descriptions import DETAILS, Description, read_details
from definitive.values._faults import FAULTS
from definitive.values._kinds import is_a, same


class _Standalone(Listing):
    """A listing that includes what the class declares, and gives parts' members flat names."""

    def __init__(self, observables: Observables, nodes: list[Node]) -> None:
        super().__init__(observables, nodes)
        self._flat_names = _flat_names(observables.graph)
        # The names that have lost a check on their values.
        self.unchecked: set[str] = set()

    def _is_declared(self, node: Node) -> bool:
        return False

    def _path(self, name: str) -> str:
        if place := places.locate(self._graph, name):
            return self.flat(place.whole.table) + place.spelling.removeprefix(place.whole.table)
        return write_name(self.flat(name))

    def flat(self, name: str) -> str:
        return renamed_path(name, self._graph, self._flat_names) or name

    def _is_implied(self, node: Node) -> bool:
        rule = node.definition
        return node.role == "part" or (isinstance(rule, Stored) and rule.content is None)

    def _may_become_a_table(self, node: Node) -> bool:
        return is_a(node.value, "pandas.DataFrame") or super()._may_become_a_table(node)

    def _statement(self, node: Node) -> tuple[str, str]:
        rule, path = node.written, self._path(node.name)
        if isinstance(rule, Formula):
            text = renamed(rule, self._graph, self._flat_names) if self._flat_names else rule.text
            if text != rule.text or rule.scope.home:
                rule = read_formula(text)
            return "python", write_definition(WrittenName(path, node.name), rule)
        if rule and rule.text is None:
            return "python", f"# {path} is a method in Python.\n{self._value(node)}"
        if rule is None and not node.role and self.flat(node.name) != node.name:
            return "python", self._value(node)
        return super()._statement(node)

    def _said(self, name: str) -> dict[str, Any]:
        if (node := self._graph.nodes[name]).role == "part":
            return {}
        about = self._observables.own_description(name)
        details = {key: value for key in DETAILS if (value := getattr(about, key)) is not None}
        details |= {"whole": True, "step": about.step or 1} if about.whole else {}
        kept = {key: value for key, value in details.items() if _is_kept(node, key, value)}
        if details.keys() - kept.keys() - {"step"}:
            self.unchecked.add(name)
        return kept


def _flat_names(graph: Workspace) -> dict[str, Words]:
    """A script has no parts, so `upper.level` becomes `upper_level`."""
    nodes = graph.in_order() if graph.parts else []
    # A column, a loop's variable or a parameter that had a new name would capture it.
    texts = (node.written.text or "" for node in nodes if node.written)
    taken = {word for text in texts for word in re.findall(r"\w+", text)} | graph.nodes.keys()
    taken |= {node.name.rpartition(".")[2].replace(" ", "_") for node in nodes if node.role}
    # A part may use a built-in, such as max, that an observable of its owner would now shadow.
    rules = (node.written for node in nodes if isinstance(node.written, Formula))
    needed = {name for r in rules if r.scope.home for name in r.builtins - r.shadowed}
    new_names: dict[str, Words] = {}
    for node in nodes:
        is_member = node.name.rpartition(".")[0] in graph.parts
        if (is_member or (node.given and node.name in needed)) and node.role != "part":
            name = node.name.replace(".", "_")
            while name in taken:
                name += "_"
            taken.add(name)
            new_names[node.name] = (name,)
    return new_names


def _is_kept(node: Node, key: str, value: Any) -> bool:
    """Whether `describe` can repeat this detail. A param may allow more, such as None."""
    try:
        if key != "whole":
            read_details({key: value})
        if node.written is None and not node.role:
            Description(**{key: value}).admit(node.name, node.value)
    except (TypeError, ValueError):
        return False
    return not describe_line("x", {key: value}).startswith("#")


def write(
    observables: Observables,
    blank: Any,
    introduction: str,
    origins: Collection[str],
    hidden: Collection[str],
) -> tuple[str, dict[str, str]]:
    """The script, and the names that are not live in it, each with the reason.

    The script is tried out on `blank`, an empty model. `origins` are a game's secret and its
    sources, which are left out. `hidden` also has what follows from them, whose formulas are safe
    to write but whose values are not.
    """
    nodes = [
        node
        for node in observables.graph.in_order(hidden=True)
        if owner_of(node.name) not in origins
        and not (node.name in hidden and node.written and node.written.text is None)
    ]
    opening = "".join(f"# {line}\n" for line in introduction.splitlines())
    listing = _Standalone(observables, nodes)
    text = opening + "\n" * bool(opening) + listing.text()
    blank._definitive.graph.meter.limits = replace(observables.graph.meter.limits)
    try:
        blank.script.run(text)
    except ScriptError as error:
        raise (LimitError if isinstance(error, LimitError) else ScriptError)(
            f"This model cannot be written as a script that runs. {error.message} Use save."
        ) from None
    reasons = dict(_differences(observables, listing, blank))
    return text, {name: reason for name, reason in reasons.items() if name not in hidden}


def _differences(
    observables: Observables, listing: _Standalone, blank: Any
) -> Iterator[tuple[str, str]]:
    assigned, watched = set_by_python(observables)
    in_python = watched | assigned
    for node in observables.graph.in_order():
        twin = blank._definitive.graph.node(listing.flat(node.name))
        if node.role in ("part", "table"):
            continue
        if node.written and node.written.text is None:
            yield node.name, "It is a method in Python."
        elif twin.role != "table" and not _is_alike(node.value, twin.value):
            is_lost = node.written is None and (node.role or not twin.given)
            what = "some of its cells" if node.role else f"this {type(node.value).__name__}"
            other = "The script gives it another value."
            yield node.name, f"A script cannot write {what}." if is_lost else other
        elif node.name in in_python:
            yield node.name, in_python[node.name]
        elif node.name in listing.unchecked:
            yield node.name, "A script cannot write the checks on its values."


def _is_alike(value: Any, other: Any) -> bool:
    """Whether the script gave the same value, but for flat names in faults and functions."""
    if type(value) in FAULTS or callable(value) or hasattr(value, "code"):
        return type(value) is type(other)
    if same(value, other):
        return True
    if isinstance(value, tuple | list) and type(value) is type(other):
        return len(value) == len(other) and all(map(_is_alike, value, other))
    if isinstance(value, Chart) and isinstance(other, Chart):
        return [s.values for s in (value.x, *value.series)] == [
            s.values for s in (other.x, *other.series)
        ]
    return type(other) not in FAULTS and same(without_numpy(value), without_numpy(other))
