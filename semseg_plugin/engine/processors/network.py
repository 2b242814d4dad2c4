"""The block processor of Classify with network: one network or an ensemble, with test-time augmentation."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

from ...core.class_schemes import CLASS_SCHEMES
from ...core.class_translation import translate_code
from ...core.errors import SemsegError
from ...core.memory import release_freed_memory
from ...core.messages import format_duration
from ...core.model_card import ModelCard, require_valid, translate_model_errors
from ...core.progress import Progress
from ..features.descriptors import DESCRIPTOR_MARGIN
from ..geometry.attributes import PointAttribute
from ..geometry.block import Block
from ..io.model_file import load_model
from ..networks.model import NetworkModel
from ..networks.point_table import build_point_table
from ..networks.predictor import Predictor
from ..networks.predictor_set import PredictorSet, get_array_shapes
from ..pipeline.block_processor import BlockProcessor, BlockRequirements
from ..terrain.filters import deserialize_filter
from .added_classes import AddedClassOverlay, decode_model, encode_model
from .class_decoder import ClassDecoder


def check_same_classes(cards: Sequence[ModelCard]) -> None:
    """Raise SemsegError unless the outputs of all `cards` have the same codes and meanings."""
    first_scheme = CLASS_SCHEMES[cards[0].scheme]
    for card in cards[1:]:
        scheme, codes = CLASS_SCHEMES[card.scheme], [entry.code for entry in card.classes]
        has_same_codes = codes == [entry.code for entry in cards[0].classes]
        is_equivalent = all(
            translate_code(code, scheme, first_scheme) == code == translate_code(code, first_scheme, scheme)
            for code in codes
        )
        if scheme != first_scheme and not (has_same_codes and is_equivalent):
            raise SemsegError(
                "The models of an ensemble must have the same class scheme, and these have {first} and {second}.",
                first=first_scheme.title,
                second=scheme.title,
            )
        if not has_same_codes:
            raise SemsegError("The models of an ensemble must have the same classes.")


@dataclass(frozen=True)
class NetworkEnsemble:
    """Models with the same classes. Their probabilities are averaged with `weights`, over `view_count` views.

    If `explain`, the networks' attributes are averaged in the same way. The added classes are those of the first
    model. With `only_added`, no other class is assigned.
    """

    models: Sequence[NetworkModel]
    weights: Sequence[float]
    decoder: ClassDecoder
    view_count: int = 1
    device: str = "auto"
    mixed_precision: bool = True
    explain: bool = False
    only_added: bool = False

    def create_processor(self, progress: Progress) -> BlockProcessor:
        cards = [model.card for model in self.models]
        if len(self.weights) != len(cards) or not sum(self.weights):
            raise SemsegError("Give one weight for each of the {count} models, not all zero.", count=len(cards))
        check_same_classes([encode_model(model)[0] for model in self.models])
        check_same_classes(cards)
        overlay = self._create_overlay()
        if any(card.terrain != cards[0].terrain for card in cards):
            progress.info(
                "The models were trained with different versions of the ground filter. The first one's is used."
            )
        predictor_set = PredictorSet(self.models, self.device, self.mixed_precision, progress)
        predictors = predictor_set.get_predictors()
        accelerator = predictors[0].accelerator
        progress.info("Device: {device}.", device=accelerator or "CPU")
        explanation_attributes = self._get_explanation_attributes(predictors)
        if seconds := self.view_count * sum(predictor.estimate_seconds_per_hectare() for predictor in predictors):
            progress.info("About {time} for a square kilometre on this device.", time=format_duration(100 * seconds))
        requirements = replace(
            get_network_requirements(cards[0], max(predictor.margin for predictor in predictors)),
            attributes=tuple(sorted({name for card in cards for name in card.attributes})),
        )
        if overlay:
            margin = requirements.margin + DESCRIPTOR_MARGIN
            requirements = replace(requirements, margin=margin, optional_attributes=overlay.attributes)
        return BlockProcessor(
            partial(self._classify_block, predictor_set, overlay),
            requirements,
            (overlay or self.decoder).classes,
            self.decoder.attributes + explanation_attributes,
            relative_cost=len(cards) * self.view_count * (0.3 if accelerator else 2.0) + 5 * bool(overlay),
            device=accelerator,
        )

    def _create_overlay(self) -> AddedClassOverlay | None:
        added_classes = self.models[0].added_classes
        if self.only_added and not added_classes:
            raise SemsegError("`only_added` is set, but the model has no added class. Select a model from Add class.")
        return AddedClassOverlay(added_classes, self.decoder, self.only_added) if added_classes else None

    def _get_explanation_attributes(self, predictors: Sequence[Predictor]) -> tuple[PointAttribute, ...]:
        pairs = zip(predictors, self.weights, strict=True)
        explaining = [predictor for predictor, weight in pairs if weight and self.explain]
        attributes = tuple(dict.fromkeys(attribute for predictor in explaining for attribute in predictor.attributes))
        if self.explain and not attributes:
            raise SemsegError("Only msg-transformer has gate weights to add, and only ground-fcn a certainty.")
        return attributes

    def _classify_block(
        self, predictor_set: PredictorSet, overlay: AddedClassOverlay | None, block: Block, progress: Progress
    ) -> dict[str, np.ndarray]:
        if not overlay:
            probabilities, unit_indices, attributes = self._predict_block(predictor_set, block, progress)
            return {**self.decoder(probabilities, unit_indices, block), **attributes}
        # An added class depends on the network's prediction for the neighbours of the core.
        probabilities, unit_indices, attributes = self._predict_block(
            predictor_set, replace(block, core_count=len(block.points)), progress.create_subrange(0, 0.35)
        )
        values = self.decoder(probabilities, unit_indices[: block.core_count], block)
        overlay.update_values(values, block, probabilities, unit_indices, progress.create_subrange(0.35, 1))
        return {**values, **{name: column[: block.core_count] for name, column in attributes.items()}}

    def _predict_block(
        self, predictor_set: PredictorSet, block: Block, progress: Progress
    ) -> tuple[np.ndarray, np.ndarray, dict[str, np.ndarray]]:
        """Return (units, classes) unnormalised probabilities, each core point's unit, and the networks' attributes."""
        if block.core_count < len(block.points):
            release_freed_memory()  # heap fragments of earlier blocks would add to this block's peak
        passes = list(product(zip(predictor_set.get_predictors(), self.weights, strict=True), range(self.view_count)))
        tables = {names: build_point_table(block, names) for names in {model.card.attributes for model in self.models}}
        class_count = len(self.decoder.card.classes)
        probability_sums = np.zeros((block.core_count * (len(passes) > 1), class_count), np.float32)
        attribute_sums: dict[str, np.ndarray] = {}
        weight_sums: dict[str, float] = {}
        for ((predictor, weight), view_index), pass_progress in progress.iterate_items(passes):
            values, unit_indices = predictor.predict_probabilities(
                tables[predictor.card.attributes], block.core_count, view_index, pass_progress, self.explain
            )
            for attribute, column in zip(predictor.attributes, values.T[class_count:] if weight else (), strict=False):
                name = attribute.name
                attribute_sums[name] = attribute_sums.get(name, 0) + (np.float32(weight) * column).take(unit_indices)
                weight_sums[name] = weight_sums.get(name, 0) + weight
            if len(passes) > 1:
                probability_sums += (np.float32(weight) * values[:, :class_count]).take(unit_indices, axis=0)
        if len(passes) > 1:
            values, unit_indices = probability_sums, np.arange(block.core_count, dtype=np.int32)
        attribute_means = {name: attribute_sums[name] / np.float32(weight_sums[name]) for name in attribute_sums}
        return values[:, :class_count], unit_indices, attribute_means


def get_network_requirements(card: ModelCard, margin: float) -> BlockRequirements:
    return BlockRequirements(deserialize_filter(card.terrain or {}), margin, card.attributes)


def load_network_model(path: Path) -> NetworkModel:
    card, arrays = load_model(path, "network")
    with translate_model_errors(path):
        model = decode_model(card, arrays)
        shapes = get_array_shapes(model.card)
        require_valid(shapes == {name: array.shape for name, array in model.arrays.items()}, "arrays")
        require_valid(all(np.isfinite(array).all() for array in model.arrays.values()), "weights")
        require_valid(deserialize_filter(model.card.terrain or {}), "terrain")
    return model
