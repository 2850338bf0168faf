"""What EDEN's code runs on: a model's observables, the stack of calls, and the console."""

from __future__ import annotations

import math
import random
import sys
from collections.abc import Callable
from contextlib import suppress
from operator import attrgetter
from typing import Any, TypeAlias

from definitive._agenda import Action
from definitive._engine.node import Definition, FaultRead, Node
from definitive._engine.order import reachable
from definitive._notations.eden.operators import element
from definitive._notations.eden.stack import lend_frames
from definitive._notations.eden.values import NATIVE, EdenError, Function, a_type, native
from definitive._notations.run import Ended, failing, refusing
from definitive._workspace import Subject, Workspace
from definitive.errors import LimitError, ScriptError
from definitive.values import UNDEFINED
from definitive.values._text import is_heavy

# In a browser every call takes room on a small stack, and to run out kills Python.
MAX_CALLS = 200 if sys.platform == "emscripten" else 5_000
# How far a preview may go before it gives up, in loops and calls.
_PREVIEW_STEPS = 20_000
_DEEPEST_READ = 20
# A call through `apply` or `execute` also uses the C stack, of which a thread has little.
_DEPTH_OF_A_BUILTIN = 5
_CALLS_PER_LOAN, _FRAMES_PER_LOAN = 16, 800

# The names that EDEN starts with. `builtins` adds its functions, and Scout its defaults.
NAMES: dict[str, Any] = {"TRUE": 1, "FALSE": 0, "PI": math.pi, "autocalc": 1}


class Frame:
    """One call: `$`, the autos, and what it returns."""

    __slots__ = ("locals", "machine", "result")

    def __init__(self, machine: Machine, arguments: list[Any]) -> None:
        self.machine = machine
        self.locals: dict[str, Any] = {"$": arguments}
        self.result: Any = UNDEFINED


Code: TypeAlias = Callable[[Frame], Any]


