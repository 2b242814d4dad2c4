"""Randomised scenes for training."""

from __future__ import annotations

import math

import numpy as np

from ..geometry.point_cloud import PointCloud
from . import landforms, structures, vegetation
from .scanner import add_noise_points, simulate_scan
from .site import Pose, Site


def generate_random_scene(seed: int, size: float = 256.0, density: float = 2.0) -> PointCloud:
    """Generate a scene `size` metres square, with `density` pulses per square metre, labelled with ASPRS codes."""
    rng = np.random.default_rng(seed)
    site = Site(size, density, rng, scatter=float(rng.choice([0.2, 0.5, 1.0])))
    if site.sample_bernoulli(0.16):
        return _generate_plateau_scene(site)
    is_urban = site.sample_bernoulli(0.65)
    slope = (
        site.sample_log_uniform(0.005, 0.12)
        if site.sample_bernoulli(0.55 if is_urban else 0.2)
        else site.sample_log_uniform(0.12, 0.8)
    )
    _add_relief(site, slope, is_urban)
    _add_earthworks(site, slope, is_urban)
    if is_urban:
        _add_large_buildings(site, slope)
    _add_houses(site, site.sample_log_uniform(2, 25) if is_urban else site.sample_log_uniform(0.05, 2))
    _add_clutter(site, site.sample_log_uniform(3, 40) if is_urban else site.sample_log_uniform(0.1, 3))
    _add_vegetation(site, site.rng.uniform(-2.5, 0.3 if is_urban else 1.3))
    _add_gaps_and_noise(site)
    return simulate_scan(site, site.sample_log_uniform(0.015, 0.1))


def _generate_plateau_scene(site: Site) -> PointCloud:
    """Generate nearly empty plateaus, as examples of flat, elevated surfaces that are not roofs."""
    landforms.add_hills(
        site, site.sample_log_uniform(0.002, 0.1) * site.sample_bernoulli(0.6), site.sample_log_uniform(70, 400)
    )
    for _ in range(site.rng.choice([1, 1, 1, 2, 3])):
        height = site.sample_log_uniform(2, 35)
        landforms.add_plateau(site, height, height / site.sample_log_uniform(1, 25))
    if site.sample_bernoulli(0.5):
        _add_houses(site, site.sample_log_uniform(0.1, 5))
        _add_clutter(site, site.sample_log_uniform(0.2, 10))
        _add_vegetation(site, site.rng.uniform(-3, -0.5))
    return simulate_scan(site, site.sample_log_uniform(0.005, 0.06))


def _draw_poisson_range(site: Site, per_hectare: float) -> range:
    return range(site.rng.poisson(per_hectare * site.size**2 / 10_000))


def _add_relief(site: Site, slope: float, is_urban: bool) -> None:
    landforms.add_hills(
        site, slope * site.rng.uniform(0.4, 1), site.sample_log_uniform(70, 400), ridged=site.sample_bernoulli(0.35)
    )
    site.ground += site.to_local_coordinates(site.sample_pose())[0] * slope * site.rng.uniform(0, 0.8)
    if slope > 0.06 and site.sample_bernoulli(0.35):
        landforms.add_terraces(site, slope * site.sample_log_uniform(7, 35), site.sample_log_uniform(0.03, 0.35))
    if site.sample_bernoulli(0.25 if is_urban else 0.55):
        for _ in range(site.rng.integers(1, 4)):
            height = site.sample_log_uniform(1.5, 10 if is_urban else 30)
            landforms.add_cliff(site, height, height / site.sample_log_uniform(0.8, 10))
    if site.sample_bernoulli(0.1 if is_urban else 0.4):
        for _ in range(site.rng.integers(1, 4)):
            step = site.sample_log_uniform(2, 18) if site.sample_bernoulli(0.7) else -site.sample_log_uniform(1.5, 8)
            landforms.add_quarry(site, site.sample_pose(), site.sample_log_uniform(15, 130), step)
    landforms.add_roughness(site, site.sample_log_uniform(0.01, 0.12 if is_urban else 0.35))


