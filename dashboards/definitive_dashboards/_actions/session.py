"""One visitor's work on one model. It carries out the page's requests."""

from __future__ import annotations

import base64
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any

from definitive import CycleError, DefinitiveError, Model, ScriptError
from definitive._front import (
    Run,
    Saved,
    Step,
    View,
    decode_text,
    is_saved_model,
    load_text,
    notation_of,
)
from definitive.values._reader.cell.questions import Question
from definitive_dashboards._actions.downloads import download
from definitive_dashboards._actions.edits import Edits
from definitive_dashboards._actions.examples import EXAMPLES, Origin
from definitive_dashboards._actions.goal_seek import seek
from definitive_dashboards._actions.hints import column_meant, hints
from definitive_dashboards._actions.link import LONGEST_LINK, Shared, fragment_of, read_fragment
from definitive_dashboards._actions.tables import TableActions
from definitive_dashboards._boards import board_for
from definitive_dashboards._display.mask import Label
from definitive_dashboards._display.messages import Json
from definitive_dashboards._state.page_state import PageState
from definitive_dashboards._views.controls import Control
from definitive_dashboards._views.pin import Pin
from definitive_dashboards._views.typed import NOT_READ

_LONGEST_OUTPUT = 20_000
# The keys of a request that are not arguments of its method.
_ENVELOPE = ("do", "replies", "edit", "gesture")
# Work that the browser kept was built over many changes, so it gets the time of this many.
_CHANGES_TO_RESUME = 60


class _Unanswered(BaseException):
    """A script has a question. This is no `Exception`, so that no notation catches it."""


@dataclass
class _PageRun(Run):
    """The server never waits for an answer: the change is dropped, and asked for again with it."""

    answers: Iterator[str] = field(default_factory=lambda: iter(()))
    is_owner: bool = False

    def ask(self, question: str) -> str:
        if (answer := next(self.answers, None)) is None:
            raise _Unanswered(question)
        self.write(f"{question}{answer}\n")
        return answer

    def warn(self, text: str) -> None:
        self.write(text + "\n")


