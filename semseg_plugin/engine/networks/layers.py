"""Channels-last layers used by several architectures."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from .devices import get_compute_dtype
from .point_operations import interpolate_features, max_pool


def fold_batch_norm(linear: nn.Linear, norm: nn.BatchNorm1d) -> tuple[Tensor, Tensor]:
    """Fold the batch normalisation `norm` into `linear`, for inference; return the weight and bias."""
    statistics = dict(norm.named_buffers())
    scale = norm.weight * (statistics["running_var"] + norm.eps).rsqrt()
    return linear.weight * scale[:, None], norm.bias - statistics["running_mean"] * scale


class Dense(nn.Module):
    """A 1 x 1 convolution, batch normalisation, and a leaky ReLU with negative slope `leak` (1 for no activation)."""

    def __init__(self, in_channels: int, out_channels: int, leak: float = 0.0) -> None:
        super().__init__()
        self.linear = nn.Linear(in_channels, out_channels, bias=False)
        self.norm = nn.BatchNorm1d(out_channels)
        self.leak = leak

    def forward(self, features: Tensor) -> Tensor:
        rows = features.reshape(-1, features.shape[-1])
        if self.training:
            rows = self.norm(self.linear(rows))
        else:
            rows = nn.functional.linear(rows, *fold_batch_norm(self.linear, self.norm))
        if self.leak != 1:
            rows = nn.functional.leaky_relu_(rows, self.leak) if self.leak else rows.relu_()
        return rows.view(*features.shape[:-1], -1)


def create_mlp(in_channels: int, widths: Sequence[int], leak: float = 0.0) -> nn.Sequential:
    """Build a multilayer perceptron whose weights are shared by all points."""
    return nn.Sequential(
        *(
            Dense(input_width, output_width, leak)
            for input_width, output_width in zip([in_channels, *widths], widths, strict=False)
        )
    )


def concatenate_features(*features: Tensor) -> Tensor:
    """Concatenate along the channels, in the compute dtype, broadcasting the other dimensions."""
    dtype = get_compute_dtype(features[0].device)
    shape = [max(sizes) for sizes in zip(*(tensor.shape for tensor in features), strict=True)]
    return torch.cat([tensor.to(dtype).expand(*shape[:-1], -1) for tensor in features], dim=-1)


class FeaturePropagation(nn.Module):
    """PointNet++ feature propagation: per level, interpolate, concatenate the encoder's features, and apply an MLP."""

    def __init__(self, encoded: Sequence[int], widths: Sequence[int], depth: int) -> None:
        """`encoded` and `widths` are the input and output channel counts per level, finest first."""
        super().__init__()
        coarse_widths = [*widths[1:], encoded[-1]]
        self.levels = nn.ModuleList(
            create_mlp(skip + coarse_width, [width] * depth)
            for skip, coarse_width, width in zip(encoded, coarse_widths, widths, strict=False)
        )

    def forward(self, points: Sequence[Tensor], encoded: Sequence[Tensor]) -> Tensor:
        features = encoded[-1]
        for level, level_mlp in reversed(list(enumerate(self.levels))):
            features = level_mlp(
                concatenate_features(encoded[level], interpolate_features(features, points[level + 1], points[level]))
            )
        return features


class SpatialTransformer(nn.Module):
    """PointNet's T-Net: predicts (samples, size, size) alignment matrices, initialised to the identity."""

    def __init__(self, size: int, widths: Sequence[int]) -> None:
        super().__init__()
        pooled_width, self.size = widths[-1], size
        self.points = create_mlp(size, widths)
        # Layer normalisation, since a batch has too few samples for batch statistics.
        self.sample = nn.Sequential(
            *(nn.Linear(pooled_width, pooled_width // 2), nn.LayerNorm(pooled_width // 2), nn.ReLU()),
            *(nn.Linear(pooled_width // 2, pooled_width // 4), nn.LayerNorm(pooled_width // 4), nn.ReLU()),
        )
        self.matrix = nn.Linear(pooled_width // 4, size * size)
        nn.init.zeros_(self.matrix.weight)
        nn.init.zeros_(self.matrix.bias)

    def forward(self, features: Tensor) -> Tensor:
        residual = self.matrix(self.sample(max_pool(self.points(features)))).float().view(-1, self.size, self.size)
        return residual + torch.eye(self.size, device=features.device)
