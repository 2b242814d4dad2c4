"""The editor's requests: selection, history, recovery and saving."""

import base64
import json
import tempfile
import zlib
from pathlib import Path

import laspy
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semseg_plugin import api
from semseg_plugin.core.errors import SemsegError
from semseg_plugin.core.progress import Progress
from semseg_plugin.core.section_geometry import SectionLine, Viewport
from semseg_plugin.engine.editing.session import EditSession
from semseg_plugin.engine.extraction.objects import find_object
from semseg_plugin.engine.io.copc import write_copc
from tests.clouds import ORIGIN, assert_only_classes_differ, generate_house_scene, read_classes, write_las

CENTRE = (ORIGIN[0] + 20, ORIGIN[1] + 20)
MAP = Viewport.from_scales(400, 400, CENTRE, 10, 10)


def open_session(path):
    session = EditSession(Path(tempfile.mkdtemp(dir=path.parent)), Progress())
    session.open_cloud(str(path), None, str(path.parent / "edits.journal"))
    return session


def save_session(session, path):
    session.save_edits(str(path), str(path.parent / "edits.journal"))
    return read_classes(path)


def edit_columns(session, west, east, code):
    """Assign `code` between two distances east of `ORIGIN`, with a lasso on the map."""
    left, right = 10 * west - 0.01, 10 * east - 0.01
    session.select_points("lasso", [(left, -1e3), (right, -1e3), (right, 1e3), (left, 1e3)], 0, MAP, None, "replace")
    session.assign_class(code)


def is_in_columns(path, west, east):
    x = np.round(laspy.read(path).x - ORIGIN[0], 3)
    return (x >= west) & (x < east)


def decode_image(result):
    pixels = np.frombuffer(zlib.decompress(base64.b64decode(result["pixels"])), np.uint8)
    return pixels.reshape(result["viewport"].height, -1)


@pytest.fixture
def house_path(tmp_path):
    return write_las(tmp_path / "house.laz", generate_house_scene()[0], classification=2)


@pytest.mark.parametrize(
    ("name", "point_format", "output_name", "code"),
    [
        ("a.laz", 1, "a.laz", 1),
        ("a.laz", 8, "b.laz", 1),
        ("a.laz", 3, "b.laz", 64),
        ("a.las", 3, "a.las", 1),
        ("a.las", 7, "b.laz", 6),
    ],
)
def test_save_changes_only_the_edited_classes(tmp_path, name, point_format, output_name, code):
    xyz, random = generate_house_scene(120_000)[0], np.random.default_rng(0)
    fields = {field: random.integers(0, 2, len(xyz)) for field in ("withheld", "synthetic", "intensity")}
    records = [laspy.VLR("producer", 7, record_data=b"unchanged")]
    path = write_las(
        tmp_path / name,
        xyz[xyz[:, 0].argsort()],
        point_format,
        records=records,
        gps_time=random.random(len(xyz)),
        **fields,
    )
    before, expected = laspy.read(path), np.where(is_in_columns(path, 18, 30), code, 0)
    session = open_session(path)
    edit_columns(session, 18, 30, code)  # in the second of three LAZ chunks only
    np.testing.assert_array_equal(save_session(session, tmp_path / output_name), expected)
    if code < 32:
        assert_only_classes_differ(before, laspy.read(tmp_path / output_name))
    assert output_name == name or not read_classes(path).any()
    session.undo_edit()
    assert not save_session(session, tmp_path / output_name).any()


def test_saved_copc_keeps_its_point_order_and_spatial_index(tmp_path):
    path = tmp_path / "a.copc.laz"
    write_copc(write_las(tmp_path / "a.laz", generate_house_scene(150_000)[0], classification=2), path, Progress())
    before, expected, session = laspy.read(path), np.where(is_in_columns(path, 0, 9), 1, 2), open_session(path)
    edit_columns(session, 0, 9, 1)
    np.testing.assert_array_equal(save_session(session, path), expected)
    assert_only_classes_differ(before, laspy.read(path))
    with laspy.CopcReader.open(path) as reader:
        points = reader.query()
    assert len(points) == len(expected)
    np.testing.assert_array_equal(points.classification == 1, np.round(points.x - ORIGIN[0], 3) < 9)
    with pytest.raises(SemsegError, match="would reorder"):
        save_session(open_session(tmp_path / "a.laz"), tmp_path / "b.copc.laz")


