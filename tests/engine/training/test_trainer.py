"""Train network, with the default architecture."""

from functools import partial

import numpy as np
import pytest
from safetensors.numpy import load_file

from semseg_plugin import api
from semseg_plugin.core.bundled_models import get_bundled_model_path
from semseg_plugin.core.model_card import read_model_card
from semseg_plugin.engine.processors.network import load_network_model
from tests.clouds import RecordingListener, generate_house_scene, read_classes, write_las


@pytest.fixture
def labelled_path(tmp_path):
    xyz, roof = generate_house_scene(2500)
    return write_las(tmp_path / "in.laz", xyz, classification=np.where(roof, 64, 2), intensity=100)


def get_epoch_events(log):
    return [values for kind, values in log.events if kind == "epoch"]


def test_cancelled_run_saves_best_model_and_resumes_to_identical_weights(labelled_path, tmp_path):
    train = partial(api.train_network, labelled_path, epochs=2, validation=labelled_path)
    train(
        output=tmp_path / "uninterrupted.safetensors",
        report=tmp_path / "report.html",
        listener=(log := RecordingListener()),
    )
    assert [row["epoch"] for row in get_epoch_events(log)] == [1, 2] and get_epoch_events(log)[1][
        "loss"
    ] < get_epoch_events(log)[0]["loss"]
    assert (tmp_path / "report.html").read_text().count("<polyline") == 2
    api.classify_network(
        labelled_path, tmp_path / "out.laz", model=tmp_path / "uninterrupted.safetensors", change="all"
    )
    assert (read_classes(tmp_path / "out.laz") == read_classes(labelled_path)).mean() > 0.99

    train(output=tmp_path / "resumed.safetensors", listener=RecordingListener(get_epoch_events))
    assert read_model_card(tmp_path / "resumed.safetensors").validation["epoch"] == 1
    train(output=tmp_path / "resumed.safetensors", listener=(log := RecordingListener()))
    assert "Resuming after epoch 1" in log and not list(tmp_path.glob("*.checkpoint"))
    uninterrupted, resumed = (load_file(tmp_path / f"{name}.safetensors") for name in ("uninterrupted", "resumed"))
    np.testing.assert_array_equal(resumed["head.weight"], uninterrupted["head.weight"])


def test_fine_tuning_adds_class_and_input_attribute(labelled_path, tmp_path):
    model = tmp_path / "model.safetensors"
    results = api.train_network(
        labelled_path, output=model, fine_tune=True, intensity=True, epochs=1, learning_rate=0.004
    )
    card = read_model_card(model)
    assert [entry.code for entry in card.classes] == [1, 2, 5, 6, 9, 14, 15, 17, 64]
    assert card.attributes == ("intensity",)
    assert results["overall_accuracy"] > 0.99 and card.validation["squares_m"] > 0
    with pytest.raises(api.SemsegError, match="needs intensity"):
        api.classify_network(
            write_las(tmp_path / "no_intensity.laz", generate_house_scene()[0]), tmp_path / "out.laz", model=model
        )


def test_fine_tuning_without_a_gain_keeps_the_base_weights(tmp_path):
    xyz, roof = generate_house_scene()
    input_path = write_las(tmp_path / "known.laz", xyz, classification=np.where(roof, 6, 2))
    model = tmp_path / "m.safetensors"
    results = api.train_network(
        input_path, output=model, fine_tune=True, epochs=1, listener=(log := RecordingListener())
    )
    assert "base model's weights are kept" in log and results["mean_iou"] > 0.95
    base, tuned = map(load_network_model, (get_bundled_model_path("airborne-network.safetensors"), model))
    assert all((tuned.arrays[name] == array).all() for name, array in base.arrays.items())
    assert (tuned.card.terrain_weight, tuned.card.bands) == (base.card.terrain_weight, base.card.bands)


def test_time_budget_ends_training(labelled_path, tmp_path):
    api.train_network(labelled_path, output=tmp_path / "model.safetensors", minutes=0.01, augmentation="strong")
    history = read_model_card(tmp_path / "model.safetensors").validation["history"]
    assert history[-1]["seconds"] >= 0.6 and all(row["seconds"] <= 0.6 for row in history[:-1])


def test_early_stopping_without_validation_improvement(labelled_path, tmp_path):
    xyz, roof = generate_house_scene(2500)
    inverted_path = write_las(tmp_path / "inverted.laz", xyz, classification=np.where(roof, 2, 64))
    log = RecordingListener()
    api.train_network(
        labelled_path, output=tmp_path / "m.safetensors", validation=inverted_path, epochs=50, patience=1, listener=log
    )
    assert "Stopped early" in log and len(get_epoch_events(log)) < 6
