"""Scanner simulation: converts a site's pulses to points with returns, range noise, intensity and colour."""

from __future__ import annotations

import numpy as np

from ..geometry.point_cloud import PointCloud
from .site import HIGH_NOISE, LEAVES, LOW_NOISE, MATERIALS, Site

DEAD_ZONE = 1.5
"""Minimum distance between two returns of one pulse, in metres."""
VEGETATION_BANDS = (0.5, 2.0)


def add_noise_points(site: Site, count: int, min_offset: float, max_offset: float, cluster: int = 1) -> None:
    """Add `count` noise clusters `min_offset` to `max_offset` metres above the site, or below it if negative."""
    pulses = np.repeat(site.rng.integers(0, len(site.x), count), cluster)
    jitter = site.rng.normal(0, 0.5 * np.sqrt((cluster - 1) / site.density), (2, len(pulses)))
    x, y = site.x[pulses] + jitter[0] + 0.05, site.y[pulses] + jitter[1] + 0.05
    distance = np.repeat(min_offset * (max_offset / min_offset) ** site.rng.random(count), cluster)
    distance *= site.rng.uniform(1, site.sample_log_uniform(1.01, 1.3), len(pulses))
    reference_z = site.ground if min_offset < 0 else np.maximum.reduce([site.ground, site.solid, site.crown_top])
    site.add_points(
        x, y, reference_z[site.find_nearest_pulses(x, y)] + distance, LOW_NOISE if min_offset < 0 else HIGH_NOISE
    )


def simulate_scan(site: Site, precision: float) -> PointCloud:
    """Return the site's point cloud, with vertical noise of standard deviation `precision` metres."""
    elevation, is_detected = _simulate_returns(site)
    pulse, slot = np.nonzero(is_detected)
    z = elevation[pulse, slot]
    is_foliage = slot < is_detected.shape[1] - 1
    jitter = site.rng.normal(0, 0.1, (2, len(pulse))) * is_foliage
    x, y = np.clip(np.array([site.x[pulse], site.y[pulse]]) + jitter, 0, site.size - 0.01)
    xyz = np.concatenate([np.column_stack([x, y, z]), *(points for points, _ in site.extra_points)])
    xyz[:, 2] += site.rng.normal(0, precision, len(xyz))

    extra_materials = [np.full(len(points), MATERIALS.index(material)) for points, material in site.extra_points]
    material = np.concatenate([np.where(is_foliage, MATERIALS.index(LEAVES), site.material[pulse]), *extra_materials])
    codes, intensities, colours = (np.array(column)[material] for column in zip(*MATERIALS, strict=True))
    codes[: len(pulse)][is_foliage] = 3 + np.digitize((z - site.ground[pulse])[is_foliage], VEGETATION_BANDS)
    return_number, return_count = np.ones((2, len(xyz)), np.uint8)
    return_number[: len(pulse)] = is_detected.cumsum(axis=1)[pulse, slot]
    return_count[: len(pulse)] = is_detected.sum(axis=1)[pulse]
    brightness = site.rng.uniform(0.8, 1.2, len(xyz))
    return PointCloud(
        xyz.astype(np.float32),
        (0.0, 0.0),
        return_number,
        return_count,
        codes.astype(np.uint8),
        (intensities * brightness / np.sqrt(return_count)).astype(np.uint16),
        (colours * brightness[:, None]).astype(np.uint8),
    )


def _simulate_returns(site: Site) -> tuple[np.ndarray, np.ndarray]:
    """Return (pulses, 4) float64 elevations of three foliage returns and the surface return, and a detection mask."""
    elevation, is_detected = np.zeros((len(site.x), 4)), np.zeros((len(site.x), 4), bool)
    elevation[:, 3] = np.maximum(site.ground, site.solid)
    is_detected[:, 3] = ~site.is_dropped & (site.rng.random(len(site.x)) < site.transparency)
    foliage_pulses = np.flatnonzero(site.crown_top > elevation[:, 3])
    top, base = site.crown_top[foliage_pulses], site.crown_base[foliage_pulses]
    depths = np.sort(site.rng.random((3, len(foliage_pulses))), axis=0) ** np.array([[2.5], [1.2], [0.7]])
    previous = np.full(len(foliage_pulses), np.inf)
    for slot, (depth, probability) in enumerate(zip(depths, (0.85, 0.5, 0.4), strict=True)):
        z = top - depth * (top - base)
        has_return = (site.rng.random(len(foliage_pulses)) < probability) & (previous - z > DEAD_ZONE)
        has_return &= ~is_detected[foliage_pulses, 3] | (z - elevation[foliage_pulses, 3] > DEAD_ZONE)
        elevation[foliage_pulses, slot], is_detected[foliage_pulses, slot] = z, has_return
        previous = np.where(has_return, z, previous)
    return elevation, is_detected
