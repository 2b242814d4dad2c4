"""A delivery preset, saved in Processing and selected in the dialog of Classify tile."""

from qgis import processing
from qgis.core import QgsPointCloudLayer, QgsProcessingOutputLayerDefinition, QgsProject

from development.gui_automation import click_run_button
from semseg_plugin.gui.preset_picker import PresetPicker
from tests.in_qgis import get_legend, read_classes, run_algorithm


def test_a_saved_preset_is_listed_and_applied(unclassified_path, forest_path, tmp_path, monkeypatch):
    monkeypatch.setenv("SEMSEG_PRESETS", str(tmp_path / "presets"))
    run_algorithm("savepreset", NAME="Acme", TABLE="6=20", NAMES="20=Roof", PRODUCTS=[0, 8])
    project = QgsProject.instance()
    output = QgsProcessingOutputLayerDefinition(str(tmp_path / "tile.laz"), project)
    parameters = {"INPUT": str(unclassified_path), "MODEL": str(forest_path), "OUTPUT": output}
    dialog = processing.createAlgorithmDialog("semseg:classifytile", parameters)
    dialog.show()
    combo = dialog.findChild(PresetPicker).combo
    assert [combo.itemData(index) for index in range(combo.count())] == ["", "ahn", "lidar-hd", "usgs", "acme"]
    combo.setCurrentIndex(combo.findText("Acme (DTM, report)"))
    results = click_run_button(dialog)
    dialog.close()

    assert results["DTM"] == str(tmp_path / "tile_dtm.tif") and (tmp_path / "tile_report.html").exists()
    assert {layer.source() for layer in project.mapLayers().values()} == {results["OUTPUT"], results["DTM"]}
    (layer,) = (layer for layer in project.mapLayers().values() if isinstance(layer, QgsPointCloudLayer))
    assert get_legend(layer)[20] == "Roof" and 6 not in read_classes(results["OUTPUT"])
