"""Reading and changing whatever a pointer points at. Every assignment goes through one."""

from __future__ import annotations

import re
from typing import Any

from definitive._limits.limits import require_name
from definitive._notations.eden.machine import Machine
from definitive._notations.eden.operators import with_element
from definitive._notations.eden.values import EdenError, Pointer, a_type
from definitive.values import UNDEFINED

_SHALLOW = 4


def as_pointer(value: Any) -> Pointer:
    if type(value) is not Pointer:
        raise EdenError(f"* needs a pointer, not {a_type(value)}. Make one with &name.")
    return value


def as_name(value: Any) -> str:
    if not isinstance(value, str) or not value:
        raise EdenError(f"Backticks need a name in a string, not {a_type(value)}. Give them one.")
    return require_name(re.sub(r"^~(?=[A-Za-z_])", "", value))


def indexed(pointer: Pointer, index: Any) -> Pointer:
    if type(index) is not int:
        raise EdenError(f"An index must be an int, not {a_type(index)}. Convert it with int.")
    return Pointer(pointer.name, (*pointer.indexes, index), pointer.frame)


def _whole(machine: Machine, pointer: Pointer) -> Any:
    if pointer.frame is None:
        return machine.read(pointer.name)
    return pointer.frame.locals.get(pointer.name, UNDEFINED)


def fetch(machine: Machine, pointer: Pointer) -> Any:
    value = _whole(machine, pointer)
    for index in pointer.indexes:
        value = machine.element(value, index)
    return value


def put(machine: Machine, pointer: Pointer, value: Any) -> None:
    if pointer.indexes:
        value = with_element(machine.meter, _whole(machine, pointer), pointer.indexes, value)
        if len(pointer.indexes) > _SHALLOW:  # Small steps could otherwise nest it without end.
            machine.meter.weigh(value)
    if pointer.frame is None:
        machine.assign(pointer.name, value)
    else:
        pointer.frame.locals[pointer.name] = value
