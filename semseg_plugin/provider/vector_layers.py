"""Vector outputs: their Processing parameter, and the loading and styling of every layer of a GeoPackage."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from qgis.core import (
    QgsCategorizedSymbolRenderer,
    QgsFillSymbol,
    QgsLineSymbol,
    QgsMarkerSymbol,
    QgsProcessingContext,
    QgsProcessingParameterVectorDestination,
    QgsProviderRegistry,
    QgsRendererCategory,
    QgsSingleSymbolRenderer,
    QgsSymbol,
    QgsVectorLayer,
)
from qgis.PyQt.QtGui import QColor

from ..core.colours import HIGHLIGHT_COLOUR
from ..core.finding_types import FINDING_TYPES
from ..runtime.translation import tr, translate
from .styling import StylePostProcessor


class VectorDestination(QgsProcessingParameterVectorDestination):
    """A destination with its own file formats, where QGIS would use those of the provider."""

    def __init__(self, name: str, label: str, extensions: tuple[str, ...]) -> None:
        super().__init__(name, label)
        self._extensions = extensions

    def clone(self) -> VectorDestination:
        copy = VectorDestination(self.name(), self.description(), self._extensions)
        copy.fromVariantMap(self.toVariantMap())
        return copy

    def defaultFileExtension(self) -> str:
        return self._extensions[0]

    def supportedOutputVectorLayerExtensions(self) -> list[str]:
        return list(self._extensions)


class _LayerStyle(NamedTuple):
    """`categories` has the value, label and colour of each category of `category_field`, if the layer has it."""

    title: str
    colour: str
    categories: tuple[tuple[str, str, str], ...] = ()
    category_field: str = "status"


def _get_layer_style(name: str) -> _LayerStyle:
    changes = (("new", tr("New"), "#1e9650"), ("changed", tr("Changed"), "#f0a01e"))
    findings = tuple((key, entry.label.render(translate), entry.colour) for key, entry in FINDING_TYPES.items())
    styles = {
        "buildings": _LayerStyle(tr("Buildings"), "#dc463c", (*changes, ("unchanged", tr("Unchanged"), "#969696"))),
        "changes": _LayerStyle(tr("Changes"), "#dc463c", (*changes, ("demolished", tr("Demolished"), "#dc463c"))),
        "trees": _LayerStyle(tr("Trees"), "#23783c"),
        "crowns": _LayerStyle(tr("Crowns"), "#64b450"),
        "conductors": _LayerStyle(tr("Conductors"), "#e6b400"),
        "towers": _LayerStyle(tr("Towers"), "#f08c1e"),
        "encroachments": _LayerStyle(tr("Encroachments"), HIGHLIGHT_COLOUR),
        "water": _LayerStyle(tr("Water"), "#3c8cdc"),
        "findings": _LayerStyle(tr("Findings"), HIGHLIGHT_COLOUR, findings, "type"),
    }
    return styles.get(name, _LayerStyle(name, HIGHLIGHT_COLOUR))


def load_all_layers(path: str, context: QgsProcessingContext) -> None:
    """Replace the request to load the GeoPackage `path`, which would give only its first layer, by one per layer."""
    requests = context.layersToLoadOnCompletion()
    request = requests.pop(path)
    sublayers = QgsProviderRegistry.instance().providerMetadata("ogr").querySublayers(path)
    for index, sublayer in enumerate(sublayers):
        details = QgsProcessingContext.LayerDetails(request)
        details.name, details.forceName = _get_layer_style(sublayer.name()).title, True
        details.layerSortKey = request.layerSortKey - index
        details.setPostProcessor(StylePostProcessor(partial(apply_product_style, name=sublayer.name())))
        requests[f"{path}|layername={sublayer.name()}"] = details
    context.setLayersToLoadOnCompletion(requests)


def apply_product_style(layer: QgsVectorLayer, name: str) -> None:
    """Style the layer `name` of a product."""
    style = _get_layer_style(name)
    if style.categories and layer.fields().indexOf(style.category_field) >= 0:
        categories = [
            QgsRendererCategory(value, _create_symbol(layer, colour), label)
            for value, label, colour in style.categories
        ]
        layer.setRenderer(QgsCategorizedSymbolRenderer(style.category_field, categories))
    else:
        layer.setRenderer(QgsSingleSymbolRenderer(_create_symbol(layer, style.colour)))
    layer.triggerRepaint()


def _create_symbol(layer: QgsVectorLayer, colour: str) -> QgsSymbol:
    symbol = QgsSymbol.defaultSymbol(layer.geometryType())
    if isinstance(symbol, QgsFillSymbol):
        red, green, blue, _ = QColor(colour).getRgb()
        fill = {"color": f"{red},{green},{blue},110", "outline_color": colour, "outline_width": "0.35"}
        return QgsFillSymbol.createSimple(fill)
    if isinstance(symbol, QgsLineSymbol):
        return QgsLineSymbol.createSimple({"color": colour, "width": "0.4"})
    return QgsMarkerSymbol.createSimple({"color": colour, "outline_color": "white", "size": "1.8"})
