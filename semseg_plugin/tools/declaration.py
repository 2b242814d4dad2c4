"""A tool, declared once. Declarations import only the standard library; their functions import the engine."""

from __future__ import annotations

import hashlib
import os
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..core.bundled_models import MODEL_DIRECTORY
from ..core.errors import SemsegError
from ..core.output_files import publish_together
from ..core.progress import Progress
from ..core.source import PointCloudSource, get_file_fingerprint
from .arguments import ToolArguments
from .parameters import CloudOutput, Output, Parameter

Results = dict[str, Any]


@dataclass(frozen=True)
class Metric:
    """A number that a tool returns, for use in models and scripts."""

    name: str
    label: str


@dataclass(frozen=True)
class Tool:
    """`name` is the command, such as "classify-ground". Processing drops its hyphens; Python makes them underscores.

    The parameters named in `positional` come first on the command line, without an option's name.
    """

    name: str
    title: str
    group: str
    summary: str
    help: str
    tags: tuple[str, ...]
    arguments: type[ToolArguments]
    function: Callable[[Any, Progress], Results]  # takes an instance of `arguments`
    metrics: tuple[Metric, ...] = ()
    positional: tuple[str, ...] = ("input", "output")

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return self.arguments.parameters

    def run(self, values: Mapping[str, Any], progress: Progress, overwrite: bool = True) -> Results:
        """Validate `values`, run the tool, and return JSON data: the output paths by name, and the metrics.

        A tool that writes a point cloud also returns "legend": the code, name and colour of each class, by output.
        Without `overwrite`, an existing point cloud or implied product is replaced only if it is a previous result.
        """
        defaults = {
            name: path for name, path in self.arguments.get_default_outputs(values).items() if not values.get(name)
        }
        arguments = self._parse_arguments({**values, **defaults})
        outputs = {p.name: arguments[p.name] for p in self.parameters if isinstance(p, Output) and arguments[p.name]}
        # Resolving `..` avoids creating the directory before it.
        outputs |= {name: path.parent.resolve() / path.name for name, path in outputs.items() if ".." in path.parts}
        arguments |= outputs
        input_names = arguments.keys() - {*outputs, *self.arguments.get_replaceable_inputs(arguments)}
        inputs = _collect_paths(arguments[name] for name in input_names)
        with publish_together(list(outputs.values()), inputs):
            if not overwrite:
                self._check_replaceable(arguments, defaults.values())
            typed_arguments = self.arguments(tool_name=self.name, start_time=time.time(), **arguments)
            results = self.function(typed_arguments.resolve(), progress)
        progress.listener.advanced(1.0)
        return {**{name: str(path) for name, path in outputs.items()}, **results}

    def _check_replaceable(self, arguments: Mapping[str, Any], implied_paths: Iterable[Path]) -> None:
        for path in implied_paths:
            from ..engine.io.overwrite_check import check_product_replaceable

            check_product_replaceable(path)
        for parameter in self.parameters:
            is_cloud = isinstance(parameter, CloudOutput) or "ply" in getattr(parameter, "extensions", ())
            if isinstance(parameter, Output) and is_cloud and arguments[parameter.name]:
                from ..engine.io.overwrite_check import check_replaceable

                source = arguments.get("input") if parameter.name in self.positional else None
                input_path = Path(source.location) if isinstance(source, PointCloudSource) else None
                check_replaceable(arguments[parameter.name], self.name, input_path)

    def _parse_arguments(self, values: Mapping[str, Any]) -> dict[str, Any]:
        unknown = set(values) - {parameter.name for parameter in self.parameters}
        if unknown:
            raise SemsegError("{tool} has no parameter '{name}'.", tool=self.name, name=min(unknown))
        arguments = {}
        for parameter in self.parameters:
            value = values.get(parameter.name)
            # An empty string is a value only if the default is a string, as in `ignore=""`.
            if value is None or (value in ("", [], ()) and not isinstance(parameter.default, str)):
                value = parameter.default
            if value is None and not parameter.optional:
                raise parameter.create_missing_error()
            arguments[parameter.name] = None if value is None else parameter.parse(value)
        return arguments


def compute_run_fingerprint(arguments: ToolArguments, *irrelevant: str) -> str:
    """Return a digest of the run's settings, their input files, and the bundled models."""
    settings = {name: value for name, value in arguments.get_values().items() if name not in ("output", *irrelevant)}
    files = [*_collect_paths(settings.values()), *sorted(MODEL_DIRECTORY.glob("*.safetensors"))]
    return hashlib.sha256(
        repr(
            [arguments.tool_name, settings, [get_file_fingerprint(file) for file in files if os.path.isfile(file)]]
        ).encode()
    ).hexdigest()


def _collect_paths(values: Iterable[Any]) -> list[Path]:
    items = [item for value in values for item in (value if isinstance(value, tuple) else [value])]
    return [
        Path(item.location) if isinstance(item, PointCloudSource) else item
        for item in items
        if isinstance(item, (PointCloudSource, Path))
    ]
