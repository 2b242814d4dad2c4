"""docs/tutorial.md from its second part on, through the menu and the dialogs, setting only what it says to."""

from functools import partial

import laspy
import numpy as np
from qgis.core import QgsProcessingOutputLayerDefinition, QgsProject
from qgis.PyQt.QtWidgets import QTextEdit
from qgis.utils import iface

from development.editor_automation import (
    CONTROL,
    activate_main_window,
    answer_dialogs,
    drag_mouse,
    draw_section,
    press_key,
    wait_for_editor,
)
from development.gui_automation import click_run_button, find_open_dialog, process_events, wait_for_tasks, wait_until
from tests.in_qgis import get_legend, read_classes


def trigger_menu_action(menu, *labels):
    for label in labels:
        (action,) = (item for item in menu.actions() if item.text().rstrip("…") == label)
        menu = action.menu()
    action.trigger()


def wait_for_dialog(desktop, *labels):
    trigger_menu_action(desktop.menu, *labels)
    return wait_until(find_open_dialog)


def run_dialog(dialog, **settings):
    """Change `settings`, leave the rest as the dialog offers it, and press Run."""
    dialog.setParameters(settings)
    results = click_run_button(dialog)
    assert results, dialog.findChild(QTextEdit, "txtLog").toPlainText()
    dialog.close()
    wait_for_tasks()
    process_events()
    return results


def request_layer(path):
    return QgsProcessingOutputLayerDefinition(str(path), QgsProject.instance())


def find_layer(name):
    return QgsProject.instance().mapLayersByName(name)[-1]


def test_the_tutorial(desktop, tmp_path):
    iface.mainWindow().resize(1400, 900)
    sample_path = run_dialog(wait_for_dialog(desktop, "Utilities", "Create sample point cloud"))["OUTPUT"]
    (tile,) = QgsProject.instance().mapLayers().values()
    dialog = wait_for_dialog(desktop, "Classify", "Classify tile")
    change = dialog.algorithm().parameterDefinition("CHANGE").options().index("All points")
    classified = read_classes(run_dialog(dialog, CHANGE=change)["OUTPUT"])
    (result,) = set(QgsProject.instance().mapLayers().values()) - {tile}
    assert "Building" in get_legend(result).values()

    dialog = wait_for_dialog(desktop, "Check", "Check quality")
    assert run_dialog(dialog, INPUT=result.id(), FINDINGS=request_layer(tmp_path / "findings.gpkg"))["REPORT"]

    iface.setActiveLayer(result)
    trigger_menu_action(desktop.menu, "Edit point cloud")
    dock = desktop.editor.dock
    activate_main_window()
    wait_for_editor(dock)
    section, review = dock.controller.section, dock.controller.review
    roof_xyz = laspy.read(sample_path).xyz[read_classes(sample_path) == 6]
    x, y, z = roof_xyz[np.linalg.norm(roof_xyz - np.median(roof_xyz, axis=0), axis=1).argmin()]
    iface.mapCanvas().setExtent(result.extent())
    draw_section(dock, (x - 20, y), (x + 20, y))
    press_key("O")
    drag_mouse(section, [section.viewport.to_pixels(0, z)])
    press_key("2")
    wait_for_editor(dock)
    assert dock.document.unsaved_count > 300
    press_key("Z", CONTROL)

    review.layer_selector.setLayer(find_layer("Findings"))
    wait_for_tasks()
    wait_for_editor(dock)
    press_key("A")
    drag_mouse(section, [(5, section.height() - 5), (section.width() - 5, section.height() - 5)])
    press_key("1")
    press_key("D")
    assert len(review.model.list_done_items()) == min(find_layer("Findings").featureCount(), 1)
    answer_dialogs(partial(press_key, "S", CONTROL), tmp_path / "corrected.laz")
    wait_for_editor(dock)
    assert dock.close()
    corrected = read_classes(tmp_path / "corrected.laz")
    is_edited = corrected != classified
    assert is_edited.sum() > 50 and set(corrected[is_edited]) == {1}

    outputs = {"OUTPUT": str(tmp_path / "delivery.laz"), "DTM": str(tmp_path / "dtm.tif")}
    run_dialog(wait_for_dialog(desktop, "Classify", "Classify tile"), INPUT=result.id(), **outputs)
    assert set(read_classes(tmp_path / "delivery.laz")[is_edited]) == {1} and (tmp_path / "dtm.tif").exists()
