"""The order of definitions and actions, against a direct transcription of EDEN's five rules."""

import copy
from collections import defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from definitive import CycleError, Model, ScriptError
from definitive._files import load_text, saved_text

NAMES = "abcde"
NOTE = 'func note { write($1, ","); return 1; }'


class Rules:
    def __init__(self):
        self.sources, self.dependants, self.effects = {}, defaultdict(list), {}
        self.stale, self.definitions, self.actions = set(NAMES), [], []
        self.autocalc, self.settling, self.log = 1, False, ""

    def link(self, name, sources):
        for dependants in self.dependants.values():
            if name in dependants:
                dependants.remove(name)
        self.sources[name] = sources
        for source in dict.fromkeys(sources or ()):
            self.dependants[source].append(name)

    def queue(self, name):
        queue = self.actions if name in self.effects else self.definitions
        queue[:] = [*(other for other in queue if other != name), name]

    def mark(self, name):
        if name not in self.stale and name not in self.effects:
            self.stale.add(name)
            for dependant in self.dependants[name]:
                self.mark(dependant)

    def announce(self, name):
        for dependant in self.dependants[name]:
            self.mark(dependant)
            self.queue(dependant)
        self.settle()

    def read(self, name):
        if name in self.stale and self.sources.get(name) is not None:
            for source in self.sources[name]:
                self.read(source)
            self.log += f"{name},"
            self.stale.discard(name)
            self.announce(name)

    def assign(self, name):
        self.read(name)
        self.link(name, None)
        self.stale.discard(name)
        self.announce(name)

    def define(self, name, sources):
        self.link(name, sources)
        self.stale.add(name)
        self.queue(name)
        self.announce(name)

    def declare(self, name, triggers, effect):
        self.effects[name] = effect
        self.link(name, triggers)
        self.queue(name)
        self.settle()

    def hold(self, autocalc):
        self.autocalc = autocalc
        self.settle()

    def settle(self):
        if self.settling or not self.autocalc:
            return
        self.settling = True
        while self.definitions or self.actions:
            while self.definitions:
                if self.stale.isdisjoint(self.sources[name := self.definitions.pop(0)] or ()):
                    self.read(name)
            while self.actions:
                if self.stale.isdisjoint(self.sources[name := self.actions.pop(0)]):
                    self.log += f"{name},"
                    if self.effects[name]:
                        self.assign(self.effects[name])
        self.settling = False


def step(kind, name, earlier, action):
    """A statement, and what it does to the rules. Only later names are changed, so it all ends."""
    sources = [source for source in earlier if source < name]
    match kind:
        case "define":
            arguments = "".join(f", {source}" for source in sources)
            return f'{name} is note("{name}"{arguments});', lambda r: r.define(name, sources)
        case "declare" if sources:
            effect = name if action == "p" else None
            body = f'note("{action}"); {name + " = 1;" if effect else ""}'
            text = f"proc {action} : {', '.join(sources)} {{ {body} }}"
            return text, lambda r: r.declare(action, sources, effect)
        case "read":
            return f"{name};", lambda r: r.read(name)
        case 0 | 1:
            return f"autocalc = {kind};", lambda r: r.hold(kind)
    return f"{name} = 1;", lambda r: r.assign(name)


names = st.sampled_from(NAMES)
kinds = st.sampled_from(["assign", "define", "declare"] * 3 + ["read", 0, 1])
steps = st.builds(step, kinds, names, st.lists(names, max_size=4), st.sampled_from("pqr"))


def undo_and_redo(model):
    model.script.redo() if model.script.undo() else None
    return model


def refuse(model):
    with pytest.raises((ScriptError, CycleError)):
        model.script.run(
            "autocalc = 1; e is note(0, a); proc q : b { } a = 2; z is z;", notation="eden"
        )
    return model


DETOURS = [
    lambda m: m,
    undo_and_redo,
    refuse,
    copy.deepcopy,
    lambda m: load_text(saved_text(m), "m.json"),
]


@settings(max_examples=400)
@given(st.lists(st.tuples(steps, st.sampled_from(DETOURS)), min_size=5, max_size=25))
def test_things_happen_in_the_order_of_the_rules_whatever_befalls_the_model(program):
    model, rules = Model(), Rules()
    model.script.run(NOTE, notation="eden")
    for (text, apply), detour in program:
        rules.log = ""
        apply(rules)
        assert model.script.run(text, notation="eden") == rules.log
        model = detour(model)
