"""Edits that give a real scene what train/ has too little of: relief, cliffs, water, bridges and closed canopy."""

import numpy as np
from scene_table import (
    BRIDGE,
    BUILDING,
    GROUND,
    INTENSITY,
    LABEL,
    OTHER,
    RED,
    RETURN_COUNT,
    RETURN_NUMBER,
    TERRAIN,
    VEGETATION,
    WATER,
    MaximumRaster,
    X,
    Y,
    Z,
    append_points,
    draw_log_uniform,
    get_heights,
    get_labels,
    is_surface,
)
from scipy import ndimage

from semseg_plugin.engine.geometry.grid import Grid
from semseg_plugin.engine.geometry.point_cloud import PointCloud
from semseg_plugin.engine.synthetic import landforms
from semseg_plugin.engine.synthetic.site import Site


def add_relief(table: np.ndarray, size: float, rng: np.random.Generator) -> np.ndarray:
    """Drape the scene over generated hills, some with terraces or scarps."""
    side = int(size) + 2
    site = Site(side, 1, rng, scatter=0)
    slope = site.sample_log_uniform(0.06, 0.9)
    landforms.add_hills(site, slope, site.sample_log_uniform(80, 400), ridged=site.sample_bernoulli(0.35))
    site.ground += site.to_local_coordinates(site.sample_pose())[0] * slope * rng.uniform(0, 0.7)
    if site.sample_bernoulli(0.3):
        landforms.add_terraces(site, slope * site.sample_log_uniform(10, 50), site.sample_log_uniform(0.04, 0.4))
    for _ in range(rng.choice([0, 0, 0, 1, 2])):
        height = site.sample_log_uniform(1.5, 15)
        landforms.add_cliff(site, height, height / site.sample_log_uniform(0.8, 6))
    relief = site.ground.reshape(side, side).astype(np.float32)
    offsets = Grid(1.0, 0, 0, relief.shape).interpolate(relief, PointCloud.from_xyz(table[:, :TERRAIN]))
    is_building = get_labels(table) == BUILDING
    if is_building.any():
        table[is_building, Z] += _level_roofs(table[is_building], offsets[is_building])
    table = _shift_vertically(table, offsets)
    return table[~is_building | (get_heights(table) > 0.2)]


