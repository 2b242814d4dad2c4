"""The bundled files that hold the automatic filter's U-Nets."""

from __future__ import annotations

from functools import cache
from pathlib import Path

import numpy as np

from ...core.bundled_models import get_bundled_model_path
from ...core.errors import SemsegError
from .unet import UNetWeights


@cache
def load_networks(file_name: str | Path) -> tuple[dict[str, UNetWeights], dict[str, str]]:
    """Return the float32 weights of each network in the bundled file, by its role, and the file's metadata."""
    from safetensors import SafetensorError, safe_open

    path = get_bundled_model_path(str(file_name))
    networks: dict[str, dict[str, np.ndarray]] = {}
    try:
        with safe_open(path, "numpy") as file:
            for key in file.keys():  # noqa: SIM118  (not a dict)
                role, name = key.split(".", 1)
                networks.setdefault(role, {})[name] = file.get_tensor(key).astype(np.float32)
            return dict(networks), file.metadata()
    except (OSError, SafetensorError) as error:
        raise SemsegError("The ground model {path} cannot be read. Reinstall Semseg.", path=path) from error
