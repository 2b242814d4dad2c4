"""The self-test: the main tools on the CPU, then the GPU in a separate process, since a faulty driver can crash it."""

from __future__ import annotations

import time
from pathlib import Path

from ..core.errors import Cancelled, SemsegError
from ..core.messages import Message
from ..core.progress import Listener, Progress
from ..tools.declaration import Results
from .client import run_in_worker
from .commands import SELF_TEST, TEST_DEVICE
from .cpu_fallback import save_fallback_reason

_DEVICE_TIMEOUT_SECONDS = 300.0


def run_self_test(python: Path, progress: Progress, fallback_reason: Message | None = None) -> Results:
    """`fallback_reason` says why the GPU cannot be used, if that is known. It is then not tested."""
    progress.start_stage("Compiling and testing the engine")
    results = run_in_worker(SELF_TEST, {}, _ForwardingListener(progress.create_subrange(0, 0.9)), python=python)
    device: str | Message = "CPU" if results["has_torch"] else Message("CPU, without PyTorch")
    if results["has_torch"] and not fallback_reason:
        try:
            device = _test_device(python, progress.create_subrange(0.9, 1))
        except SemsegError as error:
            fallback_reason = Message("The GPU failed the self-test: {cause}", cause=error)
    if fallback_reason:
        progress.warn("Networks will run on the CPU. {reason}", reason=fallback_reason)
    save_fallback_reason(python, fallback_reason)
    progress.info(
        "The self-test passed. Python: {version}. Device: {device}.", version=results["python"], device=device
    )
    return results


def _test_device(python: Path, progress: Progress) -> str:
    listener = _ForwardingListener(progress, _DEVICE_TIMEOUT_SECONDS)
    try:
        results = run_in_worker(TEST_DEVICE, {}, listener, python=python)
    except Cancelled:
        progress.raise_if_cancelled()
        raise SemsegError("It did not finish within {seconds:.0f} s.", seconds=_DEVICE_TIMEOUT_SECONDS) from None
    if not (results["is_gpu"] or listener.has_warned):
        progress.info("No NVIDIA or Apple GPU was found, so networks will run on the CPU.")
    return results["device"]


class _ForwardingListener(Listener):
    """Forwards a worker's log, maps its progress to the range of `progress`, and cancels it after `timeout` seconds."""

    def __init__(self, progress: Progress, timeout: float = float("inf")) -> None:
        self.has_warned = False
        self._progress = progress
        self._deadline = time.monotonic() + timeout

    def advanced(self, fraction: float) -> None:
        if not self.is_cancelled():
            self._progress.advance(fraction)

    def logged(self, message: Message, warning: bool) -> None:
        self.has_warned |= warning
        self._progress.listener.logged(message, warning)

    def is_cancelled(self) -> bool:
        return self._progress.listener.is_cancelled() or time.monotonic() > self._deadline
