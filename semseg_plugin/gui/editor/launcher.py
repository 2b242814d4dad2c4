"""The part of the editor that is always loaded: it opens the dock, and watches for edits that need attention."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from qgis.core import Qgis, QgsMapLayer, QgsPointCloudLayer, QgsProject
from qgis.gui import QgsApplicationExitBlockerInterface
from qgis.PyQt import sip
from qgis.PyQt.QtCore import QObject, Qt
from qgis.utils import iface

from ...provider.editor_files import UNSAVED_LOCATIONS, get_journal_path, normalize_location
from ...provider.output_publisher import list_point_cloud_layers
from ...runtime.translation import tr
from ..notifications import show_notification
from .layer_updater import LayerUpdater, get_editable_path

if TYPE_CHECKING:
    from .dock import EditorDock


class EditorLauncher(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.dock: EditorDock | None = None
        self._layer_updater = LayerUpdater(self)
        self._exit_blocker = _ExitBlocker(self)
        iface.registerApplicationExitBlocker(self._exit_blocker)
        QgsProject.instance().layersAdded.connect(self._check_layers)
        self._check_layers(list_point_cloud_layers(QgsProject.instance()))

    def show_dock(self, layer: QgsMapLayer | None = None) -> EditorDock:
        """Open the editor on `layer`, by default the active one."""
        if self.dock is None:
            from .dock import EditorDock

            self.dock = EditorDock(self._layer_updater)
            iface.addDockWidget(Qt.DockWidgetArea.BottomDockWidgetArea, self.dock)
            iface.mainWindow().resizeDocks([self.dock], [iface.mainWindow().height() * 2 // 5], Qt.Orientation.Vertical)
        self.dock.setUserVisible(True)
        layer = layer if layer and not sip.isdeleted(layer) else iface.activeLayer()
        self.dock.open_layer(
            layer if isinstance(layer, QgsPointCloudLayer) else self.dock.layer_selector.currentLayer()
        )
        return self.dock

    def stop(self) -> None:
        if self.dock:
            self.dock.stop()
            iface.removeDockWidget(self.dock)
            self.dock.deleteLater()
        QgsProject.instance().layersAdded.disconnect(self._check_layers)
        iface.unregisterApplicationExitBlocker(self._exit_blocker)
        self._layer_updater.cancel()

    def _check_layers(self, layers: list[QgsMapLayer]) -> None:
        clouds = [layer for layer in layers if isinstance(layer, QgsPointCloudLayer)]
        if clouds and not (self.dock and self.dock.document and self.dock.document.is_saving):
            self._layer_updater.resume_updates()
        for layer in clouds:
            path = normalize_location(get_editable_path(layer))
            if get_journal_path(path).exists() and path not in UNSAVED_LOCATIONS:
                text = tr("{name} has unsaved edits from an earlier session.", name=layer.name())
                recover_edits = partial(self.show_dock, layer)
                show_notification(text, tr("Recover"), recover_edits, Qgis.MessageLevel.Warning, key=path)


class _ExitBlocker(QgsApplicationExitBlockerInterface):
    def __init__(self, launcher: EditorLauncher) -> None:
        super().__init__()
        self._launcher = launcher

    def allowExit(self) -> bool:
        return self._launcher.dock is None or self._launcher.dock.close_document()
