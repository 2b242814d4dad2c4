"""Trees, shrubs and hedges. Foliage is a volume that rays penetrate to a random depth."""

from __future__ import annotations

import math

from .scene import ELLIPSOID, VEGETATION, LocalFrame, Material, Shape, Vector

_WOOD = Material(VEGETATION)


def add_broadleaf_tree(frame: LocalFrame, height: float, extinction: float) -> None:
    """Add a tree whose branches end in leaf clusters. A low `extinction` per metre makes it leafless."""
    rng = frame.scene.rng
    fork_z, crown_radius = min(height * rng.uniform(0.15, 0.5), rng.uniform(2, 7)), height * rng.uniform(0.18, 0.5)
    radius, lean = height * rng.uniform(0.008, 0.028), rng.uniform(0, 0.09) * fork_z
    fork = rng.gauss(0, lean), rng.gauss(0, lean), fork_z
    frame.add_rod((0, 0, -0.5), fork, radius, _WOOD)
    crown_height, cluster_size = height - fork_z, crown_radius**0.7 * rng.uniform(0.45, 1.1)
    leaves = Material(VEGETATION, rng.sample_log_uniform(0.12, 1), extinction)
    if rng.sample_bernoulli(0.25):
        frame.add_solid(fork, (2 * crown_radius, 2 * crown_radius, crown_height), leaves, ELLIPSOID)
    for index in range(rng.randint(4, 8)):
        azimuth, elevation = rng.uniform(0, math.tau), rng.uniform(-0.6, 1.2) if index else 1.5
        spread = crown_radius * math.cos(elevation) * rng.uniform(0.5, 0.9)
        limb = (
            fork[0] + spread * math.cos(azimuth),
            fork[1] + spread * math.sin(azimuth),
            fork_z + crown_height * (0.42 + 0.4 * math.sin(elevation)),
        )
        frame.add_rod(fork, limb, radius * rng.uniform(0.25, 0.6), _WOOD)
        for _ in range(rng.randint(3, 6)):
            start = _interpolate_position(fork, limb, rng.uniform(0.4, 1))
            x, y, z = (value + rng.gauss(0, 0.27 * crown_radius) for value in start)
            frame.add_rod(start, (x, y, z), max(radius * 0.15, 0.012), _WOOD)
            width = cluster_size * rng.uniform(0.7, 1.8)
            depth = width * rng.uniform(0.4, 1)
            frame.add_solid((x, y, z - depth / 2), (width, width, depth), leaves, ELLIPSOID)


def add_conifer(frame: LocalFrame, height: float, crown_fraction: float) -> None:
    """Add a straight stem with whorls of foliage on its upper `crown_fraction`, and dead branches below."""
    rng = frame.scene.rng
    radius, crown_radius = height * rng.uniform(0.005, 0.014), height * crown_fraction * rng.uniform(0.15, 0.32)
    top, needles = (rng.gauss(0, 0.02 * height), rng.gauss(0, 0.02 * height), height), rng.sample_log_uniform(0.5, 4)
    middle = _interpolate_position((0, 0, 0), top, 0.55)
    frame.add_rod((0, 0, -0.5), middle, radius, _WOOD)
    frame.add_rod(middle, top, 0.55 * radius, _WOOD)
    for index in range(14):
        x, y, z = _interpolate_position((0, 0, 0), top, 1 - crown_fraction * (index + 1) / 14)
        width, offset = 2 * crown_radius * (index + 1.5) / 14 * rng.uniform(0.7, 1.2), 0.015 * index * crown_radius
        size = width, width, height * crown_fraction * rng.uniform(0.06, 0.16)
        base = rng.gauss(x, offset), rng.gauss(y, offset), z
        frame.add_solid(base, size, Material(VEGETATION, 0.4, needles), ELLIPSOID)
    for _ in range(rng.choice((0, 4, 16))):
        x, y, z = _interpolate_position((0, 0, 0), top, rng.uniform(0.1, 0.7))
        frame.add_rod((x, y, z), (rng.gauss(x, 0.7), rng.gauss(y, 0.7), rng.gauss(z, 0.2)), 0.015, _WOOD)


def add_shrub(frame: LocalFrame, height: float) -> None:
    rng = frame.scene.rng
    leaves, spread = Material(VEGETATION, 0.6, rng.sample_log_uniform(1.5, 14)), rng.uniform(0.2, 0.7) * height
    for _ in range(rng.randint(1, 6)):
        size = height * rng.uniform(0.7, 1.8), height * rng.uniform(0.7, 1.8), height * rng.uniform(0.7, 1.3)
        frame.add_solid((rng.gauss(0, spread), rng.gauss(0, spread), -0.2 * height), size, leaves, ELLIPSOID)


def add_hedge(frame: LocalFrame, length: float) -> None:
    """Add a hedge along the x axis, centred on the origin."""
    rng = frame.scene.rng
    height, width, variation = rng.sample_log_uniform(0.5, 2.6), rng.uniform(0.6, 1.6), rng.uniform(0.02, 0.2)
    leaves, shape = Material(VEGETATION, 0.9, rng.uniform(4, 16)), Shape(radius=rng.uniform(1.15, 1.6))
    for index in range(math.ceil(length)):
        x, y, _ = frame.to_scene(index + 0.5 - length / 2, rng.gauss(0, variation / 2), 0)
        size = 1.7, width * rng.uniform(1 - variation, 1 + variation), 0.2 + height * rng.gauss(1, variation / 2)
        frame.scene.create_frame(x, y, frame.yaw).add_solid((0, 0, -0.2), size, leaves, shape)


def _interpolate_position(start: Vector, end: Vector, fraction: float) -> Vector:
    x, y, z = (a + fraction * (b - a) for a, b in zip(start, end, strict=True))
    return x, y, z
