"""Random forest features: multi-scale shape features, and optionally terrain, context and return features."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ...core.progress import Progress
from ..geometry.block import Block
from ..geometry.grid import Grid
from ..geometry.parallel import kernel, map_in_threads, run_in_slices, take_rows
from ..geometry.point_cloud import PointCloud
from ..geometry.voxels import VoxelGrid
from .context import CONTEXT_FEATURES, CONTEXT_RADIUS_CELLS, REFERENCE_SURFACES, compute_context_rasters
from .names import SHAPE_FEATURES
from .returns import RADIOMETRY_FEATURES, RETURN_FEATURES, compute_radiometry_features, compute_return_fractions
from .shape import ShapeFeatureExtractor

MATRIX_CHUNK_ROWS = 4096
"""Rows of a feature matrix that stay in the CPU cache."""
_PAPER_LEVELS = 9
_VOXEL_ASPECT_RATIO = 4  # width over height of the finest voxels, to separate ground from low vegetation
_NEIGHBOURHOOD_FEATURES = ("not_last_return", "not_first_return", "height_above_mean")


@dataclass(frozen=True)
class FeatureConfig:
    """Configuration of the pyramid, stored in model files. A change to the computed features needs a new `version`.

    Attributes:
        voxel_size: Size of the finest voxels, in metres. It doubles at each of the `level_count`.
        is_paper_preset: Compute only the published features, querying every level at the finest voxels. Otherwise a
            voxel inherits the features of its ancestors, which is several times faster.
    """

    voxel_size: float
    level_count: int
    is_paper_preset: bool = False
    attributes: tuple[str, ...] = ()
    neighbour_count: int = 10
    version: int = 1

    @classmethod
    def from_spacing(
        cls, spacing: float, paper: bool, attributes: tuple[str, ...], voxel: float | None = None
    ) -> FeatureConfig:
        if paper:
            return cls(
                voxel or min(0.025 * 2 ** max(round(math.log2(spacing / 0.05)), 0), 0.2),
                _PAPER_LEVELS,
                True,
                attributes,
            )
        voxel = voxel or 2.0 ** min(max(round(math.log2(2 * spacing)), -4), 1)
        return cls(voxel, min(max(round(math.log2(8 / voxel)) + 1, 4), 7), False, attributes)

    @property
    def voxel_sizes(self) -> list[float]:
        return [self.voxel_size * 2**level for level in range(self.level_count)]

    @property
    def search_radius(self) -> float:
        """Maximum neighbour distance, in metres."""
        return 2.5 * self.voxel_sizes[-1]

    @property
    def context_cell_size(self) -> float:
        """Cell size of the context rasters, in metres."""
        return max(2 * self.voxel_size, 0.5)

    @property
    def margin(self) -> float:
        return max(
            self.search_radius + 1.5 * self.voxel_sizes[-1],
            0 if self.is_paper_preset else CONTEXT_RADIUS_CELLS * self.context_cell_size + 4 * self.voxel_size,
        )

    @property
    def names(self) -> list[str]:
        radiometry_names = [name for attribute in self.attributes for name in RADIOMETRY_FEATURES[attribute]]
        if self.is_paper_preset:
            return [f"{name} {size:g} m" for size in self.voxel_sizes for name in SHAPE_FEATURES] + radiometry_names
        level_names = [
            f"{name} {size:g} m" for size in self.voxel_sizes for name in (*SHAPE_FEATURES, *_NEIGHBOURHOOD_FEATURES)
        ]
        return [*level_names, *radiometry_names, "height_above_ground", *RETURN_FEATURES, *CONTEXT_FEATURES]


class FeaturePyramid:
    """The features of a block's finest voxels, which are the units of classification.

    Attributes:
        heights: (voxels,) float32 heights above ground, or elevations if there is no terrain model, in metres.
        neighbours: (voxels, neighbours) int32 indices of the nearest finest voxels.
    """

    def __init__(self, settings: FeatureConfig, block: Block, progress: Progress) -> None:
        points, self.config = block.points, settings
        self.voxels = VoxelGrid.from_points(
            points.xyz,
            points.origin,
            settings.voxel_size,
            settings.voxel_size / (1 if settings.is_paper_preset else _VOXEL_ASPECT_RATIO),
        )
        centres = PointCloud.from_xyz(self.voxels.centroids, points.origin)
        self._voxel_features = compute_radiometry_features(points, self.voxels, settings.attributes)
        levels = [self.voxels]
        for size in settings.voxel_sizes[1:]:
            levels.append(VoxelGrid.from_points(levels[-1].centroids, points.origin, size))
        self._scales = map_in_threads(
            lambda level: ShapeFeatureExtractor(
                levels[level].centroids,
                settings.neighbour_count,
                settings.search_radius,
                2 * settings.voxel_sizes[level],
            ),
            range(settings.level_count),
        )
        progress.advance(0.3)
        if settings.is_paper_preset:
            self.heights = centres.xyz[:, 2].copy()
            finest_tree = self._scales[0].tree
            self.neighbours = finest_tree.query_nearest(finest_tree, settings.neighbour_count, settings.search_radius)
            return
        self.heights = np.nan_to_num(block.terrain.compute_heights(centres))
        returns = compute_return_fractions(points, self.voxels)
        self._voxel_features = np.column_stack([self._voxel_features, self.heights, returns])
        self._tables: list[tuple[np.ndarray, np.ndarray]] = []
        values, ancestors = np.column_stack([returns[:, 1:], self.heights]), np.arange(len(centres), dtype=np.int32)
        for level, (voxels, scale) in enumerate(zip(levels, self._scales, strict=True)):
            shape, neighbours = scale.compute_features()
            if level:
                values, ancestors = voxels.compute_means(values), take_rows(voxels.voxel_indices, ancestors)
            else:
                self.neighbours = neighbours
            means = np.empty_like(values)
            run_in_slices(_average_neighbourhoods, len(values), values, neighbours, means)
            self._tables += [(shape, ancestors), (means, ancestors)]
            progress.advance(0.6 + 0.3 * level / settings.level_count)
        grid = Grid.from_points(centres, settings.context_cell_size)
        cells = grid.get_cell_indices(centres)
        self._tables += [
            (self._voxel_features, self._tables[0][1]),
            (compute_context_rasters(grid, cells, self.heights, returns[:, 1].copy()), cells),
        ]
        self._scales = []

    def build_matrix(self, rows: np.ndarray) -> np.ndarray:
        """Return (rows, features) float32 for the finest voxels `rows`, in the order of the feature names."""
        if self.config.is_paper_preset:
            queries = self.voxels.centroids[rows]
            return np.hstack(
                [*(scale.compute_features(queries)[0] for scale in self._scales), self._voxel_features[rows]]
            )
        matrix, column = np.empty((len(rows), sum(table.shape[1] for table, _ in self._tables)), np.float32), 0
        for table, table_rows in self._tables:
            _copy_rows(table, table_rows, rows, matrix, column)
            column += table.shape[1]
        _subtract_from_heights(matrix, column - len(CONTEXT_FEATURES), len(REFERENCE_SURFACES), self.heights, rows)
        return matrix


@kernel
def _average_neighbourhoods(
    start: int, stop: int, values: np.ndarray, neighbours: np.ndarray, means: np.ndarray
) -> None:
    """Average (n, 3) `values` over each neighbourhood. The last column becomes the height above the mean height."""
    for i in range(start, stop):
        not_last = not_first = height = count = np.float32(0)
        for j in neighbours[i]:
            if j >= 0:
                not_last = not_last + values[j, 0]
                not_first = not_first + values[j, 1]
                height = height + values[j, 2]
                count = count + np.float32(1)
        means[i, 0], means[i, 1], means[i, 2] = not_last / count, not_first / count, values[i, 2] - height / count


@kernel
def _copy_rows(
    table: np.ndarray, table_rows: np.ndarray, rows: np.ndarray, matrix: np.ndarray, first_column: int
) -> None:
    for i, row in enumerate(rows):
        table_row = np.uint32(table_rows[row])
        for column in range(table.shape[1]):
            matrix[i, np.uint64(first_column + column)] = table[table_row, column]


@kernel
def _subtract_from_heights(
    matrix: np.ndarray, first_column: int, count: int, heights: np.ndarray, rows: np.ndarray
) -> None:
    for i, row in enumerate(rows):
        for column in range(first_column, first_column + count):
            matrix[i, np.uint64(column)] = heights[row] - matrix[i, np.uint64(column)]
