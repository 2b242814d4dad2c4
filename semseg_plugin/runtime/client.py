"""Running a tool in the worker, as if `Tool.run` were called here. worker.py describes the protocol."""

from __future__ import annotations

import json
import math
import os
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from qgis.core import QgsProjUtils

from ..core.errors import Cancelled, SemsegError
from ..core.messages import Message
from ..core.progress import Listener
from ..tools.declaration import Results, Tool
from .cpu_fallback import apply_cpu_fallback
from .interpreters import find_interpreter, get_clean_environment
from .network import get_job_network_variables
from .process import ChildProcess, start_process
from .translation import get_locale

# The time that a cancelled tool has to save its state and exit before it is killed.
_CANCEL_TIMEOUT_SECONDS = 0.75
# The same once a network is training: it stops after the current layer, and must then save the model.
_TRAINING_CANCEL_TIMEOUT_SECONDS = 10.0


def run_in_worker(
    tool: Tool, values: Mapping[str, Any], listener: Listener, threads: int = 0, python: Path | None = None
) -> Results:
    python = python or find_interpreter()
    values = apply_cpu_fallback(tool, values, python, listener)
    temporary_paths: list[Path] = []
    with start_worker({"tool": tool.name, "values": values}, temporary_paths, threads, python) as worker:
        return _await_results(worker, listener, temporary_paths)


@contextmanager
def start_worker(
    job: Mapping[str, Any], temporary_paths: list[Path], threads: int = 0, python: Path | None = None
) -> Iterator[ChildProcess]:
    """Start a worker on `job`. On exit, kill it and remove `temporary_paths`."""
    python = python or find_interpreter()
    environment = {**_get_engine_variables(threads), **get_clean_environment(), "PYTHONIOENCODING": "utf-8"}
    environment.update(get_job_network_variables(job["values"]))
    try:
        with start_process([str(python), str(Path(__file__).with_name("launch.py"))], environment) as worker:
            worker.send_line(json.dumps({**job, "locale": get_locale()}, default=str))
            yield worker
    finally:
        for path in temporary_paths:
            shutil.rmtree(path, ignore_errors=True) if path.is_dir() else path.unlink(missing_ok=True)


def _get_engine_variables(threads: int) -> dict[str, str]:
    variables = {"SEMSEG_PROJ_GRIDS": os.pathsep.join(QgsProjUtils.searchPaths())}
    return {**variables, "SEMSEG_THREADS": str(threads)} if threads > 0 else variables


def _await_results(worker: ChildProcess, listener: Listener, temporary_paths: list[Path]) -> Results:
    deadline, cancel_timeout = math.inf, _CANCEL_TIMEOUT_SECONDS
    for line in worker.read_lines():
        if deadline == math.inf and listener.is_cancelled():
            worker.send_line("cancel")
            deadline = time.monotonic() + cancel_timeout
        if event := parse_event(line):
            if event["event"] == "results":
                return event["results"]
            if event.get("kind") == "training_started":
                cancel_timeout = _TRAINING_CANCEL_TIMEOUT_SECONDS
            dispatch_event(event, listener, temporary_paths)
        if time.monotonic() > deadline:
            break
    if listener.is_cancelled():
        raise Cancelled
    if worker.exit_code is None:
        raise SemsegError(
            "The engine's process crashed or was killed, perhaps for lack of memory. No unfinished file was kept. "
            "{output}",
            output=worker.stderr_tail[-500:],
        )
    raise SemsegError(
        "The engine's Python ended with code {code} before the work was done. Run Set up to repair it. {output}",
        code=worker.exit_code,
        output=worker.stderr_tail.rpartition("\n")[2],
    )


def parse_event(line: str | None) -> dict[str, Any] | None:
    """Other lines are printed during interpreter startup, before the worker redirects standard output."""
    return json.loads(line) if line and line.startswith('{"event"') else None


def dispatch_event(event: dict[str, Any], listener: Listener, temporary_paths: list[Path]) -> None:
    name = event["event"]
    if name == "advanced":
        listener.advanced(event["fraction"])
    elif name == "staged":
        listener.staged(Message.from_json(event["message"]))
    elif name == "logged":
        listener.logged(Message.from_json(event["message"]), event["warning"])
    elif name == "measured":
        listener.measured(event["kind"], event["values"])
    elif name == "temporary_path":
        temporary_paths.append(Path(event["path"]))
    elif name == "cancelled":
        raise Cancelled
    elif name == "failed":
        message = Message.from_json(event["message"])
        raise SemsegError(message.template, **message.arguments)
