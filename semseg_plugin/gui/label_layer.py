"""A polygon layer for digitizing labels, as the input of Label from polygons."""

from __future__ import annotations

from qgis.core import (
    QgsCategorizedSymbolRenderer,
    QgsEditorWidgetSetup,
    QgsFieldConstraints,
    QgsFillSymbol,
    QgsProject,
    QgsRendererCategory,
    QgsVectorLayer,
)
from qgis.PyQt.QtGui import QColor
from qgis.utils import iface

from ..core.class_schemes import ASPRS
from ..runtime.translation import tr, translate

_STANDARD_CODES = (2, 3, 4, 5, 6, 9, 11, 14, 15, 17, 1)
_USER_DEFINED_CODES = range(64, 70)  # the first codes that LAS leaves to users


def add_label_layer() -> QgsVectorLayer:
    """Add a temporary layer with a value map of the classes, and start digitizing."""
    project = QgsProject.instance()
    layer = QgsVectorLayer("Polygon?crs=EPSG:4326&field=class:integer", tr("Labels"), "memory")
    layer.setCrs(project.crs())
    names = {code: f"{code} {translate(ASPRS.get_class(code).name)}" for code in _STANDARD_CODES}
    names.update({code: tr("{code} User-defined class", code=code) for code in _USER_DEFINED_CODES})
    choices = [{name: code} for code, name in names.items()]
    layer.setEditorWidgetSetup(0, QgsEditorWidgetSetup("ValueMap", {"map": choices}))
    layer.setFieldConstraint(0, QgsFieldConstraints.Constraint.ConstraintNotNull)
    form = layer.editFormConfig()
    form.setReuseLastValue(0, True)
    layer.setEditFormConfig(form)
    categories = [QgsRendererCategory(code, _create_symbol(code), name) for code, name in names.items()]
    layer.setRenderer(QgsCategorizedSymbolRenderer("class", categories))
    project.addMapLayer(layer, False)
    project.layerTreeRoot().insertLayer(0, layer).setExpanded(False)
    iface.setActiveLayer(layer)
    layer.startEditing()
    iface.actionAddFeature().trigger()
    return layer


def _create_symbol(code: int) -> QgsFillSymbol:
    symbol, colour = QgsFillSymbol.createSimple({"outline_width": "0.5"}), QColor(ASPRS.get_class(code).colour)
    colour.setAlpha(140)
    symbol.setColor(colour)
    return symbol
