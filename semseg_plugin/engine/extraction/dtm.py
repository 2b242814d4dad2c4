"""The digital terrain model (DTM): a smoothing spline through the ground's cell centroids, started from their TIN.

Only the centroids beside an empty cell are triangulated, so the time depends on the gaps and not on the point count.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..geometry.grid import Grid
from ..geometry.parallel import kernel
from ..terrain.interpolation import fill_holes
from ..terrain.morphology import dilate_raster, erode_raster
from .cell_statistics import decode_centroids, sum_blocks
from .masks import dilate_by_disc
from .tin import fill_from_tin

BLOCK_CELLS = 8
"""The position and the shape of a grid of `GroundCells` are multiples of it."""
MARGIN_CELLS = 64
"""Beyond this distance, only the vertices of `GroundCells.get_gap_vertices` affect a cell."""

_CENTRING_ITERATION_COUNT = 4
_ITERATION_COUNT = 14
_SMOOTHING_WEIGHT = 0.4
"""The weight of the bending energy in a cell of 1 m, where each point has the weight 1."""
_STEP_SIZE = 0.55  # the iteration is stable below 20 / 32


@dataclass(frozen=True)
class GroundCells:
    """The constraints of a DTM on `grid`.

    Attributes:
        centroids: (3, rows, columns) float32, as from `decode_centroids`.
        weights: (rows, columns) float32 point counts; infinite where the elevation is fixed.
    """

    grid: Grid
    centroids: np.ndarray
    weights: np.ndarray

    @classmethod
    def from_sums(cls, grid: Grid, sums: np.ndarray) -> GroundCells:
        return cls(grid, decode_centroids(sums), sums[..., 0].astype(np.float32))

    def fix_elevations(self, cells: np.ndarray | tuple[np.ndarray, ...], centroids: np.ndarray) -> None:
        """Replace the ground in `cells`, an index into the grid, with (3, n) `centroids` that are never smoothed."""
        for target, values in zip(self.centroids, centroids, strict=True):
            target[cells] = values
        self.weights[cells] = np.inf

    def remove_points(self, mask: np.ndarray) -> None:
        self.centroids[:2, mask], self.centroids[2, mask], self.weights[mask] = 0, np.nan, 0

    def get_vertices(self, mask: np.ndarray | bool = True) -> np.ndarray:
        """Return the centroids in `mask` that adjoin an empty cell: (n, 3) float64 map column, map row and z."""
        is_empty = self.weights == 0
        rows, columns = np.nonzero(mask & ~is_empty & _dilate_by_square(is_empty))
        east, north, z = self.centroids[:, rows, columns]
        return np.column_stack([columns + self.grid.column + east, rows + self.grid.row + north, z])

    def get_gap_vertices(self) -> np.ndarray:
        """Return the vertices, outside the margin, that can lie on an empty circle wider than `MARGIN_CELLS`."""
        # Such a circle contains an empty block within two blocks of each vertex on it.
        is_near_gap = _dilate_by_square(_dilate_by_square(sum_blocks(self.weights > 0, BLOCK_CELLS) == 0))
        mask, core = np.zeros(self.grid.shape, bool), (slice(MARGIN_CELLS, -MARGIN_CELLS),) * 2
        mask[core] = is_near_gap.repeat(BLOCK_CELLS, 0).repeat(BLOCK_CELLS, 1)[core]
        return self.get_vertices(mask)


def interpolate_dtm(cells: GroundCells, gap_vertices: np.ndarray) -> np.ndarray:
    """Return (rows, columns) float32 elevations at the cell centres, in metres; all NaN if there is no ground.

    `gap_vertices` are those of the surrounding grids. They carry the TIN across gaps that leave `cells.grid`.
    """
    grid, surface = cells.grid, cells.centroids[2].copy()
    offset = np.array([grid.column, grid.row, 0])
    distant = gap_vertices - offset
    is_outside = ((distant[:, :2] < -0.5) | (distant[:, 1::-1] > np.subtract(grid.shape, 0.5))).any(axis=1)
    fill_from_tin(surface, np.concatenate([cells.get_vertices() - offset, distant[is_outside]]))
    # A spline overshoots beside a wall. The TIN's local range is its limit, except at the edge of the data.
    is_interior = ~dilate_by_disc(np.isnan(surface), 1)
    lower, upper = erode_raster(surface, 1), dilate_raster(surface, 1)
    _fit_spline(surface, cells.centroids, cells.weights, np.float32(0), _CENTRING_ITERATION_COUNT)
    smoothing = np.float32(_SMOOTHING_WEIGHT / grid.cell_size)
    _fit_spline(surface, cells.centroids, cells.weights, smoothing, _ITERATION_COUNT)
    np.clip(surface, lower, upper, out=surface, where=is_interior)
    return fill_holes(surface, grid.row, grid.column)


def _dilate_by_square(mask: np.ndarray) -> np.ndarray:
    """Dilate a bool raster by 3 x 3 cells."""
    padded = np.pad(mask, 1)
    rows = padded[:-2] | padded[1:-1] | padded[2:]
    return rows[:, :-2] | rows[:, 1:-1] | rows[:, 2:]


@kernel
def _fit_spline(
    surface: np.ndarray, centroids: np.ndarray, weights: np.ndarray, smoothing: np.float32, iteration_count: int
) -> None:
    """Reduce the weighted squared residuals plus `smoothing` times the bending energy, by Jacobi iteration in place.

    NaN cells and fixed cells have no bending energy, so the surface ends freely and has a crease along a breakline.
    Without `smoothing`, each centroid's elevation is only moved along the gradient to the centre of its cell.
    """
    rows, columns = surface.shape
    laplacian, source = np.zeros_like(surface), surface.copy()
    zero, half, one = np.float32(0), np.float32(0.5), np.float32(1)
    step_size = np.float32(_STEP_SIZE) if smoothing > 0 else one
    for _ in range(iteration_count):
        for r in range(1, rows - 1):
            south, centre, north = surface[r - 1], surface[r], surface[r + 1]
            for c in range(1, columns - 1):
                z = source[r, c] = centre[c]
                total = (south[c] - z) + (north[c] - z) + (centre[c - 1] - z) + (centre[c + 1] - z)
                laplacian[r, c] = total if (total == total) & (weights[r, c] < np.inf) & (smoothing > 0) else zero
        for r in range(1, rows - 1):
            for c in range(1, columns - 1):
                count, z, curvature = weights[r, c], source[r, c], laplacian[r, c]
                neighbours = laplacian[r - 1, c] + laplacian[r + 1, c] + laplacian[r, c - 1] + laplacian[r, c + 1]
                step = (np.float32(4) * curvature - neighbours) * np.float32(1 / 20)
                if count > 0:
                    residual = centroids[2, r, c] - z
                    for axis in range(2):
                        backward, forward = z - source[r - axis, c + axis - 1], source[r + axis, c - axis + 1] - z
                        gradient = half * (backward + forward)
                        if gradient != gradient:
                            gradient = backward if backward == backward else forward if forward == forward else zero
                        residual -= gradient * centroids[axis, r, c]
                    # The mean over a cell and bilinear resampling both flatten a curved surface.
                    residual -= (one - one / count) * np.float32(1 / 12) * curvature
                    step += count / (count + smoothing) * (residual - step)
                surface[r, c] = z + step_size * step if count < np.inf else z