@settings(max_examples=12)
@given(st.lists(st.sampled_from(["undo", "undo", "redo", "save", (0, 20, 1), (10, 30, 6), (5, 41, 2)]), max_size=10))
def test_history_matches_a_list_of_snapshots_and_survives_a_crash(tmp_path_factory, actions):
    path = write_las(tmp_path_factory.mktemp("history") / "a.laz", generate_house_scene(300)[0], classification=2)
    session, snapshots, position = open_session(path), [read_classes(path)], 0
    for action in actions:
        if action == "save":
            save_session(session, path)
        elif action in ("undo", "redo"):
            getattr(session, f"{action}_edit")()
            position = min(max(position + (1 if action == "redo" else -1), 0), len(snapshots) - 1)
        else:
            edit_columns(session, *action)
            classes = np.where(is_in_columns(path, *action[:2]), action[2], snapshots[position])
            if (classes != snapshots[position]).any():
                snapshots[position + 1 :], position = [classes], position + 1
    unsaved_count = np.count_nonzero(snapshots[position] != read_classes(path))
    assert (path.parent / "edits.journal").exists() == bool(unsaved_count)
    recovered_session = open_session(path)
    assert session.get_status()["unsaved_count"] == recovered_session.get_status()["unsaved_count"] == unsaved_count
    np.testing.assert_array_equal(save_session(recovered_session, path), snapshots[position])


def test_a_truncated_journal_loses_only_its_last_edit(house_path):
    session, journal_path = open_session(house_path), house_path.parent / "edits.journal"
    edit_columns(session, 0, 10, 6)
    edit_columns(session, 10, 20, 9)
    journal_path.write_bytes(journal_path.read_bytes()[:-5])
    edit_columns(open_session(house_path), 30, 41, 5)
    assert set(save_session(open_session(house_path), house_path)) == {2, 5, 6}


def test_edits_follow_a_reclassified_file_but_not_other_points(house_path):
    session, xyz = open_session(house_path), generate_house_scene()[0]
    edit_columns(session, 0, 10, 6)
    write_las(house_path, xyz, classification=5)
    session.reload_if_changed()
    expected = np.where(is_in_columns(house_path, 0, 10), 6, 5)
    np.testing.assert_array_equal(save_session(session, house_path), expected)
    edit_columns(session, 0, 10, 9)
    write_las(house_path, xyz[::-1], classification=5)
    session.reload_if_changed()
    assert not session.get_status()["unsaved_count"] and (house_path.parent / "edits.rejected-1").exists()


def test_a_vpc_is_saved_into_its_edited_tiles(tmp_path):
    xyz = generate_house_scene()[0]
    paths = [write_las(tmp_path / f"{index}.laz", xyz + np.array([41 * index, 0, 0])) for index in range(3)]
    features = [{"assets": {"data": {"href": path.name}}} for path in paths]
    (tmp_path / "a.vpc").write_text(json.dumps({"features": features}))
    content = paths[2].read_bytes()
    edit_columns(open_session(tmp_path / "a.vpc"), 30, 50, 6)
    open_session(tmp_path / "a.vpc").save_edits(str(tmp_path / "a.vpc"), str(tmp_path / "edits.journal"))
    for path in paths[:2]:
        np.testing.assert_array_equal(read_classes(path) == 6, is_in_columns(path, 30, 50))
    assert paths[2].read_bytes() == content


@pytest.mark.parametrize("tool", ["above", "below", "brush", "lasso"])
def test_gestures_select_the_source_points_of_an_oblique_section_in_feet(tmp_path, tool):
    random, foot = np.random.default_rng(0), 1200 / 3937
    xyz = (random.random((20_000, 3)) * [130, 130, 60] + [6e6, 2e6, 0]).round(2)
    classes = random.integers(2, 5, len(xyz))
    session = open_session(write_las(tmp_path / "a.laz", xyz, crs="EPSG:2227", classification=classes))
    line = SectionLine(6e6 * foot + 20, 2e6 * foot + 20, 0.6, 30, 4)
    viewport = Viewport.from_scales(400, 100, (0, 8), 10, 20)  # the highest and lowest points are out of view
    (distance, depth), z = line.to_local(*(xyz[:, :2] * foot).T), xyz[:, 2] * foot
    vertices, is_inside = {
        "above": ([(-5, 7), (5, 9)], (abs(distance) < 5) & (z > 8 + distance / 5)),
        "below": ([(25, 8), (5, 8)], (distance > 5) & (z < 8)),
        "brush": ([(-25, 8), (25, 8)], abs(z - 8) < 1),
        "lasso": ([(0, 6), (4, 6), (0, 10)], (distance > 0) & (z > 6) & (distance + z < 10)),
    }[tool]
    session.set_class_roles(source=[2, 3], visible=[3, 4], ground=[2])
    session.select_points(tool, [viewport.to_pixels(*vertex) for vertex in vertices], 20, viewport, line, "replace")
    assert (decode_image(session.render_section(line, viewport, "", 2)) == 1).any()
    session.assign_class(6)
    expected = is_inside & (classes == 3) & (abs(depth) < 2) & (abs(distance) < 15)
    np.testing.assert_array_equal(save_session(session, tmp_path / "a.laz") == 6, expected)


