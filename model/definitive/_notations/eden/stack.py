"""Room on Python's stack for deep calls. An EDEN call is a dozen or more of Python's."""

from __future__ import annotations

import sys
from contextlib import suppress
from threading import Lock

if sys.version_info < (3, 12):
    import ctypes

    # Here the recursion limit also keeps code in C, such as `json.loads`, from crashing, so raising
    # it would endanger every other thread. Only this thread's count of its own depth is moved.
    _leave = ctypes.PYFUNCTYPE(None)(("Py_LeaveRecursiveCall", ctypes.pythonapi))
    _enter = ctypes.PYFUNCTYPE(None, ctypes.c_char_p)(("Py_EnterRecursiveCall", ctypes.pythonapi))

    def lend_frames(frames: int) -> None:
        """Let this thread go so much deeper. A negative number takes frames back."""
        for _ in range(frames):
            _leave()
        for _ in range(-frames):
            _enter(b"")

else:
    _lock = Lock()
    _owed = 0

    def lend_frames(frames: int) -> None:
        """The limit is for Python's own frames alone, and each thread adds its share to it."""
        global _owed
        with _lock:
            _owed += frames
            # A thread that has strayed into another's share cannot lower it. The next one will.
            with suppress(RecursionError):
                sys.setrecursionlimit(sys.getrecursionlimit() + _owed)
                _owed = 0
