"""The features of a vector layer as a list to work through, with marks for those that are done."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from qgis.core import Qgis, QgsFeature, QgsFeatureRequest, QgsGeometry, QgsVectorLayer, QgsVectorLayerFeatureSource
from qgis.gui import QgsMapLayerComboBox
from qgis.PyQt.QtCore import QAbstractListModel, QModelIndex, QSize, Qt, pyqtSignal
from qgis.PyQt.QtWidgets import QAction, QFormLayout, QLabel, QListView, QToolBar, QWidget

from ...core.progress import Listener, Progress
from ...provider.editor_files import get_done_marks_path
from ...runtime.translation import tr
from ..background_tasks import BackgroundTaskRunner


class ReviewItem(NamedTuple):
    """`key` is a digest of the geometry, so that a mark survives a new run of the tool that made the layer."""

    key: str
    label: str
    geometry: QgsGeometry


def create_layer_selector(layer_filter: Qgis.LayerFilter, is_optional: bool) -> QgsMapLayerComboBox:
    selector = QgsMapLayerComboBox()
    selector.setFilters(layer_filter)
    selector.setSizeAdjustPolicy(QgsMapLayerComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    selector.setMinimumContentsLength(14)
    if is_optional:
        selector.setAllowEmptyLayer(True, tr("None"))
        selector.setLayer(None)
        # Otherwise the removal of the current layer would select an arbitrary other one.
        selector.model().rowsAboutToBeRemoved.connect(partial(_deselect_removed_rows, selector))
    return selector


def _deselect_removed_rows(selector: QgsMapLayerComboBox, _: QModelIndex, first: int, last: int) -> None:
    if first <= selector.currentIndex() <= last:
        selector.setLayer(None)


class ReviewList(QWidget):
    """Lists the selected features of the layer, or all of them if none is selected."""

    item_activated = pyqtSignal(object)  # with a `ReviewItem`
    changed = pyqtSignal()

    def __init__(self, actions: Sequence[QAction]) -> None:
        super().__init__()
        self.layer_selector = create_layer_selector(Qgis.LayerFilter.HasGeometry, is_optional=True)
        self.layer_selector.setToolTip(tr("Findings, low-confidence areas, or lines to step along"))
        self.reference_selector = create_layer_selector(Qgis.LayerFilter.PointCloudLayer, is_optional=True)
        self.reference_selector.setToolTip(tr("A second point cloud, shown above the section"))
        self.model, self.view, self._summary = _ReviewModel(self), QListView(uniformItemSizes=True), QLabel()
        self.view.setModel(self.model)
        self._task_runner = BackgroundTaskRunner(self)
        layout = QFormLayout(self)
        layout.setContentsMargins(4, 4, 4, 4)
        layout.addRow(tr("Layer"), self.layer_selector)
        layout.addRow(self.view)
        buttons = QToolBar(iconSize=QSize(20, 20))
        buttons.addActions(actions)
        layout.addRow(buttons, self._summary)
        layout.addRow(tr("Reference"), self.reference_selector)
        self.layer_selector.layerChanged.connect(self._load_items)
        self.layer_selector.activated.connect(self._load_items)  # choosing the layer again reads its new selection
        self.view.selectionModel().currentChanged.connect(self._activate_index)
        self.view.clicked.connect(self._activate_index)
        self.model.dataChanged.connect(self._update_summary)

    @property
    def layer(self) -> QgsVectorLayer | None:
        return self.layer_selector.currentLayer()

    def select_adjacent_item(self, direction: int, skips_done: bool = True) -> bool:
        """Activate the next (1) or previous (-1) item, and return whether there is one. Skipping wraps around."""
        items, row = self.model.items, self.view.currentIndex().row()
        rows = list(range(row + 1, len(items)) if direction > 0 else range(row - 1, -1, -1))
        if skips_done and direction > 0:
            rows = [index for index in (*rows, *range(max(row, 0))) if items[index].key not in self.model.done_keys]
        if rows:
            self.view.setCurrentIndex(self.model.index(rows[0]))
        return bool(rows)

    def mark_done(self) -> None:
        """Mark the current item as done, and go to the next one that is not."""
        if self.view.currentIndex().isValid():
            self.model.set_done(self.view.currentIndex().row(), True)
            self.select_adjacent_item(1)

    def stop(self) -> None:
        self._task_runner.cancel()

    def _load_items(self, *_: object) -> None:
        self._task_runner.cancel()
        self._set_items(None, [])
        if layer := self.layer:
            request = QgsFeatureRequest()
            if layer.selectedFeatureCount():
                request.setFilterFids(layer.selectedFeatureIds())
            self._task_runner.start(
                tr("Reading {name}", name=layer.name()),
                partial(_read_items, QgsVectorLayerFeatureSource(layer), request),
                partial(self._set_items, get_done_marks_path(layer.source())),
            )

    def _set_items(self, marks_path: Path | None, items: list[ReviewItem]) -> None:
        self.model.set_items(items, marks_path)
        self._update_summary()
        self.select_adjacent_item(1)

    def _activate_index(self, index: QModelIndex, *_: object) -> None:
        if index.isValid():
            self.item_activated.emit(self.model.items[index.row()])

    def _update_summary(self, *_: object) -> None:
        done_count, total = len(self.model.list_done_items()), len(self.model.items)
        self._summary.setText(tr("{count:,} of {total:,} done", count=done_count, total=total) if self.layer else "")
        self.changed.emit()


class _ReviewModel(QAbstractListModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.set_items([], None)

    def set_items(self, items: list[ReviewItem], marks_path: Path | None) -> None:
        """The file `marks_path` is a log with a line "+KEY" or "-KEY" for each change of a mark."""
        self.beginResetModel()
        self.items, self._marks_path = items, marks_path
        lines = marks_path.read_text().split() if marks_path and marks_path.exists() else []
        self.done_keys = {key for key, sign in {line[1:]: line[0] for line in lines}.items() if sign == "+"}
        self.endResetModel()

    def list_done_items(self) -> list[ReviewItem]:
        return [item for item in self.items if item.key in self.done_keys]

    def set_done(self, row: int, is_done: bool) -> None:
        key = self.items[row].key
        if self._marks_path:
            self._marks_path.parent.mkdir(exist_ok=True)
            with self._marks_path.open("a") as file:
                file.write(f"\n{'+' if is_done else '-'}{key}")
        (self.done_keys.add if is_done else self.done_keys.discard)(key)
        self.dataChanged.emit(self.index(row), self.index(row))

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return len(self.items)

    def flags(self, index: QModelIndex) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: QModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        item = self.items[index.row()]
        if role == Qt.ItemDataRole.CheckStateRole:
            return Qt.CheckState.Checked if item.key in self.done_keys else Qt.CheckState.Unchecked
        return item.label if role == Qt.ItemDataRole.DisplayRole else None

    def setData(self, index: QModelIndex, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        self.set_done(index.row(), Qt.CheckState(value) == Qt.CheckState.Checked)
        return True


def _read_items(
    source: QgsVectorLayerFeatureSource, request: QgsFeatureRequest, listener: Listener
) -> list[ReviewItem]:
    items = {}
    for feature in source.getFeatures(request):
        Progress(listener).raise_if_cancelled()
        if feature.hasGeometry() and not feature.geometry().isEmpty():
            key = hashlib.sha256(bytes(feature.geometry().asWkb())).hexdigest()[:24]
            items[feature.id()] = ReviewItem(key, _format_label(feature), feature.geometry())
    return [items[feature_id] for feature_id in sorted(items)]


def _format_label(feature: QgsFeature) -> str:
    """Use the fields of Check quality and of Find low-confidence areas, where the layer has them."""
    values = {name: value for name, value in feature.attributeMap().items() if isinstance(value, (str, int, float))}
    number = values.get("finding_id", values.get("rank", feature.id()))
    confidence = values.get("confidence")
    if isinstance(confidence, float):
        return f"{number}  {tr('Confidence {value:.0%}', value=confidence)}"
    return f"{number}  {values.get('description', values.get('name', ''))}"
