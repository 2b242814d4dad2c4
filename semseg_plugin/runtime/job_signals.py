"""Signals that pass the measurements and results of tools from their threads to the GUI thread."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from qgis.PyQt.QtCore import QObject, pyqtSignal

from ..tools.declaration import Tool
from ..tools.parameters import Output


@dataclass(frozen=True, eq=False)
class ToolJob:
    """One run of `tool`, with the values that `Tool.run` takes."""

    tool: Tool
    values: dict[str, Any]

    def get_output_paths(self, kind: type[Output] = Output) -> dict[str, str]:
        """The path of each output of type `kind` that was requested."""
        names = [parameter.name for parameter in self.tool.parameters if isinstance(parameter, kind)]
        return {name: self.values[name] for name in names if self.values.get(name)}


class JobSignals(QObject):
    measured = pyqtSignal(ToolJob, str, object)  # with the kind and the values of `Listener.measured`
    finished = pyqtSignal(ToolJob, object)  # with the results of `Tool.run`
