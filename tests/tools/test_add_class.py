"""Add class: a few marks give a model with one more class, and nothing else changes."""

import shutil

import laspy
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semseg_plugin import api
from semseg_plugin.core.bundled_models import get_bundled_model_path
from semseg_plugin.core.model_card import read_model_card
from semseg_plugin.core.progress import Progress
from semseg_plugin.engine.features.voxel_objects import segment_objects
from semseg_plugin.engine.geometry.point_cloud import PointCloud
from semseg_plugin.engine.io.model_file import load_model, save_model
from semseg_plugin.engine.training.add_class.fitting import TrainingRows, fit_head
from tests import add_class_scenes as scenes
from tests.add_class_scenes import compute_iou, to_map
from tests.clouds import (
    RecordingListener,
    create_box_feature,
    create_feature_collection,
    read_classes,
    read_tiled_classes,
    split_into_tiles,
)


def create_clicks(centres):
    points = [{"type": "Point", "coordinates": to_map(*centre)} for centre in centres]
    return create_feature_collection(*({"type": "Feature", "geometry": point} for point in points))


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    return tmp_path_factory.mktemp("add_class")


@pytest.fixture(scope="module")
def truth(directory):
    return scenes.write_street(directory / "street.laz")


@pytest.fixture(scope="module")
def base_classes(directory, truth):
    api.classify_network(directory / "street.laz", directory / "base.laz")
    return read_classes(directory / "base.laz")


@pytest.fixture(scope="module")
def model_path(directory, truth):
    """Vehicles, from three clicks. The base model's file is gone afterwards."""
    base_path = shutil.copy(get_bundled_model_path("airborne-network.safetensors"), directory / "base.safetensors")
    clicks, path = create_clicks(scenes.VEHICLE_CENTRES[:3]), directory / "vehicles.safetensors"
    results = api.add_class(directory / "street.laz", clicks, code=64, name="Vehicle", model=base_path, output=path)
    base_path.unlink()
    assert results["example_count"] == 3
    return path


@pytest.fixture(scope="module")
def classes(directory, model_path):
    api.classify_network(directory / "street.laz", directory / "vehicles.laz", model=model_path)
    return read_classes(directory / "vehicles.laz")


def test_only_the_new_class_differs_from_the_base_model(classes, base_classes, truth, model_path):
    assert compute_iou(classes == 64, truth == scenes.VEHICLE) > 0.85
    np.testing.assert_array_equal(classes[classes != 64], base_classes[classes != 64])
    assert (read_model_card(model_path).classes[-1].code, read_model_card(model_path).classes[-1].name) == (
        64,
        "Vehicle",
    )


def test_classify_tile_applies_it_to_a_tile_without_radiometry(model_path, tmp_path):
    truth = scenes.write_street(tmp_path / "other.laz", seed=1, has_radiometry=False)
    results = api.classify_tile(tmp_path / "other.laz", tmp_path / "out.laz", model=model_path)
    assert compute_iou(read_classes(tmp_path / "out.laz") == 64, truth == scenes.VEHICLE) > 0.8
    assert results["legend"]["output"][-1]["name"] == "Vehicle"


def test_tiles_have_no_seams(directory, model_path, classes, tmp_path):
    tiles = split_into_tiles(directory / "street.laz", tmp_path / "in")
    api.classify_network(tmp_path / "in", tmp_path / "out.vpc", model=model_path)
    assert np.mean(read_tiled_classes(tmp_path / "out_tiles", tiles) == classes) > 0.999


def test_a_further_class_on_part_of_a_roof(directory, model_path, classes, truth, tmp_path):
    boxes = [create_box_feature(x - 3, y - 4, x + 3, y - 1) for x, y in scenes.HOUSE_CENTRES[:2]]
    path = tmp_path / "both.safetensors"
    api.add_class(directory / "street.laz", create_feature_collection(*boxes), code=65, model=model_path, output=path)
    api.classify_network(directory / "street.laz", tmp_path / "out.laz", model=path)
    both = read_classes(tmp_path / "out.laz")
    assert compute_iou(both == 65, truth == scenes.SOLAR_PANEL) > 0.6
    np.testing.assert_array_equal(both[both != 65], classes[both != 65])


def test_a_class_on_the_ground_may_redefine_a_code(directory, truth, tmp_path):
    boxes = create_feature_collection(create_box_feature(2, 26, 12, 30), create_box_feature(40, 26, 50, 30))
    listener, path = RecordingListener(), tmp_path / "road.safetensors"
    api.add_class(directory / "street.laz", boxes, code=9, name="Road", output=path, listener=listener)
    api.classify_network(directory / "street.laz", tmp_path / "out.laz", model=path)
    assert compute_iou(read_classes(tmp_path / "out.laz") == 9, truth == scenes.ROAD) > 0.7
    assert "is Water in the base model" in listener


