"""Classify tile in Processing."""

from pathlib import Path

import laspy
import numpy as np
import pytest
from qgis.core import QgsProcessing, QgsProcessingContext, QgsRasterLayer

from semseg_plugin.provider.layers import get_cloud_source
from tests.clouds import split_into_tiles
from tests.in_qgis import get_legend, read_classes, render_colours, run_and_load


def test_a_tile_loads_with_its_classes(unclassified_path, labelled_path, tmp_path):
    layer = run_and_load("classifytile", tmp_path / "tile.laz", INPUT=unclassified_path, DTM=tmp_path / "terrain.tif")
    assert Path(layer.source()) == tmp_path / "tile.laz"
    assert {"Ground", "High vegetation", "Building"} <= set(get_legend(layer).values())
    assert len(render_colours(layer)) >= 3
    result, expected = laspy.read(tmp_path / "tile.laz"), read_classes(labelled_path)
    assert (result.xyz == laspy.read(unclassified_path).xyz).all()
    assert np.mean(np.array(result.classification)[expected == 6] == 6) > 0.8
    assert QgsRasterLayer(str(tmp_path / "terrain.tif")).isValid()
    assert not unclassified_path.with_suffix(".copc.laz").exists()


@pytest.mark.parametrize("is_temporary", [True, False])
def test_a_directory_gives_one_file_per_tile(unclassified_path, forest_path, tmp_path, is_temporary):
    tiles = split_into_tiles(unclassified_path, tmp_path / "in")
    (tmp_path / "out").mkdir()
    output = QgsProcessing.TEMPORARY_OUTPUT if is_temporary else tmp_path / "out"
    layer = run_and_load("classifytile", output, INPUT=tmp_path / "in", MODEL=forest_path)
    assert "Ground" in get_legend(layer).values()
    vpc_path = Path(get_cloud_source(layer, QgsProcessingContext())["path"])
    assert vpc_path.suffix == ".vpc"
    assert {path.name for path in vpc_path.parent.glob("*_tiles/*.laz")} == set(tiles)
