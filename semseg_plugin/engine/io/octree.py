"""Distribution of raw LAS points over the nodes of a COPC octree, from the root down, in bounded memory.

A node keeps the first point in each cell of its grid, and passes the others to its children. Points stay in file order
within a node, which LAZ compresses best.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...core.progress import Progress
from ..geometry.grouping import sort_by_group
from ..geometry.parallel import kernel, map_in_threads
from .array_store import ArrayStore, SpillableArray, get_memory_budget

GRID_SIZE = 128
"""Cells along the side of a node."""
MAX_LEAF_POINTS = 30_000
_MAX_LEVEL = 30  # keys are int32
_RETAINED = 8  # the destination of a point that stays in its node; 0 to 7 are the children
_MIN_CHUNK_BYTES = 8_000_000


class NodeKey(NamedTuple):
    level: int = 0
    x: int = 0
    y: int = 0
    z: int = 0

    def get_child(self, octant: int) -> NodeKey:
        x, y, z = (2 * index + (octant >> axis & 1) for axis, index in enumerate(self[1:]))
        return NodeKey(self.level + 1, x, y, z)


Node = tuple[NodeKey, np.ndarray]
"""A key, and (n, point size) uint8 points."""


@dataclass(frozen=True)
class OctreeBuilder:
    """The root is the cube of `side` from the (3,) `corner`, in the units of `raw * scales + offsets`."""

    corner: np.ndarray
    side: float
    scales: np.ndarray
    offsets: np.ndarray
    temporary_directory: Path
    progress: Progress

    def iterate_nodes(self, key: NodeKey, chunks: list[SpillableArray]) -> Iterator[Node]:
        """Yield the subtree of `key`. The (n, point size) uint8 `chunks` are consumed, and their files deleted."""
        byte_count = sum(chunk.stat().st_size if isinstance(chunk, Path) else chunk.nbytes for chunk in chunks)
        if byte_count <= get_memory_budget() or not self._is_divisible(key):
            yield from self._build_subtree(key, list(_consume_chunks(chunks)))
            return
        store, retained, children = ArrayStore(self.temporary_directory, 0), [], [[] for _ in range(8)]  # type: ignore[var-annotated]
        occupancy = np.zeros(GRID_SIZE**3 // 8, np.uint8)
        for points in _consume_chunks(chunks):
            *parts, retained_part = _partition_points(points, self._assign_points(key, points, occupancy))
            retained.append(retained_part)
            for child_chunks, part in zip(children, parts, strict=True):
                child_chunks.extend([store.add_array(part)] if len(part) else [])
        yield key, np.concatenate(retained)
        retained.clear()
        for octant, child_chunks in enumerate(children):
            if child_chunks:
                yield from self.iterate_nodes(key.get_child(octant), child_chunks)

    def _build_subtree(self, key: NodeKey, chunks: list[np.ndarray]) -> list[Node]:
        """`chunks` is emptied, so that each level's copy of the points is freed as the next is made."""
        if sum(map(len, chunks)) <= MAX_LEAF_POINTS or not self._is_divisible(key):
            nodes = [(key, np.concatenate(chunks))]
            chunks.clear()
            return nodes
        occupancy = np.zeros(GRID_SIZE**3 // 8, np.uint8)
        destinations = [self._assign_points(key, points, occupancy) for points in chunks]
        parts = map_in_threads(lambda index: _partition_points(chunks[index], destinations[index]), range(len(chunks)))
        *children, retained = ([part[index] for part in parts if len(part[index])] for index in range(_RETAINED + 1))
        for items in (chunks, destinations, parts):
            items.clear()
        octants = [octant for octant in range(8) if children[octant]]
        subtrees = map_in_threads(lambda octant: self._build_subtree(key.get_child(octant), children[octant]), octants)
        return [(key, np.concatenate(retained)), *(node for subtree in subtrees for node in subtree)]

    def _is_divisible(self, key: NodeKey) -> bool:
        """Only coincident points remain once a cell is smaller than the coordinates' resolution."""
        return key.level < _MAX_LEVEL and self.side / 2**key.level / GRID_SIZE > np.abs(self.scales).min()

    def _assign_points(self, key: NodeKey, points: np.ndarray, occupancy: np.ndarray) -> np.ndarray:
        self.progress.raise_if_cancelled()
        node_side = self.side / 2**key.level
        node_corner, cells_per_unit = self.corner + np.array(key[1:]) * node_side, GRID_SIZE / node_side
        xyz = np.ascontiguousarray(points[:, :12].view("<i4"))
        return _assign_destinations(
            xyz, self.scales * cells_per_unit, (self.offsets - node_corner) * cells_per_unit, occupancy
        )


def _consume_chunks(chunks: list[SpillableArray]) -> Iterator[np.ndarray]:
    """Yield the points of `chunks`, merging small ones: every level splits each chunk into up to eight."""
    pending: list[np.ndarray] = []
    while chunks:
        chunk = chunks.pop(0)
        pending.append(np.load(chunk) if isinstance(chunk, Path) else chunk)
        if isinstance(chunk, Path):
            chunk.unlink()
        if not chunks or sum(points.nbytes for points in pending) >= _MIN_CHUNK_BYTES:
            yield np.concatenate(pending) if len(pending) > 1 else pending[0]
            pending = []


def _partition_points(points: np.ndarray, destinations: np.ndarray) -> Sequence[np.ndarray]:
    order, starts = sort_by_group(destinations, _RETAINED + 1)
    return [points.take(indices, axis=0) for indices in np.split(order, starts[1:-1])]


@kernel
def _assign_destinations(xyz: np.ndarray, scales: np.ndarray, offsets: np.ndarray, occupancy: np.ndarray) -> np.ndarray:
    """Return (n,) int32 destinations. `xyz * scales + offsets` is in cells, and `occupancy` has one bit per cell."""
    destinations = np.empty(len(xyz), np.int32)
    for i in range(len(xyz)):
        cell = octant = 0
        for axis in range(3):
            index = min(max(int(xyz[i, axis] * scales[axis] + offsets[axis]), 0), GRID_SIZE - 1)
            cell = cell * GRID_SIZE + index
            octant |= (index >= GRID_SIZE // 2) << axis
        destinations[i] = octant if occupancy[cell >> 3] >> (cell & 7) & 1 else _RETAINED
        occupancy[cell >> 3] |= 1 << (cell & 7)
    return destinations
