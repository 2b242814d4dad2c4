"""The block processor of Classify with forest, and a forest's model file."""

from __future__ import annotations

from functools import partial
from pathlib import Path

import numpy as np

from ...core.model_card import ModelCard, require_valid, translate_model_errors
from ...core.progress import Progress
from ..features.pyramid import FeatureConfig
from ..forest.model import ForestModel
from ..forest.trees import TreeEnsemble
from ..geometry.block import Block
from ..io.model_file import load_model, save_model
from ..io.model_schema import FeatureRecord, ForestSettingsRecord, decode_record
from ..pipeline.block_processor import BlockProcessor, BlockRequirements
from ..terrain.filters import deserialize_filter
from .class_decoder import ClassDecoder


def load_forest_model(path: Path) -> ForestModel:
    card, arrays = load_model(path, "forest")
    with translate_model_errors(path):
        trees = TreeEnsemble(
            arrays["roots"], arrays["features"], arrays["thresholds"], arrays["children"], arrays["leaves"]
        )
        settings = decode_record(card.settings, ForestSettingsRecord)
        features = _decode_feature_config(settings.features, card)
        forest = ForestModel(card, features, trees, arrays["weights"].astype(np.float32), settings.voting_version)
        require_valid(features.margin <= 512, "scales")
        require_valid(forest.weights.shape == (len(card.classes),) and (forest.weights > 0).all(), "weights")
        require_valid(features.is_paper_preset or _get_requirements(forest).ground_filter, "terrain")
        forest.trees.validate(len(features.names), len(card.classes))
    return forest


def save_forest_model(forest: ForestModel, path: Path, progress: Progress) -> None:
    arrays = {
        "roots": forest.trees.roots,
        "features": forest.trees.features,
        "thresholds": forest.trees.thresholds,
        "children": forest.trees.children,
        "leaves": forest.trees.leaves,
        "weights": forest.weights,
    }
    save_model(path, forest.card, arrays, progress)


def _decode_feature_config(record: FeatureRecord, card: ModelCard) -> FeatureConfig:
    return FeatureConfig(
        voxel_size=record.voxel_size,
        level_count=record.level_count,
        is_paper_preset=record.is_paper_preset,
        attributes=card.attributes,
        neighbour_count=record.neighbour_count,
        version=record.version,
    )


def _get_requirements(forest: ForestModel) -> BlockRequirements:
    ground_filter = deserialize_filter(forest.card.terrain) if forest.card.terrain else None
    return BlockRequirements(ground_filter, forest.feature_config.margin, forest.card.attributes)


def create_forest_processor(forest: ForestModel, decoder: ClassDecoder, smoothing: int) -> BlockProcessor:
    classify_block = partial(_classify_block, forest, decoder, smoothing)
    return BlockProcessor(
        classify_block,
        _get_requirements(forest),
        decoder.classes,
        decoder.attributes,
        relative_cost=12 if forest.feature_config.is_paper_preset else 2.5,
    )


def _classify_block(
    forest: ForestModel, decoder: ClassDecoder, smoothing: int, block: Block, progress: Progress
) -> dict[str, np.ndarray]:
    probabilities, voxel_indices = forest.predict_probabilities(block, smoothing, progress)
    return decoder(probabilities, voxel_indices, block)
