"""A top-down image of a point cloud, coloured by class."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from ...core.class_schemes import PointClass
from ..geometry.bounds import Bounds
from ..geometry.parallel import kernel
from ..geometry.point_cloud import PointCloud
from .png import encode_png

_MAX_IMAGE_SIZE = 600
_POINTS_PER_PIXEL = 2


class TopView:
    """The class and elevation of the highest point in each pixel of `bounds`, which contain `point_count` points."""

    def __init__(self, bounds: Bounds, point_count: int) -> None:
        width, height = bounds[2] - bounds[0], bounds[3] - bounds[1]
        self._origin = bounds[:2]
        self._cell_size = max(
            max(width, height) / _MAX_IMAGE_SIZE, (_POINTS_PER_PIXEL * width * height / max(point_count, 1)) ** 0.5
        )
        self._max_z = np.full(
            (int(height / self._cell_size) + 1, int(width / self._cell_size) + 1), -np.inf, np.float32
        )
        self.classes = np.zeros(self._max_z.shape, np.uint8)

    def add_points(self, points: PointCloud) -> None:
        dx, dy = np.subtract(points.origin, self._origin).tolist()
        _rasterise_points(points.xyz, points.classification, dx, dy, 1 / self._cell_size, self._max_z, self.classes)

    def render_png(self, legend: Sequence[PointClass]) -> bytes:
        """`legend` has an entry for each of the 256 codes."""
        palette = np.array([list(bytes.fromhex(point_class.colour[1:])) for point_class in legend])
        is_occupied = np.isfinite(self._max_z)
        # Pixels below their neighbours are darkened, so that relief is visible within a class.
        depth = np.clip(
            ndimage.maximum_filter(self._max_z, 3) - np.where(is_occupied, self._max_z, 0), 0, 4 * self._cell_size
        )
        colours = np.where(
            is_occupied[..., None], palette[self.classes] * (1 - 0.06 * depth / self._cell_size)[..., None], 255
        )
        return encode_png(colours)


@kernel
def _rasterise_points(
    xyz: np.ndarray,
    codes: np.ndarray,
    dx: float,
    dy: float,
    pixels_per_metre: float,
    max_z: np.ndarray,
    classes: np.ndarray,
) -> None:
    for i in range(len(xyz)):
        row, column = int((xyz[i, 1] + dy) * pixels_per_metre), int((xyz[i, 0] + dx) * pixels_per_metre)
        if 0 <= row < max_z.shape[0] and 0 <= column < max_z.shape[1] and xyz[i, 2] > max_z[row, column]:
            max_z[row, column], classes[row, column] = xyz[i, 2], codes[i]
