"""The confusion matrix, whose cells can be clicked."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from qgis.PyQt.QtCore import QRectF, Qt
from qgis.PyQt.QtGui import QColor
from qgis.PyQt.QtWidgets import QGraphicsRectItem

from ...runtime.translation import tr, translate
from ..runs import RunRecord
from . import pg
from .canvas import SERIES_COLOURS, PlotCanvas
from .charts import format_score_summary

_CORRECT_COLOUR, _ERROR_COLOUR = QColor(SERIES_COLOURS[0]), QColor(SERIES_COLOURS[5])
_MAX_LABELLED_CLASSES = 12


class ConfusionCell(QGraphicsRectItem):
    def __init__(self, row: int, column: int, clicked: Callable[[int, int], None] | None) -> None:
        super().__init__(QRectF(column - 0.5, row - 0.5, 1, 1))
        self.row, self.column = row, column
        self._clicked = clicked
        if clicked:
            self.setCursor(Qt.CursorShape.PointingHandCursor)

    def mouseClickEvent(self, event: Any) -> None:
        if self._clicked and event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            self._clicked(self.row, self.column)


def draw_confusion(canvas: PlotCanvas, run: RunRecord, clicked: Callable[[int, int], None] | None) -> None:
    """Shaded by the fraction of the reference class. `clicked` gets the row and column of a cell with errors."""
    codes, names = run.scores["codes"], [translate(name) for name in run.scores["names"]]
    canvas.add_heading(format_score_summary(run))
    plot = canvas.add_plot(tr("Predicted class"), tr("Reference class"))
    for row, counts in enumerate(run.scores["confusion"]):
        for column, count in enumerate(counts):
            fraction = count / max(sum(counts), 1)
            cell = ConfusionCell(row, column, clicked if count and row != column else None)
            # Errors are mostly a few percent, which a linear scale would not show.
            shade = (
                canvas.blend_colour(_CORRECT_COLOUR, fraction)
                if row == column
                else canvas.blend_colour(_ERROR_COLOUR, fraction**0.4)
            )
            cell.setBrush(shade)
            cell.setPen(
                pg.mkPen(canvas.blend_colour(canvas.text_colour, 0.15), width=0)
            )  # any width would widen what can be clicked
            pair = tr("{reference} classified as {predicted}", reference=names[row], predicted=names[column])
            tooltip = tr("{pair}: {count:,} points, {share:.1%} of the class", pair=pair, count=count, share=fraction)
            cell.setToolTip(Qt.convertFromPlainText(tooltip))
            plot.addItem(cell)
            if count and len(codes) <= _MAX_LABELLED_CLASSES:
                canvas.add_text(
                    plot,
                    _format_count(count),
                    column,
                    row,
                    text_colour="black" if shade.lightnessF() > 0.45 else "white",
                )
    canvas.set_row_labels(plot, [f"{name} ({code})" for code, name in zip(codes, names)])
    plot.getAxis("bottom").setTicks([list(enumerate(map(str, codes)))])
    plot.getAxis("bottom").setStyle(tickLength=0)
    plot.setXRange(-0.5, len(codes) - 0.5, padding=0)


def _format_count(count: int) -> str:
    for size, suffix in ((10**9, "G"), (10**6, "M"), (10**3, "k")):
        if count >= size:
            return f"{count / size:.{int(count < 10 * size)}f}{suffix}"
    return str(count)
