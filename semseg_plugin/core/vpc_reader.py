"""The tile list of a virtual point cloud, which is a STAC item collection."""

from __future__ import annotations

import json
import os
import zipfile
import zlib
from pathlib import Path

from .errors import SemsegError
from .source import VPC_SUFFIXES, is_url

_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)  # the last for encryption or an unknown method


def read_vpc(path: Path) -> list[str]:
    """Return the paths or URLs of the tiles of the VPC `path`."""
    try:
        assets = [feature["assets"] for feature in json.loads(_read_document(path))["features"]]
        locations = [str((asset.get("data") or next(iter(asset.values())))["href"]) for asset in assets]
    except FileNotFoundError:
        raise SemsegError("There is no file {path}.", path=path) from None
    except (OSError, ValueError, KeyError, TypeError, AttributeError, StopIteration, *_ZIP_ERRORS) as error:
        raise SemsegError("Cannot read {path} as a virtual point cloud: {cause}.", path=path, cause=error) from error
    if not locations or any(location.lower().endswith(VPC_SUFFIXES) for location in locations):
        raise SemsegError("{path} must list at least one tile, and no other virtual point cloud.", path=path)
    return [
        location if is_url(location) else os.path.normpath(path.absolute().parent / location) for location in locations
    ]


def _read_document(path: Path) -> bytes:
    """A .vpz is a zip archive with one .vpc, whose relative paths start at the archive's directory."""
    if path.suffix.lower() != ".vpz":
        return path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if name.lower().endswith(".vpc")]
        if len(names) != 1:
            raise ValueError(f"expected one .vpc file in the archive, got {len(names)}")
        return archive.read(names[0])
