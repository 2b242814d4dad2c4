"""The editor's keys. They take precedence over the shortcuts of QGIS while one of its views has the focus."""

from __future__ import annotations

from collections.abc import Callable

from qgis.PyQt.QtCore import QEvent, QObject, Qt
from qgis.PyQt.QtGui import QKeyEvent, QKeySequence


class KeyBindings(QObject):
    """An event filter. `functions` is keyed by names such as "B", "Up" and "Ctrl+Shift+Z"."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.functions: dict[str, Callable[[], object]] = {}

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() not in (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress):
            return False
        function = self.functions.get(_get_key_name(event))
        if function is None:
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress:
            function()
        return True


def _get_key_name(event: QKeyEvent) -> str:
    """Shift counts only with Ctrl and a letter, since some layouts need it for digits, and AltGr for brackets."""
    name, modifiers = QKeySequence(event.key()).toString(), event.modifiers()
    has_control, has_alt = modifiers & Qt.KeyboardModifier.ControlModifier, modifiers & Qt.KeyboardModifier.AltModifier
    if has_alt:
        return name if has_control and not name.isalnum() else ""  # Windows reports AltGr as Ctrl and Alt
    has_shift = modifiers & Qt.KeyboardModifier.ShiftModifier and name.isalpha()
    return f"Ctrl+{'Shift+' if has_shift else ''}{name}" if has_control else name
