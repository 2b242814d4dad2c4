"""The list of classes: the target class, its number key, and the roles of each class in the editor."""

from __future__ import annotations

import json
from collections.abc import Iterable

from qgis.core import QgsPointCloudLayer, QgsSettings
from qgis.PyQt.QtCore import QEvent, QItemSelectionModel, QModelIndex, QPoint, QSignalBlocker, Qt, pyqtSignal
from qgis.PyQt.QtGui import QMouseEvent
from qgis.PyQt.QtWidgets import QHeaderView, QInputDialog, QMenu, QTreeWidget, QTreeWidgetItem

from ...core.class_schemes import ASPRS
from ...runtime.translation import tr, translate
from ..class_table import create_swatch
from .layer_updater import ClassStyles, get_class_renderer

NAME_COLUMN, KEY_COLUMN, SOURCE_COLUMN, VISIBLE_COLUMN, GROUND_COLUMN = range(5)
_ROLE_COLUMNS = {"source": SOURCE_COLUMN, "visible": VISIBLE_COLUMN, "ground": GROUND_COLUMN}
_KEYS_SETTING = "semseg/editor/number_keys"
_COMMON_CODES = (1, 2, 3, 4, 5, 6, 7, 9, 14, 15, 17, 18)


class ClassList(QTreeWidget):
    """The current row is the target class. A number key assigns the class with that code, until it is rebound."""

    roles_changed = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self._layer_legend: ClassStyles = {}
        self._items: dict[int, QTreeWidgetItem] = {}
        self._roles = {"source": set(range(256)), "visible": set(range(256)), "ground": set(ASPRS.terrain)}
        self.key_codes: list[int] = json.loads(QgsSettings().value(_KEYS_SETTING) or "null") or list(range(10))
        self.setHeaderLabels([tr("Class"), tr("Key"), tr("From"), tr("Show"), tr("Shade")])
        for column, text in (
            (KEY_COLUMN, tr("Ctrl and a number key binds that key to the highlighted class.")),
            (SOURCE_COLUMN, tr("Only points of the ticked classes are selected. Right-click for more.")),
            (VISIBLE_COLUMN, tr("The classes that the section shows. Hidden points are not selected.")),
            (GROUND_COLUMN, tr("The classes of the hillshade.")),
        ):
            self.headerItem().setToolTip(column, text)
        self.setRootIsDecorated(False)
        self.header().setStretchLastSection(False)
        self.header().setMinimumSectionSize(24)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(NAME_COLUMN, QHeaderView.ResizeMode.Stretch)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._show_context_menu)
        self.itemChanged.connect(self._read_check_box)
        self.set_layer(None)

    @property
    def target_code(self) -> int:
        return self.selectedItems()[0].data(NAME_COLUMN, Qt.ItemDataRole.UserRole) if self.selectedItems() else 1

    def set_target_code(self, code: int) -> None:
        self.add_codes([code])
        self.setCurrentItem(self._items[code], NAME_COLUMN)

    def get_entry(self, code: int) -> tuple[str, str]:
        """Return the name and colour of a class: those of the layer's renderer, if it has the class."""
        return self._layer_legend.get(code) or (translate(ASPRS.get_class(code).name), ASPRS.get_class(code).colour)

    def get_colour(self, code: int) -> str:
        return self.get_entry(code)[1]

    def get_roles(self) -> dict[str, list[int]]:
        """Return the arguments of `EditSession.set_class_roles`."""
        return {role: sorted(codes) for role, codes in self._roles.items()}

    def set_layer(self, layer: QgsPointCloudLayer | None) -> None:
        renderer = get_class_renderer(layer) if layer else None
        categories = renderer.categories() if renderer else []
        self._layer_legend = {item.value(): (item.label(), item.color().name()) for item in categories}
        self._populate({*_COMMON_CODES, *self._items, *(code for code in self.key_codes if code > 9)})

    def add_codes(self, codes: Iterable[int]) -> None:
        if not self._items.keys() >= set(codes):
            self._populate({*self._items, *codes})

    def bind_key(self, digit: int) -> None:
        """Make the number key `digit` assign the target class."""
        self.key_codes[digit] = self.target_code
        QgsSettings().setValue(_KEYS_SETTING, json.dumps(self.key_codes))
        self._populate(self._items)

    def set_role(self, role: str, codes: Iterable[int]) -> None:
        self._roles[role] = set(codes)
        self._populate(self._items)
        self.roles_changed.emit()

    def _populate(self, codes: Iterable[int]) -> None:
        with QSignalBlocker(self):
            for index, code in enumerate(sorted(codes)):
                if code not in self._items:
                    self._items[code] = QTreeWidgetItem()
                    self.insertTopLevelItem(index, self._items[code])
                item, (name, colour) = self._items[code], self.get_entry(code)
                item.setData(NAME_COLUMN, Qt.ItemDataRole.UserRole, code)
                item.setText(NAME_COLUMN, f"{code} {name}")
                item.setIcon(NAME_COLUMN, create_swatch(colour))
                item.setText(KEY_COLUMN, " ".join(str(key) for key in range(10) if self.key_codes[key] == code))
                for role, column in _ROLE_COLUMNS.items():
                    is_checked = code in self._roles[role]
                    item.setCheckState(column, Qt.CheckState.Checked if is_checked else Qt.CheckState.Unchecked)
        if not self.selectedItems():
            self.setCurrentItem(self._items[1])

    def _read_check_box(self, item: QTreeWidgetItem, column: int) -> None:
        code = item.data(NAME_COLUMN, Qt.ItemDataRole.UserRole)
        (codes,) = (self._roles[role] for role, role_column in _ROLE_COLUMNS.items() if role_column == column)
        (codes.add if item.checkState(column) == Qt.CheckState.Checked else codes.discard)(code)
        self.roles_changed.emit()

    def selectionCommand(self, index: QModelIndex, event: QEvent | None = None) -> QItemSelectionModel.SelectionFlag:
        """A click on a check box, or a right click, must not change the target class."""
        is_right_click = isinstance(event, QMouseEvent) and event.button() == Qt.MouseButton.RightButton
        if index.column() >= SOURCE_COLUMN or is_right_click:
            return QItemSelectionModel.SelectionFlag.NoUpdate
        return super().selectionCommand(index, event)

    def _show_context_menu(self, position: QPoint) -> None:
        menu, item = QMenu(self), self.itemAt(position)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if item:
            code = item.data(NAME_COLUMN, Qt.ItemDataRole.UserRole)
            menu.addAction(tr("Select only from this class"), lambda: self.set_role("source", [code]))
            menu.addAction(tr("Show only this class"), lambda: self.set_role("visible", [code]))
        menu.addAction(tr("Select from all classes"), lambda: self.set_role("source", range(256)))
        menu.addAction(tr("Show all classes"), lambda: self.set_role("visible", range(256)))
        menu.addSeparator()
        menu.addAction(tr("Add a class code…"), self._ask_for_code)
        menu.popup(self.viewport().mapToGlobal(position))

    def _ask_for_code(self) -> None:
        code, is_accepted = QInputDialog.getInt(self, "Semseg", tr("Class"), 64, 0, 255)
        if is_accepted:
            self.set_target_code(code)
