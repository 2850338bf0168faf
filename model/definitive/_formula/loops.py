"""The formulas of some columns as one loop. For `opening is prev(closing, amount)` and
`closing is opening * growth`, it is in essence:

    for row in rows:
        v0 = p1 if row else s0
        c0.append(v0)
        v1 = v0 * s1
        c1.append(v1)
        p1 = v1
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from definitive._formula.cells import Memo
from definitive._formula.code import IS_SMALL_INTEGER, function_of, helper, listed, numbered
from definitive._formula.formula import Formula
from definitive.errors import LimitError

_VARIABLE = re.compile(r"\b([skmcvp])(\d+)\b")
# Python's compiler lets no other thread run, so it is given no more than this at once.
_MOST_CHARACTERS = 200_000
# How much of its code a loop may run between two looks at the clock.
_CHARACTERS_BETWEEN_LOOKS = 1_000_000

# One cell. `t0` is the column's `Progress`, and `o0` has its overrides.
_CELL = """\
try:
 v{n} = o{n}[row] if o{n} and row in o{n} else {code}
 if {is_unusual}: v{n} = t{n}.accept(row, v{n})
except Exception as error:
 v{n} = t{n}.fail(row, error)
c{n}.append(v{n})"""


@dataclass(frozen=True, slots=True)
class CompiledLoop:
    # It takes the meter, the rows' numbers, the values of `sources`, the cells of `columns`, and
    # the progress of each column that it works out.
    function: Callable[..., None]
    sources: list[str]
    # Those that it works out come first.
    columns: list[str]
    rows_between_looks: int


def compile_loop(formulas: Mapping[str, Formula], checked: Collection[str]) -> CompiledLoop:
    """The formulas are by column, in order. Each cell of a `checked` one must be accepted."""
    if sum(len(formula.text) for formula in formulas.values()) > _MOST_CHARACTERS:
        raise LimitError(
            f"{next(iter(formulas))} and the columns that it is worked out with have formulas of "
            f"more than {_MOST_CHARACTERS:,} characters in all. Shorten them."
        )
    read = (column for formula in formulas.values() for column in formula.facts.columns)
    places = {column: n for n, column in enumerate(dict.fromkeys([*formulas, *read]))}
    sources: list[str] = []
    constants: list[Any] = []
    body: list[str] = []
    memos = 0
    for n, (column, formula) in enumerate(formulas.items()):
        starts = {"s": len(sources), "k": len(constants), "m": memos}
        code = _renumbered(formula.code, starts, [places[c] for c in formula.facts.columns])
        is_unusual = f"type(v{n}) is not float and not ({IS_SMALL_INTEGER.format(f'v{n}')})"
        body += _CELL.format(n=n, code=code, is_unusual=column in checked or is_unusual).split("\n")
        sources += formula.names
        constants += formula.constants
        memos += formula.facts.memos
    above = sorted({n for letter, n in _VARIABLE.findall(listed(body)) if letter == "p"})
    others = range(len(formulas), len(places))
    cells = listed(["row", *(f"v{n}" for n in others)])
    lines = [
        f"{numbered('s', len(sources))} = sources",
        f"{numbered('c', len(places))} = columns",
        f"{numbered('t', len(formulas))} = progress",
        *(f"o{n} = t{n}.overrides" for n in range(len(formulas))),
        *(f"m{n} = {helper(Memo)}()" for n in range(memos)),
        *(f"p{n} = 0.0" for n in above),
        f"for {cells} in zip(rows, {listed([f'c{n}' for n in others])}):"
        if others
        else "for row in rows:",
        *(f" {line}" for line in body),
        *(f" p{n} = v{n}" for n in above),
    ]
    function = function_of("meter, rows, sources, columns, progress", lines, constants)
    stride = 1 + _CHARACTERS_BETWEEN_LOOKS // sum(map(len, body))
    return CompiledLoop(function, sources, [*places], stride)


def _renumbered(code: str, starts: dict[str, int], columns: list[int]) -> str:
    """Each formula numbers its variables from 0. In a loop, they must not clash."""

    def renumber(variable: re.Match[str]) -> str:
        letter, number = variable[1], int(variable[2])
        return f"{letter}{starts[letter] + number if letter in starts else columns[number]}"

    return _VARIABLE.sub(renumber, code)
