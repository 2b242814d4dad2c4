"""The classes that a fine-tuned network inherits from its base model, matched by meaning."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ...core.class_schemes import ASPRS, CLASS_SCHEMES, ClassScheme, LabelMapping, PointClass
from ...core.class_translation import translate_class, translate_code
from ...core.model_card import ModelCard
from ..networks.interface import get_architecture
from .targets import TrainingTargets

_LOW_VEGETATION, _MEDIUM_VEGETATION, _HIGH_VEGETATION = 3, 4, 5


@dataclass(frozen=True)
class ClassTransfer:
    """The relation between the head of a base model and that of the fine-tuned one.

    Attributes:
        targets: The labelled classes and the retained ones.
        source_rows: (classes,) the row of the base head that initialises each class, or -1.
        target_rows: (base classes,) the row with the meaning of each base class, or -1 if it was merged away.
        is_retained: (classes,) bool, the classes of the base model that the labels lack.
        is_unclassified: (classes,) bool, the classes that mean none of the others.
        bands: The vegetation bands that are kept, in metres.
    """

    targets: TrainingTargets
    source_rows: np.ndarray
    target_rows: np.ndarray
    is_retained: np.ndarray
    is_unclassified: np.ndarray
    bands: tuple[float, ...] = ()

    @property
    def retained_classes(self) -> list[PointClass]:
        return [entry for entry, is_retained in zip(self.targets.classes, self.is_retained, strict=True) if is_retained]


def plan_class_transfer(
    base: ModelCard, targets: TrainingTargets, labels: LabelMapping, scheme: ClassScheme
) -> ClassTransfer:
    """Add to `targets` each class of `base` that the labels lack, unless `labels` merges it into another."""
    if get_architecture(base.settings["architecture"]).IS_GROUND_ONLY:
        return ClassTransfer(targets, np.arange(2), np.arange(2), np.zeros(2, bool), np.array([True, False]))
    base_scheme = CLASS_SCHEMES[base.scheme]
    labelled = {entry.code: entry for entry in targets.classes}
    translated = [translate_class(entry, base_scheme, scheme) for entry in base.classes]
    retained = {
        entry.code: entry for entry in translated if entry.code not in labelled and not _is_merged(entry.code, labels)
    }
    classes = {**labelled, **retained}
    codes = sorted(classes)
    allowed = np.zeros((len(targets.allowed_classes), len(codes)), bool)
    allowed[:, [codes.index(code) for code in labelled]] = targets.allowed_classes
    return ClassTransfer(
        replace(targets, classes=tuple(classes[code] for code in codes), allowed_classes=allowed),
        np.array([_find_source_row(code, scheme, base, translated) for code in codes]),
        np.array([codes.index(entry.code) if entry.code in classes else -1 for entry in translated]),
        np.isin(codes, list(retained)),
        np.isin(codes, scheme.unclassified),
        base.bands if _keeps_bands(set(labelled), labels, scheme) else (),
    )


def _is_merged(code: int, labels: LabelMapping) -> bool:
    """A code that is ignored, or merged into an ignored one, is one that the labels lack."""
    candidates = labels.get_candidate_codes(code)
    return bool(candidates) and code not in candidates


def _keeps_bands(labelled_codes: set[int], labels: LabelMapping, scheme: ClassScheme) -> bool:
    """Return whether `scheme` has a vegetation band that the labels neither contain nor merge."""
    low, medium, high = (
        ASPRS.translate_code(code, scheme) for code in (_LOW_VEGETATION, _MEDIUM_VEGETATION, _HIGH_VEGETATION)
    )
    is_merged = any(_is_merged(code, labels) for code in (low, medium, high))
    return not is_merged and bool({low, medium} - {high} - labelled_codes)


def _find_source_row(code: int, scheme: ClassScheme, base: ModelCard, translated: list[PointClass]) -> int:
    """Return the row of `base` that is closest in meaning to `code` of `scheme`, or -1."""
    base_scheme, base_codes = CLASS_SCHEMES[base.scheme], [entry.code for entry in base.classes]
    equivalent = translate_code(code, scheme, base_scheme)
    candidates: list[int | None] = [
        base_code for base_code, entry in zip(base_codes, translated, strict=True) if entry.code == code
    ]
    # A class that the base scheme lacks starts from the unclassified row only if no other row has its meaning.
    is_fallback = equivalent in base_scheme.unclassified and code not in scheme.unclassified
    candidates.insert(len(candidates) if is_fallback else 0, equivalent)
    if base.bands and translate_code(code, scheme, ASPRS) in (_LOW_VEGETATION, _MEDIUM_VEGETATION):
        candidates.append(ASPRS.translate_code(_HIGH_VEGETATION, base_scheme))
    if code in scheme.ground:
        candidates += base_scheme.ground
    return next((base_codes.index(candidate) for candidate in candidates if candidate in base_codes), -1)
