"""The provider, its file formats and its setting."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from processing.core.ProcessingConfig import ProcessingConfig, Setting
from qgis.core import (
    QgsApplication,
    QgsProcessingContext,
    QgsProcessingDestinationParameter,
    QgsProcessingParameterPointCloudDestination,
    QgsProcessingParameters,
    QgsProcessingProvider,
)
from qgis.PyQt.QtGui import QIcon

from ..runtime.interpreters import PYTHON_SETTING
from ..runtime.job_signals import JobSignals
from ..runtime.resources import get_icon_path
from ..runtime.set_up_tool import SET_UP
from ..runtime.translation import tr
from ..runtime.user_profile import USER_PROFILE
from ..tools import TOOLS
from ..tools.parameters import CloudOutput, GeoPackageOutput, RasterOutput, TableOutput, VectorOutput
from .algorithm import SetUpAlgorithm, ToolAlgorithm
from .model_algorithm import ModelAlgorithm
from .ready_models import READY_MODELS


class SemsegProvider(QgsProcessingProvider):
    def __init__(self) -> None:
        super().__init__()
        self.job_signals = JobSignals()
        USER_PROFILE.directory = Path(QgsApplication.qgisSettingsDirPath())
        # `qgis --lang` sets the translation; qgis_process has only the configured or system locale.
        USER_PROFILE.locale = QgsApplication.instance().translation() or QgsApplication.locale()

    def id(self) -> str:
        return "semseg"

    def name(self) -> str:
        return "Semseg"

    def icon(self) -> QIcon:
        return QIcon(get_icon_path())

    def svgIconPath(self) -> str:
        return get_icon_path()

    def load(self) -> bool:
        label = tr("Python interpreter for the engine (leave empty to use the one from Set up)")
        setting = Setting(self.name(), PYTHON_SETTING, label, "", valuetype=Setting.FILE)
        setting.read()
        ProcessingConfig.settingIcons[self.name()] = self.icon()
        ProcessingConfig.addSetting(setting)
        return True

    def unload(self) -> None:
        ProcessingConfig.settings.pop(PYTHON_SETTING, None)

    def loadAlgorithms(self) -> None:
        for tool in TOOLS:
            self.addAlgorithm(ToolAlgorithm(tool, self.job_signals))
        self.addAlgorithm(SetUpAlgorithm(SET_UP, self.job_signals))
        for model in READY_MODELS:
            self.addAlgorithm(ModelAlgorithm(model))

    # Without these, the dialog rejects every named output, and temporary outputs get an unsupported format.

    def supportedOutputPointCloudLayerExtensions(self) -> list[str]:
        return list(CloudOutput.extensions)

    def defaultPointCloudFileExtension(self) -> str:
        return CloudOutput.extensions[0]

    def supportedOutputRasterLayerExtensions(self) -> list[str]:
        return list(RasterOutput.extensions)

    def supportedOutputRasterLayerFormatAndExtensions(self) -> list[tuple[str, str]]:
        """QGIS 4 calls this instead of the method above."""
        return [("GTiff", extension) for extension in RasterOutput.extensions]

    def defaultRasterFileExtension(self) -> str:
        return RasterOutput.extensions[0]

    def supportedOutputVectorLayerExtensions(self) -> list[str]:
        return [*VectorOutput.extensions, *GeoPackageOutput.extensions]

    def supportedOutputTableExtensions(self) -> list[str]:
        return list(TableOutput.extensions)

    def defaultVectorFileExtension(self, hasGeometry: bool = True) -> str:
        return (VectorOutput if hasGeometry else TableOutput).extensions[0]

    def isSupportedOutputValue(
        self, value: Any, parameter: QgsProcessingDestinationParameter, context: QgsProcessingContext
    ) -> tuple[bool, str]:
        """For QGIS, the extension of a point cloud starts at the first dot, so it would reject "tile.v2.laz"."""
        if parameter.type() == QgsProcessingParameterPointCloudDestination.typeName():
            path = QgsProcessingParameters.parameterAsOutputLayer(parameter, value, context, True)
            if path.lower().endswith(tuple(f".{extension}" for extension in CloudOutput.extensions)):
                return True, ""
        return super().isSupportedOutputValue(value, parameter, context)

    def supportsNonFileBasedOutput(self) -> bool:
        return False
