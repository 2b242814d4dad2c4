"""The parameter that selects a delivery preset."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..core.delivery_presets import PRODUCT_EXTENSIONS, find_preset_path, read_preset
from .parameters import Text


@dataclass(frozen=True)
class Preset(Text):
    """The name of a saved or bundled delivery preset, or a .json file. It is parsed to the path of a valid file."""

    def parse(self, value: Any) -> Any:
        path = find_preset_path(str(value))
        read_preset(path)
        return path


def get_product_paths(preset_name: str, cloud_path: Path) -> Mapping[str, Path]:
    """Return the path of each product that the preset requires, next to `cloud_path`, by parameter name."""
    stem = cloud_path.stem.removesuffix(".copc")
    products = read_preset(find_preset_path(preset_name)).products
    return {name: cloud_path.with_name(f"{stem}_{name}.{PRODUCT_EXTENSIONS[name]}") for name in products}
