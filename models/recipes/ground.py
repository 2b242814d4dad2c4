"""Train the two U-Nets of the automatic ground filter.

python models/recipes/ground.py --data DIR --output models/ground-3.safetensors
"""

import argparse
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from raster_network import RasterNetwork
from safetensors.numpy import save_file
from scene_table import BRIDGE, OBJECT, SURFACE, WATER, is_surface, to_point_cloud
from scenes import TERRAIN_SCENES, create_scene
from streaming import DEVICE, ExampleStream, LossLog, Optimizer, capture_graph
from surveys import Survey, read_surveys
from torch.nn.functional import binary_cross_entropy_with_logits, smooth_l1_loss, softplus

from semseg_plugin.engine.terrain.auto import (
    GROUND_OUTPUT,
    SEGMENT_REJECTION,
    AutoGroundFilter,
    compute_network_input,
    create_cell_candidates,
)
from semseg_plugin.engine.terrain.cell_features import CELL_SIZE, CellCandidates, encode_heights
from semseg_plugin.engine.terrain.ground_surface import GroundSurface, compute_surface_distance
from semseg_plugin.engine.terrain.thinning import select_cell_minima
from semseg_plugin.engine.terrain.tolerance_network import OUTPUT_SCALE
from semseg_plugin.engine.terrain.unet import UNetWeights, predict_cells
from semseg_plugin.engine.terrain.weights import load_networks

CELL_WIDTHS, TOLERANCE_WIDTHS = (24, 40, 64, 96, 96), (16, 24, 32)
UNKNOWN, NEGATIVE, POSITIVE = range(3)
SAMPLE_COUNT = 4
"""Random points of each cell on which the tolerances are scored."""
NO_OFFSET = -128
COMPUTE_DTYPE = torch.bfloat16 if DEVICE.type == "cuda" else torch.float32
POOL_BYTES, BATCH_SIZE, LEARNING_RATE = (24e9, 24, 0.004) if DEVICE.type == "cuda" else (4e9, 6, 0.002)


def get_ground_targets(labels: np.ndarray) -> np.ndarray:
    return np.select([labels == 0, labels & OBJECT == 0, labels & SURFACE == 0], [UNKNOWN, POSITIVE, NEGATIVE])


def get_class_targets(labels: np.ndarray, label: int) -> np.ndarray:
    return np.select([labels == 0, labels == label, labels & label == 0], [UNKNOWN, POSITIVE, NEGATIVE])


def create_cell_example(surveys: Sequence[Survey], rng: np.random.Generator) -> np.ndarray:
    """The targets are whether each cell's lowest point is ground or water, and whether the cell holds a deck."""
    points = to_point_cloud(create_scene(surveys, TERRAIN_SCENES, rng))
    candidates, low_quantile = create_cell_candidates(points[AutoGroundFilter().select_candidates(points)])
    lowest, central = candidates.lowest.classification, candidates.central.classification
    deck = np.where(central == BRIDGE, POSITIVE, get_class_targets(lowest, BRIDGE))
    targets = [get_ground_targets(lowest), get_class_targets(lowest, WATER), deck]
    features = candidates.mask.rasterise_values(compute_network_input(candidates, low_quantile))
    return cut_crops(features, list(map(candidates.rasterise_values, targets)), 128, rng)


