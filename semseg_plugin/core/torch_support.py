"""Whether torch, which is optional, is installed."""

from __future__ import annotations

import os
from importlib.util import find_spec

from .errors import SemsegError


def has_torch() -> bool:
    return find_spec("torch") is not None


def require_torch() -> None:
    """Call it before importing torch."""
    if not has_torch():
        raise SemsegError(
            "Training a network, a GPU and architectures other than sparse-unet need torch, which is not installed. "
            "Run Set up to install it."
        )
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")  # on Linux, huge pages reduce the page faults of large tensors
