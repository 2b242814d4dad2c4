"""The hillshade of the ground around the section, north up."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from qgis.PyQt.QtCore import QPointF, QSize, Qt, pyqtSignal
from qgis.PyQt.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF, QWheelEvent
from qgis.PyQt.QtWidgets import QWidget

from ...core.colours import HIGHLIGHT_COLOUR
from ...core.section_geometry import Position, SectionLine, Viewport
from .images import RenderedImage, RenderRequester
from .section_view import BACKGROUND_COLOUR, TEXT_COLOUR

if TYPE_CHECKING:
    from .session import CloudSession

_MIN_SIZE, _DEFAULT_SIZE, _MAX_SIZE = 10.0, 60.0, 300.0  # metres


def paint_section_outline(painter: QPainter, line: SectionLine, viewport: Viewport) -> None:
    """Outline the section. A dot marks its left end, and a tick the direction of view."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(QColor(HIGHLIGHT_COLOUR), 1.2))
    painter.drawPolygon(QPolygonF([QPointF(*viewport.to_pixels(*corner)) for corner in line.get_corners()]))
    start, far_side, ahead = (
        QPointF(*viewport.to_pixels(*line.to_map(*position)))
        for position in ((-line.length / 2, 0), (0, line.width / 2), (0, line.width / 2 + 1))
    )
    painter.drawLine(far_side, far_side + (ahead - far_side) * (10 / ((ahead - far_side).manhattanLength() or 1)))
    painter.setBrush(QColor(HIGHLIGHT_COLOUR))
    painter.drawEllipse(start, 3.0, 3.0)
    painter.restore()


class HillshadeView(QWidget):
    """The wheel zooms. `clicked` carries a position in metres."""

    clicked = pyqtSignal(object)
    image_changed = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self.rendered: RenderedImage | None = None
        self.requester = RenderRequester("render_hillshade", self._get_request_arguments, self._set_image)
        self._line: SectionLine | None = None
        self._centre, self._size = (0.0, 0.0), _DEFAULT_SIZE
        self.setMinimumSize(80, 60)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    @property
    def viewport(self) -> Viewport:
        scale = max(self.width(), self.height()) / self._size
        return Viewport.from_scales(self.width(), self.height(), self._centre, scale, scale)

    def set_session(self, session: CloudSession | None) -> None:
        self.requester.set_session(session)
        self._line = self.rendered = None
        self.update()

    def set_line(self, line: SectionLine, centre: Position) -> None:
        if (line, centre) != (self._line, self._centre):
            self._line, self._centre = line, centre
            self.requester.request_image()
            self.update()

    def _get_request_arguments(self) -> dict[str, Any] | None:
        return {"x": self._centre[0], "y": self._centre[1], "size": self._size} if self._line else None

    def _set_image(self, result: dict[str, Any], _: object) -> None:
        self.rendered = RenderedImage.decode(result)
        self.update()
        self.image_changed.emit()

    def sizeHint(self) -> QSize:
        return QSize(280, 280)

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.fillRect(self.rect(), QColor(BACKGROUND_COLOUR))
        if self.rendered and self._line:
            self.rendered.paint(painter, self.viewport, is_smooth=True)
            paint_section_outline(painter, self._line, self.viewport)
            text = f" {self.width() / self.viewport.matrix[0]:.0f} m "
            area = painter.boundingRect(self.rect(), Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight, text)
            painter.fillRect(area, QColor(BACKGROUND_COLOUR))
            painter.setPen(QColor(TEXT_COLOUR))
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)
        painter.end()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._line and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(self.viewport.from_pixels(event.pos().x(), event.pos().y()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._size = min(max(self._size * 0.8 ** (event.angleDelta().y() / 120), _MIN_SIZE), _MAX_SIZE)
        self.requester.request_image()
        self.update()
