"""Lists of processors and sinks give the same result however the survey is divided."""

from dataclasses import dataclass

import laspy
import numpy as np
import pytest
from scipy.spatial import KDTree

from semseg_plugin.core.class_schemes import ASPRS
from semseg_plugin.core.errors import SemsegError
from semseg_plugin.core.progress import Progress
from semseg_plugin.core.source import PointCloudSource
from semseg_plugin.engine.geometry.attributes import CLASSIFICATION, PointAttribute
from semseg_plugin.engine.io.history import HistoryStep
from semseg_plugin.engine.pipeline import terrain_stage
from semseg_plugin.engine.pipeline.block_processor import BlockProcessor, BlockRequirements
from semseg_plugin.engine.pipeline.class_rules import ClassRules
from semseg_plugin.engine.pipeline.executors import create_executor
from semseg_plugin.engine.pipeline.job import run_pipeline
from semseg_plugin.engine.pipeline.output_sink import OutputSink
from semseg_plugin.engine.pipeline.point_cloud_sink import PointCloudSink
from semseg_plugin.engine.pipeline.tile_set import open_tile_set
from semseg_plugin.engine.terrain.existing_ground import ExistingGroundFilter
from tests.clouds import ORIGIN, split_into_tiles, write_las

RADIUS = 9.0
RULES = ClassRules(frozenset({1}))


def count_ground_neighbours(xyz, classes, count):
    return KDTree(xyz[classes == 2, :2]).query_ball_point(xyz[:count, :2], RADIUS, return_length=True)


def classify_by_elevation(block, progress):
    return {CLASSIFICATION: np.array([2, 1, 18], np.uint8)[np.digitize(block.core_points.xyz[:, 2], [10.5, 50])]}


def measure_neighbours(block, progress):
    assert 18 not in block.points.classification
    return {"Neighbours": count_ground_neighbours(block.points.xyz, block.points.classification, block.core_count)}


CLASSIFIER = BlockProcessor(
    classify_by_elevation, BlockRequirements(max_block_points=900), tuple(map(ASPRS.get_class, (1, 2, 18)))
)


@dataclass(frozen=True)
class NeighbourSink(OutputSink):
    """Collects each point's source ID, class, number of ground neighbours and height."""

    def get_requirements(self):
        return BlockRequirements(ExistingGroundFilter(), RADIUS, ("point_source_id", "intensity"), 700)

    def collect_block(self, block, store, progress):
        core = block.core_points
        counts = count_ground_neighbours(block.points.xyz, block.points.classification, block.core_count)
        return np.column_stack([core.point_source_id, core.classification, counts, block.terrain.compute_heights(core)])

    def write_output(self, partials, job, progress):
        rows = np.concatenate(partials)
        return {"rows": rows[rows[:, 0].argsort()]}


@pytest.fixture
def survey(tmp_path):
    """Four tiles in `tmp_path / "in"`; their coordinates and expected classes, indexed by point source ID."""
    random = np.random.default_rng(0)
    xyz = np.column_stack([random.integers(0, 400, (3000, 2)) / 4, random.choice([10, 10, 15, 80], 3000)]) + ORIGIN
    classes = np.where(random.random(3000) < 0.2, 6, 1)
    path = write_las(tmp_path / "all.laz", xyz, classification=classes, point_source_id=np.arange(3000))
    split_into_tiles(path, tmp_path / "in")
    return xyz, np.where(classes == 6, 6, np.array([2, 1, 18])[np.digitize(xyz[:, 2], [10.5, 50])])


def run_job(directory, processors, sinks, executor=None):
    tile_set = open_tile_set([PointCloudSource(str(directory / "in"))], directory, Progress(), check_units=False)
    return run_pipeline(tile_set, processors, sinks, Progress(), RULES, executor)


def assert_final_rows(rows, xyz, expected):
    is_kept = expected != 18
    np.testing.assert_array_equal(rows[:, 0], np.flatnonzero(is_kept))
    np.testing.assert_array_equal(rows[:, 1], expected[is_kept])
    np.testing.assert_array_equal(rows[:, 2], count_ground_neighbours(xyz, expected, len(xyz))[is_kept])
    np.testing.assert_allclose(rows[:, 3], xyz[is_kept, 2] - 10, atol=0.01)


@pytest.mark.parametrize("starts_stage", [False, True])
@pytest.mark.parametrize("max_batch_points", [1, 10_000])
def test_later_processors_and_sinks_see_the_classes_of_earlier_processors(
    survey, tmp_path, monkeypatch, max_batch_points, starts_stage
):
    monkeypatch.setattr(terrain_stage, "MAX_BATCH_POINTS", max_batch_points)
    (xyz, expected), attributes = survey, (PointAttribute("Neighbours", ""),)
    counter = BlockProcessor(
        measure_neighbours, BlockRequirements(margin=RADIUS), (), attributes, starts_stage=starts_stage
    )
    cloud_sink = PointCloudSink(tmp_path / "out.laz", HistoryStep("test", {}))
    result = run_job(tmp_path, [CLASSIFIER, counter], [NeighbourSink(), cloud_sink])
    assert_final_rows(result.values["rows"], xyz, expected)
    np.testing.assert_array_equal(result.statistics.class_counts, np.bincount(expected, minlength=256))
    cloud = laspy.read(tmp_path / "out.laz")
    counts = np.where(expected == 18, np.nan, count_ground_neighbours(xyz, expected, len(xyz)))
    np.testing.assert_array_equal(cloud.classification, expected[cloud.point_source_id])
    np.testing.assert_array_equal(cloud["Neighbours"], counts[cloud.point_source_id])


def test_dask_runs_the_same_stages(survey, tmp_path):
    distributed = pytest.importorskip("distributed")
    cloud_sink = PointCloudSink(tmp_path / "out.vpc", HistoryStep("test", {}))
    with (
        distributed.LocalCluster(n_workers=1, processes=False, protocol="tcp://", dashboard_address=None) as cluster,
        create_executor(cluster.scheduler_address, 1, Progress()) as executor,
    ):
        result = run_job(tmp_path, [CLASSIFIER], [NeighbourSink(), cloud_sink], executor)
    assert_final_rows(result.values["rows"], *survey)
    assert len(list(tmp_path.glob("out_tiles/*.laz"))) == 4


def test_a_job_without_processors_uses_the_existing_classes(survey, tmp_path, monkeypatch):
    monkeypatch.setattr(terrain_stage, "MAX_BATCH_POINTS", 1)
    with pytest.raises(SemsegError, match="no ground points"):
        run_job(tmp_path, [], [NeighbourSink()])
    xyz, expected = survey
    path = write_las(tmp_path / "classified.laz", xyz, classification=expected, point_source_id=np.arange(3000))
    (tmp_path / "second").mkdir()
    split_into_tiles(path, tmp_path / "second" / "in")
    assert_final_rows(run_job(tmp_path / "second", [], [NeighbourSink()]).values["rows"], xyz, expected)
