"""A survey on a real Dask scheduler and two workers, on loopback."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import distributed
import pytest

from semseg_plugin import api
from semseg_plugin.core.errors import SemsegError
from tests.clouds import RecordingListener, read_classes, read_tiled_classes, split_into_tiles


@pytest.fixture
def cluster(tmp_path):
    environment = {**os.environ, "PYTHONPATH": str(Path(api.__file__).parents[1]), "SEMSEG_THREADS": "1"}
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

    def start(*words):
        command = [sys.executable, "-m", "dask", *words, *local, "--scheduler-file", str(tmp_path / "scheduler.json")]
        return subprocess.Popen(command, env=environment, cwd=tmp_path, stderr=subprocess.DEVNULL)

    processes = [start("scheduler", "--port", "0"), *(start("worker", "--nthreads", "1", "--no-nanny") for _ in "ab")]
    try:
        with distributed.Client(scheduler_file=str(tmp_path / "scheduler.json"), timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
        yield json.loads((tmp_path / "scheduler.json").read_text())["address"], processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_survey_survives_a_killed_worker_and_names_a_killed_scheduler(unclassified_path, cluster, tmp_path):
    address, (scheduler, *workers) = cluster
    tiles = split_into_tiles(unclassified_path, tmp_path / "in", 3)
    api.classify_forest(unclassified_path, tmp_path / "whole.laz")
    finished_at_kill = []

    def kill_midway(_):
        finished = len(list(tmp_path.glob("out_tiles/*.laz")))
        if finished and not finished_at_kill:
            workers[0].kill()
            finished_at_kill.append(finished)
            time.sleep(0.1)
        return False

    api.classify_forest(
        tmp_path / "in", tmp_path / "out.vpc", scheduler=address, listener=(log := RecordingListener(kill_midway))
    )
    assert "2 Dask workers" in log and finished_at_kill[0] < len(tiles) and workers[0].poll() is not None
    assert (read_tiled_classes(tmp_path / "out_tiles", tiles) == read_classes(tmp_path / "whole.laz")).mean() >= 0.999
    assert not list(tmp_path.rglob(".semseg-*"))

    api.classify_network(tmp_path / "in", tmp_path / "merged.laz", scheduler=address)
    api.classify_network(unclassified_path, tmp_path / "whole.laz")
    assert api.evaluate(tmp_path / "merged.laz", tmp_path / "whole.laz")["overall_accuracy"] >= 0.999

    def kill_the_scheduler(_):
        if list(tmp_path.glob("lost_tiles/*.laz")):
            scheduler.kill()
        return False

    with pytest.raises(SemsegError, match="Lost the Dask scheduler"):
        api.classify_forest(
            tmp_path / "in", tmp_path / "lost.vpc", scheduler=address, listener=RecordingListener(kill_the_scheduler)
        )
    assert not (tmp_path / "lost.vpc").exists()
