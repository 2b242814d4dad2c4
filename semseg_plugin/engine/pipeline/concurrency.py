"""Long tasks in several threads, with one progress, and one cancellation for all."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from functools import partial
from threading import Event, Lock

from ...core.memory import get_memory_limit
from ...core.progress import Progress
from ..geometry.parallel import get_thread_count
from .block_processor import BlockProcessor

_THREADS_PER_TASK, _MAX_CONCURRENCY = 4, 8
_BYTES_PER_TASK = 6_000_000_000  # three times what a task needs, which leaves the rest to QGIS and other programs
_POLL_INTERVAL_SECONDS = 0.2  # on Windows, Ctrl-C does not interrupt a wait


def get_concurrency(processors: Sequence[BlockProcessor]) -> int:
    """Return the number of blocks, batches or terrain windows to have in progress at once.

    Each has serial steps, so many cores need several, as far as memory allows.
    """
    concurrency = min(get_thread_count() // _THREADS_PER_TASK, get_memory_limit() // _BYTES_PER_TASK, _MAX_CONCURRENCY)
    return max(concurrency, get_min_concurrency(processors))


def get_min_concurrency(processors: Sequence[BlockProcessor]) -> int:
    """An accelerator works on one block while the CPU prepares another."""
    return 2 if any(processor.device for processor in processors) else 1


def run_concurrently[Result](
    tasks: Sequence[Callable[[Progress], Result]], weights: Sequence[float], concurrency: int, progress: Progress
) -> list[Result]:
    """Return the results of `tasks`, of which `concurrency` run at once. The first error cancels all the others."""
    if min(concurrency, len(tasks)) <= 1:
        return [task(task_progress) for task, task_progress in progress.iterate_items(tasks, weights)]
    fractions, total_weight, lock, abort = [0.0] * len(tasks), sum(weights) or 1.0, Lock(), Event()
    finished_weight = 0.0

    def report_fraction(index: int, fraction: float) -> None:
        nonlocal finished_weight
        with lock:
            if fraction > fractions[index]:
                finished_weight += weights[index] * (fraction - fractions[index])
                fractions[index] = fraction
                progress.advance(finished_weight / total_weight)

    def run_task(index: int) -> Result:
        task_progress = progress.create_branch(partial(report_fraction, index), abort.is_set)
        task_progress.raise_if_cancelled()
        result = tasks[index](task_progress)
        report_fraction(index, 1.0)
        return result

    with ThreadPoolExecutor(concurrency) as pool:
        try:
            futures = [pool.submit(run_task, index) for index in range(len(tasks))]
            pending = set(futures)
            while pending:
                finished, pending = wait(pending, _POLL_INTERVAL_SECONDS, FIRST_EXCEPTION)
                for future in finished:
                    future.result()
        finally:
            abort.set()
    return [future.result() for future in futures]