def test_the_hillshade_follows_an_edit(house_path):
    session = open_session(house_path)
    assert np.ptp(decode_image(session.render_hillshade(*CENTRE, 30))) > 150
    session.select_points("object", [(200, 200)], 0, MAP, None, "replace")
    session.assign_class(6)
    assert np.ptp(decode_image(session.render_hillshade(*CENTRE, 30))) < 40
    np.testing.assert_array_equal(save_session(session, house_path) == 6, generate_house_scene()[1])


def test_default_runs_keep_points_that_were_set_to_unclassified(tmp_path):
    xyz, is_roof = generate_house_scene(20_000)
    path = write_las(tmp_path / "a.laz", xyz, 1, classification=1)  # LAS 1.2, without extended records
    other_path = write_las(tmp_path / "b.laz", xyz - np.array([41, 0, 0]), 1, classification=1)
    session = open_session(path)
    edit_columns(session, 0, 25, 1)
    save_session(session, path)
    api.classify_ground(other_path, tmp_path / "merged.copc.laz", more=[path])
    for source in (path, tmp_path / "merged.copc.laz"):
        api.classify_ground(source, tmp_path / "out.laz")
        assert set(read_classes(tmp_path / "out.laz")[is_in_columns(tmp_path / "out.laz", 0, 25)]) == {1}
        assert set(read_classes(tmp_path / "out.laz")[is_in_columns(tmp_path / "out.laz", 26, 41)]) == {2}
    merged_session = open_session(tmp_path / "merged.copc.laz")
    edit_columns(merged_session, 0, 25, 1)
    assert not merged_session.get_status()["unsaved_count"]
    api.classify_ground(path, tmp_path / "out.laz", change="all")
    np.testing.assert_array_equal(read_classes(tmp_path / "out.laz") == 2, ~is_roof)


@pytest.mark.parametrize(("codes", "min_count", "max_extent"), [((6,), 300, 60), ((5,), 40, 16), ((13, 14), 15, 80)])
def test_one_click_selects_a_roof_a_tree_or_a_wire_without_their_classes(sample_path, codes, min_count, max_extent):
    cloud = laspy.read(sample_path)
    xyz, classes = (cloud.xyz - cloud.xyz.min(axis=0)).astype(np.float32), np.array(cloud.classification)
    seeds = np.random.default_rng(0).choice(np.flatnonzero(np.isin(classes, codes)), 5)
    objects = [find_object(xyz - xyz[seed], seed, classes == 2) for seed in seeds]
    assert np.median([np.isin(classes[mask], codes).mean() for mask in objects]) > 0.9
    assert np.median([mask.sum() for mask in objects]) > min_count
    assert np.median([np.ptp(xyz[mask, :2], axis=0).max() for mask in objects]) < max_extent


@pytest.mark.parametrize("name", ["house_edited.laz", "corrected.las"])
def test_an_edited_copy_supersedes_its_source_in_a_directory(house_path, tmp_path, name):
    session = open_session(house_path)
    edit_columns(session, 0, 10, 1)
    expected = save_session(session, tmp_path / name)
    for output_path in (tmp_path / "first.laz", tmp_path / "second.laz"):
        api.remap_classes(tmp_path, output_path, table="30=31")
        np.testing.assert_array_equal(read_classes(output_path), expected)

    save_session(session, tmp_path / "other.laz")
    with pytest.raises(SemsegError, match=rf"{name} has manual edits.*other\.laz"):
        api.remap_classes(tmp_path, tmp_path / "third.laz", table="30=31")


def test_a_failed_reload_keeps_the_edits(house_path, monkeypatch):
    def raise_read_error(*_):
        raise OSError("read error")

    session = open_session(house_path)
    edit_columns(session, 0, 10, 6)
    write_las(house_path, generate_house_scene()[0], classification=1)
    with monkeypatch.context() as patch:
        patch.setattr("semseg_plugin.engine.editing.session.EditHistory", raise_read_error)
        with pytest.raises(OSError, match="read error"):
            session.reload_if_changed()
    session.reload_if_changed()
    expected = np.where(is_in_columns(house_path, 0, 10), 6, 1)
    np.testing.assert_array_equal(save_session(session, house_path), expected)
