"""The images that the worker renders: requesting, decoding and painting them."""

from __future__ import annotations

import base64
import zlib
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from qgis.PyQt.QtCore import QPointF
from qgis.PyQt.QtGui import QColor, QImage, QPainter, QTransform

from ...core.colours import HIGHLIGHT_COLOUR
from ...core.section_geometry import Viewport

if TYPE_CHECKING:
    from .session import CloudSession

_GREY_TABLE = [0, *(0xFF000000 | value * 0x010101 for value in range(1, 256))]


class RenderedImage(NamedTuple):
    image: QImage
    viewport: Viewport

    @classmethod
    def decode(cls, result: Mapping[str, Any], get_colour: Callable[[int], str] | None = None) -> RenderedImage:
        """Decode points, with `get_colour` for their classes, or a hillshade. The background is transparent."""
        viewport, pixels = Viewport(*result["viewport"]), zlib.decompress(base64.b64decode(result["pixels"]))
        image = QImage(pixels, viewport.width, viewport.height, viewport.width, QImage.Format.Format_Indexed8)
        if get_colour:
            colours = [HIGHLIGHT_COLOUR, *map(get_colour, result["codes"])]
            image.setColorTable([0, *(QColor(colour).rgb() for colour in colours)])
        else:
            image.setColorTable(_GREY_TABLE)
        return cls(image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied), viewport)

    def paint(self, painter: QPainter, viewport: Viewport, is_smooth: bool = False) -> None:
        """Paint into `viewport`, which may have moved since the image was rendered."""
        (x, y), (x1, y1), (x2, y2) = (
            viewport.to_pixels(*self.viewport.from_pixels(*pixel)) for pixel in ((0, 0), (1, 0), (0, 1))
        )
        painter.save()
        painter.setTransform(QTransform(*(round(value, 6) for value in (x1 - x, y1 - y, x2 - x, y2 - y, x, y))), True)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, is_smooth)
        painter.drawImage(QPointF(0, 0), self.image)
        painter.restore()


class RenderRequester:
    """Keeps at most one request of `method` pending, so that the worker never renders an outdated view twice.

    `get_arguments` is called when a request is sent, and may return None. `on_result` also gets those arguments.
    """

    def __init__(
        self,
        method: str,
        get_arguments: Callable[[], dict[str, Any] | None],
        on_result: Callable[[dict[str, Any], dict[str, Any]], None],
    ) -> None:
        self._method, self._get_arguments, self._on_result = method, get_arguments, on_result
        self.set_session(None)

    def set_session(self, session: CloudSession | None) -> None:
        self._session, self.is_pending, self.is_outdated = session, False, False

    def request_image(self) -> None:
        self.is_outdated = self.is_pending
        arguments = None if self.is_pending else self._get_arguments()
        if arguments is None or not (self._session and self._session.is_open):
            return
        self.is_pending, session = True, self._session

        def handle_reply(result: Any) -> None:
            if session is self._session:
                self.is_pending = False
                if isinstance(result, dict):
                    self._on_result(result, arguments)
                if self.is_outdated:
                    self.request_image()

        session.client.send_request(self._method, handle_reply, handle_reply, **arguments)
