"""Recovery of the operating system's error from a failed write of lazrs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

import lazrs


@contextmanager
def translate_write_errors(file: BinaryIO) -> Iterator[None]:
    """Raise `OSError` in place of a `LazrsError` from writing to `file`."""
    try:
        yield
    except lazrs.LazrsError as error:
        file.write(bytes(1 << 16))  # lazrs discards the OSError; this write raises it again
        file.flush()
        raise OSError(str(error)) from error
