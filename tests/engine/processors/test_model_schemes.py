"""A model is translated into the class scheme of the cloud, or refused."""

from dataclasses import replace

import laspy
import numpy as np
import pytest

from semseg_plugin import api
from semseg_plugin.core.bundled_models import get_bundled_model_path
from semseg_plugin.core.class_schemes import CLASS_SCHEMES
from semseg_plugin.core.model_card import read_model_card
from semseg_plugin.core.progress import Progress
from semseg_plugin.engine.io.model_file import load_model, save_model
from tests.clouds import RecordingListener, generate_house_scene, read_classes, write_las


def train_on_yard(directory, ground_code, roof_code, **settings):
    (xyz, roof), model = generate_house_scene(), directory / "model.safetensors"
    labelled = write_las(directory / "in.laz", xyz, classification=np.where(roof, roof_code, ground_code))
    api.train_forest(labelled, output=model, trees=5, samples=2000, **settings)
    return model, write_las(directory / "blank.laz", xyz), roof


def test_a_dales_model_writes_the_codes_of_the_requested_scheme(tmp_path):
    model, blank, roof = train_on_yard(tmp_path, 1, 8, scheme="dales")
    assert read_model_card(model).scheme == "dales"
    for scheme, ground_code, roof_code in (("dales", 1, 8), ("asprs", 2, 6), ("semantic3d", 2, 5)):
        api.classify_forest(
            blank, tmp_path / "out.laz", model=model, scheme=scheme, listener=(log := RecordingListener())
        )
        assert ("DALES classes are written as" in log) == (scheme != "dales")
        assert (read_classes(tmp_path / "out.laz") == np.where(roof, roof_code, ground_code)).mean() > 0.99


@pytest.mark.parametrize("scheme", ["dales", "semantic3d", "lidar-hd", "ahn"])
def test_vegetation_bands_follow_the_scheme(scheme, unclassified_path, tmp_path):
    api.classify_forest(unclassified_path, tmp_path / "asprs.laz", change="all")
    api.classify_forest(unclassified_path, tmp_path / "out.laz", change="all", scheme=scheme)
    expected = {
        "dales": {1: 0, 2: 1, 3: 2, 4: 2, 5: 2, 6: 8, 14: 5},
        "semantic3d": {1: 0, 2: 2, 3: 4, 4: 4, 5: 3, 6: 5, 14: 0},
        "lidar-hd": {1: 1, 2: 2, 3: 3, 4: 4, 5: 5, 6: 6, 14: 64},
        "ahn": {1: 1, 2: 2, 3: 1, 4: 1, 5: 1, 6: 6, 14: 14},
    }[scheme]
    assert read_classes(tmp_path / "out.laz").tolist() == [
        expected[code] for code in read_classes(tmp_path / "asprs.laz")
    ]


def test_keep_ground_bars_the_models_ground_in_any_scheme(sample_path, tmp_path):
    cloud = laspy.read(sample_path)
    is_ground, is_vegetation = np.array(cloud.classification == 2), np.array(cloud.classification == 5)
    cloud.classification = is_ground.astype(np.uint8)
    cloud.write(tmp_path / "in.laz")
    api.classify_forest(tmp_path / "in.laz", tmp_path / "out.laz", scheme="dales", keep_ground=True)
    predicted = read_classes(tmp_path / "out.laz")
    assert ((predicted == 1) == is_ground).all() and (predicted[is_vegetation] == 2).mean() > 0.85


def test_a_user_defined_class_is_kept_unless_its_code_has_another_meaning(tmp_path):
    model, blank, roof = train_on_yard(tmp_path, 2, 64, names="64=Solar panel")
    api.classify_forest(blank, tmp_path / "out.laz", model=model, scheme="dales")
    assert (read_classes(tmp_path / "out.laz") == np.where(roof, 64, 1)).mean() > 0.99
    with pytest.raises(api.SemsegError, match=r"Solar panel.*Permanent structure"):
        api.classify_forest(blank, tmp_path / "out.laz", model=model, scheme="lidar-hd")


def test_an_ensemble_with_equal_codes_of_different_schemes_is_refused(unclassified_path, tmp_path):
    card, arrays = load_model(get_bundled_model_path("airborne-network.safetensors"), "network")
    models = [tmp_path / "asprs.safetensors", tmp_path / "dales.safetensors"]
    for path in models:
        model_classes = tuple(map(CLASS_SCHEMES[path.stem].get_class, range(1, 9)))
        save_model(path, replace(card, classes=model_classes, scheme=path.stem), arrays, Progress())
    with pytest.raises(api.SemsegError, match="same class scheme, and these have ASPRS and DALES"):
        api.classify_network(unclassified_path, tmp_path / "out.laz", model=models)
