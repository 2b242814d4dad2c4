"""The output sink of Check quality."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from ....core.class_schemes import ClassScheme
from ....core.errors import SemsegError
from ....core.output_files import write_text_file
from ....core.progress import Progress
from ...geometry.attributes import CLASSIFICATION
from ...geometry.grid import Grid
from ...geometry.parallel import map_in_threads
from ...io.array_store import ArrayStore
from ...io.checkpoint_file import Checkpoints, check_checkpoint_positions, read_checkpoints
from ...io.copc_layout import create_copc_layout
from ...io.las_layout import LasLayout
from ...pipeline.asprs_codes import get_asprs_codes
from ...pipeline.block_processor import BlockRequirements
from ...pipeline.class_rules import PointState
from ...pipeline.delivery import Delivery
from ...pipeline.footprint import OCCUPANCY_CELL
from ...pipeline.output_format import OutputFormat
from ...pipeline.output_sink import Job, OutputSink, SinkBlock, TileUpdate
from ...pipeline.tile_set import Tile
from .cells import sample_elevations, sample_first_returns
from .checks import QualityAssessment, find_header_faults
from .data_outputs import create_summary, write_findings
from .report import get_verdict, write_quality_report
from .specification import GROUND_CLASSES, QUALITY_LEVELS
from .survey import BlockSamples, SurveyAnalyzer
from .swaths import sample_swaths
from .vertical_accuracy import interpolate_checkpoints, sample_checkpoint_neighbours

type _HeaderFaults = tuple[str, list[str]]


@dataclass(frozen=True)
class CheckpointSource:
    """The arguments of `read_checkpoints`."""

    path: Path
    columns: list[str]
    crs: str | None


@dataclass(frozen=True)
class DeliveredCloud:
    """The point cloud that the job writes: one file per tile if `is_tiled`."""

    is_tiled: bool
    is_copc: bool
    delivery: Delivery | None

    def compute_layout(self, tiles: Sequence[Tile], classes: np.ndarray) -> LasLayout:
        """Return the layout of the file that holds `tiles`, whose (n,) `classes` are not yet recoded."""
        las_version = self.delivery.preset.las_version if self.delivery else None
        max_class = int((self.delivery.code_table[classes] if self.delivery else classes).max(initial=0))
        layout = OutputFormat.from_tiles(tiles, (), max_class, Progress(), las_version).layout
        return create_copc_layout([replace(tiles[0].file, layout=layout)]) if self.is_copc else layout


@dataclass
class QualitySink(OutputSink[BlockSamples | _HeaderFaults]):
    """Checks the final classes against the quality `level`. `name` is the survey's name in the report.

    The header checks and the class counts describe `delivered_cloud` if there is one, and otherwise the input.
    """

    name: str
    level: str = "QL2"
    report_path: Path | None = None
    json_path: Path | None = None
    findings_path: Path | None = None
    checkpoint_source: CheckpointSource | None = None
    delivered_cloud: DeliveredCloud | None = None
    _checkpoints: Checkpoints = field(default=Checkpoints([], np.empty((0, 3)), np.empty(0, bool)), init=False)
    relative_cost = 0.2
    relative_write_cost = 0.4

    def get_requirements(self) -> BlockRequirements:
        return BlockRequirements(attributes=("point_source_id",))

    def get_output_paths(self) -> Sequence[Path]:
        return [path for path in (self.report_path, self.json_path, self.findings_path) if path]

    def prepare_output(self, job: Job, progress: Progress) -> None:
        if source := self.checkpoint_source:
            self._checkpoints = read_checkpoints(source.path, source.columns, source.crs, job.tile_set.frame, progress)
            check_checkpoint_positions(source.path, self._checkpoints, np.array([t.bounds for t in job.tile_set.tiles]))

    def collect_block(self, block: SinkBlock, store: ArrayStore, progress: Progress) -> BlockSamples:
        points, scheme = block.core_points, block.rules.scheme
        grid, xy = Grid.from_points(points, OCCUPANCY_CELL), self._checkpoints.xyz[:, :2]
        tasks: list[Callable[[], Any]] = [
            lambda: sample_swaths(points, scheme, store),
            lambda: sample_elevations(points, scheme, store),
            lambda: sample_first_returns(points, store),
            lambda: (grid, store.add_array(grid.compute_occupancy(points))),
            lambda: (
                sample_checkpoint_neighbours(points, np.isin(get_asprs_codes(scheme), GROUND_CLASSES), xy)
                if len(xy)
                else {}
            ),
        ]
        swaths, elevations, first_returns, occupancy, neighbours = map_in_threads(lambda task: task(), tasks)
        return BlockSamples(occupancy, elevations, first_returns, swaths, neighbours)

    def collect_tile(self, update: TileUpdate, store: ArrayStore, progress: Progress) -> _HeaderFaults | None:
        tile, cloud = update.loaded_tile.tile, self.delivered_cloud
        if cloud is None:
            return tile.file.path.name, find_header_faults(tile.file.layout, update.loaded_tile.statistics)
        if not cloud.is_tiled:
            return None
        has_classes = CLASSIFICATION in update.columns
        classes = update.get_column(CLASSIFICATION, 0, tile.file.point_count) if has_classes else np.empty(0, np.uint8)
        # An output's bounds and return counts are computed from its points, so they need no check.
        return tile.file.path.name, find_header_faults(cloud.compute_layout([tile], classes), None)

    def write_output(
        self, partials: Sequence[BlockSamples | _HeaderFaults], job: Job, progress: Progress
    ) -> Mapping[str, Any]:
        assessment, frame = self._assess_survey(partials, job, progress), job.tile_set.frame
        scheme = job.rules.scheme
        if self.delivered_cloud and self.delivered_cloud.delivery:
            assessment, scheme = _recode_assessment(assessment, scheme, self.delivered_cloud.delivery)
        summary = create_summary(assessment, frame)
        if self.report_path:
            write_quality_report(self.report_path, self.name, assessment, summary, scheme, progress)
        if self.json_path:
            write_text_file(self.json_path, json.dumps(summary, indent=1), progress)
        if self.findings_path:
            write_findings(self.findings_path, assessment.measurements.findings, frame, progress)
        _log_result(assessment, summary, progress)
        checks, counts = summary["checks"], summary["finding_counts"]
        return {
            "passed": int(summary["passed"]),
            "failed_checks": sum(check["status"] == "fail" for check in checks.values()),
            "misclassifications": sum(counts.values()) - counts["void"],
            "pulse_density": checks["density"]["value"],
            **{name: checks[name]["value"] for name in ("voids", "flight_line_offset", "vertical_accuracy")},
        }

    def _assess_survey(
        self, partials: Sequence[BlockSamples | _HeaderFaults], job: Job, progress: Progress
    ) -> QualityAssessment:
        if not (samples := [partial for partial in partials if isinstance(partial, BlockSamples)]):
            raise SemsegError("The point cloud has no points to check, other than noise and withheld points.")
        analyzer = SurveyAnalyzer(samples, QUALITY_LEVELS[self.level].cell_factor)
        neighbours = [sample.checkpoint_neighbours for sample in samples]
        header_faults = sorted(partial for partial in partials if isinstance(partial, tuple))
        if (cloud := self.delivered_cloud) and not cloud.is_tiled:
            layout = cloud.compute_layout(job.tile_set.tiles, np.flatnonzero(job.statistics.class_counts))
            header_faults = [(self.name, find_header_faults(layout, None))]
        return QualityAssessment(
            self.level,
            analyzer.measure_survey(progress.create_subrange(0, 0.8)),
            job.statistics.class_counts - job.statistics.state_counts[PointState.WITHHELD],
            get_asprs_codes(job.rules.scheme),
            header_faults,
            self._checkpoints,
            interpolate_checkpoints(neighbours, len(self._checkpoints.xyz)) - self._checkpoints.xyz[:, 2],
        )


def _recode_assessment(
    assessment: QualityAssessment, scheme: ClassScheme, delivery: Delivery
) -> tuple[QualityAssessment, ClassScheme]:
    """Return `assessment` with the delivered classes, and a scheme that has their names."""
    counts, asprs_codes = np.zeros(256, np.int64), np.arange(256, dtype=np.uint8)
    np.add.at(counts, delivery.code_table, assessment.class_counts)
    for code in np.flatnonzero(counts):
        meanings = set(assessment.asprs_codes[(delivery.code_table == code) & (assessment.class_counts > 0)].tolist())
        # A recoded class keeps its meaning, except that 0 and 12 are faults only under those codes.
        if code not in meanings and code != 1:
            asprs_codes[code] = min(meanings - {0, 12}, default=code)
    classes = [scheme.get_class(code) for code in np.flatnonzero(assessment.class_counts).tolist()]
    legend = {entry.code: (entry.name, entry.colour) for entry in delivery.recode_legend(classes, Progress())}
    return replace(assessment, class_counts=counts, asprs_codes=asprs_codes), replace(scheme, classes=legend)


def _log_result(assessment: QualityAssessment, summary: Mapping[str, Any], progress: Progress) -> None:
    for warning in assessment.list_warnings():
        progress.warn("{cause}", cause=warning)
    for check in assessment.list_checks(assessment.level):
        if check.status == "fail":
            value, limit = map(check.value_format.format, (check.value, check.limit))
            progress.info("Failed: {label}: {value} (limit: {limit}).", label=check.label, value=value, limit=limit)
    progress.info("{cause}", cause=get_verdict(summary))
