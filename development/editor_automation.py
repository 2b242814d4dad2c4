"""Mouse and key input for the editor, for its tests, benchmark and screenshots. It runs inside QGIS.

Events enter through the window system interface of Qt, so focus, shortcuts and mouse grabs apply as for a user.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from qgis.PyQt.QtCore import QPoint, Qt, QTimer
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox, QWidget
from qgis.utils import iface

from .gui_automation import process_events, wait_until

Pixel = tuple[float, float]
NO_MODIFIER = Qt.KeyboardModifier.NoModifier
CONTROL = Qt.KeyboardModifier.ControlModifier


def drag_mouse(widget: QWidget, pixels: Sequence[Pixel], modifiers: Any = NO_MODIFIER, button: Any = None) -> None:
    """Press at the first of `pixels`, move through the others, and release. One pixel is a click."""
    window, button = widget.window(), button or Qt.MouseButton.LeftButton
    positions = [widget.mapTo(window, QPoint(round(x), round(y))) for x, y in pixels]
    QTest.mouseMove(window.windowHandle(), positions[0])
    QTest.mousePress(window.windowHandle(), button, modifiers, positions[0])
    for position in positions[1:]:
        QTest.mouseMove(window.windowHandle(), position)
    QTest.mouseRelease(window.windowHandle(), button, modifiers, positions[-1])


def press_key(name: str, modifiers: Any = NO_MODIFIER) -> None:
    """Press the key `Qt.Key.Key_<name>` in the main window."""
    QTest.keyClick(iface.mainWindow().windowHandle(), getattr(Qt.Key, f"Key_{name}"), modifiers)


def activate_main_window() -> None:
    iface.mainWindow().activateWindow()
    wait_until(iface.mainWindow().isActiveWindow)


def wait_for_editor(dock: Any) -> None:
    """Wait until the point cloud is open and every request is answered."""
    process_events(1)
    wait_until(lambda: not dock.document or (dock.controller.session and dock.controller.session.client.is_idle))


def draw_section(dock: Any, start: Pixel, end: Pixel) -> None:
    """Drag a section on the map between two positions in the editor's metres."""
    viewport = dock.controller.map.viewport
    drag_mouse(iface.mapCanvas().viewport(), [viewport.to_pixels(*start), viewport.to_pixels(*end)])
    wait_for_editor(dock)


def answer_dialogs(action: Callable[[], object], *answers: Any) -> None:
    """Call `action`, and answer its modal dialogs in turn: a message box with a button, a file dialog with a path."""
    pending, timer = list(answers), QTimer(interval=20)

    def answer_dialog() -> None:
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QMessageBox) and pending:
            QTest.mouseClick(dialog.button(pending.pop(0)), Qt.MouseButton.LeftButton)
        elif isinstance(dialog, QFileDialog) and pending and isinstance(pending[0], Path):
            name_input = dialog.findChild(QLineEdit, "fileNameEdit")
            name_input.setText(str(pending.pop(0)))
            QTimer.singleShot(0, lambda: QTest.keyClick(name_input, Qt.Key.Key_Return))  # may open another dialog
        elif isinstance(dialog, (QMessageBox, QFileDialog)):
            pending.append(f"an unexpected dialog: {dialog.windowTitle()}")
            dialog.reject()
            timer.stop()

    timer.timeout.connect(answer_dialog)
    timer.start()
    action()
    wait_until(lambda: not (pending and timer.isActive()))
    timer.stop()
    if pending:
        raise AssertionError(pending)
    activate_main_window()
