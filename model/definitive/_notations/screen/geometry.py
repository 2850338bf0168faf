"""DoNaLD's figures and what can be done with them. A figure is a list that starts with its tag."""

from __future__ import annotations

import cmath
import math
from collections.abc import Callable
from typing import Any, TypeAlias

from definitive._notations.eden.values import Char
from definitive._notations.screen.terms import number

Figure: TypeAlias = list[Any]

POINT, POLAR, LINE, ARC, CIRCLE, RECTANGLE, ELLIPSE, LABEL, GROUP, SHAPE = map(Char, "CPLUEGQTOS")
_NEAR = 1e-9


def at(point: Figure) -> complex:
    """A point as a complex number, which makes the geometry short."""
    tag, first, second = point
    if tag not in (POINT, POLAR):
        raise TypeError("a point is needed")
    return (complex if tag == POINT else cmath.rect)(number(first), number(second))


def point(z: complex) -> Figure:
    # Rounded, so that a quarter turn gives 0 and not 6e-17.
    return [POINT, round(z.real, 9) + 0.0, round(z.imag, 9) + 0.0]


def combined(operation: Callable[[Any, Any], Any], p: Figure, q: Figure) -> Figure:
    """The sum or the difference of two points."""
    return _as_whole_as(point(operation(at(p), at(q))), *p[1:], *q[1:])


def times(p: Figure, k: float) -> Figure:
    return _as_whole_as(point(at(p) * number(k)), *p[1:], k)


def _as_whole_as(result: Figure, *numbers: float) -> Figure:
    """The point with ints in it, if it was made from ints. A label then shows no decimals."""
    is_whole = all(type(n) is int for n in numbers) and all(n.is_integer() for n in result[1:])
    return [POINT, *map(int, result[1:])] if is_whole else result


def _ends(line: Figure) -> tuple[complex, complex]:
    return at(line[1]), at(line[2])


def _cross(u: complex, v: complex) -> float:
    return (u.conjugate() * v).imag


def midpoint(line: Figure) -> Figure:
    return point(sum(_ends(line)) / 2)


def intersect(one: Figure, other: Figure) -> Figure:
    """Where the two lines meet, extended if need be."""
    (p, q), (r, s) = _ends(one), _ends(other)
    if abs(_cross(q - p, s - r)) < _NEAR:
        raise ValueError("these lines are parallel")
    return point(p + (q - p) * _cross(r - p, s - r) / _cross(q - p, s - r))


def _foot(z: complex, line: Figure) -> complex:
    p, q = _ends(line)
    return p + (q - p) * ((z - p) / (q - p)).real


def perpend(start: Figure, line: Figure) -> Figure:
    return [LINE, start, point(_foot(at(start), line))]


def colinear(p: Figure, q: Figure, r: Figure) -> int:
    return int(abs(_cross(at(q) - at(p), at(r) - at(p))) < 1e-6)


def incident(line: Figure, on: Figure) -> int:
    (p, q), z = _ends(line), at(on)
    return int(colinear(line[1], line[2], on) and ((z - p) * (z - q).conjugate()).real <= 1e-6)


def intersects(one: Figure, other: Figure) -> int:
    """Whether the two lines touch, without being extended."""
    (p, q), (r, s) = _ends(one), _ends(other)
    straddles = (
        _cross(q - p, r - p) * _cross(q - p, s - p)
        < 0
        > _cross(s - r, p - r) * _cross(s - r, q - r)
    )
    touches = any(
        incident(line, end) for line, rest in ((one, other), (other, one)) for end in rest[1:]
    )
    return int(straddles or touches)


def includes(circle: Figure, inside: Figure) -> int:
    return int(abs(at(inside) - at(circle[1])) <= circle[2])


def trans(figure: Figure, dx: float, dy: float) -> Figure:
    return _mapped(figure, lambda z: z + complex(dx, dy))


def scalexy(figure: Figure, kx: float, ky: float) -> Figure:
    return _mapped(figure, lambda z: complex(z.real * number(kx), z.imag * number(ky)))


def rot(figure: Figure, centre: Figure, radians: float) -> Figure:
    return _mapped(figure, lambda z: at(centre) + (z - at(centre)) * cmath.rect(1, radians))


def reflect(figure: Figure, mirror: Figure) -> Figure:
    return _mapped(figure, lambda z: 2 * _foot(z, mirror) - z)


def _mapped(figure: Figure, move: Callable[[complex], complex]) -> Figure:
    """The image of a figure under an affine map."""
    if type(figure) is not list:
        raise TypeError("a figure is needed")
    tag, *parts = figure
    across, up = move(1) - move(0), move(1j) - move(0)
    if tag in (POINT, POLAR):
        return point(move(at(figure)))
    if tag in (GROUP, SHAPE):
        return [SHAPE, *(_mapped(part, move) for part in parts)]
    if tag == ARC:  # A mirror turns clockwise into anticlockwise.
        ends = [_mapped(end, move) for end in parts[:2]]
        return [ARC, *(ends if _cross(across, up) >= 0 else ends[::-1]), parts[2]]
    if tag == CIRCLE:
        centre, radius = move(at(parts[0])), number(parts[1])
        if math.isclose(abs(across), abs(up)):
            return [CIRCLE, point(centre), round(radius * abs(across), 9)]
        return [ELLIPSE, *map(point, (centre, centre + radius * across, centre + radius * up))]
    if tag == RECTANGLE and abs(across.real * across.imag) > _NEAR:  # It is no longer upright.
        p, q = _ends(figure)
        corners = [point(move(z)) for z in (p, complex(q.real, p.imag), q, complex(p.real, q.imag))]
        return [SHAPE, *([LINE, corners[n - 1], corners[n]] for n in range(4))]
    return [tag, *(_mapped(part, move) if isinstance(part, list) else part for part in parts)]
