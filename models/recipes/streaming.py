"""Training on examples that worker processes generate while the device optimises."""

import math
import multiprocessing
import os
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import torch

from semseg_plugin.engine.training.optimizer import Muon

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
_REQUESTS_PER_EXAMPLE = 1 if DEVICE.type == "cuda" else 4  # on a CPU, generation competes with the optimiser
_create_example: Callable[[np.random.Generator], np.ndarray]


class ExampleStream:
    """Forked workers call `create_example` with consecutive seeds. Arrays return through files, faster than pipes."""

    def __init__(
        self, create_example: Callable[[np.random.Generator], np.ndarray], first_seed: int, reuse_factor: int = 1
    ) -> None:
        """With a `reuse_factor` above 1, examples are delivered that many times less often."""
        self._requests_per_example = _REQUESTS_PER_EXAMPLE * reuse_factor
        global _create_example
        _create_example = create_example
        create_example(np.random.default_rng(first_seed))  # compile the kernels once, before the fork
        worker_count = max((os.cpu_count() or 1) - 1, 1)
        self._directory, self.seed, self._request_count = tempfile.TemporaryDirectory(), first_seed, 0
        self._pool = ProcessPoolExecutor(worker_count, multiprocessing.get_context("fork"))
        self._futures = deque(self._submit() for _ in range(6 * worker_count))

    def get_example(self, block: bool) -> torch.Tensor | None:
        """Return the next example on the device; None if it is not ready and not `block`."""
        self._request_count += 1
        if not (block or (self._futures[0].done() and self._request_count % self._requests_per_example == 0)):
            return None
        path = self._futures.popleft().result()
        self._futures.append(self._submit())
        example = torch.from_numpy(np.load(path, mmap_mode="c")).to(DEVICE, copy=True)
        path.unlink()
        return example

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
        self._directory.cleanup()

    def _submit(self):
        self.seed += 1
        return self._pool.submit(_write_example, Path(self._directory.name), self.seed)


def _write_example(directory: Path, seed: int) -> Path:
    np.save(path := directory / f"{seed}.npy", _create_example(np.random.default_rng(seed)))
    return path


class Optimizer:
    """Muon for the `matrices` of `network` and Adam for the rest, under a warm-up and a linear decay in time."""

    def __init__(self, network: torch.nn.Module, matrices: Sequence[torch.Tensor], weight_decay: float) -> None:
        self._parameters = list(network.parameters())
        others = [parameter for parameter in self._parameters if all(parameter is not matrix for matrix in matrices)]
        self._learning_rate = torch.zeros((), device=DEVICE)
        adam = torch.optim.Adam(others, self._learning_rate, (0.9, 0.98), capturable=DEVICE.type == "cuda")
        self._optimizers = [Muon(matrices, self._learning_rate, weight_decay), adam]
        for parameter in self._parameters:
            parameter.grad = torch.zeros_like(parameter)

    def schedule(self, learning_rate: float, seconds: float) -> Iterator[int]:
        """Yield step numbers for `seconds`, setting the learning rate before each."""
        start, step = time.monotonic(), 0
        while (fraction := (time.monotonic() - start) / seconds) < 1:
            step += 1
            self._learning_rate.fill_(learning_rate * min(step / 100, 1, (1.005 - fraction) / 0.7))
            yield step

    def step(self) -> None:
        """Apply the gradients and zero them. All addresses are static, so a CUDA graph can replay it."""
        gradients = [parameter.grad for parameter in self._parameters]
        torch.nn.utils.clip_grad_norm_(self._parameters, 1.0, foreach=True)
        with torch.autocast(DEVICE.type, torch.bfloat16, DEVICE.type == "cuda", cache_enabled=False):
            self._optimizers[0].step()
        self._optimizers[1].step()
        torch._foreach_zero_(gradients)


def capture_graph(function: Callable[[], None]) -> Callable[[], None]:
    """On CUDA, return a replay of `function`, which spares launching its hundreds of small kernels from Python."""
    if DEVICE.type != "cuda":
        return function
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        for _ in range(3):
            function()
    torch.cuda.current_stream().wait_stream(stream)
    with torch.cuda.graph(graph):
        function()
    return graph.replay


class LossLog:
    """Prints the mean loss every `interval` seconds."""

    def __init__(self, interval: float = 15 if DEVICE.type == "cuda" else 120) -> None:
        self._interval, self._start = interval, time.monotonic()
        self._losses: list[torch.Tensor] = []
        self._line_count = 0

    def add(self, loss: torch.Tensor, step: int, scene_count: int) -> None:
        self._losses.append(loss.detach().clone())
        if (seconds := time.monotonic() - self._start) > (self._line_count + 1) * self._interval:
            mean = float(torch.stack(self._losses).mean())
            print(f"{seconds:4.0f} s  step {step}  scenes {scene_count}  loss {mean:.4f}", flush=True)
            if not math.isfinite(mean):
                raise FloatingPointError("training diverged")
            self._losses, self._line_count = [], self._line_count + 1
