"""Carrying out one DASM statement: a path whose steps may also assign, define and copy."""

from __future__ import annotations

from typing import Any

from definitive._engine.node import FaultRead
from definitive._limits.meter import printable
from definitive._notations.dasm import relocation
from definitive._notations.dasm.definitions import (
    NEXT,
    ORACLE,
    STEP,
    Path,
    Step,
    meaning,
    shorthands,
)
from definitive._notations.dasm.parser import Parser, Tree
from definitive._notations.dasm.paths import PARENT, Walker, is_bridge
from definitive._notations.dasm.values import EDEN, ROOT, Object, holder_of, key_text, literal
from definitive._notations.run import Run, failing
from definitive.errors import LimitError
from definitive.values import UNDEFINED
from definitive.values._kinds import MAX_NESTING

_DEEP = "@deep"
_EDITS = ("=", "is", ":=", "union", "adopt")


class Interpreter(Walker):
    def __init__(self, run: Run, parser: Parser) -> None:
        super().__init__(run.model.graph, ROOT, self._shorthand_now)
        self._run, self._model, self._parser = run, run.model, parser
        # The path to which the next new object is about to be assigned, if that is known.
        self._destination: str | None = None
        self._suspects: set[Object] = set()
        self._touched: set[Object] = set()

    def run(self, statement: Tree) -> None:
        try:
            if statement.kind == "query":
                value = printable(self.graph.meter, self.value(statement.parts[0]), "output")
                self._run.write(
                    f"{value if isinstance(value, Object) else literal(value) or value}\n"
                )
            elif statement.kind == "bind":
                self._store(statement.parts[0], self.value(statement.parts[1]))
            else:
                self.value(statement)
        except FaultRead as read:
            raise failing(read.fault) from read.fault.cause
        if self._suspects:
            relocation.relocate(self._model, self._suspects)
        if self._suspects or any(EDEN in (each, holder_of(each.home)) for each in self._touched):
            self._publish()

    def _shorthand_now(self, tree: Tree) -> Any:
        with self._parser.placing(tree.start):
            return meaning(self.graph, tree.parts[0])

    def value(self, tree: Tree) -> Any:
        return self._new(self._destination) if tree.kind == "new" else super().value(tree)

    def _new(self, home: str | None) -> Object:
        self._destination = None
        if home and not isinstance(self.graph.node(home).value, Object):
            # Keys that were given from another notation, before it was made, become its own.
            return Object(home)
        made = Object(relocation.unused_home(self.graph, {each.home for each in self._suspects}))
        self._suspects.add(made)
        return made

    def step(self, value: Any, step: Tree) -> Any:
        if step.kind not in _EDITS:
            return super().step(value, step)
        if not isinstance(value, Object) or value.home.startswith("@"):
            remedy = "Assign a whole new string." if type(value) is str else "Make one with (new)."
            self._parser.refuse(step.start, f"There is no object here to hold a key. {remedy}")
        self._touched.add(value)
        with self._parser.placing(step.start):
            if step.kind == "union":
                self._copy(self.value(step.parts[0]), value, 0)
                return value
            key = self.value(step.parts[0])
            if step.kind == "adopt":
                self._adopt(value, key)
                return value
            if key is UNDEFINED:
                self._parser.refuse(step.start, "This key is null. Give it a value first.")
            if step.kind == "=":
                self._assign(value, key_text(key), *step.parts[1:])
            else:
                for shorthand in shorthands(step.parts[1]):
                    self._shorthand_now(shorthand)
                rule = Path(step.parts[2], step.parts[1], {})
                self._define(value.member(key_text(key)), rule, later=step.kind == ":=")
        return value

    def _assign(self, holder: Object, key: str, operand: Tree, deep: bool) -> None:
        name = holder.member(key)
        # Only if every step edits is the new object also the value that is assigned.
        made = operand.kind == "path" and operand.parts[0].kind == "new"
        kept = made and all(step.kind in _EDITS for step in operand.parts[1])
        self._destination = name if kept else None
        value = self.value(operand)
        self._store(name, value)
        if operand.kind == "path":  # Only `= ( )` makes the holder its parent.
            self._adopt(value, holder)
        if deep:
            self._model.store(holder.member(_DEEP), sorted({*self._deep_keys(holder), key}))

    def _adopt(self, child: Any, parent: Any) -> None:
        made = isinstance(child, Object) and child not in (ROOT, EDEN) and child.home[0] != "@"
        if made and isinstance(parent, Object) and self.parent(child) != parent:
            self._model.store(child.member(PARENT), parent)

    def _store(self, name: str, value: Any) -> None:
        self._displace(name)
        self._model.store(name, value)

    def _displace(self, name: str) -> None:
        old = self.graph.node(name).value
        if isinstance(old, Object) and (old.home == name or old.home.startswith("~")):
            self._suspects.add(old)

    def _define(self, name: str, rule: Path, *, later: bool) -> None:
        self._displace(name)
        if not later:
            self._model.remove(STEP + name)
            self._model.remove(NEXT + name)
            return self._model.bind(name, rule)
        if self.graph.node(name).definition is not None:
            self._model.store(name, self.read(name))
        self._model.bind(NEXT + name, rule)
        self._model.bind(STEP + name, Step(name))

    def _deep_keys(self, holder: Object) -> list[str]:
        keys = self.graph.node(holder.member(_DEEP)).value
        return [key for key in keys if isinstance(key, str)] if isinstance(keys, list) else []

    def _copy(self, original: Any, copy: Object, depth: int) -> None:
        if not isinstance(original, Object):
            raise ValueError("union needs an object to copy. Give it one, in brackets.")
        if depth > MAX_NESTING:
            raise LimitError("This object holds itself under a %deep key. Remove the %deep.")
        deep = set(self._deep_keys(original))
        for node in self.graph.meter.each(relocation.keys_by_holder(self.graph)[original]):
            key = node.name.rpartition(".")[2]
            name, rule = copy.member(key), node.definition
            if isinstance(rule, Step) or (key[:1] == "@" and key != _DEEP):
                continue
            if isinstance(rule, Path):
                self._define(name, rule, later=node.name.startswith(NEXT))
            elif key in deep and isinstance(node.value, Object):
                clone = self._new(name)
                self._copy(node.value, clone, depth + 1)
                self._store(name, clone)
            else:
                self._store(name, self.read(node.name))

    def _publish(self) -> None:
        """Give EDEN a `child::key` for each key of each Oracle."""
        keys = relocation.keys_by_holder(self.graph)
        for child in self.graph.meter.each(list(keys[EDEN])):
            holder, prefix = child.value, child.name.rpartition(".")[2]
            if not isinstance(holder, Object) or not is_bridge(
                self.read(holder.member("type")), "Oracle"
            ):
                continue
            for node in self.graph.meter.each(keys[holder]):
                key = node.name.rpartition(".")[2]
                plain = key.isascii() and key.isidentifier() and key != "type"
                if plain and not self.graph.given(f"{prefix}::{key}"):
                    rule = Path.from_text(f"@root eden {prefix} {key}", {ORACLE: True})
                    self._model.bind(f"{prefix}::{key}", rule)
