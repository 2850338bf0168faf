"""The server behind `definitive serve`."""

from __future__ import annotations

import gc
import os
import secrets
import sys
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Any

from panel.io.server import get_server
from tornado.ioloop import PeriodicCallback
from tornado.process import task_id

from definitive import DefinitiveError
from definitive_dashboards._lessons.course import SHIPPED, read_course
from definitive_dashboards._server import network, rules
from definitive_dashboards._server.classroom import Classroom
from definitive_dashboards._server.pages import dashboard_routes, routes
from definitive_dashboards._server.password import Password

# How long a busy thread may keep the others waiting, each time that they need Python's lock.
_SECONDS_A_TURN = 0.0003
# A page whose connection drops has this long to come back to its session.
_SECONDS_TO_RETURN = 60
# A session keeps its first token, and needs it for every reconnection.
_SECONDS_A_TOKEN = 7 * 24 * 60 * 60


def serve(
    file: str | None,
    *,
    host: str,
    port: int,
    browser: bool,
    lessons: Path | None,
    password: str | None,
    workers: int,
    dashboard: bool = False,
    is_class: bool = False,
) -> None:
    if workers > 1 and not hasattr(os, "fork"):
        raise DefinitiveError("This system cannot run several workers. Leave out --workers.")
    course = () if dashboard else read_course(lessons or SHIPPED)
    pages: dict[str, Any] = (
        dashboard_routes(file) if dashboard and file else routes(file, course, is_class=is_class)
    )
    port = network.claim(host, port)
    guard = Password(password, port) if password else None
    options: dict[str, Any] = {"auth_provider": guard} if guard else {}
    room = Classroom(course, port, guard) if is_class else None
    sys.setswitchinterval(_SECONDS_A_TURN)
    gc.freeze()  # Every page waits while the collector runs, so let it skip all that is loaded.
    parent = os.getpid()
    with suppress(KeyboardInterrupt):
        # With several workers, this returns in each of them, and never in their parent.
        server = get_server(
            pages,
            port=port,
            address=host,
            num_procs=workers,
            sign_sessions=True,
            secret_key=secrets.token_bytes(),
            unused_session_lifetime_milliseconds=_SECONDS_TO_RETURN * 1000,
            session_token_expiration=_SECONDS_A_TOKEN,
            # Or the token, which scripts can read, would hold a copy of the password's cookie.
            include_cookies=[],
            exclude_headers=["Cookie"],
            title="Definitive",
            location=False,
            transforms=[],  # Nothing is compressed as it is sent: see static.py.
            **options,
        )
        # Bokeh has no public name for its application.
        rules.add_rules(server._tornado, host, room.rules() if room else [])
        server.start()
        if not task_id():
            _announce(host, port, room, guarded=bool(password))
            if browser:  # A text browser would hold up the loop that has to answer it.
                server.io_loop.run_in_executor(None, webbrowser.open, network.own_url(host, port))
        if workers > 1:
            PeriodicCallback(lambda: _stop_if_orphaned(server, parent), 500).start()
        server.io_loop.start()


def _stop_if_orphaned(server: Any, parent: int) -> None:
    if os.getppid() != parent:
        server.io_loop.stop()


def _announce(host: str, port: int, room: Classroom | None, *, guarded: bool) -> None:
    own, page = network.own_url(host, port), "lessons" if room else ""
    lines = [f"Definitive is at {own} (Ctrl-C stops it)"]
    if room:
        lines.append(f"The teacher's page, which is for you alone: {own}teacher?key={room.key}")
    if room and network.is_private(host):
        lines.append(f"Learners go to {own}{page} (for other machines, add --host 0.0.0.0)")
    if not network.is_private(host):
        lines += [
            f"Hand out this address: {network.shared_url(host, port)}{page}",
            "Warning: anyone on this network who has the password can use it."
            if guarded
            else "Warning: anyone on this network can use it. To keep others out, add --password.",
            "Nothing that it sends or receives is encrypted, so keep it off the internet.",
        ]
    print("\n".join(lines), flush=True)
