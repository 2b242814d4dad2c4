"""The headers of a survey, for the decisions that precede its job."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from pathlib import Path

from ...core.errors import SemsegError
from ...core.progress import Progress
from ...core.source import PointCloudSource
from ..io.remote import Extent
from .tile_set import Tile, open_tile_set, requires_fetch


def open_local_tiles(sources: Sequence[PointCloudSource], extent: Extent | None, progress: Progress) -> list[Tile]:
    """Return the tiles that need no fetch, or none if the job will reject them. The job logs their warnings later."""
    try:
        local_sources = [source for source in sources if not requires_fetch(source)]
        if not local_sources:
            return []
        directory = Path(tempfile.gettempdir())  # stays unused, since nothing is fetched
        return open_tile_set(local_sources, directory, progress.create_silent_copy(), extent, 0, True, False).tiles
    except SemsegError:
        return []
