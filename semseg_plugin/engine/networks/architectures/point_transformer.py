"""Point Transformer (Zhao et al. 2021): vector self-attention among each point's nearest neighbours."""

from __future__ import annotations

import itertools
from typing import Any

from torch import Tensor, nn

from ....core.model_card import require_valid
from ..layers import Dense, concatenate_features
from ..point_operations import (
    compute_neighbour_offsets,
    find_nearest_neighbours,
    gather_features,
    interpolate_features,
    max_pool,
    sample_farthest_points,
    softmax_pool,
)
from ..samples import (
    PointSample,
    SampleNetwork,
    Segmentation,
    get_decimated_count,
    get_published_sampling,
    get_scaled_sampling,
)
from ..settings_reader import check_memory_limit


class VectorAttention(nn.Module):
    """Equations 3 and 4: y_i = sum_j softmax(gamma(phi(x_i) - psi(x_j) + delta)) * (alpha(x_j) + delta)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.phi, self.psi, self.alpha = (nn.Linear(width, width, bias=False) for _ in range(3))
        self.theta = nn.Sequential(Dense(3, width), nn.Linear(width, width))
        self.gamma = nn.Sequential(Dense(width, width), nn.Linear(width, width, bias=False))

    def forward(self, features: Tensor, neighbours: Tensor, differences: Tensor) -> Tensor:
        """`differences` are (samples, n, k, 3): p_i - p_j."""
        delta = self.theta(differences)
        scores = self.gamma(self.phi(features)[:, :, None] - gather_features(self.psi(features), neighbours) + delta)
        return softmax_pool(gather_features(self.alpha(features), neighbours) + delta, scores)


class Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.enter = Dense(width, width)
        self.attention = VectorAttention(width)
        self.leave = Dense(width, width, leak=1)

    def forward(self, features: Tensor, neighbours: Tensor, differences: Tensor) -> Tensor:
        return (features + self.leave(self.attention(self.enter(features), neighbours, differences))).relu_()


class TransitionDown(nn.Module):
    def __init__(self, in_channels: int, out_channels: int, neighbours: int) -> None:
        super().__init__()
        self.dense, self.neighbours = Dense(3 + in_channels, out_channels), neighbours

    def forward(self, points: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        coarse = sample_farthest_points(points, get_decimated_count(points))
        neighbour_indices = find_nearest_neighbours(points, coarse, self.neighbours)
        return coarse, max_pool(
            self.dense(
                concatenate_features(
                    compute_neighbour_offsets(points, coarse, neighbour_indices),
                    gather_features(features, neighbour_indices),
                )
            )
        )


class TransitionUp(nn.Module):
    def __init__(self, out_channels: int, in_channels: int) -> None:
        super().__init__()
        self.coarse, self.skip = Dense(in_channels, out_channels), Dense(out_channels, out_channels)

    def forward(self, coarse: Tensor, features: Tensor, points: Tensor, skip: Tensor) -> Tensor:
        return interpolate_features(self.coarse(features), coarse, points) + self.skip(skip)


class PointTransformer(SampleNetwork):
    """The settings `down` and `up` are the block counts per level of the encoder and the decoder."""

    def __init__(self, settings: dict[str, Any], class_count: int, radiometry_channels: int) -> None:
        super().__init__(settings, class_count, radiometry_channels)
        validator = self.settings_reader
        widths, self.neighbours = validator.get_int_list("widths"), validator.get_int("neighbours", 64)
        require_valid(len(widths) > 1, "widths")
        check_memory_limit(self.neighbours * self.get_max_level_size(widths))
        self.enter = Dense(self.inputs, widths[0])
        self.encoders, self.decoders = (
            nn.ModuleList(
                nn.ModuleList(Block(width) for _ in range(depth)) for width, depth in zip(widths, depths, strict=False)
            )
            for depths in (
                validator.get_int_list("down", len(widths), 8),
                validator.get_int_list("up", len(widths) - 1, 8, minimum=0),
            )
        )
        self.down = nn.ModuleList(TransitionDown(*pair, self.neighbours) for pair in itertools.pairwise(widths))
        self.up = nn.ModuleList(map(TransitionUp, widths, widths[1:]))
        self.classifier = Dense(widths[0], widths[0])
        self.head = nn.Linear(widths[0], class_count)

    @classmethod
    def get_scaled_settings(cls, spacing: float) -> dict[str, Any]:
        levels = {"widths": [16, 32, 64, 96], "down": [1, 1, 1, 1], "up": [0, 1, 1]}
        return {**get_scaled_sampling(spacing), **levels, "neighbours": 8}

    @classmethod
    def get_paper_settings(cls, spacing: float) -> dict[str, Any]:
        levels = {"widths": [32, 64, 128, 256, 512], "down": [1, 1, 1, 1, 1], "up": [1, 1, 1, 1]}
        return {**get_published_sampling(spacing), **levels, "neighbours": 16}

    def segment_sample(self, sample: PointSample) -> Segmentation:
        points, features, skips = sample.points, self.enter(sample.features), []
        for blocks, down in zip(self.encoders, [None, *self.down], strict=True):
            if down is not None:
                points, features = down(points, features)
            neighbours = find_nearest_neighbours(points, points, self.neighbours)
            neighbourhood = neighbours, concatenate_features(-compute_neighbour_offsets(points, points, neighbours))
            for block in blocks.children():
                features = block(features, *neighbourhood)
            skips.append((points, features, neighbourhood))
        for up, blocks, (fine_points, skip, neighbourhood) in reversed(
            list(zip(self.up, self.decoders, skips, strict=False))
        ):
            points, features = fine_points, up(points, features, fine_points, skip)
            for block in blocks.children():
                features = block(features, *neighbourhood)
        return Segmentation(self.head(self.classifier(features)))


NETWORK = PointTransformer
