"""Where a model's own code prints."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable

from definitive.values import Failure


class Console:
    """The console when no script is running, as when an assignment in Python sets off an action."""

    # Raises if the code may not see the values of these names, as when one is a game's secret.
    vet: Callable[[Iterable[str]], None] | None = None

    # Whether a failing definition stops the script.
    strict = False

    def write(self, text: str) -> None:
        sys.stdout.write(text)

    def warn(self, text: str) -> None:
        """Report an error that stops nothing."""
        print(text, file=sys.stderr)

    def failed(self, failure: Failure) -> None:
        """An ordered definition has just failed. Raising here stops all that would follow."""
