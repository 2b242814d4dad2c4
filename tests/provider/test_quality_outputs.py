"""Check quality in Processing."""

import laspy
import processing
from qgis.core import QgsProcessing, QgsProcessingOutputLayerDefinition, QgsProject

from tests.in_qgis import run_algorithm


def test_findings_load_styled_by_type(tmp_path):
    run_algorithm("createsample", OUTPUT=tmp_path / "sample.laz", SIZE=80, DENSITY=4)
    cloud = laspy.read(tmp_path / "sample.laz")
    cloud.Z[(cloud.classification == 2).argmax()] += 500
    cloud.write(tmp_path / "spike.laz")
    destination = QgsProcessingOutputLayerDefinition(QgsProcessing.TEMPORARY_OUTPUT, QgsProject.instance())
    parameters = {"INPUT": str(tmp_path / "spike.laz"), "FINDINGS": destination, "REPORT": str(tmp_path / "r.html")}
    results = processing.runAndLoadResults("semseg:checkquality", parameters)
    (layer,) = QgsProject.instance().mapLayersByName("Findings")
    renderer = layer.renderer()
    assert layer.crs().isValid() and layer.featureCount() == results["MISCLASSIFICATIONS"] + results["VOIDS"]
    assert "ground_spike" in {feature[renderer.classAttribute()] for feature in layer.getFeatures()}
    assert renderer.categories()[renderer.categoryIndexForValue("ground_spike")].label() == "Ground spike"
    assert "Ground spike" in (tmp_path / "r.html").read_text(encoding="utf-8")
