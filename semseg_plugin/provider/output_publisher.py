"""Loads an output point cloud in QGIS with the current classes, and passes it to the next step of a model."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from qgis.core import QgsDataProvider, QgsPointCloudLayer, QgsProcessingContext, QgsProcessingUtils, QgsProject
from qgis.PyQt.QtCore import QThread

from ..core.errors import SemsegError
from ..core.progress import Listener, Progress
from .indexes import CopcIndex, is_copc
from .point_cache import get_load_count, get_uncached_uri
from .styling import Legend, StylePostProcessor, apply_legend
from .tile_lists import list_vpc_tiles
from .views import create_view, get_view_source, has_view


class OutputPublisher:
    """Create this before the tool writes `destination`, and `publish` it afterwards."""

    def __init__(self, destination: str, paths_in_use: Iterable[str]) -> None:
        """`paths_in_use` are the point clouds loaded in the project or read by the tool."""
        self._destination = destination
        self._path = _normalize_path(destination)
        self._index = CopcIndex(self._path)
        self._was_drawable = (self._index.path or self._path).exists()
        self._paths_in_use = set(map(_normalize_path, paths_in_use))
        self._layer_source: str | None = None
        self._legend: Legend | None = None

    def estimate_tool_fraction(self, context: QgsProcessingContext) -> float:
        """The fraction of the progress bar for the tool. The remainder is for building a view or an index."""
        is_loaded = context.willLoadLayerOnCompletion(self._destination)
        needs_copc = is_loaded and _get_provider_key(self._path.name) != "copc"
        return 0.6 if needs_copc or has_view(self._path) else 0.95

    def publish(self, legend: Legend | None, listener: Listener, context: QgsProcessingContext) -> str:
        """Schedule the output for loading, if requested. Return the path for the next model step."""
        self._legend = legend
        if self._index.path not in self._paths_in_use:
            self._index.archive(Progress(listener))
        is_loaded = context.willLoadLayerOnCompletion(self._destination)
        is_shown = is_loaded or any(self._is_shown_by(path) for path in self._paths_in_use)
        is_model_step = self._is_temporary() or context.expressionContext().hasVariable("model_name")
        is_readable = not (is_shown or is_model_step) or _can_open(self._path)
        # An existing view is always rebuilt, since a saved project may reference it.
        if not is_readable or has_view(self._path) or (is_shown and not self._renders_correctly()):
            self._layer_source = self._create_view(Progress(listener))
        elif is_shown:
            self._index.create(listener)
            self._layer_source = get_uncached_uri(self._path, self._was_drawable)
        if is_loaded and self._layer_source:
            self._load_on_completion(self._layer_source, context)
        return self._layer_source if self._layer_source and is_model_step and not is_readable else self._destination

    def refresh_layers(self, project: QgsProject | None) -> None:
        """Update the data source of the layers that show a previous output at this path."""
        for layer in list_point_cloud_layers(project):
            if self._layer_source and self._is_shown_by(_normalize_path(layer.source())) and not layer.isModified():
                set_layer_source(layer, self._layer_source)
                apply_legend(layer, self._legend)

    def _renders_correctly(self) -> bool:
        """An equivalent URI bypasses the cache only for COPC: QGIS normalizes the paths of indexes and of tiles."""
        is_cached = self._was_drawable or get_load_count(self._path)
        return _get_provider_key(self._path.name) == "copc" or not (is_cached or _has_unindexed_tiles(self._path))

    def _create_view(self, progress: Progress) -> str | None:
        had_view = has_view(self._path)
        try:
            view = create_view(self._path, progress.listener)
        except SemsegError as error:
            progress.warn(
                "{path} was written, but QGIS may not display it correctly: {cause}", path=self._path, cause=error
            )
            return None
        progress.info("QGIS cannot display {path} directly, so the copy {view} is loaded.", path=self._path, view=view)
        return get_uncached_uri(view, had_view)

    def _is_shown_by(self, source: Path) -> bool:
        return self._path in (source, get_view_source(source))

    def _is_temporary(self) -> bool:
        return Path(QgsProcessingUtils.tempFolder()) in self._path.parents

    def _load_on_completion(self, layer_source: str, context: QgsProcessingContext) -> None:
        layers = context.layersToLoadOnCompletion()
        details = layers[layer_source] = layers.pop(self._destination)
        if get_view_source(Path(layer_source)) and not details.forceName:
            details.forceName = True  # otherwise the layer may be named after the view's file
        context.setLayersToLoadOnCompletion(layers)
        context.layerToLoadOnCompletionDetails(layer_source).setPostProcessor(StylePostProcessor(self._style_layer))

    def _style_layer(self, layer: QgsPointCloudLayer) -> None:
        """A later step of a model may have opened the layer without an index, and it would draw as a box."""
        if layer.providerType() == "pdal" and not layer.dataProvider().hasValidIndex():
            layer.dataProvider().generateIndex()
        apply_legend(layer, self._legend)


def set_layer_source(layer: QgsPointCloudLayer, source: str) -> None:
    if layer.isEditable():
        layer.rollBack()  # the edit buffer refers to the previous file
    crs = layer.crs()
    layer.setDataSource(source, layer.name(), _get_provider_key(source), QgsDataProvider.ProviderOptions())
    if not layer.crs().isValid():
        layer.setCrs(crs)


def list_point_cloud_layers(project: QgsProject | None) -> list[QgsPointCloudLayer]:
    """Return an empty list on a thread that does not own `project`, such as a script's task."""
    if project is None or project.thread() != QThread.currentThread():
        return []
    return [layer for layer in project.mapLayers().values() if isinstance(layer, QgsPointCloudLayer)]


def _normalize_path(path: str) -> Path:
    return Path(os.path.abspath(path))


def _get_provider_key(path: str) -> str:
    return "vpc" if path.lower().endswith(".vpc") else "copc" if is_copc(path) else "pdal"


def _can_open(path: Path) -> bool:
    """QGIS 3.44 refuses LAS 1.4 with extra bytes, unless it is COPC."""
    if _get_provider_key(path.name) != "pdal":
        return True
    options = QgsPointCloudLayer.LayerOptions()
    options.skipIndexGeneration = options.skipStatisticsCalculation = options.skipCrsValidation = True
    options.loadDefaultStyle = False
    return QgsPointCloudLayer(str(path), "", "pdal", options).isValid()


def _has_unindexed_tiles(path: Path) -> bool:
    """QGIS draws such a VPC as boxes only."""
    is_vpc = _get_provider_key(path.name) == "vpc"
    return is_vpc and any(_get_provider_key(tile) == "pdal" for tile in list_vpc_tiles(path))
