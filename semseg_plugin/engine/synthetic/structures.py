"""Built structures: houses, halls, bridges, walls, cars and power lines."""

from __future__ import annotations

import math

import numpy as np

from .landforms import add_platform, compute_ramp
from .site import CLUTTER, DECK, PAVING, PYLON, SHEETING, TILES, WIRE, Material, Pose, Site

WALL_DENSITY_RATIO = 0.03
"""Points per square metre of wall, relative to the pulse density."""


def add_building_wing(site: Site, pose: Pose, length: float, width: float, eaves: float, pitch: float = 0.0) -> None:
    """Add a rectangular building part with a flat, gabled or hipped roof that starts at the elevation `eaves`."""
    pulses, along, across = site.select_patch(pose, length, width)
    eaves_distance = width / 2 - np.abs(across)
    if site.sample_bernoulli(0.3):
        eaves_distance = np.minimum(eaves_distance, length / 2 - np.abs(along))
    material = TILES if pitch > 0.2 else SHEETING
    site.add_surface(pulses, eaves + pitch * eaves_distance, material)
    site.is_occupied[pulses] = True
    _add_facades(site, pose, length, width, eaves, material)


def _add_facades(site: Site, pose: Pose, length: float, width: float, eaves: float, material: Material) -> None:
    area = 2 * (length + width) * max(eaves - site.get_ground_elevation(pose), 0)
    count = site.rng.poisson(area * site.density * WALL_DENSITY_RATIO)
    position, side = site.rng.uniform(-0.5, 0.5, count), site.rng.choice([-0.5, 0.5], count)
    on_end = site.rng.random(count) < width / (length + width)
    x, y = pose.transform_offsets(np.where(on_end, side, position) * length, np.where(on_end, position, side) * width)
    base_z = site.ground[site.find_nearest_pulses(x, y)] + 0.4
    z, is_visible = base_z + (eaves - base_z) * site.rng.random(count), base_z < eaves
    site.add_points(x[is_visible], y[is_visible], z[is_visible], material)


def add_house(site: Site, pose: Pose, length: float, width: float, height: float, pitch: float) -> None:
    """Add a house with annexes. On a slope, its uphill eaves may touch the ground."""
    floor_z = site.get_ground_elevation(pose)
    add_building_wing(site, pose, length, width, floor_z + height, pitch)
    for _ in range(site.rng.integers(0, 3)):
        along, across = site.rng.uniform(-0.6, 0.6, 2) * (length, width)
        annex = pose.move_by(along, across, math.pi / 2)
        eaves = floor_z + site.rng.uniform(2.2, max(height, 2.3))
        add_building_wing(
            site,
            annex,
            site.rng.uniform(0.4, 1) * width,
            site.rng.uniform(0.4, 1) * width,
            eaves,
            pitch * site.sample_bernoulli(0.5),
        )


def add_hall(site: Site, pose: Pose, length: float, width: float, height: float) -> None:
    """Add a warehouse or office block on a level yard, with bays, rooftop equipment, annexes and light wells."""
    add_platform(site, pose, length + 12, width + 12, 0, site.sample_log_uniform(0.4, 3))
    site.set_material(site.select_patch(pose, length + 12, width + 12).pulses, PAVING)
    floor_z, bay = site.get_ground_elevation(pose), width / site.rng.integers(1, 7)
    pulses, along, across = site.select_patch(pose, length, width)
    roof = floor_z + height + np.abs((across + width / 2) % bay - bay / 2) * site.rng.choice([0, 0, 0.03, 0.1, 0.3])
    roof += (
        0.7 * site.sample_bernoulli(0.4) * (np.minimum(length / 2 - np.abs(along), width / 2 - np.abs(across)) < 0.5)
    )
    is_roof = np.ones(len(pulses), bool)
    for _ in range(site.rng.integers(0, 7)):
        u, v, half_u, half_v = site.rng.uniform((-0.5, -0.5, 0.04, 0.04), (0.5, 0.5, 0.3, 0.3))
        in_section = (np.abs(along / length - u) < half_u) & (np.abs(across / width - v) < half_v)
        if site.sample_bernoulli(0.3):
            is_roof &= ~in_section
        else:
            roof[in_section] = floor_z + max(height * site.rng.uniform(0.3, 1.6), 2.5)
    site.add_surface(pulses[is_roof], roof[is_roof], SHEETING)
    site.is_occupied[pulses] = True
    _add_facades(site, pose, length, width, floor_z + 0.6 * height, SHEETING)
    for _ in range(int(length * width / site.sample_log_uniform(150, 3000))):
        equipment = site.select_patch(
            pose.move_by(*site.rng.uniform(-0.45, 0.45, 2) * (length, width)), *site.rng.uniform(1, 5, 2)
        )
        site.solid[equipment.pulses] += site.rng.uniform(0.4, 2.5)


