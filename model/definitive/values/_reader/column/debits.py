"""Sums that are marked as debits and credits, such as 23.50 DR and 100.00 CR."""

from __future__ import annotations

import re
from collections.abc import Sequence

from definitive.values._reader.cell.read import sort_of
from definitive.values._reader.column.source import Source

_MARKED = re.compile(r"([^-+()]*\d) ?(DR|CR|Dr|Cr)\.?")
_ENDING = re.compile(r"[DC][Rr]\.?$", re.MULTILINE)


def with_signs(source: Source) -> Sequence[str]:
    """Its texts, with a sign in place of each mark. A bank and its customer use opposite signs."""
    if not _ENDING.search("\n".join(source.texts)):
        return source.texts
    texts = list(filter(None, dict.fromkeys(source.texts)))
    marked = {text: found for text in texts if (found := _MARKED.fullmatch(text))}
    sums = {
        text for text in texts if sort_of(marked[text][1] if text in marked else text) == "number"
    }
    first = next((text for text in marked if text in sums), None)
    if first is None or 2 * len(sums) <= len(texts):
        return source.texts
    message = f"{source.quote(first)} is marked as a debit or a credit. Which of those is negative?"
    minus = source.ask_or_keep("negative", message, {"DR": "DR", "CR": "CR"})
    signed = {t: "-" * (m[2].upper() == minus) + m[1] for t, m in marked.items() if t in sums}
    return [signed.get(text, text) for text in source.texts]
