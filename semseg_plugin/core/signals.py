"""Deferring Ctrl-C and SIGTERM until a job has saved its work."""

from __future__ import annotations

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

# Launchers such as `timeout` deliver one request twice: to the process and to its group.
_DUPLICATE_SECONDS = 1.0


@contextmanager
def defer_termination() -> Iterator[threading.Event]:
    """Yield an event that SIGINT or SIGTERM sets. The signal reaches its previous handler when the block ends.

    A second signal reaches it at once. Outside the main thread, which receives no signals, the event is never set.
    """
    requested = threading.Event()
    is_main_thread = threading.current_thread() is threading.main_thread()
    handlers = {
        number: signal.getsignal(number)
        for number in (signal.SIGINT, signal.SIGTERM)
        if is_main_thread and signal.getsignal(number) not in (None, signal.SIG_IGN)
    }
    pending: list[tuple[int, float]] = []

    def restore_handlers() -> None:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if pending:
            signal.raise_signal(pending.pop()[0])

    def record_signal(number: int, frame: FrameType | None) -> None:
        if not pending:
            pending.append((number, time.monotonic()))
            requested.set()
        elif time.monotonic() - pending[0][1] > _DUPLICATE_SECONDS:
            restore_handlers()

    for number in handlers:
        signal.signal(number, record_signal)
    try:
        yield requested
    finally:
        restore_handlers()
