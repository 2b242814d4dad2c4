"""Background work of the dock, run as QGIS tasks."""

from __future__ import annotations

import html
import traceback
from collections.abc import Callable
from typing import Any

from qgis.core import Qgis, QgsApplication, QgsMessageLog, QgsTask
from qgis.PyQt.QtCore import QObject
from qgis.utils import iface

from ..core.errors import Cancelled, SemsegError
from ..core.progress import Listener
from ..runtime.diagnostics import record_error
from ..runtime.translation import translate


def show_error(error: SemsegError) -> None:
    record_error(error.message)
    iface.messageBar().pushWarning("Semseg", html.escape(error.message.render(translate)))


class TaskListener(Listener):
    """`latest_measurements` holds the last values of each kind that the tool measured."""

    def __init__(self, task: QgsTask) -> None:
        self._task = task
        self.latest_measurements: dict[str, Any] = {}

    def advanced(self, fraction: float) -> None:
        self._task.setProgress(100 * fraction)

    def measured(self, kind: str, values: dict[str, Any]) -> None:
        self.latest_measurements[kind] = values

    def is_cancelled(self) -> bool:
        return self._task.isCanceled()


class BackgroundTaskRunner(QObject):
    """Runs functions as tasks of QGIS."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._running_tasks: set[_Task] = set()

    @property
    def is_running(self) -> bool:
        return any(not task.isCanceled() for task in self._running_tasks)

    def start(
        self,
        title: str,
        function: Callable[[TaskListener], Any],
        on_success: Callable[[Any], None],
        on_failure: Callable[[], None] | None = None,
    ) -> None:
        """Cancel the running tasks, then call `add_task`."""
        self.cancel()
        self.add_task(title, function, on_success, on_failure)

    def add_task(
        self,
        title: str,
        function: Callable[[TaskListener], Any],
        on_success: Callable[[Any], None],
        on_failure: Callable[[], None] | None = None,
    ) -> None:
        """Run `function` on another thread, and one of the callbacks on this one.

        `on_success` gets the result. `on_failure` is called if the task is cancelled, or after its error is shown.
        """
        task = _Task(title, function, on_success, on_failure, self._running_tasks.discard)
        self._running_tasks.add(task)
        QgsApplication.taskManager().addTask(task)

    def cancel(self) -> None:
        for task in list(self._running_tasks):
            task.cancel()


class _Task(QgsTask):
    def __init__(
        self,
        title: str,
        function: Callable[[TaskListener], Any],
        on_success: Callable[[Any], None],
        on_failure: Callable[[], None] | None,
        unregister: Callable[[_Task], None],
    ) -> None:
        super().__init__(title, QgsTask.Flag.CanCancel | QgsTask.Flag.CancelWithoutPrompt | QgsTask.Flag.Silent)
        self._function, self._on_success, self._unregister = function, on_success, unregister
        self._on_failure = on_failure
        self._result: Any = None

    def run(self) -> bool:
        try:
            self._result = self._function(TaskListener(self))
        except (SemsegError, Cancelled) as error:
            self._result = error
            return False
        except Exception as error:  # the exception hook of QGIS would open a dialog on this thread
            QgsMessageLog.logMessage(traceback.format_exc(), "Semseg", Qgis.MessageLevel.Critical)
            cause = f"{type(error).__name__}: {error}"
            self._result = SemsegError("{task} failed: {cause}", task=self.description(), cause=cause)
            return False
        return True

    def finished(self, result: bool) -> None:
        self._unregister(self)
        if result and not self.isCanceled():
            self._on_success(self._result)
            return
        if isinstance(self._result, SemsegError):
            show_error(self._result)
        if self._on_failure:
            self._on_failure()
