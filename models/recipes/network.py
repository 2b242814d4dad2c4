"""Train the bundled airborne network.

python models/recipes/network.py --data DIR --output models/airborne-network.safetensors
"""

import argparse
from collections import deque
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from scene_table import CLASS_CODES, LABEL, X, Y, measure_true_heights, to_point_cloud
from scenes import MIN_POINT_COUNT, POINT_SCENES, create_scene
from streaming import DEVICE, ExampleStream, LossLog, Optimizer, capture_graph
from surveys import Survey, describe_surveys, read_surveys

from semseg_plugin.core.class_schemes import ASPRS
from semseg_plugin.core.model_card import ModelCard
from semseg_plugin.core.progress import Progress
from semseg_plugin.engine.io.model_file import save_model
from semseg_plugin.engine.networks.architectures.sparse_unet import SparseUNet
from semseg_plugin.engine.networks.devices import create_autocast
from semseg_plugin.engine.networks.interface import NetworkInput
from semseg_plugin.engine.networks.losses import compute_segmentation_loss
from semseg_plugin.engine.networks.model import NetworkModel, build_network
from semseg_plugin.engine.processors.network import load_network_model
from semseg_plugin.engine.synthetic.scanner import VEGETATION_BANDS
from semseg_plugin.engine.terrain.auto import AutoGroundFilter
from semseg_plugin.engine.terrain.filters import serialize_filter
from semseg_plugin.engine.terrain.ground_filter import compute_terrain

SETTINGS = {"voxel": 0.5, "widths": [32, 48, 80, 128, 160], "down": [1, 2, 2, 3, 2], "up": [1, 1, 2, 2]}
BATCH_POINTS = 600_000 if DEVICE.type == "cuda" else 60_000
POOL_PIECES = 6000 if DEVICE.type == "cuda" else 2500
TERRAIN_WEIGHT = 1.0


def to_inputs(table: np.ndarray, heights: np.ndarray) -> np.ndarray:
    number, count = table[:, 4], table[:, 5]
    columns = [table[:, :3], np.nan_to_num(heights), number > 0, number < count, number > 1]
    return np.column_stack(columns).astype(np.float32)


def create_example(surveys: Sequence[Survey], rng: np.random.Generator) -> np.ndarray:
    """Return (n, inputs + 2) float32: the network's inputs, the label, and the scene's quadrant, in rising order."""
    table = create_scene(surveys, POINT_SCENES, rng)
    points = to_point_cloud(table)
    # A user's existing ground is the terrain where there is some, so the network must know both kinds.
    heights = (
        measure_true_heights(table)
        if rng.random() < 0.25
        else compute_terrain(AutoGroundFilter(), points).compute_heights(points)
    )
    quadrants = np.zeros(len(table), np.uint8)
    if len(table) > 70_000:
        quadrants += (table[:, X] > np.median(table[::16, X])) + np.uint8(2) * (table[:, Y] > np.median(table[::16, Y]))
    example = np.column_stack([to_inputs(table, heights), table[:, LABEL], quadrants])
    return example[np.argsort(quadrants, kind="stable")]


def create_batch(pool: Sequence[torch.Tensor], class_count: int, rng: np.random.Generator) -> NetworkInput:
    """Concatenate random pieces, each with its own rotation, reflection and offset from the voxel grid."""
    pieces = []
    while sum(map(len, pieces)) < BATCH_POINTS and len(pieces) < 32:
        pieces.append(pool[rng.integers(len(pool))])
    table, sizes = torch.cat(pieces), tuple(map(len, pieces))
    angles, count = rng.uniform(0, 2 * np.pi, len(sizes)), len(sizes)
    scales = np.exp(rng.uniform(-0.06, 0.06, count))
    rows = [
        np.cos(angles) * scales,
        np.sin(angles) * scales,
        rng.choice([-1, 1], count),
        *rng.uniform(0, 16, (3, count)),
    ]
    transforms = torch.tensor(np.array(rows), dtype=torch.float32, device=DEVICE)
    repeats = torch.tensor(sizes, device=DEVICE)
    cosine, sine, mirror, *offsets = transforms.repeat_interleave(repeats, dim=1, output_size=len(table))
    x, y = table[:, X] * mirror, table[:, Y]
    table[:, :3] = torch.stack([cosine * x - sine * y, sine * x + cosine * y, table[:, 2]], dim=1) + torch.stack(
        offsets, dim=1
    )
    bits = torch.arange(class_count, device=DEVICE)[:, None]
    return NetworkInput(table[:, :-1], sizes, (table[:, -1].long() >> bits & 1).bool().T)


def train_network(network: SparseUNet, stream: ExampleStream, learning_rate: float, seconds: float) -> None:
    matrices = [
        parameter for parameter in network.parameters() if parameter.ndim > 1 and parameter is not network.head.weight
    ]
    optimizer, pool = Optimizer(network, matrices, weight_decay=0.08), deque(maxlen=POOL_PIECES)
    replay_optimizer, log, rng, scene_count = capture_graph(optimizer.step), LossLog(), np.random.default_rng(0), 0
    class_count = network.head.out_features
    for step in optimizer.schedule(learning_rate, seconds):
        while (example := stream.get_example(block=scene_count < 10)) is not None:
            pieces = example[:, :-1].split(torch.bincount(example[:, -1].long()).tolist())
            pool.extend(piece for piece in pieces if len(piece) >= MIN_POINT_COUNT // 4)
            scene_count += 1
            if scene_count >= max(10, 1.5 * step):
                break
        batch = create_batch(pool, class_count, rng)
        with create_autocast(DEVICE, training=True):
            output = network(batch)
        logits = output.logits.float().T.contiguous().gather(1, output.unit_indices.expand(class_count, -1))
        loss = compute_segmentation_loss("dice-cross-entropy", logits, batch.allowed_classes.T, torch.empty(0))
        loss.backward()
        replay_optimizer()
        log.add(loss, step, scene_count)
    stream.close()


def create_card(surveys: Sequence[Survey]) -> ModelCard:
    return ModelCard(
        "network",
        {"architecture": "sparse-unet", "version": SparseUNet.VERSION, "network": SETTINGS},
        tuple(map(ASPRS.get_class, CLASS_CODES)),
        terrain=serialize_filter(AutoGroundFilter()),
        trained_on=describe_surveys(surveys),
        bands=VEGETATION_BANDS,
        terrain_weight=TERRAIN_WEIGHT,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the directory with manifest.csv and train/")
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--start", type=Path, help="a model to continue from")
    parser.add_argument("--hold-out", nargs="*", default=(), help="countries to leave out, such as br")
    parser.add_argument("--seconds", type=float, default=420)
    parser.add_argument("--learning-rate", type=float, default=0.004)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    torch.manual_seed(arguments.seed)
    surveys = read_surveys(arguments.data, arguments.hold_out)
    stream = ExampleStream(partial(create_example, surveys), arguments.seed * 1_000_000)
    card = create_card(surveys)
    network = build_network(card)
    if arguments.start:
        load_network_model(arguments.start).transfer_weights(network, np.arange(len(CLASS_CODES)))
    train_network(network.to(DEVICE).train(), stream, arguments.learning_rate, arguments.seconds)
    arrays = NetworkModel.from_network(card, network).arrays
    arrays |= {name: array.astype(np.float16) for name, array in arrays.items() if array.ndim > 1}
    save_model(arguments.output, card, arrays, Progress())


if __name__ == "__main__":
    main()
