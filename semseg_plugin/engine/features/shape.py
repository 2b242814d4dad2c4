"""The covariance, moment and cylinder features of neighbourhoods. `names.SHAPE` lists the columns."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np

from ..geometry.columns import ColumnIndex
from ..geometry.kd_tree import KdTree
from ..geometry.parallel import inline_kernel, kernel, run_in_slices
from .names import COVARIANCE_FEATURES, MOMENT_FEATURES, SHAPE_FEATURES

Vector = tuple[float, float, float]
SymmetricMatrix = tuple[float, float, float, float, float, float]  # xx, yy, zz, xy, xz, yz
_COVARIANCE_END, _MOMENTS_END = len(COVARIANCE_FEATURES), len(COVARIANCE_FEATURES) + len(MOMENT_FEATURES)
_CHUNK_ROWS, _BLOCK_ROWS = 16_384, 64
_MIN_TRACE = 1e-12  # square metres


class ShapeFeatureExtractor:
    """The points of one scale. A neighbourhood is the nearest `neighbour_count` points within `max_distance` metres."""

    def __init__(self, xyz: np.ndarray, count: int, max_distance: float, radius: float) -> None:
        self.xyz, self.neighbour_count, self.max_distance, self.radius = xyz, count, max_distance, radius
        self.tree = KdTree.build(xyz)

    def compute_features(
        self, queries: np.ndarray | None = None, columns: int = len(SHAPE_FEATURES)
    ) -> tuple[np.ndarray, np.ndarray]:
        """Compute the first 9, 13 or 16 features of (n, 3) `queries`, by default the scale's points.

        Returns (n, columns) float32 features and (n, count) int32 neighbour indices.
        """
        queries = self.xyz if queries is None else queries
        tree = self.tree if queries is self.xyz else KdTree.build(queries)
        neighbours = self.tree.query_nearest(tree, self.neighbour_count, self.max_distance, 4e-6 * self.radius)
        features = np.empty((len(queries), columns), np.float32)
        run_in_slices(_compute_covariance_features, len(queries), queries, self.xyz, neighbours, features)
        if columns > _MOMENTS_END:
            query_columns = self._columns if queries is self.xyz else ColumnIndex.build(queries, self.radius)
            z_ranges = self._columns.query_z_range(query_columns)
            run_in_slices(_compute_cylinder_features, len(queries), queries, z_ranges, features)
        return features, neighbours

    @cached_property
    def _columns(self) -> ColumnIndex:
        return ColumnIndex.build(self.xyz, self.radius)


def _compute_covariance_features(
    start: int, stop: int, queries: np.ndarray, xyz: np.ndarray, neighbours: np.ndarray, out: np.ndarray
) -> None:
    for first in range(start, stop, _CHUNK_ROWS):
        rows = slice(first, min(first + _CHUNK_ROWS, stop))
        eigenvalues = _compute_eigen_features(queries[rows], xyz, neighbours[rows], out[rows])
        logarithms = np.log(eigenvalues + np.float32(1e-30))  # numpy has SIMD versions of these, unlike numba
        out[rows, 1] = np.exp(logarithms.sum(axis=0) / np.float32(3)) * (eigenvalues[0] > 0)
        out[rows, 2] = -(eigenvalues * logarithms).sum(axis=0)


@inline_kernel
def _trisect_angle(cosine: float) -> tuple[float, float]:
    """Return the cosine and the sine of a third of the angle, from 0 to pi, without calls that prevent SIMD."""
    half_cosine = math.sqrt((1 + cosine) / 2)
    # The third's cosine is the largest root of 4 c^3 - 3 c = cosine. With c = (1 + x) / 2 and h = half_cosine,
    # x sqrt(x + 3) = 2 h, which has a simple root at every angle. Each Newton step squares the error.
    x = half_cosine * (1.1527 + half_cosine * (0.0471 * half_cosine - 0.1998))
    for _ in range(2):
        root = math.sqrt(x + 3)
        x -= (x * root - 2 * half_cosine) * root / (1.5 * x + 3)
    # 1 - cosine = (1 - c) (2 c + 1)^2, which keeps the precision of a small angle.
    return (1 + x) / 2, math.sqrt((1 - cosine) * (x + 3) / 2) / (x + 2)


@inline_kernel
def _compute_eigenvalues(matrix: SymmetricMatrix) -> Vector:
    """Return the eigenvalues in descending order, by the trigonometric solution of the cubic (Smith 1961)."""
    xx, yy, zz, xy, xz, yz = matrix
    mean = (xx + yy + zz) * (1 / 3)
    a, b, c = xx - mean, yy - mean, zz - mean
    deviation = math.sqrt((a * a + b * b + c * c + 2 * (xy * xy + xz * xz + yz * yz)) * (1 / 6)) + 1e-30
    determinant = a * (b * c - yz * yz) - xy * (xy * c - yz * xz) + xz * (xy * yz - b * xz)
    cosine, sine = _trisect_angle(min(max(determinant / (2 * deviation * deviation * deviation), -1.0), 1.0))
    return (
        mean + 2 * deviation * cosine,
        max(mean + deviation * (math.sqrt(3) * sine - cosine), 0.0),
        max(mean - deviation * (math.sqrt(3) * sine + cosine), 0.0),
    )


@inline_kernel
def _cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inline_kernel
def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inline_kernel
def _select_longer(a: Vector, b: Vector) -> Vector:
    is_longer = _dot(b, b) > _dot(a, a)
    return b[0] if is_longer else a[0], b[1] if is_longer else a[1], b[2] if is_longer else a[2]


@inline_kernel
def _compute_eigenvector(matrix: SymmetricMatrix, eigenvalue: float) -> Vector:
    """Return the normalised longest cross product of two rows of `matrix - eigenvalue * I`; zero if it is repeated."""
    xx, yy, zz, xy, xz, yz = matrix
    first, second, third = (xx - eigenvalue, xy, xz), (xy, yy - eigenvalue, yz), (xz, yz, zz - eigenvalue)
    a, b, c = _cross(first, second), _cross(first, third), _cross(second, third)
    x, y, z = _select_longer(_select_longer(a, b), c)
    squared_length = x * x + y * y + z * z
    scale = (squared_length > 1e-14) / math.sqrt(max(squared_length, 1e-14))
    return x * scale, y * scale, z * scale


@inline_kernel
def _sum_moments(query: Vector, xyz: np.ndarray, neighbours: np.ndarray, row: int) -> tuple[float, ...]:
    """Return the count of the neighbours, and the sums of their offsets from `query` and of the offsets' products."""
    n = sx = sy = sz = xx = yy = zz = xy = xz = yz = 0.0
    for rank in range(neighbours.shape[1]):
        if neighbours[row, rank] < 0:
            break
        j = np.uint32(neighbours[row, rank])
        x, y, z = np.float64(xyz[j, 0] - query[0]), np.float64(xyz[j, 1] - query[1]), np.float64(xyz[j, 2] - query[2])
        n, sx, sy, sz = n + 1, sx + x, sy + y, sz + z
        xx, yy, zz, xy, xz, yz = xx + x * x, yy + y * y, zz + z * z, xy + x * y, xz + x * z, yz + y * z
    return n, sx, sy, sz, xx, yy, zz, xy, xz, yz


