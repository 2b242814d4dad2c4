"""Rejection of a point cloud without a CRS whose coordinates are implausible as metres."""

from __future__ import annotations

import math

import numpy as np

from ...core.errors import SemsegError
from .las_reader import LasFile

_SAMPLE_SIZE = 100_000
_MIN_POINT_COUNT = 500
_MAX_ELEVATION = 9000.0
_MAX_COORDINATE = 1e8
# Median distances to the nearest neighbour: at about 0.004 and 0.1 points per square unit.
_MAX_SPACING = 8.0
_MAX_SPACING_WITH_RELIEF = 1.5
_MAX_RELIEF = 1000.0
_MAX_THINNED_RELIEF = 300.0
_MAX_THINNED_SPACING = 100.0


def check_metre_units(file: LasFile) -> None:
    """Raise if `file` looks like degrees, or like a small unit such as millimetres. Reads at most a sample."""
    if _is_in_degrees(file):
        raise SemsegError(
            "{path} has no coordinate system, and its coordinates look like degrees. "
            "Set the layer's CRS, or give it with --crs, such as EPSG:4326.",
            path=file.path,
        )
    if _is_in_small_units(file):
        raise SemsegError(
            "{path} has no coordinate system, and its coordinates are implausible as metres. "
            "Set the layer's CRS, or give it with --crs. For local millimetres, that is {example}",
            path=file.path,
            example='LOCAL_CS["Local",UNIT["millimetre",0.001]]',
        )


def _is_in_degrees(file: LasFile) -> bool:
    """Within the range of longitude and latitude, with X and Y on a far smaller scale than Z."""
    bounds, scales = file.layout.header["bounds"], np.abs(file.layout.header["scales"])
    if np.abs(bounds[:2]).max() > 360 or np.abs(bounds[:2]).max(axis=1).min() > 90:
        return False
    width, relief, step = np.ptp(bounds[:2], axis=1).max(), np.ptp(bounds[2]), scales[:2].max()
    if file.point_count < 2 or step > 1.5e-4 or not width:
        return False
    return bool(width < 0.05 or (width < 2 and relief > 100 * width) or scales[2] > 900 * step)


def _is_in_small_units(file: LasFile) -> bool:
    """Test the header's bounds, then confirm on a sample, since one outlier is enough to inflate the bounds."""
    bounds = file.layout.header["bounds"]
    width, length, relief = np.ptp(bounds, axis=1)
    max_spacing = 0.5 * math.sqrt(width * length / max(file.point_count, 1))
    is_out_of_range = bounds[2].min() > _MAX_ELEVATION or np.abs(bounds[:2]).min(axis=1).max() > _MAX_COORDINATE
    is_sparse = max_spacing > (_MAX_SPACING_WITH_RELIEF if relief > _MAX_RELIEF else _MAX_SPACING)
    if file.point_count < _MIN_POINT_COUNT or not (is_out_of_range or is_sparse):
        return False
    x, y, z = file.get_coordinates(next(file.read_chunks(attributes=(), size=_SAMPLE_SIZE)))
    if np.median(z) > _MAX_ELEVATION or max(abs(np.median(x)), abs(np.median(y))) > _MAX_COORDINATE:
        return True
    # A heavily thinned survey is sparse too, but it keeps an ordinary relief and a fine coordinate step.
    is_thinned = relief < _MAX_THINNED_RELIEF and np.abs(file.layout.header["scales"][:2]).max() < 0.1
    if is_thinned and max_spacing < _MAX_THINNED_SPACING:
        return False
    spacing = min(_estimate_spacing(np.column_stack([x, y]), file.point_count), max_spacing)
    width, length, relief = (np.ptp(np.percentile(axis, [2, 98])) for axis in (x, y, z))
    is_tall = relief > max(_MAX_RELIEF, 0.1 * max(width, length))
    return bool(spacing > (_MAX_SPACING_WITH_RELIEF if is_tall else _MAX_SPACING))


def _estimate_spacing(xy: np.ndarray, point_count: int) -> float:
    """The median nearest-neighbour distance among `point_count` points, from the (n, 2) first ones.

    In a shuffled file it falls as more points are read; the rate is measured on the sample and extrapolated.
    """
    from scipy.spatial import KDTree

    def compute_median_distance(sample: np.ndarray) -> float:
        sample = np.unique(sample, axis=0)
        return float(np.median(KDTree(sample).query(sample[::10], k=2)[0][:, 1])) if len(sample) > 1 else 0.0

    spacing, quarter_spacing = compute_median_distance(xy), compute_median_distance(xy[: len(xy) // 4])
    exponent = min(math.log(quarter_spacing / spacing, 4), 0.5) if quarter_spacing > spacing > 0 else 0.0
    return spacing * (len(xy) / point_count) ** exponent
