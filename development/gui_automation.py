"""GUI automation of the desktop, for the tests and the measurements. It runs inside QGIS."""

from __future__ import annotations

import gc
import os
import time
from collections.abc import Callable
from typing import Any

from processing.gui.AlgorithmDialog import AlgorithmDialog
from qgis.core import QgsApplication
from qgis.PyQt.QtCore import QEvent, QEventLoop, QTimer
from qgis.PyQt.QtWidgets import QPushButton
from qgis.utils import iface

# Bounds a hung run. The first use of a kernel compiles it, and Set up may download PyTorch.
_TIMEOUT_SECONDS = int(os.environ.get("SEMSEG_TEST_TIMEOUT", 900))


def wait_until(condition: Callable[[], Any]) -> Any:
    """Run the desktop's event loop until `condition()` is true, and return its value."""
    deadline = time.monotonic() + _TIMEOUT_SECONDS
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"The condition was still false after {_TIMEOUT_SECONDS} s.")
        process_events()
    return value


def process_events(milliseconds: int = 20) -> None:
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def wait_for_tasks() -> None:
    wait_until(lambda: not QgsApplication.taskManager().countActiveTasks())


def collect_garbage() -> None:
    """Process Qt's deferred deletions, which would otherwise wait until the running script returns."""
    QgsApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)


def find_notification_button() -> QPushButton | None:
    """The button of the plugin's notice in the message bar, if there is one."""
    items = [item for item in iface.messageBar().items() if item.objectName() == "SemsegNotice"]
    return items[0].findChild(QPushButton) if items else None


def find_open_dialog() -> AlgorithmDialog | None:
    return next((dialog for dialog in iface.mainWindow().findChildren(AlgorithmDialog) if dialog.isVisible()), None)


def click_run_button(dialog: AlgorithmDialog) -> dict[str, Any]:
    """Return the results once the run has ended; they are empty if it failed or was cancelled."""
    run_results: list[dict[str, Any]] = []
    dialog.algorithmFinished.connect(lambda succeeded, results: run_results.append(results if succeeded else {}))
    dialog.runButton().click()
    wait_until(dialog.runButton().isEnabled)
    return run_results[0] if run_results else {}
