"""Region growing on a plane fitted to seed points."""

from __future__ import annotations

from itertools import combinations

import numpy as np
from scipy import ndimage

_SEED_RADIUS = 1.5
_REFIT_COUNT = 3


def grow_planar_region(xyz: np.ndarray, seed_points: np.ndarray, tolerance: float, gap: float) -> np.ndarray:
    """(n,) bool: the points of (n, 3) `xyz` within `tolerance` of the plane under (picks, 2) map positions, and joined
    to those across no hole wider than about `gap`. Picks off the plane that most of them share are dropped."""
    patches = [np.flatnonzero(np.hypot(*(xyz[:, :2] - pick).T) <= max(_SEED_RADIUS, gap)) for pick in seed_points]
    patches = [patch for patch in patches if len(patch) >= 3]
    if not patches:
        return np.zeros(len(xyz), bool)
    seeds = np.unique(np.concatenate(patches))
    # Each patch proposes its own plane, and so does each three of them.
    middles = np.array([np.median(xyz[patch], axis=0) for patch in patches])
    proposals = [_fit_plane(xyz[patch]) for patch in patches] + [
        _fit_plane(np.array(three)) for three in combinations(middles, 3)
    ]
    origin, axes = max(
        proposals, key=lambda plane: (np.abs((xyz[seeds] - plane[0]) @ plane[1][:, 0]) <= tolerance).sum()
    )
    chosen = np.zeros(len(xyz), bool)
    for _ in range(_REFIT_COUNT):
        local = (xyz - origin) @ axes
        flat = np.abs(local[:, 0]) <= tolerance
        if flat[seeds].sum() < 3:
            break
        cells = np.floor(local[flat, 1:] / gap).astype(np.int64)
        cells -= cells.min(axis=0)
        occupied = np.zeros(cells.max(axis=0) + 1, bool)
        occupied[tuple(cells.T)] = True
        regions = np.zeros(len(xyz), np.int32)
        regions[flat] = ndimage.label(occupied, np.ones((3, 3)))[0][tuple(cells.T)]
        chosen = flat & np.isin(regions, regions[seeds])
        origin, axes = _fit_plane(xyz[chosen])
    return chosen


def _fit_plane(xyz: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A point of the least-squares plane, and (3, 3) axes in columns, the normal first."""
    return xyz.mean(axis=0), np.linalg.eigh(np.cov(xyz.T))[1]
