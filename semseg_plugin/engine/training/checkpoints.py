"""The complete state of a training run, in a safetensors file next to its output."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from ...core.output_files import write_atomically
from ...core.progress import Progress
from .optimizer import Optimizer


@dataclass(frozen=True)
class Checkpoint:
    """A checkpoint file. Only a run with the same `fingerprint` of its inputs and settings resumes from it."""

    path: Path
    fingerprint: str

    def save(
        self,
        modules: Mapping[str, torch.nn.Module],
        optimizers: Sequence[Optimizer],
        state: dict[str, Any],
        progress: Progress,
    ) -> None:
        tensors = {
            f"{name}/{key}": value for name, module in modules.items() for key, value in module.state_dict().items()
        }
        for optimizer_index, optimizer in enumerate(optimizers):
            for parameter, values in optimizer.state.items():
                tensors |= {f"{optimizer_index}/{parameter}/{key}": value for key, value in values.items()}
        tensors = {name: value.cpu().contiguous() for name, value in tensors.items()}
        with write_atomically(self.path, progress) as temporary_path:
            temporary_path.write_bytes(save(tensors, {"identity": self.fingerprint, "state": json.dumps(state)}))

    def restore(self, modules: Mapping[str, torch.nn.Module], optimizers: Sequence[Optimizer]) -> Any:
        """Load the tensors and return the state, or return None if there is no matching checkpoint."""
        try:
            with safe_open(self.path, "pt") as file:
                metadata = file.metadata() or {}
                if metadata.get("identity") != self.fingerprint:
                    return None
                tensors = {tuple(name.split("/")): file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
        except (OSError, SafetensorError):
            return None
        for name, module in modules.items():
            module.load_state_dict({path[1]: value for path, value in tensors.items() if path[0] == name})
        for optimizer_index, optimizer in enumerate(optimizers):
            for path, value in tensors.items():
                if path[0] == str(optimizer_index):
                    optimizer.load_state(int(path[1]), path[2], value)
        return json.loads(metadata["state"])
