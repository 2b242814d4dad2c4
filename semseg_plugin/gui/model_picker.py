"""A widget that selects a bundled model, a recent model or any model file."""

from __future__ import annotations

import html
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from qgis.PyQt.QtCore import QSettings, Qt
from qgis.PyQt.QtWidgets import QFileDialog

from ..core import bundled_models
from ..core.errors import SemsegError
from ..core.model_card import read_model_card
from ..runtime.translation import format_file_filter, tr, translate
from ..tools.parameters import Model
from .combo_picker import ComboPicker

_RECENT_MODELS_KEY = "semseg/recent_models"
_MAX_RECENT_MODELS = 12
_NAMES_BY_PATH = {
    bundled_models.get_bundled_model_path(file): name for name, file in bundled_models.BUNDLED_NETWORKS.items()
}


def get_recent_models() -> list[Path]:
    return [path for path in map(Path, QSettings().value(_RECENT_MODELS_KEY) or []) if path.is_file()]


def list_bundled_models() -> list[Path]:
    """List the bundled classifiers, excluding the ground filter's weights in the same directory."""
    patterns = "*-forest.safetensors", "*-network.safetensors"
    return sorted(path for pattern in patterns for path in bundled_models.MODEL_DIRECTORY.glob(pattern))


def add_recent_model(path: Path) -> None:
    if path.parent != bundled_models.MODEL_DIRECTORY:
        paths = dict.fromkeys([path.absolute(), *get_recent_models()])
        QSettings().setValue(_RECENT_MODELS_KEY, [str(item) for item in paths][:_MAX_RECENT_MODELS])


class ModelPicker(ComboPicker):
    """`options` are those of a model parameter's metadata. The value is semicolon-separated paths."""

    def __init__(self, options: Mapping[str, Any] | None = None) -> None:
        options = options or {}
        empty_label = tr("The bundled model") if options.get("bundled_by_default") else tr("None")
        super().__init__(empty_label, tr("Choose a model file"))
        self._options = options
        for path in (*get_recent_models(), *list_bundled_models()):
            self._add_model_item(path)
        self.browse_button.clicked.connect(self._browse)

    def set_value(self, value: Any) -> None:
        text = ";".join(map(str, value)) if isinstance(value, (list, tuple)) else str(value or "")
        self.select_item(text, " + ".join(Path(path).stem for path in text.split(";")))

    def _add_model_item(self, path: Path) -> None:
        try:
            card = read_model_card(path)
        except SemsegError:
            return
        if self._options.get("method") in (None, "", card.method):
            classes = ", ".join(translate(item.name) for item in card.classes)
            # A name, unlike a path, keeps a saved Processing model valid on another computer.
            name = _NAMES_BY_PATH.get(path) if self._options else None
            self.combo.addItem(f"{name or path.stem} ({classes})", name or str(path))
            tooltip = f"<p>{html.escape(str(path))}</p>"
            self.combo.setItemData(self.combo.count() - 1, tooltip, Qt.ItemDataRole.ToolTipRole)

    def _browse(self) -> None:
        directory = next((str(path.parent) for path in get_recent_models()), "")
        arguments = (self, tr("Choose a model file"), directory, format_file_filter(Model.extensions))
        if self._options.get("multiple"):
            paths = QFileDialog.getOpenFileNames(*arguments)[0]
        else:
            paths = [path for path in QFileDialog.getOpenFileName(*arguments)[:1] if path]
        for path in paths:
            add_recent_model(Path(path))
        if paths:
            self.set_value(paths)
