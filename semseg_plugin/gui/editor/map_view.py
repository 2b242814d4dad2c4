"""The editor on the map: a map tool for its gestures, and an overlay of the section, the edits and the selection."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from qgis.core import QgsCsException, QgsGeometry, QgsPointXY
from qgis.gui import QgsMapCanvas, QgsMapCanvasItem, QgsMapMouseEvent, QgsMapTool
from qgis.PyQt.QtCore import QObject, QPointF, Qt
from qgis.PyQt.QtGui import QColor, QPainter, QPen, QPolygonF

from ...core.section_geometry import Position, SectionLine, Viewport
from .gestures import GestureTracker
from .hillshade_view import paint_section_outline
from .images import RenderedImage, RenderRequester
from .session import CloudSession

_POINT_SIZE = 4
_DONE_COLOUR = "#00b050"
_CHECK_MARK = ((-7.0, 0.0), (-2.0, 6.0), (8.0, -8.0))


class GestureMapTool(QgsMapTool):
    def __init__(self, canvas: QgsMapCanvas, gestures: GestureTracker) -> None:
        super().__init__(canvas)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self._gestures = gestures

    def canvasPressEvent(self, event: QgsMapMouseEvent) -> None:
        self._gestures.handle_press(event)

    def canvasDoubleClickEvent(self, event: QgsMapMouseEvent) -> None:
        self._gestures.handle_press(event)

    def canvasMoveEvent(self, event: QgsMapMouseEvent) -> None:
        self._gestures.handle_move(event)

    def canvasReleaseEvent(self, event: QgsMapMouseEvent) -> None:
        self._gestures.handle_release(event)

    def deactivate(self) -> None:
        self._gestures.cancel()
        self._gestures.hide_cursor()
        super().deactivate()


class MapView(QObject):
    """`viewport` maps the session's metres to the canvas. It is None without a session, or where that is undefined."""

    def __init__(self, canvas: QgsMapCanvas, get_colour: Callable[[int], str], parent: QObject) -> None:
        super().__init__(parent)
        self.canvas, self._get_colour = canvas, get_colour
        self.viewport: Viewport | None = None
        self.line: SectionLine | None = None
        self.rendered: RenderedImage | None = None
        self.hillshade: RenderedImage | None = None
        self.done_positions: list[Position] = []
        self.gestures = GestureTracker(self)
        self.tool = GestureMapTool(canvas, self.gestures)
        self.requester = RenderRequester("render_overlay", self._get_request_arguments, self._set_image)
        self._session: CloudSession | None = None
        self._item = _OverlayItem(canvas, self._paint_overlay)
        self.gestures.changed.connect(self.repaint_overlay)
        for signal in (canvas.extentsChanged, canvas.destinationCrsChanged):
            signal.connect(self._update_viewport)

    def set_session(self, session: CloudSession | None) -> None:
        self._session = session
        self.line = self.rendered = self.hillshade = None
        self.done_positions = []
        self.requester.set_session(session)
        self._update_viewport()

    def repaint_overlay(self) -> None:
        self._item.update()

    def to_metres(self, pixel: Position) -> Position:
        """Convert a canvas pixel with the exact transform, of which `viewport` is the linear approximation."""
        point = self.canvas.getCoordinateTransform().toMapCoordinatesF(*pixel)
        if self._session:
            crs = self.canvas.mapSettings().destinationCrs()
            point = self._session.to_metres(QgsGeometry.fromPointXY(point), crs).asPoint()
        return point.x(), point.y()

    def pan_to_position(self, position: Position) -> None:
        """Centre the map on `position`, in metres, unless it is well inside the view."""
        if self._session and self.viewport:
            column, row = self.viewport.to_pixels(*position)
            if not (0.1 < column / self.viewport.width < 0.9 and 0.1 < row / self.viewport.height < 0.9):
                point, crs = QgsGeometry.fromPointXY(QgsPointXY(*position)), self.canvas.mapSettings().destinationCrs()
                self.canvas.setCenter(self._session.from_metres(point, crs).asPoint())
                self.canvas.refresh()

    def remove(self) -> None:
        self.canvas.unsetMapTool(self.tool)
        for signal in (self.canvas.extentsChanged, self.canvas.destinationCrsChanged):
            signal.disconnect(self._update_viewport)
        self.canvas.scene().removeItem(self._item)
        self.tool.deleteLater()

    def _update_viewport(self) -> None:
        self.viewport = self._compute_viewport() if self._session else None
        self._item.updatePosition()
        self.gestures.cancel()
        self.requester.request_image()

    def _compute_viewport(self) -> Viewport | None:
        size, step = self.canvas.mapSettings().outputSize(), 100
        column, row = size.width() / 2, size.height() / 2
        try:
            (x, y), (x1, y1), (x2, y2) = map(
                self.to_metres, ((column, row), (column + step, row), (column, row + step))
            )
        except QgsCsException:
            return None
        a, b, c, d = ((x1 - x) / step, (x2 - x) / step, (y1 - y) / step, (y2 - y) / step)
        determinant = a * d - b * c
        if not abs(determinant) > 0:
            return None
        matrix = (d / determinant, -b / determinant, -c / determinant, a / determinant)
        return Viewport(size.width(), size.height(), x, y, matrix)

    def _get_request_arguments(self) -> dict[str, Any] | None:
        ratio = self.canvas.devicePixelRatioF()
        point_size = round(_POINT_SIZE * ratio)
        return {"viewport": self.viewport.resample(ratio), "point_size": point_size} if self.viewport else None

    def _set_image(self, result: dict[str, Any], _: object) -> None:
        self.rendered = RenderedImage.decode(result, self._get_colour) if result["codes"] else None
        self.repaint_overlay()

    def _paint_overlay(self, painter: QPainter) -> None:
        if not self.viewport:
            return
        if self.hillshade:
            self.hillshade.paint(painter, self.viewport, is_smooth=True)
        if self.rendered:
            self.rendered.paint(painter, self.viewport)
        if self.line:
            paint_section_outline(painter, self.line, self.viewport)
        self.gestures.paint(painter)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for position in self.done_positions:
            column, row = self.viewport.to_pixels(*position)
            if 0 <= column < self.viewport.width and 0 <= row < self.viewport.height:
                for colour, width in (("white", 6), (_DONE_COLOUR, 3)):
                    painter.setPen(QPen(QColor(colour), width))
                    painter.drawPolyline(QPolygonF([QPointF(column + x, row + y) for x, y in _CHECK_MARK]))


class _OverlayItem(QgsMapCanvasItem):
    """Covers the canvas, and is painted in its pixels."""

    def __init__(self, canvas: QgsMapCanvas, paint: Callable[[QPainter], None]) -> None:
        super().__init__(canvas)
        self._canvas, self._paint = canvas, paint
        self.setZValue(100)

    def updatePosition(self) -> None:
        self.prepareGeometryChange()
        self.update()

    def boundingRect(self) -> Any:
        return self._canvas.sceneRect()

    def paint(self, painter: QPainter, *_: object) -> None:
        self._paint(painter)
