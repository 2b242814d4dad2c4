"""Styles of raster outputs: elevations as hillshade, heights and densities as colour ramps."""

from __future__ import annotations

from functools import partial

from qgis.core import (
    Qgis,
    QgsGradientColorRamp,
    QgsGradientStop,
    QgsHillshadeRenderer,
    QgsProcessingContext,
    QgsRasterDataProvider,
    QgsRasterLayer,
    QgsRectangle,
    QgsSingleBandPseudoColorRenderer,
)
from qgis.PyQt.QtGui import QColor

from .styling import StylePostProcessor

_CANOPY_COLOURS = ("#ffffe5", "#78c679", "#004529")
_RAMP_COLOURS = {"chm": _CANOPY_COLOURS, "canopy": _CANOPY_COLOURS, "density": ("#440154", "#21918c", "#fde725")}
_STACKING_ORDER = ("density", "canopy", "chm", "dsm", "dtm")  # from the top; below all other outputs
_FIRST_SORT_KEY = -100
_SAMPLE_SIZE = 250_000


def request_raster_style(path: str, output_name: str, context: QgsProcessingContext) -> None:
    """Style the raster `path` of the parameter `output_name` when Processing loads it."""
    details = context.layerToLoadOnCompletionDetails(path)
    details.layerSortKey = _FIRST_SORT_KEY - (
        _STACKING_ORDER.index(output_name) if output_name in _STACKING_ORDER else 0
    )
    details.setPostProcessor(StylePostProcessor(partial(apply_raster_style, output_name=output_name)))


def apply_raster_style(layer: QgsRasterLayer, output_name: str) -> None:
    provider = layer.dataProvider()
    if output_name in _RAMP_COLOURS:
        low, middle, high = map(QColor, _RAMP_COLOURS[output_name])
        _, maximum = provider.cumulativeCut(1, 0, 0.995, QgsRectangle(), _SAMPLE_SIZE)
        renderer = QgsSingleBandPseudoColorRenderer(provider, 1)
        renderer.setClassificationMin(0)
        renderer.setClassificationMax(maximum if maximum > 0 else 1)
        ramp = QgsGradientColorRamp(low, high, False, [QgsGradientStop(0.5, middle)])
        renderer.createShader(ramp, Qgis.ShaderInterpolationMethod.Linear)
        layer.setRenderer(renderer)
    else:
        layer.setRenderer(QgsHillshadeRenderer(provider, 1, 315, 45))
        # The hillshade is computed per screen pixel, so nearest-neighbour resampling would outline every cell.
        provider.setZoomedInResamplingMethod(QgsRasterDataProvider.ResamplingMethod.Cubic)
        provider.setZoomedOutResamplingMethod(QgsRasterDataProvider.ResamplingMethod.Bilinear)
        layer.setResamplingStage(Qgis.RasterResamplingStage.Provider)
    layer.triggerRepaint()
