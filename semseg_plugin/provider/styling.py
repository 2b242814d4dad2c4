"""Layer styles: point clouds by class, and polygons by rank."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar

from qgis.core import (
    Qgis,
    QgsFillSymbol,
    QgsMapLayer,
    QgsPalLayerSettings,
    QgsPointCloudCategory,
    QgsPointCloudClassifiedRenderer,
    QgsPointCloudLayer,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingLayerPostProcessorInterface,
    QgsTextFormat,
    QgsVectorLayer,
    QgsVectorLayerSimpleLabeling,
)
from qgis.PyQt.QtGui import QColor

from ..core.colours import HIGHLIGHT_COLOUR
from ..runtime.translation import translate

Legend = list[dict[str, Any]]  # the code, name and colour of each class


def apply_legend(layer: QgsPointCloudLayer, legend: Legend | None) -> None:
    if legend:
        categories = [
            QgsPointCloudCategory(entry["code"], QColor(entry["colour"]), translate(entry["name"])) for entry in legend
        ]
        renderer = QgsPointCloudClassifiedRenderer("Classification", categories)
        renderer.setDrawOrder2d(Qgis.PointCloudDrawOrder.BottomToTop)  # otherwise ground points show through trees
        layer.setRenderer(renderer)
    layer.triggerRepaint()


def apply_rank_style(layer: QgsVectorLayer) -> None:
    """Outline polygons that have a rank, so that the points under them stay visible, and number them."""
    if layer.fields().indexOf("rank") < 0:
        return
    outline = {"style": "no", "outline_color": HIGHLIGHT_COLOUR, "outline_width": "0.6"}
    layer.renderer().setSymbol(QgsFillSymbol.createSimple(outline))
    labels, text = QgsPalLayerSettings(), QgsTextFormat()
    text.setSize(12)
    text.buffer().setEnabled(True)
    labels.setFormat(text)
    labels.fieldName = "rank"
    layer.setLabeling(QgsVectorLayerSimpleLabeling(labels))
    layer.setLabelsEnabled(True)
    layer.triggerRepaint()


class StylePostProcessor(QgsProcessingLayerPostProcessorInterface):
    """Applies a style once Processing has loaded the layer."""

    # Without a Python reference, the Python wrapper is garbage-collected and the post-processor does nothing.
    _pending_instances: ClassVar[set[StylePostProcessor]] = set()

    def __init__(self, apply: Callable[[QgsMapLayer], None]) -> None:
        super().__init__()
        self._apply = apply
        self._pending_instances.add(self)

    def postProcessLayer(self, layer: QgsMapLayer, context: QgsProcessingContext, _: QgsProcessingFeedback) -> None:
        self._apply(layer)
        self._pending_instances.discard(self)
