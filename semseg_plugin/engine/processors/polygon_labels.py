"""Assigning to points the class of the polygon that contains them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.class_schemes import ClassScheme
from ...core.errors import SemsegError
from ...core.progress import Progress
from ..geometry.attributes import CLASSIFICATION
from ..geometry.block import Block
from ..geometry.polygons import VectorFeature, find_points_in_polygons, is_inside_any_polygon
from ..io.feature_collection import FeatureCollection
from ..pipeline.block_processor import BlockProcessor, BlockRequirements
from ..terrain.elevated_ground import CONTEXT_MARGIN, find_elevated_points
from ..terrain.filters import create_default_filter
from ..terrain.ground_filter import GroundFilter

_ASPRS_RAIL = 10
_MAX_GROUND_HEIGHT = 0.2


@dataclass(frozen=True)
class PolygonLabel:
    """A polygon's class `code`, for points from `min_height` to `max_height` metres above the ground."""

    code: int
    min_height: float
    max_height: float

    @property
    def has_limits(self) -> bool:
        return math.isfinite(self.min_height) or math.isfinite(self.max_height)


@dataclass(frozen=True)
class FieldOrDefault:
    """A value that is read from each polygon's `field`, with `default` where there is none."""

    field: str | None
    default: float | None

    def get_values(self, features: Sequence[VectorFeature]) -> list[Any]:
        if not self.field:
            return [self.default] * len(features)
        names = {name for feature in features for name in feature.properties}
        field = next(
            (name for name in (self.field, *names) if name in names and name.lower() == self.field.lower()), None
        )
        if field is None:
            raise SemsegError(
                "The polygons have no field '{field}'. Their fields: {fields}.",
                field=self.field,
                fields=", ".join(sorted(names)) or "-",
            )
        values = [feature.properties.get(field) for feature in features]
        return [self.default if value is None or not str(value).strip() else value for value in values]


def read_polygon_labels(
    feature_collection: FeatureCollection,
    code: FieldOrDefault,
    min_height: FieldOrDefault,
    max_height: FieldOrDefault,
    scheme: ClassScheme,
) -> list[PolygonLabel]:
    codes_by_name = scheme.get_codes_by_name()
    labels = []
    for number, (label, low, high) in enumerate(
        zip(
            *(source.get_values(feature_collection.features) for source in (code, min_height, max_height)), strict=True
        ),
        1,
    ):
        if label is None:
            raise SemsegError("Polygon {number} has no class. Give a class field, or one class for all.", number=number)
        value = codes_by_name.get(str(label).strip().lower(), _parse_number(label))
        if value not in range(256):
            raise SemsegError(
                "Polygon {number} has the class '{value}', which is neither a code from 0 to 255 nor a class name.",
                number=number,
                value=label,
            )
        limits = -math.inf if low is None else _parse_number(low), math.inf if high is None else _parse_number(high)
        if not limits[0] < limits[1]:
            raise SemsegError(
                "The height limits of polygon {number} must be two numbers, the minimum below the maximum.",
                number=number,
            )
        labels.append(PolygonLabel(int(value), *limits))
    return labels


def _parse_number(value: Any) -> float:
    try:
        return float(str(value).replace(",", "."))
    except ValueError:
        return math.nan


def create_polygon_processor(
    feature_collection: FeatureCollection,
    labels: Sequence[PolygonLabel],
    scheme: ClassScheme,
    training: bool,
    by_level: bool,
) -> BlockProcessor:
    """With `training`, all other points become unlabelled. With `by_level`, a polygon without height limits takes
    only what is on the ground if its class lies there, and only what stands above the ground if not."""
    needs_terrain = (training and by_level) or any(polygon_label.has_limits for polygon_label in labels)
    ground_filter = create_default_filter() if needs_terrain else None
    labeller = _PolygonLabeller(tuple(labels), scheme, ground_filter, training, by_level)
    classes = tuple(map(scheme.get_class, sorted({polygon_label.code for polygon_label in labels})))
    margin = CONTEXT_MARGIN if any(map(labeller.protects_terrain, labels)) else 0.0
    return BlockProcessor(
        labeller,
        BlockRequirements(ground_filter, margin, feature_collection=feature_collection),
        classes,
        relative_cost=0.3,
    )


@dataclass(frozen=True)
class _PolygonLabeller:
    labels: tuple[PolygonLabel, ...]
    scheme: ClassScheme
    ground: GroundFilter | None
    training: bool
    by_level: bool

    def __call__(self, block: Block, progress: Progress) -> dict[str, np.ndarray]:
        points = block.core_points
        classes = points.classification * np.uint8(not self.training)
        is_protected = self._find_protected_points(block)
        is_skipped = np.zeros(len(points), bool)
        # Large polygons are applied first, so that a polygon inside another takes precedence.
        order = sorted(range(len(self.labels)), key=lambda number: -block.vector_features[number].geometry.area)
        for position, inside_indices in find_points_in_polygons(
            [block.vector_features[number] for number in order], *points.get_map_xy()
        ):
            progress.raise_if_cancelled()
            if len(inside_indices):
                polygon_label = self.labels[order[position]]
                if self.protects_terrain(polygon_label):
                    is_skipped[inside_indices] = is_protected[inside_indices]
                    classes[inside_indices[~is_protected[inside_indices]]] = polygon_label.code
                else:
                    classes[inside_indices[self._select_points(polygon_label, block, inside_indices)]] = (
                        polygon_label.code
                    )
        if skipped_count := np.count_nonzero(is_skipped & (classes == points.classification)):
            progress.info(
                "Kept {count:,} ground points inside the polygons, because they lie on the surrounding terrain. "
                "To change them too, list their classes in `classes`, or turn off `spare_ground`.",
                count=skipped_count,
            )
        return {CLASSIFICATION: classes}

    def protects_terrain(self, polygon_label: PolygonLabel) -> bool:
        """Whether the polygon is a correction that must not change the terrain inside it."""
        return self.by_level and not (self.training or polygon_label.has_limits or self._is_surface(polygon_label.code))

    def _is_surface(self, code: int) -> bool:
        return code in self.scheme.terrain or self.scheme.to_asprs.get(code, code) == _ASPRS_RAIL

    def _find_protected_points(self, block: Block) -> np.ndarray:
        """(core,) bool: points of a ground class inside the correcting polygons that really are terrain."""
        is_protected = np.zeros(len(block.points), bool)
        features = [
            feature
            for feature, polygon_label in zip(block.vector_features, self.labels, strict=True)
            if self.protects_terrain(polygon_label)
        ]
        if features:
            is_ground_code = np.array([self._is_surface(code) for code in range(256)])
            indices = np.flatnonzero(is_ground_code[block.points.classification])
            ground_points = block.points[indices]
            if len(indices) and (is_inside := is_inside_any_polygon(features, *ground_points.get_map_xy())).any():
                is_protected[indices[is_inside]] = ~find_elevated_points(ground_points, is_inside)
        return is_protected[: block.core_count]

    def _select_points(self, polygon_label: PolygonLabel, block: Block, inside_indices: np.ndarray) -> np.ndarray:
        points = block.points[inside_indices]
        if polygon_label.has_limits:
            heights = block.terrain.compute_heights(points)
            return (heights >= polygon_label.min_height) & (heights <= polygon_label.max_height)
        if not (self.by_level and self.training and self.ground):
            return np.ones(len(points), bool)
        is_on_ground = self.ground.is_ground(points, block.terrain) | (
            block.terrain.compute_heights(points) < _MAX_GROUND_HEIGHT
        )
        return is_on_ground == self._is_surface(polygon_label.code)
