"""What the workbench asks of a board."""

from __future__ import annotations

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from typing import ClassVar

from definitive import Model
from definitive._model.view import View
from definitive_dashboards._workbench.frame import Label
from definitive_dashboards._workbench.mask import Mask, Secret
from definitive_dashboards._workbench.structure import Json


class Board(ABC):
    """Each method called `do_something` is a move that the page may ask for."""

    kind: ClassVar[str]
    first_selected: ClassVar[str | None] = None
    # In a game with a secret, the observables by which the board scores a guess.
    scores: ClassVar[tuple[str, ...]] = ()

    def __init__(self, model: Model) -> None:
        self.model, self.inside = model, View(model)

    def secret(self) -> Secret | None:
        """What the game is hiding at the moment."""
        return None

    @abstractmethod
    def view(self, mask: Mask) -> Json:
        """What the board shows, besides the values of observables."""

    def step(self, description: str) -> AbstractContextManager[None]:
        """One change, which the history describes in these words."""
        return self.inside.change(Label(description))

    def do_event(self, name: str, value: object) -> None:
        """The mouse or a key has been used on a Scout screen, which any board may have."""
        self.model[name] = value

    def do_size(self, name: str, text: str) -> None:
        """Set a whole number that has bounds, saying what they are if it is outside them."""
        parameter = self.model.param[name]
        low, high = parameter.bounds
        if not text.strip().isdecimal() or not low <= int(text) <= (high or int(text)):
            allowed = f"from {low} to {high}" if high else f"of {low} or more"
            raise ValueError(f"{parameter.label} must be a whole number {allowed}.")
        self.model[name] = int(text)
