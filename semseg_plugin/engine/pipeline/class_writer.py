"""Writing a copy of one tile in which manually edited classes are the only change.

A label is a uint16 per point: the class in the low byte, and flags in the high byte.
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import lazrs
import numpy as np

from ...core.class_schemes import ASPRS
from ...core.output_files import write_atomically
from ...core.progress import Progress
from ..io.derived_files import mark_edited_copy
from ..io.las_layout import LasLayout
from ..io.las_reader import LasFile
from ..io.las_writer import copy_waveform_files, create_las_output, write_raw_points
from ..io.laz_rewriting import has_copc_index, rewrite_chunks, update_copc_index
from ..io.laz_splicing import remove_spatial_index
from ..io.manual_points import ManualPoints
from ..io.point_format import get_classes, get_raw_xyz, set_classes
from .output_format import OutputFormat

CLASS_MASK = 0xFF
MANUAL_FLAG = 0x100
"""The user has set the point to an unclassified code."""
CHANGED_FLAG = 0x200
"""The label differs from the file's."""


def create_manual_labels(classes: np.ndarray) -> np.ndarray:
    """Return the (n,) uint16 labels of points to which the user assigns (n,) `classes`."""
    return classes.astype(np.uint16) | np.isin(classes, ASPRS.unclassified) * np.uint16(MANUAL_FLAG)


def write_edited_tile(tile: LasFile, labels: np.ndarray, path: Path, progress: Progress, is_copy: bool = False) -> None:
    """Write `tile` to `path` with those of the (n,) uint16 `labels` that have `CHANGED_FLAG`.

    The point order is kept, unless `path` is COPC and `tile` is not. With `is_copy`, the output is marked to
    supersede `tile` in a directory that has both.
    """
    changed_labels = labels[(labels & CHANGED_FLAG) != 0]
    target = OutputFormat.from_layout(tile.layout, int((changed_labels & CLASS_MASK).max(initial=0)), progress)
    editor = _PointEditor(tile.layout, labels, int(np.count_nonzero(changed_labels & MANUAL_FLAG)))
    is_same_format = target.layout.point_format == tile.layout.point_format and path.suffix.lower() == ".laz"
    keeps_index = is_same_format and has_copc_index(tile)
    if keeps_index or (is_same_format and tile.chunk_table and not path.name.lower().endswith(".copc.laz")):
        # The statistics that QGIS caches in a COPC file describe the previous classes.
        stale_keys = [record.key for record in tile.layout.records if record.key[0] == "qgis"]
        layout = remove_spatial_index(tile.layout.remove_records(*stale_keys) if keeps_index else target.layout)
        layout = mark_edited_copy(layout) if is_copy else layout
        with write_atomically(path, progress) as temporary_path, _open_output(tile, temporary_path, path) as file:
            editor.update_records(layout).write_header(file)
            points_offset = file.tell()
            table = rewrite_chunks(tile, file, editor.has_changes, editor.update_points, progress)
            layout = editor.update_records(layout)
            if keeps_index:
                layout = update_copc_index(layout, tile, table, points_offset, file.seek(0, 2))
            layout.write_extended_records(file)
        return

    def read_edited_chunks(write_progress: Progress) -> Iterator[np.ndarray]:
        start = 0
        for original in tile.read_chunks():
            raw = target.convert_points(original, tile)
            editor.update_points(raw, start)
            start += len(raw)
            write_progress.advance(start / tile.point_count)
            yield raw

    with (
        create_las_output(path, progress) as (temporary_path, write_progress),
        _open_output(tile, temporary_path, path) as file,
    ):
        compress = temporary_path.suffix.lower() == ".laz"
        chunks = read_edited_chunks(write_progress)
        layout = mark_edited_copy(target.layout) if is_copy else target.layout
        layout = write_raw_points(file, editor.update_records(layout), chunks, compress)
        editor.update_records(layout).write_extended_records(file)


@contextmanager
def _open_output(tile: LasFile, temporary_path: Path, path: Path) -> Iterator[BinaryIO]:
    """The file is flushed to the disk, since it may replace the only copy of the tile."""
    with temporary_path.open("w+b") as file:
        try:
            yield file
        except lazrs.LazrsError as error:
            raise OSError(str(error)) from error
        file.flush()
        os.fsync(file.fileno())
    if path.exists():
        shutil.copymode(path, temporary_path)
    copy_waveform_files(tile, temporary_path, path)


class _PointEditor:
    """Applies the changed labels to raw points, and collects their coordinates for the records of manual points."""

    def __init__(self, layout: LasLayout, labels: np.ndarray, manual_count: int) -> None:
        self._layout, self._labels = layout, labels
        self._manual_points = ManualPoints.read(layout)
        self._capacities = self._manual_points.count_capacities(manual_count, layout)
        self._xyz, self._is_manual = [np.empty((0, 3), np.int32)], [np.empty(0, bool)]

    def has_changes(self, start: int, stop: int) -> bool:
        return bool((self._labels[start:stop] & CHANGED_FLAG).any())

    def update_points(self, raw: np.ndarray, start: int) -> None:
        labels = self._labels[start : start + len(raw)]
        is_changed, classes = (labels & CHANGED_FLAG) != 0, get_classes(raw)
        is_manual = (labels & MANUAL_FLAG) != 0
        may_be_listed = np.isin(classes, ASPRS.unclassified) if self._manual_points.keys_by_grid else False
        is_relevant = is_changed & (is_manual | may_be_listed)
        set_classes(raw, np.where(is_changed, labels.astype(np.uint8), classes))
        self._xyz.append(get_raw_xyz(raw).compress(is_relevant, axis=0))
        self._is_manual.append(is_manual[is_relevant])

    def update_records(self, layout: LasLayout) -> LasLayout:
        """Return `layout` with the manual points so far. The size of their records is the same in every call."""
        xyz, is_manual = np.concatenate(self._xyz), np.concatenate(self._is_manual)
        manual_points = self._manual_points.update_points(xyz, is_manual, self._layout)
        return manual_points.apply_to_layout(layout, self._capacities)
