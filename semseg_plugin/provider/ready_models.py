"""The ready Processing models: tool chains, declared once for the toolbox, the .model3 files and the reference."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..tools import TOOLS
from ..tools.declaration import Tool
from ..tools.parameters import Output, Parameter

_TOOLS = {tool.name: tool for tool in TOOLS}


class ModelParameter(str):
    """References the model parameter with this name."""


class StepOutput(str):
    """References the output of the step with this name."""


@dataclass(frozen=True)
class ModelStep:
    """`values` is keyed by parameter name. A list gives multiple values for one parameter."""

    name: str
    tool: Tool
    values: Mapping[str, Any]
    metrics: tuple[str, ...] = ()  # returned by the model

    def get_parameter(self, name: str) -> Parameter:
        return next(parameter for parameter in self.tool.parameters if parameter.name == name)


@dataclass(frozen=True)
class ReadyModel:
    name: str
    title: str
    summary: str
    help: str
    tags: tuple[str, ...]
    steps: tuple[ModelStep, ...]
    labels: Mapping[str, str] = field(default_factory=dict)  # overrides the steps' parameter labels
    group: str = "Ready models"

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        """Each is declared by the first step that uses it. Order: inputs, outputs, optional outputs."""
        parameters_by_name: dict[str, Parameter] = {}
        for step in self.steps:
            for name, value in step.values.items():
                if isinstance(value, ModelParameter) and value not in parameters_by_name:
                    declared = step.get_parameter(name)
                    parameters_by_name[value] = replace(
                        declared, name=str(value), label=self.labels.get(value, declared.label)
                    )
        return tuple(
            sorted(parameters_by_name.values(), key=lambda item: (1 + item.optional) * isinstance(item, Output))
        )


def _create_step(name: str, tool: str, metrics: tuple[str, ...] = (), **values: Any) -> ModelStep:
    return ModelStep(name, _TOOLS[tool], values, metrics)


_OUTPUT_LABEL = "Classified cloud"  # QGIS derives the parameter name in a .model3 file from this label
_LABELS: dict[str, Any] = {"merge": ModelParameter("merge"), "ignore": ModelParameter("ignore")}
_MEMBERS: dict[str, dict[str, Any]] = {
    "first": {"loss": "dice"},
    "second": {"loss": "dice", "variant": "deeper-head"},
    "third": {"loss": "dice-cross-entropy"},
}

READY_MODELS = (
    ReadyModel(
        "train-and-evaluate",
        "Train and evaluate",
        "Trains a random forest on labelled point clouds, and evaluates it on another.",
        "Use it to measure how well a random forest generalises to an independent area. All points of the test "
        "point cloud are classified, and the result is compared with its labels.",
        ("lidar", "random forest", "train", "test", "accuracy", "validation"),
        (
            _create_step(
                "train", "train-forest", input=ModelParameter("input"), **_LABELS, output=ModelParameter("model")
            ),
            _create_step(
                "classify",
                "classify-forest",
                input=ModelParameter("reference"),
                model=StepOutput("train"),
                change="all",
                output=ModelParameter("output"),
            ),
            _create_step(
                "evaluate",
                "evaluate",
                ("overall_accuracy", "mean_iou", "kappa"),
                input=StepOutput("classify"),
                reference=ModelParameter("reference"),
                **_LABELS,
                report=ModelParameter("report"),
            ),
        ),
        {"reference": "Labelled test point cloud", "output": _OUTPUT_LABEL},
    ),
    ReadyModel(
        "ensemble-of-three",
        "Ensemble of three",
        "Trains three transformer networks, and classifies with their ensemble.",
        "Use it with a GPU, when accuracy matters more than time. One network uses the Dice loss, one adds a "
        "deeper head, and one adds cross-entropy. The ensemble then classifies the point cloud, with five views "
        "per network.",
        ("lidar", "deep learning", "ensemble", "transformer", "test-time augmentation", "train"),
        (
            *(
                _create_step(
                    name,
                    "train-network",
                    input=ModelParameter("labelled"),
                    minutes=ModelParameter("minutes"),
                    **_LABELS,
                    architecture="msg-transformer",
                    **settings,
                    seed=seed,
                    output=ModelParameter(name),
                )
                for seed, (name, settings) in enumerate(_MEMBERS.items())
            ),
            _create_step(
                "vote",
                "classify-network",
                input=ModelParameter("input"),
                model=[*map(StepOutput, _MEMBERS)],
                weights="0.4 0.35 0.25",
                views=5,
                output=ModelParameter("output"),
            ),
        ),
        {
            "input": "Point cloud to classify",
            "minutes": "Training time per network in minutes",
            "first": "First model",
            "second": "Second model",
            "third": "Third model",
            "output": _OUTPUT_LABEL,
        },
    ),
)
