"""Writing the class edits that QGIS saved into a view back to the file that the user named.

The index `x.copc.laz` that QGIS builds beside an output can be edited when it is added as a layer of its own. It is
treated as a view from then on.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from ..core.errors import SemsegError
from ..core.progress import Listener, Progress
from ..core.view_state import VIEW_DIRECTORY, compute_point_digest, get_journal_directory, get_state_path, read_state
from ..runtime.client import run_in_worker
from ..runtime.commands import TRACK_INDEX, WRITE_BACK_EDITS
from .indexes import CopcIndex
from .views import get_view_source, lock_view, read_rejected_digest


def find_views(locations: Iterable[str]) -> list[Path]:
    """The views of `locations`, each of which is a cloud, a VPC, one of its tiles, a directory of tiles, or a view."""
    paths = {Path(os.path.realpath(location)) for location in locations}
    directories = {directory for path in paths for directory in (path, path.parent, path.parent.parent)}
    view_paths = []
    for directory in sorted(directories):
        if not os.path.isdir(directory / VIEW_DIRECTORY):
            continue
        for state_path in sorted((directory / VIEW_DIRECTORY).glob("*.copc.state")):
            candidates = (state_path.with_suffix(".laz"), directory / state_path.with_suffix(".laz").name)
            view_path = next(filter(Path.exists, candidates), None)
            if view_path and (paths & {view_path, get_view_source(view_path)} or paths & _get_covered_paths(view_path)):
                view_paths.append(view_path)
    return view_paths


def get_named_path(view_path: Path) -> Path:
    """Return the point cloud or VPC of a view or tracked index."""
    return get_view_source(view_path) or _get_tile_paths(view_path)[0]


def track_index(index_path: Path, cloud_path: Path, listener: Listener) -> None:
    """Record the classes of the index as the baseline for detecting edits."""
    run_in_worker(TRACK_INDEX, {"input": cloud_path, "index": index_path}, listener)


def _get_tile_paths(view_path: Path) -> list[Path]:
    names = read_state(get_state_path(view_path)).tile_digests
    return [Path(os.path.abspath(view_path.parent / name)) for name in names]


def _get_covered_paths(view_path: Path) -> set[Path]:
    try:
        return {path for tile_path in _get_tile_paths(view_path) for path in (tile_path, tile_path.parent)}
    except SemsegError:  # a corrupt state file must not stop work on the other clouds of its directory
        return set()


def write_back_view(view_path: Path, listener: Listener) -> int:
    """Write any saved edits of the view to its tiles, and return how many points changed. This blocks."""
    progress = Progress(listener)
    if not _has_pending_edits(view_path, progress):
        return 0
    with lock_view(view_path, progress):
        if not _has_pending_edits(view_path, progress):  # the previous holder of the lock wrote them
            return 0
        indexes = {
            name: CopcIndex(path) for name, path in zip(_read_tile_digests(view_path), _get_tile_paths(view_path))
        }
        previous_digests = _read_tile_digests(view_path)
        edit_count = run_in_worker(WRITE_BACK_EDITS, {"input": view_path}, listener)["edit_count"]
        for name, digest in _read_tile_digests(view_path).items():
            if indexes[name].path == view_path:
                view_path.touch()  # an index that is older than its cloud counts as a file of the user's
            elif digest != previous_digests[name]:
                indexes[name].archive(progress)
    return edit_count


def _read_tile_digests(view_path: Path) -> dict[str, str]:
    return read_state(get_state_path(view_path)).tile_digests


def _has_pending_edits(view_path: Path, progress: Progress) -> bool:
    handled_digests = ("", read_state(get_state_path(view_path)).view_digest, read_rejected_digest(view_path))
    return get_journal_directory(view_path).exists() or compute_point_digest(view_path, progress) not in handled_digests


def write_back_views(locations: Iterable[str], listener: Listener) -> None:
    """Bring `locations` up to date with their views, before a tool reads or replaces them."""
    for view_path in find_views(locations):
        if edit_count := write_back_view(view_path, listener):
            Progress(listener).info(
                "The edited classes of {count:,} points were written to {path}.",
                count=edit_count,
                path=get_named_path(view_path),
            )
