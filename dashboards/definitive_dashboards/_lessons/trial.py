"""Giving a check's inputs to the solution, and to a copy of the learner's model."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from definitive import UNDEFINED, Failure, LimitError, Model, ScriptError
from definitive._front import Formula, View, describe, processor_time
from definitive.values._text import brief
from definitive_dashboards._lessons.causes import bearing_on
from definitive_dashboards._lessons.compare import agree, in_words
from definitive_dashboards._lessons.lesson import (
    Loop,
    Requirement,
    Step,
    copy_of,
    value_of,
    without_row,
)
from definitive_dashboards._lessons.names import mentions_in

OVER_A_LIMIT = "The check passed a limit on time or size."


class RefusedError(Exception):
    """The learner's model would not take an input."""


class Trial:
    """`ours` is the solution's model, and `theirs` a copy of the learner's `attempt`.

    The input that is `left_out` is never given to `theirs`.
    """

    def __init__(self, step: Step, start: Model, attempt: Model, *, left_out: str = "") -> None:
        self.step, self.start, self.attempt, self._left_out = step, start, attempt, left_out
        self.varied = step.varied
        self._began = processor_time()
        self.ours, self.theirs = copy_of(start), copy_of(attempt)
        step.complete(self.ours)
        # The values that each input has taken since the loop around it last moved on.
        self.given: dict[str, list[Any]] = {}
        # The inputs whose values may come from a withheld solution, and so must not be shown:
        # those that are put back, those whose `for` line reads the model, and the `only_checked`.
        self.secrets: set[str] = set()

    @contextmanager
    def running(self) -> Iterator[None]:
        with View(self.ours).quietly(), View(self.theirs).quietly():
            yield

    def cases(self, spared: Collection[str] = ()) -> Iterator[None]:
        """Yields at each case, with its inputs in both models. The `spared` are not put back."""
        self._put_back(spared)
        for loop in self.step.loops if self.step.is_withheld else ():
            self.secrets.update(loop.names if loop.values.names else self.only_checked)
        yield from self._cases(self.step.loops)

    @cached_property
    def answers(self) -> list[str]:
        """The names that the solution gives, and the check depends on."""
        checked = bearing_on(self.step.claimed, self.ours).keys() - map(without_row, self.varied)
        edited = [m.name for m in mentions_in(self.step.solution.text) if m.role != "reads"]
        tables = [name.partition(".")[0] for name in edited]
        return [name for name in dict.fromkeys(edited + tables) if name in checked]

    @cached_property
    def only_checked(self) -> list[str]:
        """The inputs that the solution does not need. They may hold the expected answers."""
        needed = bearing_on(self.answers, self.ours)
        return [name for name in self.varied if without_row(name) not in needed]

    def sources(self, name: str) -> tuple[str, ...]:
        return self.ours.script.sources(name, transitive=True)

    def is_as_it_began(self, model: Model, name: str) -> bool:
        if name not in self.start or name not in model:
            return False
        formula = self.start.script.formula(name)
        return formula == model.script.formula(name) and (
            formula is not None or agree(self.start[name], model[name])
        )

    def _put_back(self, spared: Collection[str]) -> None:
        """Undo, in their copy, any play with inputs and cells that the step is not about."""
        ours, theirs = View(self.ours), View(self.theirs)
        compared, inputs = set(map(without_row, self.step.compared)), dict[str, Any]()
        for name in dict.fromkeys(name for each in compared for name in self.sources(each)):
            mine, yours = ours[name], theirs[name]
            if name in compared or mine.role != yours.role or name not in self.theirs:
                continue
            if name in spared or not self.is_as_it_began(self.ours, name):
                continue
            if mine.is_single:
                is_input = not (mine.is_defined or yours.is_defined)
                inputs |= {name: mine.value} if is_input and not self.agree_on(name) else {}
            elif ours.tables.holds_data(name):
                # The table is assigned whole, since rows may have been added.
                table = ours.tables.table_of(name)
                inputs |= {} if self.agree_on(name) else {table: ours.tables.contents(table)}
            elif mine.is_column and ours.tables.overrides(name) != theirs.tables.overrides(name):
                self.secrets |= {name} if self.step.is_withheld else set()
                with self._refusing(), theirs.change("put back"):
                    theirs.tables.clear_cells(name, set(theirs.tables.overrides(name)))
                    theirs.tables.put_cells(name, ours.tables.overrides(name))
        self.secrets |= inputs.keys() if self.step.is_withheld else set()
        self._assign(inputs)

    def agree_on(self, name: str) -> bool:
        return agree(value_of(self.ours, name), value_of(self.theirs, name))

    def _holds_an_answer(self, value: Any) -> bool:
        """A `require` line may take its expected value out of an input, as in `case[1]`."""
        is_required = any(isinstance(claim, Requirement) for claim in self.step.claims)
        if not (self.step.is_withheld and is_required and isinstance(value, tuple | list | dict)):
            return False
        parts = value.values() if isinstance(value, dict) else value
        return any(
            agree(value_of(self.ours, name), part) for name in self.answers for part in parts
        )

    def _cases(self, loops: tuple[Loop, ...]) -> Iterator[None]:
        if not loops:
            yield
            return
        for name in loops[0].names:
            self.given[name] = []
        for case in _values_of(loops[0], self.ours):
            for name, value in case.items():
                self.given[name].append(value)
            for inner in loops[1:]:
                for name in inner.names:
                    self.given.pop(name, None)
            try:
                _assign(self.ours, case)
            except (ValueError, TypeError, LookupError) as refusal:
                message = f"The solution refuses {brief(case)}. {_reason(refusal)}"
                raise ScriptError(message, line=loops[0].line, column=1) from None
            self.secrets.update(name for name in case if self._holds_an_answer(case[name]))
            self._assign({name: case[name] for name in case if name != self._left_out})
            yield from self._cases(loops[1:])

    def _assign(self, values: dict[str, Any]) -> None:
        with self._refusing():
            _assign(self.theirs, values)

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        """Around a change to the learner's model. Whatever stops it becomes a `RefusedError`."""
        try:
            # Each change has the limit to itself, so the check as a whole is held to it here.
            View(self.theirs).require_seconds(processor_time() - self._began)
            yield
        except LimitError:
            raise RefusedError(OVER_A_LIMIT) from None
        except Exception as refusal:  # The learner's actions may raise anything.
            raise RefusedError(_reason(refusal)) from None


def _reason(refusal: Exception) -> str:
    return refusal.message if isinstance(refusal, ScriptError) else f"{describe(refusal)}."


def _assign(model: Model, values: dict[str, Any]) -> None:
    with model.batch():
        for name, value in values.items():
            model[name] = value


def value_in(formula: Formula, model: Model) -> Any:
    try:
        return View(model).evaluate(formula)
    except Exception as cause:
        return Failure(formula.text, cause)


def holds(test: Formula, model: Model) -> bool:
    verdict = value_in(test, model)
    return verdict is not UNDEFINED and not isinstance(verdict, Failure) and bool(verdict)


def _values_of(loop: Loop, model: Model) -> list[dict[str, Any]]:
    values, width = value_in(loop.values, model), len(loop.names)
    if isinstance(values, list | tuple | range) and values:
        rows: Any = [(value,) for value in values] if width == 1 else values
        if all(isinstance(row, list | tuple) and len(row) == width for row in rows):
            return [dict(zip(loop.names, row, strict=True)) for row in rows]
    wanted = "values" if width == 1 else f"tuples of {width}"
    message = f"This gives {in_words(values)}. Give it a list of {wanted}."
    raise ScriptError(message, line=loop.line, column=1)
