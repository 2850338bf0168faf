"""The formulas of some columns as one loop. For `opening is prev(closing, amount)` and
`closing is opening * growth`, it is in essence:

    for row in rows:
        v0 = p1 if row else s0
        c0.append(v0)
        v1 = v0 * s1
        c1.append(v1)
        p1 = v1

A formula's code tests that its variables hold ordinary numbers before it does quick arithmetic on
them. A loop tests each value only once, when it first has it. For as long as all have been ordinary
numbers, `all_numbers` is true, and spares the formulas their own tests.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from definitive._formula.code import function_of, helper, is_number, listed, numbered
from definitive._formula.formula import Formula
from definitive._formula.runtime.cells import Memo
from definitive.errors import LimitError

_VARIABLE = re.compile(r"\b([skmcvp])(\d+)\b")
# Python lets no other thread run while it compiles, so one loop's formulas may be only this long.
_MOST_CHARACTERS = 200_000
# The length of a loop's code is our estimate of the time that a row takes. The loop looks at the
# clock each time that it has run about this many characters.
_CHARACTERS_BETWEEN_LOOKS = 400_000

# These match the tests for ordinary numbers that `code.arithmetic` writes, but only those of
# sources and cells, since `all_numbers` says nothing of other variables.
_ONE_TEST = re.escape(is_number("@")).replace("@", r"[svp]\d+")
_TEST = re.compile(rf"{_ONE_TEST}(?: and {_ONE_TEST})*")

# The code for one cell of column n. `t0` is the `Progress` of column 0, which checks any result
# that is not an ordinary number, and turns an error into a fault. `note` updates `all_numbers`.
# Where there are overrides, `o0` has those of column 0.
_CELL = """\
try:
 v{n} = {code}
 if not {is_usual}:
  v{n} = t{n}.accept(row, v{n}); {note}
except Exception as error:
 v{n} = t{n}.fail(row, error); {note}
c{n}.append(v{n})"""


@dataclass(frozen=True, slots=True)
class CompiledLoop:
    # This takes the meter, the rows' numbers, the values of `sources`, the cells of `columns`, and
    # the progress of each column that it works out.
    function: Callable[..., None]
    sources: list[str]
    # The columns that the loop works out, and then those that it only reads.
    columns: list[str]
    rows_between_looks: int


def compile_loop(
    formulas: Mapping[str, Formula], checked: Collection[str], *, has_overrides: bool
) -> CompiledLoop:
    """`formulas` has each column's formula, in the order in which a row is to be worked out.

    `checked` names the columns with bounds or other checks, which every cell must go through.
    """
    characters = sum(len(formula.text) for formula in formulas.values())
    if characters > _MOST_CHARACTERS:
        raise LimitError(
            f"{next(iter(formulas))} and the columns that it is worked out with have formulas of "
            f"more than {_MOST_CHARACTERS:,} characters in all. Shorten them."
        )
    read = (column for formula in formulas.values() for column in formula.facts.columns)
    places = {column: n for n, column in enumerate(dict.fromkeys([*formulas, *read]))}
    sources: list[str] = []
    constants: list[Any] = []
    codes: list[str] = []
    memos = 0
    for formula in formulas.values():
        starts = {"s": len(sources), "k": len(constants), "m": memos}
        codes.append(_renumbered(formula.code, starts, [places[c] for c in formula.facts.columns]))
        sources += formula.names
        constants += formula.constants
        memos += formula.facts.memos
    setup = [
        f"{numbered('s', len(sources))} = sources",
        f"{numbered('c', len(places))} = columns",
        f"{numbered('t', len(formulas))} = progress",
        *(f"m{n} = {helper(Memo)}()" for n in range(memos)),
    ]
    if has_overrides:
        setup += [f"o{n} = t{n}.overrides" for n in range(len(codes))]
        codes = [f"o{n}[row] if row in o{n} else {code}" for n, code in enumerate(codes)]
    lines = _loop(codes, len(places), {places[column] for column in checked})
    function = function_of("meter, rows, sources, columns, progress", setup + lines, constants)
    stride = 1 + _CHARACTERS_BETWEEN_LOOKS // (sum(map(len, lines)) + characters)
    return CompiledLoop(function, sources, [*places], stride)


def _loop(codes: list[str], width: int, checked: set[int]) -> list[str]:
    """The lines that work out the first columns by these codes. The loop has `width` in all."""
    every_code, only_read = listed(codes), range(len(codes), width)
    tested = sorted({*_VARIABLE.findall(listed(_TEST.findall(every_code)))})
    tested_columns = {int(n) for letter, n in tested if letter != "s"}
    read_above = sorted({n for letter, n in _VARIABLE.findall(every_code) if letter == "p"})

    lines = ["all_numbers = True"]
    lines += [f"all_numbers &= {is_number(f's{n}')}" for letter, n in tested if letter == "s"]
    lines += [f"p{n} = 0.0" for n in read_above]
    cells = listed([f"v{n}" for n in only_read])
    over = f"row, {cells} in zip(rows, *columns[{len(codes)}:])" if cells else "row in rows"
    lines.append(f"for {over}:")
    for n in tested_columns.intersection(only_read):
        lines.append(f" if not {is_number(f'v{n}')}: all_numbers = False")
    for n, code in enumerate(codes):
        cell = _CELL.format(
            n=n,
            code=_TEST.sub(r"(all_numbers or \g<0>)", code),
            is_usual="False" if n in checked else is_number(f"v{n}"),
            note=f"all_numbers &= {is_number(f'v{n}')}" if n in tested_columns else "",
        )
        lines += [f" {line}" for line in cell.split("\n")]
    return lines + [f" p{n} = v{n}" for n in read_above]


def _renumbered(code: str, starts: dict[str, int], columns: list[int]) -> str:
    """Each formula numbers its variables from 0. In a loop, they must not clash."""

    def renumber(variable: re.Match[str]) -> str:
        letter, number = variable[1], int(variable[2])
        return f"{letter}{starts[letter] + number if letter in starts else columns[number]}"

    return _VARIABLE.sub(renumber, code)
