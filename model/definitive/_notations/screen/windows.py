"""A Scout window: a list of its attributes, and then its name."""

from __future__ import annotations

from typing import Any

TEXT, DONALD, ARCA, IMAGE, TEXTBOX = range(5)
ON, MOTION, ENTER, LEAVE = 1, 2, 4, 8
# The size of a character in the default font.
COLUMN, ROW = 8.0, 16.0
GREY = "#859397"
# The display that is always open, and the length of its sides.
MAIN, SIZE = "screen", 500

# In the order of the list: the type of each, and its default, which `DFbgcolor` and so on replace.
ATTRIBUTES: dict[str, tuple[str, Any]] = {
    "type": ("integer", float(TEXT)),
    "frame": ("frame", [[0.0, 0.0, 100.0, 100.0]]),
    "string": ("string", ""),
    "box": ("box", [0.0, 0.0, 100.0, 100.0]),
    "pict": ("string", "pict1"),
    "xmin": ("integer", 0.0),
    "ymin": ("integer", 0.0),
    "xmax": ("integer", 1000.0),
    "ymax": ("integer", 1000.0),
    "bgcolor": ("string", GREY),
    "fgcolor": ("string", "black"),
    "border": ("integer", 0.0),
    "alignment": ("integer", 0.0),
    "sensitive": ("integer", 0.0),
    "bdcolor": ("string", "black"),
    "font": ("string", "{courier 10}"),
    "relief": ("string", "flat"),
}
SPELLINGS = {"bgcolour": "bgcolor", "fgcolour": "fgcolor", "align": "alignment"} | dict.fromkeys(
    ("bdcolour", "bordercolor", "bordercolour"), "bdcolor"
)
# The names that Scout starts with, each with its type and its value.
PREDECLARED = {f"DF{name}": about for name, about in ATTRIBUTES.items()} | {
    "DFalign": ATTRIBUTES["alignment"],
    "DFscreen": ("string", MAIN),
    **dict.fromkeys(("DFwidth", "DFheight", "screen_width", "screen_height"), ("integer", SIZE)),
}
DEFAULTS = {name: value for name, (_, value) in PREDECLARED.items()}
CONSTANTS = {
    **{"TEXT": TEXT, "DONALD": DONALD, "TEXTBOX": TEXTBOX},
    **{"NOADJ": 0, "LEFT": 1, "RIGHT": 2, "CENTRE": 3, "EXPAND": 4},
    **{"OFF": 0, "ON": ON, "MOTION": MOTION, "ENTER": ENTER, "LEAVE": LEAVE},
}


def as_frame(value: Any) -> Any:
    """A lone box is a frame of one."""
    return [value] if len(value) == 4 and not isinstance(value[0], list) else value


def as_box(value: Any) -> Any:
    return value[0] if isinstance(value[0], list) and len(value) == 1 else value


def typed_text(window: str) -> str:
    """The observable that holds what has been typed into a TEXTBOX."""
    return f"{window}_TEXT_1"
