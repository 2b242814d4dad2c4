"""From marked examples in a survey to a model with one more class."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch

from ....core.class_schemes import CLASS_SCHEMES, ClassScheme, PointClass
from ....core.errors import SemsegError
from ....core.progress import Progress
from ....core.source import PointCloudSource
from ...geometry.bounds import Bounds, buffer_bounds, intersects_bounds
from ...geometry.parallel import get_thread_count
from ...geometry.polygons import VectorFeature
from ...io.feature_collection import FeatureCollection
from ...io.model_file import save_model
from ...io.vector_files import VectorSource
from ...networks.added_class import AddedClass
from ...networks.predictor_set import create_predictors
from ...pipeline.tile_set import open_tile_set
from ...processors.added_classes import encode_model
from ...processors.network import load_network_model
from .fitting import TrainingRows, fit_head
from .selection import count_level_voxels, select_voxels
from .windows import Window, WindowKey, WindowSet

_CONTEXT_RADIUS = 250.0  # metres around the examples from which negatives are drawn
_CONTEXT_POINTS = 1_000_000
_MAX_TRAINING_POINTS = 20_000_000
_THRESHOLD = 0.85
_MIN_RAISED_RATIO = 0.15  # of an example's voxels above the ground to those on it
_MIN_OBJECT_COVERAGE = 0.4


@dataclass(frozen=True)
class FittedClass:
    """`marked_xy` has the (n, 2) map positions in metres of the voxels of each example that selects any."""

    added_class: AddedClass
    marked_xy: Sequence[np.ndarray]
    recall: float


class ClassLearner:
    """Keeps the points and their descriptors, so that a fit with other examples takes about a second."""

    def __init__(
        self,
        source: PointCloudSource,
        model_path: Path,
        scheme: ClassScheme,
        device: str,
        directory: Path,
        progress: Progress,
    ) -> None:
        self.base, self._source, self._scheme = load_network_model(model_path), source, scheme
        self.tile_set = open_tile_set([source], directory, progress)
        (self._predictor,) = create_predictors([self.base], device, True, progress)
        torch.set_num_threads(get_thread_count())  # for `fit_head`; a compiled predictor does not set it
        self.load_count = 0
        self._windows: WindowSet | None = None
        self._loaded_indices: set[int] = set()

    def describe_class(self, code: int, name: str, progress: Progress) -> PointClass:
        """Return the class to add, and warn if the base model has `code` already."""
        scheme = CLASS_SCHEMES[self.base.card.scheme]
        if code in (*scheme.unclassified, *scheme.ground):
            raise SemsegError(
                "`code` {code} means {name}. Choose another code, such as 64.",
                code=code,
                name=scheme.get_class(code).name,
            )
        existing = {entry.code: entry for entry in self.base.card.classes}.get(code)
        previous = {added.point_class.code: added.point_class for added in self.base.added_classes}.get(code)
        default = previous or existing or scheme.get_class(code)
        point_class = replace(default, name=name.strip()[:100] or default.name)
        if previous:
            progress.warn("The added class {code}, {name}, is replaced.", code=code, name=previous.name)
        elif existing and existing.name != point_class.name:
            progress.warn(
                "Class {code} is {name} in the base model. Those points become unclassified.",
                code=code,
                name=existing.name,
            )
        elif existing:
            progress.warn(
                "Class {code} is {name} in the base model. The examples extend it.", code=code, name=existing.name
            )
        return point_class

    def read_marks(self, source: VectorSource | None) -> tuple[VectorFeature, ...]:
        """Return the points and polygons of `source`, in metres."""
        if not source:
            return ()
        return FeatureCollection.read(source, "Point", "Polygon").transform_to_frame(self.tile_set.frame)

    def load_windows(self, areas: Sequence[Bounds], progress: Progress, voxel_size: float | None = None) -> WindowSet:
        """Read the tiles that intersect `areas`, unless they are loaded. Their density sets a missing `voxel_size`."""
        tiles = self.tile_set.tiles
        indices = {index for index, tile in enumerate(tiles) if intersects_bounds(np.array(areas), tile.bounds).any()}
        if (
            self._windows is None
            or not indices <= self._loaded_indices
            or voxel_size not in (None, self._windows.voxel_size)
        ):
            self._windows, self._loaded_indices = None, indices or {0}
            tile_set = replace(self.tile_set, tiles=[tiles[index] for index in sorted(self._loaded_indices)])
            self._windows = WindowSet(tile_set, self._predictor, self._scheme, progress, voxel_size)
            self.load_count += 1
        return self._windows

    def fit_class(
        self,
        point_class: PointClass,
        examples: Sequence[VectorFeature],
        counterexamples: Sequence[VectorFeature],
        progress: Progress,
        attributes: Sequence[str] = ("intensity", "colour"),
        other_areas: Sequence[Bounds] = (),
    ) -> FittedClass:
        """The tiles in `other_areas` are loaded too, for the caller to predict."""
        marks = [*examples, *counterexamples]
        areas = [buffer_bounds(mark.bounds, _CONTEXT_RADIUS) for mark in marks]
        window_set = self.load_windows([*areas, *other_areas], progress.create_subrange(0, 0.2))
        progress.start_stage("Computing features")
        keys = _select_training_keys(window_set, marks)
        is_ground = _is_ground_class(window_set, examples, progress.create_subrange(0.2, 0.5))
        windows = {
            key: window
            for key, window_progress in progress.create_subrange(0.5, 0.9).iterate_items(keys)
            if (window := window_set.get_window(key, is_ground, window_progress))
        }
        progress.start_stage("Training")
        table = _WindowTable(window_set, windows)
        example_rows, counterexample_rows = table.mark_rows(examples), table.mark_rows(counterexamples)
        if not example_rows:
            raise SemsegError("No example lies on points of the point cloud. Check their position and CRS.")
        if missed_count := len(marks) - len(example_rows) - len(counterexample_rows):
            progress.warn(
                "{count} of {total} marks select no point, and are ignored.", count=missed_count, total=len(marks)
            )
        is_whole_object = not is_ground and table.compute_object_coverage(example_rows) >= _MIN_OBJECT_COVERAGE
        rows = table.create_training_rows(example_rows, counterexample_rows, is_whole_object)
        head, scores = fit_head(
            rows,
            attributes,
            lambda values: table.smooth_scores(values, is_whole_object),
            progress.create_subrange(0.9, 1),
        )
        added = AddedClass(
            point_class, window_set.voxel_size, window_set.base_codes, is_ground, is_whole_object, _THRESHOLD, head
        )
        recall = float(np.mean(scores[np.concatenate(example_rows)] > added.threshold))
        return FittedClass(added, [table.xy[indices] for indices in example_rows], recall)

    def save_model(self, path: Path, fitted: FittedClass, progress: Progress) -> None:
        code, card = fitted.added_class.point_class.code, self.base.card
        retained = [added for added in self.base.added_classes if added.point_class.code != code]
        cloud = {"name": self._source.name, "points": sum(map(len, fitted.marked_xy))}
        card = replace(card, trained_on=[*card.trained_on, cloud])
        model = replace(self.base, card=card, added_classes=(*retained, fitted.added_class))
        save_model(path, *encode_model(model), progress)


def _select_training_keys(window_set: WindowSet, marks: Sequence[VectorFeature]) -> list[WindowKey]:
    """Return the windows of `marks`, and their nearest neighbours up to a total of `_CONTEXT_POINTS`."""
    keys = list(dict.fromkeys(key for mark in marks for key in window_set.find_keys(mark.bounds)))
    counts = window_set.point_counts
    if sum(counts[key] for key in keys) > _MAX_TRAINING_POINTS:
        raise SemsegError("The marks cover too large an area. Mark a few examples, or use Train network.")
    positions = np.array([mark.bounds for mark in marks]).reshape(-1, 2)
    for distance, key in window_set.sort_by_distance(list(counts.keys() - keys), positions):
        if distance > _CONTEXT_RADIUS or sum(counts[other] for other in (*keys, key)) > _CONTEXT_POINTS:
            break
        keys.append(key)
    return sorted(keys)


def _is_ground_class(window_set: WindowSet, examples: Sequence[VectorFeature], progress: Progress) -> bool:
    """Return whether most `examples` mark the ground, and not objects above it."""
    votes = []
    for example, example_progress in progress.iterate_items(examples):
        keys = window_set.find_keys(example.bounds)
        windows = filter(None, (window_set.get_window(key, False, example_progress) for key in keys))
        counts = [count_level_voxels(example, window, window_set.voxel_size) for window in windows]
        raised_count, ground_count = np.sum([(0, 0), *counts], axis=0)
        votes += [raised_count <= _MIN_RAISED_RATIO * ground_count] if keys else []
    return bool(2 * sum(votes) > len(votes))


class _WindowTable:
    """The voxels of several windows, numbered consecutively."""

    def __init__(self, window_set: WindowSet, windows: dict[WindowKey, Window]) -> None:
        self._window_set, self._windows = window_set, windows
        self._ends = np.cumsum([0, *(len(window.xy) for window in windows.values())])
        self._starts = dict(zip(windows, self._ends.tolist(), strict=False))
        self.xy = np.concatenate([np.empty((0, 2)), *(window.xy for window in windows.values())])
        self._is_unmarked = np.concatenate([np.empty(0, bool), *(window.is_core for window in windows.values())])

    def mark_rows(self, marks: Sequence[VectorFeature]) -> list[np.ndarray]:
        """Return the rows of each mark that has any, and exclude its outline from the unmarked area."""
        groups = []
        for mark in marks:
            parts = [np.empty(0, np.intp)]
            for key in filter(self._windows.__contains__, self._window_set.find_keys(mark.bounds)):
                selection = select_voxels(mark, self._windows[key], self._window_set.voxel_size)
                parts.append(selection.rows + self._starts[key])
                self._is_unmarked[selection.outline_rows + self._starts[key]] = False
            groups.append(np.concatenate(parts))
        return list(filter(len, groups))

    def compute_object_coverage(self, examples: Sequence[np.ndarray]) -> float:
        """Return the median fraction that `examples` cover of the objects that they touch.

        Within a large component, such as a row of touching vehicles, an example counts as whole if it is low.
        """
        fractions, is_marked = np.zeros(len(self.xy), np.float32), np.zeros(len(self.xy), bool)
        is_marked[np.concatenate(examples)] = True
        for key, window in self._windows.items():
            span = slice(self._starts[key], self._starts[key] + len(window.xy))
            whole = window.level.layers[0]
            coverage = whole.average_small_objects(is_marked[span, None].astype(np.float32))[:, 0]
            fractions[span] = np.where(whole.is_small[whole.labels], coverage, window.level.heights < 3)
        return float(np.median([fractions[rows].mean() for rows in examples]))

    def create_training_rows(
        self, examples: Sequence[np.ndarray], counterexamples: Sequence[np.ndarray], is_whole_object: bool
    ) -> TrainingRows:
        if not self._is_unmarked.any():
            raise SemsegError("The examples cover the whole point cloud. Leave some of it unmarked.")
        windows = self._windows.values()
        classes = np.concatenate([window.base_classes for window in windows])
        # Square-root weights keep the rare base classes among the negatives.
        class_weights = np.maximum(np.bincount(classes, self._is_unmarked), 1) ** -0.5
        features = np.concatenate([window.level.compute_features(is_whole_object) for window in windows])
        return TrainingRows(features, examples, counterexamples, class_weights[classes] * self._is_unmarked)

    def smooth_scores(self, scores: np.ndarray, is_whole_object: bool) -> np.ndarray:
        parts = zip(self._windows.values(), np.split(scores, self._ends[1:-1]), strict=True)
        return np.concatenate([window.level.smooth_scores(part, is_whole_object) for window, part in parts])
