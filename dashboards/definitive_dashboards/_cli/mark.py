"""`definitive mark`."""

from __future__ import annotations

from collections.abc import Iterator
from os.path import realpath
from pathlib import Path
from typing import Annotated

import typer
from rich.box import SIMPLE_HEAD
from rich.console import Console
from rich.progress import track
from rich.table import Column, Table
from rich.text import Text

from definitive import DefinitiveError
from definitive_dashboards._cli.terminal import plural, say

# Wide enough that no row is wrapped.
_WIDTH_OF_A_PIPE = 1_000


def mark(
    handins: Annotated[
        list[Path],
        typer.Argument(metavar="HANDIN...", help="Files that Hand in gave, or folders of them."),
    ],
    lessons: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The lessons that the class was given.")
    ] = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Write a row for each, with every step.")
    ] = None,
) -> None:
    """Mark hand-ins, by running each check again on their models."""
    # These are imported here, since no other command needs all of the lessons.
    from definitive_dashboards._class import marks
    from definitive_dashboards._lessons.course import SHIPPED, read_course

    if csv is not None:
        _check_destination(csv)
    course, files = read_course(lessons or SHIPPED), _files_in(handins, csv)
    aside = Console(stderr=True)
    progress = track(files, "Marking", console=aside, transient=True, disable=not aside.is_terminal)
    marked = [marks.mark_file(file, course) for file in progress]
    marks.note_repeated_names(marked)

    table = _table("Learner", "File", "Checks passed", "Predictions right (self-reported)")
    for each in marked:
        right, wrong = each.count(marks.RIGHT), each.count(marks.WRONG)
        passed = f"{each.count(marks.PASSED, marks.HELPED)} of {marks.checks_in(course)}"
        helped = f"\n({n} with the solution)" if (n := each.count(marks.HELPED)) else ""
        predicted = f"{right} of {right + wrong} made" if right + wrong else ""
        cells = (
            each.learner,
            each.file,
            passed + helped if each.results else marks.NOT_MARKED,
            predicted,
        )
        table.add_row(*map(Text, cells))
    console = Console()
    console.width = console.width if console.is_terminal else _WIDTH_OF_A_PIPE
    console.print(table)
    for each in marked:
        for note in each.notes:
            say((f"{each.file}: ", "bold"), note)
    count = sum(bool(each.results) for each in marked)
    say(f"Marked {count:,} of {plural(len(marked), 'file')}.")
    if csv is not None:
        csv.write_bytes(marks.csv_of(marked, course))
        say(f"Wrote {csv}.")


def _table(*headings: str) -> Table:
    return Table(*(Column(each, overflow="fold") for each in headings), box=SIMPLE_HEAD)


def _check_destination(csv: Path) -> None:
    """Before the marking, which may be long. `--csv *.json` would name a hand-in."""
    if csv.is_dir() or (csv.is_file() and csv.suffix.lower() != ".csv"):
        raise DefinitiveError(f"{csv} is not a CSV file, and is left alone. Try --csv marks.csv.")
    if not csv.parent.is_dir():
        raise DefinitiveError(f"There is no folder {csv.parent}, to hold {csv.name}.")


def _files_in(paths: list[Path], csv: Path | None) -> list[Path]:
    """Each once, and not the marks of an earlier run."""
    found = {realpath(file): file for path in paths for file in _under(path)}
    found.pop(realpath(csv) if csv else "", None)
    if not found:
        raise DefinitiveError(f"There are no files in {', '.join(map(str, paths))}.")
    return list(found.values())


def _under(path: Path) -> Iterator[Path]:
    if not path.exists():
        raise DefinitiveError(f"{path}: No such file or folder. Check the path.")
    if not path.is_dir():
        yield path
    for each in sorted(path.rglob("*"), key=lambda each: str(each).casefold()):
        is_hidden = any(part.startswith(".") for part in each.relative_to(path).parts)
        if not (is_hidden or each.is_dir()):
            yield each
