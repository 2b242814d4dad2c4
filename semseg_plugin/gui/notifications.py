"""Message bar notifications with an action button."""

from __future__ import annotations

import html
from collections.abc import Callable

from qgis.core import Qgis
from qgis.PyQt.QtCore import QTimer
from qgis.PyQt.QtWidgets import QPushButton
from qgis.utils import iface

_OBJECT_NAME = "SemsegNotice"
_KEY_PROPERTY = "semseg_key"


def show_notification(
    text: str, label: str, action: Callable[[], object], level: Qgis.MessageLevel, seconds: int = 0, key: str = ""
) -> None:
    """Show `text` and a button, replacing the notification with the same `key`. `seconds` is the timeout, or 0."""
    dismiss_notification(key)
    button = QPushButton(label)
    button.clicked.connect(lambda: dismiss_notification(key))
    button.clicked.connect(lambda: QTimer.singleShot(0, action))  # the button is deleted with its notification
    item = iface.messageBar().createMessage("Semseg", html.escape(text))
    item.layout().addWidget(button)
    item.setObjectName(_OBJECT_NAME)
    item.setProperty(_KEY_PROPERTY, key)
    iface.messageBar().pushWidget(item, level, seconds)


def dismiss_notification(key: str = "") -> None:
    for item in iface.messageBar().items():
        if item.objectName() == _OBJECT_NAME and item.property(_KEY_PROPERTY) == key:
            iface.messageBar().popWidget(item)


def dismiss_all_notifications() -> None:
    for item in iface.messageBar().items():
        if item.objectName() == _OBJECT_NAME:
            iface.messageBar().popWidget(item)
