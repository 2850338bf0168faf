"""A model as a table, below its screen if it has one, for a notebook."""

from html import escape

from definitive._model.core import Core
from definitive._notations.screen.render import render
from definitive._notations.screen.svg import markup
from definitive.values._text import brief

_MOST_ROWS = 200
_CELL = '<td style="text-align: left; font-family: monospace">{}</td>'
_HEADING = '<th style="text-align: left">{}</th>'


def picture(core: Core) -> str:
    """The model's screen as SVG, or nothing if it has none."""
    with core.graph.changes.lock.held():
        screen = render(core.graph, cropped=True)
    return markup(screen) if screen else ""


def table(core: Core) -> str:
    nodes = core.graph.in_order()
    rows = ["".join(map(_HEADING.format, ("Name", "Formula", "Value")))]
    for node in nodes[:_MOST_ROWS]:
        formula = "" if node.definition is None else node.definition.text or "(in Python)"
        cells = (node.name, formula, brief(core.graph.tracker.read(node), 100))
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
