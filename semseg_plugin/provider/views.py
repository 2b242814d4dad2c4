"""Views: COPC copies of clouds that QGIS cannot open or render correctly, kept in a hidden directory beside them.

The view of `a/b.laz` is `a/.semseg/b.laz.1.copc.laz`. Its state file tells manual edits from the classes that it was
built with. Views of versions before 0.4 have only a note of the offset where their points ended.
"""

from __future__ import annotations

import itertools
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from qgis.PyQt.QtCore import QLockFile

from ..core.errors import SemsegError
from ..core.progress import Listener, Progress
from ..core.view_state import (
    VIEW_DIRECTORY,
    compute_point_digest,
    get_conflict_path,
    get_journal_directory,
    get_sidecar_path,
    get_state_path,
    read_state,
)
from ..runtime.client import run_in_worker
from ..runtime.commands import WRITE_COPC
from .las_header import read_las_header

_VIEW_NAME_PATTERN = re.compile(r"(.+)\.\d\.copc\.laz")
_LOCK_TIMEOUT_SECONDS = 3600

# QGIS would save the buffered edits of these views into whatever file has their path, so they are never replaced.
VIEWS_IN_EDIT_MODE: set[Path] = set()


def create_view(cloud_path: Path, listener: Listener) -> Path:
    new_view_path = cloud_path.parent / VIEW_DIRECTORY / f"{cloud_path.name}.new.copc.laz"
    run_in_worker(WRITE_COPC, {"input": cloud_path, "output": new_view_path}, listener)
    progress = Progress(listener)
    for view_path in _list_view_paths(cloud_path):
        if view_path in VIEWS_IN_EDIT_MODE:
            continue
        with lock_view(view_path, progress), suppress(PermissionError):  # Windows cannot replace a view that is open
            archive_edited_view(view_path, cloud_path, progress)
            new_view_path.replace(view_path)
            remove_state(view_path)
            get_state_path(new_view_path).replace(get_state_path(view_path))
            return view_path
    raise SemsegError("Every copy of {path} is in use.", path=cloud_path)


def remove_state(view_path: Path) -> None:
    shutil.rmtree(get_journal_directory(view_path), ignore_errors=True)
    for path in (get_conflict_path(view_path), get_state_path(view_path), _get_legacy_offset_path(view_path)):
        path.unlink(missing_ok=True)


def archive_edited_view(view_path: Path, cloud_path: Path, progress: Progress) -> None:
    """Rename a view that holds manual edits, since the run that replaces it has also replaced its cloud."""
    if not view_path.exists() or not _has_edits(view_path, progress):
        return
    candidates = (
        cloud_path.parent / VIEW_DIRECTORY / f"{cloud_path.name}.edited-{number}.copc.laz"
        for number in itertools.count(1)
    )
    archive_path = next(path for path in candidates if not path.exists())
    view_path.replace(archive_path)
    progress.warn(
        "The previous {path} had manual edits, which this run does not include. The edited cloud is kept as {archive}.",
        path=cloud_path,
        archive=archive_path,
    )


def _has_edits(view_path: Path, progress: Progress) -> bool:
    try:
        state = read_state(get_state_path(view_path))
    except SemsegError:
        return not _matches_legacy_offset(view_path)
    return state.is_edited or state.view_digest != compute_point_digest(view_path, progress)


@contextmanager
def lock_view(view_path: Path, progress: Progress) -> Iterator[None]:
    """Exclude other threads and processes from writing back or replacing the view."""
    lock_path = get_sidecar_path(view_path, ".lock")
    lock = QLockFile(str(lock_path))
    lock.setStaleLockTime(0)  # stale only when its process has ended
    deadline = time.monotonic() + _LOCK_TIMEOUT_SECONDS
    while not lock.tryLock(0):
        if lock.error() != QLockFile.LockError.LockFailedError or time.monotonic() > deadline:
            raise SemsegError("Cannot create the lock file {path}.", path=lock_path)
        progress.raise_if_cancelled()
        time.sleep(0.05)
    try:
        yield
    finally:
        lock.unlock()


def has_view(cloud_path: Path) -> bool:
    return any(view_path.exists() for view_path in _list_view_paths(cloud_path))


def get_view_source(path: Path) -> Path | None:
    """The cloud of which `path` is a view, if it is one."""
    match = _VIEW_NAME_PATTERN.fullmatch(path.name)
    return path.parent.parent / match[1] if match and path.parent.name == VIEW_DIRECTORY else None


def resolve_view_source(location: str) -> str:
    """Return the path to read: a view resolves to its source, unless its edits cannot be written back."""
    path = Path(location)
    cloud_path = get_view_source(path)
    if cloud_path and cloud_path.exists() and not read_rejected_digest(path) and not has_untracked_edits(path):
        return str(cloud_path)
    return location


def read_rejected_digest(view_path: Path) -> str:
    """The digest of the view when its edits were rejected, or "" if they never were."""
    conflict_path = get_conflict_path(view_path)
    return conflict_path.read_text() if conflict_path.exists() else ""


def has_untracked_edits(path: Path) -> bool:
    """Whether `path` is a view without a state file whose points may have changed."""
    return (
        bool(get_view_source(path))
        and path.exists()
        and not get_state_path(path).exists()
        and not _matches_legacy_offset(path)
    )


def _matches_legacy_offset(view_path: Path) -> bool:
    offset_path = _get_legacy_offset_path(view_path)
    return offset_path.exists() and offset_path.read_text() == _read_end_offset(view_path)


def _list_view_paths(cloud_path: Path) -> list[Path]:
    return [cloud_path.parent / VIEW_DIRECTORY / f"{cloud_path.name}.{number}.copc.laz" for number in range(1, 10)]


def _get_legacy_offset_path(view_path: Path) -> Path:
    return get_sidecar_path(view_path, ".end")


def _read_end_offset(path: Path) -> str:
    header = read_las_header(path)
    return str(header and header.end_of_points)
