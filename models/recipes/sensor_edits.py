"""Edits that imitate other sensors and deliveries: image matching, strip offsets, noise and missing returns."""

import numpy as np
from scene_table import (
    INTENSITY,
    LABEL,
    OTHER,
    RETURN_COUNT,
    RETURN_NUMBER,
    SURFACE,
    TERRAIN,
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


def to_top_surface(table: np.ndarray, density: float, rng: np.random.Generator) -> np.ndarray:
    """Return a smoothed top surface without returns or intensity, as image matching gives."""
    spacing = max(draw_log_uniform(rng, 0.8, 2.2) / density**0.5, draw_log_uniform(rng, 0.15, 0.6))
    rows, columns = ((table[:, axis] - table[:, axis].min()) / spacing for axis in (Y, X))
    top_indices = np.full((int(rows.max()) + 1, int(columns.max()) + 1), -1)
    order = np.argsort(table[:, Z])
    top_indices[rows[order].astype(int), columns[order].astype(int)] = order
    distances, nearest = ndimage.distance_transform_edt(top_indices < 0, return_indices=True)
    top_indices = top_indices[tuple(nearest)]
    if rng.random() < 0.5:  # image matching closes the gaps between branches
        elevations = table[top_indices, Z]
        is_gap = ndimage.grey_closing(elevations, 3) > elevations + 1
        top_indices = top_indices[
            tuple(ndimage.distance_transform_edt(is_gap, return_distances=False, return_indices=True))
        ]
    elevations = ndimage.gaussian_filter(
        table[top_indices, Z], draw_log_uniform(rng, 0.5, min(2.5, 1.5 / spacing + 0.5))
    )
    # Sample on the lattice itself, or at random positions on the same surface, often more densely than its detail.
    positions = np.array(np.nonzero(distances * spacing < 3 + spacing), np.float32)
    is_random = rng.random() < 0.7
    if is_random:
        count = min(positions.shape[1] * draw_log_uniform(rng, 1, 10), max(2 * len(table), positions.shape[1]))
        positions = positions[:, rng.integers(positions.shape[1], size=int(count))]
    surface = table[top_indices[tuple(positions.astype(int))]]
    positions += rng.uniform(-0.5, 0.5, positions.shape) * is_random
    surface[:, Y], surface[:, X] = (positions + 0.5) * spacing + table[:, [Y, X]].min(axis=0)[:, None]
    surface[:, Z] = ndimage.map_coordinates(elevations, positions, order=1, mode="nearest")
    surface[:, Z] += rng.normal(0, draw_log_uniform(rng, 0.003, 0.05), len(surface))
    surface[is_surface(get_labels(surface)) & (get_heights(surface) > 0.4), LABEL] = 0  # on the skirt of an object
    surface[:, RETURN_NUMBER] = surface[:, RETURN_COUNT] = rng.random() < 0.6
    surface[:, INTENSITY] = np.nan
    return surface


def add_strip_offset(table: np.ndarray, size: float, rng: np.random.Generator) -> np.ndarray:
    """Shift the points of a second flight strip, which overlaps the first in part or all of the scene."""
    start, stop = rng.uniform(-0.3, 0.5) * size, rng.uniform(0.5, 1.3) * size
    fractions = np.select([table[:, X] < start, table[:, X] < stop], [0, rng.uniform(0.3, 0.7)], rng.choice([0, 1]))
    is_shifted = rng.random(len(table)) < fractions
    table[is_shifted, Z : TERRAIN + 1] += draw_log_uniform(rng, 0.08, 0.65) * rng.choice([-1, 1])
    table[is_shifted, :Z] += rng.normal(0, 0.15, 2) * (rng.random() < 0.5)
    return table


def add_low_noise(table: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Append single points under the terrain, at a rate and a depth that vary from scene to scene."""
    rows = table[rng.integers(len(table), size=int(len(table) * draw_log_uniform(rng, 2e-4, 0.04)) + 1)]
    min_depth = draw_log_uniform(rng, 0.2, 3)
    depths = rng.uniform(min_depth, min_depth * draw_log_uniform(rng, 2, 30), len(rows))
    xyz = np.column_stack([rows[:, :Z] + rng.normal(0, 0.1, (len(rows), 2)), rows[:, TERRAIN] - depths])
    return append_points(table, xyz, rows[:, TERRAIN], OTHER)


def add_low_clusters(table: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Append compact clusters under the terrain, as multipath reflections give."""
    clusters, terrains = [], []
    for row in table[rng.integers(len(table), size=rng.integers(2, 25))]:
        radius, depth = draw_log_uniform(rng, 0.2, 2.5), draw_log_uniform(rng, 1.5, 35)
        spread = [radius, radius, min(draw_log_uniform(rng, 0.03, 1), depth / 5)]
        clusters.append(
            rng.normal([row[X], row[Y], row[TERRAIN] - depth], spread, (int(draw_log_uniform(rng, 3, 200)), 3))
        )
        terrains.append(np.full(len(clusters[-1]), row[TERRAIN]))
    return append_points(table, np.concatenate(clusters), np.concatenate(terrains), OTHER)


def add_solar_noise(table: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Append points that are uniform in the air column."""
    rows = table[rng.integers(len(table), size=int(len(table) * draw_log_uniform(rng, 1e-3, 0.1)) + 1)]
    heights = rng.uniform(1, draw_log_uniform(rng, 40, 300), len(rows))
    xyz = np.column_stack([rows[:, :Z] + rng.normal(0, 0.3, (len(rows), 2)), rows[:, TERRAIN] + heights])
    return append_points(table, xyz, rows[:, TERRAIN], OTHER)


def add_cloud(table: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Append the returns of one atmospheric cloud."""
    row, radius = table[rng.integers(len(table))], draw_log_uniform(rng, 4, 25)
    centre = [row[X], row[Y], row[TERRAIN] + draw_log_uniform(rng, 70, 400)]
    xyz = rng.normal(
        centre, [radius, radius, rng.uniform(1, 8)], (int(len(table) * draw_log_uniform(rng, 0.003, 0.06)), 3)
    )
    return append_points(table, xyz, np.full(len(xyz), row[TERRAIN]), OTHER)


def add_ranging_error(table: np.ndarray, max_error: float, rng: np.random.Generator) -> np.ndarray:
    """Scatter the points by up to `max_error` metres. Objects within that scatter of the ground lose their label."""
    vertical = draw_log_uniform(rng, 0.015, max_error)
    labels = get_labels(table)
    table[(labels & SURFACE == 0) & (np.abs(get_heights(table)) < vertical), LABEL] = 0
    horizontal = vertical * rng.uniform(0, 1.5)
    table[:, :TERRAIN] += rng.standard_normal((len(table), 3), np.float32) * np.float32(
        [horizontal, horizontal, vertical]
    )
    return table


def drop_returns(table: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Keep first and last returns, or only one of the two."""
    is_first, is_last = table[:, RETURN_NUMBER] <= 1, table[:, RETURN_NUMBER] >= table[:, RETURN_COUNT]
    return table[(is_first | is_last, is_last, is_last, is_first)[rng.integers(4)]]


def erase_return_numbers(table: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Files without return numbers hold either zeros, or "1 of 1" everywhere."""
    table[:, RETURN_NUMBER] = table[:, RETURN_COUNT] = rng.random() < 0.45
    return table


def crop_to_street_view(table: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Keep what a mobile scan sees: no roofs, and ever fewer points away from parallel tracks."""
    distances = np.abs(table[:, Y] % 110 - 55)
    is_in_range = rng.random(len(table)) < 1 / (1 + (distances / rng.uniform(10, 30)) ** 4)
    return table[is_in_range & (get_heights(table) < rng.uniform(3, 9))]
