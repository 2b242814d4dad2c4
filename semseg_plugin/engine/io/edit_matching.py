"""Matching of a COPC view's edited points to the tiles from which it was built.

COPC reorders the points, converts them to point format 6, 7 or 8, and may round them to another scale. An index that
QGIS builds also maps class 12 of formats 0 to 5 to class 0. Points are therefore joined on a hash of the other fields.
"""

from __future__ import annotations

import hashlib
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...core.progress import Progress
from .array_store import ArrayStore, SpillableArray, load_array
from .las_layout import ADJUSTED_TIME_OFFSET
from .las_reader import LasFile
from .point_format import EXTRA_BYTES_FIELD, get_classes, get_raw_xyz, get_returns, is_legacy_format

_STANDARD_FIELDS = ("intensity", "user_data", "point_source_id", "gps_time", "red", "green", "blue", "nir")
_TIE_TOLERANCE = 1e-3  # in units of the view's scale
_STRICT, _STANDARD, _POSITION = range(3)


@dataclass(frozen=True)
class EditBatch:
    """(n,) raw points of the view with their classes before the edit, and the (n,) uint8 classes after it."""

    points: np.ndarray
    new_classes: np.ndarray


class EditMatcher:
    """`assignments` has a uint16 per point of each edited tile: its new class plus 1, or 0 if it is unedited."""

    def __init__(self, view: LasFile, tiles: Sequence[LasFile], store: ArrayStore) -> None:
        self.assignments: dict[Path, SpillableArray] = {}
        self._view = view
        self._tiles = tiles
        self._store = store

    def match_batch(self, batch: EditBatch, progress: Progress) -> int:
        """Assign each edit to one point of a tile, and return the number of unmatched edits.

        The strictest key is tried first, so that coincident points are distinguished by every preserved field.
        """
        is_pending = np.ones(len(batch.points), bool)
        coordinates = np.column_stack(self._view.get_coordinates(batch.points))
        margin = np.abs(self._view.layout.header["scales"])
        minimum, maximum = coordinates.min(axis=0) - margin, coordinates.max(axis=0) + margin
        for level, tile in itertools.product((_STRICT, _STANDARD, _POSITION), self._tiles):
            tile_maximum, tile_minimum = tile.layout.header["bounds"].T
            if is_pending.any() and (tile_minimum <= maximum).all() and (tile_maximum >= minimum).all():
                self._match_tile(tile, batch, is_pending, level, progress)
        return int(is_pending.sum())

    def _match_tile(
        self, tile: LasFile, batch: EditBatch, is_pending: np.ndarray, level: int, progress: Progress
    ) -> None:
        fields = [
            name
            for name in (*_STANDARD_FIELDS, EXTRA_BYTES_FIELD)
            if name in (tile.dtype.names or ())
            and name in (batch.points.dtype.names or ())
            and tile.dtype[name] == batch.points.dtype[name]
            and (name != "gps_time" or tile.layout.time_offset in (None, ADJUSTED_TIME_OFFSET))  # else it is converted
        ]
        edit_xyz = get_raw_xyz(batch.points)
        edit_keys = _hash_points(batch.points, edit_xyz, fields, level)
        order = np.argsort(edit_keys, kind="stable")
        minimum, maximum = edit_xyz.min(axis=0) - 1.0, edit_xyz.max(axis=0) + 1.0
        header, start = self._view.layout.header, 0
        for raw in tile.read_chunks():
            progress.raise_if_cancelled()
            xyz = (np.column_stack(tile.get_coordinates(raw)) - header["offsets"]) / header["scales"]
            candidates = np.flatnonzero(((xyz >= minimum) & (xyz <= maximum)).all(axis=1))
            for selection, rounded in _enumerate_roundings(xyz[candidates]):
                indices = candidates[selection]
                if tile.path in self.assignments:
                    is_unassigned = load_array(self.assignments[tile.path])[start + indices] == 0
                    indices, rounded = indices[is_unassigned], rounded[is_unassigned]
                order = order[is_pending[order]]
                point_rows, edit_rows = _join_keys(_hash_points(raw[indices], rounded, fields, level), edit_keys[order])
                if len(point_rows):
                    is_pending[order[edit_rows]] = False
                    self._assign_classes(tile, start + indices[point_rows], batch.new_classes[order[edit_rows]])
            if not is_pending.any():
                return
            start += len(raw)

    def _assign_classes(self, tile: LasFile, indices: np.ndarray, classes: np.ndarray) -> None:
        if tile.path not in self.assignments:
            self.assignments[tile.path] = self._store.allocate_zeros(tile.point_count, np.uint16)
        load_array(self.assignments[tile.path], writable=True)[indices] = classes.astype(np.uint16) + 1


def compute_order_digest(file: LasFile) -> str:
    """SHA-256 of the first points' coordinates. An edit keeps them, and a rebuilt index is unlikely to."""
    return hashlib.sha256(get_raw_xyz(next(file.read_chunks(attributes=(), size=100_000)))).hexdigest()


def _enumerate_roundings(xyz: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield row indices and their integer coordinates, for each direction in which a tie may have been rounded."""
    lower = np.rint(xyz - _TIE_TOLERANCE).astype(np.int64)
    is_tie = np.rint(xyz + _TIE_TOLERANCE) != lower
    for increments in itertools.product((False, True), repeat=3):
        selection = np.flatnonzero(is_tie[:, list(increments)].all(axis=1))
        if len(selection):
            yield selection, lower[selection] + increments


def _hash_points(raw: np.ndarray, xyz: np.ndarray, fields: Sequence[str], level: int) -> np.ndarray:
    """(n,) uint64 keys, from fewer fields at each `level`."""
    classes = get_classes(raw)
    columns = [*xyz.T, classes if level == _STRICT else np.where(classes == 12, 0, classes)]
    if level <= _STANDARD:
        columns += [*get_returns(raw), *(raw[name] for name in fields if name != EXTRA_BYTES_FIELD)]
    if level == _STRICT:
        if is_legacy_format(raw):
            columns += [raw["raw_classification"] >> 5, raw["bit_fields"] >> 6, raw["scan_angle_rank"]]
        else:
            flags = raw["classification_flags"]
            columns += [flags & 7, flags >> 6, np.rint(raw["scan_angle"] * 0.006).astype(np.int16)]
        columns += list(raw[EXTRA_BYTES_FIELD].T) if EXTRA_BYTES_FIELD in fields else []
    return hash_columns(columns)


def hash_columns(columns: Sequence[np.ndarray]) -> np.ndarray:
    """Return an (n,) uint64 hash of each row of (n,) `columns`. Files store these hashes, so it must not change."""
    keys = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        keys ^= column.view(np.uint64) if column.dtype == np.float64 else column.astype(np.uint64)
        for multiplier in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):  # the constants of SplitMix64
            keys *= np.uint64(multiplier)
            keys ^= keys >> np.uint64(31)
    return keys


def _join_keys(keys: np.ndarray, sorted_keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return two (matches,) int64 index arrays that pair equal `keys` and `sorted_keys` one to one."""
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    rank = np.arange(len(keys)) - np.searchsorted(keys, keys)
    match_indices = np.searchsorted(sorted_keys, keys) + rank
    has_match = match_indices < np.searchsorted(sorted_keys, keys, side="right")
    return order[has_match], match_indices[has_match]
