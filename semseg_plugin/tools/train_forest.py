"""Train forest."""

from __future__ import annotations

from pathlib import Path

from ..core.class_schemes import CLASS_SCHEMES
from ..core.messages import Message
from ..core.progress import Progress
from . import model_tool
from .arguments import declare
from .declaration import Results, Tool
from .model_tool import TrainingArguments
from .parameters import Choice, Flag, ModelOutput, Number

_ROWS_PER_TREE = 80_000


class TrainForestArguments(TrainingArguments):
    preset: str = declare(
        Choice(
            "Features",
            "",
            "default",
            advanced=True,
            options={
                "default": "Shape, height above ground, context and returns",
                "paper": "As published: 9 scales of 16",
            },
        )
    )
    voxel: float | None = declare(
        Number(
            "Minimum voxel size",
            "Default: derived from the point spacing.",
            optional=True,
            advanced=True,
            minimum=0.01,
            maximum=4,
            unit="m",
        )
    )
    trees: int | None = declare(
        Number(
            "Number of trees",
            "By default 40, or 50 as published.",
            optional=True,
            advanced=True,
            minimum=5,
            maximum=500,
            is_integer=True,
        )
    )
    depth: int = declare(Number("Maximum tree depth", "", 30, advanced=True, minimum=1, maximum=60, is_integer=True))
    samples: int = declare(
        Number(
            "Number of training points",
            "Sampled equally from each class.",
            600_000,
            advanced=True,
            minimum=1000,
            maximum=5_000_000,
            is_integer=True,
        )
    )
    grid_search: bool = declare(
        Flag(
            "Grid search for tree depth and leaf size",
            "Five-fold cross-validation; takes three times as long.",
            advanced=True,
        )
    )
    output: Path = declare(ModelOutput("Model", method="forest"))


def train_forest(arguments: TrainForestArguments, progress: Progress) -> Results:
    from ..engine.features.pyramid import FeatureConfig
    from ..engine.processors.forest import save_forest_model
    from ..engine.training.forest import train_forest_model
    from ..engine.training.forest_fitting import ForestConfig

    is_paper_preset = arguments.preset == "paper"
    targets = model_tool.read_training_targets(arguments, progress.create_subrange(0, 0.05))
    feature_config = FeatureConfig.from_spacing(
        targets.spacing, is_paper_preset, model_tool.get_input_attributes(arguments), arguments.voxel
    )
    forest_config = ForestConfig(
        arguments.trees or (50 if is_paper_preset else 40), arguments.depth, 2, _ROWS_PER_TREE, arguments.seed
    )
    forest, scores = train_forest_model(
        arguments.input,
        arguments.validation,
        CLASS_SCHEMES[arguments.scheme],
        targets,
        feature_config,
        forest_config,
        arguments.samples,
        arguments.grid_search,
        progress.create_subrange(0.05, 1),
    )
    save_forest_model(forest, arguments.output, progress)
    importances = dict(sorted(forest.card.settings["importances"].items(), key=lambda item: -item[1]))
    progress.listener.measured("importances", {"names": list(importances), "values": list(importances.values())})
    progress.info("The most important features: {names}.", names=", ".join(list(importances)[:5]))
    if arguments.report:
        report = model_tool.create_training_report(arguments, forest.card, scores, progress)
        report.add_heading(Message("Feature importance"))
        report.add_bar_chart(dict(list(importances.items())[:25]))
        report.write(arguments.report)
    return model_tool.report_training_scores(forest.card, scores, arguments.output.name, progress)


TOOL = Tool(
    name="train-forest",
    title="Train forest",
    group="Train",
    summary="Trains a random forest on labelled point clouds, in under a minute.",
    help="Use it to apply the classes of a labelled tile or a few labelled polygons to other data. It trains a "
    "random forest on geometric features of each point's neighbourhood, and needs no GPU.",
    tags=("lidar", "random forest", "machine learning", "supervised", "covariance", "train"),
    arguments=TrainForestArguments,
    function=train_forest,
    metrics=model_tool.SCORE_METRICS,
    positional=("input",),
)
