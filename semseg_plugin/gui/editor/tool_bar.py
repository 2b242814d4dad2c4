"""The editor's tool bar. Each action's tool tip names its key."""

from __future__ import annotations

from qgis.core import Qgis, QgsApplication
from qgis.gui import QgsDoubleSpinBox
from qgis.PyQt.QtCore import QSize
from qgis.PyQt.QtGui import QIcon
from qgis.PyQt.QtWidgets import QAction, QActionGroup, QLabel, QToolBar

from ...runtime.resources import get_icon_path
from ...runtime.translation import tr
from .key_bindings import KeyBindings
from .navigator import DEFAULT_WIDTH
from .review_list import create_layer_selector


class EditorToolBar(QToolBar):
    """`commands` has every action by name, and `selection_tools` those of `GestureTracker`."""

    def __init__(self, keys: KeyBindings) -> None:
        super().__init__(iconSize=QSize(20, 20))
        self._keys = keys
        self.commands: dict[str, QAction] = {}
        self.layer_selector = create_layer_selector(Qgis.LayerFilter.PointCloudLayer, is_optional=False)
        self.addWidget(self.layer_selector)
        self._add_command("save", "/mActionFileSave.svg", tr("Save"), "Ctrl+S")
        self._add_command("save_as", "/mActionFileSaveAs.svg", tr("Save as…"), "Ctrl+Shift+S")
        self._add_command("undo", "/mActionUndo.svg", tr("Undo"), "Ctrl+Z")
        self._add_command("redo", "/mActionRedo.svg", tr("Redo"), "Ctrl+Y", "Ctrl+Shift+Z")
        self.addSeparator()
        self._add_command("draw_section", "cross-section", tr("Draw a section on the map"), "X").setCheckable(True)
        self._add_command("select_on_map", "/mActionSelect.svg", tr("Select on the map"), "M").setCheckable(True)
        self.addSeparator()
        group = QActionGroup(self)
        self.selection_tools = {
            "brush": self._add_command("brush", "editor-brush", tr("Brush"), "B"),
            "lasso": self._add_command("lasso", "editor-lasso", tr("Lasso"), "L"),
            "above": self._add_command("above", "editor-above", tr("Above a line"), "A"),
            "below": self._add_command("below", "editor-below", tr("Below a line"), "U"),
            "object": self._add_command("object", "editor-object", tr("Whole object"), "O"),
        }
        for action in self.selection_tools.values():
            action.setCheckable(True)
            group.addAction(action)
        self.selection_tools["brush"].setChecked(True)
        self.addSeparator()
        self._add_command("assign", "/mIconSuccess.svg", tr("Assign the highlighted class"), "Enter", "Return")
        text = tr("Assign the highlighted class with every gesture")
        self._add_command("auto_assign", "/mActionToggleEditing.svg", text, "I").setCheckable(True)
        self.addSeparator()
        self._add_command("step_back", "/mActionArrowDown.svg", tr("Step backwards"), "Down")
        self._add_command("step_forward", "/mActionArrowUp.svg", tr("Step forwards"), "Up")
        self.width_input = self._add_length_input(tr("Width"), 0.1, DEFAULT_WIDTH)
        self.step_input = self._add_length_input(tr("Step"), 0, 0)
        self.step_input.setSpecialValueText(tr("Width"))
        self._add_command("fit", "/mActionZoomFullExtent.svg", tr("Show the whole section"), "F")
        self._add_command("map_hillshade", "editor-hillshade", tr("Hillshade on the map"), "H").setCheckable(True)
        self.review_actions = [
            self._create_command("previous_item", "/mActionAtlasPrev.svg", tr("Previous feature"), "P"),
            self._create_command("next_item", "/mActionAtlasNext.svg", tr("Next feature that is not done"), "N"),
            self._create_command("mark_done", "editor-done", tr("Mark as done, and go to the next"), "D"),
        ]

    def _add_command(self, name: str, icon_name: str, text: str, *key_names: str) -> QAction:
        action = self._create_command(name, icon_name, text, *key_names)
        self.addAction(action)
        return action

    def _create_command(self, name: str, icon_name: str, text: str, *key_names: str) -> QAction:
        """An `icon_name` with a slash is an icon of QGIS."""
        icon = QgsApplication.getThemeIcon(icon_name) if "/" in icon_name else QIcon(get_icon_path(icon_name))
        action = self.commands[name] = QAction(icon, text, self)
        action.setToolTip(f"{text} ({key_names[0]})")
        self._keys.functions.update(dict.fromkeys(key_names, action.trigger))
        return action

    def _add_length_input(self, label: str, minimum: float, value: float) -> QgsDoubleSpinBox:
        spin_box = QgsDoubleSpinBox(decimals=1, minimum=minimum, maximum=100, suffix=" m", keyboardTracking=False)
        spin_box.setShowClearButton(False)
        spin_box.setSingleStep(0.5)
        spin_box.setValue(value)
        self.addWidget(QLabel(label, margin=4))
        self.addWidget(spin_box)
        return spin_box
