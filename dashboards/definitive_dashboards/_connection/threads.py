"""A thread for one page's requests, so that a slow one does not hold up the other pages."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from threading import get_ident
from time import sleep, thread_time
from typing import Any, TypeVar

import panel as pn
from panel.io.state import set_curdoc

from definitive._front import give_way

T = TypeVar("T")

# Most requests take less than this, and waiting for one is cheaper than being called back.
_SECONDS_WAITED = 0.02
# The requests, of every page, that took longer and are still running.
_slow: set[Future[Any]] = set()
# The threads whose request has used the processor for longer than `_SECONDS_UNSHARED`.
_long_running: set[int] = set()
_SECONDS_UNSHARED, _SECONDS_A_TURN = 0.01, 0.012


def _run_fairly(job: Callable[[], T]) -> T:
    """Run a job, but if it is long, only for its share of the time.

    Otherwise all the long jobs would compete for Python's global lock, and a short one would wait
    behind each of them, many times over.
    """
    rested = started = thread_time()

    def rest() -> None:
        nonlocal rested
        now = thread_time()
        if now - started > _SECONDS_UNSHARED:
            _long_running.add(get_ident())
            sleep(min(now - rested, _SECONDS_A_TURN) * 2 * (len(_long_running) - 1))
        rested = now

    give_way.set(rest)
    try:
        return job()
    finally:
        _long_running.discard(get_ident())


class RequestThread:
    def __init__(self) -> None:
        # Its thread starts with the first request, and ends when the page is dropped.
        self._executor = ThreadPoolExecutor(max_workers=1)
        self._unanswered = 0

    def submit(self, job: Callable[[], T], then: Callable[[T], None]) -> None:
        """Run `job` on the thread, and `then` with its result, here and in the order submitted."""
        future = self._executor.submit(_run_fairly, job)
        if not (_slow or self._unanswered) and wait([future], _SECONDS_WAITED).done:
            return then(future.result())
        self._unanswered += 1
        _slow.add(future)
        future.add_done_callback(partial(self._call_back, pn.state.curdoc, then))

    def _call_back(self, doc: Any, then: Callable[[T], None], future: Future[T]) -> None:
        def answer() -> None:
            self._unanswered -= 1
            with set_curdoc(doc):
                then(future.result())

        _slow.discard(future)
        with suppress(RuntimeError, AttributeError):  # The page has been closed meanwhile.
            doc.add_next_tick_callback(answer)
