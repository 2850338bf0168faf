"""The inside of one model, with its parts: edits by name, under the rules of their classes."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, NoReturn

import param

from definitive._engine.journal import State
from definitive._engine.node import Definition, Node
from definitive._formula.advice import advice_on
from definitive._formula.formula import Formula, read_formula
from definitive._formula.renamer import as_in_owner
from definitive._formula.runtime.functions import Lambda
from definitive._notations import NOTATIONS, run_script
from definitive._notations.heads import WrittenName, write_name, write_path
from definitive._notations.run import Run
from definitive._observables import build, descriptions, shadowing
from definitive._observables.namespace import Face, spelled
from definitive._param import bridge, held_objects
from definitive._param.declarations import refuse_declaration
from definitive._param.watchers import Watchers
from definitive._questions.goal_seek import seek
from definitive._questions.what_if import Supposition
from definitive._tables import edits, places
from definitive._tables.layout import dissolve
from definitive._tables.rules import whole_of
from definitive._workspace import Workspace, is_hidden
from definitive.errors import (
    DefinitiveError,
    LimitError,
    ScriptError,
    _MissingError,
    _MisuseError,
    _warn,
)
from definitive.values._copies import Copier, copy_of, shared_in
from definitive.values._descriptions import Description
from definitive.values._kinds import ATOMS, UNCHANGING, is_a, is_mutable, same
from definitive.values._rows import Rows
from definitive.values._text import nearest

# Values of these types cannot be param references, so an untyped observable takes them as they are.
_PLAIN = ATOMS | {list, tuple, dict, set}
_NOT_THE_OWNERS = ("builtins", "definitive._model.model", "param.parameterized")
_MOST_NAMES_SEARCHED = 500


class Core(Face):
    """The graph, the changes and the declarations of one model. Every name here is in full."""

    def __init__(self, model: Any) -> None:
        self.watchers = Watchers(self)
        self.graph = Workspace(self, self.watchers)
        super().__init__(self, model, "")
        # Its own, and that of each part, by their homes.
        self.faces: dict[str, Face] = {"": self}
        self.graph.loans.keeping = lambda node: self.options_in(node, node.value)
        self.graph.loans.guard = held_objects.guard
        # True while a whole state is put in place, constants and all.
        self.is_replacing = False
        self.declared: dict[str, param.Parameter[Any]] = {}
        # What a declared name goes back to when it is restored: a definition, a value, or data.
        self.rules: dict[str, Definition] = {}
        self.defaults: dict[str, Any] = {}
        self.default_rows: dict[str, Rows] = {}
        # The bounds and choices that `describe` has given, where no param enforces them.
        self.checks: dict[str, Description] = {}
        # The name of the file that it was loaded from, and the comment that its script began with.
        self.file = self.comment = ""
        build.declare(self, type(model))

    # Names

    def names(self) -> list[str]:
        return [node.name for node in self.graph.in_order()]

    def face_of(self, name: str) -> tuple[Face, str]:
        """The innermost model that has this name, and the name as it spells it."""
        home = name
        while self.graph.parts and (home := home.rpartition(".")[0]):
            if face := self.faces.get(home + "."):
                return face, name[len(face.home) :]
        return self, name

    def local_name(self, name: str) -> str:
        return self.face_of(name)[1]

    def faces_of(self, name: str) -> list[Face]:
        """Every model that has this name, outermost first."""
        homes = (name[: end + 1] for end, mark in enumerate(name) if mark == ".")
        return [self, *filter(None, map(self.faces.get, homes))] if "." in name else [self]

    def true_name(self, name: str) -> str:
        if name in self.graph.nodes:
            return name
        if spelled(name).isidentifier():
            return spelled(name)
        place = places.locate(self.graph, name)
        return place.name if place else self.graph.resolve(name)

    def has(self, name: str) -> bool:
        graph = self.graph
        try:
            if (place := places.locate(graph, name)) and place.key is not None:
                return places.has(graph.as_read(), place)
        except DefinitiveError:
            return False
        if node := graph.tracker.mention(name := self.true_name(name)):
            # The running definition must hear when the answer changes.
            graph.tracker.read(node, lends=False)
            return node.given
        graph.tracker.warn(f"looks for {name} in another model", "Link an observable to it.")
        return name in graph.nodes

    def find(self, name: str) -> Node:
        node = self.graph.nodes.get(name) or self.graph.nodes.get(self.true_name(name))
        if node is None:
            raise _MissingError(self.unknown(name))
        return node

    def read(self, name: str) -> Any:
        graph = self.graph
        if (node := graph.nodes.get(name)) is None:
            if (place := places.locate(graph, spelled(name))) and place.key is not None:
                return places.read(graph.as_read(), place)
            node = graph.tracker.mention(self.true_name(name))
        return graph.tracker.read(node or self.find(name))

    def unknown(self, name: str) -> str:
        """The message for a name that is not there."""
        known = (n for n, node in self.graph.nodes.items() if not is_hidden(n) and node.given)
        close = nearest(str(name), known if "." in str(name) else self.graph.nodes, cutoff=0.6)
        hint = f" Did you mean {close!r}?" if close and not is_hidden(close) else ""
        return f"{type(self.model).__name__} has no observable {name!r}.{hint}"

    def plain_python(self, name: str) -> str | None:
        """If this names a method or a constant of the class: how to let formulas read it."""
        face, word = self.face_of(name)
        if word in ("self", type(face.model).__name__):
            return f"A formula names an observable by itself, as price and not {word}.price."
        classes = (cls for cls in type(face.model).__mro__ if cls.__module__ not in _NOT_THE_OWNERS)
        found = [vars(cls)[word] for cls in classes if word in vars(cls)]
        if not found or isinstance(found[0], param.Parameter):
            return None
        is_code = callable(found[0]) or hasattr(found[0], "__get__")
        remedy = "Make it a @definition" if is_code else f"Write {word} = param.Parameter(...)"
        return f"{name} is plain Python, which a formula cannot use. {remedy}."

    def own_rule(self, name: str) -> Definition | None:
        """The definition that the class declares for `name`, if any."""
        return self.rules.get(name)

    def follows_own_rule(self, node: Node) -> bool:
        rule, current = self.rules.get(node.name), node.written
        if type(rule) is Formula and type(current) is Formula:
            return (rule.text, rule.scope.home) == (current.text, current.scope.home)
        return rule is not None and rule == current

    def holds_default(self, node: Node) -> bool:
        name, value = node.name, self.graph.loans.as_lent(node)
        if name in self.default_rows:
            return node.role == "table" and same(node.sources[0].value, self.default_rows[name])
        return name in self.defaults and same(value, self.defaults[name])

    def is_as_declared(self, node: Node) -> bool:
        """Whether it has the definition, or else the default value, that its class gives it."""
        if node.name in self.rules:
            return self.follows_own_rule(node)
        return node.written is None and self.holds_default(node)

    # Edits. Each is a change of its own, unless a larger one is open.

    def assign(self, name: str, value: Any, *, checked: bool = False) -> None:
        name = name if name in self.graph.nodes else self.true_name(name)
        spelling = WrittenName(write_path(self.graph, name), name) if "." in name else name
        if type(value) in UNCHANGING:
            return self.changes.make((spelling, value), self._assign, name, value, checked)
        # The history is put into words only when it is read, and Python may edit its value by then.
        self.changes.make(request := [spelling, value], self._assign, name, value, checked)
        if self.graph.loans.as_lent(node := self.graph.node(name)) is value:
            request[1] = node.value

    def _assign(self, name: str, value: Any, checked: bool) -> None:
        node = self.graph.node(name)
        is_told = bool(self.namespace._telling or self.graph.parts) and self._is_told(name)
        if is_told and _echoes(self.tracker.read(node, lends=False), value):
            return None
        if type(old := node.value) in UNCHANGING:
            return self._store(node, value, checked, is_ours=False)
        loans, now = self.graph.loans, self.graph.savepoints
        others = loans.borrowers_of(node, now) if value is loans.as_lent(node) else []
        loans.use(node, now)
        self._store(node, value, checked, is_ours=False)
        if node.value is old and not self.is_replacing and self._alter(node):
            self.watchers.marks[name] = "changed"
        for other in others:
            self._take_edits(other)

    def take(self, node: Node, value: Any) -> None:
        """Give a node a copy of a value from Python, which no later edit of that can reach."""
        graph = self.graph
        graph.assign(node, (copier := Copier(self.options_in(node, value)))(value))
        graph.loans.give_back(node, value, graph.savepoints)
        if copier.has_shared:
            held_objects.follow(graph, node)

    def copy_for(self, name: str, value: Any) -> Any:
        """A value to assign that Python may then edit, in place of one that must stay as it is."""
        return Copier(self.options_in(self.graph.node(name), value))(value)

    def _take_edits(self, node: Node) -> None:
        """Python may have edited its copy of this value, and of any that is the same object."""
        graph = self.graph
        for each in graph.loans.borrowers_of(node, graph.savepoints):
            if not graph.loans.is_edited(each):
                continue
            if each.definition is None:
                self.take(each, graph.loans.as_lent(each))
            elif each is node and not node.role:
                edited = copy_of(graph.loans.as_lent(node))
                graph.put(node, State(edited, True, node.definition, node.sources))
            else:
                graph.loans.end(each)

    def _alter(self, node: Node) -> bool:
        """If its value holds objects of which we have no copy, take them to have been edited."""
        options = filter(is_mutable, self.options_in(node, node.value))
        shared = {*map(id, (*shared_in(node.value), *options))}
        if not shared or node.role:
            return False
        inputs = (other for other in self.graph.nodes.values() if other.definition is None)
        for holder in (node, *(other for other in inputs if id(other.value) in shared)):
            self.graph.altered.add(holder)
            self.graph.touch(holder)
        return True

    def _is_told(self, name: str) -> bool:
        return any(
            event.obj is face.model and face.home + str(event.name) == name
            for face in self.faces_of(name)
            for event in face.namespace._telling
        )

    def define(self, name: str, definition: Definition) -> None:
        name = self.true_name(name)
        with self.change(describe_definition(self.graph, name, definition) or name):
            self.bind(name, definition)
            if error := self.review(name):
                raise error
            self._review_name(name)

    def _review_name(self, name: str) -> None:
        """Any name may hold a dot, so a column of a table that is not there gets only a warning."""
        graph, holder = self.graph, name.rpartition(".")[0]
        if not holder.isidentifier() or graph.role_of(holder):
            return
        nodes = islice(graph.nodes.values(), _MOST_NAMES_SEARCHED)
        tables = (node.name for node in nodes if node.role in ("table", "part"))
        value = graph.node(holder).value
        if isinstance(value, dict | list) or is_a(value, "pandas.DataFrame"):
            remedy = f"Make one of its data: define('t', 'table({holder})')."
        elif close := nearest(holder, tables, cutoff=0.6):
            remedy = f"Did you mean {close}?"
        else:
            return
        _warn(f"{holder} is no table or part, so {name} is an observable by itself. {remedy}")

    def review(self, name: str) -> ScriptError | None:
        """A formula may call a function that is yet to come, so this waits for a change's end."""
        node = self.graph.nodes.get(name)
        if node is None or not isinstance(formula := node.written, Formula):
            return None
        for called in formula.facts.called:
            if not self.graph.given(called) and (advice := advice_on(called)):
                self.graph.console.warn(f"{name} calls {called}, which is not defined. {advice}")
        for source in formula.names:
            if not self.graph.given(source) and (remedy := self.plain_python(source)):
                self.graph.console.warn(f"{name} reads {source}. {remedy}")
        return formula.stray_prev(self.graph)

    def trigger(self, names: Iterable[str]) -> None:
        for_history = ", ".join(map(write_name, names))
        with self.change(f"trigger {for_history}"):
            for name in names:
                self.graph.settle()
                self._take_edits(node := self.find(name))
                self._alter(node)
                self.graph.touch(node)
                self.watchers.marks[name] = "triggered"

    def refuse_part(self, name: str, deed: str) -> NoReturn:
        raise _MisuseError(
            f"{name} is a part, so it cannot be {deed}. Change its observables one by one, "
            f"as {name}.NAME."
        )

    # The same edits for a notation, inside a change that is open.

    def store(self, name: str, value: Any) -> None:
        self._store(self.graph.node(spelled(name)), value, checked=False)

    def _store(self, node: Node, value: Any, checked: bool, *, is_ours: bool = True) -> None:
        name, was_given = node.name, node.given
        is_usual = (
            was_given and node.definition is None and type(value) in ATOMS and "@" not in name
        )
        if is_usual or not self._store_otherwise(node, value):
            if not checked and (node.admit or self._needs_checking(node, value)):
                value = self.admit(name, value)
            if value is bridge.NOTHING:
                return
            if is_ours or type(value) in UNCHANGING:
                self.graph.assign(node, value)
            else:
                self.take(node, value)
        self.watchers.marks.setdefault(name, "set")
        if not was_given:
            shadowing.reread(self, name)

    def _store_otherwise(self, node: Node, value: Any) -> bool:
        """Returns whether the value has gone into a table, or has made one."""
        place = places.locate(self.graph, name := spelled(node.name))
        refuse_declaration(place.column if place and place.key else name, value)
        if node.role == "part":
            self.refuse_part(name, "assigned")
        if type(value) is Lambda:
            value.meter = value.meter or self.graph.meter
        if place and bridge.is_reference(value):
            raise _MisuseError(
                f"{name} cannot follow a reference. Link an observable to it, as in "
                "model['data'] = reference, and read that in a formula."
            )
        if place:
            edits.assign(self.graph, place, value)
        elif isinstance(value, Rows) and self._may_be_table(name):
            self._make_table(name, edits.data_for(value))
        else:
            return False
        return True

    def _needs_checking(self, node: Node, value: Any) -> bool:
        if type(value) in _PLAIN and not bridge.is_customised(self, node.name):
            return False
        if not node.given:
            self.graph.assign(node, node.value)  # Only now does it have a param.
            shadowing.reread(self, node.name)
        return self.is_param(node.name)

    def admit(self, name: str, value: Any) -> Any:
        """Put a value through the checks of its param, and then of its description."""
        if name in self.declared or self.is_param(name):
            value = bridge.admit(self, name, value)
        if name in self.checks and value is not bridge.NOTHING:
            return self.checks[name].admit(name, value)
        return value

    def bind(self, name: str, definition: Definition) -> None:
        node = self.graph.node(name := spelled(name))
        if node.role == "part":
            self.refuse_part(name, "defined")
        if bridge.is_constant(self, name):
            raise _MisuseError(f"{name} is a constant, so it cannot be given a definition.")
        was_given = node.given
        self.put_definition(name, definition.defining(name), adopting=self.is_replacing)
        if not was_given:
            shadowing.reread(self, name)
        bridge.unlink(self, name)

    def put_definition(self, name: str, definition: Definition, *, adopting: bool) -> None:
        graph = self.graph
        if place := places.locate(graph, name):
            return edits.define(graph, place, definition)
        node, definition = graph.node(name), definition.within(graph)
        if isinstance(definition, Formula):
            if definition.require_sure().facts.table_of is not None and self._may_be_table(name):
                return self._make_table(name, definition, adopting=adopting)
            if definition == node.definition:
                return None
        graph.meter.hold_code(definition)
        graph.define(node, definition)

    def _may_be_table(self, name: str) -> bool:
        """If not, it can still hold a table's value."""
        is_plain = places.is_plain_word(self.face_of(name)[1])
        return is_plain and name not in self.defaults and name not in self.checks

    def _make_table(self, name: str, rows: Formula | Rows, *, adopting: bool = False) -> None:
        if bridge.is_constant(self, name):
            raise _MisuseError(f"{name} is a constant, so it cannot become a table.")
        columns = edits.claim(self.graph, name, adopting=adopting or self.is_replacing)
        edits.make(self.graph, name, rows, columns)
        bridge.unlink(self, name)

    def remove(self, name: str) -> bool:
        """Forget an observable, unless the class declares it."""
        graph = self.graph
        if name not in self.declared and graph.given(name):
            place = places.locate(graph, name)
            if place and place.key is not None:
                edits.forget_column(graph, place)
                return True
            descriptions.put(self, name, {})
            if place:
                dissolve(graph, whole_of(graph, name) or place.whole)
            graph.forget(graph.nodes[name])
            shadowing.reread(self, name)
            bridge.unlink(self, name)
        return name not in self.declared

    def annotate(self, name: str, details: dict[str, Any], *, may_widen: bool) -> None:
        descriptions.describe(self, self.true_name(name), details, may_widen=may_widen)

    def run_within(self, text: str, notation: str, file: str | None = None) -> None:
        """Run a script that the model's own code asks for: a string, or a file that it includes."""
        console = self.graph.console
        run = console if isinstance(console, Run) else Run(self)
        outer = run.file, run.model
        try:
            run.file, run.model = file or run.file, self
            run_script(text, notation, run)
        except ScriptError as error:
            error.file = error.file or file
            if error.file is None and isinstance(error, LimitError):
                error.line = None  # It goes on to the outer script, which has its own lines.
            raise
        finally:
            run.file, run.model = outer

    # What formulas and what-ifs ask of a model

    def own_description(self, name: str) -> Description:
        return descriptions.own_description(self, name)

    def description(self, name: str) -> Description:
        return descriptions.description(self, name)

    def trial(self, name: str, value: Any) -> Any:
        value = bridge.trial(self, name, value)
        return self.checks[name].admit(name, value) if name in self.checks else value

    def options_in(self, node: Node, value: Any) -> list[Any]:
        parameter = self.declared.get(node.name)
        if not isinstance(parameter, param.Selector):
            return []
        is_list = isinstance(parameter, param.ListSelector) and isinstance(value, list)
        return [each for each in (value if is_list else [value]) if type(each) not in UNCHANGING]

    def what_if(self, ask: Callable[[Workspace], Any], supposed: dict[str, Any]) -> Any:
        return Supposition(self.graph, supposed).ask(ask)

    def goal_seek(self, target: seek.Target, goal: Any, by: str, between: Any) -> Any:
        return seek.goal_seek(self.graph, {}, target, goal, by, between)


def describe_definition(graph: Workspace, name: str, definition: Definition) -> str:
    if definition.text is None:
        return f"# {write_path(graph, name)} is defined in Python"
    if isinstance(definition, Formula):
        name = WrittenName(write_path(graph, name), name)
        if definition.context:
            definition = read_formula(as_in_owner(definition, graph))
    return NOTATIONS[definition.notation].write_definition(name, definition)


def _echoes(current: Any, offered: Any) -> bool:
    """Whether a two-way link is handing back what it was just told, perhaps as a float."""
    numbers = int | float
    if isinstance(current, numbers) and isinstance(offered, numbers) and current == offered:
        return True
    return same(current, offered)
