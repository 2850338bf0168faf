"""A model's screen as SVG. The workbench, notebooks and `definitive run --svg` all show this."""

from __future__ import annotations

import json
import textwrap
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from definitive._notations.screen import donald
from definitive._notations.screen.donald_parser import FIGURES, observable
from definitive._notations.screen.figures import Pen
from definitive._notations.screen.svg import Element, colour, element, font
from definitive._notations.screen.terms import number
from definitive._notations.screen.windows import (
    ATTRIBUTES,
    COLUMN,
    DONALD,
    GREY,
    ROW,
    TEXTBOX,
    as_frame,
    typed_text,
)
from definitive._workspace import Workspace
from definitive.values import UNDEFINED
from definitive.values._kinds import MAX_NAME, weight

SIZE = 500.0
_MARGIN = 10.0
_MOST_PANES, _LONGEST_TEXT = 2_000, 10_000
# All that one picture may hold, in items of figures and characters of SVG. The rest is left out.
_ROOM = 2_000_000
_COST_OF_AN_ELEMENT, _COST_OF_AN_ITEM, _COST_OF_A_LETTER = 100, 4, 20
_FARTHEST = 1e100
_ANCHORS = {2: ("end", 1.0), 3: ("middle", 0.5)}
# Any name can be given any value. What makes no sense as a window or a figure is left undrawn.
_NONSENSE = (TypeError, ValueError, LookupError, ArithmeticError, RecursionError)


class Pane(NamedTuple):
    """One box of a window, in pixels. A window of text may have several."""

    window: dict[str, Any]
    number: int
    x: float
    y: float
    width: float
    height: float


def render(
    graph: Workspace, *, cropped: bool = False, hidden: Collection[str] = ()
) -> Element | None:
    """The screen, or None if the model has none. `hidden` names observables to leave out."""
    if "screen" not in graph.nodes and not donald.declarations(graph):
        return None
    return _Screen(graph, hidden).svg(cropped)


class _Screen:
    def __init__(self, graph: Workspace, hidden: Collection[str]) -> None:
        self._graph, self._hidden = graph, hidden
        # The observables of each viewport.
        self._figures: dict[str, list[str]] = defaultdict(list)
        for declared in donald.declarations(graph):
            if declared.type in FIGURES and declared.type != "openshape":
                self._figures[declared.viewport].append(observable(declared.path))
        self._room: float = _ROOM

    def _fits(self, cost: float) -> bool:
        self._room -= cost
        return self._room >= 0

    def _value(self, name: str) -> Any:
        node = self._graph.nodes.get(name)
        return UNDEFINED if node is None or name in self._hidden else node.value

    def svg(self, cropped: bool) -> Element | None:
        screen = self._value("screen")
        windows = screen[:_MOST_PANES] if isinstance(screen, list) else ()
        panes = list(islice((pane for window in windows for pane in _panes(window)), _MOST_PANES))
        shown = {pane.window["pict"] for pane in panes if pane.window["type"] == DONALD}
        # A viewport that no window shows would be out of sight. The first gets a window of its own.
        for viewport in self._figures:
            if viewport not in shown and (viewport == donald.FIRST_VIEWPORT or not panes):
                left = max((pane.x + pane.width + _MARGIN for pane in panes), default=0.0)
                own = {name: default for name, (_, default) in ATTRIBUTES.items()}
                own |= {"type": DONALD, "pict": viewport, "bgcolor": "white", "name": ""}
                panes.append(Pane(own, 1, left, 0.0, SIZE, SIZE))
        if not panes:
            return None
        left, top = (
            (min(getattr(pane, edge) for pane in panes) - _MARGIN for edge in "xy")
            if cropped
            else (0.0, 0.0)
        )
        right = max(pane.x + pane.width for pane in panes)
        bottom = max(pane.y + pane.height for pane in panes)
        width, height = (
            (right + _MARGIN - left, bottom + _MARGIN - top)
            if cropped
            else (max(right, SIZE), max(bottom, SIZE))
        )
        return element(
            "svg",
            element("rect", x=left, y=top, width=width, height=height, fill=GREY),
            # The first window is on top, so it is painted last.
            *reversed([self._pane(pane) for pane in panes]),
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"{left:g} {top:g} {width:g} {height:g}",
            width=width,
            height=height,
        )

    def _pane(self, pane: Pane) -> Element:
        window, _, x, y, width, height = pane
        edge, ink = float(window["border"]), colour(window["fgcolor"], "#000000")
        outside = {
            "x": x - edge,
            "y": y - edge,
            "width": width + 2 * edge,
            "height": height + 2 * edge,
        }
        border = element("rect", **outside, fill=colour(window["bdcolor"], "#000000"))
        inside = self._drawing(pane, ink) if window["type"] == DONALD else self._text(pane, ink)
        ground = element(
            "rect",
            width=width,
            height=height,
            fill=colour(window["bgcolor"], GREY),
            data_window=window["name"] or None,
        )
        # A nested svg clips what it holds.
        face = element(
            "svg", ground, *inside, x=x, y=y, width=width, height=height, overflow="hidden"
        )
        return element("g", *([border] if edge > 0 else []), face, data_input=_input(pane))

    def _drawing(self, pane: Pane, ink: str) -> Iterator[Element]:
        xmin, ymin, xmax, ymax = (pane.window[name] for name in ("xmin", "ymin", "xmax", "ymax"))

        def place(z: complex) -> complex:
            across, up = (z.real - xmin) / (xmax - xmin), (z.imag - ymin) / (ymax - ymin)
            return complex(across * pane.width, (1 - up) * pane.height)

        for name in self._figures.get(pane.window["pict"], ()):
            figure, drawn = self._value(name), []
            size = weight(figure, self._room / _COST_OF_AN_ITEM)
            if not self._fits(_COST_OF_AN_ELEMENT + size * _COST_OF_AN_ITEM):
                return
            with suppress(*_NONSENSE):
                for stroke in Pen(self._value("A" + name), ink, place).draw(figure):
                    if not self._fits(_COST_OF_AN_ELEMENT + len(stroke[1].get("points", ""))):
                        break
                    drawn.append(stroke)
                yield element("g", *drawn, data_figure=name)

    def _text(self, pane: Pane, ink: str) -> Iterator[Element]:
        window, face = pane.window, font(pane.window["font"])
        typed = self._value(typed_text(window["name"])) if window["type"] == TEXTBOX else None
        text = typed if isinstance(typed, str) else str(window["string"])
        text, size = text[:_LONGEST_TEXT], face["font_size"]
        if not self._fits(len(text) * _COST_OF_A_LETTER):
            return
        columns, rows = max(1, int(pane.width / (0.6 * size) + 0.01)), int(pane.height / size) + 1
        wrapped = (textwrap.wrap(line, columns) or [""] for line in text.split("\n"))
        anchor, across = _ANCHORS.get(int(window["alignment"]), ("start", 0.0))
        for row, line in enumerate([line for lines in wrapped for line in lines][:rows]):
            if not self._fits(_COST_OF_AN_ELEMENT):
                return
            y = size * (1.2 * row + 0.9)
            yield element(
                "text", line, x=across * pane.width, y=y, fill=ink, text_anchor=anchor, **face
            )


