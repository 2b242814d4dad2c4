"""Conversion between a point cloud's native coordinates and metres."""

from __future__ import annotations

import math
import os
import warnings
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyproj
from pyproj.transformer import AreaOfInterest, TransformerGroup

from ...core.errors import SemsegError
from ...core.progress import Progress
from ..geometry.bounds import Bounds, compute_bounds, get_corners

_UNIT_NAMES = {1.0: "metre", 0.3048: "foot", 1200 / 3937: "US survey foot", 0.01: "centimetre", 0.001: "millimetre"}

# The directories of QGIS's datum grids. They come last, so that pyproj keeps its own proj.db.
if _grid_directories := os.environ.get("SEMSEG_PROJ_GRIDS"):
    pyproj.datadir.append_data_dir(_grid_directories)


@dataclass(frozen=True)
class CoordinateFrame:
    """A point cloud's `crs`, the metres per unit, and the UTM zone used if `crs` is geographic or Mercator."""

    crs: pyproj.CRS | None = None
    horizontal_scale: float = 1.0
    vertical_scale: float = 1.0
    projected_crs: pyproj.CRS | None = None

    @classmethod
    def from_crs(cls, crs: pyproj.CRS | None, position: tuple[float, float]) -> CoordinateFrame:
        """Create the frame of `crs`. `position` is any point's native x and y, which selects the UTM zone."""
        if crs is None or len(crs.axis_info) < 2:
            return cls()
        if crs.is_geocentric:
            raise SemsegError(
                "{crs} is geocentric, so Z is not an elevation. Reproject the point cloud first.", crs=crs.name
            )
        horizontal_crs = get_horizontal_crs(crs)
        horizontal_scale = 1.0 if horizontal_crs.is_geographic else horizontal_crs.axis_info[0].unit_conversion_factor
        # Without a vertical CRS, the vertical unit is the horizontal one.
        vertical_scale = crs.axis_info[2].unit_conversion_factor if len(crs.axis_info) > 2 else horizontal_scale
        if not requires_projection(crs):
            return cls(crs, horizontal_scale, vertical_scale)
        longitude, latitude = get_transformer(horizontal_crs, pyproj.CRS(4326)).transform(*position)
        zone = int((longitude + 180) // 6) % 60 + 1 if np.isfinite(longitude) else 1
        return cls(crs, 1.0, vertical_scale, pyproj.CRS((32600 if latitude >= 0 else 32700) + zone))

    @property
    def map_crs(self) -> pyproj.CRS | None:
        """The CRS in which metres, divided by `horizontal_scale`, are coordinates."""
        return self.projected_crs or self.crs

    def to_metres(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if self.projected_crs:
            return get_transformer(get_horizontal_crs(self.crs), self.projected_crs).transform(x, y)
        return (x, y) if self.horizontal_scale == 1 else (x * self.horizontal_scale, y * self.horizontal_scale)

    def from_metres(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if self.projected_crs:
            return get_transformer(self.projected_crs, get_horizontal_crs(self.crs)).transform(x, y)
        return x / self.horizontal_scale, y / self.horizontal_scale

    def transform_from_crs(
        self, crs: pyproj.CRS | None, x: np.ndarray, y: np.ndarray, progress: Progress | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Transform (n,) float64 `x` and `y` from `crs` to native coordinates. A missing CRS leaves them unchanged.

        `progress` receives a warning if the most accurate transformation needs a grid that is not installed.
        """
        if crs is None or self.crs is None or not self.crs.geodetic_crs or is_same_horizontal_crs(crs, self.crs):
            return x, y
        source, target = get_horizontal_crs(crs), get_horizontal_crs(self.crs)
        if progress and len(x) and (grid_names := find_missing_grids(source, target, (x[0], y[0]))):
            progress.warn(
                "The most accurate transformation from {source} to {target} needs the grid {grids}, which is not "
                "installed. Positions may be off by metres. Install the grid, or use the point cloud's CRS.",
                source=source.name,
                target=target.name,
                grids=", ".join(grid_names),
            )
        return get_transformer(source, target).transform(x, y)

    def bounds_to_metres(self, bounds: Bounds) -> Bounds:
        return compute_bounds(*self.to_metres(*get_corners(bounds)))


@lru_cache(64)
def get_horizontal_crs(crs: pyproj.CRS) -> pyproj.CRS:
    horizontal_crs = crs.sub_crs_list[0] if crs.is_compound else crs
    horizontal_crs = (
        horizontal_crs.source_crs if horizontal_crs.is_bound and horizontal_crs.source_crs else horizontal_crs
    )
    return horizontal_crs.to_2d() if len(horizontal_crs.axis_info) > 2 else horizontal_crs


def requires_projection(crs: pyproj.CRS) -> bool:
    """Return whether `crs` is geographic or Mercator, whose scale factor is 2 at a latitude of 60 degrees."""
    horizontal_crs = get_horizontal_crs(crs)
    projection_method = horizontal_crs.coordinate_operation.method_name if horizontal_crs.coordinate_operation else ""
    return horizontal_crs.is_geographic or projection_method.startswith(("Mercator", "Popular Visualisation"))


@lru_cache(256)
def is_same_horizontal_crs(first: pyproj.CRS, second: pyproj.CRS) -> bool:
    """Return whether both CRSs give equal coordinates to every location, however they are defined."""
    first, second = get_horizontal_crs(first), get_horizontal_crs(second)
    if first.equals(second, ignore_axis_order=True):
        return True
    return bool(first.geodetic_crs and second.geodetic_crs) and get_transformer(first, second).name == "noop"


def find_missing_grids(source: pyproj.CRS, target: pyproj.CRS, position: tuple[float, float]) -> list[str]:
    """Return the names of the absent grids of the best transformation at `position`, which is in `source`."""
    longitude, latitude = get_transformer(source, pyproj.CRS(4326)).transform(*position)
    if not (abs(longitude) <= 180 and abs(latitude) <= 90):
        return []
    with warnings.catch_warnings(action="ignore"):  # pyproj also warns, on standard error
        group = TransformerGroup(source, target, area_of_interest=AreaOfInterest(*[longitude, latitude] * 2))
    grids = [] if group.best_available else group.unavailable_operations[0].grids
    return [grid.short_name for grid in grids if not grid.available]


@lru_cache(64)
def get_transformer(source: pyproj.CRS, target: pyproj.CRS) -> pyproj.Transformer:
    return pyproj.Transformer.from_crs(source, target, always_xy=True)


def get_unit_name(metres_per_unit: float) -> str:
    names = (name for size, name in _UNIT_NAMES.items() if math.isclose(size, metres_per_unit, rel_tol=1e-7))
    return next(names, f"{metres_per_unit:g} m")
