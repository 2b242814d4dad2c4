"""The training loop of all architectures."""

from __future__ import annotations

import copy
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import cast

import numpy as np
import torch

from ...core.errors import Cancelled, SemsegError
from ...core.messages import format_duration
from ...core.model_card import ModelCard
from ...core.progress import Progress
from ..evaluation.scores import ClassificationScores, compute_confusion_matrix
from ..networks.added_class import AddedClass
from ..networks.devices import create_autocast
from ..networks.interface import NetworkInput, SegmentationNetwork
from ..networks.losses import compute_class_weights, compute_segmentation_loss
from ..networks.model import NetworkModel
from ..processors.terrain_roles import get_terrain_roles
from .batches import BatchDataset, TrainingBatch, get_worker_count, iterate_batches
from .checkpoints import Checkpoint
from .class_transfer import ClassTransfer
from .config import TrainingConfig
from .crop_sampler import UNLABELLED
from .distillation import Teacher
from .fine_tuning import WeightSelector, adapt_last_layer
from .optimizer import compute_learning_rate_factor, create_optimizers, interpolate_weights
from .targets import TrainingTargets

_EPOCH_STEP_RANGE = (20, 1000)
_TIMED_STEP = 4  # earlier steps include compilation and warm-up
_MAX_SECONDS_BEFORE_ESTIMATE = 20.0
_MIN_USEFUL_STEPS = 100
_MAX_VALIDATION_FRACTION = 0.1  # of a budget in minutes
_MIN_TIMED_EPOCHS = 4


@dataclass
class TrainingState:
    """The progress of a run. `history` has one row per epoch, and `confusion` is that of the best epoch."""

    steps: int = 0
    seconds: float = 0.0
    history: list[dict[str, float]] = field(default_factory=list)
    best_epoch: int = 0
    confusion: list[list[int]] = field(default_factory=list)


