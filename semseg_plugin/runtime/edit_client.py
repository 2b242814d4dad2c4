"""Asynchronous requests to a worker that serves the editor. worker.py describes the protocol."""

from __future__ import annotations

import json
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from qgis.PyQt.QtCore import QObject, pyqtSignal

from ..core.errors import SemsegError
from ..core.progress import Listener
from .client import dispatch_event, parse_event, start_worker

Callback = Callable[[Any], None]


class EditClient(QObject):
    """Requests are answered in order. `status` is the result of `EditSession.get_status` after the latest one."""

    replied = pyqtSignal()
    failed = pyqtSignal(object)  # with the `SemsegError` of a request
    crashed = pyqtSignal(object)  # with a `SemsegError`

    def __init__(self, location: str, listener: Listener, parent: QObject, session: str = "editor") -> None:
        """`location` is the point cloud that will be opened, for which the worker may need a proxy.

        With the `session` "add-class", the methods are those of `AddClassSession`.
        """
        super().__init__(parent)
        self.status: dict[str, Any] = {}
        self._listener = listener
        self._callbacks: deque[tuple[Callback | None, Callback | None]] = deque()
        self._temporary_paths: list[Path] = []
        self._cleanup = ExitStack()
        job = {"session": session, "values": {"path": location}}
        self._worker = self._cleanup.enter_context(start_worker(job, self._temporary_paths))
        self._worker.output_received.connect(self._read_events)
        self._worker.finished.connect(self._handle_exit)
        self.is_running = True

    @property
    def is_idle(self) -> bool:
        return not self._callbacks

    def send_request(
        self, method: str, on_success: Callback | None = None, on_failure: Callback | None = None, /, **arguments: Any
    ) -> None:
        """Call a method of `EditSession`. `on_success` gets its result, and `on_failure` its `SemsegError`."""
        if self.is_running:
            self._callbacks.append((on_success, on_failure))
            self._worker.send_line(json.dumps({"method": method, "arguments": arguments}))

    def stop(self) -> None:
        """Kill the worker. Pending requests get no reply."""
        self.is_running = False
        self._callbacks.clear()
        self._cleanup.close()

    def _read_events(self) -> None:
        for event in filter(None, map(parse_event, self._worker.read_available_lines())):
            if not self.is_running:
                return
            try:
                dispatch_event(event, self._listener, self._temporary_paths)
            except SemsegError as error:
                _, on_failure = self._callbacks.popleft()
                self.failed.emit(error)
                self._complete_request(on_failure, error)
            if event["event"] == "results":
                self.status = event["status"]
                self._complete_request(self._callbacks.popleft()[0], event["results"])

    def _complete_request(self, callback: Callback | None, value: Any) -> None:
        if callback:
            callback(value)
        self.replied.emit()

    def _handle_exit(self, *_: object) -> None:
        if self.is_running:
            self._read_events()
            self.is_running = False
            self._callbacks.clear()
            self.crashed.emit(
                SemsegError(
                    "The editor's process has ended. Its edits are recovered when the layer is opened again. {output}",
                    output=self._worker.stderr_tail.rpartition("\n")[2],
                )
            )
