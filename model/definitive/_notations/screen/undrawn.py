"""Why a window or a figure is missing from the picture."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any

from definitive._engine.node import Node
from definitive._engine.order import reachable
from definitive._notations.eden import left_out
from definitive._notations.screen.figures import Pen
from definitive._notations.screen.panes import NONSENSE, Scene, panes_of
from definitive._notations.screen.render import has_a_screen
from definitive._notations.screen.terms import has_gap
from definitive._notations.screen.windows import DISPLAY, MAIN
from definitive._workspace import Workspace
from definitive.values import UNDEFINED, Failure
from definitive.values._kinds import weight
from definitive.values._text import brief

_MOST_NOTES, _MOST_NAMES = 8, 4
# In items of figures. The picture has no room for more.
_MOST_CHECKED = 500_000


def undrawn(graph: Workspace) -> list[str]:
    """A sentence for each of the first few."""
    if not has_a_screen(graph):
        return []
    scene = Scene(graph)
    found = (*islice(_windows(graph, scene), _MOST_NOTES + 1), *_figures(graph, scene))
    notes = list(dict.fromkeys(found))
    return notes[:_MOST_NOTES] + ["Others are not drawn either."] * (len(notes) > _MOST_NOTES)


def _windows(graph: Workspace, scene: Scene) -> Iterator[str]:
    for display, name in scene.displays.items():
        node = graph.node(name)
        if not isinstance(node.value, list):
            # In a model with no Scout, `screen` is a name like any other.
            is_meant = graph.given(DISPLAY + display) or _is_scouts(node)
            if name and is_meant:
                yield _note(f"The display {name}", node, f"it is {brief(node.value, 40)}")
            continue
        if display == MAIN and not (_is_scouts(node) or any(map(_is_scouts, node.sources))):
            continue
        for window in scene.windows(display):
            try:
                panes_of(window)
            except NONSENSE as fault:
                own = _node_of(graph, window)
                what = f"The window {own.name}" if own and own is not node else None
                yield _note(what or f"A window of {name}", own or node, str(fault))


def _is_scouts(node: Node) -> bool:
    return node.definition is not None and node.definition.notation == "scout"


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
    advice = next((left_out.CALLS[name] for name in names if _is_left_out(name, behind)), "")
    verb = "is" if len(names) == 1 else "are"
    return f"{what} is not drawn, because {listed} {verb} undefined. {advice}".strip()


def _lacking(node: Node) -> list[Node]:
    return [source for source in node.sources if has_gap(source.value)]


def _is_left_out(name: str, readers: list[Node]) -> bool:
    return name in left_out.CALLS and any(
        name in getattr(node.definition, "called", ()) for node in readers
    )
