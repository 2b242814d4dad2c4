"""Compilation of numba kernels, and their execution in thread pools.

Kernels release the GIL and run in Python threads. numba's parallel mode compiles several times more slowly, and its
thread pools conflict with torch's.
"""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache
from typing import Any, cast

import numba
import numpy as np


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` on first use, and cache the machine code on disk."""
    return cast("Function", numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def inline_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Inline `function` into its calling kernels. Define it in their file: numba's cache tracks only that file."""
    return cast("Function", numba.njit(inline="always", error_model="numpy")(function))


def get_thread_count() -> int:
    """Return `SEMSEG_THREADS` if it is set, otherwise the number of cores available to this process."""
    return int(os.environ.get("SEMSEG_THREADS") or vars(numba.config)["NUMBA_DEFAULT_NUM_THREADS"])


@cache
def _get_thread_pool(thread_count: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(thread_count, "semseg")


def map_in_threads[Item, Result](function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Like `map`, in the calling thread and the idle threads of one shared pool.

    Calls may be nested: the caller waits only for the pool's tasks that have started, so it cannot deadlock.
    """
    pending = deque(enumerate(items))
    results: list[Any] = [None] * len(pending)

    def run_pending_items() -> None:
        try:
            while True:
                try:
                    index, item = pending.popleft()
                except IndexError:
                    return
                results[index] = function(item)
        finally:
            pending.clear()  # after an exception, the other threads start no further item

    # A cancelled task stays in the pool's queue until a thread is idle, so it must not keep the arrays alive.
    thread_count, futures, runners = get_thread_count(), [], [run_pending_items]
    try:
        for _ in range(min(thread_count, len(pending)) - 1):
            futures.append(_get_thread_pool(thread_count).submit(_call_first, runners))
        run_pending_items()
    finally:
        started = [future for future in futures if not future.cancel()]
        wait(started)
        runners.clear()
    for future in started:
        future.result()
    return results


def _call_first(functions: list[Callable[[], None]]) -> None:
    functions[0]()


def map_concurrently[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], concurrency: int
) -> Iterator[Result]:
    """Like `map`, with `concurrency` short items in progress, and only their results in memory."""
    if concurrency == 1:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(concurrency) as pool:
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) == concurrency:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)


def run_in_slices(function: Callable[..., Any], count: int, *arguments: Any, min_slice_size: int = 8192) -> None:
    """Call `function(start, stop, *arguments)` in parallel on slices that cover `range(count)`."""
    slice_size = max(min_slice_size, -(-count // (4 * get_thread_count())))
    if count <= slice_size:
        function(0, count, *arguments)
    else:
        map_in_threads(
            lambda start: function(start, min(start + slice_size, count), *arguments), range(0, count, slice_size)
        )


def compute_in_slices(function: Callable[[slice], np.ndarray], count: int, slice_size: int = 1 << 17) -> np.ndarray:
    """Return `function(slice(count))`, computed in parallel on slices whose temporary arrays stay in the CPU cache."""
    if count <= slice_size:
        return function(slice(count))
    sample = function(slice(1))
    result = np.empty((count, *sample.shape[1:]), sample.dtype)

    def compute_slice(start: int) -> None:
        rows = slice(start, min(start + slice_size, count))
        result[rows] = function(rows)

    map_in_threads(compute_slice, range(0, count, slice_size))
    return result


def take_rows(array: np.ndarray, indices: np.ndarray) -> np.ndarray:
    """Return `array[indices]` for (n,) integer `indices`. `take` copies rows several times faster than indexing."""
    return compute_in_slices(lambda rows: array.take(indices[rows], axis=0), len(indices))
