"""A lock that linked models cannot deadlock on, and a `with` that no interrupt can leave open."""

from __future__ import annotations

import threading
import weakref
from collections.abc import Callable, Generator
from contextlib import AbstractContextManager, nullcontext
from functools import partial, wraps
from threading import get_ident
from typing import Any, ParamSpec

from definitive.errors import DefinitiveError, _warn

P = ParamSpec("P")
# A generator that does something, yields once to the body of a `with` block, and then tidies up.
Phases = Generator[None, None, None]

SECONDS_BEFORE_WARNING = 2.0
# The lock for which each thread is waiting.
_waiting: dict[int, Lock] = {}
_deciding = threading.Lock()


def finish(phases: Phases) -> None:
    """Run the part of the generator that comes after its `yield`."""
    try:
        next(phases, None)
    except RuntimeError as error:
        # Python wraps a StopIteration that leaves a generator, but a watcher may have raised it.
        if isinstance(error.__cause__, StopIteration) and str(error).startswith("generator"):
            raise error.__cause__ from None
        raise


class _Exit:
    """`Block.__exit__`.

    An interrupt can strike just as `with` calls `__exit__`, before a line of it has run. But `with`
    drops its reference to `__exit__` even then. So each `with` is given a callable of its own, and
    a weak reference to that closes the block if it is dropped while the block is still open.
    """

    def __get__(self, block: Block | None, owner: type[Block]) -> Callable[..., None]:
        if block is None or block.entered:
            return owner.leave.__get__(block, owner)  # type: ignore[no-any-return]
        leave, entered = partial(block.leave), block.entered
        block.guard = weakref.ref(leave, lambda _: entered.pop().close() if entered else None)
        return leave


class Block:
    """As `contextlib.contextmanager` makes, but no interrupt can leave it open."""

    def __init__(self, begin: Callable[[], Phases]) -> None:
        self._begin = begin
        self.entered: list[Phases] = []
        self.guard: object = None

    def __enter__(self) -> None:
        self.entered.append(self._begin())
        next(self.entered[-1])

    def leave(self, kind: type[BaseException] | None, *_: object) -> None:
        try:
            if kind is None:
                finish(self.entered[-1])
        finally:
            self.entered[-1].close()
            del self.entered[-1]
        self.guard = None

    __exit__: Any = _Exit()


def block(function: Callable[P, Phases]) -> Callable[P, Block]:
    @wraps(function)
    def make(*arguments: P.args, **options: P.kwargs) -> Block:
        return Block(partial(function, *arguments, **options))

    return make


class Lock:
    """Two linked models, each changed by its own thread, would wait for each other for ever.

    So the thread that would close such a circle *borrows* the lock: its holder is standing still
    in a watcher, and what follows is just what would have happened had one thread done it all.
    """

    def __init__(self, can_lend: Callable[[], bool]) -> None:
        self._lock, self._can_lend = threading.RLock(), can_lend
        self.holder: int | None = None
        self._lenders: list[int | None] = []

    def take(self, me: int) -> None:
        if not self._lock.acquire(False):
            self._wait(me)
        self.holder = me

    def release(self, me: int) -> None:
        """This does no harm if `take` was stopped, or if it has been done already."""
        if self.holder == me:
            self.holder = self._lenders.pop() if self._lenders else None
        try:  # noqa: SIM105 - `suppress` is Python code, which an interrupt could stop
            self._lock.release()
        except RuntimeError:
            pass

    def held(self) -> AbstractContextManager[None]:
        return nullcontext() if self.holder == get_ident() else Block(self._holding)

    def _holding(self) -> Phases:
        me = get_ident()
        try:
            self.take(me)
            yield
        finally:
            try:
                self.release(me)
            except BaseException:
                self.release(me)
                raise

    def _wait(self, me: int) -> None:
        try:
            with _deciding:
                awaited = self
                for _ in range(len(_waiting)):
                    awaited = _waiting.get(awaited.holder or 0, awaited)
                    if awaited.holder == me:
                        return self._borrow()
                _waiting[me] = self
            if not self._lock.acquire(timeout=SECONDS_BEFORE_WARNING):
                _warn(
                    "This thread is waiting for a model that another thread is changing. If a "
                    "watcher, definition or batch there is waiting for this thread, neither can go "
                    "on: pass the thread the values that it needs, and do not wait for it there."
                )
                self._lock.acquire()
        finally:
            _waiting.pop(me, None)

    def _borrow(self) -> None:
        if not self._can_lend():
            raise DefinitiveError(
                "Two threads are each waiting for the model that the other is changing. "
                "Use a second model from a watcher, and not from a batch or a definition."
            )
        self._lenders.append(self.holder)  # `take` now makes this thread the holder.
