"""Our widgets in the Processing dialog and batch table. A parameter selects one by `widget_type` in its metadata."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from qgis.core import QgsProcessingContext, QgsProcessingParameterDefinition
from qgis.gui import QgsAbstractProcessingParameterWidgetWrapper, QgsGui, QgsProcessingParameterWidgetFactoryInterface
from qgis.PyQt import sip
from qgis.PyQt.QtCore import QCoreApplication, QObject
from qgis.PyQt.QtWidgets import QVBoxLayout, QWidget

from ..provider import definitions
from .class_table import ClassTableEdit
from .model_picker import ModelPicker
from .preset_picker import PresetPicker

# An editor is a widget with `get_value`, `set_value` and the signal `changed`.
_EDITOR_FACTORIES: dict[str, Callable[[QgsProcessingParameterDefinition], Any]] = {
    definitions.CLASS_TABLE_WIDGET: lambda parameter: ClassTableEdit(parameter.description(), parameter.name().lower()),
    definitions.MODEL_WIDGET: lambda parameter: ModelPicker(parameter.metadata()["widget_wrapper"]),
    definitions.PRESET_WIDGET: lambda _: PresetPicker(),
}
_LIVE_WRAPPERS_PROPERTY = "semseg/widget_wrappers"


def register_widget_factories() -> list[QgsProcessingParameterWidgetFactoryInterface]:
    factories = [_WidgetFactory(widget_type) for widget_type in _EDITOR_FACTORIES]
    return [factory for factory in factories if QgsGui.processingGuiRegistry().addParameterWidgetFactory(factory)]


def unregister_widget_factories(factories: list[QgsProcessingParameterWidgetFactoryInterface]) -> None:
    for factory in factories:
        QgsGui.processingGuiRegistry().removeParameterWidgetFactory(factory)


class _WidgetFactory(QgsProcessingParameterWidgetFactoryInterface):
    def __init__(self, widget_type: str) -> None:
        super().__init__()
        self._widget_type = widget_type

    def parameterType(self) -> str:
        return self._widget_type

    def createWidgetWrapper(self, parameter: QgsProcessingParameterDefinition, mode: Any) -> Any:
        # The enum of `mode` has a different name from QGIS 3.44 on.
        if mode == type(mode).Modeler:
            return _create_native_wrapper(parameter, mode)
        return _EditorWrapper(parameter, mode, _EDITOR_FACTORIES[self._widget_type](parameter))


def _create_native_wrapper(parameter: QgsProcessingParameterDefinition, mode: Any) -> Any:
    """QGIS's own widget for the type of `parameter`. In a model step it can take the outputs of other steps."""
    metadata = parameter.metadata()
    parameter.setMetadata({})
    try:
        return QgsGui.processingGuiRegistry().createParameterWidgetWrapper(parameter, mode)
    finally:
        parameter.setMetadata(metadata)


class _EditorWrapper(QgsAbstractProcessingParameterWidgetWrapper):
    """Before QGIS 4.4, the bindings give the result of a factory method a new Python object, and detach the original.

    C++ still calls the original. So this object and its container are kept until C++ has deleted both, and neither
    calls a method of its own base class after construction.
    """

    def __init__(self, parameter: QgsProcessingParameterDefinition, mode: Any, editor: Any) -> None:
        super().__init__(parameter, mode)
        self._child = QObject(self)  # its parent is the attached Python object, and it is deleted with it
        self._editor = editor
        self._container = QWidget()
        self._container.setToolTip(parameter.toolTip())
        layout = QVBoxLayout(self._container)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(editor)
        editor.changed.connect(lambda: self._emit_value_changed())  # PyQt skips the methods of a detached object
        live_wrappers = _get_live_wrappers()
        live_wrappers -= {item for item in live_wrappers if sip.isdeleted(item._child) and sip.isdeleted(item._editor)}
        live_wrappers.add(self)

    def createWidget(self) -> QWidget:
        return self._container

    def setWidgetValue(self, value: Any, context: QgsProcessingContext) -> None:
        self._editor.set_value(value or None)

    def widgetValue(self) -> Any:
        return None if sip.isdeleted(self._editor) else self._editor.get_value()

    def _emit_value_changed(self) -> None:
        if not sip.isdeleted(self._child):
            wrapper = self._child.parent()
            wrapper.widgetValueHasChanged.emit(wrapper)


def _get_live_wrappers() -> set[_EditorWrapper]:
    """The application holds the set, since a dialog can outlive a reload of the plugin."""
    application = QCoreApplication.instance()
    if application.property(_LIVE_WRAPPERS_PROPERTY) is None:
        application.setProperty(_LIVE_WRAPPERS_PROPERTY, set())
    return application.property(_LIVE_WRAPPERS_PROPERTY)


class _SavedModelWrapper:
    """Models saved with Semseg 0.3 name these classes in their inputs, and QGIS before 4.4 instantiates them."""

    def __new__(cls, parameter: QgsProcessingParameterDefinition, dialog: Any, *position: int, **_: Any) -> Any:
        from processing.gui.wrappers import WidgetWrapperFactory  # the caller

        parameter.setMetadata({})
        return WidgetWrapperFactory.create_wrapper(parameter, dialog, *position)


ClassTableWrapper = ModelWrapper = _SavedModelWrapper
