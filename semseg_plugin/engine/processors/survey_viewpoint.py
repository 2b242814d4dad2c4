"""Whether a survey was scanned from the ground, judged by its largest tile."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import reduce

from ...core.errors import SemsegError
from ...core.progress import Progress
from ...core.source import PointCloudSource
from ..features.viewpoint import ColumnStatistics
from ..io.remote import Extent
from ..pipeline.survey_preview import open_local_tiles
from ..pipeline.tile_set import Tile

_SAMPLE_POINTS = 100_000


def is_ground_based_survey(sources: Sequence[PointCloudSource], extent: Extent | None, progress: Progress) -> bool:
    """Return false also for sources that would have to be fetched twice, and for those that the job will reject."""
    tiles, is_ground_based = open_local_tiles(sources, extent, progress), False
    with suppress(SemsegError):
        if largest_tile := max(tiles, key=lambda tile: tile.file.point_count, default=None):
            is_ground_based = _is_ground_based_tile(largest_tile, progress.create_silent_copy())
    progress.raise_if_cancelled()
    return is_ground_based


def _is_ground_based_tile(tile: Tile, progress: Progress) -> bool:
    """The first points settle most airborne tiles. They may be a biased sample, so they never prove the opposite."""
    if not tile.file.point_count:
        return False
    if ColumnStatistics.from_points(*tile.get_positions(next(tile.file.read_chunks((), _SAMPLE_POINTS)))).is_uniform():
        return False
    chunks = (ColumnStatistics.from_points(x, y, z) for _, x, y, z in tile.read_chunks_in_metres(progress, ()))
    return reduce(ColumnStatistics.merge, chunks).is_ground_based()
