"""Whatever is done to a model with a table, parts, a function and what-ifs, it agrees with working
out every cell from scratch, and a what-if equals making that change on a copy."""

import copy
import re
from contextlib import suppress
from operator import setitem

import param
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from bills import state
from definitive import UNDEFINED, CycleError, Failure, Is, LimitError, Model, Part, Table, what_if
from invariants import check
from loans import REMAKES, rerun


class Gear(Model):
    fed = param.Number(1)
    out = Is("fed * 2")


class Works(Model):
    a, b, rows = param.Parameter(1), param.Parameter(2), param.Integer(3)
    f = Is("lambda v: v + a")
    left = Part(Gear, fed=Is("a"))
    right = Part(Gear, fed=Is("left.out"))
    t = Table("n in range(rows)", x="prev(y, a) + n", y="x - b")
    c = Is("sum(t.y)")
    d = Is("what_if(c, a=5)")


# The same, as the oracle holds it: a formula, or a value. A column of values is a list.
DECLARED = {
    **{"a": 1, "b": 2, "rows": 3, "f": "lambda v: v + a", "c": "sum(t.y)", "d": "what_if(c, a=5)"},
    **{"left.fed": "a", "left.out": "left.fed * 2", "right.fed": "left.out"},
    **{"right.out": "right.fed * 2", "t.x": "prev(y, a) + n", "t.y": "x - b"},
}
FAULT = "fault"


class Stop(Exception):
    pass


class Lazy(dict):
    """Names that are read when they are needed, by dots or as variables."""

    def __init__(self, read):
        self._read = read

    def __missing__(self, name):
        return self._read(name)

    __getattr__ = __missing__


def needed(value):
    if value is FAULT or (type(value) is tuple and FAULT in value):
        raise Stop
    return value


class Scratch:
    """The oracle: plain recursion, cell by cell."""

    def __init__(self, rules):
        self.rules, self.known = rules, {}

    def value(self, name, row=None):
        if (name, row) not in self.known:
            try:
                self.known[name, row] = self.work_out(name, row)
            except (Stop, ZeroDivisionError):
                self.known[name, row] = FAULT
        return self.known[name, row]

    def work_out(self, name, row):
        if name.startswith("t.") and row is None and self.is_column(name[2:]):
            return tuple(self.value(name, row) for row in range(self.rules["rows"]))
        rule = row if name == "t.n" else self.rules.get(name, FAULT)
        rule = self.rules.get(f"{name}[{row}]", rule)
        if isinstance(rule, list):
            return rule[row] if row < len(rule) else FAULT
        return self.evaluate(rule, name, row) if type(rule) is str and rule is not FAULT else rule

    def is_column(self, key):
        return key == "n" or f"t.{key}" in self.rules

    def evaluate(self, text, name, row, **bound):
        def prev(key, first, by=1):
            if not self.is_column(key):
                raise Stop
            return needed(self.value(f"t.{key}", row - by)) if row >= by else first()

        def what_if(target, **supposed):
            return needed(Scratch(self.rules | supposed).value(target))

        def read(word):
            if word in ("t", "left", "right"):
                return Lazy(lambda key: needed(self.value(f"{word}.{key}")))
            if word == "f":
                return lambda v: self.evaluate(self.rules["f"].partition(":")[2], "f", None, v=v)
            is_cell = row is not None and self.is_column(word) and name != f"t.{word}"
            return needed(self.value(f"t.{word}", row) if is_cell else self.value(word))

        names = Lazy(read)
        names |= {"prev": prev, "what_if": what_if, "sum": sum, "min": min, **bound}
        text = re.sub(r"prev\((\w+), ", r"prev('\1', lambda: ", text)
        return eval(re.sub(r"what_if\(([\w.]+)", r"what_if('\1'", text).strip(), names)


def plain(value):
    if isinstance(value, tuple):
        return tuple(map(plain, value))
    return FAULT if value is UNDEFINED or isinstance(value, Failure) else value


SCALARS = ["a", "b", "c", "d", "left.fed", "left.out", "right.fed", "right.out"]
# A column may take an observable's name, and then the name means the cell.
KEYS = ["x", "y", "z", "b"]
numbers = st.sampled_from([0, 1, 2, -1, 1.5])
scalars, keys, words = map(st.sampled_from, (SCALARS, KEYS, [*KEYS, "n", "n", "a", "c"]))


def texts(forms, *parts):
    return st.builds(str.format, st.sampled_from(forms.split("|")), *parts)


