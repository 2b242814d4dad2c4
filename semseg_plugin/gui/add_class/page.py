"""The steps of the Add class page: name the class, mark examples, check the preview, and create the layer."""

from __future__ import annotations

import html
import itertools
import os
from functools import partial
from pathlib import Path

from qgis.core import Qgis, QgsApplication, QgsGeometry, QgsPointCloudLayer, QgsProject
from qgis.gui import QgsFileWidget, QgsMapLayerComboBox
from qgis.PyQt import sip
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtGui import QHideEvent, QShowEvent
from qgis.PyQt.QtWidgets import (
    QFormLayout,
    QGroupBox,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QSpinBox,
    QToolButton,
    QVBoxLayout,
    QWidget,
)
from qgis.utils import iface

from ...core.bundled_models import BUNDLED_NETWORKS, get_bundled_model_path
from ...core.delivery_presets import get_preset_key
from ...core.errors import SemsegError
from ...core.model_card import read_model_card
from ...provider.layers import get_layer_path
from ...runtime.translation import format_file_filter, tr
from ...tools.network_tool import BUNDLED_NETWORK
from ..class_table import create_swatch
from ..model_picker import ModelPicker, add_recent_model
from .controller import AddClassController
from .mark_tool import COUNTEREXAMPLE_COLOUR, EXAMPLE_COLOUR, MarkTool

_FIRST_USER_CODE = 64
_RECOMMENDED_EXAMPLE_COUNT = 5


