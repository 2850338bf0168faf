"""Why a window or a figure is missing from the picture, or looks wrong in it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain, islice
from operator import attrgetter
from typing import Any

from definitive._engine.node import Node
from definitive._engine.order import reachable
from definitive._notations.eden import DISPLAY, unsupported
from definitive._notations.screen.figures import Pen
from definitive._notations.screen.panes import MOST_PANES, NONSENSE, Pane, Scene, panes_of
from definitive._notations.screen.render import has_a_screen
from definitive._notations.screen.svg import colour
from definitive._notations.screen.terms import has_gap
from definitive._notations.screen.windows import ATTRIBUTES, DONALD
from definitive._workspace import Workspace
from definitive.values import UNDEFINED, Failure
from definitive.values._kinds import weight
from definitive.values._text import brief

_MOST_NOTES, _MOST_NAMES = 8, 4
_COLOUR_NAME = re.compile(r"[\w# ]{1,40}")
# In items of figures. The picture has no room for more.
_MOST_CHECKED = 500_000


def undrawn(graph: Workspace) -> list[str]:
    """A sentence about each of the first few windows and figures that are not drawn properly."""
    if not has_a_screen(graph):
        return []
    scene = Scene(graph)
    found = (*islice(_windows(graph, scene), _MOST_NOTES + 1), *_figures(graph, scene))
    notes = list(dict.fromkeys(found))
    return notes[:_MOST_NOTES] + ["Others are not drawn either."] * (len(notes) > _MOST_NOTES)


def _windows(graph: Workspace, scene: Scene) -> Iterator[str]:
    for display, name in scene.displays.items():
        node = graph.node(name)
        # In a model with no Scout, `screen` is a name like any other.
        if not name or not (graph.given(DISPLAY + display) or _comes_of_scout(node)):
            continue
        if not isinstance(node.value, list):
            yield _note(f"The display {name}", node, f"it is {brief(node.value, 40)}")
        for window in scene.windows(display):
            own = _node_of(graph, window)
            what = f"The window {own.name}" if own and own is not node else f"A window of {name}"
            try:
                panes = panes_of(window)
            except NONSENSE as fault:
                yield _note(what, own or node, str(fault))
            else:
                yield from (
                    f"{what} {oddity}." for pane in panes[:1] for oddity in _odd(pane, scene)
                )


def _comes_of_scout(node: Node) -> bool:
    items = node.value[:MOST_PANES] if isinstance(node.value, list) else []
    behind = chain([node], reachable([node], attrgetter("sources")))
    return any(type(item) is list and len(item) == len(ATTRIBUTES) + 1 for item in items) or any(
        each.definition is not None and each.definition.notation == "scout" for each in behind
    )


def _odd(pane: Pane, scene: Scene) -> Iterator[str]:
    """What makes a window that is drawn look wrong."""
    window = pane.window
    for name in ("bgcolor", "fgcolor", "bdcolor"):
        if window[name] and not colour(window[name], ""):
            it = window[name] if _COLOUR_NAME.fullmatch(window[name]) else "what it is given"
            yield f"has its default {name}, because {it} is not a known colour"
    if window["type"] == DONALD and scene.figures and window["pict"] not in scene.figures:
        known, wanted = ", ".join(islice(scene.figures, _MOST_NAMES)), brief(window["pict"], 40)
        yield f"is empty, because there are figures in {known} but none in {wanted}"


def _node_of(graph: Workspace, window: Any) -> Node | None:
    is_named = isinstance(window, list) and window and isinstance(window[-1], str)
    return graph.nodes.get(window[-1]) if is_named else None


def _figures(graph: Workspace, scene: Scene) -> Iterator[str]:
    room, count, pen = float(_MOST_CHECKED), 0, Pen("", "", lambda z: z)
    for node in (graph.node(name) for names in scene.figures.values() for name in names):
        room -= weight(node.value, room)
        if room < 0 or count > _MOST_NOTES:
            return
        try:
            if node.definition or node.value is not UNDEFINED:
                pen.check(node.value)
        except NONSENSE:
            count += 1
            yield _note(f"The figure {node.name}", node, f"it is {brief(node.value, 40)}")


def _note(what: str, node: Node, otherwise: str) -> str:
    if isinstance(node.value, Failure):
        return f"{what} is not drawn, because the definition of {node.value.origin} fails."
    behind = [node, *reachable([node], _lacking)] if has_gap(node.value) else []
    names = [n.name for n in behind if n.value is UNDEFINED and not _lacking(n)]
    if not names:
        return f"{what} is not drawn: {otherwise}."
    listed = ", ".join(names[:_MOST_NAMES]) + " and others" * (len(names) > _MOST_NAMES)
    advice = next((words for each in behind for words in unsupported.awaited_by(each)), "")
    verb = "is" if len(names) == 1 else "are"
    return f"{what} is not drawn, because {listed} {verb} undefined. {advice}".strip()


def _lacking(node: Node) -> list[Node]:
    return [source for source in node.sources if has_gap(source.value)]
