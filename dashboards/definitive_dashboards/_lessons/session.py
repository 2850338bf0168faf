"""One learner's work on one lesson: the workbench's requests, and those of the steps."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from definitive import CycleError, DefinitiveError, Model
from definitive._front import Program, Run, View
from definitive_dashboards._actions.examples import Origin
from definitive_dashboards._actions.session import Session
from definitive_dashboards._display.mask import Label
from definitive_dashboards._display.messages import Json
from definitive_dashboards._lessons.checks import counter_example
from definitive_dashboards._lessons.compare import agree, in_words
from definitive_dashboards._lessons.lesson import Lesson, Step, copy_of, value_of
from definitive_dashboards._lessons.own_work import (
    OwnWork,
    answer_in,
    carried,
    gaps_in,
    names_changed,
    passes,
    statements_in,
)
from definitive_dashboards._lessons.predictions import is_right_prediction
from definitive_dashboards._lessons.rounding import Rounding

# A program's position is held in this observable, so that it is undone and kept with the rest.
NEXT_LINE = "next_line"
_END = "end"
_REFUSED = re.compile("refus|cycl|circ|error", re.IGNORECASE)
_PUT_BACK = "You had changed the model, so it was put back as the step began. Yours is in History."


def _contents(model: Model) -> set[str]:
    """What would be saved, whatever the order in which it was written."""
    return {line.rstrip(",") for line in View(model).saved_text().split("\n")}


class LessonSession(Session):
    def __init__(self, lesson: Lesson, course: Sequence[Lesson] = ()) -> None:
        self._lesson, self._course, self._number = lesson, course, 0
        self._began: dict[str, str] = {}
        self._program: Program | None = None
        self._earlier: Json | None = None
        # Where solutions are withheld, what this learner begins the step with.
        self._own_start = lesson.model_at(0) if lesson.is_withheld else None
        # Whether Undo or Reset may take an earlier answer out of this step's model, or put one in.
        self._may_lack = False
        super().__init__(lesson.game(), self._first_model)

    @property
    def _step(self) -> Step:
        return self._lesson.steps[self._number]

    def _first_model(self) -> Model:
        own = self._own_start
        model = self._lesson.model_at(self._number) if own is None else copy_of(own)
        if self._program:
            model[NEXT_LINE] = self._program.statements[0].line
        return model

    def frame(self) -> Json:
        return super().frame() | {"step": self._number, "program": self._progress()}

    def carry_out(self, request: Json) -> Json:
        reply = super().carry_out(request)
        if self._may_lack and request["do"] in ("undo", "redo", "go", "reset"):
            reply |= self._first_gap(gaps_in(self._lesson, self._number, self.model))
        return reply

    def do_step(
        self,
        number: int,
        kept: str | None = None,
        earlier: Json | None = None,
        own: Sequence[str] = (),
        met: Sequence[str] = (),
    ) -> Json:
        """Go to a step: to the work kept for it, or the learner's own model, or the lesson's.

        `earlier` has the `number` and the `text` of the learner's last work before this step.
        Where solutions are withheld, `own` takes its place, and has their work on every check.
        Then `met` has the titles of the earlier checks that the kept work has passed at some time.
        """
        lesson = self._lesson
        step, start = lesson.steps[number], lesson.model_at(number)
        work = OwnWork(lesson, own)
        if lesson.is_withheld:
            self._own_start, earlier = work.start_of(number), None
        self._number, self._program, self._earlier = number, None, earlier
        if step.kind == "program":
            self._program = View(start).read_program(step.task.text)
        self.do_reset()
        reply: Json = {"fresh": kept is None}
        if kept is not None:
            try:
                self.do_bring_back(kept)
            except DefinitiveError as refusal:
                reply = {"fresh": True, "unopened": str(refusal)}
        self.state.clear_history()
        if lesson.is_withheld:
            reply |= self._catch_up(work, () if reply["fresh"] else met)
        self.state.selected = next((name for name in step.subjects if name in self.model), None)
        return reply

    def _catch_up(self, work: OwnWork, met: Sequence[str]) -> Json:
        """Bring in the answers that they have since given or corrected, as a change to undo."""
        lesson, number = self._lesson, self._number
        model = work.caught_up(number, self.model, met)
        caught = []
        if model is not self.model:
            caught = names_changed(self.model, model)
            self.view.become(model, Label("bring in your earlier answers"))
        gaps = list(gaps_in(lesson, number, model))
        checks = [(n, s.title) for n, s in enumerate(lesson.steps[:number]) if s.kind == "check"]
        self._may_lack = bool(caught or gaps)
        reply = {"met": [t for n, t in checks if n not in gaps or t in met], "caught": caught}
        return reply | self._first_gap(gaps)

    def _first_gap(self, gaps: Iterable[int]) -> Json:
        """The first earlier check that the model fails, unless it passes this one even so."""
        if self._step.kind == "check" and passes(self._lesson, self._number, self.model):
            return {"gap": None, "afterwards": self._step.afterwards}
        return {"gap": next(iter(gaps), None)}

    def do_reset(self) -> Json:
        """Go back to the model with which this learner began the step."""
        earlier = self._earlier
        own = carried(self._lesson, self._number, **earlier) if earlier else None
        self.view.become(self._first_model() if own is None else own, Label("start again"))
        self._began = statements_in(self.model)
        return self._replaced(Origin()) | {"fresh": True}

    def _begin_again(self) -> None:
        """Reset, unless that would only add an empty step to the history."""
        first = self._first_model()
        if View(first).saved_text() != self.view.saved_text():
            self.view.become(first, Label("start again"))

    def _fault_in(self, model: Model) -> str | None:
        if self._step.kind != "check":
            raise ValueError("This step has no check.")
        return counter_example(self._step, self._lesson.model_at(self._number), model)

    def do_check(self) -> Json:
        step = self._step
        if fault := self._fault_in(self.model):
            answer = answer_in(self.model, self._began, step.subjects, self.state.mask().values)
            return {"right": False, "words": fault, "answer": answer}
        afterwards = {"afterwards": step.afterwards} if step.is_withheld else {}
        return {"right": True, "words": "", **afterwards}

    def do_mark(
        self, lesson: str, number: int, texts: Sequence[str], met: Sequence[str] = ()
    ) -> Json:
        """Whether a step of any lesson would pass, if these models of its steps were handed in."""
        [found] = (each for each in self._course if each.name == lesson)
        return {"passes": OwnWork(found, texts).fault_in(number, met) is None}

    def do_solve(self) -> Json:
        """Run the solution on the learner's model, if that is enough to pass."""
        if self._step.is_withheld:
            raise ValueError("This lesson withholds its solutions.")
        trial, is_enough = copy_of(self.model), False
        with suppress(DefinitiveError):
            self._step.complete(trial)
            is_enough = not self._fault_in(trial)
        if not is_enough:
            self._begin_again()
        self.view.run(self._step.solution.text, "python", self._run)
        words = "" if is_enough else _PUT_BACK
        return self.do_check() | {"words": words, "replaced": not is_enough}

    def do_predict(self, answers: list[str]) -> Json:
        """Make the step's change, for the learner to see, and hold it against their answers."""
        if not self._step.is_prediction:
            raise ValueError("This step asks for no prediction.")
        own = self._own_start
        for gap in gaps_in(self._lesson, self._number, own) if own is not None else ():
            words = (
                f"The model that you brought does not pass step {gap + 1}. Put that right first."
            )
            return {"right": False, "again": True, "words": words}
        was_altered = self._is_altered()
        self._begin_again()
        if was_altered:
            # Their answer may be right for the altered model that they saw. So if it is wrong for
            # the step's own, they may try again, and are not shown the right one.
            trial = self._first_model()
            if self._judge(trial, View(trial).new_run(), answers)[1]:
                words = f"{_PUT_BACK} Answer for this one."
                return {"right": False, "again": True, "words": words, "replaced": True}
        refusal, wrong = self._judge(self.model, self._run, answers)
        reply = {"right": not wrong, "words": refusal + " ".join(wrong) + _PUT_BACK * was_altered}
        return reply | {"replaced": True} if was_altered else reply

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
                f"`{name}` is {in_words(value_of(model, name))}, not `{typed.strip()[:60]}`."
                for name, typed in zip(step.task.words, answers, strict=True)
                if not (refusal and _REFUSED.search(typed))
                and not is_right_prediction(
                    typed, value_of(model, name), Rounding(model, name).covers
                )
            ]
        return refusal, wrong

    def _is_altered(self) -> bool:
        """Whether the learner has changed the model, other than by the step's own change."""
        model = self._first_model()
        before = _contents(model)
        self._step.complete(model)
        return _contents(self.model) not in (before, _contents(model))

    def _line(self) -> object:
        return self.view[NEXT_LINE].value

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
        mask, line = self.state.mask(), self._line()
        pairs = []
        for names in self._step.pairs:
            variable, truth = (self.view[name] for name in names)
            stale = variable.is_given and not agree(variable.value, truth.value)
            gauges = [
                {"value": self.state.formatter.show(each, mask), "defined": each.is_defined}
                for each in (variable, truth)
            ]
            pairs.append({"gauges": gauges, "stale": stale})
        return {"line": line if type(line) is int else None, "over": line == _END, "pairs": pairs}
