"""Hash-based grouping of integer keys and counting sort, used for bins and voxels."""

from __future__ import annotations

import numpy as np

from .parallel import inline_kernel, kernel

FIBONACCI_MULTIPLIER = -7046029254386353131
"""2 ** 64 divided by the golden ratio. The high bits of its product with a key are a hash."""


@inline_kernel
def _find_slot(key: int, table: np.ndarray, unique_keys: np.ndarray) -> int:
    """Return the slot of `key`, or the first empty one, in an open-addressing table whose length is a power of two."""
    mask = len(table) - 1
    slot = ((key * FIBONACCI_MULTIPLIER) >> 32) & mask
    while table[slot] >= 0 and unique_keys[table[slot]] != key:
        slot = (slot + 1) & mask
    return slot


@kernel
def group_keys(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Number (n,) int64 `keys` in order of first appearance. Return (n,) int32 group indices and the unique keys."""
    groups = np.empty(len(keys), np.int32)
    unique_keys = np.empty(len(keys), np.int64)
    group_count, index, table_size = 0, 0, 4096
    while index < len(keys):
        table = np.full(table_size, -1, np.int32)
        for group_index in range(group_count):
            table[_find_slot(unique_keys[group_index], table, unique_keys)] = group_index
        while index < len(keys) and 2 * group_count < table_size:
            slot = _find_slot(keys[index], table, unique_keys)
            if table[slot] < 0:
                table[slot] = group_count
                unique_keys[group_count] = keys[index]
                group_count += 1
            groups[index] = table[slot]
            index += 1
        table_size *= 8
    return groups, unique_keys[:group_count].copy()


@kernel
def sort_by_group(groups: np.ndarray, group_count: int) -> tuple[np.ndarray, np.ndarray]:
    """Sort by a stable counting sort. Return (n,) int32 indices and (group_count + 1,) int32 group start offsets."""
    starts = np.zeros(group_count + 1, np.int32)
    for group_index in groups:
        starts[group_index + 1] += 1
    for i in range(group_count):
        starts[i + 1] += starts[i]
    order = np.empty(len(groups), np.int32)
    next_positions = starts.copy()
    for i in range(len(groups)):
        order[next_positions[groups[i]]] = i
        next_positions[groups[i]] += 1
    return order, starts
