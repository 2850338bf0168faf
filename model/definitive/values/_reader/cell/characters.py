"""Characters that look alike, or cannot be seen, and that come along with pasted text."""

from __future__ import annotations

import unicodedata

# Room for the largest float, written out in full.
LONGEST_VALUE = 400


def tidied(text: str) -> str:
    """Text that looks the same is made the same, so that it matches in a formula."""
    if text.isascii():
        return text
    visible = text.replace("\ufeff", "").replace("\u200b", "").replace("\u00a0", " ")
    return unicodedata.normalize("NFC", visible)


def plain(text: str) -> str:
    """A number or a date, with one kind of digit, space, minus and apostrophe."""
    return " ".join((text if text.isascii() else "".join(map(_plain_character, text))).split())


def _plain_character(character: str) -> str:
    # Unicode's own normal forms will not do: they turn two squared into 22.
    if character.isascii():
        return character
    if character.isdecimal():
        return str(int(character))
    if "\uff01" <= character <= "\uff5e":  # The full-width twins of ASCII.
        return chr(ord(character) - 0xFF01 + ord("!"))
    if character in "\u2010\u2011\u2012\u2013\u2014\u2212\ufe63":
        return "-"
    if character in "\u2019\u02bc":
        return "'"
    return "" if unicodedata.category(character) == "Cf" else character


def excerpt(text: str) -> str:
    """The beginning of a text, in quotes, for a message."""
    return repr(text if len(text) <= 40 else text[:37] + "...")
