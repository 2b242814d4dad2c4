"""Formats a model card as rich text. Every value comes from a file, and is escaped."""

from __future__ import annotations

import html
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ..core.class_schemes import CLASS_SCHEMES
from ..core.model_card import ModelCard
from ..runtime.translation import tr, translate
from .runs import RunRecord

_MAX_ROWS = 60


def format_model_card(run: RunRecord, card: ModelCard) -> str:
    ious = {row["code"]: f"{row['iou']:.1%}" for row in run.scores.get("per_class", ())}
    classes = "".join(
        f'<tr><td><span style="color:{_escape_value(item.colour)}">■</span> {_escape_value(translate(item.name))}</td>'
        f'<td align="right">{item.code}</td><td align="right">{ious.get(item.code, "")}</td></tr>'
        for item in card.classes
    )
    attributes = {"intensity": tr("Intensity"), "colour": tr("Colour")}
    properties = {
        tr("Method"): tr("Random forest") if card.method == "forest" else tr("Neural network"),
        tr("Required attributes"): ", ".join(
            [tr("Coordinates"), *(attributes.get(name, name) for name in card.attributes)]
        ),
        tr("Class scheme"): CLASS_SCHEMES[card.scheme].title if card.scheme in CLASS_SCHEMES else card.scheme,
    }
    if run.scores:
        properties[tr("Mean IoU")] = f"{run.scores['mean_iou']:.1%}"
    clouds = [(cloud.get("name"), _format_point_count(cloud.get("points"))) for cloud in card.trained_on]
    return "".join(
        [
            "<style>td { padding-right: 14px }</style>",
            f"<h3>{_escape_value(run.subject)}</h3>{_format_table(properties.items())}",
            f"<p>{html.escape(run.score_scope)}</p>",
            f"<h4>{tr('Classes')}</h4><table cellpadding='2'>",
            f"<tr><td></td><td align='right'>{tr('Code')}</td><td align='right'>{tr('IoU')}</td></tr>{classes}</table>",
            f"<h4>{tr('Training data')}</h4>{_format_table(clouds)}",
            f"<h4>{tr('Settings')}</h4>{_format_table(_flatten_settings({**card.settings, 'terrain': card.terrain}))}",
        ]
    )


def _format_point_count(count: Any) -> str:
    return tr("{count:,} points", count=count) if isinstance(count, int) else ""


def _flatten_settings(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in settings.items():
        if name == "importances" or value in (None, [], {}):
            continue
        if isinstance(value, Mapping) and not prefix:
            yield from _flatten_settings(value, f"{name}: ")
        else:
            yield prefix + name, ", ".join(map(str, value)) if isinstance(value, list) else value


def _format_table(rows: Iterable[tuple[Any, Any]]) -> str:
    cells = [f"<tr><td>{_escape_value(name)}</td><td>{_escape_value(value)}</td></tr>" for name, value in rows]
    ellipsis_row = "<tr><td>…</td></tr>" if len(cells) > _MAX_ROWS else ""
    return f"<table cellpadding='2'>{''.join(cells[:_MAX_ROWS])}{ellipsis_row}</table>"


def _escape_value(value: Any) -> str:
    return html.escape(str(value)[:200])