class Session:
    """A request such as `{"do": "set", "name": "n", "text": "3"}` calls `do_set` with the rest."""

    is_locked = False

    def __init__(self, model: Model, start: Callable[[], Model] | None = None) -> None:
        """`start` makes the model that Reset goes back to. By default that is `model` as it is."""
        self.model, self.view = model, View(model)
        view = self.view
        self.board = board_for(view)
        self.state = PageState(view, self.board)
        self._edits = Edits(view)
        self._tables = TableActions(view, self.state, is_locked=self.is_locked)
        self._own_words = {"title": view.title(), "about": view.introduction()}
        self._restart = (lambda words: view.become(start(), words)) if start else view.bookmark()
        # It takes what is printed while a request is carried out.
        self._run = view.new_run(_PageRun)
        # The origin of the model after each step, and under None before them all.
        self._origins: dict[Step | None, Origin] = {None: Origin()}

    @property
    def _origin(self) -> Origin:
        return self._origins.get(self.view.history.last_done, self._origins[None])

    def _words(self) -> Json:
        return self._origin.words() if self._origin.name else self._own_words

    def frame(self) -> Json:
        """All that the page shows."""
        return self.state.frame() | {"origin": vars(self._origin), **self._words()}

    def carry_out(self, request: Json) -> Json:
        """Do what the page asks.

        The reply holds an `error` if that was refused. It says `replaced` if the model has given
        way to another, and `fresh` if that one is nobody's work yet.
        """
        arguments = {key: value for key, value in request.items() if key not in _ENVELOPE}
        # Reads are checked even while nothing is hidden, since this very request may hide a secret.
        require_visible, origin = self._require_visible if self.board.scores else None, self._origin
        self._run = self.view.new_run(
            _PageRun, require_visible=require_visible, answers=iter(request.get("replies", ()))
        )
        try:
            with self._run.listening(), self._as_one_step(request):
                self._require_allowed(request)
                reply = getattr(self, f"do_{request['do']}")(**arguments) or {}
        except _Unanswered as question:
            reply = {"question": str(question)}
        except Question as doubt:
            reply = {"error": doubt.message, "keyword": doubt.keyword, "choices": doubt.choices}
        except Exception as error:  # The model's own checks and watchers may raise anything.
            self.state.invalidate()  # A refusal cannot take back what was edited in place.
            reply = _refusal(error)
        steps = [None, *self.view.history.steps]
        self._origins = {step: self._origins.get(step, origin) for step in steps}
        return reply | {"output": "".join(self._run.printed)[-_LONGEST_OUTPUT:]}

    def _as_one_step(self, request: Json) -> AbstractContextManager[None]:
        if edit := request.get("edit"):
            return self._edits.replacing(edit, self.state.replayed)
        return self._edits.joining(request["gesture"]) if request.get("gesture") else nullcontext()

    def _require_allowed(self, request: Json) -> None:
        """A session that is locked raises here for what its visitors may not do."""

    def _require_visible(self, names: Iterable[str]) -> None:
        """A script or an action is about to read these, and may show what it finds."""
        if hidden := sorted(self.state.mask().values.intersection(names)):
            is_playing = self.state.secrets.hidden
            remedy = "Finish it first." if is_playing else "Remove what reads it, then hide it."
            raise ScriptError(f"{hidden[0]} is hidden while the game is being played. {remedy}")

    # Looking

    def do_select(self, name: str | None) -> None:
        self.state.selected = name

    def do_watch_script(self, wanted: bool) -> None:
        self.state.wants_script = wanted

    def do_show(self, view: str) -> None:
        self.state.showing = "dashboard" if view == "dashboard" else "workings"

    def do_pin(self, pinned: bool) -> None:
        self.state.pin = Pin(self.view, self.state.mask()) if pinned else None

    def do_seek(self, name: str, text: str, by: str) -> Json:
        if self.state.mask().values:
            raise ValueError("Goal seek could give the secret away. Finish the game first.")
        return seek(self.view, name, text, by)

    # Editing

    def do_run(self, text: str, notation: str = "python") -> Json:
        try:
            self.view.run(text, notation, self._run)
        except CycleError as error:
            error.message = column_meant(text, error.path, self.view) or error.message
            raise
        return {
            "private": self.view.history.latest.touches(self.state.mask().origins),
            "hints": hints(text, self.view) if notation == "python" else [],
        }

    def do_define(self, name: str, formula: str, notation: str = "python") -> None:
        self.view.redefine(name, formula, notation)

    def do_set(self, name: str, text: Any, sort: str = "value") -> None:
        """Assign what was typed or chosen. `sort` is the kind of control, such as "number"."""
        if cell := self.view.tables.cell(name):
            column = cell.column.name
            self._tables.do_type(self.view.tables.table_of(column), column, cell.row, text)
        elif (value := Control(self.view, name).read(sort, text)) is NOT_READ:
            self._assign_formula(name, text.strip())
        else:
            self.model[name] = value

    def _assign_formula(self, name: str, text: str) -> None:
        try:
            self.view.run(f"{self.view.spelling(name)} = {text}", "python", self._run)
        except ScriptError as error:
            raise ScriptError(error.message) from None  # Its line and column are of our own text.

    def do_rename(self, name: str, new_name: str) -> None:
        self._require_visible([name])
        self.view.rename(name, new_name.strip())
        self.state.selected = new_name.strip()

    def do_restore(self, name: str) -> None:
        self.model.script.restore(name)

    def do_forget(self, name: str) -> None:
        self.model.script.forget(name)

    def do_board(self, action: str, **details: Any) -> Any:
        return getattr(self.board, f"do_{action}")(**details)

    def do_table(self, action: str, **details: Any) -> Any:
        return getattr(self._tables, f"do_{action}")(**details)

    # History

    def do_go(self, step: int) -> Json:
        """Undo or redo until this many steps are done."""
        history, script = self.view.history, self.model.script
        goes_back = step < history.done
        while history.done < step and script.redo():
            self.state.follow_secret()
        while history.done > step:
            secret = self.board.secret()
            kept = secret and self.model[secret.name]
            if not script.undo():
                break
            if secret and not self.board.secret() and self.model[secret.name] == kept:
                script.redo()
                raise ValueError(f"Going further back would show the {secret.name}. Show it first.")
            self.state.follow_secret()
        return {"replaced": goes_back}

    def do_undo(self) -> None:
        self.do_go(self.view.history.done - 1)

    def do_redo(self) -> None:
        self.do_go(self.view.history.done + 1)

    # Whole models

    def do_reset(self) -> Json:
        return self.do_example(str(self._origin.name)) if self._origin.example else self.do_begin()

    def do_begin(self) -> Json:
        """Go back to the page's own first model."""
        self._restart(Label("start again"))
        return self._replaced(Origin()) | {"fresh": True}

    def do_example(self, title: str) -> Json:
        file = EXAMPLES[title]
        example = load_text(file.read_text(encoding="utf-8"), file.name, output=self._run.write)
        self.view.become(example, Label(f"example: {title}"))
        return self._replaced(Origin(title, example=True)) | {"fresh": True}

    def _replaced(self, origin: Origin) -> Json:
        if origin != self._origin:  # It is another model, whose names may mean other things.
            self.state.pin = None
        self._origins[self.view.history.last_done] = origin
        return {"replaced": True}

    def do_save(self) -> Json:
        return {"file": self.view.saved_text(measured=True)}

    def do_download(self, ending: str, table: str | None = None) -> Json:
        return download(self.view, self.state.mask(), ending, table)

    def do_share(self) -> Json:
        text = self.view.saved_text(measured=True)
        fragment = fragment_of(Shared(**self._words(), view=self.state.showing, model=text))
        if len(fragment) <= LONGEST_LINK:
            return {"fragment": fragment}
        return {"error": "This model is too large for a link. Send it as a file.", "large": True}

    def do_open_link(self, fragment: str) -> Json:
        shared = read_fragment(fragment, self.model.script.limits.script)
        reply = self._open_shared(shared)
        if "error" not in reply:
            self.do_show(shared.view)
        return reply

    def _open_shared(self, shared: Shared) -> Json:
        saved = self.view.read_saved(shared.model)
        if saved.class_name is None and type(self.model) is not Model:
            return {"error": "This link's model is not of this page's kind.", "game": "Workbench"}
        is_this_model = shared.title == self._own_words["title"]
        origin = Origin() if is_this_model else Origin(f"{shared.title}.link", about=shared.about)
        return self._open_saved("this link", saved, origin)

    def do_open(self, name: str, data: str) -> Json:
        text = decode_text(base64.b64decode(data))
        if len(text) > (most := self.model.script.limits.script):
            return {"error": f"{name} has more than {most:,.0f} characters.", "large": True}
        if is_saved_model(text, name):
            return self._open_saved(name, self.view.read_saved(text), Origin(name))
        try:
            with self.view.change(Label(f"open {name}")):
                self.view.run(text, notation_of(name), self._run)
        except ScriptError as error:
            error.file = name
            raise
        return {}

    def _open_saved(self, name: str, saved: Saved, origin: Origin) -> Json:
        if saved.class_name not in (None, type(self.model).__name__) and (
            saved.shipped or type(self.model) is not Model
        ):
            return {
                "error": f"{name} holds a {saved.class_name}. Open it on a page for one.",
                "game": saved.shipped and saved.class_name,
            }
        self.view.open(saved, Label(f"open {name}"))
        return self._replaced(origin)

    def do_bring_back(self, text: str, origin: Json | None = None) -> Json:
        """Open other work that the browser kept, as a step."""
        seconds = self.model.script.limits.seconds * _CHANGES_TO_RESUME
        self.view.open(self.view.read_saved(text), Label("open earlier work"), seconds=seconds)
        name, example, about = ((origin or {}).get(key) for key in ("name", "example", "about"))
        return self._replaced(Origin(name, bool(example) and name in EXAMPLES, str(about or "")))

    def do_resume(self, text: str, origin: Json | None = None) -> None:
        """Carry on from the work that the browser kept."""
        self.do_bring_back(text, origin)
        self._origins = {None: self._origin}
        self.state.clear_history()


def _refusal(error: Exception) -> Json:
    if isinstance(error, ScriptError):
        place = {"line": error.line, "column": error.column, "excerpt": error._excerpt()}
        file = f"{error.file}, line {error.line}: " if error.file and error.line else ""
        return {"error": file + error.message, **place}
    if isinstance(error, ModuleNotFoundError):
        return {"error": f"That needs the package {error.name}, which this page has not got."}
    plain = isinstance(error, DefinitiveError | ValueError | TypeError)
    return {"error": str(error) if plain else f"{type(error).__name__}: {error}"}
