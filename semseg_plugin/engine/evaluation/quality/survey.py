"""The second half of the quality check: every window of a survey is analysed from the samples of its blocks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from ....core.progress import Progress
from ...geometry.bounds import buffer_bounds, compute_bounds, intersects_bounds
from ...geometry.grid import Grid, create_covering_grid
from ...geometry.parallel import get_thread_count, map_concurrently
from ...io.array_store import load_array
from ...pipeline.cell_samples import WindowKey, get_window_bounds
from ...pipeline.footprint import (
    MAX_GAP_WIDTH,
    OCCUPANCY_CELL,
    RasterPatch,
    compute_footprint,
    find_survey_bounds,
    merge_patches,
)
from .cells import CHANNEL_COUNT, PULSE_CELL_COUNT, WINDOW_WIDTH, CellIndex, CellRecords
from .coverage import PULSE_MARGIN, Coverage, CoverageMasks, measure_coverage
from .findings import FindingSet
from .labelled_regions import RegionMerger, RegionTable, WindowRegions
from .maps import OverviewMaps
from .misclassification import DETECTORS, MARGIN, find_suspect_regions
from .specification import QUALITY_LEVELS
from .swaths import LinePair, measure_swath_offsets

_CELL_FACTORS = sorted({level.cell_factor for level in QUALITY_LEVELS.values()})
_GROUP_SIZE = 4  # windows per side that share one computation of the footprint
_MAX_CONCURRENT_WINDOWS = 4


@dataclass(frozen=True)
class BlockSamples:
    occupancy: RasterPatch
    elevations: list[CellRecords]
    first_returns: list[CellRecords]
    swaths: list[CellRecords]
    checkpoint_neighbours: dict[int, np.ndarray]


@dataclass
class SurveyMeasurements:
    """`coverage` is by `QualityLevel.cell_factor`, `swath_sums` as in `SwathOffsets`, and `area` in m²."""

    maps: OverviewMaps
    coverage: dict[int, Coverage] = field(
        default_factory=lambda: {factor: Coverage(factor) for factor in _CELL_FACTORS}
    )
    swath_sums: dict[LinePair, np.ndarray] = field(default_factory=dict)
    findings: FindingSet = field(default_factory=FindingSet)
    area: float = 0.0


@dataclass(frozen=True)
class _WindowResult:
    """`regions` is by detector name, and for voids by cell factor."""

    window: WindowKey
    area: int
    coverage: list[Coverage]
    swath_sums: dict[LinePair, np.ndarray]
    regions: dict[str | int, WindowRegions]


class SurveyAnalyzer:
    """Voids are listed as findings on the grid of `cell_factor`, and only counted on the others."""

    def __init__(self, samples: Sequence[BlockSamples], cell_factor: int) -> None:
        def index_records(name: str, size: int, channel_count: int, is_additive: bool) -> CellIndex:
            parts = (part for sample in samples for part in getattr(sample, name))
            return CellIndex(parts, size, channel_count, is_additive)

        self._cell_factor = cell_factor
        self._occupancy = [sample.occupancy for sample in samples]
        self._elevations = index_records("elevations", WINDOW_WIDTH, CHANNEL_COUNT, False)
        self._first_returns = index_records("first_returns", PULSE_CELL_COUNT, 1, True)
        self._swaths: dict[WindowKey, list[CellRecords]] = defaultdict(list)
        for part in (part for sample in samples for part in sample.swaths):
            self._swaths[part.window].append(part)
        self._result = SurveyMeasurements(OverviewMaps(find_survey_bounds(self._occupancy)[0]))

    def measure_survey(self, progress: Progress) -> SurveyMeasurements:
        result, mergers = self._result, defaultdict[str | int, RegionMerger](RegionMerger)
        concurrency = min(get_thread_count(), _MAX_CONCURRENT_WINDOWS)
        for count, entry in enumerate(map_concurrently(self._analyze_window, self._iterate_windows(), concurrency), 1):
            progress.advance(min(count / max(len(self._elevations.parts), 1), 1))
            result.area += entry.area
            for coverage in entry.coverage:
                result.coverage[coverage.cell_factor].add_cells(coverage)
            for pair, sums in entry.swath_sums.items():
                result.swath_sums[pair] = result.swath_sums.get(pair, 0) + sums
            for key, regions in entry.regions.items():
                self._add_regions(key, mergers[key].add_window(entry.window, regions))
        for key, merger in mergers.items():
            self._add_regions(key, merger.finish())
        return result

    def _add_regions(self, key: str | int, tables: list[RegionTable]) -> None:
        findings = self._result.findings
        for table in tables:
            if isinstance(key, str):
                DETECTORS[key](table, findings)
            else:
                self._result.coverage[key].add_voids(table, findings if key == self._cell_factor else None)

    def _iterate_windows(self) -> Iterator[tuple[WindowKey, np.ndarray]]:
        """Yield each window in the survey's footprint, with that as a bool mask of 1 m cells, including `MARGIN`."""
        patch_bounds = np.array([grid.bounds for grid, _ in self._occupancy])
        groups = {(row // _GROUP_SIZE, column // _GROUP_SIZE) for row, column in self._elevations.parts}
        for group_row, group_column in sorted(groups):
            bounds = Grid(_GROUP_SIZE * WINDOW_WIDTH, group_column, group_row, (1, 1)).bounds
            indices = np.flatnonzero(intersects_bounds(patch_bounds, buffer_bounds(bounds, 2 * MAX_GAP_WIDTH)))
            data_bounds = compute_bounds(*patch_bounds[indices].reshape(-1, 2).T)
            footprint = compute_footprint([self._occupancy[index] for index in indices], bounds, data_bounds)
            for row, column in product(range(_GROUP_SIZE), repeat=2):
                window = (group_row * _GROUP_SIZE + row, group_column * _GROUP_SIZE + column)
                grid = create_covering_grid(buffer_bounds(get_window_bounds(window), MARGIN), OCCUPANCY_CELL)
                is_surveyed = merge_patches([(footprint.grid, footprint.surveyed)], grid, np.False_)
                is_surveyed = is_surveyed.repeat(int(OCCUPANCY_CELL), axis=0).repeat(int(OCCUPANCY_CELL), axis=1)
                if is_surveyed[MARGIN:-MARGIN, MARGIN:-MARGIN].any():
                    yield window, is_surveyed

    def _analyze_window(self, task: tuple[WindowKey, np.ndarray]) -> _WindowResult:
        window, is_surveyed = task
        elevations = self._elevations.rasterize(window, MARGIN)
        pulse_counts = self._first_returns.rasterize(window, PULSE_MARGIN)[0]
        swaths = measure_swath_offsets([load_array(part.records) for part in self._swaths.get(window, ())])
        area = int(is_surveyed[MARGIN:-MARGIN, MARGIN:-MARGIN].sum())
        result = _WindowResult(window, area, [], swaths.sums, {})
        result.regions.update(find_suspect_regions(window, elevations).items())
        masks = CoverageMasks.from_elevations(elevations, is_surveyed)
        for factor in _CELL_FACTORS:
            coverage, result.regions[factor] = measure_coverage(window, pulse_counts, masks, factor)
            result.coverage.append(coverage)
        self._result.maps.add_window(window, elevations, is_surveyed, pulse_counts, swaths.raster)
        return result
