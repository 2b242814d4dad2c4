"""Our algorithms as steps of graphical models. A failing `pdal:` step raises nothing, so the tests read its file."""

import pytest
from qgis import processing
from qgis.core import (
    QgsProcessingModelAlgorithm,
    QgsProcessingModelChildAlgorithm,
    QgsProcessingModelChildParameterSource,
    QgsProcessingModelOutput,
    QgsProcessingOutputLayerDefinition,
    QgsProject,
)

from tests.in_qgis import read_classes, run_qgis_process, wait_for_index

Source = QgsProcessingModelChildParameterSource


def add_step(model, name, algorithm, output=None, **sources):
    step = QgsProcessingModelChildAlgorithm(algorithm)
    step.setChildId(name)
    for parameter, source in sources.items():
        step.addParameterSources(parameter, [source if isinstance(source, Source) else Source.fromStaticValue(source)])
    if output:
        model_output = QgsProcessingModelOutput(output, output)
        model_output.setChildId(name)
        model_output.setChildOutputName("OUTPUT")
        step.setModelOutputs({output: model_output})
    model.addChildAlgorithm(step)
    return Source.fromChildOutput(name, "OUTPUT")


def save_and_reload_model(directory, cloud, forest, middle=None):
    """Ground, then the forest, then QGIS's own filter, which keeps the buildings."""
    model = QgsProcessingModelAlgorithm("buildings")
    ground = add_step(model, "ground", "semseg:classifyground", INPUT=str(cloud))
    labels = add_step(model, "forest", "semseg:classifyforest", middle, INPUT=ground, MODEL=str(forest))
    add_step(model, "filter", "pdal:filter", "buildings", INPUT=labels, FILTER_EXPRESSION="Classification = 6")
    model.updateDestinationParameters()
    assert model.validate() == (True, [])
    assert model.toFile(str(directory / "buildings.model3"))
    return directory / "buildings.model3"


@pytest.mark.parametrize("cloud", ["unclassified_path", "extra_bytes_path"])
def test_a_model_continues_into_a_pdal_step(request, cloud, forest_path, tmp_path):
    model = QgsProcessingModelAlgorithm()
    assert model.fromFile(
        str(save_and_reload_model(tmp_path, request.getfixturevalue(cloud), forest_path, "classified"))
    )
    classified = QgsProcessingOutputLayerDefinition(str(tmp_path / "classified.laz"), QgsProject.instance())
    processing.runAndLoadResults(model, {"classified": classified, "buildings": str(tmp_path / "buildings.laz")})
    assert len(read_classes(tmp_path / "buildings.laz")) == (read_classes(tmp_path / "classified.laz") == 6).sum() > 0
    (layer,) = QgsProject.instance().mapLayers().values()
    assert "Building" in [category.label() for category in wait_for_index(layer).renderer().categories()]


def test_qgis_process_runs_a_model(extra_bytes_path, forest_path, tmp_path):
    model = save_and_reload_model(tmp_path, extra_bytes_path, forest_path)
    process = run_qgis_process("run", model, "--", f"buildings={tmp_path}/buildings.laz")
    assert process.returncode == 0, process.stderr
    assert set(read_classes(tmp_path / "buildings.laz")) == {6}
