"""Writing a run of formulas as one function. For `b is a + 1` and `c is b * 2`, it has:

v0 = k0.value                       # The first use of `a`: make sure of its type and size.
if type(v0) is not int or v0.bit_length() > 64: return None
v1 = (v0 + (1))                     # From those, these two are known to need no check.
v2 = (v1 * (2))
return [v1, v2]
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

from definitive._engine.node import Node
from definitive._fast.inline import Inliner
from definitive._fast.terms import INT, TEXT, Term, Unfit, size_of, sort_of
from definitive._formula.formula import Formula, tree_of
from definitive._limits.meter import Meter

# Python's compiler lets no other thread run, so one function holds only so much of formulas.
_MOST_CHARACTERS = 16_000
# A larger result is shown to the meter, which counts it as memory.
_SMALL = 255
_GLOBALS: dict[str, Any] = {
    "__builtins__": {},
    "NoneType": type(None),
    **{thing.__name__: thing for thing in (bool, float, int, len, size_of, str, type)},
}


class Writer:
    def __init__(self, sorts: dict[Node, Term], misfits: set[Node]) -> None:
        """It adds to both: the values that the code checks, and those that it could not take."""
        self._sorts, self._misfits = sorts, misfits
        self._things: list[object] = []
        self._shared: dict[str, str] = {}
        self._terms: dict[Node, Term] = {}
        self._sources: dict[str, Node] = {}
        self._lines: list[str] = []
        self._results: list[str] = []

    def write(self, nodes: list[Node]) -> int:
        """Write as many of the first nodes as can be written. Returns how many that is."""
        characters = 0
        for node in nodes:
            formula, length = node.definition, len(self._lines)
            if type(formula) is not Formula or formula.tracked or node.admit is not None:
                break
            if (characters := characters + len(formula.text)) > _MOST_CHARACTERS:
                break
            self._sources = {s.name.removeprefix(formula.scope.home): s for s in node.sources}
            try:
                result = Inliner(self, self._sources).write(tree_of(formula.text))
            except (Unfit, RecursionError):
                del self._lines[length:]
                break
            name = self._name(node, result)
            self._lines.append(f"{name} = {result.code}")
            if result.size > _SMALL:
                self._lines.append(f"if {_size(name, result)} > {_SMALL}: check({name})")
            self._results.append(name)
        return len(self._results)

    def function(self, meter: Meter) -> Callable[[], list[Any] | None] | None:
        lines = *self._lines, f"return [{', '.join(self._results)}]"
        parameters = "".join(f", k{n}" for n in range(len(self._things)))
        try:
            code = _compiled(f"def stretch(check{parameters}):\n    " + "\n    ".join(lines))
        except (SyntaxError, RecursionError, MemoryError):  # A formula too deep for Python.
            return None
        return FunctionType(code, _GLOBALS, argdefs=(meter.check, *self._things))

    def refer(self, thing: object) -> str:
        self._things.append(thing)
        return f"k{len(self._things) - 1}"

    def share(self, code: str) -> str:
        if code not in self._shared:
            self._shared[code] = f"s{len(self._shared)}"
            self._lines.append(f"{self._shared[code]} = {code}")
        return self._shared[code]

    def source(self, name: str) -> Term:
        node = self._sources[name]
        if node not in self._terms:
            self._fetch(node)
        return self._terms[node]

    def _fetch(self, node: Node) -> None:
        sort = sort_of(node.value, self._sorts.get(node))
        if sort is None:
            self._misfits.add(node)
            raise Unfit
        self._sorts[node] = sort
        name = self._name(node, sort)
        test = " and ".join(sorted(f"type({name}) is not {each.__name__}" for each in sort.types))
        if sort.types & (INT | TEXT):
            test += f" or {_size(name, sort)} > {sort.size}"
        self._lines += [f"{name} = {self.refer(node)}.value", f"if {test}: return None"]

    def _name(self, node: Node, like: Term) -> str:
        self._terms[node] = like._replace(code=f"v{len(self._terms)}")
        return self._terms[node].code


def _size(value: str, sort: Term) -> str:
    return {INT: "{}.bit_length()", TEXT: "len({})"}.get(sort.types, "size_of({})").format(value)


@lru_cache(maxsize=8)
def _compiled(source: str) -> CodeType:
    """The stretches of a large model are often alike, and then they share their code."""
    module = compile(source, "<stretch>", "exec")
    return next(each for each in module.co_consts if isinstance(each, CodeType))
