"""The worker: runs one tool, then exits. It never imports QGIS.

Standard input carries one line of JSON, {"tool": name, "values": {...}, "locale": "fr"}. Any further line, or the end
of the input, cancels. Standard output carries one JSON event per line; the last is "results", "failed" or "cancelled".

If the first line has no "tool", the worker serves its "session" until the end of the input. Each further line is then
a request to an `EditSession` or an `AddClassSession`, {"method": name, "arguments": {...}}, whose last event
is "results" or "failed".
"""

from __future__ import annotations

import faulthandler
import json
import os
import shutil
import signal
import sys
import tempfile
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from ..core.errors import Cancelled, SemsegError
from ..core.memory import configure_allocator
from ..core.messages import Message
from ..core.output_files import create_temporary_directory
from ..core.progress import Listener, Progress
from ..core.temporary_directories import remove_stale_directories
from ..core.torch_support import require_torch
from ..tools import TOOLS
from .commands import INTERNAL_COMMANDS
from .resources import read_translations

_MIN_PROGRESS_INCREMENT = 0.002
_ORPHAN_TIMEOUT_SECONDS = 1.0


class EventChannel(Listener):
    """Sends each listener event to QGIS."""

    def __init__(self, events: BinaryIO, locale: str) -> None:
        self.cancelled = False
        self.temporary_paths: list[Path] = []
        self._events = events
        self._translations = read_translations(locale)
        self._lock = threading.Lock()
        self._fraction = 0.0

    def send(self, event: str, **details: Any) -> None:
        line = json.dumps({"event": event, **details}, default=_to_json_value)
        with self._lock, suppress(OSError):  # QGIS has exited; `_watch_for_cancellation` handles that
            self._events.write(line.encode() + b"\n")
            self._events.flush()

    def advanced(self, fraction: float) -> None:
        if fraction >= self._fraction + _MIN_PROGRESS_INCREMENT:
            self._fraction = fraction
            self.send("advanced", fraction=fraction)

    def reset_progress(self) -> None:
        self._fraction = 0.0

    def staged(self, message: Message) -> None:
        self.send("staged", message=message)

    def logged(self, message: Message, warning: bool) -> None:
        self.send("logged", message=message, warning=warning)

    def measured(self, kind: str, values: dict[str, Any]) -> None:
        self.send("measured", kind=kind, values=values)

    def created_temporary_path(self, path: Path) -> None:
        self.temporary_paths.append(path)
        self.send("temporary_path", path=path)

    def translate(self, template: str) -> str:
        return self._translations.get(template, template)

    def is_cancelled(self) -> bool:
        return self.cancelled


def _to_json_value(value: Any) -> Any:
    if isinstance(value, Message):
        return value.to_json()
    return value.tolist() if hasattr(value, "tolist") else str(value)


def main() -> None:
    if sys.platform != "win32":
        with suppress(OSError):
            os.setpgid(0, 0)  # a new process group, so that killing it also kills its child processes
    faulthandler.enable()
    configure_allocator()
    commands, events = _redirect_standard_streams()
    job = json.loads(commands.readline())
    channel = EventChannel(events, job["locale"])
    if "tool" not in job:
        _serve_session(job["session"], commands, channel)
        os._exit(0)
    if sys.platform != "win32":
        with suppress(OSError):
            os.nice(10)  # the desktop has priority when every core is busy
    threading.Thread(target=_watch_for_cancellation, args=(commands, channel), daemon=True).start()
    _run_job(job, channel)
    os._exit(0)  # tearing down numba and torch takes longer than a small job


def _redirect_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Duplicate and redirect both pipes, so that no library or child process can read a command or write an event."""
    commands, events = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    events.write(b"\n")
    return commands, events


def _run_job(job: dict[str, Any], channel: EventChannel) -> None:
    try:
        tool = {tool.name: tool for tool in (*TOOLS, *INTERNAL_COMMANDS)}[job["tool"]]
        channel.send("results", results=tool.run(job["values"], Progress(channel)))
    except Cancelled:
        channel.send("cancelled")
    except Exception as error:
        channel.send("failed", message=_describe_error(error))


def _create_session(name: str, directory: Path, progress: Progress) -> Any:
    if name == "add-class":
        require_torch()
        from ..engine.training.add_class.session import AddClassSession

        return AddClassSession(directory, progress)
    from ..engine.editing.session import EditSession

    return EditSession(directory, progress)


def _serve_session(name: str, commands: BinaryIO, channel: EventChannel) -> None:
    """After a crash of QGIS, the requests that it has already sent are still completed."""
    remove_stale_directories(Path(tempfile.gettempdir()))
    progress, session = Progress(channel), None
    with create_temporary_directory(Path(tempfile.gettempdir()), progress) as directory:
        for request in map(json.loads, commands):
            channel.reset_progress()
            try:
                if session:
                    session.reload_if_changed()
                session = session or _create_session(name, directory, progress)
                results = getattr(session, request["method"])(**request["arguments"])
                channel.send("results", results=results, status=session.get_status())
            except Exception as error:
                channel.send("failed", message=_describe_error(error))


def _describe_error(error: Exception) -> Message:
    if isinstance(error, SemsegError):
        return error.message
    if isinstance(error, ImportError):
        return Message(
            "The engine's Python, {python}, cannot load a package: {cause}. Run Set up, under Semseg in the "
            "Processing toolbox.",
            python=sys.executable,
            cause=error,
        )
    if isinstance(error, MemoryError):
        return Message("The computer ran out of memory. Close other programs, or work on a smaller extent.")
    return Message("Internal error in Semseg. Please report this:\n{trace}", trace=traceback.format_exc())


def _watch_for_cancellation(commands: BinaryIO, channel: EventChannel) -> None:
    """Cancel on request. At end of input QGIS has exited, so delete the temporary paths and kill the process group."""
    for _ in commands:
        channel.cancelled = True
    channel.cancelled = True
    time.sleep(_ORPHAN_TIMEOUT_SECONDS)
    for path in channel.temporary_paths:
        shutil.rmtree(path, ignore_errors=True)
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(1)
