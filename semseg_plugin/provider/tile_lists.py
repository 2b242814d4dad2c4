"""The tiles of a directory or VPC. An unreadable one has no tiles here: the engine reports the cause."""

from __future__ import annotations

from pathlib import Path

from ..core.errors import SemsegError
from ..core.vpc_reader import read_vpc


def list_directory_tiles(directory: Path) -> list[str]:
    try:
        return [str(path) for path in directory.iterdir() if path.suffix.lower() in (".las", ".laz")]
    except OSError:
        return []


def list_vpc_tiles(path: Path) -> list[str]:
    """Return the paths or URLs of the tiles."""
    try:
        return read_vpc(path)
    except SemsegError:
        return []
