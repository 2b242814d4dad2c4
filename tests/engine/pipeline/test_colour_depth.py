"""The colour depth of a file does not depend on how it is cut into chunks."""

import numpy as np
import pytest

from semseg_plugin.core.progress import Progress
from semseg_plugin.core.source import PointCloudSource
from semseg_plugin.engine.io.array_store import ArrayStore
from semseg_plugin.engine.pipeline.block_processor import BlockRequirements
from semseg_plugin.engine.pipeline.class_rules import ClassRules
from semseg_plugin.engine.pipeline.gathering import gather_points
from semseg_plugin.engine.pipeline.tile_loader import load_tile
from semseg_plugin.engine.pipeline.tile_set import open_tile_set
from tests.clouds import generate_house_scene, write_las


@pytest.mark.parametrize("memory_budget", [0, 10**6])
@pytest.mark.parametrize(("red", "expected"), [([200, 60_000, 200], [0, 234, 0]), ([200, 255, 9], [200, 255, 9])])
def test_colour_depth_is_decided_per_file(tmp_path, monkeypatch, memory_budget, red, expected):
    path = write_las(tmp_path / "in.las", generate_house_scene(300)[0], 7, crs=32631, red=np.repeat(red, 100))
    (tile,) = open_tile_set([PointCloudSource(str(path))], tmp_path, Progress()).tiles
    monkeypatch.setattr("semseg_plugin.engine.pipeline.tile_loader._SLICE_POINTS", 100)
    monkeypatch.setattr("semseg_plugin.engine.pipeline.tile_loader._MAX_SLICE_COUNT", 1)
    store = ArrayStore(tmp_path / "store", memory_budget)
    loaded = load_tile(tile, 0, BlockRequirements(attributes=("colour",)), ClassRules(), False, store, Progress())
    points, indices = gather_points(loaded.chunks, [], tile.bounds, 16)
    assert len(loaded.chunks) == 3 and len(indices) == 300
    assert (points.colour[:, 0] == np.repeat(expected, 100)[indices]).all()
