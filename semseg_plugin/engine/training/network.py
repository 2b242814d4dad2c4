"""Training a network from labelled clouds."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from ...core.class_schemes import CLASS_SCHEMES, ClassScheme
from ...core.class_translation import translate_class
from ...core.errors import SemsegError
from ...core.output_files import create_temporary_directory
from ...core.progress import Progress
from ...core.signals import defer_termination
from ..evaluation.scores import ClassificationScores
from ..io.array_store import ArrayStore, get_memory_budget
from ..networks.added_class import AddedClass
from ..networks.devices import get_device_name, select_device
from ..networks.hardware import is_out_of_memory
from ..networks.model import NetworkModel
from ..processors.network import load_network_model
from .batches import BatchDataset, get_worker_count
from .checkpoints import Checkpoint
from .class_transfer import ClassTransfer, plan_class_transfer
from .config import TrainingConfig
from .distillation import Teacher, create_replay_sampler
from .network_preparation import ArchitectureConfig, initialise_network, load_crop_sampler
from .targets import TrainingTargets, find_training_targets
from .trainer import Trainer, TrainingState


@dataclass(frozen=True)
class TrainingResult:
    """The best model of a run. `scores` is None if it was cancelled before its first validation."""

    model: NetworkModel
    scores: ClassificationScores | None
    state: TrainingState
    is_finished: bool


@contextmanager
def run_training(
    config: TrainingConfig, requested_device: str, checkpoint_path: Path, progress: Progress
) -> Iterator[TrainingResult]:
    """Train, resuming from `checkpoint_path` if it matches `config`, and yield the result for the caller to save.

    SIGINT or SIGTERM stops training and is delivered when the block ends. A finished run's checkpoint is then deleted.
    """
    checkpoint = Checkpoint(checkpoint_path, config.compute_fingerprint())
    device = select_device(requested_device, progress)
    # A deferred signal may end the process, so the temporary directory is removed before it is delivered.
    with ExitStack() as signal_scope:
        with create_temporary_directory(Path(tempfile.gettempdir()), progress) as directory:
            trainer = _create_trainer(config, device, directory, progress.create_subrange(0, 0.03))
            termination = signal_scope.enter_context(defer_termination())
            with _translate_memory_errors(device):
                is_finished = trainer.fit(checkpoint, termination, progress.create_subrange(0.03, 1))
        yield TrainingResult(trainer.export_model(), trainer.scores, trainer.state, is_finished)
        if is_finished:
            checkpoint_path.unlink(missing_ok=True)


@contextmanager
def _translate_memory_errors(device: torch.device) -> Iterator[None]:
    try:
        yield
    except (RuntimeError, MemoryError) as error:
        if not is_out_of_memory(error):
            raise
        raise SemsegError(
            "Training ran out of memory on {device}. Close other programs, or choose another device or smaller "
            "settings. The next run with the same settings resumes after the last finished epoch.",
            device=get_device_name(device),
        ) from error


def _create_trainer(config: TrainingConfig, device: torch.device, directory: Path, progress: Progress) -> Trainer:
    base = load_network_model(config.base_model_path) if config.base_model_path else None
    architecture = _select_architecture(config, base, progress)
    implied_attributes = architecture.select_attributes(config.clouds, config.scheme, progress.create_subrange(0, 0))
    attributes = tuple(name for name in ("intensity", "colour") if name in config.attributes + implied_attributes)
    targets = find_training_targets(
        config.sources,
        config.validation,
        config.labels,
        config.scheme,
        config.class_names,
        attributes,
        progress.create_subrange(0, 0.3),
    )
    targets = architecture.adapt_targets(targets, config.scheme)
    transfer = _transfer_classes(config, base, targets, progress) if base else None
    targets = transfer.targets if transfer else targets
    card, network = initialise_network(architecture, base, transfer, targets, attributes, config.seed, config.scheme)

    # Workers map the points from disk, since each would otherwise receive a copy.
    store = ArrayStore(directory / "training", 0 if get_worker_count(device) else 3 * get_memory_budget())
    loading_progress = progress.create_subrange(0.3, 0.85)
    clouds, optimizer_config = (config.sources, config.validation), config.apply_overrides(network.optimizer_config)
    sampler = load_crop_sampler(
        *clouds, config.scheme, targets, card, network.margin, optimizer_config, store, loading_progress
    )
    teacher = replay_sampler = None
    if base and transfer and transfer.retained_classes:
        teacher = Teacher(base, transfer, device)
        replay_sampler = create_replay_sampler(
            base, targets.spacing, network.optimizer_config, directory, progress.create_subrange(0.85, 1)
        )
    progress.info("Device: {device}.", device=get_device_name(device))
    dataset = BatchDataset(sampler, config.augmentation, config.seed, replay_sampler)
    trainer = Trainer(card, network.to(device), dataset, targets, config)
    if base and transfer:
        trainer.enable_fine_tuning(teacher, transfer, progress)
        trainer.added_classes = _retain_added_classes(base, transfer, config.scheme)
    progress.start_stage("Training")
    return trainer


def _retain_added_classes(base: NetworkModel, transfer: ClassTransfer, scheme: ClassScheme) -> tuple[AddedClass, ...]:
    """Return the added classes of `base` in `scheme`, except those that the network now learns from labels."""
    base_scheme, retained = CLASS_SCHEMES[base.card.scheme], []
    labelled_codes = {entry.code for entry in transfer.targets.classes if entry not in transfer.retained_classes}
    for added in base.added_classes:
        point_class = translate_class(added.point_class, base_scheme, scheme)
        base_codes = tuple(base_scheme.translate_code(code, scheme) for code in added.base_codes)
        if point_class.code not in labelled_codes:
            retained.append(replace(added, point_class=point_class, base_codes=base_codes))
    return tuple(retained)


def _select_architecture(config: TrainingConfig, base: NetworkModel | None, progress: Progress) -> ArchitectureConfig:
    if not base:
        config.architecture.validate()
        return config.architecture
    architecture = ArchitectureConfig(base.card.settings["architecture"])
    if config.architecture not in (ArchitectureConfig(), architecture):
        progress.warn("The architecture and settings of the pretrained model are used: {name}.", name=architecture.name)
    return architecture


def _transfer_classes(
    config: TrainingConfig, base: NetworkModel, targets: TrainingTargets, progress: Progress
) -> ClassTransfer:
    transfer = plan_class_transfer(base.card, targets, config.labels, config.scheme)
    for entry in transfer.retained_classes:
        progress.info("Class {code}, {name}: retained from the base model.", code=entry.code, name=entry.name)
    if transfer.bands:
        progress.info("The base model's vegetation bands are retained.")
    return transfer
