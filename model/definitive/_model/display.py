"""A model as a table, below its screen if it has one, for a notebook."""

from html import escape

from definitive._engine.node import Node
from definitive._model.face import Face
from definitive._notations.screen.render import render
from definitive._notations.screen.svg import markup
from definitive.values._faults import FAULTS
from definitive.values._formats import shown
from definitive.values._text import brief

_MOST_ROWS, _CELLS_SHOWN = 200, 4
_CELL = '<td style="text-align: left; font-family: monospace">{}</td>'
_HEADING = '<th style="text-align: left">{}</th>'


def picture(core: Face) -> str:
    """The model's screen as SVG, or nothing if it has none."""
    with core.graph.changes.lock.held():
        screen = render(core.graph, cropped=True)
    return markup(screen) if screen else ""


def _value(core: Face, node: Node) -> str:
    value, form = core.tracker.read(node), core.core.description(node.name).format
    if node.role == "part":
        return f"<part: {type(value).__name__}>"
    if node.role == "column" and isinstance(value, tuple):
        cells = [shown(cell, form, 20) for cell in value[:_CELLS_SHOWN]]
        return ", ".join(cells + ["..."] * (len(value) > _CELLS_SHOWN))
    is_plain = type(value) not in FAULTS and (form or isinstance(value, float))
    return shown(value, form, 100) if is_plain else brief(value, 100)


def table(core: Face) -> str:
    nodes = [node for node in core.graph.in_order() if node.name.startswith(core.home)]
    rows = ["".join(map(_HEADING.format, ("Name", "Formula", "Value")))]
    for node in nodes[:_MOST_ROWS]:
        formula = "" if node.written is None else node.written.text or "(in Python)"
        cells = (node.name.removeprefix(core.home), formula, _value(core, node))
        rows.append("".join(_CELL.format(escape(cell)) for cell in cells))
    caption = f"{type(core.model).__name__}: {len(nodes):,} observable{'s' * (len(nodes) != 1)}"
    if len(nodes) > _MOST_ROWS:
        caption += f", of which these are the first {_MOST_ROWS}"
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    # The classes stop a notebook from reading a pair of dollar signs as mathematics.
    return picture(core) + (
        '<table class="tex2jax_ignore mathjax_ignore">'
        f'<caption style="text-align: left">{escape(caption)}</caption>{body}</table>'
    )
