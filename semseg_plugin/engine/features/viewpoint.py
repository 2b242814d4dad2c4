"""Telling mobile and terrestrial scans from airborne and drone data, by their geometry.

A sensor above the scene samples every vertical column about equally, whatever stands in it. A sensor on the ground
samples the ground beside it far more densely than the crowns and roofs around.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..geometry.grouping import group_keys
from ..geometry.parallel import kernel

_COLUMN_BITS = 28
_PATCH_SHIFT, _REGION_SHIFT = 3, 5  # squares of 8 and 32 columns of 1 m
_MAX_FLAT_HEIGHT, _MIN_TALL_HEIGHT = 0.5, 3.0  # metres
_MIN_FLAT_DENSITY = 30  # points per square metre
_MAX_DENSITY_RATIO = 0.25
_MIN_TALL_COLUMNS = 20
# The airborne training files have undersampled fractions up to 0.01. Generated street scans have 0.16 to 0.86, and
# contrasts from 4.
_MIN_UNDERSAMPLED_FRACTION, _MIN_CONTRAST = 0.2, 3.5
_MAX_UNIFORM_CONTRAST, _MIN_UNIFORM_COLUMNS = 2.5, 400


@dataclass(frozen=True)
class ColumnStatistics:
    """The occupied 1 m columns: (n,) int64 `keys`, and (n, 3) float64 point count, minimum z and maximum z."""

    keys: np.ndarray
    values: np.ndarray

    @classmethod
    def from_points(cls, x: np.ndarray, y: np.ndarray, z: np.ndarray) -> ColumnStatistics:
        """`x`, `y` and `z` are (n,) metres."""
        column, row = (np.floor(axis).astype(np.int64) & (1 << _COLUMN_BITS) - 1 for axis in (x, y))
        return cls._reduce_by_key(column << _COLUMN_BITS | row, np.ones(len(z)), z, z)

    def merge(self, other: ColumnStatistics) -> ColumnStatistics:
        values = np.concatenate([self.values, other.values])
        return self._reduce_by_key(np.concatenate([self.keys, other.keys]), *values.T.copy())

    def is_ground_based(self) -> bool:
        return (
            self.compute_density_contrast() >= _MIN_CONTRAST
            and self.compute_undersampled_fraction() >= _MIN_UNDERSAMPLED_FRACTION
        )

    def is_uniform(self) -> bool:
        """Whether the density is even over an area too large for a scanner on the ground."""
        return len(self.keys) >= _MIN_UNIFORM_COLUMNS and self.compute_density_contrast() < _MAX_UNIFORM_CONTRAST

    def compute_density_contrast(self) -> float:
        """Return the density of a typical point's column, over that of a typical column. It is 1 for uniform data."""
        counts = self.values[:, 0]
        return float(counts @ counts / counts.sum() / np.median(counts))

    def compute_undersampled_fraction(self) -> float:
        """Return the fraction of tall columns that are much sparser than the dense flat ones in their region.

        Regions count by their points. Water has no tall columns, so its sparse returns do not count.
        """
        counts, min_z, max_z = self.values.T
        patches, regions = self._group_squares(_PATCH_SHIFT), self._group_squares(_REGION_SHIFT)
        is_tall = (
            max_z - _reduce_groups(patches, patches.max() + 1, *self.values.T.copy())[patches, 1] > _MIN_TALL_HEIGHT
        )
        flat_counts = counts * (max_z - min_z < _MAX_FLAT_HEIGHT)
        flat_densities = np.bincount(regions, flat_counts**2) / np.maximum(np.bincount(regions, flat_counts), 1)
        limits = np.where(flat_densities >= _MIN_FLAT_DENSITY, _MAX_DENSITY_RATIO * flat_densities, 0)
        undersampled_counts = np.bincount(regions, is_tall & (counts < limits[regions]))
        fractions = undersampled_counts / np.maximum(np.bincount(regions, is_tall), _MIN_TALL_COLUMNS)
        return float(np.average(fractions, weights=np.bincount(regions, counts)))

    def _group_squares(self, shift: int) -> np.ndarray:
        low_bits = (1 << shift) - 1
        return group_keys(self.keys & ~(low_bits << _COLUMN_BITS | low_bits))[0]

    @classmethod
    def _reduce_by_key(cls, keys: np.ndarray, *columns: np.ndarray) -> ColumnStatistics:
        groups, unique_keys = group_keys(keys)
        return cls(unique_keys, _reduce_groups(groups, len(unique_keys), *columns))


@kernel
def _reduce_groups(
    groups: np.ndarray, group_count: int, counts: np.ndarray, min_z: np.ndarray, max_z: np.ndarray
) -> np.ndarray:
    values = np.zeros((group_count, 3))
    for i, group in enumerate(groups):
        is_first = values[group, 0] == 0
        values[group, 0] += counts[i]
        values[group, 1] = min_z[i] if is_first else min(values[group, 1], min_z[i])
        values[group, 2] = max_z[i] if is_first else max(values[group, 2], max_z[i])
    return values
