"""Presets, variants and attributes, tested through the public API."""

import logging
from dataclasses import replace

import laspy
import numpy as np
import pytest

from semseg_plugin import api
from semseg_plugin.core.model_card import read_model_card
from semseg_plugin.engine.networks.architectures import ARCHITECTURES
from semseg_plugin.engine.networks.interface import get_architecture
from semseg_plugin.engine.networks.samples import SampleNetwork
from semseg_plugin.engine.training import trainer
from semseg_plugin.tools.train_network import TOOL


def train_model(sample, name, steps=5, **options):
    output = sample.with_name(f"{name}-{len(options)}.safetensors")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(trainer, "_EPOCH_STEP_RANGE", (steps, steps))
        api.train_network(sample, output=output, architecture=name, epochs=1, merge="3,4=5", **options)
    return output


@pytest.fixture(scope="module")
def transformer_path(sample_path):
    return train_model(sample_path, "msg-transformer")


@pytest.fixture(scope="module")
def ground_model_path(sample_path):
    return train_model(sample_path, "ground-fcn", steps=40)


def test_variant_options_match_architectures():
    variants = next(parameter.options for parameter in TOOL.parameters if parameter.name == "variant")
    assert set(variants) == {variant for name in ARCHITECTURES for variant in get_architecture(name).VARIANTS}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"name": "sparse-unet", "preset": "paper"}, "no published settings"),
        ({"name": "kpconv", "variant": "deeper-head"}, "no variant deeper-head"),
        ({"name": "ground-fcn", "ignore": "0,2"}, "needs labels of ground"),
    ],
)
def test_unsupported_options_are_rejected(sample_path, options, cause):
    with pytest.raises(api.SemsegError, match=cause):
        train_model(sample_path, **options)


def test_gate_weights_are_written_and_sum_to_one_at_each_level(unclassified_path, transformer_path, tmp_path, caplog):
    with caplog.at_level(logging.INFO, "semseg"):
        api.classify_network(
            unclassified_path, tmp_path / "out.las", model=[transformer_path] * 2, weights=(3, 1), explain=True
        )
    cloud = laspy.read(tmp_path / "out.las")
    for level in "1234":
        np.testing.assert_allclose(sum(cloud[f"Gate{level}{size}"] for size in ("Small", "Medium", "Large")), 1, 1e-3)
    assert "for a square kilometre on this device" in caplog.text


def test_training_logs_time_estimate(sample_path, caplog):
    with caplog.at_level(logging.INFO, "semseg"):
        train_model(sample_path, "pointnet")
    assert caplog.text.count("About 5 steps in") == 1


def test_explain_without_gates_raises_error(sample_path, unclassified_path, tmp_path):
    model = train_model(sample_path, "msg-transformer", steps=1, variant="concatenation")
    with pytest.raises(api.SemsegError, match="Only msg-transformer"):
        api.classify_network(unclassified_path, tmp_path / "out.las", model=model, explain=True)


def test_ground_fcn_learns_binary_ground_classification(sample_path, unclassified_path, ground_model_path, tmp_path):
    assert [class_info.code for class_info in read_model_card(ground_model_path).classes] == [1, 2]
    api.classify_network(unclassified_path, tmp_path / "out.las", model=ground_model_path, explain=True)
    cloud = laspy.read(tmp_path / "out.las")
    assert np.mean((cloud.classification == 2) == (laspy.read(sample_path).classification == 2)) > 0.9
    assert 0 <= cloud.GroundCertainty.min() < cloud.GroundCertainty.max() <= 1


def test_classify_ground_accepts_only_ground_fcn(
    sample_path, unclassified_path, ground_model_path, transformer_path, tmp_path
):
    api.classify_ground(unclassified_path, tmp_path / "out.las", model=ground_model_path)
    assert (
        np.mean((laspy.read(tmp_path / "out.las").classification == 2) == (laspy.read(sample_path).classification == 2))
        > 0.9
    )
    with pytest.raises(api.SemsegError, match="not a ground-fcn"):
        api.classify_ground(unclassified_path, tmp_path / "out.las", model=transformer_path)


def test_paper_preset_uses_available_radiometry(sample_path, tmp_path, monkeypatch):
    monkeypatch.setattr(SampleNetwork, "apply_published_config", lambda _, config: replace(config, crops_per_batch=1))
    cloud = laspy.convert(laspy.read(sample_path), point_format_id=6)
    cloud.intensity[:] = 500
    cloud.write(tmp_path / "grey.las")
    assert read_model_card(train_model(tmp_path / "grey.las", "voxelnet-lite", 1, preset="paper")).attributes == (
        "intensity",
    )
    with pytest.raises(api.SemsegError, match="needs colour"):
        train_model(tmp_path / "grey.las", "image-baseline")


def test_fine_tuning_updates_ground_class_mask(sample_path):
    base = train_model(sample_path, "ground-aware", steps=1, variant="fcn-ground")
    card = read_model_card(train_model(sample_path, "ground-aware", steps=1, model=base, ignore="0,1"))
    assert card.settings["network"]["ground_classes"] == [class_info.code == 2 for class_info in card.classes]
