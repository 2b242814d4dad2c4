"""Segmentation of a sparse 1 m elevation raster at height discontinuities.

Each empty cell takes the values of its nearest occupied cell, its site, so the method works at any point density.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from ...geometry.parallel import inline_kernel, kernel

MAX_SITE_DISTANCE = 16
"""Cells beyond which a cell has no site."""


@dataclass(frozen=True)
class SiteMap:
    """The (size + 1, size + 1) int32 row and column of each cell's site in the raster with its margin."""

    rows: np.ndarray
    columns: np.ndarray
    has_site: np.ndarray
    is_site: np.ndarray
    """(size, size) bool: the occupied cells of the window itself."""

    @classmethod
    def from_occupancy(cls, is_occupied: np.ndarray, margin: int) -> SiteMap:
        """`is_occupied` is a square bool raster with `margin` >= `MAX_SITE_DISTANCE` cells around the window."""
        trim = margin - MAX_SITE_DISTANCE
        context = np.s_[trim : len(is_occupied) - trim]
        sites = ndimage.distance_transform_edt(~is_occupied[context, context], None, False, True)
        core = np.s_[MAX_SITE_DISTANCE : 1 - MAX_SITE_DISTANCE]
        rows, columns = sites[:, core, core] + np.int32(trim)
        positions = np.arange(margin, margin + len(rows), dtype=np.int32)
        squared_distances = (rows - positions[:, None]) ** 2 + (columns - positions) ** 2
        has_site = (squared_distances < MAX_SITE_DISTANCE**2) & is_occupied[rows, columns]
        return cls(rows, columns, has_site, (has_site & (squared_distances == 0))[:-1, :-1])

    def fill_raster(self, raster: np.ndarray) -> np.ndarray:
        """Return the (size + 1, size + 1) float32 value of `raster` at each cell's site, or NaN."""
        return np.where(self.has_site, raster.take(self.rows * raster.shape[1] + self.columns), np.float32(np.nan))


@dataclass(frozen=True)
class Segmentation:
    """(size + 1, size + 1) int32 `labels`, 0 outside the segmented class, and one entry per cell edge on a border.

    Attributes:
        border_labels: (edges,) the label on the inner side.
        drops: (edges,) float32 metres from the inner side's minimum down to the outer side's maximum; NaN if the outer
            side has no site.
        is_same_class: (edges,) bool: whether the outer side is another segment.
    """

    labels: np.ndarray
    label_count: int
    border_labels: np.ndarray
    drops: np.ndarray
    is_same_class: np.ndarray

    def sum_borders(self, weights: np.ndarray | None = None) -> np.ndarray:
        """Return the (labels,) sum of (edges,) `weights`, or the edge count."""
        return np.bincount(self.border_labels, weights, self.label_count)

    def count_cells(self, mask: np.ndarray) -> np.ndarray:
        """Return the (labels,) number of the window's cells in (size, size) bool `mask`."""
        return np.bincount(self.labels[:-1, :-1][mask], minlength=self.label_count)


def segment_surface(
    sites: SiteMap, min_z: np.ndarray, max_z: np.ndarray, is_member: np.ndarray, step: float, slope: float
) -> Segmentation:
    """Join adjacent `is_member` cells whose z ranges are at most `step` + `slope` x their sites' distance apart."""
    labels, label_count = _label_cells(sites.rows, sites.columns, min_z, max_z, is_member, step, slope)
    first, second = [], []
    for neighbours, stride in ((labels[:-1, 1:], 1), (labels[1:, :-1], len(labels))):
        rows, columns = np.nonzero(labels[:-1, :-1] != neighbours)
        first.append(rows * len(labels) + columns)
        second.append(first[-1] + stride)
    inner, outer = np.concatenate(first + second), np.concatenate(second + first)
    drops = min_z.take(inner) - max_z.take(outer)
    return Segmentation(labels, label_count, labels.take(inner), drops, is_member.take(outer))


@inline_kernel
def _find_representative(parents: np.ndarray, cell: int) -> int:
    while parents[cell] != cell:
        parents[cell] = cell = parents[parents[cell]]
    return cell


@kernel
def _label_cells(
    site_rows: np.ndarray,
    site_columns: np.ndarray,
    min_z: np.ndarray,
    max_z: np.ndarray,
    is_member: np.ndarray,
    step: float,
    slope: float,
) -> tuple[np.ndarray, int]:
    width = len(is_member)
    parents = np.arange(width * width)
    for r in range(width - 1):
        for c in range(width - 1):
            for u, v in ((r, c + 1), (r + 1, c)):
                if is_member[r, c] and is_member[u, v]:
                    dy, dx = site_rows[r, c] - site_rows[u, v], site_columns[r, c] - site_columns[u, v]
                    gap = max(min_z[r, c] - max_z[u, v], min_z[u, v] - max_z[r, c])
                    if gap <= step or gap <= step + slope * np.sqrt(dx * dx + dy * dy):
                        first = _find_representative(parents, r * width + c)
                        second = _find_representative(parents, u * width + v)
                        parents[max(first, second)] = min(first, second)
    labels, label_count = np.zeros(width * width, np.int32), 1
    for cell in range(width * width):
        if is_member[cell // width, cell % width]:
            if parents[cell] == cell:
                labels[cell] = label_count
                label_count += 1
            else:
                labels[cell] = labels[parents[cell]]  # a parent precedes its children
    return labels.reshape(width, width), label_count
