"""The sink that writes the processed point cloud: one file, or a VPC with one file per tile."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NoReturn

from ...core.errors import SemsegError
from ...core.messages import Message
from ...core.output_files import check_output_paths
from ...core.progress import Progress
from ..geometry.attributes import CLASSIFICATION, PointAttribute
from ..io.array_store import ArrayStore
from ..io.copc import is_copc_path
from ..io.history import HistoryStep, count_carried_points, create_history_record
from .class_rules import PointState
from .delivery import Delivery
from .output_format import OutputFormat
from .output_sink import Job, OutputSink, TileUpdate
from .point_cloud_writer import write_updated_tiles
from .resume_state import TileOutputSet
from .stages import compute_influence_radius

_TILE_EXTENSIONS = {"laz": "laz", "las": "las", "copc": "copc.laz"}


class PointCloudSink(OutputSink[TileUpdate]):
    """Writes the input's points with the processors' results to `path`. A job has at most one.

    For a VPC, each tile is written as soon as it is processed, and a later run with the same `fingerprint`, a digest
    of the settings and the model, skips it.
    """

    def __init__(
        self,
        path: Path,
        step: HistoryStep,
        tile_format: str = "laz",
        fingerprint: str = "",
        delivery: Delivery | None = None,
    ) -> None:
        self.path, self.step, self.is_tiled = path, step, path.suffix.lower() == ".vpc"
        self._extension, self._fingerprint = _TILE_EXTENSIONS[tile_format], fingerprint
        self._example_path = Path(f"tile.{self._extension}") if self.is_tiled else path
        self._attributes: Sequence[PointAttribute] = ()
        self._has_extent = False
        self._tile_outputs: TileOutputSet | None = None
        self._delivery, self._las_version = delivery, delivery.preset.las_version if delivery else None
        if is_copc_path(self._example_path) and self._las_version == "1.2":
            raise SemsegError("The delivery preset requires LAS 1.2, but COPC is LAS 1.4. Write .las or .laz.")
        self.relative_cost = 0.5 if self.is_tiled else 0.0
        self.relative_write_cost = 0.0 if self.is_tiled else 1.5 if is_copc_path(path) else 0.4

    def get_output_paths(self) -> Sequence[Path]:
        return [self.path]

    def prepare_output(self, job: Job, progress: Progress) -> None:
        tiles, self._has_extent = job.tile_set.tiles, job.rules.extent is not None
        self._attributes = list(dict.fromkeys(entry for processor in job.processors for entry in processor.attributes))
        if self._delivery:
            self._delivery.check_not_delivered(tiles)
            for tile in tiles:  # raises if the LAS version cannot hold the tile
                OutputFormat.from_tiles([tile], self._attributes, 0, Progress(), self._las_version)
        if self.is_tiled:
            radius = compute_influence_radius(job.processors)
            self._tile_outputs = TileOutputSet(self.path, tiles, self._extension, self._fingerprint, radius)
        else:
            check_output_paths([self.path], [tile.file.path for tile in tiles])
            OutputFormat.from_tiles(tiles, self._attributes, 0, Progress())  # raises if the tiles cannot be merged

    def find_finished_tiles(self, progress: Progress) -> frozenset[Path]:
        """The input tiles whose output an earlier run has written."""
        outputs = self._tile_outputs.outputs if self._tile_outputs else {}
        paths = frozenset(path for path, output in outputs.items() if output.is_finished())
        if paths:
            progress.info("{count:,} tiles are finished already, and are skipped.", count=len(paths))
        return paths

    def find_raw_point_paths(self, job: Job) -> frozenset[Path]:
        """The input tiles that must be decompressed completely, because their class layer cannot be spliced."""
        tiles = job.tile_set.tiles
        can_splice = (
            not (self._attributes or self._has_extent or any(processor.modifies_z for processor in job.processors))
            and self._example_path.suffix.lower() == ".laz"
            and not is_copc_path(self._example_path)
            and (self.is_tiled or len(tiles) == 1)
        )
        return frozenset(tile.file.path for tile in tiles if not (can_splice and tile.file.is_layered))

    def collect_tile(self, update: TileUpdate, store: ArrayStore, progress: Progress) -> TileUpdate | None:
        if self._tile_outputs is None:
            return update
        output = self._tile_outputs.outputs[update.loaded_tile.tile.file.path]
        if self._has_extent and not update.loaded_tile.state_counts[: PointState.CROPPED].any():
            output.mark_outside_extent()
        else:
            self._write_tiles(output.path, [update], progress, store.directory.parent)
            output.mark_finished()
        return None

    def raise_tile_failures(self, failures: Sequence[Message], can_resume: bool, progress: Progress) -> NoReturn:
        for failure in failures:
            progress.warn("{cause}", cause=failure)
        if not can_resume:
            raise SemsegError(
                "{count:,} tiles failed. With these settings, a new run processes every tile again. {cause}",
                count=len(failures),
                cause=failures[0],
            )
        raise SemsegError(
            "{count:,} tiles failed. The others are in {directory}, and a new run skips them. {cause}",
            count=len(failures),
            directory=self._tile_outputs and self._tile_outputs.staging_directory,
            cause=failures[0],
        )

    def write_output(self, partials: Sequence[TileUpdate], job: Job, progress: Progress) -> Mapping[str, Any]:
        if self._tile_outputs:
            self._tile_outputs.publish(progress)
        else:
            order = {tile.file.path: index for index, tile in enumerate(job.tile_set.tiles)}
            updates = sorted(partials, key=lambda update: order[update.loaded_tile.tile.file.path])
            self._write_tiles(self.path, updates, progress)
        return {}

    def _write_tiles(
        self, path: Path, updates: Sequence[TileUpdate], progress: Progress, temporary_directory: Path | None = None
    ) -> None:
        tile_counts = [self._count_carried_points(update) for update in updates]
        counters = [Counter(counts) for counts in tile_counts if counts is not None]
        carried = None if None in tile_counts else dict(sum(counters, Counter[int]()))
        if self._delivery:
            updates = list(map(self._delivery.recode_update, updates))
            carried = carried and self._delivery.recode_counts(carried)
        layout = updates[0].loaded_tile.tile.file.layout
        write_updated_tiles(
            path,
            updates,
            self._attributes,
            lambda: create_history_record(layout, self.step, carried),
            progress,
            temporary_directory,
            self._las_version,
        )

    def _count_carried_points(self, update: TileUpdate) -> dict[int, int] | None:
        loaded = update.loaded_tile
        preserved_counts = loaded.state_counts[PointState.OTHER_CLASS : PointState.CROPPED].sum(axis=0)
        return count_carried_points(
            loaded.tile.file.layout, self.step, preserved_counts if CLASSIFICATION in update.columns else None
        )
