"""The real dialogs of Processing: single runs, batches and steps of a model."""

import gc

import pytest
from processing.gui.BatchAlgorithmDialog import BatchAlgorithmDialog
from processing.modeler.ModelerParametersDialog import ModelerParametersDialog
from qgis import processing
from qgis.core import QgsApplication, QgsProcessingModelAlgorithm, QgsProcessingOutputLayerDefinition, QgsProject
from qgis.PyQt.QtCore import QTimer
from qgis.PyQt.QtWidgets import QTextEdit, QToolButton
from qgis.utils import iface

from development.gui_automation import click_run_button, collect_garbage, wait_until
from semseg_plugin.gui.class_table import ClassTableDialog, ClassTableEdit
from semseg_plugin.gui.model_picker import ModelPicker
from semseg_plugin.gui.wrappers import _get_live_wrappers
from semseg_plugin.provider.model_algorithm import build_processing_model
from semseg_plugin.provider.ready_models import READY_MODELS
from tests.in_qgis import create_algorithm, get_legend, load_layer, read_classes, wait_for_index

ALGORITHM_NAMES = [
    algorithm.name() for algorithm in QgsApplication.processingRegistry().providerById("semseg").algorithms()
]


@pytest.fixture
def show_dialog():
    dialogs = []

    def show(name, **parameters):
        dialogs.append(processing.createAlgorithmDialog(f"semseg:{name}", parameters))
        dialogs[-1].show()
        return dialogs[-1]

    yield show
    for dialog in dialogs:
        dialog.close()


def get_dialog_log(dialog):
    return dialog.findChild(QTextEdit, "txtLog").toPlainText()


@pytest.mark.parametrize("name", ALGORITHM_NAMES)
def test_each_dialog_needs_only_its_inputs(show_dialog, name):
    """Every default passes the checks of the dialog, and deleting our widgets does not crash."""
    dialog = show_dialog(name)
    definitions = {item.name(): item for item in dialog.algorithm().parameterDefinitions()}
    values = {key: wrapper.parameterValue() for key, wrapper in dialog.mainWidget().wrappers.items()}
    rejected_names = {key for key, value in values.items() if not definitions[key].checkValueIsAcceptable(value)}
    assert rejected_names <= {"INPUT", "REFERENCE", "LABELLED", "POLYGONS", "PICKS", "LINE", "NAME", "EXAMPLES"}


def test_a_layer_is_classified_with_a_model_from_the_list(
    show_dialog, unclassified_path, labelled_path, forest_path, tmp_path
):
    load_layer(unclassified_path)
    output = QgsProcessingOutputLayerDefinition(str(tmp_path / "named.v2.laz"), QgsProject.instance())
    dialog = show_dialog("classifyforest", OUTPUT=output)
    combo = dialog.findChild(ModelPicker).combo
    combo.setCurrentIndex(combo.findData(str(forest_path)))
    assert combo.currentText().startswith("forest (")
    assert click_run_button(dialog)["OUTPUT"] == str(tmp_path / "named.v2.laz")
    (layer,) = (item for item in QgsProject.instance().mapLayers().values() if "named" in item.source())
    assert get_legend(wait_for_index(layer))[6] == "Building"
    assert (read_classes(tmp_path / "named.v2.laz") == read_classes(labelled_path)).mean() > 0.9


def test_an_editor_reports_its_changes_and_is_released_with_its_dialog():
    dialog = processing.createAlgorithmDialog("semseg:remapclasses")
    values = []
    dialog.mainWidget().wrappers["TABLE"].widgetValueHasChanged.connect(
        lambda item: values.append(item.parameterValue())
    )
    gc.collect()
    editor = dialog.findChild(ClassTableEdit)
    editor.set_value("5=4")
    assert values == ["5=4"]
    dialog.deleteLater()
    del dialog
    for _ in range(2):  # the dialog, then the wrappers that it held
        collect_garbage()
        gc.collect()
    processing.createAlgorithmDialog("semseg:remapclasses").deleteLater()
    assert editor not in [wrapper._editor for wrapper in _get_live_wrappers()]


def test_a_model_saved_by_the_previous_release_opens():
    model = build_processing_model(READY_MODELS[-1], QgsProcessingModelAlgorithm())
    metadata = {"widget_wrapper": {"class": "semseg_plugin.gui.wrappers.ClassTableWrapper"}}
    model.parameterDefinition("MERGE").setMetadata(metadata)
    dialog = processing.createAlgorithmDialog(model, {"MERGE": "3=4"})
    assert dialog.mainWidget().wrappers["MERGE"].parameterValue() == "3=4"
    dialog.deleteLater()


