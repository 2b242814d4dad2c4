"""Training batches, as a torch `Dataset` and `DataLoader`."""

from __future__ import annotations

import multiprocessing
import signal
import sys
from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset

from ..geometry.parallel import get_thread_count
from ..networks.point_table import RADIOMETRY
from .augmentation import Augmentation
from .crop_sampler import UNLABELLED, CropSampler

_CORES_PER_WORKER = 4
_MAX_WORKER_COUNT = 2
_WORKER_TIMEOUT_SECONDS = 300


class TrainingBatch(NamedTuple):
    """Concatenated crops: the (n, columns) float32 point table, (n,) int16 codes, and each crop's point count."""

    table: torch.Tensor
    codes: torch.Tensor
    sizes: list[int]


@dataclass(frozen=True)
class BatchDataset(Dataset[TrainingBatch]):
    """The augmented batch of each training step.

    A batch depends only on `seed` and its step, so neither resuming nor the worker count changes it. With a
    `replay_sampler`, its last crop is an unlabelled one from that sampler.
    """

    sampler: CropSampler
    augmentation: Augmentation
    seed: int
    replay_sampler: CropSampler | None = None

    def __getitem__(self, step: int) -> TrainingBatch:
        rng = np.random.default_rng([self.seed, step])
        crops = self.sampler.sample_batch(self.augmentation, rng)
        if self.replay_sampler:
            table, codes = self.replay_sampler.sample_crop(self.augmentation, rng)
            radiometry = rng.choice(crops[0][0][:, RADIOMETRY:], len(table))  # the generated scene has none
            crops.append((np.hstack([table, radiometry]), np.full_like(codes, UNLABELLED)))
        tables, code_arrays = zip(*crops, strict=True)
        return TrainingBatch(
            torch.from_numpy(np.concatenate(tables)),
            torch.from_numpy(np.concatenate(code_arrays)),
            [len(table) for table in tables],
        )


def get_worker_count(device: torch.device) -> int:
    """Return how many processes should load batches: none unless an accelerator leaves cores idle."""
    # An embedded interpreter has no Python executable to spawn, and a daemon process may not have children.
    can_spawn = Path(sys.executable).name.lower().startswith("python") and not multiprocessing.current_process().daemon
    if device.type == "cpu" or not can_spawn:
        return 0
    return min(get_thread_count() // _CORES_PER_WORKER, _MAX_WORKER_COUNT)


def iterate_batches(dataset: BatchDataset, first_step: int, worker_count: int) -> Generator[TrainingBatch]:
    """Yield the batches from `first_step` on, without end. Closing the generator stops the workers."""
    loader = DataLoader(
        dataset,
        batch_size=None,
        sampler=range(first_step, sys.maxsize),
        num_workers=worker_count,
        multiprocessing_context="spawn" if worker_count else None,  # fork is unsafe with threads and CUDA
        timeout=_WORKER_TIMEOUT_SECONDS if worker_count else 0,
        worker_init_fn=_ignore_sigterm,
        generator=torch.Generator(),
    )
    # A spawned process runs its parent's main module, which may be a user's script without a `__main__` guard.
    main_module, worker_main = sys.modules["__main__"], ModuleType("__main__")
    worker_main.__file__ = str(Path(__file__).with_name("loader_main.py"))
    try:
        if worker_count:
            sys.modules["__main__"] = worker_main
        batches = iter(loader)
    finally:
        sys.modules["__main__"] = main_module
    yield from batches


def _ignore_sigterm(worker_id: int) -> None:
    """Survive a SIGTERM to the process group, so that the parent can save the model. torch sets a handler earlier."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
