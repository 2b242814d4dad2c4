"""By default existing classes are kept, and existing ground is the terrain wherever there is some."""

import laspy
import numpy as np
import pytest

from semseg_plugin import api
from tests.clouds import (
    ORIGIN,
    RecordingListener,
    generate_house_scene,
    read_classes,
    read_tiled_classes,
    split_into_tiles,
    write_las,
)


def create_slope(size=120, density=3):
    """(n, 3) points of bare earth, relative to `ORIGIN`."""
    random = np.random.default_rng(0)
    xy = random.uniform(0, size, (size * size * density, 2))
    return np.column_stack([xy, 50 + 0.1 * xy[:, 0] + random.normal(0, 0.02, len(xy))])


def compute_heights(source, **options):
    api.height_above_ground(source, source.with_name("heights.las"), **options)
    return np.asarray(laspy.read(source.with_name("heights.las")).HeightAboveGround)


def test_classified_points_are_kept_with_a_warning(classify_tool, sample_path, tmp_path):
    classify_tool(sample_path, tmp_path / "out.laz", listener=(log := RecordingListener()))
    before, after = read_classes(sample_path), read_classes(tmp_path / "out.laz")
    assert (after == before)[before > 1].all()
    assert "--change all" in log


def test_points_left_out_of_finished_ground_stay_unclassified(classify_tool, tmp_path):
    xyz, roof = generate_house_scene(8000)
    is_ground = ~roof & (np.arange(len(xyz)) % 3 > 0)
    classify_tool(write_las(tmp_path / "in.las", xyz, classification=np.where(is_ground, 2, 1)), tmp_path / "out.las")
    after = read_classes(tmp_path / "out.las")
    assert ((after == 2) == is_ground).all()
    assert (after[~roof & ~is_ground] == 1).mean() > 0.95


def test_an_unclassified_cloud_gives_the_classes_of_change_all(classify_tool, unclassified_path, tmp_path):
    classify_tool(unclassified_path, tmp_path / "default.laz", listener=(log := RecordingListener()))
    classify_tool(unclassified_path, tmp_path / "all.laz", change="all")
    assert (read_classes(tmp_path / "default.laz") == read_classes(tmp_path / "all.laz")).all()
    assert "--change all" not in log


@pytest.mark.parametrize("method", ["auto", "smrf"])
@pytest.mark.parametrize("shape", ["half", "centre", "diagonal"])
def test_only_the_unclassified_part_gains_ground(method, shape, tmp_path):
    xyz = create_slope()
    x, y, _ = xyz.T
    depth = {"half": x - 60, "centre": 20 - np.maximum(abs(x - 60), abs(y - 60)), "diagonal": (x - y) / 2}[shape]
    before = np.where((depth < 0) & (np.arange(len(xyz)) % 4 > 0), 2, 1)
    source = write_las(tmp_path / "in.laz", xyz + ORIGIN, classification=before)
    api.classify_ground(source, tmp_path / "out.laz", method=method)
    after = read_classes(tmp_path / "out.laz")
    assert (after == before)[depth < -2].all()
    assert (after[depth > 1] == 2).mean() > 0.99


def test_a_half_classified_survey_does_not_depend_on_tiling(sample_path, tmp_path, monkeypatch):
    cloud = laspy.read(sample_path)
    cloud.classification[np.asarray(cloud.x) > np.median(cloud.x)] = 1
    cloud.write(tmp_path / "in.laz")
    tiles = split_into_tiles(tmp_path / "in.laz", tmp_path / "tiles")
    api.classify_ground(tmp_path / "in.laz", tmp_path / "whole.laz")
    monkeypatch.setattr("semseg_plugin.engine.pipeline.terrain_stage.MAX_BATCH_POINTS", 1)
    api.classify_ground(tmp_path / "tiles", tmp_path / "out.vpc")
    assert (read_tiled_classes(tmp_path / "out_tiles", tiles) == read_classes(tmp_path / "whole.laz")).all()


def test_the_terrain_joins_existing_ground_without_a_step(tmp_path):
    """The producer's ground is an upper surface 0.6 m above the one that the filter finds."""
    lower = create_slope()
    upper = lower[lower[:, 0] < 60] + [0.01, 0.01, 0.6]
    xyz, codes = np.vstack([lower, upper]), np.repeat([1, 2], [len(lower), len(upper)])
    heights = compute_heights(write_las(tmp_path / "in.las", xyz + ORIGIN, classification=codes))
    columns = lower[:, 0].astype(int)
    profile = np.bincount(columns, heights[: len(lower)]) / np.bincount(columns)
    assert profile[5:55] == pytest.approx(-0.6, abs=0.03) and profile[75:115] == pytest.approx(0, abs=0.05)
    assert np.abs(np.diff(profile)).max() < 0.15


def test_ground_outliers_do_not_affect_the_terrain(tmp_path):
    xyz, roof = generate_house_scene(16_000, 60)
    codes = np.ones(len(xyz), np.uint8)
    codes[np.flatnonzero(roof)[:3]] = codes[np.flatnonzero(~roof)[:10]] = 2
    source = write_las(tmp_path / "in.las", xyz, classification=codes)
    np.testing.assert_allclose(compute_heights(source), xyz[:, 2], atol=0.1)
    api.classify_ground(source, tmp_path / "out.las")
    assert (read_classes(tmp_path / "out.las")[~roof] == 2).mean() > 0.99


@pytest.mark.parametrize("keep_ground", [False, True])
@pytest.mark.parametrize(("scheme", "code"), [*(("asprs", code) for code in (8, 9, 11, 20)), ("lidar-hd", 66)])
def test_every_terrain_class_is_existing_ground(scheme, code, keep_ground, tmp_path):
    xyz, roof = generate_house_scene()
    source = write_las(tmp_path / "in.las", xyz, classification=np.where(roof, 6, code))
    np.testing.assert_allclose(compute_heights(source, scheme=scheme, keep_ground=keep_ground), xyz[:, 2], atol=0.05)
