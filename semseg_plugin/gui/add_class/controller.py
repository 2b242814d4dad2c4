"""The state of the Add class page: its marks, its worker and preview, and the run that makes the new layer."""

from __future__ import annotations

import html
from functools import partial
from pathlib import Path
from typing import Any

from processing.gui.Postprocessing import handleAlgorithmResults
from processing.tools.dataobjects import createContext
from qgis.core import (
    QgsApplication,
    QgsCoordinateTransform,
    QgsCsException,
    QgsGeometry,
    QgsPointCloudLayer,
    QgsProcessingAlgRunnerTask,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingOutputLayerDefinition,
    QgsProject,
)
from qgis.PyQt.QtCore import QObject, QTimer, pyqtSignal
from qgis.utils import iface

from ...core.errors import SemsegError
from ...core.messages import Message
from ...core.progress import Listener
from ...provider.layers import get_cloud_source
from ...runtime.edit_client import EditClient
from ...runtime.translation import translate
from ..background_tasks import show_error
from .mark_tool import Mark, MarkOverlay, to_geojson

_PREVIEW_DELAY_MS = 150


class _WarningListener(Listener):
    def logged(self, message: Message, warning: bool) -> None:
        if warning:
            iface.messageBar().pushWarning("Semseg", html.escape(message.render(translate)))


class _ErrorFeedback(QgsProcessingFeedback):
    def __init__(self) -> None:
        super().__init__()
        self.errors: list[str] = []

    def reportError(self, error: str, fatalError: bool = False) -> None:
        self.errors.append(error)


