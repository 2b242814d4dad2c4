"""Curves and bars: training, scores by class, feature importances, and runs side by side."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from ...runtime.translation import tr, translate
from ..runs import RunRecord
from . import pg
from .canvas import SERIES_COLOURS, PlotCanvas, truncate_label

_MAX_FEATURE_COUNT = 20
_MAX_LABELLED_BARS = 32


def draw_training(canvas: PlotCanvas, run: RunRecord) -> None:
    epochs = [row["epoch"] for row in run.epochs]
    best_epoch = max(run.epochs, key=lambda row: row["mean_iou"])
    canvas.add_heading(
        tr("Best mean IoU: {score:.1%}, at epoch {epoch}", score=best_epoch["mean_iou"], epoch=best_epoch["epoch"])
    )
    curves = {
        tr("Training loss"): [row["loss"] for row in run.epochs],
        tr("Validation mean IoU (%)"): [100 * row["mean_iou"] for row in run.epochs],
    }
    for (label, values), colour in zip(curves.items(), SERIES_COLOURS):
        plot = canvas.add_plot(tr("Epoch"), label)
        marker_options = (
            {"symbol": "o", "symbolSize": 6, "symbolPen": None, "symbolBrush": colour} if len(epochs) < 60 else {}
        )
        plot.plot(epochs, values, pen=pg.mkPen(colour, width=2), antialias=True, **marker_options)
        plot.setXRange(1, max(epochs[-1], 2), padding=0.04)
        plot.getAxis("bottom").setTicks([[(epoch, str(epoch)) for epoch in epochs[:: math.ceil(len(epochs) / 12)]]])
        plot.getAxis("left").setWidth(64)
        plot.showGrid(y=True, alpha=0.2)


def draw_scores(canvas: PlotCanvas, run: RunRecord) -> None:
    rows = run.scores["per_class"]
    canvas.add_heading(format_score_summary(run))
    metric_keys = {tr("IoU"): "iou", tr("Precision"): "precision", tr("Recall"): "recall", tr("F1"): "f1"}
    series = {label: [row[key] for row in rows] for label, key in metric_keys.items()}
    _draw_bars(canvas, [translate(row["name"]) for row in rows], series, tr("Score (%)"))


def draw_importances(canvas: PlotCanvas, run: RunRecord) -> None:
    names = sorted(run.importances, key=lambda name: -run.importances[name])[:_MAX_FEATURE_COUNT]
    canvas.add_heading(tr("Feature importance"))
    importances = [run.importances[name] for name in names]
    _draw_bars(canvas, names, {"": importances}, tr("Relative importance (%)"), importances[0] or 1)


def draw_comparison(canvas: PlotCanvas, runs: Sequence[RunRecord]) -> None:
    """A class that a run did not score gets no bar."""
    classes = dict(sorted((row["code"], row["name"]) for run in runs for row in run.scores["per_class"]))
    series = {}
    for run in runs:
        ious = {row["code"]: row["iou"] for row in run.scores["per_class"]}
        series[f"{run.number}. {truncate_label(run.subject)}"] = [run.scores["mean_iou"], *map(ious.get, classes)]
    _draw_bars(canvas, [tr("Mean"), *map(translate, classes.values())], series, tr("IoU (%)"), per_line=2)


def format_score_summary(run: RunRecord) -> str:
    return tr(
        "Mean IoU {iou:.1%}, accuracy {accuracy:.1%}, kappa {kappa:.3f}",
        iou=run.scores["mean_iou"],
        accuracy=run.scores["overall_accuracy"],
        kappa=run.scores["kappa"],
    )


def _draw_bars(
    canvas: PlotCanvas,
    names: Sequence[str],
    series: Mapping[str, Sequence[float | None]],
    label: str,
    max_value: float = 1.0,
    per_line: int = 4,
) -> None:
    """A group of horizontal bars for each name, with one bar from each series. Values are fractions."""
    canvas.add_legend([(name, colour) for name, colour in zip(series, SERIES_COLOURS) if name], per_line)
    plot = canvas.add_plot(label)
    height = 0.8 / len(series)
    for index, (values, colour) in enumerate(zip(series.values(), SERIES_COLOURS)):
        bars = {
            row - 0.4 + (index + 0.5) * height: 100 * fraction
            for row, fraction in enumerate(values)
            if fraction is not None
        }
        plot.addItem(
            pg.BarGraphItem(
                x0=0, y=list(bars), width=list(bars.values()), height=0.9 * height, brush=colour, pen=pg.mkPen(None)
            )
        )
        if len(names) * len(series) <= _MAX_LABELLED_BARS or index == 0:
            for y, width in bars.items():
                canvas.add_text(plot, f" {width:.1f}", width, y, anchor_x=0)
    canvas.set_row_labels(plot, names)
    plot.setXRange(0, 115 * max_value, padding=0)
    if max_value == 1:
        plot.getAxis("bottom").setTicks([[(value, str(value)) for value in range(0, 101, 20)]])
