"""Block-wise comparison of two point clouds by their original class codes, before merging and ignoring."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from ...core.class_schemes import ClassScheme, LabelMapping
from ...core.errors import SemsegError
from ...core.output_files import check_output_paths
from ...core.progress import Progress
from ...core.source import PointCloudSource
from ..geometry.attributes import CLASSIFICATION
from ..geometry.bounds import Bounds
from ..geometry.grid import create_covering_grid
from ..geometry.point_cloud import PointCloud
from ..io.array_store import ArrayStore, SpillableArray, get_memory_budget, load_array
from ..io.coordinate_frame import is_same_horizontal_crs
from ..io.history import HistoryStep, create_history_record
from ..pipeline.batches import ReadOptions, TileBatch, collect_chunks
from ..pipeline.bins import COUNT, compute_table_bounds
from ..pipeline.block_index import BlockIndex
from ..pipeline.block_processor import BlockRequirements
from ..pipeline.class_rules import ClassRules
from ..pipeline.gathering import gather_points
from ..pipeline.output_sink import KEEP_MASK, USER_DATA, TileUpdate
from ..pipeline.point_cloud_writer import write_updated_tiles
from ..pipeline.tile_loader import LoadedTile
from ..pipeline.tile_set import Tile, open_tile_set
from ..terrain.existing_ground import ExistingGroundFilter
from .matching import match_identical_points, match_nearest_points
from .scores import compute_confusion_matrix
from .top_view import TopView

_MARGIN = 16.0
_MAX_BLOCK_POINT_COUNT = 8_000_000  # of both clouds together


@dataclass
class PointCloudComparison:
    """The confusion matrices and terrain differences of a prediction and its reference.

    Both matrices are (256, 256) int64, reference by predicted code: `forward_confusion` counts predicted points, and
    `backward_confusion` reference points. `squared_error_sum` (m2) and `cell_count` give the terrain RMSE. `views` show
    the prediction and the reference. `errors` has the columns of the misclassified points, if requested.
    """

    predicted: list[LoadedTile]
    reference_points: int
    views: list[TopView]
    errors: dict[str, SpillableArray]
    forward_confusion: np.ndarray = field(default_factory=lambda: np.zeros((256, 256), np.int64))
    backward_confusion: np.ndarray = field(default_factory=lambda: np.zeros((256, 256), np.int64))
    squared_error_sum: float = 0.0
    cell_count: int = 0

    @property
    def predicted_points(self) -> int:
        return sum(loaded_tile.tile.file.point_count for loaded_tile in self.predicted)

    def write_errors(self, path: Path, step: HistoryStep, progress: Progress) -> None:
        """Write the misclassified points, with the reference class as their user data."""
        layout = self.predicted[0].tile.file.layout
        updates = [TileUpdate(loaded_tile, self.errors) for loaded_tile in self.predicted]
        write_updated_tiles(path, updates, (), lambda: create_history_record(layout, step, None), progress)


def compare_point_clouds(
    predicted: PointCloudSource,
    reference: PointCloudSource,
    labels: LabelMapping,
    scheme: ClassScheme,
    distance: float,
    errors_path: Path | None,
    temporary_directory: Path,
    progress: Progress,
) -> PointCloudComparison:
    """Match points within `distance` metres. With `errors_path`, also record the misclassified points."""
    tiles = _align_frames(
        *(open_tile_set([source], temporary_directory, progress).tiles for source in (predicted, reference))
    )
    check_output_paths(
        [errors_path] if errors_path else [], [tile.file.path for cloud_tiles in tiles for tile in cloud_tiles]
    )
    progress.start_stage("Reading points")
    clouds = []
    for cloud_tiles, subrange in progress.create_subrange(0, 0.5).iterate_items(tiles):
        with TileBatch(
            ReadOptions(BlockRequirements(), ClassRules(scheme=scheme), temporary_directory), cloud_tiles
        ).load_tiles(subrange, keep_loaded=True) as loaded_tiles:
            clouds.append(loaded_tiles)
    counts = [sum(tile.file.point_count for tile in cloud_tiles) for cloud_tiles in tiles]
    chunks = list(map(collect_chunks, clouds))
    for source, count in zip((predicted, reference), counts, strict=True):
        if not count:
            raise SemsegError("{path} contains no points.", path=source.location)
    store = ArrayStore(temporary_directory / "errors", get_memory_budget())
    dtypes = {KEEP_MASK: np.bool_, USER_DATA: np.uint8, CLASSIFICATION: np.uint8}
    columns = {name: store.allocate_zeros(counts[0], dtype) for name, dtype in dtypes.items() if errors_path}
    bins = np.concatenate([chunk.table for chunk in chunks[1]])
    bounds = compute_table_bounds(
        bins[bins[:, COUNT] >= np.median(bins[:, COUNT]) / 50]
    )  # outliers would inflate the bounds of the image
    result = PointCloudComparison(clouds[0], counts[1], [TopView(bounds, counts[1]) for _ in clouds], columns)
    merged_codes = np.array([labels.get_merged_code(code) for code in range(256)], np.uint8)
    is_scored = np.array([len(labels.get_candidate_codes(code)) == 1 for code in range(256)])
    ground = ExistingGroundFilter(tuple(np.flatnonzero(np.isin(merged_codes, scheme.ground)).tolist()))

    progress.start_stage("Matching points")
    index = BlockIndex.from_chunks([*chunks[0], *chunks[1]], _MAX_BLOCK_POINT_COUNT, 1024, include_excluded=True)
    chunks = [list(index.chunks[: len(chunks[0])]), list(index.chunks[len(chunks[0]) :])]
    point_counts = {block.bounds: block.point_count for block in index.blocks}  # coincident points stay in one block
    for core, _ in progress.create_subrange(0.5, 1).iterate_items(list(point_counts), list(point_counts.values())):
        (predicted_points, indices), (reference_points, reference_indices) = (
            gather_points(cloud_tiles, (), core, _MARGIN, True) for cloud_tiles in chunks
        )
        match_indices = match_identical_points(
            predicted_points[: len(indices)], reference_points[: len(reference_indices)]
        )
        reverse_indices = np.full(len(reference_indices), -1)
        reverse_indices[match_indices[match_indices >= 0]] = np.flatnonzero(match_indices >= 0)
        matched_indices, reference_classes = _accumulate_confusion(
            result.forward_confusion,
            match_nearest_points(match_indices, predicted_points, reference_points, distance),
            predicted_points,
            reference_points,
        )
        _accumulate_confusion(
            result.backward_confusion.T,
            match_nearest_points(reverse_indices, reference_points, predicted_points, distance),
            reference_points,
            predicted_points,
        )
        _compare_terrains(
            result, ground, core, predicted_points, len(indices), reference_points, len(reference_indices)
        )
        for view, points in zip(
            result.views, (predicted_points[: len(indices)], reference_points[: len(reference_indices)]), strict=True
        ):
            view.add_points(points)
        if errors_path:
            predicted_classes = predicted_points.classification[matched_indices]
            output_indices = indices[matched_indices]
            values = {
                KEEP_MASK: is_scored[reference_classes]
                & (merged_codes[reference_classes] != merged_codes[predicted_classes]),
                USER_DATA: merged_codes[reference_classes],
                CLASSIFICATION: merged_codes[predicted_classes],
            }
            for name, column in columns.items():
                load_array(column, writable=True)[output_indices] = values[name]
    if not result.forward_confusion.any():
        raise SemsegError(
            "No point of {predicted} lies within {distance:g} m of a point of {reference}.",
            predicted=predicted.location,
            reference=reference.location,
            distance=distance,
        )
    return result


def _align_frames(predicted: list[Tile], reference: list[Tile]) -> list[list[Tile]]:
    """Return the tiles of both point clouds with frames that project to the same map coordinates."""
    predicted_frame, reference_frame = predicted[0].frame, reference[0].frame
    if not (predicted_frame.crs and reference_frame.crs):
        frame = predicted_frame if predicted_frame.crs else reference_frame
        return [
            [tile if tile.frame.crs else replace(tile, frame=frame) for tile in cloud_tiles]
            for cloud_tiles in (predicted, reference)
        ]
    target_crs = reference_frame.map_crs
    if is_same_horizontal_crs(predicted_frame.crs, reference_frame.crs):
        return [
            [
                replace(tile, frame=replace(tile.frame, projected_crs=reference_frame.projected_crs))
                for tile in predicted
            ],
            reference,
        ]
    if reference_frame.horizontal_scale != 1:
        raise SemsegError(
            "The prediction is in {first}, but the reference is in {second}. Reproject one of them.",
            first=predicted_frame.crs.name,
            second=reference_frame.crs.name,
        )
    return [[replace(tile, frame=replace(tile.frame, projected_crs=target_crs)) for tile in predicted], reference]


def _accumulate_confusion(
    confusion: np.ndarray, match_indices: np.ndarray, points: PointCloud, target_points: PointCloud
) -> tuple[np.ndarray, np.ndarray]:
    """Add the matches to `confusion`, by target class as the row. Return the matched indices and target classes."""
    matched_indices = np.flatnonzero(match_indices >= 0)
    classes = target_points.classification[match_indices[matched_indices]]
    confusion += compute_confusion_matrix(classes, points.classification[matched_indices], 256)
    return matched_indices, classes


def _compare_terrains(
    result: PointCloudComparison,
    ground: ExistingGroundFilter,
    core: Bounds,
    predicted_points: PointCloud,
    predicted_core_count: int,
    reference_points: PointCloud,
    reference_core_count: int,
) -> None:
    """Accumulate the terrain differences in the 1 m cells where either cloud has ground and both have points."""
    if not (predicted_core_count and reference_core_count):
        return
    candidate_indices = [ground.select_candidates(points) for points in (predicted_points, reference_points)]
    if not all(map(len, candidate_indices)):
        return
    terrains = [
        ground.solve_terrain(points[indices])
        for points, indices in zip((predicted_points, reference_points), candidate_indices, strict=True)
    ]
    cores = (predicted_points[:predicted_core_count], reference_points[:reference_core_count])
    grid = create_covering_grid(core, ground.cell)
    is_covered = np.all([grid.compute_occupancy(points) for points in cores], axis=0)
    has_ground = np.any(
        [
            grid.compute_occupancy(core_points, indices[indices < len(core_points)])
            for core_points, indices in zip(cores, candidate_indices, strict=True)
        ],
        axis=0,
    )
    row, column = np.nonzero(is_covered & has_ground)
    corner = (grid.column * grid.cell_size, grid.row * grid.cell_size)
    centres = PointCloud.from_xyz((np.column_stack([column, row, row * 0]) + 0.5) * grid.cell_size, corner)
    differences = terrains[0].compute_heights(centres).astype(np.float64) - terrains[1].compute_heights(centres)
    result.squared_error_sum += float(np.nansum(differences**2))
    result.cell_count += int(np.isfinite(differences).sum())