def _add_earthworks(site: Site, slope: float, is_urban: bool) -> None:
    for _ in _draw_poisson_range(site, 0.2):
        rise = site.sample_log_uniform(0.4, 7) * float(site.rng.choice([-1, 1]))
        side_slope = site.sample_log_uniform(0.4, 1.3 if rise > 0 else 5)
        landforms.add_earthwork(
            site, site.sample_pose(), site.sample_log_uniform(1, 16), rise, side_slope, site.sample_log_uniform(1, 50)
        )
    for _ in _draw_poisson_range(site, site.sample_log_uniform(0.1, 3) if is_urban else 0.15):
        # Limit the rise of a walled platform, which would otherwise be indistinguishable from a building.
        has_walls = site.sample_bernoulli(0.5)
        rise = site.rng.uniform(-3.5, 1.0 if has_walls else 4)
        length, width = site.sample_log_uniform(8, 70), site.sample_log_uniform(6, 40)
        landforms.add_platform(
            site, site.sample_pose(), length, width, rise, 12 if has_walls else site.sample_log_uniform(0.4, 1.2)
        )
    for _ in _draw_poisson_range(site, 0.3 * is_urban):
        landforms.add_incline(
            site,
            site.sample_pose(),
            site.sample_log_uniform(12, 60),
            site.sample_log_uniform(3, 14),
            site.rng.uniform(-5, 2.5),
        )
    if site.sample_bernoulli(0.45):
        _add_crossings(site, is_river=slope < 0.15 and site.sample_bernoulli(0.6))
    for _ in _draw_poisson_range(site, 0.04 * (slope < 0.2)):
        structures.add_bridge(
            site,
            site.sample_pose(),
            site.sample_log_uniform(12, 120),
            site.sample_log_uniform(4, 25),
            site.rng.uniform(3.5, 8),
        )


def _add_crossings(site: Site, is_river: bool) -> None:
    """Add a river or a sunken road, with bridges over it."""
    pose, width = site.sample_pose(), site.sample_log_uniform(5, 60 if is_river else 30)
    depth, side_slope = site.sample_log_uniform(1 if is_river else 3.5, 8), site.sample_log_uniform(0.5, 10)
    if is_river:
        landforms.add_river(site, pose, width, depth, side_slope, echoes=float(site.rng.choice([0, 0.02, 0.2, 0.9])))
    else:
        landforms.add_earthwork(site, pose, width, -depth, side_slope)
    for _ in range(site.rng.integers(1, 5)):
        skew = site.rng.uniform(-0.5, 0.5)
        crossing = pose.move_by(site.rng.uniform(-0.6, 0.6) * site.size, 0, math.pi / 2 + skew)
        structures.add_bridge(
            site, crossing, (width + 2 * depth / side_slope + 4) / math.cos(skew), site.sample_log_uniform(2.5, 22)
        )


def _add_large_buildings(site: Site, slope: float) -> None:
    if slope < 0.1 and site.sample_bernoulli(0.45):
        pose, length = site.sample_pose(), site.rng.uniform(0.25, 0.75) * min(site.size, 420)
        structures.add_hall(site, pose, length, length * site.rng.uniform(0.35, 1), site.sample_log_uniform(4, 18))
    if site.sample_bernoulli(0.45):
        centre, street_width, height = (
            site.sample_pose(),
            site.sample_log_uniform(4, 22),
            site.sample_log_uniform(5, 22),
        )
        length, width = site.sample_log_uniform(35, 110), site.sample_log_uniform(25, 70)
        for column, row in np.ndindex(7, 7):
            pose = centre.move_by((column - 3) * (length + street_width), (row - 3) * (width + street_width))
            if site.sample_bernoulli(0.85) and site.try_reserve(pose, 0.7 * length, 0.7 * width):
                structures.add_town_block(site, pose, length, width, height)
    for _ in _draw_poisson_range(site, site.sample_log_uniform(0.2, 3)):
        pose, length, width = site.sample_pose(), site.sample_log_uniform(20, 110), site.sample_log_uniform(12, 60)
        if length * slope < 12 and site.try_reserve(pose, length + 6, width + 6):
            height = site.sample_log_uniform(25, 150) if site.sample_bernoulli(0.3) else site.sample_log_uniform(3, 25)
            structures.add_hall(site, pose, length, width, height)


def _add_houses(site: Site, per_hectare: float) -> None:
    heading, levelling_probability = site.sample_pose().heading, site.rng.random()
    for _ in _draw_poisson_range(site, per_hectare):
        pose = Pose(site.rng.uniform(0, site.size), site.rng.uniform(0, site.size), heading + site.rng.normal(0, 0.25))
        length, width = site.sample_log_uniform(5, 26), site.sample_log_uniform(4, 13)
        if site.try_reserve(pose, length + 2, width + 2):
            if site.sample_bernoulli(levelling_probability):
                landforms.add_platform(
                    site, pose, length + site.sample_log_uniform(2, 12), width + 4, 0, site.sample_log_uniform(0.7, 12)
                )
            structures.add_house(
                site, pose, length, width, site.sample_log_uniform(2.3, 10), float(site.rng.choice([0, 0.3, 0.6, 1]))
            )


