"""Giving an observable another name, in every formula that reads it too.

A renaming is exact or else refused. So every value is still right, and is moved as it is: no
definition runs and no action acts. The exception is a name that is only read. To change that into
one that exists mends a misspelling, and its readers are redefined like any others.
"""

from __future__ import annotations

import re
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from types import CodeType
from typing import Any

from definitive._engine.journal import State
from definitive._engine.node import Definition, Node
from definitive._formula.compiler.forms import Facts
from definitive._formula.formula import Formula, read_formula
from definitive._formula.methods import Method
from definitive._formula.renamer import Span, names_in, renamed, spliced
from definitive._limits.limits import require_name
from definitive._notations import NOTATIONS, eden
from definitive._notations.eden.definitions import Declaration, Expression
from definitive._notations.eden.lexer import NAME, RESERVED, Lexer
from definitive._notations.eden.values import Function, Pointer
from definitive._notations.heads import write_name
from definitive._notations.screen.donald_parser import observable
from definitive._observables import descriptions
from definitive._observables.names import spelled
from definitive._observables.observables import Observables
from definitive._param import held_objects
from definitive._tables import places, relations
from definitive._tables.layout import reread_names
from definitive._workspace import Container, Workspace, is_hidden
from definitive.errors import CycleError, DefinitiveError, LimitError, ScriptError
from definitive.values import UNDEFINED, Failure
from definitive.values._kinds import ATOMS, CONTAINERS, KINDS

# With these, EDEN's code can work out a name as it runs.
_BY_TEXT = frozenset({"`", "execute", "todo", "forget", "include"})


class _InexactError(Exception):
    """Why the model would not be the same afterwards."""


def rename(observables: Observables, name: str, new_name: str) -> None:
    graph, old, new = observables.graph, spelled(name), require_name(spelled(new_name))
    with observables.change(f"rename {write_name(old)} to {write_name(new)}"):
        observables.changes.settle()
        if old not in graph.nodes:
            raise DefinitiveError(observables.unknown(old))
        if new == old:
            return
        node = graph.nodes[old]
        try:
            _check_names(observables, node, new)
            for other in graph.meter.each(graph.in_order(hidden=True)):
                _check_uses(graph, other, node, new)
            readers = graph.meter.each(_readers(graph, node))
            rules = {reader: _rewritten(observables, reader, node, new) for reader in readers}
            if new in graph.nodes:
                for reader, rule in rules.items():
                    observables.bind(reader.name, rule)
            else:
                _move(observables, node, new, rules)
        except (_InexactError, CycleError) as reason:
            raise DefinitiveError(f"{old} cannot be renamed to {new}. {reason}") from None


def _readers(graph: Workspace, node: Node) -> list[Node]:
    """Those whose text must change. A what-if also reads names that its text does not have."""

    def mentions_it(rule: Definition) -> bool:
        is_what_if = isinstance(rule, Formula) and rule.facts.targets
        return not is_what_if or node.name in (*rule.names, *names_in(rule))  # type: ignore[arg-type]

    readers = relations.dependents_of(graph, node) if node.dependents else ()
    return [reader for reader in readers if reader.written and mentions_it(reader.written)]


def _move(observables: Observables, old: Node, name: str, rules: dict[Node, Definition]) -> None:
    graph, agenda, details = (
        observables.graph,
        observables.graph.agenda,
        descriptions.said(observables, old.name),
    )
    descriptions.put(observables, old.name, {})
    new = graph.replacement_for(old, name)
    graph.put(new, State(old.value, old.given, old.definition, old.sources))
    for reader, rule in rules.items():
        if reader.role or getattr(rule, "facts", Facts()).has_forms:
            observables.bind(reader.name, rule)  # It may have hidden sources that bear the name.
            continue
        graph.meter.hold_code(rule := rule.within(graph))
        sources = tuple(new if source is old else source for source in reader.sources)
        graph.put(reader, State(reader.value, True, rule, sources))
    reread_names(graph, [*old.dependents])
    descriptions.put(observables, name, details)
    graph.put(old, State(UNDEFINED, False, None, ()))
    if new.definition is None:
        held_objects.follow(graph, new)
    if old in agenda.stale or old in agenda.definitions:  # It is waiting, or held.
        agenda.record()
        agenda.stale = {new if each is old else each for each in agenda.stale}
        agenda.definitions = OrderedDict.fromkeys(
            new if each is old else each for each in agenda.definitions
        )
    if isinstance(fault := new.value, Failure) and fault.origin == old.name:
        renamed = Failure(name, fault.cause)
        for node in graph.in_order(hidden=True):
            if isinstance(node.value, Failure) and node.value.origin == old.name:
                graph.put(node, State(renamed, node.given, node.definition, node.sources))


