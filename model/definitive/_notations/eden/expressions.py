"""From the tree of an expression to a closure that computes it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from definitive._notations.eden import unsupported
from definitive._notations.eden.calls import CALLS
from definitive._notations.eden.machine import Code, Frame
from definitive._notations.eden.operators import BINARY, UNARY, truth, whole
from definitive._notations.eden.parser import Parser, Tree
from definitive._notations.eden.places import as_name, as_pointer, fetch, put
from definitive._notations.eden.values import EdenError, Function, Pointer, a_type
from definitive.values import UNDEFINED


@dataclass
class Scope:
    """What the code being compiled is inside of."""

    parser: Parser
    # Each para with its position in `$`, and each auto with None.
    locals: dict[str, int | None] = field(default_factory=dict)
    in_function: bool = False
    in_loop: bool = False
    in_switch: bool = False
    # In a definition: the globals written in it so far, what it calls, and its conditionals.
    mentions: list[Tree] | None = None
    called: list[Tree] = field(default_factory=list)
    choices: list[Tree] = field(default_factory=list)


def compile_expression(tree: Tree, scope: Scope) -> Code:
    def go(part: Tree) -> Code:
        return compile_expression(part, scope)

    match tree:
        case Tree("literal", (value,)):
            return lambda frame: value
        case Tree("name", (name,)) if name not in scope.locals:
            _mention(tree, scope)
            return lambda frame: frame.machine.read(name)
        case Tree("global", (inner,)):
            return compile_expression(inner, replace(scope, locals={}))
        case Tree("name", (name,)) if scope.locals[name] is None:
            _local(tree, scope)
            return lambda frame: frame.locals.get(name, UNDEFINED)
        case Tree("name" | "argument", (which,)):
            _local(tree, scope)
            return _argument(scope.locals.get(which) or which)
        case Tree("arguments" | "named" | "pointed"):
            address = compile_place(tree, scope)
            return lambda frame: fetch(frame.machine, address(frame))
        case Tree("address", (target, _)):
            return compile_place(target, scope)
        case Tree("list", (items,)):
            codes = [go(item) for item in items]
            return lambda frame: frame.machine.meter.check([code(frame) for code in codes])
        case Tree("index", (items, index)):
            of, at = go(items), go(index)
            return lambda frame: frame.machine.element(of(frame), at(frame))
        case Tree("prefix", (operand, mark)):
            operation, inner = UNARY[mark], go(operand)
            return lambda frame: operation(inner(frame))
        case Tree("chain", (first, steps)):
            return _chain(go(first), [(mark, go(operand)) for mark, operand in steps])
        case Tree("choice", (arms, otherwise)):
            scope.choices.append(tree)
            return choose([(go(test), go(chosen)) for test, chosen in arms], go(otherwise))
        case Tree("call", (function, arguments)):
            callee = _callee(function, scope)
            # What is given to `apply` is called too.
            applied = arguments[:1] if function.parts == ("apply",) else []
            codes = [_callee(each, scope) for each in applied]
            return _call(function, callee, [*codes, *map(go, arguments[len(applied) :])])
    if scope.mentions is not None:
        scope.parser.refuse(tree.start, "A definition cannot assign. To compare, write ==.")
    return _assignment(tree, scope)


def _mention(tree: Tree, scope: Scope) -> None:
    if scope.mentions is not None:
        scope.mentions.append(tree)


def _local(tree: Tree, scope: Scope) -> None:
    if scope.mentions is not None:
        message = "A definition outlives the call, so it cannot use a local. Build it with execute."
        scope.parser.refuse(tree.start, message)
    if not scope.in_function:
        scope.parser.refuse(tree.start, "$ is a function's arguments. Use it in a func or a proc.")


def _argument(number: int) -> Code:
    def read(frame: Frame) -> Any:
        arguments = frame.locals["$"]
        if type(arguments) is list and number > len(arguments):
            raise EdenError(f"Argument {number} is missing. Pass it in the call.")
        return frame.machine.element(arguments, number)

    return read


def _chain(first: Code, steps: list[tuple[str, Code]]) -> Code:
    if len(steps) == 1 and steps[0][0] in BINARY:
        operation, second = BINARY[steps[0][0]], steps[0][1]
        return lambda frame: operation(frame.machine.meter, first(frame), second(frame))

    def fold(frame: Frame) -> Any:
        value, meter = first(frame), frame.machine.meter
        for mark, operand in steps:
            if mark in BINARY:
                value = BINARY[mark](meter, value, operand(frame))
                continue
            # && and ||, which look at their right side only if the left leaves the matter open.
            if value is not UNDEFINED and truth(value) is (mark == "&&"):
                value = operand(frame)
            value = value if value is UNDEFINED else int(truth(value))
        return value

    return fold


def choose(arms: list[tuple[Code, Code]], otherwise: Code) -> Code:
    def first_true(frame: Frame) -> Any:
        for test, chosen in arms:
            if truth(test(frame)):
                return chosen(frame)
        return otherwise(frame)

    return first_true


def _callee(tree: Tree, scope: Scope) -> Code:
    """A name that holds no function may be that of a built-in, or of one that is left out."""
    scope.called.append(tree)
    if tree.kind != "named" and (tree.kind != "name" or tree.parts[0] in scope.locals):
        return compile_expression(tree, scope)
    address = compile_place(tree, scope)

    def find(frame: Frame) -> Any:
        name = address(frame).name
        if type(value := frame.machine.read(name)) is Function:
            return value
        if name in unsupported.CALLS:
            raise EdenError(unsupported.CALLS[name])
        return CALLS.get(name, value)

    return find


def _call(tree: Tree, function: Code, arguments: list[Code]) -> Code:
    what = tree.parts[0] if tree.kind == "name" else "This"

    def call(frame: Frame) -> Any:
        callee = function(frame)
        values = [argument(frame) for argument in arguments]
        if type(callee) is not Function:
            raise EdenError(
                f"{what} is {a_type(callee)}, so it cannot be called. Declare it with func."
            )
        return frame.machine.call(callee, values)

    return call


def compile_place(tree: Tree, scope: Scope) -> Callable[[Frame], Pointer]:
    """A closure that gives the address of something assignable."""
    match tree:
        case Tree("name", (name,)) if name not in scope.locals:
            _mention(tree, scope)
            pointer = Pointer(name)
            return _clocks if name == "edenclocks" else lambda frame: pointer
        case Tree("global", (inner,)):
            return compile_place(inner, replace(scope, locals={}))
        case Tree("named", (inner,)):
            text = compile_expression(inner, scope)
            return lambda frame: Pointer(as_name(text(frame)))
        case Tree("pointed", (inner, *_)):
            address = compile_expression(inner, scope)
            return lambda frame: as_pointer(address(frame))
        case Tree("index", (items, index)):
            base, at = compile_place(items, scope), compile_expression(index, scope)
            return lambda frame: _indexed(base(frame), at(frame))
    _local(tree, scope)
    which = tree.parts[0] if tree.parts else "$"
    which = scope.locals.get(which) or which
    name, indexes = ("$", (which,)) if isinstance(which, int) else (which, ())
    return lambda frame: Pointer(name, indexes, frame)


def _clocks(frame: Frame) -> Pointer:
    frame.machine.warn(unsupported.CLOCKS)
    return Pointer("edenclocks")


def _indexed(pointer: Pointer, index: Any) -> Pointer:
    if type(index) is not int:
        raise EdenError(f"An index must be an int, not {a_type(index)}. Convert it with int.")
    return replace(pointer, indexes=(*pointer.indexes, index))


def _assignment(tree: Tree, scope: Scope) -> Code:
    target, operand = tree.parts
    address = compile_place(target, scope)
    mark = operand if isinstance(operand, str) else tree.kind
    amount = (lambda frame: 1) if isinstance(operand, str) else compile_expression(operand, scope)
    sign, gives_old = -1 if mark[0] == "-" else 1, tree.kind == "after"

    def assign(frame: Frame) -> Any:
        pointer, value = address(frame), amount(frame)
        put(frame.machine, pointer, value)
        return value

    def adjust(frame: Frame) -> Any:
        machine, pointer, by = frame.machine, address(frame), amount(frame)
        if pointer.frame is None and machine.is_defined(pointer.name):
            raise EdenError(f"{pointer.name} has a definition, so {mark} cannot change it. Use =.")
        old = fetch(machine, pointer)
        new = machine.meter.check(whole(old, mark) + sign * whole(by, mark))
        put(machine, pointer, new)
        return old if gives_old else new

    return assign if mark == "=" else adjust
