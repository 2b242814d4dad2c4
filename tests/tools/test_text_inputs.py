"""Headers, number formats, colour depth and memory use of text import and export."""

import tracemalloc

import laspy
import numpy as np
import pytest

from semseg_plugin import api
from semseg_plugin.engine.io import text_reader
from tests.clouds import write_las

EXPECTED_XYZ = [[651234.125, 6862001.5, -3.25], [651240.0, 6862003.75, 1301.5]]
ROWS = "651234.125 6862001.5 -3.25\n651240.0 6862003.75 1301.5\n"
PLY_HEADER = (
    "ply\nformat ascii 1.0\nelement vertex 2\nproperty double {}\nproperty double {}\nproperty double {}\nend_header\n"
)


def import_text(directory, text, **settings):
    (directory / "in.txt").write_text(text, encoding="utf-8")
    api.import_cloud(directory / "in.txt", directory / "out.las", **settings)
    return laspy.read(directory / "out.las")


@pytest.mark.parametrize(
    ("text", "expected_name"),
    [
        ("Hochwert;Rechtswert;Höhe\n" + ROWS.replace(" ", ";"), "'Hochwert', 'Rechtswert', 'Höhe'"),
        ("Nord (m) Est (m) Cote (m)\n" + ROWS, "'Nord', 'Est', 'Cote'"),
        ("# Columns: noord oost hoogte\n" + ROWS.replace(" ", ","), "noord"),
        ("北,东,高\nm,m,m\n" + ROWS.replace(" ", ","), "北"),
        ("Y,X,Höhe\n" + ROWS.replace(" ", ","), "Höhe"),
        ("X (northing),Y (easting),Z\n" + ROWS.replace(" ", ","), "northing"),
        (PLY_HEADER.format("nord", "ost", "z") + ROWS, "'nord'"),
    ],
)
def test_unknown_header_requires_columns(tmp_path, text, expected_name):
    with pytest.raises(api.SemsegError, match=f"{expected_name}.*--columns"):
        import_text(tmp_path, text)
    np.testing.assert_allclose(import_text(tmp_path, text, columns="y x z").xyz[:, [1, 0, 2]], EXPECTED_XYZ, rtol=1e-12)


@pytest.mark.parametrize(
    "text",
    [
        f"```\n{ROWS}```\n",
        f"Site report\n# Exported: 2020-05-15\n{ROWS}",
        "# Columns: x y z\n" + ROWS.replace(" ", ","),
        ROWS.replace("-", "\u2212").replace("5", "\uff15"),
        'x,y,z\n"651,234.125","6,862,001.5",-3.25\n"651,240.0","6,862,003.75","1,301.5"\n',
        'x,y,z\n"651234,125","6862001,5","-3,25"\n651240,"6862003,75","1301,5"\n',
        "x;y;z\n651.234,125;6.862.001,5;-3,25\n651.240;6.862.003,75;1.301,5\n",
        "x;y;z\n651\xa0234,125;6\u202f862\u202f001,5;-3,25\n651 240;6 862 003,75;1 301,5\n",
        "x;y;z\n651'234.125;6'862'001.5;-3.25\n651'240;6'862'003.75;1'301.5\n",
        (PLY_HEADER.format(*"xyz") + ROWS).replace("\n", " \n"),
    ],
)
def test_formatting_does_not_change_the_coordinates(tmp_path, text):
    np.testing.assert_allclose(import_text(tmp_path, text).xyz, EXPECTED_XYZ, rtol=1e-12)


@pytest.mark.parametrize(
    ("text", "settings", "cause"),
    [
        ("x;y;z\n1.5;2.5;3.5\n1.5;2.5;3.5\n1.5;2.5;1,200\n", {}, "Point 3 .* '1,200' in the column z"),
        ("1 2 3 4\n1 2 3\n1 2 3\n", {}, "more than 3 values"),
        ("x y z a b\n1 2 3 4 5\n1 2 3 4 5\n1 2 3 5\n", {}, "Point 3 .* lacks a value"),
        ("1 2 3 4\n", {"columns": "x y z easting"}, "'x' twice"),
    ],
)
def test_ambiguous_values_are_rejected(tmp_path, text, settings, cause):
    with pytest.raises(api.SemsegError, match=cause):
        import_text(tmp_path, text, **settings)


def test_attributes_may_have_missing_values(tmp_path):
    cloud = import_text(tmp_path, "x,y,z,slope\n1,2,3,0.5\n1,2,3,\n1,2,3,nan\n")
    np.testing.assert_array_equal(cloud.slope, [0.5, np.nan, np.nan])


def test_labels_may_have_a_header_but_only_one_column(tmp_path):
    (tmp_path / "in.labels").write_text("class\n2\n6\n")
    assert list(import_text(tmp_path, ROWS).classification) == [2, 6]
    (tmp_path / "in.labels").write_text("0 2\n1 6\n")
    with pytest.raises(api.SemsegError, match="'0 2'"):
        import_text(tmp_path, ROWS)


def test_import_decides_colour_depth_per_file(tmp_path, monkeypatch):
    monkeypatch.setattr(text_reader, "CHUNK_ROWS", 1)
    assert import_text(tmp_path, "1 2 3 200 0 0\n1 2 3 60000 0 0\n").red.tolist() == [200, 60000]


@pytest.mark.parametrize(("last_red", "expected"), [(60_000, [0, 234]), (255, [200, 255])])
def test_export_decides_colour_depth_per_file(tmp_path, last_red, expected):
    red = np.append(np.full(250_000, 200), last_red)
    api.export_cloud(write_las(tmp_path / "in.las", np.zeros((len(red), 3)), 7, red=red), tmp_path / "out.txt")
    lines = (tmp_path / "out.txt").read_text().splitlines()
    assert [int(lines[index].split()[4]) for index in (0, -1)] == expected


def test_peak_memory_of_import_does_not_grow_with_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr(text_reader, "CHUNK_ROWS", 10_000)
    peak_bytes = []
    for row_count in (2, 50_000, 200_000):
        (tmp_path / "in.xyz").write_text(ROWS * (row_count // 2))
        tracemalloc.start()
        api.import_cloud(tmp_path / "in.xyz", tmp_path / f"{row_count}.las")
        peak_bytes.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peak_bytes[2] < 1.3 * peak_bytes[1]
