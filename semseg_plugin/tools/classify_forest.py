"""Classify with forest."""

from __future__ import annotations

from pathlib import Path

from ..core.bundled_models import get_bundled_model_path
from ..core.progress import Progress
from .arguments import declare
from .block_tool import POINT_METRICS, run_block_processor
from .declaration import Results, Tool
from .model_tool import CONFIDENCE, ModelClassificationArguments, create_class_decoder
from .parameters import Model, Number

BUNDLED_FOREST = "airborne-forest.safetensors"
DEFAULT_SMOOTHING = 2


class ClassifyForestArguments(ModelClassificationArguments, leading=("model",)):
    model: Path | None = declare(
        Model("Model", "Default: the bundled airborne random forest.", optional=True, method="forest", bundled=True)
    )
    smoothing: int = declare(
        Number(
            "Smoothing iterations",
            "Removes isolated misclassified points and preserves edges.",
            DEFAULT_SMOOTHING,
            advanced=True,
            maximum=5,
            is_integer=True,
        )
    )
    confidence: bool = declare(CONFIDENCE)


def classify_forest(arguments: ClassifyForestArguments, progress: Progress) -> Results:
    from ..engine.processors.forest import create_forest_processor, load_forest_model

    forest = load_forest_model(arguments.model or get_bundled_model_path(BUNDLED_FOREST))
    return run_block_processor(
        arguments,
        create_forest_processor(forest, create_class_decoder(arguments, forest.card, progress), arguments.smoothing),
        progress,
    )


TOOL = Tool(
    name="classify-forest",
    title="Classify with forest",
    group="Classify",
    summary="Classifies points with a random forest on geometric features.",
    help="Use it with a model from Train forest, or with the bundled one for ground, vegetation and buildings in "
    "airborne data.",
    tags=("lidar", "random forest", "classification", "buildings", "vegetation", "predict"),
    arguments=ClassifyForestArguments,
    function=classify_forest,
    metrics=POINT_METRICS,
)
