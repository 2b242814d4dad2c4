"""The journal of the unsaved edits: an append-only file from which they are recovered after a crash.

A record is its length, its CRC-32, a line of JSON and the edit's data. A record that was cut off is ignored.
"""

from __future__ import annotations

import itertools
import json
import os
import struct
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from ...core.errors import SemsegError

Action = Literal["apply", "undo", "redo"]
_RECORD_HEADER = struct.Struct("<QI")


@dataclass(frozen=True)
class Edit:
    """The assignment of the label `value` to some points. `data` holds their IDs and previous labels, compressed."""

    value: int
    identities: dict[str, str]
    data: bytes

    @classmethod
    def create(cls, value: int, identities: dict[str, str], ids: np.ndarray, previous_values: np.ndarray) -> Edit:
        data = np.diff(ids, prepend=0).astype("<i8").tobytes() + previous_values.astype("<u2").tobytes()
        return cls(value, identities, zlib.compress(data, 1))

    def decode(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the (n,) int64 point IDs and their (n,) uint16 labels before the edit."""
        data = zlib.decompress(self.data)
        point_count = len(data) // 10
        return np.frombuffer(data, "<i8", point_count).cumsum(), np.frombuffer(data, "<u2", offset=8 * point_count)


class Journal:
    """The file exists only while there are unsaved edits. The caller ensures that no other process writes it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._length = 0

    def read_records(self) -> list[tuple[Action, Edit]]:
        """Return the complete records. The next record is appended after them."""
        content, records, self._length = self.path.read_bytes() if self.path.exists() else b"", [], 0
        while (start := self._length + _RECORD_HEADER.size) <= len(content):
            size, checksum = _RECORD_HEADER.unpack_from(content, self._length)
            payload = content[start : start + size]
            if not payload or zlib.crc32(payload) != checksum:
                break
            line, _, data = payload.partition(b"\n")
            fields = json.loads(line)
            records.append((fields["action"], Edit(fields["value"], fields["identities"], data)))
            self._length = start + size
        return records

    def append_record(self, action: Action, edit: Edit) -> None:
        """Return once the record is on the disk."""
        fields = {"action": action, "value": edit.value, "identities": edit.identities}
        payload = json.dumps(fields).encode() + b"\n" + edit.data
        try:
            with self.path.open("ab") as file:
                file.truncate(self._length)
                file.write(_RECORD_HEADER.pack(len(payload), zlib.crc32(payload)) + payload)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise SemsegError("Cannot write to {path}: {cause}.", path=self.path, cause=error.strerror) from error
        self._length += _RECORD_HEADER.size + len(payload)

    def clear(self) -> None:
        self.path.unlink(missing_ok=True)
        self._length = 0

    def archive(self) -> Path:
        """Rename the file, and return its new path."""
        candidates = (self.path.with_suffix(f".rejected-{number}") for number in itertools.count(1))
        self._length = 0
        return self.path.replace(next(path for path in candidates if not path.exists()))