def _add_clutter(site: Site, per_hectare: float) -> None:
    for _ in _draw_poisson_range(site, per_hectare / 3):
        pose = site.sample_pose()
        for bay in range(site.rng.choice([1, 1, 2, 8])):
            structures.add_car(site, pose.move_by(0, 2.6 * bay))
    for _ in _draw_poisson_range(site, per_hectare / 6):
        structures.add_box(
            site,
            site.sample_pose(),
            site.sample_log_uniform(5, 50),
            site.sample_log_uniform(0.15, 0.7),
            site.sample_log_uniform(0.6, 3),
        )
    for _ in _draw_poisson_range(site, per_hectare / 8):
        structures.add_box(
            site,
            site.sample_pose(),
            site.sample_log_uniform(1, 25),
            site.sample_log_uniform(1, 3.2),
            site.sample_log_uniform(0.8, 4),
        )
    for _ in _draw_poisson_range(site, per_hectare / 5):
        hedge = site.select_patch(site.sample_pose(), site.sample_log_uniform(5, 50), site.sample_log_uniform(0.8, 3.5))
        vegetation.add_thicket(
            site, hedge.pulses, site.sample_log_uniform(0.8, 3.5), site.sample_log_uniform(0.02, 0.4)
        )
    if site.sample_bernoulli(0.2):
        structures.add_power_line(
            site, site.sample_pose(), site.sample_log_uniform(8, 40), site.sample_log_uniform(50, 250)
        )


def _add_vegetation(site: Site, forest_bias: float) -> None:
    """Add vegetation. Forest covers half the site if `forest_bias` is 0, and almost none of it at -2."""
    availability = np.where(site.is_occupied & np.isfinite(site.solid), 0.1, 1.0)
    forest_cover = landforms.compute_ramp(site.sample_noise_field(site.sample_log_uniform(50, 250)) + forest_bias, 0.2)
    transmittance = site.sample_log_uniform(0.12, 0.85)
    for _ in range(3):
        height = site.sample_log_uniform(5, 30)
        tree_probability = availability * (0.9 * forest_cover + site.sample_log_uniform(0.003, 0.12))
        vegetation.add_tree_stand(
            site, tree_probability, height, 1 + height * site.rng.uniform(0.1, 0.3), transmittance
        )
    shrub_probability = availability * (
        site.sample_log_uniform(0.02, 0.7) * forest_cover + site.sample_log_uniform(0.002, 0.08)
    )
    vegetation.add_tree_stand(
        site,
        shrub_probability,
        site.sample_log_uniform(0.9, 4),
        site.sample_log_uniform(0.8, 3),
        site.sample_log_uniform(0.05, 0.6),
    )
    if site.sample_bernoulli(0.4):
        overgrown = np.flatnonzero(
            site.sample_noise_field(site.sample_log_uniform(10, 70)) > site.rng.uniform(0.5, 1.8)
        )
        vegetation.add_thicket(site, overgrown, site.sample_log_uniform(0.6, 3), site.sample_log_uniform(0.08, 0.7))


def _add_gaps_and_noise(site: Site) -> None:
    """Add coverage gaps and noise points."""
    for _ in _draw_poisson_range(site, float(site.rng.choice([0, 0.1, 1]))):
        site.is_dropped[
            site.select_patch(site.sample_pose(), site.sample_log_uniform(4, 80), site.sample_log_uniform(3, 30)).pulses
        ] = True
    hectares = site.size**2 / 10_000
    if site.sample_bernoulli(0.5):
        add_noise_points(site, round(hectares * site.sample_log_uniform(0.2, 10)), -1, -40)
        for _ in range(site.rng.integers(0, 4)):
            add_noise_points(site, int(site.rng.integers(1, 4)), -3, -30, cluster=round(site.sample_log_uniform(2, 30)))
        add_noise_points(site, round(hectares * site.sample_log_uniform(0.2, 5)), 10, 150)
    if site.sample_bernoulli(0.06):
        add_noise_points(
            site,
            round(len(site.x) * site.sample_log_uniform(0.003, 0.06)),
            -site.sample_log_uniform(0.7, 8),
            -site.sample_log_uniform(9, 100),
        )
