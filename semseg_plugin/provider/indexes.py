"""The index `x.copc.laz` that QGIS draws in place of `x.laz`, and does not invalidate when `x.laz` changes."""

from __future__ import annotations

import math
from contextlib import suppress
from pathlib import Path

from ..core.errors import SemsegError
from ..core.progress import Listener, Progress
from ..core.view_state import VIEW_DIRECTORY, get_state_path
from ..runtime.client import run_in_worker
from ..runtime.commands import WRITE_INDEX
from .las_header import read_las_header
from .views import archive_edited_view, remove_state

COPC_SUFFIX = ".copc.laz"


def is_copc(path: str | Path) -> bool:
    return str(path).lower().endswith(COPC_SUFFIX)


class CopcIndex:
    """Create it before `cloud_path` is overwritten: the old header distinguishes the index from a user's COPC file."""

    def __init__(self, cloud_path: Path) -> None:
        is_indexed = cloud_path.suffix.lower() in (".las", ".laz") and not is_copc(cloud_path)
        self.path = cloud_path.with_suffix(COPC_SUFFIX) if is_indexed else None
        self._cloud_path = cloud_path
        self._cloud_header = read_las_header(cloud_path)
        self._cloud_mtime = cloud_path.stat().st_mtime if self._cloud_header else math.inf

    def exists(self) -> bool:
        return self.path is not None and self.path.exists()

    def create(self, listener: Listener) -> None:
        """Write the index unless a file has its name. QGIS takes several times as long, and does so if this fails."""
        if self.path and not self.path.exists():
            with suppress(SemsegError):
                run_in_worker(WRITE_INDEX, {"input": self._cloud_path, "output": self.path}, listener)

    def archive(self, progress: Progress) -> None:
        """Move the index into the hidden directory, if it was made from the old cloud. Nothing is deleted."""
        if self.path and self._is_index_of_cloud(self.path):
            with suppress(OSError):  # Windows cannot move an open file; the caller sees that it still exists
                (self.path.parent / VIEW_DIRECTORY).mkdir(exist_ok=True)
                if get_state_path(self.path).exists():
                    archive_edited_view(self.path, self._cloud_path, progress)
                if self.path.exists():
                    self.path.replace(self.path.parent / VIEW_DIRECTORY / f"{self.path.name}.old")
                remove_state(self.path)

    def is_of_semseg_output(self) -> bool:
        """Whether the index was built from the current cloud, which is a result of Semseg, and is no result itself."""
        return (
            self.path is not None
            and self._is_index_of_cloud(self.path)
            and _has_history(self._cloud_path)
            and not _has_history(self.path)
        )

    def _is_index_of_cloud(self, path: Path) -> bool:
        index = read_las_header(path)
        return (
            index is not None
            and self._cloud_header is not None
            and (b"qgis" in index.extended_records or b"semseg index" in index.records)
            and path.stat().st_mtime >= self._cloud_mtime
            and index.point_count == self._cloud_header.point_count
            and all(math.isclose(a, b, abs_tol=1) for a, b in zip(index.bounds, self._cloud_header.bounds))
        )


def _has_history(path: Path) -> bool:
    header = read_las_header(path)
    return header is not None and b"semseg" in (*header.records, *header.extended_records)


def find_indexed_output(path: Path) -> Path | None:
    """Return the Semseg output whose index is `path`, if any."""
    if not is_copc(path):
        return None
    candidates = (path.with_name(path.name[: -len(COPC_SUFFIX)] + suffix) for suffix in (".laz", ".las"))
    return next((candidate for candidate in candidates if CopcIndex(candidate).is_of_semseg_output()), None)
