"""The requests of the Add class page, served by one worker that keeps the descriptors between them."""

from __future__ import annotations

import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from rasterio import Affine, features

from ....core.class_schemes import ASPRS
from ....core.errors import SemsegError
from ....core.output_files import publish_together
from ....core.progress import Progress
from ....core.source import PointCloudSource, get_file_fingerprint
from ...geometry.bounds import Bounds, buffer_bounds
from .learner import ClassLearner, FittedClass
from .windows import WindowKey, WindowSet

GeoJson = Mapping[str, Any]
_MAX_VIEW_RADIUS = 400.0  # metres from the centre of the map
_REPLY_SECONDS = 1.0  # a preview then replies with the windows that it has, so that a new mark need not wait


class AddClassSession:
    """Geometry is received as GeoJSON, and returned as WKT in the coordinates of the point cloud."""

    def __init__(self, directory: Path, progress: Progress) -> None:
        self._directory, self._progress = directory, progress
        self._learner: ClassLearner | None = None
        self._fitted: FittedClass | None = None
        self._marks: object = None
        self._predictions: dict[WindowKey, list[str]] = {}
        self._fingerprints: dict[Path, object] = {}

    def open_cloud(self, source: Mapping[str, str], model: str) -> None:
        self._arguments = source, model
        cloud = PointCloudSource(source["path"], source.get("crs") or None)
        self._learner = ClassLearner(cloud, Path(model), ASPRS, "auto", self._directory, self._progress)
        paths = [Path(model), *(tile.file.path for tile in self._learner.tile_set.tiles)]
        self._fingerprints = {path: get_file_fingerprint(path) for path in paths}
        self._fitted = self._marks = None

    def reload_if_changed(self) -> None:
        if any(path.exists() and get_file_fingerprint(path) != value for path, value in self._fingerprints.items()):
            self.open_cloud(*self._arguments)

    def get_status(self) -> dict[str, Any]:
        return {}

    def compute_preview(
        self, view: GeoJson, examples: GeoJson | None, counterexamples: GeoJson | None
    ) -> dict[str, Any]:
        """Predict the polygon `view`, from its centre outwards. Repeat the request until `is_complete`.

        Without examples, it only computes the descriptors, while the user looks for the first one.
        """
        learner, deadline = self._get_learner(), time.monotonic() + _REPLY_SECONDS
        view_polygon = learner.read_marks(view)[0].geometry
        bounds = shapely.clip_by_rect(
            view_polygon, *buffer_bounds(view_polygon.centroid.bounds, _MAX_VIEW_RADIUS)
        ).bounds
        fitted = self._update_fit(examples, counterexamples, [bounds])
        load_count = learner.load_count
        window_set = learner.load_windows([bounds], self._progress, fitted.added_class.voxel_size if fitted else None)
        if learner.load_count != load_count:  # the windows now have other points, or another width
            self._predictions = {}
        centre = np.array(view_polygon.centroid.coords)
        keys = [key for _, key in window_set.sort_by_distance(window_set.find_keys(bounds), centre)]
        for key in keys if fitted else window_set.limit_keys(keys):
            if key not in self._predictions:
                self._predictions[key] = self._predict_window(window_set, key, fitted)
                if time.monotonic() > deadline:
                    break
        finished = [key for key in keys if key in self._predictions]
        return {
            "is_complete": len(finished) >= len(keys if fitted else window_set.limit_keys(keys)),
            "is_cropped": not shapely.box(*bounds).buffer(1).contains(view_polygon),
            "example_count": len(fitted.marked_xy) if fitted else 0,
            "is_ground": bool(fitted and fitted.added_class.is_ground),
            "marked": [text for xy in fitted.marked_xy for text in self._polygonize_voxels(xy, window_set)]
            if fitted
            else [],
            "predicted": [text for key in finished for text in self._predictions[key]],
        }

    def save_model(self, path: str, code: int, name: str, examples: GeoJson, counterexamples: GeoJson | None) -> None:
        learner = self._get_learner()
        point_class = learner.describe_class(code, name, self._progress)
        if fitted := self._update_fit(examples, counterexamples, []):
            fitted = replace(fitted, added_class=replace(fitted.added_class, point_class=point_class))
            with publish_together([Path(path)], self._fingerprints):
                learner.save_model(Path(path), fitted, self._progress)

    def _get_learner(self) -> ClassLearner:
        if self._learner is None:
            raise SemsegError("Add a point cloud to the project first.")
        return self._learner

    def _update_fit(
        self, examples: GeoJson | None, counterexamples: GeoJson | None, areas: list[Bounds]
    ) -> FittedClass | None:
        if (examples, counterexamples) != self._marks:
            learner, self._fitted, self._marks, self._predictions = self._get_learner(), None, None, {}
            if examples:
                marks = learner.read_marks(examples), learner.read_marks(counterexamples)
                self._fitted = learner.fit_class(ASPRS.get_class(64), *marks, self._progress, other_areas=areas)
            self._marks = examples, counterexamples
        return self._fitted

    def _predict_window(self, window_set: WindowSet, key: WindowKey, fitted: FittedClass | None) -> list[str]:
        window = window_set.get_window(key, bool(fitted and fitted.added_class.is_ground), self._progress)
        if not (window and fitted):
            return []
        is_member = fitted.added_class.compute_scores(window.level) > fitted.added_class.threshold
        return self._polygonize_voxels(window.xy[is_member & window.is_core], window_set)

    def _polygonize_voxels(self, xy: np.ndarray, window_set: WindowSet) -> list[str]:
        """Return the polygons of the voxel columns that contain (n, 2) `xy`, which is in metres."""
        if not len(xy):
            return []
        size, frame = window_set.voxel_size, self._get_learner().tile_set.frame
        cells = np.floor(xy / size).astype(np.int64)
        west, south = cells.min(axis=0)
        mask = np.zeros(np.ptp(cells, axis=0)[::-1] + 1, np.uint8)
        mask[cells[:, 1] - south, cells[:, 0] - west] = 1
        shapes = features.shapes(mask, mask.view(bool), transform=Affine(size, 0, west * size, 0, size, south * size))
        polygons = shapely.MultiPolygon([shapely.geometry.shape(geometry) for geometry, _ in shapes])
        return [shapely.transform(polygons, lambda points: np.column_stack(frame.from_metres(*points.T))).wkt]
