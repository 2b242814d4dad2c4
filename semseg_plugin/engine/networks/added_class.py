"""A class that was added to a frozen network: a one-layer perceptron on `features.descriptors`."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...core.class_schemes import PointClass
from ..features.descriptors import VoxelLevel

_MAX_DEVIATIONS = 4


@dataclass(frozen=True)
class ClassHead:
    """float32 weights. A feature is standardised with (features,) `mean` and `scale`, which is 0 if it is unused."""

    mean: np.ndarray
    scale: np.ndarray
    hidden_weight: np.ndarray
    hidden_bias: np.ndarray
    output_weight: np.ndarray
    output_bias: np.ndarray

    def compute_logits(self, inputs: np.ndarray) -> np.ndarray:
        """Return (n,) float32 logits for the result of `standardise_features`."""
        return np.maximum(inputs @ self.hidden_weight + self.hidden_bias, 0) @ self.output_weight + self.output_bias

    def compute_scores(self, inputs: np.ndarray) -> np.ndarray:
        """Return (n,) float32 probabilities for the result of `standardise_features`."""
        return (1 + np.tanh(self.compute_logits(inputs) / 2)) / 2


def standardise_features(features: np.ndarray, mean: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """A missing feature, which is NaN, takes its mean."""
    inputs = ((features - mean) * scale).clip(-_MAX_DEVIATIONS, _MAX_DEVIATIONS)
    inputs[np.isnan(inputs)] = 0
    return inputs


@dataclass(frozen=True)
class AddedClass:
    """A class and its classifier.

    Attributes:
        voxel_size: In metres.
        base_codes: The classes of the network whose probabilities are features.
        is_ground: Whether the class lies on the ground, like a road, or above it.
        is_whole_object: Whether its examples were whole objects, like vehicles, or parts of them, like solar panels.
        threshold: The minimum smoothed score of a point of the class.
    """

    point_class: PointClass
    voxel_size: float
    base_codes: tuple[int, ...]
    is_ground: bool
    is_whole_object: bool
    threshold: float
    head: ClassHead

    def compute_scores(self, level: VoxelLevel) -> np.ndarray:
        """Return the (n,) float32 smoothed score of each voxel of `level`."""
        inputs = standardise_features(level.compute_features(self.is_whole_object), self.head.mean, self.head.scale)
        return level.smooth_scores(self.head.compute_scores(inputs), self.is_whole_object)
