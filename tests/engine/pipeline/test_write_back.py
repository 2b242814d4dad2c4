"""Edited classes of a COPC view are written to the right points of its tiles."""

from pathlib import Path

import laspy
import numpy as np
import pytest

from semseg_plugin.core.errors import SemsegError
from semseg_plugin.core.progress import Progress
from semseg_plugin.engine.io.copc import write_copc
from semseg_plugin.engine.pipeline import write_back
from tests.clouds import assert_only_classes_differ, generate_house_scene, read_classes, write_las


def create_view(tile_paths):
    view_path = tile_paths[0].parent / ".semseg" / "out.vpc.1.copc.laz"
    write_copc(tile_paths, view_path, Progress())
    write_back.create_state(view_path, tile_paths, Progress())
    return view_path


def edit_view(view_path, select, code):
    """Change classes and keep the point order, as QGIS does."""
    view = laspy.read(view_path)
    view.classification[np.flatnonzero(select(view))] = code
    header = laspy.LasHeader(point_format=view.point_format, version="1.4")
    header.scales, header.offsets = view.header.scales, view.header.offsets
    laspy.LasData(header, view.points).write(view_path)


def select_all(cloud):
    return np.ones(len(cloud), bool)


@pytest.mark.parametrize("point_format", [0, 1, 3, 6, 7, 8])
def test_coincident_points_pair_by_each_field(tmp_path, point_format, monkeypatch):
    monkeypatch.setattr(write_back, "BATCH_SIZE", 300)
    monkeypatch.setenv("SEMSEG_MEMORY_MB", "0")
    random = np.random.default_rng(point_format)
    path = write_las(tmp_path / "a.laz", np.tile(generate_house_scene(100)[0], (20, 1)), point_format, classification=1)
    cloud = laspy.read(path)
    cloud.add_extra_dim(laspy.ExtraBytesParams("Amplitude", "f4"))
    cloud.vlrs.append(laspy.VLR("producer", 7, record_data=b"unchanged"))
    fields = ["intensity", "return_number", "withheld", "Amplitude", "scan_direction_flag", "user_data", "gps_time"]
    fields = [name for name in fields if name in cloud.point_format.dimension_names]
    for name in fields:
        cloud[name] = random.integers(0, 2, len(cloud))
    cloud.write(path)

    def select_odd_parity(points):
        return sum(np.asarray(points[name]).astype(int) for name in fields) % 2 == 1

    view_path = create_view([path])
    edit_view(view_path, select_odd_parity, 6)
    assert write_back.write_back_edits(view_path, Progress()) == select_odd_parity(cloud).sum()
    np.testing.assert_array_equal(read_classes(path), np.where(select_odd_parity(cloud), 6, 1))
    assert_only_classes_differ(cloud, laspy.read(path))
    assert write_back.write_back_edits(view_path, Progress()) == 0


def test_tiles_of_different_scales_and_formats_keep_unedited_overlap_points(tmp_path):
    xyz = generate_house_scene()[0]
    paths = [
        write_las(tmp_path / "a.las", xyz, 1, classification=12, scales=(0.01, 0.01, 0.001), intensity=np.arange(4000)),
        write_las(
            tmp_path / "b.laz", xyz + 40.005, 7, classification=2, scales=(0.001,) * 3, intensity=np.arange(4000)
        ),
    ]
    view_path = create_view(paths)
    edit_view(view_path, lambda view: view.intensity < 3000, 9)
    assert write_back.write_back_edits(view_path, Progress()) == 6000
    for path, code in zip(paths, (12, 2), strict=True):
        np.testing.assert_array_equal(read_classes(path), np.where(np.arange(4000) < 3000, 9, code))


def test_a_class_above_31_upgrades_the_point_format_and_can_be_edited_again(tmp_path):
    path = write_las(tmp_path / "a.laz", generate_house_scene()[0], 1, classification=1, scan_angle_rank=-7)
    view_path = create_view([path])
    for code in (64, 2):
        edit_view(view_path, select_all, code)
        write_back.write_back_edits(view_path, Progress())
        assert set(read_classes(path)) == {code}


def test_a_copc_tile_stays_copc(tmp_path):
    path = tmp_path / "a.copc.laz"
    write_copc(write_las(tmp_path / "a.laz", generate_house_scene()[0], classification=1), path, Progress())
    view_path = create_view([path])
    edit_view(view_path, select_all, 6)
    write_back.write_back_edits(view_path, Progress())
    with laspy.CopcReader.open(path) as reader:
        assert set(reader.query().classification) == {6}


def test_an_interrupted_commit_is_resumed(tmp_path, monkeypatch):
    paths = [
        write_las(tmp_path / f"{index}.laz", generate_house_scene()[0] + 40 * index, classification=1)
        for index in range(2)
    ]
    view_path = create_view(paths)
    edit_view(view_path, select_all, 6)
    replace_file = Path.replace

    def fail_on_second_tile(source, target):
        if target == paths[1]:
            raise PermissionError(13, "Permission denied")
        return replace_file(source, target)

    with monkeypatch.context() as patch, pytest.raises(SemsegError, match=r"1\.laz: Permission denied"):
        patch.setattr(Path, "replace", fail_on_second_tile)
        write_back.write_back_edits(view_path, Progress())
    write_back.write_back_edits(view_path, Progress())
    assert [set(read_classes(path)) for path in paths] == [{6}, {6}]


def test_a_rebuilt_view_is_not_taken_for_edits(tmp_path):
    path = write_las(tmp_path / "a.laz", generate_house_scene()[0], classification=np.arange(4000) % 7)
    view_path, expected = create_view([path]), path.read_bytes()
    laspy.read(path)[np.arange(4000)[::-1]].write(view_path)
    assert write_back.write_back_edits(view_path, Progress()) == 0
    assert path.read_bytes() == expected
    edit_view(view_path, lambda view: view.classification == 3, 9)
    write_back.write_back_edits(view_path, Progress())
    np.testing.assert_array_equal(read_classes(path) == 9, np.arange(4000) % 7 == 3)
