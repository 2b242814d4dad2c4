"""Training a forest from labelled clouds."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...core.class_schemes import ClassScheme
from ...core.class_translation import get_scheme_name
from ...core.errors import SemsegError
from ...core.model_card import ModelCard
from ...core.progress import Progress
from ...core.source import PointCloudSource
from ..evaluation.scores import ClassificationScores, compute_confusion_matrix
from ..features.pyramid import FeatureConfig
from ..forest.model import ForestModel
from ..forest.trees import VOTING_VERSION
from ..io.model_schema import AttributeName, FeatureRecord, ForestSettingsRecord, decode_record, encode_record
from ..pipeline.block_processor import BlockRequirements
from ..terrain.filters import create_default_filter, serialize_filter
from .forest_fitting import ForestConfig, fit_forest, search_hyperparameters
from .forest_sampling import TrainingSamples, compute_sampling_rates, label_covered_ground, sample_points
from .targets import TrainingTargets, read_training_blocks


def train_forest_model(
    sources: Sequence[PointCloudSource],
    validation: PointCloudSource | None,
    scheme: ClassScheme,
    targets: TrainingTargets,
    features: FeatureConfig,
    forest_config: ForestConfig,
    sample_count: int,
    grid_search: bool,
    progress: Progress,
) -> tuple[ForestModel, ClassificationScores]:
    """Train on about `sample_count` rows. The scores are on `validation` if given, otherwise on spatial folds."""
    ground_filter = None if features.is_paper_preset else create_default_filter()
    requirements = BlockRequirements(ground_filter, features.margin, features.attributes)
    class_count = len(targets.classes)
    rates, rng = compute_sampling_rates(targets.class_counts, sample_count), np.random.default_rng(forest_config.seed)

    def sample_clouds(clouds: Sequence[PointCloudSource], sampling_progress: Progress) -> TrainingSamples:
        parts = []
        for source, cloud_progress in sampling_progress.iterate_items(clouds):
            blocks = read_training_blocks(
                source, requirements, scheme, targets.allowed_classes.any(axis=1), cloud_progress
            )
            if (
                ground_filter
                and source is not validation
                and targets.class_indices[0] < 0 <= targets.class_indices[scheme.ground[0]]
            ):
                blocks = (
                    (label_covered_ground(block, ground_filter, scheme.ground[0]), block_progress)
                    for block, block_progress in blocks
                )
            parts += sample_points(blocks, features, targets.class_indices, rates, rng)
        if not parts:
            raise SemsegError("{path} has no point in the classes to learn.", path=clouds[0].location)
        return TrainingSamples.concatenate(parts)

    progress.info(
        "The finest voxel is {voxel:g} m, for a point spacing of {spacing:.2f} m.",
        voxel=features.voxel_size,
        spacing=targets.spacing,
    )
    if targets.partial_count:
        progress.info("A forest does not learn from partial labels: {count:,} points.", count=targets.partial_count)
    validation_samples = sample_clouds([validation], progress.create_subrange(0, 0.1)) if validation else None
    samples = sample_clouds(sources, progress.create_subrange(0.1 if validation else 0, 0.3))
    if grid_search:
        progress.start_stage("Searching for the best settings")
        forest_config = search_hyperparameters(samples, class_count, forest_config, progress.create_subrange(0.3, 0.75))
    progress.start_stage("Fitting trees")
    fitted = fit_forest(samples, class_count, forest_config, progress.create_subrange(0.75 if grid_search else 0.3, 1))
    confusion, split = fitted.confusion, {"squares_m": samples.assign_folds()[1]}
    if validation_samples:
        votes = fitted.trees.predict_probabilities(validation_samples.matrix, VOTING_VERSION, fitted.weights)
        predicted = votes.argmax(axis=1)
        confusion = compute_confusion_matrix(
            validation_samples.classes, predicted, class_count, validation_samples.weights
        )
        split = {"separate_cloud": True}
    scores = ClassificationScores(targets.classes, np.rint(confusion).astype(np.int64))
    importances = {name: round(float(value), 5) for name, value in zip(features.names, fitted.importances, strict=True)}
    scope = targets.get_scope(len((validation_samples or samples).classes))
    card = ModelCard(
        "forest",
        encode_settings(features, forest_config, importances),
        targets.classes,
        features.attributes,
        serialize_filter(ground_filter) if ground_filter else None,
        targets.clouds,
        {**scores.to_json(), **split, **scope},
        scheme=get_scheme_name(scheme),
    )
    return ForestModel(card, features, fitted.trees, fitted.weights), scores


def encode_settings(
    features: FeatureConfig, forest_config: ForestConfig, importances: dict[str, float]
) -> dict[str, Any]:
    """Return the `settings` of a forest's card."""
    feature_record = FeatureRecord(
        voxel_size=features.voxel_size,
        level_count=features.level_count,
        is_paper_preset=features.is_paper_preset,
        attributes=decode_record(features.attributes, tuple[AttributeName, ...]),
        neighbour_count=features.neighbour_count,
        version=features.version,
    )
    record = ForestSettingsRecord(
        features=feature_record,
        tree_count=forest_config.tree_count,
        max_depth=forest_config.max_depth,
        min_leaf_size=forest_config.min_leaf_size,
        rows_per_tree=forest_config.rows_per_tree,
        seed=forest_config.seed,
        importances=importances,
        voting_version=VOTING_VERSION,
    )
    return encode_record(record)
