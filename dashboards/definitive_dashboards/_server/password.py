"""One password for the whole class. Giving it earns a cookie, which pages and websockets need."""

from __future__ import annotations

import asyncio
import hashlib
import hmac
import re
import unicodedata
from collections.abc import Callable
from importlib.resources import files
from string import Template, punctuation
from typing import Any
from urllib.parse import quote

from bokeh.server.auth_provider import AuthProvider
from tornado.web import HTTPError, RequestHandler
from tornado.websocket import WebSocketHandler

_FORM = Template(files(__package__).joinpath("password.html").read_text(encoding="utf-8"))
_OWN_PAGE = re.compile(r"/[a-z]*(\?.*)?")
_SECONDS_AFTER_A_MISS = 1
_ROUNDS = 600_000


def _plain(text: str) -> bytes:
    """Keyboards differ in how they make an accent, and a phone may add a space."""
    return unicodedata.normalize("NFC", text.strip()).encode(errors="replace")


def same(given: str, wanted: str) -> bool:
    return hmac.compare_digest(_plain(given), _plain(wanted))


def give_cookie(handler: RequestHandler, name: str, value: str) -> None:
    # With no path, the browser keeps it to the page's folder, which is a proxy's prefix.
    handler.set_cookie(name, value, path="", httponly=True, samesite="Lax")


class Password(AuthProvider):
    def __init__(self, password: str, port: int) -> None:
        self.password = password
        # Browsers do not keep one port's cookies from another's.
        self.cookie = f"definitive-{port}"
        # The same after a restart, so that a class need not sign in again. It is slow to make,
        # so that the password is slow to guess from it.
        salt = self.cookie.encode()
        self.ticket = hashlib.pbkdf2_hmac("sha256", _plain(password), salt, _ROUNDS).hex()
        super().__init__()

    @property
    def get_user(self) -> Callable[[Any], Any]:
        return self._visitor

    def admit(self, handler: RequestHandler) -> None:
        give_cookie(handler, self.cookie, self.ticket)

    def has_admitted(self, handler: RequestHandler) -> bool:
        return same(handler.get_cookie(self.cookie) or "", self.ticket)

    def _visitor(self, handler: RequestHandler) -> str | None:
        if self.has_admitted(handler):
            return "visitor"
        if isinstance(handler, WebSocketHandler):
            raise HTTPError(403)  # Bokeh would shake hands first.
        return None

    @property
    def login_url(self) -> str:
        return "/login"

    @property
    def login_handler(self) -> type[RequestHandler]:
        return type("Login", (_Login,), {"guard": self})


class _Login(RequestHandler):
    guard: Password

    def get(self) -> None:
        self.write(_FORM.substitute(problem=""))

    async def post(self) -> None:
        if not same(self.get_body_argument("password", ""), self.guard.password):
            await asyncio.sleep(_SECONDS_AFTER_A_MISS)
            self.set_status(403)
            return self.write(_FORM.substitute(problem="That is not the password."))
        self.guard.admit(self)
        wanted = quote(self.get_query_argument("next", "/"), safe=punctuation)
        # What starts with "./" cannot name another host, and stays behind the prefix.
        self.redirect(f".{wanted}" if _OWN_PAGE.fullmatch(wanted) else "./", status=303)
