"""The pages that `definitive serve` has, and the model behind each."""

from __future__ import annotations

import hashlib
import importlib.util
import sys
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path

import panel as pn
from panel.io.resources import LOCAL_DIST

from definitive import DefinitiveError, Model
from definitive._model.view import decode_text, load_text
from definitive.games import Mastermind, Pebbles, Wordgame
from definitive_dashboards._examples.waterworks import Waterworks
from definitive_dashboards._lessons.page import lessons_page
from definitive_dashboards._workbench.component import Workbench
from definitive_dashboards._workbench.examples import EXAMPLES
from definitive_dashboards._workbench.locked import LockedDesk

_PAGES: dict[str, Callable[[], Model]] = {
    "Wordgame": Wordgame,
    "Mastermind": Mastermind,
    "Pebbles": Pebbles,
    "Workbench": Model,
}
# Examples that are classes. The Examples menu leads to them.
_EXAMPLE_PAGES: dict[str, Callable[[], Model]] = {"Waterworks": Waterworks}


def routes(file: str | None, lessons: Path | None) -> dict[str, Callable[[], Workbench]]:
    """For each path, a function that makes one visitor's page. A faulty file raises now."""
    # Every page is at the top level and its links are relative, so a proxy may add a prefix.
    links = {title: f"./{title.lower()}" for title in _PAGES}
    examples = {title: f"./{title.lower()}" for title in _EXAMPLE_PAGES}
    makers, edition, home = _PAGES | _EXAMPLE_PAGES, None, "Wordgame"
    printed: list[str] = []
    if file is not None:
        home = Path(file).name
        makers[home], edition = _model_in(file, printed.append)
        links = {home: "./", **links}

    def page(title: str) -> Callable[[], Workbench]:
        is_file = file is not None and title == home
        description = {
            "title": title,
            "links": links,
            # Work is kept under the title, and resumed only if it began from the same edition.
            "edition": edition if is_file else None,
            "output": "".join(printed) if is_file else "",
            "examples": list(EXAMPLES) if title == "Workbench" else [],
            "elsewhere": examples if title == "Workbench" else {},
        }
        return lambda: Workbench(makers[title](), page=description, start=makers[title])

    found = {"./": page(home), **{link: page(title) for title, link in (links | examples).items()}}
    links["Lessons"] = "./lessons"
    found["./lessons"] = lessons_page(lessons, links)
    return {link.removeprefix("."): _offline(make) for link, make in found.items()}


def dashboard_routes(file: str) -> dict[str, Callable[[], Workbench]]:
    """Only the dashboard: any other page would let its visitors define things."""
    printed: list[str] = []
    make, edition = _model_in(file, printed.append)
    description = {
        "title": f"{Path(file).name} dashboard",
        "links": {},
        "edition": edition,
        "output": "".join(printed),
        "examples": [],
    }

    def page() -> Workbench:
        desk = LockedDesk(make(), make)
        return Workbench(desk.model, page=description, desk=desk)

    return {"/": _offline(page)}


def _offline(make: Callable[[], Workbench]) -> Callable[[], Workbench]:
    """Take Panel's style sheets from this server, whatever request makes the session.

    Panel sees to that only as it writes a page's HTML. A session made by a websocket would name
    its CDN.
    """

    def page() -> Workbench:
        if (document := pn.state.curdoc) is not None:
            document.template_variables["dist_url"] = LOCAL_DIST
            pn.state.rel_path = ""
        return make()

    return page


def _model_in(file: str, output: Callable[[str], object]) -> tuple[Callable[[], Model], str]:
    """A way to make the model that `file` names, and a fingerprint of the file.

    `output` takes what a script prints as it loads.
    """
    path, colon, class_name = file.rpartition(":")
    if not (colon and path.lower().endswith(".py")):
        path, class_name = file, ""
    data = Path(path).read_bytes()
    make: Callable[[], Model]
    if path.lower().endswith(".py"):
        make = _class_in(Path(path), class_name)
    else:
        text = decode_text(data)
        make = partial(load_text, text, path)
        # A fault belongs in the terminal, now, and not in every page.
        load_text(text, path, output=output)
    return make, hashlib.sha256(data).hexdigest()


def _class_in(path: Path, name: str) -> type[Model]:
    spec = importlib.util.spec_from_file_location(f"served_{path.stem}", path)
    if spec is None or spec.loader is None:
        raise DefinitiveError(f"{path} cannot be imported. End its name in .py, in lower case.")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    sys.path.insert(0, str(path.parent.resolve()))
    try:
        spec.loader.exec_module(module)
        classes = {
            key: found
            for key, found in vars(module).items()
            if isinstance(found, type) and issubclass(found, Model) and found is not Model
        }
        if not name and len(classes) == 1:
            [name] = classes
        if name in classes:
            classes[name]()
            return classes[name]
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == spec.origin]
        place = f"{path}, line {lines[-1]}" if lines else str(path)
        raise DefinitiveError(f"{place}: {type(error).__name__}: {error}") from None
    choices = " or ".join(f"{path}:{known}" for known in classes)
    raise DefinitiveError(
        f"{path} has no model class{f' called {name}' if name else ' that stands out'}. "
        + (f"Write {choices}." if classes else "Declare a subclass of Model in it.")
    )
