"""Starts the write-back whenever a layer that shows a view is loaded or saved."""

from __future__ import annotations

import html
import os
from contextlib import suppress
from functools import partial
from pathlib import Path

from qgis.core import QgsMapLayer, QgsPointCloudLayer, QgsProject
from qgis.PyQt.QtCore import QObject, pyqtBoundSignal, pyqtSlot
from qgis.utils import iface

from ..core.errors import SemsegError
from ..core.progress import Listener
from ..core.view_state import get_state_path
from ..provider.indexes import find_indexed_output
from ..provider.output_publisher import list_point_cloud_layers
from ..provider.view_edits import find_views, get_named_path, track_index, write_back_view
from ..provider.views import VIEWS_IN_EDIT_MODE, has_untracked_edits
from ..runtime.translation import tr
from .background_tasks import BackgroundTaskRunner, show_error


class EditWatcher(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._task_runner = BackgroundTaskRunner(self)
        QgsProject.instance().layersAdded.connect(self._watch_layers)
        QgsProject.instance().layersRemoved.connect(_record_edit_mode)
        self._watch_layers(list_point_cloud_layers(QgsProject.instance()))

    def stop(self) -> None:
        """A write-back that is cancelled here starts again when its layer is next loaded."""
        QgsProject.instance().layersAdded.disconnect(self._watch_layers)
        QgsProject.instance().layersRemoved.disconnect(_record_edit_mode)
        for layer in list_point_cloud_layers(QgsProject.instance()):
            for signal in _get_edit_signals(layer):
                with suppress(TypeError):  # layers without a connection
                    signal.disconnect(self._handle_edit_signal)
        self._task_runner.cancel()

    def _watch_layers(self, layers: list[QgsMapLayer]) -> None:
        for layer in layers:
            if isinstance(layer, QgsPointCloudLayer):
                for signal in _get_edit_signals(layer):
                    signal.connect(self._handle_edit_signal)
                self._start_write_back(layer)
        _record_edit_mode()

    @pyqtSlot()
    def _handle_edit_signal(self) -> None:
        """QGIS has no signal for a save, but a save clears the undo stack, which emits `layerModified`."""
        _record_edit_mode()
        if not self.sender().isModified():
            self._start_write_back(self.sender())

    def _start_write_back(self, layer: QgsPointCloudLayer) -> None:
        if has_untracked_edits(Path(layer.source())):
            show_error(
                SemsegError(
                    "The edits of {name} are saved only in {view}, which has no state file to compare them with. "
                    "Use the layer as the input of Remap classes to write them to a file of their own.",
                    name=layer.name(),
                    view=layer.source(),
                )
            )
        source_path = Path(os.path.realpath(layer.source()))
        cloud_path = find_indexed_output(source_path) if layer.supportsEditing() else None
        if cloud_path and not get_state_path(source_path).exists():
            title = tr("Preparing {name} for editing", name=layer.name())
            self._task_runner.add_task(title, partial(track_index, source_path, cloud_path), lambda _: None)
        for view_path in find_views([layer.source()]):
            title = tr("Writing edits of {name}", name=layer.name())
            self._task_runner.add_task(title, partial(_write_back, view_path), partial(_confirm_write_back, view_path))


def _get_edit_signals(layer: QgsPointCloudLayer) -> tuple[pyqtBoundSignal, ...]:
    return layer.layerModified, layer.editingStarted, layer.editingStopped


def _record_edit_mode(*_: object) -> None:
    layers = list_point_cloud_layers(QgsProject.instance())
    paths = {Path(os.path.abspath(layer.source())) for layer in layers if layer.isEditable()}
    VIEWS_IN_EDIT_MODE.update(paths)
    VIEWS_IN_EDIT_MODE.intersection_update(paths)


def _write_back(view_path: Path, listener: Listener) -> int:
    try:
        return write_back_view(view_path, listener)
    except SemsegError as error:
        raise SemsegError(
            "The edits saved in {view} were not written back. {cause}", view=view_path, cause=error
        ) from error


def _confirm_write_back(view_path: Path, edit_count: int) -> None:
    if edit_count:
        text = tr(
            "The edited classes of {count:,} points were written to {path}.",
            count=edit_count,
            path=get_named_path(view_path),
        )
        iface.messageBar().pushSuccess("Semseg", html.escape(text))
