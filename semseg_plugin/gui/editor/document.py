"""The edited point cloud: its lock and journal, saving, and the question before unsaved edits are closed."""

from __future__ import annotations

import html
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from qgis.core import QgsPointCloudLayer, QgsProcessingUtils, QgsProject
from qgis.PyQt.QtCore import QLockFile, QObject, Qt, QTimer, pyqtSignal
from qgis.PyQt.QtWidgets import QFileDialog, QMessageBox, QProgressDialog
from qgis.utils import iface

from ...core.errors import SemsegError
from ...core.source import VPC_SUFFIXES
from ...provider.editor_files import (
    SAVED_PATH_PROPERTY,
    UNSAVED_LOCATIONS,
    get_journal_path,
    get_stale_marker_path,
    normalize_location,
)
from ...provider.indexes import COPC_SUFFIX, CopcIndex
from ...provider.output_publisher import list_point_cloud_layers
from ...provider.unsaved_edits import check_unsaved_edits
from ...runtime.translation import tr
from ..background_tasks import show_error
from .layer_updater import ClassStyles, LayerUpdater, add_categories, find_layers, get_editable_path
from .session import CloudSession


class EditorDocument(QObject):
    """`get_legend` returns the classes that the layer must be able to draw after a save."""

    layer_updated = pyqtSignal()
    style_changed = pyqtSignal()

    def __init__(
        self, layer: QgsPointCloudLayer, updater: LayerUpdater, get_legend: Callable[[], ClassStyles], parent: QObject
    ) -> None:
        """Raises `SemsegError` if the layer cannot be edited."""
        super().__init__()
        self.layer_id, self.name, self.is_saving = layer.id(), layer.name(), False
        self._updater, self._get_legend, self._has_named_file = updater, get_legend, False
        self._lock = _lock_journal(get_editable_path(layer))
        try:
            self.session = CloudSession(layer, str(get_journal_path(get_editable_path(layer))), self)
        except SemsegError:
            self._lock.unlock()
            raise
        self.session.changed.connect(self._publish_unsaved_state)
        layer.rendererChanged.connect(self.style_changed)
        self.setParent(parent)

    @property
    def unsaved_count(self) -> int:
        return self.session.client.status.get("unsaved_count", 0) if self.session.is_open else 0

    @property
    def is_vpc(self) -> bool:
        return self.session.path.lower().endswith(VPC_SUFFIXES)

    def save(self, choose_file: bool = False) -> None:
        """Start saving. The user names the file for the first save, and with `choose_file`."""
        if self.is_saving or not self.session.is_open:
            return
        path = self.session.path if self.is_vpc or (self._has_named_file and not choose_file) else self._ask_for_path()
        if not path:
            return
        layers = list_point_cloud_layers(QgsProject.instance())
        try:
            check_unsaved_edits([path], {layer.source(): layer.name() for layer in layers if layer.isModified()})
            is_same_file = normalize_location(path) == normalize_location(self.session.path)
            lock = self._lock if is_same_file else _lock_journal(path)
        except SemsegError as error:
            show_error(error)
            return
        index, was_stale, self.is_saving = CopcIndex(Path(path)), get_stale_marker_path(path).exists(), True
        self._updater.release_file(path)
        self.session.client.send_request(
            "save_edits",
            partial(self._handle_saved, path, lock, index),
            partial(self._handle_save_failure, path, lock, was_stale),
            path=path,
            journal_path=str(get_journal_path(path)),
        )

    def confirm_close(self, can_cancel: bool) -> bool:
        """Ask what to do with unsaved edits, and return whether to close. Only Discard deletes the journal."""
        if self.session.is_open and not self._wait_until_idle():
            return not can_cancel
        if not self.unsaved_count:
            return True
        buttons = QMessageBox.StandardButton
        text = tr("{name} has unsaved edits of {count:,} points.", name=self.name, count=self.unsaved_count)
        dialog = QMessageBox(QMessageBox.Icon.Question, "Semseg", text, parent=iface.mainWindow())
        dialog.setTextFormat(Qt.TextFormat.PlainText)
        dialog.setStandardButtons(buttons.Save | buttons.Discard | buttons.Cancel)
        dialog.setDefaultButton(buttons.Save)
        if not can_cancel:
            dialog.button(buttons.Cancel).setText(tr("Keep for later"))
        dialog.exec()
        answer = dialog.standardButton(dialog.clickedButton())
        dialog.deleteLater()
        if answer == buttons.Discard:
            get_journal_path(self.session.path).unlink(missing_ok=True)
            return True
        if answer == buttons.Save:
            self.save()
            self._wait_until_idle()
        return not (can_cancel and self.unsaved_count)

    def close(self) -> None:
        self.session.close()
        self._lock.unlock()
        UNSAVED_LOCATIONS.clear()
        if self.is_saving:
            self._updater.resume_updates()
        self.deleteLater()

    def _publish_unsaved_state(self) -> None:
        UNSAVED_LOCATIONS.clear()
        if self.unsaved_count:
            UNSAVED_LOCATIONS[normalize_location(self.session.path)] = self.name

    def _wait_until_idle(self) -> bool:
        """Show a modal dialog until the worker has answered every request. Return False if the user cancels it."""
        client = self.session.client
        if not client.is_idle:
            dialog = QProgressDialog(tr("Waiting for the editor"), tr("Cancel"), 0, 0, iface.mainWindow())
            timer = QTimer(dialog, interval=20)
            timer.timeout.connect(lambda: client.is_idle and dialog.accept())
            timer.start()
            dialog.exec()
            timer.stop()
            dialog.deleteLater()
        return client.is_idle

    def _ask_for_path(self) -> str:
        """Propose a new name, so that the original is replaced only on request."""
        source = Path(self.session.path.partition("?")[0] if "://" in self.session.path else self.session.path)
        suffix = next((item for item in (COPC_SUFFIX, ".las") if source.name.lower().endswith(item)), ".laz")
        is_durable = source.exists() and Path(QgsProcessingUtils.tempFolder()) not in source.parents
        directory = source.parent if is_durable else Path(QgsProject.instance().homePath() or Path.home())
        stem = source.name[: -len(suffix)].removesuffix("_edited")
        dialog = QFileDialog(iface.mainWindow(), tr("Save the edited point cloud"), str(directory), "*.laz *.las")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix[1:])
        dialog.selectFile(f"{stem}_edited{suffix}")
        path = os.path.normpath(dialog.selectedFiles()[0]) if dialog.exec() else ""
        dialog.deleteLater()
        return path

    def _handle_saved(self, path: str, lock: QLockFile, index: CopcIndex, _: object) -> None:
        layer = QgsProject.instance().mapLayer(self.layer_id)
        if lock is not self._lock:
            self._lock.unlock()
            self.name = Path(path).name.removesuffix(Path(path).suffix).removesuffix(".copc")
            if layer:
                layer.setName(self.name)
                layer.setCustomProperty(SAVED_PATH_PROPERTY, path)
        self.session.path, self._lock, self._has_named_file, self.is_saving = path, lock, True, False
        for shown_layer in find_layers(path):
            add_categories(shown_layer, self._get_legend())
        self._updater.update_layers(path, index, partial(_reset_overlay, self, path))
        iface.messageBar().pushSuccess("Semseg", html.escape(tr("The edits were saved to {path}.", path=path)))

    def _handle_save_failure(self, path: str, lock: QLockFile, was_stale: bool, _: object) -> None:
        self.is_saving = False
        if lock is not self._lock:
            lock.unlock()
        if was_stale or find_layers(path):
            self._updater.update_layers(path, None, lambda: None)
        else:
            get_stale_marker_path(path).unlink(missing_ok=True)


def _reset_overlay(document: EditorDocument, path: str) -> None:
    """The document may have been closed, or saved again, while the layer was updated."""
    if document.session.is_open and document.session.path == path and not document.is_saving:
        document.session.client.send_request("reset_overlay")
        document.layer_updated.emit()


def _lock_journal(path: str) -> QLockFile:
    lock_path = get_journal_path(path).with_suffix(".lock")
    lock_path.parent.mkdir(exist_ok=True)
    lock = QLockFile(str(lock_path))
    lock.setStaleLockTime(0)  # stale only when its process has ended
    if lock.tryLock(0):
        return lock
    if lock.error() == QLockFile.LockError.LockFailedError:
        raise SemsegError("{path} is open in the editor of another QGIS window.", path=path)
    raise SemsegError("Cannot create the lock file {path}.", path=lock_path)
