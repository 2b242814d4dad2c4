"""Self-contained HTML pages. Every text goes through `HtmlReport.format_value`, so names stay text."""

from __future__ import annotations

import base64
import html
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...core.class_schemes import PointClass
from ...core.messages import Message
from ...core.output_files import write_text_file
from ...core.progress import Progress
from ..geometry.bounds import Bounds
from .scores import ClassificationScores

_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1d2329; background: #fff; max-width: 62em; margin: 2em auto;
       padding: 0 1em }
h2 { margin-top: 1.6em; font-size: 1.2em }
table { border-collapse: collapse }
th, td { padding: 0.3em 0.8em; text-align: right; border-bottom: 1px solid #dde2e6 }
th:first-child, td:first-child, .facts td { text-align: left }
figure { display: inline-block; width: 47%; margin: 1em 1% 0 }
img { width: 100%; image-rendering: pixelated }
.key { white-space: nowrap; margin-right: 1em; padding-left: 0.4em; border-left: 1.2em solid }
small { display: block; opacity: 0.75 }
svg text { font: 12px system-ui, sans-serif; fill: #1d2329 }
td + td { white-space: nowrap }
.facts td { white-space: normal }
td:last-child { white-space: normal }
table + table, figure + table { margin-top: 1.2em }
figure.map { vertical-align: top; min-width: 20em }
figure.wide { display: block; width: 98% }
figure.map svg { width: 100%; max-height: 44em; image-rendering: pixelated; background: #fff }
.pass, .fail, .not_assessed { padding: 0.1em 0.5em; border-radius: 0.3em; white-space: nowrap }
.pass { background: #dcf1e0; color: #14592a }
.fail { background: #fbe0dd; color: #9c1c12; font-weight: 600 }
.not_assessed { color: #69727a }
.verdict span { display: block; padding: 0.6em 0.8em; font-size: 1.25em; white-space: normal }
"""


@dataclass(frozen=True)
class StatusCell:
    """A text that is coloured by `status`: "pass", "fail" or "not_assessed"."""

    text: Message | None
    status: str


@dataclass(frozen=True)
class MapMarker:
    """A point in metres on the map, with a tooltip."""

    x: float
    y: float
    colour: str
    title: Message


class HtmlReport:
    def __init__(self, title: Message, progress: Progress) -> None:
        self._progress = progress
        self._title = self.format_value(title)
        self._parts: list[str] = []
        self.add_title(title)

    def format_value(self, value: object) -> str:
        """Floats are fractions, shown as per cent."""
        if isinstance(value, StatusCell):
            return f'<span class="{value.status}">{self.format_value(value.text)}</span>'
        if isinstance(value, Message):
            value = value.render(self._progress.listener.translate)
        elif isinstance(value, float):
            value = f"{value:.2%}"
        elif value is None:
            value = "-"
        elif isinstance(value, int):
            value = f"{value:,}"
        return html.escape(str(value))

    def add_title(self, title: Message | str) -> None:
        self._parts.append(f"<h1>{self.format_value(title)}</h1>")

    def add_heading(self, title: Message) -> None:
        self._parts.append(f"<h2>{self.format_value(title)}</h2>")

    def add_paragraph(self, message: Message) -> None:
        self._parts.append(f"<p>{self.format_value(message)}</p>")

    def add_verdict(self, verdict: StatusCell) -> None:
        self._parts.append(f'<p class="verdict">{self.format_value(verdict)}</p>')

    def add_table(self, column_names: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
        """Add a table. Without `column_names`, it is a left-aligned list of keys and values."""
        lines = ["".join(f"<th>{self.format_value(name)}</th>" for name in column_names)] if column_names else []
        lines += ["".join(f"<td>{self.format_value(cell)}</td>" for cell in row) for row in rows]
        body = "".join(f"<tr>{line}</tr>" for line in lines)
        self._parts.append(f"<table>{body}</table>" if column_names else f'<table class="facts">{body}</table>')

    def add_scores(self, scores: ClassificationScores) -> None:
        """Add the overall metrics, the per-class metrics and the confusion heat map."""
        overall = scores.overall
        self.add_table(
            [Message("Points"), Message("Overall accuracy"), Message("Mean IoU"), Message("Mean F1"), Message("Kappa")],
            [[int(scores.confusion.sum()), *list(overall.values())[:3], f"{overall['kappa']:.4f}"]],
        )
        self.add_heading(Message("Classes"))
        self.add_table(
            [
                Message("Class"),
                "IoU",
                Message("Precision"),
                Message("Recall"),
                "F1",
                Message("Reference points"),
                Message("Predicted points"),
            ],
            [
                [f"{row['code']} {self._translate_name(row['name'])}", *list(row.values())[2:]]
                for row in scores.per_class
            ],
        )
        self.add_heading(Message("Confusion matrix"))
        self.add_paragraph(
            Message("Rows are the reference and columns the prediction. Percentages are of the row total.")
        )
        names = [
            self.format_value(f"{point_class.code} {self._translate_name(point_class.name)}")
            for point_class in scores.classes
        ]
        lines = ["<th></th>" + "".join(f"<th>{name}</th>" for name in names)]
        for row_index, (name, counts) in enumerate(zip(names, scores.confusion, strict=True)):
            cells = []
            for column, (count, fraction) in enumerate(zip(counts, counts / max(counts.sum(), 1), strict=True)):
                colour = "46,125,190" if column == row_index else "222,84,44"
                style = f"background:rgba({colour},{0.7 * fraction**0.5:.2f})"
                cells.append(f'<td style="{style}">{count:,}<small>{fraction:.1%}</small></td>')
            lines.append(f"<th>{name}</th>{''.join(cells)}")
        self._parts.append(f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>")

    def add_images(self, images: Iterable[tuple[object, bytes]], legend: Sequence[PointClass]) -> None:
        """Add PNG `images` with their captions, side by side."""
        for caption, png in images:
            image = f'<img alt="" src="data:image/png;base64,{base64.b64encode(png).decode()}">'
            self._parts.append(f"<figure>{image}<figcaption>{self.format_value(caption)}</figcaption></figure>")
        entries = ((self._translate_name(point_class.name), point_class.colour) for point_class in legend)
        self._parts.append(f"<p>{self._format_legend(entries)}</p>")

    def add_map(
        self,
        caption: Message,
        png: bytes,
        bounds: Bounds,
        legend: Iterable[tuple[object, str]],
        markers: Iterable[MapMarker] = (),
        is_wide: bool = False,
    ) -> None:
        """Add an image of `bounds`, in metres, with a scale bar and a `legend` of labels and colours."""
        west, south, east, north = bounds
        scale = (900 if is_wide else 450) / max(east - west, 1.3 * (north - south))
        width, height = (east - west) * scale, (north - south) * scale
        bar_length = 10 ** math.floor(math.log10(max(east - west, north - south) / 3))
        source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
        elements = [f'<image width="{width:.1f}" height="{height:.1f}" preserveAspectRatio="none" href="{source}"/>']
        elements += [
            f'<circle cx="{(marker.x - west) * scale:.1f}" cy="{(north - marker.y) * scale:.1f}" r="5.5" '
            f'fill="{marker.colour}" stroke="#fff" stroke-width="1.5"><title>{self.format_value(marker.title)}</title>'
            "</circle>"
            for marker in markers
        ]
        elements.append(
            f'<path d="M0 {height + 14:.0f}h{bar_length * scale:.1f}" stroke="#1d2329" stroke-width="3"/>'
            f'<text x="{bar_length * scale + 6:.0f}" y="{height + 18:.0f}">{bar_length:,} m</text>'
        )
        self._parts.append(
            f'<figure class="map{" wide" * is_wide}"><svg viewBox="0 0 {900 if is_wide else 450} {height + 24:.0f}">'
            f"{''.join(elements)}</svg><figcaption>{self.format_value(caption)}<br>{self._format_legend(legend)}"
            "</figcaption></figure>"
        )

    def add_bar_chart(self, values: Mapping[str, float]) -> None:
        max_value, elements = max(values.values(), default=0) or 1, []
        for row, (name, value) in enumerate(values.items()):
            width, y = 380 * value / max_value, 20 * row
            elements.append(
                f'<text x="230" y="{y + 13}" text-anchor="end">{self.format_value(name)}</text>'
                f'<rect x="238" y="{y + 2}" width="{width:.0f}" height="15" fill="#2e7dbe"/>'
                f'<text x="{244 + width:.0f}" y="{y + 13}">{value:.1%}</text>'
            )
        self._parts.append(f'<svg width="680" height="{20 * len(values)}">{"".join(elements)}</svg>')

    def add_line_chart(self, title: Message, values: Sequence[float]) -> None:
        """Add a chart of `values` by epoch, starting at 1."""
        axis_maximum = max(values, default=0) * 1.05 or 1
        x, y = np.linspace(55, 440, len(values)), 200 - 170 * np.array(values) / axis_maximum
        elements = [f'<text x="55" y="16">{self.format_value(title)}</text>']
        for fraction in (0, 0.25, 0.5, 0.75, 1):
            elements.append(
                f'<path d="M55 {200 - 170 * fraction}H440" stroke="#dde2e6"/>'
                f'<text x="48" y="{204 - 170 * fraction}" text-anchor="end">{axis_maximum * fraction:.2f}</text>'
            )
        for epoch in range(0, len(values), len(values) // 8 + 1):
            elements.append(f'<text x="{x[epoch]:.0f}" y="218" text-anchor="middle">{epoch + 1}</text>')
        line = " ".join(f"{point_x:.1f},{point_y:.1f}" for point_x, point_y in zip(x, y, strict=True))
        elements.append(f'<polyline points="{line}" fill="none" stroke="#2e7dbe" stroke-width="2"/>')
        elements += [
            f'<circle cx="{point_x:.1f}" cy="{point_y:.1f}" r="2.5" fill="#2e7dbe"/>'
            for point_x, point_y in zip(x, y, strict=True)
        ]
        self._parts.append(f'<svg width="460" height="230">{"".join(elements)}</svg>')

    def write(self, path: Path) -> None:
        name = f'<meta charset="utf-8"><title>{self._title}</title><style>{_STYLE}</style>'
        write_text_file(
            path,
            f"<!DOCTYPE html>\n<html><head>{name}</head><body>\n" + "\n".join(self._parts) + "\n</body></html>\n",
            self._progress,
        )

    def _format_legend(self, entries: Iterable[tuple[object, str]]) -> str:
        return " ".join(
            f'<span class="key" style="border-color:{colour}">{self.format_value(label)}</span>'
            for label, colour in entries
        )

    def _translate_name(self, name: str) -> str:
        return self._progress.listener.translate(name)
