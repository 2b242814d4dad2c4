"""The point-based fully convolutional network for ground, with its confidence branch (Jiang et al. 2022, II-A)."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from ....core.model_card import require_valid
from ...geometry.attributes import PointAttribute
from ..interface import OptimizerConfig
from ..layers import SpatialTransformer, concatenate_features, create_mlp
from ..point_operations import max_pool
from ..samples import PointSample, SampleNetwork, Segmentation, get_scaled_sampling
from ..settings_reader import SettingsReader, check_memory_limit

CERTAINTY_ATTRIBUTE = PointAttribute("GroundCertainty", "the network's own, 0 to 1")
SCALED_SETTINGS = {"aligning": [16, 32], "first_stack": [16, 32, 32, 64], "second_stack": [64, 32]}
PUBLISHED_SETTINGS = {
    "aligning": [64, 128, 1024],
    "first_stack": [64, 128, 128, 128, 512, 1024, 2048],
    "second_stack": [2048, 1024, 256, 128],
}
_CONFIDENCE_LOSS_WEIGHT = 0.3


def get_published_sampling(spacing: float) -> dict[str, Any]:
    """Return the sampling settings of section II-F for DALES: 4,096 points per 20 m window."""
    window = {"paper": True, "spacing": spacing, "core": 16, "context": 2}
    return {**window, "points": 4096, "predicted_points": 4096, "hints": False, "stretch": 1}


def apply_published_config(optimizer_config: OptimizerConfig) -> OptimizerConfig:
    return replace(
        optimizer_config, optimizer="adam", learning_rate=0.005, weight_decay=0.0, crops_per_batch=8, schedule="steps"
    )


def interpolate_with_targets(logits: Tensor, confidence: Tensor, allowed: Tensor) -> tuple[Tensor, Tensor]:
    """Compute equation 2: log(lambda p + (1 - lambda) t) for the focal loss, and the confidence loss -log(lambda).

    `confidence` is the logit of lambda, p the predicted probabilities and t the reference label.
    """
    labelled, weight = allowed.sum(dim=-1) == 1, confidence.float().sigmoid()[..., None]
    blended = weight * logits.float().softmax(dim=-1) + (1 - weight) * allowed / allowed.sum(
        dim=-1, keepdim=True
    ).clamp(min=1)
    confidence_loss = -(nn.functional.logsigmoid(confidence.float()) * labelled).sum() / labelled.sum().clamp(min=1)
    return (blended + 1e-9).log(), _CONFIDENCE_LOSS_WEIGHT * confidence_loss


class PointFCN(nn.Module):
    """The classifier without its last layer. With the published widths, the second stack has 6,080 input channels."""

    def __init__(self, validator: SettingsReader, in_channels: int, point_count: int) -> None:
        super().__init__()
        transform_widths, first_widths, second_widths = (
            validator.get_int_list(name, minimum=4) for name in SCALED_SETTINGS
        )
        check_memory_limit(point_count * max(sum(first_widths) + first_widths[-1], *second_widths, *transform_widths))
        self.align, self.first_stack = SpatialTransformer(3, transform_widths), create_mlp(in_channels, first_widths)
        self.second_stack, self.outputs = (
            create_mlp(sum(first_widths) + first_widths[-1], second_widths),
            second_widths[-1],
        )
        self.confidence = nn.Linear(self.outputs, 1)

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """Return (samples, n, outputs) features and (samples, n) confidence logits."""
        xyz = features[..., :3] - features[..., :3].mean(dim=1, keepdim=True)
        layers = [concatenate_features(xyz @ self.align(xyz), features[..., 3:])]
        for layer in self.first_stack:
            layers.append(layer(layers[-1]))
        features = self.second_stack(concatenate_features(*layers[1:], max_pool(layers[-1])[:, None]))
        return features, self.confidence(features)[..., 0]


class GroundFCN(SampleNetwork):
    PAPER_ATTRIBUTES: ClassVar[tuple[str, ...]] = ()
    IS_GROUND_ONLY: ClassVar[bool] = True

    def __init__(self, settings: dict[str, Any], class_count: int, radiometry_channels: int) -> None:
        super().__init__(settings, class_count, radiometry_channels)
        require_valid(class_count == 2, "classes")
        self.fcn = PointFCN(self.settings_reader, self.inputs, self.points)
        self.head = nn.Linear(self.fcn.outputs, class_count)

    @classmethod
    def get_scaled_settings(cls, spacing: float) -> dict[str, Any]:
        return {**get_scaled_sampling(spacing), **SCALED_SETTINGS}

    @classmethod
    def get_paper_settings(cls, spacing: float) -> dict[str, Any]:
        return {**get_published_sampling(spacing), **PUBLISHED_SETTINGS}

    @property
    def attributes(self) -> tuple[PointAttribute, ...]:
        return (CERTAINTY_ATTRIBUTE,)

    def adapt_optimizer_config(self, optimizer_config: OptimizerConfig) -> OptimizerConfig:
        return replace(super().adapt_optimizer_config(optimizer_config), loss="focal")

    def apply_published_config(self, optimizer_config: OptimizerConfig) -> OptimizerConfig:
        return apply_published_config(optimizer_config)

    def segment_sample(self, sample: PointSample) -> Segmentation:
        features, confidence = self.fcn(sample.features)
        if sample.allowed_classes is not None:
            return Segmentation(*interpolate_with_targets(self.head(features), confidence, sample.allowed_classes))
        attributes = {CERTAINTY_ATTRIBUTE.name: torch.sigmoid(confidence.float())} if sample.explain else {}
        return Segmentation(self.head(features), attributes=attributes)


NETWORK = GroundFCN
