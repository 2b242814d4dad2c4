"""Blocking network calls, run so that cancellation and timeouts still apply."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, wait
from typing import TypeVar

from .progress import Progress

Result = TypeVar("Result")
_POLL_INTERVAL_SECONDS = 0.1
_MAX_THREAD_COUNT = 8


def run_cancellable(
    calls: Sequence[Callable[[], Result]], progress: Progress, timeout: float = math.inf
) -> list[Result]:
    """Run `calls` concurrently, and return their results in order. Raises `TimeoutError` after `timeout` seconds.

    The threads are daemons, unlike an executor's, so an abandoned call does not delay the exit of the process.
    """
    futures: list[Future[Result]] = [Future() for _ in calls]
    thread_count, deadline = min(len(calls), _MAX_THREAD_COUNT), time.monotonic() + timeout

    def run_calls(first_index: int) -> None:
        for index in range(first_index, len(calls), thread_count):
            if futures[index].set_running_or_notify_cancel():
                try:
                    futures[index].set_result(calls[index]())
                except Exception as error:
                    futures[index].set_exception(error)

    try:
        for first_index in range(thread_count):
            threading.Thread(target=run_calls, args=(first_index,), daemon=True).start()
        while True:
            progress.raise_if_cancelled()
            done, pending = wait(futures, _POLL_INTERVAL_SECONDS, FIRST_EXCEPTION)
            for future in done:
                future.result()
            if not pending:
                return [future.result() for future in futures]
            if time.monotonic() > deadline:
                raise TimeoutError(f"no response within {timeout:g} s")
    finally:
        for future in futures:
            future.cancel()
