"""Train the bundled street network on generated scans.

python models/recipes/street.py --start models/airborne-network.safetensors --output models/street-network.safetensors
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from network import SETTINGS, train_network
from streaming import DEVICE, ExampleStream

from semseg_plugin.core.bundled_models import STREET_CLASS_NAMES
from semseg_plugin.core.class_schemes import ASPRS, PointClass
from semseg_plugin.core.model_card import ModelCard
from semseg_plugin.core.progress import Progress
from semseg_plugin.engine.geometry.grouping import group_keys
from semseg_plugin.engine.geometry.point_cloud import PointCloud
from semseg_plugin.engine.geometry.voxels import compute_voxel_keys
from semseg_plugin.engine.io.model_file import save_model
from semseg_plugin.engine.networks.architectures.sparse_unet import SparseUNet
from semseg_plugin.engine.networks.model import NetworkModel, build_network
from semseg_plugin.engine.processors.network import load_network_model
from semseg_plugin.engine.synthetic.scanner import VEGETATION_BANDS
from semseg_plugin.engine.synthetic.street import generate_street_scan, generate_street_scene
from semseg_plugin.engine.terrain.existing_ground import ExistingGroundFilter
from semseg_plugin.engine.terrain.filters import serialize_filter
from semseg_plugin.engine.terrain.ground_filter import compute_terrain
from semseg_plugin.engine.terrain.street import StreetGroundFilter

VOXEL = 0.25
CLASSES = (
    *map(ASPRS.get_class, (1, 2, 5, 6, 7, 14)),
    PointClass(15, "Pole", ASPRS.get_class(15).colour),
    ASPRS.get_class(18),
    PointClass(64, STREET_CLASS_NAMES[64], "#3cb4c8"),
    PointClass(65, STREET_CLASS_NAMES[65], "#a06e96"),
)
SLICE_POINTS = (2, 4, 10, 10, 10)
"""Choices for the mean number of points kept in a dense voxel slice. The network's count feature saturates at 8."""
PIECE_POINTS, MIN_PIECE_LENGTH = 12_000, 11.0
RETURN_CHANNELS = slice(4, 7)
"""The network's input channels that come from return numbers."""


def generate_scan(rng: np.random.Generator) -> PointCloud:
    """Return a random scan, with a smooth warp so that no wall is perfectly planar."""
    is_mobile = rng.random() < 0.75
    points = generate_street_scan(
        generate_street_scene(int(rng.integers(2**31))), is_mobile, 300_000 if is_mobile else 600_000
    )
    for wavelength in (2.5, 12):
        rates, phases = rng.normal(0, 4 / wavelength, (3, 3)), rng.uniform(0, 7, 3)
        amplitudes = wavelength * rng.uniform(0, 0.015) * np.array([1, 1, 0.4])
        points.xyz[:] += np.sin(points.xyz @ np.float32(rates) + np.float32(phases)) * np.float32(amplitudes)
    return points


def create_example(rng: np.random.Generator) -> np.ndarray:
    """Return an example for `train_network`. Its pieces are sections of one side of the road."""
    points = generate_scan(rng)
    # A user's existing ground is the terrain where there is some, so the network must know both kinds.
    ground_filter = ExistingGroundFilter(cell=0.5) if rng.random() < 0.15 else StreetGroundFilter()
    terrain = compute_terrain(ground_filter, points)
    slices, _ = group_keys(compute_voxel_keys(points.xyz, points.origin, VOXEL, VOXEL / 4))
    points = points[rng.random(len(points)) * np.bincount(slices)[slices] < rng.choice(SLICE_POINTS)]
    x, is_left = points.xyz[:, 0] - points.xyz[:, 0].min(), points.xyz[:, 1] > 0
    length = 2 * np.ptp(np.quantile(x, (0.25, 0.75))) * PIECE_POINTS / max(is_left.sum(), (~is_left).sum())
    pieces = 2 * ((x + rng.uniform(0, length)) // max(length, MIN_PIECE_LENGTH)) + is_left
    labels = 1 << np.searchsorted([entry.code for entry in CLASSES], points.classification)
    columns = [points.xyz, terrain.compute_heights(points), np.zeros((len(points), 3)), labels, pieces]
    return np.column_stack(columns).astype(np.float32)[np.argsort(pieces, kind="stable")]


def create_card() -> ModelCard:
    return ModelCard(
        "network",
        {"architecture": "sparse-unet", "version": SparseUNet.VERSION, "network": {**SETTINGS, "voxel": VOXEL}},
        CLASSES,
        terrain=serialize_filter(StreetGroundFilter()),
        bands=VEGETATION_BANDS,
    )


def export_arrays(card: ModelCard, network: SparseUNet) -> dict[str, np.ndarray]:
    """Return float16 weights that ignore return numbers, which the generated scans do not have."""
    for layer in (network.down[0], network.slices):
        weight = layer.linear.weight.data
        weight.view(len(weight), -1, network.slices.linear.in_features)[:, :, RETURN_CHANNELS] = 0
    arrays = NetworkModel.from_network(card, network).arrays
    return {name: array.astype(np.float16) if array.ndim > 1 else array for name, array in arrays.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--start", type=Path, required=True, help="the airborne network, or a street network")
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--seconds", type=float, default=1800)
    parser.add_argument("--learning-rate", type=float, default=0.004)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    torch.manual_seed(arguments.seed)
    stream, card = ExampleStream(create_example, arguments.seed * 1_000_000, reuse_factor=2), create_card()
    network, start = build_network(card), load_network_model(arguments.start)
    rows = {entry.code: row for row, entry in enumerate(start.card.classes)}
    start.transfer_weights(network, np.array([rows.get(entry.code, rows[1]) for entry in CLASSES]))
    for layer in network.modules():
        if isinstance(layer, torch.nn.BatchNorm1d):
            layer.momentum = 0.02  # a batch has few scenes, so its statistics vary
    train_network(network.to(DEVICE).train(), stream, arguments.learning_rate, arguments.seconds)
    save_model(arguments.output, card, export_arrays(card, network), Progress())


if __name__ == "__main__":
    main()
