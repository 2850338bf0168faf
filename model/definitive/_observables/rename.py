"""Giving an observable another name, in every formula that reads it too.

A renaming is exact or else refused. So every value is still right, and is moved as it is: no
definition runs and no action acts. The exception is a name that is only read. To change that into
one that exists mends a misspelling, and its readers are redefined like any others.
"""

from __future__ import annotations

import ast
import re
import unicodedata
from collections import OrderedDict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from types import CodeType
from typing import Any

from definitive._engine.journal import State
from definitive._engine.node import Definition, Node
from definitive._formula.forms import Facts, Translation
from definitive._formula.formula import Formula, read_formula
from definitive._formula.methods import Method
from definitive._formula.parse import parse
from definitive._limits.limits import require_name
from definitive._notations import NOTATIONS, eden
from definitive._notations.eden.definitions import Declaration, Expression
from definitive._notations.eden.lexer import NAME, RESERVED, Lexer
from definitive._notations.eden.values import Function, Pointer
from definitive._notations.heads import write_name
from definitive._notations.screen.donald_parser import observable
from definitive._observables import descriptions
from definitive._observables.core import Core
from definitive._observables.namespace import spelled
from definitive._param import bridge, held_objects
from definitive._tables import places, relations
from definitive._tables.layout import wake
from definitive._workspace import Container, Workspace, is_hidden
from definitive.errors import CycleError, DefinitiveError, LimitError, ScriptError
from definitive.values import UNDEFINED, Failure
from definitive.values._kinds import ATOMS, CONTAINERS, KINDS

Span = tuple[int, int]

# With these, EDEN's code can work out a name as it runs.
_BY_TEXT = frozenset({"`", "execute", "todo", "forget", "include"})
# A whole word, but not the f of f"...", the r of {x!r} or the N of \N{...}.
_WORD = re.compile(r"""(?<![\w\x80-\U0010ffff!\\])[\w\x80-\U0010ffff]++(?!["'])""")


class _InexactError(Exception):
    """Why the model would not be the same afterwards."""


def rename(core: Core, name: str, new_name: str) -> None:
    graph, old, new = core.graph, spelled(name), require_name(spelled(new_name))
    with core.change(f"rename {write_name(old)} to {write_name(new)}"):
        core.changes.settle()
        if old not in graph.nodes:
            raise DefinitiveError(core.unknown(old))
        if new == old:
            return
        node = graph.nodes[old]
        try:
            _check_names(core, node, new)
            for other in graph.meter.each(graph.in_order(hidden=True)):
                _check_uses(graph, other, node, new)
            readers = graph.meter.each(_readers(graph, node))
            rules = {reader: _rewritten(core, reader, node, new) for reader in readers}
            if new in graph.nodes:
                for reader, rule in rules.items():
                    core.bind(reader.name, rule)
            else:
                _move(core, node, new, rules)
        except (_InexactError, CycleError) as reason:
            raise DefinitiveError(f"{old} cannot be renamed to {new}. {reason}") from None


def _readers(graph: Workspace, node: Node) -> list[Node]:
    """Those whose text is to change. A what-if also reads names that are only on its way."""
    found = []
    for reader in relations.dependents_of(graph, node) if node.dependents else ():
        rule = reader.written
        if isinstance(rule, Formula) and node.name not in rule.names and rule.facts.targets:
            found += [reader] if _words(rule, parse(rule.text), node.name) else []
        elif rule is not None:
            found.append(reader)
    return found


def _move(core: Core, old: Node, name: str, rules: dict[Node, Definition]) -> None:
    graph, agenda, details = core.graph, core.graph.agenda, descriptions.said(core, old.name)
    descriptions.put(core, old.name, {})
    new = graph.stand_in(old, name)
    graph.put(new, State(old.value, old.given, old.definition, old.sources))
    for reader, rule in rules.items():
        if reader.role or getattr(rule, "facts", Facts()).has_forms:
            core.bind(reader.name, rule)  # It may have hidden sources that bear the name.
            continue
        graph.meter.hold_code(rule := rule.within(graph))
        sources = tuple(new if source is old else source for source in reader.sources)
        graph.put(reader, State(reader.value, True, rule, sources))
    wake(graph, [*old.dependents])
    descriptions.put(core, name, details)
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


def _check_names(core: Core, old: Node, new: str) -> None:
    graph, rule = core.graph, old.definition
    if old.name in core.declared:
        raise _InexactError(f"The class {type(core.model).__name__} declares it. Rename it there.")
    for name in (old.name, new):
        if places.locate(graph, name) or core.face_of(name)[0] is not core:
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
        is_watched = any(bridge.watchers_of(core.model).get(name, {}).values())
        if is_watched or name in core.private.refs or bridge.is_constant(core, name):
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


