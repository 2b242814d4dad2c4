"""How many tasks run at once, and their progress, errors and cancellation."""

import sys
import threading
import time

import pytest

from semseg_plugin.core import memory
from semseg_plugin.core.errors import Cancelled, SemsegError
from semseg_plugin.core.progress import Progress
from semseg_plugin.engine.pipeline import concurrency
from semseg_plugin.engine.pipeline.block_processor import BlockProcessor, BlockRequirements
from semseg_plugin.engine.pipeline.executors import Executor
from tests.clouds import RecordingListener

TIMEOUT_SECONDS = 30


@pytest.mark.parametrize(
    ("thread_count", "gigabytes", "device", "expected"),
    [(2, 64, "", 1), (2, 64, "GPU", 2), (16, 64, "", 4), (16, 16, "", 2), (16, 8, "", 1), (128, 512, "GPU", 8)],
)
def test_concurrency_follows_the_cores_and_the_memory(thread_count, gigabytes, device, expected, monkeypatch):
    monkeypatch.setenv("SEMSEG_THREADS", str(thread_count))
    monkeypatch.setattr(concurrency, "get_memory_limit", lambda: gigabytes * 2**30)
    processors = [BlockProcessor(None, BlockRequirements(), device=device)]
    assert concurrency.get_concurrency(processors) == expected
    assert Executor(expected).get_inner_concurrency(20, processors) == (2 if device else 1)


@pytest.mark.skipif(sys.platform == "win32", reason="control groups are a feature of Linux")
@pytest.mark.parametrize(
    ("line", "path"), [("0::", "job/memory.max"), ("4:memory:", "memory/job/memory.limit_in_bytes")]
)
def test_the_limit_of_an_enclosing_control_group_counts(line, path, tmp_path, monkeypatch):
    (tmp_path / "list").write_text(f"{line}/job/step\n")
    (tmp_path / path).parent.mkdir(parents=True)
    (tmp_path / path).write_text("123456\n")
    (tmp_path / "memory.max").write_text("max\n")
    monkeypatch.setattr(memory, "_CGROUP_LIST", tmp_path / "list")
    monkeypatch.setattr(memory, "_CGROUP_ROOT", tmp_path)
    assert memory.get_memory_limit() == 123_456


def test_progress_is_the_weighted_sum_of_the_finished_work():
    barrier, log = threading.Barrier(2, timeout=TIMEOUT_SECONDS), RecordingListener()

    def run_half(progress):
        progress.create_subrange(0, 0.5).advance(0.5)
        barrier.wait()
        fraction = log.fractions[-1]
        barrier.wait()
        return fraction

    results = concurrency.run_concurrently([run_half] * 2, [1, 3], 4, Progress(log).create_subrange(0.2, 1))
    assert results == pytest.approx([0.4, 0.4])
    assert log.fractions == sorted(log.fractions) and log.fractions[-1] == pytest.approx(1)


@pytest.mark.parametrize("error", [SemsegError("A tile is damaged."), KeyboardInterrupt()])
def test_an_error_in_a_later_task_cancels_the_running_and_the_pending_ones(error):
    has_started, events = threading.Event(), []

    def wait_for_cancellation(progress):
        has_started.set()
        deadline = time.monotonic() + TIMEOUT_SECONDS
        with pytest.raises(Cancelled):
            while time.monotonic() < deadline:
                progress.create_subrange(0, 1).raise_if_cancelled()
                time.sleep(0.01)
        events.append("cancelled")

    def raise_error(_):
        has_started.wait(TIMEOUT_SECONDS)
        raise error

    tasks = [wait_for_cancellation, raise_error, wait_for_cancellation, lambda _: events.append("started")]
    with pytest.raises(type(error)):
        concurrency.run_concurrently(tasks, [1] * 4, 2, Progress())
    assert set(events) == {"cancelled"}
