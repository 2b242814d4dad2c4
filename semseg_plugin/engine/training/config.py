"""Everything that a network training run depends on."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...core.bundled_models import MODEL_DIRECTORY
from ...core.class_schemes import ASPRS, ClassScheme, LabelMapping
from ...core.source import PointCloudSource, get_file_fingerprint
from ..networks.interface import OptimizerConfig
from .augmentation import Augmentation
from .network_preparation import ArchitectureConfig

_FINE_TUNING_RATE_FACTOR = 0.2


@dataclass(frozen=True, kw_only=True)
class TrainingConfig:
    """The data, model and hyperparameters of a run.

    Attributes:
        validation: The validation cloud. If None, squares of `sources` are held out.
        class_names: Names that replace those of `scheme`, by code.
        attributes: The requested inputs, of "intensity" and "colour".
        architecture: Ignored in fine-tuning, where the base model determines it.
        base_model_path: The model to fine-tune, or None to train from scratch.
        minutes: The budget, unless `epochs` is given.
        patience: Training stops after this many epochs without a better validation score.
        loss, schedule, learning_rate, batch_size: If None, the architecture's default.
    """

    sources: tuple[PointCloudSource, ...]
    validation: PointCloudSource | None = None
    labels: LabelMapping = field(default_factory=LabelMapping)
    scheme: ClassScheme = ASPRS
    class_names: Mapping[int, str] = field(default_factory=dict)
    attributes: tuple[str, ...] = ()
    architecture: ArchitectureConfig = field(default_factory=ArchitectureConfig)
    base_model_path: Path | None = None
    augmentation: Augmentation
    minutes: float
    epochs: int | None = None
    patience: int
    seed: int = 0
    loss: str | None = None
    schedule: str | None = None
    learning_rate: float | None = None
    batch_size: int | None = None

    @property
    def clouds(self) -> list[PointCloudSource]:
        """`sources`, followed by any validation cloud."""
        return [*self.sources, *filter(None, [self.validation])]

    def apply_overrides(self, defaults: OptimizerConfig) -> OptimizerConfig:
        """Return the architecture's `defaults` with the overrides of this run."""
        default_rate = defaults.learning_rate * (_FINE_TUNING_RATE_FACTOR if self.base_model_path else 1)
        crop_count = self.batch_size or defaults.crops_per_batch
        batch_points = defaults.batch_points * crop_count // defaults.crops_per_batch
        if self.batch_size and not defaults.uses_windows:
            batch_points = defaults.crop_points * crop_count
        return replace(
            defaults,
            crops_per_batch=crop_count,
            batch_points=batch_points,
            has_fixed_batch_size=bool(self.batch_size),
            loss=self.loss or defaults.loss,
            schedule=self.schedule or defaults.schedule,
            learning_rate=self.learning_rate or default_rate,
        )

    def compute_fingerprint(self) -> str:
        """Return a digest of these settings, of the files that they name, and of the bundled terrain models."""
        paths = [
            *(Path(source.location) for source in self.clouds),
            *filter(None, [self.base_model_path]),
            *sorted(MODEL_DIRECTORY.glob("*.safetensors")),
        ]
        file_fingerprints = [get_file_fingerprint(path) for path in paths if os.path.isfile(path)]
        return hashlib.sha256(repr([self, file_fingerprints]).encode()).hexdigest()
