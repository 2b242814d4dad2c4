"""The first stage of fine-tuning: a small correction to the last layer, on frozen features (Kumar et al. 2022).

A few tiles have peculiarities, such as one mislabelled building, that a cross-entropy fit spreads to the rest of the
site. So the loss is bounded, which ignores the points that the network gets confidently wrong, and only half of the
fitted correction is applied.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import torch
from scipy.optimize import minimize

from ...core.progress import Progress
from ..networks.interface import NetworkInput, SegmentationNetwork
from ..terrain.class_constraints import UNCONSTRAINED
from .crop_sampler import FixedCrop

_MAX_ROWS = 60_000
_MIN_ROWS_PER_CODE = 50  # of a crop, so that rare classes are represented
_SAMPLING_RATE = 0.1
_REGULARISATION, _STEP_FRACTION, _MAX_ITERATIONS = 2e-3, 0.5, 40
_MIN_RECALL, _MIN_POINT_COUNT = 0.25, 20


@dataclass(frozen=True)
class FrozenSamples:
    """(n, channels) inputs of the head, (n, classes) logits, (n, 4) terrain logits, (n,) codes and (n,) weights."""

    features: np.ndarray
    logits: np.ndarray
    terrain_logits: np.ndarray
    codes: np.ndarray
    weights: np.ndarray

    def select_rows(self, rows: np.ndarray) -> FrozenSamples:
        return FrozenSamples(*(array[rows] for array in vars(self).values()))

    def compute_logits(self, roles: np.ndarray) -> np.ndarray:
        """Return the logits with the terrain's, for the (classes,) `roles`."""
        return self.logits + self.terrain_logits[:, roles]


def collect_samples(network: SegmentationNetwork, crops: Iterable[FixedCrop], progress: Progress) -> FrozenSamples:
    """Sample the points of `crops`. The rows of the input of `network.head` must be the units of its output."""
    rng, head_inputs, parts = np.random.default_rng(0), [], []
    hook = network.head.register_forward_pre_hook(lambda _, inputs: head_inputs.append(inputs[0]))
    try:
        for crop in crops:
            progress.raise_if_cancelled()
            rates = np.clip(_MIN_ROWS_PER_CODE / np.bincount(crop.codes)[crop.codes], _SAMPLING_RATE, 1)
            rows = np.flatnonzero(rng.random(len(rates)) < rates)
            with torch.no_grad():
                output = network(
                    NetworkInput(torch.from_numpy(crop.table).to(network.head.weight.device), (len(rates),))
                )
            units = output.unit_indices.cpu()[rows]
            features, logits = (values.float().cpu()[units].numpy() for values in (head_inputs.pop(), output.logits))
            parts.append((features, logits, crop.terrain_logits[rows], crop.codes[rows], 1 / rates[rows]))
    finally:
        hook.remove()
    return FrozenSamples(*map(np.concatenate, zip(*parts, strict=True)))


def find_redefined_classes(samples: FrozenSamples, class_indices: np.ndarray, roles: np.ndarray) -> np.ndarray:
    """Return (classes,) bool: those with a terrain role, whose labelled points are mostly predicted as something else.

    (257,) `class_indices` gives the class of each code, or -1.
    """
    reference, predicted = class_indices[samples.codes], samples.compute_logits(roles).argmax(axis=1)
    counts, correct_counts = (
        np.bincount(reference + 1, weights, len(roles) + 1)[1:]
        for weights in (samples.weights, samples.weights * (predicted == reference))
    )
    return (roles != UNCONSTRAINED) & (counts >= _MIN_POINT_COUNT) & (correct_counts < _MIN_RECALL * counts)


def refit_head(
    head: torch.nn.Linear, samples: FrozenSamples, allowed: np.ndarray, roles: np.ndarray, is_new: np.ndarray
) -> None:
    """Update `head` in place for the (n, classes) bool labels `allowed`. A class of `is_new` is fitted in full."""
    is_possible = (allowed & (samples.terrain_logits[:, roles] > -20)).any(axis=1)
    rows = np.random.default_rng(0).permutation(np.flatnonzero(is_possible))[:_MAX_ROWS]
    if not len(rows):
        return
    samples, allowed = samples.select_rows(rows), allowed[rows]
    mean, deviation = samples.features.mean(axis=0), samples.features.std(axis=0).mean() + np.float32(1e-6)
    inputs = np.column_stack([(samples.features - mean) / deviation, np.ones(len(rows), np.float32)])
    weights = (samples.weights / samples.weights.sum()).astype(np.float32)
    is_bounded = (allowed & ~is_new).any(axis=1)
    correction = _minimise_loss(inputs, samples.compute_logits(roles), allowed, weights, is_bounded)
    correction *= np.where(is_new, 1, _STEP_FRACTION)
    weight = correction[:-1] / deviation
    with torch.no_grad():
        head.weight.add_(torch.from_numpy(weight.T).to(head.weight))
        head.bias.add_(torch.from_numpy(correction[-1] - mean @ weight).to(head.bias))


def _minimise_loss(
    inputs: np.ndarray, logits: np.ndarray, allowed: np.ndarray, weights: np.ndarray, is_bounded: np.ndarray
) -> np.ndarray:
    """Return the (inputs, classes) correction. A row's loss is -p if `is_bounded`, and otherwise -log p."""

    def compute_loss(vector: np.ndarray) -> tuple[float, np.ndarray]:
        scores = logits + inputs @ vector.reshape(inputs.shape[1], -1).astype(np.float32)
        probabilities = np.exp(scores - scores.max(axis=1, keepdims=True)) + np.float32(1e-20)
        probabilities /= probabilities.sum(axis=1, keepdims=True)
        likelihoods = (probabilities * allowed).sum(axis=1)
        loss = -weights @ np.where(is_bounded, likelihoods, np.log(likelihoods))
        slopes = weights * np.where(is_bounded, likelihoods, 1)
        gradient = inputs.T @ (probabilities * (1 - allowed / likelihoods[:, None]) * slopes[:, None])
        return float(loss + _REGULARISATION / 2 * vector @ vector), gradient.ravel() + _REGULARISATION * vector

    start, options = np.zeros(inputs.shape[1] * logits.shape[1]), {"maxiter": _MAX_ITERATIONS}
    return minimize(compute_loss, start, jac=True, method="L-BFGS-B", options=options).x.reshape(inputs.shape[1], -1)
