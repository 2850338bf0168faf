"""A learner's answer to a check, as the few statements that a teacher would want to see."""

from __future__ import annotations

from collections.abc import Collection

from definitive import Model
from definitive._front import Observable, View
from definitive.values._text import brief

_MOST_STATEMENTS, _LONGEST = 3, 200


def statements_in(model: Model) -> dict[str, str]:
    """By name. A table's rows and given columns follow from something else, and are left out."""
    given = (each for each in View(model).observables() if each.is_given)
    return {each.name: _statement(each) for each in given if each.rule or each.is_single}


def _statement(observable: Observable) -> str:
    name, text = observable.name, observable.text
    if observable.rule is None:
        return f"{name} = {brief(observable.value)}"
    return text or "" if observable.is_procedure else f"{name} is {text}"


def answer_in(
    model: Model, began: dict[str, str], subjects: Collection[str], hidden: Collection[str]
) -> str:
    """What differs from how it `began`: the step's subjects, or else definitions, or values."""
    now = statements_in(model)
    changed = [name for name in now if now[name] != began.get(name) and name not in hidden]
    asked = [name for name in changed if name in subjects]
    defined = [name for name in changed if View(model)[name].rule]
    chosen = (asked or defined or changed)[-_MOST_STATEMENTS:]
    return "\n".join(now[name] for name in chosen)[:_LONGEST]
