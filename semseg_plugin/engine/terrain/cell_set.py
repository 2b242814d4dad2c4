"""A subset of a raster's cells. Values stored per member cost nothing in the empty parts of a bounding box."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..geometry.convolution import Taps


@dataclass(frozen=True)
class CellSet:
    """The cells with the (n,) ascending flat `indices` in a raster of `shape`."""

    shape: tuple[int, int]
    indices: np.ndarray

    @classmethod
    def from_mask(cls, mask: np.ndarray) -> CellSet:
        return cls((mask.shape[0], mask.shape[1]), np.flatnonzero(mask))

    def __len__(self) -> int:
        return len(self.indices)

    def sample_raster(self, raster: np.ndarray, row_offset: int = 0, column_offset: int = 0) -> np.ndarray:
        """Return the (n,) values of `raster` at the cells, shifted by offsets that must stay inside it."""
        offset = row_offset * self.shape[1] + column_offset
        return raster.take(self.indices + offset if offset else self.indices)

    def rasterise_values(self, values: np.ndarray) -> np.ndarray:
        """Scatter (channels, n) `values` into (channels, rows, columns) rasters, which are 0 elsewhere."""
        rasters = np.zeros((len(values), *self.shape), values.dtype)
        for raster, channel in zip(rasters, values, strict=True):
            raster.ravel()[self.indices] = channel
        return rasters

    def get_positions(self, flat_indices: np.ndarray) -> np.ndarray:
        """Return the int32 position in this set of each cell of `flat_indices`; `len(self)` for a non-member."""
        return self._lookup.take(self._pad_indices(flat_indices))

    def rotate_half_turn(self) -> CellSet:
        """Return the set in the raster rotated by 180 degrees. The order of its cells is reversed."""
        return CellSet(self.shape, self.shape[0] * self.shape[1] - 1 - self.indices[::-1])

    @cached_property
    def neighbour_taps(self) -> Taps:
        """The 3 x 3 neighbourhood of each cell, in row-major order."""
        offsets = np.arange(-1, 2)[:, None] * (self.shape[1] + 2) + np.arange(-1, 2)
        return Taps(self._lookup, self._pad_indices(self.indices), offsets.ravel())

    @cached_property
    def coarser_level(self) -> tuple[CellSet, Taps, np.ndarray]:
        """The 2 x 2 blocks that contain a cell, the taps of their four cells, and each cell's (n,) int32 block."""
        width = self.shape[1]
        rows, columns = np.divmod(self.indices, width)
        block_indices = (rows >> 1) * (width // 2) + (columns >> 1)
        mask = np.zeros((self.shape[0] // 2, width // 2), bool)
        mask.ravel()[block_indices] = True
        blocks = CellSet.from_mask(mask)
        corners = self._pad_indices(2 * blocks.indices + blocks.indices // (width // 2) * width)
        taps = Taps(self._lookup, corners, np.array([0, 1, width + 2, width + 3]))
        return blocks, taps, blocks.get_positions(block_indices)

    @cached_property
    def _lookup(self) -> np.ndarray:
        """The position of each cell of the raster with a border of one cell, flattened."""
        lookup = np.full((self.shape[0] + 2) * (self.shape[1] + 2), len(self), np.int32)
        lookup[self._pad_indices(self.indices)] = np.arange(len(self), dtype=np.int32)
        return lookup

    def _pad_indices(self, flat_indices: np.ndarray) -> np.ndarray:
        return (flat_indices + 2 * (flat_indices // self.shape[1]) + self.shape[1] + 3).astype(np.int32)
