"""Screenshots of every dialog and plot, and the one in the README. It runs inside QGIS, on a labelled cloud."""

from __future__ import annotations

import shutil
import sys
from pathlib import Path

from qgis import processing
from qgis.core import QgsApplication, QgsPointCloudLayer, QgsProcessingOutputLayerDefinition, QgsProject, QgsRectangle
from qgis.PyQt.QtWidgets import QDockWidget
from qgis.utils import iface, plugins

from .demo import arrange_layers, get_product_outputs
from .editor_automation import draw_section, wait_for_editor
from .gui_automation import process_events, wait_for_tasks, wait_until
from .package import PACKAGE_NAME


def capture_editor(path: Path) -> None:
    """Capture a section across the middle of the only point cloud layer."""
    wait_for_tasks()
    (layer,) = (layer for layer in QgsProject.instance().mapLayers().values() if isinstance(layer, QgsPointCloudLayer))
    dock, canvas, centre = (
        plugins[PACKAGE_NAME].desktop.editor.show_dock(layer),
        iface.mapCanvas(),
        layer.extent().center(),
    )
    wait_for_editor(dock)
    canvas.setExtent(QgsRectangle.fromCenterAndSize(centre, 140, 80))
    canvas.refresh()
    draw_section(dock, (centre.x() - 40, centre.y()), (centre.x() + 40, centre.y()))
    iface.messageBar().clearWidgets()
    process_events(1000)
    wait_until(lambda: not canvas.isDrawing())
    iface.mainWindow().grab().save(str(path))


def main(input_path: Path, output_directory: Path) -> None:
    output_directory.mkdir(parents=True, exist_ok=True)
    window, desktop = iface.mainWindow(), plugins[PACKAGE_NAME].desktop
    window.resize(1380, 860)
    window.findChild(QDockWidget, "Browser").hide()
    desktop.show_dock()

    def capture_tabs(*tabs: str) -> None:
        for tab in tabs:
            desktop.dock.show_tab(tab)
            process_events(300)
            desktop.dock.grab().save(str(output_directory / f"plot-{tab}.png"))

    cloud, result = (
        shutil.copyfile(input_path, output_directory / input_path.name).as_posix(),
        str(output_directory / "classified.laz"),
    )
    output = QgsProcessingOutputLayerDefinition(result, QgsProject.instance())
    products = get_product_outputs(output_directory, QgsProject.instance())
    processing.runAndLoadResults("semseg:classifytile", {"INPUT": cloud, "CHANGE": "all", "OUTPUT": output, **products})
    wait_for_tasks()
    arrange_layers(QgsProject.instance())
    training_options = {"MERGE": "3,4=5", "OUTPUT": "TEMPORARY_OUTPUT"}
    processing.run("semseg:trainnetwork", {"INPUT": [cloud], "MINUTES": 0.3, **training_options})
    capture_tabs("training")
    processing.run("semseg:trainforest", {"INPUT": [cloud], "TREES": 10, "SAMPLES": 50_000, **training_options})
    capture_tabs("features", "model")
    processing.run("semseg:evaluate", {"INPUT": result, "REFERENCE": cloud, "MERGE": "3,4=5"})
    capture_tabs("confusion", "classes", "compare")

    desktop.dock.hide()
    capture_editor(output_directory / "screenshot.png")

    for algorithm in QgsApplication.processingRegistry().providerById("semseg").algorithms():
        dialog = processing.createAlgorithmDialog(algorithm.id())
        dialog.show()
        process_events(200)
        dialog.grab().save(str(output_directory / f"dialog-{algorithm.name()}.png"))
        dialog.close()


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
