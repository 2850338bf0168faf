"""A lesson, and the model at each of its steps. A lesson never changes, so pages can share it."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from definitive import UNDEFINED, CycleError, LimitError, Model, ScriptError
from definitive._front import Formula, View

# Text, or a list of a tag, its attributes and its children.
Prose: TypeAlias = list[Any]
Kind: TypeAlias = Literal["read", "predict", "recomputes", "check", "program"]


@dataclass(frozen=True)
class Block:
    """A fenced block of a lesson's file. `line` is that of its opening fence."""

    text: str = ""
    line: int = 0
    # What follows the name of the block, on that line.
    words: tuple[str, ...] = ()

    @contextmanager
    def placing(self) -> Iterator[None]:
        """Move an error from its line in this block to its line in the file."""
        try:
            yield
        except ScriptError as error:
            error.line, error.column = self.line + (error.line or 0), error.column or 1
            raise


@dataclass(frozen=True)
class Loop:
    line: int
    names: tuple[str, ...]
    values: Formula


@dataclass(frozen=True)
class Comparison:
    line: int
    name: str

    @property
    def names(self) -> Sequence[str]:
        return [without_row(self.name)]


@dataclass(frozen=True)
class Requirement:
    line: int
    test: Formula
    message: Formula | None

    @property
    def names(self) -> Sequence[str]:
        return self.test.names


@dataclass(frozen=True)
class Step:
    title: str
    kind: Kind
    prose: Prose
    hints: tuple[Prose, ...]
    afterwards: Prose
    start: Block
    # The block that its kind is named after.
    task: Block
    solution: Block
    loops: tuple[Loop, ...] = ()
    claims: tuple[Comparison | Requirement, ...] = ()
    # Whether its solution must never reach the learner.
    is_withheld: bool = False
    # The names that only withheld solutions before it give. A learner may use them otherwise.
    private: frozenset[str] = frozenset()

    @property
    def is_prediction(self) -> bool:
        return self.kind in ("predict", "recomputes")

    @property
    def all_prose(self) -> Prose:
        hints = (part for hint in self.hints for part in hint)
        return [self.title, *self.prose, *hints, *self.afterwards]

    @property
    def varied(self) -> list[str]:
        """The inputs and cells to which its check gives values."""
        return [name for loop in self.loops for name in loop.names]

    @property
    def read_by_lists_and_messages(self) -> list[str]:
        """What its check reads without claiming anything of it."""
        messages = (c.message for c in self.claims if isinstance(c, Requirement) and c.message)
        formulas = [*(loop.values for loop in self.loops), *messages]
        return [name for formula in formulas for name in formula.names]

    @property
    def asked(self) -> list[str]:
        """The names that its task is about."""
        listed = [name for word in self.task.words for name in word.split("=")]
        return [*listed, *self.varied, *self.claimed]

    @property
    def compared(self) -> list[str]:
        return [claim.name for claim in self.claims if isinstance(claim, Comparison)]

    @property
    def claimed(self) -> list[str]:
        """The observables that its check compares, or requires something of."""
        return [name for claim in self.claims for name in claim.names]

    @property
    def pairs(self) -> list[list[str]]:
        """Each variable that a program is watched for, and the observable that it should equal."""
        return [word.split("=") for word in self.task.words] if self.kind == "program" else []

    @property
    def subjects(self) -> list[str]:
        """The observables that it is about, with the chief of them first."""
        asked = [word.partition("=")[0] for word in self.task.words]
        solution = "" if self.is_withheld else self.solution.text
        edited = re.findall(r"^([\w.]+)\s*(?:=|\sis\b)", solution, re.MULTILINE)
        return [*map(without_row, (*asked, *self.compared)), *edited]

    def complete(self, model: Model) -> None:
        """Do to a model what this step asks for."""
        if self.kind == "check":
            try:
                run_block(model, self.solution)
            except ScriptError as error:
                if not self.is_withheld:
                    raise
                # A busy server may pass a limit on time, and the error would quote the solution.
                kind = LimitError if isinstance(error, LimitError) else ScriptError
                raise kind("The lesson's own solution could not be run. Try again.") from None
        elif self.kind == "program":
            run_block(model, self.task, "mocc")
        elif self.kind != "read":
            try:
                run_block(model, self.task)
            except CycleError:
                return  # The learner is to predict this refusal.


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    game: type[Model]
    start: Block
    steps: tuple[Step, ...]
    # Fingerprints of its file, and of all of it that is not withheld. A learner is sent only the
    # second, since they could test guesses at a solution against the first.
    edition: str
    shown_edition: str

    @property
    def is_withheld(self) -> bool:
        return any(step.is_withheld for step in self.steps)

    def scripts(self) -> Iterator[tuple[Block, str, Step | None]]:
        """Each block that is run, in order, with its notation and any step that it completes."""
        yield self.start, "python", None
        for step in self.steps:
            yield step.start, "python", None
            block = step.solution if step.kind == "check" else step.task
            yield block, "mocc" if step.kind == "program" else "python", step

    def model_at(self, number: int) -> Model:
        """A new model, as it is when the steps before this one have been done by the book."""
        model = self.game()
        run_block(model, self.start)
        for step in self.steps[:number]:
            run_block(model, step.start)
            step.complete(model)
        run_block(model, self.steps[number].start)
        return model

    def edition_at(self, number: int, *, is_own: bool = False) -> str:
        """A fingerprint of the scripts that make the model with which a step begins.

        If that model `is_own` work of the learner's, the solutions are left out.
        """
        blocks = [self.start]
        for step in self.steps[:number]:
            solution = Block() if is_own else step.solution
            blocks += [step.start, solution if step.kind == "check" else step.task]
        blocks.append(self.steps[number].start)
        return "own:" * is_own + fingerprint(self.game.__name__, *(block.text for block in blocks))


def without_row(name: str) -> str:
    """A cell's column, and any other name as it is."""
    return re.sub(r"\[-?\d+\]$", "", name)


def value_of(model: Model, name: str) -> Any:
    """It is undefined if the learner's model has no such observable, or no such cell."""
    return model[name] if name in model else UNDEFINED  # noqa: SIM401 - a model has no `get`


def fingerprint(*texts: str) -> str:
    """A hash of these texts, to which spacing makes no difference."""
    return hashlib.sha256(" ".join(" ".join(texts).split()).encode(errors="replace")).hexdigest()


def run_block(model: Model, block: Block, notation: str = "python") -> None:
    with block.placing():
        View(model).run(block.text, notation)


def copy_of(model: Model) -> Model:
    return View(model).copy()
