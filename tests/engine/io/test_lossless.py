"""Outputs preserve every point, field and record of the input."""

import shutil
import struct

import laspy
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semseg_plugin import api
from semseg_plugin.engine.io.history import read_history
from semseg_plugin.engine.io.las_layout import LasLayout
from tests.clouds import RecordingListener, assert_only_classes_differ, generate_house_scene, read_classes, write_las

REJECTED_FILES = {
    "pdal_simple-laszip-compressor-version-1.2r0.laz": "LASzip 1",
    "pdal_1.2-no-points.las": "declares 1,065",
}


def test_every_sample_format_is_preserved(data_directory, classify_tool, tmp_path):
    files = sorted((data_directory / "formats").glob("*.la[sz]"))
    assert len(files) > 40
    for path in files:
        output = tmp_path / f"{path.name.split('.la')[0].replace('.copc', '')}{path.suffix}"
        if path.name in REJECTED_FILES:
            with pytest.raises(api.SemsegError, match=REJECTED_FILES[path.name]):
                classify_tool(path, output)
        else:
            classify_tool(path, output)
            assert_only_classes_differ(laspy.read(path), laspy.read(output))
    assert (tmp_path / "rlas_fwf.wdz").read_bytes() == (data_directory / "formats" / "rlas_fwf.wdz").read_bytes()


@given(
    point_format=st.integers(0, 10),
    count=st.sampled_from([0, 1, 2, 300]),
    extra=st.booleans(),
    suffixes=st.tuples(*[st.sampled_from(["las", "laz"])] * 2),
)
def test_random_records_round_trip_in_every_format(tmp_path_factory, point_format, count, extra, suffixes):
    directory, header = tmp_path_factory.mktemp("formats"), laspy.LasHeader(point_format=point_format)
    if extra:
        header.add_extra_dim(laspy.ExtraBytesParams("vendor", "3u2"))
    header.vlrs.append(laspy.VLR("vendor", 7, "odd", b"\0\xff odd"))
    random_bytes = np.random.default_rng(point_format).integers(0, 256, count * header.point_format.size, np.uint8)
    cloud = laspy.LasData(
        header, laspy.PackedPointRecord(random_bytes.view(header.point_format.dtype()), header.point_format)
    )
    cloud.x, cloud.y, cloud.z = generate_house_scene(count)[0].T
    cloud.withheld = np.arange(count) % 5 == 1
    cloud.number_of_returns[:1] = 0
    source, output = directory / f"in.{suffixes[0]}", directory / f"out.{suffixes[1]}"
    cloud.write(source)
    api.classify_ground(source, output, method="smrf", change="all")
    before, after = laspy.read(source), laspy.read(output)
    assert_only_classes_differ(before, after)
    assert set(np.array(after.classification)[np.array(after.withheld) == 0]) <= {1, 2}


def test_new_classes_are_spliced_into_every_chunk_of_a_layered_file(tmp_path):
    xyz, _ = generate_house_scene(120_000)
    rng = np.random.default_rng(0)
    fields = {"scanner_channel": 4, "return_number": 3, "number_of_returns": 3, "classification": 256, "red": 9}
    source = write_las(
        tmp_path / "in.laz", xyz, 7, **{name: rng.integers(0, n, len(xyz)) for name, n in fields.items()}
    )
    api.remap_classes(source, tmp_path / "out.laz", table="0-99=200")
    assert_only_classes_differ(laspy.read(source), laspy.read(tmp_path / "out.laz"))
    assert (read_classes(tmp_path / "out.laz") == np.where(read_classes(source) < 100, 200, read_classes(source))).all()


