"""One learner's work on one lesson: the workbench's requests, and those of the steps."""

from __future__ import annotations

import re

from definitive import CycleError, DefinitiveError, Model
from definitive._model.view import Program, Run, View
from definitive_dashboards._lessons.checks import agree, counter_example, foretells, in_words
from definitive_dashboards._lessons.lesson import Lesson, Step, copy_of, quiet
from definitive_dashboards._workbench.desk import Desk
from definitive_dashboards._workbench.frame import Label, value_of
from definitive_dashboards._workbench.structure import Json

# Where a program has got to is an observable, so that it is undone and kept with the rest.
NEXT_LINE = "next_line"
_END = "end"
_REFUSED = re.compile("refus|cycl|circ|error", re.IGNORECASE)
_PUT_BACK = "You had changed the model, so it was put back as the step began. History has yours."


class LessonDesk(Desk):
    def __init__(self, lesson: Lesson) -> None:
        self._lesson, self._number = lesson, 0
        self._program: Program | None = None
        super().__init__(lesson.game(), self._first_model)

    @property
    def _step(self) -> Step:
        return self._lesson.steps[self._number]

    def _first_model(self) -> Model:
        model = self._lesson.model_at(self._number)
        if self._program:
            model[NEXT_LINE] = self._program.statements[0].line
        return model

    def frame(self) -> Json:
        return super().frame() | {"step": self._number, "program": self._progress()}

    def do_step(self, number: int, kept: str | None = None) -> Json:
        """Go to a step: to the work kept for it, or the learner's own model, or the lesson's."""
        lesson, step = self._lesson, self._lesson.steps[number]
        carried = kept is None and number == self._number + 1 and self._can_carry_to(step)
        start = lesson.model_at(number)
        self._number, self._program = number, None
        if step.kind == "program":
            self._program = View(start).read_program(step.task.text)
        reply: Json = {"fresh": not carried and kept is None}
        if not carried:
            self.do_reset()
        if kept is not None:
            try:
                self.view.open(self.view.read_saved(kept), "resume")
            except DefinitiveError as refusal:
                reply = {"fresh": True, "unopened": str(refusal)}
        self.view.forget_past()
        self._events_of = None
        self._selected = next((name for name in step.subjects if name in self.model), None)
        return reply

    def _can_carry_to(self, following: Step) -> bool:
        """Whether the learner's model has passed this step, and is a sound start for the next."""
        if not self._step.kind == following.kind == "check" or following.start.text:
            return False
        try:
            if not self.do_check()["right"]:
                return False
            following.complete(trial := copy_of(self.model))
            return not counter_example(following, self._lesson.model_at(self._number + 1), trial)
        except DefinitiveError:
            return False

    def _begin_again(self) -> None:
        """Reset, unless that would only add an empty step to the history."""
        first = self._first_model()
        if View(first).saved_text() != self.view.saved_text():
            self.view.revert(View(first).snapshot(), Label("start again"))

    def do_check(self) -> Json:
        fault = counter_example(self._step, self._first_model(), self.model)
        return {"right": fault is None, "words": fault or ""}

    def do_solve(self) -> None:
        self._begin_again()
        self.do_run(self._step.solution.text)

    def do_predict(self, answers: list[str]) -> Json:
        """Make the step's change, for the learner to see, and hold it against their answers."""
        was_altered = self._is_altered()
        self._begin_again()
        if was_altered:
            # A miss may be right for the model that was on show, so it gives nothing away.
            trial = self._first_model()
            if self._judge(trial, quiet(trial), answers)[1]:
                return {"right": False, "again": True, "words": f"{_PUT_BACK} Answer for this one."}
        refusal, wrong = self._judge(self.model, self._run, answers)
        return {"right": not wrong, "words": refusal + " ".join(wrong) + _PUT_BACK * was_altered}

    def _judge(self, model: Model, run: Run, answers: list[str]) -> tuple[str, list[str]]:
        """Make the step's change. Returns any refusal of it, and what the answers got wrong."""
        step, refusal = self._step, ""
        try:
            View(model).run(step.task.text, "python", run)
            recomputed = {entry.name for entry in model.script.trace}
        except CycleError as error:
            recomputed, refusal = set(), f"The change was refused. {error.message} "
        if step.kind == "recomputes":
            missed = [name for name in step.task.words if name in recomputed - set(answers)]
            spared = [name for name in answers if name not in recomputed]
            wrong = [
                f"{heading}: `{'`, `'.join(names)}`."
                for heading, names in (("Recomputed too", missed), ("Not recomputed", spared))
                if names
            ]
        else:
            wrong = [
                f"`{name}` is {in_words(model[name])}, not `{typed.strip()[:60]}`."
                for name, typed in zip(step.task.words, answers, strict=True)
                if not (foretells(typed, model[name]) or (refusal and _REFUSED.search(typed)))
            ]
        return refusal, wrong

    def _is_altered(self) -> bool:
        """Whether the learner has changed the model, other than by the step's own change."""
        model = self._first_model()
        before = View(model).saved_text()
        self._step.complete(model)
        return self.view.saved_text() not in (before, View(model).saved_text())

    def _line(self) -> object:
        return self.view.node(NEXT_LINE).value

    def do_advance(self) -> Json:
        """Carry out the next statement of the step's program, as one change."""
        if self._program is None:
            raise ValueError("This step has no program.")
        lines = [statement.line for statement in self._program.statements]
        if (line := self._line()) == _END:
            return {"right": True, "words": ""}
        if not isinstance(line, int) or line not in lines:
            raise ValueError(f"`{NEXT_LINE}` is not a line of the program. Press Reset.")
        with self.view.change(self._step.task.text.split("\n")[line - 1].strip()):
            following = self.view.step_program(self._program, lines.index(line), self._run)
            self.model[NEXT_LINE] = [*lines, _END][following]
        return {"right": True, "words": ""} if following == len(lines) else {}

    def _progress(self) -> Json | None:
        if self._program is None:
            return None
        mask, line = self.mask(), self._line()
        pairs = []
        for names in self._step.pairs:
            variable, truth = map(self.view.node, names)
            stale = variable.given and not agree(variable.value, truth.value)
            gauges = [
                {"value": value_of(node, mask), "defined": node.definition is not None}
                for node in (variable, truth)
            ]
            pairs.append({"gauges": gauges, "stale": stale})
        return {"line": line if type(line) is int else None, "over": line == _END, "pairs": pairs}
