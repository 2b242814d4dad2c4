"""The points of one tile with their labels, indexed by cell for interactive queries."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...core.class_schemes import ASPRS
from ...core.output_files import is_same_file
from ...core.progress import Progress
from ...core.section_geometry import SectionLine
from ...core.source import get_file_fingerprint
from ...core.view_state import compute_point_digest
from ..geometry.grouping import group_keys, sort_by_group
from ..io.array_store import ArrayStore, load_array
from ..io.edit_matching import compute_order_digest
from ..io.las_reader import LasFile
from ..io.manual_points import ManualPoints
from ..io.point_format import get_classes, get_withheld_flags
from ..pipeline.class_writer import CHANGED_FLAG, CLASS_MASK, MANUAL_FLAG, write_edited_tile
from ..pipeline.tile_set import Tile

VALUE_MASK = CLASS_MASK | MANUAL_FLAG
"""The bits of a label that an edit changes and a file stores."""
WITHHELD_FLAG = 0x400
SELECTED_FLAG = 0x800
OVERLAY_FLAG = 0x1000
"""The map layer may show another class for the point."""

_CELL_SIZE = 8.0
_CELL_INDEX_OFFSET = 1 << 30
_BATCH_SIZE = 1_000_000


class TileIndex:
    """`labels` is (n,) uint16 in file order, as in `class_writer`. `changed_count` counts those with `CHANGED_FLAG`."""

    def __init__(self, tile: Tile, store: ArrayStore, progress: Progress) -> None:
        point_count = tile.file.point_count

        def allocate(count: int, dtype: type) -> np.ndarray:
            return load_array(store.allocate_zeros(count, dtype), writable=True)

        self.tile, self.changed_count = tile, 0
        self._fingerprint = self._point_digest = ""
        self._record_file_state(progress)
        self.identity = f"{point_count}:{compute_order_digest(tile.file)}"
        self.labels, self._saved_labels = allocate(point_count, np.uint16), allocate(point_count, np.uint16)
        self.class_counts = np.zeros(256, np.int64)
        self._xyz = allocate(3 * point_count, np.float32).reshape(-1, 3)
        self._order = allocate(point_count, np.uint32)  # point indices by chunk, then by cell
        manual_points, start, cell_tables = ManualPoints.read(tile.file.layout), 0, []
        for raw, *positions in tile.read_chunks_in_metres(progress, attributes=()):
            if not start:
                self._origin = np.array([np.median(axis[:1000]).round() for axis in positions])
            span, classes = slice(start, start + len(raw)), get_classes(raw)
            for axis, values in enumerate(positions):
                self._xyz[span, axis] = values - self._origin[axis]
            self.labels[span] = classes | get_withheld_flags(raw) * np.uint16(WITHHELD_FLAG)
            if manual_points.keys_by_grid:
                indices = np.flatnonzero(np.isin(classes, ASPRS.unclassified))
                is_manual = manual_points.contains_points(raw[indices], tile.file.layout)
                self.labels[start + indices[is_manual]] |= MANUAL_FLAG
            self.class_counts += np.bincount(classes, minlength=256)
            cell_tables.append(self._index_cells(span))
            start += len(raw)
        np.bitwise_and(self.labels, VALUE_MASK, out=self._saved_labels)
        self._cell_x, self._cell_y, self._cell_starts, self._cell_counts = map(
            np.concatenate, zip(*cell_tables, strict=True)
        )

    def _index_cells(self, span: slice) -> tuple[np.ndarray, ...]:
        """Fill `_order[span]`. Return the centre x and y, the start in `_order` and the point count of each cell."""
        columns, rows = (
            np.floor(self._xyz[span, axis] / _CELL_SIZE).astype(np.int64) + _CELL_INDEX_OFFSET for axis in (0, 1)
        )
        groups, keys = group_keys(columns << 31 | rows)
        order, starts = sort_by_group(groups, len(keys))
        self._order[span] = order.view(np.uint32) + np.uint32(span.start)
        cells = np.divmod(keys, 1 << 31)
        centres = [(cells[axis] - _CELL_INDEX_OFFSET + 0.5) * _CELL_SIZE + self._origin[axis] for axis in (0, 1)]
        return *centres, starts[:-1].astype(np.int64) + span.start, np.diff(starts).astype(np.int64)

    def iterate_points(self, area: SectionLine) -> Iterator[np.ndarray]:
        """Yield the (n,) int64 indices of the points in `area`, in batches."""
        margin = _CELL_SIZE / 2 * (abs(math.cos(area.angle)) + abs(math.sin(area.angle))) + 0.01
        cells = np.flatnonzero(area.contains_points(self._cell_x, self._cell_y, margin))
        local_area = area.move_to((area.x - float(self._origin[0]), area.y - float(self._origin[1])))
        batch_numbers = np.cumsum(self._cell_counts[cells]) // _BATCH_SIZE
        for batch in np.split(cells, np.flatnonzero(np.diff(batch_numbers)) + 1):
            counts = self._cell_counts[batch]
            offsets = np.repeat(self._cell_starts[batch] - (np.cumsum(counts) - counts), counts)
            indices = self._order.take(offsets + np.arange(len(offsets))).astype(np.int64)
            xyz = self._xyz.take(indices, axis=0)
            yield indices[local_area.contains_points(xyz[:, 0], xyz[:, 1])]

    def get_positions(self, indices: np.ndarray) -> np.ndarray:
        """Return (n, 3) float64 map positions in metres."""
        return self._xyz.take(indices, axis=0) + self._origin

    def set_values(self, indices: np.ndarray, values: np.ndarray) -> None:
        """Replace the `VALUE_MASK` bits of the points at distinct `indices` by (n,) uint16 `values`."""
        old_labels, is_changed = self.labels[indices], values != self._saved_labels[indices]
        self.changed_count += int(np.count_nonzero(is_changed) - np.count_nonzero(old_labels & CHANGED_FLAG))
        self.class_counts += np.bincount(values & CLASS_MASK, minlength=256)
        self.class_counts -= np.bincount(old_labels & CLASS_MASK, minlength=256)
        flags = old_labels & ~np.uint16(VALUE_MASK | CHANGED_FLAG)
        self.labels[indices] = flags | values | is_changed * np.uint16(CHANGED_FLAG)

    def save(self, path: Path, progress: Progress) -> None:
        """Write the tile with its labels to `path`, which is its file from then on."""
        write_edited_tile(
            self.tile.file, self.labels, path, progress, is_copy=not is_same_file(path, self.tile.file.path)
        )
        self.tile, self.changed_count = replace(self.tile, file=LasFile.open(path)), 0
        self._record_file_state(progress)
        self.labels &= ~np.uint16(CHANGED_FLAG)
        np.bitwise_and(self.labels, VALUE_MASK, out=self._saved_labels)

    def has_file_changed(self, progress: Progress) -> bool:
        """Return whether another program has changed the points. QGIS only appends statistics to a COPC file."""
        path = self.tile.file.path
        if not path.exists() or get_file_fingerprint(path) == self._fingerprint:
            return False
        if compute_point_digest(path, progress) != self._point_digest:
            return True
        self.tile, self._fingerprint = replace(self.tile, file=LasFile.open(path)), get_file_fingerprint(path)
        return False

    def _record_file_state(self, progress: Progress) -> None:
        self._fingerprint = get_file_fingerprint(self.tile.file.path)
        self._point_digest = compute_point_digest(self.tile.file.path, progress)
