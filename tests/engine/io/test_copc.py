"""COPC output, read back with laspy and PDAL."""

import shutil
import subprocess

import laspy
import numpy as np
import pytest

from semseg_plugin.core.progress import Progress
from semseg_plugin.engine.io import octree
from semseg_plugin.engine.io.copc import write_copc
from tests.clouds import ORIGIN, write_las

POINT_COUNT = 40_000


@pytest.fixture(autouse=True)
def _use_small_leaves(monkeypatch):
    monkeypatch.setattr(octree, "MAX_LEAF_POINTS", 500)


def write_source(path, point_format=6, **options):
    """Write a dense patch with 1,000 coincident points, and one remote point. The intensity identifies each point."""
    xyz = ORIGIN + np.random.default_rng(0).random((POINT_COUNT, 3)) * [60, 40, 3]
    xyz[:1000], xyz[-1] = xyz[0], ORIGIN + 300
    indices = np.arange(POINT_COUNT)
    return write_las(path, xyz, point_format, intensity=indices, classification=indices % 32, **options)


def read_in_source_order(path):
    cloud = laspy.read(path)
    return cloud.points[np.argsort(cloud.intensity, kind="stable")]


@pytest.mark.parametrize("memory_megabytes", ["400", "0.2"])
def test_every_point_is_stored_once_in_a_node_that_contains_it(tmp_path, monkeypatch, memory_megabytes):
    monkeypatch.setenv("SEMSEG_MEMORY_MB", memory_megabytes)
    source, path = write_source(tmp_path / "a.laz", gps_time=np.arange(POINT_COUNT) + 5.0), tmp_path / "a.copc.laz"
    write_copc(source, path, Progress())
    np.testing.assert_array_equal(read_in_source_order(path).array, laspy.read(source).points.array)
    assert set(tmp_path.iterdir()) == {source, path}
    with laspy.CopcReader.open(path) as reader:
        info, nodes = reader.copc_info, sorted(reader.root_page.entries.values(), key=lambda entry: entry.offset)
        assert (info.gps_min, info.gps_max) == (5, POINT_COUNT + 4)
        assert len(reader.query(level=0)) < POINT_COUNT / 20 and len(reader.query()) == POINT_COUNT
    keys = np.array([(node.key.level, node.key.x, node.key.y, node.key.z) for node in nodes])
    assert {(level - 1, x // 2, y // 2, z // 2) for level, x, y, z in keys if level} < set(map(tuple, keys))
    point_keys = np.repeat(keys, [node.point_count for node in nodes], axis=0)
    positions = (laspy.read(path).xyz - info.center + info.halfsize) / (2 * info.halfsize) * 2.0 ** point_keys[:, :1]
    assert np.abs(positions - point_keys[:, 1:] - 0.5).max() <= 0.5 + 1e-6


@pytest.mark.parametrize(("point_format", "expected_format"), [(0, 6), (3, 7), (5, 7), (9, 6), (10, 8)])
def test_fields_records_and_crs_survive_the_change_of_point_format(tmp_path, point_format, expected_format):
    records = [laspy.VLR("surveyor", 7, "", b"notes")]
    source = write_source(tmp_path / "a.las", point_format, crs="EPSG:32631", records=records, withheld=1)
    write_copc(source, tmp_path / "a.copc.laz", Progress())
    expected, actual = laspy.read(source).points, read_in_source_order(tmp_path / "a.copc.laz")
    assert actual.point_format.id == expected_format
    for name in set(expected.point_format.dimension_names) & set(actual.point_format.dimension_names):
        np.testing.assert_array_equal(actual[name], expected[name])
    header = laspy.read(tmp_path / "a.copc.laz").header
    assert header.parse_crs().to_epsg() == 32631 and header.vlrs.get_by_id("surveyor")[0].record_data == b"notes"


def test_tiles_with_different_scales_formats_and_attributes_are_merged(tmp_path):
    paths = [tmp_path / "a.las", tmp_path / "b.las"]
    for index, (path, names) in enumerate(zip(paths, (["height"], ["width", "height"]), strict=True)):
        xyz = [ORIGIN + 100.123 * index]
        cloud = laspy.read(write_las(path, xyz, (1, 7)[index], scales=[10.0 ** (-2 - index)] * 3, intensity=index))
        cloud.add_extra_dims([laspy.ExtraBytesParams(name, "f4") for name in names])
        for name in names:
            cloud[name] = [len(name) + 10 * index]
        cloud.write(path)
    write_copc(paths, tmp_path / "a.copc.laz", Progress())
    actual = read_in_source_order(tmp_path / "a.copc.laz")
    np.testing.assert_allclose(actual.x, ORIGIN[0] + [0, 100.123], rtol=0, atol=1e-6)
    assert (actual["height"].tolist(), actual["width"].tolist()) == ([6, 16], [0, 15])


@pytest.mark.skipif(not shutil.which("pdal"), reason="PDAL is not installed")
def test_pdal_reads_a_window_through_the_octree(tmp_path):
    source, (x, y, _) = write_source(tmp_path / "a.laz", 3), ORIGIN + 10.005
    write_copc(source, tmp_path / "a.copc.laz", Progress())
    bounds = f"--readers.copc.bounds=([{x}, {x + 20}], [{y}, {y + 20}])"
    subprocess.run(["pdal", "translate", tmp_path / "a.copc.laz", tmp_path / "window.las", bounds], check=True)
    cloud = laspy.read(source)
    is_inside = (np.abs(cloud.xyz[:, :2] - [x + 10, y + 10]) < 10).all(axis=1)
    np.testing.assert_array_equal(read_in_source_order(tmp_path / "window.las").intensity, cloud.intensity[is_inside])
