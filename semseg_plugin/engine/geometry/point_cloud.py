"""The in-memory point representation of all algorithms."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from .parallel import take_rows


@dataclass(frozen=True)
class PointCloud:
    """Points in metres around a local origin, in no particular order.

    Attributes:
        xyz: (n, 3) float32, C order. x and y are measured from `origin`; z is the elevation.
        origin: Map position of x = y = 0, in metres. Anchor grids to `origin + xy`. It is a multiple of 256 m,
            so a grid whose size is a power of two, up to that, is anchored already.
        return_number: (n,) uint8, from 1; 0 if the file has no return numbers.
        return_count: (n,) uint8, the returns of the point's pulse; 0 exactly where `return_number` is.
        classification: (n,) uint8, the classes so far. A prediction must not read those of the input.
        intensity: (n,) uint16, if the processor requested it.
        colour: (n, 3) uint8, if the processor requested it.
        withheld: (n,) bool, if the processor requested noise and withheld points.
        point_source_id: (n,) uint16, the flight line, if the processor requested it.
    """

    xyz: np.ndarray
    origin: tuple[float, float]
    return_number: np.ndarray
    return_count: np.ndarray
    classification: np.ndarray
    intensity: np.ndarray | None = None
    colour: np.ndarray | None = None
    withheld: np.ndarray | None = None
    point_source_id: np.ndarray | None = None

    @classmethod
    def from_xyz(cls, xyz: np.ndarray, origin: tuple[float, float] = (0.0, 0.0)) -> PointCloud:
        """Make unclassified points without returns from (n, 3) local coordinates in metres."""
        zeros = np.zeros(len(xyz), np.uint8)
        return cls(np.ascontiguousarray(xyz, np.float32), origin, zeros, zeros, zeros + 1)

    def get_map_xy(self) -> tuple[np.ndarray, np.ndarray]:
        """(n,) float64 x and y on the map, in metres."""
        return self.xyz[:, 0].astype(np.float64) + self.origin[0], self.xyz[:, 1].astype(np.float64) + self.origin[1]

    def __len__(self) -> int:
        return len(self.xyz)

    def __getitem__(self, selection: np.ndarray | slice) -> PointCloud:
        columns: dict[str, Any] = dict(vars(self))
        names = [name for name, column in columns.items() if isinstance(column, np.ndarray)]
        if isinstance(selection, slice):
            return PointCloud(**columns | {name: columns[name][selection] for name in names})
        indices = np.asarray(selection)
        if indices.dtype == bool:
            if len(indices) != len(self):
                raise IndexError(f"The mask has {len(indices)} elements, but there are {len(self)} points.")
            indices = np.flatnonzero(indices)
        columns.update({name: take_rows(columns[name], indices) for name in names})
        return PointCloud(**columns)
