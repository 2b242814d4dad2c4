"""Terrain generation: natural relief and earthworks."""

from __future__ import annotations

import numpy as np

from .site import PAVING, WATER, Pose, Site


def compute_ramp(distance: np.ndarray, width: float) -> np.ndarray:
    """Return 0 where `distance` is negative, increasing linearly to 1 at `width`."""
    return np.clip(distance / width, 0, 1)


def add_hills(site: Site, slope: float, wavelength: float, ridged: bool = False) -> None:
    """Add four octaves of noise with a gradient of about `slope`. `ridged` gives sharp crests and gullies."""
    for octave in range(4):
        field = site.sample_noise_field(wavelength / 2.5**octave)
        if ridged and octave < 3:
            field = np.abs(field) * site.rng.choice([-1, -1, 1])
        site.ground += field * slope * wavelength / 2.5**octave * 0.3 * 0.6**octave


def add_roughness(site: Site, amplitude: float) -> None:
    """Add patches of short-wavelength noise, scaled by `amplitude` metres."""
    wavelength = site.sample_log_uniform(3, 10)
    site.ground += (
        amplitude
        * site.sample_noise_field(wavelength)
        * wavelength
        / 6
        * compute_ramp(site.sample_noise_field(90) + 0.7, 1.5)
    )


def compute_curve_distance(site: Site, pose: Pose, bend: float) -> np.ndarray:
    """Return each pulse's distance in metres to the left of a sinusoid through `pose` with amplitude `bend`."""
    along, across = site.to_local_coordinates(pose)
    return across - bend * np.sin(along / site.rng.uniform(2.5, 6) / (bend + 5))


def add_cliff(site: Site, height: float, width: float) -> None:
    """Add a scarp across the site, with an irregular edge and a varying height."""
    distance = compute_curve_distance(site, site.sample_pose(), site.sample_log_uniform(2, 40))
    distance += site.sample_noise_field(site.sample_log_uniform(12, 60)) * site.sample_log_uniform(0.2, 5)
    rise = height * np.clip(1 + site.sample_noise_field(150) * site.rng.uniform(0, 0.6), 0, 2)
    decay = np.exp(-np.maximum(distance, 0) / site.sample_log_uniform(8 * height + 10, 3000))
    site.ground += rise * compute_ramp(distance, width) * decay
    site.is_occupied |= np.abs(distance - width / 2) < width / 2 + 1


def add_plateau(site: Site, height: float, width: float) -> None:
    """Add a scarp across the site that leads to a flat plateau."""
    centre = Pose(*site.rng.uniform((0.25 * site.size, 0.25 * site.size, 0), (0.75 * site.size, 0.75 * site.size, 7)))
    distance = compute_curve_distance(site, centre, site.sample_log_uniform(0.3, 25))
    distance += (
        site.sample_noise_field(site.sample_log_uniform(12, 60))
        * site.sample_log_uniform(0.1, 4)
        * site.sample_bernoulli(0.5)
    )
    site.ground += height * compute_ramp(distance, width)
    site.is_occupied |= np.abs(distance - width / 2) < width / 2 + 1


def add_terraces(site: Site, step: float, riser_fraction: float) -> None:
    """Terrace part of the slopes in steps of `step` metres, whose risers cover `riser_fraction` of the area."""
    step_index, fraction = np.divmod(site.ground / step, 1)
    stepped = (step_index + compute_ramp(fraction - 0.5 + riser_fraction / 2, riser_fraction)) * step
    site.ground += (
        (stepped - site.ground) * compute_ramp(site.sample_noise_field(200) + 0.5, 0.3) * site.rng.uniform(0.75, 1)
    )


def add_quarry(site: Site, pose: Pose, radius: float, step: float) -> None:
    """Add a pit with benches `step` metres deep, or a spoil heap if `step` is negative."""
    along, across = site.to_local_coordinates(pose)
    inner_distance = radius - np.hypot(along * site.rng.uniform(0.4, 1), across)
    face_width = abs(step) / (site.sample_log_uniform(0.8, 8) if step > 0 else site.sample_log_uniform(0.5, 1.1))
    for _ in range(site.rng.integers(1, 5)):
        inner_distance = inner_distance + site.sample_noise_field(
            site.sample_log_uniform(20, 70)
        ) * radius * site.rng.uniform(0.02, 0.12)
        site.ground -= step * compute_ramp(inner_distance, face_width)
        site.is_occupied |= (inner_distance > -1) & (inner_distance < face_width + 1)
        inner_distance = inner_distance - face_width - site.sample_log_uniform(3, 25)


def add_earthwork(site: Site, pose: Pose, width: float, rise: float, side_slope: float, bend: float = 0.0) -> None:
    """Add a road embankment `rise` metres high, or a cutting or ditch if `rise` is negative."""
    edge_distance = np.abs(compute_curve_distance(site, pose, bend)) - width / 2
    site.ground += rise * (1 - compute_ramp(edge_distance, abs(rise) / side_slope + 0.01))
    site.is_occupied |= edge_distance < 1
    if width > 3:
        site.set_material(np.flatnonzero(edge_distance < 0), PAVING)


def add_platform(site: Site, pose: Pose, length: float, width: float, rise: float, side_slope: float) -> None:
    """Level a rectangle by cut and fill, `rise` metres above the ground at its centre."""
    margin = min(12 / side_slope, 20)
    pulses, along, across = site.select_patch(pose, length + 2 * margin, width + 2 * margin)
    edge_distance = np.hypot(np.maximum(np.abs(along) - length / 2, 0), np.maximum(np.abs(across) - width / 2, 0))
    elevation, ground = site.get_ground_elevation(pose) + rise, site.ground[pulses]
    graded = np.clip(ground, elevation - edge_distance * side_slope, elevation + edge_distance * side_slope)
    site.ground[pulses] += (
        (graded - ground) * compute_ramp(margin - edge_distance, margin / 3) * np.isinf(site.solid[pulses])
    )


def add_incline(site: Site, pose: Pose, length: float, width: float, rise: float) -> None:
    """Add a ramp with vertical sides, from ground level to `rise` metres above or below it."""
    pulses, along, _ = site.select_patch(pose, length, width)
    site.ground[pulses] += rise * compute_ramp(along + length / 2, length * site.rng.uniform(0.4, 1))
    site.set_material(pulses, PAVING)


def add_river(site: Site, pose: Pose, width: float, depth: float, side_slope: float, echoes: float) -> None:
    """Add a straight water channel, from which the fraction `echoes` of the pulses returns."""
    along, across = site.to_local_coordinates(pose)
    water_pulses = np.flatnonzero(np.abs(across) < width / 2)
    if len(water_pulses) < 3:
        return
    gradient, intercept = np.polyfit(along[water_pulses], site.ground[water_pulses], 1)
    surface = (
        gradient * along
        + intercept
        + min((site.ground[water_pulses] - gradient * along[water_pulses] - intercept).min(), 0)
        - depth
    )
    bank = surface + np.maximum(np.abs(across) - width / 2, 0) * side_slope
    site.is_occupied |= bank < site.ground
    site.ground = np.minimum(site.ground, bank)
    site.set_material(water_pulses, WATER)
    site.is_dropped[water_pulses] = site.rng.random(len(water_pulses)) > echoes
