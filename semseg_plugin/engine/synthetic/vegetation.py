"""Trees, shrubs and undergrowth."""

from __future__ import annotations

import numpy as np

from .site import Pose, Site


def add_tree_stand(
    site: Site, planting_probability: np.ndarray | float, height: float, radius: float, transmittance: float
) -> None:
    """Add crowns of about `height` and `radius` metres on a jittered grid, each with `planting_probability`."""
    spacing = 2.1 * radius
    corner = Pose(-site.size, -site.size, site.rng.uniform(-0.4, 0.4))
    along, across = (distance / spacing for distance in site.to_local_coordinates(corner))
    column, row = along.astype(int), across.astype(int)
    # Hash each tree into a table of 4093 random values, which is much smaller than the number of trees.
    uniform_draws, size_draws, jitter_along, jitter_across = site.rng.random((4, 4093))
    tree_index = (column * 7919 + row * row * 31 + row * 613) % 4093
    size = 0.55 + 0.45 * size_draws[tree_index]
    along = along - column - 0.5 - (jitter_along[tree_index] - 0.5) * (1 - size)
    across = across - row - 0.5 - (jitter_across[tree_index] - 0.5) * (1 - size)
    radial_distance = np.hypot(along, across) * 2 / size
    pulses = np.flatnonzero((radial_distance < 1) & (uniform_draws[tree_index] < planting_probability))
    tree_height, radial_distance = height * size[pulses], radial_distance[pulses]
    profile = 1 - 0.7 * radial_distance if site.sample_bernoulli(0.3) else 0.45 + 0.55 * np.sqrt(1 - radial_distance**2)
    _add_foliage(site, pulses, tree_height * profile, tree_height * site.rng.uniform(0.1, 0.3), transmittance)


def add_thicket(site: Site, pulses: np.ndarray, height: float, transmittance: float) -> None:
    """Add a continuous layer of crops, scrub or hedge."""
    _add_foliage(site, pulses, height * site.rng.uniform(0.75, 1.1, len(pulses)), 0.3 * height, transmittance)


def _add_foliage(
    site: Site, pulses: np.ndarray, top: np.ndarray, base_height: np.ndarray | float, transmittance: float
) -> None:
    top, base = site.ground[pulses] + top, site.ground[pulses] + np.maximum(base_height, 0.3)
    base = np.maximum(base, site.solid[pulses] + 0.5)
    is_valid = top > base
    pulses, top, base = pulses[is_valid], top[is_valid], base[is_valid]
    is_first = np.isinf(site.crown_top[pulses])
    site.crown_top[pulses] = np.maximum(site.crown_top[pulses], top)
    site.crown_base[pulses] = np.where(is_first, base, np.minimum(site.crown_base[pulses], base))
    site.transparency[pulses] *= transmittance
