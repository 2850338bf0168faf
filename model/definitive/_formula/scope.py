"""Where a formula stands, which decides what its names mean."""

from __future__ import annotations

from dataclasses import dataclass

# A function's source with such a name is no observable, but a value from the formula around it.
BOUND, ROW = "=", "=@row"


@dataclass(frozen=True, slots=True)
class Scope:
    """Where a formula stands."""

    # The start of every name that it reads: "" in a whole model, and "lower." in its part.
    home: str = ""
    # The observable that it defines, if that bears on its meaning.
    itself: str = ""
    # The table of which it gives the rows or, if `itself` is a column, that column.
    table: str = ""
    # Each name that it mentions which is a table, a column or a part, and which of those.
    roles: frozenset[tuple[str, str]] = frozenset()
    # For a function: the variables of the formula around it, and those of them that may be faults.
    bound: frozenset[str] = frozenset()
    may_be_faults: frozenset[str] = frozenset()

    @property
    def is_column(self) -> bool:
        return self.table not in ("", self.itself)
