"""Whatever is done to a model, it agrees with evaluating every formula from scratch."""

import tempfile
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from bills import state, values
from definitive import (
    UNDEFINED,
    CycleError,
    DefinitiveError,
    Failure,
    LimitError,
    Model,
    ScriptError,
    load,
    save,
    what_if,
)
from invariants import check

NAMES = "abcdef"
FORMS = ["{} + {}", "({} - {}) % 3", "6 // {}", "{} if {} else {}", "min({}, {})", "{} > 0", "2"]

names = st.sampled_from(NAMES)
formulas = st.builds(str.format, st.sampled_from(FORMS), names, names, names)
# An edit is (name, kind, content). A "function" is a formula run as Python, with tracked sources.
edits = st.one_of(
    st.tuples(names, st.just("value"), st.sampled_from([0, 1, 2, -1, 1.0, True])),
    st.tuples(names, st.just("text"), formulas),
    st.tuples(names, st.just("function"), formulas),
)


class Stop(Exception):
    pass


class Scope(dict):
    def __init__(self, read):
        super().__init__(min=min)
        self.read = read

    def __missing__(self, name):
        value = self.read(name)
        if value is UNDEFINED or isinstance(value, Failure):
            raise Stop(value)
        return value


def evaluate(formula, read):
    try:
        return eval(formula, {}, Scope(read))
    except Stop as stop:
        return stop.args[0]


def mentioned(formula):
    return set(compile(formula, "", "eval").co_names) - {"min"}


def from_scratch(rules, name, path=()):
    """The oracle: plain recursion, with no cache. It raises CycleError for any cycle in reach."""
    if name in path:
        raise CycleError(path)
    kind, content = rules.get(name, ("value", UNDEFINED))
    if kind == "value":
        return content

    def read(source):
        return from_scratch(rules, source, (*path, name))

    for source in mentioned(content) if kind == "text" else ():
        read(source)
    try:
        return evaluate(content, read)
    except ZeroDivisionError as error:
        return Failure(name, error)


def is_cyclic(rules, name):
    try:
        from_scratch(rules, name)
    except CycleError:
        return True
    return False


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.model = Model()
        self.rules = {}
        self.past, self.future = [], []
        self.completed = Counter()

    def apply(self, rules, name, kind, content):
        def function(model):
            try:
                value = evaluate(content, model.__getitem__)
            except ZeroDivisionError:
                self.completed[name] += 1
                raise
            self.completed[name] += 1
            return value

        rules[name] = kind, content
        if kind == "value":
            self.model[name] = content
        else:
            self.model.define(name, content if kind == "text" else function)

    def commit(self, rules):
        if len(self.model.script.history) > len(self.past):
            self.past.append(self.rules)
            self.future = []
        else:
            assert repr(sorted(rules.items())) == repr(sorted(self.rules.items())) or not rules
        self.rules = rules

    def assert_one_settling(self):
        trace = [run.name for run in self.model.script.trace]
        assert len(trace) == len(set(trace))
        assert max(self.completed.values(), default=0) <= 1
        for place, name in enumerate(trace):
            assert not set(self.model.script.sources(name)) & set(trace[place:])

    @rule(batch=st.lists(edits, min_size=1, max_size=3))
    def edit(self, batch):
        rules, before = dict(self.rules), state(self.model)
        self.completed.clear()
        try:
            with self.model.batch():
                for edit in batch:
                    self.apply(rules, *edit)
        except CycleError as error:
            assert is_cyclic(rules, error.path[0])  # noqa: PT017 - either may happen
            assert state(self.model) == before
        else:
            self.commit(rules)
            # Before it refuses a cycle through a function, a batch settles to be sure of it.
            if len(batch) == 1 or all(kind != "text" for _, kind, _ in batch):
                self.assert_one_settling()

    @rule(name=names, run=st.lists(st.sampled_from([-1, 0, 1, 2, 1.0]), min_size=1, max_size=4))
    def assign(self, name, run):
        for value in run:
            rules = dict(self.rules)
            self.completed.clear()
            self.apply(rules, name, "value", value)
            self.commit(rules)
            self.assert_one_settling()
            self.agrees_with_the_oracle()

    @rule(first=edits, second=edits, between=names)
    def refuse_part_of_a_batch(self, first, second, between):
        rules = dict(self.rules)
        try:
            with self.model.batch():
                self.apply(rules, *first)
                with pytest.raises((KeyError, CycleError)), self.model.batch():  # noqa: PT012
                    self.apply({}, *second)
                    raise KeyError(self.model[between])
        except CycleError:
            return
        self.commit(rules)

    @rule(name=names, ending=st.sampled_from(["oops", "z is z", "z is 9 ** 9 ** 9"]))
    def refuse_a_script(self, name, ending):
        before = state(self.model)
        with pytest.raises((ScriptError, CycleError, LimitError)):
            self.model.script.run(f"{name} = 5\n{ending}")
        assert state(self.model) == before

    @precondition(lambda self: self.rules)
    @rule(data=st.data())
    def forget(self, data):
        name = data.draw(st.sampled_from(sorted(self.rules)))
        self.model.script.forget(name)
        self.commit({other: rule for other, rule in self.rules.items() if other != name})

    @rule()
    def undo(self):
        assert self.model.script.undo() == bool(self.past)
        if self.past:
            self.future.append(self.rules)
            self.rules = self.past.pop()

    @rule()
    def redo(self):
        assert self.model.script.redo() == bool(self.future)
        if self.future:
            self.past.append(self.rules)
            self.rules = self.future.pop()

    @rule(fresh=st.booleans())
    def save_and_load(self, fresh):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model.json")
            if any(kind == "function" for kind, _ in self.rules.values()):
                with pytest.raises(DefinitiveError, match="cannot be saved"):
                    save(self.model, path)
                return
            save(self.model, path)
            self.model = load(path, into=None if fresh else self.model)
        if fresh:
            self.past, self.future = [], []
        self.commit(self.rules)

    @rule(supposed=st.dictionaries(names, st.sampled_from([0, 1, 2]), min_size=1, max_size=2))
    def ask_a_what_if(self, supposed):
        supposed = {name: value for name, value in supposed.items() if name in self.rules}
        rules = self.rules | {name: ("value", value) for name, value in supposed.items()}
        before, view = state(self.model), what_if(self.model, **supposed)
        for name in rules:
            if not is_cyclic(rules, name):
                assert repr(view[name]) == repr(from_scratch(rules, name))
        assert state(self.model) == before

    @invariant()
    def agrees_with_the_oracle(self):
        held = values(self.model)
        for name in NAMES:
            if not is_cyclic(self.rules, name):
                assert repr(held.get(name, UNDEFINED)) == repr(from_scratch(self.rules, name))
        read = {source for name in held for source in self.model.script.sources(name)}
        assert set(held) == set(self.rules) | read
        if any(is_cyclic(self.rules, name) for name in NAMES):
            causes = [value.cause for value in held.values() if isinstance(value, Failure)]
            assert any(isinstance(cause, CycleError) for cause in causes)

    @invariant()
    def the_graph_is_sound(self):
        check(self.model)


def test_the_model_agrees_with_the_oracle():
    run_state_machine_as_test(Machine, settings=settings(max_examples=150, stateful_step_count=40))
