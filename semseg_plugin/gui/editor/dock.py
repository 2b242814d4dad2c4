"""The editor's dock: its layout and status line, and the opening and closing of a point cloud."""

from __future__ import annotations

from qgis.core import QgsPointCloudLayer, QgsProject
from qgis.gui import QgsDockWidget
from qgis.PyQt.QtCore import QSignalBlocker, Qt, QTimer
from qgis.PyQt.QtGui import QCloseEvent
from qgis.PyQt.QtWidgets import QHBoxLayout, QLabel, QSizePolicy, QSplitter, QTabWidget, QVBoxLayout, QWidget

from ...core.errors import SemsegError
from ...provider.editor_files import normalize_location
from ...runtime.translation import tr
from ..background_tasks import show_error
from ..notifications import dismiss_notification
from .controller import EditorController
from .document import EditorDocument
from .layer_updater import ClassStyles, LayerUpdater


class EditorDock(QgsDockWidget):
    def __init__(self, layer_updater: LayerUpdater) -> None:
        super().__init__(tr("Semseg editor"))
        self.setObjectName("SemsegEditorDock")
        self.document: EditorDocument | None = None
        self.controller = EditorController(self)
        self.layer_selector = self.controller.tool_bar.layer_selector
        self._layer_updater, self._is_closing = layer_updater, False
        self._create_layout()
        # A dialog must not open while QGIS is in the middle of removing a layer.
        self._layer_timer = QTimer(self, singleShot=True, interval=0)
        self._layer_timer.timeout.connect(self._open_selected_layer)
        self.layer_selector.layerChanged.connect(lambda _: self._layer_timer.start())
        self.layer_selector.activated.connect(lambda _: self._layer_timer.start())
        self.visibilityChanged.connect(lambda _: self._layer_timer.start())
        commands = self.controller.tool_bar.commands
        commands["save"].triggered.connect(lambda: self.document and self.document.save())
        commands["save_as"].triggered.connect(lambda: self.document and self.document.save(choose_file=True))
        commands["auto_assign"].toggled.connect(self._update_status)
        self.controller.class_list.itemSelectionChanged.connect(self._update_status)
        self.controller.navigator.line_changed.connect(self._update_status)
        self._update_status()

    def open_layer(self, layer: QgsPointCloudLayer | None) -> None:
        """Edit `layer`, unless the user chooses to keep editing the current one."""
        if self._is_closing or (self.document and layer and self.document.layer_id == layer.id()):
            return
        layer_id, project = layer.id() if layer else "", QgsProject.instance()
        is_removed = self.document is not None and project.mapLayer(self.document.layer_id) is None
        if self.close_document(can_cancel=not is_removed) and (layer := project.mapLayer(layer_id)):
            try:
                self.document = EditorDocument(layer, self._layer_updater, self._get_legend, self)
            except SemsegError as error:
                show_error(error)
            else:
                self._connect_document(self.document, layer)
        if self.document:
            with QSignalBlocker(self.layer_selector):
                self.layer_selector.setLayer(project.mapLayer(self.document.layer_id))
        self._update_status()

    def close_document(self, can_cancel: bool = True) -> bool:
        """Ask about unsaved edits, and return whether the point cloud was closed."""
        if self.document and not self._is_closing:
            self._is_closing = True
            try:
                if self.document.confirm_close(can_cancel):
                    self.release_document()
            finally:
                self._is_closing = False
        return self.document is None

    def stop(self) -> None:
        self.close_document(can_cancel=False)
        self._layer_timer.timeout.disconnect()
        self.controller.review.stop()
        self.controller.map.remove()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.close_document():
            super().closeEvent(event)
        else:
            event.ignore()

    def _open_selected_layer(self) -> None:
        if self.document or self.isVisible():
            self.open_layer(self.layer_selector.currentLayer())

    def _connect_document(self, document: EditorDocument, layer: QgsPointCloudLayer) -> None:
        self.controller.class_list.set_layer(layer)
        document.session.opened.connect(lambda: self.controller.set_session(document.session))
        document.session.opened.connect(lambda: dismiss_notification(normalize_location(document.session.path)))
        document.session.changed.connect(self._update_status)
        # Queued, because the signal comes from the worker's process object, which closing deletes.
        document.session.ended.connect(self._release_ended_document, Qt.ConnectionType.QueuedConnection)
        document.layer_updated.connect(self.controller.map.requester.request_image)
        document.style_changed.connect(self._apply_layer_style)

    def _apply_layer_style(self) -> None:
        if self.document:
            self.controller.class_list.set_layer(QgsProject.instance().mapLayer(self.document.layer_id))
            self.controller.redraw_views()

    def _release_ended_document(self) -> None:
        if self.document and not self.document.session.is_open:
            self.release_document()

    def release_document(self) -> None:
        """Close the point cloud without asking. Unsaved edits stay in its journal."""
        document, self.document = self.document, None
        self.controller.set_session(None)
        if document:
            document.close()
        self._update_status()

    def _get_legend(self) -> ClassStyles:
        codes = self.document.session.client.status["codes"] if self.document else ()
        return {code: self.controller.class_list.get_entry(code) for code in codes}

    def _create_layout(self) -> None:
        controller = self.controller
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.addTab(controller.class_list, tr("Classes"))
        self.tabs.addTab(controller.review, tr("Review"))
        sections, columns = QSplitter(Qt.Orientation.Vertical), QSplitter()
        for widget in (controller.reference, controller.section):
            sections.addWidget(widget)
        sections.setSizes([1000, 1000])
        for widget in (self.tabs, sections, controller.hillshade):
            columns.addWidget(widget)
            columns.setStretchFactor(columns.count() - 1, int(widget is sections))
        columns.setSizes([46 * self.fontMetrics().averageCharWidth(), 700, 280])
        self.hint, self.status = (QLabel(textFormat=Qt.TextFormat.PlainText, margin=2) for _ in range(2))
        self.hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        status_row = QHBoxLayout()
        status_row.addWidget(self.hint, 1)
        status_row.addWidget(self.status)
        self.setWidget(QWidget())
        layout = QVBoxLayout(self.widget())
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(controller.tool_bar)
        layout.addWidget(columns, 1)
        layout.addLayout(status_row)

    def _update_status(self, *_: object) -> None:
        controller, document = self.controller, self.document
        status = document.session.client.status if document and document.session.is_open else {}
        commands = controller.tool_bar.commands
        for name in ("save", "save_as", "draw_section", "select_on_map"):
            commands[name].setEnabled(bool(status))
        if document and document.is_vpc:
            commands["save_as"].setEnabled(False)
        controller.class_list.add_codes(status.get("codes", ()))
        if document is None:
            placeholder = tr("Choose a point cloud layer.")
        elif not status:
            placeholder = document.session.activity
        else:
            placeholder = tr("No points here.") if controller.navigator.line else tr("Drag a line on the map.")
        if placeholder != controller.section.placeholder:
            controller.section.placeholder = placeholder
            controller.section.update()
        self.hint.setText((document.session.activity or self._get_hint()) if document and status else "")
        self.status.setText(self._format_counts(status) if status else "")

    def _get_hint(self) -> str:
        if self.controller.tool_bar.commands["auto_assign"].isChecked():
            class_list = self.controller.class_list
            name = f"{class_list.target_code} {class_list.get_entry(class_list.target_code)[0]}"
            return tr("Every gesture assigns {name}. A number key changes the class.", name=name)
        return tr("Select, then press a number key. Shift adds, Ctrl removes, Esc clears. Arrow keys step and turn.")

    def _format_counts(self, status: dict[str, int]) -> str:
        navigator = self.controller.navigator
        text = tr(
            "Selected: {selected:,}   Unsaved: {unsaved:,}",
            selected=status["selected_count"],
            unsaved=status["unsaved_count"],
        )
        chainage = tr("Chainage: {metres:.1f} m", metres=navigator.chainage) if navigator.route else ""
        return f"{chainage}   {text}"
