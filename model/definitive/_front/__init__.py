"""All that the dashboards may ask of a model, beyond its public API.

A `View` answers by name, in plain records. No node or journal leaves this package, so the engine
can change without the dashboards. The other names here need no model: they read formulas, scripts
and files.
"""

from definitive._export import exported
from definitive._files import decode_text, is_saved_model, load_text, notation_of, read_text
from definitive._formula.advice import advice_on
from definitive._formula.formula import Formula, compile_formula
from definitive._formula.parse import parse, span_of
from definitive._front.history import Change, Step
from definitive._front.observables import Cell, Observable, is_function
from definitive._front.saved_text import SavedText
from definitive._front.view import View
from definitive._limits.limits import Limits
from definitive._limits.meter import give_way, processor_time
from definitive._model.introduction import opening_comment
from definitive._notations import NOTATIONS
from definitive._notations.eden import OWN_WORDS as EDEN_WORDS
from definitive._notations.mocc.parser import Program
from definitive._notations.python import formula_at, statements
from definitive._notations.run import Run, describe, failing, failure_in
from definitive._storage.csv_writer import write as as_csv
from definitive._storage.reader import Saved
from definitive._workspace import Container

__all__ = [
    "EDEN_WORDS",
    "NOTATIONS",
    "Cell",
    "Change",
    "Container",
    "Formula",
    "Limits",
    "Observable",
    "Program",
    "Run",
    "Saved",
    "SavedText",
    "Step",
    "View",
    "advice_on",
    "as_csv",
    "compile_formula",
    "decode_text",
    "describe",
    "exported",
    "failing",
    "failure_in",
    "formula_at",
    "give_way",
    "is_function",
    "is_saved_model",
    "load_text",
    "notation_of",
    "opening_comment",
    "parse",
    "processor_time",
    "read_text",
    "span_of",
    "statements",
]
