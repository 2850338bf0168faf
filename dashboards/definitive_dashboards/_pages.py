"""The pages that a server or a static site has, and the model behind each."""

from __future__ import annotations

import hashlib
import importlib.util
import sys
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from definitive import DefinitiveError, Model
from definitive._model.view import decode_text, load_text, read_text
from definitive.games import Mastermind, Pebbles, Wordgame
from definitive_dashboards._examples.waterworks import Waterworks
from definitive_dashboards._workbench.desk import Desk
from definitive_dashboards._workbench.examples import EXAMPLES
from definitive_dashboards._workbench.locked import LockedDesk
from definitive_dashboards._workbench.structure import Json

if TYPE_CHECKING:
    from definitive_dashboards._lessons.lesson import Lesson

# Given the name of the lesson that is asked for, if any: one visitor's desk, and what the page is.
Page = Callable[[str], tuple[Desk, Json]]

_PAGES: dict[str, Callable[[], Model]] = {
    "Wordgame": Wordgame,
    "Mastermind": Mastermind,
    "Pebbles": Pebbles,
    "Workbench": Model,
}
# Examples that are classes. The Examples menu leads to them.
_EXAMPLE_PAGES: dict[str, Callable[[], Model]] = {"Waterworks": Waterworks}


@dataclass
class Source:
    """A file that has a model in it."""

    path: Path
    # As it was asked for, perhaps with the name of a class.
    title: str
    # A fingerprint. Kept work is resumed only if it began from the same edition.
    edition: str
    make: Callable[[], Model] = Model
    # What a script printed as it loaded, and the files that it read.
    printed: list[str] = field(default_factory=list)
    included: list[Path] = field(default_factory=list)

    def facts(self) -> Json:
        return {"edition": self.edition, "output": "".join(self.printed)}


def pages(
    source: Source | None,
    course: Callable[[], Sequence[Lesson]],
    ending: str = "",
    *,
    is_class: bool = False,
) -> dict[str, Page]:
    """By their names, of which the first page's is empty. A link is a name and this ending."""

    # Every page is at the top level and its links are relative, so a host may add a prefix.
    def links_to(*titles: str) -> dict[str, str]:
        return {title: f"./{title.lower()}{ending}" for title in titles}

    links = ({source.title: "./"} if source else {}) | links_to(*_PAGES, "Lessons")

    def page(title: str, make: Callable[[], Model], **facts: object) -> Page:
        description: Json = {"title": title, "links": links, "edition": None, "output": ""}
        description |= {"examples": [], "elsewhere": {}, **facts}
        return lambda _: (Desk(make(), make), description)

    @cache
    def lessons() -> Page:
        from definitive_dashboards._lessons.page import lessons_page  # A site loads only its own.

        return lessons_page(course(), links, is_class=is_class)

    found = {title.lower(): page(title, make) for title, make in (_PAGES | _EXAMPLE_PAGES).items()}
    examples = {"examples": list(EXAMPLES), "elsewhere": links_to(*_EXAMPLE_PAGES)}
    found["workbench"] = page("Workbench", Model, **examples)
    home = page(source.title, source.make, **source.facts()) if source else found["wordgame"]
    return {"": home, **found, "lessons": lambda wanted: lessons()(wanted)}


def dashboard_pages(source: Source) -> dict[str, Page]:
    """Only the dashboard: any other page would let its visitors define things."""
    description = {
        "title": f"{source.title} dashboard",
        "links": {},
        **source.facts(),
        "examples": [],
    }
    return {"": lambda _: (LockedDesk(source.make(), source.make), description)}


def source_in(file: str, *, seconds: float | None = None, is_needed: bool = True) -> Source:
    """A fault in it raises now, in the terminal, and not in every page."""
    name, colon, class_name = file.rpartition(":")
    if not (colon and name.lower().endswith(".py")):
        name, class_name = file, ""
    data = (path := Path(name)).read_bytes()
    source = Source(path, Path(file).name, hashlib.sha256(data).hexdigest())

    def read(included: str) -> str:
        source.included.append(Path(included))
        return read_text(included)

    if is_needed and name.lower().endswith(".py"):
        source.make = _class_in(path, class_name)
    elif is_needed:
        source.make = load = partial(load_text, decode_text(data), name, seconds=seconds)
        load(output=source.printed.append, read_file=read)
    return source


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
