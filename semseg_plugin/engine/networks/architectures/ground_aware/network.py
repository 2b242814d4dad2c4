"""Figure 1: ground extraction, local features, global embedding, ground-aware attention and feature fusion."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from .....core.model_card import require_valid
from ...interface import OptimizerConfig
from ...layers import Dense, FeaturePropagation, concatenate_features
from ...losses import compute_segmentation_loss
from ...point_operations import max_pool
from ...samples import PointSample, SampleNetwork, Segmentation, get_scaled_sampling
from ...settings_reader import check_memory_limit
from .. import ground_fcn
from .attention import AttentionFusion, GroundAwareAttention
from .guidance import apply_scene_descriptor, compute_region_similarity_loss, compute_scene_loss
from .local import LocalRegions

_GROUND_HEIGHT = 0.15  # maximum height of a ground point above the terrain model, in metres
_SCENE_WEIGHT, _SIMILARITY_WEIGHT = 0.1, 0.1


class GroundAwareNetwork(SampleNetwork):
    """With `fcn`, the ground mask comes from an embedded ground-fcn, trained jointly on `ground_classes`."""

    PAPER_ATTRIBUTES: ClassVar[tuple[str, ...]] = ()
    CLASS_LAYERS: ClassVar[tuple[str, ...]] = ("head", "descriptor.2")
    VARIANTS: ClassVar[dict[str, dict[str, Any]]] = {
        **SampleNetwork.VARIANTS,
        "no-ground-attention": {"attention": False},
        "fcn-ground": {"fcn": True},
        "filter-ground": {"fcn": False},
    }

    def __init__(self, settings: dict[str, Any], class_count: int, radiometry_channels: int) -> None:
        super().__init__(settings, class_count, radiometry_channels)
        validator = self.settings_reader
        widths, neighbour_count = validator.get_int_list("widths", minimum=4), validator.get_int("members", 32)
        centres, decoder_widths = (
            validator.get_int_list("centres", len(widths), minimum=2),
            validator.get_int_list("up", len(widths)),
        )
        scene_width = validator.get_int("scene")
        affinity_width = validator.get_int("affinity", minimum=2)
        stride = validator.get_int("stride")
        first_fusion_width, second_fusion_width = validator.get_int_list("fused", 2)
        pair_sizes = (count * neighbour_count**2 * width for count, width in zip(centres, widths, strict=True))
        check_memory_limit(
            *pair_sizes,
            self.points**2 // stride,
            self.points
            * 3
            * max(*decoder_widths, scene_width, affinity_width, first_fusion_width, second_fusion_width),
        )
        encoded, combined_width = [self.inputs, *widths], decoder_widths[0] + scene_width
        self.regions = nn.ModuleList(map(LocalRegions, centres, [neighbour_count] * len(widths), encoded, widths))
        self.propagation = FeaturePropagation(encoded, decoder_widths, validator.get_int("depth", 4))
        self.embedding = Dense(widths[-1], scene_width)
        self.descriptor = nn.Sequential(
            nn.Linear(scene_width, scene_width), nn.ReLU(), nn.Linear(scene_width, class_count)
        )
        self.attention = (
            GroundAwareAttention(self.inputs, affinity_width, stride) if validator.get_bool("attention") else None
        )
        self.first_fusion = AttentionFusion(combined_width, affinity_width if self.attention else 0, first_fusion_width)
        self.second_fusion = AttentionFusion(first_fusion_width, combined_width, second_fusion_width)
        self.head = nn.Linear(second_fusion_width, class_count)
        self.fcn = (
            ground_fcn.PointFCN(validator, self.inputs, self.points)
            if self.attention and validator.get_bool("fcn")
            else None
        )
        if self.fcn:
            ground_mask = settings["ground_classes"]  # one flag per class, set by training
            require_valid(
                isinstance(ground_mask, list) and len(ground_mask) <= 256 and set(map(type, ground_mask)) <= {bool},
                "ground",
            )
            self.fcn_head = nn.Linear(self.fcn.outputs, 2)

    @classmethod
    def get_scaled_settings(cls, spacing: float) -> dict[str, Any]:
        return {
            **get_scaled_sampling(spacing),
            "centres": [512, 128, 32],
            "members": 8,
            "widths": [32, 64, 96],
            "up": [32, 48, 64],
            "depth": 1,
            "scene": 16,
            "attention": True,
            "affinity": 16,
            "stride": 128,
            "fused": [32, 32],
            "fcn": False,
            "ground_classes": [],
            **ground_fcn.SCALED_SETTINGS,
        }

    @classmethod
    def get_paper_settings(cls, spacing: float) -> dict[str, Any]:
        return {
            **ground_fcn.get_published_sampling(spacing),
            "centres": [1024, 256, 64, 16],
            "members": 16,
            "widths": [64, 128, 256, 512],
            "up": [128, 128, 256, 256],
            "depth": 2,
            "scene": 128,
            "attention": True,
            "affinity": 128,
            "stride": 4,
            "fused": [64, 128],
            "fcn": True,
            "ground_classes": [],
            **ground_fcn.PUBLISHED_SETTINGS,
        }

    def adapt_optimizer_config(self, optimizer_config: OptimizerConfig) -> OptimizerConfig:
        return replace(super().adapt_optimizer_config(optimizer_config), loss="class-balanced")

    def apply_published_config(self, optimizer_config: OptimizerConfig) -> OptimizerConfig:
        return ground_fcn.apply_published_config(optimizer_config)

    def predict_ground(self, sample: PointSample) -> tuple[Tensor, Tensor | float]:
        """Return the (samples, n) bool ground mask, which is independent of the labels, and the ground-fcn's loss."""
        if self.fcn is None:
            return sample.height < _GROUND_HEIGHT, 0.0
        features, confidence = self.fcn(sample.features)
        logits = self.fcn_head(features)
        if sample.allowed_classes is None:
            return logits[..., 1] > logits[..., 0], 0.0
        ground_mask = sample.allowed_classes.new_tensor(self.settings["ground_classes"])
        binary_labels = torch.stack(
            [(sample.allowed_classes & class_mask).any(dim=2) for class_mask in (~ground_mask, ground_mask)], dim=2
        )
        blended_logits, confidence_loss = ground_fcn.interpolate_with_targets(logits, confidence, binary_labels)
        loss = compute_segmentation_loss(
            "focal", blended_logits.flatten(0, 1).T, binary_labels.flatten(0, 1).T, blended_logits.new_ones(2)
        )
        return logits[..., 1] > logits[..., 0], loss + confidence_loss

    def segment_sample(self, sample: PointSample) -> Segmentation:
        points, encoded = [sample.points], [concatenate_features(sample.features)]
        for regions in self.regions:
            centres, features = regions(points[-1], encoded[-1])
            points.append(centres)
            encoded.append(features)
        scene_features = max_pool(self.embedding(encoded[-1]))
        combined_features = concatenate_features(self.propagation(points, encoded), scene_features[:, None])
        is_ground, penalty = self.predict_ground(sample)
        affinity = self.attention(encoded[0], is_ground) if self.attention else combined_features[..., :0]
        features = self.second_fusion(self.first_fusion(combined_features, affinity), combined_features)
        descriptor = self.descriptor(scene_features)
        logits = apply_scene_descriptor(self.head(features), descriptor)
        if sample.allowed_classes is None:
            return Segmentation(logits)
        similarity = compute_region_similarity_loss(sample.points, features, logits, sample.allowed_classes)
        penalty = (
            penalty
            + _SCENE_WEIGHT * compute_scene_loss(descriptor, sample.allowed_classes)
            + _SIMILARITY_WEIGHT * similarity
        )
        return Segmentation(logits, penalty)
