"""Scout's statements. A name is declared with its type, and `=` defines it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

from definitive._engine.node import Definition, FaultRead
from definitive._limits.limits import require_name
from definitive._notations.eden import DISPLAY
from definitive._notations.eden.values import printed
from definitive._notations.reader import Token
from definitive._notations.run import Run, failing
from definitive._notations.screen.scout_parser import Parser
from definitive._notations.screen.terms import Typed
from definitive._notations.screen.windows import (
    DEFAULTS,
    MAIN,
    PREDECLARED,
    TEXTBOX,
    as_box,
    as_frame,
    typed_text,
)
from definitive._workspace import Workspace

TITLE = "Scout"
ENDINGS: tuple[str, ...] = (".s", ".scout")
BUILTINS = frozenset(DEFAULTS)

_TYPES = ("integer", "real", "string", "point", "box", "frame", "window", "display")
# Each declaration is a hidden observable, so that it is undone and saved with the rest.
_DECLARED = "@scout."
_TEXTBOX_FUNCTIONS = """
func {0}_getText {{ return {1} == @ ? "" : {1}; }}
proc {0}_setText {{ {1} = $1; }}
"""


@dataclass(frozen=True, eq=False)
class Layout(Typed):
    notation: ClassVar[str] = "scout"


def run(text: str, start: int, run: Run) -> int:
    parser = Parser(text, start, partial(_type_of, run.model.graph))
    while not parser.at_end():
        with parser.placing(parser.token.start):
            if not parser.take(";"):
                _statement(parser, run)
            parser.account(run.model.graph.meter)
            run.end_statement()
    return parser.token.start


def _type_of(graph: Workspace, name: str) -> str | None:
    if _is_type(declared := graph.node(_DECLARED + name).value):
        return str(declared)
    display, _, side = name.rpartition("_")
    is_a_display = (
        graph.given(DISPLAY + display) or graph.node(_DECLARED + display).value == "display"
    )
    if side in ("width", "height") and is_a_display:
        return "integer"
    return "display" if name == MAIN else PREDECLARED.get(name, (None,))[0]


def _is_type(value: Any) -> bool:
    return type(value) is str and value in _TYPES


def _statement(parser: Parser, run: Run) -> None:
    asking = parser.take("?")
    word = parser.expect("name", "Start with a type, or with a name to define.")
    if asking:
        parser.expect(";", "End it with a semicolon.")
        return _query(word.text, run)
    if word.text not in _TYPES or parser.token.kind != "name":
        return _define(parser, word, run)
    names = parser.several(lambda: parser.expect("name", "Write a name."))
    parser.account(run.model.graph.meter)
    for name in run.model.graph.meter.each(names):
        run.model.store(_DECLARED + require_name(name.text), word.text.replace("real", "integer"))
    if len(names) == 1 and parser.token.kind == "=":
        return _define(parser, names[0], run)
    parser.expect(";", "End the declaration with a semicolon.")


def _define(parser: Parser, word: Token, run: Run) -> None:
    name, graph = word.text, run.model.graph
    kind = parser.declared_type(word) or ""
    joining = parser.take("&=") or not parser.expect("=", f"Write {name} = ...;")
    start = parser.token.start
    term = parser.check(parser.expression(), kind, *(("box", "frame") * (kind in ("box", "frame"))))
    parser.account(graph.meter)
    text = parser.text[start : parser.end]
    parser.expect(";", "Is a semicolon missing before it?")
    old = graph.node(name).definition
    if joining and isinstance(old, Layout):
        text = f"{text} & {old.text}"
    elif joining and graph.given(name):
        parser.refuse(word.start, f"&= adds to a definition in Scout, and {name} has none. Use =.")
    run.model.bind(
        name, definition(text, kind if kind in ("box", "frame") and kind != term.type else None)
    )
    graph.settle()
    value = graph.node(name).value
    textbox = kind == "window" and isinstance(value, list) and value[:1] == [TEXTBOX]
    if textbox and not graph.given(f"{name}_getText"):
        run.model.run_within(_TEXTBOX_FUNCTIONS.format(name, typed_text(name)), "eden")


def _query(name: str, run: Run) -> None:
    if run.require_visible:
        run.require_visible([name])
    node = run.model.graph.node(name)
    try:
        text = (node.definition and node.definition.text) or printed(
            run.model.graph.meter, node.value, quoted=True
        )
    except FaultRead as read:
        raise failing(read.fault) from read.fault.cause
    run.write(f"{name} = {text};\n")


def is_unfinished(text: str) -> bool:
    parser = Parser(text)
    return parser.skim()[-1:] not in ([], [";"]) and parser.token.kind == "end"


def definition(text: str, context: Any = None) -> Definition:
    """`context` is "box" or "frame", if the value must be made one of those from the other."""
    parser = Parser(text)
    term = parser.expression()
    if context:
        term = parser.apply(context, 0, as_box if context == "box" else as_frame, [term])
    return Layout.read_by(parser, term, context)


def write_definition(name: str, definition: Definition) -> str:
    return f"{name} = {definition.text};"


def write_assignment(name: str, value: Any) -> str | None:
    declares = name.startswith(_DECLARED) and _is_type(value)
    return f"{value} {name.removeprefix(_DECLARED)};" if declares else None
