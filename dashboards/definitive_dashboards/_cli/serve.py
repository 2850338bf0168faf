"""`definitive serve`."""

from pathlib import Path
from typing import Annotated

import typer


def serve(
    file: Annotated[
        str | None,
        typer.Argument(help="A script, a saved model or FILE.py:Class. By default, the Wordgame."),
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 5006,
    host: Annotated[
        str, typer.Option(help="The address to listen on. 0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the URL.")] = False,
    lessons: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Serve the lessons in this folder.")
    ] = None,
    password: Annotated[
        str | None,
        typer.Option(envvar="DEFINITIVE_PASSWORD", help="Ask every visitor for this."),
    ] = None,
    workers: Annotated[int, typer.Option(min=1, max=64, help="How many processes serve.")] = 1,
    dashboard: Annotated[
        bool,
        typer.Option("--dashboard", help="Serve only FILE's dashboard, and refuse redefinitions."),
    ] = False,
    is_class: Annotated[
        bool, typer.Option("--class", help="Ask learners' names, and give the teacher a live page.")
    ] = False,
) -> None:
    """Serve the games, the workbench and the lessons, or one model's dashboard."""
    if password is not None and not password.strip():
        raise typer.BadParameter("it is empty. Give one, or leave it out.", param_hint="--password")
    check_dashboard(dashboard, file, lessons)
    if is_class and dashboard:
        raise typer.BadParameter("a dashboard has no lessons. Drop one.", param_hint="--class")
    if is_class and workers > 1:
        message = "each worker would know only part of the class. Leave out --workers."
        raise typer.BadParameter(message, param_hint="--class")
    from definitive_dashboards import _server  # No other command needs Panel.

    _server.serve(
        file,
        host=host,
        port=port,
        browser=not no_browser,
        lessons=lessons,
        password=password,
        workers=workers,
        dashboard=dashboard,
        is_class=is_class,
    )


def check_dashboard(dashboard: bool, file: str | None, lessons: Path | None) -> None:
    if dashboard and file is None:
        raise typer.BadParameter("name the FILE whose dashboard it is.", param_hint="--dashboard")
    if dashboard and lessons is not None:
        raise typer.BadParameter("a dashboard has no lessons. Drop one.", param_hint="--lessons")
