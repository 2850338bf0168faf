"""Pieces of the Python code that a formula is translated into, and the function that they become.

No text of the user's is ever part of that code. It has only Python's operators, our helpers, and
variables of our own making:

    s0, s1   the values of its sources
    k0       a constant, such as 12 or "red"
    x0       the variable of a comprehension, or a parameter of a function
    meter    what holds the change to its limits of time and size

The formula of a column has these too:

    row      the number of the row that is being worked out
    c0       all the cells of a column
    v0, p0   that column's cell in this row, and its cell in the row above
    m0       a `Memo`, which remembers a part of the formula that is the same in every row

So formulas that differ only in their names and constants have the same code, and compile once.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType, FunctionType, MethodType
from typing import Any

from definitive._formula.parse import quiet_file, too_deep
from definitive.errors import ScriptError

# All that compiled formulas can see. There are no other built-ins.
_GLOBALS: dict[str, Any] = {"__builtins__": {}}
_GLOBALS |= {each.__name__: each for each in (Exception, float, int, type, zip)}
_NAMES: dict[int, str] = {}
_LONGEST_CACHED = 20_000
# Two products of this many ordinary integers make one of under 300 digits, which is not measured.
_MOST_FACTORS = 9


@dataclass(slots=True)
class Term:
    """The code for one part of a formula.

    Most of what a formula does is arithmetic on ordinary numbers, which needs no check at all. So
    a term may also have `quick` code, which serves whenever its `variables` hold such numbers, and
    `checked` code for when they do not. `code` is always right: it makes that test if it needs to.

    A term with no quick code has "" there. That is what `text * condition` gives, here and in the
    compiler, when the condition is false.
    """

    code: str
    quick: str = ""
    checked: str = ""
    variables: tuple[str, ...] = ()
    # Whether its value is sure not to be a whole column.
    is_single: bool = False

    def __str__(self) -> str:
        return self.code


def is_number(variable: str) -> str:
    """Code that tests for an ordinary number: a float, or an integer that is not huge."""
    return "(type(@) is float or type(@) is int and @.bit_length() < 54)".replace("@", variable)


def arithmetic(quick: str, checked: str, operands: Sequence[Term]) -> Term:
    """An operation on terms that all have quick code. One test of their variables covers it all."""
    variables = tuple({name: None for operand in operands for name in operand.variables})
    test = " and ".join(map(is_number, variables))
    code = f"({quick} if {test} else {checked})" if test else quick
    return Term(
        code, quick * (quick.count("*") < _MOST_FACTORS), checked, variables, is_single=True
    )


def helper(thing: object) -> str:
    """The global name by which compiled code can use this function or value.

    It is never freed, so what belongs to just one formula must be a constant instead.
    """
    if id(thing) not in _NAMES:
        word = getattr(thing, "__name__", "").strip("<>")
        _GLOBALS[name := f"{word}_{id(thing):x}"] = thing
        _NAMES[id(thing)] = name
    return _NAMES[id(thing)]


def listed(items: Sequence[object]) -> str:
    return ", ".join(map(str, items))


def helper_call(function: object, *arguments: object) -> Term:
    """Code that calls one of our own functions."""
    return Term(f"{helper(function)}({listed(arguments)})")


def metered(function: object, *arguments: object) -> Term:
    """A call of a helper that takes the meter first."""
    return helper_call(function, "meter", *arguments)


def packed(items: Sequence[object]) -> str:
    """Code for a tuple of these items."""
    return f"({listed(items)},)" if items else "()"


def numbered(letter: str, count: int) -> str:
    """Variables to unpack into: `[k0, k1]`."""
    return f"[{listed([f'{letter}{place}' for place in range(count)])}]"


def function_of(
    parameters: str, lines: Sequence[str], constants: Sequence[Any]
) -> Callable[..., Any]:
    """The function with these lines for its body, in which k0, k1 and so on are the constants."""
    head = f"def formula(constants, {parameters}):", f"{numbered('k', len(constants))} = constants"
    source = "\n ".join([*head, *lines])
    compiled = _compiled if len(source) < _LONGEST_CACHED else _compiled.__wrapped__
    # The constants are bound as `self` would be, so formulas can share one compiled function.
    return MethodType(compiled(source), tuple(constants))


@lru_cache(maxsize=1024)
def _compiled(source: str) -> Callable[..., Any]:
    try:
        module = compile(source, quiet_file(), "exec")
    except (RecursionError, MemoryError):
        raise too_deep() from None
    except SyntaxError as error:
        if "nested" in error.msg:
            raise too_deep() from None
        raise ScriptError(f"This is not a formula: {error.msg}.", line=1, column=1) from None
    code = next(each for each in module.co_consts if isinstance(each, CodeType))
    return FunctionType(code, _GLOBALS)
