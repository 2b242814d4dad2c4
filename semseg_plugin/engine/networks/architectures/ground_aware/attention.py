"""Sections II-D and II-E: attention from objects to the ground, and the fusion of its result."""

from __future__ import annotations

import torch
from torch import Tensor, nn

from ...layers import Dense, concatenate_features
from ...point_operations import gather_features, max_pool


class SubsetPointNet(nn.Module):
    """Embeds each point together with the max-pooled features of a subset of the sample."""

    def __init__(self, in_channels: int, width: int) -> None:
        super().__init__()
        self.points, self.mix = Dense(in_channels, width), Dense(2 * width, width)

    def forward(self, features: Tensor, subset: Tensor) -> Tensor:
        features = self.points(features)
        return self.mix(concatenate_features(features, max_pool(features * subset[..., None])[:, None]))


class GroundAwareAttention(nn.Module):
    """Equations 7 to 9: z_i = omega(sum_j softmax_j(phi(f_i)' theta(g_j)) eta(g_j)) + f_i.

    j indexes a fraction 1 / `stride` of the ground points. The output for a ground point is its embedding g.
    """

    def __init__(self, in_channels: int, width: int, stride: int) -> None:
        super().__init__()
        self.stride, half = stride, width // 2
        self.objects, self.ground = SubsetPointNet(in_channels, width), SubsetPointNet(in_channels, width)
        self.phi, self.theta, self.eta = (nn.Linear(width, half, bias=False) for _ in range(3))
        self.omega = nn.Linear(half, width, bias=False)

    def forward(self, features: Tensor, is_ground: Tensor) -> Tensor:
        f, g = self.objects(features, ~is_ground), self.ground(features, is_ground)
        return torch.where(is_ground[..., None], g, self.attend(f, g, is_ground))

    def attend(self, f: Tensor, g: Tensor, is_ground: Tensor) -> Tensor:
        """Compute z from the embeddings `f` and `g`. It equals `f` for a sample without ground points."""
        # The points are shuffled, so the first ground points are a random sample.
        key_indices = (~is_ground).int().sort(dim=1, stable=True).indices[:, : -(-f.shape[1] // self.stride)]
        key_mask = torch.arange(key_indices.shape[1], device=f.device) * self.stride < is_ground.sum(
            dim=1, keepdim=True
        )
        g = gather_features(g, key_indices)
        similarity = (self.phi(f) @ self.theta(g).mT).masked_fill_(~key_mask[:, None], -1e4)
        return self.omega(similarity.softmax(dim=2) @ (self.eta(g) * key_mask[..., None])) + f


class AttentionFusion(nn.Module):
    """Figure 5: F* = U + U * M(F1, F2), where U is a convolution of F1 and M gives channel weights from 0 to 1."""

    def __init__(self, first: int, second: int, out_channels: int) -> None:
        super().__init__()
        self.update, self.weigh = Dense(first, out_channels), Dense(first + second, out_channels, leak=1)

    def forward(self, first: Tensor, second: Tensor) -> Tensor:
        updated = self.update(first)
        return updated + updated * self.weigh(concatenate_features(first, second)).sigmoid()