class Machine:
    @staticmethod
    def of(graph: Workspace) -> Machine:
        machine: Machine | None = graph.machines.get("eden")
        return machine or graph.machines.setdefault("eden", Machine(graph))

    def __init__(self, graph: Workspace) -> None:
        self.graph, self.meter, self.agenda = graph, graph.meter, graph.agenda
        self.model: Subject = graph.subject
        self.chance = random.Random()
        # The frame of code that is in no function.
        self.top = Frame(self, [])
        # For `?x;`: the action that is running, and the one that last assigned each name.
        self.agent: str | None = None
        self.assigned_by: dict[str, str] = {}
        # The definitions being evaluated, innermost last.
        self.evaluating: tuple[Node, ...] = ()
        # While this is not None no side effect is allowed, and it counts down the steps left.
        self._pure: float | None = None
        self._calls = 0
        # How many frames this thread has been lent, beyond Python's usual limit.
        self._frames_lent = 0
        # Nodes whose old value is in the journal since this statement or action began.
        self._journaled: set[Node] = set()

    # Running

    def run(self, code: Code) -> Any:
        """Run a statement or an action, where a Failure that is read is an error."""
        self._journaled.clear()
        try:
            return code(self.top)
        except FaultRead as read:
            raise failing(read.fault) from read.fault.cause
        except RecursionError:
            raise _too_deep() from None
        finally:
            self._journaled.clear()

    def evaluate(self, code: Code, node: Node) -> Any:
        outer = self.evaluating
        try:
            self.evaluating = *outer, node
            return code(self.top)
        except RecursionError:
            raise _too_deep() from None
        except Ended:
            return UNDEFINED
        finally:
            self.evaluating = outer

    def unless_ended(self, run: Callable[..., Any], *arguments: Any) -> None:
        """Run code for the engine, through which `exit` must not pass. `settle` raises it again."""
        if self.graph.console.status is None:
            with suppress(Ended):
                run(*arguments)

    def _purely(self, steps: float, run: Callable[..., Any], *arguments: Any) -> Any:
        outer = self._pure
        try:
            self._pure = steps
            return run(*arguments)
        finally:
            self._pure = outer

    def preview(self, code: Code, node: Node) -> Any:
        try:
            return self._purely(_PREVIEW_STEPS, self.evaluate, code, node)
        except (ScriptError, FaultRead):
            self.meter.tick()  # Time that has run out is no matter of this definition alone.
            return UNDEFINED

    def evaluate_purely(self, code: Code, node: Node) -> Any:
        return self._purely(float("inf"), self.evaluate, code, node)

    def call_purely(self, function: Function, arguments: list[Any]) -> Any:
        """A call from another notation's formula, which may have no side effect."""
        return self._purely(float("inf"), self.call, function, arguments)

    def step(self) -> None:
        """Once round a loop."""
        self.meter.tick()
        if self._pure is not None:
            self._pure -= 1
            if self._pure < 0:
                raise EdenError("This takes too long to preview.")

    def call(self, function: Any, arguments: list[Any]) -> Any:
        if type(function) is not Function:
            raise EdenError(
                f"Only a func or a proc can be called, not {a_type(function)}. Declare it first."
            )
        self.step()
        depth = 1 if function.text else _DEPTH_OF_A_BUILTIN
        self._calls += depth
        try:
            if self._calls > MAX_CALLS:
                raise _too_deep()
            if self._calls // _CALLS_PER_LOAN * _FRAMES_PER_LOAN > self._frames_lent:
                lend_frames(_FRAMES_PER_LOAN)
                self._frames_lent += _FRAMES_PER_LOAN
            return function.run(self, arguments)
        finally:
            self._calls -= depth
            if not self._calls and self._frames_lent:
                frames, self._frames_lent = self._frames_lent, 0
                lend_frames(-frames)

    # Observables

    def read(self, name: str) -> Any:
        graph = self.graph
        node = graph.nodes.get(name)
        # A Python formula follows what its funcs read, unless that is a built-in.
        may_follow = self._pure is not None and (node or name not in NAMES)
        if may_follow and (source := graph.tracker.mention(name)):
            graph.tracker.add_source(source)
        if node is None or not node.given:
            return NAMES.get(name, UNDEFINED)
        if graph.console.require_visible and not (
            self.evaluating and node in self.evaluating[-1].sources
        ):
            graph.console.require_visible([name])
        if node.definition is not None and self._pure is None:
            if node in self.agenda.stale:
                self._recompute(node)
            elif not node.definition.scheduled:
                graph.settle()
        value = node.value
        return value if type(value) in NATIVE else self.native(value)

    def native(self, value: Any) -> Any:
        """A tuple or a range of Python's becomes a new list each time that it is read."""
        converted = native(value)
        return converted if type(value) in NATIVE else self._new(converted)

    def element(self, items: Any, index: Any) -> Any:
        item = element(items, index)
        return item if type(item) is not list or item is items[index - 1] else self._new(item)

    def _new(self, value: Any) -> Any:
        return self.meter.hold(value) if is_heavy(value) else value

    def _recompute(self, node: Node) -> None:
        """Reading a stale definition recomputes it on the spot, ready or not."""
        if node in self.evaluating:
            return  # A func that it calls is reading it, and gets its old value.
        if len(self.evaluating) > _DEEPEST_READ:  # A long chain: work up from its far end.
            stale = self.agenda.stale
            upstream = reachable([node], lambda here: stale.intersection(here.sources))
            for source in sorted(upstream, key=attrgetter("height")):
                if source in stale and source not in self.evaluating:
                    self.agenda.recompute(source)
        self.agenda.recompute(node)
        self.settle()

    @property
    def is_settling(self) -> bool:
        return self.agenda.acting or self.graph.settling

    def settle(self) -> None:
        if not self.is_settling and not self.agenda.held:
            self.agenda.settle()
            if self.graph.console.status is not None:
                raise Ended

    def side_effect(self) -> None:
        if self._pure is not None:
            raise EdenError("A func that is called from a Python formula may only compute a value.")
        if self.graph.console.require_visible and (self.evaluating or self.agent):
            # That it runs at all may say something about a source or a trigger.
            self.graph.console.require_visible(
                [*(node.name for node in self.evaluating), self.agent or ""]
            )

    def is_defined(self, name: str) -> bool:
        node = self.graph.nodes.get(name)
        return node is not None and node.definition is not None

    def assign(self, name: str, value: Any) -> None:
        self.side_effect()
        node = self.graph.nodes.get(name)
        if self.agent or self.assigned_by:
            self.assigned_by[name] = self.agent or "initialisation"
        if node in self._journaled and node and not node.dependents and node.definition is None:
            return self.graph.overwrite(node, value)  # As a loop's counter is.
        if node is not None and node in self.agenda.stale:
            self._recompute(node)
        is_builtin = not self.graph.given(name) and type(NAMES.get(name)) is Function
        if is_builtin or (node is not None and isinstance(node.definition, Action)):
            raise EdenError(f"{name} is a function, so it cannot be assigned. Choose another name.")
        entries = len(self.graph.journal.nodes)
        with refusing(EdenError):
            self.model.store(name, value)
        node = self.graph.nodes.get(name)
        if node and node.admit is None and node in self.graph.journal.nodes[entries:]:
            self._journaled.add(node)
        self.settle()

    def define(self, name: str, definition: Definition) -> None:
        self.side_effect()
        with refusing(EdenError):
            self.model.bind(name, definition)
        self.settle()

    def forget(self, name: str) -> int:
        self.side_effect()
        self._journaled.clear()
        node = self.graph.nodes.get(name)
        return 1 if node is None else 0 if not node.dependents and self.model.remove(name) else 2

    # The world outside

    def write(self, text: str) -> None:
        if self._pure is None:
            self.side_effect()
            self.graph.console.write(text)

    def warn(self, text: str) -> None:
        if self._pure is None:
            self.side_effect()
            self.graph.console.warn(text)

    def execute(self, text: str) -> None:
        """Run a string. An error abandons only the string."""
        self.side_effect()
        try:
            with self.meter.without_earning():
                self.model.run_within(text, "eden")
        except LimitError:
            raise
        except ScriptError as error:
            self.agenda.drop_queues()
            self.graph.console.warn(f"In a string given to execute or todo, {error}")


def new_function(
    kind: str, name: str, text: str | None, run: Callable[[Machine, list[Any]], Any]
) -> Function:
    def call_from_outside(graph: Workspace, arguments: list[Any]) -> Any:
        machine = Machine.of(graph)
        return machine.call_purely(made, [machine.native(each) for each in arguments])

    made = Function(kind, name, text, run, call_from_outside)
    return made


def _too_deep() -> LimitError:
    return LimitError(
        f"Calls are nested too deeply; the most is {MAX_CALLS:,}. Give the recursion a way to stop."
    )
