"""The main job through Processing. It runs inside the desktop; its arguments are a directory and an optional cloud."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import laspy
import numpy as np
from qgis import processing
from qgis.core import (
    Qgis,
    QgsApplication,
    QgsPointCloudLayer,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingOutputLayerDefinition,
    QgsProject,
    QgsReferencedRectangle,
)
from qgis.utils import iface

from .gui_automation import wait_for_tasks

_PRODUCT_FILES = {"DTM": "dtm.tif", "BUILDINGS": "buildings.gpkg", "TREES": "trees.gpkg", "WATER": "water.gpkg"}
_LAYER_ORDER = (Qgis.LayerType.PointCloud, Qgis.LayerType.Vector, Qgis.LayerType.Raster)


class TerminalFeedback(QgsProcessingFeedback):
    def pushInfo(self, text: str) -> None:
        if not text.startswith("Results:"):
            print(f"  {text}", flush=True)

    def pushWarning(self, text: str) -> None:
        self.pushInfo(text)


def run_algorithm(name: str, **parameters: Any) -> dict[str, Any]:
    print(QgsApplication.processingRegistry().algorithmById(f"semseg:{name}").displayName(), flush=True)
    is_loaded = isinstance(parameters.get("OUTPUT"), QgsProcessingOutputLayerDefinition)
    return (processing.runAndLoadResults if is_loaded else processing.run)(
        f"semseg:{name}", parameters, feedback=TerminalFeedback()
    )


def has_labels(cloud: str) -> bool:
    with laspy.open(cloud) as reader:
        return any(np.isin(points.classification, (2, 5, 6)).any() for points in reader.chunk_iterator(1_000_000))


def get_product_outputs(directory: Path, project: QgsProject) -> dict[str, QgsProcessingOutputLayerDefinition]:
    return {
        name: QgsProcessingOutputLayerDefinition(str(directory / file_name), project)
        for name, file_name in _PRODUCT_FILES.items()
    }


def arrange_layers(project: QgsProject) -> QgsPointCloudLayer:
    """Stack the cloud above the vectors and the hillshade, make it translucent so that they show, and return it."""
    root = project.layerTreeRoot()
    layers = sorted(root.layerOrder(), key=lambda layer: _LAYER_ORDER.index(layer.type()))
    root.setCustomLayerOrder(layers)
    root.setHasCustomLayerOrder(True)
    layers[0].setOpacity(0.3)
    return layers[0]


def main(directory: Path, cloud: Path | None = None) -> None:
    print("The first run compiles the engine, which takes about a minute.")
    project = QgsProject.instance()
    source = reference = (
        str(cloud) if cloud else run_algorithm("createsample", OUTPUT=str(directory / "sample.laz"))["OUTPUT"]
    )
    classified = str(directory / "classified.laz")
    output = QgsProcessingOutputLayerDefinition(classified, project)
    products = get_product_outputs(directory, project)
    run_algorithm("classifytile", INPUT=source, CHANGE="all", OUTPUT=output, **products)
    if not (Path(source).suffix.lower() in (".las", ".laz") and has_labels(source)):
        print("There are no labels to score against, so the report shows where the bundled forest disagrees.")
        reference = str(directory / "forest.laz")
        run_algorithm("classifyforest", INPUT=source, CHANGE="all", OUTPUT=reference)
    run_algorithm(
        "evaluate", INPUT=classified, REFERENCE=reference, MERGE="3,4=5", REPORT=str(directory / "report.html")
    )
    wait_for_tasks()
    layer = arrange_layers(project)
    project.setCrs(layer.crs())
    project.viewSettings().setDefaultViewExtent(QgsReferencedRectangle(layer.extent(), layer.crs()))
    iface.mapCanvas().setExtent(layer.extent())
    project.write(str(directory / "demo.qgz"))
    print(
        f"In {directory}: classified.laz, {', '.join(_PRODUCT_FILES.values())}, report.html and the project demo.qgz."
    )


if __name__ == "__main__":
    try:
        main(*map(Path, sys.argv[1:]))
    except QgsProcessingException as error:
        sys.exit(str(error))
