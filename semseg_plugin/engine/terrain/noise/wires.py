"""The collinearity test that distinguishes the points of a wire from noise."""

from __future__ import annotations

import numpy as np

from ...geometry.parallel import kernel

WIRE_THICKNESS = 0.3
MAX_WIRE_SLOPE = 0.5


@kernel
def is_on_wire(
    xyz: np.ndarray, i: int, neighbours: np.ndarray, min_length: float, thickness: float, min_count: int
) -> bool:
    """Return whether `min_count` neighbours lie on a near-horizontal line through point `i`.

    They are within `thickness` metres of the line from `i` to a neighbour over `min_length` metres away.
    """
    for j in neighbours:
        x, y, z = xyz[j, 0] - xyz[i, 0], xyz[j, 1] - xyz[i, 1], xyz[j, 2] - xyz[i, 2]
        squared_length = x * x + y * y + z * z
        if squared_length > min_length**2 and z * z < MAX_WIRE_SLOPE**2 * (x * x + y * y):
            collinear_count = 0
            for k in neighbours:
                u, v, w = xyz[k, 0] - xyz[i, 0], xyz[k, 1] - xyz[i, 1], xyz[k, 2] - xyz[i, 2]
                collinear_count += u * u + v * v + w * w - (u * x + v * y + w * z) ** 2 / squared_length < thickness**2
            if collinear_count >= min_count:
                return True
    return False
