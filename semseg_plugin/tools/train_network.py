"""Train network."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from ..core.bundled_models import get_bundled_model_path
from ..core.class_schemes import CLASS_SCHEMES
from ..core.messages import Message
from ..core.output_files import publish_pending_outputs
from ..core.progress import Progress
from ..core.torch_support import require_torch
from ..engine.networks.architectures import ARCHITECTURES, DEFAULT_ARCHITECTURE
from . import model_tool
from .arguments import declare
from .declaration import Results, Tool
from .model_tool import TrainingArguments
from .network_tool import BUNDLED_NETWORK, DEVICE
from .parameters import Choice, Flag, Model, ModelOutput, Number

if TYPE_CHECKING:
    from ..engine.training.config import TrainingConfig
    from ..engine.training.network import TrainingResult


class TrainNetworkArguments(TrainingArguments, leading=("fine_tune", "model", "minutes")):
    fine_tune: bool = declare(Flag("Start from the bundled network", "Best for airborne data with few labels."))
    model: Path | None = declare(
        Model("Pretrained model", "Its architecture is used.", optional=True, advanced=True, method="network")
    )
    minutes: float = declare(Number("Training time in minutes", "", 10, minimum=0.01, maximum=100_000))
    architecture: str = declare(Choice("Architecture", "", DEFAULT_ARCHITECTURE, advanced=True, options=ARCHITECTURES))
    preset: str = declare(
        Choice(
            "Architecture preset",
            "The published settings are larger, and need a GPU.",
            "scaled",
            advanced=True,
            options={"scaled": "Scaled to the data", "paper": "As published"},
        )
    )
    variant: tuple[str, ...] | None = declare(
        Choice(
            "Variants",
            "For reproducing the ablation studies of the papers.",
            optional=True,
            advanced=True,
            multiple=True,
            options={
                "concatenation": "msg-transformer: concatenation instead of the transformer",
                "deeper-head": "msg-transformer: deeper head",
                "no-ground-attention": "ground-aware: without ground-aware attention",
                "fcn-ground": "ground-aware: ground from its own ground-fcn",
                "filter-ground": "ground-aware: ground from the ground filter",
                "cube-map": "image-baseline: cube map, for terrestrial scans",
                "top-down": "image-baseline: from above, for airborne data",
                "no-terrain": "Without height above ground and returns as inputs",
            },
        )
    )
    epochs: int | None = declare(
        Number(
            "Epochs",
            "Instead of minutes. On the CPU, the same seed then gives the same model.",
            optional=True,
            advanced=True,
            minimum=1,
            maximum=100_000,
            is_integer=True,
        )
    )
    patience: int = declare(
        Number("Early stopping patience in epochs", "", 15, advanced=True, minimum=1, is_integer=True)
    )
    loss: str | None = declare(
        Choice(
            "Loss",
            "The default depends on the architecture.",
            optional=True,
            advanced=True,
            options={
                "cross-entropy": "Cross-entropy",
                "class-balanced": "Class-balanced cross-entropy",
                "dice": "Dice",
                "dice-cross-entropy": "Dice and cross-entropy",
                "focal-dice": "Focal and Dice",
                "focal": "Focal",
            },
        )
    )
    schedule: str | None = declare(
        Choice(
            "Learning-rate schedule",
            "The default depends on the architecture.",
            optional=True,
            advanced=True,
            options={
                "cosine": "Cosine",
                "warm-restarts": "Cosine with warm restarts",
                "steps": "Step decay (halving)",
                "constant": "Constant",
            },
        )
    )
    learning_rate: float | None = declare(
        Number(
            "Learning rate",
            "The default depends on the architecture.",
            optional=True,
            advanced=True,
            minimum=1e-06,
            maximum=1,
        )
    )
    batch_size: int | None = declare(
        Number(
            "Batch size",
            "Crops per training step. The default depends on the architecture. A GPU is used better by 16 or more.",
            optional=True,
            advanced=True,
            minimum=2,
            maximum=64,
            is_integer=True,
        )
    )
    augmentation: str = declare(
        Choice(
            "Augmentation",
            "",
            "light",
            advanced=True,
            options={"light": "Light: for the same survey", "strong": "Strong: for other sensors and densities"},
        )
    )
    device: str = declare(DEVICE)
    output: Path = declare(ModelOutput("Model", method="network"))


def train_network(arguments: TrainNetworkArguments, progress: Progress) -> Results:
    require_torch()
    from ..engine.training.network import run_training

    checkpoint_path = arguments.output.with_suffix(".checkpoint")
    with run_training(_create_config(arguments), arguments.device, checkpoint_path, progress) as result:
        results = _save_outputs(arguments, result, progress)
        publish_pending_outputs()  # before a deferred signal is delivered
        return results


def _create_config(arguments: TrainNetworkArguments) -> TrainingConfig:
    from ..engine.training.augmentation import AUGMENTATIONS
    from ..engine.training.config import TrainingConfig
    from ..engine.training.network_preparation import ArchitectureConfig

    return TrainingConfig(
        sources=arguments.input,
        validation=arguments.validation,
        labels=model_tool.get_label_mapping(arguments),
        scheme=CLASS_SCHEMES[arguments.scheme],
        class_names=arguments.names,
        attributes=model_tool.get_input_attributes(arguments),
        architecture=ArchitectureConfig(arguments.architecture, arguments.preset == "paper", arguments.variant or ()),
        base_model_path=arguments.model or (get_bundled_model_path(BUNDLED_NETWORK) if arguments.fine_tune else None),
        augmentation=AUGMENTATIONS[arguments.augmentation],
        minutes=arguments.minutes,
        epochs=arguments.epochs,
        patience=arguments.patience,
        seed=arguments.seed,
        loss=arguments.loss,
        schedule=arguments.schedule,
        learning_rate=arguments.learning_rate,
        batch_size=arguments.batch_size,
    )


def _get_save_path(path: Path, is_finished: bool) -> Path:
    """Return `path`, with the suffix "-cancelled" if a cancelled run would replace an existing file."""
    return path if is_finished or not path.exists() else path.with_stem(f"{path.stem}-cancelled")


def _save_outputs(arguments: TrainNetworkArguments, result: TrainingResult, progress: Progress) -> Results:
    from ..engine.io.model_file import save_model
    from ..engine.processors.added_classes import encode_model

    model, is_finished = result.model, result.is_finished
    output = _get_save_path(arguments.output, is_finished)
    report = _get_save_path(arguments.report, is_finished) if arguments.report else None
    save_model(output, *encode_model(model), progress)
    if not is_finished and result.state.history:
        progress.warn("Cancelled. The best model so far is {path}. The same settings resume the run.", path=output)
    elif not is_finished:
        progress.warn(
            "Cancelled in the first epoch. The model after {count:,} steps is {path}.",
            count=result.state.steps,
            path=output,
        )
    if report:
        page = model_tool.create_training_report(arguments, model.card, result.scores, progress)
        if result.state.history:
            page.add_heading(Message("Learning curves, by epoch"))
            page.add_line_chart(Message("Training loss"), [row["loss"] for row in result.state.history])
            page.add_line_chart(Message("Validation mean IoU"), [row["mean_iou"] for row in result.state.history])
        page.write(report)
    paths = {"output": str(output), **({"report": str(report)} if report else {})}
    return {**model_tool.report_training_scores(model.card, result.scores, output.name, progress), **paths}


TOOL = Tool(
    name="train-network",
    title="Train network",
    group="Train",
    summary="Trains a deep neural network on labelled point clouds, from scratch or by fine-tuning.",
    help="Use it for the highest accuracy on labelled tiles. With few labels, fine-tune the bundled network. "
    "Cancel saves the best model so far, and a run with the same settings resumes the training.",
    tags=("lidar", "deep learning", "neural network", "fine-tune", "transfer learning", "gpu", "train"),
    arguments=TrainNetworkArguments,
    function=train_network,
    metrics=model_tool.SCORE_METRICS,
    positional=("input",),
)
