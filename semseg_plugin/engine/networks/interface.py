"""The inputs, outputs and base class of all architectures."""

from __future__ import annotations

from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, ClassVar

import numpy as np
import torch

from ...core.progress import Progress
from ..geometry.attributes import PointAttribute
from .architectures import ARCHITECTURES


@dataclass(frozen=True)
class NetworkInput:
    """A batch of crops, concatenated in `table`; `sizes` are their point counts.

    x and y are metres from a multiple of 256 m. In training, `allowed_classes` is the (n, classes) bool label set of
    each point. In inference, a network may skip the points outside the (n,) bool `query_mask`, and returns its
    attributes if `explain`.
    """

    table: torch.Tensor
    sizes: tuple[int, ...]
    allowed_classes: torch.Tensor | None = None
    query_mask: np.ndarray | None = None
    explain: bool = False
    progress: Progress = field(default_factory=Progress)


@dataclass(frozen=True)
class NetworkOutput:
    """(units, classes) logits, and the (n,) index of the unit, such as a voxel, that represents each point.

    `auxiliary_loss` is added to the training loss. `attributes` are (units,) values that can be written to the cloud. A
    network that is supervised on a subset of the points lists it in `supervised_indices`, which `unit_indices` then
    refers to.
    """

    logits: torch.Tensor
    unit_indices: torch.Tensor
    auxiliary_loss: torch.Tensor | float = 0.0
    attributes: dict[str, torch.Tensor] = field(default_factory=dict)
    supervised_indices: torch.Tensor | None = None


@dataclass(frozen=True)
class OptimizerConfig:
    """An architecture's default training hyperparameters.

    Attributes:
        crop_width_range: Minimum and maximum crop width in metres. Within it, a crop has about `crop_points` points.
        batch_points: A batch is complete at this point count, or at `crops_per_batch` crops.
        uses_windows: If true, every crop has the maximum width and every batch `crops_per_batch` crops. Validation
            squares have the minimum width, with context up to the maximum.
        has_fixed_batch_size: If true, every batch has `crops_per_batch` crops, however many points they have.
        timed_epochs: The number of epochs in a short run with a budget in minutes.
        validation_points: The approximate maximum point count of a validation pass.
    """

    crop_width_range: tuple[float, float]
    crop_points: int
    batch_points: int
    crops_per_batch: int = 8
    optimizer: str = "muon"
    learning_rate: float = 0.004
    weight_decay: float = 0.05
    loss: str = "dice-cross-entropy"
    schedule: str = "cosine"
    uses_windows: bool = False
    has_fixed_batch_size: bool = False
    timed_epochs: int = 12
    validation_points: int = 1_500_000


class SegmentationNetwork(torch.nn.Module):
    """An architecture, fully determined by the JSON `settings`, the class count and the radiometry channels.

    The last layer is `head`, with one row per class, so that fine-tuning can change the classes.

    Attributes:
        VARIANTS: The settings that each variant overrides.
        ATTRIBUTES: The required inputs, of "intensity" and "colour".
        PAPER_ATTRIBUTES: The inputs of the published settings, used if all clouds have them.
        IS_GROUND_ONLY: Whether the classes are always unclassified and ground, in that order.
        CLASS_LAYERS: The linear layers that have one row per class.
    """

    VERSION: ClassVar[int] = 1
    VARIANTS: ClassVar[dict[str, dict[str, Any]]] = {}
    ATTRIBUTES: ClassVar[tuple[str, ...]] = ()
    PAPER_ATTRIBUTES: ClassVar[tuple[str, ...]] = ()
    IS_GROUND_ONLY: ClassVar[bool] = False
    CLASS_LAYERS: ClassVar[tuple[str, ...]] = ("head",)
    head: torch.nn.Linear

    def __init__(self, settings: dict[str, Any], class_count: int, radiometry_channels: int) -> None:
        super().__init__()
        self.settings = settings

    @classmethod
    def get_scaled_settings(cls, spacing: float) -> dict[str, Any]:
        """Return the settings for a point spacing of `spacing` metres."""
        raise NotImplementedError

    @classmethod
    def get_paper_settings(cls, spacing: float) -> dict[str, Any] | None:
        """Return the published settings, or None if there are none."""
        return None

    @property
    def attributes(self) -> tuple[PointAttribute, ...]:
        """The per-point attributes that the network can output in addition to the class."""
        return ()

    @property
    def optimizer_config(self) -> OptimizerConfig:
        raise NotImplementedError

    @property
    def margin(self) -> float:
        """The horizontal radius of the receptive field, in metres along each axis."""
        raise NotImplementedError

    def forward(self, batch: NetworkInput) -> NetworkOutput:
        raise NotImplementedError


def get_architecture(name: str) -> type[SegmentationNetwork]:
    if name not in ARCHITECTURES:
        raise KeyError(name)
    return import_module(f".architectures.{name.replace('-', '_')}", __package__).NETWORK
