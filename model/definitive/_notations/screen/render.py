"""A model's screen as SVG. The workbench, notebooks and `definitive run --svg` all show this."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Collection, Iterator
from contextlib import suppress

from definitive._notations.eden import DISPLAY
from definitive._notations.screen.donald_parser import DECLARED
from definitive._notations.screen.figures import Pen
from definitive._notations.screen.panes import NONSENSE, Box, Pane, Scene
from definitive._notations.screen.svg import Element, colour, element, font
from definitive._notations.screen.windows import DONALD, GREY, MAIN, TEXTBOX, typed_text
from definitive._workspace import Workspace
from definitive.values._kinds import weight

_LONGEST_TEXT = 10_000
# All that one picture may hold, in items of figures and characters of SVG. The rest is left out.
_ROOM = 2_000_000
_COST_OF_AN_ELEMENT, _COST_OF_AN_ITEM, _COST_OF_A_LETTER = 100, 4, 20
_ANCHORS = {2: ("end", 1.0), 3: ("middle", 0.5)}
# For each band of a border, from the outside in: whether its top and left catch the light.
_RELIEFS = {"raised": [True], "sunken": [False], "ridge": [True, False], "groove": [False, True]}


def has_a_screen(graph: Workspace) -> bool:
    return MAIN in graph.nodes or any(name.startswith((DECLARED, DISPLAY)) for name in graph.nodes)


def render(
    graph: Workspace, *, cropped: bool = False, hidden: Collection[str] = ()
) -> Element | None:
    """The screen, or None if the model has none. `hidden` names observables to leave out."""
    return _Screen(Scene(graph, hidden)).svg(cropped) if has_a_screen(graph) else None


class _Screen:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._value = scene, scene.value
        self._room: float = _ROOM

    def _fits(self, cost: float) -> bool:
        self._room -= cost
        return self._room >= 0

    def svg(self, cropped: bool) -> Element | None:
        panes, grounds = self._scene.arranged(cropped=cropped)
        if not grounds:
            return None
        left, top = grounds[0].x, grounds[0].y
        width = grounds[-1].x + grounds[-1].width - left
        height = max(ground.height for ground in grounds)
        return element(
            "svg",
            *(element("rect", **ground._asdict(), fill=GREY) for ground in grounds),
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
        outside = Box(x - edge, y - edge, width + 2 * edge, height + 2 * edge)
        flat = element("rect", **outside._asdict(), fill=colour(window["bdcolor"], "#000000"))
        border = [flat, *_relief(window["relief"], outside, edge)] if edge > 0 else []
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
        return element("g", *border, face, data_input=_input(pane))

    def _drawing(self, pane: Pane, ink: str) -> Iterator[Element]:
        xmin, ymin, xmax, ymax = (pane.window[name] for name in ("xmin", "ymin", "xmax", "ymax"))

        def place(z: complex) -> complex:
            across, up = (z.real - xmin) / (xmax - xmin), (z.imag - ymin) / (ymax - ymin)
            return complex(across * pane.width, (1 - up) * pane.height)

        for name in self._scene.figures.get(pane.window["pict"], ()):
            figure, drawn = self._value(name), []
            size = weight(figure, self._room / _COST_OF_AN_ITEM)
            if not self._fits(_COST_OF_AN_ELEMENT + size * _COST_OF_AN_ITEM):
                return
            with suppress(*NONSENSE):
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


def _relief(style: str, outside: Box, edge: float) -> Iterator[Element]:
    """Light and shade over a border. As in Tk, the start of a style's name will do."""
    bands = next((b for name, b in _RELIEFS.items() if style and name.startswith(style)), [])
    x, y, width, height = outside
    for n, is_lit in enumerate(bands):
        outer, inner = edge * n / len(bands), edge * (n + 1) / len(bands)
        for is_top in (True, False):
            corners = []
            for inset in (outer, inner):
                left, top, right, low = x + inset, y + inset, x + width - inset, y + height - inset
                middle = (left, top) if is_top else (right, low)
                corners.append([(left, low), middle, (right, top)])
            points = " ".join(f"{px:g},{py:g}" for px, py in corners[0] + corners[1][::-1])
            shade = "#ffffff" if is_top == is_lit else "#000000"
            yield element("polygon", points=points, fill=shade, fill_opacity=0.6)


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
