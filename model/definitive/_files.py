"""`load` and `save`: scripts and saved models, as files."""

from __future__ import annotations

import errno
import json
import os
import re
import shutil
import uuid
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import TypeVar, overload

from definitive._model import script
from definitive._model.model import Model
from definitive._notations import NOTATIONS
from definitive._notations.run import Run
from definitive._storage import loader, reader, writer
from definitive.errors import DefinitiveError, ScriptError, _warn

M = TypeVar("M", bound=Model)
FilePath = str | os.PathLike[str]

_GAMES = "definitive.games"
_SAVED_MODEL = re.compile(r'\s*\{\s*("|$)')
_OUR_HEADING = re.compile(rf'\s*\{{\s*"format"\s*:\s*"{writer.FORMAT}"')


def save(model: Model, path: FilePath) -> None:
    """Write a model as JSON. If that fails, the file that was there stays whole."""
    if not isinstance(model, Model):
        raise TypeError(f"save takes a model and then a path, not {type(model).__name__} first.")
    file = Path(path)
    held = read_text(file) if file.is_file() else ""
    if held.strip() and not _is_ours(held):
        other = file.stem + "-model" * (file.suffix.lower() == ".json") + ".json"
        raise DefinitiveError(
            f"{file} is not a saved model, and save would replace it with one. "
            f"Choose another name, such as {other}."
        )
    write_atomically(file, saved_text(model))
    if file.suffix.lower() == ".xlsx":
        _warn(f"save has written JSON to {file}. For a workbook, use export.")


def _is_ours(text: str) -> bool:
    """Whether a text is a saved model: it starts as one does, or else reads as a whole one."""
    with suppress(ScriptError):
        return bool(_OUR_HEADING.match(text) or reader.read(text))
    return False


@overload
def load(path: FilePath, *, into: None = None) -> Model: ...
@overload
def load(path: FilePath, *, into: M | type[M]) -> M: ...
def load(path: FilePath, *, into: Model | type[Model] | None = None) -> Model:
    """Run a script file, or open a saved model, and return the model.

    A script adds to `into`, and a saved model replaces its contents; either is one undo step.
    """
    if isinstance(into, type) and issubclass(into, Model):
        into = into()
    if into is not None and not isinstance(into, Model):
        raise TypeError(f"into must be a Model, not {type(into).__name__}.")
    return load_text(read_text(path), os.fspath(path), into)


def saved_text(model: Model, *, measured: bool = False) -> str:
    cls = type(model)
    name = None if cls is Model else cls.__name__
    return writer.write(
        model._definitive.require_whole("saved"),
        name,
        shipped=cls.__module__.startswith(_GAMES + "."),
        measured=measured,
    )


def load_text(
    text: str,
    file: str,
    into: Model | None = None,
    *,
    ask: Callable[[str], str] | None = None,
    output: Callable[[str], object] | None = None,
    strict: bool = False,
    seconds: float | None = None,
    ended: Callable[[int], object] | None = None,
    read_file: Callable[[str], str] | None = None,
) -> Model:
    """`file` is where the text came from. A script may include the files beside it.

    If it calls `exit`, `ended` is given the status.
    """
    try:
        if is_saved_model(text, file):
            saved = reader.read(text)
            model = _model_for(saved, into)
            loader.load_into(
                model._definitive.require_whole("opened into"), saved, f"open {Path(file).name}"
            )
        else:
            notation = notation_of(file)
            model = Model() if into is None else into
            namespace = model._definitive
            model.script.limits.seconds = seconds or model.script.limits.seconds
            run = Run(
                namespace, ask, output, strict=strict, read_file=read_file or read_text, file=file
            )
            script.run(namespace.observables, text, notation, run)
            if ended and run.status is not None:
                ended(run.status)
    except ScriptError as error:
        error.file = error.file or file
        raise
    if into is None:
        model._definitive.changes.restart()
        model._definitive.observables.file = Path(file).name
    return model


def is_saved_model(text: str, file: str) -> bool:
    return file.lower().endswith(".json") or bool(_SAVED_MODEL.match(text))


def notation_of(file: str) -> str:
    ending = Path(file).suffix.lower()
    endings = {known: name for name, notation in NOTATIONS.items() for known in notation.ENDINGS}
    if ending in (".jse", ".js-e"):
        raise ScriptError("The JS-EDEN dialect is not supported. To try it as EDEN, rename it .e.")
    if ending not in endings:
        raise ScriptError(
            "The ending of a file says what it holds, and this one is not known. "
            f"Use {', '.join(endings)} for a script, or .json for a saved model."
        )
    return endings[ending]


def _game(saved: reader.Saved) -> type[Model] | None:
    """A saved game names its class. That is looked up among the games, and nowhere else."""
    found = vars(import_module(_GAMES)).get(saved.class_name or "") if saved.shipped else None
    return found if isinstance(found, type) and issubclass(found, Model) else None


def _model_for(saved: reader.Saved, into: Model | None) -> Model:
    game = _game(saved)
    if into is None and saved.class_name and not game:
        raise ScriptError(
            f"This is a saved {saved.class_name}, and a saved model holds no Python code. "
            f"Pass the class: load(path, into={saved.class_name}())."
        )
    if into is None:
        return (game or Model)()
    if game and type(into) is not Model and not isinstance(into, game):
        raise ScriptError(
            f"This is a saved {game.__name__}, not a {type(into).__name__}. Leave out into."
        )
    return into


def read_text(path: FilePath) -> str:
    return decode_text(Path(path).read_bytes())


def decode_text(data: bytes) -> str:
    """Text from a file, however an editor saved it."""
    # A guess by statistics, as charset-normalizer makes, takes the UTF-8 of "£€" for Windows-1252.
    encoding = json.detect_encoding(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return data.decode("cp1252" if encoding == "utf-8" else encoding, errors="replace")


def write_atomically(path: Path, contents: str | bytes) -> None:
    target = path.resolve()  # Write through a symbolic link, not over it.
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        # Replacing a file needs no leave to write to it, so that is asked for here.
        if target.exists() and not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
            raise PermissionError(errno.EACCES, "The file is write-protected")
        # A lone surrogate cannot be UTF-8. Its backslash form is also its JSON form.
        data = contents.encode(errors="backslashreplace") if isinstance(contents, str) else contents
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        os.replace(draft, target)
    except OSError as error:
        raise OSError(
            error.errno, error.strerror, os.fspath(path)
        ) from None  # Not the draft's name.
    finally:
        draft.unlink(missing_ok=True)
