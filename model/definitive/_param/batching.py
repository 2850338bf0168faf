"""Respecting param's own `batch`, `batch_call_watchers` and `discard_events`.

Param does not say when one of these is open on a model. But they hold back the watchers of a
param's attributes too. So we set an attribute of a param of our own, and see whether its watcher is
called at once. If it is not, the model's events go the same way, and param decides when they
arrive, if ever.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import param
from param.parameterized import Event, Watcher


class _Envelope(param.Parameter[Any]):
    """A param that is in no class. To set its `contents` sends them to one watcher."""

    __slots__ = ["contents"]
    # Nothing here needs param's slow search for the default of an attribute.
    __getattribute__ = object.__getattribute__

    def __init__(self, name: str, recipient: Watcher) -> None:
        super().__init__(None)
        self.contents: Any = None
        self.name, self.owner, self.watchers = name, recipient.inst, {"contents": [recipient]}


class Batching:
    """Param's batching of one model or part."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self._arrivals: list[Event] = []
        self._probe = _Envelope("@probe", self._recipient(self._arrivals.append, ("@probe",), 0))
        # What stands for each watcher in param's queue, by id. Param calls each of them only once.
        self._recipients: dict[int, Watcher] = {}

    def is_open(self) -> bool:
        self._arrivals.clear()
        self._probe.contents = None
        if self._arrivals:
            self._recipients.clear()
        return not self._arrivals

    def hand_over(self, watcher: Watcher, events: list[Event], call: Callable[..., None]) -> None:
        """Have param `call(watcher, events)` when its batch ends."""

        def unpack(*arrivals: Event) -> None:
            call(watcher, [arrival.new for arrival in arrivals])

        recipient = self._recipient(unpack, watcher.parameter_names, watcher.precedence)
        recipient = self._recipients.setdefault(id(watcher), recipient)
        for event in events:
            _Envelope(event.name, recipient).contents = event

    def _recipient(self, function: Any, names: tuple[str, ...], precedence: float) -> Watcher:
        return Watcher(
            inst=self._model,
            cls=type(self._model),
            fn=function,
            mode="args",
            onlychanged=False,
            parameter_names=names,
            what="contents",
            queued=False,
            precedence=precedence,
        )
