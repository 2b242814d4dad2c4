"""Paths of the bundled models."""

from __future__ import annotations

from pathlib import Path

_PACKAGE_DIRECTORY = Path(__file__).resolve().parents[1]
MODEL_DIRECTORY = (
    _PACKAGE_DIRECTORY / "models" if (_PACKAGE_DIRECTORY / "models").is_dir() else _PACKAGE_DIRECTORY.parent / "models"
)
"""Inside the package in a build; next to the package in a checkout."""
BUNDLED_NETWORKS = {"airborne": "airborne-network.safetensors", "street": "street-network.safetensors"}
"""The file of each name that a model parameter accepts in place of a path."""
STREET_CLASS_NAMES = {64: "Vehicle", 65: "Fence"}
"""The classes of the street model for which ASPRS has no code."""


def get_bundled_model_path(name: str) -> Path:
    return MODEL_DIRECTORY / name
