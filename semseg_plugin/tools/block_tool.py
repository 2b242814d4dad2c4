"""Shared parameters, and the pipeline entry points, of the tools that process a survey in blocks."""

from __future__ import annotations

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..core.class_schemes import CLASS_SCHEMES, ClassScheme
from ..core.delivery_presets import read_preset
from ..core.output_files import create_temporary_directory
from ..core.progress import Progress
from ..core.source import PointCloudSource
from .arguments import CloudArguments, ToolArguments, declare
from .declaration import Metric, Results, compute_run_fingerprint
from .parameters import (
    BoundingBox,
    Choice,
    Classes,
    Cloud,
    CloudOutput,
    Extent,
    Flag,
    Folder,
    Polygons,
    Text,
    VectorSource,
)

if TYPE_CHECKING:
    from ..engine.pipeline.block_processor import BlockProcessor
    from ..engine.pipeline.class_rules import ClassRules
    from ..engine.pipeline.job import JobResult
    from ..engine.pipeline.output_sink import OutputSink

INPUT = Cloud("Point cloud", "A LAS, LAZ or COPC file, a VPC, a folder of tiles, EPT, or COPC by URL.")
OUTPUT = CloudOutput("Classified point cloud", "One file, or a .vpc for one file per tile.")
SCHEME = Choice(
    "Class scheme",
    "Defines the class codes for unclassified, ground and noise points.",
    "asprs",
    advanced=True,
    options={name: scheme.title for name, scheme in CLASS_SCHEMES.items()},
)
KEEP_GROUND = Flag(
    "Keep existing ground",
    "Use only the existing ground points as the terrain. No ground point is added or reclassified.",
)
POINT_METRICS = (Metric("points", "Points"), Metric("changed", "Reclassified points"))
_MIN_POINTS = 50
_UNRECORDED_PARAMETERS = ("input", "output", "more", "folder", "scheduler")


@dataclass(frozen=True)
class EditScope:
    """The points whose class a tool may change. The fields are those of `ClassificationArguments`."""

    change: str = "unclassified"
    classes: tuple[int, ...] = ()
    area: VectorSource | None = None
    keep_ground: bool = False

    @classmethod
    def from_classes(cls, classes: tuple[int, ...], scheme: ClassScheme) -> EditScope:
        """The points of `classes`; if it is empty, of every class but noise."""
        return cls("listed", classes or tuple(set(range(256)) - set(scheme.noise)))


class SchemeArguments(ToolArguments, display_rank=1):
    scheme: str = declare(SCHEME)


class SurveyArguments(SchemeArguments, CloudArguments, display_rank=2):
    """The input of a job. The base of every tool that calls `run_sinks`."""

    input: PointCloudSource = declare(INPUT)
    more: tuple[PointCloudSource, ...] | None = declare(
        Cloud(
            "Additional tiles", "Processed with the input as one survey.", optional=True, advanced=True, multiple=True
        )
    )
    folder: Path | None = declare(
        Folder(
            "Folder of additional tiles",
            "Every point cloud in the folder is processed with the input.",
            optional=True,
            advanced=True,
        )
    )
    extent: BoundingBox | None = declare(
        Extent(
            "Cropping extent", "The output contains only the points inside the extent.", optional=True, advanced=True
        )
    )
    scheduler: str | None = declare(
        Text(
            "Dask scheduler",
            "Scheduler address, to distribute the tiles over machines with shared storage.",
            optional=True,
            advanced=True,
        )
    )


class BlockArguments(SurveyArguments, display_rank=2):
    """The base of every tool that calls `run_block_processors`."""

    tile_format: str = declare(
        Choice(
            "VPC tile format",
            "",
            "laz",
            advanced=True,
            options={"laz": "LAZ", "las": "LAS", "copc": "COPC"},
        )
    )
    output: Path = declare(OUTPUT)

    def get_edit_scope(self) -> EditScope:
        return EditScope()


