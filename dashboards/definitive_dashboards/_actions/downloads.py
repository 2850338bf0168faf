"""What Download offers: a workbook, a script, and each table as CSV."""

from __future__ import annotations

import base64

from definitive._front import View, as_csv, exported
from definitive.values._rows import Rows
from definitive_dashboards._display.mask import Mask
from definitive_dashboards._display.messages import Json

# A workbook takes a second or two for each 100,000, and other visitors are waiting.
_MOST_CELLS = 1_000_000


def download(view: View, mask: Mask, ending: str, table: str | None) -> Json:
    """The file, in base64, and why each of some names is not live in it."""
    reasons: dict[str, str] = {}
    if ending == ".csv":
        rows = view[table or ""].value
        if table in mask.values or not isinstance(rows, Rows):
            raise ValueError(f"{table} has no rows to download now.")
        data = as_csv(rows)
    else:
        data, reasons = exported(view.model, ".def" if ending == ".def" else ".xlsx", _MOST_CELLS)
    return {"data": base64.b64encode(data).decode(), "not_live": reasons}
