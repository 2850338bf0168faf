"""What the graph draws as one box: a table, a part, or a family of names such as a11 to a44."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterable

from definitive._front import Observable, View
from definitive_dashboards._display.messages import Json

# A stem, and one or two numbers.
FAMILY_MEMBER = re.compile(r"(.*?\D)(\d{1,9})(?:[_.](\d{1,9}))?", re.ASCII)
# A short list such as col1 ... col4 reads better as separate nodes.
_SHORTEST_LIST = 7

# The place in the frame of each member, by the numbers in its name.
_Family = dict[tuple[str, str | None], int]


def groups_of(view: View, observables: Iterable[Observable]) -> dict[str, list[str]]:
    """The members of each outermost table or part. A table comes just before its columns."""
    groups: dict[str, list[str]] = {}
    for each in observables:
        holders = view.holders(each.name) if "." in each.name else []
        if each.is_table or (holders and holders[-1].is_part):
            columns = (column.name for column in view.tables.columns(each.name))
            groups.setdefault([*holders, each][0].name, []).extend([each.name, *columns])
    return groups


def describe_groups(
    view: View, groups: dict[str, list[str]], places: dict[str, int], depths: dict[str, int]
) -> list[Json]:
    """Those groups, and then the families among the other names."""
    found: list[Json] = [
        {
            "id": f"{name}.",
            "group": name,
            "role": "table" if view[name].is_table else "part",
            "cells": [[places[member]] for member in members],
        }
        for name, members in groups.items()
    ]
    families: dict[tuple[str, int], _Family] = defaultdict(dict)
    grouped = {member for members in groups.values() for member in members}
    for name, place in places.items():
        if name not in grouped and (parts := FAMILY_MEMBER.fullmatch(name)):
            families[parts[1], depths[name]][parts[2], parts[3]] = place
    for (stem, depth), family in families.items():
        if shape := _as_grid(family) or _as_list(family):
            found.append({"id": f"{stem}@{depth}", "stem": stem, **shape})
    return found


def _as_grid(family: _Family) -> Json | None:
    """Names with two indices, as in a23 or a2_3."""
    cells = {}
    for (first, second), place in family.items():
        if second is None and len(first) != 2:
            return None
        cells[(first, second) if second else (first[0], first[1])] = place
    rows, columns = (sorted({key[axis] for key in cells}, key=int) for axis in (0, 1))
    is_full = len(cells) == len(family) and len(cells) > 0.7 * len(rows) * len(columns)
    if min(len(rows), len(columns)) < 2 or not is_full:
        return None
    table = [[cells.get((row, column)) for column in columns] for row in rows]
    return {"rows": rows, "columns": columns, "cells": table}


def _as_list(family: _Family) -> Json | None:
    """Any other long family, wrapped like text."""
    if len(family) < _SHORTEST_LIST:
        return None
    cells = [family[key] for key in sorted(family, key=lambda key: (int(key[0]), int(key[1] or 0)))]
    width = max(2, math.isqrt(len(cells) // 2))
    return {"cells": [cells[start : start + width] for start in range(0, len(cells), width)]}
