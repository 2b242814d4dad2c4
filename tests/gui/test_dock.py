"""The dock and its plots."""

import json

import laspy
import numpy as np
import pytest
from qgis import processing
from qgis.core import QgsApplication, QgsProject
from qgis.PyQt.QtCore import QPointF, Qt
from qgis.PyQt.QtGui import QImage
from qgis.PyQt.QtTest import QTest
from qgis.utils import iface

from development.gui_automation import (
    click_run_button,
    find_notification_button,
    process_events,
    wait_for_tasks,
    wait_until,
)
from semseg_plugin.core.colours import HIGHLIGHT_COLOUR
from semseg_plugin.gui.dock import TABS
from tests.in_qgis import read_classes, render_colours, run_algorithm


@pytest.fixture
def dock(desktop):
    iface.mainWindow().resize(1400, 900)
    desktop.show_dock()
    while desktop.dock.run:
        desktop.dock.remove_run()
    desktop.dock.show_tab("training")
    yield desktop.dock
    desktop.dock.hide()


@pytest.fixture
def misclassified_path(labelled_path):
    """The labelled scene, with western buildings reclassified as vegetation and cars as ground."""
    cloud, expected = laspy.read(labelled_path), read_classes(labelled_path)
    is_west = cloud.x < np.median(np.array(cloud.x)[expected == 6])
    cloud.classification = np.select([(expected == 6) & is_west, expected == 1], [5, 2], expected.astype(int))
    cloud.write(labelled_path.with_name("misclassified.laz"))
    return labelled_path.with_name("misclassified.laz")


def click_cell(dock, reference, predicted):
    process_events(100)
    row, column = map(dock.run.scores["codes"].index, (reference, predicted))
    position = dock.canvas.plots[0].vb.mapViewToScene(QPointF(column, row))
    QTest.mouseClick(dock.canvas.viewport(), Qt.MouseButton.LeftButton, pos=dock.canvas.mapFromScene(position))
    wait_for_tasks()


def get_bar_widths(dock):
    return [list(item.opts["width"]) for item in dock.canvas.plots[0].items if hasattr(item, "opts")]


def get_warnings():
    return " ".join(item.text() for item in iface.messageBar().items())


def test_empty_tabs_show_placeholder_text(dock):
    for tab in set(TABS) - {"add-class"}:
        dock.show_tab(tab)
        assert dock.pages.currentWidget() is dock.notice and dock.notice.text()


def test_run_shows_plot_notification(desktop, labelled_path, misclassified_path):
    run_algorithm("evaluate", INPUT=misclassified_path, REFERENCE=labelled_path)
    find_notification_button().click()
    wait_until(lambda: desktop.dock and desktop.dock.isVisible())
    assert desktop.dock.run.subject == "misclassified.laz"
    desktop.dock.hide()


def test_curves_grow_while_a_network_trains(dock, small_cloud_path):
    lengths = []

    def record_curve_lengths(_):
        if dock.tab == "training":
            lengths.append([len(plot.listDataItems()[0].yData) for plot in dock.canvas.plots])

    dock.runs.changed.connect(record_curve_lengths)
    dialog = processing.createAlgorithmDialog(
        "semseg:trainnetwork", {"INPUT": [str(small_cloud_path)], "MINUTES": 0.02}
    )
    dialog.show()
    assert click_run_button(dialog)
    dock.runs.changed.disconnect(record_curve_lengths)
    dialog.close()
    epochs = len(dock.run.epochs)
    assert lengths[0] == [min(2, epochs)] * 2 and lengths[-1] == [epochs] * 2
    dock.show_tab("model")
    assert "sparse-unet" in dock.card.toPlainText()