class ChangeArguments(BlockArguments):
    """Lets the user select the points to change."""

    change: str = declare(
        Choice(
            "Points to change",
            "Points in other classes are not changed. Choose all points to reclassify a classified point cloud.",
            "unclassified",
            options={
                "assignable": "Unclassified points, and classes that this tool assigns",
                "unclassified": "Only unclassified points",
                "all": "All points",
                "listed": "Only the listed classes",
            },
        )
    )
    classes: tuple[int, ...] = declare(
        Classes("Listed classes", "The classes to change, such as 1, 3-5.", advanced=True)
    )
    area: VectorSource | None = declare(
        Polygons("Processing boundary", "Points outside these polygons are not changed.", optional=True, advanced=True)
    )

    def get_edit_scope(self) -> EditScope:
        return EditScope(self.change, self.classes, self.area)


class ClassificationArguments(ChangeArguments):
    """Also lets the user keep the existing ground."""

    keep_ground: bool = declare(KEEP_GROUND)

    def get_edit_scope(self) -> EditScope:
        return replace(super().get_edit_scope(), keep_ground=self.keep_ground)


def run_block_processor(
    arguments: BlockArguments,
    processor: BlockProcessor,
    progress: Progress,
    sinks: Sequence[OutputSink[Any]] = (),
    is_prediction: bool = True,
    class_mapping: Mapping[int, int] | None = None,
) -> Results:
    """`run_block_processors` for a single `processor`."""
    return run_block_processors(arguments, [processor], progress, sinks, is_prediction, class_mapping)


def run_block_processors(
    arguments: BlockArguments,
    processors: Sequence[BlockProcessor],
    progress: Progress,
    sinks: Sequence[OutputSink[Any]] = (),
    is_prediction: bool = True,
    class_mapping: Mapping[int, int] | None = None,
    preset_path: Path | None = None,
) -> Results:
    """Run `processors` on the survey, within `arguments.get_edit_scope()`, and write `arguments.output` and `sinks`.

    `is_prediction` is false for a tool that applies the user's own labels. A tool that only changes codes, including
    those of withheld points, passes its `class_mapping`. The delivery preset at `preset_path` applies to the cloud.
    """
    from ..engine.io.history import HistoryStep
    from ..engine.pipeline.class_rules import ClassRules, get_editable_codes
    from ..engine.pipeline.delivery import Delivery
    from ..engine.pipeline.point_cloud_sink import PointCloudSink

    scope, scheme = arguments.get_edit_scope(), CLASS_SCHEMES[arguments.scheme]
    change, listed, keep_ground = scope.change, scope.classes, scope.keep_ground
    prefers_existing_ground = change == "unclassified" and not (listed and is_prediction)
    processors = [_select_terrain(processor, scheme, keep_ground, prefers_existing_ground) for processor in processors]
    assigned = {point_class.code: point_class for processor in processors for point_class in processor.classes}
    editable_codes = get_editable_codes(change, listed, assigned, scheme, keep_ground) if assigned else frozenset()
    settings = {name: value for name, value in arguments.get_values().items() if name not in _UNRECORDED_PARAMETERS}
    recorded = {name: _redact_setting(value) for name, value in settings.items() if value not in (None, ())}
    device = next((processor.device for processor in processors if processor.device), "")
    delivery = Delivery(read_preset(preset_path), preset_path.name, scheme) if preset_path else None
    cloud_sink = PointCloudSink(
        arguments.output,
        HistoryStep(arguments.tool_name, recorded, is_prediction, device, arguments.start_time, class_mapping or {}),
        arguments.tile_format,
        compute_run_fingerprint(arguments, "input", "more", "folder", "scheduler") + str(arguments.input.crs),
        delivery,
    )
    keeps_manual_points = change == "unclassified" and not listed
    rules = ClassRules(
        editable_codes, scheme, includes_withheld=bool(class_mapping), keeps_manual_points=keeps_manual_points
    )
    result = _run_job(arguments, processors, [*sinks, cloud_sink], rules, progress, scope.area, cloud_sink.is_tiled)
    codes = [code for code, count in enumerate(result.statistics.class_counts) if count] or list(assigned)
    classes = [assigned.get(code) or scheme.get_class(code) for code in codes]
    legend = list(map(asdict, delivery.recode_legend(classes, progress) if delivery else classes))
    return {**result.values, "legend": {"output": legend}}


