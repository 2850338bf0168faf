"""Bokeh's and Panel's scripts and style sheets, each compressed once and not once a visitor."""

from __future__ import annotations

import gzip
import re
from functools import lru_cache
from pathlib import Path
from zlib import crc32

from tornado.httputil import HTTPServerRequest
from tornado.web import StaticFileHandler

_TEXT = ".js", ".mjs", ".css", ".json", ".svg"
# A weight of zero, as in `gzip;q=0`, is a refusal.
_GZIP = re.compile(r"(^|,)\s*gzip\s*(,|$|;\s*q=(1|0\.0*[1-9]))", re.IGNORECASE)
# A page needs nine files. The largest that the libraries have comes to a megabyte or two.
_FILES_KEPT = 32


def is_to_compress(request: HTTPServerRequest) -> bool:
    """A range is always of the file itself, so that two parts are sure to fit together."""
    accepted = _GZIP.search(request.headers.get("Accept-Encoding", ""))
    return bool(accepted) and request.path.endswith(_TEXT) and "Range" not in request.headers


def _compressed(path: str) -> bytes:
    return _compressed_as_of(path, Path(path).stat().st_mtime_ns)


@lru_cache(_FILES_KEPT)
def _compressed_as_of(path: str, _modified: int) -> bytes:
    # With no date in them, the bytes are the same from every worker.
    return gzip.compress(Path(path).read_bytes(), compresslevel=6, mtime=0)


class Plain(StaticFileHandler):
    def set_default_headers(self) -> None:
        self.set_header("Vary", "Accept-Encoding")


class Compressed(Plain):
    """Tornado still checks the path, and answers HEAD and conditional requests."""

    @classmethod
    def get_content(cls, abspath: str, start: int | None = None, end: int | None = None) -> bytes:  # type: ignore[override]
        return _compressed(abspath)[start:end]

    def get_content_size(self) -> int:
        return len(_compressed(str(self.absolute_path)))

    def compute_etag(self) -> str:
        content = _compressed(str(self.absolute_path))
        return f'"gzip-{len(content):x}-{crc32(content):x}"'

    def set_extra_headers(self, path: str) -> None:
        self.set_header("Content-Encoding", "gzip")
