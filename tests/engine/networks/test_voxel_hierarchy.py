"""The voxels, kernel maps and features of `sparse-unet`, against plain numpy."""

from unittest.mock import patch

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from semseg_plugin.engine.networks import voxel_hierarchy
from semseg_plugin.engine.networks.point_table import HEIGHT, RADIOMETRY, RETURN_KNOWN

FACE_OFFSETS = np.pad(
    [(0, 0, 0), (0, 0, 1), (0, 0, -1), (0, 1, 0), (0, -1, 0), (1, 0, 0), (-1, 0, 0)], [(0, 0), (1, 0)]
)
CROP_SIZES = st.lists(st.integers(1, 300), min_size=1, max_size=3)


def build_random_hierarchy(seed, sizes, strip_points):
    """Return the table, the (n, 4) crop index and slice coordinates of each point, and the hierarchy."""
    table = np.random.default_rng(seed).random((sum(sizes), RADIOMETRY + 1), np.float32)
    table[:, : HEIGHT + 1] = table[:, : HEIGHT + 1] * (9, 3, 2, 80) - (4, 1, 1, 5)
    with patch.object(voxel_hierarchy, "_STRIP_POINTS", strip_points):
        hierarchy = voxel_hierarchy.build_voxel_hierarchy(table, sizes, 0.5, 3)
    cells = np.column_stack([np.repeat(np.arange(len(sizes)), sizes), np.floor(table[:, :3] * (2, 2, 8))])
    return table, cells.astype(int), hierarchy


@given(st.integers(0, 1000), CROP_SIZES, st.sampled_from([1, 50, 10_000]))
def test_kernel_maps_equal_lookups_by_coordinates(seed, sizes, strip_points):
    _, cells, hierarchy = build_random_hierarchy(seed, sizes, strip_points)
    cells, expected = np.unique(cells, axis=0, return_inverse=True)
    np.testing.assert_array_equal(hierarchy.slice_indices, expected)
    for level, divisors in zip(hierarchy.levels, [(1, 1, 1, 4), (1, 2, 2, 2), (1, 2, 2, 2)], strict=True):
        slots = cells % divisors @ ((0, 0, 0, 1) if divisors[3] == 4 else (0, 2, 1, 4))
        cells, parents = np.unique(cells // divisors, axis=0, return_inverse=True)
        children = np.full((len(cells) + 1, np.prod(divisors)), len(parents))
        children[parents, slots] = np.arange(len(parents))
        indices = {tuple(cell): index for index, cell in enumerate(cells)}
        neighbours = [[indices.get(tuple(other), len(cells)) for other in cell + FACE_OFFSETS] for cell in cells]
        np.testing.assert_array_equal(level.parents, [*parents, len(cells)])
        np.testing.assert_array_equal(level.children, children)
        np.testing.assert_array_equal(level.neighbours, [*neighbours, [len(cells)] * 7])


@given(st.integers(0, 1000), CROP_SIZES)
def test_features_equal_their_definition(seed, sizes):
    table, cells, hierarchy = build_random_hierarchy(seed, sizes, 50)
    cells, indices, counts = np.unique(cells, axis=0, return_inverse=True, return_counts=True)
    table[:, :3] = table[:, :3] * (2, 2, 8) % 1
    means = np.stack([np.bincount(indices, column) / counts for column in table.T])
    height, is_same_column = means[HEIGHT], (cells[:, None, :3] == cells[:, :3]).all(axis=2)
    lowest, highest = (reduce(np.where(is_same_column, height, np.nan), axis=1) for reduce in (np.nanmin, np.nanmax))
    expected = [
        np.ones_like(height),
        *(2 * means[:3] - 1),
        *means[RETURN_KNOWN:RADIOMETRY],
        np.log(counts.clip(max=8)) / 2,
        *((height / limit).clip(-1, 1) for limit in (0.15, 0.5, 1.5, 4)),
        np.log1p(height.clip(0, 60)) / 2,
        np.log1p((height - lowest).clip(max=30)) / 2,
        np.log1p((highest - height).clip(max=30)) / 2,
        (lowest / 3).clip(-1, 1),
    ]
    np.testing.assert_allclose(hierarchy.features, np.pad(expected, [(0, 0), (0, 1)]).T, atol=1e-4)
    np.testing.assert_allclose(hierarchy.radiometry[:, 0], [*(means[RADIOMETRY] - 0.5), 0], atol=1e-6)
