"""What the History card and Replay show: the steps in words, and the events of the last change."""

from __future__ import annotations

from typing import Any

from definitive._front import Step, View
from definitive.values._kinds import same
from definitive_dashboards._display.mask import HIDDEN, Label, Mask
from definitive_dashboards._display.values import LONGEST_TEXT, MASKED, ValueFormatter
from definitive_dashboards._state.secret_history import SecretHistory

# A loop in a script can make any number of events, so only the last are kept.
_FEWEST_EVENTS_KEPT = 10_000


def last_change(
    view: View,
    places: dict[str, int],
    mask: Mask,
    secrets: SecretHistory,
    formatter: ValueFormatter,
    *,
    in_full: bool,
) -> list[list[Any]]:
    """Each event, in order: the place of its node, what befell it, and its old and new values.

    Unless it is wanted `in_full`, what was only recomputed is left out.
    """
    before = secrets.mask_before()
    masked = mask.values | before.values if before else mask.values
    # While definitions were being edited, any observable may have held the secret for a moment.
    shows_only_present = before or (mask.values and view.history.latest.redefines())
    # What is masked is dropped first, so that it cannot decide which of the rest are kept.
    visible = [e for e in view.history.events() if e.name in places and e.name not in masked]
    events = []
    for name, old, new, is_recomputed in visible[-(_FEWEST_EVENTS_KEPT + 2 * len(places)) :]:
        is_shown = in_full if is_recomputed else not same(old, new)
        if not is_shown:
            continue
        verdict = "set" if not is_recomputed else "same" if same(old, new) else "changed"
        observable = view[name]
        then = MASKED if shows_only_present else formatter.show_other(observable, old)
        now = formatter.show_other(observable, observable.value if shows_only_present else new)
        events.append([places[name], verdict, then, now])
    return events


def step_in_words(view: View, step: Step, secrets: SecretHistory) -> str:
    if not secrets.leaks(step):
        return view.history.text_of(step)[:LONGEST_TEXT]
    lines = []
    for request in view.history.requests_of(step):
        if isinstance(request, str):
            lines.append(request if isinstance(request, Label) else HIDDEN)
        else:
            lines.append(f"{view.spelling(request[0])} = {HIDDEN}")
    return "\n".join(lines)[:LONGEST_TEXT]
