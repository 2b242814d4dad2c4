"""Pulse density, spatial distribution and data voids, from the first returns of a window."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from ...pipeline.cell_samples import WindowKey
from ...pipeline.footprint import dilate_mask
from . import cells
from .cells import PULSE_CELL_COUNT, WINDOW_WIDTH
from .findings import FindingSet
from .labelled_regions import RegionTable, WindowRegions

PULSE_MARGIN = 12
"""First-return cells of context around a window: three of the coarsest grid."""
PULSE_CELL_SIZE = WINDOW_WIDTH / PULSE_CELL_COUNT

_WATER_DISTANCE, _BUILDING_DISTANCE = 6, 3  # metres
_MAX_SHADOW_WIDTH = 6.0


@dataclass(frozen=True)
class CoverageMasks:
    """(rows, columns) bool masks on the first-return grid of a window, with `PULSE_MARGIN`.

    `is_assessed` is the surveyed area without water. `is_interior` is far enough from the survey's outline that a gap
    there is not part of a ragged edge.
    """

    is_assessed: np.ndarray
    is_interior: np.ndarray
    is_near_water: np.ndarray
    is_near_building: np.ndarray

    @classmethod
    def from_elevations(cls, elevations: np.ndarray, is_surveyed: np.ndarray) -> CoverageMasks:
        """Both rasters have 1 m cells and the same margin around the window."""
        margin = (len(is_surveyed) - WINDOW_WIDTH) // 2
        centres = (np.arange(-PULSE_MARGIN, PULSE_CELL_COUNT + PULSE_MARGIN) + 0.5) * PULSE_CELL_SIZE
        indices = (centres + margin).astype(np.intp)

        def dilate_and_resample(mask: np.ndarray, radius: int) -> np.ndarray:
            mask = dilate_mask(mask, radius) if mask.any() else mask
            return mask.take(indices, axis=0).take(indices, axis=1)

        is_water, is_building = ~np.isnan(elevations[[cells.WATER_MIN, cells.BUILDING_MAX]])
        return cls(
            ~dilate_and_resample(~is_surveyed | is_water, 2),
            ~dilate_and_resample(~is_surveyed, 10),
            dilate_and_resample(is_water, _WATER_DISTANCE),
            dilate_and_resample(is_building, _BUILDING_DISTANCE),
        )


@dataclass
class Coverage:
    """Totals over the assessed cells of the grid whose cells are `cell_factor` first-return cells wide."""

    cell_factor: int
    cell_count: int = 0
    occupied_count: int = 0
    pulse_count: int = 0
    void_count: int = 0
    void_area: float = 0.0
    acceptable_void_count: int = 0

    @property
    def cell_size(self) -> float:
        return self.cell_factor * PULSE_CELL_SIZE

    @property
    def density(self) -> float:
        """First returns per m²; 0 if the survey has no area to assess."""
        return self.pulse_count / max(self.cell_count, 1) / self.cell_size**2

    @property
    def occupied_fraction(self) -> float:
        return self.occupied_count / max(self.cell_count, 1)

    def add_cells(self, other: Coverage) -> None:
        self.cell_count += other.cell_count
        self.occupied_count += other.occupied_count
        self.pulse_count += other.pulse_count

    def add_voids(self, regions: RegionTable, findings: FindingSet | None) -> None:
        """Count complete voids. Those caused by water, a dark roof or a shadow are acceptable, and not assessed."""
        cell_counts, interior_counts, rims, water_rims, building_rims = regions.sums.T
        # A long void of width w has 2 / w rim cells per cell.
        is_shadow = (building_rims >= 0.4 * rims) & (2 * cell_counts * self.cell_size <= _MAX_SHADOW_WIDTH * rims)
        is_acceptable = (water_rims >= 0.25 * rims) | (building_rims >= 0.9 * rims) | is_shadow
        is_void = (interior_counts > 0) & ~is_acceptable
        areas = cell_counts[is_void] * self.cell_size**2
        self.void_count += len(areas)
        self.void_area += float(areas.sum())
        self.acceptable_void_count += int(((interior_counts > 0) & is_acceptable).sum())
        self.cell_count -= int(cell_counts[(water_rims >= 0.25 * rims) | (interior_counts == 0)].sum())
        if findings is not None:
            findings.add_findings("void", regions.anchors[is_void, 1:], areas * np.nan, areas)


def measure_coverage(
    window: WindowKey, pulse_counts: np.ndarray, masks: CoverageMasks, factor: int
) -> tuple[Coverage, WindowRegions]:
    """Return a window's cell totals and its voids: empty squares of 2 x 2 cells, four pulse spacings wide.

    `pulse_counts` is (rows, columns) float32, on the grid of `masks`.
    """
    margin, centres = PULSE_MARGIN // factor, np.s_[factor // 2 :: factor, factor // 2 :: factor]
    core, extended = np.s_[margin:-margin, margin:-margin], np.s_[margin : 1 - margin, margin : 1 - margin]
    counts, is_assessed = pool_sum(pulse_counts, factor), masks.is_assessed[centres]
    assessed_counts = counts[core][is_assessed[core]]
    pulse_count = int(assessed_counts.sum(dtype=np.float64))
    coverage = Coverage(factor, len(assessed_counts), int(np.count_nonzero(assessed_counts)), pulse_count)

    is_empty, is_void = is_assessed & (counts == 0), np.zeros(counts.shape, bool)
    corners = [(rows, columns) for rows in (np.s_[:-1], np.s_[1:]) for columns in (np.s_[:-1], np.s_[1:])]
    is_empty_square = np.all([is_empty[corner] for corner in corners], axis=0)
    for corner in corners:
        is_void[corner] |= is_empty_square
    labels, label_count = ndimage.label(is_void[extended])
    depths = ndimage.distance_transform_cdt(is_void, "taxicab") if label_count else np.zeros(counts.shape, np.int32)
    is_rim, is_counted = depths == 1, is_void[core]
    is_water_rim, is_building_rim = is_rim & masks.is_near_water[centres], is_rim & masks.is_near_building[centres]
    void_labels = labels[:-1, :-1][is_counted]
    sums = [
        np.bincount(void_labels, mask[core][is_counted], label_count + 1)
        for mask in (is_void, masks.is_interior[centres], is_rim, is_water_rim, is_building_rim)
    ]
    offsets = (np.arange(len(labels)) + 0.5) * coverage.cell_size
    x, y = window[1] * WINDOW_WIDTH + offsets, window[0] * WINDOW_WIDTH + offsets[:, None]
    return coverage, WindowRegions.from_labels(labels, np.column_stack(sums), depths[extended], x, y, np.array(np.nan))


def pool_sum(raster: np.ndarray, factor: int) -> np.ndarray:
    """Return the sum of each `factor` x `factor` block of cells."""
    rows = np.sum([raster[offset::factor] for offset in range(factor)], axis=0)
    return np.sum([rows[:, offset::factor] for offset in range(factor)], axis=0)
