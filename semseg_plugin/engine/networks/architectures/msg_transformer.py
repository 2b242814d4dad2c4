"""PointNet++ MSG whose three scales are fused by a transformer and a gate (Sevinc and Karas 2026)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from ....core.model_card import require_valid
from ...geometry.attributes import PointAttribute
from ..interface import OptimizerConfig
from ..point_operations import find_nearest_neighbours, gather_features
from .pointnet2_msg import LEVEL_COUNT, SCALE_COUNT, Concatenation, PointNet2MSG

_TRANSFORMER_LEARNING_RATE = 0.004  # at PointNet++'s rate, the validation score stalls after the first minutes
_GATES = tuple(
    PointAttribute(f"Gate{level + 1}{scale}", f"weight of {scale.lower()} radius")
    for level in range(LEVEL_COUNT)
    for scale in ("Small", "Medium", "Large")
)


class EncoderLayer(nn.Module):
    """Multi-head self-attention among the (..., 3, width) tokens of each centroid, then a feed-forward network."""

    def __init__(self, width: int, head_count: int, hidden_width: int) -> None:
        super().__init__()
        self.heads = head_count
        self.query_key_value, self.mix = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.feed_forward = nn.Sequential(nn.Linear(width, hidden_width), nn.GELU(), nn.Linear(hidden_width, width))
        self.first_norm, self.second_norm = nn.LayerNorm(width), nn.LayerNorm(width)

    def apply_attention(self, tokens: Tensor) -> Tensor:
        """softmax(Q K' / sqrt(d)) V"""
        rows = self.query_key_value(tokens).view(-1, tokens.shape[-2], 3, self.heads, tokens.shape[-1] // self.heads)
        # With the centroid axis last, sums over the three tokens vectorise; batched 3 x 3 matrix products do not.
        query, key, value = rows.flatten(1).T.contiguous().view(*rows.shape[1:], -1).unbind(dim=1)
        weights = ((query[:, None] * key).sum(dim=3, keepdim=True) / key.shape[2] ** 0.5).softmax(dim=1)
        return self.mix((weights * value).sum(dim=1).flatten(0, 2).T.reshape(tokens.shape))

    def forward(self, tokens: Tensor) -> Tensor:
        tokens = self.first_norm(tokens + self.apply_attention(tokens))
        return self.second_norm(tokens + self.feed_forward(tokens))


class ScaleFusion(nn.Module):
    """Sections 3.4.1 and 3.4.2: a token for each scale, two encoder layers, and a sum weighted by a softmax gate."""

    def __init__(self, in_channels: int, width: int, head_count: int, hidden_width: int) -> None:
        super().__init__()
        self.outputs = width
        self.projections = nn.ModuleList(nn.Linear(in_channels, width) for _ in range(SCALE_COUNT))
        self.encoder = nn.Sequential(
            EncoderLayer(width, head_count, hidden_width), EncoderLayer(width, head_count, hidden_width)
        )
        self.gate = nn.Sequential(nn.Linear(width, width // 2), nn.GELU(), nn.Linear(width // 2, 1, bias=False))

    def forward(self, scales: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
        """Return (..., width) fused features and (..., 3) scale weights."""
        tokens = self.encoder(
            torch.stack([project(features) for project, features in zip(self.projections, scales, strict=True)], dim=-2)
        )
        weights = self.gate(tokens).squeeze(-1).float().softmax(dim=-1)
        return (weights[..., None].to(tokens.dtype) * tokens).sum(dim=-2), weights


class MSGTransformer(PointNet2MSG):
    VARIANTS: ClassVar[dict[str, dict[str, Any]]] = {
        **PointNet2MSG.VARIANTS,
        "concatenation": {"transformer": False},
        "deeper-head": {"head_layers": 3},
    }

    @classmethod
    def get_scaled_settings(cls, spacing: float) -> dict[str, Any]:
        return {**super().get_scaled_settings(spacing), "transformer": True, "heads": 2, "expansion": 1}

    @classmethod
    def get_paper_settings(cls, spacing: float) -> dict[str, Any]:
        return {**super().get_paper_settings(spacing), "transformer": True, "heads": 4, "expansion": 2}

    @property
    def attributes(self) -> tuple[PointAttribute, ...]:
        return _GATES if self.settings_reader.get_bool("transformer") else ()

    def adapt_optimizer_config(self, optimizer_config: OptimizerConfig) -> OptimizerConfig:
        if self.settings_reader.get_bool("transformer"):
            optimizer_config = replace(optimizer_config, learning_rate=_TRANSFORMER_LEARNING_RATE)
        return super().adapt_optimizer_config(optimizer_config)

    def apply_published_config(self, optimizer_config: OptimizerConfig) -> OptimizerConfig:
        return replace(super().apply_published_config(optimizer_config), loss="dice", schedule="warm-restarts")

    def create_fusion(self, width: int) -> nn.Module:
        if not self.settings_reader.get_bool("transformer"):
            return Concatenation(width)
        head_count = self.settings_reader.get_int("heads", 16)
        require_valid(width % head_count == 0, "heads")
        return ScaleFusion(width, width, head_count, width * self.settings_reader.get_int("expansion", 4))

    def compute_gate_attributes(self, points: Sequence[Tensor], gates: Sequence[Tensor]) -> dict[str, Tensor]:
        """Return the gate weights of each point's nearest centroid, at every level."""
        if not self.attributes:
            return {}
        weights = [
            gather_features(gate, find_nearest_neighbours(centroids, points[0], 1)[..., 0])
            for centroids, gate in zip(points[1:], gates, strict=True)
        ]
        return {gate.name: values for gate, values in zip(_GATES, torch.cat(weights, dim=2).unbind(dim=2), strict=True)}


NETWORK = MSGTransformer
