"""The examples that come with the workbench, and where a page's model came from."""

from __future__ import annotations

from dataclasses import dataclass
from importlib.resources import files

from definitive._front import NOTATIONS, opening_comment
from definitive.values._text import in_words


def _title(file_name: str) -> str:
    words = file_name.rpartition(".")[0].capitalize().split("_")
    return " ".join(NOTATIONS[word].TITLE if word in NOTATIONS else word for word in words)


EXAMPLES = {
    _title(file.name): file
    for file in sorted(files("definitive_dashboards").joinpath("_examples").iterdir(), key=str)
    if file.is_file() and not file.name.endswith(".py")  # A class needs a page of its own.
}


_ABOUT = {
    title: opening_comment(file.read_text(encoding="utf-8")) for title, file in EXAMPLES.items()
}


@dataclass(frozen=True)
class Origin:
    """What the model began as: an example, a file or, with no name, the page's own."""

    name: str | None = None
    example: bool = False
    # The introduction that came with a link.
    about: str = ""

    def words(self) -> dict[str, str]:
        """The title and the introduction of an example or a file."""
        name = self.name or ""
        if self.example:
            return {"title": name, "about": _ABOUT[name]}
        return {"title": in_words(name.rpartition(".")[0] or name), "about": self.about}
