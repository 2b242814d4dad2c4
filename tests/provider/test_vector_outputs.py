"""GeoPackage outputs in Processing: every layer loads styled, and the file feeds the next algorithm."""

import processing
import pytest
from qgis.core import (
    QgsProcessing,
    QgsProcessingModelAlgorithm,
    QgsProcessingModelChildAlgorithm,
    QgsProcessingModelChildParameterSource,
    QgsProcessingModelOutput,
    QgsProcessingOutputLayerDefinition,
    QgsProject,
    QgsVectorLayer,
)

from tests.in_qgis import create_algorithm, run_algorithm


@pytest.fixture(scope="module")
def cloud_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("vector outputs") / "sample.laz"
    run_algorithm("createsample", OUTPUT=path, SIZE=120, DENSITY=4)
    return str(path)


def get_layers_by_name():
    return {layer.name(): layer for layer in QgsProject.instance().mapLayers().values()}


def test_every_layer_of_a_temporary_output_loads_styled(cloud_path):
    destination = QgsProcessingOutputLayerDefinition(QgsProcessing.TEMPORARY_OUTPUT, QgsProject.instance())
    results = processing.runAndLoadResults("semseg:extracttrees", {"INPUT": cloud_path, "OUTPUT": destination})
    layers = get_layers_by_name()
    assert {name: layer.renderer().symbol().color().name() for name, layer in layers.items()} == {
        "Trees": "#23783c",
        "Crowns": "#64b450",
    }
    for layer in layers.values():
        assert layer.crs().isValid()
        assert layer.featureCount() == results["TREES_COUNT"] > 0
        assert "metre" in layer.metadata().abstract()
    assert QgsVectorLayer(results["OUTPUT"]).fields().indexOf("ground_elevation") >= 0


def test_footprints_feed_a_comparison_whose_layers_are_styled_by_status(cloud_path, tmp_path):
    reference = run_algorithm("extractbuildings", INPUT=cloud_path, OUTPUT=QgsProcessing.TEMPORARY_OUTPUT)["OUTPUT"]
    destination = QgsProcessingOutputLayerDefinition(str(tmp_path / "compared.gpkg"), QgsProject.instance())
    parameters = {"INPUT": cloud_path, "REFERENCE": reference, "OUTPUT": destination}
    processing.runAndLoadResults("semseg:extractbuildings", parameters)
    layers = get_layers_by_name()
    assert {feature["status"] for feature in layers["Buildings"].getFeatures()} == {"unchanged"}
    assert layers["Changes"].featureCount() == 0
    assert [layer.renderer().classAttribute() for layer in layers.values()] == ["status", "status"]


def test_a_saved_model_writes_a_temporary_geopackage_and_loads_its_layers(cloud_path, tmp_path):
    child, output = QgsProcessingModelChildAlgorithm("semseg:extractpowerlines"), QgsProcessingModelOutput("lines")
    child.setChildId("extract")
    child.addParameterSources("INPUT", [QgsProcessingModelChildParameterSource.fromStaticValue(cloud_path)])
    output.setChildId("extract")
    output.setChildOutputName("OUTPUT")
    child.setModelOutputs({"lines": output})
    model, reloaded = QgsProcessingModelAlgorithm("lines"), QgsProcessingModelAlgorithm()
    model.addChildAlgorithm(child)
    model.updateDestinationParameters()
    assert model.toFile(str(tmp_path / "lines.model3"))
    assert reloaded.fromFile(str(tmp_path / "lines.model3"))
    (parameter,) = reloaded.destinationParameterDefinitions()
    processing.runAndLoadResults(reloaded, {parameter.name(): QgsProcessing.TEMPORARY_OUTPUT})
    assert set(get_layers_by_name()) == {"Conductors", "Towers", "Encroachments"}


def test_each_vector_output_offers_only_its_own_format():
    for name, extension in (("extracttrees", "gpkg"), ("wheretolook", "geojson")):
        algorithm = create_algorithm(name)
        assert algorithm.parameterDefinition("OUTPUT").supportedOutputVectorLayerExtensions() == [extension]
