"""The Script view: the whole model as text, less what is secret or too long."""

from __future__ import annotations

from definitive._front import View
from definitive_dashboards._display.mask import Mask

# In items and characters: the most that is shown of one observable, and of all.
_LARGEST_STATEMENT, _LARGEST_SCRIPT = 100_000, 1_000_000


def script_of(view: View, mask: Mask) -> str:
    secrets = {view.owner_of(name) for name in mask.origins if name in view or view[name].is_given}
    hidden = "".join(f"# {view.spelling(name)} is hidden\n" for name in sorted(secrets))
    kept, left_out, room = [], "", float(_LARGEST_SCRIPT)
    for name in (each.name for each in view.observables(hidden=True)):
        if name in secrets or view.owner_of(name) != name:
            continue
        most = min(room, _LARGEST_STATEMENT)
        if (size := view.statement_size(name, most)) <= most:
            kept.append(name)
            room -= size
        else:
            left_out += f"# {view.spelling(name)} is too long to show\n"
    return hidden + view.as_script(kept) + left_out
