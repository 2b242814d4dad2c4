"""Default runs on scenes that break a ground filter or a bundled model. None comes from the training generator."""

import numpy as np
import pytest
from scipy import ndimage

from semseg_plugin import api
from tests.clouds import ORIGIN, read_classes, write_las


def generate_slope(size, density, slope=0.05):
    rng = np.random.default_rng(0)
    xy = rng.uniform(0, size, (int(size * size * density), 2))
    return np.column_stack([xy, slope * xy[:, 0] + rng.normal(0, 0.02, len(xy))]), rng


def run_tool(tool, directory, xyz):
    input_path = write_las(directory / "in.las", xyz + ORIGIN, return_number=1, number_of_returns=1)
    tool(input_path, directory / "out.las")
    return read_classes(directory / "out.las")


@pytest.fixture(params=["classify_ground", "classify_tile"])
def tool(request):
    return getattr(api, request.param)


@pytest.mark.parametrize(("density", "fraction", "depths"), [(300, 0.01, (1, 15)), (80, 0.02, (0.5, 2))])
def test_dense_low_noise_does_not_lower_the_terrain(tool, tmp_path, density, fraction, depths):
    xyz, rng = generate_slope(24, density)
    noise_count = int(fraction * len(xyz))
    xyz[:noise_count, 2] -= rng.uniform(*depths, noise_count)
    is_ground = run_tool(tool, tmp_path, xyz) == 2
    assert is_ground[noise_count:].mean() > 0.98 and is_ground[:noise_count].mean() < 0.02


def test_both_of_two_misaligned_strips_are_ground(tool, tmp_path):
    xyz, rng = generate_slope(60, 12)
    xyz[:, 2] += 0.25 * (rng.random(len(xyz)) < np.interp(xyz[:, 1], [15, 15.1, 45, 45.1], [0, 0.5, 0.5, 1]))
    assert (run_tool(tool, tmp_path, xyz) == 2).mean() > 0.98


@pytest.mark.parametrize("height", [6, 25])
def test_a_nearly_vertical_cliff_face_is_ground(tmp_path, height):
    xyz, rng = generate_slope(60, 10)
    xyz[:, 2] += height * np.clip(2 * (xyz[:, 0] - 20 - 0.3 * xyz[:, 1] - 3 * np.sin(xyz[:, 1] / 7)), 0, 1)
    y, z = rng.uniform(0, (60, height), (600 * height, 2)).T
    x = 20 + 0.3 * y + 3 * np.sin(y / 7) + z / height / 2 + rng.normal(0, 0.03, len(y))
    scene = np.vstack([xyz, np.column_stack([x, y, z + 0.05 * x])])
    scene[:, 2] += np.sin(scene[:, 1] / 13)
    is_ground = run_tool(api.classify_ground, tmp_path, scene) == 2
    assert is_ground[: len(xyz)].mean() > 0.98 and is_ground[len(xyz) :].mean() > 0.9


def test_no_ground_is_above_the_terrain_of_a_steep_closed_forest(classify_tool, tmp_path):
    xyz, rng = generate_slope(80, 8, slope=0.7)
    crowns = ndimage.gaussian_filter(rng.normal(0, 40, (80, 80)), 3)[tuple(xyz[:, :2].astype(int).T)]
    heights = np.maximum(22 + crowns - rng.exponential(3, len(xyz)), 3) * (rng.random(len(xyz)) > 0.03)
    is_ground = run_tool(classify_tool, tmp_path, xyz + np.outer(heights, [0, 0, 1])) == 2
    assert (heights[is_ground] > 1).mean() < 0.01 and is_ground[heights == 0].mean() > 0.8


def test_a_river_and_its_bridge_get_their_classes(tmp_path):
    xyz, rng = generate_slope(120, 6, slope=0)
    distances = np.abs(xyz[:, 0] - 60 - 5 * np.sin(xyz[:, 1] / 25))
    is_deck = (np.abs(xyz[:, 1] - 50) < 5) & (distances < 19)
    is_water = ~is_deck & (distances < 15)
    xyz[:, 2] += np.where(is_deck, 4, np.clip(distances - 15, 0, 4)) + 0.15 * np.sin(xyz[:, 1] / 9) * ~is_water
    has_return = ~is_water | (rng.random(len(xyz)) < 0.2)
    classes = run_tool(api.classify_tile, tmp_path, xyz[has_return])
    is_deck, is_water, is_dry = is_deck[has_return], is_water[has_return], distances[has_return] > 20
    assert (classes[is_water] == 9).mean() > 0.9 and (classes[is_deck] == 17).mean() > 0.7
    assert (classes[is_dry] == 2).mean() > 0.995


def test_classify_tile_finds_every_class_of_the_sample(tmp_path):
    api.create_sample(tmp_path / "sample.laz")
    api.classify_tile(tmp_path / "sample.laz", tmp_path / "out.laz", change="all")
    expected, classes = read_classes(tmp_path / "sample.laz"), read_classes(tmp_path / "out.laz")
    recalls = {code: (classes[expected == code] == code).mean() for code in np.unique(expected).tolist()}
    assert len(recalls) == 12 and min(recalls.values()) > 0.5, recalls
