"""The functions that EDEN starts with. A script may declare its own in place of any."""

from __future__ import annotations

import inspect
import math
import os
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from definitive._notations.eden.machine import NAMES, Machine, new_function
from definitive._notations.eden.operators import BINARY, number, whole
from definitive._notations.eden.values import (
    Char,
    EdenError,
    Function,
    Pointer,
    a_type,
    printed,
    type_name,
)
from definitive._notations.run import Run
from definitive.errors import ScriptError
from definitive.values import UNDEFINED

_LONGEST_MESSAGE = 2_000
_LEADING_INT = re.compile(r"\s*[-+]?\d{1,3000}", re.ASCII)
_LEADING_FLOAT = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)


def as_builtins(table: dict[str, Callable[..., Any]]) -> dict[str, Function]:
    """Each is given the machine and then the arguments. A wrong call is told their names."""
    return {name: _as_builtin(name, function) for name, function in table.items()}


def _as_builtin(name: str, function: Callable[..., Any]) -> Function:
    parameters = list(inspect.signature(function).parameters.values())[1:]
    named = [p for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD]
    fewest = sum(parameter.default is parameter.empty for parameter in named)
    most = len(named) if len(named) == len(parameters) else math.inf

    def run(machine: Machine, arguments: list[Any]) -> Any:
        if not fewest <= len(arguments) <= most:
            wanted = ", ".join(parameter.name for parameter in named)
            raise EdenError(f"{name} was given {len(arguments)} arguments. Write {name}({wanted}).")
        try:
            result = function(machine, *arguments)
        except (ArithmeticError, ValueError) as error:
            if isinstance(error, ScriptError):
                raise
            raise EdenError(f"{name} has no answer for that. Check the range first.") from None
        return UNDEFINED if result is None else result

    return new_function("func", name, None, run)


def need(value: Any, kind: type, use: str) -> Any:
    if not isinstance(value, kind):
        wanted = {str: "a string", list: "a list", Pointer: "a pointer, such as &x"}[kind]
        raise EdenError(f"{use} needs {wanted}, not {a_type(value)}. Give it one.")
    return value


# Printing and converting


def _write(machine: Machine, *values: Any) -> None:
    for value in machine.meter.each(values):
        machine.write(printed(machine.meter, value))


def _converted(kind: type, leading: re.Pattern[str], machine: Machine, x: Any) -> Any:
    if type(x) is str:
        return kind(found[0] if (found := leading.match(x)) else 0)
    return kind(number(x, "int")) if type(x) in (int, float, Char) else UNDEFINED


def _char(machine: Machine, x: Any) -> Any:
    if isinstance(x, str):
        return Char(x[:1] or "\0")
    return Char(chr(int(x))) if type(x) in (int, float) else UNDEFINED


def _rgb2color(machine: Machine, red: Any, green: Any, blue: Any) -> str:
    levels = (min(max(int(number(level, "rgb2color")), 0), 255) for level in (red, green, blue))
    return "#" + bytes(levels).hex()


# Strings and lists


def _part(kind: type, padding: Any, use: str, machine: Machine, x: Any, i: Any, j: Any) -> Any:
    first, last = whole(i, use), whole(j, use)
    if first < 1:
        raise EdenError(f"{use} cannot start at {first}. Count from 1.")
    machine.meter.require("size", last - first)
    part = need(x, kind, use)[first - 1 : max(last, 0)]
    return machine.meter.check(part + padding * (last - first + 1 - len(part)))


def _joined(empty: Any, use: str, machine: Machine, *parts: Any) -> Any:
    joined = empty
    for part in parts:
        joined = BINARY["//"](machine.meter, joined, need(part, type(empty), use))
    return joined


def _array(machine: Machine, n: Any, value: Any = UNDEFINED) -> list[Any]:
    machine.meter.require("size", whole(n, "array") * machine.meter.weigh([value]))
    return machine.meter.check([value] * whole(n, "array"))


# Numbers


def _real(name: str, machine: Machine, x: Any) -> float:
    return float(getattr(math, name)(number(x, name)))


def _items(machine: Machine, values: tuple[Any, ...]) -> list[Any]:
    """Several numbers, or one list of them."""
    items = values[0] if len(values) == 1 and type(values[0]) is list else values
    return list(map(machine.native, machine.meter.paced(items)))


def _extreme(mark: str, machine: Machine, *values: Any) -> Any:
    best, *others = _items(machine, values) or [UNDEFINED]
    for item in machine.meter.each(others):
        if BINARY[mark](machine.meter, item, best) == 1:
            best = item
    return best