class AddClassController(QObject):
    """`preview` is the latest result of `AddClassSession.compute_preview`, and `error` that of a failed request."""

    changed = pyqtSignal()
    finished = pyqtSignal(object, object)  # with the path of the model, and the new layer

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.layer: QgsPointCloudLayer | None = None
        self.marks: list[Mark] = []
        self.preview: dict[str, Any] = {}
        self.error = ""
        self.is_saving = False
        self._canvas = iface.mapCanvas()
        self.overlay = MarkOverlay(self._canvas)
        self._model_path = Path()
        self._client: EditClient | None = None
        self._task: QgsProcessingAlgRunnerTask | None = None
        self._is_active = self._is_outdated = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._request_preview)
        self._canvas.extentsChanged.connect(self._update_view)
        self._canvas.destinationCrsChanged.connect(self._update_view)

    @property
    def is_busy(self) -> bool:
        return self.is_saving or self._timer.isActive() or bool(self._client and not self._client.is_idle)

    def set_inputs(self, layer: QgsPointCloudLayer | None, model_path: Path) -> None:
        """The marks belong to `layer`, so another one discards them."""
        if (layer, model_path) != (self.layer, self._model_path):
            marks = self.marks if layer is self.layer else []
            self._stop_worker()
            self.layer, self._model_path = layer, model_path
            self.set_marks(marks)

    def set_active(self, is_active: bool) -> None:
        """An inactive page draws nothing, and has no worker."""
        self._is_active = is_active
        if not is_active and not self.is_saving:
            self._stop_worker()
        self.set_marks(self.marks)

    def set_marks(self, marks: list[Mark]) -> None:
        self.marks, self.error = marks, ""
        if not (self._is_active and any(mark.is_example for mark in marks)):
            self._show_preview({})
        self._schedule_preview()

    def add_mark(self, geometry: QgsGeometry, is_example: bool) -> None:
        if self.layer and not self.is_saving:
            self.set_marks([*self.marks, Mark(self._to_layer_crs(geometry), is_example)])

    def remove_mark(self, area: QgsGeometry) -> None:
        """Remove the latest mark that intersects `area`."""
        if self.layer and not self.is_saving:
            area = self._to_layer_crs(area)
            latest = next((mark for mark in reversed(self.marks) if mark.geometry.intersects(area)), None)
            self.set_marks([mark for mark in self.marks if mark is not latest])

    def save_and_classify(self, code: int, name: str, model_path: Path, cloud_path: Path) -> None:
        if client := self._start_worker():
            self.is_saving = True
            on_success = partial(self._classify_layer, model_path, cloud_path)
            arguments = {"path": str(model_path), "code": code, "name": name, **self._get_geojson_marks()}
            client.send_request("save_model", on_success, self._end_saving, **arguments)
            self.changed.emit()

    def stop(self) -> None:
        self._is_active = False
        self._stop_worker()
        if self._task:
            self._task.executed.disconnect()
            self._task.cancel()
            self._task.waitForFinished(5000)  # it uses the context and the feedback of this object
        self.overlay.remove()

    def _to_layer_crs(self, geometry: QgsGeometry) -> QgsGeometry:
        """The result is null if `geometry` lies outside the domain of the layer's CRS."""
        crs, geometry = self._canvas.mapSettings().destinationCrs(), QgsGeometry(geometry)
        try:
            geometry.transform(QgsCoordinateTransform(crs, self.layer and self.layer.crs(), QgsProject.instance()))
        except QgsCsException:
            return QgsGeometry()
        return geometry

    def _get_geojson_marks(self) -> dict[str, Any]:
        return {
            name: to_geojson((mark.geometry for mark in self.marks if mark.is_example == is_example), self.layer)
            for name, is_example in (("examples", True), ("counterexamples", False))
        }

    def _start_worker(self) -> EditClient | None:
        if self._client is None:
            try:
                source = get_cloud_source(self.layer, QgsProcessingContext())
                self._client = EditClient(source["path"], _WarningListener(), self, "add-class")
            except SemsegError as error:
                self._report_error(error)
                return None
            self._client.failed.connect(self._report_error)
            self._client.crashed.connect(self._handle_crash)
            self._client.send_request(
                "open_cloud", None, self._handle_failure, source=source, model=str(self._model_path)
            )
        return self._client

    def _stop_worker(self) -> None:
        self._timer.stop()
        if self._client:
            self._client.stop()
            self._client.deleteLater()
        self._client, self.is_saving = None, self._task is not None

    def _handle_failure(self, error: SemsegError) -> None:
        self._stop_worker()
        self._report_error(error)

    def _handle_crash(self, _: SemsegError) -> None:
        self._handle_failure(
            SemsegError("The preview's process has ended, perhaps for lack of memory. Add a mark to restart it.")
        )

    def _report_error(self, error: SemsegError) -> None:
        self.error = error.message.render(translate)
        self._show_preview({})

    def _update_view(self) -> None:
        if self._is_active and not self.error:
            self._schedule_preview()

    def _schedule_preview(self) -> None:
        self.overlay.show_marks(self.marks if self._is_active else [], self.layer)
        if self._is_active and self.layer:
            self._timer.start(_PREVIEW_DELAY_MS)
        self.changed.emit()

    def _request_preview(self) -> None:
        """One request is pending at a time, so the marks made meanwhile cost one fit together."""
        self._is_outdated = self.is_saving or bool(self._client and not self._client.is_idle)
        view = self._to_layer_crs(QgsGeometry.fromRect(self._canvas.extent()))
        if not self._is_outdated and not view.isNull() and (client := self._start_worker()):
            arguments = {"view": to_geojson([view], self.layer), **self._get_geojson_marks()}
            client.send_request("compute_preview", self._receive_preview, self._retry_if_outdated, **arguments)
        self.changed.emit()

    def _receive_preview(self, preview: dict[str, Any]) -> None:
        self.error = ""
        if self._is_outdated or not preview["is_complete"]:
            self._timer.start(0)
        self._show_preview(preview if any(mark.is_example for mark in self.marks) else {})

    def _retry_if_outdated(self, _: SemsegError) -> None:
        if self._is_outdated:
            self._schedule_preview()

    def _show_preview(self, preview: dict[str, Any]) -> None:
        self.preview = preview
        self.overlay.show_preview(preview.get("predicted", ()), preview.get("marked", ()), self.layer)
        self.changed.emit()

    def _classify_layer(self, model_path: Path, cloud_path: Path, _: None) -> None:
        algorithm = QgsApplication.processingRegistry().createAlgorithmById("semseg:classifynetwork")
        output = QgsProcessingOutputLayerDefinition(str(cloud_path), QgsProject.instance())
        output.destinationName = cloud_path.stem
        parameters = {"INPUT": self.layer, "MODEL": str(model_path), "ONLY_ADDED": True, "OUTPUT": output}
        feedback = _ErrorFeedback()
        context = createContext(feedback)
        self._task = QgsProcessingAlgRunnerTask(algorithm, parameters, context, feedback)
        self._task.executed.connect(partial(self._load_result, algorithm, context, feedback, model_path))
        self._stop_worker()
        QgsApplication.taskManager().addTask(self._task)

    def _load_result(
        self, algorithm: Any, context: QgsProcessingContext, feedback: _ErrorFeedback, model_path: Path, *outcome: Any
    ) -> None:
        project, is_successful, self._task = QgsProject.instance(), outcome[0], None
        layer_ids = set(project.mapLayers())
        if is_successful:
            handleAlgorithmResults(algorithm, context, feedback)
        elif feedback.errors:
            show_error(SemsegError("{cause}", cause=feedback.errors[0]))
        self._end_saving()
        for layer_id in project.mapLayers().keys() - layer_ids:
            self.finished.emit(model_path, project.mapLayer(layer_id))

    def _end_saving(self, *_: object) -> None:
        self.is_saving = False
        self.changed.emit()
