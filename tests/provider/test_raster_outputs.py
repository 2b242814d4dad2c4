"""Rasters and water in Processing: they load styled, and a layer serves as breaklines."""

import processing
import pytest
from qgis.core import (
    QgsFeature,
    QgsGeometry,
    QgsProcessing,
    QgsProject,
    QgsRasterLayer,
    QgsVectorLayer,
)

from tests import water_scenes
from tests.clouds import ORIGIN
from tests.in_qgis import create_algorithm, run_algorithm

RENDERERS = {"DTM": "hillshade", "DSM": "hillshade", "CHM": "singlebandpseudocolor", "DENSITY": "singlebandpseudocolor"}


@pytest.fixture(scope="module")
def cloud_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("raster outputs") / "lake.laz"
    return str(water_scenes.write_scene(path, *water_scenes.create_lake_scene(0.1), crs=32631))


def test_rasters_load_styled_with_their_crs(cloud_path):
    outputs = dict.fromkeys(RENDERERS, QgsProcessing.TEMPORARY_OUTPUT)
    results = processing.runAndLoadResults("semseg:createrasters", {"INPUT": cloud_path, **outputs})
    layers = {layer.source(): layer for layer in QgsProject.instance().mapLayers().values()}
    for name, renderer_type in RENDERERS.items():
        assert layers[results[name]].renderer().type() == renderer_type
        assert layers[results[name]].crs().authid() == "EPSG:32631"
    assert 6 < layers[results["DENSITY"]].renderer().classificationMax() < 20
    assert create_algorithm("createrasters").parameterDefinition("DTM").createByDefault()


def test_water_loads_styled(cloud_path):
    parameters = {"INPUT": cloud_path, "OUTPUT": QgsProcessing.TEMPORARY_OUTPUT}
    assert processing.runAndLoadResults("semseg:extractwater", parameters)["WATER_COUNT"] == 1
    (layer,) = QgsProject.instance().mapLayers().values()
    assert layer.renderer().symbol().color().name() == "#3c8cdc"
    assert next(layer.getFeatures())["level"] == pytest.approx(water_scenes.LAKE_LEVEL, abs=0.03)


def test_a_layer_with_z_serves_as_breaklines(cloud_path):
    (west, south, _), feature = ORIGIN, QgsFeature()
    layer = QgsVectorLayer("LineStringZ?crs=EPSG:32631", "breaklines", "memory")
    feature.setGeometry(QgsGeometry.fromWkt(f"LineStringZ({west} {south + 5.5} 105, {west + 99} {south + 5.5} 105)"))
    layer.dataProvider().addFeatures([feature])
    results = run_algorithm("createrasters", INPUT=cloud_path, BREAKLINES=layer, DTM=QgsProcessing.TEMPORARY_OUTPUT)
    raster = QgsRasterLayer(results["DTM"])
    assert raster.dataProvider().sample(feature.geometry().centroid().asPoint(), 1) == (105, True)
