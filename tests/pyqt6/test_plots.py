"""The plots under PyQt6, with the pyqtgraph that Set up installs."""

from functools import partial
from importlib import metadata

import numpy as np
import pytest
from PyQt6.QtCore import QPointF, Qt
from PyQt6.QtGui import QColor, QImage
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QTextBrowser

from semseg_plugin.gui.model_card_view import format_model_card
from semseg_plugin.gui.model_picker import list_bundled_models
from semseg_plugin.gui.plots import charts, pg
from semseg_plugin.gui.plots.canvas import SERIES_COLOURS, PlotCanvas
from semseg_plugin.gui.plots.confusion import draw_confusion
from semseg_plugin.gui.runs import RunHistory
from semseg_plugin.runtime import packages
from semseg_plugin.runtime.job_signals import JobSignals, ToolJob
from semseg_plugin.tools import train_network

CLASS_SCORES = {"iou": 0.8, "precision": 0.9, "recall": 0.85, "f1": 0.87}
SCORES = {
    "mean_iou": 0.8,
    "overall_accuracy": 0.9,
    "kappa": 0.8,
    "codes": [2, 6],
    "names": ["Ground", "Building"],
    "confusion": [[90, 10], [5, 95]],
    "per_class": [{"code": 2, "name": "Ground", **CLASS_SCORES}, {"code": 6, "name": "Building", **CLASS_SCORES}],
}


@pytest.fixture
def history():
    signals, job = JobSignals(), ToolJob(train_network.TOOL, {"output": "model.safetensors"})
    history = RunHistory(signals, None)
    for epoch in (1, 2, 3):
        signals.measured.emit(job, "epoch", {"epoch": epoch, "loss": 1 / epoch, "mean_iou": 0.2 * epoch})
    signals.measured.emit(job, "scores", SCORES)
    signals.measured.emit(job, "importances", {"names": ["height", "planarity"], "values": [0.7, 0.3]})
    return history


def show_canvas(draw):
    canvas = PlotCanvas()
    canvas.resize(520, 420)
    canvas.set_draw_function(draw)
    canvas.show()
    assert QTest.qWaitForWindowExposed(canvas)
    return canvas


def count_pixels(widget, colour):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    return (np.frombuffer(image.constBits().asstring(image.sizeInBytes()), np.uint32) == QColor(colour).rgb()).sum()


def test_the_environment_matches_set_up():
    assert pg.Qt.QT_LIB == "PyQt6" and f"pyqtgraph=={metadata.version('pyqtgraph')}" in packages.PYQTGRAPH.values()


@pytest.mark.parametrize("name", [name for name in vars(charts) if name.startswith("draw_")])
def test_each_chart_is_painted(name, history):
    argument = history.records if name == "draw_comparison" else history.records[0]
    canvas = show_canvas(lambda canvas: getattr(charts, name)(canvas, argument))
    assert count_pixels(canvas, SERIES_COLOURS[0]) > 200


def test_a_cell_of_the_confusion_matrix_is_clicked(history):
    cells = []
    canvas = show_canvas(partial(draw_confusion, run=history.records[0], clicked=lambda *cell: cells.append(cell)))
    canvas.grab()  # lays the plot out
    position = canvas.mapFromScene(canvas.plots[0].vb.mapViewToScene(QPointF(1, 0)))
    QTest.mouseClick(canvas.viewport(), Qt.MouseButton.LeftButton, pos=position)
    assert cells == [(0, 1)]


def test_a_model_card_is_shown(history):
    run, browser = history.open_file(list_bundled_models()[0]), QTextBrowser()
    browser.setHtml(format_model_card(run, run.card))
    assert "Building" in browser.toPlainText()
