"""The classes that were added to a network: their part of its model file, and their effect on its prediction."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from ...core.class_schemes import CLASS_SCHEMES, PointClass
from ...core.model_card import ModelCard, require_valid
from ...core.progress import Progress
from ..features.descriptors import DESCRIPTOR_VERSION, RADIOMETRY_COLUMNS, BlockDescriptors, get_feature_count
from ..geometry.attributes import CLASSIFICATION, CONFIDENCE_ATTRIBUTE
from ..geometry.block import Block
from ..io.model_schema import AddedClassRecord, AddedClassSetRecord, ClassRecord, decode_record, encode_record
from ..networks.added_class import AddedClass, ClassHead
from ..networks.model import NetworkModel
from .class_decoder import ClassDecoder

_SETTINGS_KEY = "added_classes"
_HEAD_ARRAY_NAMES = tuple(field.name for field in fields(ClassHead))


def encode_model(model: NetworkModel) -> tuple[ModelCard, dict[str, np.ndarray]]:
    """Return the card and the arrays of the file. Its card lists the network's classes and the added ones together."""
    if not model.added_classes:
        return model.card, model.arrays
    card, arrays, records = model.card, dict(model.arrays), []
    classes = {entry.code: entry for entry in card.classes}
    for added in model.added_classes:
        code, settings = added.point_class.code, (added.is_ground, added.is_whole_object, added.threshold)
        classes[code] = added.point_class
        records.append(AddedClassRecord(code, DESCRIPTOR_VERSION, added.voxel_size, added.base_codes, *settings))
        arrays |= {f"added.{code}.{name}": getattr(added.head, name) for name in _HEAD_ARRAY_NAMES}
    record = AddedClassSetRecord([ClassRecord(entry.code, entry.name, entry.colour) for entry in card.classes], records)
    settings_data = {**card.settings, _SETTINGS_KEY: encode_record(record)}
    return replace(card, classes=tuple(classes[code] for code in sorted(classes)), settings=settings_data), arrays


def decode_model(card: ModelCard, arrays: dict[str, np.ndarray]) -> NetworkModel:
    """The inverse of `encode_model`. Call it inside `translate_model_errors`."""
    if _SETTINGS_KEY not in card.settings:
        return NetworkModel(card, arrays)
    settings, arrays, added_classes = dict(card.settings), dict(arrays), []
    record = decode_record(settings.pop(_SETTINGS_KEY), AddedClassSetRecord)
    classes = {entry.code: entry for entry in card.classes}
    for entry in record.heads:
        head = ClassHead(*(arrays.pop(f"added.{entry.code}.{name}").astype(np.float32) for name in _HEAD_ARRAY_NAMES))
        inputs, hidden = get_feature_count(len(entry.base_codes)), len(head.hidden_bias)
        shapes = [(inputs,), (inputs,), (inputs, hidden), (hidden,), (hidden,), (1,)]
        require_valid([array.shape for array in vars(head).values()] == shapes, "arrays")
        require_valid(all(np.isfinite(array).all() for array in vars(head).values()), "weights")
        options = entry.voxel_size, entry.base_codes, entry.is_ground, entry.is_whole_object, entry.threshold
        added_classes.append(AddedClass(classes[entry.code], *options, head))
    network_classes = tuple(PointClass(entry.code, entry.name, entry.colour) for entry in record.network_classes)
    return NetworkModel(replace(card, classes=network_classes, settings=settings), arrays, tuple(added_classes))


def describe_block(
    block: Block,
    card: ModelCard,
    voxel_size: float,
    base_codes: Sequence[int],
    probabilities: np.ndarray,
    unit_indices: np.ndarray,
    progress: Progress,
) -> BlockDescriptors:
    """`probabilities` has the classes of `card`, which fine-tuning may have made different from `base_codes`."""
    selection = np.equal.outer([entry.code for entry in card.classes], base_codes).astype(np.float32)
    is_terrain_class = np.isin(base_codes, CLASS_SCHEMES[card.scheme].terrain)
    return BlockDescriptors(block, voxel_size, probabilities @ selection, unit_indices, is_terrain_class, progress)


@dataclass(frozen=True)
class AddedClassOverlay:
    """Assigns `added_classes` over the result of `decoder`. A later class takes precedence.

    With `keeps_input_classes`, the other points keep the class that they have, and not the network's.
    """

    added_classes: Sequence[AddedClass]
    decoder: ClassDecoder
    keeps_input_classes: bool = False

    @property
    def classes(self) -> tuple[PointClass, ...]:
        base_classes = () if self.keeps_input_classes else self.decoder.classes
        by_code = {entry.code: entry for entry in (*base_classes, *map(self._get_output_class, self.added_classes))}
        return tuple(by_code[code] for code in sorted(by_code))

    @property
    def attributes(self) -> tuple[str, ...]:
        """The radiometry that any of the classes uses."""
        scales = [added.head.scale for added in self.added_classes]
        return tuple(name for name, columns in RADIOMETRY_COLUMNS.items() if any(row[columns].any() for row in scales))

    def update_values(
        self,
        values: dict[str, np.ndarray],
        block: Block,
        probabilities: np.ndarray,
        unit_indices: np.ndarray,
        progress: Progress,
    ) -> None:
        """Update the decoder's (core,) `values`. `unit_indices` covers the margin of `block` too."""
        scheme, card = self.decoder.scheme, self.decoder.card
        if self.keeps_input_classes:
            classes = values[CLASSIFICATION] = block.core_points.classification.copy()
        else:
            classes = values[CLASSIFICATION]
            classes[np.isin(classes, self._find_redefined_codes())] = scheme.unclassified[-1]
        is_terrain = np.isin(classes, scheme.terrain)
        descriptors_by_key: dict[object, BlockDescriptors] = {}
        for added, class_progress in progress.iterate_items(self.added_classes):
            key = added.voxel_size, added.base_codes
            if key not in descriptors_by_key:
                descriptors_by_key[key] = describe_block(block, card, *key, probabilities, unit_indices, class_progress)
            voxels, level = descriptors_by_key[key].voxels, descriptors_by_key[key].describe_level(added.is_ground)
            if level is None:
                continue
            voxel_scores = np.zeros(len(voxels), np.float32)
            voxel_scores[level.indices] = added.compute_scores(level)
            scores = voxel_scores.take(voxels.voxel_indices[: block.core_count])
            is_member = (scores > added.threshold) & (added.is_ground | ~is_terrain)
            classes[is_member] = self._get_output_class(added).code
            if CONFIDENCE_ATTRIBUTE.name in values:
                values[CONFIDENCE_ATTRIBUTE.name][is_member] = scores[is_member]

    def _get_output_class(self, added: AddedClass) -> PointClass:
        return self.decoder.get_output_class(added.point_class)

    def _find_redefined_codes(self) -> list[int]:
        """The codes that the network assigns, but to which an added class gives another name."""
        names = {entry.code: entry.name for entry in self.decoder.classes}
        added = map(self._get_output_class, self.added_classes)
        return [entry.code for entry in added if names.get(entry.code, entry.name) != entry.name]
