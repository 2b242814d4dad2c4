"""Fine-tuning retains the classes that the labels lack, and matches classes by meaning."""

import laspy
import numpy as np
import pytest

from semseg_plugin import api
from semseg_plugin.core.bundled_models import get_bundled_model_path
from semseg_plugin.core.class_schemes import CLASS_SCHEMES, LabelMapping, parse_class_rules
from semseg_plugin.core.model_card import read_model_card
from semseg_plugin.engine.processors.network import load_network_model
from semseg_plugin.engine.training.class_transfer import plan_class_transfer
from semseg_plugin.engine.training.network_preparation import ArchitectureConfig, initialise_network
from semseg_plugin.engine.training.targets import TrainingTargets, compute_allowed_classes
from tests.clouds import generate_house_scene, read_classes, write_las

ALL_ROWS = {code: code for code in (1, 2, 5, 6, 9, 14, 15, 17)}


@pytest.fixture(scope="module")
def base():
    return load_network_model(get_bundled_model_path("airborne-network.safetensors"))


def create_transfer(base, scheme_name, codes, merge=""):
    scheme, labels = CLASS_SCHEMES[scheme_name], LabelMapping(parse_class_rules(merge))
    targets = TrainingTargets(
        tuple(map(scheme.get_class, codes)), compute_allowed_classes(labels, codes), np.ones(256), 0.3, []
    )
    return plan_class_transfer(base.card, targets, labels, scheme)


@pytest.mark.parametrize(
    ("scheme", "codes", "merge", "expected_sources", "has_bands"),
    [
        ("asprs", [2, 64], "", {**ALL_ROWS, 64: None}, True),
        ("asprs", [2, 5], "9=0", ALL_ROWS, True),
        ("asprs", [2, 5], "3,4=5; 14,15,17=1", {1: 1, 2: 2, 5: 5, 6: 6, 9: 9}, False),
        ("asprs", [2, 3, 4, 5], "", {**ALL_ROWS, 3: 5, 4: 5}, False),
        ("dales", [1, 2, 8], "", {0: 1, 1: 2, 2: 5, 5: 14, 7: 15, 8: 6}, False),
        ("semantic3d", [1, 2, 3, 5], "", {0: 1, 1: 2, 2: 2, 3: 5, 5: 6}, True),
        ("lidar-hd", [2, 6, 67], "", {1: 1, 2: 2, 5: 5, 6: 6, 9: 9, 17: 17, 64: 14, 67: 6}, True),
        ("ahn", [1, 2, 26], "", {1: 1, 2: 2, 6: 6, 9: 9, 14: 14, 15: 15, 26: 17}, False),
    ],
)
def test_head_rows_are_matched_by_meaning(scheme, codes, merge, expected_sources, has_bands, base):
    transfer = create_transfer(base, scheme, codes, merge)
    card, network = initialise_network(
        ArchitectureConfig("sparse-unet"), base, transfer, transfer.targets, (), 0, CLASS_SCHEMES[scheme]
    )
    base_rows = {
        row.astype(np.float32).tobytes(): entry.code
        for entry, row in zip(base.card.classes, base.arrays["head.weight"], strict=True)
    }
    rows = network.head.weight.detach().numpy()
    assert {
        entry.code: base_rows.get(row.tobytes()) for entry, row in zip(card.classes, rows, strict=True)
    } == expected_sources
    assert bool(card.bands) == has_bands and card.scheme == scheme


def test_classes_that_the_training_cloud_lacks_are_still_predicted(sample_path, unclassified_path, tmp_path):
    api.create_sample(tmp_path / "other.laz", size=60, density=4, seed=3)
    cloud = laspy.read(tmp_path / "other.laz")
    cloud[np.isin(cloud.classification, (1, 2, 5, 6))].write(tmp_path / "labels.laz")
    model = tmp_path / "model.safetensors"
    api.train_network(tmp_path / "labels.laz", output=model, fine_tune=True, epochs=1)
    api.classify_network(unclassified_path, tmp_path / "out.laz", model=model)
    predicted, expected = read_classes(tmp_path / "out.laz"), read_classes(sample_path)
    assert (predicted[expected == 14] == 14).mean() > 0.8 and (expected[predicted == 14] == 14).mean() > 0.5
    assert {3, 4, 5} <= set(predicted)


def test_the_terrain_does_not_forbid_a_code_with_another_meaning(tmp_path):
    xyz, is_roof = generate_house_scene()
    labels, model = np.where(is_roof, 9, 2), tmp_path / "model.safetensors"
    api.train_network(
        write_las(tmp_path / "in.laz", xyz, classification=labels), output=model, fine_tune=True, epochs=1
    )
    api.classify_network(tmp_path / "in.laz", tmp_path / "out.laz", model=model, change="all")
    assert read_model_card(model).unconstrained_codes == (9,)
    assert np.mean(read_classes(tmp_path / "out.laz")[is_roof] == 9) > 0.9
