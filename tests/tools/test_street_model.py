"""The bundled street model, and how Classify tile chooses it."""

import laspy
import numpy as np
import pytest

from semseg_plugin import api, cli
from semseg_plugin.engine.synthetic.street import generate_street_scan, generate_street_scene
from tests.clouds import RecordingListener, read_classes, read_tiled_classes, split_into_tiles, write_las


@pytest.fixture(scope="module")
def scan():
    return generate_street_scan(generate_street_scene(2**31 + 8, is_wet=True), True, 100_000)


@pytest.fixture(scope="module")
def street_path(scan, tmp_path_factory):
    """Its point format has no room for the classes above 31."""
    return write_las(
        tmp_path_factory.mktemp("street") / "in.laz", scan.xyz + np.array([500_000, 4_000_000, 200]), point_format=1
    )


@pytest.fixture(scope="module")
def street_classes(street_path):
    results = api.classify_tile(street_path, street_path.with_name("out.laz"), listener=(log := RecordingListener()))
    assert "Model: street" in log
    assert {"Pole", "Vehicle"} <= {entry["name"] for entry in results["legend"]["output"]}
    return read_classes(street_path.with_name("out.laz"))


@pytest.mark.parametrize(
    ("codes", "min_iou"), [((2,), 0.96), ((3, 4, 5), 0.85), ((6,), 0.85), ((7,), 0.85), ((15,), 0.4), ((64,), 0.8)]
)
def test_it_classifies_a_wet_street(scan, street_classes, codes, min_iou):
    predicted, expected = np.isin(street_classes, codes), np.isin(scan.classification, codes)
    assert (predicted & expected).sum() / (predicted | expected).sum() > min_iou


def test_the_name_selects_it_on_the_command_line_and_returns_have_no_effect(street_path, street_classes, tmp_path):
    cloud = laspy.read(street_path)
    cloud.return_number[:] = cloud.number_of_returns[:] = 1
    cloud.write(source := tmp_path / "in.laz")
    assert cli.main(["classify-network", str(source), str(tmp_path / "out.laz"), "--model", "street"]) == 0
    np.testing.assert_array_equal(read_classes(tmp_path / "out.laz"), street_classes)


def test_tiles_give_the_same_classes(street_path, street_classes, tmp_path, monkeypatch):
    monkeypatch.setattr("semseg_plugin.engine.pipeline.terrain_stage.MAX_BATCH_POINTS", 1)
    tiles = split_into_tiles(street_path, tmp_path / "in")
    api.classify_tile(tmp_path / "in", tmp_path / "out")
    assert (read_tiled_classes(tmp_path / "out" / "classified_tiles", tiles) == street_classes).mean() >= 0.999


def test_the_user_can_override_the_choice(street_path, tmp_path):
    api.classify_tile(street_path, tmp_path / "out.laz", model="airborne", listener=(log := RecordingListener()))
    assert "Model:" not in log and read_classes(tmp_path / "out.laz").max() < 64


def test_airborne_data_gets_the_airborne_model(unclassified_path, tmp_path):
    api.classify_tile(unclassified_path, tmp_path / "out.laz", listener=(log := RecordingListener()))
    assert "Model: airborne" in log


@pytest.mark.parametrize("scheme", ["asprs", "lidar-hd"])
def test_lidar_hd_delivers_no_vehicle_as_a_structure_and_no_fence_as_noise(
    street_path, street_classes, tmp_path, scheme
):
    options = {"preset": "lidar-hd", "scheme": scheme, "listener": (log := RecordingListener())}
    api.classify_tile(street_path, tmp_path / "out.laz", **options)
    delivered = read_classes(tmp_path / "out.laz")
    assert "64, Vehicle, is delivered as unclassified" in log
    assert set(delivered[street_classes >= 64]) == {1}
    np.testing.assert_array_equal(delivered == 64, np.isin(street_classes, (14, 15)))
    np.testing.assert_array_equal(delivered == 65, np.isin(street_classes, (7, 18)))
