"""Run-time estimates from a short benchmark on the target device."""

from __future__ import annotations

import time

import numpy as np
import torch

from .interface import NetworkInput
from .point_table import HEIGHT, Z
from .windows import WindowNetwork

_MAX_POINTS = 200_000


def measure_seconds_per_hectare(network: WindowNetwork, column_count: int) -> float:
    """Time `network` on flat ground with 20% elevated points, at the point spacing of its settings."""
    device, rng = network.head.weight.device, np.random.default_rng(0)
    window_count = network.get_windows_per_batch(device)
    point_count = int(np.clip(window_count * (network.core_width / network.spacing) ** 2, 100, _MAX_POINTS))
    table = np.zeros((point_count, column_count), np.float32)
    table[:, :Z] = rng.random((point_count, 2)) * [
        0.999 * window_count * network.core_width,
        0.999 * network.core_width,
    ]
    table[: point_count // 5, Z] = table[: point_count // 5, HEIGHT] = rng.random(point_count // 5) * 3
    batch = NetworkInput(torch.from_numpy(table).to(device), (point_count,))
    for _ in range(2):
        start_time = time.perf_counter()
        network(batch).logits.cpu()
        seconds = time.perf_counter() - start_time
    return seconds * 10_000 / (window_count * network.core_width**2)
