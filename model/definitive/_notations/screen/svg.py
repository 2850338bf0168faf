"""SVG as plain data, and the colours and fonts of the original screens."""

from __future__ import annotations

import re
from functools import cache
from html import escape
from importlib.resources import files
from typing import Any, TypeAlias

# A tag, its attributes, and then its children: elements or text.
Element: TypeAlias = list[Any]

_POINTS_TO_PIXELS = 4 / 3
_LONGEST_DESCRIPTION = 100
_FAMILIES = {"courier": "monospace", "fixed": "monospace", "times": "serif"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def element(tag: str, *children: Any, **attributes: Any) -> Element:
    texts = {
        name.replace("_", "-"): f"{round(value, 2):g}" if isinstance(value, float) else str(value)
        for name, value in attributes.items()
        if value is not None
    }
    return [tag, texts, *children]


def markup(node: Element | str) -> str:
    if isinstance(node, str):
        return escape(_NOT_XML.sub("\ufffd", node))
    tag, attributes, *children = node
    written = "".join(f' {name}="{markup(value)}"' for name, value in attributes.items())
    return f"<{tag}{written}>{''.join(map(markup, children))}</{tag}>"


@cache
def _x11_colours() -> dict[str, str]:
    lines = files(__package__).joinpath("colours.txt").read_text(encoding="ascii").splitlines()
    return dict(entry.split("=") for line in lines if line[0] != "#" for entry in line.split())


def colour(name: Any, otherwise: str) -> str:
    """An X11 name or #rrggbb, as #rrggbb. Nothing else reaches the picture."""
    text = "".join(str(name)[:_LONGEST_DESCRIPTION].lower().split())
    if re.fullmatch(r"#(?:[0-9a-f]{3}){1,2}", text):
        return text
    return "#" + _x11_colours()[text] if text in _x11_colours() else otherwise


def font(description: Any) -> dict[str, Any]:
    """The attributes for `{family size style}`."""
    words = re.findall(r"\w+", str(description)[:_LONGEST_DESCRIPTION].lower(), re.ASCII) or [
        "courier"
    ]
    size = next((min(int(word[:3]), 200) for word in words if word.isdigit()), 10) or 10
    faces = [word for word in ("italic", "bold") if word in words]
    pixels = size * _POINTS_TO_PIXELS
    # A style, since a page's own style sheet would override an attribute.
    style = " ".join(["font:", *faces, f"{pixels:.2f}px", _FAMILIES.get(words[0], "sans-serif")])
    return {"font_size": pixels, "style": style}