def test_model_list_is_filtered_by_method(show_dialog, forest_path):
    assert show_dialog("classifynetwork").findChild(ModelPicker).combo.findData(str(forest_path)) < 0


def test_bundled_networks_are_listed_by_name(show_dialog):
    picker = show_dialog("classifytile", MODEL="street").findChild(ModelPicker)
    assert picker.get_value() == "street" and "Vehicle" in picker.combo.currentText()
    assert picker.combo.findData("airborne") > 0


def test_only_classifiers_default_to_bundled_model(show_dialog):
    names = ("classifynetwork", "classifyforest", "classifytile", "trainnetwork", "classifyground")
    combo_texts = [show_dialog(name).findChild(ModelPicker).combo.currentText() for name in names]
    assert combo_texts == ["The bundled model"] * 3 + ["None"] * 2


def test_a_file_that_qgis_cannot_open_goes_to_a_temporary_layer(show_dialog, extra_bytes_path):
    assert click_run_button(show_dialog("classifyground", INPUT=str(extra_bytes_path)))
    (layer,) = QgsProject.instance().mapLayers().values()
    assert get_legend(wait_for_index(layer)) == {1: "Unclassified", 2: "Ground"}


def test_an_error_is_one_line_of_the_log(show_dialog, unclassified_path):
    dialog = show_dialog("trainforest", INPUT=[str(unclassified_path)])
    assert not click_run_button(dialog)
    assert "unlabelled" in get_dialog_log(dialog) and "Traceback" not in get_dialog_log(dialog)


def test_cancel(show_dialog, unclassified_path, tmp_path, patched_engine):
    patched_engine('progress.info("Working.")\ntime.sleep(9999)')
    dialog, timer = (
        show_dialog("classifyground", INPUT=str(unclassified_path), OUTPUT=str(tmp_path / "out.laz")),
        QTimer(interval=20),
    )
    timer.timeout.connect(lambda: "Working." in get_dialog_log(dialog) and dialog.cancelButton().click())
    timer.start()
    assert not click_run_button(dialog)
    timer.stop()
    assert "Cancelled" in get_dialog_log(dialog) and not (tmp_path / "out.laz").exists()


def test_rules_from_the_class_table_reach_the_tool(show_dialog, labelled_path):
    dialog = show_dialog("remapclasses", INPUT=str(labelled_path), TABLE="5=4")
    edit = dialog.findChild(ClassTableEdit)
    edit.findChild(QToolButton).click()
    table = edit.findChild(ClassTableDialog)
    table.add_code(64)
    target_combo = table.table.cellWidget(6, 1)
    target_combo.setCurrentIndex(target_combo.findText("64"))
    table.accept()
    assert edit.get_value() == "5=4; 6=64"
    before, after = read_classes(labelled_path), read_classes(click_run_button(dialog)["OUTPUT"])
    assert set(after[before == 6]) == {64} and set(after[before == 5]) == {4}


def test_the_class_table_fills_in_the_rules_between_two_schemes():
    table = ClassTableDialog({})
    table.source_scheme.setCurrentText("DALES")
    table.convert.click()
    assert table.get_rules()[1] == (2,) and table.get_rules()[8] == (6,)


def test_batch(unclassified_path, small_cloud_path, forest_path, tmp_path):
    dialog = BatchAlgorithmDialog(create_algorithm("classifyforest"), iface.mainWindow())
    dialog.show()
    panel = dialog.mainWidget()
    panel.addRow(1)
    for row, cloud in enumerate((unclassified_path, small_cloud_path)):
        for name, path in (("INPUT", cloud), ("MODEL", forest_path)):
            panel.wrappers[row][panel.parameter_to_column[name]].setParameterValue(
                str(path), dialog.processingContext()
            )
        panel.tblParameters.cellWidget(row + 1, panel.parameter_to_column["OUTPUT"]).setValue(f"{tmp_path}/{row}.laz")
    dialog.runButton().click()
    wait_until(dialog.runButton().isEnabled)
    dialog.close()
    assert [len(read_classes(tmp_path / f"{row}.laz")) for row in (0, 1)] == [
        len(read_classes(unclassified_path)),
        len(read_classes(small_cloud_path)),
    ]
    assert 6 in read_classes(tmp_path / "1.laz")


def test_editing_a_step_in_the_designer_keeps_its_several_models():
    model = build_processing_model(READY_MODELS[-1], QgsProcessingModelAlgorithm())
    dialog = ModelerParametersDialog(create_algorithm("classifynetwork"), model, "vote")
    sources = dialog.createAlgorithm().parameterSources()["MODEL"]
    assert [source.outputChildId() for source in sources] == ["first", "second", "third"]
    dialog.deleteLater()
    collect_garbage()
    gc.collect()
