"""The `definitive` command."""

import io
import os
import sys

import typer

from definitive import DefinitiveError
from definitive_dashboards._cli import export, mark, play, repl, run, serve, solve

app = typer.Typer(
    help="Spreadsheet-style programming for Python.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (serve.serve, export.export, mark.mark, run.run, repl.repl, play.play, solve.solve):
    app.command()(command)


def main() -> None:
    # The codebreaker's products are small, and on a busy machine threads make them 10 times slower.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="definitive")
    except DefinitiveError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(
            f"{error.filename}: {error.strerror}. Check the path." if error.filename else str(error)
        )