class Trainer:
    """Trains `network`, and validates a moving average of its weights, which varies less between epochs."""

    def __init__(
        self,
        card: ModelCard,
        network: SegmentationNetwork,
        dataset: BatchDataset,
        targets: TrainingTargets,
        config: TrainingConfig,
    ) -> None:
        self.card, self.network, self.dataset = card, network.train(), dataset
        self.targets, self.config, self.state = targets, config, TrainingState()
        self.device = network.head.weight.device
        self.average, self.best = (copy.deepcopy(network).eval().requires_grad_(False) for _ in range(2))
        self._optimizer_config = config.apply_overrides(network.optimizer_config)
        self._optimizers = create_optimizers(network, self._optimizer_config)
        self._has_started = self._has_logged_estimate = False
        self._validation_seconds = 1e-3
        self._selector: WeightSelector | None = None
        self._teacher: Teacher | None = None
        self.added_classes: tuple[AddedClass, ...] = ()
        self._termination = threading.Event()
        self._allowed_classes = torch.from_numpy(targets.allowed_classes).to(self.device)
        self._class_weights = compute_class_weights(torch.from_numpy(targets.class_counts).float().to(self.device))
        batch_count = targets.code_counts.sum() / self._optimizer_config.batch_points
        self._epoch_steps = int(np.clip(batch_count, *_EPOCH_STEP_RANGE))

    def enable_fine_tuning(self, teacher: Teacher | None, transfer: ClassTransfer, progress: Progress) -> None:
        """Refit the last layer, and freeze the batch statistics, which a few tiles would bias.

        `teacher` supplies pseudo-labels for the classes that the labels lack.
        """
        if teacher:
            batch = self._create_input(replace(self.dataset, replay_sampler=None)[0])
            teacher.initialise_new_rows(self.network, batch, cast("torch.Tensor", batch.allowed_classes))
        self.best.load_state_dict(self.network.state_dict())
        base_network = copy.deepcopy(self.best)
        self.card = adapt_last_layer(self.best, self.card, self.dataset, transfer, progress)
        for network in (self.average, self.network):
            network.load_state_dict(self.best.state_dict())
        self._selector, self._teacher = WeightSelector(base_network, copy.deepcopy(self.best)), teacher
        for module in self.network.modules():
            if isinstance(module, (torch.nn.BatchNorm1d, torch.nn.BatchNorm2d, torch.nn.BatchNorm3d)):
                module.eval()

    def fit(self, checkpoint: Checkpoint, termination: threading.Event, progress: Progress) -> bool:
        """Return whether the run finished. Cancel or `termination` abandons the current step or validation.

        Raises `Cancelled` if no step was completed, since there is then no model to keep.
        """
        self._termination = termination
        modules = {"network": self.network, "average": self.average, "best": self.best}
        if saved_state := checkpoint.restore(modules, self._optimizers):
            self.state = TrainingState(**saved_state)
            progress.info("Resuming after epoch {epoch}.", epoch=len(self.state.history))
        state, start_time = self.state, time.monotonic() - self.state.seconds
        networks = [*modules.values(), *([self._teacher.network] if self._teacher else [])]
        try:
            with (
                closing(iterate_batches(self.dataset, state.steps, get_worker_count(self.device))) as batches,
                # Only on the CPU can one step take many seconds.
                _call_between_layers(networks * (self.device.type == "cpu"), lambda: self._check_cancelled(progress)),
            ):
                while self._get_budget_fraction() < 1 and len(state.history) - state.best_epoch < self.config.patience:
                    loss = self._train_epoch(batches, start_time, progress)
                    self._evaluate_epoch(loss, start_time, progress)
                    checkpoint.save(modules, self._optimizers, asdict(state), progress)
                if self._selector:
                    validate = partial(self._validate, progress=progress)
                    self.best, scores = self._selector.select_weights(self.best, validate, progress)
                    state.confusion = scores.confusion.tolist()
        except Cancelled:
            if not state.steps:
                raise
            if not state.history:
                self.best = self.average
            return False
        progress.listener.measured("training_finished", {"steps": state.steps})
        if self._get_budget_fraction() < 1:
            progress.info("Stopped early: no improvement in {count} epochs.", count=self.config.patience)
        return True

    @property
    def scores(self) -> ClassificationScores | None:
        """The scores of the best epoch, or None before the first validation."""
        return self._create_scores(np.array(self.state.confusion)) if self.state.confusion else None

    def export_model(self) -> NetworkModel:
        """Return the best model so far, with its validation scores in the card."""
        scores, validation = self.scores, {}
        if scores:
            square_width = self.dataset.sampler.square_width
            split = {"separate_cloud": True} if self.config.validation else {"squares_m": square_width}
            validation = {**scores.to_json(), **split, **self.targets.get_scope(int(scores.confusion.sum()))}
            validation.update(epoch=self.state.best_epoch, history=self.state.history)
        model = NetworkModel.from_network(replace(self.card, validation=validation), self.best)
        return replace(model, added_classes=self.added_classes)

    def _check_cancelled(self, progress: Progress) -> None:
        progress.raise_if_cancelled()
        if self._termination.is_set():
            raise Cancelled

    def _get_budget_fraction(self) -> float:
        config, state = self.config, self.state
        if config.epochs:
            return state.steps / (config.epochs * self._epoch_steps)
        return state.seconds / (60 * config.minutes)

    def _train_epoch(self, batches: Iterator[TrainingBatch], start_time: float, progress: Progress) -> float:
        """Train on about as many points as the clouds have, or for part of a time budget. Return the mean loss."""
        state, config = self.state, self.config
        losses: list[torch.Tensor] = []
        max_epochs = max(_MAX_VALIDATION_FRACTION * 60 * config.minutes / self._validation_seconds, _MIN_TIMED_EPOCHS)
        timed_epochs = min(max(self._optimizer_config.timed_epochs, config.minutes / 2), max_epochs)
        end_fraction = min(self._get_budget_fraction() + 1 / (config.epochs or timed_epochs), 1.0)
        while not losses or self._get_budget_fraction() < end_fraction - 1e-9:
            step_start_time = time.monotonic()
            progress.advance(self._get_budget_fraction())
            self._check_cancelled(progress)
            batch = self._create_input(next(batches))
            torch.manual_seed(config.seed + state.steps)
            losses.append(self._train_step(batch))
            state.steps, state.seconds = state.steps + 1, time.monotonic() - start_time
            if not self._has_started:
                self._has_started = True
                progress.listener.measured("training_started", {})  # after Cancel, QGIS now waits for the model
            is_timed_step = state.steps >= _TIMED_STEP or state.seconds > _MAX_SECONDS_BEFORE_ESTIMATE
            if is_timed_step and not self._has_logged_estimate:
                self._log_time_estimate(time.monotonic() - step_start_time, progress)
        loss = float(torch.stack(losses).mean())
        if not np.isfinite(loss):
            raise SemsegError("Training diverged. Lower the learning rate.")
        return loss

    def _log_time_estimate(self, step_seconds: float, progress: Progress) -> None:
        epochs, self._has_logged_estimate = self.config.epochs, True
        steps = epochs * self._epoch_steps if epochs else round(60 * self.config.minutes / max(step_seconds, 1e-3))
        progress.info(
            "About {steps:,} steps in {time} on this device.", steps=steps, time=format_duration(steps * step_seconds)
        )
        if steps < _MIN_USEFUL_STEPS and not epochs and self._optimizer_config.uses_windows:
            progress.warn("That is too few steps to converge. Allow more minutes, or use a GPU or scaled settings.")

    def _train_step(self, batch: NetworkInput) -> torch.Tensor:
        optimizer_config = self._optimizer_config
        label_sets: tuple[torch.Tensor, ...] = (cast("torch.Tensor", batch.allowed_classes),)
        if self._teacher:
            # Separate loss terms, so that many pseudo-labels do not outweigh a few labels.
            label_sets = self._teacher.label_batch(batch, label_sets[0])
            batch = replace(batch, allowed_classes=label_sets[0] | label_sets[1])
        with create_autocast(self.device, training=True):
            output = self.network(batch)
        logits = output.logits.float().T.contiguous()
        logits = logits.gather(1, output.unit_indices.expand(len(logits), -1))
        loss = logits.new_zeros(()) + output.auxiliary_loss
        for labels in label_sets:
            allowed = labels.T if output.supervised_indices is None else labels.T[:, output.supervised_indices]
            loss = loss + compute_segmentation_loss(optimizer_config.loss, logits, allowed, self._class_weights)
        self.network.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 2.0)
        rate_factor = compute_learning_rate_factor(optimizer_config.schedule, self._get_budget_fraction())
        with create_autocast(self.device, training=True):
            for optimizer in self._optimizers:
                optimizer.param_groups[0]["lr"] = optimizer_config.learning_rate * rate_factor
                optimizer.step()
        interpolate_weights(self.average, self.network, max(20 / (self.state.steps + 20), 0.002))
        return loss.detach()

    def _create_input(self, batch: TrainingBatch) -> NetworkInput:
        codes = batch.codes.to(self.device).long().expand(self._allowed_classes.shape[1], -1)
        return NetworkInput(batch.table.to(self.device), tuple(batch.sizes), self._allowed_classes.T.gather(1, codes).T)

    def _validate(self, network: SegmentationNetwork, progress: Progress) -> ClassificationScores:
        class_count = len(self.card.classes)
        confusion = np.zeros((class_count, class_count), np.int64)
        roles = get_terrain_roles(self.card)
        for table, codes, terrain_logits in self.dataset.sampler.iterate_fixed_crops():
            self._check_cancelled(progress)
            if (codes == UNLABELLED).all():
                continue
            batch = NetworkInput(torch.from_numpy(table).to(self.device), (len(table),), query_mask=codes != UNLABELLED)
            with torch.no_grad(), create_autocast(self.device):
                output = network(batch)
            reference = self.targets.class_indices[codes]
            if self.card.terrain_weight:
                logits = output.logits.float()[output.unit_indices].cpu().numpy()
                predicted = (logits + terrain_logits[:, roles]).argmax(axis=1)
            else:
                predicted = output.logits.argmax(dim=1)[output.unit_indices].cpu().numpy()
            reference, predicted = reference[reference >= 0], predicted[reference >= 0]
            if self._teacher:
                predicted = self._teacher.merge_retained(reference, predicted)
            confusion += compute_confusion_matrix(reference, predicted, class_count)
        return self._create_scores(confusion)

    def _create_scores(self, confusion: np.ndarray) -> ClassificationScores:
        # A class without reference points would score zero for one false positive, making model selection noisy.
        absent_codes = [entry.code for entry, row in zip(self.card.classes, confusion, strict=True) if not row.any()]
        return ClassificationScores(self.card.classes, confusion, absent_codes)

    def _evaluate_epoch(self, loss: float, start_time: float, progress: Progress) -> None:
        state, scores = self.state, self._validate(self.average, progress)
        self._validation_seconds = max(time.monotonic() - start_time - state.seconds, 1e-3)
        state.seconds, overall = state.seconds + self._validation_seconds, scores.overall
        record = {"epoch": len(state.history) + 1, "seconds": round(state.seconds, 1), "loss": loss, **overall}
        state.history.append(record)
        if overall["mean_iou"] >= max(row["mean_iou"] for row in state.history):
            self.best.load_state_dict(self.average.state_dict())
            state.best_epoch, state.confusion = len(state.history), scores.confusion.tolist()
        progress.listener.measured("epoch", record)
        progress.info(
            "Epoch {epoch}: loss {loss:.4f}, mean IoU {score:.1%}.",
            epoch=len(state.history),
            loss=loss,
            score=overall["mean_iou"],
        )


@contextmanager
def _call_between_layers(networks: Iterable[torch.nn.Module], callback: Callable[[], None]) -> Iterator[None]:
    """Call `callback` before each layer's forward pass, and after each parameter's gradient is computed."""
    with ExitStack() as hooks:
        for network in networks:
            for module in network.modules():
                hooks.callback(module.register_forward_pre_hook(lambda *_: callback()).remove)
            for parameter in network.parameters():
                if parameter.requires_grad:
                    hooks.callback(parameter.register_hook(lambda _: callback()).remove)
        yield
