"""Classify with network."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from ..core.bundled_models import get_bundled_model_path
from ..core.class_schemes import CLASS_SCHEMES
from ..core.progress import Progress
from .arguments import declare
from .block_tool import POINT_METRICS, EditScope, collect_sources, run_block_processor
from .declaration import Results, Tool
from .model_tool import CONFIDENCE, ModelClassificationArguments, create_class_decoder
from .network_tool import BUNDLED_NETWORK, DEVICE
from .parameters import Flag, Model, Number, Numbers


class ClassifyNetworkArguments(ModelClassificationArguments, leading=("model",)):
    model: tuple[Path, ...] | None = declare(
        Model(
            "Model",
            "Default: the bundled airborne network. For a mobile or terrestrial scan, choose street.",
            optional=True,
            multiple=True,
            method="network",
            bundled=True,
        )
    )
    only_added: bool = declare(
        Flag(
            "Assign only the added classes",
            "For a classified point cloud and a model from Add class. All other points keep their class.",
        )
    )
    device: str = declare(DEVICE)
    weights: tuple[float, ...] | None = declare(
        Numbers("Model weights", "One per model, such as 0.4 0.35 0.25.", optional=True, advanced=True)
    )
    views: int = declare(
        Number(
            "Test-time augmentation",
            "Number of rotated and mirrored views to average. Run time is proportional to it.",
            1,
            advanced=True,
            minimum=1,
            maximum=8,
            is_integer=True,
        )
    )
    confidence: bool = declare(CONFIDENCE)
    entropy: bool = declare(
        Flag("Add entropy", "An attribute from 0 (certain) to 1 (maximum uncertainty).", advanced=True)
    )
    explain: bool = declare(
        Flag(
            "Add gate weights or certainty",
            "Attributes with the scale weights of msg-transformer, or the certainty of ground-fcn.",
            advanced=True,
        )
    )
    full_precision: bool = declare(
        Flag("Full precision", "Slower on a GPU, with the same result on every device.", advanced=True)
    )

    def get_edit_scope(self) -> EditScope:
        scope = super().get_edit_scope()
        if self.only_added and scope.change == "unclassified":
            classes = EditScope.from_classes(scope.classes, CLASS_SCHEMES[self.scheme]).classes
            return replace(scope, change="listed", classes=classes)
        return scope


def classify_network(arguments: ClassifyNetworkArguments, progress: Progress) -> Results:
    from ..engine.processors.automatic_device import resolve_automatic_device
    from ..engine.processors.network import NetworkEnsemble, load_network_model

    models = [load_network_model(path) for path in arguments.model or [get_bundled_model_path(BUNDLED_NETWORK)]]
    weights, sources = arguments.weights or [1.0] * len(models), collect_sources(arguments)
    ensemble = NetworkEnsemble(
        models,
        weights,
        create_class_decoder(arguments, models[0].card, progress, arguments.entropy),
        arguments.views,
        resolve_automatic_device(arguments.device, models, arguments.views, sources, arguments.extent, progress),
        not arguments.full_precision,
        arguments.explain,
        arguments.only_added,
    )
    return run_block_processor(arguments, ensemble.create_processor(progress), progress)


TOOL = Tool(
    name="classify-network",
    title="Classify with network",
    group="Classify",
    summary="Classifies ground, vegetation and buildings with a deep neural network.",
    help="For airborne data, the bundled network needs no training and no GPU. For custom classes, select a model "
    "from Train network. Multiple models are combined as an ensemble.",
    tags=("lidar", "deep learning", "neural network", "classification", "buildings", "vegetation", "gpu", "automatic"),
    arguments=ClassifyNetworkArguments,
    function=classify_network,
    metrics=POINT_METRICS,
)