def _rewritten(core: Core, reader: Node, old: Node, new: str) -> Definition:
    rule = reader.written
    assert rule is not None
    if not isinstance(rule, Formula | Expression):
        raise _InexactError(f"{reader.name} reads it, and is {_kind(rule)}. Change that first.")
    if core.follows_own_rule(reader):
        raise _InexactError(f"{reader.name} reads it, in the Python code of the model's class.")
    if old.name not in rule.names and not getattr(rule, "facts", Facts()).targets:
        raise _InexactError(f"{reader.name} reads it through a function. Change that first.")
    is_given = old.given or core.graph.given(new)
    try:
        if isinstance(rule, Formula):
            fresh: Definition | None = _in_python(
                rule, old.name, new, core.graph.nodes, is_given=is_given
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
    rule: Formula, old: str, new: str, columns: Collection[str], *, is_given: bool
) -> Formula | None:
    tree = parse(rule.text)
    ours = _words(rule, tree, old)
    if any(isinstance(word, ast.Constant) for word in ours.values()):
        return None
    places = _words(rule, tree).keys()
    text = _spliced(rule.text, dict.fromkeys(_spans(rule.text, old, ours), write_name(new)))
    for word in ours.values():
        setattr(word, "id" if isinstance(word, ast.Name) else "arg", new)
    # The tree differs if an f-string prints the name, as {a=} does. The places at which it reads
    # differ if a loop's variable, a built-in or a cell has captured the name.
    fresh = read_formula(text, rule.shadowed | {new} if is_given else rule.shadowed, rule.scope)
    is_cell = rule.scope.is_column and f"{rule.scope.table}.{new}" in columns
    if is_cell or _shape(now := parse(text)) != _shape(tree) or _words(fresh, now).keys() != places:
        return None
    return fresh


def _words(rule: Formula, tree: ast.expr, name: str | None = None) -> dict[int, Any]:
    """The words in a tree that stand for observables, or for one, by their places in a walk."""
    roots = Translation(rule.text, rule.shadowed, rule.scope, tree).roots
    found = {place: part for place, part in enumerate(ast.walk(tree)) if part in roots}
    return {place: word for place, word in found.items() if name in (None, _spelling(word))}


def _spelling(word: Any) -> str:
    return str(getattr(word, "id", None) or getattr(word, "arg", None) or word.value)


def _spans(text: str, name: str, places: Iterable[int]) -> list[Span]:
    """Where in the text the names at these places of its tree are.

    Python 3.11 misplaces some names inside f-strings, so `mentions` may lack them. Instead, number
    each word that looks like the name, and see which numbers turn up at those places.
    """
    words = [w.span() for w in re.finditer(re.escape(f"`{name}`"), text)]
    bare = (w for w in _WORD.finditer(text) if unicodedata.normalize("NFKC", w[0]) == name)
    words += [word.span() for word in bare if not text.endswith("`", 0, word.start())]
    numbered = _spliced(text, {span: write_name(f"{name}_{n}") for n, span in enumerate(words)})
    parts: list[Any] = list(ast.walk(parse(numbered)))
    numbers = (_spelling(parts[place]).removeprefix(f"{name}_") for place in places)
    return [words[int(number)] for number in numbers if number.isdecimal()]


def _shape(tree: ast.AST) -> list[tuple[Any, ...]]:
    """All that matters of a tree. A long sum is too deep for `ast.dump`."""
    return [
        (type(part), *(v for _, v in ast.iter_fields(part) if not isinstance(v, ast.AST | list)))
        for part in ast.walk(tree)
    ]


def _in_eden(rule: Expression, old: str, new: str, *, is_given: bool) -> Expression | None:
    if not NAME.fullmatch(new) or new in RESERVED:
        raise ScriptError("A definition does not follow a name that is in backticks.")
    if new in eden.BUILTINS and not is_given:
        return None
    # A definition has no locals, so each such word is the observable.
    spans = [span for span in _eden_tokens(rule.text) if rule.text[slice(*span)] == old]
    fresh = eden.definition(_spliced(rule.text, dict.fromkeys(spans, new)))
    return replace(fresh, rank=rule.rank) if isinstance(fresh, Expression) else None


def _eden_tokens(text: str) -> Iterator[Span]:
    lexer = Lexer(text, 0)
    token = lexer.token
    while token.kind != "end":
        yield token.start, (end := token.start + len(token.text))
        token = lexer.token_at(end)


def _spliced(text: str, words: dict[Span, str]) -> str:
    pieces, done = [], 0
    for (start, end), word in sorted(words.items()):
        pieces += [text[done:start], word]
        done = end
    return "".join(pieces) + text[done:]
