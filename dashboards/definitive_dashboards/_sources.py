"""The FILE that a command is given: a script, a saved model, or `FILE.py:Class`."""

from __future__ import annotations

import hashlib
import importlib.util
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from definitive import DefinitiveError, Model
from definitive._front import decode_text, is_saved_model, load_text, notation_of, read_text


class Source:
    """A file that has a model in it. Nothing in the file is run until a model is made."""

    def __init__(self, file: str, *, seconds: float | None = None) -> None:
        name, colon, class_name = file.rpartition(":")
        if not (colon and name.lower().endswith(".py")):
            name, class_name = file, ""
        self._name, self._class_name, self._seconds = name, class_name, seconds
        self._is_python = name.lower().endswith(".py")
        self.path = Path(name)
        self._data = self.path.read_bytes()
        # As it was asked for, perhaps with the name of a class.
        self.title = Path(file).name
        # A fingerprint. Kept work is resumed only if it began from the same edition.
        self.edition = hashlib.sha256(self._data).hexdigest()
        # What a script printed as it was tried out, and the files that it read.
        self.printed: list[str] = []
        self.included: list[Path] = []

    @property
    def notation(self) -> str:
        if self._is_python or is_saved_model(decode_text(self._data), self._name):
            return "python"
        return notation_of(self._name)

    def make(self, **options: Any) -> Model:
        """A new model. The options are those of `load_text`, for how a script is run."""
        if not self._is_python:
            return load_text(decode_text(self._data), self._name, seconds=self._seconds, **options)
        cls = self._class
        with self._placing():
            return cls()

    def try_out(self) -> Source:
        """A fault in it raises now, in the terminal, and not in every page."""

        def read(included: str) -> str:
            self.included.append(Path(included))
            return read_text(included)

        self.make(output=self.printed.append, read_file=read)
        return self

    @cached_property
    def _class(self) -> type[Model]:
        path, name = self.path, self._class_name
        spec = importlib.util.spec_from_file_location(f"served_{path.stem}", path)
        if spec is None or spec.loader is None:
            raise DefinitiveError(f"{path} cannot be imported. End its name in .py, in lower case.")
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        sys.path.insert(0, str(path.parent.resolve()))
        with self._placing():
            spec.loader.exec_module(module)
        classes = {
            key: found
            for key, found in vars(module).items()
            if isinstance(found, type) and issubclass(found, Model) and found is not Model
        }
        if not name and len(classes) == 1:
            [name] = classes
        if name in classes:
            return classes[name]
        choices = " or ".join(f"{path}:{known}" for known in classes)
        raise DefinitiveError(
            f"{path} has no model class{f' called {name}' if name else ' that stands out'}. "
            + (f"Write {choices}." if classes else "Declare a subclass of Model in it.")
        )

    @contextmanager
    def _placing(self) -> Iterator[None]:
        """Report an error in the file's Python with its line, and with no traceback."""
        try:
            yield
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            own = self.path.resolve()
            lines = [frame.lineno for frame in frames if Path(frame.filename).resolve() == own]
            place = f"{self.path}, line {lines[-1]}" if lines else str(self.path)
            raise DefinitiveError(f"{place}: {type(error).__name__}: {error}") from None
