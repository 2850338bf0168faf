"""A model in the fragment of a URL. docs/files.md gives the format."""

from __future__ import annotations

import base64
import json
import re
import zlib
from typing import NamedTuple

_VERSION = 1
# Every browser takes a URL of twice this, and a message is likely to.
LONGEST_LINK = 32_000
_FRAGMENT = re.compile(r"#?model=(\d{1,6})\.([\w-]*)", re.ASCII)
_DAMAGED = "This link is cut off or damaged. Ask for the whole of it, or for the model as a file."


class Shared(NamedTuple):
    title: str
    about: str
    view: str
    # The text of the saved model.
    model: str


def fragment_of(shared: Shared) -> str:
    text = json.dumps(shared[:3]) + "\n" + shared.model
    packed = zlib.compress(text.encode(errors="backslashreplace"), 9)
    return f"#model={_VERSION}.{base64.urlsafe_b64encode(packed).decode().rstrip('=')}"


def read_fragment(fragment: str, most: float) -> Shared:
    """It is unpacked only as far as a model of `most` characters could reach."""
    if (found := _FRAGMENT.match(fragment)) is None:
        raise ValueError(_DAMAGED)
    if int(found[1]) != _VERSION:
        raise ValueError("This link was made by a newer Definitive. Upgrade it to open the link.")
    unpacker, room = zlib.decompressobj(), int(min(4 * most, 1e9)) + 1_000
    try:
        data = unpacker.decompress(base64.urlsafe_b64decode(found[2] + "=="), room)
        heading, _, model = data.decode(errors="replace").partition("\n")
        is_too_large = len(data) == room or len(model) > most
        title, about, view = json.loads(heading) if unpacker.eof else ("", "", "")
    except (ValueError, TypeError, RecursionError, zlib.error):
        raise ValueError(_DAMAGED) from None
    if is_too_large:
        raise ValueError(f"This link's model has more than {most:,.0f} characters, the most here.")
    if not unpacker.eof:
        raise ValueError(_DAMAGED)
    return Shared(str(title)[:100], str(about)[:1_000], str(view), model)
