"""The typed arguments classes that declare the tools' parameters."""

import dataclasses
import inspect
from pathlib import Path
from typing import get_args, get_origin, get_type_hints

import pytest

from semseg_plugin import api
from semseg_plugin.core.source import PointCloudSource
from semseg_plugin.tools import TOOLS
from semseg_plugin.tools import parameters as parameter_types
from semseg_plugin.tools.arguments import CloudArguments, ToolArguments, declare
from semseg_plugin.tools.parameters import Cloud, Flag, Output
from semseg_plugin.tools.preset_parameter import Preset

EXAMPLE_VALUES = {
    parameter_types.Numbers: "1 2",
    parameter_types.ClassNames: "64=Roof",
    parameter_types.Classes: "1",
    parameter_types.ClassTable: "1=2",
    parameter_types.Flag: True,
    parameter_types.Extent: "0 0 1 1",
    Preset: "usgs",
    parameter_types.Parameter: __file__,
}


def parse_example(parameter):
    if isinstance(parameter, parameter_types.Number):
        return parameter.parse(parameter.minimum)
    if isinstance(parameter, parameter_types.Choice):
        return parameter.parse(next(iter(parameter.options)))
    if isinstance(parameter, Output):
        return parameter.parse(f"output.{parameter.extensions[0]}")
    return parameter.parse(next(EXAMPLE_VALUES[base] for base in type(parameter).__mro__ if base in EXAMPLE_VALUES))


@pytest.mark.parametrize("tool", TOOLS, ids=lambda tool: tool.name)
def test_annotations_match_parsed_values(tool):
    annotations = get_type_hints(tool.arguments)
    field_names = {field.name for field in dataclasses.fields(tool.arguments)}
    assert field_names == {"tool_name", "start_time", *(parameter.name for parameter in tool.parameters)}
    for parameter in tool.parameters:
        annotation = annotations[parameter.name]
        members = get_args(annotation) if get_origin(annotation | None) is get_origin(annotation) else [annotation]
        has_default_path = (tool.name, parameter.name) == ("save-preset", "output")
        is_optional = parameter.optional and parameter.default is None and not has_default_path
        assert (type(None) in members) == is_optional, parameter.name
        assert isinstance(parse_example(parameter), tuple(get_origin(m) or m for m in members)), parameter.name


@pytest.mark.parametrize("tool", TOOLS, ids=lambda tool: tool.name)
def test_function_takes_declared_arguments_class(tool):
    assert inspect.signature(tool.function).parameters["arguments"].annotation == tool.arguments.__name__


class SharedArguments(CloudArguments):
    input: PointCloudSource = declare(Cloud("Input"))
    shared: bool = declare(Flag("Shared"))
    report: Path = declare(Output("Report"))


class ExampleArguments(SharedArguments, leading=("more",)):
    own: bool = declare(Flag("Own"))
    more: tuple[PointCloudSource, ...] = declare(Cloud("More", multiple=True))
    output: Path = declare(Output("Output"))


def test_parameters_are_in_display_order():
    names = [parameter.name for parameter in ExampleArguments.parameters]
    assert names == ["input", "more", "shared", "own", "crs", "output", "report"]


def test_crs_applies_to_every_source_of_a_copy():
    source = PointCloudSource("a.laz")
    values = {"input": source, "more": (source,), "crs": "EPSG:2154"}
    values |= dict.fromkeys(("shared", "own", "output", "report", "tool_name", "start_time"))
    arguments = ExampleArguments(**values)
    resolved = arguments.resolve()
    assert resolved.input == resolved.more[0] == PointCloudSource("a.laz", "EPSG:2154") and arguments.input is source


def test_arguments_are_immutable_and_complete():
    with pytest.raises(dataclasses.FrozenInstanceError):
        ToolArguments(tool_name="name", start_time=0.0).tool_name = "other"
    with pytest.raises(TypeError, match="start_time"):
        ToolArguments(tool_name="name")


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"cell": 40}, "`cell` must be between 0.25 and 10 m, got 40."),
        ({"slope": "steep"}, "`slope` must be between 0 and 10, got 'steep'."),
        ({"rigidness": 1.5}, "`rigidness` must be an integer between 1 and 3, got 1.5."),
    ],
)
def test_range_error_names_parameter_limits_and_value(values, expected):
    with pytest.raises(api.SemsegError) as raised:
        api.classify_ground("in.laz", "out.laz", **values)
    assert str(raised.value).endswith(expected)
