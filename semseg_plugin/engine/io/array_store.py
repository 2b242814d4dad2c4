"""Storage of arrays between pipeline stages: in memory up to a budget, then on disk."""

from __future__ import annotations

import os
import secrets
from dataclasses import dataclass
from pathlib import Path
from threading import Lock

import numpy as np

SpillableArray = np.ndarray | Path
_BUDGET_LOCK = Lock()  # not an attribute, since stores are pickled


def get_memory_budget() -> int:
    """Return the number of bytes that one store may hold in memory."""
    return int(float(os.environ.get("SEMSEG_MEMORY_MB", 400)) * 1e6)


def create_unique_name() -> str:
    """The name is short, because Windows limits a path to 260 characters by default."""
    return secrets.token_hex(8)


@dataclass
class ArrayStore:
    directory: Path
    budget: int

    def try_reserve(self, byte_count: int) -> bool:
        """Subtract `byte_count` from the budget if it fits, and return whether it did."""
        with _BUDGET_LOCK:
            fits = byte_count <= self.budget
            self.budget -= byte_count * fits
        return fits

    def add_array(self, array: np.ndarray) -> SpillableArray:
        if self.try_reserve(array.nbytes) or not array.size:
            return array
        path = self._create_path()
        np.save(path, array)
        return path

    def allocate_zeros(self, count: int, dtype: type) -> SpillableArray:
        """Allocate a (count,) array of zeros, to be filled through `load_array(array, writable=True)`."""
        if self.try_reserve(count * np.dtype(dtype).itemsize) or not count:
            return np.zeros(count, dtype)
        path = self._create_path()
        with path.open("wb") as file:
            header = {"descr": np.dtype(dtype).str, "fortran_order": False, "shape": (count,)}
            np.lib.format.write_array_header_1_0(file, header)
            # Write the zeros, so that a full disk raises an error here instead of a bus error in the memory map.
            for start in range(0, count, 4_000_000):
                file.write(np.zeros(min(4_000_000, count - start), dtype).data)
        return path

    def _create_path(self) -> Path:
        self.directory.mkdir(exist_ok=True)
        return self.directory / f"{create_unique_name()}.npy"


def load_array(array: SpillableArray, writable: bool = False) -> np.ndarray:
    """Return `array`, memory-mapped if it is on disk. Release it early: mapped pages count as resident memory."""
    # Copy-on-write, because numba would recompile every kernel for read-only arrays.
    return np.asarray(np.load(array, mmap_mode="r+" if writable else "c")) if isinstance(array, Path) else array
