"""The tiles of a point cloud as one set of points. A tile is indexed when a query first touches it.

A point ID is an int64: the tile number above `_TILE_SHIFT`, and the index in the tile below it. Arrays of IDs are
ordered by tile number.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...core.progress import Progress
from ...core.section_geometry import SectionLine
from ..geometry.bounds import compute_bounds, intersects_bounds
from ..io.array_store import ArrayStore, get_memory_budget
from ..pipeline.tile_set import TileSet
from .tile_index import TileIndex

NO_IDS = np.empty(0, np.int64)
_TILE_SHIFT = 40


class IndexedCloud:
    """`tile_indexes` holds the tiles that are indexed so far, by their number in `tile_set`."""

    def __init__(self, tile_set: TileSet, progress: Progress) -> None:
        self.tile_set = tile_set
        self.tile_indexes: dict[int, TileIndex] = {}
        self._progress = progress
        self._store = ArrayStore(tile_set.temporary_directory / "index", get_memory_budget())
        self._tile_bounds = np.array([tile.bounds for tile in tile_set.tiles])

    def get_tile_index(self, number: int) -> TileIndex:
        if number not in self.tile_indexes:
            tile = self.tile_set.tiles[number]
            self._progress.start_stage("Indexing {name}", name=tile.file.path.name)
            self.tile_indexes[number] = TileIndex(tile, self._store, self._progress)
        return self.tile_indexes[number]

    def iterate_points(self, area: SectionLine) -> Iterator[np.ndarray]:
        """Yield the IDs of the points in `area`, in batches."""
        is_touched = intersects_bounds(self._tile_bounds, compute_bounds(*np.transpose(area.get_corners())))
        for number, tile in enumerate(self.tile_set.tiles):
            if tile.file.point_count and (is_touched[number] or number in self.tile_indexes):
                yield from (
                    indices | number << _TILE_SHIFT for indices in self.get_tile_index(number).iterate_points(area)
                )

    def find_points(self, area: SectionLine) -> np.ndarray:
        return np.concatenate([NO_IDS, *self.iterate_points(area)])

    def get_positions(self, ids: np.ndarray) -> np.ndarray:
        """Return (n, 3) float64 map positions in metres."""
        parts = [tile_index.get_positions(indices) for tile_index, indices, _ in self._split_by_tile(ids)]
        return parts[0] if len(parts) == 1 else np.concatenate([np.empty((0, 3)), *parts])

    def get_labels(self, ids: np.ndarray) -> np.ndarray:
        labels = np.empty(len(ids), np.uint16)
        for tile_index, indices, span in self._split_by_tile(ids):
            labels[span] = tile_index.labels.take(indices)
        return labels

    def set_values(self, ids: np.ndarray, values: np.ndarray) -> None:
        for tile_index, indices, span in self._split_by_tile(ids):
            tile_index.set_values(indices, values[span])

    def set_flag(self, ids: np.ndarray, flag: int, is_set: bool) -> None:
        for tile_index, indices, _ in self._split_by_tile(ids):
            labels = tile_index.labels[indices]
            tile_index.labels[indices] = labels | np.uint16(flag) if is_set else labels & ~np.uint16(flag)

    def get_identities(self, ids: np.ndarray) -> dict[str, str]:
        """Return, by tile number, a digest of the point order to which `ids` refer."""
        return {str(ids[span.start] >> _TILE_SHIFT): index.identity for index, _, span in self._split_by_tile(ids)}

    def matches_identities(self, identities: dict[str, str]) -> bool:
        tiles = self.tile_set.tiles
        return all(
            int(number) < len(tiles)
            and tiles[int(number)].file.point_count
            and self.get_tile_index(int(number)).identity == identity
            for number, identity in identities.items()
        )

    def _split_by_tile(self, ids: np.ndarray) -> Iterator[tuple[TileIndex, np.ndarray, slice]]:
        """Yield each tile of `ids`, the indices of its points, and their slice of `ids`."""
        start = 0
        while start < len(ids):
            number = int(ids[start] >> _TILE_SHIFT)
            stop = int(ids.searchsorted(number + 1 << _TILE_SHIFT))
            yield self.get_tile_index(number), ids[start:stop] & (1 << _TILE_SHIFT) - 1, slice(start, stop)
            start = stop
