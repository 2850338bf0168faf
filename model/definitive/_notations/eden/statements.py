"""From the tree of a statement to a closure that runs it.

The closure returns None, or the word that cut it short: "break", "continue" or "return".
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from definitive._agenda import rank_of
from definitive._notations.eden import unsupported
from definitive._notations.eden.definitions import Declaration, Expression
from definitive._notations.eden.expressions import Scope, choose, compile_expression, compile_place
from definitive._notations.eden.machine import NAMES, Code, Frame, Machine, new_function
from definitive._notations.eden.operators import equal, grown, position, truth
from definitive._notations.eden.parser import Parser, Tree
from definitive._notations.eden.places import fetch, put
from definitive._notations.eden.values import EdenError, Pointer, a_type, printed
from definitive.errors import ScriptError
from definitive.values import UNDEFINED

# `why` puts values into the text of a formula up to this length.
_LONGEST_EXPLAINED = 2_000


def compile_statement(tree: Tree, parser: Parser) -> Code:
    return _statement(tree, Scope(parser))


def evaluate(tree: Tree, parser: Parser, machine: Machine) -> Any:
    return machine.run(_placed(compile_expression(tree, Scope(parser)), tree, parser.text))


def _placed(code: Code, tree: Tree, text: str) -> Code:
    at = tree.start

    def run(frame: Frame) -> Any:
        try:
            return code(frame)
        except EdenError as error:
            if error.text is None:
                error.text, error.at = text, at
            raise

    return run


def _nothing(frame: Frame) -> None:
    return None


def _statement(tree: Tree, scope: Scope) -> Code:
    match tree:
        case Tree("block", (statements,)):
            return _sequence([_statement(statement, scope) for statement in statements])
        case Tree("break" | "continue" as word):
            if not (scope.in_loop or (scope.in_switch and word == "break")):
                scope.parser.refuse(
                    tree.start, f"There is no loop to {word}. Move this inside one."
                )
            return lambda frame: word
    return _placed(_by_kind(tree, scope), tree, scope.parser.text)


def _by_kind(tree: Tree, scope: Scope) -> Code:
    def value(part: Tree | None, otherwise: Any = None) -> Code:
        return compile_expression(part, scope) if part else lambda frame: otherwise

    match tree:
        case Tree("expression", (expression,)):
            return _discarding(value(expression))
        case Tree("if", (arms, otherwise)):
            branches = [(value(test), _statement(body, scope)) for test, body in arms]
            return choose(branches, _statement(otherwise, scope) if otherwise else _nothing)
        case Tree("for", (first, test, step, body)):
            inside = _statement(body, replace(scope, in_loop=True))
            going = value(test, 1)
            return _loop(value(first), going, going, value(step), inside)
        case Tree("do", (body, test)):
            inside = _statement(body, replace(scope, in_loop=True))
            return _loop(_nothing, value(None, 1), value(test), _nothing, inside)
        case Tree("switch", (subject, items)):
            return _switch(value(subject), items, replace(scope, in_switch=True))
        case Tree("return", (result,)):
            if not scope.in_function:
                scope.parser.refuse(
                    tree.start, "There is nothing to return from. Move this into a func."
                )
            return _returning(value(result, UNDEFINED))
        case Tree("is", (target, formula)):
            return _defining(target, _formula(formula, scope), scope)
        case Tree("func" | "proc"):
            declaration = _declaration(tree, scope.parser)
            return lambda frame: frame.machine.define(tree.parts[0], declaration.declared())
        case Tree("query", (target,)):
            address = _global(target, scope, "asked about")
            return lambda frame: _query(frame.machine, address(frame).name)
    return _list_edit(tree, scope)


def _discarding(code: Code) -> Code:
    def run(frame: Frame) -> None:
        code(frame)

    return run


def _returning(result: Code) -> Code:
    def run(frame: Frame) -> str:
        frame.result = result(frame)
        return "return"

    return run


def _sequence(statements: list[Code]) -> Code:
    def run(frame: Frame) -> Any:
        for statement in statements:
            if word := statement(frame):
                return word
        return None

    return statements[0] if len(statements) == 1 else run


def _loop(first: Code, enter: Code, again: Code, step: Code, body: Code) -> Code:
    def run(frame: Frame) -> Any:
        first(frame)
        going = truth(enter(frame))
        while going:
            frame.machine.step()
            word = body(frame)
            if word in ("break", "return"):
                return word if word == "return" else None
            step(frame)
            going = truth(again(frame))
        return None

    return run


def _switch(subject: Code, items: list[Tree], scope: Scope) -> Code:
    labels = ("case", "default")
    body = [_nothing if item.kind in labels else _statement(item, scope) for item in items]
    cases = [(item.parts[0], at) for at, item in enumerate(items) if item.kind == "case"]
    default = next((at for at, item in enumerate(items) if item.kind == "default"), len(items))

    def run(frame: Frame) -> Any:
        value = subject(frame)
        start = next((at for label, at in cases if equal(value, label)), default)
        word = _sequence(body[start:])(frame)
        return None if word == "break" else word

    return run


def _list_edit(tree: Tree, scope: Scope) -> Code:
    """append, insert, delete and shift."""
    word, (target, *rest) = tree.kind, tree.parts
    address = compile_place(target or Tree("arguments", (), tree.start, tree.end), scope)
    operands = [compile_expression(operand, scope) for operand in rest]

    def run(frame: Frame) -> None:
        machine, pointer = frame.machine, address(frame)
        values = [operand(frame) for operand in operands]
        items = fetch(machine, pointer)
        if type(items) is not list:
            raise EdenError(f"{word} needs a list, not {a_type(items)}. Start with l = [];")
        if word == "shift" and not items:
            raise EdenError("There is nothing to shift. Test the length with # first.")
        items = items.copy()
        if word in ("append", "insert"):
            items.insert(
                len(items) if word == "append" else position(items, values[0], 1), values[-1]
            )
        else:
            del items[position(items, values[0] if values else 1)]
        put(machine, pointer, grown(machine.meter, items, values[-1] if values else 0))

    return run


# Definitions and functions


def _global(tree: Tree, scope: Scope, use: str) -> Any:
    is_global = tree.kind == "name" and tree.parts[0] not in scope.locals
    if not is_global and tree.kind not in ("named", "global"):
        scope.parser.refuse(tree.start, f"Only a global can be {use}. Put the name of one here.")
    return compile_place(tree, scope)


def _defining(target: Tree, formula: Expression, scope: Scope) -> Code:
    address = _global(target, scope, "defined")

    def run(frame: Frame) -> None:
        name = address(frame).name
        node = frame.machine.graph.nodes.get(name)
        # Running the very same statement again, while its definition is in force, does nothing.
        if not (
            node
            and isinstance(node.definition, Expression)
            and node.definition.code is formula.code
        ):
            frame.machine.define(name, formula.declared())
            for function in sorted(unsupported.CALLS.keys() & formula.called):
                frame.machine.agenda.postpone(partial(_warn_if_missing, frame.machine, function))

    return run


def _warn_if_missing(machine: Machine, function: str) -> None:
    """Warn of an unsupported function, for which a definition would wait in silence."""
    if not machine.graph.given(function):
        machine.warn(unsupported.CALLS[function])


def _formula(tree: Tree, outer: Scope) -> Expression:
    parser = outer.parser
    text = parser.source(tree.start, tree.end)
    scope = replace(outer, mentions=[], called=[], choices=[])
    code = compile_expression(tree, scope)
    assert scope.mentions is not None
    written = tuple(dict.fromkeys(name.parts[0] for name in scope.mentions))
    calls = {id(each) for each in scope.called}
    read = {name.parts[0] for name in scope.mentions if id(name) not in calls}
    called = frozenset(name for name in written if name not in read and not parser.declares(name))

    def span(part: Tree) -> tuple[int, int]:
        return len(parser.source(tree.start, part.start)), len(parser.source(tree.start, part.end))

    def arms(choice: Tree) -> list[Any]:
        tested = [
            (compile_expression(t, Scope(parser)), span(t), span(b)) for t, b in choice.parts[0]
        ]
        return [*tested, (None, span(choice.parts[1]), span(choice.parts[1]))]

    if len(text) > _LONGEST_EXPLAINED:
        return Expression(text, written, code, (), called=called)
    places = tuple((*span(name), name.parts[0]) for name in scope.mentions)
    choices = tuple(map(arms, scope.choices))
    return Expression(text, written, code, choices, called=called, places=places)


def _declaration(tree: Tree, parser: Parser) -> Declaration:
    name, triggers, paras, autos, body = tree.parts
    positions = {para: number for number, para in enumerate(paras, start=1)}
    code = _statement(body, Scope(parser, positions | dict.fromkeys(autos), in_function=True))

    def run(machine: Machine, arguments: list[Any]) -> Any:
        frame = Frame(machine, arguments)
        code(frame)
        return frame.result

    heading = f"{tree.kind} {name}" + (f": {', '.join(triggers)}" if triggers else "")
    text = f"{heading} {parser.source(body.start, body.end)}"
    function = new_function(tree.kind, name, text, run)
    return Declaration(text, tuple(dict.fromkeys(triggers)), function)


def definition_from(text: str) -> Expression | Declaration:
    """A definition from its own text: an expression, or the whole of a func or a proc."""

    def no_eval(tree: Tree) -> Any:
        parser.refuse(tree.start, "eval cannot be used here. Write the value itself.")

    parser = Parser(text, 0, no_eval)
    if parser.token.kind in ("func", "proc"):
        definition: Expression | Declaration = _declaration(parser.statement(), parser)
    else:
        definition = _formula(parser.expression(), Scope(parser))
    if parser.token.kind != "end":
        raise ScriptError("There is more here than one definition. Remove the rest.")
    return definition.declared()


def value_from(text: str) -> Any:
    """A char, a pointer or a function, from the text that it was saved as. This runs no code."""
    parser = Parser(text, 0, lambda _: UNDEFINED)
    if parser.token.kind in ("func", "proc"):
        return _declaration(parser.statement(), parser).function
    tree = parser.expression()
    indexes: list[int] = []
    if tree.kind == "address":
        tree = tree.parts[0]
        while tree.kind == "index" and tree.parts[1].kind == "literal":
            indexes.insert(0, int(tree.parts[1].parts[0]))
            tree = tree.parts[0]
    match tree:
        case Tree("literal", (value,)):
            return value
        case Tree("named", (Tree("literal", (str(name),)),)):
            return Pointer(name, tuple(indexes))
        case Tree("name", (name,)) if name in NAMES:
            return NAMES[name]
    raise ScriptError("This is not a value of EDEN's.")


def _query(machine: Machine, name: str) -> None:
    """`?x;`"""
    value, node = machine.read(name), machine.graph.nodes.get(name)
    shown = printed(machine.meter, value, quoted=True)
    if node is None or node.definition is None:
        first = f"{name}={shown};"
    elif isinstance(node.definition, Declaration):
        first = node.definition.text
    else:
        formula = node.definition.text or "(in Python)"
        first = f"{name} is {formula}; /* current value of {name} is {shown} */"
    dependants = ", ".join(
        each.name for each in sorted(node.dependents if node else (), key=rank_of)
    )
    agent = machine.assigned_by.get(name, "initialisation")
    machine.write(f"{first}\n{name} ~> [{dependants}]; /* {name} last changed by {agent} */\n")
