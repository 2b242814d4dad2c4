"""The editor, driven by mouse and key events."""

import json
import os
import signal
from functools import partial

import laspy
import numpy as np
import pyproj
import pytest
from qgis.core import (
    Qgis,
    QgsApplication,
    QgsCoordinateReferenceSystem,
    QgsFeature,
    QgsGeometry,
    QgsPointCloudLayer,
    QgsProcessingException,
    QgsProject,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QDockWidget, QMessageBox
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
from development.gui_automation import find_notification_button, process_events, wait_for_tasks, wait_until
from semseg_plugin.core.colours import HIGHLIGHT_COLOUR
from semseg_plugin.gui.editor.class_list import SOURCE_COLUMN
from semseg_plugin.gui.notifications import dismiss_notification, show_notification
from semseg_plugin.provider.editor_files import get_journal_path
from tests.in_qgis import RecordingFeedback, load_layer, read_classes, render_colours, run_algorithm, wait_for_index

EAST, NORTH = 650_000, 6_860_000
BUTTONS = QMessageBox.StandardButton


@pytest.fixture
def cloud_path(tmp_path):
    """40 m of flat ground at 100 m. Its 10 m roof at 106 m is called ground too, and a wire at 112 m vegetation."""
    random = np.random.default_rng(0)
    xyz = random.random((8000, 3)) * [40, 40, 0.03]
    xyz[(abs(xyz[:, :2] - 20) < 5).all(axis=1), 2] += 6
    wire = np.column_stack([np.full(80, 8.0), np.arange(80) / 2, np.full(80, 12.0)])
    header = laspy.LasHeader(point_format=6)
    header.offsets = [EAST, NORTH, 0]
    header.add_crs(pyproj.CRS(2154))
    cloud = laspy.LasData(header)
    cloud.xyz = np.vstack([xyz, wire]) + np.array([EAST, NORTH, 100])
    cloud.classification, cloud.intensity = np.where(cloud.z > 110, 5, 2), np.arange(8080)
    cloud.write(tmp_path / "tile.laz")
    return tmp_path / "tile.laz"


@pytest.fixture
def open_editor(desktop):
    def open_layer(layer, map_crs="EPSG:2154"):
        # The brush's radius is in pixels, so the panels of earlier tests must not narrow the section.
        for panel in iface.mainWindow().findChildren(QDockWidget):
            if panel is not desktop.editor.dock:
                panel.hide()
        iface.mainWindow().resize(1400, 900)
        QgsProject.instance().setCrs(QgsCoordinateReferenceSystem(map_crs))
        dock = desktop.editor.show_dock(layer)
        activate_main_window()
        wait_for_editor(dock)
        iface.mapCanvas().zoomToFullExtent()
        draw_section(dock, (EAST + 1, NORTH + 20), (EAST + 39, NORTH + 20))
        dock.tabs.setCurrentIndex(0)
        return dock

    yield open_layer
    dock = desktop.editor.dock
    if dock.document:
        wait_for_editor(dock)
        answer_dialogs(dock.close, *[BUTTONS.Discard] * bool(dock.document.unsaved_count))
    dock.controller.class_list.set_role("source", range(256))
    dock.controller.tool_bar.commands["auto_assign"].setChecked(False)


def drag_in_section(dock, *positions, **options):
    """`positions` are metres east of `EAST`, and elevations."""
    view = dock.controller.section
    pixels = [view.viewport.to_pixels(EAST + x - view.line.x, z) for x, z in positions]
    drag_mouse(view, pixels, **options)
    wait_for_editor(dock)


def drag_on_map(dock, *positions):
    pixels = [dock.controller.map.viewport.to_pixels(EAST + x, NORTH + y) for x, y in positions]
    drag_mouse(iface.mapCanvas().viewport(), pixels)
    wait_for_editor(dock)


def press_keys(dock, *names, **options):
    for name in names:
        press_key(name, **options)
    wait_for_editor(dock)


def get_colours(widget):
    image = widget.grab().toImage()
    pixels = np.frombuffer(image.constBits().asstring(image.sizeInBytes()), np.uint32) & 0xFFFFFF
    return {f"#{value:06x}" for value in np.unique(pixels)}


def get_hillshade_range(dock):
    image = dock.controller.hillshade.rendered.image
    blue, _, _, alpha = np.frombuffer(image.constBits().asstring(image.sizeInBytes()), np.uint8).reshape(-1, 4).T
    return np.ptp(blue[alpha > 0])


def read_local_xyz(path):
    return (laspy.read(path).xyz - [EAST, NORTH, 100]).T


def save_as(dock, path, *answers):
    answer_dialogs(partial(press_key, "S", CONTROL), path, *answers)
    wait_for_editor(dock)
    wait_for_tasks()
    wait_for_editor(dock)


def test_each_tool_edits_and_save_updates_the_file_and_the_map(open_editor, cloud_path):
    layer, original = load_layer(cloud_path), cloud_path.read_bytes()
    dock = open_editor(layer, "EPSG:4326")
    controller, (x, y, z) = dock.controller, read_local_xyz(cloud_path)
    is_in_section = controller.navigator.line.contains_points(x + EAST, y + NORTH)
    assert abs(y[is_in_section] - 20).max() == pytest.approx(1, abs=0.2) and get_hillshade_range(dock) > 150

    press_keys(dock, "O")
    drag_in_section(dock, (20, 106))
    assert HIGHLIGHT_COLOUR in get_colours(controller.section)
    press_keys(dock, "6")
    colours = get_colours(controller.section)
    assert controller.class_list.get_colour(6) in colours and HIGHLIGHT_COLOUR not in colours
    assert controller.class_list.get_colour(6) in get_colours(iface.mapCanvas()) and get_hillshade_range(dock) < 40
    expected = np.select([z > 10, z > 5], [5, 6], 2)

    classes = controller.class_list  # exclude the ground, and bind the key 4 to wires
    for code, column in ((2, SOURCE_COLUMN), (14, 0)):
        (item,) = classes.findItems(f"{code} ", Qt.MatchFlag.MatchStartsWith)
        classes.scrollToItem(item)
        cell = classes.visualRect(classes.indexFromItem(item, column))
        drag_mouse(classes.viewport(), [(cell.left() + 9, cell.center().y())])
    press_keys(dock, "4", modifiers=CONTROL)
    press_keys(dock, "A")
    drag_in_section(dock, (4, 99.5), (12, 99.5))
    press_keys(dock, "4")
    expected[is_in_section & (z > 10)] = 14
    classes.set_role("source", range(256))

    press_keys(dock, "U")
    drag_in_section(dock, (30, 103))  # a line of two clicks
    drag_in_section(dock, (39.5, 103))
    press_keys(dock, "B")
    drag_in_section(dock, (34, 100), (39.5, 100), modifiers=CONTROL)
    press_keys(dock, "1")
    press_keys(dock, "M", "L", "I", "9")
    drag_on_map(dock, (27, 30), (37, 30), (37, 36), (27, 36))
    press_keys(dock, "Z", "Z", "Z", "Z", "Z", modifiers=CONTROL)
    assert not dock.document.unsaved_count
    press_keys(dock, "Y", "Y", "Y", "Y", modifiers=CONTROL)
    feedback = RecordingFeedback()
    with pytest.raises(QgsProcessingException):
        run_algorithm("classifyground", feedback, INPUT=layer, OUTPUT="TEMPORARY_OUTPUT")
    assert "unsaved edits" in feedback.textLog()

    output = cloud_path.with_name("corrected.laz")
    save_as(dock, output)
    saved = read_classes(output)
    distances = {1: np.where(is_in_section, abs(x - 31.5) - 1.5, 9), 9: np.maximum(abs(x - 32) - 5, abs(y - 33) - 3)}
    for code, distance in distances.items():  # from the outline of the gesture, which is rounded to pixels
        assert (saved[distance < -0.4] == code).all() and distance[saved == code].max() < 0.7
    np.testing.assert_array_equal(saved[~np.isin(saved, (1, 9))], expected[~np.isin(saved, (1, 9))])
    assert cloud_path.read_bytes() == original and (laspy.read(output).intensity == np.arange(8080)).all()
    assert {classes.get_colour(code) for code in (1, 6, 9, 14)} <= render_colours(wait_for_index(layer))
    assert controller.map.rendered is None and not get_journal_path(str(cloud_path)).exists()
    rerun = run_algorithm("classifyground", INPUT=layer, OUTPUT="TEMPORARY_OUTPUT")["OUTPUT"]
    np.testing.assert_array_equal(read_classes(rerun), saved)

    press_keys(dock, "Z", "S", modifiers=CONTROL)  # undo past the save, and save again without a dialog
    wait_for_tasks()
    assert 9 not in read_classes(output) and classes.get_colour(9) not in render_colours(layer)
    classes.set_target_code(4)
    classes.bind_key(4)

    press_keys(dock, "Y", modifiers=CONTROL)
    answer_dialogs(QgsProject.instance().clear, BUTTONS.Discard)
    assert dock.document is None and not get_journal_path(str(output)).exists()


def test_edits_survive_a_crash_and_closing_asks_first(open_editor, desktop, cloud_path):
    path = cloud_path.with_name("a.copc.laz")
    run_algorithm("remapclasses", INPUT=cloud_path, TABLE="5=14", OUTPUT=path)
    layer = QgsProject.instance().addMapLayer(QgsPointCloudLayer(str(path), "a", "copc"))
    dock = open_editor(layer)
    press_keys(dock, "O")
    drag_in_section(dock, (20, 106))
    press_keys(dock, "6")
    answer_dialogs(dock.close, BUTTONS.Cancel)
    answer_dialogs(desktop.editor._exit_blocker.allowExit, BUTTONS.Cancel)
    assert dock.isVisible() and dock.document.unsaved_count

    os.kill(dock.document.session.client._worker._process.processId(), signal.SIGKILL)
    wait_until(lambda: dock.document is None)
    dock.close()
    QgsProject.instance().clear()
    layer = QgsProject.instance().addMapLayer(QgsPointCloudLayer(str(path), "a", "copc"))
    wait_for_tasks()
    find_notification_button().click()
    wait_until(lambda: dock.controller.session)
    is_roof = abs(read_local_xyz(path)[2] - 6) < 1
    assert dock.document.unsaved_count == is_roof.sum()

    colour = dock.controller.class_list.get_colour(6)
    answer_dialogs(dock.close, BUTTONS.Save, path, BUTTONS.Yes)
    assert not dock.isVisible() and not get_journal_path(str(path)).exists()
    np.testing.assert_array_equal(read_classes(path) == 6, is_roof)
    assert layer.isValid() and colour in render_colours(layer)


def create_vector_layer(geometry_type, *wkt_strings):
    layer = QgsVectorLayer(f"{geometry_type}?crs=EPSG:2154", geometry_type, "memory")
    for wkt in wkt_strings:
        feature, geometry = QgsFeature(), QgsGeometry.fromWkt(wkt)
        geometry.translate(EAST, NORTH)
        feature.setGeometry(geometry)
        layer.dataProvider().addFeature(feature)
    return QgsProject.instance().addMapLayer(layer)


def test_keys_step_the_section_along_lines_and_through_findings(open_editor, cloud_path):
    def get_position():
        line = dock.controller.navigator.line
        return pytest.approx((line.x - EAST, line.y - NORTH, np.degrees(line.angle)), abs=0.5)

    def review_layer(layer):
        review.layer_selector.setLayer(layer)
        wait_for_tasks()
        wait_for_editor(dock)

    cloud = load_layer(cloud_path)
    dock = open_editor(cloud)
    review, section = dock.controller.review, dock.controller.section
    roof_row = section.viewport.to_pixels(0, 106)[1]
    press_keys(dock, "Up", "Up", "Up", "Up", "Down")
    assert get_position() == (20, 26, 0) and section.viewport.to_pixels(0, 106)[1] == roof_row
    press_keys(dock, "Left")
    assert get_position() == (20, 26, 15)
    hillshade = dock.controller.hillshade
    drag_mouse(hillshade, [hillshade.viewport.to_pixels(EAST + 10, NORTH + 15)])
    assert get_position() == (10, 15, 15)

    review_layer(create_vector_layer("LineString", "LINESTRING(5 5, 5 8, 8 8)", "LINESTRING(30 5, 30 15)"))
    assert get_position() == (5, 5, 0)
    press_keys(dock, "Up", "Up")
    assert get_position() == (6, 8, -90)
    press_keys(dock, "Up", "Up", "Up")
    assert get_position() == (30, 7, 0)
    press_keys(dock, "Down", "Down")
    assert get_position() == (8, 8, -90)

    findings = create_vector_layer("Point", "POINT(10 10)", "POINT(20 20)", "POINT(30 30)")
    review_layer(findings)
    press_keys(dock, "D", "N", "D")
    assert get_position() == (20, 20, -90) and len(dock.controller.map.done_positions) == 2
    review_layer(None)
    review_layer(findings)
    assert review.view.currentIndex().row() == 1 and len(review.model.list_done_items()) == 2

    other = laspy.read(cloud_path)
    other.classification[:] = 9
    other.write(cloud_path.with_name("reference.laz"))
    review.reference_selector.setLayer(load_layer(cloud_path.with_name("reference.laz")))
    wait_until(lambda: dock.controller.reference.rendered)
    process_events(100)
    assert dock.controller.class_list.get_colour(9) in get_colours(dock.controller.reference) - get_colours(section)
    assert dock.document.layer_id == cloud.id()


def test_changing_the_section_clears_the_selection_unless_it_is_widened(open_editor, cloud_path):
    dock = open_editor(load_layer(cloud_path))
    hillshade = dock.controller.hillshade
    for change_section, is_selection_kept in (
        (partial(press_key, "Plus"), True),
        (partial(press_key, "Minus"), False),
        (partial(draw_section, dock, (EAST + 1, NORTH + 22), (EAST + 39, NORTH + 22)), False),
        (lambda: drag_mouse(hillshade, [hillshade.viewport.to_pixels(EAST + 20, NORTH + 18)]), False),
        (partial(press_key, "Left"), False),
    ):
        press_keys(dock, "O")
        drag_in_section(dock, (20, 106))
        assert dock.document.session.client.status["selected_count"]
        change_section()
        wait_for_editor(dock)
        assert bool(dock.document.session.client.status["selected_count"]) == is_selection_kept


def test_cancelling_the_preparation_releases_the_point_cloud(desktop, cloud_path):
    dock = desktop.editor.show_dock(load_layer(cloud_path))
    lock_path = get_journal_path(str(cloud_path)).with_suffix(".lock")
    assert lock_path.exists()
    dock._layer_timer.stop()  # started by showing the dock; it would open the layer again
    QgsApplication.taskManager().cancelAll()
    wait_until(lambda: dock.document is None)
    assert not lock_path.exists()


def test_tools_refuse_every_location_of_a_file_with_unsaved_edits(open_editor, cloud_path, tmp_path):
    path, link, vpc_path = tmp_path / "tiles" / "a.laz", tmp_path / "link", tmp_path / "survey.vpc"
    path.parent.mkdir()
    link.symlink_to(path.parent)
    vpc_path.write_text(json.dumps({"features": [{"assets": {"data": {"href": "./tiles/a.laz"}}}]}))
    run_algorithm("remapclasses", INPUT=cloud_path, TABLE="5=14", OUTPUT=path)
    load_layer(path)
    QgsProject.instance().clear()
    index_layer = QgsPointCloudLayer(str(path.with_suffix(".copc.laz")), "index", "copc")
    dock = open_editor(QgsProject.instance().addMapLayer(index_layer))
    press_keys(dock, "O")
    drag_in_section(dock, (20, 106))
    press_keys(dock, "6")
    for parameters in (
        *({"INPUT": value} for value in (index_layer, path, link / "a.laz", path.parent, vpc_path)),
        {"INPUT": cloud_path, "FOLDER": path.parent},
        {"INPUT": cloud_path, "OUTPUT": link / "a.laz"},
    ):
        feedback = RecordingFeedback()
        with pytest.raises(QgsProcessingException) as raised:
            run_algorithm("classifyground", feedback, **{"OUTPUT": "TEMPORARY_OUTPUT", **parameters})
        assert "index has unsaved edits" in f"{feedback.textLog()} {raised.value}", parameters
    run_algorithm("remapclasses", INPUT=cloud_path, TABLE="5=14", OUTPUT=path.with_name("b.laz"))


def test_each_journal_keeps_its_notification_and_tools_warn_about_it(cloud_path):
    paths = [cloud_path, cloud_path.with_name("second.laz")]
    paths[1].write_bytes(cloud_path.read_bytes())
    for path in paths:
        get_journal_path(str(path)).parent.mkdir(exist_ok=True)
        get_journal_path(str(path)).touch()
        load_layer(path)
    show_notification("Another notification", "Show", print, Qgis.MessageLevel.Info)
    dismiss_notification()
    assert sum("has unsaved edits" in item.text() for item in iface.messageBar().items()) == 2
    feedback = RecordingFeedback()
    run_algorithm("remapclasses", feedback, INPUT=cloud_path, TABLE="5=14", OUTPUT="TEMPORARY_OUTPUT")
    assert "tile.laz is read without its unsaved edits" in feedback.textLog()
    for path in paths:
        get_journal_path(str(path)).unlink()
