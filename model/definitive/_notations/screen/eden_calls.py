"""What Scout and DoNaLD add to EDEN's built-ins: defaults, displays and figures."""

from __future__ import annotations

import cmath
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from definitive._limits.limits import require_name
from definitive._notations.eden import DISPLAY
from definitive._notations.eden.builtins import as_builtins, need
from definitive._notations.eden.calls import CALLS
from definitive._notations.eden.machine import NAMES, Machine, new_function
from definitive._notations.eden.operators import number
from definitive._notations.eden.values import EdenError, Function, Pointer
from definitive._notations.screen import geometry
from definitive._notations.screen.donald_parser import FUNCTIONS, part_of, tagged
from definitive._notations.screen.geometry import at, point
from definitive._notations.screen.terms import has_gap
from definitive._notations.screen.windows import DEFAULTS, MAIN
from definitive.errors import ScriptError
from definitive.values import UNDEFINED

NAMES.update(DEFAULTS)


# Scout's displays


def _open_display(machine: Machine, name: Any, width: Any = None, height: Any = None) -> None:
    machine.side_effect()
    name = require_name(str(need(name, str, "OpenDisplay")))
    if name != MAIN and not machine.graph.given(DISPLAY + name):
        machine.model.store(DISPLAY + name, "")
    for side, size in (("width", width), ("height", height)):
        if size is not None:
            machine.assign(f"{name}_{side}", number(size, "OpenDisplay"))
        elif machine.read(f"{name}_{side}") is UNDEFINED:
            machine.assign(f"{name}_{side}", machine.read(f"DF{side}"))


def _display_screen(machine: Machine, display: Any, name: Any = MAIN) -> None:
    if type(display) is not Pointer:
        raise EdenError('DisplayScreen needs a pointer. Write DisplayScreen(&display, "name").')
    if display.frame or display.indexes:
        raise EdenError("DisplayScreen shows a whole global. Give the display a name of its own.")
    _open_display(machine, need(name, str, "DisplayScreen"))
    machine.model.store(DISPLAY + name, display.name)


CALLS.update(as_builtins({"OpenDisplay": _open_display, "DisplayScreen": _display_screen}))


# DoNaLD's figures


def _figure(name: str, function: Callable[..., Any], kinds: list[str]) -> Function:
    def run(machine: Machine, arguments: list[Any]) -> Any:
        usage = f"Write {name}({', '.join(kinds)})."
        if len(arguments) != len(kinds):
            raise EdenError(f"{name} was given {len(arguments)} arguments. {usage}")
        try:
            return machine.meter.check(function(*arguments))
        except (TypeError, ValueError, LookupError, ArithmeticError) as error:
            if isinstance(error, ScriptError):
                raise
            if has_gap(arguments):
                return UNDEFINED
            raise EdenError(f"{name} has no answer for that: {error}. {usage}") from None

    return new_function("func", name, None, run)


_FIGURES: dict[str, tuple[Callable[..., Any], list[str]]] = {
    **{
        name: (function, ["figure" if "line" in kinds[1:] else kinds[0] for kinds in wanted])
        for name, (_, wanted, function) in FUNCTIONS.items()
        if name not in NAMES
    },
    # What DoNaLD itself writes with brackets, operators and selectors.
    "cart": (tagged(geometry.POINT), ["x", "y"]),
    "polar": (tagged(geometry.POLAR), ["radius", "angle"]),
    "line": (tagged(geometry.LINE), ["point", "point"]),
    "arc": (tagged(geometry.ARC), ["point", "point", "degrees"]),
    "vector_add": (partial(geometry.combined, operator.add), ["point", "point"]),
    "vector_sub": (partial(geometry.combined, operator.sub), ["point", "point"]),
    "scalar_mult": (geometry.times, ["point", "real"]),
    "scalar_div": (lambda p, k: point(at(p) / k), ["point", "real"]),
    "polar_to_cart": (lambda p: point(at(p)), ["point"]),
    "cart_to_polar": (lambda p: [geometry.POLAR, *cmath.polar(at(p))], ["point"]),
    **{f"dot{which}": (partial(part_of, which=which), ["figure"]) for which in "12xy"},
}
CALLS.update({name: _figure(name, *row) for name, row in _FIGURES.items()})
