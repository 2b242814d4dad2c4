"""Classify with network."""

import laspy
import numpy as np
import pytest
import torch

from semseg_plugin import api
from semseg_plugin.core.bundled_models import get_bundled_model_path
from semseg_plugin.core.progress import Progress
from semseg_plugin.engine.io.model_file import save_model
from semseg_plugin.engine.networks import devices
from semseg_plugin.engine.networks.compiled_predictor import CompiledPredictor
from semseg_plugin.engine.networks.interface import NetworkInput
from semseg_plugin.engine.networks.losses import compute_segmentation_loss
from semseg_plugin.engine.networks.torch_predictor import TorchPredictor
from semseg_plugin.engine.processors.network import load_network_model
from tests.clouds import RecordingListener, generate_house_scene, read_classes, write_las

BUNDLED_MODEL_PATH = get_bundled_model_path("airborne-network.safetensors")


@pytest.mark.parametrize("training", [False, True])
def test_no_tensor_is_allocated_on_default_device(training):
    """With "meta" as the default, a tensor made without naming its device cannot mix with the others."""
    network = load_network_model(BUNDLED_MODEL_PATH).create_network(torch.device("cpu")).train(training)
    table = torch.rand(500, 7) * 9
    allowed = torch.ones(network.head.out_features, 500, dtype=torch.bool)
    weights = torch.ones(network.head.out_features)
    with torch.device("meta"), torch.set_grad_enabled(training):
        output = network(NetworkInput(table, (200, 300)))
        loss = compute_segmentation_loss("focal-dice", output.logits[output.unit_indices].T, allowed, weights)
        if training:
            loss.backward()
        else:
            predictor = TorchPredictor(None, network)
            assert np.isfinite(predictor.predict_probabilities(table.numpy(), 500, 3, Progress())[0]).all()
    assert loss.isfinite()


def test_blocks_are_split_on_out_of_memory(unclassified_path, tmp_path, monkeypatch):
    api.classify_network(unclassified_path, tmp_path / "whole.laz")
    forward, max_points = CompiledPredictor._predict_table, 0.95 * len(read_classes(unclassified_path))

    def forward_with_memory_limit(predictor, table, *arguments):
        if len(table) > max_points:
            raise torch.cuda.OutOfMemoryError("CUDA out of memory")
        return forward(predictor, table, *arguments)

    monkeypatch.setattr(CompiledPredictor, "_predict_table", forward_with_memory_limit)
    api.classify_network(
        unclassified_path, tmp_path / "halves.laz", device="cpu", listener=(log := RecordingListener())
    )
    assert "smaller blocks" in log
    assert (read_classes(tmp_path / "halves.laz") == read_classes(tmp_path / "whole.laz")).mean() >= 0.999
    max_points = 0
    with pytest.raises(api.SemsegError, match="too little free memory"):
        api.classify_network(unclassified_path, tmp_path / "none.laz", device="cpu")


def test_ensemble_applies_weights(tmp_path):
    model = load_network_model(BUNDLED_MODEL_PATH)
    model.arrays["head.bias"][0] += 1000
    save_model(tmp_path / "biased.safetensors", model.card, model.arrays, Progress())
    xyz, roof = generate_house_scene()
    source, models = write_las(tmp_path / "in.laz", xyz), [BUNDLED_MODEL_PATH, tmp_path / "biased.safetensors"]
    api.classify_network(source, tmp_path / "a.laz", model=models, weights=[0.9, 0.1], views=8)
    api.classify_network(source, tmp_path / "b.laz", model=models, weights=[0.1, 0.9])
    assert ((read_classes(tmp_path / "a.laz") == 2) != roof).mean() > 0.99 and set(
        read_classes(tmp_path / "b.laz")
    ) == {1}
    with pytest.raises(api.SemsegError, match="one weight for each"):
        api.classify_network(source, tmp_path / "c.laz", model=models, weights=[1])


def test_older_terrain_version_works_alone_and_in_ensemble(tmp_path):
    model, old_model_path = load_network_model(BUNDLED_MODEL_PATH), tmp_path / "earlier.safetensors"
    model.card.terrain["version"] = 1
    save_model(old_model_path, model.card, model.arrays, Progress())
    xyz, roof = generate_house_scene()
    for models in ([old_model_path], [BUNDLED_MODEL_PATH, old_model_path]):
        api.classify_network(
            write_las(tmp_path / "in.laz", xyz),
            tmp_path / "out.laz",
            model=models,
            listener=(log := RecordingListener()),
        )
        assert ((read_classes(tmp_path / "out.laz") == 2) != roof).mean() > 0.99
        assert ("different versions" in log) == (len(models) == 2)


def test_errors_have_lower_confidence_and_higher_entropy(sample_path, tmp_path):
    api.classify_network(
        sample_path,
        tmp_path / "out.laz",
        change="all",
        confidence=True,
        entropy=True,
        listener=(log := RecordingListener()),
    )
    cloud = laspy.read(tmp_path / "out.laz")
    is_correct = cloud.classification == read_classes(sample_path)
    assert cloud.Confidence[~is_correct].mean() < cloud.Confidence[is_correct].mean() <= 1
    assert cloud.Entropy[~is_correct].mean() > cloud.Entropy[is_correct].mean() >= 0
    assert "Device: " in log


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a torch that cannot use CUDA")
def test_unusable_gpu_is_reported(tmp_path, monkeypatch):
    (tmp_path / "nvidia-smi").touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    devices.select_device("auto", Progress(log := RecordingListener()))
    assert "present but unused" in log
    with pytest.raises(api.SemsegError, match="CUDA cannot be used"):
        devices.select_device("cuda", Progress())
