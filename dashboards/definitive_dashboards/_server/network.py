"""Where the server listens, and by what address others reach it."""

from __future__ import annotations

import errno
import ipaddress
import socket
from contextlib import suppress
from urllib.parse import urlsplit

from definitive import DefinitiveError

_EVERYWHERE = ("0.0.0.0", "::", "")
# This address is reserved for documentation. It serves only to find the outward interface.
_ELSEWHERE = "192.0.2.1", 9


def claim(host: str, port: int) -> int:
    """Make sure that we can listen there, and pick the port if it is 0."""
    try:
        family = socket.getaddrinfo(host or None, port, type=socket.SOCK_STREAM)[0][0]
        with socket.create_server((host, port), family=family) as trial:
            return int(trial.getsockname()[1])
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise DefinitiveError(
                f"Port {port} is already in use. Choose another with --port, or any with --port 0."
            ) from None
        reason = (error.strerror or str(error)).partition(" (while")[0]
        raise DefinitiveError(
            f"Cannot listen on {host}, port {port}: {reason}. Check --host and --port."
        ) from None


def is_private(host: str) -> bool:
    """Whether only this machine can reach a server that listens there."""
    found = socket.getaddrinfo(host, None) if host else []
    return bool(found) and all(ipaddress.ip_address(each[4][0]).is_loopback for each in found)


def is_local(url: str, host: str) -> bool:
    """Whether a URL names this machine, on any port. No look-up is made: it could be a lie."""
    try:
        name = urlsplit(url).hostname or ""
        return name in ("localhost", host.lower()) or ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False


def own_url(host: str, port: int) -> str:
    name = "localhost" if host in _EVERYWHERE else f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}/"


def shared_url(host: str, port: int) -> str:
    return own_url(_own_address() if host in _EVERYWHERE else host, port)


def _own_address() -> str:
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(_ELSEWHERE)  # This sends nothing.
        return str(probe.getsockname()[0])
    # A classroom's network may have no way out.
    name, addresses = socket.gethostname(), list[str]()
    with suppress(OSError):
        addresses = socket.gethostbyname_ex(name)[2]
    return next((address for address in addresses if not address.startswith("127.")), name)
