"""Water lies below its banks.

The networks recognise water mainly by its voids. So they miss still water that returned every pulse, and take level
land at the edge of a survey for water. The banks decide both cases.
"""

from __future__ import annotations

import numpy as np

from .morphology import dilate_raster, erode_raster

# Radii are in cells, and heights in metres.
_CORE_RADIUS, _SHORE_RADIUS, _BANK_RADIUS = 10, 16, 24
_MAX_CORE_RELIEF = 0.08
_LEVEL_TOLERANCE = 0.12
_MIN_BANK_HEIGHT = 0.5
_MIN_CORE_CELLS = 1000
_CONTACT_RADIUS, _MIN_CONTACT_HEIGHT, _MIN_RISING_FRACTION = 8, 0.3, 0.5
_MIN_OPEN_CELLS, _MAX_OPEN_DEVIATION = 200, 0.05
_MIN_HIGHER_FRACTION, _MAX_LOWER_FRACTION = 0.5, 0.05


def find_level_water(elevation: np.ndarray, has_data: np.ndarray) -> np.ndarray:
    """Return (rows, columns) bool: the wide, level surfaces of `elevation` that banks enclose.

    A level field fails the test of its banks: it merges gradually into its surroundings, or lies above its ditches.
    Only the cells of `has_data` count.
    """
    from scipy.ndimage import label, uniform_filter

    smooth = np.where(has_data, uniform_filter(elevation, 3), np.float32(np.nan))
    is_core = has_data & (dilate_raster(smooth, _CORE_RADIUS) - erode_raster(smooth, _CORE_RADIUS) < _MAX_CORE_RELIEF)
    if np.count_nonzero(is_core) < _MIN_CORE_CELLS:
        return np.zeros_like(has_data)
    # The padding makes the edge of the data count as a missing bank.
    smooth, is_core = np.pad(smooth, _BANK_RADIUS, constant_values=np.nan), np.pad(is_core, _BANK_RADIUS)
    core_levels = np.where(is_core, smooth, np.float32(np.nan))
    # A level flood plain must not join the water that it borders.
    is_core &= smooth - erode_raster(core_levels, 2 * _BANK_RADIUS + 1) < _MIN_BANK_HEIGHT
    core_levels[~is_core] = np.nan
    levels = erode_raster(core_levels, _BANK_RADIUS)
    heights, (bodies, body_count) = smooth - levels, label(np.isfinite(levels))
    is_bank = np.isfinite(levels) & np.isnan(erode_raster(core_levels, _SHORE_RADIUS))

    def count_cells(mask: np.ndarray) -> np.ndarray:
        return np.bincount(bodies[mask], minlength=body_count + 1)

    is_water = (
        (count_cells(is_core) >= _MIN_CORE_CELLS)
        & (count_cells(is_bank & (heights > _MIN_BANK_HEIGHT)) >= _MIN_HIGHER_FRACTION * count_cells(is_bank))
        & (count_cells(is_bank & (heights < -_LEVEL_TOLERANCE)) <= _MAX_LOWER_FRACTION * count_cells(is_bank))
    )
    inner = slice(_BANK_RADIUS, -_BANK_RADIUS)
    return (is_water[bodies] & (np.abs(heights) < _LEVEL_TOLERANCE))[inner, inner]


def find_plausible_water(elevation: np.ndarray, has_data: np.ndarray, is_candidate: np.ndarray) -> np.ndarray:
    """Return (rows, columns) bool: the patches of `is_candidate`, with their surroundings, that can be water.

    The land around such a patch is mostly higher. Open water has no land around it, but is wide and level.
    """
    from scipy.ndimage import label

    if not is_candidate.any():
        return is_candidate
    candidate_levels = np.where(is_candidate, elevation, np.float32(np.nan))
    levels = erode_raster(candidate_levels, _CONTACT_RADIUS)
    patches, patch_count = label(np.isfinite(levels))
    is_contact = has_data & np.isfinite(levels) & np.isnan(erode_raster(candidate_levels, 2))

    def sum_cells(mask: np.ndarray, values: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(patches[mask], values, patch_count + 1)

    contact_counts, cell_counts = sum_cells(is_contact), sum_cells(is_candidate)
    rising_counts = sum_cells(is_contact & (elevation - levels > _MIN_CONTACT_HEIGHT))
    z = elevation[is_candidate].astype(np.float64)
    means, mean_squares = (sum_cells(is_candidate, values) / np.maximum(cell_counts, 1) for values in (z, z * z))
    # A bank must also be about as long as the patch is wide: the side of one ditch is not enough.
    min_counts = np.maximum(_MIN_RISING_FRACTION * contact_counts, (_CONTACT_RADIUS - 3) * np.sqrt(cell_counts))
    has_banks = rising_counts > min_counts
    is_open = (cell_counts >= _MIN_OPEN_CELLS) & (mean_squares - means**2 < _MAX_OPEN_DEVIATION**2)
    return (has_banks | is_open)[patches]
