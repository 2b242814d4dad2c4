"""Fitting a class from positive and unlabelled voxels.

The unmarked area supplies the negatives, but also contains the class. So after each round, the voxels that score high
are no longer drawn (Liu et al. 2003). Strong input noise keeps the head from memorising the few examples.

Counter-examples are not negatives of that fit. They resemble the class, so under that noise they lower its scores too,
and the next round then draws its unmarked objects as negatives. Each becomes a separate hidden unit instead.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch

from ....core.progress import Progress
from ...features.descriptors import RADIOMETRY_COLUMNS
from ...networks.added_class import ClassHead, standardise_features
from ..optimizer import Adam

_HIDDEN_UNITS = 32
_ROUND_COUNT, _STEPS_PER_ROUND = 7, 20
_BATCH_POSITIVES = 128
_DROPOUT, _NOISE = 0.3, 0.7  # the noise is in standard deviations
_LEARNING_RATE, _WEIGHT_DECAY = 0.01, 0.01
_MAX_NEGATIVE_SCORE = 0.4
_POSITIVE_LOSS_EXPONENT = 0.5  # q of the generalised cross-entropy (Zhang and Sabuncu 2018)
_MIN_CANDIDATE_SCORE = 0.5
_COVARIANCE_RIDGE = 0.1
_SUPPRESSION_OFFSET_RANGE = (0.4, 0.9)  # of the distance from the class mean to a counter-example's mean
_PROTECTED_QUANTILE = 0.98  # of the examples' rows
_COUNTEREXAMPLE_LOGIT = -2.0
_STATISTICS_ROWS = 2000


@dataclass(frozen=True)
class TrainingRows:
    """(n, features) float32 `features`, and the rows of each example and counter-example.

    (n,) `unlabelled_weights` is the relative probability of drawing each row as a negative.
    """

    features: np.ndarray
    examples: Sequence[np.ndarray]
    counterexamples: Sequence[np.ndarray]
    unlabelled_weights: np.ndarray


def fit_head(
    rows: TrainingRows, attributes: Sequence[str], smooth_scores: Callable[[np.ndarray], np.ndarray], progress: Progress
) -> tuple[ClassHead, np.ndarray]:
    """Return the head, and the (n,) smoothed score of each row. Of the radiometry, only `attributes` are used."""
    rng, weights = np.random.default_rng(0), rows.unlabelled_weights
    mean, scale = _compute_statistics(rows, attributes, rng)
    inputs = standardise_features(rows.features, mean, scale)
    shapes = [(inputs.shape[1], _HIDDEN_UNITS), (_HIDDEN_UNITS,), (_HIDDEN_UNITS,), (1,)]
    parameters = [torch.from_numpy(rng.uniform(-0.12, 0.12, shape).astype(np.float32)) for shape in shapes]
    optimizer = Adam([tensor.requires_grad_() for tensor in parameters], _LEARNING_RATE, _WEIGHT_DECAY)
    for _, round_progress in progress.iterate_items(range(_ROUND_COUNT)):
        for indices in _sample_batches(rows, weights, rng):
            round_progress.raise_if_cancelled()
            batch = inputs[indices] * (rng.random((len(indices), len(mean)), np.float32) > _DROPOUT) / (1 - _DROPOUT)
            batch += _NOISE * rng.standard_normal(batch.shape, np.float32)
            _train_step(parameters, optimizer, torch.from_numpy(batch))
        head = ClassHead(mean, scale, *(tensor.detach().numpy().copy() for tensor in parameters))
        scores = smooth_scores(head.compute_scores(inputs))
        reliable_weights = rows.unlabelled_weights * (scores < _MAX_NEGATIVE_SCORE)
        weights = reliable_weights if reliable_weights.any() else weights
    if rows.counterexamples:
        head = suppress_counterexamples(head, inputs, rows, scores, rng)
        scores = smooth_scores(head.compute_scores(inputs))
    return head, scores


def suppress_counterexamples(
    head: ClassHead, inputs: np.ndarray, rows: TrainingRows, scores: np.ndarray, rng: np.random.Generator
) -> ClassHead:
    """Return `head` with one more hidden unit for each counter-example that has high (n,) `scores`.

    The unit is the linear discriminant between that counter-example and the predicted class (Hariharan et al. 2012).
    It is zero on the side of the class, and its output weight is negative, so it raises no score.
    """
    is_candidate = scores > _MIN_CANDIDATE_SCORE
    positives = inputs[_sample_groups(rows.examples, (_STATISTICS_ROWS,), rng)]
    predicted_rows = np.flatnonzero(is_candidate & (rows.unlabelled_weights > 0))
    members = np.vstack([positives, inputs[rng.permutation(predicted_rows)[:_STATISTICS_ROWS]]])
    class_mean = members.mean(axis=0)
    covariance = np.cov(members.T) + _COVARIANCE_RIDGE * np.eye(len(class_mean))
    result = head
    for errors in filter(len, (inputs[group[is_candidate[group]]] for group in rows.counterexamples)):
        difference = errors.mean(axis=0) - class_mean
        direction = np.linalg.solve(covariance, difference)
        # The projection is 0 at `class_mean`, and 1 at the mean of `errors`.
        direction /= max(direction @ difference, 1e-6)
        offset = np.quantile((positives - class_mean) @ direction, _PROTECTED_QUANTILE).clip(*_SUPPRESSION_OFFSET_RANGE)
        gain = (max(head.compute_logits(errors).mean(), 0) - _COUNTEREXAMPLE_LOGIT) / (1 - offset)
        result = replace(
            result,
            hidden_weight=np.column_stack([result.hidden_weight, direction]).astype(np.float32),
            hidden_bias=np.append(result.hidden_bias, -offset - class_mean @ direction).astype(np.float32),
            output_weight=np.append(result.output_weight, -gain).astype(np.float32),
        )
    return result


def _train_step(parameters: Sequence[torch.Tensor], optimizer: Adam, batch: torch.Tensor) -> None:
    hidden_weight, hidden_bias, output_weight, output_bias = parameters
    logits = (batch @ hidden_weight + hidden_bias).relu() @ output_weight + output_bias
    positives, negatives = logits[:_BATCH_POSITIVES], logits[_BATCH_POSITIVES:]
    # The loss of a positive is bounded, because an outline also selects voxels of other classes, such as foliage.
    positive_loss = (1 - (_POSITIVE_LOSS_EXPONENT * torch.nn.functional.logsigmoid(positives)).exp()).mean()
    loss = (positive_loss / _POSITIVE_LOSS_EXPONENT + torch.nn.functional.softplus(negatives).mean()) / 3
    for tensor, gradient in zip(parameters, torch.autograd.grad(loss, parameters), strict=True):
        tensor.grad = gradient
    optimizer.step()


def _sample_batches(rows: TrainingRows, weights: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return (steps, rows) indices: positives, followed by twice as many negatives."""
    positives = _sample_groups(rows.examples, (_STEPS_PER_ROUND, _BATCH_POSITIVES), rng)
    negatives = rng.choice(len(weights), (_STEPS_PER_ROUND, 2 * _BATCH_POSITIVES), p=weights / weights.sum())
    return np.hstack([positives, negatives])


def _sample_groups(groups: Sequence[np.ndarray], shape: tuple[int, ...], rng: np.random.Generator) -> np.ndarray:
    """A group's probability grows with the square root of its size, so that one large example does not dominate."""
    weights = np.concatenate([np.full(len(group), len(group) ** -0.5) for group in groups])
    return rng.choice(np.concatenate(groups), shape, p=weights / weights.sum())


def _compute_statistics(
    rows: TrainingRows, attributes: Sequence[str], rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Return the mean and the inverse standard deviation of an even mixture of positives and unlabelled rows."""
    weights = rows.unlabelled_weights
    unlabelled = rng.choice(len(weights), _STATISTICS_ROWS, p=weights / weights.sum())
    sample = rows.features[np.append(_sample_groups(rows.examples, (_STATISTICS_ROWS,), rng), unlabelled)]
    values = np.ma.masked_invalid(sample)
    deviation = values.std(axis=0).filled(0)
    scale = (deviation > 1e-4) / (deviation + 1e-3)
    for name in RADIOMETRY_COLUMNS.keys() - set(attributes):
        scale[RADIOMETRY_COLUMNS[name]] = 0
    return values.mean(axis=0).filled(0).astype(np.float32), scale.astype(np.float32)
