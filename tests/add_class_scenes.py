"""A small street with classes that the bundled network lacks."""

import numpy as np

from tests.clouds import ORIGIN, write_las

GROUND, TREE, ROOF, ROAD, VEHICLE, SOLAR_PANEL = 2, 5, 6, 11, 64, 65
VEHICLE_CENTRES = [(6 + 7.5 * index, 24 + 8 * (index % 2)) for index in range(8)]
HOUSE_CENTRES = [(10, 48), (30, 48), (50, 48)]
_TREE_CENTRES = [(8, 8), (24, 10), (40, 7), (55, 11)]


def to_map(x, y):
    return float(ORIGIN[0] + x), float(ORIGIN[1] + y)


def write_street(path, seed=0, has_radiometry=True):
    """Write the scene, unclassified, and return the true classes. Only radiometry sets road and solar panels apart."""
    rng = np.random.default_rng(seed)
    count = 40_000
    xyz, classes = rng.random((count, 3)) * [64, 60, 0.04], np.full(count, GROUND)
    classes[np.abs(xyz[:, 1] - 28) < 7] = ROAD

    def find_box(centre, half_size):
        return (np.abs(xyz[:, :2] - centre) < half_size).all(axis=1)

    for centre in VEHICLE_CENTRES:
        is_vehicle = find_box(centre, (rng.uniform(2, 2.4), 0.9))
        xyz[is_vehicle, 2] += rng.uniform(1.4, 1.6) - 0.12 * (xyz[is_vehicle, 0] - centre[0]) ** 2
        classes[is_vehicle] = VEHICLE
    for x, y in HOUSE_CENTRES:
        is_roof = find_box((x, y), (5.5, 5))
        xyz[is_roof, 2] += 7 - 0.4 * np.abs(xyz[is_roof, 1] - y)
        classes[is_roof], classes[find_box((x, y - 2.5), (3, 1.5))] = ROOF, SOLAR_PANEL
    is_tree = np.any([np.hypot(*(xyz[:, :2] - centre).T) < 4 for centre in _TREE_CENTRES], axis=0)
    is_tree &= rng.random(count) < 0.8
    xyz[is_tree, 2] += rng.uniform(4, 10, is_tree.sum())
    classes[is_tree] = TREE
    brightness = np.where(np.isin(classes, (ROAD, SOLAR_PANEL)), 50, 150) + rng.integers(-25, 25, count)
    fields = {"intensity": 8 * brightness, "red": brightness, "green": brightness, "blue": np.full(count, 100)}
    write_las(path, xyz + ORIGIN, 7, crs="EPSG:32632", classification=1, **fields if has_radiometry else {})
    return classes


def compute_iou(predicted, expected):
    return (predicted & expected).sum() / (predicted | expected).sum()
