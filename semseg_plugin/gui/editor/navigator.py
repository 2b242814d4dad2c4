"""The position of the section: stepping it across itself or along a line, and centring it on features."""

from __future__ import annotations

import math

from qgis.core import Qgis, QgsGeometry
from qgis.PyQt.QtCore import QObject, pyqtSignal

from ...core.section_geometry import Position, SectionLine

DEFAULT_WIDTH = 2.0  # metres
_DEFAULT_LENGTH, _MAX_FEATURE_LENGTH = 40.0, 200.0
_TANGENT_LENGTH = 1.0


class SectionNavigator(QObject):
    """`line_changed` carries the `fit` of `EditSession.render_section`. Geometries are in the session's metres."""

    line_changed = pyqtSignal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.width = DEFAULT_WIDTH
        self.line: SectionLine | None = None
        self.route: QgsGeometry | None = None
        self.chainage = 0.0
        self._route_angle = -math.pi / 2  # of the section, from the direction of the route

    def clear(self) -> None:
        self.line = self.route = None

    def set_end_points(self, start: Position, end: Position) -> None:
        self.route = None
        self._set_line(SectionLine.from_end_points(start, end, self.width), "all")

    def set_width(self, width: float) -> None:
        self.width = width
        if self.line:
            self._set_line(self.line._replace(width=width), "")

    def move_to(self, position: Position) -> None:
        if self.line:
            self.route = None
            self._set_line(self.line.move_to(position), "all")

    def rotate(self, angle: float) -> None:
        if self.line:
            self._route_angle += angle if self.route else 0
            self._set_line(self.line._replace(angle=self.line.angle + angle), "elevation")

    def step(self, distance: float) -> bool:
        """Move forwards by `distance` metres, along the route if there is one. Return False at an end of the route."""
        if self.route:
            chainage = min(max(self.chainage + distance, 0), self.route.length())
            if chainage == self.chainage:
                return False
            self.move_along_route(chainage, "elevation")
        elif self.line:
            self._set_line(self.line.move_to(self.line.to_map(0, distance)), "elevation")
        return True

    def show_geometry(self, geometry: QgsGeometry) -> None:
        """Start at the beginning of a line, which becomes the route; or cross the middle of any other geometry."""
        if geometry.type() == Qgis.GeometryType.Line and geometry.length() > 0:
            self.route = geometry
            self.move_along_route(0, "all")
            return
        box, centre, self.route = geometry.boundingBox(), get_representative_position(geometry), None
        length = min(max(1.25 * max(box.width(), box.height()), _DEFAULT_LENGTH), _MAX_FEATURE_LENGTH)
        self._set_line(SectionLine(*centre, self.line.angle if self.line else 0, length, self.width), "all")

    def move_along_route(self, chainage: float, fit: str) -> None:
        if route := self.route:
            self.chainage = chainage
            before, centre, after = (
                route.interpolate(min(max(chainage + offset, 0), route.length() * (1 - 1e-12))).asPoint()
                for offset in (-_TANGENT_LENGTH / 2, 0, _TANGENT_LENGTH / 2)
            )
            angle = math.atan2(after.y() - before.y(), after.x() - before.x()) + self._route_angle
            length = self.line.length if self.line else _DEFAULT_LENGTH
            self._set_line(SectionLine(centre.x(), centre.y(), angle, length, self.width), fit)

    def _set_line(self, line: SectionLine, fit: str) -> None:
        self.line = line
        self.line_changed.emit(fit)


def get_representative_position(geometry: QgsGeometry) -> Position:
    point = geometry.pointOnSurface()
    position = geometry.boundingBox().center() if point.isEmpty() else point.asPoint()
    return position.x(), position.y()
