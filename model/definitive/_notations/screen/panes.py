"""Where a model's windows go: each display's, and those that DoNaLD's viewports get."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from definitive._notations.eden import DISPLAY
from definitive._notations.screen import donald
from definitive._notations.screen.donald_parser import FIGURES, observable
from definitive._notations.screen.figures import caption
from definitive._notations.screen.terms import number
from definitive._notations.screen.windows import (
    ATTRIBUTES,
    COLUMN,
    DONALD,
    MAIN,
    ROW,
    SIZE,
    TEXTBOX,
    as_frame,
)
from definitive._workspace import Workspace
from definitive.values import UNDEFINED
from definitive.values._kinds import MAX_NAME
from definitive.values._text import brief

MARGIN = 10.0
MOST_PANES, _MOST_DISPLAYS = 2_000, 20
_FARTHEST = 1e100
# Any name can be given any value. What makes no sense as a window or a figure is left undrawn.
NONSENSE = (TypeError, ValueError, LookupError, ArithmeticError, RecursionError)


class Pane(NamedTuple):
    """One box of a window, in pixels. A window of text may have several."""

    window: dict[str, Any]
    number: int
    x: float
    y: float
    width: float
    height: float


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


class Scene:
    """What there is to draw. The observables in `hidden` count as undefined."""

    def __init__(self, graph: Workspace, hidden: Collection[str] = ()) -> None:
        self._graph, self._hidden = graph, hidden
        # The observables of each viewport.
        self.figures: dict[str, list[str]] = defaultdict(list)
        for declared in donald.declarations(graph):
            if declared.type in FIGURES and declared.type != "openshape":
                self.figures[declared.viewport].append(observable(declared.path))
        records = (node for name, node in graph.nodes.items() if name.startswith(DISPLAY))
        opened = sorted((n for n in records if type(n.value) is str), key=lambda n: n.serial)
        # The observable that each display shows.
        self.displays: dict[str, str] = {MAIN: MAIN} | {
            node.name.removeprefix(DISPLAY): node.value for node in opened[:_MOST_DISPLAYS]
        }

    def value(self, name: str) -> Any:
        node = self._graph.nodes.get(name)
        return UNDEFINED if node is None or name in self._hidden else node.value

    def windows(self, display: str) -> list[Any]:
        windows = self.value(self.displays[display])
        return windows[:MOST_PANES] if isinstance(windows, list) else []

    def arranged(self, *, cropped: bool) -> tuple[list[Pane], list[Box]]:
        """The panes, topmost first, and the ground of each display, from left to right."""
        each, room = {}, MOST_PANES
        for display in self.displays:
            found = (pane for window in self.windows(display) for pane in _drawable(window))
            each[display] = list(islice(found, room))
            room -= len(each[display])
        panes = self._with_viewports(each.pop(MAIN), [p for ps in each.values() for p in ps])
        grounds = []
        if panes:
            grounds.append(_around(panes, MARGIN) if cropped else self._ground(MAIN, panes))
        for display, own in each.items():
            last = grounds[-1] if grounds else Box(-MARGIN, 0.0, 0.0, 0.0)
            x, y = last.x + last.width + MARGIN, last.y
            # It grows to the left and upwards too, or a window would lie over its neighbour.
            left, top = min([0.0, *(p.x for p in own)]), min([0.0, *(p.y for p in own)])
            _, _, width, height = self._ground(display, own)
            grounds.append(Box(x, y, width - left, height - top))
            panes += [pane._replace(x=pane.x + x - left, y=pane.y + y - top) for pane in own]
        return panes, grounds

    def _with_viewports(self, panes: list[Pane], others: list[Pane]) -> list[Pane]:
        """A viewport that no window shows would be out of sight. The first gets a window."""
        shown = {p.window["pict"] for p in (*panes, *others) if p.window["type"] == DONALD}
        for viewport in self.figures:
            if viewport not in shown and (viewport == donald.FIRST_VIEWPORT or not panes + others):
                left = max((pane.x + pane.width + MARGIN for pane in panes), default=0.0)
                own = {name: default for name, (_, default) in ATTRIBUTES.items()}
                own |= {"type": DONALD, "pict": viewport, "bgcolor": "white", "name": ""}
                panes.append(Pane(own, 1, left, 0.0, float(SIZE), float(SIZE)))
        return panes

    def _ground(self, display: str, panes: list[Pane]) -> Box:
        """The background of a display: its own size, or larger if its windows need that."""
        width = max([self._side(f"{display}_width"), *(pane.x + pane.width for pane in panes)])
        height = max([self._side(f"{display}_height"), *(pane.y + pane.height for pane in panes)])
        return Box(0.0, 0.0, width, height)

    def _side(self, name: str) -> float:
        with suppress(*NONSENSE):
            return max(1.0, _near(self.value(name)))
        return float(SIZE)


def _around(panes: list[Pane], margin: float) -> Box:
    left, top = min(pane.x for pane in panes), min(pane.y for pane in panes)
    right, bottom = max(p.x + p.width for p in panes), max(p.y + p.height for p in panes)
    return Box(left - margin, top - margin, right - left + 2 * margin, bottom - top + 2 * margin)


def _drawable(value: Any) -> list[Pane]:
    with suppress(*NONSENSE):
        return panes_of(value)
    return []


def panes_of(value: Any) -> list[Pane]:
    """Raises one of NONSENSE if this is no window that can be drawn."""
    if not isinstance(value, list | tuple) or len(value) != len(ATTRIBUTES) + 1:
        raise TypeError(f"a window is needed, not {brief(value, 40)}")
    window = dict(zip([*ATTRIBUTES, "name"], value, strict=True))
    if type(window["string"]) in (int, float):
        window["string"] = caption(window["string"])
    for name, (kind, _) in ATTRIBUTES.items():
        if kind == "integer":
            _near(window[name])
        elif kind == "string" and not isinstance(window[name], str):
            raise TypeError(f"its {name} must be a string, not {brief(window[name], 40)}")
    if not isinstance(window["name"], str) or len(window["name"]) > MAX_NAME:
        raise TypeError("its last item must be its name")
    for axis in "xy" if window["type"] == DONALD else "":
        if window[f"{axis}min"] == window[f"{axis}max"]:
            raise ValueError(f"its {axis}min and {axis}max are equal")
    panes = []
    boxes = [window["box"]] if window["type"] == DONALD else as_frame(window["frame"])
    for n, box in enumerate(boxes[:MOST_PANES], start=1):
        x1, y1, x2, y2 = (_near(edge) for edge in box)
        if window["type"] == TEXTBOX:  # Its second corner is its size, in characters.
            panes.append(Pane(window, n, x1, y1, abs(x2) * COLUMN + 2, abs(y2) * ROW + 2))
        else:  # Both corners are inside.
            panes.append(
                Pane(window, n, min(x1, x2), min(y1, y2), abs(x2 - x1) + 1, abs(y2 - y1) + 1)
            )
    return panes


def _near(value: Any) -> float:
    """A number that stays finite through the sums of a layout."""
    if abs(number(value)) > _FARTHEST:
        raise OverflowError("a number is too large")
    return float(value)
