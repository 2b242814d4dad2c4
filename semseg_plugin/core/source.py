"""The location of an input point cloud."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from pathlib import Path, PurePath

from .messages import redact_urls

VPC_SUFFIXES = (".vpc", ".vpz")
"""Those of a virtual point cloud that is an input. QGIS 4 writes the zipped form."""


def is_url(location: str) -> bool:
    return location.lower().startswith(("http://", "https://"))


@dataclass(frozen=True)
class PointCloudSource:
    """A file, VPC, directory, EPT or URL, and the CRS to assume for files without one."""

    location: str
    crs: str | None = None

    def __str__(self) -> str:
        return redact_urls(self.location)

    @property
    def name(self) -> str:
        """The file name for reports and model cards, without the URL query, which may contain a token."""
        return self._path.name

    @property
    def qualified_name(self) -> str:
        """The name with its parent directory, to distinguish sources with the same name."""
        return f"{self._path.parent.name}/{self.name}"

    @property
    def _path(self) -> PurePath:
        return PurePath(str(self))


def get_file_fingerprint(path: Path) -> str:
    """Return a digest of the path, size and modification time."""
    status = path.stat()
    return hashlib.sha256(f"{path!r} {status.st_size} {status.st_mtime_ns}".encode()).hexdigest()
