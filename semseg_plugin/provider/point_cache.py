"""QGIS caches the points of a COPC file by its path string, and has no API to invalidate that cache.

What this QGIS has loaded is counted on the application, like that cache, so that it outlives a reload of the plugin.
"""

from __future__ import annotations

from pathlib import Path

from qgis.PyQt.QtCore import QCoreApplication


def get_load_count(path: Path) -> int:
    """The number of times that QGIS has loaded `path`."""
    return QCoreApplication.instance().property(_get_property_name(path)) or 0


def get_uncached_uri(path: Path, has_old_points: bool = False) -> str:
    """An equivalent URI for `path` that QGIS has not loaded. `has_old_points` says that the user may have loaded it."""
    load_count = max(get_load_count(path), int(has_old_points))
    QCoreApplication.instance().setProperty(_get_property_name(path), load_count + 1)
    return f"{path.parent.as_posix()}/{'./' * load_count}{path.name}"


def _get_property_name(path: Path) -> str:
    return f"semseg/loads/{bytes(path).hex()}"
