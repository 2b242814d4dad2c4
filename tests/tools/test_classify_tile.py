"""Classify tile: its steps agree, and share one read and one terrain."""

import json
import subprocess
import sys
from unittest.mock import create_autospec

import laspy
import numpy as np
import pytest
import rasterio

from semseg_plugin import api
from semseg_plugin.core.bundled_models import get_bundled_model_path
from semseg_plugin.engine.io.las_reader import LasFile
from semseg_plugin.engine.terrain.auto import AutoGroundFilter
from tests.clouds import (
    assert_only_classes_differ,
    read_classes,
    read_tiled_classes,
    split_into_tiles,
)


@pytest.fixture(scope="module")
def classified_path(unclassified_path, tmp_path_factory):
    path = tmp_path_factory.mktemp("tile") / "classified.laz"
    api.classify_tile(unclassified_path, path)
    return path


def test_it_agrees_with_its_steps(unclassified_path, classified_path, tmp_path):
    api.classify_noise(unclassified_path, tmp_path / "noise.laz")
    api.classify_ground(tmp_path / "noise.laz", tmp_path / "ground.laz")
    api.classify_network(tmp_path / "ground.laz", tmp_path / "network.laz", keep_ground=True)
    classes, expected = read_classes(classified_path), read_classes(tmp_path / "network.laz")
    np.testing.assert_array_equal(np.isin(classes, (7, 18)), np.isin(expected, (7, 18)))
    assert {2, 5, 6, 7, 18} <= set(classes) and (classes == expected).mean() > 0.98
    assert_only_classes_differ(laspy.read(unclassified_path), laspy.read(classified_path))
    assert not list(laspy.read(classified_path).point_format.extra_dimensions)


def test_height_and_dtm_share_one_read_and_follow_the_ground(unclassified_path, classified_path, tmp_path, monkeypatch):
    spies = [
        create_autospec(method, side_effect=method) for method in (LasFile.read_chunks, AutoGroundFilter.solve_terrain)
    ]
    monkeypatch.setattr(LasFile, "read_chunks", spies[0])
    monkeypatch.setattr(AutoGroundFilter, "solve_terrain", spies[1])
    api.classify_tile(unclassified_path, tmp_path / "out.laz", model="airborne", height=True, dtm=tmp_path / "dtm.tif")
    assert [spy.call_count for spy in spies] == [1, 1]
    api.height_above_ground(classified_path, tmp_path / "height.laz", keep_ground=True)
    cloud, expected = laspy.read(tmp_path / "out.laz"), laspy.read(tmp_path / "height.laz")
    assert np.percentile(np.abs(cloud.HeightAboveGround - expected.HeightAboveGround), 99) < 0.03
    ground = cloud.xyz[cloud.classification == 2][::50]
    with rasterio.open(tmp_path / "dtm.tif") as raster:
        assert np.median(np.abs(np.ravel(list(raster.sample(ground[:, :2]))) - ground[:, 2])) < 0.1


def test_a_directory_as_output_gives_one_file_per_tile(unclassified_path, classified_path, tmp_path, monkeypatch):
    monkeypatch.setattr("semseg_plugin.engine.pipeline.terrain_stage.MAX_BATCH_POINTS", 1)
    tiles = split_into_tiles(unclassified_path, tmp_path / "in")
    results = api.classify_tile(tmp_path / "in", tmp_path / "out", height=True)
    assert results["output"] == str(tmp_path / "out" / "classified.vpc")
    assert len(json.loads((tmp_path / "out" / "classified.vpc").read_text())["features"]) == 4
    classes = read_tiled_classes(tmp_path / "out" / "classified_tiles", tiles)
    assert (classes == read_classes(classified_path)).mean() >= 0.999


def test_existing_classes_are_kept_unless_all_points_change(sample_path, classified_path, tmp_path):
    api.classify_tile(sample_path, tmp_path / "kept.laz")
    original, classes = read_classes(sample_path), read_classes(tmp_path / "kept.laz")
    np.testing.assert_array_equal(classes[original > 1], original[original > 1])
    np.testing.assert_array_equal(classes == 2, original == 2)
    api.classify_tile(sample_path, tmp_path / "all.laz", change="all")
    np.testing.assert_array_equal(read_classes(tmp_path / "all.laz"), read_classes(classified_path))


def test_it_takes_one_forest(unclassified_path, classified_path, tmp_path):
    forest_path = get_bundled_model_path("airborne-forest.safetensors")
    with pytest.raises(api.SemsegError, match="Only networks form an ensemble"):
        api.classify_tile(unclassified_path, tmp_path / "forest.laz", model=[forest_path, forest_path])
    api.classify_tile(unclassified_path, tmp_path / "forest.laz", model=forest_path)
    classes = read_classes(tmp_path / "forest.laz")
    assert 6 in classes
    assert ((classes == 2) == np.isin(read_classes(classified_path), (2, 9))).mean() > 0.995  # it has no water class


def test_without_torch_the_network_gives_the_same_classes(unclassified_path, classified_path, tmp_path):
    script = """
import sys
sys.modules["torch"] = None
from semseg_plugin import cli
sys.exit(cli.main(sys.argv[1:]))
"""
    command = [sys.executable, "-c", script, "classify-tile", unclassified_path, tmp_path / "out.laz"]
    subprocess.run(command, check=True)
    assert (read_classes(tmp_path / "out.laz") == read_classes(classified_path)).mean() > 0.999
    result = subprocess.run([*command, "--device", "cuda"], capture_output=True, text=True)
    assert result.returncode == 1 and "need torch, which is not installed" in result.stderr