@kernel
def _compute_eigen_features(
    queries: np.ndarray, xyz: np.ndarray, neighbours: np.ndarray, out: np.ndarray
) -> np.ndarray:
    """Fill the covariance and moment features, except columns 1 and 2. Return (3, n) normalised eigenvalues.

    All are 0 for a single point or for duplicates. The loop over a block's lanes has no branch, so it is vectorised.
    """
    eigenvalues = np.empty((3, len(queries)), np.float32)
    sums, results = np.zeros((10, _BLOCK_ROWS)), np.empty((_MOMENTS_END, _BLOCK_ROWS), np.float32)
    for first in range(0, len(queries), _BLOCK_ROWS):
        stop = min(first + _BLOCK_ROWS, len(queries))
        for i in range(first, stop):
            moments = _sum_moments((queries[i, 0], queries[i, 1], queries[i, 2]), xyz, neighbours, i)
            for index in range(len(moments)):
                sums[index, np.uint64(i - first)] = moments[index]
        for lane in range(_BLOCK_ROWS):
            inverse_count, sx, sy, sz = 1 / max(sums[0, lane], 1.0), sums[1, lane], sums[2, lane], sums[3, lane]
            mean = (sx * inverse_count, sy * inverse_count, sz * inverse_count)
            trace = (sums[4, lane] + sums[5, lane] + sums[6, lane]) * inverse_count - _dot(mean, mean)
            normalisation = inverse_count / max(trace, _MIN_TRACE)  # so that the eigenvalues sum to 1
            matrix = (
                (sums[4, lane] - sx * mean[0]) * normalisation,
                (sums[5, lane] - sy * mean[1]) * normalisation,
                (sums[6, lane] - sz * mean[2]) * normalisation,
                (sums[7, lane] - sx * mean[1]) * normalisation,
                (sums[8, lane] - sx * mean[2]) * normalisation,
                (sums[9, lane] - sy * mean[2]) * normalisation,
            )
            l1, l2, l3 = _compute_eigenvalues(matrix)
            normal, e1, inverse_l1 = _compute_eigenvector(matrix, l3), _compute_eigenvector(matrix, l1), 1 / l1
            results[0, lane], results[1, lane], results[2, lane], results[6, lane] = trace, l1, l2, l3
            results[3, lane], results[4, lane] = (l1 - l3) * inverse_l1, (l2 - l3) * inverse_l1
            results[5, lane], results[7, lane] = (l1 - l2) * inverse_l1, l3 * inverse_l1
            # A line has no unique normal: use the most vertical, so that verticality is 0 for a wire and 1 for a pole.
            line_normal_z = math.sqrt(max(1 - matrix[2], 0.0))
            results[8, lane] = 1 - (abs(normal[2]) if _dot(normal, normal) else line_normal_z)
            # Orient each eigenvector towards the neighbours' mean, which resolves its sign.
            moment_1, moment_2 = abs(_dot(mean, e1)), abs(_dot(mean, _cross(normal, e1)))
            results[9, lane], results[10, lane] = moment_1, moment_2
            results[11, lane], results[12, lane] = l1 * trace + moment_1 * moment_1, l2 * trace + moment_2 * moment_2
        for i in range(first, stop):
            row = np.uint64(i - first)
            for column in range(min(out.shape[1], _MOMENTS_END)):
                out[i, column] = results[column, row] if results[0, row] >= _MIN_TRACE else 0
            eigenvalues[0, i], eigenvalues[1, i], eigenvalues[2, i] = out[i, 1], out[i, 2], out[i, 6]
    return eigenvalues


@kernel
def _compute_cylinder_features(
    start: int, stop: int, queries: np.ndarray, z_ranges: np.ndarray, out: np.ndarray
) -> None:
    for i in range(start, stop):
        out[i, 13] = z_ranges[i, 1] - z_ranges[i, 0]
        out[i, 14] = queries[i, 2] - z_ranges[i, 0]
        out[i, 15] = z_ranges[i, 1] - queries[i, 2]