def add_town_block(site: Site, pose: Pose, length: float, width: float, height: float) -> None:
    """Add terraced houses around a courtyard with sheds."""
    depth = min(site.rng.uniform(7, 15), width / 2, length / 2)
    pitch = site.rng.choice([0, 0.4, 0.9])
    for side, (front, back) in enumerate([(length, width), (width, length)] * 2):
        row, position = pose.move_by(0, 0, side * math.pi / 2), -front / 2
        while position < front / 2 - 3:
            frontage = min(site.rng.uniform(7, 28), front / 2 - position)
            plot = row.move_by(position + frontage / 2, (back - depth) / 2)
            if site.sample_bernoulli(0.93):
                eaves = site.get_ground_elevation(plot) + max(height * site.rng.uniform(0.7, 1.25), 2.5)
                add_building_wing(site, plot, frontage, depth, eaves, float(pitch) * site.sample_bernoulli(0.8))
            position += frontage
    for _ in range(int(length * width / site.sample_log_uniform(200, 1500))):
        shed = pose.move_by(*site.rng.uniform(-0.35, 0.35, 2) * (length, width))
        add_building_wing(
            site,
            shed,
            site.rng.uniform(3, 14),
            site.rng.uniform(3, 14),
            site.get_ground_elevation(shed) + site.sample_log_uniform(2.2, 7),
        )


def add_bridge(site: Site, pose: Pose, span: float, width: float, rise: float = 0.0) -> None:
    """Add a deck along the heading of `pose`, with ends `rise` metres above the ground and approach embankments."""
    approach, side_slope = 4 + rise / site.rng.uniform(0.04, 0.12), site.sample_log_uniform(0.5, 4)
    start, end = (site.get_ground_elevation(pose.move_by(side * span / 2, 0)) + rise for side in (-1, 1))
    pulses, along, across = site.select_patch(pose, span + 2 * approach, width + 2 * (rise + 1) / side_slope)
    end_distance, side_distance = np.abs(along) - span / 2, np.maximum(np.abs(across) - width / 2, 0)
    road = start + (end - start) * compute_ramp(along + span / 2, span)
    embankment = (
        road
        - rise * compute_ramp(end_distance, approach)
        - (side_distance + np.maximum(-end_distance, 0) * 2) * side_slope
    )
    site.ground[pulses] += np.clip(
        embankment - site.ground[pulses], 0, (rise + 1) * compute_ramp(approach - end_distance, approach / 2)
    )
    site.set_material(pulses[(side_distance == 0) & (end_distance >= 0)], PAVING)
    on_deck = (side_distance == 0) & (end_distance < 0)
    camber = site.rng.uniform(0, 0.03) * span * (1 - (2 * along / span) ** 2)
    railing = (np.abs(across) > width / 2 - 0.3) * site.rng.uniform(0, 1.1)
    site.add_surface(pulses[on_deck], (road + camber + railing)[on_deck], DECK)
    site.is_dropped[pulses[on_deck]] = False
    site.is_occupied[pulses[side_distance == 0]] = True


def add_box(site: Site, pose: Pose, length: float, width: float, height: float) -> None:
    """Add a wall, fence, container or stack with a constant `height` above the ground."""
    pulses = site.select_patch(pose, length, width).pulses
    site.add_surface(pulses, site.ground[pulses] + height, CLUTTER)


def add_car(site: Site, pose: Pose) -> None:
    pulses, along, _ = site.select_patch(pose, 4.4, 1.8)
    site.add_surface(pulses, site.ground[pulses] + 0.8 + 0.65 * compute_ramp(1.6 - np.abs(along + 0.3), 0.7), CLUTTER)
    site.is_occupied[pulses] = True


def add_power_line(site: Site, pose: Pose, height: float, span: float) -> None:
    """Add three sagging wires on pylons, across the whole site."""
    stations = np.arange(-1.5 * site.size, 1.5 * site.size + span, span)
    base_elevations = site.ground[site.find_nearest_pulses(*pose.transform_offsets(stations, 0.0))]
    for across in (-0.15 * height, 0.0, 0.15 * height):
        along = site.rng.uniform(stations[0], stations[-1], int(np.ptp(stations) * 0.6 * math.sqrt(site.density)))
        span_fraction = (along - stations[0]) / span % 1
        z = np.interp(along, stations, base_elevations) + height * (1 - 0.8 * span_fraction * (1 - span_fraction))
        x, y = pose.transform_offsets(along, across)
        is_above_ground = z > site.ground[site.find_nearest_pulses(x, y)] + 2
        site.add_points(x[is_above_ground], y[is_above_ground], z[is_above_ground], WIRE)
    for station, base_z in zip(stations, base_elevations, strict=True):
        height_fraction = site.rng.uniform(0.05, 1, int(2 * height * site.density) + 1)
        along, lateral_offset = (
            site.rng.uniform(-1, 1, (2, len(height_fraction))) * height * 0.1 * (1.1 - height_fraction)
        )
        arm = np.where(
            height_fraction > 0.93, site.rng.uniform(-0.16, 0.16, len(height_fraction)) * height, lateral_offset
        )
        site.add_points(*pose.transform_offsets(station + along, arm), base_z + height_fraction * height, PYLON)
