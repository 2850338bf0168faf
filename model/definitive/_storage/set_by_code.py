"""Finding the inputs that code may set. No export has that code, so they would be left behind.

To run the code would have effects, so it is read instead. Where that leaves a doubt, we report it.
"""

from __future__ import annotations

import dis
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from inspect import getattr_static
from itertools import pairwise
from types import CodeType, FunctionType, MethodType
from typing import Any

from definitive._observables.observables import Observables

_ASSIGNED_IN_EDEN = re.compile(
    r"(?:\+\+|--|(?<!&)&|\b(?:append|insert|delete|shift)\b)\s*(\w+)"
    r"|\b(\w+)\s*(?:\[[^;]{0,200}\]\s*)?(?:[-+]?=(?!=)|\+\+|--|\bis\b)"
)
# With these, Python can set an observable whose name it has as text.
_BY_TEXT = frozenset({"setattr", "update", "define", "run", "restore", "forget", "trigger"})
# Their code sets an observable only when it is asked to, by code that we read.
_LIBRARIES = sys.stdlib_module_names | {"param", "panel", "bokeh", "numpy", "pandas", "definitive"}
_MOST_LOOKED_AT = 10_000


def set_by_eden(observables: Observables) -> dict[str, str]:
    rules = [node.definition for node in observables.graph.in_order() if node.definition]
    if not any(rule.acts and rule.names for rule in rules):
        return {}
    code = "\n".join(rule.text or "" for rule in rules if rule.is_statement)
    names = (found[1] or found[2] for found in _ASSIGNED_IN_EDEN.finditer(code))
    return dict.fromkeys(names, "An EDEN action may set it.")


def set_by_python(observables: Observables) -> tuple[dict[str, str], dict[str, str]]:
    """The names that watchers and links may set, and the names that unclear code watches.

    Code is unclear if it works out, as it runs, which names to set. Each name has a reason to
    report.
    """
    models = [params.model for params in observables.params.values()]
    assigned, watched = dict[str, str](), set[str]()
    words: set[str] = set()
    for home, params in observables.params.items():
        by_function: dict[int, tuple[Any, set[str]]] = {}
        for name, by_slot in params.watchers.items():
            for watcher in by_slot.get("value", ()):
                by_function.setdefault(id(watcher.fn), (watcher.fn, set()))[1].add(home + name)
        for function, names in by_function.values():
            codes, has_model = _code_behind(function, models)
            found = {word for code in codes for word in _set_by(code)}
            words |= {word for word in found if word is not None}
            watched |= names if None in found and has_model else set()
        for name, link in params.links.by_name.items():
            if any(each.owner is model for each in link.sources for model in models):
                assigned[home + name] = "It is linked to another observable, in Python."
    for node in observables.graph.in_order() if words else ():
        if node.given and node.role != "part" and node.name.rpartition(".")[2] in words:
            assigned[node.name] = "A watcher in Python may set it."
    acts = "A watcher in Python acts on {}, so another value needs a new export."
    return assigned, {name: acts.format(name) for name in sorted(watched)}


def _set_by(code: CodeType) -> Iterator[str | None]:
    """The words that may name what this code sets, with None if it may set others too."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    is_by_text = not _BY_TEXT.isdisjoint(code.co_names)
    for before, step in pairwise(steps):
        if step.opname == "STORE_ATTR":
            yield step.argval
        elif step.opname == "STORE_SUBSCR" and before.opname == "LOAD_CONST":
            yield from _last_words([before.argval])
        elif step.opname == "STORE_SUBSCR":
            is_by_text = True
    if is_by_text:
        yield from (None, *_last_words(code.co_consts))


def _last_words(constants: Iterable[Any]) -> Iterator[str]:
    """The last word of each name among these constants: `paid` of "upper.plan.paid[3]".

    The keywords of a call are among them too, as a tuple.
    """
    for constant in constants:
        if isinstance(constant, tuple):
            yield from _last_words(constant)
        elif isinstance(constant, str):
            yield re.split(r"\[| =| is ", constant)[0].rpartition(".")[2]


def _code_behind(watcher: Any, models: list[Any]) -> tuple[list[CodeType], bool]:
    """The code of a watcher and of the functions that it names, and whether it has a model.

    A function that only draws what it is given cannot reach a model, and so sets nothing.
    """
    codes: list[CodeType] = []
    subjects = {id(model): model for model in {type(each): each for each in models}.values()}
    waiting, seen = [watcher], {id(watcher)}
    for thing in waiting:
        near: list[Any] = []
        if isinstance(thing, partial):
            near = [thing.func, *thing.args, *thing.keywords.values()]
        elif isinstance(thing, MethodType):
            subjects[id(thing.__self__)] = thing.__self__
            near = [thing.__func__, thing.__self__]
        elif isinstance(thing, property):
            near = [thing.fset]
        elif isinstance(thing, FunctionType):
            near = [*(thing.__defaults__ or ()), *_closed_over(thing)]
            codes += (own := [*_within(thing.__code__)] if _is_users(thing) else [])
            for name in (name for code in own for name in code.co_names):
                near.append(thing.__globals__.get(name))
                near += (getattr_static(each, name, None) for each in subjects.values())
        elif thing is watcher:
            near = [MethodType(type(thing).__call__, thing)]
        if len(seen) < _MOST_LOOKED_AT:
            waiting += {id(each): each for each in near if id(each) not in seen}.values()
            seen.update(map(id, near))
    is_told = any("obj" in code.co_names for code in codes)  # An event has its model there.
    return codes, is_told or any(id(model) in seen for model in models)


def _is_users(function: FunctionType) -> bool:
    """Whether it is the user's own code, judged by its globals, since wrappers borrow names."""
    module = str(function.__globals__.get("__name__"))
    return module.startswith("definitive.games") or module.partition(".")[0] not in _LIBRARIES


def _closed_over(function: FunctionType) -> Iterator[Any]:
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # It is not filled yet.
            yield cell.cell_contents


def _within(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _within(constant)
