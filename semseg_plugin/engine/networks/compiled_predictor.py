"""Inference of `sparse-unet` on the CPU with compiled kernels. It needs no torch, and is faster."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...core.model_card import ModelCard, require_valid
from ...core.progress import Progress
from ..geometry.convolution import Taps, convolve_dense, convolve_sparse
from ..geometry.parallel import kernel, map_in_threads, run_in_slices
from .model import NetworkModel
from .point_table import count_radiometry_channels
from .predictor import Predictor
from .sparse_unet_graph import SPARSE_UNET_VERSION, SparseUNetGraph
from .voxel_hierarchy import GEOMETRY_CHANNELS, build_voxel_hierarchy

_CHUNK_SLICES = 8192  # few enough for the activations of the last layers to stay in the CPU cache
_BATCH_NORM_EPSILON = 1e-5  # torch's default
_BATCH_NORM_ARRAYS = ("weight", "bias", "running_mean", "running_var")


class CompiledPredictor(Predictor):
    def __init__(self, model: NetworkModel) -> None:
        self._graph = SparseUNetGraph.from_settings(model.card.settings["network"])
        super().__init__(model.card, self._graph.margin)
        arrays = {name: array.astype(np.float32) for name, array in model.arrays.items()}
        self._layers = {name: _fold_layer(arrays, name) for name in self._graph.layer_shapes}
        self._head = np.ascontiguousarray(arrays["head.weight"].T), arrays["head.bias"]
        self._radiometry_weight = arrays.get("radiometry.weight")

    def _predict_table(
        self, table: np.ndarray, core_count: int, progress: Progress, explain: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        graph, operations = self._graph, _CompiledOperations(self._layers, progress)
        hierarchy = build_voxel_hierarchy(table, [len(table)], graph.voxel_size, len(graph.widths))
        inputs, parents = hierarchy.features, hierarchy.levels[0].parents
        if self._radiometry_weight is not None:
            inputs += hierarchy.radiometry @ self._radiometry_weight.T
        voxel_features = graph.compute_voxel_features(operations, inputs, hierarchy.levels)
        rows, unit_indices = _select_core_slices(hierarchy.slice_indices[:core_count], len(inputs))
        probabilities = np.empty((len(rows), len(self.card.classes)), np.float32)
        silent_operations = _CompiledOperations(self._layers, Progress())

        def classify_chunk(start: int) -> None:
            chunk = rows[start : start + _CHUNK_SLICES]
            context = voxel_features.take(parents.take(chunk), axis=0)
            progress.raise_if_cancelled()
            features = graph.compute_slice_features(silent_operations, inputs.take(chunk, axis=0), context)
            logits = convolve_dense(features, Taps.create_pointwise(len(chunk)), *self._head, relu=False)
            _compute_softmax(logits, probabilities[start : start + _CHUNK_SLICES])

        map_in_threads(classify_chunk, range(0, len(rows), _CHUNK_SLICES))
        return probabilities, unit_indices


@dataclass
class _CompiledOperations:
    """`SparseOperations` on numpy arrays. `layers` has the weight and bias of each convolution."""

    layers: Mapping[str, tuple[np.ndarray, np.ndarray]]
    progress: Progress
    finished_layer_count: int = 0

    def convolve(
        self, name: str, features: np.ndarray, kernel_map: np.ndarray | None = None, skip: np.ndarray | None = None
    ) -> np.ndarray:
        self.progress.advance(self.finished_layer_count / len(self.layers))
        self.finished_layer_count += 1
        return convolve_sparse(features, kernel_map, *self.layers[name], skip)

    def add_parent_features(self, parent_features: np.ndarray, parents: np.ndarray, skip: np.ndarray) -> np.ndarray:
        run_in_slices(_add_rows, len(skip), parent_features, parents, skip)
        return skip


def get_array_shapes(card: ModelCard) -> dict[str, tuple[int, ...]]:
    """Validate the architecture of `card`, and return the shape of each array that its model must have."""
    graph, class_count = SparseUNetGraph.from_settings(card.settings["network"]), len(card.classes)
    require_valid(card.settings["version"] == SPARSE_UNET_VERSION and graph.margin <= 512, "architecture")
    shapes: dict[str, tuple[int, ...]] = {"head.weight": (class_count, graph.widths[0]), "head.bias": (class_count,)}
    if card.attributes:
        shapes["radiometry.weight"] = GEOMETRY_CHANNELS, count_radiometry_channels(card.attributes)
    for name, (kernel_volume, in_channels, out_channels) in graph.layer_shapes.items():
        shapes[f"{name}.linear.weight"] = out_channels, kernel_volume * in_channels
        shapes[f"{name}.norm.num_batches_tracked"] = ()
        shapes |= {f"{name}.norm.{key}": (out_channels,) for key in _BATCH_NORM_ARRAYS}
    return shapes


def _fold_layer(arrays: Mapping[str, np.ndarray], name: str) -> tuple[np.ndarray, np.ndarray]:
    """Return the (taps * channels, width) weight and the bias of the layer `name`, with its batch normalisation."""
    gain, bias, mean, variance = (arrays[f"{name}.norm.{key}"] for key in _BATCH_NORM_ARRAYS)
    scale = gain / np.sqrt(variance + _BATCH_NORM_EPSILON)
    return np.ascontiguousarray(arrays[f"{name}.linear.weight"].T * scale), bias - mean * scale


@kernel
def _select_core_slices(slice_indices: np.ndarray, slice_count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the sorted distinct `slice_indices`, and the position of each of `slice_indices` among them."""
    positions, rows, count = np.zeros(slice_count, np.int32), np.empty(slice_count, np.int32), 0
    for index in slice_indices:
        positions[index] = 1
    for index in range(slice_count):
        is_selected = positions[index]
        positions[index], rows[count] = count, index
        count += is_selected
    unit_indices = np.empty_like(slice_indices)
    for i, index in enumerate(slice_indices):
        unit_indices[i] = positions[index]
    return rows[:count], unit_indices


@kernel
def _add_rows(start: int, stop: int, values: np.ndarray, rows: np.ndarray, totals: np.ndarray) -> None:
    for i in range(start, stop):
        source, target = values[rows[i]], totals[i]
        for channel in range(len(target)):
            target[channel] += source[channel]


@kernel
def _compute_softmax(logits: np.ndarray, probabilities: np.ndarray) -> None:
    for i in range(len(probabilities)):
        max_logit, total = logits[i, 0], np.float32(0)
        for k in range(probabilities.shape[1]):
            max_logit = max(max_logit, logits[i, k])
        for k in range(probabilities.shape[1]):
            probabilities[i, k] = np.exp(logits[i, k] - max_logit)
            total += probabilities[i, k]
        for k in range(probabilities.shape[1]):
            probabilities[i, k] /= total
