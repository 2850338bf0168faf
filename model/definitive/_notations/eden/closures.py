"""What EDEN's expressions and statements do. Each function joins closures into a larger one.

An expression's closure returns its value. A statement's returns None, or the word that cut it
short: "break", "continue" or "return".
"""

from __future__ import annotations

from functools import partial
from typing import Any, NamedTuple

from definitive._agenda import rank_of
from definitive._notations.eden import unsupported
from definitive._notations.eden.calls import CALLS
from definitive._notations.eden.definitions import Declaration, Expression
from definitive._notations.eden.machine import Code, Frame, Machine
from definitive._notations.eden.operators import BINARY, equal, grown, position, truth, whole
from definitive._notations.eden.places import fetch, put
from definitive._notations.eden.values import EdenError, Function, Pointer, a_type, printed
from definitive.values import UNDEFINED


def constant(value: Any) -> Code:
    return lambda frame: value


NOTHING, _ONE = constant(None), constant(1)


def placed(code: Code, text: str, at: int) -> Code:
    """Gives this place to an error that has none yet."""

    def run(frame: Frame) -> Any:
        try:
            return code(frame)
        except EdenError as error:
            if error.text is None:
                error.text, error.at = text, at
            raise

    return run


# Expressions


def argument(number: int) -> Code:
    def read(frame: Frame) -> Any:
        arguments = frame.locals["$"]
        if type(arguments) is list and number > len(arguments):
            raise EdenError(f"Argument {number} is missing. Pass it in the call.")
        return frame.machine.element(arguments, number)

    return read


def clocks(frame: Frame) -> Pointer:
    frame.machine.warn(unsupported.CLOCKS)
    return Pointer("edenclocks")


def chain(first: Code, steps: list[tuple[str, Code]]) -> Code:
    """Binary operators, applied from the left."""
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


def choice(arms: list[tuple[Code, Code]], otherwise: Code) -> Code:
    """Both `?:` and `if`."""

    def first_true(frame: Frame) -> Any:
        for test, chosen in arms:
            if truth(test(frame)):
                return chosen(frame)
        return otherwise(frame)

    return first_true


def function_at(address: Code) -> Code:
    """A name that holds no function may be that of a built-in, or of one that is left out."""

    def find(frame: Frame) -> Any:
        name = address(frame).name
        if type(value := frame.machine.read(name)) is Function:
            return value
        if name in unsupported.CALLS:
            raise EdenError(unsupported.CALLS[name])
        return CALLS.get(name, value)

    return find


def call(what: str, function: Code, arguments: list[Code]) -> Code:
    def run(frame: Frame) -> Any:
        callee = function(frame)
        values = [each(frame) for each in arguments]
        if type(callee) is not Function:
            raise EdenError(
                f"{what} is {a_type(callee)}, so it cannot be called. Declare it with func."
            )
        return frame.machine.call(callee, values)

    return run


def assignment(mark: str, address: Code, amount: Code = _ONE, *, gives_old: bool = False) -> Code:
    """`=`, `+=`, `-=`, `++` and `--`."""
    sign = -1 if mark[0] == "-" else 1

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


# Statements


def discarding(code: Code) -> Code:
    def run(frame: Frame) -> None:
        code(frame)

    return run


def returning(result: Code) -> Code:
    def run(frame: Frame) -> str:
        frame.result = result(frame)
        return "return"

    return run


def sequence(statements: list[Code]) -> Code:
    def run(frame: Frame) -> Any:
        for statement in statements:
            if word := statement(frame):
                return word
        return None

    return statements[0] if len(statements) == 1 else run


def loop(first: Code, enter: Code, again: Code, step: Code, body: Code) -> Code:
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


class Label(NamedTuple):
    """`case value:`, or `default:` if the value is None."""

    value: Any


def switch(subject: Code, items: list[Code | Label]) -> Code:
    body = [NOTHING if isinstance(item, Label) else item for item in items]
    labels = [(item.value, at) for at, item in enumerate(items) if isinstance(item, Label)]
    default = next((at for label, at in labels if label is None), len(items))

    def run(frame: Frame) -> Any:
        value = subject(frame)
        start = next((at for label, at in labels if equal(value, label)), default)
        word = sequence(body[start:])(frame)
        return None if word == "break" else word

    return run


def list_edit(word: str, address: Code, operands: list[Code]) -> Code:
    """append, insert, delete and shift."""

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


def defining(address: Code, formula: Expression) -> Code:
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


def query(machine: Machine, name: str) -> None:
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
