"""The cloth simulation filter of Zhang et al. (2016), using the authors' package."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Lock
from types import ModuleType

import numpy as np

from ...core.errors import SemsegError
from ..geometry.grid import Grid
from ..geometry.point_cloud import PointCloud
from ..geometry.terrain_model import TerrainModel
from .interpolation import fill_holes, rasterise_elevations
from .planes import fill_from_nearest
from .tolerance import ToleranceFilter, create_tolerance_terrain

CLOTH_PADDING = 2
"""Number of particles by which the package's cloth extends past the points to the west and south."""
_STDOUT_LOCK = Lock()  # concurrent redirections would restore each other's descriptors


@dataclass(frozen=True)
class ClothSimulationFilter(ToleranceFilter):
    """Simulates a cloth falling on the inverted point cloud; its final surface is the terrain.

    Attributes:
        cell: Distance between the cloth's particles, in metres.
        rigidness: 1 for steep slopes, 2 for rolling land, 3 for flat land with large buildings.
        threshold: Distance from the cloth within which a point is ground, in metres.
    """

    cell: float = 1.0
    rigidness: int = 3
    threshold: float = 0.5

    @property
    def influence_radius(self) -> float:
        return 128 * self.cell

    def solve_terrain(self, points: PointCloud) -> TerrainModel:
        from threadpoolctl import threadpool_limits

        grid = Grid.from_points(points, self.cell)
        min_z = fill_holes(fill_from_nearest(rasterise_elevations(grid, points), 4), grid.row, grid.column)
        # One point per particle, in cell units, aligns the cloth with the map grid in every window.
        north, east = np.indices(grid.shape, float).reshape(2, -1)
        simulation = import_csf().CSF()
        simulation.params.cloth_resolution, simulation.params.rigidness = 1.0, self.rigidness
        simulation.params.bSloopSmooth = True
        simulation.setPointCloud(np.column_stack([east, north, min_z.ravel()]))
        # The package has a data race that makes multi-threaded results non-deterministic.
        with _STDOUT_LOCK, threadpool_limits(1, "openmp"), _suppress_stdout():
            x, _, z = np.array(simulation.do_cloth_export()).reshape(-1, 3).T
        cloth = z.reshape(-1, round(np.ptp(x)) + 1)[CLOTH_PADDING:, CLOTH_PADDING:][: grid.shape[0], : grid.shape[1]]
        return create_tolerance_terrain(grid, cloth, self.threshold)


def import_csf() -> ModuleType:
    try:
        import CSF
    except ImportError as error:
        raise SemsegError(
            "The cloth method needs the Python package cloth-simulation-filter, which is built with a C++ compiler. "
            "Install a compiler and run Set up again, or choose another method."
        ) from error
    return CSF


@contextmanager
def _suppress_stdout() -> Iterator[None]:
    """Redirect file descriptor 1, to which native code prints, to the null device."""
    if sys.stdout:
        sys.stdout.flush()
    stdout_descriptor = os.dup(1)
    try:
        with open(os.devnull, "wb") as null_device:
            os.dup2(null_device.fileno(), 1)
        yield
    finally:
        os.dup2(stdout_descriptor, 1)
        os.close(stdout_descriptor)
