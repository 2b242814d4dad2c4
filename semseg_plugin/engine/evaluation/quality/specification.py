"""The limits of the USGS Lidar Base Specification for each quality level."""

from __future__ import annotations

from dataclasses import dataclass

SPECIFICATION = "USGS Lidar Base Specification 2025 rev. A"
MIN_OCCUPIED_FRACTION = 0.9
MIN_CHECKPOINT_COUNT = 30
MAX_SWATH_SLOPE_DEGREES = 10.0
MINIMUM_SCHEME = (1, 2, 7, 9, 17, 18, 20, 21, 22)
GROUND_CLASSES = (2, 8, 11)
"""The ASPRS classes of the TIN: ground, and key points and roads where a producer separates them."""


@dataclass(frozen=True)
class QualityLevel:
    """Pulses per m², and RMS errors in metres. `cell_factor` first-return cells are twice the pulse spacing wide."""

    min_density: float
    cell_factor: int
    max_swath_rmsd: float
    max_vertical_rmse: float


QUALITY_LEVELS = {
    "QL0": QualityLevel(8.0, 1, 0.04, 0.05),
    "QL1": QualityLevel(8.0, 1, 0.08, 0.10),
    "QL2": QualityLevel(2.0, 2, 0.08, 0.10),
    "QL3": QualityLevel(0.5, 4, 0.16, 0.20),
}
