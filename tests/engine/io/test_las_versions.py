"""LAS 1.5's GPS time offset, and the CRS of a COPC output."""

import laspy
import numpy as np
import pytest

from semseg_plugin import api
from tests.clouds import ORIGIN, assert_only_classes_differ, generate_house_scene, write_las

XYZ, _ = generate_house_scene(300)
TIMES = np.arange(300.0)


def write_timed_tile(path, time_offset, times=TIMES, version="1.5"):
    """Without a `time_offset`, `times` are adjusted standard GPS times."""
    cloud = laspy.read(write_las(path, XYZ, 6, version, 32631, gps_time=times))
    cloud.header.global_encoding.gps_time_type = laspy.header.GpsTimeType.STANDARD
    cloud.header.global_encoding.gps_time_offset = time_offset is not None
    cloud.header.gps_time_offset = time_offset or 0
    cloud.write(path)
    return path


def read_standard_times(path):
    header = (cloud := laspy.read(path)).header
    assert header.global_encoding.gps_time_type == laspy.header.GpsTimeType.STANDARD
    return np.sort(cloud.gps_time + 1e6 * (header.gps_time_offset if header.global_encoding.gps_time_offset else 1000))


@pytest.mark.parametrize("name", ["out.las", "out.laz", "out.copc.laz"])
@pytest.mark.parametrize("time_offset", [None, 1400])
def test_one_file_keeps_its_times(tmp_path, name, time_offset):
    source = write_timed_tile(tmp_path / "in.laz", time_offset)
    api.remap_classes(source, tmp_path / name, table="0=2")
    np.testing.assert_array_equal(read_standard_times(tmp_path / name), read_standard_times(source))
    assert laspy.read(tmp_path / name).header.parse_crs().to_epsg() == 32631
    if "copc" not in name:
        assert_only_classes_differ(laspy.read(source), laspy.read(tmp_path / name))


@pytest.mark.parametrize(("first", "second"), [((1400,), (1400,)), ((None, "1.4"), (1000,)), ((1000,), (None,))])
def test_tiles_with_equal_offsets_are_merged(tmp_path, first, second):
    paths = [
        write_timed_tile(tmp_path / "tiles" / f"{index}.laz", time_offset, TIMES + 1000 * index, *version)
        for index, (time_offset, *version) in enumerate([first, second])
    ]
    api.remap_classes(tmp_path / "tiles", tmp_path / "out.laz", table="0=2")
    expected = np.concatenate([*map(read_standard_times, paths)])
    np.testing.assert_array_equal(read_standard_times(tmp_path / "out.laz"), expected)


def test_the_offset_survives_a_first_tile_without_times(tmp_path):
    write_las(tmp_path / "tiles" / "a.laz", XYZ, 0, "1.2", 32631)
    write_timed_tile(tmp_path / "tiles" / "b.laz", 1400)
    api.remap_classes(tmp_path / "tiles", tmp_path / "out.laz", table="0=2")
    header = laspy.read(tmp_path / "out.laz").header
    assert (header.version, header.min_gps_time, header.max_gps_time) == ("1.5", 1, 299)
    assert read_standard_times(tmp_path / "out.laz").max() == 1.4e9 + 299


def test_a_cropped_file_has_its_own_time_range(tmp_path):
    source = write_timed_tile(tmp_path / "in.laz", 1400, TIMES + 1)
    api.remap_classes(source, tmp_path / "out.laz", table="0=2", extent=[*ORIGIN[:2], *ORIGIN[:2] + 10])
    cloud = laspy.read(tmp_path / "out.laz")
    assert (cloud.header.min_gps_time, cloud.header.max_gps_time) == (cloud.gps_time.min(), cloud.gps_time.max())


@pytest.mark.parametrize("second_offset", [None, 1401])
def test_tiles_with_different_offsets_are_not_merged(tmp_path, second_offset):
    write_timed_tile(tmp_path / "tiles" / "a.laz", 1400)
    write_timed_tile(tmp_path / "tiles" / "b.laz", second_offset)
    with pytest.raises(api.SemsegError, match="different GPS time types or offsets"):
        api.remap_classes(tmp_path / "tiles", tmp_path / "out.laz", table="0=2")


@pytest.mark.parametrize("epsg", [2154, 2263])
def test_copc_converts_geotiff_keys_to_wkt(tmp_path, epsg):
    source = write_las(tmp_path / "in.laz", XYZ, 3, "1.2", epsg)
    api.remap_classes(source, tmp_path / "out.copc.laz", table="0=2")
    assert laspy.read(tmp_path / "out.copc.laz").header.parse_crs().to_epsg() == epsg
