"""RandLA-Net (Hu et al. 2020): random sampling with attentive pooling over dilated neighbourhoods."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor, nn

from ..layers import Dense, concatenate_features, create_mlp
from ..point_operations import find_nearest_neighbours, gather_features, max_pool, softmax_pool
from ..samples import (
    PointSample,
    SampleNetwork,
    Segmentation,
    get_decimated_count,
    get_published_sampling,
    get_scaled_sampling,
)
from ..settings_reader import check_memory_limit

_LEAK = 0.2


def encode_relative_positions(points: Tensor, neighbours: Tensor, half_window: float) -> Tensor:
    """Equation 1, (samples, n, k, 10): p_i, p_k, p_i - p_k and its length. Only the last two are in metres."""
    centres, neighbour_points = points[:, :, None], gather_features(points, neighbours)
    difference = centres - neighbour_points
    return concatenate_features(
        centres / half_window, neighbour_points / half_window, difference, difference.norm(dim=3, keepdim=True)
    )


class AttentivePooling(nn.Module):
    """Equations 2 and 3: a softmax over the neighbours for each channel, their weighted sum, and a shared MLP."""

    def __init__(self, in_channels: int, out_channels: int) -> None:
        super().__init__()
        self.score = nn.Linear(in_channels, in_channels, bias=False)
        self.dense = Dense(in_channels, out_channels, _LEAK)

    def forward(self, features: Tensor) -> Tensor:
        return self.dense(softmax_pool(features, self.score(features)))


class DilatedResidualBlock(nn.Module):
    """Two stages of encoding and pooling, for a two-hop receptive field. The output has 2 * `width` channels."""

    def __init__(self, in_channels: int, width: int) -> None:
        super().__init__()
        half = width // 2
        self.enter = Dense(in_channels, half, _LEAK)
        self.encodings = nn.ModuleList([Dense(10, half, _LEAK), Dense(half, half, _LEAK)])
        self.poolings = nn.ModuleList([AttentivePooling(2 * half, half), AttentivePooling(2 * half, width)])
        self.leave, self.shortcut = Dense(width, 2 * width, leak=1), Dense(in_channels, 2 * width, leak=1)

    def forward(self, features: Tensor, positions: Tensor, neighbours: Tensor) -> Tensor:
        pooled = self.enter(features)
        for encode, pool in zip(self.encodings, self.poolings, strict=True):
            positions = encode(positions)
            pooled = pool(concatenate_features(gather_features(pooled, neighbours), positions))
        return nn.functional.leaky_relu(self.leave(pooled) + self.shortcut(features), _LEAK)


class RandLANet(SampleNetwork):
    def __init__(self, settings: dict[str, Any], class_count: int, radiometry_channels: int) -> None:
        super().__init__(settings, class_count, radiometry_channels)
        validator = self.settings_reader
        widths, self.neighbours = validator.get_int_list("widths", minimum=2), validator.get_int("neighbours", 64)
        stem_width, head_widths = validator.get_int("first"), validator.get_int_list("last")
        check_memory_limit(
            self.points * max(stem_width, *head_widths), 2 * self.neighbours * self.get_max_level_size(widths)
        )
        encoded = [2 * width for width in widths]
        self.enter = Dense(self.inputs, stem_width, _LEAK)
        self.blocks = nn.ModuleList(map(DilatedResidualBlock, [stem_width, *encoded], widths))
        self.middle = Dense(encoded[-1], encoded[-1], _LEAK)
        coarse_widths = [*encoded[1:], encoded[-1]]
        self.decoders = nn.ModuleList(
            Dense(skip + coarse_width, skip, _LEAK) for skip, coarse_width in zip(encoded, coarse_widths, strict=True)
        )
        self.classifier = nn.Sequential(
            create_mlp(encoded[0], head_widths, _LEAK), nn.Dropout(validator.get_float("dropout", 0, 0.9))
        )
        self.head = nn.Linear(head_widths[-1], class_count)

    @classmethod
    def get_scaled_settings(cls, spacing: float) -> dict[str, Any]:
        widths = {"first": 16, "widths": [16, 32, 64, 96], "last": [32]}
        return {**get_scaled_sampling(spacing), **widths, "neighbours": 8, "dropout": 0}

    @classmethod
    def get_paper_settings(cls, spacing: float) -> dict[str, Any]:
        widths = {"first": 8, "widths": [16, 64, 128, 256], "last": [64, 32]}
        return {**get_published_sampling(spacing), **widths, "neighbours": 16, "dropout": 0.5}

    def segment_sample(self, sample: PointSample) -> Segmentation:
        points, features, skips = sample.points, self.enter(sample.features), []
        for block in self.blocks:
            neighbours = find_nearest_neighbours(points, points, self.neighbours)
            features = block(features, encode_relative_positions(points, neighbours, self.width / 2), neighbours)
            sample_count = get_decimated_count(points)  # the points are shuffled, so a prefix is a random sample
            skips.append((features, find_nearest_neighbours(points[:, :sample_count], points, 1)[..., 0]))
            points, features = (
                points[:, :sample_count],
                max_pool(gather_features(features, neighbours[:, :sample_count])),
            )
        features = self.middle(features)
        for decoder, (skip, parents) in reversed(list(zip(self.decoders, skips, strict=True))):
            features = decoder(torch.cat([skip, gather_features(features, parents)], dim=2))
        return Segmentation(self.head(self.classifier(features)))


NETWORK = RandLANet
