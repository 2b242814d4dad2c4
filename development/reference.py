"""Generates docs/tools.md from the tool declarations."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from semseg_plugin.provider.ready_models import READY_MODELS
from semseg_plugin.tools import TOOLS
from semseg_plugin.tools import parameters as parameter_types
from semseg_plugin.tools.declaration import Tool

from .environments import ROOT

PAGE = ROOT / "docs" / "tools.md"
_INTRODUCTION = """\
# Tools

<!-- Written by `python3 dev.py reference`. Change the declarations in semseg_plugin/tools, not this page. -->

Each tool is a Processing algorithm, a subcommand of `semseg` and a function of `semseg_plugin.api`. The parameter
`TILE_FORMAT` of Processing is `--tile-format` on the command line and `tile_format` in Python. Lengths are in metres,
whatever the units of the CRS. [Set up](setup.md) and the [ready models](#ready-models) exist only in QGIS.
"""
_READY_MODELS = """\
## Ready models

These chains of tools are in the toolbox. To change one, choose Plugins, Semseg, Ready models, Open in the model
designer, or open its file in [processing_models](../processing_models).
"""
_TYPE_DESCRIPTIONS: dict[type, str] = {
    parameter_types.Flag: "yes or no",
    parameter_types.Classes: "class codes, such as `1, 3-5`",
    parameter_types.ClassTable: "class rules, such as `3,4=5; 64=1`",
    parameter_types.Cloud: "point cloud",
    parameter_types.Extent: "west, south, east, north",
    parameter_types.Model: "model file",
    parameter_types.InputFile: "file",
    parameter_types.Folder: "folder",
    parameter_types.Crs: "CRS",
    parameter_types.Field: "field name",
    parameter_types.Parameter: "text",
}


def render_page() -> str:
    row_counts = Counter(
        _format_row(parameter) for tool in TOOLS for parameter in tool.parameters if parameter.advanced
    )
    shared_rows = [row for row, count in row_counts.items() if count > 3]
    index = [f"| [{tool.title}](#{tool.title.lower().replace(' ', '-')}) | {tool.summary} |" for tool in TOOLS]
    sections = [_INTRODUCTION, "| Tool | What it does |\n|---|---|\n" + "\n".join(index) + "\n"]
    for tool in TOOLS:
        sections += _format_section(tool, shared_rows)
    sections.append(_READY_MODELS)
    for model in READY_MODELS:
        steps = ", ".join(step.tool.title for step in model.steps)
        text = f"`semseg:{model.name.replace('-', '')}`. Steps: {steps}.\n\n{model.summary} {model.help}"
        sections += [f"### {model.title}\n\n{text}\n", _format_table(map(_format_row, model.parameters))]
    return "\n".join([*sections, "## Shared parameters\n", _format_table(shared_rows)])


def write_page() -> Path:
    PAGE.write_text(render_page(), encoding="utf-8")
    return PAGE


def _format_section(tool: Tool, shared_rows: list[str]) -> Iterator[str]:
    command = " ".join(["semseg", tool.name, *(name.upper() for name in tool.positional)])
    yield f"## {tool.title}\n\n`semseg:{tool.name.replace('-', '')}` or `{command}`\n\n{tool.summary} {tool.help}\n"
    yield _format_table(
        _format_row(parameter) for parameter in tool.parameters if _format_row(parameter) not in shared_rows
    )
    shared_names = [
        f"`{parameter.name.upper()}`" for parameter in tool.parameters if _format_row(parameter) in shared_rows
    ]
    if shared_names:
        yield f"It also takes the [shared parameters](#shared-parameters) {', '.join(shared_names)}.\n"
    if tool.metrics:
        yield "It returns " + ", ".join(f"`{metric.name.upper()}` ({metric.label})" for metric in tool.metrics) + ".\n"


def _format_table(rows: Iterable[str]) -> str:
    return "| Parameter | Meaning | Value | Default |\n|---|---|---|---|\n" + "".join(rows)


def _format_row(parameter: parameter_types.Parameter) -> str:
    if parameter.default in (None, ""):
        default = "none" if parameter.optional or parameter.default == "" else "required"
    else:
        default = f"`{', '.join(parameter.default) if isinstance(parameter.default, tuple) else parameter.default}`"
    value = _describe_value(parameter) + ("; one or more" if getattr(parameter, "multiple", False) else "")
    cells = [f"`{parameter.name.upper()}`", f"{parameter.label}. {parameter.help}".strip(), value, default]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"


def _describe_value(parameter: parameter_types.Parameter) -> str:
    if isinstance(parameter, parameter_types.Number):
        return f"{parameter.minimum:,.10g} to {parameter.maximum:,.10g} {parameter.unit}".strip()
    if isinstance(parameter, parameter_types.Choice):
        return "<br>".join(f"`{name}`: {label}" for name, label in parameter.options.items())
    if isinstance(parameter, parameter_types.Polygons):
        return f"{parameter.geometry} layer; GeoPackage, Shapefile or GeoJSON outside QGIS"
    if isinstance(parameter, parameter_types.Output):
        return "output: " + ", ".join(f".{extension}" for extension in parameter.extensions)
    return next(_TYPE_DESCRIPTIONS[base] for base in type(parameter).__mro__ if base in _TYPE_DESCRIPTIONS)
