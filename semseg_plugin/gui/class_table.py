"""A widget for class rules such as "3,4=5", edited as text or in a table."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtGui import QColor, QIcon, QPixmap
from qgis.PyQt.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QHeaderView,
    QLineEdit,
    QPushButton,
    QSpinBox,
    QTableWidget,
    QTableWidgetItem,
    QToolButton,
    QToolTip,
    QWidget,
)

from ..core.class_schemes import CLASS_SCHEMES, ClassScheme, parse_class_rules
from ..core.errors import SemsegError
from ..runtime.translation import tr, translate
from ..tools.parameters import ClassTable

Rules = Mapping[int, tuple[int, ...]]


def format_class_rules(rules: Rules) -> str:
    sources: dict[tuple[int, ...], list[int]] = {}
    for code, targets in sorted(rules.items()):
        sources.setdefault(targets, []).append(code)
    return "; ".join(f"{_join_codes(codes, ',')}={_join_codes(targets, '|')}" for targets, codes in sources.items())


def _join_codes(codes: Any, separator: str) -> str:
    return separator.join(map(str, codes))


class ClassTableEdit(QWidget):
    changed = pyqtSignal()

    def __init__(self, title: str, parameter_name: str) -> None:
        super().__init__()
        self._title, self._name = title, parameter_name
        self._line_edit = QLineEdit(placeholderText=tr("For example: {rules}", rules="3,4=5; 64=1"))
        self._line_edit.textChanged.connect(self.changed)
        button = QToolButton(text=tr("Table…"))
        button.clicked.connect(self._open_table)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._line_edit)
        layout.addWidget(button)

    def get_value(self) -> str:
        return self._line_edit.text()

    def set_value(self, value: Any) -> None:
        is_text = isinstance(value, str) or not value
        self._line_edit.setText(
            (value or "") if is_text else format_class_rules(ClassTable(self._title, name=self._name).parse(value))
        )

    def _open_table(self) -> None:
        try:
            dialog = ClassTableDialog(parse_class_rules(self.get_value()), self)
        except SemsegError as error:
            position = self.mapToGlobal(self.rect().bottomLeft())
            QToolTip.showText(position, Qt.convertFromPlainText(error.message.render(translate)), self)
            return
        dialog.setWindowTitle(self._title)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.accepted.connect(lambda: self._line_edit.setText(format_class_rules(dialog.get_rules())))
        dialog.open()


class ClassTableDialog(QDialog):
    """A row for each class of a scheme, and for any other code that has a rule."""

    def __init__(self, rules: Rules, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.source_scheme, self.target_scheme = QComboBox(), QComboBox()
        self.table = QTableWidget(0, 2)
        self.table.setHorizontalHeaderLabels([tr("Class"), tr("New class")])
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().hide()
        self.table.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self._codes: list[int] = []
        self._added_codes: set[int] = set()
        for combo in (self.source_scheme, self.target_scheme):
            for name, scheme in CLASS_SCHEMES.items():
                combo.addItem(scheme.title, name)
            combo.currentIndexChanged.connect(lambda: self._populate_table(self.get_rules()))
        code, add_button = QSpinBox(maximum=255, value=64), QPushButton(tr("Add this code"), autoDefault=False)
        add_button.clicked.connect(lambda: self.add_code(code.value()))
        self.convert = QPushButton(tr("Add the standard rules between these schemes"), autoDefault=False)
        self.convert.clicked.connect(self._apply_scheme_conversion)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        button_row = QHBoxLayout()
        for widget in (code, add_button, buttons):
            button_row.addWidget(widget)
        layout = QFormLayout(self)
        layout.addRow(tr("Source class scheme"), self.source_scheme)
        layout.addRow(tr("Target class scheme"), self.target_scheme)
        layout.addRow(self.convert)
        layout.addRow(self.table)
        layout.addRow(button_row)
        self.resize(520, 560)
        self._populate_table(rules)

    def get_rules(self) -> Rules:
        selected_targets = {code: self.table.cellWidget(row, 1).currentData() for row, code in enumerate(self._codes)}
        return parse_class_rules(";".join(f"{code}={targets}" for code, targets in selected_targets.items() if targets))

    def add_code(self, code: int) -> None:
        """Add `code` as a source and as a target class."""
        self._added_codes.add(code)
        self._populate_table(self.get_rules())
        self.table.scrollToItem(self.table.item(self._codes.index(code), 0))

    def _get_schemes(self) -> list[ClassScheme]:
        return [CLASS_SCHEMES[combo.currentData()] for combo in (self.source_scheme, self.target_scheme)]

    def _apply_scheme_conversion(self) -> None:
        source, target = self._get_schemes()
        results = {code: source.translate_code(code, target) for code in source.classes}
        self._populate_table({code: (result,) for code, result in results.items() if result != code})

    def _populate_table(self, rules: Rules) -> None:
        source, target = self._get_schemes()
        self.convert.setEnabled(source is not target)
        self._codes = sorted({*source.classes, *rules, *self._added_codes})
        results = sorted({*((code,) for code in (*target.classes, *self._added_codes)), *rules.values()})
        self.table.setRowCount(0)
        self.table.setRowCount(len(self._codes))
        for row, code in enumerate(self._codes):
            self.table.setItem(
                row, 0, QTableWidgetItem(create_swatch(source.get_class(code).colour), _format_label(source, code))
            )
            combo = QComboBox()
            combo.addItem(tr("Unchanged"), "")
            for codes in results:
                label = " | ".join(_format_label(target, target_code) for target_code in codes)
                combo.addItem(create_swatch(target.get_class(codes[0]).colour), label, _join_codes(codes, "|"))
            combo.setCurrentIndex(combo.findData(_join_codes(rules.get(code, ()), "|")))
            self.table.setCellWidget(row, 1, combo)


def _format_label(scheme: ClassScheme, code: int) -> str:
    return f"{code} {translate(scheme.classes[code][0])}" if code in scheme.classes else str(code)


def create_swatch(colour: str) -> QIcon:
    pixmap = QPixmap(12, 12)
    pixmap.fill(QColor(colour))
    return QIcon(pixmap)
