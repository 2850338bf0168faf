"""Live Panel views of Definitive's models, and the `definitive` command."""

from __future__ import annotations

from typing import TYPE_CHECKING

from definitive import Model

if TYPE_CHECKING:
    from panel.viewable import Viewable

__all__ = ["dashboard", "workbench"]


def workbench(model: Model, *, board: object = None) -> Viewable:
    """The live view of a model, for a notebook or for `panel serve`.

    `board` is any Panel object, shown in place of the model's own board.
    """
    # Imported here, so that the commands that need no Panel do not wait for it.
    from definitive_dashboards._actions.session import Session
    from definitive_dashboards._connection.component import Workbench

    return Workbench(Session(_require_model("workbench", model)), board=board)


def dashboard(model: Model) -> Viewable:
    """A model's inputs and results, for a notebook or for `panel serve`.

    Visitors can change its inputs and cells, and read every formula, but can redefine nothing.
    """
    from definitive_dashboards._actions.locked import LockedSession
    from definitive_dashboards._connection.component import Workbench

    return Workbench(LockedSession(_require_model("dashboard", model)))


def _require_model(function: str, model: object) -> Model:
    if not isinstance(model, Model):
        hint = f" Write {model.__name__}()." if isinstance(model, type) else ""
        raise TypeError(f"{function} needs a Model, not {model!r}.{hint}")
    return model
