"""The examples that come with the workbench, and where a page's model came from."""

from __future__ import annotations

import re
from dataclasses import dataclass
from importlib.resources import files

from definitive._model.view import NOTATIONS

_OPENING_COMMENT = re.compile(r"\s*(?:#.*\n)+")
_LONGEST_COMMENT = 1_000


def _title(file_name: str) -> str:
    words = file_name.rpartition(".")[0].capitalize().split("_")
    return " ".join(NOTATIONS[word].TITLE if word in NOTATIONS else word for word in words)


EXAMPLES = {
    _title(file.name): file
    for file in sorted(files("definitive_dashboards").joinpath("_examples").iterdir(), key=str)
}


def opening_comment(script: str) -> str:
    """The comment with which a script begins, as one paragraph."""
    found = _OPENING_COMMENT.match(script[:_LONGEST_COMMENT])
    return " ".join(line.strip("# \t") for line in found[0].strip().splitlines()) if found else ""


ABOUT = {
    title: opening_comment(file.read_text(encoding="utf-8")) for title, file in EXAMPLES.items()
}


@dataclass(frozen=True)
class Origin:
    """What the model began as: an example, a file or, with no name, the page's own."""

    name: str | None = None
    example: bool = False
