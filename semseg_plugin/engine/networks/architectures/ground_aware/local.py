"""Section II-B: local regions with pairwise feature adjustment."""

from __future__ import annotations

import torch
from torch import Tensor, nn

from ...layers import Dense, concatenate_features
from ...point_operations import (
    compute_neighbour_offsets,
    find_nearest_neighbours,
    gather_features,
    max_pool,
    sample_farthest_points,
    softmax_pool,
)


class AdaptiveFeatureAdjustment(nn.Module):
    """Equations 4 and 5: F'_i = F_i + sum_j w_ij * d_ij, where d_ij = F_i - F_j, d_ii = F_i and w_ij = MLP(d_ij).

    The impacts w_ij are normalised over j by a softmax.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.impact = nn.Sequential(
            nn.Linear(width, width // 2), nn.ReLU(True), nn.Linear(width // 2, width, bias=False)
        )

    def forward(self, features: Tensor) -> Tensor:
        """Adjust (..., neighbours, width) `features`; the shape is unchanged."""
        off_diagonal = 1 - torch.eye(features.shape[-2], dtype=features.dtype, device=features.device)[..., None]
        differences = features[..., None, :] - off_diagonal * features[..., None, :, :]
        return features + softmax_pool(differences, self.impact(differences))


class LocalRegions(nn.Module):
    """Farthest point sampling, k-nearest neighbours with dilation 2, feature adjustment, an MLP and max pooling."""

    def __init__(self, centre_count: int, neighbour_count: int, in_channels: int, out_channels: int) -> None:
        super().__init__()
        self.centres, self.members = centre_count, neighbour_count
        self.enter, self.leave = Dense(3 + in_channels, out_channels // 2), Dense(out_channels // 2, out_channels)
        self.adjustment = AdaptiveFeatureAdjustment(out_channels // 2)

    def forward(self, points: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        centres = sample_farthest_points(points, self.centres)
        neighbour_indices = find_nearest_neighbours(points, centres, 2 * self.members)[..., ::2]
        region = self.enter(
            concatenate_features(
                compute_neighbour_offsets(points, centres, neighbour_indices),
                gather_features(features, neighbour_indices),
            )
        )
        return centres, max_pool(self.leave(self.adjustment(region)))
