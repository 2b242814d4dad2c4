"""The section of a second point cloud, for comparison. It pans and zooms with the edited one."""

from __future__ import annotations

from qgis.core import QgsGeometry, QgsPointCloudLayer, QgsPointXY

from ...core.errors import SemsegError
from ...core.section_geometry import SectionLine
from ..background_tasks import show_error
from .class_list import ClassList
from .section_view import SectionView
from .session import CloudSession


class ReferenceView(SectionView):
    def __init__(self, main_view: SectionView, class_list: ClassList) -> None:
        super().__init__(class_list.get_colour, is_editable=False)
        self._main_view, self._class_list = main_view, class_list
        self._session: CloudSession | None = None
        self._main_session: CloudSession | None = None
        main_view.viewport_changed.connect(self._copy_viewport)
        self.viewport_changed.connect(self._share_viewport)
        class_list.roles_changed.connect(self._send_roles)
        self.hide()

    def set_layer(self, layer: QgsPointCloudLayer | None, main_session: CloudSession | None) -> None:
        if self._session:
            self._session.close()
            self._session.deleteLater()
        self._session, self._main_session = None, main_session
        if layer and main_session:
            try:
                self._session, self._crs, self.caption = CloudSession(layer, None, self), layer.crs(), layer.name()
                self._session.opened.connect(self._send_roles)
                self._session.ended.connect(self.hide)
            except SemsegError as error:
                show_error(error)
        self.set_session(self._session)
        self.setVisible(self._session is not None)

    def update_line(self) -> None:
        """Follow the main view. The two clouds may have different coordinate systems."""
        line = self._main_view.line
        if line and self._main_session and self._session and self._session.is_open:
            ends = QgsGeometry.fromPolylineXY([QgsPointXY(*line.to_map(side * line.length / 2, 0)) for side in (-1, 1)])
            start, end = self._session.to_metres(
                self._main_session.from_metres(ends, self._crs), self._crs
            ).asPolyline()
            self._copy_viewport()
            self.set_line(SectionLine.from_end_points((start.x(), start.y()), (end.x(), end.y()), line.width))

    def _send_roles(self) -> None:
        if self._session and self._session.is_open:
            self._session.client.send_request("set_class_roles", **self._class_list.get_roles())
            self.update_line()

    def _copy_viewport(self) -> None:
        self.blockSignals(True)
        self.set_viewport(self._main_view.viewport)
        self.blockSignals(False)

    def _share_viewport(self) -> None:
        self._main_view.set_viewport(self.viewport)
