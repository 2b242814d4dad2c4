"""The Add class page, driven by mouse and key events."""

import os

import laspy
import numpy as np
from qgis.core import QgsGeometry, QgsPointXY, QgsProject, QgsRectangle
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtTest import QTest
from qgis.utils import iface

from development.editor_automation import activate_main_window, drag_mouse
from development.gui_automation import process_events, wait_until
from semseg_plugin.core.model_card import read_model_card
from tests import add_class_scenes as scenes
from tests.in_qgis import get_legend, load_layer, read_classes, wait_for_index


def to_pixel(x, y):
    pixel = iface.mapCanvas().getCoordinateTransform().transform(QgsPointXY(*scenes.to_map(x, y)))
    return pixel.x(), pixel.y()


def save_screenshot(name):
    if directory := os.environ.get("SEMSEG_SCREENSHOTS"):
        process_events(1500)
        iface.mainWindow().grab().save(f"{directory}/add-class-{name}.png")


def test_from_a_classified_tile_to_the_new_layer_in_15_clicks(desktop, tmp_path):
    truth, clicks = scenes.write_street(tmp_path / "street.laz"), []
    cloud = laspy.read(tmp_path / "street.laz")
    cloud.classification = np.select([truth == scenes.VEHICLE, truth == scenes.SOLAR_PANEL], [1, 6], truth)
    cloud.write(tmp_path / "street.laz")
    source_layer = load_layer(tmp_path / "street.laz")
    iface.mainWindow().resize(1400, 900)
    canvas = iface.mapCanvas()
    QgsProject.instance().setCrs(source_layer.crs())
    activate_main_window()

    def click(widget, pixels=None, button=None):
        assert widget.visibleRegion().contains(widget.rect().center()) and widget.isEnabled()
        clicks.append(widget)
        drag_mouse(widget, pixels or [(widget.width() / 2, widget.height() / 2)], button=button)
        process_events(100)

    def is_previewed(x, y):
        wait_until(lambda: not page.controller.is_busy)
        assert not page.controller.error
        return page.controller.overlay.predicted.asGeometry().contains(QgsPointXY(*scenes.to_map(x, y)))

    (action,) = (action for action in desktop.menu.actions() if action.text() == "Add a class from examples")
    click(iface.pluginToolBar().widgetForAction(action))
    page = desktop.dock.add_class_page
    canvas.setExtent(QgsRectangle(*scenes.to_map(0, 0), *scenes.to_map(64, 60)))
    canvas.refresh()
    assert page.name.hasFocus() and not page.create_button.isEnabled()
    QTest.keyClicks(page.name, "Vehicle")
    click(page.example_button)
    save_screenshot("start")
    assert canvas.mapTool() is page.tool
    for centre in scenes.VEHICLE_CENTRES[:4]:
        click(canvas.viewport(), [to_pixel(*centre)])
    x, y = scenes.VEHICLE_CENTRES[4]
    click(canvas.viewport(), [to_pixel(x + dx, y + dy) for dx, dy in ((-3, -1.5), (3, -1.5), (3, 1.5), (-3, 1.5))])
    assert [mark.geometry.area() > 10 for mark in page.controller.marks] == [False] * 4 + [True]
    assert is_previewed(*scenes.VEHICLE_CENTRES[5]) and not is_previewed(*scenes.HOUSE_CENTRES[0])
    assert page.controller.preview["example_count"] == 5

    click(page.counterexample_button)
    for centre in scenes.HOUSE_CENTRES[:2]:
        click(canvas.viewport(), [to_pixel(*centre)])
    click(canvas.viewport(), [to_pixel(*scenes.HOUSE_CENTRES[1])], Qt.MouseButton.RightButton)
    assert "Examples: 5. Counter-examples: 1." in page.status.text() and is_previewed(*scenes.VEHICLE_CENTRES[5])
    save_screenshot("preview")

    click(page.create_button)
    wait_until(lambda: not page.controller.is_saving)
    layer = wait_for_index(page.cloud.currentLayer())
    save_screenshot("result")
    assert len(clicks) <= 15 and layer is not source_layer and get_legend(layer)[64] == "Vehicle"
    before, after = read_classes(tmp_path / "street.laz"), read_classes(tmp_path / "street-vehicle.laz")
    assert scenes.compute_iou(after == 64, truth == scenes.VEHICLE) > 0.85
    np.testing.assert_array_equal(after[after != 64], before[after != 64])
    assert read_model_card(tmp_path / "street-vehicle.safetensors").classes[-1].name == "Vehicle"
    assert page.base_model.get_value() == str(tmp_path / "street-vehicle.safetensors")
    assert page.code.value() == 65 and not page.controller.marks and canvas.mapTool() is not page.tool

    QgsProject.instance().removeAllMapLayers()
    assert "Add a point cloud" in page.status.text()
    desktop.dock.show_tab("training")
    desktop.dock.hide()


def test_a_bundled_base_model_is_resolved_and_empty_marks_are_not_counted(desktop, tmp_path):
    scenes.write_street(tmp_path / "street.laz")
    layer = load_layer(tmp_path / "street.laz")
    QgsProject.instance().setCrs(layer.crs())
    desktop.show_add_class_page()
    page, (x, y) = desktop.dock.add_class_page, scenes.VEHICLE_CENTRES[0]
    iface.mapCanvas().setExtent(QgsRectangle(*scenes.to_map(x - 3, y - 3), *scenes.to_map(x + 3, y + 3)))
    page.code.setValue(64)
    page.base_model.set_value("street")
    assert page.code.value() == 66  # the street model has the classes 64 and 65
    for position in ((x, y), (-15, -15)):
        page.controller.add_mark(QgsGeometry.fromPointXY(QgsPointXY(*scenes.to_map(*position))), is_example=True)
    wait_until(lambda: not page.controller.is_busy)
    assert "Examples: 1. Counter-examples: 0." in page.status.text()
    desktop.dock.show_tab("training")
    desktop.dock.hide()