def run_sinks(arguments: SurveyArguments, sinks: Sequence[OutputSink[Any]], progress: Progress) -> Results:
    """Pass the survey with its existing classes to `sinks`. No point cloud is written."""
    from ..engine.pipeline.class_rules import ClassRules

    return _run_job(arguments, (), sinks, ClassRules(scheme=CLASS_SCHEMES[arguments.scheme]), progress).values


def _run_job(
    arguments: SurveyArguments,
    processors: Sequence[BlockProcessor],
    sinks: Sequence[OutputSink[Any]],
    rules: ClassRules,
    progress: Progress,
    area: VectorSource | None = None,
    skip_invalid: bool = False,
) -> JobResult:
    from ..engine.io.feature_collection import FeatureCollection
    from ..engine.pipeline import job
    from ..engine.pipeline.concurrency import get_concurrency
    from ..engine.pipeline.executors import create_executor
    from ..engine.pipeline.stages import compute_influence_radius
    from ..engine.pipeline.tile_set import open_tile_set

    # Dask workers share the storage of the outputs.
    directories = [path.parent for sink in reversed(sinks) for path in sink.get_output_paths()]
    radius = compute_influence_radius(processors, sinks)
    with (
        create_temporary_directory(
            directories[0] if directories else Path(tempfile.gettempdir()), progress
        ) as directory,
        create_executor(arguments.scheduler, get_concurrency(processors), progress) as executor,
    ):
        sources, check_units = collect_sources(arguments), radius > 0 or not processors
        tile_set = open_tile_set(sources, directory, progress, arguments.extent, radius, skip_invalid, check_units)
        if area:
            rules = replace(rules, area=FeatureCollection.read(area).transform_to_frame(tile_set.frame, progress))
        return job.run_pipeline(tile_set, processors, sinks, progress, rules, executor)


def _select_terrain(
    processor: BlockProcessor, scheme: ClassScheme, keep_ground: bool, prefers_existing_ground: bool
) -> BlockProcessor:
    """Replace the processor's terrain by the input's ground: everywhere with `keep_ground`, or where there is any."""
    from ..engine.terrain.blended_ground import BlendedGroundFilter
    from ..engine.terrain.existing_ground import ExistingGroundFilter

    ground_filter = processor.requirements.ground_filter
    if ground_filter is None or processor.starts_stage:
        return processor
    if keep_ground:
        ground_filter = ExistingGroundFilter(scheme.terrain)
    elif prefers_existing_ground:
        ground_filter = BlendedGroundFilter(ground_filter, scheme)
    return replace(processor, requirements=replace(processor.requirements, ground_filter=ground_filter))


def warn_if_few_points(results: Results, progress: Progress) -> None:
    if results["points"] < _MIN_POINTS:
        progress.warn(
            "The point cloud has too few points for reliable ground classification: {count}, where the minimum is "
            "{minimum}.",
            count=results["points"],
            minimum=_MIN_POINTS,
        )


def collect_sources(arguments: SurveyArguments) -> list[PointCloudSource]:
    return [
        arguments.input,
        *(arguments.more or ()),
        *([PointCloudSource(str(arguments.folder))] if arguments.folder else []),
    ]


def _redact_setting(value: Any) -> Any:
    """Return `value` for the output's history record, without directories or geometry: the file may be shared."""
    if isinstance(value, Path):
        return value.name
    if isinstance(value, tuple):
        return [_redact_setting(item) for item in value[:50]]
    return "GeoJSON" if isinstance(value, Mapping) and "type" in value else value
