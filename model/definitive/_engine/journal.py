"""The record of a change, which is enough to reverse it; and the history of such records.

An entry is written *before* the thing that it records is done. So wherever a change is stopped,
its journal can take it back.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from definitive._engine.node import Definition, Node

# The oldest steps are dropped beyond either bound. The latest stays whatever its size.
MAX_STEPS, MAX_ENTRIES = 500, 2_000_000


class State(NamedTuple):
    """All of a node that an edit can change."""

    value: Any
    given: bool
    definition: Definition | None
    sources: tuple[Node, ...]


class OtherState(NamedTuple):
    """Something that no node holds, such as a link: what it was, and how to get and put it."""

    value: Any
    get: Callable[[], Any]
    put: Callable[[Any], None]
    # Whether it makes its change a step of the history even if it ends as it began.
    always_counts: bool = False


NO_NODE = Node("", -1)
"""The node of an entry that is about none."""


class Journal:
    """Each entry is a node and what it had: a `State` if it was edited, or just its old value.

    What no node holds is entered as an `OtherState`. The entries are kept in two parallel lists,
    since making a pair for each would take longer than most formulas take to run.
    """

    __slots__ = ("nodes", "olds")

    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self.olds: list[Any] = []

    def add(self, node: Node, old: Any) -> None:
        self.olds.append(old)
        self.nodes.append(node)

    def truncate(self, length: int) -> None:
        """An interrupt can leave half an entry, in `olds`. This drops that too."""
        del self.nodes[length:], self.olds[length:]

    def entries(self, start: int = 0) -> Iterator[tuple[Node, Any]]:
        return zip(self.nodes[start:], self.olds[start:], strict=False)


# What the user asked for: a text, or the name and value of an assignment. Those are put into
# words only if someone reads the history. They are a list if the value is to be swapped for a copy.
Request: TypeAlias = str | tuple[str, Any] | list[Any]


@dataclass(slots=True, eq=False)
class Step:
    requests: list[Request]
    # Reversing this takes the step back if it is done, and forward if it is undone.
    journal: Journal
    # How many entries there had been in the history, dropped steps included, by its end.
    total: int
    text: str | None = None


class History:
    """The steps that can be undone and redone.

    A change is final from the moment when its journal is `latest`. So each method sets `latest`,
    and all that must agree with it, in one assignment statement. An interrupt cannot split that,
    since Python raises one only at a call or a loop.
    """

    def __init__(self) -> None:
        self.steps: list[Step] = []
        # How many of the last steps have been undone.
        self.undone = 0
        self.latest = Journal()
        self.went_back = False

    def add(self, requests: list[Request], journal: Journal) -> None:
        steps, done = self.steps, len(self.steps) - self.undone
        step = Step(requests, journal, len(journal.nodes) + (steps[done - 1].total if done else 0))
        steps[done:], self.undone, self.latest, self.went_back = [step], 0, journal, False
        while len(steps) > MAX_STEPS or step.total - steps[0].total > MAX_ENTRIES:
            del steps[0]

    def next_step(self, *, back: bool) -> Step | None:
        done = len(self.steps) - self.undone
        place = done - 1 if back else done
        return self.steps[place] if 0 <= place < len(self.steps) else None

    def note_reversal(self, step: Step, journal: Journal, *, back: bool) -> None:
        """`journal` has undone the step, or redone it."""
        undone = self.undone + (1 if back else -1)
        step.journal, self.undone, self.latest, self.went_back = journal, undone, journal, back

    def restart(self, journal: Journal) -> None:
        """Drop every step, so that the model starts from where `journal` left it."""
        self.steps, self.undone, self.latest, self.went_back = [], 0, journal, False
