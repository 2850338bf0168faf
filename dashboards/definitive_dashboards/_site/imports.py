"""What a model's own Python file imports."""

from __future__ import annotations

import ast
import sys
from pathlib import Path

from definitive._front import read_text

_IN_EVERY_SITE = {"definitive", "definitive_dashboards", "param", "xlsxwriter"}
# Pyodide's CDN has many more. These are the ones that a model is likely to want.
_ON_THE_CDN = {
    "dateutil",
    "networkx",
    "numpy",
    "pandas",
    "scipy",
    "sklearn",
    "statsmodels",
    "sympy",
}
_NOT_IN_A_BROWSER = {"curses", "multiprocessing", "socket", "subprocess", "tkinter"}


def imports_of(file: Path) -> tuple[list[Path], set[str]]:
    """It and the modules beside it that it uses, at any remove; and all else that those import."""
    files, others = [file], set[str]()
    for each in files:
        for tree in ast.walk(ast.parse(read_text(each))):
            names = [alias.name for alias in tree.names] if isinstance(tree, ast.Import) else []
            names += [tree.module] if isinstance(tree, ast.ImportFrom) and tree.module else []
            for module in (name.partition(".")[0] for name in names):
                beside = file.with_name(f"{module}.py")
                if not beside.is_file():
                    others.add(module)
                elif beside not in files:
                    files.append(beside)
    return files, others


def lacking(modules: set[str], *, is_offline: bool) -> list[str]:
    there = _IN_EVERY_SITE | (sys.stdlib_module_names - _NOT_IN_A_BROWSER)
    return sorted(modules - there - (set() if is_offline else _ON_THE_CDN))
