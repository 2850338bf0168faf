"""The entry for a formula's function among the kinds of value: how it is compared and saved."""

from __future__ import annotations

import copyreg
from dataclasses import astuple
from typing import Any

from definitive._formula.compiler.forms import code_of
from definitive._formula.runtime.functions import HEAVIEST, Code, Lambda
from definitive._formula.scope import Scope
from definitive.values._kinds import UnwritableError, decode, encode, register_kind


def _write(function: Lambda) -> Any:
    if function.weight > HEAVIEST:
        raise UnwritableError("function that holds very large values")
    code = function.code
    parts = code.text, code.shadowed, astuple(code.scope), code.parameters
    return encode([*parts, function.values, function.defaults])


def _read(data: Any) -> Lambda:
    text, shadowed, scope, parameters, values, defaults = decode(data)
    code = code_of(text, frozenset(shadowed), Scope(*scope), tuple(map(str, parameters)))
    if len(values) != len(code.names) or len(defaults) > len(parameters):
        raise ValueError("a function does not hold the values that it needs")
    return Lambda(None, code, values, tuple(defaults))


copyreg.pickle(Code, lambda it: (code_of, (it.text, it.shadowed, it.scope, it.parameters)))
register_kind(
    Lambda,
    same=Lambda.is_like,
    copy=lambda function, _: function,
    parts=lambda function: [*function.values, *function.defaults],
    weight=lambda function: function.weight,
    tag="function",
    write=_write,
    read=_read,
    literal=Lambda.literal,
    short=repr,
)
