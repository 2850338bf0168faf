"""`why`: how an observable came by its value."""

from __future__ import annotations

import textwrap
from dataclasses import dataclass, field
from html import escape
from typing import Any

from definitive._engine.node import Definition, Node
from definitive._engine.order import reachable
from definitive._model.core import Core
from definitive._model.declarations import nearest
from definitive._notations.dasm.definitions import NEXT
from definitive._notations.run import describe
from definitive._workspace import is_hidden
from definitive.values import UNDEFINED, Failure
from definitive.values._text import brief

_MOST_NAMES_SHOWN = 12
_LONGEST_WORKED = 2_000


@dataclass(frozen=True, repr=False)
class Why:
    """An observable at one moment. `sources` maps the name of each source to its value."""

    name: str
    value: Any
    formula: str | None
    sources: dict[str, Any]
    _text: str = field(compare=False)

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return f'<pre style="white-space: pre-wrap">{escape(self._text)}</pre>'


def explain(core: Core, name: str) -> Why:
    with core.graph.changes.lock.held():
        node = core.find(name)
        value = core.graph.tracker.read(node)
        formula = node.definition.text if node.definition else None
        sources = {
            source.name: source.value for source in node.sources if not is_hidden(source.name)
        }
        text = "\n".join([*_working(node), *remarks(core, node)])
        return Why(node.name, value, formula, sources, text)


def _working(node: Node) -> list[str]:
    if node.definition is None:
        return [f"{node.name} = {brief(node.value)}"]
    if node.definition.is_statement:
        return [node.definition.text or ""]
    read = [
        f"{source.name} = {brief(source.value)}"
        for source in node.sources
        if not is_hidden(source.name)
    ]
    text = node.definition.text
    if text is None:
        steps = [f"defined in Python, reading {_listed(read) or 'nothing'}"]
    elif node.tracked and not node.definition.names:
        steps = [text + (f"\nreading {_listed(read)}" if read else "")]
    elif len(text) > _LONGEST_WORKED:
        steps = [text]
    else:
        steps = [text, _with_values(text, node.definition, node)]
        if through := read[len(node.definition.names) :]:
            steps[-1] += f"\nreading {_listed(through)}"
    # A step that says nothing new is left out.
    first, *rest = dict.fromkeys([*steps, brief(node.value, 200)])
    margin = " " * (len(node.name) + 4)
    lines = [f"{node.name} is {textwrap.indent(first, margin).lstrip()}"]
    return lines + [f"{margin[2:]}= {textwrap.indent(step, margin).lstrip()}" for step in rest]


def _with_values(text: str, formula: Definition, node: Node) -> str:
    values = {source.name: source.value for source in node.sources}
    pieces, done = [], 0
    for start, end, name in formula.mentions():
        pieces += [text[done:start], as_operand(values[name])]
        done = end
    return "".join(pieces) + text[done:]


def as_operand(value: Any) -> str:
    text = "Failure" if isinstance(value, Failure) else brief(value)
    return f"({text})" if text.startswith("-") else text


def remarks(core: Core, node: Node) -> list[str]:
    """What the formula alone does not show: an override, or where a fault comes from."""
    found = []
    if not node.given:
        found.append(f"{node.name} has not been given a value or a definition.")
        found += filter(None, [_guess(core, node.name)])
    elif isinstance(node.value, Failure):
        place = "here" if node.value.origin == node.name else f"in {node.value.origin}"
        found.append(f"The failure starts {place}, with {describe(node.value.cause)}.")
    elif node.value is UNDEFINED and (missing := _missing(node)):
        found.append(f"It is waiting for a value for {_listed(missing)}.")
        found += filter(None, (_guess(core, name) for name in missing[:_MOST_NAMES_SHOWN]))
    if (coming := core.graph.nodes.get(NEXT + node.name)) and coming.definition:
        found.append(f"It steps by := {{{coming.definition.text}}} until that stays the same.")
    if (rule := core.own_rule(node.name)) and not core.follows_own_rule(node):
        own = f": {' '.join(rule.text.split())}" if rule.text else ", which is in Python."
        found.append(f"This overrides the definition in {type(core.model).__name__}{own}")
    return found


def _guess(core: Core, name: str) -> str | None:
    """What a name that has not been given may be a slip for."""
    missing = core.graph.nodes[name]
    known = (n.name for n in core.graph.nodes.values() if n.given and n not in missing.dependents)
    close = None if missing.given else nearest(name, known, cutoff=0.7)
    return close and f"Did you mean {close}, not {name}?"


def _missing(node: Node) -> list[str]:
    upstream = reachable([node], lambda here: (s for s in here.sources if s.value is UNDEFINED))
    return [
        source.name
        for source in upstream
        if source.definition is None and not is_hidden(source.name)
    ]


def _listed(items: list[str]) -> str:
    more = len(items) - _MOST_NAMES_SHOWN
    return ", ".join(items[:_MOST_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")
