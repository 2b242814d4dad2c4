"""Statistics of labelled raster regions, merged across windows so that each region is reported once."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ...geometry.parallel import kernel
from ...pipeline.cell_samples import WindowKey

_MAX_OPEN_REGIONS = 200_000


@dataclass(frozen=True)
class RegionTable:
    """(n, k) float64 additive `sums`, and (n, 4) float64 `anchors`: priority, x, y and z of each region's best cell."""

    sums: np.ndarray
    anchors: np.ndarray

    def __getitem__(self, selection: np.ndarray) -> RegionTable:
        return RegionTable(self.sums[selection], self.anchors[selection])

    @classmethod
    def concatenate(cls, tables: list[RegionTable]) -> RegionTable:
        return cls(
            np.concatenate([table.sums for table in tables]), np.concatenate([table.anchors for table in tables])
        )


@dataclass(frozen=True)
class WindowRegions:
    """The regions of a window, and the (4, size) int32 region index of each cell on its edges, or -1.

    The edges are the southern row and western column, then the row and column that follow the window to the north and
    east. Each is therefore shared with the adjacent window.
    """

    table: RegionTable
    edges: np.ndarray

    @classmethod
    def from_labels(
        cls, labels: np.ndarray, sums: np.ndarray, priority: np.ndarray, x: np.ndarray, y: np.ndarray, z: np.ndarray
    ) -> WindowRegions:
        """`labels` is (size + 1, size + 1) int32, 0 for no region. `sums` has a row per label, starting at 0.

        `priority` and the map coordinates, in metres, broadcast to the shape of `labels`.
        """
        cells = np.unravel_index(_find_anchor_cells(labels.ravel(), priority.ravel(), len(sums))[1:], labels.shape)
        anchors = np.column_stack([np.broadcast_to(values, labels.shape)[cells] for values in (priority, x, y, z)])
        edges = np.stack([labels[0, :-1], labels[:-1, 0], labels[-1, :-1], labels[:-1, -1]]) - 1
        return cls(RegionTable(sums[1:].astype(np.float64), anchors.astype(np.float64)), edges)


class RegionMerger:
    """Joins the regions of windows, which may come in any order. Only those that cross an edge are held in memory."""

    def __init__(self) -> None:
        self._tables: list[RegionTable] = []
        self._count, self._flush_count = 0, _MAX_OPEN_REGIONS
        self._links = [np.empty((2, 0), np.int64)]
        self._open_edges: dict[tuple[int, int, int], np.ndarray] = {}

    def add_window(self, window: WindowKey, regions: WindowRegions) -> list[RegionTable]:
        """Return the regions that are complete."""
        is_open = np.isin(np.arange(len(regions.table.sums)), regions.edges)
        indices = np.append(self._count + np.cumsum(is_open) - 1, -1)
        row, column = window
        keys = (row, column, 0), (row, column, 1), (row + 1, column, 0), (row, column + 1, 1)
        for key, edge in zip(keys, indices[regions.edges], strict=True):
            if key in self._open_edges:
                pairs = np.stack([self._open_edges.pop(key), edge])
                is_new = np.append(True, np.diff(pairs).any(axis=0))
                self._links.append(pairs[:, is_new & (pairs >= 0).all(axis=0)])
            elif (edge >= 0).any():
                self._open_edges[key] = edge
        self._tables.append(regions.table[is_open])
        self._count += int(is_open.sum())
        return [regions.table[~is_open], *(self._flush() if self._count > self._flush_count else ())]

    def finish(self) -> list[RegionTable]:
        """Return the remaining regions."""
        self._open_edges.clear()
        return self._flush() if self._count else []

    def _flush(self) -> list[RegionTable]:
        """Merge the linked regions, and return those without an open edge."""
        table, links = RegionTable.concatenate(self._tables), np.concatenate(self._links, axis=1)
        graph = coo_array((np.ones(links.shape[1], bool), tuple(links)), (self._count,) * 2)
        count, components = connected_components(graph, directed=False)
        order = np.lexsort((*table.anchors.T[::-1], components))
        starts = np.searchsorted(components[order], np.arange(count + 1))
        merged = RegionTable(np.add.reduceat(table.sums[order], starts[:-1]), table.anchors[order[starts[1:] - 1]])
        is_open = np.zeros(count, bool)
        for edge in self._open_edges.values():
            is_open[components[edge[edge >= 0]]] = True
        indices = np.append((np.cumsum(is_open) - 1)[components], -1)
        self._open_edges = {key: indices[edge] for key, edge in self._open_edges.items()}
        self._tables, self._links, self._count = [merged[is_open]], [links[:, :0]], int(is_open.sum())
        self._flush_count = self._count + _MAX_OPEN_REGIONS
        return [merged[~is_open]]


@kernel
def _find_anchor_cells(labels: np.ndarray, priority: np.ndarray, label_count: int) -> np.ndarray:
    """Return the (label_count,) index of each label's cell with the highest priority."""
    cells = np.full(label_count, -1, np.int64)
    for i in range(len(labels)):
        if cells[labels[i]] < 0 or priority[i] > priority[cells[labels[i]]]:
            cells[labels[i]] = i
    return cells
