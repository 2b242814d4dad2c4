"""The worker and the command line as child processes, with pipes in a legacy code page."""

import json
import os
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from semseg_plugin import api, cli
from tests.clouds import read_classes

LAUNCHER = Path(cli.__file__).parent / "runtime" / "launch.py"
LEGACY_ENVIRONMENT = {**os.environ, "PYTHONUTF8": "0", "PYTHONIOENCODING": "cp1252"}
TIMEOUT_SECONDS = 120


@contextmanager
def start_worker(source, output):
    job = {"tool": "remap-classes", "values": {"input": source, "output": output, "table": "0=2"}, "locale": "zh"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, LAUNCHER], env=LEGACY_ENVIRONMENT, **pipes) as worker:
        try:
            worker.stdin.write(json.dumps(job, default=str).encode() + b"\n")
            worker.stdin.flush()
            yield worker
        finally:
            worker.kill()


def read_last_event(worker):
    return json.loads(worker.stdout.readlines()[-1])


@pytest.fixture
def blocked_worker(tmp_path):
    """A worker that has created its temporary directory, and waits for a local server that never responds."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(TIMEOUT_SECONDS)
        url = f"http://127.0.0.1:{server.getsockname()[1]}/in.copc.laz"
        with start_worker(url, tmp_path / "out.laz") as worker, server.accept()[0]:
            assert list(tmp_path.glob(".semseg-*"))
            yield worker


def test_the_worker_exchanges_non_ascii_paths(source, tmp_path):
    with start_worker(source.rename(tmp_path / "点云 é.laz"), output := tmp_path / "Łódź Ж.laz") as worker:
        event = read_last_event(worker)
    assert event["results"]["output"] == str(output) and set(read_classes(output)) == {2}


def test_a_cancelled_worker_removes_its_files(blocked_worker, tmp_path):
    blocked_worker.stdin.write(b"cancel\n")
    blocked_worker.stdin.flush()
    assert read_last_event(blocked_worker) == {"event": "cancelled"}
    assert not list(tmp_path.iterdir())


def test_the_worker_exits_when_its_parent_does(blocked_worker, tmp_path):
    blocked_worker.stdout.close()
    blocked_worker.stdin.close()
    blocked_worker.wait(TIMEOUT_SECONDS)
    assert not list(tmp_path.iterdir())


def test_the_directory_of_a_worker_is_removed_only_after_it_is_killed(blocked_worker, source, tmp_path):
    api.remap_classes(source, tmp_path / "other.laz", table="0=2")
    assert list(tmp_path.glob(".semseg-*"))
    blocked_worker.kill()
    blocked_worker.wait(TIMEOUT_SECONDS)
    api.remap_classes(source, tmp_path / "other.laz", table="0=2")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.laz", "other.laz"]


def test_the_command_line_escapes_what_the_code_page_lacks(source, tmp_path):
    command = [sys.executable, "-m", "semseg_plugin.cli", "remap-classes", source, tmp_path / "é云.laz", "--table=0=2"]
    process = subprocess.run(command, env=LEGACY_ENVIRONMENT, capture_output=True, encoding="cp1252")
    assert process.returncode == 0, process.stderr
    assert r"é\u4e91.laz" in process.stdout and set(read_classes(tmp_path / "é云.laz")) == {2}
