"""A training scene as one (n, COLUMN_COUNT) float32 table, so that any edit selects or appends whole rows."""

import numpy as np

from semseg_plugin.engine.geometry.grid import Grid
from semseg_plugin.engine.geometry.point_cloud import PointCloud
from semseg_plugin.engine.terrain.existing_ground import ExistingGroundFilter
from semseg_plugin.engine.terrain.ground_filter import compute_terrain
from semseg_plugin.engine.terrain.interpolation import fill_holes

# TERRAIN is the true ground elevation under the point. Radiometry runs from 0 to 1, and is NaN where it is unknown.
X, Y, Z, TERRAIN, RETURN_NUMBER, RETURN_COUNT, LABEL, INTENSITY, RED, GREEN, BLUE = range(11)
COLUMN_COUNT = 11

# A label is a bit mask of the classes that the point may be, in the order of CLASS_CODES. 0 is unlabelled.
CLASS_CODES = (1, 2, 5, 6, 9, 14, 15, 17)
OTHER, GROUND, VEGETATION, BUILDING, WATER, WIRE, TOWER, BRIDGE = (1 << bit for bit in range(len(CLASS_CODES)))
SURFACE = GROUND | WATER
OBJECT = 255 & ~SURFACE


def get_labels(table: np.ndarray) -> np.ndarray:
    return table[:, LABEL].astype(np.uint8)


def get_heights(table: np.ndarray) -> np.ndarray:
    return table[:, Z] - table[:, TERRAIN]


def is_surface(labels: np.ndarray) -> np.ndarray:
    """Whether each label allows only ground or water."""
    return (labels > 0) & (labels & OBJECT == 0)


def to_point_cloud(table: np.ndarray) -> PointCloud:
    """Return the points, with their labels as the classification."""
    number, count, labels = np.ascontiguousarray(table[:, RETURN_NUMBER : LABEL + 1].T, np.uint8)
    return PointCloud(np.array(table[:, :TERRAIN], order="C"), (0.0, 0.0), number, count, labels)


def create_table(points: PointCloud, labels: np.ndarray) -> np.ndarray:
    """Return a table without radiometry, whose terrain passes through the points that `labels` call surface."""
    table = np.full((len(points), COLUMN_COUNT), np.nan, np.float32)
    is_known = (points.return_number > 0) & (points.return_number <= points.return_count)
    table[:, :TERRAIN], table[:, LABEL] = points.xyz, labels
    table[:, RETURN_NUMBER], table[:, RETURN_COUNT] = points.return_number * is_known, points.return_count * is_known
    table[:, TERRAIN] = table[:, Z] - measure_true_heights(table)
    return table


def measure_true_heights(table: np.ndarray) -> np.ndarray:
    """Return (n,) metres above the surface through the labelled ground and water."""
    points = to_point_cloud(table)
    if not is_surface(points.classification).any():
        return table[:, Z] - table[:, Z].min()
    return compute_terrain(ExistingGroundFilter((GROUND, WATER, SURFACE)), points).compute_heights(points)


def append_points(table: np.ndarray, xyz: np.ndarray, terrain: np.ndarray, label: int) -> np.ndarray:
    """Append single returns, with the radiometry of arbitrary existing points."""
    rows = table.take(np.arange(len(xyz)) % len(table), axis=0)
    rows[:, :TERRAIN], rows[:, TERRAIN], rows[:, LABEL] = xyz, terrain, label
    rows[:, RETURN_NUMBER] = rows[:, RETURN_COUNT] = rows[:, RETURN_NUMBER] > 0
    return np.concatenate([table, rows])


class MaximumRaster:
    """The maximum of a per-point value in each cell of a scene, for lookup at other positions."""

    def __init__(self, table: np.ndarray, values: np.ndarray, cell: float, interpolate_holes: bool = False) -> None:
        points = PointCloud.from_xyz(table[:, :TERRAIN])
        self.grid = Grid.from_points(points, cell)
        raster = np.full(self.grid.shape, -np.inf, np.float32)
        np.maximum.at(raster.reshape(-1), self.grid.get_cell_indices(points), np.ascontiguousarray(values, np.float32))
        raster[np.isinf(raster)] = np.nan
        self.raster = fill_holes(raster) if interpolate_holes else raster

    def get_values(self, xy: np.ndarray) -> np.ndarray:
        """Return the (n,) values of the cells at (n, 2 or more) positions; NaN in empty cells."""
        columns = np.floor(xy[:, X] / self.grid.cell_size).astype(np.int32) - self.grid.column
        rows = np.floor(xy[:, Y] / self.grid.cell_size).astype(np.int32) - self.grid.row
        return self.raster[rows.clip(0, self.grid.shape[0] - 1), columns.clip(0, self.grid.shape[1] - 1)]


def draw_log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))
