"""The page's modules as one script, since Panel cannot follow a relative import.

Each module becomes a function that returns its exports, so each keeps a scope of its own.
"""

from __future__ import annotations

import json
import re
from importlib.resources import files
from importlib.resources.abc import Traversable
from posixpath import dirname, join, normpath

from definitive.values._charts.drawing import DRAWING

STATIC = files("definitive_dashboards").joinpath("_static")
_STYLES = (
    "display/page",
    "arrangement",
    "views/graph/graph",
    "views/cards",
    "boards/boards",
    "lessons/lessons",
    "views/tables/tables",
    "views/dashboard/dashboard",
)
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "(.+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async function|function|class|const) (\w+))", re.MULTILINE)
_OTHER_FORM = re.compile(r"^(?:import|export)\b.*", re.MULTILINE)


def styles(*names: str) -> str:
    """By default, those of the workbench."""
    sheets = (STATIC.joinpath(f"{name}.css") for name in names or _STYLES)
    return "".join(sheet.read_text(encoding="utf-8") for sheet in sheets)


def script(entry: str) -> str:
    return bundle(STATIC, entry, {"drawing.js": DRAWING})


def bundle(folder: Traversable, entry: str, elsewhere: dict[str, Traversable] | None = None) -> str:
    """A module that exports the `render` of `entry`. A form that cannot be joined raises.

    `elsewhere` has the modules that are imported as if they were in the folder, but are not.
    """
    scopes: dict[str, str] = {}

    def add(name: str, importers: tuple[str, ...]) -> str:
        def imported(found: re.Match[str]) -> str:
            other = add(normpath(join(dirname(name), found[2])), (*importers, name))
            return f"const {re.sub(r' as ', ': ', found[1])} = {other};"

        if name in importers:
            raise ValueError(f"{name} imports itself, by way of {importers[-1]}.")
        module = f"modules[{json.dumps(name)}]"
        if name not in scopes:
            file = (elsewhere or {}).get(name) or folder.joinpath(name)
            source = _IMPORT.sub(imported, file.read_text(encoding="utf-8"))
            exports, body = ", ".join(_EXPORT.findall(source)), _EXPORT.sub("", source)
            if other := _OTHER_FORM.search(body):
                raise ValueError(f"{name} has a form that cannot be joined: {other[0]}")
            scopes[name] = f"{module} = (() => {{\n{body}return {{ {exports} }};\n}})();\n"
        return module

    main = add(entry, ())
    return f"const modules = {{}};\n{''.join(scopes.values())}export const {{ render }} = {main};\n"
