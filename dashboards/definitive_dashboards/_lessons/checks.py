"""Judging a learner's model by how it behaves."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from definitive import UNDEFINED, Failure, LimitError, Model, ScriptError
from definitive._model.view import Formula, Rows, View, brief, describe, processor_time
from definitive_dashboards._lessons.causes import bearing_on, missing, slips
from definitive_dashboards._lessons.lesson import (
    Comparison,
    Loop,
    Requirement,
    Step,
    copy_of,
    held,
    quiet,
    whole,
)
from definitive_dashboards._lessons.likeness import agree, first_difference, in_words

OVER_A_LIMIT = "The check passed a limit on time or size."
_MOST_EARLIER_VALUES, _LONGEST_CAUSE = 8, 200


def counter_example(step: Step, start: Model, attempt: Model) -> str | None:
    """How `attempt` fails the step that begins from `start`, or None. Neither model is changed."""
    trial = _Trial(step, start, attempt)
    with quiet(trial.ours).listening(), quiet(trial.theirs).listening():
        try:
            return trial.first_fault()
        except _RefusedError as refusal:
            return trial.sentence(f"the change was refused. {refusal}", trial.varied)


class _RefusedError(Exception):
    """The learner's model would not take an input."""


class _Trial:
    """Gives the same inputs to the solution and to a copy of the learner's model."""

    def __init__(self, step: Step, start: Model, attempt: Model) -> None:
        self._step, self._start, self._attempt = step, start, attempt
        self.varied = [name for loop in step.loops for name in loop.names]
        self._began = processor_time()
        self.ours, self.theirs = copy_of(start), copy_of(attempt)
        step.complete(self.ours)
        # The values that each input has taken since the loop around it last moved on.
        self._given: dict[str, list[Any]] = {}

    def first_fault(self) -> str | None:
        ours, theirs = View(self.ours), View(self.theirs)
        varied = (name for name in map(whole, self.varied) if ours.node(name).given)
        for name in (*map(whole, self._step.compared), *varied):
            if not theirs.node(name).given:
                return missing(name, self.theirs, self.ours)
        self._put_back()
        for _ in self._cases(self._step.loops):
            for claim in self._step.claims:
                fault = (
                    self._differs(claim) if isinstance(claim, Comparison) else self._fails(claim)
                )
                if fault:
                    return fault
        return None

    def _sources(self, name: str) -> tuple[str, ...]:
        return self.ours.script.sources(name, transitive=True)

    def _is_as_it_began(self, model: Model, name: str) -> bool:
        if name not in self._start or name not in model:
            return False
        formula = self._start.script.formula(name)
        return formula == model.script.formula(name) and (
            formula is not None or agree(self._start[name], model[name])
        )

    def _put_back(self) -> None:
        """A learner may play with inputs and cells that the step is not about."""
        ours, theirs = View(self.ours), View(self.theirs)
        compared, inputs = set(map(whole, self._step.compared)), dict[str, Any]()
        for name in dict.fromkeys(name for each in compared for name in self._sources(each)):
            mine, yours = ours.node(name), theirs.node(name)
            if name in compared or mine.role != yours.role or name not in self.theirs:
                continue
            if not self._is_as_it_began(self.ours, name):
                continue
            if not mine.role:
                is_input = not (mine.definition or yours.definition)
                inputs |= {name: mine.value} if is_input and not self._agree_on(name) else {}
            elif ours.is_held_data(mine):
                # The table is assigned whole, since rows may have been added.
                table = ours.holders(name)[-1] if mine.role == "column" else mine
                inputs |= {} if self._agree_on(name) else {table.name: ours.contents(table)}
            elif mine.role == "column" and ours.overrides(mine) != theirs.overrides(yours):
                with self._refusing(), theirs.change("put back"):
                    theirs.clear_cells(yours, set(theirs.overrides(yours)))
                    theirs.put_cells(yours, ours.overrides(mine))
        self._assign(inputs)

    def _agree_on(self, name: str) -> bool:
        return agree(held(self.ours, name), held(self.theirs, name))

    def _cases(self, loops: tuple[Loop, ...]) -> Iterator[None]:
        if not loops:
            yield
            return
        for name in loops[0].names:
            self._given[name] = []
        for case in _values_of(loops[0], self.ours):
            for name, value in case.items():
                self._given[name].append(value)
            for inner in loops[1:]:
                for name in inner.names:
                    self._given.pop(name, None)
            try:
                _assign(self.ours, case)
            except (ValueError, TypeError, LookupError) as refusal:
                message = f"The solution refuses {brief(case)}. {_reason(refusal)}"
                raise ScriptError(message, line=loops[0].line, column=1) from None
            self._assign(case)
            yield from self._cases(loops[1:])

    def _assign(self, values: dict[str, Any]) -> None:
        with self._refusing():
            _assign(self.theirs, values)

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        """For a change to the learner's model."""
        try:
            # Each change has the limit to itself, so the check as a whole is held to it here.
            View(self.theirs).require_seconds(processor_time() - self._began)
            yield
        except LimitError:
            raise _RefusedError(OVER_A_LIMIT) from None
        except Exception as refusal:  # The learner's actions may raise anything.
            raise _RefusedError(_reason(refusal)) from None

    def _differs(self, claim: Comparison) -> str | None:
        name, ours, theirs = claim.name, self.ours, self.theirs
        if self._agree_on(name):
            return None
        if name in self._given and self._has_lost_definition(name):
            return (
                f"You have defined `{name}`, but here it must hold a value. "
                "The check assigns to it, and that would replace your definition."
            )
        if isinstance(ours[name], Rows) and isinstance(held(theirs, name), Rows):
            name = next(each for key in ours[name] if not self._agree_on(each := f"{name}.{key}"))
            if name not in theirs:
                return missing(name, theirs, ours)
        found, name = self._difference(name), whole(name)
        if self._attempt.script.formula(name) is None and ours.script.formula(name) is not None:
            found += " It holds a value, and a value follows nothing."
        for source in self._sources(name):
            kept = self._is_as_it_began(ours, source) and source not in self._given
            altered = View(theirs).node(source).given and not self._is_as_it_began(theirs, source)
            is_written = ours.script.formula(source) or not View(ours).node(source).role
            if kept and altered and is_written and not self._agree_on(source):
                changed = f" You have changed `{source}`; Reset puts it back."
                found += f" `{source}` is not right either." if self._step.is_withheld else changed
                break
        return self._verdict(found, [name], (ours, theirs))

    def _difference(self, name: str) -> str:
        """Of a column, only the first cell that is wrong."""
        view, aside = View(self.theirs), ""
        wanted, found, node = self.ours[name], held(self.theirs, name), view.node(name)
        if node.role == "column" and isinstance(wanted, tuple) and isinstance(found, tuple):
            if len(wanted) != len(found) or (row := first_difference(wanted, found)) is None:
                return f"`{name}` has {len(found)} rows, but it should have {len(wanted)}."
            name, wanted, found = f"{name}[{row}]", wanted[row], found[row]
            if row in view.overrides(node):
                aside = " That cell has been typed over. Select it, and press Delete."
        if isinstance(found, Failure) and not aside:
            aside = f" The cause: {str(found.cause)[:_LONGEST_CAUSE]}"
            aside += "" if aside.endswith((".", "?")) else "."
        # What follows no input of the check is the same in every case, and so is the answer itself.
        bearing = {whole(name), *self._sources(whole(name))}
        if self._step.is_withheld and bearing.isdisjoint(map(whole, self._given)):
            return f"`{name}` is {in_words(found)}, which is not right.{aside}"
        return f"`{name}` is {in_words(found)}, but it should be {in_words(wanted)}.{aside}"

    def _fails(self, claim: Requirement) -> str | None:
        verdict = _value(claim.test, self.theirs)
        if verdict is not UNDEFINED and not isinstance(verdict, Failure) and verdict:
            return None
        message = claim.message and _value(claim.message, self.theirs)
        if claim.message and isinstance(message, str):
            names = dict.fromkeys([*claim.test.names, *claim.message.names])
            return self._verdict(message, names, (self.theirs,))
        read = [name for name in claim.test.names if name not in self._given]
        values = "".join(
            f" `{name}` is {in_words(View(self.theirs).node(name).value)}." for name in read
        )
        found = f"`{claim.test.text}` does not hold.{values}"
        return self._verdict(found, claim.test.names, (self.theirs,))

    def _has_lost_definition(self, name: str) -> bool:
        """Whether the learner wrote one, which the copy under check no longer has."""
        written, now = (View(m).node(name).definition for m in (self._attempt, self.theirs))
        begun = View(self._start).node(name).definition
        return written is not None and now is None and not (begun and begun.text == written.text)

    def _verdict(self, fault: str, names: Collection[str], models: tuple[Model, ...]) -> str:
        """A fault in these names, with its inputs and its likely causes."""
        nodes = [node for model in models for node in bearing_on(names, model).values()]
        bearing = dict.fromkeys(node.name for node in nodes)
        words = [fault]
        for name in filter(self._has_lost_definition, bearing):
            if name not in self._given:
                words.append(f"In the check, an action overwrote your definition of `{name}`.")
            elif View(self._attempt).node(name).sources:
                words.append(f"The check assigns to `{name}`, in place of your definition of it.")
        words.append(slips(names, self._attempt, self.theirs, self.ours, self._step.solution.text))
        return self.sentence(" ".join(words).rstrip(), bearing)

    def sentence(self, fault: str, bearing: Collection[str]) -> str:
        """The fault, after the inputs that bear on it. An action may recall earlier values."""
        nodes = [n for m in (self.ours, self.theirs) for n in View(m).nodes()]
        recalls = any(n.definition and n.definition.acts and n.name in bearing for n in nodes)
        settings = []
        for name, values in self._given.items():
            if whole(name) not in bearing:
                continue
            shown = values[-_MOST_EARLIER_VALUES if recalls else -1 :]
            settings.append(f"`{name} = " + "`, then `".join(map(brief, shown)) + "`")
        return (
            f"With {' and '.join(settings)}, {fault}" if settings else fault[:1].upper() + fault[1:]
        )


def _reason(refusal: Exception) -> str:
    return refusal.message if isinstance(refusal, ScriptError) else f"{describe(refusal)}."


def _assign(model: Model, values: dict[str, Any]) -> None:
    with model.batch():
        for name, value in values.items():
            model[name] = value


def _value(formula: Formula, model: Model) -> Any:
    try:
        return View(model).value_of(formula)
    except Exception as cause:
        return Failure(formula.text, cause)


def _values_of(loop: Loop, model: Model) -> list[dict[str, Any]]:
    values, width = _value(loop.values, model), len(loop.names)
    if isinstance(values, list | tuple | range) and values:
        rows: Any = [(value,) for value in values] if width == 1 else values
        if all(isinstance(row, list | tuple) and len(row) == width for row in rows):
            return [dict(zip(loop.names, row, strict=True)) for row in rows]
    wanted = "values" if width == 1 else f"tuples of {width}"
    message = f"This gives {in_words(values)}. Give it a list of {wanted}."
    raise ScriptError(message, line=loop.line, column=1)
