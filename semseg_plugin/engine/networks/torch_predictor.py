"""Inference in torch, for any architecture on any device."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import Lock
from typing import Any

import numpy as np
import torch
from torch.overrides import TorchFunctionMode

from ...core.model_card import ModelCard, require_valid
from ...core.progress import Progress
from .architectures.sparse_unet import SparseUNet
from .devices import create_autocast, get_device_name
from .interface import NetworkInput, SegmentationNetwork
from .model import build_network
from .point_table import RADIOMETRY, count_radiometry_channels
from .predictor import Predictor
from .timing import measure_seconds_per_hectare
from .windows import WindowNetwork

_DEVICE_LOCK = Lock()  # one forward pass at a time bounds the device memory


class TorchPredictor(Predictor):
    def __init__(self, card: ModelCard, network: SegmentationNetwork, mixed_precision: bool = True) -> None:
        self._network, self._device, self._mixed_precision = network, network.head.weight.device, mixed_precision
        accelerator = "" if self._device.type == "cpu" else get_device_name(self._device)
        super().__init__(card, network.margin, accelerator, network.attributes)
        # A window network reports its own progress, per window.
        layers = [] if isinstance(network, WindowNetwork) else [item for item in network.modules() if _is_layer(item)]
        self._layer_progress = _LayerProgress(layers)

    def estimate_seconds_per_hectare(self) -> float:
        if not isinstance(self._network, WindowNetwork):
            return 0.0
        column_count = RADIOMETRY + count_radiometry_channels(self.card.attributes)
        with self._acquire_device(Progress()):
            return measure_seconds_per_hectare(self._network, column_count)

    def _predict_table(
        self, table: np.ndarray, core_count: int, progress: Progress, explain: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        if isinstance(self._network, SparseUNet):
            hierarchy = self._network.voxelise_table(table, [len(table)])  # while the device runs another block
            with self._acquire_device(progress):
                logits = self._network.compute_slice_logits(hierarchy)
                return _compute_probabilities(logits, []), hierarchy.slice_indices[:core_count]
        names, query_mask = [item.name for item in self.attributes if explain], np.arange(len(table)) < core_count
        with self._acquire_device(progress):
            points = torch.from_numpy(table).to(self._device)
            output = self._network(NetworkInput(points, (len(points),), None, query_mask, bool(names), progress))
            values = _compute_probabilities(output.logits, [output.attributes[name] for name in names])
            return values, output.unit_indices[:core_count].int().cpu().numpy()

    @contextmanager
    def _acquire_device(self, progress: Progress) -> Iterator[None]:
        with _DEVICE_LOCK, torch.inference_mode(), create_autocast(self._device, self._mixed_precision):
            self._layer_progress.reset(progress)
            yield


def _is_layer(module: torch.nn.Module) -> bool:
    return bool(list(module.children())) and not isinstance(module, (torch.nn.ModuleList, SegmentationNetwork))


def _compute_probabilities(logits: torch.Tensor, attributes: Sequence[torch.Tensor]) -> np.ndarray:
    values = logits.T.float().contiguous().softmax(dim=0)  # along the long axis, where it is vectorised
    return torch.cat([values.T, *(column[:, None] for column in attributes)], dim=1).cpu().numpy()


class _LayerProgress:
    """Reports progress and checks for cancellation after each of `layers`, since a forward pass can take seconds."""

    def __init__(self, layers: Sequence[torch.nn.Module]) -> None:
        self._layer_count = len(layers)
        self.reset(Progress())
        for layer in layers:
            layer.register_forward_hook(self._report_layer)

    def reset(self, progress: Progress) -> None:
        self._progress, self._finished_layer_ids = progress, set[int]()

    def _report_layer(self, layer: torch.nn.Module, *_: object) -> None:
        self._finished_layer_ids.add(id(layer))
        self._progress.advance(len(self._finished_layer_ids) / self._layer_count)


class _Uninitialised(TorchFunctionMode):
    """Skips weight initialisation, for which the meta device imports sympy, taking 0.3 s."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        return None if getattr(func, "__module__", "") == "torch.nn.init" else func(*args, **kwargs or {})


def get_array_shapes(card: ModelCard) -> dict[str, tuple[int, ...]]:
    """Validate the architecture of `card`, and return the shape of each array that its model must have."""
    try:
        with torch.device("meta"), _Uninitialised():  # an invalid card must not cause an allocation
            network = build_network(card)
    except RuntimeError as error:
        raise ValueError(error) from error
    require_valid(card.settings["version"] == network.VERSION and 0 <= network.margin <= 512, "architecture")
    return {name: tuple(value.shape) for name, value in network.state_dict().items()}