def test_a_class_above_31_upgrades_the_format_and_keeps_scan_angle_flags_and_crs(tmp_path):
    fields = {"classification": 6, "scan_angle_rank": -12, "synthetic": 1, "key_point": 1, "red": 300, "gps_time": 7.5}
    source = write_las(tmp_path / "in.las", generate_house_scene(50)[0], 3, "1.2", 32631, **fields)
    log = RecordingListener()
    api.remap_classes(source, tmp_path / "out.laz", table="6=64", listener=log)
    cloud = laspy.read(tmp_path / "out.laz")
    assert (cloud.point_format.id, cloud.header.parse_crs().to_epsg()) == (7, 32631)
    expected = {"classification": 64, "scan_angle": -2000, "synthetic": 1, "key_point": 1, "red": 300, "gps_time": 7.5}
    assert {name: set(np.array(cloud[name]).tolist()) for name in expected} == {n: {v} for n, v in expected.items()}
    assert "from 3 to 7" in log


def test_flag_bits_are_not_part_of_the_class(tmp_path):
    xyz, is_roof = generate_house_scene()
    source = write_las(tmp_path / "in.las", xyz, 1, classification=1, synthetic=1, key_point=1)
    api.classify_ground(source, tmp_path / "out.las")
    cloud = laspy.read(tmp_path / "out.las")
    assert (cloud.classification == np.where(is_roof, 1, 2)).all()
    assert np.all(cloud.synthetic) and np.all(cloud.key_point)


def test_rerun_replaces_semseg_attribute_and_keeps_vendor_attribute(tmp_path):
    cloud = laspy.read(write_las(tmp_path / "0.laz", generate_house_scene()[0]))
    cloud.add_extra_dim(laspy.ExtraBytesParams("planarity", "u2"))
    cloud.planarity[:] = 7
    cloud.write(tmp_path / "0.laz")
    for step in (1, 2):
        api.compute_features(tmp_path / f"{step - 1}.laz", tmp_path / f"{step}.laz", features="planarity")
    result = laspy.read(tmp_path / "2.laz")
    assert list(result.point_format.extra_dimension_names) == ["planarity", "planarity_2"]
    assert (result.planarity == 7).all() and result.planarity_2.mean() > 0.3
    keys = [record.key for record in LasLayout.read(tmp_path / "2.laz").records]
    assert len(keys) == len(set(keys))
    assert len(read_history(LasLayout.read(tmp_path / "2.laz"))["steps"]) == 2


def test_wrong_header_bounds_change_no_class_and_are_corrected(tmp_path):
    xyz, is_roof = generate_house_scene()
    source = write_las(tmp_path / "in.las", xyz)
    with source.open("r+b") as file:
        file.seek(179)
        file.write(struct.pack("<6d", 1, 0, 1, 0, 1, 0))
    api.classify_ground(source, tmp_path / "out.las")
    cloud = laspy.read(tmp_path / "out.las")
    assert (cloud.classification == np.where(is_roof, 1, 2)).all()
    np.testing.assert_allclose(cloud.header.maxs, xyz.max(axis=0))


def test_a_copc_name_gives_real_copc_which_can_be_classified_again(unclassified_path, tmp_path):
    api.classify_ground(unclassified_path, tmp_path / "a, b.copc.laz")
    with laspy.CopcReader.open(tmp_path / "a, b.copc.laz") as reader:
        first = reader.query()
    assert len(first) == len(read_classes(unclassified_path))
    api.classify_ground(tmp_path / "a, b.copc.laz", tmp_path / "again.laz")
    assert_only_classes_differ(laspy.read(tmp_path / "a, b.copc.laz"), laspy.read(tmp_path / "again.laz"))
    assert (read_classes(tmp_path / "again.laz") == read_classes(tmp_path / "a, b.copc.laz")).all()


def test_non_ascii_paths_and_read_only_input_directory(unclassified_path, classify_tool, tmp_path):
    source = tmp_path / "données 点云" / "tuile é 一.LAZ"
    source.parent.mkdir()
    shutil.copy(unclassified_path, source)
    source.parent.chmod(0o555)
    modification_time = source.parent.stat().st_mtime_ns
    classify_tool(source, tmp_path / "résultat 结果" / "ü 二.laz")
    assert 2 in read_classes(tmp_path / "résultat 结果" / "ü 二.laz")
    assert (
        source.parent.stat().st_mtime_ns == modification_time and source.read_bytes() == unclassified_path.read_bytes()
    )
