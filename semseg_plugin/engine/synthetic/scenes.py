"""The sample scene, whose layout is fixed."""

from __future__ import annotations

import math

import numpy as np

from ..geometry.point_cloud import PointCloud
from . import landforms, structures, vegetation
from .scanner import add_noise_points, simulate_scan
from .site import Pose, Site

NORTH = math.pi / 2


def generate_sample_scene(size: float = 200.0, density: float = 5.0, seed: int = 0) -> PointCloud:
    """Generate a valley `size` metres square, with `density` pulses per square metre, labelled with ASPRS codes.

    It has hills, houses, a large flat roof, trees, cars, a power line, a river with a bridge, and noise.
    """
    site = Site(size, density, np.random.default_rng(seed))
    landforms.add_hills(site, 0.03, 120)
    site.ground += 120 + 0.07 * size * np.exp(-((site.x / size - 0.15) ** 2 + (site.y / size - 0.95) ** 2) / 0.06)
    road, channel_width = Pose(0.85 * size, 0.45 * size), min(0.06 * size, 20)
    landforms.add_earthwork(site, road, 7, 0.1, 0.5)
    landforms.add_river(site, road.move_by(0, 0, NORTH), channel_width, 2.5, 0.8, echoes=0.3)
    structures.add_bridge(site, road, channel_width + 9, 7)

    warehouse, length, width = Pose(0.3 * size, 0.18 * size), min(0.4 * size, 280), min(0.22 * size, 160)
    landforms.add_platform(site, warehouse, length + 8, width + 8, 0, 0.5)
    structures.add_building_wing(site, warehouse, length, width, site.get_ground_elevation(warehouse) + 8)
    for x in np.arange(10, 0.75 * size - 6, 24):
        structures.add_car(site, Pose(x + site.rng.uniform(-6, 6), road.y + site.rng.choice([-1.7, 1.7])))
        for y in np.arange(road.y + 14, 0.75 * size, 26):
            plot = Pose(x, y, site.rng.normal(0, 0.1))
            structures.add_house(site, plot, site.rng.uniform(10, 14), 8, site.rng.uniform(3.5, 6), 0.7)
    structures.add_power_line(site, Pose(0.68 * size, 0.3 * size, NORTH), 20, 0.5 * min(size, 300))

    is_free = ~site.is_occupied & (np.abs(site.x - 0.68 * size) > 6)
    for height in (19, 13):
        vegetation.add_tree_stand(
            site, is_free * np.where(site.y > 0.78 * size, 0.8, 0.05), height, 0.25 * height, 0.65
        )
    vegetation.add_tree_stand(site, is_free * 0.015, 1.8, 1.4, 0.3)
    outlier_count = max(round(size * size / 3000), 2)
    add_noise_points(site, outlier_count, -4, -20)
    add_noise_points(site, outlier_count, 30, 70)
    return simulate_scan(site, 0.025)
