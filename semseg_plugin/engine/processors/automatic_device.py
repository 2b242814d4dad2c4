"""Whether a job is large enough to gain from an accelerator."""

from __future__ import annotations

from collections.abc import Sequence

from ...core.progress import Progress
from ...core.source import PointCloudSource
from ..geometry.parallel import get_thread_count
from ..io.remote import Extent
from ..networks.model import NetworkModel
from ..networks.predictor_set import is_sparse_unet, may_use_accelerator
from ..pipeline.survey_preview import open_local_tiles

# Importing torch and starting CUDA take about 7 s, in which a thread classifies at least this many points.
_MAX_CPU_POINTS_PER_THREAD = 2_000_000


def resolve_automatic_device(
    requested_device: str,
    models: Sequence[NetworkModel],
    view_count: int,
    sources: Sequence[PointCloudSource],
    extent: Extent | None,
    progress: Progress,
) -> str:
    """Return "cpu" for "auto" if the CPU, which needs no torch for `models`, finishes before an accelerator starts."""
    needs_torch = not all(is_sparse_unet(model.card) for model in models)
    if requested_device != "auto" or needs_torch or not may_use_accelerator(requested_device):
        return requested_device
    point_count = sum(tile.file.point_count for tile in open_local_tiles(sources, extent, progress))
    if not 0 < point_count * len(models) * view_count <= _MAX_CPU_POINTS_PER_THREAD * get_thread_count():
        return requested_device
    progress.info("The GPU is not started, since the CPU is faster for {count:,} points.", count=point_count)
    return "cpu"
