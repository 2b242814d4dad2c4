"""The editor's state outside its dock: files in the QGIS profile, and what the Processing tools must know of it.

The files are not beside the point cloud, whose directory may be read-only or temporary.
"""

from __future__ import annotations

import hashlib
import os
from pathlib import Path

from qgis.core import QgsApplication

SAVED_PATH_PROPERTY = "semseg/saved_path"
"""A custom property of a layer: the file that the editor has saved, until the layer's source shows that file."""
UNSAVED_LOCATIONS: dict[str, str] = {}
"""The layer name of each point cloud that has unsaved edits in the open editor, by `normalize_location`."""


def normalize_location(location: str) -> str:
    return location if "://" in location else os.path.normcase(os.path.realpath(location))


def get_journal_path(location: str) -> Path:
    """Exists while the point cloud has unsaved edits."""
    return _get_state_path(location, ".journal")


def has_journals() -> bool:
    return any(_get_state_directory().glob("*.journal"))


def get_stale_marker_path(location: str) -> Path:
    """Exists from a save of the point cloud until its layers have been updated."""
    return _get_state_path(location, ".stale")


def get_done_marks_path(location: str) -> Path:
    """Lists the features of a vector layer that are marked as done."""
    return _get_state_path(location, ".done")


def _get_state_path(location: str, suffix: str) -> Path:
    digest = hashlib.sha256(os.fsencode(normalize_location(location))).hexdigest()[:32]
    return _get_state_directory() / (digest + suffix)


def _get_state_directory() -> Path:
    return Path(QgsApplication.qgisSettingsDirPath(), "semseg-edits")
