"""PointNet (Qi et al. 2017): per-point features concatenated with a max-pooled global feature."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor, nn

from ..layers import SpatialTransformer, concatenate_features, create_mlp
from ..point_operations import max_pool
from ..samples import PointSample, SampleNetwork, Segmentation, get_published_sampling, get_scaled_sampling
from ..settings_reader import check_memory_limit

_REGULARISATION = 0.001


def compute_orthogonality_loss(matrices: Tensor) -> Tensor:
    """Equation 2: the mean of ||I - A A'||^2."""
    identity = torch.eye(matrices.shape[1], device=matrices.device)
    return (identity - matrices @ matrices.mT).square().sum(dim=(1, 2)).mean()


class PointNet(SampleNetwork):
    def __init__(self, settings: dict[str, Any], class_count: int, radiometry_channels: int) -> None:
        super().__init__(settings, class_count, radiometry_channels)
        local_widths, global_widths, head_widths = (
            self.settings_reader.get_int_list(name, minimum=4) for name in ("local", "global", "mixing")
        )
        transform_widths = self.settings_reader.get_int_list("aligning", minimum=4)
        check_memory_limit(self.points * max(local_widths + global_widths + head_widths + transform_widths))
        self.align_points, self.local = SpatialTransformer(3, transform_widths), create_mlp(self.inputs, local_widths)
        self.align_features = SpatialTransformer(local_widths[-1], transform_widths)
        self.wide = create_mlp(local_widths[-1], global_widths)
        self.mixing = create_mlp(local_widths[-1] + global_widths[-1], head_widths)
        self.head = nn.Linear(head_widths[-1], class_count)

    @classmethod
    def get_scaled_settings(cls, spacing: float) -> dict[str, Any]:
        widths = {"aligning": [16, 64], "local": [32, 32], "global": [64, 128], "mixing": [64, 32]}
        return {**get_scaled_sampling(spacing), **widths}

    @classmethod
    def get_paper_settings(cls, spacing: float) -> dict[str, Any]:
        widths = {"local": [64, 64], "global": [64, 128, 1024], "mixing": [512, 256, 128, 128]}
        return {**get_published_sampling(spacing), "aligning": [64, 128, 1024], **widths}

    def segment_sample(self, sample: PointSample) -> Segmentation:
        xyz, other_features = sample.features[..., :3], sample.features[..., 3:]
        features = self.local(concatenate_features(xyz @ self.align_points(xyz), other_features))
        matrices = self.align_features(features)
        features = features @ matrices
        global_features = max_pool(self.wide(features))[:, None]
        logits = self.head(self.mixing(concatenate_features(features, global_features)))
        return Segmentation(logits, _REGULARISATION * compute_orthogonality_loss(matrices).float())


NETWORK = PointNet
