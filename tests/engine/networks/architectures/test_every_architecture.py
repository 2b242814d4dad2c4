"""Invariants of the published architectures, for every preset and variant."""

import copy
from dataclasses import replace

import numpy as np
import pytest
import torch

from semseg_plugin.core.class_schemes import ASPRS
from semseg_plugin.core.errors import SemsegError
from semseg_plugin.core.model_card import ModelCard
from semseg_plugin.core.progress import Progress
from semseg_plugin.engine.io.model_file import save_model
from semseg_plugin.engine.networks import point_operations
from semseg_plugin.engine.networks.architectures import ARCHITECTURES
from semseg_plugin.engine.networks.interface import NetworkInput, get_architecture
from semseg_plugin.engine.networks.losses import compute_segmentation_loss
from semseg_plugin.engine.networks.model import NetworkModel, build_network
from semseg_plugin.engine.networks.point_table import HEIGHT, RADIOMETRY, X, Y, Z
from semseg_plugin.engine.networks.torch_predictor import TorchPredictor
from semseg_plugin.engine.processors.network import load_network_model
from semseg_plugin.engine.terrain.filters import create_default_filter, serialize_filter
from semseg_plugin.engine.training.network_preparation import ArchitectureConfig

NAMES = [name for name in ARCHITECTURES if name != "sparse-unet"]
CONFIGS = [ArchitectureConfig(name, paper) for name in NAMES for paper in (False, True)] + [
    ArchitectureConfig("msg-transformer", variants=("concatenation", "deeper-head", "no-terrain")),
    ArchitectureConfig("ground-aware", variants=("no-ground-attention",)),
    ArchitectureConfig("ground-aware", variants=("fcn-ground",)),
]
# Smaller samples with unchanged layers.
SMALL_SETTINGS = {
    "points": 1024,
    "predicted_points": 512,
    "centroids": [64, 32, 16, 8],
    "examples": 6,
    "thinning": 8,
}


def format_test_id(config):
    return "-".join([config.name, *["paper"] * config.paper, *config.variants])


def make_model_card(config):
    settings, network_class = config.create_settings(0.25), get_architecture(config.name)
    network = settings["network"]
    network.update({name: value for name, value in SMALL_SETTINGS.items() if name in network})
    if "centres" in network:
        network.update(centres=[32, 16, 8, 8][: len(network["centres"])], ground_classes=[False, True, False])
    if "side" in network:
        network["side"] = 64 if "cube" in network else 8
    if config.name == "ground-fcn" or network.get("fcn"):
        network.update(points=256, predicted_points=128)
    classes = tuple(map(ASPRS.get_class, (1, 2) if network_class.IS_GROUND_ONLY else (1, 2, 6)))
    return ModelCard("network", settings, classes, ("colour",), serialize_filter(create_default_filter()))


def make_network(config):
    torch.manual_seed(0)
    card = make_model_card(config)
    return card, build_network(card)


def make_point_table(count, width, seed=0):
    """Generate ground and above-ground points, with coordinates on the engine's 1/1024 m grid."""
    rng = np.random.default_rng(seed)
    table = rng.random((count, RADIOMETRY + 3), np.float32)
    table[:, HEIGHT] *= 4 * (rng.random(count) < 0.5)
    table[:, :Z] *= width
    table[:, Z] = 100 + table[:, HEIGHT]
    table[:, :HEIGHT] = np.rint(table[:, :HEIGHT] * 1024) / 1024
    return table


def predict_point_probabilities(network, table, core=None):
    predictor = TorchPredictor(None, network.eval(), mixed_precision=False)
    unit_probabilities, unit_indices = predictor.predict_probabilities(table, core or len(table), 0, Progress())
    return unit_probabilities[unit_indices]


def make_training_batch(network):
    table = np.concatenate([make_point_table(1200, network.core_width, seed) for seed in (1, 2)])
    classes = network.head.out_features
    codes = np.where(table[:, HEIGHT] == 0, 1, np.where(table[:, HEIGHT] < 2, 0, 2 % classes))
    allowed = np.eye(classes, dtype=bool)[codes]
    allowed[::7], allowed[::11] = False, True  # unlabelled, and partial
    return NetworkInput(torch.from_numpy(table), (1200, 1200), torch.from_numpy(allowed))


def compute_loss(network, batch):
    output = network.train()(batch)
    logits, allowed = output.logits[output.unit_indices].T, batch.allowed_classes[output.supervised_indices].T
    return (
        compute_segmentation_loss(network.optimizer_config.loss, logits, allowed, logits.new_ones(len(logits)))
        + output.auxiliary_loss
    )


@pytest.mark.parametrize("config", CONFIGS, ids=format_test_id)
def test_every_parameter_has_finite_nonzero_gradient(config):
    _, network = make_network(config)
    for name, parameter in network.named_parameters():
        if name.endswith("matrix.weight"):  # zero initial weights block the gradient to earlier T-Net layers
            torch.nn.init.normal_(parameter, std=0.01)
    compute_loss(network, make_training_batch(network)).backward()
    gradients = {name: tensor.grad for name, tensor in network.named_parameters()}
    assert [
        name for name, tensor in gradients.items() if tensor is None or not tensor.any() or not tensor.isfinite().all()
    ] == []


