"""A model as versioned JSON, and back. docs/files.md describes the format."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from definitive._engine.node import Node
from definitive._formula.formula import Formula
from definitive._model.copying import replacing
from definitive._model.core import Core, is_name
from definitive._model.encoding import UnsavableError, decode, encode
from definitive._notations import notation_named
from definitive.errors import DefinitiveError, ScriptError
from definitive.values import _same

FORMAT = "definitive"
VERSION = 1

Row = dict[str, Any]


@dataclass(frozen=True)
class Saved:
    """A saved model, read and checked for shape."""

    class_name: str | None
    # Whether the class is one of the games that come with Definitive.
    shipped: bool
    rows: dict[str, Row]


def write(core: Core, class_name: str | None, *, shipped: bool) -> str:
    with core.graph.lock:
        core.graph.settle()
        standings = core.graph.agenda.standings()
        nodes = [node for node in core.graph.in_order(hidden=True) if node.given]
        lines = ",\n".join([_line(core, node, standings.get(node)) for node in nodes])
    heading = {"format": FORMAT, "version": VERSION, "class": class_name, "shipped": shipped}
    return f'{json.dumps(heading)[:-1]}, "observables": [\n{lines}\n]}}\n'


_json = json.JSONEncoder(ensure_ascii=False).encode


def _line(core: Core, node: Node, standing: Row | None) -> str:
    """One observable to a line, so that the file reads, and compares, like a script."""
    rule = node.definition
    if type(rule) is Formula:
        return _formula_line(node.name, rule.text, core.follows_own_rule(node))
    return "  " + _json(_row(core, node) | _kept(node, standing))


@lru_cache(maxsize=4096)
def _formula_line(name: str, text: str, own: bool) -> str:
    """A page saves its model at every key, and these lines seldom differ."""
    flags = {"own": True} if own else {}
    return "  " + _json({"name": name, **flags, "notation": "python", "formula": text})


def _row(core: Core, node: Node) -> Row:
    row: Row = {"name": node.name}
    if node.definition is None:
        try:
            return row | {"value": encode(node.value)}
        except (UnsavableError, RecursionError) as error:
            if node.name in core.defaults and _same(node.value, core.defaults[node.name]):
                return row | {"own": True}
            what = (
                f"a value of type {error}"
                if isinstance(error, UnsavableError)
                else "too deep a nesting"
            )
            raise DefinitiveError(
                f"{node.name} cannot be saved, as it holds {what}. Give it a plainer value."
            ) from None
    if core.follows_own_rule(node):
        row["own"] = True
    elif node.definition.text is None:
        raise DefinitiveError(
            f"{node.name} cannot be saved, as it was defined by a Python function. "
            "Define it with text, or make it a @definition of the class."
        )
    if node.definition.text is not None:
        row |= {"notation": node.definition.notation, "formula": node.definition.text}
    if node.definition.context:
        row["context"] = encode(node.definition.context)
    return row


def _kept(node: Node, standing: Row | None) -> Row:
    """An ordered definition may have side effects, or roll dice, so loading must not run it."""
    if standing is None or (node.definition and node.definition.acts):
        return standing or {}
    try:
        return standing | {"value": encode(node.value)}
    except (UnsavableError, RecursionError):
        return standing | {"stale": True}  # It will be recomputed when it is next read.


def read(text: str) -> Saved:
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        cut = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        fault = "is cut off" if cut or not text.rstrip().endswith("}") else "is damaged here"
        message = f"This saved model {fault}. Use a whole copy of the file."
        raise ScriptError(message, line=error.lineno, column=error.colno) from None
    except (RecursionError, ValueError):
        raise _damaged("a value is too long or nested too deeply") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ScriptError("This is JSON, but not a saved model. Use a file that save wrote.")
    version, rows = data.get("version"), data.get("observables")
    if type(version) is not int or version < 1:
        raise _damaged("it has no format version")
    if version > VERSION:
        raise ScriptError(
            f"This model was saved by a newer Definitive, in format version {version}; "
            f"this one reads up to version {VERSION}. Upgrade Definitive."
        )
    if not isinstance(rows, list) or not all(map(_is_row, rows)):
        raise _damaged("its list of observables is malformed")
    by_name = {row["name"]: row for row in rows}
    if len(by_name) < len(rows) or not isinstance(data.get("class"), str | None):
        raise _damaged("it repeats a name, or misnames its class")
    return Saved(data.get("class"), data.get("shipped") is True, by_name)


def _is_row(row: Any) -> bool:
    if not isinstance(row, dict) or not isinstance(row.get("name"), str):
        return False
    if type(row.get("rank", 0)) is not int:
        return False
    if "formula" in row:
        return isinstance(row["formula"], str) and isinstance(row.get("notation"), str)
    return "value" in row or row.get("own") is True


def _damaged(reason: str) -> ScriptError:
    return ScriptError(f"This saved model is damaged: {reason}. Use another copy of the file.")


def apply(core: Core, saved: Saved, request: str) -> None:
    """Make the model what was saved, as one change."""
    if misnamed := [name for name in saved.rows if not is_name(name)]:
        raise _damaged(f"{misnamed[0]!r} cannot be a name")

    def turn(name: str) -> tuple[bool, int]:
        # An input's check may read any other observable, so the declared inputs come last.
        row = saved.rows.get(name, {})
        return name in core.defaults and "formula" not in row, row.get("rank", -1)

    with replacing(core, saved.rows, request) as names:
        for name in sorted(names, key=turn):
            with core.graph.meter.paused():
                _apply_row(core, name, saved.rows.get(name, {"own": True}), saved.class_name)


def _apply_row(core: Core, name: str, row: Row, class_name: str | None) -> None:
    try:
        if row.get("own") and name in core.declared:
            core.restore(name)
        elif "formula" in row:
            definition = notation_named(row["notation"]).definition(
                row["formula"], decode(row.get("context"))
            )
            core.define(name, definition)
            if definition.ordered:
                value = decode(row.get("value", {"undefined": None}))
                core.graph.agenda.resume(core.find(name), value, row)
        elif "value" not in row:
            raise ScriptError(
                f"It needs the Python code of the class {class_name}. "
                f"Pass that class: load(path, into={class_name}())."
            )
        elif not _same(value := decode(row["value"]), core.find(name).value):
            core.assign(name, value)
    except ScriptError as error:
        error.message = f"{name} cannot be loaded. {error.message}"
        error.line = error.column = None
        raise
    except Exception as error:  # A damaged value, or one that the observable refuses.
        raise ScriptError(f"{name} cannot be loaded: {error}") from error
