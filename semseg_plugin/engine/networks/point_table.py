"""The per-point inputs of every network, as one float32 table."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..geometry.block import Block
from ..geometry.parallel import kernel, run_in_slices

# Columns of a point table. HEIGHT is metres above the terrain; radiometry ranges from 0 to about 1.
X, Y, Z, HEIGHT, RETURN_KNOWN, NOT_LAST, NOT_FIRST, RADIOMETRY = range(8)
RADIOMETRY_CHANNELS = {"intensity": 1, "colour": 3}


def count_radiometry_channels(attributes: Sequence[str]) -> int:
    return sum(RADIOMETRY_CHANNELS[name] for name in attributes)


def build_point_table(block: Block, attributes: Sequence[str]) -> np.ndarray:
    """Return the (n, columns) float32 point table of `block`, with the radiometry in the order of `attributes`."""
    points = block.points
    table = np.empty((len(points), RADIOMETRY + count_radiometry_channels(attributes)), np.float32)
    run_in_slices(
        _fill_table,
        len(points),
        points.xyz,
        block.terrain.compute_heights(points),
        points.return_number,
        points.return_count,
        table,
    )
    column = RADIOMETRY
    for name in attributes:
        if name == "intensity" and points.intensity is not None:
            table[:, column] = np.log1p(points.intensity.astype(np.float32)) / 8
        elif points.colour is not None:
            table[:, column : column + 3] = points.colour / np.float32(255)
        column += RADIOMETRY_CHANNELS[name]
    return table


@kernel
def _fill_table(
    start: int,
    stop: int,
    xyz: np.ndarray,
    heights: np.ndarray,
    return_numbers: np.ndarray,
    return_counts: np.ndarray,
    table: np.ndarray,
) -> None:
    for i in range(start, stop):
        table[i, X], table[i, Y], table[i, Z] = xyz[i, 0], xyz[i, 1], xyz[i, 2]
        table[i, HEIGHT] = heights[i] if np.isfinite(heights[i]) else 0
        table[i, RETURN_KNOWN] = return_numbers[i] > 0
        table[i, NOT_LAST] = return_numbers[i] < return_counts[i]
        table[i, NOT_FIRST] = return_numbers[i] > 1
