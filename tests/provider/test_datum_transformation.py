"""Polygons in another datum select the points that they cover on the map."""

import laspy
import pytest
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransformContext,
    QgsFeature,
    QgsGeometry,
    QgsProject,
    QgsProjUtils,
    QgsRectangle,
    QgsVectorLayer,
)

from semseg_plugin.runtime.client import _get_engine_variables
from tests.in_qgis import load_layer, read_classes, run_algorithm


def test_polygons_follow_the_datum_transformation_of_the_project(small_cloud_path, tmp_path, request):
    cloud, layer = laspy.read(small_cloud_path), load_layer(small_cloud_path)
    (west, south, _), (east, north, _) = cloud.header.mins, cloud.header.maxs
    polygons, feature = QgsVectorLayer("Polygon?crs=EPSG:23032&field=class:integer", "labels", "memory"), QgsFeature()
    feature.setGeometry(QgsGeometry.fromRect(QgsRectangle(west - 100, south - 1, (west + east) / 2 - 5, north + 1)))
    feature.setAttributes([21])
    polygons.dataProvider().addFeature(feature)
    # PROJ's default for ED50 shifts by about 200 m.
    transformations = QgsCoordinateTransformContext()
    transformations.addCoordinateOperation(
        QgsCoordinateReferenceSystem("EPSG:23032"), layer.crs(), "+proj=affine +xoff=5"
    )
    QgsProject.instance().setTransformContext(transformations)
    request.addfinalizer(lambda: QgsProject.instance().setTransformContext(QgsCoordinateTransformContext()))
    parameters = {"INPUT": layer, "POLYGONS": polygons, "PURPOSE": "correct", "OUTPUT": tmp_path / "out.laz"}
    is_labelled = read_classes(run_algorithm("labelfrompolygons", **parameters)["OUTPUT"]) == 21
    assert cloud.x[is_labelled].max() == pytest.approx((west + east) / 2, abs=0.2)


def test_the_worker_receives_the_grid_directories_of_qgis():
    directories = _get_engine_variables(0)["SEMSEG_PROJ_GRIDS"].split(":")
    assert directories == QgsProjUtils.searchPaths() and any("profiles" in directory for directory in directories)
