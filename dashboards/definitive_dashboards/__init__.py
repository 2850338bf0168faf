"""Live Panel views of Definitive's models, and the `definitive` command."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from panel.viewable import Viewable

    from definitive import Model

__all__ = ["workbench"]


def workbench(model: Model, *, board: object = None) -> Viewable:
    """The live view of a model, for a notebook or for `panel serve`.

    `board` is any Panel object, shown in place of the model's own board.
    """
    # Imported here, so that the commands that need no Panel do not wait for it.
    from definitive_dashboards._workbench.component import Workbench

    return Workbench(model, board=board)
