"""Where each learner has got to, as their browsers report it. It is kept only in memory.

Only the server's own thread uses it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from time import monotonic
from typing import Any

from definitive import DefinitiveError
from definitive_dashboards._class import handin
from definitive_dashboards._class.handin import Attempt, hand_in_of, name_key
from definitive_dashboards._class.marks import steps_of
from definitive_dashboards._class.tallies import commonest_wrong, spread
from definitive_dashboards._display.messages import Json
from definitive_dashboards._lessons.lesson import Lesson, fingerprint

_MISSES_TO_BE_STUCK, _SECONDS_TO_BE_STUCK = 3, 5 * 60
# A page that is in sight reports every 10 seconds.
_SECONDS_TO_BE_AWAY = 60
# These bound the memory that reports can take. The second is in characters.
_MOST_LEARNERS, _MOST_KEPT_FOR_EACH = 1_000, 1_000_000
# A learner's row is one letter for each step.
NOT_STARTED, WORKING, PASSED, HELPED, STUCK = "-wphs"


@dataclass
class _Learner:
    # In the order of arrival. It stands for the name on a projector.
    number: int
    row: list[str]
    name: str = ""
    # The keys are places in the list of all steps, as `at` is.
    attempts: dict[int, Attempt] = field(default_factory=dict)
    at: int | None = None
    heard: float = 0


def _seat_of(secret: str) -> str:
    """What stands for a learner on the teacher's page. Whoever knew the id could report as them."""
    return fingerprint(secret)[:16]


def _why_stuck(attempt: Attempt | None) -> str:
    if attempt is None or attempt.done:
        return ""
    if attempt.misses >= _MISSES_TO_BE_STUCK:
        return f"{attempt.misses} failed tries"
    return f"{attempt.seconds // 60} minutes" if attempt.seconds >= _SECONDS_TO_BE_STUCK else ""


def _state_of(attempt: Attempt) -> str:
    if attempt.done:
        return HELPED if attempt.helped else PASSED
    return STUCK if _why_stuck(attempt) else WORKING


class Register:
    def __init__(self, course: Sequence[Lesson], clock: Callable[[], float] = monotonic) -> None:
        self._steps, self._clock = steps_of(course), clock
        self._places = {(each.name, s.title): n for n, (each, _, s) in enumerate(self._steps)}
        self._learners: dict[str, _Learner] = {}
        self._numbers = count(1)

    def receive(self, report: dict[str, Any]) -> bool:
        """Take a hand-in that has an `id`, and may have only the steps that have changed.

        Returns False if it is such a part, and the whole has yet to be received.
        """
        hand_in, secret = hand_in_of(report), handin.field(report, "id", "")
        if not (secret and hand_in.learner):
            raise DefinitiveError("A report needs an id and a name.")
        seat = _seat_of(secret)
        # This learner may have taken over a name under which nothing was done. Then its row goes.
        self._learners.pop(_seat_of(handin.field(report, "replaces", "")), None)
        if seat not in self._learners:
            if not report.get("whole"):
                return False
            if len(self._learners) >= _MOST_LEARNERS:
                raise DefinitiveError(f"A class has at most {_MOST_LEARNERS:,} learners.")
            row = [NOT_STARTED] * len(self._steps)
            self._learners[seat] = _Learner(next(self._numbers), row)
        learner = self._learners[seat]
        learner.name, learner.heard = hand_in.learner, self._clock()
        at = handin.field(report, "lesson", ""), handin.field(report, "step", "")
        learner.at = self._places.get(at, learner.at)
        for key, attempt in hand_in.attempts.items():
            if (place := self._places.get(key)) is not None:
                kept = sum(len(each.model) for n, each in learner.attempts.items() if n != place)
                fits = kept + len(attempt.model) <= _MOST_KEPT_FOR_EACH
                # Only marking needs `met`, and it may be of any length.
                model = attempt.model if fits else ""
                learner.attempts[place] = replace(attempt, model=model, met=frozenset())
                learner.row[place] = _state_of(attempt)
        return True

    def _names(self) -> Iterable[tuple[str, _Learner, str]]:
        """Each seat, who is in it, and their name, with a number if it is not the first such."""
        seen = Counter[str]()
        for seat, learner in self._learners.items():
            seen[key := name_key(learner.name)] += 1
            yield seat, learner, learner.name + (f" ({seen[key]})" if seen[key] > 1 else "")

    def overview(self, place: int | None) -> Json:
        """The grid, and the answers at one step: by default, that where most learners are."""
        now, everyone = self._clock(), self._learners.values()
        if place is None or not 0 <= place < len(self._steps):
            crowds = Counter(each.at for each in everyone if each.at is not None)
            place = min(crowds, key=lambda at: (-crowds[at], at), default=0)
        attempts = [each.attempts[place] for each in everyone if place in each.attempts]
        step = self._steps[place][2]
        learners = [
            {
                "seat": seat,
                "name": name,
                "number": learner.number,
                "row": "".join(learner.row),
                "at": learner.at,
                "away": now - learner.heard > _SECONDS_TO_BE_AWAY,
                "why": "" if learner.at is None else _why_stuck(learner.attempts.get(learner.at)),
            }
            for seat, learner, name in self._names()
        ]
        answers = commonest_wrong(attempts) if step.kind == "check" else spread(step, attempts)
        return {"learners": learners, "place": place, "answers": answers}

    def work(self, seat: str, place: int | None) -> Json | None:
        """One learner's model at one step, and what is known of it."""
        for each, learner, name in self._names():
            if each == seat and place is not None and (attempt := learner.attempts.get(place)):
                lesson, _, step = self._steps[place]
                return {
                    "name": name,
                    "number": learner.number,
                    "lesson": lesson.title,
                    "step": step.title,
                    "state": learner.row[place],
                    "why": _why_stuck(attempt),
                    "wrong": attempt.wrong,
                    "predicted": spread(step, [attempt]),
                    "subjects": step.subjects,
                    "model": attempt.model,
                }
        return None
