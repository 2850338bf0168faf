"""What the messages to a page are made of."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any, TypeVar

Json = dict[str, Any]
T = TypeVar("T")

# The model's advice is for whoever owns it, in Python. A visitor to a page can follow this.
_ADVICE = {
    r",? or raise model\.script\.limits\.\w+": ": the limits of this page are fixed",
    r"Pass th(?:e|at) class: load\(path, into=(\w+)\(\)\)": r"Open it on the page of that class, "
    r"which definitive serve FILE.py:\1 gives",
}


def for_a_visitor(message: str) -> str:
    for advice, other in _ADVICE.items():
        message = re.sub(advice, other, message)
    return message


class TrackedList(list[T]):
    """A list that knows which of its items the page has not been sent.

    Alter it only by `put`, by `become`, or by deleting its end.
    """

    def __init__(self) -> None:
        super().__init__()
        self._unsent: dict[int, T] = {}
        self._length_sent = 0

    def put(self, place: int, item: T) -> None:
        """Replace an item, or add one at the end."""
        if place == len(self) or self[place] != item:
            self[place : place + 1] = [item]
            self._unsent[place] = item

    def become(self, items: Iterable[T]) -> None:
        length = 0
        for length, item in enumerate(items, start=1):
            self.put(length - 1, item)
        del self[length:]

    def take_changes(self) -> tuple[int, dict[int, T]] | None:
        """Its length and its altered items by place, or None if it is as it was last taken."""
        changes = {place: item for place, item in self._unsent.items() if place < len(self)}
        is_same = not changes and len(self) == self._length_sent
        self._unsent, self._length_sent = {}, len(self)
        return None if is_same else (len(self), changes)
