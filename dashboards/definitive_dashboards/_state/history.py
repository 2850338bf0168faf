"""What the page shows of a model at one moment: the last change, the history and the script."""

from __future__ import annotations

import re
from typing import Any

from definitive._model.view import (
    Node,
    Step,
    View,
    is_hidden,
    owner_of,
    same,
    text_of,
    weight,
    write_name,
)
from definitive_dashboards._display.mask import HIDDEN, Label, Mask
from definitive_dashboards._display.values import ValueFormatter
from definitive_dashboards._state.secret_history import SecretHistory

_LONGEST_TEXT = 200
# A loop in a script can make any number of events.
_FEWEST_EVENTS_KEPT = 10_000
# In items and characters: the most that the Script view shows of one observable, and of all.
_HEAVIEST_STATEMENT, _HEAVIEST_SCRIPT = 100_000, 1_000_000
# The model's advice is for whoever owns it, in Python. A visitor to a page can follow this.
_ADVICE = {
    r",? or raise model\.script\.limits\.\w+": ": the limits of this page are fixed",
    r"Pass th(?:e|at) class: load\(path, into=(\w+)\(\)\)": r"Open it on the page of that class, "
    r"which definitive serve FILE.py:\1 gives",
}


def last_change(
    view: View,
    index: dict[Node, int],
    mask: Mask,
    past: SecretHistory,
    looks: ValueFormatter,
    *,
    in_full: bool,
) -> list[list[Any]]:
    """Each thing that happened, in order: the node, what befell it, and its old and new values.

    Unless it is wanted `in_full`, what was only recomputed is left out.
    """
    # While definitions were being edited, any node may have held the secret for a moment.
    wary = bool(mask.values) and view.has_just_redefined()
    masked = mask.values
    if before := past.mask_before():
        wary, masked = True, masked | before.values
    events = []
    # What is masked must not decide which of the rest are kept.
    visible = [h for h in view.happenings() if h.node in index and h.node.name not in masked]
    for node, old, new, recomputed in visible[-(_FEWEST_EVENTS_KEPT + 2 * len(index)) :]:
        if recomputed and not in_full:
            continue
        is_same = same(old, new)
        if is_same and not recomputed:
            continue
        verdict = "set" if not recomputed else "same" if is_same else "changed"
        then = ["hidden", HIDDEN] if wary else looks.of(node, old)
        events.append([index[node], verdict, then, looks.of(node, node.value if wary else new)])
    return events


def step_in_words(step: Step, past: SecretHistory) -> str:
    if not past.tells(step):
        return text_of(step)[:_LONGEST_TEXT]
    lines = []
    for request in step.requests:
        if isinstance(request, str):
            lines.append(request if isinstance(request, Label) else HIDDEN)
        else:
            lines.append(f"{write_name(request[0])} = {HIDDEN}")
    return "\n".join(lines)[:_LONGEST_TEXT]


def script(view: View, mask: Mask) -> str:
    origins = {
        owner_of(name) for name in mask.origins if view.node(name).given or not is_hidden(name)
    }
    hidden = "".join(f"# {write_name(name)} is hidden\n" for name in sorted(origins))
    kept, left_out, room = [], [], float(_HEAVIEST_SCRIPT)
    for node in view.nodes(hidden=True):
        if node.name in origins or owner_of(node.name) != node.name:
            continue
        rule = node.written
        written = [(rule.text, rule.context) if rule else view.contents(node), *view.records(node)]
        most = min(room, _HEAVIEST_STATEMENT)
        if (size := weight(written, most)) <= most:
            kept.append(node)
            room -= size
        else:
            left_out.append(f"# {write_name(node.name)} is too long to show\n")
    return hidden + view.as_script(kept) + "".join(left_out)


def for_a_visitor(message: str | None) -> str | None:
    for advice, other in _ADVICE.items():
        message = message and re.sub(advice, other, message)
    return message