def test_a_cell_of_the_confusion_matrix_shows_its_points(dock, labelled_path, misclassified_path):
    run_algorithm("evaluate", INPUT=misclassified_path, REFERENCE=labelled_path)
    click_cell(dock, 2, 2)
    assert not QgsProject.instance().mapLayers()
    for reference, predicted, name in (
        (6, 5, "Building classified as High vegetation"),
        (1, 2, "Unclassified classified as Ground"),
    ):
        click_cell(dock, reference, predicted)
        (layer,) = QgsProject.instance().mapLayers().values()
        assert layer.name() == name and render_colours(layer) == {HIGHLIGHT_COLOUR}
        assert layer.subsetString() == f"Classification = {predicted} AND UserData = {reference}"
        errors = laspy.read(layer.source())
        is_selected = (errors.classification == predicted) & (errors.user_data == reference)
        assert (
            is_selected.sum()
            == ((read_classes(labelled_path) == reference) & (read_classes(misclassified_path) == predicted)).sum()
        )


def test_errors_are_not_mapped_from_a_cloud_that_has_changed(dock, labelled_path, misclassified_path):
    run_algorithm("evaluate", INPUT=misclassified_path, REFERENCE=labelled_path)
    cloud = laspy.read(misclassified_path)
    cloud.classification[:] = 5
    cloud.write(misclassified_path)
    click_cell(dock, 6, 5)
    assert "have changed" in get_warnings() and not QgsProject.instance().mapLayers()


def test_scores_by_class_and_runs_side_by_side(dock, labelled_path, misclassified_path, tmp_path):
    results = run_algorithm(
        "evaluate",
        INPUT=misclassified_path,
        OTHERS=[str(labelled_path)],
        REFERENCE=labelled_path,
        JSON=tmp_path / "a.json",
    )
    assert [record.cloud["path"] for record in dock.runs.records] == [str(labelled_path), str(misclassified_path)]
    rows = json.loads((tmp_path / "a.json").read_text())["per_class"]
    dock.show_tab("classes")
    assert np.allclose(
        get_bar_widths(dock), [[100 * row[key] for row in rows] for key in ("iou", "precision", "recall", "f1")]
    )
    dock.open_file(tmp_path / "a.json")
    dock.show_tab("compare")
    assert [series[0] / 100 for series in get_bar_widths(dock)] == pytest.approx(
        [1, results["MEAN_IOU"], results["MEAN_IOU"]]
    )


def test_a_model_shows_its_card_and_features(dock, forest_path):
    dock.open_file(forest_path)
    assert all(text in dock.card.toPlainText() for text in ("Random forest", "Building", "labelled.laz"))
    scope = f"Scored on {dock.run.card.validation['scored_points']:,} labelled points"
    assert scope in dock.card.toPlainText() and "ASPRS" in dock.card.toPlainText()
    dock.show_tab("classes")
    assert scope in dock.hint.text() and "do not hold for the whole tile" in dock.hint.text() and dock.hint.isVisible()
    dock.show_tab("features")
    (importances,) = get_bar_widths(dock)
    assert importances == sorted(importances, reverse=True) and importances[0] == 100 * max(
        dock.run.importances.values()
    )


def test_markup_in_a_name_stays_text(dock, forest_path, tmp_path):
    (tmp_path / "odd.safetensors").write_bytes(forest_path.read_bytes().replace(b"Building", b"<b>x</b>"))
    dock.open_file(tmp_path / "odd.safetensors")
    assert "<b>x</b>" in dock.card.toPlainText()


@pytest.mark.parametrize(("name", "text"), [("a.json", "[1]"), ("a.json", '{"codes": 3}'), ("a.safetensors", "junk")])
def test_invalid_file_shows_warning(dock, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    dock.open_file(tmp_path / name)
    assert name in get_warnings() and dock.run is None


def test_plots_follow_the_theme_and_export_to_png(dock, forest_path, tmp_path):
    def measure_exported_lightness():
        process_events(100)
        dock.export_png(tmp_path / "plot.png")
        return QImage(str(tmp_path / "plot.png")).pixelColor(2, 2).lightnessF()

    dock.open_file(forest_path)
    dock.show_tab("confusion")
    assert measure_exported_lightness() > 0.8
    palette = QgsApplication.palette()
    try:
        QgsApplication.setUITheme("Night Mapping")
        assert measure_exported_lightness() < 0.2
    finally:
        QgsApplication.setUITheme("default")
        QgsApplication.setPalette(palette)
