"""What a page asks of a board."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import AbstractContextManager, suppress
from typing import ClassVar

from definitive._front import View
from definitive.values._reader.cell.numbers import read_number
from definitive_dashboards._display.mask import Label, Mask, Secret
from definitive_dashboards._display.messages import Json
from definitive_dashboards._views.outline import Outline

# No board could draw a larger game, though a model may have one.
_LARGEST_SIZE = 1_000


class Board(ABC):
    """Each method called `do_something` is a move that the page may ask for."""

    kind: ClassVar[str]
    first_selected: ClassVar[str | None] = None
    # In a game with a secret, the observables by which the board scores a guess.
    scores: ClassVar[tuple[str, ...]] = ()

    def __init__(self, view: View) -> None:
        self.model, self.view = view.model, view
        # The observables for which it has controls.
        self.inputs: list[str] = []
        # Whether it is on a dashboard, where labels stand in for names.
        self.for_visitors = False

    def follow_shape(self, names: Iterable[str], outline: Outline) -> None:
        """The graph has been laid out afresh, and has these observables."""
        view = self.view
        self.inputs = [n for n in names if view.is_declared(n) and not view.has_class_definition(n)]

    def secret(self) -> Secret | None:
        """What the game is hiding at the moment."""
        return None

    @abstractmethod
    def frame(self, mask: Mask) -> Json:
        """What the board shows, besides the values of observables."""

    def step(self, description: str) -> AbstractContextManager[None]:
        """One change, which the history describes in these words."""
        return self.view.change(Label(description))

    def do_event(self, name: str, value: object) -> None:
        """The mouse or a key has been used on a Scout screen, which any board may have."""
        self.model[name] = value

    def do_size(self, name: str, text: str) -> None:
        """Set a whole number that has bounds, saying what they are if it is outside them."""
        parameter = self.model.param[name]
        low, high, size = parameter.bounds[0], parameter.bounds[1] or _LARGEST_SIZE, None
        with suppress(ValueError):
            size = read_number(text)
        if size is None or size != int(size) or not low <= size <= high:
            raise ValueError(f"{parameter.label} must be a whole number from {low} to {high:,}.")
        with self.step(f"{name} = {int(size)}"):  # Drawing a new secret must not hide these words.
            self.model[name] = int(size)