@pytest.mark.parametrize("config", CONFIGS, ids=format_test_id)
def test_save_and_load_preserve_predictions(config, tmp_path):
    card, network = make_network(config)
    for name, buffer in network.named_buffers():
        if "running" in name:
            buffer += torch.rand_like(buffer) / 10
    model = NetworkModel.from_network(card, network)
    save_model(tmp_path / "model.safetensors", model.card, model.arrays, Progress())
    loaded, table = (
        load_network_model(tmp_path / "model.safetensors").create_network(torch.device("cpu")),
        make_point_table(700, 3),
    )
    np.testing.assert_array_equal(
        predict_point_probabilities(loaded, table), predict_point_probabilities(network, table)
    )


@pytest.mark.parametrize(
    "config",
    [*map(ArchitectureConfig, NAMES), ArchitectureConfig("image-baseline", variants=("cube-map",))],
    ids=format_test_id,
)
def test_predictions_are_invariant_to_order_origin_and_block_boundary(config):
    _, network = make_network(config)
    table = make_point_table(6000, network.core_width)
    table[:, X] *= 3
    expected = predict_point_probabilities(network, table)
    order = np.random.default_rng(1).permutation(len(table))
    core_indices, edge = order[table[order, X] < network.core_width / 2], network.core_width / 2
    margin_indices = order[(table[order, X] >= edge) & (table[order, X] < edge + network.margin)]
    block = table[np.concatenate([core_indices, margin_indices])]
    block[:, [X, Y]] += (512, -256)
    np.testing.assert_allclose(
        predict_point_probabilities(network, block, len(core_indices)), expected[core_indices], atol=1e-5
    )


@pytest.mark.parametrize("name", NAMES)
def test_isolated_duplicate_and_outlier_points_are_classified(name):
    _, network = make_network(ArchitectureConfig(name))
    table = make_point_table(6, 1)
    table[1:4] = table[1]
    table[4, X], table[5, Z] = 900, 9000
    np.testing.assert_allclose(predict_point_probabilities(network, table).sum(axis=1), np.ones(6), rtol=1e-5)


@pytest.mark.parametrize("name", NAMES)
def test_unlabelled_batch_has_finite_gradients(name):
    _, network = make_network(ArchitectureConfig(name))
    batch = make_training_batch(network)
    compute_loss(network, replace(batch, allowed_classes=torch.zeros_like(batch.allowed_classes))).backward()
    assert all(parameter.grad is None or parameter.grad.isfinite().all() for parameter in network.parameters())


@pytest.mark.parametrize("config", [*map(ArchitectureConfig, NAMES), CONFIGS[-1]], ids=format_test_id)
def test_no_tensor_is_allocated_on_default_device(config, monkeypatch):
    """Simulate an accelerator: the default device is not the network's, and the point operations use torch."""
    monkeypatch.setattr(point_operations, "_has_kernels", lambda points: False)
    _, network = make_network(config)
    batch = make_training_batch(network)
    with torch.device("meta"):
        loss, output = (
            compute_loss(network, batch),
            network.eval()(NetworkInput(batch.table[:300], (300,), explain=True)),
        )
    assert loss.isfinite() and output.logits[output.unit_indices].isfinite().all()
    assert list(output.attributes) == [attribute.name for attribute in network.attributes]


@pytest.mark.parametrize("name", NAMES)
def test_invalid_model_card_settings_are_rejected(name, tmp_path):
    card, network = make_network(ArchitectureConfig(name, variants=("fcn-ground",) * (name == "ground-aware")))
    for key, valid_value in card.settings["network"].items():
        invalid_lists = [[10**9] * len(valid_value), valid_value * 1000] if isinstance(valid_value, list) else []
        for invalid_value in [10**9, -1, float("nan"), "many", *invalid_lists]:
            settings = copy.deepcopy(card.settings)
            settings["network"][key] = invalid_value
            with pytest.raises(ValueError, match="invalid"), torch.device("meta"):
                build_network(replace(card, settings=settings))
    model = NetworkModel.from_network(replace(card, settings=settings), network)
    save_model(tmp_path / "bad.safetensors", model.card, model.arrays, Progress())
    with pytest.raises(SemsegError, match="damaged"):
        load_network_model(tmp_path / "bad.safetensors")


def test_combined_settings_over_size_limit_are_rejected():
    card = make_model_card(ArchitectureConfig("ground-aware"))
    card.settings["network"].update(points=65_536, stride=1)
    with pytest.raises(ValueError, match="size"):
        build_network(card)


@pytest.mark.parametrize("spacing", [0.0001, 0.03, 500])
@pytest.mark.parametrize("name", NAMES)
def test_default_settings_are_within_limits_for_any_spacing(name, spacing):
    with torch.device("meta"):
        assert (
            build_network(
                replace(
                    make_model_card(ArchitectureConfig(name)),
                    settings=ArchitectureConfig(name).create_settings(spacing),
                )
            ).margin
            <= 512
        )
