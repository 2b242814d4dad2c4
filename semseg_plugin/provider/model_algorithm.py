"""A ready model, as a graphical model of Processing."""

from __future__ import annotations

from typing import Any

from qgis.core import (
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingModelAlgorithm,
    QgsProcessingModelChildAlgorithm,
    QgsProcessingModelChildParameterSource,
    QgsProcessingModelOutput,
    QgsProcessingModelParameter,
    QgsProcessingOutputNumber,
)
from qgis.PyQt.QtCore import QPointF

from ..runtime.translation import translate
from ..tools.parameters import Choice, Output, Parameter
from .algorithm_metadata import AlgorithmMetadataMixin, ParameterValues, get_algorithm_id
from .definitions import create_parameter_definition
from .ready_models import ModelParameter, ModelStep, ReadyModel, StepOutput

_Source = QgsProcessingModelChildParameterSource
_COLUMN_WIDTH, _ROW_HEIGHT = 260, 130  # in the model designer


def build_processing_model(ready_model: ReadyModel, model: QgsProcessingModelAlgorithm) -> QgsProcessingModelAlgorithm:
    """Fill an empty `model`. It can then be opened in the model designer, or saved as a .model3 file."""
    model.setName(translate(ready_model.title))
    model.setGroup("Semseg")
    model.setHelpContent({"SHORT_DESCRIPTION": translate(ready_model.summary), "ALG_DESC": translate(ready_model.help)})
    parameters_by_name = {parameter.name: parameter for parameter in ready_model.parameters}
    inputs = [parameter for parameter in parameters_by_name.values() if not isinstance(parameter, Output)]
    for row, parameter in enumerate(inputs):
        component = QgsProcessingModelParameter(parameter.name.upper())
        component.setPosition(QPointF(_COLUMN_WIDTH / 2, (row + 0.5) * _ROW_HEIGHT))
        model.addModelParameter(create_parameter_definition(parameter), component)
    model.setParameterOrder([parameter.name.upper() for parameter in inputs])
    for row, step in enumerate(ready_model.steps):
        model.addChildAlgorithm(
            _create_child_algorithm(step, parameters_by_name, QPointF(2 * _COLUMN_WIDTH, (row + 0.5) * _ROW_HEIGHT))
        )
    model.updateDestinationParameters()
    return model


def _create_child_algorithm(
    step: ModelStep, parameters_by_name: dict[str, Parameter], position: QPointF
) -> QgsProcessingModelChildAlgorithm:
    child = QgsProcessingModelChildAlgorithm(get_algorithm_id(step.tool.name))
    child.setChildId(step.name)
    child.setDescription(translate(step.tool.title))
    child.setPosition(position)
    outputs = {}
    for name, value in step.values.items():
        parameter = step.get_parameter(name)
        if isinstance(parameter, Output):
            outputs[value] = (name, translate(parameters_by_name[value].label))
        else:
            values = value if isinstance(value, list) else [value]
            child.addParameterSources(name.upper(), [_create_parameter_source(parameter, item) for item in values])
    components = {}
    for row, (name, (source, label)) in enumerate(outputs.items()):
        component = components[name.upper()] = QgsProcessingModelOutput(name.upper(), label)
        component.setChildId(step.name)
        component.setChildOutputName(source.upper())
        component.setPosition(position + QPointF(1.2 * _COLUMN_WIDTH, (row + 0.5) * _ROW_HEIGHT / 3))
    child.setModelOutputs(components)
    return child


def _create_parameter_source(parameter: Parameter, value: Any) -> QgsProcessingModelChildParameterSource:
    if isinstance(value, ModelParameter):
        return _Source.fromModelParameter(value.upper())
    if isinstance(value, StepOutput):
        return _Source.fromChildOutput(str(value), "OUTPUT")
    if isinstance(parameter, Choice) and value in parameter.options:
        value = list(parameter.options).index(value)  # the designer knows only indexes
    return _Source.fromStaticValue(value)


class ModelAlgorithm(AlgorithmMetadataMixin, QgsProcessingModelAlgorithm):
    """The model in the toolbox. Its outputs have fixed names, which QGIS would derive from their translated labels."""

    tool: ReadyModel

    def __init__(self, ready_model: ReadyModel) -> None:
        super().__init__()
        self.tool = ready_model

    def createInstance(self) -> ModelAlgorithm:
        return ModelAlgorithm(self.tool)

    def initAlgorithm(self, configuration: ParameterValues | None = None) -> None:
        build_processing_model(self.tool, self)
        output_metadata = {}
        for derived_definition in self.destinationParameterDefinitions():
            output_metadata[derived_definition.metadata()["_modelChildOutputName"]] = derived_definition.metadata()
            self.removeParameter(derived_definition.name())
        for parameter in self.tool.parameters:
            if isinstance(parameter, Output):
                definition = create_parameter_definition(parameter)
                definition.setMetadata(output_metadata[parameter.name.upper()])
                self.addParameter(definition)
        for step in self.tool.steps:
            for metric in step.tool.metrics:
                if metric.name in step.metrics:
                    self.addOutput(QgsProcessingOutputNumber(metric.name.upper(), translate(metric.label)))

    def processAlgorithm(
        self, parameters: ParameterValues, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> ParameterValues:
        results = super().processAlgorithm(parameters, context, feedback)
        labels = {item.name(): item.description() for item in self.destinationParameterDefinitions()}
        for path in context.layersToLoadOnCompletion():
            details = context.layerToLoadOnCompletionDetails(path)
            details.name = labels.get(details.name, details.name)  # otherwise a temporary layer is named OUTPUT
        for step in self.tool.steps:
            step_results = results.get("CHILD_RESULTS", {}).get(step.name, {})
            results.update({name: step_results.get(name) for name in map(str.upper, step.metrics)})
        return results
