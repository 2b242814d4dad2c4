"""A point cloud layer that is open in a worker, and the conversion of map coordinates to the worker's metres."""

from __future__ import annotations

import html
from functools import partial
from typing import Any

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsGeometry,
    QgsPointCloudLayer,
    QgsProcessingContext,
    QgsProject,
)
from qgis.PyQt.QtCore import QObject, pyqtSignal
from qgis.PyQt.QtGui import QTransform
from qgis.utils import iface

from ...core.errors import SemsegError
from ...core.messages import Message
from ...core.progress import Listener
from ...provider.layers import get_cloud_source
from ...provider.view_edits import write_back_views
from ...runtime.edit_client import EditClient
from ...runtime.translation import tr, translate
from ..background_tasks import BackgroundTaskRunner, show_error
from .layer_updater import get_editable_path


class CloudSession(QObject):
    """Requests may be sent through `client` once `opened` is emitted. `activity` describes a long request."""

    opened = pyqtSignal()
    changed = pyqtSignal()  # of `activity` or of the client's status
    ended = pyqtSignal()  # opening the cloud failed or was cancelled, or the worker has crashed

    def __init__(self, layer: QgsPointCloudLayer, journal_path: str | None, parent: QObject) -> None:
        """Raises `SemsegError` if the tools could not read `layer` either."""
        crs_wkt = get_cloud_source(layer, QgsProcessingContext())["crs"]
        super().__init__(parent)
        self.path, self.is_open, self.activity = get_editable_path(layer), False, tr("Starting the engine")
        self._crs, self._metres_per_unit = layer.crs(), 1.0
        self._is_closed = False
        self.client = EditClient(self.path, _SessionListener(self), self)
        self.client.replied.connect(partial(self.set_activity, ""))
        self.client.failed.connect(show_error)
        self.client.crashed.connect(self._handle_crash)
        arguments = {"path": self.path, "crs": crs_wkt, "journal_path": journal_path}
        self._task_runner = BackgroundTaskRunner(self)
        self._task_runner.start(
            tr("Preparing {name} for editing", name=layer.name()),
            partial(write_back_views, [self.path]),
            partial(self._open_cloud, arguments),
            self._handle_preparation_failure,
        )

    def set_activity(self, activity: str) -> None:
        self.activity = activity
        self.changed.emit()

    def close(self) -> None:
        self.is_open, self._is_closed = False, True
        self._task_runner.cancel()
        self.client.stop()

    def to_metres(self, geometry: QgsGeometry, crs: QgsCoordinateReferenceSystem) -> QgsGeometry:
        """Return a copy of `geometry`, which is in `crs`, in the worker's metres. Raises `QgsCsException`."""
        result = QgsGeometry(geometry)
        result.transform(QgsCoordinateTransform(crs, self._crs, QgsProject.instance()))
        result.transform(QTransform.fromScale(self._metres_per_unit, self._metres_per_unit))
        return result

    def from_metres(self, geometry: QgsGeometry, crs: QgsCoordinateReferenceSystem) -> QgsGeometry:
        """The inverse of `to_metres`."""
        result = QgsGeometry(geometry)
        result.transform(QTransform.fromScale(1 / self._metres_per_unit, 1 / self._metres_per_unit))
        result.transform(QgsCoordinateTransform(self._crs, crs, QgsProject.instance()))
        return result

    def _open_cloud(self, arguments: dict[str, Any], _: None) -> None:
        self.client.send_request("open_cloud", self._handle_opened, lambda _: self.ended.emit(), **arguments)

    def _handle_preparation_failure(self) -> None:
        if not self._is_closed:  # `close` also cancels the task, and the dock may since have opened another cloud
            self.ended.emit()

    def _handle_opened(self, frame: dict[str, Any]) -> None:
        self._crs = QgsCoordinateReferenceSystem.fromWkt(frame["crs"]) if frame["crs"] else self._crs
        self._metres_per_unit, self.is_open = frame["scale"], True
        self.opened.emit()

    def _handle_crash(self, error: SemsegError) -> None:
        self.is_open = False
        show_error(error)
        self.ended.emit()


class _SessionListener(Listener):
    def __init__(self, session: CloudSession) -> None:
        self._session, self._stage = session, ""

    def staged(self, message: Message) -> None:
        self._stage = message.render(translate)
        self._session.set_activity(self._stage)

    def advanced(self, fraction: float) -> None:
        self._session.set_activity(f"{self._stage} ({fraction:.0%})")

    def logged(self, message: Message, warning: bool) -> None:
        push_message = iface.messageBar().pushWarning if warning else iface.messageBar().pushInfo
        push_message("Semseg", html.escape(message.render(translate)))
