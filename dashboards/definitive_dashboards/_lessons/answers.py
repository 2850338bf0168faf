"""A learner's answer to a check, as the few statements that a teacher would want to see."""

from __future__ import annotations

from collections.abc import Collection

from definitive import Model
from definitive._model.view import Node, View, brief

_MOST_STATEMENTS, _LONGEST = 3, 200


def statements_in(model: Model) -> dict[str, str]:
    """By name. A table's rows and given columns follow from something else, and are left out."""
    nodes = [node for node in View(model).nodes() if node.given]
    return {node.name: _statement(node) for node in nodes if node.written or not node.role}


def _statement(node: Node) -> str:
    if (rule := node.written) is None:
        return f"{node.name} = {brief(node.value)}"
    return rule.text or "" if rule.is_statement else f"{node.name} is {rule.text}"


def answer_in(
    model: Model, began: dict[str, str], subjects: Collection[str], hidden: Collection[str]
) -> str:
    """What differs from how it `began`: the step's subjects, or else definitions, or values."""
    now = statements_in(model)
    changed = [name for name in now if now[name] != began.get(name) and name not in hidden]
    asked = [name for name in changed if name in subjects]
    defined = [name for name in changed if View(model).node(name).written]
    chosen = (asked or defined or changed)[-_MOST_STATEMENTS:]
    return "\n".join(now[name] for name in chosen)[:_LONGEST]
