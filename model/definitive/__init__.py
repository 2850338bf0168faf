"""Spreadsheet-style programming: observables that keep themselves up to date."""

from definitive._export import export
from definitive._files import load, save
from definitive._magics import load_ipython_extension
from definitive._model.model import Model
from definitive._model.what_if import goal_seek, what_if
from definitive._param.declarations import Each, Is, definition
from definitive._param.structures import Part, Table
from definitive.errors import CycleError, DefinitiveError, LimitError, ScriptError
from definitive.values import UNDEFINED, Failure

__all__ = [
    "UNDEFINED",
    "CycleError",
    "DefinitiveError",
    "Each",
    "Failure",
    "Is",
    "LimitError",
    "Model",
    "Part",
    "ScriptError",
    "Table",
    "definition",
    "export",
    "goal_seek",
    "load",
    "load_ipython_extension",
    "save",
    "what_if",
]
