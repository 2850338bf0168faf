"""A page's autoload.js, the script by which it finds its session again, or is given a new one."""

from __future__ import annotations

from urllib.parse import urlsplit

from bokeh.server.views.autoload_js_handler import AutoloadJsHandler
from bokeh.util.token import check_session_id_signature
from tornado.web import Finish

# A page whose connection drops has this long to come back to its session.
SECONDS_TO_RETURN = 60
# A session keeps its first token, and needs it for every reconnection.
SECONDS_A_TOKEN = 7 * 24 * 60 * 60


class Autoload(AutoloadJsHandler):
    """Panel's own ignores `resources=none`, and seeks its scripts outside a proxy's prefix."""

    SUPPORTED_METHODS = ("GET",)

    def set_default_headers(self) -> None:
        self.set_header("Cache-Control", "no-store")  # In place of Bokeh's welcome to any origin.

    async def prepare(self) -> None:
        await super().prepare()  # type: ignore[no-untyped-call]
        if not self._is_for_our_own_page():
            self.set_status(403)
            self.set_header("Content-Type", "text/plain")
            raise Finish("Only this server's own pages may load this. Open one of them instead.\n")
        arguments = self.request.arguments
        # Bokeh would refuse the name that a session had before a restart.
        if not self._is_signed(self.get_argument("bokeh-session-id", "")):
            arguments.pop("bokeh-session-id", None)
        # Bokeh would look for the websocket at the root, whatever the page and the prefix.
        page = urlsplit(self.get_argument("bokeh-absolute-url", "")).path.rstrip("/")
        arguments.setdefault("bokeh-app-path", [page.encode() or b"/"])

    def _is_for_our_own_page(self) -> bool:
        """The script holds a token, and any site may load a script. The browser says which did."""
        headers = self.request.headers
        if "Sec-Fetch-Site" in headers:
            return headers["Sec-Fetch-Site"] in ("same-origin", "none")
        return "Origin" not in headers

    def _is_signed(self, name: str) -> bool:
        key = self.application.secret_key
        return name.isascii() and check_session_id_signature(name, key, signed=True)
