"""An offline bundle: a directory of wheels, with the engine's Python in the layout of a uv mirror under python/."""

from __future__ import annotations

import zipfile
from dataclasses import dataclass
from pathlib import Path

from ..core.errors import SemsegError

_PYTHON_BYTES = 100_000_000
_BYTECODE_PER_SOURCE_BYTE = 1.3


@dataclass(frozen=True)
class OfflineBundle:
    directory: Path

    @property
    def python_mirror(self) -> Path:
        return self.directory / "python"

    def has_package(self, name: str) -> bool:
        return any(self.directory.glob(f"{name.replace('-', '_')}-*.whl"))

    def estimate_disk_size(self) -> float:
        """The installed size in GB. Raises `SemsegError` for a truncated wheel."""
        byte_count: float = _PYTHON_BYTES
        # macOS writes a "._" file beside each file on a USB drive.
        for wheel in self.directory.glob("[!.]*.whl"):
            try:
                with zipfile.ZipFile(wheel) as archive:
                    entries = archive.infolist()
            except (zipfile.BadZipFile, OSError) as error:
                raise SemsegError(
                    "{path} is corrupt or incomplete: {cause}. Copy the offline bundle again.", path=wheel, cause=error
                ) from error
            byte_count += sum(entry.file_size for entry in entries)
            byte_count += _BYTECODE_PER_SOURCE_BYTE * sum(e.file_size for e in entries if e.filename.endswith(".py"))
        return byte_count / 1e9
