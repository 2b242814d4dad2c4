"""The plot canvas, in the colours of the QGIS theme."""

from __future__ import annotations

import html
from collections.abc import Callable, Sequence
from typing import Any

from qgis.PyQt.QtCore import QEvent, QTimer
from qgis.PyQt.QtGui import QColor, QPalette, QTransform
from qgis.PyQt.QtWidgets import QApplication, QGraphicsSimpleTextItem

from . import pg

# The Okabe-Ito palette: colour-blind safe on light and dark backgrounds.
SERIES_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
_MAX_NAME_LENGTH = 24


class PlotCanvas(pg.GraphicsLayoutWidget):
    def __init__(self) -> None:
        super().__init__()
        self.plots: list[Any] = []
        self._draw: Callable[[PlotCanvas], None] = lambda canvas: None
        self._restyle_timer = QTimer(self, singleShot=True)
        self._restyle_timer.timeout.connect(self.redraw)
        self.setAntialiasing(True)

    def set_draw_function(self, draw: Callable[[PlotCanvas], None]) -> None:
        """Call `draw` on the empty canvas now, and again when the theme changes."""
        self._draw = draw
        self.redraw()

    def redraw(self) -> None:
        self.background_colour = QApplication.palette().color(QPalette.ColorRole.Base)
        self.text_colour = QColor(
            "#202020" if self.background_colour.lightnessF() > 0.5 else "#e8e8e8"
        )  # a theme may not set its own
        self.setBackground(self.background_colour)
        for plot in self.plots:
            plot.clear()
            plot.deleteLater()
        self.clear()
        self.plots = []
        self._draw(self)

    def changeEvent(self, event: QEvent) -> None:
        """A theme sets its style sheet first, and its palette a moment later."""
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange) and "_restyle_timer" in vars(self):
            self._restyle_timer.start()
        super().changeEvent(event)

    def add_heading(self, text: str) -> None:
        label = self.addLabel(html.escape(text), color=self.text_colour)
        label.setMinimumWidth(1)
        self.nextRow()

    def add_legend(self, entries: Sequence[tuple[str, str]], per_line: int = 4) -> None:
        """Add a legend of names and colours in separate rows, so that it covers no data."""
        labels = [
            f'<span style="color:{colour}">■</span>&nbsp;{html.escape(truncate_label(name))}'
            for name, colour in entries
        ]
        for start in range(0, len(labels), per_line):
            self.addLabel("&nbsp; &nbsp;".join(labels[start : start + per_line]), color=self.text_colour)
            self.nextRow()

    def add_plot(self, x: str = "", y: str = "", movable: bool = False) -> Any:
        plot = self.addPlot(enableMenu=False)
        self.nextRow()
        self.plots.append(plot)
        plot.setMouseEnabled(movable, movable)
        if not movable:
            plot.hideButtons()
        for side, label in (("bottom", x), ("left", y)):
            axis = plot.getAxis(side)
            axis.setPen(self.blend_colour(self.text_colour, 0.5))
            axis.setTextPen(self.text_colour)
            axis.enableAutoSIPrefix(False)
            axis.setStyle(maxTickLevel=1)
            if label:
                axis.setLabel(html.escape(label), color=self.text_colour.name())
        return plot

    def set_row_labels(self, plot: Any, names: Sequence[str]) -> None:
        """Make the left axis a list of `names`, from the top, at 0, 1, 2 and so on."""
        axis = plot.getAxis("left")
        axis.setTicks([list(enumerate(map(truncate_label, names)))])
        axis.setStyle(tickLength=0, tickTextOffset=6)
        width = max(self.fontMetrics().horizontalAdvance(truncate_label(name)) for name in names)
        axis.setWidth(width + (40 if axis.labelText else 16))
        plot.invertY(True)
        plot.setYRange(-0.5, len(names) - 0.5, padding=0)

    def add_text(
        self, plot: Any, text: str, x: float, y: float, anchor_x: float = 0.5, text_colour: Any = None
    ) -> None:
        """`anchor_x` is the fraction of the text's width to the left of `x`."""
        item, font = QGraphicsSimpleTextItem(text), self.font()
        font.setPointSizeF(font.pointSizeF() * 0.85)
        item.setFont(font)
        item.setBrush(QColor(text_colour or self.text_colour))
        item.setFlag(QGraphicsSimpleTextItem.GraphicsItemFlag.ItemIgnoresTransformations)
        size = item.boundingRect()
        item.setTransform(QTransform.fromTranslate(-anchor_x * size.width(), -size.height() / 2))
        item.setPos(x, y)
        plot.addItem(item, ignoreBounds=True)

    def blend_colour(self, colour: QColor, fraction: float) -> QColor:
        """Blend `colour` over the background with the opacity `fraction`."""
        return QColor.fromRgbF(
            *(
                background + (foreground - background) * fraction
                for background, foreground in zip(self.background_colour.getRgbF(), colour.getRgbF())
            )
        )


def truncate_label(name: str) -> str:
    return name if len(name) <= _MAX_NAME_LENGTH else f"{name[: _MAX_NAME_LENGTH - 9]}…{name[-8:]}"
