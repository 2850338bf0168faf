"""The pages that a server or a static site has, and the model behind each."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from definitive import Model
from definitive.games import Mastermind, Pebbles, Wordgame
from definitive_dashboards._actions.examples import EXAMPLES
from definitive_dashboards._actions.locked import LockedSession
from definitive_dashboards._actions.session import Session
from definitive_dashboards._display.messages import Json
from definitive_dashboards._examples.waterworks import Waterworks
from definitive_dashboards._sources import Source

if TYPE_CHECKING:
    from definitive_dashboards._lessons.lesson import Lesson

# Makes one visitor's session, and describes the page. It is given the name of the lesson, if any.
Page = Callable[[str], tuple[Session, Json]]

_PAGES: dict[str, Callable[[], Model]] = {
    "Wordgame": Wordgame,
    "Mastermind": Mastermind,
    "Pebbles": Pebbles,
    "Workbench": Model,
}
# Examples that are classes. The Examples menu leads to them.
_EXAMPLE_PAGES: dict[str, Callable[[], Model]] = {"Waterworks": Waterworks}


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
        return lambda _: (Session(make(), make), description)

    @cache
    def lessons() -> Page:
        from definitive_dashboards._lessons.page import lessons_page  # A site loads only its own.

        return lessons_page(course(), links, is_class=is_class)

    found = {title.lower(): page(title, make) for title, make in (_PAGES | _EXAMPLE_PAGES).items()}
    examples = {"examples": list(EXAMPLES), "elsewhere": links_to(*_EXAMPLE_PAGES)}
    found["workbench"] = page("Workbench", Model, **examples)
    home = page(source.title, source.make, **_facts(source)) if source else found["wordgame"]
    return {"": home, **found, "lessons": lambda wanted: lessons()(wanted)}


def dashboard_pages(source: Source) -> dict[str, Page]:
    """Only the dashboard: any other page would let its visitors define things."""
    description = {
        "title": f"{source.title} dashboard",
        "links": {},
        **_facts(source),
        "examples": [],
    }
    return {"": lambda _: (LockedSession(source.make(), source.make), description)}


def _facts(source: Source) -> Json:
    return {"edition": source.edition, "output": "".join(source.printed)}
