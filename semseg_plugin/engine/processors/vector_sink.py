"""The sink that writes a vector product, such as buildings or trees, from the final classes of a survey."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from ...core.class_schemes import ClassScheme
from ...core.errors import SemsegError
from ...core.messages import Message
from ...core.output_files import write_atomically
from ...core.progress import Progress
from ..geometry.grid import Grid
from ..geometry.point_cloud import PointCloud
from ..io.array_store import ArrayStore
from ..io.geopackage import GeoPackageWriter, LayerSchema, create_geopackage
from ..pipeline.block_processor import BlockRequirements
from ..pipeline.cell_samples import CellChannel, SampleIndex, VoxelChannel, WindowSamples, sample_channels
from ..pipeline.output_sink import Job, OutputSink, SinkBlock

_MIN_OBJECT_HEIGHT = 2.0
_MAX_ELEVATED_FRACTION = 0.002


class VectorProduct(Protocol):
    """Turns the samples of a whole survey into features."""

    @property
    def codes(self) -> tuple[int, ...]:
        """The classes of its objects."""

    @property
    def layers(self) -> Sequence[LayerSchema]: ...

    @property
    def channels(self) -> Sequence[CellChannel | VoxelChannel]: ...

    def write_features(self, index: SampleIndex, writer: GeoPackageWriter, progress: Progress) -> None: ...


@dataclass(frozen=True)
class _BlockSamples:
    """`elevated_count` is only computed for a block without a point of the product's classes."""

    samples: list[WindowSamples]
    elevated_count: int


@dataclass(frozen=True)
class VectorSink(OutputSink[_BlockSamples]):
    """Writes `product` to the GeoPackage `path`, and returns the feature count of each layer as `<layer>_count`.

    Attributes:
        class_name: What the product's classes are called in messages.
        max_unclassified_fraction: For a cloud that has other object classes but not the product's. With a greater
            fraction of unclassified points above the ground, the objects are taken to be among those.
    """

    path: Path
    product: VectorProduct
    class_name: Message
    max_unclassified_fraction: float = 1.0
    relative_write_cost = 0.4

    def get_requirements(self) -> BlockRequirements:
        return BlockRequirements()

    def get_output_paths(self) -> Sequence[Path]:
        return [self.path]

    def collect_block(self, block: SinkBlock, store: ArrayStore, progress: Progress) -> _BlockSamples:
        if not len(points := block.select_valid_points()):
            return _BlockSamples([], 0)
        samples = sample_channels(points, self.product.channels, store)
        has_objects = any(sample.channel.codes == self.product.codes for sample in samples)
        return _BlockSamples(samples, 0 if has_objects else _count_elevated(points, block.rules.scheme))

    def write_output(self, partials: Sequence[_BlockSamples], job: Job, progress: Progress) -> Mapping[str, Any]:
        self._check_classes(job, sum(partial.elevated_count for partial in partials), progress)
        index = SampleIndex(sample for partial in partials for sample in partial.samples)
        with (
            write_atomically(self.path, progress) as path,
            create_geopackage(path, self.product.layers, job.tile_set.frame) as writer,
        ):
            self.product.write_features(index, writer, progress)
        return {f"{name}_count": count for name, count in writer.feature_counts.items()}

    def _check_classes(self, job: Job, elevated_count: int, progress: Progress) -> None:
        """Distinguish a cloud that has no such objects from one in which they are not classified."""
        counts, scheme, codes = job.statistics.class_counts, job.rules.scheme, self.product.codes
        if counts[list(codes)].any():
            if not counts[list(scheme.terrain)].any():
                raise SemsegError(
                    "The cloud has no ground points (class {codes}) to measure from. Classify ground first.",
                    codes=", ".join(map(str, scheme.terrain)),
                )
            return
        arguments = {"name": self.class_name, "codes": ", ".join(map(str, codes))}
        has_object_classes = np.delete(counts, [*scheme.unclassified, *scheme.terrain, *scheme.noise, 12]).any()
        max_fraction = self.max_unclassified_fraction if has_object_classes else _MAX_ELEVATED_FRACTION
        if not job.processors and elevated_count > max_fraction * counts.sum():
            raise SemsegError(
                "The cloud has no points of the class {name} ({codes}). Classify tile assigns it.", **arguments
            )
        if job.processors:
            progress.info("No point is classified as {name} ({codes}), so that layer is empty.", **arguments)
        else:
            progress.warn(
                "The cloud has no points of the class {name} ({codes}), so that layer is empty. If such objects are "
                "unclassified, Classify tile assigns the class.",
                **arguments,
            )


def _count_elevated(points: PointCloud, scheme: ClassScheme) -> int:
    """Estimate how many unclassified points lie `_MIN_OBJECT_HEIGHT` above all ground points of their 8 m cell."""
    step = 1 + len(points) // 200_000
    points = points[np.arange(0, len(points), step)]
    grid = Grid.from_points(points, 8.0)
    cells, z = grid.get_cell_indices(points), points.xyz[:, 2]
    ground = np.full(grid.shape[0] * grid.shape[1], -np.inf, np.float32)
    is_ground = np.isin(points.classification, scheme.terrain)
    np.maximum.at(ground, cells[is_ground], z[is_ground])
    is_elevated = np.isin(points.classification, scheme.unclassified) & (z > ground[cells] + _MIN_OBJECT_HEIGHT)
    return step * int(np.count_nonzero(is_elevated))