def create_tolerance_example(surveys: Sequence[Survey], weights: UNetWeights, rng: np.random.Generator) -> np.ndarray:
    """The targets are the labels and heights of a few points of each cell, and the offset of the mean ground."""
    points = to_point_cloud(create_scene(surveys, TERRAIN_SCENES, rng))
    candidates, low_quantile = create_cell_candidates(points[AutoGroundFilter().select_candidates(points)])
    grid, features = candidates.grid, compute_network_input(candidates, low_quantile)
    logits = predict_cells(weights, candidates.mask, features)[GROUND_OUTPUT]
    surface = GroundSurface.from_candidates(candidates, SEGMENT_REJECTION.adjust_logits(candidates, logits))
    samples = [
        points[select_cell_minima(points, CELL_SIZE, rng.random(len(points), np.float32))] for _ in range(SAMPLE_COUNT)
    ]
    ground = points[is_surface(points.classification)]
    cells, residuals = grid.get_cell_indices(ground), ground.xyz[:, 2] - grid.interpolate(surface.elevation, ground)
    counts, sums = (np.bincount(cells, values, surface.logits.size).reshape(grid.shape) for values in (None, residuals))
    targets = [
        *(candidates.rasterise_values(get_ground_targets(sample.classification)) for sample in samples),
        *(
            encode_heights(candidates.rasterise_values(compute_surface_distance(grid, surface.elevation, sample)))
            for sample in samples
        ),
        np.where((counts > 0) & (surface.logits > 0), encode_heights(sums / np.maximum(counts, 1)), NO_OFFSET),
        candidates.rasterise_values(get_ground_targets(candidates.lowest.classification)),
        get_cell_weights(candidates, counts),
    ]
    features = surface.compute_surface_features(candidates, features)
    return cut_crops(candidates.mask.rasterise_values(features), targets, 64, rng)


