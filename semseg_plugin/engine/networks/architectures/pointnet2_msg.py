"""PointNet++ with multi-scale grouping (Qi et al. 2017): four levels of three radii, fused by concatenation."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from torch import Tensor, nn

from ..layers import Dense, FeaturePropagation, concatenate_features, create_mlp
from ..point_operations import compute_neighbour_offsets, gather_features, max_pool, query_ball, sample_farthest_points
from ..samples import PointSample, SampleNetwork, Segmentation, get_published_sampling, get_scaled_sampling
from ..settings_reader import check_memory_limit

LEVEL_COUNT, SCALE_COUNT = 4, 3


class SetAbstraction(nn.Module):
    """Samples centroids, groups their neighbours by a ball query per radius, and encodes each group with a PointNet."""

    def __init__(
        self, centroids: int, radii: Sequence[float], neighbours: Sequence[int], in_channels: int, widths: Sequence[int]
    ) -> None:
        super().__init__()
        self.centroids, self.radii, self.neighbours = centroids, radii, neighbours
        self.scales = nn.ModuleList(create_mlp(3 + in_channels, widths) for _ in radii)

    def forward(self, points: Tensor, features: Tensor) -> tuple[Tensor, list[Tensor]]:
        """Return the centroids and their features at each scale."""
        centroids, scales = sample_farthest_points(points, self.centroids), []
        for radius, count, pointnet in zip(self.radii, self.neighbours, self.scales, strict=True):
            neighbour_indices = query_ball(points, centroids, radius, count)
            group = concatenate_features(
                compute_neighbour_offsets(points, centroids, neighbour_indices) / radius,
                gather_features(features, neighbour_indices),
            )
            scales.append(max_pool(pointnet(group)))
        return centroids, scales


class Concatenation(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.outputs = SCALE_COUNT * width

    def forward(self, scales: Sequence[Tensor]) -> tuple[Tensor, None]:
        return concatenate_features(*scales), None


class PointNet2MSG(SampleNetwork):
    """A level's radii are 1, 2 and 4 times its entry in the setting `radii`."""

    def __init__(self, settings: dict[str, Any], class_count: int, radiometry_channels: int) -> None:
        super().__init__(settings, class_count, radiometry_channels)
        validator = self.settings_reader
        centroids, radii = (
            validator.get_int_list("centroids", LEVEL_COUNT, minimum=2),
            validator.get_float_list("radii", LEVEL_COUNT),
        )
        widths, decoder_widths = (
            validator.get_int_list("widths", LEVEL_COUNT, minimum=4),
            validator.get_int_list("up", LEVEL_COUNT),
        )
        neighbours, depth = validator.get_int_list("neighbours", SCALE_COUNT, 128), validator.get_int("depth", 4)
        fusions = [self.create_fusion(width) for width in widths]
        self.fusions, encoded = nn.ModuleList(fusions), [self.inputs, *(fusion.outputs for fusion in fusions)]
        check_memory_limit(
            self.points * max(decoder_widths) * 3,
            *(count * max(neighbours) * max(pair) for count, *pair in zip(centroids, encoded, widths, strict=False)),
        )
        self.abstractions = nn.ModuleList(
            SetAbstraction(
                count, [radius, 2 * radius, 4 * radius], neighbours, in_channels, [width // 2] * (depth - 1) + [width]
            )
            for count, radius, in_channels, width in zip(centroids, radii, encoded, widths, strict=False)
        )
        self.propagation = FeaturePropagation(encoded, decoder_widths, max(depth - 1, 1))
        hidden = (Dense(decoder_widths[0], decoder_widths[0]) for _ in range(validator.get_int("head_layers", 4)))
        self.classifier = nn.Sequential(*hidden, nn.Dropout(validator.get_float("dropout", 0, 0.9)))
        self.head = nn.Linear(decoder_widths[0], class_count)

    @classmethod
    def get_scaled_settings(cls, spacing: float) -> dict[str, Any]:
        sampling = get_scaled_sampling(spacing)
        return {
            **sampling,
            "centroids": [512, 128, 32, 8],
            "radii": [sampling["core"] / divisor for divisor in (40, 16, 8, 4)],
            "neighbours": [8, 8, 8],
            "widths": [32, 48, 64, 96],
            "up": [32, 48, 64, 96],
            "depth": 2,
            "head_layers": 1,
            "dropout": 0,
        }

    @classmethod
    def get_paper_settings(cls, spacing: float) -> dict[str, Any]:
        return {
            **get_published_sampling(spacing),
            "centroids": [1024, 256, 64, 16],
            "radii": [2.5, 5, 10, 20],
            "neighbours": [16, 32, 64],
            "widths": [64, 128, 256, 512],
            "up": [128, 128, 256, 256],
            "depth": 3,
            "head_layers": 1,
            "dropout": 0.5,
        }

    def create_fusion(self, width: int) -> Any:
        """Create the module that fuses three scales into `outputs` channels, and returns the scale weights or None."""
        return Concatenation(width)

    def compute_gate_attributes(self, points: Sequence[Tensor], gates: Sequence[Tensor]) -> dict[str, Tensor]:
        return {}

    def segment_sample(self, sample: PointSample) -> Segmentation:
        points, encoded, gates = [sample.points], [concatenate_features(sample.features)], []
        for abstraction, fusion in zip(self.abstractions, self.fusions, strict=True):
            centroids, scales = abstraction(points[-1], encoded[-1])
            features, weights = fusion(scales)
            points.append(centroids)
            encoded.append(features)
            gates.append(weights)
        logits = self.head(self.classifier(self.propagation(points, encoded)))
        return Segmentation(logits, attributes=self.compute_gate_attributes(points, gates) if sample.explain else {})


NETWORK = PointNet2MSG
