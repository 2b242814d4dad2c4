"""A combo box of known files, with a button that browses for another."""

from __future__ import annotations

from qgis.PyQt.QtCore import pyqtSignal
from qgis.PyQt.QtWidgets import QComboBox, QHBoxLayout, QToolButton, QWidget


class ComboPicker(QWidget):
    """The value is the current item's data. The first item, `empty_label`, has no value."""

    changed = pyqtSignal()

    def __init__(self, empty_label: str = "", browse_tooltip: str = "") -> None:
        super().__init__()
        self.combo = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.combo.addItem(empty_label, "")
        self.combo.currentIndexChanged.connect(self.changed)
        self.browse_button = QToolButton(text="…", toolTip=browse_tooltip)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.combo, 1)
        layout.addWidget(self.browse_button)

    def get_value(self) -> str | None:
        return self.combo.currentData() or None

    def select_item(self, data: str, label: str) -> None:
        """Select the item with `data`, after adding it as `label` if there is none."""
        if self.combo.findData(data) < 0:
            self.combo.addItem(label, data)
        self.combo.setCurrentIndex(self.combo.findData(data))