class AddClassPage(QScrollArea):
    def __init__(self) -> None:
        super().__init__()
        self.controller, self.tool = AddClassController(self), MarkTool(iface.mapCanvas())
        self._marks_examples = True
        content = QWidget()
        layout = QVBoxLayout(content)
        for group in (self._create_class_group(), self._create_mark_group(), self._create_output_group()):
            layout.addWidget(group)
        layout.addStretch()
        self.setWidget(content)
        self.setWidgetResizable(True)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.tool.drawn.connect(self._add_mark)
        self.tool.removal_requested.connect(self.controller.remove_mark)
        for signal in (self.tool.activated, self.tool.deactivated, self.controller.changed, self.name.textChanged):
            signal.connect(self._refresh)
        self.code.valueChanged.connect(self._refresh)
        self.controller.finished.connect(self._continue_with_result)
        self.cloud.layerChanged.connect(self._update_inputs)
        self.base_model.changed.connect(self._select_free_code)
        self._update_inputs()

    def stop(self) -> None:
        self.cloud.layerChanged.disconnect(self._update_inputs)
        self.controller.stop()
        self.tool.remove()

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            if isinstance(iface.activeLayer(), QgsPointCloudLayer) and not self.controller.marks:
                self.cloud.setLayer(iface.activeLayer())
            self.controller.set_active(True)
            self.name.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous() and not sip.isdeleted(self.tool):
            iface.mapCanvas().unsetMapTool(self.tool)
            self.controller.set_active(False)

    def _create_class_group(self) -> QGroupBox:
        self.cloud = QgsMapLayerComboBox()
        self.cloud.setFilters(Qgis.LayerFilter.PointCloudLayer)
        self.cloud.setSizeAdjustPolicy(QgsMapLayerComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.base_model = ModelPicker({"method": "network", "bundled_by_default": True})
        self.name = QLineEdit(placeholderText=tr("Such as Vehicle"), maxLength=100)
        self.code = QSpinBox(minimum=3, maximum=255, value=_FIRST_USER_CODE, toolTip=tr("Class code"))
        self._class_group = QGroupBox(tr("1. Name the class"))
        form = QFormLayout(self._class_group)
        form.addRow(tr("Classified point cloud"), self.cloud)
        form.addRow(tr("Base model"), self.base_model)
        form.addRow(tr("Name and code"), _create_row(self.name, self.code))
        return self._class_group

    def _create_mark_group(self) -> QGroupBox:
        self.example_button = QPushButton(create_swatch(EXAMPLE_COLOUR), tr("Example"), checkable=True)
        self.counterexample_button = QPushButton(
            create_swatch(COUNTEREXAMPLE_COLOUR), tr("Counter-example"), checkable=True
        )
        self.example_button.clicked.connect(partial(self._toggle_tool, True))
        self.counterexample_button.clicked.connect(partial(self._toggle_tool, False))
        icon, controller = QgsApplication.getThemeIcon, self.controller
        self.undo_button = QToolButton(icon=icon("/mActionUndo.svg"), toolTip=tr("Remove the last mark"))
        self.undo_button.clicked.connect(lambda: controller.set_marks(controller.marks[:-1]))
        self.clear_button = QToolButton(icon=icon("/mActionDeleteSelected.svg"), toolTip=tr("Remove all marks"))
        self.clear_button.clicked.connect(lambda: controller.set_marks([]))
        self.status = QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.busy_bar = QProgressBar(minimum=0, maximum=0, textVisible=False, maximumHeight=6)
        policy = self.busy_bar.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.busy_bar.setSizePolicy(policy)
        self._mark_group = QGroupBox(tr("2. Mark examples on the map"))
        layout = QVBoxLayout(self._mark_group)
        hint = tr("Click an object, or drag an outline around it. Right-click a mark to remove it.")
        layout.addWidget(QLabel(hint, wordWrap=True))
        row = _create_row(self.example_button, self.counterexample_button, self.undo_button, self.clear_button)
        row.setStretch(1, 1)
        layout.addLayout(row)
        layout.addWidget(self.status)
        layout.addWidget(self.busy_bar)
        return self._mark_group

    def _create_output_group(self) -> QGroupBox:
        self.model_file, self.cloud_file = QgsFileWidget(), QgsFileWidget()
        for widget, extensions in ((self.model_file, ("safetensors",)), (self.cloud_file, ("laz", "las", "vpc"))):
            widget.setStorageMode(QgsFileWidget.StorageMode.SaveFile)
            widget.setFilter(format_file_filter(extensions))
        self.create_button = QPushButton(tr("Save the model and create the layer"))
        self.create_button.clicked.connect(self._create_layer)
        group = QGroupBox(tr("3. Apply it to the whole point cloud"))
        form = QFormLayout(group)
        form.addRow(tr("Model"), self.model_file)
        form.addRow(tr("Point cloud"), self.cloud_file)
        form.addRow(self.create_button)
        return group

    def _get_model_path(self) -> Path:
        value = self.base_model.get_value() or ""
        bundled_file = BUNDLED_NETWORKS.get(value) if value else BUNDLED_NETWORK
        return get_bundled_model_path(bundled_file) if bundled_file else Path(value)

    def _update_inputs(self, *_: object) -> None:
        self.controller.set_inputs(self.cloud.currentLayer(), self._get_model_path())

    def _select_free_code(self) -> None:
        self._update_inputs()
        try:
            used_codes = {entry.code for entry in read_model_card(self._get_model_path()).classes}
        except SemsegError:
            return  # the worker reports it
        if self.code.value() in used_codes:
            self.code.setValue(min(set(range(_FIRST_USER_CODE, 256)) - used_codes, default=255))

    def _toggle_tool(self, marks_examples: bool, is_checked: bool) -> None:
        self._marks_examples = marks_examples
        (iface.mapCanvas().setMapTool if is_checked else iface.mapCanvas().unsetMapTool)(self.tool)
        self._refresh()

    def _add_mark(self, geometry: QgsGeometry) -> None:
        self.controller.add_mark(geometry, self._marks_examples)

    def _get_default_paths(self) -> tuple[Path, Path]:
        """Return new files next to the point cloud, or in the project's directory if that is not writable."""
        source = Path(get_layer_path(self.controller.layer) if self.controller.layer else "")
        is_writable = source.is_file() and os.access(source.parent, os.W_OK)
        directory = source.parent if is_writable else Path(QgsProject.instance().homePath() or Path.home())
        stem = f"{source.name.partition('.')[0]}-{get_preset_key(self.name.text()) or self.code.value()}"
        extension = "vpc" if source.suffix.lower() == ".vpc" else "laz"
        names = (stem if number == 1 else f"{stem}-{number}" for number in itertools.count(1))
        pairs = ((directory / f"{name}.safetensors", directory / f"{name}.{extension}") for name in names)
        return next(pair for pair in pairs if not any(map(os.path.exists, pair)))

    def _create_layer(self) -> None:
        paths = []
        for widget, default in zip((self.model_file, self.cloud_file), self._get_default_paths()):
            path = default.parent / (widget.filePath() or default.name)
            has_extension = f"*{path.suffix.lower()}" in widget.filter() and path.suffix
            paths.append(path if has_extension else path.with_name(path.name + default.suffix))
        iface.mapCanvas().unsetMapTool(self.tool)
        self.controller.save_and_classify(self.code.value(), self.name.text(), *paths)

    def _continue_with_result(self, model_path: Path, layer: QgsPointCloudLayer) -> None:
        """Show the new layer in place of its source, and prepare the page for a further class."""
        add_recent_model(model_path)
        if node := self.controller.layer and QgsProject.instance().layerTreeRoot().findLayer(self.controller.layer):
            node.setItemVisibilityChecked(False)
        self.cloud.setLayer(layer)
        self.base_model.set_value(model_path)
        for line_edit in (self.name, self.model_file.lineEdit(), self.cloud_file.lineEdit()):
            line_edit.clear()
        text = tr("The model {name} is saved. Select it in Classify tile for other tiles.", name=model_path.name)
        iface.messageBar().pushSuccess("Semseg", html.escape(text))

    def _refresh(self, *_: object) -> None:
        controller, is_marking = self.controller, iface.mapCanvas().mapTool() is self.tool and self.tool.isActive()
        self.example_button.setChecked(is_marking and self._marks_examples)
        self.counterexample_button.setChecked(is_marking and not self._marks_examples)
        self._class_group.setEnabled(not controller.is_saving)
        self._mark_group.setEnabled(controller.layer is not None and not controller.is_saving)
        for button in (self.undo_button, self.clear_button):
            button.setEnabled(bool(controller.marks))
        # The worker's count excludes the marks that select no points.
        example_count = controller.preview.get("example_count", sum(mark.is_example for mark in controller.marks))
        self.create_button.setEnabled(example_count > 0 and not controller.is_saving)
        self.busy_bar.setVisible(controller.is_busy)
        self.status.setText(controller.error or self._describe_state(example_count))
        for widget, path in zip((self.model_file, self.cloud_file), self._get_default_paths()):
            widget.lineEdit().setPlaceholderText(path.name if controller.layer else "")
            widget.setToolTip(html.escape(str(path)))

    def _describe_state(self, example_count: int) -> str:
        controller = self.controller
        if controller.layer is None:
            return tr("Add a point cloud to the project first.")
        if controller.is_saving:
            return tr("Classifying the point cloud…")
        counts = {"examples": example_count, "counterexamples": sum(not mark.is_example for mark in controller.marks)}
        lines = [tr("Examples: {examples}. Counter-examples: {counterexamples}.", **counts)]
        if example_count < _RECOMMENDED_EXAMPLE_COUNT:
            lines.append(tr("Mark about five examples that differ from each other."))
        if controller.preview:
            lines.append(
                tr("The preview is magenta. Mark what it misses as examples, and its errors as counter-examples.")
            )
        if controller.preview.get("is_ground"):
            lines.append(tr("The examples lie on the ground, so the class is taken from ground points."))
        if controller.preview.get("is_cropped"):
            lines.append(tr("Only the centre of the map is previewed."))
        return " ".join(lines)


def _create_row(first: QWidget, *others: QWidget) -> QHBoxLayout:
    row = QHBoxLayout()
    row.addWidget(first, 1)
    for widget in others:
        row.addWidget(widget)
    return row
