"""Makes the map's layers show a point cloud that the editor has saved."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from qgis.core import QgsPointCloudCategory, QgsPointCloudClassifiedRenderer, QgsPointCloudLayer, QgsProject
from qgis.PyQt.QtCore import QObject
from qgis.PyQt.QtGui import QColor

from ...core.progress import Listener, Progress
from ...provider.editor_files import SAVED_PATH_PROPERTY, get_stale_marker_path, normalize_location
from ...provider.indexes import COPC_SUFFIX, CopcIndex, find_indexed_output, is_copc
from ...provider.layers import get_layer_path
from ...provider.output_publisher import list_point_cloud_layers, set_layer_source
from ...provider.point_cache import get_uncached_uri
from ...provider.views import create_view
from ...runtime.translation import tr
from ..background_tasks import BackgroundTaskRunner

ClassStyles = dict[int, tuple[str, str]]  # the name and colour of each class


def get_editable_path(layer: QgsPointCloudLayer) -> str:
    """The location that the editor reads for `layer`. The index of a Semseg output stands for that output."""
    location = get_layer_path(layer)
    return str(find_indexed_output(Path(location)) or location)


def find_layers(path: str) -> list[QgsPointCloudLayer]:
    layers = list_point_cloud_layers(QgsProject.instance())
    return [layer for layer in layers if normalize_location(get_editable_path(layer)) == normalize_location(path)]


def get_class_renderer(layer: QgsPointCloudLayer) -> QgsPointCloudClassifiedRenderer | None:
    renderer = layer.renderer()
    is_by_class = isinstance(renderer, QgsPointCloudClassifiedRenderer) and renderer.attribute() == "Classification"
    return renderer if is_by_class else None


def add_categories(layer: QgsPointCloudLayer, legend: ClassStyles) -> None:
    """Add the classes that the layer's renderer lacks, since it would not draw their points."""
    if renderer := get_class_renderer(layer):
        categories = renderer.categories()
        for code in legend.keys() - {category.value() for category in categories}:
            categories.append(QgsPointCloudCategory(code, QColor(legend[code][1]), legend[code][0]))
        if len(categories) > len(renderer.categories()):
            new_renderer = renderer.clone()
            new_renderer.setCategories(sorted(categories, key=QgsPointCloudCategory.value))
            layer.setRenderer(new_renderer)


class LayerUpdater(QObject):
    """QGIS caches the points of a file, so a layer gets a new source: another URI of a COPC file, or a new view."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._task_runners: dict[str, BackgroundTaskRunner] = {}

    def release_file(self, path: str) -> None:
        """Close `path` before it is replaced, which Windows requires. `update_layers` must follow."""
        self._get_task_runner(path).cancel()
        marker_path = get_stale_marker_path(path)
        marker_path.parent.mkdir(exist_ok=True)
        marker_path.touch()
        for layer in find_layers(path):
            layer.setCustomProperty(SAVED_PATH_PROPERTY, path)
            if is_copc(path):
                set_layer_source(layer, str(marker_path.with_suffix(COPC_SUFFIX)))  # a file that does not exist

    def update_layers(self, path: str, index: CopcIndex | None, on_success: Callable[[], None]) -> None:
        """`index` is the index that QGIS built of the previous file at `path`."""

        def set_sources(source: str) -> None:
            for layer in find_layers(path):
                if not layer.isModified():
                    set_layer_source(layer, source)
                    layer.removeCustomProperty(SAVED_PATH_PROPERTY)
                    layer.triggerRepaint()
            get_stale_marker_path(path).unlink(missing_ok=True)
            on_success()

        if is_copc(path):
            set_sources(get_uncached_uri(Path(path), has_old_points=True))
        else:
            title = tr("Updating {name} on the map", name=Path(path).name)
            self._get_task_runner(path).start(title, partial(_create_view_uri, Path(path), index), set_sources)

    def resume_updates(self) -> None:
        """Update the layers for which QGIS, or the editor, was closed between a save and the end of its update."""
        for layer in list_point_cloud_layers(QgsProject.instance()):
            path = get_editable_path(layer)
            is_stale = layer.customProperty(SAVED_PATH_PROPERTY) or get_stale_marker_path(path).exists()
            if is_stale and Path(path).exists() and not self._get_task_runner(path).is_running:
                self.update_layers(path, None, lambda: None)

    def cancel(self) -> None:
        for task_runner in self._task_runners.values():
            task_runner.cancel()

    def _get_task_runner(self, path: str) -> BackgroundTaskRunner:
        key = normalize_location(path)
        if key not in self._task_runners:
            self._task_runners[key] = BackgroundTaskRunner(self)
        return self._task_runners[key]


def _create_view_uri(path: Path, index: CopcIndex | None, listener: Listener) -> str:
    if index:
        index.archive(Progress(listener))
    return get_uncached_uri(create_view(path, listener), has_old_points=True)
