"""Point cloud parameters that Processing can write to its log and history without opening the files.

The inherited methods open each file several times on the main thread, which freezes the desktop and starts an index.
"""

from __future__ import annotations

from typing import Any

from qgis.core import (
    QgsMapLayer,
    QgsProcessingContext,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterMultipleLayers,
    QgsProcessingParameterPointCloudLayer,
    QgsProcessingUtils,
)

from .layers import find_loaded_layer


def _get_locations(value: Any, context: QgsProcessingContext) -> str | list[str] | None:
    """Return None if `value` is not a layer or location, such as an expression."""
    if isinstance(value, (list, tuple)):
        locations = [location for item in value if isinstance(location := _get_locations(item, context), str)]
        return locations if len(locations) == len(value) else None
    if isinstance(value, (str, QgsMapLayer)):
        layer = find_loaded_layer(value, context)
        return str(value) if layer is None else layer.source()
    return None


class _SourceSerializationMixin:
    """Must precede the parameter definition in the list of base classes."""

    def valueAsPythonString(self, value: Any, context: QgsProcessingContext) -> str:
        locations = _get_locations(value, context)
        if not locations:
            return QgsProcessingParameterDefinition.valueAsPythonString(self, value, context)
        return QgsProcessingUtils.variantToPythonLiteral(locations)

    def valueAsJsonObject(self, value: Any, context: QgsProcessingContext) -> Any:
        return _get_locations(value, context) or QgsProcessingParameterDefinition.valueAsJsonObject(
            self, value, context
        )

    def valueAsStringList(self, value: Any, context: QgsProcessingContext) -> tuple[list[str], bool]:
        locations = _get_locations(value, context)
        if not locations:
            return QgsProcessingParameterDefinition.valueAsStringList(self, value, context)
        return [locations] if isinstance(locations, str) else locations, True


class PointCloudParameter(_SourceSerializationMixin, QgsProcessingParameterPointCloudLayer):
    pass


class MultiplePointCloudsParameter(_SourceSerializationMixin, QgsProcessingParameterMultipleLayers):
    pass
