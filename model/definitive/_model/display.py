"""A model as a table, below its screen if it has one, for a notebook."""

from html import escape

from definitive._engine.node import Node
from definitive._formula.methods import Method
from definitive._notations.screen.render import render
from definitive._notations.screen.svg import markup
from definitive._notations.screen.undrawn import undrawn
from definitive._observables.namespace import Namespace
from definitive._questions.why import in_format

_MOST_ROWS = 200
_CELL = '<td style="text-align: left; font-family: monospace; white-space: pre-wrap">{}</td>'
_HEADING = '<th style="text-align: left">{}</th>'


def picture(namespace: Namespace) -> str:
    """The model's screen as SVG, or nothing if it has none."""
    with namespace.graph.changes.lock.held():
        screen = render(namespace.graph, cropped=True)
    return markup(screen) if screen else ""


def notes(namespace: Namespace) -> list[str]:
    """On what the picture lacks."""
    with namespace.graph.changes.lock.held():
        return undrawn(namespace.graph)


def _value(namespace: Namespace, node: Node) -> str:
    value = namespace.tracker.read(node, copy=False)
    if node.role == "part":
        return f"<part: {type(value).__name__}>"
    text = in_format(namespace.observables, node.name, value, 100)
    return text[1:-1] if node.role == "column" and isinstance(value, tuple) else text


def _formula(node: Node) -> str:
    rule = node.written
    if isinstance(rule, Method):
        return rule.source() or "(in Python)"
    return "" if rule is None else rule.text or "(in Python)"


def table(namespace: Namespace) -> str:
    nodes = [node for node in namespace.graph.in_order() if node.name.startswith(namespace.home)]
    rows = ["".join(map(_HEADING.format, ("Name", "Formula", "Value")))]
    for node in nodes[:_MOST_ROWS]:
        cells = (node.name.removeprefix(namespace.home), _formula(node), _value(namespace, node))
        rows.append("".join(_CELL.format(escape(cell)) for cell in cells))
    caption = (
        f"{type(namespace.model).__name__}: {len(nodes):,} observable{'s' * (len(nodes) != 1)}"
    )
    if len(nodes) > _MOST_ROWS:
        caption += f", of which these are the first {_MOST_ROWS}"
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    # The classes stop a notebook from reading a pair of dollar signs as mathematics.
    lacking = "".join(f'<p class="mathjax_ignore">{escape(note)}</p>' for note in notes(namespace))
    return (
        picture(namespace)
        + lacking
        + (
            '<table class="tex2jax_ignore mathjax_ignore">'
            f'<caption style="text-align: left">{escape(caption)}</caption>{body}</table>'
        )
    )
