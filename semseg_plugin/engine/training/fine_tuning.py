"""What fine-tuning adds before and after training, so that its result is no worse than the base model."""

from __future__ import annotations

import copy
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ...core.model_card import ModelCard
from ...core.progress import Progress
from ..evaluation.scores import ClassificationScores
from ..networks.architectures import DEFAULT_ARCHITECTURE
from ..networks.interface import SegmentationNetwork
from ..networks.point_table import RADIOMETRY
from ..processors.terrain_roles import get_terrain_roles
from .batches import BatchDataset
from .class_transfer import ClassTransfer
from .crop_sampler import UNLABELLED, FixedCrop
from .head_refit import collect_samples, find_redefined_classes, refit_head
from .optimizer import interpolate_weights

# In order of preference. Held-out squares resemble the training data, so they overrate the fully trained weights.
_TRAINED_FRACTIONS = (0.5, 0.75, 1.0, 0.25)
_TOLERANCE = 0.02  # of mean IoU, given up for an earlier fraction
_MAX_CLASS_LOSS = 0.01  # of the IoU of a class
_MIN_CLASS_FRACTION = 0.01  # of the validation points, below which the IoU of a class is too noisy to protect


def adapt_last_layer(
    network: SegmentationNetwork, card: ModelCard, dataset: BatchDataset, transfer: ClassTransfer, progress: Progress
) -> ModelCard:
    """Refit the head of `network`, in evaluation mode. Return `card` with the codes that the labels redefine."""
    if card.settings["architecture"] != DEFAULT_ARCHITECTURE:
        return card
    progress.start_stage("Refitting the last layer")
    crops = list(dataset.sampler.iterate_fixed_crops(is_validation=False))
    if crops and dataset.replay_sampler:
        crops += (_unlabel_crop(crop, crops[0]) for crop in dataset.replay_sampler.iterate_fixed_crops())
    if not crops:
        return card
    samples, targets = collect_samples(network, crops, progress), transfer.targets
    is_redefined = find_redefined_classes(samples, targets.class_indices, get_terrain_roles(card))
    redefined = [entry for entry, is_selected in zip(card.classes, is_redefined, strict=True) if is_selected]
    for entry in redefined:
        progress.info(
            "Class {code}, {name}, has another meaning than in the base model, so the terrain does not constrain it.",
            code=entry.code,
            name=entry.name,
        )
    card = replace(card, unconstrained_codes=tuple({*card.unconstrained_codes, *(entry.code for entry in redefined)}))
    roles, allowed = get_terrain_roles(card), targets.allowed_classes[samples.codes]
    # A retained class stays where the network predicts it, unless a label names another specific class.
    predicted = samples.compute_logits(roles).argmax(axis=1)
    is_unspecific = ~allowed.any(axis=1) | (allowed & transfer.is_unclassified).any(axis=1)
    is_retained = transfer.is_retained[predicted] & is_unspecific
    allowed[is_retained] = np.eye(len(roles), dtype=bool)[predicted[is_retained]]
    refit_head(network.head, samples, allowed, roles, is_redefined | (transfer.source_rows < 0))
    return card


def _unlabel_crop(crop: FixedCrop, example: FixedCrop) -> FixedCrop:
    """A generated scene has no radiometry, so it takes the mean of `example`."""
    radiometry = np.tile(example.table[:, RADIOMETRY:].mean(axis=0), (len(crop.table), 1))
    return FixedCrop(np.hstack([crop.table, radiometry]), np.full_like(crop.codes, UNLABELLED), crop.terrain_logits)


@dataclass(frozen=True)
class WeightSelector:
    """Selects the final weights. `base` has the base model's, and `anchor` has the refitted head too."""

    base: SegmentationNetwork
    anchor: SegmentationNetwork

    def select_weights(
        self,
        trained: SegmentationNetwork,
        validate: Callable[[SegmentationNetwork], ClassificationScores],
        progress: Progress,
    ) -> tuple[SegmentationNetwork, ClassificationScores]:
        """Interpolate towards the base model (Wortsman et al. 2022), or return to it if nothing scores higher."""
        base_scores, anchor_scores = validate(self.base), validate(self.anchor)
        candidates = []
        for fraction in _TRAINED_FRACTIONS:
            network = copy.deepcopy(self.anchor)
            interpolate_weights(network, trained, fraction)
            scores = validate(network)
            if _is_improvement(scores, base_scores):
                candidates.append((fraction, network, scores))
        if candidates:
            min_score = max(_get_mean_iou(scores) for *_, scores in candidates) - _TOLERANCE
            fraction, network, scores = next(entry for entry in candidates if _get_mean_iou(entry[2]) >= min_score)
            progress.info("The weights are interpolated with {fraction:.0%} of the base model.", fraction=1 - fraction)
        elif _is_improvement(anchor_scores, base_scores):
            network, scores = self.anchor, anchor_scores
            progress.info(
                "Training every layer did not clearly improve the validation score, so only the last layer is changed."
            )
        else:
            network, scores = self.base, base_scores
            progress.warn("Training did not improve the validation score, so the base model's weights are kept.")
        progress.info(
            "Validation mean IoU: {base:.1%} before training, {result:.1%} after.",
            base=_get_mean_iou(base_scores),
            result=_get_mean_iou(scores),
        )
        return network, scores


def _get_mean_iou(scores: ClassificationScores) -> float:
    return scores.overall["mean_iou"]


def _is_improvement(scores: ClassificationScores, base_scores: ClassificationScores) -> bool:
    """Return whether the mean IoU is higher, and that of no frequent class is much lower."""
    ious, min_count = (
        {row["code"]: row["iou"] for row in scores.per_class},
        _MIN_CLASS_FRACTION * scores.confusion.sum(),
    )
    return _get_mean_iou(scores) > _get_mean_iou(base_scores) and all(
        ious.get(row["code"], 0) >= row["iou"] - _MAX_CLASS_LOSS
        for row in base_scores.per_class
        if row["reference_points"] >= min_count
    )
