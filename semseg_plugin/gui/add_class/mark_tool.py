"""The map tool that marks examples, and the marks and the preview on the map."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from qgis.core import Qgis, QgsGeometry, QgsPointCloudLayer, QgsPointXY
from qgis.gui import QgsMapCanvas, QgsMapMouseEvent, QgsMapTool, QgsRubberBand
from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtGui import QColor, QKeyEvent

from ...core.colours import HIGHLIGHT_COLOUR
from ...provider.layers import format_geojson_crs

EXAMPLE_COLOUR, COUNTEREXAMPLE_COLOUR = "#00e5ff", "#000000"
_MAX_CLICK_PIXELS = 6  # a longer drag is an outline
_REMOVAL_PIXELS = 12


@dataclass(frozen=True)
class Mark:
    """A point or a polygon in the coordinates of the point cloud."""

    geometry: QgsGeometry
    is_example: bool


def to_geojson(geometries: Iterable[QgsGeometry], layer: QgsPointCloudLayer) -> dict[str, Any] | None:
    features = [{"type": "Feature", "properties": {}, "geometry": json.loads(entry.asJson())} for entry in geometries]
    crs = format_geojson_crs(layer.crs())
    return {"type": "FeatureCollection", "crs": crs, "features": features} if features else None


class MarkTool(QgsMapTool):
    """A click gives a point, and a drag an outline. A right click requests the removal of the mark there."""

    drawn = pyqtSignal(QgsGeometry)  # in the CRS of the map
    removal_requested = pyqtSignal(QgsGeometry)  # the area around the click

    def __init__(self, canvas: QgsMapCanvas) -> None:
        super().__init__(canvas)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self._vertices: list[QgsPointXY] = []
        self._band = _create_band(canvas, Qgis.GeometryType.Line, EXAMPLE_COLOUR)

    def canvasPressEvent(self, event: QgsMapMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._vertices = [event.mapPoint()]

    def canvasMoveEvent(self, event: QgsMapMouseEvent) -> None:
        if self._vertices:
            self._vertices.append(event.mapPoint())
            self._band.setToGeometry(QgsGeometry.fromPolylineXY(self._vertices))

    def canvasReleaseEvent(self, event: QgsMapMouseEvent) -> None:
        vertices, pixel_size = self._vertices, self.canvas().mapUnitsPerPixel()
        self._discard_outline()
        if event.button() == Qt.MouseButton.RightButton:
            self.removal_requested.emit(
                QgsGeometry.fromPointXY(event.mapPoint()).buffer(_REMOVAL_PIXELS * pixel_size, 4)
            )
        elif vertices and max(map(vertices[0].distance, vertices)) <= _MAX_CLICK_PIXELS * pixel_size:
            self.drawn.emit(QgsGeometry.fromPointXY(vertices[0]))
        elif vertices:
            outline = QgsGeometry.fromPolygonXY([vertices]).makeValid(Qgis.MakeValidMethod.Structure)
            stroke = QgsGeometry.fromPolylineXY(vertices).buffer(_MAX_CLICK_PIXELS / 2 * pixel_size, 2)
            # A stroke along a fence encloses nothing.
            self.drawn.emit(outline if outline.area() > stroke.area() / 2 else stroke)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._discard_outline()

    def deactivate(self) -> None:
        self._discard_outline()
        super().deactivate()

    def remove(self) -> None:
        self.canvas().unsetMapTool(self)
        self.canvas().scene().removeItem(self._band)
        self.deleteLater()

    def _discard_outline(self) -> None:
        self._vertices = []
        self._band.reset(Qgis.GeometryType.Line)


class MarkOverlay:
    """Draws the prediction, the points that the examples select, and the marks."""

    def __init__(self, canvas: QgsMapCanvas) -> None:
        self._canvas, polygon, point = canvas, Qgis.GeometryType.Polygon, Qgis.GeometryType.Point
        self.predicted = _create_band(canvas, polygon, HIGHLIGHT_COLOUR, fill_alpha=170, width=1)
        self.selected = _create_band(canvas, polygon, EXAMPLE_COLOUR, fill_alpha=170, width=1)
        self._mark_bands = {
            (is_example, geometry_type): _create_band(canvas, geometry_type, colour)
            for is_example, colour in ((True, EXAMPLE_COLOUR), (False, COUNTEREXAMPLE_COLOUR))
            for geometry_type in (polygon, point)
        }
        for is_example, icon in ((True, QgsRubberBand.IconType.ICON_CIRCLE), (False, QgsRubberBand.IconType.ICON_X)):
            self._mark_bands[is_example, point].setIcon(icon)
            self._mark_bands[is_example, point].setIconSize(11)
        for (is_example, _), band in self._mark_bands.items():
            band.setSecondaryStrokeColor(QColor("black" if is_example else "white"))

    def show_marks(self, marks: Sequence[Mark], layer: QgsPointCloudLayer | None) -> None:
        for key, band in self._mark_bands.items():
            geometries = [mark.geometry for mark in marks if (mark.is_example, mark.geometry.type()) == key]
            _set_geometries(band, key[1], geometries, layer)

    def show_preview(self, predicted: Sequence[str], selected: Sequence[str], layer: QgsPointCloudLayer | None) -> None:
        """The polygons are WKT."""
        for band, texts in ((self.predicted, predicted), (self.selected, selected)):
            _set_geometries(band, Qgis.GeometryType.Polygon, list(map(QgsGeometry.fromWkt, texts)), layer)

    def remove(self) -> None:
        for band in (self.predicted, self.selected, *self._mark_bands.values()):
            self._canvas.scene().removeItem(band)


def _create_band(
    canvas: QgsMapCanvas, geometry_type: Qgis.GeometryType, colour: str, fill_alpha: int = 0, width: int = 2
) -> QgsRubberBand:
    band, fill = QgsRubberBand(canvas, geometry_type), QColor(colour)
    fill.setAlpha(fill_alpha)
    band.setStrokeColor(QColor(colour))
    band.setFillColor(fill)
    band.setWidth(width)
    return band


def _set_geometries(
    band: QgsRubberBand,
    geometry_type: Qgis.GeometryType,
    geometries: Sequence[QgsGeometry],
    layer: QgsPointCloudLayer | None,
) -> None:
    band.reset(geometry_type)
    if geometries and layer:
        band.setToGeometry(QgsGeometry.collectGeometry(geometries), layer.crs())
