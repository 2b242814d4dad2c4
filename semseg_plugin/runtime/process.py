"""A child process that is read line by line, from any thread, without an event loop."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

from qgis.PyQt.QtCore import QProcess, QProcessEnvironment

from ..core.errors import SemsegError

_POLL_INTERVAL_MS = 30
_MAX_STDERR_BYTES = 20_000


class ChildProcess:
    """`output_received` and `finished` are signals, for a caller that has an event loop."""

    def __init__(self, process: QProcess) -> None:
        self.output_received, self.finished = process.readyReadStandardOutput, process.finished
        self._process = process
        self._partial_line = b""
        self._errors = b""

    def send_line(self, line: str) -> None:
        self._process.write(line.encode() + b"\n")

    def read_lines(self) -> Iterator[str | None]:
        """Yield each line of output until the process ends, and None after each poll without output."""
        is_running = True
        while is_running:
            self._process.waitForReadyRead(_POLL_INTERVAL_MS)
            is_running = self._process.state() != QProcess.ProcessState.NotRunning
            lines = self.read_available_lines()
            yield from lines
            if not lines:
                yield None

    def read_available_lines(self) -> list[str]:
        """Return the complete lines of output so far, without waiting."""
        self._errors = (self._errors + bytes(self._process.readAllStandardError()))[-_MAX_STDERR_BYTES:]
        received = self._partial_line + bytes(self._process.readAllStandardOutput())
        *lines, self._partial_line = received.split(b"\n")
        return [line.decode(errors="replace").rstrip() for line in lines]

    @property
    def stderr_tail(self) -> str:
        """The end of what the process wrote to standard error."""
        return self._errors.decode(errors="replace").strip()

    @property
    def exit_code(self) -> int | None:
        """None if the process crashed or was killed."""
        return self._process.exitCode() if self._process.exitStatus() == QProcess.ExitStatus.NormalExit else None


@contextmanager
def start_process(
    command: Sequence[str], environment: Mapping[str, str], merge_stderr: bool = False
) -> Iterator[ChildProcess]:
    """Start `command`, and kill it with its children on exit. `merge_stderr` joins standard error to the output."""
    variables = QProcessEnvironment()
    for name, value in environment.items():
        variables.insert(name, value)
    process = QProcess()
    process.setProcessEnvironment(variables)
    if merge_stderr:
        process.setProcessChannelMode(QProcess.ProcessChannelMode.MergedChannels)
    process.start(command[0], list(command[1:]))
    if not process.waitForStarted():
        raise SemsegError("{program} could not be started: {cause}", program=command[0], cause=process.errorString())
    process_id = int(process.processId())
    try:
        yield ChildProcess(process)
    finally:
        if sys.platform != "win32":
            with suppress(OSError):  # there is a group only if the child made one, and while it has members
                os.killpg(process_id, signal.SIGKILL)
        elif process.state() != QProcess.ProcessState.NotRunning:
            QProcess.execute("taskkill", ["/F", "/T", "/PID", str(process_id)])
        process.kill()
        process.waitForFinished()