def test_a_counterexample_is_removed_from_the_class(directory, classes, tmp_path):
    cloud = laspy.read(directory / "street.laz")
    is_trailer = (np.abs(cloud.xyz[:, :2] - to_map(*scenes.VEHICLE_CENTRES[-1])) < 2.5).all(axis=1) & (classes == 64)
    cloud.red[is_trailer] = 100
    cloud.write(tmp_path / "in.laz")
    marks = {
        "examples": create_clicks(scenes.VEHICLE_CENTRES[:3]),
        "counterexamples": create_clicks(scenes.VEHICLE_CENTRES[-1:]),
    }
    api.add_class(tmp_path / "in.laz", **marks, output=tmp_path / "model.safetensors")
    api.classify_network(tmp_path / "in.laz", tmp_path / "out.laz", model=tmp_path / "model.safetensors")
    is_vehicle = read_classes(tmp_path / "out.laz") == 64
    assert is_trailer.sum() > 50 and not is_vehicle[is_trailer].any()
    assert compute_iou(is_vehicle, (classes == 64) & ~is_trailer) > 0.8


@pytest.mark.parametrize("seed", range(3))
def test_a_counterexample_removes_similar_objects_and_keeps_the_class(seed):
    rng = np.random.default_rng(seed)
    labels = np.repeat([0, 1, 2], [400, 60, 4000])  # the class, similar objects, background
    features = rng.normal(0, 0.3, (len(labels), 20)).astype(np.float32)
    features[labels < 2, :10] += 2
    features[labels == 1, 10] += 3
    examples, counterexample = [np.arange(40)], np.arange(400, 420)
    weights = np.ones(len(labels))
    weights[np.append(examples, counterexample)] = 0
    before, after = (
        fit_head(TrainingRows(features, examples, marks, weights), ("intensity", "colour"), np.copy, Progress())[1]
        for marks in ([], [counterexample])
    )
    assert before[labels == 1].min() > 0.85 and np.mean(after[labels == 1] > 0.85) < 0.1
    assert np.mean(after[labels == 0] > 0.85) > 0.98
    assert (after <= before + 1e-6).all()


def test_only_added_keeps_the_classes_of_the_input(directory, model_path, classes, truth, tmp_path):
    cloud = laspy.read(directory / "street.laz")
    delivered = np.where(truth == scenes.VEHICLE, 4, np.where(truth == scenes.TREE, 1, truth)).astype(np.uint8)
    cloud.classification = delivered
    cloud.write(tmp_path / "in.laz")
    api.classify_network(tmp_path / "in.laz", tmp_path / "out.laz", model=model_path, only_added=True)
    is_vehicle = (classes == 64) & ~np.isin(delivered, (2, 11))
    assert np.mean(read_classes(tmp_path / "out.laz") == np.where(is_vehicle, 64, delivered)) > 0.9995
    with pytest.raises(api.SemsegError, match="no added class"):
        api.classify_network(tmp_path / "in.laz", tmp_path / "out.laz", only_added=True)


@pytest.mark.parametrize(
    ("centre", "code", "cause"), [((900, 900), 64, "No example lies on"), ((6, 24), 2, "means Ground")]
)
def test_invalid_input_is_refused(directory, truth, tmp_path, centre, code, cause):
    with pytest.raises(api.SemsegError, match=cause):
        api.add_class(directory / "street.laz", create_clicks([centre]), code=code, output=tmp_path / "m.safetensors")
    assert not (tmp_path / "m.safetensors").exists()


def test_a_head_of_the_wrong_shape_is_refused(directory, model_path, tmp_path):
    card, arrays = load_model(model_path, "network")
    save_model(tmp_path / "m.safetensors", card, {**arrays, "added.64.mean": np.zeros(3, np.float32)}, Progress())
    with pytest.raises(api.SemsegError, match="invalid arrays"):
        api.classify_network(directory / "street.laz", tmp_path / "out.laz", model=tmp_path / "m.safetensors")


@given(st.floats(2, 9), st.floats(1, 2), st.floats(0, np.pi))
def test_object_dimensions_are_those_of_the_rectangle(length, width, angle):
    along, across = (np.random.default_rng(0).random((2, 3000)) - 0.5) * [[length], [width]]
    positions = (along + 1j * across) * np.exp(1j * angle)
    xyz = np.column_stack([positions.real, positions.imag, np.full(3000, 1.5)])
    for layer in segment_objects(PointCloud.from_xyz(xyz), xyz[:, 2].astype(np.float32), 0.25):
        assert not layer.labels.any() and layer.is_small[0]
        np.testing.assert_allclose(layer.features[0, :3], [length, width, 1.5], atol=0.5)
