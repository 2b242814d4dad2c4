"""The surface through the lowest points classified as ground, and the cell features derived from it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np

from ..geometry.grid import Grid
from ..geometry.parallel import kernel, run_in_slices
from ..geometry.point_cloud import PointCloud
from .cell_ensemble import compute_segment_votes
from .cell_features import CELL_SIZE, CellCandidates, encode_feature_groups
from .interpolation import compute_minmod_gradient, fill_holes, interpolate_surface

CONFIDENT_LOG_ODDS = 2.5
"""Log odds above which a point is high-confidence ground."""
SEGMENT_MAX_STEPS = (0.25, 0.7)
"""Maximum height difference between adjacent cells of a smooth and of a rough segment, in metres."""


@dataclass(frozen=True)
class GroundSurface:
    """(rows, columns) float32 ground log odds of each cell's lowest point (NaN if empty), and elevations in metres."""

    logits: np.ndarray
    elevation: np.ndarray

    @classmethod
    def from_candidates(cls, candidates: CellCandidates, log_odds: np.ndarray) -> GroundSurface:
        """Interpolate the surface from (n,) `log_odds`, one per lowest point."""
        # If no point is classified as ground, as in a very small point cloud, accept the most probable.
        log_odds = log_odds + max(0.01 - log_odds.max(), 0)
        return cls(
            candidates.rasterise_values(log_odds), interpolate_surface(candidates.grid, candidates.lowest[log_odds > 0])
        )

    def compute_surface_features(self, candidates: CellCandidates, cell_features: np.ndarray) -> np.ndarray:
        """Return (channels, m) int8: `cell_features`, then the features relative to this surface."""
        grid, mask, spread = candidates.grid, candidates.mask, candidates.spread_values
        sample, gradient = partial(mask.sample_raster, self.elevation), compute_minmod_gradient(self.elevation)
        elevation, logits, log_odds = sample(), mask.sample_raster(self.logits), self.logits.take(candidates.cells)

        def compute_distances(points: PointCloud) -> list[np.ndarray]:
            return [spread(compute_surface_distance(grid, self.elevation, points, gradient))]

        def compute_height_above_confident_ground() -> list[np.ndarray]:
            confident = np.where(self.logits > CONFIDENT_LOG_ODDS, self.elevation, np.nan)
            return [elevation - mask.sample_raster(fill_holes(confident, grid.row, grid.column))]

        def compute_slopes() -> list[np.ndarray]:
            east, north = ((sample(dy, dx) - sample(-dy, -dx)) / (2 * CELL_SIZE) for dy, dx in ((0, 1), (1, 0)))
            return [np.sqrt(east * east + north * north), np.hypot(*map(mask.sample_raster, gradient))]

        def compute_relief(radius: int) -> list[np.ndarray]:
            maxima = candidates.sample_maxima(self.elevation, radius)
            return [maxima - elevation, elevation - candidates.sample_minima(self.elevation, radius)]

        def compute_votes(max_step: float) -> list[np.ndarray]:
            votes = compute_segment_votes(candidates.surface, candidates.cells, log_odds, max_step)
            return [mask.sample_raster(votes) * 0.4]

        candidate_sets = (candidates.lowest, candidates.central, candidates.highest)
        added = encode_feature_groups(
            [
                *(partial(compute_distances, points) for points in candidate_sets),
                lambda: [spread(candidates.lowest.xyz[:, 2]) - elevation],
                compute_height_above_confident_ground,
                lambda: [logits * 0.05, (logits > 0) * 0.4],
                compute_slopes,
                *(partial(compute_relief, radius) for radius in (1, 3)),
                *(partial(compute_votes, max_step) for max_step in SEGMENT_MAX_STEPS),
            ]
        )
        return np.concatenate([cell_features, added])


def compute_surface_distance(
    grid: Grid, elevation: np.ndarray, points: PointCloud, gradient: tuple[np.ndarray, np.ndarray] | None = None
) -> np.ndarray:
    """Compute (n,) float32 heights above `elevation`, in metres. `gradient` is its minmod gradient, if known.

    The tangent plane of one of the four nearest cells is used if it is closer, since bilinear interpolation
    underestimates the elevation at the top of a cliff.
    """
    heights, elevation = grid.interpolate(elevation, points), np.ascontiguousarray(elevation)
    planes = (elevation, *(gradient or compute_minmod_gradient(elevation)))
    run_in_slices(_compute_plane_heights, len(points), points.xyz, *grid.get_origin_offset(points), planes, heights)
    return heights


@kernel
def _compute_plane_heights(
    start: int, stop: int, xyz: np.ndarray, dx: float, dy: float, planes: tuple[np.ndarray, ...], heights: np.ndarray
) -> None:
    """Replace the interpolated elevations in `heights` with heights above the nearest surface."""
    elevation, east, north = planes
    for i in range(start, stop):
        u, v = (xyz[i, 0] + dx) / CELL_SIZE - 0.5, (xyz[i, 1] + dy) / CELL_SIZE - 0.5
        column, row = min(max(int(u), 0), elevation.shape[1] - 2), min(max(int(v), 0), elevation.shape[0] - 2)
        nearest_height = np.float64(xyz[i, 2] - heights[i])
        for r in range(row, row + 2):
            for c in range(column, column + 2):
                height = xyz[i, 2] - elevation[r, c] - east[r, c] * (u - c) - north[r, c] * (v - r)
                nearest_height = height if abs(height) < abs(nearest_height) else nearest_height
        heights[i] = nearest_height