def get_cell_weights(candidates: CellCandidates, ground_counts: np.ndarray) -> np.ndarray:
    """Return 1 to 8 for each cell: a cliff face holds many times the usual number of ground points."""
    usual_count = np.percentile(ground_counts.take(candidates.cells), 80) + 1
    return np.clip(ground_counts // usual_count, 1, 8)


def cut_crops(features: np.ndarray, targets: list[np.ndarray], side: int, rng: np.random.Generator) -> np.ndarray:
    """Return (crops, side, side, features + targets) int8 squares at random positions, about enough to cover it."""
    raster = np.concatenate([features, np.nan_to_num(np.stack(targets)).astype(np.int8)])
    raster = np.pad(raster, [(0, 0), *((0, max(side - length, 0)) for length in raster.shape[1:])])
    crop_count = int(np.clip(np.count_nonzero(raster[0]) / side**2, 1, 6)) + 1
    corners = rng.integers(0, np.array(raster.shape[1:]) - side + 1, (3 * crop_count, 2))
    crops = [raster[:, row : row + side, column : column + side] for row, column in corners]
    crops = [crop for crop in crops if np.count_nonzero(crop[0]) > 0.25 * side**2] or crops[:1]
    return np.ascontiguousarray(np.stack(crops[:crop_count]).transpose(0, 2, 3, 1))


def compute_binary_loss(logits: torch.Tensor, targets: torch.Tensor, weights: torch.Tensor | int = 1) -> torch.Tensor:
    errors = binary_cross_entropy_with_logits(logits, (targets == POSITIVE).float(), reduction="none")
    return average_by_crop(errors * weights, targets != UNKNOWN)


def average_by_crop(errors: torch.Tensor, is_scored: torch.Tensor) -> torch.Tensor:
    """Sparse crops weigh nearly as much as dense ones."""
    min_count = errors[0].numel() / 10
    return ((errors * is_scored).sum((1, 2, 3)) / (is_scored.sum((1, 2, 3)) + min_count)).mean()


def compute_cell_loss(logits: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """Water cells are rare and often empty, so each one counts three times."""
    (ground, water, deck), labels = logits.split(1, dim=-1), targets.split(1, dim=-1)
    return (
        compute_binary_loss(ground, labels[0])
        + 0.7 * compute_binary_loss(water, labels[1], 1 + 2 * (labels[1] == POSITIVE))
        + 0.5 * compute_binary_loss(deck, labels[2])
    )


def compute_tolerance_loss(outputs: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """The outputs are the lowest point's log odds (auxiliary), both tolerances, the offset, and their sharpness."""
    log_odds, above, below, offset, sharpness = outputs.split(1, dim=-1)
    labels, heights, true_offset, lowest, weights = targets.split((SAMPLE_COUNT, SAMPLE_COUNT, 1, 1, 1), dim=-1)
    heights = heights.float() / OUTPUT_SCALE
    logits = torch.minimum(above - heights, below + heights) * (1 + 4 * softplus(sharpness))
    offset_errors = smooth_l1_loss(offset, true_offset.float() / OUTPUT_SCALE, reduction="none", beta=0.1)
    return (
        0.3 * compute_binary_loss(log_odds, lowest)
        + compute_binary_loss(logits, labels, weights)
        + 0.1 * average_by_crop(offset_errors, (true_offset != NO_OFFSET) & (lowest == POSITIVE))
    )


def transform_crops(crops: torch.Tensor, symmetry: int) -> torch.Tensor:
    """Apply one of the eight symmetries of the square. Channels 1 to 4 point east, west, north and south."""
    east, west, north, south = (crops[..., channel] for channel in range(1, 5))
    east, west = (west, east) if symmetry & 1 else (east, west)
    north, south = (south, north) if symmetry & 2 else (north, south)
    directions = (north, south, east, west) if symmetry & 4 else (east, west, north, south)
    crops[..., 1:5] = torch.stack(directions, dim=-1)
    crops = crops.flip([dimension for dimension, bit in ((2, 1), (1, 2)) if symmetry & bit])
    return crops.transpose(1, 2) if symmetry & 4 else crops


def train_network(
    stream: ExampleStream,
    network: RasterNetwork,
    compute_loss: Callable[[torch.Tensor, torch.Tensor], torch.Tensor],
    batch_size: int,
    seconds: float,
) -> UNetWeights:
    """Train on random batches from a ring buffer of the stream's latest crops."""
    shape, scene_count, crop_count = stream.get_example(block=True).shape[1:], 0, 0
    pool = torch.empty((int(POOL_BYTES / shape.numel()), *shape), dtype=torch.int8, device=DEVICE)
    batch, loss = torch.zeros_like(pool[:batch_size]), torch.zeros((), device=DEVICE)
    optimizer = Optimizer(network, network.get_hidden_matrices(), weight_decay=0.06)

    def run_step() -> None:
        outputs = network(batch[..., : network.channel_count].to(COMPUTE_DTYPE))
        batch_loss = compute_loss(outputs, batch[..., network.channel_count :])
        batch_loss.backward()
        loss.copy_(batch_loss.detach())
        optimizer.step()

    replay_step, log = capture_graph(run_step), LossLog()
    for step in optimizer.schedule(LEARNING_RATE, seconds):
        while (crops := stream.get_example(block=crop_count < 4 * batch_size)) is not None:
            pool[torch.arange(crop_count, crop_count + len(crops), device=DEVICE) % len(pool)] = crops
            crop_count, scene_count = crop_count + len(crops), scene_count + 1
        batch.copy_(
            transform_crops(pool[torch.randint(min(crop_count, len(pool)), (batch_size,), device=DEVICE)], step % 8)
        )
        replay_step()
        log.add(loss, step, scene_count)
    stream.close()
    return network.export_weights()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the directory with manifest.csv and train/")
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--start", type=Path, help="weights to continue from")
    parser.add_argument("--hold-out", nargs="*", default=(), help="countries to leave out, such as br")
    parser.add_argument("--seconds", type=float, nargs=2, default=(200, 60), help="for each of the two networks")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    torch.manual_seed(arguments.seed)
    torch.backends.cudnn.benchmark = True
    surveys, first_seed = read_surveys(arguments.data, arguments.hold_out), arguments.seed * 1_000_000
    start = load_networks(arguments.start.absolute())[0] if arguments.start else {}

    stream = ExampleStream(partial(create_cell_example, surveys), first_seed)
    network = RasterNetwork(56, CELL_WIDTHS, 3, start.get("cells")).to(DEVICE)
    weights = {"cells": train_network(stream, network, compute_cell_loss, BATCH_SIZE, arguments.seconds[0])}

    stream = ExampleStream(partial(create_tolerance_example, surveys, weights["cells"]), stream.seed)
    network = RasterNetwork(71, TOLERANCE_WIDTHS, 5, start.get("tolerances")).to(DEVICE)
    weights["tolerances"] = train_network(stream, network, compute_tolerance_loss, 3 * BATCH_SIZE, arguments.seconds[1])

    tensors = {f"{role}.{name}": array.astype(np.float16) for role in weights for name, array in weights[role].items()}
    save_file(tensors, arguments.output, {"trained_on": " ".join(survey.name for survey in surveys)})


if __name__ == "__main__":
    main()
