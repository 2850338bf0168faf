"""Reading the text of a saved model, in any version of the format, as rows of the newest."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from json import scanner
from typing import Any

from definitive._limits.limits import Limits
from definitive._limits.meter import Meter
from definitive._storage.writer import FORMAT, VERSION, Row
from definitive._workspace import DOT_OR_BRACKET
from definitive.errors import ScriptError
from definitive.values._kinds import (
    MAX_NAME,
    decode,
)
from definitive.values._text import brief

# Python's quick reader of JSON lets no other thread run, so a longer text goes to its slow one.
_LONGEST_READ_AT_ONCE = 500_000
# The key of rows that an old file gives by position. They get their true keys as it is opened.
NO_KEY_YET = object()
_STRING_OR_SPACE = re.compile(r'("(?:[^\\"]++|\\.)*+"?)|[\u00a0\u2007\u202f]', re.DOTALL)


@dataclass(frozen=True)
class Saved:
    """A saved model, read and checked for shape."""

    class_name: str | None
    # Whether the class is one of the games that come with Definitive.
    shipped: bool
    rows: dict[str, Row]
    # Whether it may be a stranger's. Its values are then held to the limits, as a script's are.
    measured: bool
    # The limits that its owner had raised.
    limits: dict[str, float]


def _parsed(text: str) -> Any:
    decoder = json.JSONDecoder()
    if len(text) > _LONGEST_READ_AT_ONCE:
        decoder.scan_once = scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    try:
        return decoder.decode(text)
    except json.JSONDecodeError as error:
        at = text[error.pos : error.pos + 1]
        if at.isspace() and (plain := _STRING_OR_SPACE.sub(lambda m: m[1] or " ", text)) != text:
            return _parsed(plain)
        cut = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        if at and at in "\u2018\u2019\u201c\u201d":
            fault = "has a curly quote here. Type a straight one, or use another copy"
        elif cut or (text.lstrip().startswith("{") and not text.rstrip().endswith("}")):
            fault = "is cut off. Use a whole copy"
        else:
            fault = "is damaged here. Use a whole copy"
        message = f"This saved model {fault} of the file."
        raise ScriptError(message, line=error.lineno, column=error.colno) from None
    except (RecursionError, ValueError):
        raise damaged("a value is too long or nested too deeply") from None


def read(text: str, meter: Meter | None = None) -> Saved:
    """With a meter, the text and its values are held to its limits, as a page needs."""
    if meter:
        meter.require("script", len(text))
    data = _parsed(text.removeprefix("\ufeff"))
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ScriptError("This is JSON, but not a saved model. Use a file that save wrote.")
    version, rows = data.get("version"), data.get("observables")
    if type(version) is not int or version < 1:
        raise damaged("it has no format version")
    if version > VERSION:
        raise ScriptError(
            f"This model was saved by a newer Definitive, in format version {brief(version)}; "
            f"this one reads up to version {VERSION}. Upgrade Definitive."
        )
    if not isinstance(rows, list) or not all(map(_is_row, rows)):
        raise damaged("its list of observables is malformed")
    by_name = {row["name"]: row for row in rows}
    if len(by_name) < len(rows) or not _is_class(data.get("class")):
        raise damaged("it repeats a name, or misnames its class")
    try:
        limits = {} if meter else {n: decode(most) for n, most in data.get("limits", {}).items()}
        Limits(**limits)
    except (AttributeError, TypeError, ValueError):
        raise damaged("its limits are malformed") from None
    if version < 3:
        _upgrade_from_version_2(by_name)
    return Saved(data.get("class"), data.get("shipped") is True, by_name, bool(meter), limits)


def _upgrade_from_version_2(rows: dict[str, Row]) -> None:
    """It knew a table's row only by its position. Version 1 is version 2 with no tables."""
    tables = {name for name, row in rows.items() if row.get("rows")}
    tables |= {name.rpartition(".")[0] for name, row in rows.items() if row.get("given")}
    try:
        for name, row in rows.items():
            if pairs := row.pop("cells", None):
                positions, values = map(list, zip(*pairs, strict=True))
                row["overrides"] = [{"key": NO_KEY_YET, "rows": positions, "values": values}]
            if "value" in row and any(
                name[: j.start()] in tables for j in DOT_OR_BRACKET.finditer(name)
            ):
                values = row.pop("value")["tuple"]
                positions = [*range(len(values))]
                row["values"] = [{"key": NO_KEY_YET, "rows": positions, "values": values}]
    except (TypeError, ValueError, KeyError):
        raise damaged("the cells of a column are malformed") from None


def _is_class(name: Any) -> bool:
    return name is None or (isinstance(name, str) and len(name) <= MAX_NAME)


def _is_row(row: Any) -> bool:
    if not isinstance(row, dict) or not isinstance(row.get("name"), str):
        return False
    if type(row.get("rank", 0)) is not int:
        return False
    if "formula" in row:
        return isinstance(row["formula"], str) and isinstance(row.get("notation"), str)
    if "choice" in row:
        labels = row["choice"] if isinstance(row["choice"], list) else [row["choice"]]
        return all(isinstance(label, str) for label in labels)
    return "value" in row or "values" in row or True in (row.get("own"), row.get("given"))


def damaged(reason: str) -> ScriptError:
    return ScriptError(f"This saved model is damaged: {reason}. Use another copy of the file.")