def _total(machine: Machine, *values: Any) -> Any:
    items = _items(machine, values)
    numbers = all(type(item) in (int, float) for item in items)
    return machine.meter.check(sum(machine.meter.paced(items))) if numbers else UNDEFINED


def _average(machine: Machine, *values: Any) -> Any:
    total = _total(machine, *values)
    return total if total is UNDEFINED else total / len(_items(machine, values))


def _round(machine: Machine, x: Any) -> Any:
    return x if x is UNDEFINED or type(x) is int else math.floor(number(x, "round") + 0.5)


def _to_multiple(sign: int, use: str, machine: Machine, x: Any, multiple: Any = 1) -> Any:
    if x is UNDEFINED or multiple is UNDEFINED:
        return UNDEFINED
    step = number(multiple, use)
    return machine.meter.check(sign * int(sign * number(x, use) // step) * step)


def _rand(machine: Machine) -> int:
    machine.side_effect()
    return machine.chance.getrandbits(31)


def _srand(machine: Machine, seed: Any) -> None:
    machine.side_effect()
    machine.chance.seed(whole(seed, "srand"))


# The model itself


def _todo(machine: Machine, text: Any) -> None:
    machine.side_effect()
    machine.agenda.postpone(
        partial(machine.unless_ended, machine.execute, str(need(text, str, "todo")))
    )


def _eager(machine: Machine) -> None:
    machine.side_effect()
    machine.agenda.flush()
    machine.settle()


def _touch(machine: Machine, *pointers: Any) -> None:
    machine.side_effect()
    for pointer in pointers:
        if node := machine.graph.nodes.get(need(pointer, Pointer, "touch").name):
            machine.agenda.announce(node)
    machine.settle()


def _forget(machine: Machine, name: Any) -> int:
    return machine.forget(
        name.name if isinstance(name, Pointer) else str(need(name, str, "forget")).removeprefix("~")
    )


def _error(machine: Machine, message: Any) -> None:
    raise EdenError(printed(machine.meter, message)[:_LONGEST_MESSAGE])


def _include(machine: Machine, file: Any) -> None:
    machine.side_effect()
    run = machine.graph.console
    if not isinstance(run, Run) or run.read_file is None or run.file is None:
        raise EdenError("Only a script that was loaded from a file can include one. Paste it in.")
    path = os.path.join(os.path.dirname(run.file), need(file, str, "include"))
    try:
        text = run.read_file(path)
    except OSError as error:
        raise EdenError(f"{path} cannot be read: {error.strerror}. Check its name.") from None
    machine.model.run_within(text, "eden", path)


_REALS = ("sqrt", "exp", "log", "log10", "sin", "cos", "tan", "asin", "acos", "atan")
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "write": _write,
    "writeln": lambda machine, *values: _write(machine, *values, "\n"),
    "type": lambda machine, x: type_name(x),
    "str": lambda machine, x: machine.meter.check(printed(machine.meter, x, "f")),
    "int": partial(_converted, int, _LEADING_INT),
    "float": partial(_converted, float, _LEADING_FLOAT),
    "char": _char,
    "rgb2color": _rgb2color,
    "substr": partial(_part, str, " ", "substr"),
    "sublist": partial(_part, list, [UNDEFINED], "sublist"),
    "strcat": partial(_joined, "", "strcat"),
    "listcat": partial(_joined, [], "listcat"),
    "array": _array,
    "apply": lambda machine, function, arguments: machine.call(
        function, need(arguments, list, "apply")
    ),
    **{name: partial(_real, name) for name in _REALS},
    "pow": lambda machine, x, y: math.pow(number(x, "pow"), number(y, "pow")),
    "atan2": lambda machine, x, y: math.atan2(number(x, "atan2"), number(y, "atan2")),
    "max": partial(_extreme, ">"),
    "min": partial(_extreme, "<"),
    "sum": _total,
    "average": _average,
    "abs": lambda machine, x: x if x is UNDEFINED else abs(number(x, "abs")),
    "round": _round,
    "floor": partial(_to_multiple, 1, "floor"),
    "ceiling": partial(_to_multiple, -1, "ceiling"),
    "rand": _rand,
    "srand": _srand,
    "execute": lambda machine, text: machine.execute(str(need(text, str, "execute"))),
    "todo": _todo,
    "eager": _eager,
    "touch": _touch,
    "forget": _forget,
    "nameof": lambda machine, pointer: str(need(pointer, Pointer, "nameof").name),
    "error": _error,
    "include": _include,
}
NAMES.update(as_builtins(_FUNCTIONS))
