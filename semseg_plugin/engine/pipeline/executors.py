"""Executors that run a survey's tasks in this process, or on a Dask cluster with shared storage."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any

from ...core.cancellation import run_cancellable
from ...core.errors import SemsegError
from ...core.messages import redact_urls
from ...core.progress import Progress
from .block_processor import BlockProcessor
from .concurrency import get_min_concurrency, run_concurrently

WORKER_TIMEOUT_SECONDS = 20.0
"""Maximum time for which a cluster may have no worker. Dask restarts a crashed worker within seconds."""
_SCHEDULER_TIMEOUT_SECONDS = 60.0
_WORKER_POLL_INTERVAL_SECONDS = 1.0


class Executor:
    """Runs tasks in this process, `concurrency` at a time."""

    is_remote = False

    def __init__(self, concurrency: int = 1) -> None:
        self._concurrency = concurrency

    def get_inner_concurrency(self, task_count: int, processors: Sequence[BlockProcessor]) -> int:
        """Return how many blocks each of `task_count` tasks may have in progress at once."""
        return max(self._concurrency // max(task_count, 1), get_min_concurrency(processors))

    def run_tasks[Result](
        self, tasks: Sequence[Callable[[Progress], Result]], weights: Sequence[float], progress: Progress
    ) -> list[Result]:
        return run_concurrently(tasks, weights, self._concurrency, progress)


class DaskExecutor(Executor):
    """Runs tasks on Dask, which reschedules those of a lost worker."""

    is_remote = True

    def __init__(self, client: Any) -> None:
        self._client = client

    def get_inner_concurrency(self, task_count: int, processors: Sequence[BlockProcessor]) -> int:
        return get_min_concurrency(processors)  # this machine's cores and memory say nothing about a worker's

    def run_tasks[Result](
        self, tasks: Sequence[Callable[[Progress], Result]], weights: Sequence[float], progress: Progress
    ) -> list[Result]:
        futures = [self._client.submit(_run_task, task, pure=False) for task in tasks]
        results: dict[int, Any] = {}
        last_poll_time = last_worker_time = time.monotonic()
        while len(results) < len(futures):
            for index, future in enumerate(futures):
                if index not in results and future.done():
                    results[index] = future.result()
                    if isinstance(results[index], SemsegError):
                        raise results[index]
            progress.advance(sum(weights[index] for index in results) / (sum(weights) or 1))
            time.sleep(0.05)
            if time.monotonic() - last_poll_time > _WORKER_POLL_INTERVAL_SECONDS:
                last_poll_time = time.monotonic()
                if _count_workers(self._client, progress):
                    last_worker_time = last_poll_time
                elif last_poll_time - last_worker_time > WORKER_TIMEOUT_SECONDS:
                    raise SemsegError(
                        "Lost every Dask worker, and none connected within {timeout:g} s. "
                        "Start the workers and run the job again.",
                        timeout=WORKER_TIMEOUT_SECONDS,
                    )
        return [results[index] for index in range(len(futures))]


def _count_workers(client: Any, progress: Progress) -> int:
    """Raises `CancelledError`, as the client's futures do, if the scheduler is lost."""
    try:
        return len(run_cancellable([client.nthreads], progress, _SCHEDULER_TIMEOUT_SECONDS)[0])
    except (OSError, RuntimeError, AttributeError) as error:  # a closed client has no `scheduler` attribute value
        raise CancelledError from error


def _run_task[Result](task: Callable[[Progress], Result]) -> Result | SemsegError:
    try:
        return task(Progress())
    except SemsegError as error:
        return error


@contextmanager
def create_executor(scheduler: str | None, concurrency: int, progress: Progress) -> Iterator[Executor]:
    if not scheduler:
        yield Executor(concurrency)
        return
    try:
        import distributed
    except ImportError:
        raise SemsegError("A scheduler needs Dask. Install the package 'distributed'.") from None
    address = redact_urls(scheduler if "://" in scheduler else f"tcp://{scheduler}")
    try:
        connect = partial(distributed.Client, scheduler, timeout=10, set_as_default=False)
        (client,) = run_cancellable([connect], progress, _SCHEDULER_TIMEOUT_SECONDS)
    except (OSError, ValueError) as error:
        # Dask's text repeats parts of the address.
        cause = error if address.endswith(scheduler) else type(error).__name__
        raise SemsegError("Cannot reach the Dask scheduler {address}: {cause}", address=address, cause=cause) from None
    with client:
        try:
            if not (worker_count := _count_workers(client, progress)):
                raise SemsegError("The Dask scheduler {address} has no workers.", address=address)
            progress.info("Running on {count} Dask workers.", count=worker_count)
            yield DaskExecutor(client)
        except distributed.KilledWorker as error:
            raise SemsegError("A tile crashed every Dask worker that processed it: {cause}", cause=error) from error
        except (CancelledError, distributed.comm.CommClosedError) as error:
            raise SemsegError("Lost the Dask scheduler {address}. Run the job again.", address=address) from error
