"""Writing a stretch of definitions as one function. For `b is a + 1`, at place 0, it has:

    v1 = n1.value                       # The first use of `a`: make sure of its kind.
    c1 = n1 in changed
    if type(v1) is not int or v1.bit_length() > 64 or (c1 and type(changed[n1]) is not int):
        return False
    v0 = n0.value
    if c1:
        new = (v1 + (1))
        olds[0] = v0                    # All that undo and the trace need.
        if c0 := new != v0:             # An equal result stops here.
            n0.value = v0 = new
    else:
        c0 = False

The function returns False, or raises, at the first thing that it was not written for. It has then
done only what the plain loop would have, and the rest of the stretch is run plainly.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import lru_cache, partial
from types import CodeType, FunctionType
from typing import Any

from definitive._engine.fast.terms import INT, PLAIN, TEXT, Term, Unfit, kind_of, size_of
from definitive._engine.limits import Meter
from definitive._engine.node import Node
from definitive.values import _same

# Python's compiler lets no other thread run, so one function holds only so much of formulas.
MOST_CHARACTERS = 16_000
# A larger result is shown to the meter, which counts it as memory.
_SMALL = 255
_GLOBALS: dict[str, Any] = {
    "__builtins__": {},
    "NoneType": type(None),
    **{thing.__name__: thing for thing in (bool, float, int, len, str, type)},
    "same": _same,
    "size_of": size_of,
}


class Writer:
    def __init__(
        self,
        nodes: list[Node],
        exports: Collection[Node],
        changed: dict[Node, Any],
        kinds: dict[Node, Term],
    ) -> None:
        """`exports` are the nodes whose changing others must hear of, through `changed`.

        `kinds` holds what has been seen so far of each value that the code has to check.
        """
        self._nodes, self._exports, self._changed, self._kinds = nodes, exports, changed, kinds
        # The nodes whose values, and not the formulas that read them, were unfit for the code.
        self.misfits: set[Node] = set()
        self._inside = set(nodes)
        self._things: dict[str, object] = {}
        self._shared: dict[str, str] = {}
        self._numbers: dict[Node, int] = {}
        self._terms: dict[Node, Term] = {}
        self._flagged: set[Node] = set()
        self._sources: dict[str, Node] = {}
        self._lines: list[str] = []

    def function(self, meter: Meter) -> Callable[..., bool]:
        """A function of `olds`, `changed`, and a way to run the node at a place plainly."""
        self._things["check"] = meter.check
        for place, node in enumerate(self._nodes):
            self._step(place, node)
        body = "".join(f"    {line}\n" for line in (*self._lines, "return True"))
        parameters = ", ".join([*self._things, "olds", "changed", "plainly"])
        try:
            code = _compiled(f"def stretch({parameters}):\n{body}")
        except (SyntaxError, RecursionError, MemoryError):  # A formula too deep for Python.
            return lambda *_: False
        return partial(FunctionType(code, _GLOBALS), *self._things.values())

    def refer(self, thing: object) -> str:
        name = f"k{len(self._things)}"
        self._things[name] = thing
        return name

    def share(self, code: str) -> str:
        if code not in self._shared:
            self._shared[code] = f"s{len(self._shared)}"
            self._lines.append(f"{self._shared[code]} = {code}")
        return self._shared[code]

    def source(self, name: str) -> Term:
        node = self._sources[name]
        if node not in self._terms:
            self._terms[node] = self._checked(node)
        return self._terms[node]

    def _number(self, node: Node) -> int:
        if node not in self._numbers:
            self._numbers[node] = len(self._numbers)
            self._things[f"n{self._numbers[node]}"] = node
        return self._numbers[node]

    def _flag(self, node: Node) -> str:
        """The variable that says whether a node has changed."""
        n = self._number(node)
        if node not in self._flagged:
            self._flagged.add(node)
            self._lines.append(f"c{n} = n{n} in changed")
        return f"c{n}"

    def _checked(self, node: Node) -> Term:
        """Fetch a value that this code does not compute.

        The old value's type is checked too, as the old results were computed from it, and `!=`
        cannot tell 1 from 1.0.
        """
        values = node.value, self._changed.get(node, node.value)
        kind = kind_of(values, self._kinds.get(node))
        if kind is None:
            self.misfits.add(node)
            raise Unfit
        self._kinds[node] = kind
        n, flag = self._number(node), self._flag(node)
        tests = [_strange(f"v{n}", kind), f"{flag} and {_strange(f'changed[n{n}]', kind)}"]
        if kind.types & (INT | TEXT):
            tests.append(f"{_size(f'v{n}', kind)} > {kind.size}")
        self._lines += [f"v{n} = n{n}.value", f"if {' or '.join(tests)}: return False"]
        return kind._replace(code=f"v{n}")

    def _step(self, place: int, node: Node) -> None:
        rule, n = node.definition, self._number(node)
        assert rule is not None
        self._sources = {source.name: source for source in node.sources}
        # An ordered definition runs even if its sources are equal to what they were.
        due = "True" if rule.ordered else " or ".join(map(self._flag, node.sources))
        self._flagged.add(node)
        try:
            if node.admit is not None or len(rule.text or "") > MOST_CHARACTERS:
                raise Unfit
            result = rule.inline(self)
            if type(node.value) not in PLAIN:
                self.misfits.add(node)
                raise Unfit
        except (Unfit, RecursionError):
            self._lines.append(f"c{n} = ({due}) and plainly({place}, olds, changed)")
            return
        self._terms[node] = result._replace(code=f"v{n}")
        export = f"changed[n{n}] = v{n}; " if node in self._exports else ""
        differs = f"not same(v{n}, new)" if rule.ordered else _differs(result, f"v{n}")
        self._lines += [
            f"v{n} = n{n}.value",
            f"if {due}:",
            f"    new = {result.code}",
            *([f"    if {_size('new', result)} > {_SMALL}: check(new)"] * (result.size > _SMALL)),
            f"    olds[{place}] = v{n}",
            f"    if c{n} := {differs}: {export}n{n}.value = v{n} = new",
        ]
        if not self._inside.isdisjoint(node.dependents):
            # It may hold a Failure from an earlier change.
            strange = _strange(f"v{n}", result)
            self._lines += [f"elif {strange}: return False", f"else: c{n} = False"]


def _strange(value: str, kind: Term) -> str:
    return " and ".join(sorted(f"type({value}) is not {each.__name__}" for each in kind.types))


def _size(value: str, kind: Term) -> str:
    return {INT: "{}.bit_length()", TEXT: "len({})"}.get(kind.types, "size_of({})").format(value)


def _differs(new: Term, old: str) -> str:
    """`not same(old, new)`, more quickly."""
    test = f"new != {old}"
    if len(new.types) > 1 or float in new.types:  # The last result may have been complex.
        test = f"({test} or type(new) is not type({old}))"
    if float in new.types:  # NaN is the same as NaN, and -0.0 is not 0.0.
        test = f"({test} if new and new == new else not same({old}, new))"
    return test


@lru_cache(maxsize=8)
def _compiled(source: str) -> CodeType:
    """The stretches of a large model are often alike, and then they share their code."""
    module = compile(source, "<stretch>", "exec")
    return next(each for each in module.co_consts if isinstance(each, CodeType))
