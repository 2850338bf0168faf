"""What a model is called, and what it says of itself."""

from __future__ import annotations

import inspect
import re

from definitive._observables.observables import Observables

_OPENING_COMMENT = re.compile(r"\s*(?:#.*\n)+")
_LONGEST = 1_000


def opening_comment(script: str) -> str:
    """The comment with which a script begins, as one paragraph."""
    found = _OPENING_COMMENT.match(script[:_LONGEST].removeprefix("\ufeff"))
    return " ".join(line.strip("# \t") for line in found[0].strip().splitlines()) if found else ""


def _own_classes(observables: Observables) -> list[type]:
    classes = type(observables.model).__mro__
    ours = next(n for n, cls in enumerate(classes) if cls.__module__ == "definitive._model.model")
    return list(classes[:ours])


def title_of(observables: Observables) -> str:
    """The name of its class, in words, or else of its file."""
    if classes := _own_classes(observables):
        name = re.sub(
            r"(?<=[a-z])[A-Z](?=[a-z])", lambda m: f" {m[0].lower()}", classes[0].__name__
        )
    else:
        name = observables.file.rpartition(".")[0] or observables.file or "Model"
    return (name[0].upper() + name[1:]).replace("_", " ").strip()


def introduction_of(observables: Observables) -> str:
    """Its class's docstring, with a line for each paragraph, or else its opening comment."""
    for cls in _own_classes(observables):
        # Under IPython, param adds a coloured table of the parameters to every docstring.
        if text := inspect.cleandoc((cls.__doc__ or "").partition("\x1b")[0]).strip():
            return "\n".join(" ".join(each.split()) for each in re.split(r"\n\s*\n", text))
    return observables.comment
