"""`definitive run`."""

import ast
import json
import math
import sys
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from time import process_time
from typing import Annotated, Any

import typer

from definitive import UNDEFINED, DefinitiveError, Model
from definitive._front import Container, Observable, Run, View, describe, failing, failure_in
from definitive.values._charts import Chart
from definitive.values._rows import Rows
from definitive_dashboards._cli.terminal import answer_to
from definitive_dashboards._sources import Source

# Nobody else is waiting for a command, so its script gets longer than a served page's.
SECONDS = 10


def run(
    file: Annotated[str, typer.Argument(help="A script, a saved model or FILE.py:Class.")],
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Assign this afterwards. Repeatable."),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print only the final values, as a JSON object.")
    ] = False,
    svg: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Draw its screen in this file.")
    ] = None,
) -> None:
    """Run a model, stopping at the first error or failing definition."""
    assignments = [_assignment(setting) for setting in settings or []]
    # What a class prints must not get into the JSON.
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        model, statuses = _model_in(file, assignments, as_json=as_json)
    for note in (notes := View(model).undrawn()):
        print(f"{file}: {note}", file=sys.stderr)
    if svg is not None and not View(model).write_screen(svg):
        remedy = "Give it one in Scout or DoNaLD." if not notes else "Mend what is reported above."
        raise DefinitiveError(f"{file} has no screen to draw. {remedy}")
    if as_json:
        print(json.dumps({name: _plain(value) for name, value in _leaves(model)}, indent=2))
    if any(statuses):
        sys.exit(statuses[-1])


def _model_in(
    file: str, assignments: list[tuple[str, Any]], *, as_json: bool
) -> tuple[Model, list[int]]:
    """The model after the assignments, and each status that a script gave to `exit`."""
    output, ask = None if as_json else _write, partial(_answer, aside=as_json)
    statuses: list[int] = []
    source = Source(file, seconds=SECONDS)
    model = source.make(ask=ask, output=output, strict=True, ended=statuses.append)
    _stop_at_failure(model, file)
    for name, value in assignments:
        # A cell that is past the end waits for its row.
        is_cell = View(model)[name.partition("[")[0]].is_column
        if not is_cell and name not in model:
            raise DefinitiveError(f"--set {name}: {View(model).unknown(name)}")
        try:
            with (runner := View(model).new_run(Run, output=output, strict=True)).listening():
                model[name] = value
        except (DefinitiveError, ValueError, TypeError) as refusal:
            raise DefinitiveError(f"--set {name}: {refusal}") from None
        except Exception as error:  # A class's watchers may raise anything.
            raise DefinitiveError(f"--set {name}: {describe(error)}.") from None
        _stop_at_failure(model, f"--set {name}")
        statuses += [runner.status] if runner.status else []
    return model, statuses


def _answer(question: str, *, aside: bool) -> str:
    try:
        return answer_to(question, aside=aside)
    except EOFError:
        if sys.stdin is not None and sys.stdin.isatty():
            sys.exit(0)  # Ctrl-D is a person's way to leave. A pipe that runs dry is an error.
        raise


def _leaves(model: Model) -> Iterator[tuple[str, Any]]:
    """Every value. An object is replaced by its keys, under each path that leads to it."""
    view, began = View(model), process_time()
    keys = defaultdict(list)
    observables = [
        o for o in view.observables() if not (o.is_table or o.is_part) and _is_there(view, o)
    ]
    for each in observables:
        keys[each.name.rpartition(".")[0]].append(each)
    waiting = deque((each.name, each, frozenset[str]()) for each in observables)
    while waiting:
        view.require_seconds(process_time() - began)  # Links can make very many paths.
        path, each, above = waiting.popleft()
        if not isinstance(each.value, Container):
            yield path, each.value
        elif each.value.home not in above and (above or each.value.home != each.name):
            inside = above | {each.value.home}
            waiting += (
                (f"{path}.{k.name.rpartition('.')[2]}", k, inside) for k in keys[each.value.home]
            )


def _is_there(view: View, observable: Observable) -> bool:
    """An object's key is not there if a path has merely looked for it."""
    rules = (view[reader].rule for reader in view.direct_readers(observable.name))
    return observable.is_given or not all(rule and rule.tracked for rule in rules)


def _write(text: str) -> None:
    sys.stdout.write(text)
    sys.stdout.flush()


def _assignment(setting: str) -> tuple[str, Any]:
    name, equals, text = setting.partition("=")
    if not equals or not name.strip():
        raise typer.BadParameter(f"write NAME=VALUE, not {setting!r}.", param_hint="--set")
    try:
        return name.strip(), ast.literal_eval(text.strip())
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return name.strip(), text  # The shell has taken the quotes from around a word.


def _stop_at_failure(model: Model, place: str) -> None:
    for name in model:
        if failure := failure_in(model[name]):
            error = failing(failure[0])
            error.file = place
            raise error


def _plain(value: Any) -> Any:
    """The nearest thing in JSON."""
    if value is UNDEFINED:
        return None
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(map(_plain, value), key=repr)
    if isinstance(value, Rows):
        return {name: _plain(value[name]) for name in value}
    if isinstance(value, Chart):
        x, *series = (
            {"name": s.name, "values": _plain(s.values)} for s in (value.x, *value.series)
        )
        return {"kind": value.kind, "x": x, "series": series}
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, int) and value.bit_length() > 14_000:  # Too long for Python's decimal.
        return hex(value)
    if isinstance(value, str | int | None) or (isinstance(value, float) and math.isfinite(value)):
        return value
    return str(value)
