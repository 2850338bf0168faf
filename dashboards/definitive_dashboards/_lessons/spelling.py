"""Finding the wrong names in a lesson's file.

The lesson is run through once, and the model says which names it looked for and did not find.
Some of those are meant: a lesson about `undefined` reads a name that has no value, and one about
capitals assigns `Km` beside `km`. So a name that the lesson's own text points out is let through.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from definitive import Model, ScriptError
from definitive._front import View, compile_formula
from definitive_dashboards._lessons.lesson import Block, Lesson, Prose, Step, without_row
from definitive_dashboards._lessons.names import (
    Mention,
    abbreviated_by,
    is_tested,
    meant_by,
    mentions_in,
    misspelling_of,
)


class _Script(NamedTuple):
    block: Block
    # The step whose task or solution it is.
    step: Step | None
    mentions: list[Mention]
    given_before: list[str]
    # The names that the model has looked for in vain, by the end of it.
    awaited: list[str]


class Spelling:
    def __init__(self, lesson: Lesson) -> None:
        # All the names that the lesson gives, in order, so that the same is suggested each time.
        self._given: dict[str, None] = {}
        self._scripts = [*self._run_through(lesson)]
        self._mentions = [each for script in self._scripts for each in script.mentions]
        # A script that was refused, or a proc that has not run, is taken at its word.
        self._given |= dict.fromkeys(each.name for each in self._mentions if each.gives)
        self._given |= dict.fromkeys(without_row(n) for step in lesson.steps for n in step.varied)
        self._asked = [without_row(name) for step in lesson.steps for name in step.asked]
        # To name a column is to need its table.
        self._asked += [m.name.partition(".")[0] for m in self._mentions if "." in m.name]
        self._read = {each.name for each in self._mentions if not each.gives}.union(self._asked)
        self._awaited = dict.fromkeys(name for script in self._scripts for name in script.awaited)
        pieces = [piece for step in lesson.steps for piece in _pieces(step.all_prose)]
        self._words = {w for _, text in pieces for w in re.findall(r"\w+(?:\.\w+)*", text)}
        self._quoted = {text for tag, text in pieces if tag in ("code", "pre")}
        # The learner may be told to give a name, or be asked what it is.
        self._left_open = {m.name for text in self._quoted for m in mentions_in(text) if m.gives}
        self._left_open |= {"next_line", *(n for step in lesson.steps for n in step.task.words)}
        self._on_screen = {m.name for m in self._mentions if m.notation in ("donald", "scout")}
        # What may be a slip, and may be meant.
        self.doubts: list[ScriptError] = []

    def _run_through(self, lesson: Lesson) -> Iterator[_Script]:
        """Nothing is run after a statement that is refused, since a wrong name may be to blame."""
        view, is_stopped = View(lesson.game()), False
        for block, notation, step in lesson.scripts():
            before, read = view.given_names(), list[str]()
            run = view.new_run(require_visible=read.extend)
            try:
                view.run("" if is_stopped else block.text, notation, run)
            except ScriptError as refusal:
                # The change that a prediction is about may be refused on purpose.
                is_stopped = not (step and step.is_prediction)
                *earlier, refused = block.text.split("\n")[: refusal.line or 1]
                # The refused statement may have been meant to give its first word a value.
                self._given |= dict.fromkeys(re.findall(r"^\w+", refused))
                with suppress(ScriptError):
                    view.run("\n".join(earlier) if is_stopped else "", notation, run)
                    read += compile_formula(refused.partition(" is ")[2]).names
            self._given |= (given := dict.fromkeys(view.given_names()))
            read += [name for each in given for name in view.awaited_by(each)]
            mentions = [*mentions_in(block.text, notation, block.line + 1)]
            read += [each.name for each in mentions if each.is_needed_by_eden]
            yield _Script(block, step, mentions, before, [n for n in read if n not in given])
            if step and step.kind == "check":
                mentions = [*mentions_in(step.task.text, first_line=step.task.line + 1)]
                yield _Script(step.task, step, mentions, before, step.read_by_lists_and_messages)

    def check(self) -> None:
        """Raise for the first name that is wrong, and note in `doubts` those that may be."""
        for script in self._scripts:
            for each in script.mentions:
                is_judged = each.notation in ("python", "eden", "mocc")
                if is_judged and each.gives and each.name not in script.given_before:
                    self._check_new(each, script)
        for script in self._scripts:
            for each in script.mentions:
                name = self._unknown_in(each.name, script)
                is_judged = each.notation in ("python", "eden")
                if name and is_judged and not is_tested(name, script.block.text):
                    self._check_unknown(each._replace(name=name), script)

    def _unknown_in(self, path: str, script: _Script) -> str | None:
        """The part of a name such as `plan.paid.count` that the lesson needs and never gives."""
        head, *keys = path.split(".")
        is_table = keys and any(name.startswith(f"{head}.") for name in self._given)
        name = f"{head}.{keys[0]}" if is_table else head
        # Inside `prev`, a bare name is awaited as a column of its table.
        awaited = [each for each in script.awaited if f".{each}".endswith(f".{name}")]
        return None if self._given.keys() >= {*([name] if is_table else awaited)} else name

    def _check_new(self, new: Mention, script: _Script) -> None:
        """A misspelling on the left makes a new observable, which nothing reads."""
        name, step = new.name, script.step
        if not self._read.isdisjoint((name, name.rpartition(".")[2])) or name in self._quoted:
            return
        # An awaited name may be the slip itself, unless the lesson has it elsewhere.
        awaited = (n for n in self._awaited if n in self._given or n in self._words)
        wanted = [n for n in (*self._asked, *awaited) if n not in script.given_before]
        # A column's formula leaves out the table from the names of other columns.
        table = name[: name.rfind(".") + 1]
        wanted += [table + each for each in wanted if table and "." not in each]
        # No definition would be meant to read itself.
        read = {m.name for m in script.mentions if m.line == new.line and new.role == "defines"}
        known = [each for each in (*wanted, *script.given_before) if each not in read]
        is_predicted = step is not None and step.is_prediction and new.role == "assigns"
        close = misspelling_of(name, known)
        # A prediction about a change that nothing can follow is more likely to be a mistake.
        if is_predicted and not any(m.gives and m.name in self._read for m in script.mentions):
            close = misspelling_of(name, known, 0.5) or abbreviated_by(name, known)
        fault = _fault(
            new,
            f"This makes a new observable, {name}, which nothing reads. "
            f"{_guess(close)}If it is meant, write `{name}` in the lesson's text.",
        )
        if close is None:
            self.doubts += [fault] if is_predicted and name not in self._words else []
            return
        is_expected = is_predicted or close in wanted or (step and close in step.subjects)
        is_jumbled = set(name.lower()) <= set(close.lower()) and abs(len(name) - len(close)) < 2
        is_unmentioned = name not in self._words and (is_expected or is_jumbled)
        if close.lower() == name.lower() or is_unmentioned:
            raise fault
        self.doubts.append(fault)

    def _check_unknown(self, unknown: Mention, script: _Script) -> None:
        name = unknown.name
        # EDEN sees DoNaLD's p as _p, and a click on Scout's window w as w_mouse.
        if name in self._left_open or any(f"_{each}_" in f"_{name}_" for each in self._on_screen):
            return
        # No definition would be meant to read itself.
        own = {each.name for each in script.mentions if each.line == unknown.line and each.gives}
        columns = [each.rpartition(".")[2] for each in self._given if "." in each]
        known = [each for each in (*self._given, *columns) if each not in own]
        close = meant_by(name, known, unknown.notation)
        is_bare = re.search(rf"(=|\bis)\s*{re.escape(name)}\s*;?$", script.block.text, re.MULTILINE)
        fault = _fault(
            unknown,
            f"Nothing in this lesson gives {name}. "
            + _guess(close)
            + (f'Text needs quotes, as in "{name}". ' if is_bare and not close else "")
            + f"If that is meant, say in the text that `{name}` is undefined.",
        )
        is_about_undefined = "undefined" in map(str.lower, self._words)
        if is_about_undefined and name in self._words:
            return
        may_be_meant = not close if is_about_undefined else name in self._quoted
        if not may_be_meant:
            raise fault
        self.doubts.append(fault)

    def last_to_give(self, name: str, step: Step) -> Mention | None:
        """The statement that gives a name the meaning which it has once this step is solved."""
        return next((m for m in self._back_from(step) if m.gives and m.name == name), None)

    def blame_early_read(self, step: Step, solved: Model) -> None:
        """Raise if a check that has gone wrong is waiting for a name that is given only later."""
        view = View(solved)
        awaited = {name for each in step.claimed for name in view.awaited_by(each)}
        for each in self._back_from(step):
            if each.name in awaited - {*step.varied, *step.claimed}:
                close = meant_by(each.name, view.given_names(), each.notation)
                raise _fault(
                    each,
                    f"{each.name} has no value when the check on line {step.task.line} needs it. "
                    f"{_guess(close)}Give it one, or vary it with a for line.",
                )

    def _back_from(self, step: Step) -> list[Mention]:
        """Those up to the end of a step's solution, latest first."""
        end = step.solution.line + step.solution.text.count("\n")
        return sorted((m for m in self._mentions if m.line <= end), key=lambda m: -m.line)


def _guess(close: str | None) -> str:
    return f"Did you mean {close}? " if close else ""


def _fault(mention: Mention, message: str) -> ScriptError:
    return ScriptError(message, line=mention.line, column=mention.column)


def _pieces(prose: Prose, tag: str = "") -> Iterator[tuple[str, str]]:
    """Each run of text, with the tag that is around it."""
    for part in prose:
        yield from [(tag, part)] if isinstance(part, str) else _pieces(part[2:], part[0])