scalar_formulas = texts(
    "{0} + {1}|6 // {0}|{0} if {1} else 1|f({0})|sum(t.{2})|what_if({0}, a=0)"
    "|what_if({0}, b={1})|what_if({0}, rows=2)|sum(what_if(t.{2}, a=2))"
    "|what_if({0}, **{{'t.x[1]': 4, 'left.fed': 3}})",
    *(scalars, scalars, keys),
)
column_formulas = texts(
    "{0} + {1}|6 // {0}|prev({2}, {3}) + {0}|prev({2}, 1, by=2) - {0}|{0} if n else {3}|f({0})"
    "|min({0}, {3})|sum(t.{2}) + n|what_if({3}, a=n)|{3}",
    *(words, words, keys, st.sampled_from(["a", "c", "right.out"])),
)
cells = st.builds("t.{}[{}]".format, st.sampled_from("xyn"), st.integers(0, 4))
assignments = st.one_of(
    st.tuples(scalars, numbers),
    st.tuples(st.just("rows"), st.integers(0, 5)),
    st.tuples(cells, numbers),
)
edits = st.one_of(
    assignments,
    st.tuples(scalars, scalar_formulas),
    st.tuples(keys.map("t.{}".format), column_formulas),
    st.tuples(keys.map("t.{}".format), column_formulas),
    st.tuples(st.just("f"), texts("lambda v: v + {}|lambda v: {} if v else 0", scalars)),
)


def held(model, names):
    return {name: repr(plain(model[name])) for name in names}


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.model, self.rules = Works(), DECLARED
        self.past, self.future = [], []

    def change(self, rules, make):
        before = state(self.model)
        try:
            make()
        except (CycleError, LimitError):  # Or a what-if that asks itself.
            assert state(self.model) == before
            return
        if len(self.model.script.history) > len(self.past):
            self.past, self.future = [*self.past, self.rules], []
        self.rules = rules

    def without(self, column):
        return {name: rule for name, rule in self.rules.items() if name.split("[")[0] != column}

    @property
    def names(self):
        return [*SCALARS, "t.n", *(f"t.{key}" for key in KEYS if f"t.{key}" in self.rules)]

    @property
    def is_tangled(self):
        """A what-if may lead back to the definition that asks it, by a way that was not open."""
        values = [self.model[name] for name in self.names]
        values += [cell for value in values if isinstance(value, tuple) for cell in value]
        return any(isinstance(v, Failure) and isinstance(v.cause, CycleError) for v in values)

    @rule(batch=st.lists(edits, min_size=1, max_size=2))
    def edit(self, batch):
        lines = (f"{name} {'is' if type(new) is str else '='} {new}" for name, new in batch)
        self.change(self.rules | dict(batch), lambda: self.model.script.run("\n".join(lines)))

    @rule(key=keys, number=numbers)
    def assign_a_column(self, key, number):
        values, name = [number + row for row in range(self.rules["rows"])], f"t.{key}"
        self.change(self.without(name) | {name: values}, lambda: setitem(self.model, name, values))

    @rule(name=st.sampled_from([*DECLARED, "t.z", "t.b"]))
    def restore_or_forget(self, name):
        script = self.model.script
        if name in DECLARED:
            self.change(self.without(name) | {name: DECLARED[name]}, lambda: script.restore(name))
        elif name in self.rules:
            self.change(self.without(name), lambda: script.forget(name))

    @rule(back=st.booleans())
    def undo_or_redo(self, back):
        script = self.model.script
        ahead, behind = (self.past, self.future) if back else (self.future, self.past)
        assert (script.undo() if back else script.redo()) == bool(ahead)
        if ahead:
            behind.append(self.rules)
            self.rules = ahead.pop()

    @rule(remake=st.sampled_from(REMAKES))
    def make_it_again(self, remake):
        # A script may reverse a dependency of the class before it has replaced the other end.
        with suppress(*[CycleError] * (remake is rerun)):
            if not self.is_tangled:
                assert held(remake(self.model), self.names) == held(self.model, self.names)

    @rule(supposed=st.lists(assignments, min_size=1, max_size=2).map(dict))
    def ask_a_what_if(self, supposed):
        if self.is_tangled:
            return
        before, twin = state(self.model), copy.deepcopy(self.model)
        with twin.batch():
            for name, value in supposed.items():
                twin[name] = value
        assert held(what_if(self.model, **supposed), self.names) == held(twin, self.names)
        for name in self.names:
            assert held(what_if(self.model, **supposed), [name]) == held(twin, [name])
        assert state(self.model) == before

    @invariant()
    def agrees_with_the_oracle(self):
        check(self.model)
        if not self.is_tangled:
            oracle = Scratch(self.rules)
            assert held(self.model, self.names) == {n: repr(oracle.value(n)) for n in self.names}


def test_the_model_agrees_with_the_oracle():
    run_state_machine_as_test(Machine, settings=settings(max_examples=60, stateful_step_count=25))
