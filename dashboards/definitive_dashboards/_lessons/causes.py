"""What lies behind a claim that has failed: the inputs that bear on it, and the learner's slips."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator

from definitive import UNDEFINED, Model
from definitive._model.view import Node, View
from definitive_dashboards._lessons.names import Use, meant_by, nearest, slip_for, uses_in

_MOST_SLIPS = 3
# The history does not say which notation Input was set to, but only EDEN's statements end so.
_ENDS_AS_EDEN = re.compile(r";[\s}]*\Z")


def bearing_on(names: Iterable[str], model: Model) -> dict[str, Node]:
    """These observables and all that they depend on, through definitions or through actions."""
    view = View(model)
    bodies = {node: _body(node) for node in view.nodes() if _is_procedure(node)}
    writers: dict[str, list[str]] = {}
    for procedure, body in bodies.items():
        for use in body:
            # A procedure that calls another does whatever that does.
            if use.gives or use.role == "changes" or view.node(use.name) in bodies:
                writers.setdefault(use.name, []).append(procedure.name)
    found: dict[str, Node] = {}
    waiting = list(names)
    for name in waiting:
        if name in found:
            continue
        found[name] = node = view.node(name)
        waiting += [source.name for source in (*node.sources, *view.sources(node))]
        waiting += [use.name for use in bodies.get(node, ()) if not use.gives]
        waiting += writers.get(name, ())
    return found


def _is_procedure(node: Node) -> bool:
    return node.definition is not None and node.definition.is_statement


def _body(node: Node) -> list[Use]:
    rule = node.definition
    return list(uses_in(rule.text or "", rule.notation)) if rule else []


def slips(
    names: Collection[str], attempt: Model, tried: Model, solved: Model, solution: str
) -> str:
    """Sentences on the unknown words behind these names. `tried` is the attempt, under check."""
    view, theirs = View(tried), bearing_on(names, tried)
    known = [node.name for node in view.nodes() if node.given]
    found: dict[str, str] = {}
    for use in _suspects(theirs.values(), tried, attempt):
        if len(found) == _MOST_SLIPS:
            break
        if use.name == use.target and use.name in tried and view.node(use.name).role == "column":
            key = use.name.rpartition(".")[2]
            if "prev" not in (tried.script.formula(use.name) or ""):
                found[use.name] = f"For the row above, write `prev({key}, 0)`."
        if view.node(use.name).given or use.name in found:
            continue
        if View(solved).node(use.name).given:
            found[use.name] = missing(use.name, tried, solved)
        elif use.name not in solved:  # Otherwise the solution waits for it too.
            others = [name for name in known if name != use.target]
            if view.node(use.target).role == "column":  # Its formula leaves out the table.
                table = f"{view.holders(use.target)[-1].name}."
                others[:0] = [name.removeprefix(table) for name in known if name.startswith(table)]
            is_text = bool(re.search(rf"""["']{re.escape(use.name)}["']""", solution))
            found[use.name] = _unknown(use, others, is_text=is_text)
    for name in names:
        if not view.node(name).given and View(solved).node(name).given:
            found.setdefault(name, _misnamed(name, tried, solved))
        elif name in solved and (stray := _stray_assignment(name, tried, solved)):
            found[stray] = f"Your action assigns `{stray}`. Did you mean `{name}`?"
    for node in theirs.values():
        # After a reload there is no history, and so no word to name.
        is_blank = node.given and node.definition is None and node.value is UNDEFINED
        if is_blank and not found and View(solved).node(node.name).value is not UNDEFINED:
            found[node.name] = (
                f"What was assigned to `{node.name}` had no value. "
                "Check its spelling, and put any text in quotes."
            )
    return " ".join([sentence for sentence in found.values() if sentence][:_MOST_SLIPS])


def _suspects(nodes: Iterable[Node], tried: Model, attempt: Model) -> Iterator[Use]:
    columns = {node.name for node in View(tried).nodes() if node.role == "column"}
    for node in nodes:
        rule = node.written
        cells = node.value if node.role and isinstance(node.value, tuple) else [node.value]
        if _is_procedure(node):
            yield from (use for use in _body(node) if use.needs)
        elif rule and any(cell is UNDEFINED for cell in cells):
            # A wrong name in a table leaves no trace in the graph.
            if columns and rule.notation == "python":
                uses = uses_in(f"`{node.name}` is {rule.text}")
                yield from (each for use in uses for each in use.among(columns) if each.needs)
                continue
            for source in node.sources:
                is_bare = (rule.text or "").strip("; ") == source.name
                yield Use(source.name, 1, 1, "reads", rule.notation, node.name, is_bare)
        elif node.given and node.value is UNDEFINED:
            yield from _last_read_for(node.name, attempt)


def _last_read_for(name: str, attempt: Model) -> list[Use]:
    """What the last assignment to a name read. Only the history still knows."""
    for change in reversed(attempt.script.history):
        if name not in change.text:
            continue
        is_eden = _ENDS_AS_EDEN.search(change.text) and "%eden" not in change.text
        uses = list(uses_in(change.text, "eden" if is_eden else "python"))
        for at in reversed(range(len(uses))):
            if uses[at].gives and uses[at].name == name:
                return [use for use in uses[at:] if use.target == name and use.needs]
    return []


def _unknown(use: Use, known: list[str], *, is_text: bool) -> str:
    column = next((name for name in known if name.endswith(f".{use.name}")), None)
    close = None if is_text else column or meant_by(use.name, known, use.notation)
    words = [f"Nothing is called `{use.name}`."]
    if close:
        words.append(f"Did you mean `{close}`?")
    if is_text:
        words.append(f'Text needs quotes: `"{use.name}"`.')
    elif use.is_bare and (not close or close in known):
        words.append(f'If it is text, it needs quotes: `"{use.name}"`.')
    return " ".join(words)


def missing(name: str, tried: Model, solved: Model) -> str:
    """That the learner has yet to give a name which the solution has."""
    return f"There is no `{name}` yet. {_misnamed(name, tried, solved)}".rstrip()


def _misnamed(name: str, tried: Model, solved: Model) -> str:
    own = [node.name for node in View(tried).nodes() if node.given and node.name not in solved]
    # A column may have been defined outside its table.
    close = key if (key := name.rpartition(".")[2]) in own else nearest(name, own, 0.75)
    return f"You have `{close}`. Did you mean `{name}`?" if close else ""


def _stray_assignment(name: str, tried: Model, solved: Model) -> str | None:
    procedures = filter(_is_procedure, View(tried).nodes())
    assigned = (use.name for node in procedures for use in _body(node) if use.role == "assigns")
    return slip_for(name, (other for other in assigned if other not in solved))