# What cannot be renamed


def _check_names(observables: Observables, old: Node, new: str) -> None:
    graph, rule = observables.graph, old.definition
    if old.name in observables.declared:
        raise _InexactError(
            f"The class {type(observables.model).__name__} declares it. Rename it there."
        )
    for name in (old.name, new):
        if places.locate(graph, name) or observables.params_of(name)[0].home:
            raise _InexactError(
                f"{name} is a table, or belongs to a table or a part. Define it anew."
            )
    if old.given and graph.given(new):
        raise _InexactError("That name is taken. Choose another.")
    if old.given and new in graph.nodes:
        reader = next(iter(graph.nodes[new].dependents))
        raise _InexactError(f"That name is taken: {reader.name} waits for it. Choose another.")
    if rule and not isinstance(rule, Formula | Expression | Method):
        raise _InexactError(f"It is {_kind(rule)}. Rename it in that script.")
    for name in _moving(old, new):
        holder = graph.nodes.get(name.rpartition(".")[0])
        if is_hidden(name) or (name == "autocalc" and graph.scheduler):
            raise _InexactError(f"A notation keeps the name {name} for its own use.")
        if holder and isinstance(holder.value, Container):
            raise _InexactError(f"In DASM, {name} is a part of the object {holder.name}.")
        params = observables.params[""]
        if (
            params.watchers_of(name)
            or name in params.links.by_name
            or observables.is_constant(name)
        ):
            raise _InexactError(f"Python code watches, links or fixes {name}. Change that first.")


def _moving(old: Node, new: str) -> set[str]:
    """The names whose values come or go."""
    return {old.name, new} if old.given else {old.name}


def _check_uses(graph: Workspace, node: Node, old: Node, new: str) -> None:
    """Look in one node for the uses of a name for which the graph may have no edge."""
    names, rule = _moving(old, new), node.definition
    if node.name.startswith("@") and any(_is_declared_by(node.name, name) for name in names):
        raise _InexactError("Scout, DoNaLD or DASM relies on the name. Rename it in that script.")
    if rule and old.given and new in rule.builtins:
        raise _InexactError(f"{node.name} uses the built-in {new}. Choose another name.")
    if isinstance(rule, Expression):
        _check_eden(node, rule.text, set())
    elif isinstance(rule, Method):
        _check_words(node, _written_in(rule.function), names, _kind(rule))
    elif rule and rule.notation == "dasm":
        _check_words(node, re.findall(r"\w+", rule.text or ""), names, _kind(rule))
    for part in _parts(graph, node.value):
        if isinstance(part, Function):
            _check_eden(node, part.text or "", names)
        elif isinstance(part, Pointer) and part.frame is None:
            _check_words(node, [part.name], names, "a pointer")
        elif isinstance(part, Container):
            _check_words(node, [part.home.partition(".")[0]], names, "a DASM object")


def _is_declared_by(record: str, name: str) -> bool:
    """A window `w` also has names such as `w_mouse_1`, and a figure `_f` has `A_f`."""
    kind, _, path = record.partition(".")
    if kind == "@donald":
        return name.removeprefix("A") == observable(path)
    if kind == "@scout":
        return name in (path, "screen") or name.startswith((f"{path}_", "DF"))
    return name == path


def _check_words(node: Node, words: Iterable[str], names: set[str], kind: str) -> None:
    if found := names.intersection(words):
        raise _InexactError(f"{node.name} mentions {min(found)}, and is {kind}. Change that first.")


