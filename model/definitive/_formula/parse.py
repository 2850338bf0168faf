"""From a formula's text to its tree, with errors that point into the text."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterator

from definitive._engine.limits import MAX_NESTING
from definitive.errors import LimitError, ScriptError

# Python's parser cannot be interrupted, so it gets no more than it can read in a moment.
MAX_LENGTH = 100_000

_TOKEN = re.compile(
    r"""
      (?P<string> '''(?:\\.|[^\\])*?''' | \"\"\"(?:\\.|[^\\])*?\"\"\"
                | '(?:\\.|[^\\'\n])*' | "(?:\\.|[^\\"\n])*" | `[^`\n]*` )
    | (?P<comment> \#[^\n]* )
    | (?P<open> [(\[{] ) | (?P<close> [)\]}] )
    | (?P<joint> \\\n ) | (?P<newline> \n )
    | (?P<space> [\u00a0\u2007\u202f] )
    | (?P<curly> [\u2018\u2019\u201c\u201d] )
    """,
    re.VERBOSE | re.DOTALL,
)


def landmarks(text: str, start: int = 0) -> Iterator[tuple[str | None, int, int, int]]:
    """The kind, start, end and bracket depth of each string, comment, bracket and line end."""
    depth = 0
    for token in _TOKEN.finditer(text, start):
        depth += (token.lastgroup == "open") - (token.lastgroup == "close")
        yield token.lastgroup, token.start(), token.end(), depth


def place(text: str, offset: int) -> tuple[int, int]:
    """The line and column of an offset."""
    return text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)


def error_at(text: str, offset: int, message: str) -> ScriptError:
    line, column = place(text, offset)
    return ScriptError(message, line=line, column=column)


def offset_of(text: str, line: int, byte: int) -> int:
    """Where in `text` a position of its tree is. Trees count bytes, and from line 2."""
    lines = text.split("\n")
    row = min(max(line - 2, 0), len(lines) - 1)
    before = lines[row].encode()[:byte].decode(errors="ignore")
    return sum(len(earlier) + 1 for earlier in lines[:row]) + len(before)


def span_of(text: str, tree: ast.expr) -> tuple[int, int]:
    start = offset_of(text, tree.lineno, tree.col_offset)
    return start, offset_of(text, tree.end_lineno or tree.lineno, tree.end_col_offset or 0)


def tidy(text: str) -> str:
    """Check the brackets and quotes, and make plain the no-break spaces that web pages leave."""
    if len(text) > MAX_LENGTH:
        raise LimitError(
            f"A formula may be at most {MAX_LENGTH:,} characters long. Split it into several."
        )
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    unclosed = []
    for kind, start, end, depth in landmarks(text):
        if kind == "space":
            text = f"{text[:start]} {text[end:]}"
        elif kind == "curly":
            raise error_at(text, start, "This is a curly quote. Type a straight one: \" or '.")
        elif depth < 0:
            raise error_at(text, start, f"This {text[start]!r} closes nothing. Remove it.")
        elif depth > MAX_NESTING:
            raise too_deep()
        elif kind == "open":
            unclosed.append(start)
        elif kind == "close":
            unclosed.pop()
    if unclosed:
        start = unclosed[-1]
        raise error_at(text, start, f"This {text[start]!r} is never closed. Close it.")
    return text


def too_deep() -> LimitError:
    return LimitError("This formula is nested too deeply. Split it into several definitions.")


def parse(text: str) -> ast.expr:
    """The tree of a tidy text, not yet checked for what formulas may not do."""
    try:
        with warnings.catch_warnings(action="ignore"):
            # The brackets let a formula run over several lines.
            tree = ast.parse(f"(\n{text}\n)", mode="eval").body
    except SyntaxError as error:
        raise _explain(text, error) from None
    except (RecursionError, MemoryError):
        raise too_deep() from None
    except ValueError:
        raise error_at(text, 0, "This holds a character that is not text. Retype it.") from None
    if isinstance(tree, ast.Tuple) and not tree.elts and tree.lineno == 1:
        raise error_at(text, 0, "A formula is missing. Write one, such as price * count.")
    return tree


def _explain(text: str, error: SyntaxError) -> ScriptError:
    lines = text.split("\n")
    line, column = (error.lineno or 2) - 1, max(error.offset or 1, 1)
    if line > len(lines):
        return error_at(text, len(text), "The formula stops too soon. Finish it.")
    line = max(line, 1)
    rest = lines[line - 1][column - 1 :]
    if error.msg.startswith("unterminated"):
        message = "This string is never closed. Add its closing quote."
    elif rest.startswith(";"):
        message = "This notation has no semicolons. Put each statement on a line of its own."
    elif rest.startswith(("&", "|", "!", "?")):
        message = "Write `and`, `or`, `not` and `a if condition else b`, as in Python."
    elif rest.startswith("=") or "'=='" in error.msg:
        message = "A formula cannot assign. To compare, write ==."
    elif "forgot a comma" in error.msg or error.msg == "invalid syntax":
        message = "This is not a formula. Check for a missing or spare operator, comma or quote."
    else:
        message = f"This is not a formula: {error.msg}. Write it as a Python expression."
    return ScriptError(message, line=line, column=min(column, len(lines[line - 1]) + 1))
