"""The section: an image from the worker, with axes, panning, zooming and the selection gestures."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from qgis.PyQt.QtCore import QEvent, QLineF, QPoint, QPointF, Qt, pyqtSignal
from qgis.PyQt.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from qgis.PyQt.QtWidgets import QWidget

from ...core.section_geometry import SectionLine, Viewport
from .gestures import GestureTracker
from .images import RenderedImage, RenderRequester

if TYPE_CHECKING:
    from .session import CloudSession

BACKGROUND_COLOUR, TEXT_COLOUR, _GRID_COLOUR = "#16181c", "#b4bac2", "#2a2e35"
_MIN_GRID_SPACING = 50  # pixels
_MIN_SCALE, _MAX_SCALE = 1e-3, 1e4  # pixels per metre
_ZOOM_FACTOR = 1.25  # per step of the wheel


class SectionView(QWidget):
    """The wheel zooms, and with Shift exaggerates the elevations. The middle or the right button pans."""

    viewport_changed = pyqtSignal()
    brush_resized = pyqtSignal(float)  # with a factor

    def __init__(self, get_colour: Callable[[int], str], is_editable: bool) -> None:
        super().__init__()
        self.line: SectionLine | None = None
        self.viewport = Viewport.from_scales(1, 1, (0, 0), 10, 10)
        self.rendered: RenderedImage | None = None
        self.caption = self.placeholder = ""
        self.point_size = 3
        self.gestures = GestureTracker(self)
        self.gestures.changed.connect(self.update)
        self.requester = RenderRequester("render_section", self._get_request_arguments, self._set_image)
        self._get_colour, self._is_editable, self._fit = get_colour, is_editable, ""
        self._pan_position: QPoint | None = None
        self._has_points = False
        self.setMinimumSize(160, 60)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setCursor(Qt.CursorShape.CrossCursor)

    def set_session(self, session: CloudSession | None) -> None:
        self.requester.set_session(session)
        self.set_line(None)

    def set_line(self, line: SectionLine | None, fit: str = "") -> None:
        """`fit` is that of `EditSession.render_section`."""
        self.line, self._fit = line, "all" if self._fit == "all" else fit
        self.rendered = self.rendered if line else None
        self.gestures.cancel()
        self.requester.request_image()

    def set_viewport(self, viewport: Viewport) -> None:
        viewport = viewport._replace(width=self.width(), height=self.height())
        if viewport != self.viewport:
            self.viewport, self._fit = viewport, ""
            self.requester.request_image()
            self.update()
            self.viewport_changed.emit()

    def _get_request_arguments(self) -> dict[str, Any] | None:
        ratio = self.devicePixelRatioF()
        arguments = {"line": self.line, "fit": self._fit, "point_size": max(round(self.point_size * ratio), 1)}
        return {**arguments, "viewport": self.viewport.resample(ratio)} if self.line else None

    def _set_image(self, result: dict[str, Any], arguments: dict[str, Any]) -> None:
        self.rendered = RenderedImage.decode(result, self._get_colour) if self.line else None
        if self.rendered and self._fit and arguments["fit"]:
            viewport = self.rendered.viewport.resample(1 / self.devicePixelRatioF())
            self.viewport = viewport._replace(width=self.width(), height=self.height())
            self._fit = self._fit if self.requester.is_outdated else ""
            self.viewport_changed.emit()
        self._has_points = bool(result["codes"])
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.viewport = self.viewport._replace(width=self.width(), height=self.height())
        self.requester.request_image()

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.fillRect(self.rect(), QColor(BACKGROUND_COLOUR))
        if self.rendered:
            self._paint_grid(painter)
            self.rendered.paint(painter, self.viewport)
            self.gestures.paint(painter)
        painter.setPen(QColor(TEXT_COLOUR))
        text_area, flags = self.rect().adjusted(6, 4, -6, -4), Qt.AlignmentFlag
        exaggeration = -self.viewport.matrix[3] / self.viewport.matrix[0]
        exaggeration_text = "" if math.isclose(exaggeration, 1) else f"Z \N{MULTIPLICATION SIGN} {exaggeration:.3g}"
        painter.drawText(text_area, flags.AlignTop | flags.AlignRight, f"{exaggeration_text}  {self.caption}")
        if not (self.rendered and self._has_points):
            painter.drawText(text_area, flags.AlignCenter, self.placeholder)
        painter.end()

    def _paint_grid(self, painter: QPainter) -> None:
        """Label the distance from the start of the line, and the elevation, in metres."""
        viewport, half_length = self.viewport, self.line.length / 2 if self.line else 0
        (left, top), (right, bottom) = viewport.from_pixels(0, 0), viewport.from_pixels(self.width(), self.height())
        ticks = []
        for distance in _list_ticks(left + half_length, right + half_length, viewport.matrix[0] / 1.6):
            column = viewport.to_pixels(distance - half_length, 0)[0]
            ticks.append((QLineF(column, self.height(), column, 0), distance))
        for elevation in _list_ticks(bottom, top, -viewport.matrix[3]):
            row = viewport.to_pixels(0, elevation)[1]
            ticks.append((QLineF(0, row, self.width(), row), elevation))
        painter.setPen(QColor(_GRID_COLOUR))
        for line, _ in ticks:
            painter.drawLine(line)
        painter.setPen(QColor(TEXT_COLOUR))
        for line, metres in ticks:
            if line.x1() > 60 or line.y1() < self.height() - 20:  # the labels of the two axes would overlap
                painter.drawText(line.p1() + QPointF(3, -3), f"{round(metres, 3):.8g} m")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_right_drag = event.button() == Qt.MouseButton.RightButton and not self.gestures.is_active
        if event.button() == Qt.MouseButton.MiddleButton or is_right_drag:
            self._pan_position = event.pos()
        elif self._is_editable and self.rendered:
            self.gestures.handle_press(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pan_position is not None:
            shift, self._pan_position = event.pos() - self._pan_position, event.pos()
            u, v = self.viewport.from_pixels(self.width() / 2 - shift.x(), self.height() / 2 - shift.y())
            self.gestures.cancel()
            self.set_viewport(self.viewport._replace(u=u, v=v))
        elif self._is_editable:
            self.gestures.handle_move(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._pan_position = None
        self.gestures.handle_release(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        factor = _ZOOM_FACTOR ** ((event.angleDelta().y() or event.angleDelta().x()) / 120)
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.brush_resized.emit(factor)
            return
        u_factor = 1.0 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else factor
        viewport = self.viewport.zoom_at((event.position().x(), event.position().y()), u_factor, factor)
        if all(_MIN_SCALE < abs(scale) < _MAX_SCALE for scale in viewport.matrix[::3]):
            self.gestures.cancel()
            self.set_viewport(viewport)

    def enterEvent(self, event: QEvent) -> None:
        if self.isActiveWindow():
            self.setFocus()  # the keys work without a click, which would select points

    def leaveEvent(self, event: QEvent) -> None:
        self.gestures.hide_cursor()


def _list_ticks(minimum: float, maximum: float, pixels_per_metre: float) -> list[float]:
    min_spacing = _MIN_GRID_SPACING / pixels_per_metre
    magnitude = 10 ** math.floor(math.log10(min_spacing))
    spacing = next(factor * magnitude for factor in (1, 2, 5, 10) if factor * magnitude >= min_spacing)
    return [index * spacing for index in range(math.ceil(minimum / spacing), math.floor(maximum / spacing) + 1)]
