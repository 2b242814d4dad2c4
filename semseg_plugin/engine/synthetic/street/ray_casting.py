"""Ray casting against a height field and convex solids, accelerated by a horizontal grid.

Every solid is an affine image of the intersection of a frustum, |x| <= 1 - taper_x (z + 1) / 2 (likewise y) with
|z| <= 1, and a quadric, x² + y² + quadric_z z² <= radius². That covers boxes, roofs, cylinders and ellipsoids.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...geometry.parallel import inline_kernel, kernel

# Columns of a solid. Columns 0 to 2 are its centre and 3 to 5 its half extents, in metres.
YAW, TILT, TAPER_X, TAPER_Y, QUADRIC_Z, RADIUS, OPACITY, EXTINCTION, ABSORPTION, CLASS_CODE = range(6, 16)
GROUND_CELL, _INDEX_CELL = 0.25, 1.5  # metres
_GROUND_CODE, _MIRROR_CODE = 2, 7
_MIN_MIRROR_DEPTH = 0.08  # metres; a shallower mirror image cannot be told from the road


class RayCaster(NamedTuple):
    """A scene in the form that the kernels read. It spans `-half_size` to `half_size` metres in x and y.

    Attributes:
        ground: (3, rows, columns) float32: elevation and roughness in metres, and the probability of reflection.
        solids: (n, 16) float64. `rotations` is (n, 3, 3), from world offsets to a solid's unit frame.
        z_ranges: (n, 2) float64, the vertical extent of each solid.
        cell_starts, cell_solids: The indices of the solids in each cell of the horizontal grid, in CSR form.
    """

    half_size: float
    ground: np.ndarray
    solids: np.ndarray
    rotations: np.ndarray
    z_ranges: np.ndarray
    cell_starts: np.ndarray
    cell_solids: np.ndarray


def create_ray_caster(half_size: float, ground: np.ndarray, solids: np.ndarray) -> RayCaster:
    (cos_yaw, cos_tilt), (sin_yaw, sin_tilt) = np.cos(solids[:, [YAW, TILT]].T), np.sin(solids[:, [YAW, TILT]].T)
    axes = np.array(
        [
            [cos_yaw * cos_tilt, sin_yaw * cos_tilt, -sin_tilt],
            [-sin_yaw, cos_yaw, np.zeros(len(solids))],
            [cos_yaw * sin_tilt, sin_yaw * sin_tilt, cos_tilt],
        ]
    ).transpose(2, 0, 1)
    extents = (np.abs(axes) * solids[:, 3:6, None]).sum(axis=1)
    corners = np.stack([solids[:, :3] - extents, solids[:, :3] + extents], axis=1)
    width = int(2 * half_size / _INDEX_CELL) + 1
    cell_ranges = np.floor((corners[:, :, :2] + half_size) / _INDEX_CELL).astype(np.int64)
    cell_ranges = np.stack([cell_ranges[:, 0].clip(0, width), (cell_ranges[:, 1] + 1).clip(0, width)], axis=1)
    rotations, z_ranges = np.ascontiguousarray(axes / solids[:, 3:6, None]), np.ascontiguousarray(corners[:, :, 2])
    return RayCaster(half_size, ground, solids, rotations, z_ranges, *_index_solids(cell_ranges, width))


@kernel
def _index_solids(cell_ranges: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray]:
    starts = np.zeros(width * width + 1, np.int64)
    for bounds in cell_ranges:
        for row in range(bounds[0, 1], bounds[1, 1]):
            for column in range(bounds[0, 0], bounds[1, 0]):
                starts[row * width + column + 1] += 1
    starts = np.cumsum(starts)
    positions, entries = starts.copy(), np.empty(starts[-1], np.int32)
    for index, bounds in enumerate(cell_ranges):
        for row in range(bounds[0, 1], bounds[1, 1]):
            for column in range(bounds[0, 0], bounds[1, 0]):
                entries[positions[row * width + column]] = index
                positions[row * width + column] += 1
    return starts, entries


type _Vector = tuple[float, float, float]


@inline_kernel
def _clip_interval(near: float, far: float, offset: float, rate: float) -> tuple[float, float]:
    """Clip the interval to the t with `offset + rate * t <= 0`."""
    limit = -offset / (rate if rate != 0 else 1e-12)
    return (near, min(far, limit)) if rate >= 0 else (max(near, limit), far)


@inline_kernel
def _rotate_vector(rotations: np.ndarray, i: int, x: float, y: float, z: float) -> _Vector:
    return (
        rotations[i, 0, 0] * x + rotations[i, 0, 1] * y + rotations[i, 0, 2] * z,
        rotations[i, 1, 0] * x + rotations[i, 1, 1] * y,
        rotations[i, 2, 0] * x + rotations[i, 2, 1] * y + rotations[i, 2, 2] * z,
    )


@inline_kernel
def _intersect_solid(
    solids: np.ndarray, rotations: np.ndarray, i: int, origin: _Vector, direction: _Vector, far: float
) -> tuple[float, float]:
    """Return the interval of the ray inside solid `i`, up to `far`. It is empty if its end is not after its start."""
    x, y, z = _rotate_vector(rotations, i, origin[0] - solids[i, 0], origin[1] - solids[i, 1], origin[2] - solids[i, 2])
    u, v, w = _rotate_vector(rotations, i, direction[0], direction[1], direction[2])
    weight = solids[i, QUADRIC_Z]
    a, b = u * u + v * v + weight * w * w + 1e-12, x * u + y * v + weight * z * w
    discriminant = b * b - a * (x * x + y * y + weight * z * z - solids[i, RADIUS] ** 2)
    if discriminant <= 0:
        return 0.0, 0.0
    near, far = max((-b - np.sqrt(discriminant)) / a, 0.0), min((-b + np.sqrt(discriminant)) / a, far)
    taper_x, taper_y = solids[i, TAPER_X] / 2, solids[i, TAPER_Y] / 2
    for sign in (-1.0, 1.0):
        near, far = _clip_interval(near, far, sign * z - 1, sign * w)
        near, far = _clip_interval(near, far, sign * x - 1 + taper_x * (z + 1), sign * u + taper_x * w)
        near, far = _clip_interval(near, far, sign * y - 1 + taper_y * (z + 1), sign * v + taper_y * w)
    return near, far


@inline_kernel
def _compute_clearance(ground: np.ndarray, half_size: float, origin: _Vector, direction: _Vector, t: float) -> float:
    u = min(max((origin[0] + t * direction[0] + half_size) / GROUND_CELL, 0.0), ground.shape[2] - 1.001)
    v = min(max((origin[1] + t * direction[1] + half_size) / GROUND_CELL, 0.0), ground.shape[1] - 1.001)
    c, r = int(u), int(v)
    south = ground[0, r, c] + (u - c) * (ground[0, r, c + 1] - ground[0, r, c])
    north = ground[0, r + 1, c] + (u - c) * (ground[0, r + 1, c + 1] - ground[0, r + 1, c])
    return origin[2] + t * direction[2] - south - (v - r) * (north - south)


@kernel
def _intersect_ground(ground: np.ndarray, half_size: float, origin: _Vector, direction: _Vector, far: float) -> float:
    """March along the ray by its clearance, then bisect. Return `far` if it does not reach the ground."""
    near = t = 0.0
    while True:
        clearance = _compute_clearance(ground, half_size, origin, direction, t)
        if clearance <= 0:
            break
        if t >= far:
            return far
        near, t = t, min(t + 0.15 + clearance / max(0.7 - direction[2], 0.3), far)
    for _ in range(8):
        middle = (near + t) / 2
        clearance = _compute_clearance(ground, half_size, origin, direction, middle)
        near, t = (middle, t) if clearance > 0 else (near, middle)
    return t


@kernel
def _sample_foliage_range(
    origin: _Vector, direction: _Vector, t: float, far: float, extinction: float, fill_fraction: float
) -> float:
    """Sample a free path by delta tracking, through clumps that fill `fill_fraction` of the volume."""
    while t < far:
        t -= np.log(1 - np.random.random()) * fill_fraction / extinction
        x, y, z = origin[0] + t * direction[0], origin[1] + t * direction[1], origin[2] + t * direction[2]
        u, v, w = int(3 * x + 2 * y + 999), int(3 * y - 2 * x + z + 999), int(5 * z + x - y + 999)
        if ((u * 73856093 ^ v * 19349663 ^ w * 83492791) * 2654435761 >> 20) & 255 < 256 * fill_fraction:
            break
    return t


@kernel
def _trace_ray(
    scene: RayCaster, origin: _Vector, direction: _Vector, max_range: float, ray_id: int, last_ray_ids: np.ndarray
) -> tuple[float, int]:
    """Return the range and class code of the first hit; code 0 if there is no echo.

    `last_ray_ids` makes each ray test a solid once, so that a translucent one in several cells has one trial.
    """
    half_size, ground, solids, rotations, z_ranges, cell_starts, cell_solids = scene
    for axis in range(2):
        max_range = min(max_range, (half_size - np.sign(direction[axis]) * origin[axis]) / abs(direction[axis]))
    nearest = _intersect_ground(ground, half_size, origin, direction, max_range)
    code, width, t = _GROUND_CODE if nearest < max_range else 0, int(2 * half_size / _INDEX_CELL) + 1, 0.0
    while t < nearest - 1e-3:
        u = (origin[0] + (t + 1e-4) * direction[0] + half_size) / _INDEX_CELL
        v = (origin[1] + (t + 1e-4) * direction[1] + half_size) / _INDEX_CELL
        step = 1e-4 + _INDEX_CELL * min(
            abs((int(u) + (direction[0] > 0) - u) / direction[0]), abs((int(v) + (direction[1] > 0) - v) / direction[1])
        )
        entry_z, exit_z = origin[2] + t * direction[2], origin[2] + (t + step) * direction[2]
        cell, t = int(v) * width + int(u), t + step
        for entry in range(cell_starts[cell], cell_starts[cell + 1]):
            i = cell_solids[entry]
            if z_ranges[i, 0] > max(entry_z, exit_z) or z_ranges[i, 1] < min(entry_z, exit_z):
                continue
            if last_ray_ids[i] == ray_id:
                continue
            last_ray_ids[i] = ray_id
            near, far = _intersect_solid(solids, rotations, i, origin, direction, nearest)
            if near < far and solids[i, EXTINCTION] > 0:
                near = _sample_foliage_range(origin, direction, near, far, solids[i, EXTINCTION], solids[i, OPACITY])
            elif near < far and np.random.random() >= solids[i, OPACITY]:
                continue
            if 0 < near < far:
                nearest, code = near, 0 if np.random.random() < solids[i, ABSORPTION] else int(solids[i, CLASS_CODE])
    return nearest, code


@kernel
def cast_rays(
    scene: RayCaster, origins: np.ndarray, directions: np.ndarray, max_range: float, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the (n,) ranges in metres and uint8 class codes of (n, 3) rays. Code 0 means that there is no echo.

    A ray that wet ground reflects has the length of its whole path, which puts a mirror image below the ground.
    """
    np.random.seed(seed)
    ranges, codes = np.empty(len(origins)), np.empty(len(origins), np.uint8)
    last_ray_ids = np.full(len(scene.solids), -1, np.int64)
    for i in range(len(origins)):
        x, y, z = origins[i, 0], origins[i, 1], origins[i, 2]
        u, v, w = directions[i, 0] + 1e-9, directions[i, 1] + 1e-9, directions[i, 2]
        distance, code = _trace_ray(scene, (x, y, z), (u, v, w), max_range, 2 * i, last_ray_ids)
        if code == _GROUND_CODE:
            hit = x + distance * u, y + distance * v, z + distance * w + 0.02
            row, column = int((hit[1] + scene.half_size) / GROUND_CELL), int((hit[0] + scene.half_size) / GROUND_CELL)
            if np.random.random() < scene.ground[2, row, column]:
                extra, code = _trace_ray(scene, hit, (u, v, -w), max_range - distance, 2 * i + 1, last_ray_ids)
                is_visible = code != 0 and code != _GROUND_CODE and -w * extra > _MIN_MIRROR_DEPTH
                distance, code = distance + extra, _MIRROR_CODE if is_visible else 0
            else:
                distance -= abs(np.random.normal(0, 1)) * scene.ground[1, row, column] / max(abs(w), 0.15)
        ranges[i], codes[i] = distance, code
    return ranges, codes
