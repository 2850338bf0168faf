"""One person's work on one model: it carries out what the page asks, and says what to show."""

from __future__ import annotations

import base64
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any

from definitive import DefinitiveError, Model, ScriptError
from definitive._model.view import (
    NOTATIONS,
    Journal,
    Run,
    Step,
    View,
    decode_text,
    is_saved_model,
    literal,
    load_text,
    notation_of,
    write_name,
)
from definitive_dashboards._boards import board_for
from definitive_dashboards._workbench import frame
from definitive_dashboards._workbench.frame import Label
from definitive_dashboards._workbench.inspector import inspect
from definitive_dashboards._workbench.mask import Mask, mask_of, redefinitions
from definitive_dashboards._workbench.past import Past
from definitive_dashboards._workbench.structure import Json, Structure


def _title(file_name: str) -> str:
    words = file_name.rpartition(".")[0].capitalize().split("_")
    return " ".join(NOTATIONS[word].TITLE if word in NOTATIONS else word for word in words)


EXAMPLES = {
    _title(file.name): file
    for file in sorted(files("definitive_dashboards").joinpath("_examples").iterdir(), key=str)
}
_LONGEST_OUTPUT = 20_000
_ENVELOPE = ("do", "id", "replies")


class _Unanswered(BaseException):
    """A script has a question. No notation takes this for an error of its own."""


@dataclass
class _PageRun(Run):
    """The server never waits for an answer: the change is dropped, and asked for again with it."""

    answers: Iterator[str] = field(default_factory=lambda: iter(()))

    def ask(self, question: str) -> str:
        if (answer := next(self.answers, None)) is None:
            raise _Unanswered(question)
        self.write(f"{question}{answer}\n")
        return answer

    def warn(self, text: str) -> None:
        self.write(text + "\n")


