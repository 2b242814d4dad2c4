"""Point clouds with unusual shapes or field values."""

import laspy
import numpy as np
import pytest

from semseg_plugin import api
from semseg_plugin.engine.geometry.point_cloud import PointCloud
from semseg_plugin.engine.pipeline.bins import create_point_chunk
from semseg_plugin.engine.pipeline.block_index import plan_blocks
from tests.clouds import ORIGIN, generate_house_scene, read_classes, write_las


def classify_ground_points(classify, directory, xyz, **fields):
    classify(write_las(directory / "in.las", xyz, **fields), directory / "out.las")
    return read_classes(directory / "out.las") == 2


@pytest.mark.parametrize("share", [0.0, 0.5])
def test_return_numbers_that_are_zero(classify_tool, tmp_path, share):
    xyz, roof = generate_house_scene()
    known = np.arange(len(xyz)) < share * len(xyz)
    assert (
        classify_ground_points(classify_tool, tmp_path, xyz, return_number=known, number_of_returns=1) != roof
    ).mean() > 0.995


def test_duplicate_points_get_the_same_class(classify_tool, tmp_path):
    xyz, roof = generate_house_scene()
    ground = classify_ground_points(classify_tool, tmp_path, np.vstack([xyz, xyz, xyz[[0] * 5000]]))
    assert (ground[:4000] == ground[4000:8000]).all() and (ground[8000:] == ground[0]).all()
    assert (ground[:4000] != roof).mean() > 0.995


def test_an_outlier_1000_km_away_changes_nothing(classify_tool, tmp_path):
    xyz, _ = generate_house_scene()
    reference_classes = classify_ground_points(classify_tool, tmp_path, xyz)
    assert (
        classify_ground_points(classify_tool, tmp_path, np.vstack([xyz, xyz[0] + [1e6, 1e6, 0]]))[:-1]
        == reference_classes
    ).all()


def generate_corridor(length, count):
    random = np.random.default_rng(0)
    along = random.random(count) * length
    return np.column_stack([along + random.random(count) * 12, along, along * 0.002])


def test_a_diagonal_corridor(classify_tool, tmp_path):
    assert classify_ground_points(classify_tool, tmp_path, generate_corridor(400, 10_000) + ORIGIN).mean() > 0.99


def test_points_scattered_over_square_kilometres(tmp_path):
    xyz = np.random.default_rng(0).random((1500, 3)) * [1500, 1500, 0]
    tree = np.arange(len(xyz)) % 8 == 0
    xyz[:, 2] = 0.05 * xyz[:, 0] + 25 * tree
    assert (classify_ground_points(api.classify_ground, tmp_path, xyz + ORIGIN) != tree).mean() > 0.97


def test_the_blocks_of_a_100_km_corridor_cover_its_length_not_its_box():
    blocks = plan_blocks([create_point_chunk(PointCloud.from_xyz(generate_corridor(100_000, 200_000)))], 1e6, 1024)
    assert sum(count for _, count in blocks) == 200_000
    assert sum((east - west) * (north - south) for (west, south, east, north), _ in blocks) < 100_000 * 1200


def test_a_terrestrial_scan_with_two_million_points_in_a_few_metres(classify_tool, tmp_path):
    xyz = np.random.default_rng(0).random((2_000_000, 3)) * [6, 6, 0.01]
    wall = np.arange(len(xyz)) % 4 == 0
    xyz[wall] = xyz[wall][:, [2, 1, 0]] * [1, 1, 0.5] + [3, 0, 0]
    ground = classify_ground_points(classify_tool, tmp_path, xyz + ORIGIN, scales=[0.001] * 3)
    assert ground[~wall & (np.abs(xyz[:, 0] - 3) > 1)].mean() > 0.95 and not ground[xyz[:, 2] > 1].any()


def test_colour_of_8_and_16_bits_gives_the_same_classes_and_none_is_refused(sample_path, tmp_path):
    model = tmp_path / "colour.safetensors"
    api.train_forest(sample_path, output=model, colour=True, trees=5, samples=5000)
    cloud = laspy.read(sample_path)
    for name in ("red", "green", "blue"):
        cloud[name] = cloud[name] >> 8
    cloud.write(tmp_path / "8.las")
    api.classify_forest(sample_path, tmp_path / "a.las", model=model)
    api.classify_forest(tmp_path / "8.las", tmp_path / "b.las", model=model)
    assert (read_classes(tmp_path / "a.las") == read_classes(tmp_path / "b.las")).all()
    for point_format in (6, 7):
        with pytest.raises(api.SemsegError, match="needs colour"):
            api.classify_forest(
                write_las(tmp_path / "grey.las", generate_house_scene()[0], point_format),
                tmp_path / "c.las",
                model=model,
            )
