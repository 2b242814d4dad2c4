from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from semseg_plugin.engine.geometry.point_cloud import PointCloud
from semseg_plugin.engine.pipeline.bins import BIN_SIZE, create_point_chunk
from semseg_plugin.engine.pipeline.gathering import gather_points


@given(st.integers(0, 1000), st.integers(1, 7))
def test_shuffled_chunks_are_gathered_by_bin_with_the_core_first(seed, count):
    xyz = np.random.default_rng(seed).integers(0, 6 * BIN_SIZE, (500, 3)).astype(np.float32)
    parts = np.array_split(np.arange(len(xyz)), count)
    chunks = [replace(create_point_chunk(PointCloud.from_xyz(xyz[part])), first_index=part[0]) for part in parts]
    points, indices = gather_points(chunks, (), (2 * BIN_SIZE, 2 * BIN_SIZE, 4 * BIN_SIZE, 4 * BIN_SIZE), BIN_SIZE)

    bins = xyz[:, :2] // BIN_SIZE
    in_core, is_in_margin = (np.isin(bins, numbers).all(axis=1) for numbers in ((2, 3), (1, 2, 3, 4)))
    order = np.lexsort((*bins.T, ~in_core))
    assert indices.tolist() == order[in_core[order]].tolist()
    np.testing.assert_array_equal(points.xyz, xyz[order[is_in_margin[order]]])