class Desk:
    def __init__(self, model: Model, start: Callable[[], Model] | None = None) -> None:
        """`start` makes the model that Reset goes back to. By default that is `model` as it is."""
        self.model = model
        self.view = View(model)
        self.board = board_for(model)
        self.structure = Structure(self.view)
        self._past = Past(self.view)
        self._start = start
        self._first = None if start else self.view.snapshot()
        self._selected: str | None = self.board.first_selected
        self._wants_script = False
        # Takes what is printed while a request is carried out.
        self._run = self.view.runner(_PageRun)
        # The run of keys or drags that the last step of the history came from, and that step.
        self._burst: tuple[str, Step | None] | None = None
        self._events: list[list[Any]] = []
        self._events_of: tuple[Journal, Mask] | None = None

    def mask(self) -> Mask:
        return mask_of(self.view, self.board.secret())

    def _follow(self) -> Mask:
        mask = self.mask()
        self._past.follow(self.board.secret(), mask)
        return mask

    def frame(self) -> Json:
        """All that the page shows. `self.structure` is brought up to date too."""
        view, mask = self.view, self._follow()
        restructured = self.structure.refresh(mask)
        nodes = self.structure.nodes
        # A change that did nothing, such as a `print`, leaves the last real one on show.
        seen = self._events_of
        if (
            restructured
            or seen is None
            or seen[1] != mask
            or (view.latest.nodes and view.latest is not seen[0])
        ):
            self._events = frame.last_change(view, self.structure.index, mask, self._past)
            self._events_of = view.latest, mask
        selected = view.node(self._selected or "")
        return {
            "version": self.structure.version,
            "values": [frame.value_of(node, mask) for node in nodes],
            "events": self._events,
            "history": frame.history(view, self._past),
            "inspector": inspect(view, selected, mask)
            if selected in self.structure.index
            else None,
            "script": frame.script(view.nodes(hidden=True), mask) if self._wants_script else None,
            "board": self._board(mask),
            "screen": view.screen(cropped=True, hidden=mask.values),
            "secret": self._past.round if mask.values else None,
            "withheld": self._withheld(mask),
        }

    def _withheld(self, mask: Mask) -> list[str]:
        secret = self.board.secret()
        return redefinitions(self.view, secret, mask, self.board.scores) if secret else []

    def _board(self, mask: Mask) -> Json:
        try:
            return self.board.view(mask)
        except Exception:
            # Any observable can be redefined to hold anything, and the rest of the page goes on.
            return {"broken": True}

    def carry_out(self, request: Json) -> Json:
        """Do what the page asks. The reply holds an `error` if that was refused."""
        arguments = {key: value for key, value in request.items() if key not in _ENVELOPE}
        # The request itself may hide a secret, and set off an action that reads it.
        self._run = run = self.view.runner(_PageRun, vet=self._vet if self.board.scores else None)
        run.answers = iter(request.get("replies", ()))
        with run.listening():
            reply = self._reply_to(getattr(self, f"do_{request['do']}"), arguments)
        return reply | {"output": "".join(run.printed)[-_LONGEST_OUTPUT:]}

    def _reply_to(self, action: Callable[..., Json | None], arguments: Json) -> Json:
        try:
            reply = action(**arguments)
        except _Unanswered as question:
            return {"question": str(question)}
        except ScriptError as error:
            place = {"line": error.line, "column": error.column, "excerpt": error._excerpt()}
            file = f"{error.file}, line {error.line}: " if error.file and error.line else ""
            return {"error": file + error.message, **place}
        except Exception as error:  # The model's own checks and watchers may raise anything.
            plain = isinstance(error, DefinitiveError | ValueError | TypeError)
            return {"error": str(error) if plain else f"{type(error).__name__}: {error}"}
        return reply or {}

    # Looking

    def do_look(self, version: int) -> None:
        """A view has just been drawn, from that version of the structure."""
        if version != self.structure.version:
            self.structure.renew()

    def do_select(self, name: str | None) -> None:
        self._selected = name

    def do_watch_script(self, wanted: bool) -> None:
        self._wants_script = wanted

    # Editing

    def do_run(self, text: str, notation: str = "python") -> Json:
        self.view.run(text, notation, self._run)
        return {"private": self.mask().is_set_by(self.view.latest)}

    def _vet(self, names: Iterable[str]) -> None:
        if hidden := sorted(self.mask().values.intersection(names)):
            remedy = (
                "Finish it first." if self._past.hidden else "Remove what reads it, then hide it."
            )
            raise ScriptError(f"{hidden[0]} is hidden while the game is being played. {remedy}")

    def do_define(self, name: str, formula: str, notation: str = "python") -> None:
        self.view.redefine(name, formula, notation)

    def do_set(self, name: str, text: str) -> None:
        word = text.strip()
        if word.isidentifier() and word not in (
            *self.model,
            "True",
            "False",
            "None",
            "UNDEFINED",
            "pi",
        ):
            word = literal(word)  # Whoever types blue for a colour means "blue".
        try:
            self.do_run(f"{write_name(name)} = {word}")
        except ScriptError as error:
            raise ScriptError(error.message) from None

    def do_restore(self, name: str) -> None:
        self.model.script.restore(name)

    def do_forget(self, name: str) -> None:
        self.model.script.forget(name)

    def do_board(self, action: str, burst: str | None = None, **details: Any) -> Json | None:
        """A move on the board. The moves of one burst, such as a word's keys, are one step."""
        before = self._last_step()
        reply: Json | None = getattr(self.board, f"do_{action}")(**details)
        if burst is not None and self._last_step() not in (None, before):
            if self._burst == (burst, before) and self.view.done > 1:
                # What a click did, it did at the press, before this release.
                self.view.merge_steps(as_latest=action == "event")
            self._burst = burst, self._last_step()
        return reply

    # History

    def _last_step(self) -> Step | None:
        return self.view.steps[self.view.done - 1] if self.view.done else None

    def do_go(self, step: int) -> None:
        """Undo or redo until this many steps are done."""
        self._burst = None
        while self.view.done < step and self.model.script.redo():
            self._follow()
        while self.view.done > step:
            secret = self.board.secret()
            kept = secret and self.model[secret.name]
            if not self.model.script.undo():
                break
            if secret and not self.board.secret() and self.model[secret.name] == kept:
                self.model.script.redo()
                raise ValueError(f"Going further back would show the {secret.name}. Show it first.")
            self._follow()

    def do_undo(self) -> None:
        self.do_go(self.view.done - 1)

    def do_redo(self) -> None:
        self.do_go(self.view.done + 1)

    def do_reset(self) -> None:
        first = self._first or View((self._start or Model)()).snapshot()
        self.view.revert(first, Label("start again"))

    # Files

    def do_example(self, title: str) -> Json:
        file = EXAMPLES[title]
        example = load_text(file.read_text(encoding="utf-8"), file.name, output=self._run.write)
        self.view.revert(View(example).snapshot(), Label(f"example: {title}"))
        return {"replaced": "example"}

    def do_save(self) -> Json:
        return {"file": self.view.saved_text(measured=True)}

    def do_open(self, name: str, data: str) -> Json:
        text = decode_text(base64.b64decode(data))
        if is_saved_model(text, name):
            saved = self.view.read_saved(text)
            if saved.class_name not in (None, type(self.model).__name__) and (
                saved.shipped or type(self.model) is not Model
            ):
                return {
                    "error": f"{name} holds a {saved.class_name}. Open it on a page for one.",
                    "game": saved.shipped and saved.class_name,
                }
            self.view.open(saved, Label(f"open {name}"))
            return {"replaced": "file"}
        try:
            with self.view.change(Label(f"open {name}")):
                self.do_run(text, notation_of(name))
        except ScriptError as error:
            error.file = name
            raise
        return {}

    def do_bring_back(self, text: str) -> Json:
        """Open other work that the browser kept, as a step."""
        self.view.open(self.view.read_saved(text), Label("open earlier work"))
        return {"replaced": "file"}

    def do_resume(self, text: str) -> None:
        """Carry on from the work that the browser kept."""
        self.view.open(self.view.read_saved(text), "resume")
        self.view.forget_past()
        self._events_of = None