def _panes(value: Any) -> list[Pane]:
    with suppress(*_NONSENSE):
        window = dict(zip([*ATTRIBUTES, "name"], value, strict=True))
        for name, (kind, _) in ATTRIBUTES.items():
            if kind == "integer":
                _near(window[name])
            elif kind == "string" and not isinstance(window[name], str):
                return []
        panes = []
        boxes = [window["box"]] if window["type"] == DONALD else as_frame(window["frame"])
        for n, box in enumerate(boxes[:_MOST_PANES], start=1):
            x1, y1, x2, y2 = (_near(edge) for edge in box)
            if window["type"] == TEXTBOX:  # Its second corner is its size, in characters.
                panes.append(Pane(window, n, x1, y1, abs(x2) * COLUMN + 2, abs(y2) * ROW + 2))
            else:  # Both corners are inside.
                panes.append(
                    Pane(window, n, min(x1, x2), min(y1, y2), abs(x2 - x1) + 1, abs(y2 - y1) + 1)
                )
        return panes if isinstance(window["name"], str) and len(window["name"]) <= MAX_NAME else []
    return []


def _near(value: Any) -> float:
    """A number that stays finite through the sums of a layout."""
    if abs(number(value)) > _FARTHEST:
        raise OverflowError
    return float(value)


def _input(pane: Pane) -> str | None:
    """What a page needs to know to send this pane's events, if it takes any."""
    window = pane.window
    if not window["name"] or not (window["sensitive"] or window["type"] == TEXTBOX):
        return None
    limits = [window[name] for name in ("xmin", "ymax", "xmax", "ymin")]
    drawing = window["type"] == DONALD
    return json.dumps(
        {
            "window": window["name"],
            "suffix": "" if drawing else f"_{pane.number}",
            "senses": int(window["sensitive"]),
            "typed": typed_text(window["name"]) if window["type"] == TEXTBOX else None,
            "corners": limits if drawing else [0, 0, pane.width, pane.height],
        }
    )
