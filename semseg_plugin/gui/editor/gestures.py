"""The mouse gestures of the selection tools, shared by the section and the map."""

from __future__ import annotations

from qgis.PyQt.QtCore import QObject, QPointF, Qt, pyqtSignal
from qgis.PyQt.QtGui import QColor, QMouseEvent, QPainter, QPen, QPolygonF

from ...core.colours import HIGHLIGHT_COLOUR

LINE_TOOLS = ("above", "below", "section")
_MIN_DRAG_DISTANCE = 5  # pixels


class GestureTracker(QObject):
    """`tool` is "brush", "lasso", "object" or one of `LINE_TOOLS`.

    A line or a lasso is dragged, or clicked vertex by vertex; a right click ends it. `finished` carries the vertices in
    pixels, and the mode of `EditSession.select_points`: Shift adds, and Ctrl removes. The brush adds by default.
    """

    changed = pyqtSignal()
    finished = pyqtSignal(list, str)

    def __init__(self, parent: QObject | None) -> None:
        super().__init__(parent)
        self.tool, self.brush_radius = "brush", 14.0
        self._vertices: list[QPointF] = []
        self._cursor: QPointF | None = None
        self._is_dragging = self._is_pressed = False

    @property
    def is_active(self) -> bool:
        return bool(self._vertices)

    def set_tool(self, tool: str) -> None:
        self.tool = tool
        self.cancel()

    def cancel(self) -> None:
        self._vertices, self._is_dragging, self._is_pressed = [], False, False
        self.changed.emit()

    def hide_cursor(self) -> None:
        self._cursor = None
        self.changed.emit()

    def handle_press(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._vertices.append(QPointF(event.pos()))
            self._is_pressed = True
            self.changed.emit()

    def handle_move(self, event: QMouseEvent) -> None:
        self._cursor = QPointF(event.pos())
        if self._is_pressed:
            self._is_dragging |= (self._cursor - self._vertices[-1]).manhattanLength() >= _MIN_DRAG_DISTANCE
            if self.tool == "brush" or (self.tool == "lasso" and self._is_dragging):
                self._vertices.append(self._cursor)
        self.changed.emit()

    def handle_release(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton and self._vertices:
            self._finish(event)
        elif event.button() == Qt.MouseButton.LeftButton and self._is_pressed:
            self._is_pressed = False
            if self._is_dragging:
                self._vertices.append(QPointF(event.pos()))
            is_complete_line = self.tool in LINE_TOOLS and len(self._vertices) > 1
            if self._is_dragging or is_complete_line or self.tool in ("brush", "object"):
                self._finish(event)

    def paint(self, painter: QPainter) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        fill = QColor(HIGHLIGHT_COLOUR)
        fill.setAlpha(50)
        vertices = [*self._vertices, *([self._cursor] if self._vertices and self._cursor is not None else [])]
        if self.tool == "brush" and vertices:
            pen = QPen(fill, 2 * self.brush_radius)
            pen.setCapStyle(Qt.PenCapStyle.RoundCap)
            pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            painter.setPen(pen)
            painter.drawPolyline(QPolygonF(vertices))
        painter.setPen(QPen(QColor(HIGHLIGHT_COLOUR), 1.5))
        if self.tool == "brush" and self._cursor is not None:
            painter.drawEllipse(self._cursor, self.brush_radius, self.brush_radius)
        elif self.tool != "object" and len(vertices) > 1:
            if self.tool in ("above", "below"):
                row = -1e4 if self.tool == "above" else 1e4
                vertices += [QPointF(vertices[-1].x(), row), QPointF(vertices[0].x(), row)]
            painter.setBrush(fill)
            painter.drawPolygon(QPolygonF(vertices))
        painter.restore()

    def _finish(self, event: QMouseEvent) -> None:
        vertices, modifiers = [(vertex.x(), vertex.y()) for vertex in self._vertices], event.modifiers()
        self.cancel()
        if len(set(vertices)) >= (2 if self.tool in LINE_TOOLS else 3 if self.tool == "lasso" else 1):
            is_addition = modifiers & Qt.KeyboardModifier.ShiftModifier or self.tool == "brush"
            is_removal = modifiers & Qt.KeyboardModifier.ControlModifier
            self.finished.emit(vertices, "remove" if is_removal else "add" if is_addition else "replace")
