"""The workbench as a Panel component.

It is one component fed with JSON, which costs the server a small part of what a pane for each
observable would. The page sends one request at a time, and each is answered by a whole frame.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from posixpath import dirname, join, normpath
from typing import Any, ClassVar

import panel as pn
import param
from panel.viewable import Child

from definitive import DefinitiveError, Model
from definitive._model.view import NOTATIONS, Limits, View
from definitive.games import Wordgame
from definitive_dashboards._workbench.channel import Channel
from definitive_dashboards._workbench.desk import Desk
from definitive_dashboards._workbench.structure import Json
from definitive_dashboards._workbench.worker import Worker

_STATIC = files("definitive_dashboards").joinpath("_static")
_IMPORT = re.compile(r'^import \{[^}]*\} from "(.+)";\n', re.MULTILINE)
_SHARED_LIMITS = {"reading": 5, "memory": 100_000_000, "script": 2_000_000, "observables": 20_000}
_NOTEBOOK_HEIGHT = 720
_compact = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def _bundle(name: str, done: set[str]) -> str:
    """A module and those that it imports, as one. Panel cannot follow a relative import."""
    if name in done:
        return ""
    done.add(name)
    source = _STATIC.joinpath(name).read_text(encoding="utf-8")
    needed = [normpath(join(dirname(name), path)) for path in _IMPORT.findall(source)]
    return "".join(_bundle(other, done) for other in needed) + _IMPORT.sub("", source)


def _share(model: Model) -> None:
    """Lower the limits that its owner has not set, since a whole class shares one machine."""
    view, limits, usual = View(model), model.script.limits, Limits()
    needs = {"observables": 2 * len(view.nodes(hidden=True)), "memory": 4 * view.memory}
    for name, most in _SHARED_LIMITS.items():
        if getattr(limits, name) == getattr(usual, name):
            setattr(limits, name, max(most, needs.get(name, 0)))


class Workbench(Channel):
    setup = param.String(doc="JSON: what never changes.")
    structure = param.String(doc="JSON: the nodes and their families.")
    custom_board = Child(doc="A Panel object to show in place of the model's own board.")

    _esm = _bundle("main.js", set())
    _stylesheets: ClassVar[list[Any]] = [
        _STATIC.joinpath(f"{name}.css").read_text(encoding="utf-8")
        for name in ("page", "graph", "cards", "boards/boards", "lessons/lessons")
    ]

    def __init__(
        self,
        model: Model,
        *,
        board: object = None,
        page: Json | None = None,
        start: Callable[[], Model] | None = None,
        desk: Desk | None = None,
    ) -> None:
        """`page` describes a page of `definitive serve`, whose work is kept in the browser."""
        if not isinstance(model, Model):
            hint = f" Write {model.__name__}()." if isinstance(model, type) else ""
            raise TypeError(f"workbench needs a Model, not {model!r}.{hint}")
        served = pn.state.curdoc is not None and pn.state.curdoc.session_context is not None
        size: Json = {"sizing_mode": "stretch_both", "min_height": 480}
        if not served:
            size = {"sizing_mode": "stretch_width", "height": _NOTEBOOK_HEIGHT}
        custom_board = None if board is None else pn.panel(board)
        super().__init__(custom_board=custom_board, margin=0, **size)  # type: ignore[no-untyped-call]
        self._desk = desk or Desk(model, start)
        self._keeps_work = page is not None
        if page is not None:
            _share(model)
        # Any other page may have a board of the user's, which expects to be on Panel's thread.
        self._worker = Worker() if page and served else None
        self._version: int | None = None
        self._answering = False
        self._reply: Json = {}
        setup = {
            "title": type(model).__name__,
            "board": self._desk.board.kind if board is None else "custom",
            "endings": [".json", *(e for notation in NOTATIONS.values() for e in notation.ENDINGS)],
            "notations": {name: notation.TITLE for name, notation in NOTATIONS.items()},
            "served": served,
            "page": page,
        }
        self.setup = json.dumps(setup)
        self._publish()
        self._desk.view.listen(self._publish)

    def _handle_msg(self, data: Any) -> None:
        if self._worker is None:
            self._show(self._answer(data))
        else:
            self._worker.submit(partial(self._answer, data), self._show, quick=self._is_key(data))

    def _is_key(self, request: Json) -> bool:
        """Whether it is a key typed into a Wordgame in which nothing has been redefined."""
        is_typed = request.get("action") == "type" and len(request.get("text", "")) < 100
        return is_typed and type(self._desk.model) is Wordgame and self._version == 1

    def _answer(self, request: Json) -> Json:
        with self._desk.view.held():
            self._answering = True
            try:
                self._reply = {"id": request["id"], **self._desk.carry_out(request)}
            finally:
                self._answering = False
            return self._news()

    def _publish(self) -> None:
        if not self._answering:  # One frame at the end will do, however many changes it makes.
            self._show(self._news())

    def _news(self) -> Json:
        """The new frame, after the structure if that has changed."""
        desk = self._desk
        with desk.view.held():
            frame = _compact(desk.frame() | {"reply": self._reply} | self._work())
            if desk.structure.version == self._version:
                return {"frame": frame}
            self._version = desk.structure.version
            return {"structure": json.dumps(desk.structure.json), "frame": frame}

    def _show(self, news: Json) -> None:
        for name, text in news.items():
            setattr(self, name, text)

    def _work(self) -> Json:
        try:
            return {"work": self._desk.view.saved_text(measured=True)} if self._keeps_work else {}
        except DefinitiveError as refusal:
            return {"unkept": str(refusal)}
