"""The point counts and bounds of a LAS header, computed from the points."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ...core.errors import SemsegError
from .las_layout import LasLayout
from .point_format import get_returns


@dataclass(frozen=True)
class HeaderStatistics:
    """(16,) int64 point counts by return number from 0, and (3,) int64 minimum and maximum raw coordinates."""

    counts_by_return: np.ndarray = field(default_factory=lambda: np.zeros(16, np.int64))
    min_xyz: np.ndarray = field(default_factory=lambda: np.full(3, 2**31))
    max_xyz: np.ndarray = field(default_factory=lambda: np.full(3, -(2**31)))

    @classmethod
    def from_points(cls, raw: np.ndarray) -> HeaderStatistics:
        statistics = cls()
        for axis, name in enumerate("XYZ" if len(raw) else ""):
            values = raw[name].copy()
            statistics.min_xyz[axis], statistics.max_xyz[axis] = values.min(), values.max()
        statistics.counts_by_return[:] = np.bincount(get_returns(raw)[0], minlength=16)
        return statistics

    def __add__(self, other: HeaderStatistics) -> HeaderStatistics:
        min_xyz, max_xyz = np.minimum(self.min_xyz, other.min_xyz), np.maximum(self.max_xyz, other.max_xyz)
        return HeaderStatistics(self.counts_by_return + other.counts_by_return, min_xyz, max_xyz)

    def apply_to_layout(self, layout: LasLayout) -> LasLayout:
        count, header = int(self.counts_by_return.sum()), layout.header
        bounds = np.column_stack([self.max_xyz, self.min_xyz]) * header["scales"][:, None] + header["offsets"][:, None]
        has_legacy_counts = layout.point_format < 6 and count < 2**32
        if layout.minor_version < 4 and not has_legacy_counts:
            raise SemsegError("{count:,} points are too many for one LAS file. Write a VPC.", count=count)
        return layout.replace_header_fields(
            bounds=-np.sort(-bounds) if count else 0,
            count=count,
            by_return=self.counts_by_return[1:],
            legacy_count=count * has_legacy_counts,
            legacy_by_return=self.counts_by_return[1:6] * has_legacy_counts,
        )
