"""Shows the points of one confusion matrix cell on the map."""

from __future__ import annotations

from functools import partial
from weakref import WeakKeyDictionary

from qgis.core import QgsCoordinateReferenceSystem, QgsPointCloudLayer, QgsProcessingUtils, QgsProject
from qgis.PyQt.QtCore import QObject

from ..core.colours import HIGHLIGHT_COLOUR
from ..core.errors import SemsegError
from ..provider.styling import apply_legend
from ..runtime.client import run_in_worker
from ..runtime.job_signals import ToolJob
from ..runtime.translation import tr, translate
from .background_tasks import BackgroundTaskRunner, TaskListener
from .runs import RunRecord

_LAYER_PROPERTY = "semseg/errors"


class ErrorMap(QObject):
    """Keeps one layer in the project. A run's misclassified points are written as COPC on first use."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.task_runner = BackgroundTaskRunner(self)
        self._error_paths: WeakKeyDictionary[RunRecord, str] = WeakKeyDictionary()

    def show_errors(self, run: RunRecord, row: int, column: int) -> None:
        if run in self._error_paths:
            self.task_runner.cancel()
            _load_error_layer(run, self._error_paths[run], row, column)
        elif run.job:
            on_success = partial(self._handle_errors_written, run, row, column)
            self.task_runner.start(tr("Finding misclassified points"), partial(_write_errors, run.job, run), on_success)

    def _handle_errors_written(self, run: RunRecord, row: int, column: int, path: str) -> None:
        self._error_paths[run] = path
        _load_error_layer(run, path, row, column)


def _write_errors(job: ToolJob, run: RunRecord, listener: TaskListener) -> str:
    path = QgsProcessingUtils.generateTempFilename("errors.copc.laz")
    inputs = {name: value for name, value in job.values.items() if name not in ("others", *job.get_output_paths())}
    run_in_worker(job.tool, {**inputs, "input": run.cloud, "errors": path}, listener)
    if listener.latest_measurements["scores"]["confusion"] != run.scores["confusion"]:
        raise SemsegError("The point clouds have changed since this run. Run Evaluate again.")
    return path


def _load_error_layer(run: RunRecord, path: str, row: int, column: int) -> None:
    project = QgsProject.instance()
    project.removeMapLayers(
        [key for key, layer in project.mapLayers().items() if layer.customProperty(_LAYER_PROPERTY)]
    )
    reference, predicted = (run.scores["codes"][index] for index in (row, column))
    names = [translate(run.scores["names"][index]) for index in (row, column)]
    options = QgsPointCloudLayer.LayerOptions()
    options.skipCrsValidation = options.skipStatisticsCalculation = True
    options.loadDefaultStyle = False
    name = tr("{reference} classified as {predicted}", reference=names[0], predicted=names[1])
    layer = QgsPointCloudLayer(path, name, "copc", options)
    if run.cloud and not layer.crs().isValid():
        layer.setCrs(QgsCoordinateReferenceSystem(run.cloud.get("crs", "")))
    layer.setCustomProperty(_LAYER_PROPERTY, True)
    layer.setSubsetString(f"Classification = {predicted} AND UserData = {reference}")
    count = tr("{count:,} points", count=run.scores["confusion"][row][column])
    apply_legend(layer, [{"code": predicted, "name": count, "colour": HIGHLIGHT_COLOUR}])
    layer.renderer().setPointSize(1.4)
    project.addMapLayer(layer, False)
    project.layerTreeRoot().insertLayer(0, layer)
