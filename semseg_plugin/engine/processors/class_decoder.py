"""From a model's probabilities to the classes and attributes that are written. Forests and networks share it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...core.class_schemes import ASPRS, CLASS_SCHEMES, ClassScheme, PointClass
from ...core.class_translation import translate_class
from ...core.model_card import ModelCard
from ...core.progress import Progress
from ..geometry.attributes import CLASSIFICATION, CONFIDENCE_ATTRIBUTE, ENTROPY_ATTRIBUTE, PointAttribute
from ..geometry.block import Block
from ..geometry.parallel import take_rows
from ..terrain.auto import LAYER_COUNT as AUTO_LAYER_COUNT
from ..terrain.auto import MAX_GROUND_HEIGHT
from ..terrain.class_constraints import constrain_to_terrain
from .terrain_roles import get_terrain_roles

_UNCLASSIFIED, _GROUND, _LOW, _MEDIUM, _HIGH = 1, 2, 3, 4, 5
_WATER, _DECK = 9, 17
_ON_TERRAIN = 0.25  # metres


@dataclass(frozen=True)
class ClassDecoder:
    """Picks each point's class from those of `card`, and writes it in `scheme`.

    Attributes:
        excluded_codes: Codes of `scheme` that are never picked.
        unclassified_codes: Codes of `card` that are written as unclassified.
    """

    card: ModelCard
    scheme: ClassScheme = ASPRS
    attributes: tuple[PointAttribute, ...] = ()
    excluded_codes: tuple[int, ...] = ()
    unclassified_codes: tuple[int, ...] = ()

    @property
    def output_classes(self) -> list[PointClass]:
        """The class in `scheme` of each of the model's outputs."""
        return list(map(self.get_output_class, self.card.classes))

    def get_output_class(self, model_class: PointClass) -> PointClass:
        if model_class.code in self.unclassified_codes:
            return self._describe_asprs_code(_UNCLASSIFIED)
        return translate_class(model_class, CLASS_SCHEMES[self.card.scheme], self.scheme)

    @property
    def classes(self) -> tuple[PointClass, ...]:
        banded = [self._describe_asprs_code(code) for code in (_LOW, _MEDIUM) if self.card.bands]
        by_code = {
            entry.code: entry for entry in (*banded, *self.output_classes) if entry.code not in self.excluded_codes
        }
        return tuple(by_code[code] for code in sorted(by_code))

    def report_translation(self, progress: Progress) -> None:
        """Warn of each class that is written with another code than the model's."""
        all_pairs = zip(self.card.classes, self.output_classes, strict=True)
        pairs = [(old, new) for old, new in all_pairs if old.code not in self.unclassified_codes]
        changes = [f"{old.code} {old.name} -> {new.code} {new.name}" for old, new in pairs if old.code != new.code]
        if changes:
            progress.warn(
                "The model's {source} classes are written as {target} classes: {changes}. "
                "If the cloud uses the model's codes, set `scheme` to {key}.",
                source=CLASS_SCHEMES[self.card.scheme].title,
                target=self.scheme.title,
                changes="; ".join(changes),
                key=self.card.scheme,
            )

    def __call__(self, probabilities: np.ndarray, unit_indices: np.ndarray, block: Block) -> dict[str, np.ndarray]:
        """`probabilities` is (units, classes) float32, and (core,) `unit_indices` gives the unit of each point."""
        model_scheme = CLASS_SCHEMES[self.card.scheme]
        codes = np.array([entry.code for entry in self.output_classes], np.uint8)
        asprs_codes = np.array(
            [model_scheme.translate_code(entry.code, ASPRS) for entry in self.card.classes], np.uint8
        )
        asprs_codes[[entry.code in self.card.unconstrained_codes for entry in self.card.classes]] = _UNCLASSIFIED
        columns = np.flatnonzero(~np.isin(codes, self.excluded_codes))
        uses_terrain = bool(self.card.bands or self.card.terrain_weight)
        is_constrained = uses_terrain and len(block.terrain.layers) == AUTO_LAYER_COUNT
        if self.card.terrain_weight and not is_constrained:
            probabilities = _merge_water_into_ground(probabilities, asprs_codes)
        if len(columns) < len(codes):
            if uses_terrain:
                probabilities = _suppress_ground_like_classes(probabilities, asprs_codes)
            codes, asprs_codes = codes[columns], asprs_codes[columns]
            probabilities = probabilities[:, columns] + np.float32(1e-6)
        heights = block.terrain.compute_heights(block.core_points) if uses_terrain else np.empty(0)
        if is_constrained:
            adjusted = np.empty((block.core_count if self.attributes else 0, len(codes)), np.float32)
            winners = constrain_to_terrain(
                probabilities,
                unit_indices,
                get_terrain_roles(self.card)[columns],
                block.core_points,
                block.terrain,
                heights,
                self.card.terrain_weight,
                adjusted,
            )
            probabilities, unit_indices = adjusted, np.arange(len(adjusted))
        else:
            winners = probabilities.argmax(axis=1).astype(np.uint8).take(unit_indices)
        classes = take_rows(codes, winners)
        if self.card.bands:
            asprs_classes = take_rows(asprs_codes, winners)
            self._split_vegetation(classes, asprs_classes, heights)
            if not is_constrained:
                self._reject_ground_on_walls(classes, asprs_classes, heights, block)
        return {CLASSIFICATION: classes, **self._compute_attributes(probabilities, unit_indices)}

    def _compute_attributes(self, probabilities: np.ndarray, unit_indices: np.ndarray) -> dict[str, np.ndarray]:
        if not self.attributes:
            return {}
        normalised = probabilities / np.maximum(probabilities.sum(axis=1, keepdims=True), np.float32(1e-30))
        values = {CONFIDENCE_ATTRIBUTE.name: normalised.max(axis=1).take(unit_indices)}
        if ENTROPY_ATTRIBUTE in self.attributes:
            entropy = -(normalised * np.log(normalised + 1e-12)).sum(axis=1) / np.log(max(normalised.shape[1], 2))
            values[ENTROPY_ATTRIBUTE.name] = np.clip(entropy, 0, 1).take(unit_indices)
        return values

    def _describe_asprs_code(self, code: int) -> PointClass:
        return translate_class(ASPRS.get_class(code), ASPRS, self.scheme)

    def _split_vegetation(self, classes: np.ndarray, asprs_classes: np.ndarray, heights: np.ndarray) -> None:
        """Replace high vegetation in the (core,) `classes` by the card's height bands."""
        indices = np.flatnonzero(asprs_classes == _HIGH)
        band_codes = np.array([self._describe_asprs_code(code).code for code in (_LOW, _MEDIUM, _HIGH)], np.uint8)
        classes[indices] = band_codes[np.searchsorted(self.card.bands, heights[indices])]

    def _reject_ground_on_walls(
        self, classes: np.ndarray, asprs_classes: np.ndarray, heights: np.ndarray, block: Block
    ) -> None:
        """Unclassify ground above the ground of its own cell. It is the only constraint of the earlier terrains."""
        raised = np.flatnonzero((asprs_classes == _GROUND) & (heights > MAX_GROUND_HEIGHT))
        if len(raised):
            grid, is_on_terrain = block.terrain.grid, np.abs(block.terrain.compute_heights(block.points)) < _ON_TERRAIN
            has_ground = grid.compute_occupancy(block.points, is_on_terrain)
            on_walls = raised[has_ground.take(grid.get_cell_indices(block.points[raised]))]
            classes[on_walls] = self._describe_asprs_code(_UNCLASSIFIED).code


def _merge_water_into_ground(probabilities: np.ndarray, asprs_codes: np.ndarray) -> np.ndarray:
    """Without the terrain's test of banks, a model cannot tell water from level land."""
    merged, is_water = probabilities.copy(), asprs_codes == _WATER
    if _GROUND in asprs_codes:
        merged[:, np.argmax(asprs_codes == _GROUND)] += merged[:, is_water].sum(axis=1)
        merged[:, is_water] = 0
    return merged


def _suppress_ground_like_classes(probabilities: np.ndarray, asprs_codes: np.ndarray) -> np.ndarray:
    """Zero water and deck where ground is more probable, so that neither wins only because ground is excluded."""
    ground = probabilities[:, asprs_codes == _GROUND].sum(axis=1, keepdims=True)
    return np.where(np.isin(asprs_codes, (_WATER, _DECK)) & (probabilities < ground), np.float32(0), probabilities)
