"""The state file of a COPC view: what the view and its tiles held when they were last in sync.

It is a ZIP archive of `state.json` and `classes`, one byte per point in the view's order. QGIS imports this module.
"""

from __future__ import annotations

import hashlib
import json
import struct
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from .errors import SemsegError
from .progress import Progress

_JSON_MEMBER, _CLASSES_MEMBER = "state.json", "classes"
_READ_SIZE = 1 << 22
VIEW_DIRECTORY = ".semseg"


@dataclass(frozen=True)
class ViewState:
    """`tile_digests` is keyed by paths relative to the view's directory. `order_digest` identifies the point order."""

    view_digest: str
    tile_digests: dict[str, str]
    order_digest: str
    is_edited: bool = False


def get_sidecar_path(view_path: Path, suffix: str) -> Path:
    """Sidecar files are in the hidden directory, also for the index of QGIS, which is beside its cloud."""
    directory = view_path.parent if view_path.parent.name == VIEW_DIRECTORY else view_path.parent / VIEW_DIRECTORY
    return directory / view_path.with_suffix(suffix).name


def get_state_path(view_path: Path) -> Path:
    return get_sidecar_path(view_path, ".state")


def get_journal_directory(view_path: Path) -> Path:
    """Exists while rewritten tiles wait to be moved over their originals."""
    return get_sidecar_path(view_path, ".journal")


def get_conflict_path(view_path: Path) -> Path:
    """Holds the digest of the view whose edits were rejected because a tile had changed."""
    return get_sidecar_path(view_path, ".conflict")


def read_state(state_path: Path) -> ViewState:
    with _open_member(state_path, _JSON_MEMBER) as file:
        values = json.load(file)
        return ViewState(values["view_digest"], values["tile_digests"], values["order_digest"], values["is_edited"])


def open_baseline(state_path: Path) -> AbstractContextManager[IO[bytes]]:
    """The recorded classes, as a stream."""
    return _open_member(state_path, _CLASSES_MEMBER)


def write_state(state_path: Path, state: ViewState, class_chunks: Iterable[bytes]) -> None:
    values = {
        "view_digest": state.view_digest,
        "tile_digests": state.tile_digests,
        "order_digest": state.order_digest,
        "is_edited": state.is_edited,
    }
    with zipfile.ZipFile(state_path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_JSON_MEMBER, json.dumps(values))
        with archive.open(_CLASSES_MEMBER, "w", force_zip64=True) as file:
            for classes in class_chunks:
                file.write(classes)


@contextmanager
def _open_member(state_path: Path, name: str) -> Iterator[IO[bytes]]:
    try:
        with zipfile.ZipFile(state_path) as archive, archive.open(name) as file:
            yield file
    except (OSError, KeyError, ValueError, zipfile.BadZipFile) as error:
        raise SemsegError("Cannot read {path}: {cause}.", path=state_path, cause=error) from error


def compute_point_digest(path: Path, progress: Progress) -> str:
    """SHA-256 of a LAS file's point data, or "" if it is missing.

    The header and extended records are excluded, because QGIS appends statistics to a COPC file that it opens.
    Modification times are not used, because copying a project changes them.
    """
    digest = hashlib.sha256()
    try:
        with path.open("rb") as file:
            header = file.read(243).ljust(243, b"\0")
            (start,) = struct.unpack_from("<I", header, 96)
            end = (header[25] >= 4 and struct.unpack_from("<Q", header, 235)[0]) or path.stat().st_size
            file.seek(start)
            while data := file.read(max(0, min(_READ_SIZE, end - file.tell()))):
                progress.raise_if_cancelled()
                digest.update(data)
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise SemsegError("Cannot read {path}: {cause}.", path=path, cause=error.strerror or error) from error
    return digest.hexdigest()
