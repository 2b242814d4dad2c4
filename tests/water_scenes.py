"""Generated terrain with water of known outline and level. Coordinates are in metres from `ORIGIN`."""

import numpy as np

from tests.clouds import ORIGIN, write_las

GROUND, VEGETATION, BUILDING, WATER, BRIDGE = 2, 5, 6, 9, 17
LAKE_LEVEL, LAKE_RADIUS = 100.0, 25.0


def sample_positions(width, height, density=6, seed=0):
    return np.random.default_rng(seed).uniform(0, (width, height), (int(width * height * density), 2)).T


def create_shore_scene(x, y, shore_distance, level, return_fraction):
    """(n, 3) points and (n,) classes. Banks rise by 2 m where `shore_distance` is positive; the rest is water."""
    random = np.random.default_rng(1)
    z = level + np.clip(shore_distance * 0.25, 0, 2) + random.normal(0, 0.02, len(x))
    is_kept = (shore_distance > 0) | (random.random(len(x)) < return_fraction)
    return np.column_stack([x, y, z])[is_kept], np.where(shore_distance > 0, GROUND, WATER)[is_kept]


def create_lake_scene(return_fraction, density=6):
    """A round lake at (50, 50) in a square of 100 m."""
    x, y = sample_positions(100, 100, density)
    return create_shore_scene(x, y, np.hypot(x - 50, y - 50) - LAKE_RADIUS, LAKE_LEVEL, return_fraction)


def compute_river_axis(x):
    return 40 + 15 * np.sin(x / 40)


def create_river_scene(return_fraction, gradient=0.01):
    """A meander, 14 m wide, that crosses 300 m by 80 m and has the level 100 + `gradient` * x."""
    x, y = sample_positions(300, 80)
    return create_shore_scene(x, y, np.abs(y - compute_river_axis(x)) - 7, 100 + gradient * x, return_fraction)


def write_scene(path, xyz, classes, unit=1.0, **options):
    return write_las(path, (xyz + ORIGIN) / unit, classification=classes, **options)
