"""Conversion of input layers to file paths for the engine."""

from __future__ import annotations

import json
import re
from typing import Any

from qgis.core import (
    Qgis,
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsCsException,
    QgsFeature,
    QgsFeatureRequest,
    QgsJsonExporter,
    QgsMapLayer,
    QgsPointCloudLayer,
    QgsProcessingContext,
    QgsProcessingFeatureSource,
    QgsProcessingUtils,
    QgsProject,
)
from qgis.PyQt.QtCore import QUrl

from ..core.errors import SemsegError
from .editor_files import SAVED_PATH_PROPERTY, UNSAVED_LOCATIONS
from .output_publisher import list_point_cloud_layers
from .unsaved_edits import check_unsaved_edits
from .views import resolve_view_source


def find_loaded_layer(value: Any, context: QgsProcessingContext) -> QgsMapLayer | None:
    """Return the loaded layer for `value`: a layer, ID, name or source. No file is opened or indexed."""
    if isinstance(value, QgsMapLayer):
        return value
    return QgsProcessingUtils.mapLayerFromString(str(value), context, False, QgsProcessingUtils.LayerHint.PointCloud)


def get_cloud_source(value: Any, context: QgsProcessingContext) -> dict[str, str]:
    """The path and CRS of a loaded layer, or the path of a location. Raises `SemsegError` for unsaved edits."""
    layer = find_loaded_layer(value, context)
    source = {"path": resolve_view_source(_to_local_path(str(value)))} if layer is None else _get_layer_source(layer)
    check_unsaved_edits([source["path"]], get_edited_layers(context.project() or QgsProject.instance()))
    return source


def _get_layer_source(layer: QgsMapLayer) -> dict[str, str]:
    if not isinstance(layer, QgsPointCloudLayer):
        raise SemsegError("The layer {name} is not a point cloud.", name=layer.name())
    if layer.subsetString():
        raise SemsegError(
            "The layer {name} has the filter {filter}, which Semseg cannot apply. Clear the filter, or first save the "
            "filtered points with the Filter tool of QGIS, under Point cloud extraction.",
            name=layer.name(),
            filter=layer.subsetString(),
        )
    if layer.isModified():  # it need not be in the project
        raise SemsegError("The layer {name} has unsaved edits. Save or discard them first.", name=layer.name())
    return {"path": get_layer_path(layer), "crs": layer.crs().toWkt(Qgis.CrsWktVariant.Preferred)}


def get_layer_path(layer: QgsPointCloudLayer) -> str:
    """The location of the point cloud that `layer` stands for."""
    return layer.customProperty(SAVED_PATH_PROPERTY) or resolve_view_source(_to_local_path(layer.source()))


def get_edited_layers(project: QgsProject | None) -> dict[str, str]:
    """The layer name for each location that has unsaved edits, in the 3D view of QGIS or in Semseg's editor."""
    modified_layers = [layer for layer in list_point_cloud_layers(project) if layer.isModified()]
    return {**{get_layer_path(layer): layer.name() for layer in modified_layers}, **UNSAVED_LOCATIONS}


def _to_local_path(location: str) -> str:
    """Remove the provider prefix that QGIS tools and their history add, as in `pdal://a.laz`."""
    location = re.sub("^(pdal|copc|vpc)://", "", location)
    return QUrl(location).toLocalFile() if location.startswith("file:") else location


def format_geojson_crs(crs: QgsCoordinateReferenceSystem) -> dict[str, Any] | None:
    wkt = crs.toWkt(Qgis.CrsWktVariant.Preferred)
    return {"type": "name", "properties": {"name": wkt}} if wkt else None


def export_features(source: QgsProcessingFeatureSource, cloud_wkt: str, context: QgsProcessingContext) -> str:
    """Write GeoJSON. GDAL's writer would drop a CRS that has no EPSG code.

    If the point cloud's CRS `cloud_wkt` is known, the features are transformed to it as on the map, with the project's
    datum transformation.
    """
    exporter = QgsJsonExporter(precision=10)
    exporter.setTransformGeometries(False)
    cloud_crs = QgsCoordinateReferenceSystem.fromWkt(cloud_wkt)
    transform = QgsCoordinateTransform(source.sourceCrs(), cloud_crs, context.transformContext())
    crs = format_geojson_crs(cloud_crs if transform.isValid() else source.sourceCrs())
    features = source.getFeatures(QgsFeatureRequest(), Qgis.ProcessingFeatureSourceFlag.SkipGeometryValidityChecks)
    path = QgsProcessingUtils.generateTempFilename("features.geojson", context)
    with open(path, "w", encoding="utf-8") as file:
        file.write(f'{{"type": "FeatureCollection", "crs": {json.dumps(crs)}, "features": [')
        for index, feature in enumerate(feature for feature in features if feature.hasGeometry()):
            file.write(("," if index else "") + exporter.exportFeature(_transform_feature(feature, transform)))
        file.write("]}")
    return path


def _transform_feature(feature: QgsFeature, transform: QgsCoordinateTransform) -> QgsFeature:
    geometry = feature.geometry()
    try:
        geometry.transform(transform)
    except QgsCsException:
        raise SemsegError(
            "The vector layer has coordinates that are invalid in its CRS, {crs}.",
            crs=transform.sourceCrs().description(),
        ) from None
    feature.setGeometry(geometry)
    return feature
