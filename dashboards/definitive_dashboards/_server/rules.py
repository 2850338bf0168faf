"""The requests that we answer ourselves, before Panel is asked."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from bokeh.server.tornado import BokehTornado
from bokeh.settings import settings
from panel.io.resources import DIST_DIR, LOCAL_DIST
from tornado.httputil import HTTPServerRequest
from tornado.routing import Matcher, PathMatches, Rule
from tornado.web import RedirectHandler, RequestHandler

from definitive_dashboards._server import network, static

_NOT_LOCAL = """\
This server is for its own machine only. Open it as localhost or 127.0.0.1.
To reach it by another name, or through a proxy, start it with --host 0.0.0.0 and --password.
"""


def add_rules(application: BokehTornado, host: str, others: list[Rule]) -> None:
    """The first rule that matches is used, and Panel's come after these."""
    rules = []
    if network.is_private(host):
        rules.append(Rule(_When(partial(_is_foreign, host)), _Refusal))
    # Bokeh's list cannot say "any loopback name", and a server on a network may go by any name.
    application.websocket_origins.add("*")

    # A page's links are relative, so a slash after its name would shift them all.
    rules.append(
        Rule(PathMatches("/([a-z]+)/"), RedirectHandler, {"url": "../{0}", "permanent": False})
    )

    folders = {f"/{LOCAL_DIST}": DIST_DIR, "/static/(?!extensions/)": settings.bokehjs_path()}
    for prefix, folder in folders.items():
        files, place = f"{prefix}(.*)", {"path": str(folder)}
        rules.append(Rule(_When(static.is_to_compress, files), static.Compressed, place))
        rules.append(Rule(PathMatches(files), static.Plain, place))
    application.add_handlers(".*", [*rules, *others])


def _is_foreign(host: str, request: HTTPServerRequest) -> bool:
    """Any site can point its own name at 127.0.0.1, so an Origin equal to Host proves nothing."""
    addresses = [f"//{request.host}", *request.headers.get_list("Origin")]
    return not all(network.is_local(address, host) for address in addresses)


class _When(Matcher):
    def __init__(self, test: Callable[[HTTPServerRequest], bool], path: str = ".*") -> None:
        self._test, self._path = test, PathMatches(path)

    def match(self, request: HTTPServerRequest) -> dict[str, Any] | None:
        found = self._path.match(request)
        return found if found is not None and self._test(request) else None


class _Refusal(RequestHandler):
    def prepare(self) -> None:
        self.set_status(403)
        self.set_header("Content-Type", "text/plain")
        self.finish(_NOT_LOCAL)
