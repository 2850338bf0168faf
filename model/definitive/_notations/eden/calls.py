"""Built-ins that exist only where they are called, since scripts use `line` or `time` as names."""

from __future__ import annotations

import re
import time
from typing import Any

from definitive._notations.eden.builtins import as_builtins, need
from definitive._notations.eden.machine import Machine
from definitive._notations.eden.operators import whole
from definitive._notations.eden.values import printed
from definitive._notations.run import Ended
from definitive.values import UNDEFINED


def _exit(machine: Machine, status: Any = 0) -> None:
    machine.side_effect()
    machine.graph.console.end(whole(status, "exit") % 256)
    raise Ended


def _macro(machine: Machine, pattern: Any, *parts: Any) -> Any:
    """?1 to ?9 stand for the parts. Before any other character, a question mark is dropped."""
    if pattern is UNDEFINED:
        return pattern
    texts = {str(n): printed(machine.meter, part, "f") for n, part in enumerate(parts[:9], 1)}
    pieces = re.split(r"\?(.)", need(pattern, str, "macro"), flags=re.DOTALL)
    pieces[1::2] = [texts.get(mark, mark) for mark in pieces[1::2]]
    machine.meter.require("size", sum(map(len, pieces)))
    return machine.meter.check("".join(pieces))


CALLS = as_builtins(
    {
        "exit": _exit,
        "time": lambda machine: int(time.time()),
        "ftime": lambda machine: list(divmod(int(time.time() * 1000), 1000)),
        "macro": _macro,
    }
)
