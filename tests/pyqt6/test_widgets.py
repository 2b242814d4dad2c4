"""The widgets under PyQt6. New modules and widget classes are found automatically."""

import importlib
import inspect
import pkgutil
import sys

import pytest
from PyQt6.QtCore import QPoint, QPointF, Qt
from PyQt6.QtGui import QWheelEvent
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication, QToolButton, QToolTip, QWidget

from semseg_plugin import gui
from semseg_plugin.gui.class_table import ClassTableDialog, ClassTableEdit
from semseg_plugin.gui.model_picker import ModelPicker, add_recent_model, list_bundled_models
from semseg_plugin.runtime.process import start_process

# A value for a required constructor argument, by the start of its annotation.
ARGUMENTS = {"str": "text", "bool": True, "int": 1, "Rules": {}, "QWidget": None, "Callable": lambda *_: "#ff0000"}


def find_widget_classes():
    widget_classes = []
    for module_info in pkgutil.walk_packages(gui.__path__, f"{gui.__name__}."):
        try:
            module = importlib.import_module(module_info.name)
        except ImportError as error:
            if error.name in ("qgis", "qgis.core", "qgis.gui", "qgis.utils", "processing"):
                continue
            raise
        classes = [
            item for _, item in inspect.getmembers(module, inspect.isclass) if item.__module__ == module.__name__
        ]
        widget_classes += [item for item in classes if issubclass(item, QWidget)]
    return widget_classes


def create_widget(widget_class):
    arguments = []
    for parameter in inspect.signature(widget_class.__init__).parameters.values():
        if parameter.name != "self" and parameter.default is parameter.empty:
            matches = [value for prefix, value in ARGUMENTS.items() if str(parameter.annotation).startswith(prefix)]
            arguments += matches[:1] or pytest.skip(f"ARGUMENTS has no value for {parameter}")
    return widget_class(*arguments)


def send_input(widget):
    start, end = QPoint(20, 20), QPoint(90, 60)
    for button in (Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton, Qt.MouseButton.RightButton):
        QTest.mousePress(widget, button, pos=start)
        QTest.mouseMove(widget, end)
        widget.repaint()
        QTest.mouseRelease(widget, button, pos=end)
    no_button, no_modifier = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    geometry = (QPointF(end), QPointF(end), QPoint(), QPoint(0, 120))
    QApplication.sendEvent(widget, QWheelEvent(*geometry, no_button, no_modifier, Qt.ScrollPhase.NoScrollPhase, False))
    QTest.keyClick(widget, Qt.Key.Key_Down)


@pytest.mark.parametrize("widget_class", find_widget_classes(), ids=lambda item: item.__name__)
def test_each_widget_is_painted_and_takes_input(widget_class):
    widget = create_widget(widget_class)
    widget.resize(600, 600)
    widget.show()
    assert QTest.qWaitForWindowExposed(widget)
    send_input(widget)
    assert widget.grab().size() == widget.size()
    widget.close()


def test_class_rules_are_edited_in_the_table():
    editor = ClassTableEdit("Rules", "table")
    editor.set_value({5: 4})
    editor.findChild(QToolButton).click()
    dialog = editor.findChild(ClassTableDialog)
    dialog.add_code(64)
    target_combo = dialog.table.cellWidget(6, 1)
    target_combo.setCurrentIndex(target_combo.findText("64"))
    dialog.accept()
    assert editor.get_value() == "5=4; 6=64"


def test_invalid_class_rules_are_explained_as_plain_text():
    editor = ClassTableEdit("Rules", "table")
    editor.show()
    editor.set_value("<b>=4")
    editor.findChild(QToolButton).click()
    assert "&lt;b&gt;" in QToolTip.text() and editor.findChild(ClassTableDialog) is None


def test_a_recent_model_is_listed_and_selected(tmp_path):
    path = tmp_path / "recent.safetensors"
    path.symlink_to(list_bundled_models()[0])
    add_recent_model(path)
    picker, values = ModelPicker(), []
    picker.changed.connect(lambda: values.append(picker.get_value()))
    picker.combo.setCurrentIndex(1)
    assert values == [str(path)]


def test_a_child_process_exchanges_lines():
    with start_process([sys.executable, "-c", "import sys; print(input()); sys.exit('failed')"], {}) as child:
        child.send_line("line")
        assert list(filter(None, child.read_lines())) == ["line"]
        assert (child.exit_code, child.stderr_tail) == (1, "failed")
