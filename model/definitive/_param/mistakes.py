"""Mistakes that people make in a model's class, and what to tell them."""

from __future__ import annotations

from dis import get_instructions, hasname
from inspect import isfunction
from itertools import islice, pairwise
from string import digits
from typing import Any

import param

from definitive._formula.advice import advice_on
from definitive._formula.formula import STRAY_PREV, Formula
from definitive._param.declarations import Each, Is, Observable
from definitive.errors import _MisuseError, _warn
from definitive.values._copies import shared_in
from definitive.values._kinds import CONTAINERS
from definitive.values._text import nearest

_MOST_MISSING_NAMES = 50
# The modules of the bases that every model has.
_NOT_THE_OWNERS = ("builtins", "definitive._model.model", "param.parameterized")


def review_formulas(cls: type, declared: dict[str, Any], *, has_parts: bool) -> None:
    """Refuse now what would be refused in any instance, and advise on what would have no value."""
    for name, each in vars(cls).items():
        if isinstance(each, Is) and isinstance(formula := each.rule, Formula):
            if not has_parts:
                formula.require_sure()
            if "prev" in formula.facts.called and "prev" not in declared:
                raise formula.error_at(formula.facts.called["prev"], STRAY_PREV)
            for called in formula.facts.called.keys() - declared.keys():
                if advice := advice_on(called):
                    _warn(f"{cls.__name__}.{name} calls {called}, which is not declared. {advice}")


def refuse_inputs_through_super(cls: type, declared: dict[str, Any]) -> None:
    """`super().price` would read param's own store, which a model does not keep up to date."""
    inputs = {name for name, each in declared.items() if not isinstance(each, Observable)}
    for name, member in vars(cls).items():
        function = getattr(
            getattr(member, "rule", None), "function", getattr(member, "fget", member)
        )
        if isfunction(function) and "super" in function.__code__.co_names:
            steps = (step.argval for step in get_instructions(function) if step.opcode in hasname)
            for first, second in pairwise(steps):
                if first == "super" and second in inputs:
                    raise _MisuseError(
                        f"{cls.__name__}.{name} reads the input {second} through super(). "
                        f"Write self.{second}."
                    )


def refuse_nested_declarations(cls: type) -> None:
    """A `Part` or an `Is` in a list would declare nothing, and what read it would wait for ever."""
    own = [*vars(cls).values()]
    for name, value in vars(cls).items():
        holder = value.default if isinstance(value, param.Parameter) else value
        if type(holder) not in CONTAINERS:
            continue
        for each in shared_in(holder):
            is_loose = isinstance(each, Observable | Each) and not getattr(each, "owner", None)
            if is_loose and not any(each is other for other in own):
                kind = type(each).__name__
                raise _MisuseError(
                    f"{cls.__name__}.{name} holds {kind}(...) inside a {type(holder).__name__}, "
                    f"where it declares nothing. Give each its own name, as in {name}1 = "
                    f"{kind}(...), or use a Table with a row for each."
                )


def warn_of_misspellings(cls: type, declared: dict[str, Any]) -> None:
    """A formula may read a name that comes later, so only a near miss is suspect."""
    rules = {name: each.rule for name, each in vars(cls).items() if isinstance(each, Is)}
    readers = {read: name for name, rule in rules.items() if rule for read in rule.names}
    for name, each in vars(cls).items():
        if isinstance(each, Observable) and (columns := each.columns()):
            for key, rule in columns.items():
                readers |= dict.fromkeys(rule.names if rule else (), f"{name}.{key}")
            declared = {**columns, **declared}
    missing = (read for read in readers if read not in declared)
    for read in islice(missing, _MOST_MISSING_NAMES):
        stem = read.rstrip(digits)  # `rate2` is no slip for `rate1`.
        others = (n for n in declared if n != readers[read] and n.rstrip(digits) != stem)
        if close := nearest(read, others):
            slip = f"{cls.__name__}.{readers[read]} reads {read}, which is not declared."
            _warn(f"{slip} Did you mean {close}?")


def refuse_declaration(name: str, value: Any) -> None:
    """Refuse a declaration that is assigned as a value. A model's own param is a reference."""
    if isinstance(value, Each) or (isinstance(value, Is) and value.name is None):
        text = isinstance(value, Is) and value.rule and value.rule.text
        raise _MisuseError(
            f"{type(value).__name__} belongs in the body of a class. To define {name} here, "
            f"write model.define({name!r}, {repr(text) if text else 'formula'})."
        )
    if isinstance(value, param.Parameter) and value.name is None:
        kind = type(value).__name__ if isinstance(value, Observable) else "A param"
        raise _MisuseError(
            f"{kind} belongs in the body of a class. Give {name} a plain value here."
        )


def remedy_for_plain(cls: type, name: str) -> str | None:
    """If the class has a plain method or constant of this name: how to make it an observable."""
    classes = (base for base in cls.__mro__ if base.__module__ not in _NOT_THE_OWNERS)
    found = [vars(base)[name] for base in classes if name in vars(base)]
    if not found or isinstance(found[0], param.Parameter):
        return None
    is_code = callable(found[0]) or hasattr(found[0], "__get__")
    return "Make it a @definition" if is_code else f"Write {name} = param.Parameter(...)"
