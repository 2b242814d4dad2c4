"""Loss functions for partial labels: a point's label is a set of allowed classes."""

from __future__ import annotations

import torch
from torch import Tensor

_EPSILON = 1.2  # Jiang et al. 2022
_FOCAL_GAMMA = 2.0
_GROUND_FOCAL_GAMMA = 0.2  # Jiang et al. 2022, equation 3


def compute_class_weights(counts: Tensor) -> Tensor:
    """Compute (classes,) weights 1 / ln(epsilon + class frequency)."""
    return 1 / torch.log(_EPSILON + counts / counts.sum().clamp(min=1))


def compute_segmentation_loss(name: str, logits: Tensor, allowed: Tensor, weights: Tensor) -> Tensor:
    """Compute the loss `name`. A point with no allowed class is ignored.

    `logits` and the bool `allowed` are (classes, n), a layout in which softmax is vectorised.
    """
    labelled = allowed.any(dim=0)
    probabilities = logits.float().softmax(dim=0) * labelled
    allowed_probabilities = (probabilities + 1e-9) * allowed
    likelihood = allowed_probabilities.sum(dim=0) + ~labelled
    point_losses = -likelihood.log()
    # Distribute a partial label over its classes in proportion to the predicted probabilities.
    target = (allowed_probabilities / likelihood).detach()
    labelled_count = labelled.sum().clamp(min=1)
    if name == "cross-entropy":
        return point_losses.sum() / labelled_count
    if name == "focal":
        # The gradient of the power is infinite at zero.
        return ((1 - likelihood).clamp(min=1e-6) ** _GROUND_FOCAL_GAMMA * point_losses).sum() / labelled_count
    if name == "class-balanced":
        point_weights = (weights[:, None] * target).sum(dim=0)
        return (point_weights * point_losses).sum() / point_weights.sum().clamp(min=1e-6)
    dice = _compute_dice_loss(probabilities, target, allowed)
    if name == "dice":
        return dice
    if name == "focal-dice":
        point_losses = (1 - likelihood).clamp(min=0) ** _FOCAL_GAMMA * point_losses
    return (point_losses.sum() / labelled_count + dice) / 2


def _compute_dice_loss(probabilities: Tensor, target: Tensor, allowed: Tensor) -> Tensor:
    """One minus the mean Dice coefficient of the classes in the batch. Partial labels count only as negatives."""
    is_single_class = allowed.sum(dim=0) == 1
    reference, predicted = target * is_single_class, probabilities * (is_single_class | ~allowed)
    coefficients = (2 * (predicted * reference).sum(dim=1) + 1) / (predicted.sum(dim=1) + reference.sum(dim=1) + 1)
    # Down-weight the classes with fewer than 200 points in the batch.
    support_weights = (reference.sum(dim=1) / 200).clamp(max=1)
    return ((1 - coefficients) * support_weights).sum() / support_weights.sum().clamp(min=1e-6)
