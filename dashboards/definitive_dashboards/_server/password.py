"""One password for the whole class. Giving it earns a cookie, which pages and websockets need."""

from __future__ import annotations

import asyncio
import hmac
import re
import secrets
import unicodedata
from collections.abc import Callable
from importlib.resources import files
from string import Template
from typing import Any

from bokeh.server.auth_provider import AuthProvider
from tornado.web import HTTPError, RequestHandler
from tornado.websocket import WebSocketHandler

_FORM = Template(files(__package__).joinpath("password.html").read_text(encoding="utf-8"))
_OWN_PAGE = re.compile(r"/[a-z]*(\?[\w%=&+.-]*)?", re.ASCII)
_SECONDS_AFTER_A_MISS = 1


def same(given: str, wanted: str) -> bool:
    """Keyboards differ in how they make an accent, and a phone may add a space."""
    texts = (unicodedata.normalize("NFC", text.strip()) for text in (given, wanted))
    first, second = (text.encode(errors="replace") for text in texts)
    return hmac.compare_digest(first, second)


class Password(AuthProvider):
    def __init__(self, password: str, port: int) -> None:
        self.password = password
        # Browsers do not keep one port's cookies from another's.
        self.cookie = f"definitive-{port}"
        self.ticket = secrets.token_urlsafe()
        super().__init__()

    @property
    def get_user(self) -> Callable[[Any], Any]:
        return self._visitor

    def _visitor(self, handler: RequestHandler) -> str | None:
        if same(handler.get_cookie(self.cookie) or "", self.ticket):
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
        self.set_cookie(self.guard.cookie, self.guard.ticket, httponly=True, samesite="Lax")
        wanted = self.get_query_argument("next", "/")
        self.redirect(wanted if _OWN_PAGE.fullmatch(wanted) else "/", status=303)
