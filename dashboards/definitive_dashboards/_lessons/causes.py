"""What lies behind a claim that has failed: the inputs that bear on it, and any unknown words."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from definitive import UNDEFINED, Model, ScriptError
from definitive._front import Observable, View, compile_formula
from definitive_dashboards._actions.hints import name_meant
from definitive_dashboards._lessons.names import (
    Mention,
    is_tested,
    meant_by,
    mentions_in,
    misspelling_of,
)

_MOST_WORDS = 3


def bearing_on(names: Iterable[str], model: Model) -> dict[str, Observable]:
    """These observables and all that they depend on, through definitions or through actions."""
    view = View(model)
    bodies = {each.name: _body(each) for each in view.observables() if each.is_procedure}
    writers: dict[str, list[str]] = {}
    for procedure, body in bodies.items():
        for each in body:
            # A procedure that calls another does whatever that does.
            if each.role != "reads" or each.name in bodies:
                writers.setdefault(each.name, []).append(procedure)
    found: dict[str, Observable] = {}
    waiting = list(names)
    for name in waiting:
        if name not in found:
            found[name] = view[name]
            waiting += [*view.direct_sources(name), *view.sources(name)]
            waiting += [each.name for each in bodies.get(name, ()) if not each.gives]
            waiting += writers.get(name, ())
    return found


def _body(procedure: Observable) -> list[Mention]:
    return [*mentions_in(procedure.text or "", "eden")]


def unknown_words(
    names: Collection[str],
    attempt: Model,
    tried: Model,
    solved: Model,
    solution: str,
) -> str:
    """A sentence on each behind these names. `tried` is the copy of the attempt that is checked."""
    view, ours, behind = View(tried), View(solved), bearing_on(names, tried).values()
    found: dict[str, str] = {}
    for reader in behind:
        for word, text, notation in _words_without_values(view, reader, attempt):
            if word in found or len(found) >= _MOST_WORDS or is_tested(word, text):
                continue
            if reader.is_column and reader.name in (
                word,
                f"{view.tables.table_of(reader.name)}.{word}",
            ):
                key = reader.name.rpartition(".")[2]
                found[word] = (
                    "" if "prev" in text else f"For the row above, write `prev({key}, 0)`."
                )
            elif ours[word].is_given:
                found[word] = missing(word, tried, solved)
            elif word not in solved:  # Otherwise the solution waits for it too.
                found[word] = _unknown(view, word, reader, text, notation, solution)
    for name in names:
        if not view[name].is_given and ours[name].is_given:
            found.setdefault(name, _misnamed(name, tried, solved))
        elif name in solved and (stray := _stray_assignment(name, view, solved)):
            found[stray] = f"Your action assigns `{stray}`. Did you mean `{name}`?"
    # After a reload there is no history, and so no word to name.
    for each in filter(_holds_undefined, behind):
        if not found and ours[each.name].value is not UNDEFINED:
            return (
                f"What was assigned to `{each.name}` had no value. "
                "Check its spelling, and put any text in quotes."
            )
    return " ".join([sentence for sentence in found.values() if sentence][:_MOST_WORDS])


def _holds_undefined(observable: Observable) -> bool:
    return observable.is_given and not observable.is_defined and observable.value is UNDEFINED


def _words_without_values(
    view: View, reader: Observable, attempt: Model
) -> Iterator[tuple[str, str, str]]:
    """Each that an observable's own text reads, with that text and its notation."""
    text, notation = reader.text or "", reader.rule.notation if reader.rule else ""
    wanted: set[str] = set()
    cells = reader.value if reader.is_column and isinstance(reader.value, tuple) else [reader.value]
    if _holds_undefined(reader):
        # Only the history still knows what was assigned, and not in which notation.
        pattern = re.compile(rf"(?<![\w.]){re.escape(reader.name)}\s*=(?!=)([^;\n]*)(;?)")
        history = "\n".join(change.text for change in attempt.script.history)
        text, semicolon = [("", ""), *pattern.findall(history)][-1]
        notation = "eden" if semicolon else "python"
        with suppress(ScriptError):
            wanted = {*compile_formula(text).names}
    elif reader.is_procedure:
        wanted = {each.name for each in _body(reader) if each.is_needed_by_eden}
    elif any(cell is UNDEFINED for cell in cells):
        # Inside `prev`, a bare name is awaited as a column of its table.
        wanted.update(n for each in view.awaited_by(reader.name) for n in (each, *each.split(".")))
    for each in mentions_in(text) if wanted else ():
        word = each.name if each.name in wanted else each.name.partition(".")[0]
        if word in wanted and not (each.gives or view[word].is_given):
            yield word, text, notation


def _unknown(
    view: View, word: str, reader: Observable, text: str, notation: str, solution: str
) -> str:
    known = [name for name in view.given_names() if name != reader.name]
    if reader.is_column:  # Its formula leaves out the table from the names of columns.
        columns = view.tables.columns(table := view.tables.table_of(reader.name))
        known[:0] = [column.name.removeprefix(f"{table}.") for column in columns]
    if re.search(rf"""["']{re.escape(word)}["']""", solution):
        return f'Nothing is called `{word}`. Text needs quotes: `"{word}"`.'
    column = next((name for name in known if name.endswith(f".{word}")), None)
    close = column or meant_by(word, known, notation)
    may_be_text = text.strip("; ") == word and (not close or close in known)
    return (
        f"Nothing is called `{word}`."
        + (f" Did you mean `{close}`?" if close else "")
        + (f' If it is text, it needs quotes: `"{word}"`.' if may_be_text else "")
    )


def missing(name: str, tried: Model, solved: Model) -> str:
    """That the learner has yet to give a name which the solution has."""
    return f"There is no `{name}` yet. {_misnamed(name, tried, solved)}".rstrip()


def _misnamed(name: str, tried: Model, solved: Model) -> str:
    own = [each for each in View(tried).given_names() if each not in solved]
    # A column may have been defined outside its table.
    close = key if (key := name.rpartition(".")[2]) in own else name_meant(name, own, 0.75)
    return f"You have `{close}`. Did you mean `{name}`?" if close else ""


def _stray_assignment(name: str, view: View, solved: Model) -> str | None:
    bodies = (_body(each) for each in view.observables() if each.is_procedure)
    assigned = (each.name for body in bodies for each in body if each.role == "assigns")
    return misspelling_of(name, (other for other in assigned if other not in solved))