def _check_eden(node: Node, text: str, names: set[str]) -> None:
    words = {text[start:end] for start, end in _eden_tokens(text)}
    _check_words(node, words, names, "an EDEN func or proc")
    if found := words & _BY_TEXT:
        means = min(found).replace("`", "backticks")
        raise _InexactError(
            f"{node.name} can work out any name as it runs, with {means}. Rename it in the script."
        )


def _written_in(function: Any) -> Iterator[Any]:
    """The attributes and constants in a Python function, even those in a branch not yet taken."""
    waiting = [getattr(function, "__code__", None)]
    for code in waiting:
        if isinstance(code, CodeType):
            yield from (*code.co_names, *code.co_consts)
            waiting += code.co_consts


def _parts(graph: Workspace, value: Any) -> Iterator[Any]:
    waiting, seen = [value], set()
    for part in waiting:
        if type(part) not in CONTAINERS:
            yield part
        elif id(part) not in seen:
            seen.add(id(part))
            graph.meter.tick()
            waiting += [each for each in KINDS[type(part)].parts(part) if type(each) not in ATOMS]


def _kind(rule: Definition) -> str:
    if isinstance(rule, Declaration):
        return f"an EDEN {rule.function.kind}"
    return f"defined in {'Python code' if rule.text is None else NOTATIONS[rule.notation].TITLE}"


# Rewriting


def _rewritten(observables: Observables, reader: Node, old: Node, new: str) -> Definition:
    rule = reader.written
    assert rule is not None
    if not isinstance(rule, Formula | Expression):
        raise _InexactError(f"{reader.name} reads it, and is {_kind(rule)}. Change that first.")
    if observables.follows_own_rule(reader):
        raise _InexactError(f"{reader.name} reads it, in the Python code of the model's class.")
    if old.name not in rule.names and not getattr(rule, "facts", Facts()).targets:
        raise _InexactError(f"{reader.name} reads it through a function. Change that first.")
    is_given = old.given or observables.graph.given(new)
    try:
        if isinstance(rule, Formula):
            fresh: Definition | None = _in_python(
                rule, old.name, new, observables.graph, is_given=is_given
            )
        else:
            fresh = _in_eden(rule, old.name, new, is_given=is_given)
    except LimitError:
        raise
    except ScriptError:
        raise _InexactError(
            f"The formula of {reader.name} could not read that name. "
            "Use letters, digits and _, and no word that the notation has for itself."
        ) from None
    if fresh is None:
        raise _InexactError(
            f"The formula of {reader.name} would change its meaning. "
            "Choose another name, or edit that formula first."
        )
    return fresh


def _in_python(
    rule: Formula, old: str, new: str, graph: Workspace, *, is_given: bool
) -> Formula | None:
    shadowed = rule.shadowed | {new} if is_given else rule.shadowed
    fresh = read_formula(renamed(rule, graph, {old: (new,)}), shadowed, rule.scope)
    # A loop's variable, a built-in or a cell of the same row may capture the new name.
    is_cell = rule.scope.is_column and f"{rule.scope.table}.{new}" in graph.nodes
    expected = [new if name == old else name for name in names_in(rule)]
    return fresh if names_in(fresh) == expected and not is_cell else None


def _in_eden(rule: Expression, old: str, new: str, *, is_given: bool) -> Expression | None:
    if not NAME.fullmatch(new) or new in RESERVED:
        raise ScriptError("A definition does not follow a name that is in backticks.")
    if new in eden.BUILTINS and not is_given:
        return None
    # A definition has no locals, so each such word is the observable.
    spans = [span for span in _eden_tokens(rule.text) if rule.text[slice(*span)] == old]
    fresh = eden.definition(spliced(rule.text, dict.fromkeys(spans, new)))
    return replace(fresh, rank=rule.rank) if isinstance(fresh, Expression) else None


def _eden_tokens(text: str) -> Iterator[Span]:
    lexer = Lexer(text, 0)
    token = lexer.token
    while token.kind != "end":
        yield token.start, (end := token.start + len(token.text))
        token = lexer.token_at(end)
