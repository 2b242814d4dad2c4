"""The classes of the elevation channels."""

from dataclasses import replace

import numpy as np
import pytest

from semseg_plugin.core.class_schemes import ASPRS
from semseg_plugin.engine.evaluation.quality import cells
from semseg_plugin.engine.geometry.point_cloud import PointCloud
from semseg_plugin.engine.io.array_store import ArrayStore, load_array


@pytest.mark.parametrize("code", [2, 8, 11])
def test_every_ground_class_is_sampled_as_ground(tmp_path, code):
    points = PointCloud.from_xyz(np.array([[1, 1, 5]], np.float32), (0.0, 0.0))
    points = replace(points, classification=np.array([code], np.uint8))
    (sample,) = cells.sample_elevations(points, ASPRS, ArrayStore(tmp_path, 10**6))
    values = load_array(sample.records)[0, 2:]
    assert np.flatnonzero(np.isfinite(values)).tolist() == [cells.GROUND_MAX, cells.GROUND_MIN]
