"""Sections II-C and II-F: the scene descriptor, and the region similarity loss."""

from __future__ import annotations

import torch
from torch import Tensor, nn

from ...point_operations import find_nearest_neighbours, gather_features

_POINTS_PER_ANCHOR = 8
_NEIGHBOURS_PER_ANCHOR = 8


def apply_scene_descriptor(logits: Tensor, descriptor: Tensor) -> Tensor:
    """Apply equation 6: the softmax of the result is g * P, normalised. `descriptor` is the logit of g.

    `descriptor` is detached, so that the point loss does not train it.
    """
    return logits.float() + nn.functional.logsigmoid(descriptor.detach().float())[:, None]


def compute_scene_loss(descriptor: Tensor, allowed: Tensor) -> Tensor:
    """Compute the binary cross-entropy of class presence per sample, ignoring classes with only partial labels."""
    is_present = (allowed & (allowed.sum(dim=2, keepdim=True) == 1)).any(dim=1)
    is_known = is_present | ~allowed.any(dim=1)
    losses = nn.functional.binary_cross_entropy_with_logits(descriptor.float(), is_present.float(), reduction="none")
    return (losses * is_known).sum() / is_known.sum().clamp(min=1)


def compute_region_similarity_loss(points: Tensor, features: Tensor, logits: Tensor, allowed: Tensor) -> Tensor:
    """Compute one minus the mean cosine similarity between anchors and their neighbours of the same class.

    The anchors, the paper's distinctive points, are the most confident correct predictions. They get no gradient.
    """
    confidence, predicted = logits.detach().float().softmax(dim=2).max(dim=2)
    is_single_class = allowed.sum(dim=2) == 1
    is_correct = allowed.gather(2, predicted[..., None])[..., 0] & is_single_class
    anchors = (confidence * is_correct).topk(max(points.shape[1] // _POINTS_PER_ANCHOR, 1), dim=1).indices
    neighbours = find_nearest_neighbours(points, gather_features(points, anchors), _NEIGHBOURS_PER_ANCHOR + 1)[..., 1:]
    labels = torch.where(is_single_class, allowed.int().argmax(dim=2), -1)[..., None]
    is_same_class = (
        gather_features(labels, neighbours)[..., 0] == gather_features(labels, anchors)
    ) & is_correct.gather(1, anchors)[..., None]
    unit_features = nn.functional.normalize(features.float(), dim=2, eps=1e-3)
    cosines = (
        gather_features(unit_features, neighbours) * gather_features(unit_features.detach(), anchors)[:, :, None]
    ).sum(dim=3)
    return ((1 - cosines) * is_same_class).sum() / is_same_class.sum().clamp(min=1)
