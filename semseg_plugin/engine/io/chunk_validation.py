"""Detection of corrupt LAZ chunks.

LAZ has no checksum, but the arithmetic decoder consumes exactly the bytes of an intact stream. After a corrupt byte it
consumes more, which lazrs reports, or fewer. So a stream that still decodes without its last bytes is corrupt. That
test costs a second decoding, so it runs only on chunks with implausible points.
"""

from __future__ import annotations

import struct
from collections.abc import Sequence
from typing import TYPE_CHECKING

import lazrs
import numpy as np

from ...core.errors import SemsegError
from .extra_bytes import get_extra_byte_count
from .las_layout import LASZIP_KEY
from .point_format import get_classes

if TYPE_CHECKING:
    from .las_reader import LasFile

_SAMPLING_STRIDE = 64
_TRUNCATED_BYTE_COUNT = 3
_RESERVED_CLASSES = (23, 63)
_LAYER_COUNTS = {6: 9, 7: 10, 8: 11, 9: 10, 10: 12}
# The selection that decodes a layer, by the layer's index in a chunk. The first, X and Y, is always decoded.
_LAYER_SELECTIONS = {
    0: 0,
    1: lazrs.SELECTIVE_DECOMPRESS_Z,
    2: lazrs.SELECTIVE_DECOMPRESS_CLASSIFICATION,
    4: lazrs.SELECTIVE_DECOMPRESS_INTENSITY,
    9: lazrs.SELECTIVE_DECOMPRESS_RGB,
}
_GEOMETRY_AND_CLASS_LAYERS = (0, 1, 2)
_RADIOMETRY_LAYERS = {"intensity": 4, "red": 9}
_WINDOW_POINT_COUNT = 1024


class ChunkValidator:
    """Validates the chunks of `file` as its points are read."""

    def __init__(self, file: LasFile) -> None:
        self._file = file
        self._point_ends, self._byte_ends = np.cumsum(file.chunk_table, axis=0).T
        self._validated_indices: set[int] = set()

    def validate(self, raw: np.ndarray, start: int) -> None:
        """Raise `SemsegError` if `raw`, the points from index `start` on, come from a corrupt chunk."""
        # Corruption persists to the end of its chunk, so a sample that includes each chunk's last point finds it.
        last_indices = self._point_ends[(self._point_ends > start) & (self._point_ends <= start + len(raw))] - 1 - start
        indices = np.concatenate([np.arange(0, len(raw), _SAMPLING_STRIDE), last_indices])
        implausible_indices = indices[self._find_implausible_points(raw[indices])] + start
        chunk_indices = set(np.searchsorted(self._point_ends, implausible_indices, side="right").tolist())
        for index in sorted(chunk_indices - self._validated_indices):
            self._check_layers(index, _GEOMETRY_AND_CLASS_LAYERS)
        self._validated_indices |= chunk_indices
        for last_index in last_indices.tolist() if self._file.is_layered else ():
            index = int(np.searchsorted(self._point_ends, start + last_index, side="right"))
            points = raw[max(0, last_index + 1 - self._file.chunk_table[index][0]) : last_index + 1]
            for name, layer_index in _RADIOMETRY_LAYERS.items():
                if name in (raw.dtype.names or ()) and _has_drifted(points[name]):
                    self._check_layers(index, [layer_index])

    def _check_layers(self, index: int, layer_indices: Sequence[int]) -> None:
        if self._is_corrupt(index, layer_indices):
            raise SemsegError(
                "{path} is damaged: LAZ chunk {number} of {count} is corrupt.",
                path=self._file.path,
                number=index + 1,
                count=len(self._point_ends),
            )

    def _find_implausible_points(self, raw: np.ndarray) -> np.ndarray:
        """(n,) bool: outside the header's bounds, or in a class that ASPRS reserves."""
        header, classes = self._file.layout.header, get_classes(raw)
        is_plausible = (classes < _RESERVED_CLASSES[0]) | (classes > _RESERVED_CLASSES[1])
        for values, (maximum, minimum), scale in zip(
            self._file.get_coordinates(raw), header["bounds"], header["scales"], strict=True
        ):
            is_plausible &= (values >= minimum - abs(scale)) & (values <= maximum + abs(scale))
        return ~is_plausible

    def _is_corrupt(self, index: int, layer_indices: Sequence[int]) -> bool:
        layout, (point_count, byte_count) = self._file.layout, self._file.chunk_table[index]
        with self._file.path.open("rb") as stream:
            stream.seek(int(layout.header["points_at"]) + 8 + int(self._byte_ends[index]) - byte_count)
            chunk = stream.read(byte_count)
        if not self._file.is_layered:
            return point_count > 1 and self._can_decode(chunk[:-_TRUNCATED_BYTE_COUNT], point_count, 0)
        sizes_offset = layout.point_size + 4
        layer_count = _LAYER_COUNTS[layout.point_format] + get_extra_byte_count(layout)
        sizes = struct.unpack_from(f"<{layer_count}I", chunk, sizes_offset)
        for layer_index in layer_indices:
            size, layer_end = sizes[layer_index], sizes_offset + 4 * layer_count + sum(sizes[: layer_index + 1])
            if point_count > 1 and size > 4 + _TRUNCATED_BYTE_COUNT:
                truncated = bytearray(chunk[: layer_end - _TRUNCATED_BYTE_COUNT] + chunk[layer_end:])
                struct.pack_into("<I", truncated, sizes_offset + 4 * layer_index, size - _TRUNCATED_BYTE_COUNT)
                if self._can_decode(bytes(truncated), point_count, _LAYER_SELECTIONS[layer_index]):
                    return True
        return False

    def _can_decode(self, chunk: bytes, point_count: int, selection: int) -> bool:
        layout = self._file.layout
        points, table = bytearray(point_count * layout.point_size), [(point_count, len(chunk))]
        try:
            lazrs.decompress_points_with_chunk_table(
                chunk, layout.find_record(LASZIP_KEY), points, table, lazrs.DecompressionSelection(selection)
            )
        except lazrs.LazrsError:
            return False
        return True


def _has_drifted(values: np.ndarray) -> bool:
    """Return whether the tail of a chunk's (n,) uint16 `values` differs from its head, as after corrupt deltas."""
    head, tail = values[:_WINDOW_POINT_COUNT], values[-_WINDOW_POINT_COUNT:]
    low, high = int(head.min()), int(head.max())
    has_stopped = low < high and tail.min() == tail.max()
    return bool(has_stopped or tail.max() > 3 * high or not low <= tail.mean() <= high)
