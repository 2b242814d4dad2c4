"""The choice of a model's predictor, and the predictors of a job, which are created once per process."""

from __future__ import annotations

import uuid
from collections.abc import Sequence
from threading import Lock
from typing import Any

from ...core.model_card import ModelCard
from ...core.progress import Progress
from ...core.torch_support import has_torch, require_torch
from . import compiled_predictor
from .hardware import has_nvidia_driver, is_apple_silicon
from .model import NetworkModel
from .predictor import Predictor
from .sparse_unet_graph import SPARSE_UNET_NAME

_MAX_CACHED_JOBS = 4
_cache_lock = Lock()
_predictors_by_job: dict[uuid.UUID, list[Predictor]] = {}


def create_predictors(
    models: Sequence[NetworkModel], requested_device: str, mixed_precision: bool, progress: Progress
) -> list[Predictor]:
    """Load `models` on `requested_device`. torch is imported only for an accelerator, or another architecture."""
    if not may_use_accelerator(requested_device) and all(is_sparse_unet(model.card) for model in models):
        return list(map(compiled_predictor.CompiledPredictor, models))
    require_torch()
    from .devices import select_device
    from .torch_predictor import TorchPredictor

    device = select_device(requested_device, progress)
    return [
        compiled_predictor.CompiledPredictor(model)
        if device.type == "cpu" and is_sparse_unet(model.card)
        else TorchPredictor(model.card, model.create_network(device), mixed_precision)
        for model in models
    ]


def may_use_accelerator(requested_device: str) -> bool:
    """Return whether `requested_device` can mean an accelerator, without importing torch."""
    return requested_device in ("cuda", "apple") or (
        requested_device == "auto" and has_torch() and (is_apple_silicon() or has_nvidia_driver())
    )


def get_array_shapes(card: ModelCard) -> dict[str, tuple[int, ...]]:
    """Validate the architecture of `card`, and return the shape of each array that its model must have."""
    if is_sparse_unet(card):
        return compiled_predictor.get_array_shapes(card)
    require_torch()
    from . import torch_predictor

    return torch_predictor.get_array_shapes(card)


def is_sparse_unet(card: ModelCard) -> bool:
    return card.settings["architecture"] == SPARSE_UNET_NAME


class PredictorSet:
    """The predictors of one job.

    Pickling sends only the models. All copies in a Dask worker process share predictors that it creates on first use.
    """

    def __init__(
        self, models: Sequence[NetworkModel], requested_device: str, mixed_precision: bool, progress: Progress
    ) -> None:
        self._arguments, self._job_id = (models, requested_device, mixed_precision), uuid.uuid4()
        self._predictors: list[Predictor] | None = create_predictors(*self._arguments, progress)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_predictors": None}

    def get_predictors(self) -> list[Predictor]:
        if self._predictors is not None:
            return self._predictors
        with _cache_lock:
            if self._job_id not in _predictors_by_job:
                if len(_predictors_by_job) == _MAX_CACHED_JOBS:
                    del _predictors_by_job[next(iter(_predictors_by_job))]
                _predictors_by_job[self._job_id] = create_predictors(*self._arguments, Progress())
            return _predictors_by_job[self._job_id]
