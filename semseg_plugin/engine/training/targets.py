"""The target classes of the labelled clouds after merging and ignoring, counted before training starts."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...core.class_schemes import ClassScheme, LabelMapping, PointClass
from ...core.errors import SemsegError
from ...core.progress import Progress
from ...core.source import PointCloudSource
from ..geometry.block import Block
from ..geometry.voxels import estimate_point_spacing
from ..pipeline.block_processor import BlockRequirements
from ..pipeline.terrain_stage import read_blocks


@dataclass(frozen=True)
class TrainingTargets:
    """The classes to learn.

    Attributes:
        allowed_classes: (257, classes) bool, the classes that a point with each code may be. The last row allows none.
        code_counts: (256,) points by code, in all training clouds.
        spacing: The typical distance between points, in metres.
        validation_counts: (256,) points by code in the validation cloud, if there is one.
    """

    classes: tuple[PointClass, ...]
    allowed_classes: np.ndarray
    code_counts: np.ndarray
    spacing: float
    clouds: list[dict[str, Any]]
    validation_counts: np.ndarray | None = None

    @property
    def class_indices(self) -> np.ndarray:
        """(257,) the index of each code's class; -1 where it is ignored or partial."""
        return np.where(self.allowed_classes.sum(axis=1) == 1, self.allowed_classes.argmax(axis=1), -1)

    @property
    def class_counts(self) -> np.ndarray:
        """(classes,) point counts, excluding partial labels."""
        return (self.allowed_classes[:-1] * (self.code_counts * (self.class_indices[:-1] >= 0))[:, None]).sum(axis=0)

    @property
    def partial_count(self) -> int:
        """The count of points whose label allows several classes."""
        return int(self.code_counts[self.allowed_classes[:-1].sum(axis=1) > 1].sum())

    def get_scope(self, scored_count: int) -> dict[str, int]:
        """Return the point counts of a card's `validation`, for the clouds that `scored_count` points came from."""
        counts = self.code_counts if self.validation_counts is None else self.validation_counts
        labelled_count = int(counts[self.allowed_classes[:-1].any(axis=1)].sum())
        return {"scored_points": scored_count, "labelled_points": labelled_count, "total_points": int(counts.sum())}


def compute_allowed_classes(labels: LabelMapping, codes: Sequence[int]) -> np.ndarray:
    return np.array(
        [[code in labels.get_candidate_codes(label) for code in codes] for label in range(256)] + [[False] * len(codes)]
    )


def read_training_blocks(
    source: PointCloudSource,
    requirements: BlockRequirements,
    scheme: ClassScheme,
    is_learned: np.ndarray,
    progress: Progress,
) -> Iterator[tuple[Block, Progress]]:
    """Yield the blocks of `source`, with the noise classes for which `is_learned`, bool by code, is true.

    Withheld points and other noise are excluded. Noise never shapes the terrain.
    """
    ignored_noise = [code for code in scheme.noise if not is_learned[code]]
    requirements = replace(requirements, includes_noise=len(ignored_noise) < len(scheme.noise))
    for block, subrange in read_blocks(source, requirements, scheme, progress):
        if block.points.withheld is not None:
            is_excluded = block.points.withheld | np.isin(block.points.classification, ignored_noise)
            if is_excluded.any():
                core_count = block.core_count - int(is_excluded[: block.core_count].sum())
                block = replace(block, points=block.points[~is_excluded], core_count=core_count)
        if block.core_count:
            yield block, subrange


def _count_classes(
    source: PointCloudSource, attributes: tuple[str, ...], scheme: ClassScheme, progress: Progress
) -> tuple[np.ndarray, list[tuple[float, int]]]:
    """Return the (256,) points by code that are not withheld, and each block's point spacing and point count."""
    counts, spacings, withheld_count = np.zeros(256, np.int64), [], 0
    for block, _ in read_blocks(
        source, BlockRequirements(attributes=attributes, includes_noise=True), scheme, progress
    ):
        codes, is_used = block.points.classification, ~np.asarray(block.points.withheld)
        counts += np.bincount(codes[is_used], minlength=256)
        withheld_count += int((~is_used).sum())
        is_surface = is_used & ~np.isin(codes, scheme.noise)
        if is_surface.any():
            points = block.points if is_surface.all() else block.points[is_surface]
            spacings.append((estimate_point_spacing(points), len(points)))
    if withheld_count:
        progress.info("Excluded: {count:,} withheld points in {name}.", count=withheld_count, name=source.name)
    return counts, spacings


def find_training_targets(
    sources: Sequence[PointCloudSource],
    validation: PointCloudSource | None,
    labels: LabelMapping,
    scheme: ClassScheme,
    names: Mapping[int, str],
    attributes: tuple[str, ...],
    progress: Progress,
) -> TrainingTargets:
    progress.start_stage("Counting classes")
    counts, spacings, clouds = np.zeros(256, np.int64), [], []
    is_labelled = np.array([bool(labels.get_candidate_codes(code)) for code in range(256)])
    for source, subrange in progress.create_subrange(0, 0.8).iterate_items(sources):
        cloud_counts, cloud_spacings = _count_classes(source, attributes, scheme, subrange)
        counts += cloud_counts
        spacings += cloud_spacings
        clouds.append({"name": source.name, "points": int(cloud_counts[is_labelled].sum())})
    validation_counts = (
        _count_classes(validation, attributes, scheme, progress.create_subrange(0.8, 1))[0] if validation else None
    )
    present_codes = np.flatnonzero(counts).tolist()
    codes = sorted({code for label in present_codes for code in labels.get_candidate_codes(label)})
    if len(codes) < 2 or not spacings:
        raise SemsegError(
            "Training needs at least two labelled classes, and the cloud is unlabelled or has one "
            "(its codes: {codes}; ignored: {ignored}).",
            codes=", ".join(map(str, present_codes)) or "-",
            ignored=", ".join(map(str, labels.ignore)) or "-",
        )
    classes = tuple(replace(entry, name=names.get(entry.code, entry.name)) for entry in map(scheme.get_class, codes))
    spacings.sort()
    cumulative_counts = np.cumsum([count for _, count in spacings])
    median_index = np.searchsorted(cumulative_counts, cumulative_counts[-1] / 2)
    targets = TrainingTargets(
        classes, compute_allowed_classes(labels, codes), counts, spacings[median_index][0], clouds, validation_counts
    )
    for entry, count in zip(classes, targets.class_counts, strict=True):
        progress.info("Class {code}, {name}: {count:,} points.", code=entry.code, name=entry.name, count=count)
    if targets.partial_count:
        progress.info("{count:,} points have partial labels.", count=targets.partial_count)
    if counts[~is_labelled].any():
        progress.info(
            "Ignored: {count:,} points in classes {codes}.",
            count=counts[~is_labelled].sum(),
            codes=", ".join(str(code) for code in present_codes if not is_labelled[code]),
        )
    return targets
