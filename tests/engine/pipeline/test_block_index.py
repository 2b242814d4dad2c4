"""Blocks and their margins are bounded by point count at any density."""

from dataclasses import replace

import numpy as np
import pytest

from semseg_plugin.engine.geometry.point_cloud import PointCloud
from semseg_plugin.engine.pipeline.bins import create_point_chunk
from semseg_plugin.engine.pipeline.block_index import BlockIndex


def create_chunks(xyz, size=500):
    return [
        replace(create_point_chunk(PointCloud.from_xyz(xyz[start : start + size])), first_index=start)
        for start in range(0, len(xyz), size)
    ]


@pytest.mark.parametrize("spread", [0, 0.05, 2, 40])
def test_every_point_is_in_one_bounded_block(spread):
    xyz = np.random.default_rng(0).normal([-3, 15, 0], spread, (20_000, 3)).astype(np.float32)
    index, visits = BlockIndex.from_chunks(create_chunks(xyz), 1000, 1024), np.zeros(len(xyz), int)
    for block in index.blocks:
        gathered = index.gather_block(block, [0.5])
        assert 0 < len(gathered.indices) == block.point_count <= 1000
        core = gathered.points[: block.point_count]
        np.testing.assert_allclose(np.column_stack(core.get_map_xy()), xyz[gathered.indices, :2], atol=1e-4)
        visits[gathered.indices] += 1
        west, south, east, north = block.bounds
        is_in_margin = ((xyz[:, :2] > (west - 0.49, south - 0.49)) & (xyz[:, :2] < (east + 0.49, north + 0.49))).all(
            axis=1
        )
        assert len(gathered.points) >= is_in_margin.sum()
    assert (visits == 1).all()


def test_a_dense_margin_is_subsampled_with_distance(monkeypatch):
    monkeypatch.setattr("semseg_plugin.engine.pipeline.block_index._MAX_MARGIN_DENSITY", 0)
    xyz = (np.random.default_rng(0).random((200_000, 3)) * 32).astype(np.float32)
    index = BlockIndex.from_chunks(create_chunks(xyz, 50_000), 5000, 1024)
    block = index.blocks[0]
    margin = index.gather_block(block, [32]).points[block.point_count :]
    assert 9000 < len(margin) < 10_500
    counts, _, _ = np.histogram2d(*margin.get_map_xy(), 4, [(0, 32), (0, 32)])
    assert counts[0, 0] > 10 * counts[3, 3] > 0
