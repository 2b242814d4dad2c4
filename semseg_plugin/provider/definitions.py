"""Conversion of declared parameters to Processing parameter definitions."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from qgis import core
from qgis.core import Qgis, QgsProcessingParameterDefinition

from ..runtime.translation import format_file_filter, tr, translate
from ..tools import parameters as parameter_types
from ..tools.preset_parameter import Preset
from .cloud_inputs import MultiplePointCloudsParameter, PointCloudParameter
from .vector_layers import VectorDestination

# The widget types that gui/wrappers.py registers.
CLASS_TABLE_WIDGET, MODEL_WIDGET, PRESET_WIDGET = "semseg_class_table", "semseg_model", "semseg_preset"

_SOURCE = Qgis.ProcessingSourceType
_GEOMETRIES = {
    "point": [_SOURCE.VectorPoint],
    "line": [_SOURCE.VectorLine],
    "polygon": [_SOURCE.VectorPolygon],
    "point or polygon": [_SOURCE.VectorPoint, _SOURCE.VectorPolygon],
    "breakline": [_SOURCE.VectorLine, _SOURCE.VectorPolygon],
}


def create_parameter_definition(parameter: parameter_types.Parameter) -> QgsProcessingParameterDefinition:
    build = next(_BUILDERS[parameter_type] for parameter_type in type(parameter).__mro__ if parameter_type in _BUILDERS)
    definition = build(parameter, parameter.name.upper(), translate(parameter.label))
    definition.setHelp(translate(parameter.help))
    # An empty string is a valid value, which Processing accepts only for an optional parameter.
    if parameter.optional or parameter.default == "" or isinstance(parameter, parameter_types.Classes):
        definition.setFlags(definition.flags() | Qgis.ProcessingParameterFlag.Optional)
    if parameter.advanced:
        definition.setFlags(definition.flags() | Qgis.ProcessingParameterFlag.Advanced)
    if isinstance(parameter, parameter_types.Output):
        definition.setCreateByDefault(not parameter.optional or parameter.is_created_by_default)
    return definition


def _define_text(parameter: parameter_types.Parameter, name: str, label: str) -> Any:
    return core.QgsProcessingParameterString(name, label, parameter.default or None)


def _define_number(parameter: parameter_types.Number, name: str, label: str) -> Any:
    number_type = Qgis.ProcessingNumberParameterType
    definition = core.QgsProcessingParameterNumber(
        name,
        f"{label} ({translate(parameter.unit)})" if parameter.unit else label,
        number_type.Integer if parameter.is_integer else number_type.Double,
        parameter.default,
        minValue=parameter.minimum,
        maxValue=parameter.maximum,
    )
    if not parameter.is_integer:
        definition.setMetadata({"widget_wrapper": {"decimals": 5 if 0 < (parameter.default or 0) < 0.01 else 2}})
    return definition


def _define_choice(parameter: parameter_types.Choice, name: str, label: str) -> Any:
    names, default = list(parameter.options), parameter.default
    if default:
        selection = parameter.parse(default)
        default = [names.index(option) for option in selection] if parameter.multiple else names.index(selection)
    labels = [translate(text) for text in parameter.options.values()]
    return core.QgsProcessingParameterEnum(name, label, labels, parameter.multiple, default)


def _define_wrapped_text(widget_type: str, parameter: parameter_types.Parameter, name: str, label: str) -> Any:
    definition = _define_text(parameter, name, label)
    definition.setMetadata({"widget_wrapper": {"widget_type": widget_type}})
    return definition


def _define_cloud(parameter: parameter_types.Cloud, name: str, label: str) -> Any:
    if parameter.multiple:
        return MultiplePointCloudsParameter(name, label, _SOURCE.PointCloud)
    return PointCloudParameter(name, label)


def _define_file(parameter: parameter_types.InputFile, name: str, label: str) -> Any:
    filters = [format_file_filter(parameter.extensions)] if parameter.extensions else []
    return core.QgsProcessingParameterFile(name, label, fileFilter=";;".join([*filters, tr("All files (*.*)")]))


def _define_model(parameter: parameter_types.Model, name: str, label: str) -> Any:
    if parameter.multiple:  # in the model designer, only this type takes the outputs of several steps
        definition = core.QgsProcessingParameterMultipleLayers(name, label, _SOURCE.File)
    else:
        definition = _define_file(parameter, name, label)
    options = {
        "method": parameter.method,
        "multiple": parameter.multiple,
        "bundled_by_default": parameter.bundled,
    }
    definition.setMetadata({"widget_wrapper": {"widget_type": MODEL_WIDGET, **options}})
    return definition


_BUILDERS: dict[type, Callable[[Any, str, str], Any]] = {
    parameter_types.Parameter: _define_text,
    parameter_types.Field: lambda field, name, label: core.QgsProcessingParameterField(
        name, label, field.default or None, field.parent.upper()
    ),
    parameter_types.Crs: lambda _, name, label: core.QgsProcessingParameterCrs(name, label),
    parameter_types.Flag: lambda flag, name, label: core.QgsProcessingParameterBoolean(name, label, flag.default),
    parameter_types.Number: _define_number,
    parameter_types.Choice: _define_choice,
    parameter_types.ClassTable: partial(_define_wrapped_text, CLASS_TABLE_WIDGET),
    Preset: partial(_define_wrapped_text, PRESET_WIDGET),
    parameter_types.Cloud: _define_cloud,
    parameter_types.Polygons: lambda shapes, name, label: core.QgsProcessingParameterFeatureSource(
        name, label, _GEOMETRIES[shapes.geometry]
    ),
    parameter_types.Extent: lambda _, name, label: core.QgsProcessingParameterExtent(name, label),
    parameter_types.InputFile: _define_file,
    parameter_types.Model: _define_model,
    parameter_types.Folder: lambda _, name, label: core.QgsProcessingParameterFile(
        name, label, Qgis.ProcessingFileParameterBehavior.Folder
    ),
    parameter_types.Output: lambda output, name, label: core.QgsProcessingParameterFileDestination(
        name, label, ";;".join(format_file_filter((extension,)) for extension in output.extensions)
    ),
    parameter_types.CloudOutput: lambda _, name, label: core.QgsProcessingParameterPointCloudDestination(name, label),
    parameter_types.RasterOutput: lambda _, name, label: core.QgsProcessingParameterRasterDestination(name, label),
    parameter_types.VectorOutput: lambda output, name, label: VectorDestination(name, label, output.extensions),
    parameter_types.TableOutput: lambda _, name, label: core.QgsProcessingParameterVectorDestination(
        name, label, _SOURCE.Vector
    ),
}
