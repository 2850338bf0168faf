"""DoNaLD's statements, one to a line. A name is declared with its type, and `=` defines it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, NamedTuple

from definitive._engine.node import Definition, FaultRead
from definitive._limits.limits import require_name
from definitive._notations.reader import Token, UnfinishedError
from definitive._notations.run import Run
from definitive._notations.screen.donald_parser import DECLARED, FIGURES, TYPES, Parser, observable
from definitive._notations.screen.geometry import GROUP, SHAPE
from definitive._notations.screen.terms import Term, Typed, Values, has_gap, leniently, number
from definitive._workspace import Workspace, is_hidden
from definitive.errors import LimitError, ScriptError
from definitive.values import UNDEFINED
from definitive.values._kinds import MAX_NAME

TITLE = "DoNaLD"
ENDINGS: tuple[str, ...] = (".d", ".donald")
BUILTINS: frozenset[str] = frozenset()

FIRST_VIEWPORT = "DoNaLD"
# The hidden observable that holds the viewport of the declarations to come.
_VIEWPORT = "@viewport"
_ALSO_TAKES = {"real": ("int",), "shape": FIGURES}


class Declaration(NamedTuple):
    type: str
    viewport: str
    path: str


@dataclass(frozen=True, eq=False)
class Drawing(Typed):
    """Its context is the openshape that it was written within, and the path and type it defines."""

    notation: ClassVar[str] = "donald"


def declarations(graph: Workspace) -> list[Declaration]:
    nodes = [n for n in graph.nodes.values() if is_hidden(n.name) and n.name.startswith(DECLARED)]
    nodes.sort(key=lambda node: node.serial)
    return [found for node in nodes if (found := _declaration(node.value))]


def _declaration(value: Any) -> Declaration | None:
    if not isinstance(value, list) or len(value) != 3:
        return None
    fits = all(type(part) is str and len(part) <= MAX_NAME for part in value)
    return Declaration(*value) if fits else None


def _type_of(graph: Workspace, path: str) -> str | None:
    declared = _declaration(graph.node(DECLARED + observable(path)).value)
    return declared and declared.type


def run(text: str, start: int, run: Run) -> int:
    parser = Parser(text, start, partial(_type_of, run.model.graph))
    while not parser.at_end():
        _statement(parser, run)
    return parser.token.start


def _statement(parser: Parser, run: Run) -> None:
    meter = run.model.graph.meter
    with parser.placing(parser.token.start):
        parser.account(meter)
        if parser.take("\n"):
            return
        if line := parser.take("eden"):
            return _in_eden(line, parser, run)
        word = parser.expect("name", "Start with a type, or with a name to define.")
        keyword = word.text if parser.token.kind == "name" else None
        if keyword == "viewport":
            run.model.store(_VIEWPORT, require_name(parser.expect("name", "").text))
        elif keyword == "within":
            _within(parser, run)
        elif keyword in (*TYPES, "delete"):
            names = parser.several(lambda: parser.expect("name", "Write a name."))
            parser.account(meter)
            for name in meter.each(names):
                _delete(name, parser, run) if keyword == "delete" else _declare(
                    keyword, name, parser, run
                )
        else:
            _define(word, parser, run)
        if parser.token.kind not in ("end", "}"):
            parser.expect(
                "\n", "Put each statement on its own line, and declare before you define."
            )
        run.end_statement()


def _in_eden(line: Token, parser: Parser, run: Run) -> None:
    try:
        run.model.run_within(line.text[1:], "eden")
    except ScriptError as error:
        if error.file is None:
            kind = LimitError if isinstance(error, LimitError) else ScriptError
            parser.refuse(line.start + (error.column or 1), error.message, kind)
        raise


def _within(parser: Parser, run: Run) -> None:
    name = parser.expect("name", "")
    if parser.declared_type(name) != "openshape":
        parser.refuse(name.start, f"{name.text} is no openshape. Declare it as one.")
    while parser.take("\n"):
        pass
    brace = parser.expect("{", "Write within name { ... }.")
    outer, parser.scope = parser.scope, parser.path(name)
    with parser.nested():
        while not parser.take("}"):
            if parser.token.kind in ("end", "switch"):
                parser.refuse(brace.start, "This { is never closed. Add its }.", UnfinishedError)
            _statement(parser, run)
    parser.scope = outer


def _declare(kind: str, name: Token, parser: Parser, run: Run) -> None:
    graph, path = run.model.graph, parser.path(name)
    owner = path.rpartition("/")[0]
    if owner and _type_of(graph, owner) != "openshape":
        parser.refuse(name.start, f"{owner} is no openshape. Declare it as one.")
    taken = _declaration(graph.node(DECLARED + observable(path)).value)
    if taken and taken.path != path:
        parser.refuse(name.start, f"{path} and {taken.path} would be one observable. Rename one.")
    viewport = graph.node(_VIEWPORT).value
    viewport = str(viewport) if isinstance(viewport, str) else FIRST_VIEWPORT
    run.model.store(DECLARED + observable(path), [kind, viewport, path])
    if kind in FIGURES:
        if not graph.given("A" + observable(path)):
            run.model.store("A" + observable(path), "")
        _gather(path, run)
        _gather(owner, run)


def _gather(path: str, run: Run) -> None:
    """An openshape is defined as its drawable members, so a shape made from it follows them."""
    graph = run.model.graph
    if path and _type_of(graph, path) == "openshape":
        inside = (d.path.rpartition("/") for d in declarations(graph) if d.type in FIGURES)
        members = ", ".join(name for owner, _, name in inside if owner == path)
        run.model.bind(observable(path), definition(members, [path, path, "openshape"]))


def _delete(name: Token, parser: Parser, run: Run) -> None:
    parser.declared_type(name)
    graph, path = run.model.graph, parser.path(name)
    owner = path.rpartition("/")[0]
    doomed = {
        observable(d.path) for d in declarations(graph) if f"{d.path}/".startswith(f"{path}/")
    }
    readers = {reader.name for each in doomed for reader in graph.node(each).dependents}
    if users := sorted(readers - doomed - {observable(owner)}):
        parser.refuse(name.start, f"{users[0]} uses {path}. Redefine or delete that first.")
    for each in sorted(doomed):
        for prefix in (DECLARED, "A", ""):
            run.model.remove(prefix + each)
    _gather(owner, run)


def _define(first: Token, parser: Parser, run: Run) -> None:
    parser.declared_type(first)
    names = [
        first,
        *(
            parser.several(lambda: parser.expect("name", "Write a name."))
            if parser.take(",")
            else ()
        ),
    ]
    parser.expect("=", f"Write {first.text} = ...")
    for name in names:
        if name is not first:
            parser.expect(",", "Give one expression for each name.")
        kind, start = parser.declared_type(name) or "", parser.token.start
        if kind == "openshape":
            parser.refuse(
                name.start, "An openshape is made of its members. Declare a shape instead."
            )
        parser.check(parser.expression(), kind, *_ALSO_TAKES.get(kind, ()))
        formula = definition(
            parser.text[start : parser.end], [parser.scope, parser.path(name), kind]
        )
        parser.account(run.model.graph.meter)
        run.model.bind(observable(parser.path(name)), formula)


def is_unfinished(text: str) -> bool:
    kinds = Parser(text).skim()
    return kinds.count("{") > kinds.count("}") or text.rstrip().endswith("\\")


def definition(text: str, context: Any = None) -> Definition:
    scope, _, kind = context or ("", "", None)
    if context and not _declaration(context):
        raise ScriptError("Its context is damaged. Use another copy of the file.")
    parser = Parser(text)
    parser.scope = scope
    if kind == "openshape":
        members = parser.several(parser.expression) if text else []
        term = Term(kind, 0, partial(_group, members))
    else:
        term = parser.apply(kind, 0, partial(_as_type, kind), [parser.expression()])
    return Drawing.read_by(parser, term, context)


def _group(members: list[Term], values: Values) -> Any:
    figures = (leniently(member, values) for member in members)
    return values.graph.meter.check([GROUP, *(each for each in figures if each is not UNDEFINED)])


def _as_type(kind: str | None, value: Any) -> Any:
    if has_gap(value):
        raise FaultRead(UNDEFINED)
    if kind in ("int", "real"):
        return int(number(value)) if kind == "int" else float(number(value))
    if kind == "shape" and value[0] != SHAPE:
        return [SHAPE, *value[1:]] if value[0] == GROUP else [SHAPE, value]
    return value


def write_definition(name: str, definition: Definition) -> str:
    scope, path, kind = definition.context or ("", name.removeprefix("_"), None)
    if kind == "openshape":
        return ""  # Declaring its members defines it.
    return (
        f"within {scope} {{ /{path} = {definition.text} }}"
        if scope
        else f"{path} = {definition.text}"
    )


def write_assignment(name: str, value: Any) -> str | None:
    if name.startswith(DECLARED) and (declared := _declaration(value)):
        return f"viewport {declared.viewport}\n{declared.type} {declared.path}"
    return "" if name == _VIEWPORT else None
