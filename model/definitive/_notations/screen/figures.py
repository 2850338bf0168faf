"""Drawing DoNaLD's figures in a window."""

from __future__ import annotations

import cmath
import math
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

from definitive._notations.screen import geometry
from definitive._notations.screen.geometry import Figure, at
from definitive._notations.screen.svg import Element, colour, element, font
from definitive._notations.screen.terms import has_gap, number
from definitive.values._text import beginning

_DASHES = {"dashed": "6 4", "dotted": "1 3"}
_PIECES_OF_A_CURVE = 48
_LONGEST_TEXT = 1_000


class Pen:
    """Draws figures with one string of attributes. `place` maps a drawing's points to pixels."""

    def __init__(self, attributes: Any, ink: str, place: Callable[[complex], complex]) -> None:
        written = attributes[:_LONGEST_TEXT] if isinstance(attributes, str) else ""
        pairs = (pair.partition("=") for pair in written.split(","))
        self._style = style = {key.strip(): value.strip() for key, _, value in pairs}
        self._place = place
        self._ink = colour(style.get("color"), ink)
        self._outline = colour(style.get("outlinecolor"), ink)
        width = style.get("linewidth", "1")[:3].partition(".")[0]
        self._width = max(1, int(width)) if width.isdecimal() else 1

    def draw(self, figure: Figure) -> Iterator[Element]:
        tag, *parts = figure
        match tag:
            case geometry.SHAPE if self._style.get("fill") == "solid" and _is_ring(parts):
                yield self._closed([at(line[1]) for line in parts])
            case geometry.SHAPE | geometry.GROUP:
                for part in parts:
                    yield from self.draw(part)
            case geometry.POINT | geometry.POLAR:
                z = self._place(at(figure))
                yield element(
                    "circle", cx=z.real, cy=z.imag, r=1.0 + self._width / 2, fill=self._ink
                )
            case geometry.LABEL:
                z, face = self._place(at(parts[1])), font(self._style.get("font", "helvetica 10"))
                middle = {"text_anchor": "middle", "dominant_baseline": "central"}
                yield element(
                    "text", caption(parts[0]), x=z.real, y=z.imag, fill=self._ink, **middle, **face
                )
            case geometry.LINE:
                yield from self._open([at(parts[0]), at(parts[1])])
            case geometry.ARC:
                yield from self._open(_arc(at(parts[0]), at(parts[1]), math.radians(parts[2])))
            case geometry.RECTANGLE:
                p, q = at(parts[0]), at(parts[1])
                yield self._closed([p, complex(q.real, p.imag), q, complex(p.real, q.imag)])
            case geometry.CIRCLE:
                yield self._closed(_ellipse(at(parts[0]), number(parts[1]), parts[1] * 1j))
            case geometry.ELLIPSE:
                centre = at(parts[0])
                yield self._closed(_ellipse(centre, at(parts[1]) - centre, at(parts[2]) - centre))
            case _:
                raise ValueError("a figure is needed")

    def check(self, figure: Figure) -> None:
        """Raise whatever drawing it would."""
        deque(self.draw(figure), maxlen=0)

    def _stroke(self, tag: str, pixels: list[complex], stroke: str, fill: str) -> Element:
        return element(
            tag,
            points=" ".join(f"{round(z.real, 2):g},{round(z.imag, 2):g}" for z in pixels),
            stroke=stroke,
            fill=fill,
            stroke_width=self._width,
            stroke_dasharray=_DASHES.get(self._style.get("linestyle", "")),
        )

    def _closed(self, points: list[complex]) -> Element:
        fill = self._ink if self._style.get("fill") == "solid" else "none"
        return self._stroke("polygon", list(map(self._place, points)), self._outline, fill)

    def _open(self, points: list[complex]) -> Iterator[Element]:
        pixels = list(map(self._place, points))
        yield self._stroke("polyline", pixels, self._ink, "none")
        for end, (tip, behind) in (("first", pixels[:2]), ("last", pixels[:-3:-1])):
            if self._style.get("arrow") in (end, "both") and tip != behind:
                back = (behind - tip) / abs(behind - tip) * (8 + self._width)
                head = [tip, tip + back * (1 + 0.4j), tip + back * (1 - 0.4j)]
                yield self._stroke("polygon", head, self._ink, self._ink)


def caption(value: Any) -> str:
    """A real has six decimals, as from EDEN's `str`."""
    if has_gap(value):
        raise TypeError("its text is undefined")
    if isinstance(value, float):
        return f"{value:f}"
    if type(value) is list:
        items = (f'"{v}"' if type(v) is str else caption(v) for v in value[:_LONGEST_TEXT])
        return f"[{','.join(items)}]"[:_LONGEST_TEXT]
    return (value if isinstance(value, str) else beginning(value, _LONGEST_TEXT))[:_LONGEST_TEXT]


def _is_ring(parts: list[Figure]) -> bool:
    """Whether these are lines joined end to end, as a rectangle's are once it has been turned."""
    lines = len(parts) > 2 and all(part[0] == geometry.LINE for part in parts)
    return lines and all(parts[n - 1][2] == line[1] for n, line in enumerate(parts))


def _ellipse(centre: complex, one: complex, other: complex) -> list[complex]:
    turns = (cmath.rect(1, math.tau * n / _PIECES_OF_A_CURVE) for n in range(_PIECES_OF_A_CURVE))
    return [centre + one * turn.real + other * turn.imag for turn in turns]


def _arc(start: complex, end: complex, clockwise: float) -> list[complex]:
    turn = cmath.rect(1, -clockwise)
    if abs(turn - 1) < 1e-9:
        return [start, end]
    centre = (end - start * turn) / (1 - turn)
    steps = range(_PIECES_OF_A_CURVE + 1)
    return [centre + (start - centre) * cmath.rect(1, -clockwise * n / steps[-1]) for n in steps]
