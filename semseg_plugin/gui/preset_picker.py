"""A widget that selects a saved or bundled delivery preset, or any preset file."""

from __future__ import annotations

import html
from pathlib import Path
from typing import Any

from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QFileDialog

from ..core.delivery_presets import list_preset_paths, read_preset
from ..core.errors import SemsegError
from ..runtime.translation import format_file_filter, tr, translate
from .combo_picker import ComboPicker


class PresetPicker(ComboPicker):
    """The value is a preset's name, or the path of a file."""

    def __init__(self) -> None:
        super().__init__(tr("None"), tr("Choose a preset file"))
        for key, path in list_preset_paths().items():
            self._add_preset_item(key, path)
        self.browse_button.clicked.connect(self._browse)

    def set_value(self, value: Any) -> None:
        text = str(value or "")
        self.select_item(text, Path(text).name)

    def _add_preset_item(self, key: str, path: Path) -> None:
        try:
            preset = read_preset(path)
        except SemsegError:
            self.combo.addItem(path.stem, key)  # the run reports the cause
            return
        details = [f"LAS {preset.las_version}"] if preset.las_version else []
        details += [name.upper() if len(name) == 3 else name.replace("_", " ") for name in preset.products]
        self.combo.addItem(f"{preset.title} ({', '.join(details)})" if details else preset.title, key)
        rows = [html.escape(f"{entry.code} {translate(entry.name)}") for entry in preset.classes]
        self.combo.setItemData(self.combo.count() - 1, f"<p>{'<br>'.join(rows)}</p>", Qt.ItemDataRole.ToolTipRole)

    def _browse(self) -> None:
        if path := QFileDialog.getOpenFileName(self, tr("Choose a preset file"), "", format_file_filter(("json",)))[0]:
            self.set_value(path)
