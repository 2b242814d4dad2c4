"""The lifetime, margin and weight types of a `Predictor`."""

import pickle

import numpy as np
import pytest
import torch

from semseg_plugin.core.class_schemes import ASPRS
from semseg_plugin.core.model_card import ModelCard
from semseg_plugin.core.progress import Progress
from semseg_plugin.engine.io.model_file import save_model
from semseg_plugin.engine.networks import compiled_predictor, torch_predictor
from semseg_plugin.engine.networks.compiled_predictor import CompiledPredictor
from semseg_plugin.engine.networks.model import NetworkModel, build_network
from semseg_plugin.engine.networks.point_table import RADIOMETRY, X, Y, count_radiometry_channels
from semseg_plugin.engine.networks.predictor_set import PredictorSet
from semseg_plugin.engine.networks.torch_predictor import TorchPredictor
from semseg_plugin.engine.processors.network import load_network_model
from semseg_plugin.engine.terrain.filters import create_default_filter, serialize_filter
from tests.clouds import RecordingListener

CPU = torch.device("cpu")
NEEDS_CUDA = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
TABLE = np.random.default_rng(0).random((300, RADIOMETRY), np.float32) * 9


def create_model(widths=(4, 4), down=(1, 1), up=(1,), voxel=0.5, attributes=()):
    network_settings = {"voxel": voxel, "widths": list(widths), "down": list(down), "up": list(up)}
    settings = {"architecture": "sparse-unet", "version": 1, "network": network_settings}
    card = ModelCard(
        "network", settings, tuple(map(ASPRS.get_class, (1, 2))), attributes, serialize_filter(create_default_filter())
    )
    torch.manual_seed(0)
    return NetworkModel.from_network(card, build_network(card))


def test_copies_of_a_job_share_one_predictor_per_process():
    jobs = [PredictorSet([create_model()], "cpu", False, Progress()) for _ in range(2)]
    first, second, other = (pickle.loads(pickle.dumps(jobs[index])).get_predictors()[0] for index in (0, 0, 1))
    assert first is second and first is not other and jobs[0].get_predictors()[0] is jobs[0].get_predictors()[0]
    results = [
        predictor.predict_probabilities(TABLE, 300, 0, Progress())[0]
        for predictor in (first, *jobs[0].get_predictors())
    ]
    np.testing.assert_array_equal(*results)


def create_torch_predictor(model, device=CPU):
    return TorchPredictor(model.card, model.create_network(device), mixed_precision=False)


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=NEEDS_CUDA)])
@pytest.mark.parametrize(
    ("widths", "attributes"), [((4, 5, 7), ()), ((32, 24, 80), ("intensity", "colour")), ((16, 48, 17), ("intensity",))]
)
def test_compiled_inference_equals_that_of_torch(widths, attributes, device):
    model, rng = create_model(widths, (1, 2, 1), (2, 1), attributes=attributes), np.random.default_rng(0)
    for name, array in model.arrays.items():
        if ".norm." in name and array.ndim:
            array[:] = rng.uniform(0.5, 1.5, array.shape) - ("bias" in name or "mean" in name)
    table = rng.random((3000, RADIOMETRY + count_radiometry_channels(attributes)), np.float32)
    table[:, :3] = table[:, :3] * (12, 9, 2) - 5
    predictors = CompiledPredictor(model), create_torch_predictor(model, torch.device(device))
    actual, expected = (
        np.take(*predictor.predict_probabilities(table, 2000, 3, Progress()), axis=0) for predictor in predictors
    )
    assert expected.std(axis=0).min() > 1e-3
    np.testing.assert_allclose(actual, expected, atol=1e-4)
    assert compiled_predictor.get_array_shapes(model.card) == torch_predictor.get_array_shapes(model.card)


@pytest.mark.parametrize("create_predictor", [CompiledPredictor, create_torch_predictor])
def test_each_prediction_reports_only_to_its_own_progress(create_predictor):
    predictor, logs = create_predictor(create_model()), [RecordingListener(), RecordingListener()]
    for log in logs:
        predictor.predict_probabilities(TABLE, 300, 0, Progress(log))
    assert len(logs[0].fractions) > 3 and logs[0].fractions == logs[1].fractions == sorted(logs[0].fractions)


@pytest.mark.parametrize("axis", [X, Y])
@pytest.mark.parametrize(
    ("down", "up", "expected_margin"),
    [([1, 2, 2, 2, 2], [1, 1, 2, 1], 48), ([1, 2, 2, 3, 2], [1, 1, 2, 2], 56), ([3, 1], [2], 4.5)],
)
def test_margin_is_the_exact_receptive_field(down, up, expected_margin, axis):
    """A NaN input propagates to every output that depends on it."""
    model = create_model([2] * len(down), down, up)
    predictor = CompiledPredictor(model)
    assert predictor.margin == expected_margin
    positions, distances = np.arange(-80, 80, 0.5) + 0.25, []
    for index in range(152, 168):  # every alignment to the coarsest grid
        table = np.zeros((len(positions), RADIOMETRY), np.float32)
        table[:, axis], table[index, RADIOMETRY - 1] = positions, np.nan
        probabilities, unit_indices = predictor.predict_probabilities(table, len(table), 0, Progress())
        is_affected = np.isnan(probabilities[unit_indices, 0])
        distances.append(np.abs(positions[is_affected] - positions[index]).max())
    assert max(distances) + 0.5 == predictor.margin  # the distance between voxel centres, plus their half widths


def test_float16_weights_load_predict_and_transfer(tmp_path):
    model = create_model([32, 48, 80, 128, 160], [1, 2, 2, 3, 2], [1, 1, 2, 2])
    arrays = {name: array.astype("f2" if array.dtype == "f4" else array.dtype) for name, array in model.arrays.items()}
    save_model(tmp_path / "half.safetensors", model.card, arrays, Progress())
    loaded = load_network_model(tmp_path / "half.safetensors")
    actual, expected = (
        CompiledPredictor(item).predict_probabilities(TABLE, 300, 0, Progress())[0] for item in (loaded, model)
    )
    np.testing.assert_allclose(actual, expected, atol=1e-3)
    network = build_network(model.card)
    loaded.transfer_weights(network, np.array([1, -1]))
    np.testing.assert_array_equal(network.head.weight[0].detach(), arrays["head.weight"][1])
