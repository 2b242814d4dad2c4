"""The NVIDIA cards of this computer, and the torch build that suits them.

uv's `--torch-backend auto` considers only the driver. It installs CUDA for a card that the build has no kernels for,
and builds for Intel and AMD cards, which the engine does not use.
"""

from __future__ import annotations

import os
import shutil
import time
from collections.abc import Iterable
from typing import NamedTuple

from ..core.messages import Message
from . import packages
from .platforms import PlatformSpec
from .process import start_process

_QUERY_TIMEOUT_SECONDS = 20.0


class GraphicsCard(NamedTuple):
    name: str
    compute_capability: str
    driver_version: str


class TorchChoice(NamedTuple):
    """`fallback_reason` says why an NVIDIA card is not used."""

    build: str
    fallback_reason: Message | None = None


def query_nvidia_cards() -> list[GraphicsCard] | None:
    """None without an NVIDIA driver. Empty if the driver reports no card, or is too old to answer this query."""
    executable = shutil.which("nvidia-smi")
    if executable is None:
        return None
    command = [executable, "--query-gpu=name,compute_cap,driver_version", "--format=csv,noheader"]
    deadline, lines = time.monotonic() + _QUERY_TIMEOUT_SECONDS, []
    with start_process(command, os.environ) as child:
        for line in child.read_lines():
            lines += [line] if line else []
            if time.monotonic() > deadline:
                break
    return parse_cards(lines)


def parse_cards(lines: Iterable[str]) -> list[GraphicsCard]:
    rows = [[field.strip() for field in line.rsplit(",", 2)] for line in lines]
    return [GraphicsCard(*row) for row in rows if len(row) == 3 and all(field[:1].isdigit() for field in row[1:])]


def select_torch_build(requested: str, spec: PlatformSpec) -> TorchChoice:
    """`requested` is "auto", "cpu" or "none"."""
    if requested != "auto":
        return TorchChoice(requested)
    cards = query_nvidia_cards() if spec.gpu_build == "cuda" else None
    if cards is None:
        return TorchChoice("cpu")
    reason = find_cuda_incompatibility(cards)
    return TorchChoice("cpu" if reason else "cuda", reason)


def find_cuda_incompatibility(cards: list[GraphicsCard]) -> Message | None:
    """The reason why the CUDA build cannot run on the newest of `cards`, if there is one."""
    minimum_driver = packages.MIN_DRIVER_VERSION[0]
    if not cards:
        return Message(
            "The NVIDIA driver reports no usable card. CUDA needs driver version {minimum} or later.",
            minimum=minimum_driver,
        )
    card = max(cards, key=lambda card: packages.parse_version(card.compute_capability))
    if packages.parse_version(card.compute_capability) < packages.MIN_COMPUTE_CAPABILITY:
        return Message(
            "{card} has compute capability {capability}, and PyTorch needs {minimum} or later.",
            card=card.name,
            capability=card.compute_capability,
            minimum=".".join(map(str, packages.MIN_COMPUTE_CAPABILITY)),
        )
    if packages.parse_version(card.driver_version) < packages.MIN_DRIVER_VERSION:
        return Message(
            "The driver of {card} is version {version}, and CUDA needs {minimum} or later. Update the driver.",
            card=card.name,
            version=card.driver_version,
            minimum=minimum_driver,
        )
    return None
