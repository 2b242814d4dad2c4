"""The Processing metadata of a declared tool or ready model."""

from __future__ import annotations

import html
from typing import Any

from qgis.core import QgsProcessingContext
from qgis.PyQt.QtGui import QIcon

from ..core.errors import SemsegError
from ..runtime.resources import get_icon_path
from ..runtime.translation import translate
from ..tools.declaration import Tool
from .parameter_reader import ParameterReader
from .ready_models import ReadyModel

ParameterValues = dict[str, Any]


def get_algorithm_name(tool_name: str) -> str:
    return tool_name.replace("-", "")


def get_algorithm_id(tool_name: str) -> str:
    return f"semseg:{get_algorithm_name(tool_name)}"


class AlgorithmMetadataMixin:
    """Must precede the Processing algorithm in the list of base classes."""

    tool: Tool | ReadyModel

    def name(self) -> str:
        return get_algorithm_name(self.tool.name)

    def displayName(self) -> str:
        return translate(self.tool.title)

    def group(self) -> str:
        return translate(self.tool.group)

    def groupId(self) -> str:
        return self.tool.group.lower().replace(" ", "")

    def tags(self) -> list[str]:
        return list(self.tool.tags)

    def shortDescription(self) -> str:
        return translate(self.tool.summary)

    def shortHelpString(self) -> str:
        return html.escape(f"{self.shortDescription()}\n{translate(self.tool.help)}".replace("\n\n", "\n"), quote=False)

    def icon(self) -> QIcon:
        return QIcon(self.svgIconPath())

    def svgIconPath(self) -> str:
        return get_icon_path(self.tool.name)

    def checkParameterValues(self, parameters: ParameterValues, context: QgsProcessingContext) -> tuple[bool, str]:
        """The inherited check rejects choice names, directories, and point clouds that QGIS cannot open."""
        try:
            ParameterReader(self, parameters, context).validate(self.tool.parameters)
        except SemsegError as error:
            return False, error.message.render(translate)
        return True, ""

    def validateInputCrs(self, parameters: ParameterValues, context: QgsProcessingContext) -> bool:
        """The engine transforms its inputs. The inherited check would open each, and start indexing it."""
        return True
