"""Connects the editor's tool bar, keys and views to the open point cloud."""

from __future__ import annotations

import math
from contextlib import suppress
from functools import partial
from typing import Any

from qgis.core import QgsCsException
from qgis.PyQt.QtCore import QObject
from qgis.utils import iface

from ...core.section_geometry import Position, SectionLine
from .class_list import ClassList
from .hillshade_view import HillshadeView
from .key_bindings import KeyBindings
from .map_view import MapView
from .navigator import SectionNavigator, get_representative_position
from .reference_view import ReferenceView
from .review_list import ReviewItem, ReviewList
from .section_view import SectionView
from .session import CloudSession
from .tool_bar import EditorToolBar

_ROTATION_STEP = math.radians(15)
_MIN_BRUSH_RADIUS, _MAX_BRUSH_RADIUS = 2.0, 200.0  # pixels
_RESIZE_FACTOR = 1.5
_MAX_POINT_SIZE = 8


class EditorController(QObject):
    """`session` is None unless a point cloud is open."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.session: CloudSession | None = None
        self.keys, self.navigator = KeyBindings(self), SectionNavigator(self)
        self.tool_bar, self.class_list = EditorToolBar(self.keys), ClassList()
        self.review = ReviewList(self.tool_bar.review_actions)
        self.section = SectionView(self.class_list.get_colour, is_editable=True)
        self.reference, self.hillshade = ReferenceView(self.section, self.class_list), HillshadeView()
        self.map = MapView(iface.mapCanvas(), self.class_list.get_colour, self)
        self._done_positions: dict[str, Position] = {}
        self._connect_commands()
        self._bind_keys()
        self._connect_views()

    def set_session(self, session: CloudSession | None) -> None:
        self.session, self._done_positions = session, {}
        self.navigator.clear()
        for view in (self.section, self.hillshade, self.map):
            view.set_session(session)
        self._open_reference()
        if session:
            self._send_roles()
            self._show_done_marks()
            self._activate_map_tool(draws_section=True)
        else:
            self.map.canvas.unsetMapTool(self.map.tool)

    def redraw_views(self) -> None:
        for view in (self.section, self.hillshade, self.map):
            view.requester.request_image()

    def _connect_commands(self) -> None:
        commands = self.tool_bar.commands
        functions: dict[str, Any] = {
            "undo": partial(self._send_command, "undo_edit"),
            "redo": partial(self._send_command, "redo_edit"),
            "draw_section": partial(self._activate_map_tool, draws_section=True),
            "select_on_map": partial(self._activate_map_tool, draws_section=False),
            "assign": lambda: self._assign_class(self.class_list.target_code),
            "auto_assign": partial(self._send_command, "clear_selection"),
            "step_back": partial(self._step_section, -1),
            "step_forward": partial(self._step_section, 1),
            "fit": lambda: self.section.set_line(self.navigator.line, "all"),
            "map_hillshade": self._show_map_hillshade,
            "previous_item": partial(self.review.select_adjacent_item, -1),
            "next_item": partial(self.review.select_adjacent_item, 1),
            "mark_done": self.review.mark_done,
            **{name: partial(self._set_selection_tool, name) for name in self.tool_bar.selection_tools},
        }
        for name, function in functions.items():
            commands[name].triggered.connect(lambda _, function=function: function())
        self.tool_bar.width_input.valueChanged.connect(self.navigator.set_width)

    def _bind_keys(self) -> None:
        functions = self.keys.functions
        functions["Esc"] = self._cancel_selection
        for key, sign in (("Left", 1), ("Right", -1)):
            functions[key] = partial(self.navigator.rotate, sign * _ROTATION_STEP)
        for key, sign in (("+", 1), ("=", 1), ("-", -1)):
            functions[key] = partial(self._resize_section, _RESIZE_FACTOR**sign)
        for key, sign in (("]", 1), ("[", -1)):
            functions[key] = partial(self._resize_brush, _RESIZE_FACTOR**sign)
        for key, increment in ((".", 1), (",", -1)):
            functions[key] = partial(self._resize_points, increment)
        for digit in range(10):
            functions[str(digit)] = partial(self._assign_key_class, digit)
            functions[f"Ctrl+{digit}"] = partial(self.class_list.bind_key, digit)
        for widget in (self.section, self.reference, self.hillshade, self.class_list, self.review.view):
            widget.installEventFilter(self.keys)

    def _connect_views(self) -> None:
        self.navigator.line_changed.connect(self._show_line)
        self.section.gestures.finished.connect(self._select_in_section)
        self.section.viewport_changed.connect(self._centre_hillshade)
        self.section.brush_resized.connect(self._resize_brush)
        self.map.gestures.finished.connect(self._handle_map_gesture)
        self.map.tool.deactivated.connect(self._handle_map_tool_deactivated)
        self.hillshade.clicked.connect(self.navigator.move_to)
        self.hillshade.image_changed.connect(self._show_map_hillshade)
        self.class_list.roles_changed.connect(self._send_roles)
        self.review.item_activated.connect(self._show_review_item)
        self.review.changed.connect(self._show_done_marks)
        self.review.reference_selector.layerChanged.connect(self._open_reference)

    def _send_command(self, method: str, **arguments: Any) -> None:
        if self.session:
            self.session.client.send_request(method, **arguments)
            self.redraw_views()

    def _send_roles(self) -> None:
        self._send_command("set_class_roles", **self.class_list.get_roles())

    def _assign_key_class(self, digit: int) -> None:
        self._assign_class(self.class_list.key_codes[digit])

    def _assign_class(self, code: int) -> None:
        self.class_list.set_target_code(code)
        self._send_command("assign_class", code=code)

    def _cancel_selection(self) -> None:
        """Abandon the gesture in progress, or else the selection."""
        trackers = [view.gestures for view in (self.section, self.map) if view.gestures.is_active]
        for tracker in trackers:
            tracker.cancel()
        if not trackers:
            self._send_command("clear_selection")

    def _select_points(self, view: SectionView | MapView, vertices: list[Position], mode: str) -> None:
        if not (self.session and view.viewport):
            return
        gesture = {"tool": view.gestures.tool, "vertices": vertices, "radius": view.gestures.brush_radius}
        line = self.section.line if view is self.section else None
        self.session.client.send_request("select_points", **gesture, viewport=view.viewport, line=line, mode=mode)
        if self.tool_bar.commands["auto_assign"].isChecked():
            self._assign_class(self.class_list.target_code)
        else:
            self.section.requester.request_image()
            self.map.requester.request_image()

    def _select_in_section(self, vertices: list[Position], mode: str) -> None:
        self._select_points(self.section, vertices, mode)

    def _handle_map_gesture(self, vertices: list[Position], mode: str) -> None:
        if self.map.gestures.tool != "section":
            self._select_points(self.map, vertices, mode)
        elif self.map.viewport:
            with suppress(QgsCsException):
                self.navigator.set_end_points(self.map.to_metres(vertices[0]), self.map.to_metres(vertices[-1]))

    def _set_selection_tool(self, tool: str) -> None:
        self.section.gestures.set_tool(tool)
        if self.tool_bar.commands["select_on_map"].isChecked():
            self._activate_map_tool(draws_section=False)

    def _activate_map_tool(self, draws_section: bool) -> None:
        """Above and below have no meaning from the top, so the map then uses the lasso."""
        tool = "lasso" if self.section.gestures.tool in ("above", "below") else self.section.gestures.tool
        self.map.gestures.set_tool("section" if draws_section else tool)
        if self.map.canvas.mapTool() is not self.map.tool:
            self.map.canvas.setMapTool(self.map.tool)
        self.map.canvas.installEventFilter(self.keys)
        self.tool_bar.commands["draw_section"].setChecked(draws_section)
        self.tool_bar.commands["select_on_map"].setChecked(not draws_section)

    def _handle_map_tool_deactivated(self) -> None:
        self.map.canvas.removeEventFilter(self.keys)
        for name in ("draw_section", "select_on_map"):
            self.tool_bar.commands[name].setChecked(False)

    def _resize_brush(self, factor: float) -> None:
        radius = min(max(self.section.gestures.brush_radius * factor, _MIN_BRUSH_RADIUS), _MAX_BRUSH_RADIUS)
        for tracker in (self.section.gestures, self.map.gestures):
            tracker.brush_radius = radius
            tracker.changed.emit()

    def _resize_section(self, factor: float) -> None:
        self.tool_bar.width_input.setValue(self.tool_bar.width_input.value() * factor)

    def _resize_points(self, increment: int) -> None:
        for view in (self.section, self.reference):
            view.point_size = min(max(view.point_size + increment, 1), _MAX_POINT_SIZE)
            view.requester.request_image()

    def _step_section(self, direction: int) -> None:
        """At an end of a line of the review layer, continue on the adjacent line."""
        if self.navigator.step(direction * (self.tool_bar.step_input.value() or self.navigator.width)):
            return
        if self.review.select_adjacent_item(direction, skips_done=False) and direction < 0 and self.navigator.route:
            self.navigator.move_along_route(self.navigator.route.length(), "all")

    def _clear_hidden_selection(self, line: SectionLine) -> None:
        """Clear the selection unless `line` only widens the section: a number key must not change hidden points."""
        previous = self.section.line
        is_widened = previous and line.width > previous.width and line == previous._replace(width=line.width)
        if self.session and not is_widened:
            self.session.client.send_request("clear_selection")
            self.map.requester.request_image()

    def _show_line(self, fit: str) -> None:
        if line := self.navigator.line:
            self._clear_hidden_selection(line)
            self.section.set_line(line, fit)
            self._centre_hillshade(is_fitted=fit == "all")
            self.reference.update_line()
            self.map.line = line
            self.map.repaint_overlay()
            self.map.pan_to_position((line.x, line.y))

    def _centre_hillshade(self, is_fitted: bool = False) -> None:
        if line := self.navigator.line:
            distance = 0 if is_fitted else min(max(self.section.viewport.u, -line.length / 2), line.length / 2)
            self.hillshade.set_line(line, line.to_map(distance, 0))

    def _show_map_hillshade(self) -> None:
        is_shown = self.tool_bar.commands["map_hillshade"].isChecked()
        if is_shown or self.map.hillshade:
            self.map.hillshade = self.hillshade.rendered if is_shown else None
            self.map.repaint_overlay()

    def _show_review_item(self, item: ReviewItem) -> None:
        if self.session and self.review.layer:
            with suppress(QgsCsException):
                self.navigator.show_geometry(self.session.to_metres(item.geometry, self.review.layer.crs()))

    def _show_done_marks(self) -> None:
        items, positions = self.review.model.list_done_items(), self._done_positions
        if self.session and self.review.layer:
            for item in (item for item in items if item.key not in positions):
                with suppress(QgsCsException):
                    geometry = self.session.to_metres(item.geometry, self.review.layer.crs())
                    positions[item.key] = get_representative_position(geometry)
        self.map.done_positions = [positions[item.key] for item in items if item.key in positions]
        self.map.repaint_overlay()

    def _open_reference(self, *_: object) -> None:
        self.reference.set_layer(self.review.reference_selector.currentLayer(), self.session)
