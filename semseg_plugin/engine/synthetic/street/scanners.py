"""Profile scanners on a moving vehicle, and tripod scanners."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from ...geometry.point_cloud import PointCloud
from .ray_casting import RayCaster, cast_rays
from .scene import HIGH_NOISE, LOW_NOISE, StreetScene

type Rays = tuple[np.ndarray, np.ndarray]
"""(n, 3) float64 origins in metres and unit directions, in scan order."""


def generate_street_scan(scene: StreetScene, is_mobile: bool, ray_count: int) -> PointCloud:
    """Scan `scene` with about `ray_count` rays from a random sensor. The points have reference classes."""
    rng, caster = scene.rng, scene.create_caster()
    count = rng.choice((1, 1, 2) if is_mobile else (1, 1, 1, 3))
    if is_mobile:
        line_spacing, angular_step = rng.sample_log_uniform(0.04, 0.3), math.radians(rng.sample_log_uniform(0.15, 1))
        ray_sets = [create_profile_rays(scene, line_spacing, angular_step, ray_count // count) for _ in range(count)]
    else:
        positions = [(rng.uniform(-12, 12), rng.uniform(-1, 1)) for _ in range(count)]
        ray_sets = [create_tripod_rays(scene, position, ray_count // count) for position in positions]
    range_noise, max_range = rng.sample_log_uniform(0.003, 0.03 if is_mobile else 0.01), rng.uniform(25, 80)
    scans = [measure_points(scene, caster, rays, max_range, range_noise) for rays in ray_sets]
    registration_errors = scene.array_rng.normal(0, rng.sample_log_uniform(0.002, 0.03), (count, 3))
    for scan in scans if is_mobile else ():  # the trajectory's error varies over a few scan lines
        drift = scene.array_rng.normal(0, rng.sample_log_uniform(0.001, 0.015), (len(scan) // 1500 + 1, 3))
        scan.xyz[:] += drift.repeat(1500, axis=0)[: len(scan)]
    xyz = np.concatenate([scan.xyz + error for scan, error in zip(scans, registration_errors, strict=True)])
    return replace(PointCloud.from_xyz(xyz), classification=np.concatenate([scan.classification for scan in scans]))


def create_profile_rays(scene: StreetScene, line_spacing: float, angular_step: float, max_ray_count: int) -> Rays:
    """Return the rays of a drive along the road, with a profile every `line_spacing` metres.

    The scan plane is vertical or inclined, and covers the full circle or one side.
    """
    rng = scene.rng
    if rng.sample_bernoulli(0.4):
        first_angle = rng.uniform(-1.55, -0.7)
        angles = np.arange(first_angle, rng.uniform(0.7, 1.55), angular_step) + math.pi * rng.sample_bernoulli(0.5)
        angles = np.where(np.cos(angles) < 0, -angles, angles)
    else:
        angles = np.arange(0, math.tau, angular_step)
    length = min(max_ray_count / len(angles) * line_spacing, 1.8 * scene.half_size)
    distances = np.arange(-length / 2, length / 2, line_spacing)
    x = distances + rng.uniform(0, 3) * np.sin(distances / 6 + rng.uniform(0, 7))  # the speed varies
    y = rng.uniform(-0.6, 0.6) + 0.4 * np.sin(x / 15 + rng.uniform(0, 7))
    z = np.array([scene.get_elevation(*position) for position in zip(x.tolist(), y.tolist(), strict=True)])
    z = np.polyval(np.polyfit(x, z, 3), x) + rng.uniform(1.7, 2.8)
    yaws = rng.choice((0, 0, rng.uniform(-0.8, 0.8))) + rng.uniform(0, 0.08) * np.sin(x / 9 + rng.uniform(0, 7))
    yaws = (yaws + scene.array_rng.normal(0, 0.001, len(x)))[:, None]
    tilt = rng.choice((0, rng.uniform(-0.7, 0.7)))
    angles = angles + angular_step * rng.choice((0.05, 1)) * scene.array_rng.random((len(x), 1))
    forward, sideways, up = math.sin(tilt) * np.sin(angles), np.cos(angles), math.cos(tilt) * np.sin(angles)
    east, north = np.cos(yaws) * forward - np.sin(yaws) * sideways, np.sin(yaws) * forward + np.cos(yaws) * sideways
    return np.repeat(np.column_stack([x, y, z]), up.shape[1], axis=0), np.stack([east, north, up], -1).reshape(-1, 3)


def create_tripod_rays(
    scene: StreetScene, position: tuple[float, float], ray_count: int, sector: tuple[float, float] = (0, 1)
) -> Rays:
    """Return the rays in `sector`, in turns, of a panorama of `ray_count` rays with equal angular steps."""
    min_elevation, max_elevation = math.radians(-55), math.radians(80)
    step = math.sqrt(math.tau * (max_elevation - min_elevation) / ray_count)
    azimuths = step * np.arange(*(math.ceil(turns * math.tau / step) for turns in sector))[:, None]
    elevations = np.arange(min_elevation, max_elevation, step)
    components = np.cos(azimuths) * np.cos(elevations), np.sin(azimuths) * np.cos(elevations), np.sin(elevations)
    directions = np.stack(np.broadcast_arrays(*components), -1).reshape(-1, 3)
    return np.tile((*position, scene.get_elevation(*position) + 1.6), (len(directions), 1)), directions


def measure_points(
    scene: StreetScene, caster: RayCaster, rays: Rays, max_range: float, range_noise: float
) -> PointCloud:
    """Cast `rays`, then add `range_noise` metres of error, mixed pixels at edges, dropouts and stray echoes."""
    (origins, directions), rng, array_rng = rays, scene.rng, scene.array_rng
    ranges, codes = cast_rays(caster, origins, directions, max_range, rng.getrandbits(31))
    steps = np.diff(ranges, append=0)
    is_edge = (np.abs(steps) < rng.uniform(0.3, 1.5)) & (np.roll(codes, -1) > 0)
    draws = array_rng.random(len(ranges))
    ranges += is_edge * (draws < rng.uniform(0, 0.4)) * steps * array_rng.uniform(0, 0.5, len(ranges))
    ranges += array_rng.normal(0, range_noise, len(ranges))
    codes[1 - draws < rng.uniform(0, 0.8) * (ranges / max_range) ** 2] = 0
    stray_count = min(rng.choice((0, 0, 5, 40)), len(ranges))
    strays = array_rng.integers(len(ranges), size=stray_count)
    is_low = (codes[strays] == 2) & (directions[strays, 2] < -0.3)
    is_high = (directions[strays, 2] > 0.1) & (ranges[strays] > 12) & (codes[strays] == 0)
    ranges[strays[is_low]] += array_rng.uniform(1, 8, is_low.sum())
    ranges[strays[is_high]] *= array_rng.uniform(0.05, 0.8, is_high.sum())
    codes[strays[is_low]], codes[strays[is_high]] = LOW_NOISE, HIGH_NOISE
    indices = np.flatnonzero(codes)
    xyz = origins[indices] + ranges[indices, None] * directions[indices]
    return replace(PointCloud.from_xyz(xyz), classification=codes[indices])
