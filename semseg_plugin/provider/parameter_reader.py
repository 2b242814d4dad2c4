"""Conversion of Processing parameter values to the values of `Tool.run`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from qgis.core import (
    Qgis,
    QgsProcessing,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingOutputLayerDefinition,
    QgsProcessingParameterFileDestination,
    QgsProperty,
)
from qgis.PyQt.QtCore import QVariant

from ..core.messages import Message
from ..core.source import VPC_SUFFIXES, PointCloudSource
from ..tools import parameters as parameter_types
from ..tools.declaration import Tool
from .layers import export_features, get_cloud_source

_LAYER_PARAMETER_TYPES = (parameter_types.Cloud, parameter_types.Polygons, parameter_types.Extent)


class ParameterReader:
    """Reads the parameter values of one run."""

    def __init__(
        self, algorithm: QgsProcessingAlgorithm, parameter_values: dict[str, Any], context: QgsProcessingContext
    ) -> None:
        self._algorithm = algorithm
        self._parameter_values = parameter_values
        self._context = context
        self._layers: dict[str, Any] = {}
        self._cloud_wkts: list[str] = []
        self.cloud_paths: list[str] = []

    def validate(self, parameters: Iterable[parameter_types.Parameter]) -> None:
        """Raise `SemsegError` for a missing or invalid value."""
        for parameter in parameters:
            raw_value = self._get_raw_value(parameter)
            if raw_value is None and parameter.default is None and not parameter.optional:
                raise parameter.create_missing_error()
            if raw_value is not None and not isinstance(parameter, (*_LAYER_PARAMETER_TYPES, parameter_types.Output)):
                parameter.parse(self._convert_value(parameter, raw_value))

    def read_layers(self, tool: Tool) -> None:
        for parameter in tool.parameters:
            if isinstance(parameter, _LAYER_PARAMETER_TYPES) and self._get_raw_value(parameter) is not None:
                self._layers[parameter.name] = self._read_layer(parameter, self._get_raw_value(parameter))

    def get_values(self, tool: Tool, context: QgsProcessingContext) -> dict[str, Any]:
        """Call this after `read_layers`, with the context of the thread that runs the tool."""
        self._context = context
        values = {}
        cloud_wkt = next(filter(None, self._cloud_wkts), "")
        for parameter in tool.parameters:
            raw_value = self._get_raw_value(parameter)
            if raw_value is None:
                continue
            if isinstance(parameter, parameter_types.Polygons):
                values[parameter.name] = export_features(self._layers[parameter.name], cloud_wkt, context)
            elif isinstance(parameter, _LAYER_PARAMETER_TYPES):
                values[parameter.name] = self._layers[parameter.name]
            elif isinstance(parameter, parameter_types.Output):
                values[parameter.name] = self._resolve_destination(parameter)
            else:
                values[parameter.name] = self._convert_value(parameter, raw_value)
        return {**values, **self._resolve_default_outputs(tool, values)}

    def _resolve_default_outputs(self, tool: Tool, values: Mapping[str, Any]) -> dict[str, str]:
        """Return the implied outputs that are unset or temporary. Their layers are loaded if the main output is."""
        parameters, paths = {parameter.name: parameter for parameter in tool.parameters}, {}
        is_loaded = self._context.willLoadLayerOnCompletion(values.get("output", ""))
        for name, path in tool.arguments.get_default_outputs(values).items():
            parameter = parameters[name]
            if self._get_raw_value(parameter) == QgsProcessing.TEMPORARY_OUTPUT:
                paths[name] = self._redirect_layer(values[name], str(path))
            elif name not in values:
                paths[name] = str(path)
                if is_loaded and isinstance(parameter, (parameter_types.RasterOutput, parameter_types.VectorOutput)):
                    details = QgsProcessingContext.LayerDetails(path.stem, self._context.project(), name.upper())
                    self._context.addLayerToLoadOnCompletion(str(path), details)
        return paths

    def _get_raw_value(self, parameter: parameter_types.Parameter) -> Any:
        """Return the unconverted value, or None if it is unset, NULL or empty."""
        value = self._parameter_values.get(parameter.name.upper())
        if isinstance(value, QgsProcessingOutputLayerDefinition):
            value = value.sink
        if isinstance(value, QgsProperty):
            value, _ = value.value(self._context.expressionContext())
        is_empty = isinstance(value, (str, list)) and not value and not isinstance(parameter, parameter_types.Classes)
        return None if is_empty or isinstance(value, QVariant) else value

    def _convert_value(self, parameter: parameter_types.Parameter, raw_value: Any) -> Any:
        if isinstance(parameter, parameter_types.Flag):
            return self._algorithm.parameterAsBoolean(self._parameter_values, parameter.name.upper(), self._context)
        if isinstance(parameter, parameter_types.Crs):
            crs = self._algorithm.parameterAsCrs(self._parameter_values, parameter.name.upper(), self._context)
            return crs.toWkt(Qgis.CrsWktVariant.Preferred) or (raw_value if isinstance(raw_value, str) else "")
        if isinstance(parameter, parameter_types.Choice):
            names = {str(index): name for index, name in enumerate(parameter.options)}
            tokens = raw_value if isinstance(raw_value, (list, tuple)) else str(raw_value).split(",")
            return [names.get(str(token).strip().removesuffix(".0"), str(token).strip()) for token in tokens]
        if (
            isinstance(parameter, parameter_types.InputFile)
            and isinstance(raw_value, str)
            and not os.path.exists(raw_value)
        ):
            return raw_value.split(";")
        return raw_value if isinstance(raw_value, (str, int, float, list, tuple, Mapping)) else str(raw_value)

    def _read_layer(self, parameter: parameter_types.Parameter, raw_value: Any) -> Any:
        arguments = (self._parameter_values, parameter.name.upper(), self._context)
        if isinstance(parameter, parameter_types.Cloud):
            sources = [
                get_cloud_source(item, self._context)
                for item in (raw_value if isinstance(raw_value, (list, tuple)) else [raw_value])
            ]
            self.cloud_paths += [source["path"] for source in sources]
            self._cloud_wkts += [source.get("crs", "") for source in sources]
            return sources
        if isinstance(parameter, parameter_types.Extent):
            box, crs = self._algorithm.parameterAsExtent(*arguments), self._algorithm.parameterAsExtentCrs(*arguments)
            return {"box": [box.xMinimum(), box.yMinimum(), box.xMaximum(), box.yMaximum()], "crs": crs.toWkt()}
        source = self._algorithm.parameterAsSource(*arguments)
        if source is None:
            raise parameter.create_value_error(raw_value, Message("a vector layer"))
        return source

    def _resolve_destination(self, parameter: parameter_types.Parameter) -> str:
        name = parameter.name.upper()
        is_file = isinstance(self._algorithm.parameterDefinition(name), QgsProcessingParameterFileDestination)
        read_destination = self._algorithm.parameterAsFileOutput if is_file else self._algorithm.parameterAsOutputLayer
        path = read_destination(self._parameter_values, name, self._context)
        is_temporary = self._get_raw_value(parameter) == QgsProcessing.TEMPORARY_OUTPUT
        if isinstance(parameter, parameter_types.CloudOutput) and parameter.accepts_directory:
            is_tiled = is_temporary and self._has_tiled_input()
            resolved_path = str(Path(path).with_name(f"{name}.vpc") if is_tiled else parameter.parse(path))
            return path if Path(resolved_path) == Path(path).absolute() else self._redirect_layer(path, resolved_path)
        if isinstance(parameter, parameter_types.ModelOutput) and is_temporary:
            # Otherwise every temporary model is listed as OUTPUT.
            cloud = PointCloudSource(self.cloud_paths[0]).name.partition(".")[0]
            return str(Path(path).with_stem(f"{cloud}-{parameter.method}"))
        return path

    def _has_tiled_input(self) -> bool:
        is_survey = any(os.path.isdir(path) or path.lower().endswith(VPC_SUFFIXES) for path in self.cloud_paths)
        return is_survey or len(self.cloud_paths) > 1 or bool(self._parameter_values.get("FOLDER"))

    def _redirect_layer(self, path: str, new_path: str) -> str:
        """Load `new_path` on completion if `path` was to be loaded. Return `new_path`."""
        layers = self._context.layersToLoadOnCompletion()
        if path in layers:
            layers[new_path] = layers.pop(path)
            self._context.setLayersToLoadOnCompletion(layers)
        return new_path