def _level_roofs(buildings: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Return the (n,) corrections to `offsets` that move each small building as a rigid body."""
    footprints = MaximumRaster(buildings, buildings[:, Z], 1.5)
    footprints.raster, count = ndimage.label(np.isfinite(footprints.raster), np.ones((3, 3)))
    components = footprints.get_values(buildings)
    maxima = np.full(count + 1, -np.inf, np.float32)
    np.maximum.at(maxima, components, offsets)
    means = np.bincount(components, offsets) / np.maximum(np.bincount(components), 1)
    is_small = np.bincount(footprints.raster.ravel()) * footprints.grid.cell_size**2 < 900
    return np.where(is_small[components], (maxima[components] + means[components]) / 2 - offsets, 0)


def add_cliff(table: np.ndarray, size: float, density: float, rng: np.random.Generator) -> np.ndarray:
    """Raise one side of a winding line, and sample the rock face as an oblique scan would."""
    height, line = draw_log_uniform(rng, 3, 40), _WindingLine(size, rng)
    width, base = height / draw_log_uniform(rng, 2, 100), MaximumRaster(table, table[:, TERRAIN], 1.0, True)
    _, across = line.to_line_frame(table)
    is_kept = (np.abs(across - width / 2) > width / 2 + 3) | is_surface(get_labels(table))
    table = _shift_vertically(table[is_kept], height * np.clip(across[is_kept] / width, 0, 1))
    count = int(min(2 * size * height * density * draw_log_uniform(rng, 0.05, 1.5), len(table)))
    fractions = rng.random(count)
    xy = line.to_map(rng.uniform(-size, size, count), fractions * width + rng.normal(0, rng.uniform(0.01, 0.2), count))
    xyz = np.column_stack([xy, base.get_values(xy) + fractions * height])
    xyz = xyz[np.isfinite(MaximumRaster(table, table[:, Z], 4.0).get_values(xy))]
    return append_points(table, xyz, xyz[:, Z], GROUND)


def add_channel(table: np.ndarray, size: float, rng: np.random.Generator) -> np.ndarray:
    """Excavate a river, a lake or a dry cutting. Strips of the original ground are left across it as bridge decks."""
    line, is_wet = _WindingLine(size, rng), rng.random() < 0.75
    along, across = line.to_line_frame(table)
    half_width = draw_log_uniform(rng, 1.5, 0.45 * size if is_wet else 15)
    is_lake = is_wet and rng.random() < 0.3
    distance = (np.hypot(along * rng.uniform(0.4, 1), across) if is_lake else np.abs(across)) - half_width
    if (distance < 0).sum() < 20:
        return table
    depth = draw_log_uniform(rng, 0.4, 7) if is_wet else rng.uniform(3, 8)
    level = np.percentile(table[distance < 0, TERRAIN], 2) - depth
    bed = level + np.maximum(distance, 0) * draw_log_uniform(rng, 0.25, 10)
    if not is_wet:
        bed = bed + along * rng.normal(0, 0.01) + 0.02 * np.minimum(-distance, 4)
    cut = np.maximum(table[:, TERRAIN] - bed, 0).astype(np.float32)
    labels, heights, is_on_strip = get_labels(table), get_heights(table), np.zeros(len(table), bool)
    for _ in range(0 if is_lake or half_width > 35 else rng.choice([0, 2, 4, 6])):
        offset = along - rng.uniform(-0.35, 0.35) * size + across * rng.uniform(-0.5, 0.5)
        strip = (np.abs(offset) < draw_log_uniform(rng, 1.2, 13)) & (cut > 0.6)
        is_clear = strip.any() and (heights[strip] < 2.5).mean() > 0.75 and not (labels[strip] == BUILDING).any()
        if is_clear and np.median(cut[strip]) > 1 and is_on_strip.sum() < 0.15 * (cut > 0.6).sum():
            is_on_strip |= strip
    is_in_bed = (distance < 0) & ~is_on_strip
    # Roofs and crowns over the bed become bed too, so that it is evenly sampled; crowns along the bank overhang it.
    is_overhang = (labels & VEGETATION > 0) & (heights > 2) & (distance > -2)
    is_moved = is_in_bed & ~is_overhang & (table[:, RETURN_NUMBER] >= table[:, RETURN_COUNT])
    is_kept = ~(is_in_bed & ~is_overhang & ~is_moved) & ~((labels == BUILDING) & (cut > 0.5) & ~is_moved)
    table[is_on_strip & is_surface(labels), LABEL] = BRIDGE
    table[is_on_strip & (labels & GROUND > 0) & ~is_surface(labels), LABEL] = 0
    table[is_on_strip & (labels == OTHER) & (heights < 0.3), LABEL] = 0
    table[:, Z] -= np.where(is_on_strip, 0, cut)
    table[:, TERRAIN] -= cut
    surface = bed + rng.normal(0, draw_log_uniform(rng, 0.008, 0.06 if is_wet else 0.04), len(table))
    if is_wet:
        wave_number = 2 * np.pi / draw_log_uniform(rng, 2, 15)
        surface += rng.choice([0, 0, 0.02, 0.08]) * np.sin(wave_number * table[:, X] + 2 * np.sin(table[:, Y] / 7))
        is_kept &= ~is_moved | (rng.random(len(table)) < _draw_water_return_rates(table, size, rng))
        table[is_moved, INTENSITY] = table[is_moved, INTENSITY] * 0 + rng.random(is_moved.sum()) ** rng.uniform(1, 12)
        table[is_moved, RED:] = 0.1 * table[is_moved, RED:] + rng.uniform(0.1, 0.4) * rng.uniform(0.7, 1, 3)
    table[is_moved, Z], table[is_moved, TERRAIN] = surface[is_moved], bed[is_moved]
    table[is_moved, LABEL] = WATER if is_wet else GROUND
    table[is_moved, RETURN_NUMBER] = table[is_moved, RETURN_COUNT] = table[is_moved, RETURN_NUMBER] > 0
    return table[is_kept]


def add_canopy(table: np.ndarray, trees: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Plant `trees`, the vegetation of another scene, and remove some of the points that they occlude."""
    trees[:, Z] = get_heights(trees) * draw_log_uniform(rng, 0.7, 1.6)
    trees[:, TERRAIN] = MaximumRaster(table, table[:, TERRAIN], 1.0, True).get_values(trees)
    trees[:, Z] += trees[:, TERRAIN]
    is_solid = get_labels(table) & VEGETATION == 0
    tops = MaximumRaster(table, np.where(is_solid, table[:, Z], table[:, TERRAIN]), 2.0).get_values(trees)
    trees = trees[(trees[:, Z] > tops + 0.3) | ((tops < trees[:, TERRAIN] + 1.5) & np.isfinite(tops))]
    if not len(trees):
        return table
    is_covered = MaximumRaster(trees, trees[:, Z], 1.0).get_values(table) > table[:, Z] + 1.5
    table[is_covered, RETURN_NUMBER : RETURN_COUNT + 1] += table[is_covered, RETURN_NUMBER, None] > 0
    if not table[:, RETURN_NUMBER].any() or not trees[:, RETURN_NUMBER].any():
        table[:, RETURN_NUMBER : RETURN_COUNT + 1] = trees[:, RETURN_NUMBER : RETURN_COUNT + 1] = 0
    table = table[~is_covered | (rng.random(len(table)) < draw_log_uniform(rng, 0.04, 0.7))]
    return np.concatenate([table, trees])


def close_canopy(table: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Remove most of the ground under vegetation, as in a tropical forest."""
    labels, heights = get_labels(table), get_heights(table)
    canopy = MaximumRaster(table, np.where(labels & VEGETATION > 0, heights, 0), rng.uniform(1.5, 4))
    is_covered = (heights < rng.uniform(0.2, 1.5)) & (canopy.get_values(table) > 3)
    return table[~is_covered | (rng.random(len(table)) < draw_log_uniform(rng, 0.015, 0.4))]


def _draw_water_return_rates(table: np.ndarray, size: float, rng: np.random.Generator) -> np.ndarray:
    """Water returns few pulses, except in a band under the aircraft, where the reflection is specular."""
    _, across = _WindingLine(size, rng).to_line_frame(table)
    band = np.exp(-((across / draw_log_uniform(rng, 5, 200)) ** 2)) * rng.choice([0, 0.5, 1])
    return np.maximum(band, draw_log_uniform(rng, 0.01, 0.8))


def _shift_vertically(table: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    table[:, Z] += offsets
    table[:, TERRAIN] += offsets
    return table


class _WindingLine:
    """A random sinuous line through the middle part of a scene that is `size` metres wide."""

    def __init__(self, size: float, rng: np.random.Generator) -> None:
        angle = rng.uniform(0, 2 * np.pi) * (rng.random() < 0.85)
        self._origin = rng.uniform(0.25 * size, 0.75 * size, 2)
        self._axes = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
        self._wavelengths = rng.uniform((15, 3), (60, 10))
        self._amplitudes = self._wavelengths * rng.uniform(0, (0.4, 0.2)) * (rng.random() < 0.7)

    def to_line_frame(self, table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the (n,) distances along the line and to its left."""
        along, across = ((table[:, :Z] - self._origin) @ self._axes).T
        return along, across - self._get_deflection(along)

    def to_map(self, along: np.ndarray, across: np.ndarray) -> np.ndarray:
        return np.column_stack([along, across + self._get_deflection(along)]) @ self._axes.T + self._origin

    def _get_deflection(self, along: np.ndarray) -> np.ndarray:
        return np.sin((along[:, None] / self._wavelengths).astype(np.float32)) @ self._amplitudes
