"""Where names stand in the text of a script, and which name a wrong one may stand for.

The model says which names a formula reads. The text is searched to find their lines, and to see
what EDEN's statements read and assign, since a proc may not have run yet.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from string import digits
from typing import Literal, NamedTuple

from definitive._front import EDEN_WORDS, NOTATIONS
from definitive_dashboards._actions.hints import name_meant

WORD = re.compile(r"[^\W\d]\w*")
_CONSTANTS = {word.lower(): word for word in ("True", "False", "None", "UNDEFINED")}
_EDEN_LOCALS = re.compile(r"\b(?:para|auto)\b([^;]*)")
_TOKEN = re.compile(
    r"""
      ^[ \t]*%(?P<notation>\w+)
    | (?<!f)"(?:[^"\\\n]|\\.)*" | (?<!f)'(?:[^'\\\n]|\\.)*'  # An f-string may read names.
    | (?<![\w\])"])\#.* | /\*(?s:.*?)\*/  # In EDEN, a hash just after a value is its length.
    | (?: (?P<declared>\b(?:func|proc)\s+ | (?<!&)&(?!&)
          | \btable\s*\(\s*(?=\w+\s+in\b) )
        | (?P<set>\.(?i:SET[NTF])\s+)
        | (?P<argument>,\s*)
        | (?P<edited>\+\+ | -- | \b(?:append|insert|delete|shift)\s+) )?
      (?<![\w.]) (?P<name>`[^`{\n]+` | [^\W\d]\w*(?:(?:\.|::)\w+)*)
      (?= (?:\[["'](?P<key>[^"'\n]+)["']\])? \s*
        (?: (?P<assigned>=(?!=))
          | (?:\([\w, ]*\)\s*)? (?P<defined>is\b(?!\s+(?:None|not)\b))
          | (?P<changed>\+\+ | -- | [-+]= | \[[^;=\n]{1,100}\]\s*[-+]?=(?!=))
          | ) )
    """,
    re.MULTILINE | re.VERBOSE,
)


class Mention(NamedTuple):
    name: str
    # `n++` and `t.x[3] = 1` change what is there already.
    role: Literal["assigns", "defines", "changes", "reads"]
    notation: str
    line: int
    column: int

    @property
    def gives(self) -> bool:
        return self.role in ("assigns", "defines")

    @property
    def is_needed_by_eden(self) -> bool:
        return self.notation == "eden" and not self.gives and self.name not in EDEN_WORDS


def mentions_in(text: str, notation: str = "python", first_line: int = 1) -> Iterator[Mention]:
    """Every word outside strings and comments, with keywords but without EDEN's local names."""
    local = {word for names in _EDEN_LOCALS.findall(text) for word in WORD.findall(names)}
    line, counted = first_line, 0
    for found in _TOKEN.finditer(text):
        notation = (found["notation"] or notation).lower()
        if found["name"] and not (notation == "eden" and found["name"] in local):
            start = found.start("name")
            line, counted = line + text.count("\n", counted, start), start
            name = ".".join(filter(None, (found["name"].strip("`"), found["key"])))
            yield Mention(name, _role_of(found), notation, line, start - text.rfind("\n", 0, start))


def _role_of(found: re.Match[str]) -> Literal["assigns", "defines", "changes", "reads"]:
    if found["set"] or (found["assigned"] and not found["argument"]):
        return "assigns"
    if found["defined"] or found["declared"]:
        return "defines"
    return "changes" if found["edited"] or found["changed"] else "reads"


def is_tested(name: str, text: str) -> bool:
    """Whether a script allows for this name having no value."""
    word = re.escape(name)
    return bool(re.search(rf"\bdefined\s*\(\s*{word}\s*\)|\b{word}\s*[=!]=\s*@", text))


def misspelling_of(name: str, known: Iterable[str], cutoff: float = 0.8) -> str | None:
    """A name so like this that one is probably a slip. A series, such as x1 and x2, is not."""
    stem = name.rstrip(digits)
    return name_meant(name, (other for other in known if other.rstrip(digits) != stem), cutoff)


def meant_by(name: str, known: list[str], notation: str = "python") -> str | None:
    """What a word that has no value may stand for: an observable, or a word of the notation."""
    if constant := _CONSTANTS.get(name.lower()):
        in_eden = {"True": "1", "False": "0"}.get(constant, "@")
        return in_eden if notation == "eden" else constant
    slip = misspelling_of(name, [*known, *sorted(NOTATIONS[notation].BUILTINS)])
    return slip or name_meant(name, known, 0.6) or abbreviated_by(name, known)


def abbreviated_by(name: str, known: Iterable[str]) -> str | None:
    """As `w` may stand for `width`."""
    return next((other for other in known if other != name and other.startswith(name)), None)
