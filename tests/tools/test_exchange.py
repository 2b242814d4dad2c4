"""Import point cloud and Export point cloud."""

import laspy
import numpy as np
import plyfile
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semseg_plugin import api
from semseg_plugin.engine.io import text_reader
from tests.clouds import RecordingListener, generate_house_scene, read_classes, write_las

ROWS = [(651234.125, 6862001.5, -3.25, 2), (651240.0, 6862003.75, 12.0, 6), (651251.5, 6861999.0, 0.004, 64)]
PROPERTIES = "".join(f"property float {axis}\n" for axis in "xyz")


def import_and_read(directory, text, name="in.csv", **settings):
    (directory / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    api.import_cloud(directory / name, directory / "out.laz", **settings)
    return laspy.read(directory / "out.laz")


@given(
    dialect=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", " .", " ,", "|."]),
    header=st.sampled_from(
        [("X", "Y", "Z", "Class"), ("//x", "y", "z", "label"), ("Easting", "NORTHING", "z(m)", "class")]
    ),
    title=st.sampled_from(["", "Relevé du 3 1 2024\n", "3\n", "# survey\n\n"]),
    newline=st.sampled_from(["\n", "\r\n", "\n\n", "\r"]),
    bom=st.sampled_from(["", "\ufeff"]),
    padding=st.sampled_from(["", " "]),
)
def test_text_as_people_save_it(tmp_path_factory, dialect, header, title, newline, bom, padding):
    lines = [header, *([str(value).replace(".", dialect[1]) for value in row] for row in ROWS)]
    text = title + "".join((dialect[0] + padding).join(line) + "\n" for line in lines)
    cloud = import_and_read(tmp_path_factory.mktemp("text"), bom + text.replace("\n", newline))
    np.testing.assert_allclose(np.column_stack([cloud.xyz, cloud.classification]), ROWS, rtol=0, atol=1e-6)


def test_columns_in_any_order_quoted_with_text_and_values_of_their_own(tmp_path):
    text = '"Name","Height","Lat","Lon","Z","Note"\n"a, b",1.5,48.12345678,2.5,35,\n,,,,,\n"c",2.5,48.2,2.51,36.5,\n'
    cloud = import_and_read(tmp_path, text, listener=(log := RecordingListener()))
    np.testing.assert_allclose(cloud.xyz, [[2.5, 48.12345678, 35], [2.51, 48.2, 36.5]], rtol=0, atol=1e-10)
    assert (
        cloud.Height.tolist() == [1.5, 2.5] and cloud.header.parse_crs().to_epsg() == 4326 and "left out: Name" in log
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 2 3 4\n5 6 7 8\n", "4 columns whose roles are unknown"),
        ("x,y,z\n1,5,2,5,3,5\n", "6 columns whose roles are unknown"),
        ("1 2 3\n4 5\n6 7 8\n", "Point 2 of .* lacks a value"),
        ("1 2\n4 5 6\n6 7 8\n", "Cannot read|lacks a value"),
        ("1 2 3\n4 5 6\n4 oops 6\n", "oops"),
        ("x y z class\n1 2 3 300\n", "from 0 to 255"),
        ("1 2 3 0.5 -0.5 0.7\n", "Rename it"),
        ("x,y,z\nn/a,2,3\n4,5,6\n7,8,9\n", "Point 1 of .* lacks a value"),
        ("x;y;z;i;class\n1.23,5;2;3;4;5\n", "contains '1.23,5'"),
        ("nothing here\n", "no rows"),
        ("", "no rows"),
        ("1 2 3\n".encode("utf-16"), "UTF-8"),
        (
            f"ply\nformat ascii 1.0\nelement vertex 9\n{PROPERTIES}end_header\n1 2 3\n",
            "1 of 9",
        ),
        (
            "ply\nformat binary_little_endian 1.0\nelement vertex 99999999999\nproperty float x\nend_header\n",
            "Cannot read",
        ),
    ],
)
def test_an_ambiguous_or_broken_file_gets_its_cause(tmp_path, text, cause):
    with pytest.raises(api.SemsegError, match=cause):
        import_and_read(tmp_path, text)
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


def test_the_user_can_name_the_columns(tmp_path):
    cloud = import_and_read(tmp_path, "9 1 2 3 6\n", columns="skip, y, x, z, class", crs="EPSG:2154")
    assert (cloud.xyz.tolist(), list(cloud.classification)) == ([[2, 1, 3]], [6])
    assert cloud.header.parse_crs().to_epsg() == 2154


def test_semantic3d_comes_back_as_it_went_in_through_chunks_on_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(text_reader, "CHUNK_ROWS", 2)
    monkeypatch.setenv("SEMSEG_MEMORY_MB", "0")
    text = "20.623 40.276 -1.999 -1031 127 141 154\n-0.362 0.005 -2.240 2047 0 255 9\n1.000 2.000 3.000 0 1 2 3\n"
    (tmp_path / "in.labels").write_text("0\n8\n5\n")
    assert list(import_and_read(tmp_path, text, "in.txt").classification) == [0, 8, 5]
    api.export_cloud(tmp_path / "out.laz", tmp_path / "again.txt")
    assert ((tmp_path / "again.txt").read_text(), (tmp_path / "again.labels").read_text()) == (text, "0\n8\n5\n")
    for labels in ("0\n8\n", "0\n8\n5\n1\n1\n"):
        (tmp_path / "in.labels").write_text(labels)
        with pytest.raises(api.SemsegError, match="one label for each point"):
            import_and_read(tmp_path, text, "in.txt")


@pytest.mark.parametrize("text", [False, True])
def test_ply_as_dales_has_it(tmp_path, text):
    fields = [("x", "f4"), ("y", "f4"), ("z", "f4"), ("reflectance", "i4"), ("sem_class", "i4")]
    vertices = np.array([(1.25, 2.5, 3.1, 700, 8), (4, 5, 6, 0, 1)], fields)
    plyfile.PlyData([plyfile.PlyElement.describe(vertices, "testing")], text).write(tmp_path / "in.ply")
    cloud = import_and_read(tmp_path, (tmp_path / "in.ply").read_bytes(), "in.ply")
    np.testing.assert_allclose(cloud.xyz, [[1.25, 2.5, 3.1], [4, 5, 6]], atol=1e-6)
    assert (cloud.intensity.tolist(), list(cloud.classification)) == ([700, 0], [8, 1])


@pytest.mark.parametrize("name", ["out.csv", "out.ply"])
def test_export_then_import_loses_nothing(tmp_path, name):
    fields = {"classification": 64, "intensity": 60_000, "return_number": 2, "number_of_returns": 3, "red": 257 * 200}
    xyz = generate_house_scene(50)[0] - [0, 0, 0.02]
    api.export_cloud(write_las(tmp_path / "in.laz", xyz, 7, **fields), tmp_path / name)
    api.import_cloud(tmp_path / name, tmp_path / "again.laz")
    cloud = laspy.read(tmp_path / "again.laz")
    np.testing.assert_allclose(cloud.xyz, xyz, rtol=0, atol=1e-7)
    assert all((np.array(cloud[field]) == value).all() for field, value in fields.items())


def test_the_labelled_ply_of_the_formats_folder(data_directory, classify_tool, tmp_path):
    source = data_directory / "formats" / "cgal_b9_training.ply"
    api.import_cloud(source, tmp_path / "in.laz")
    assert (read_classes(tmp_path / "in.laz") == plyfile.PlyData.read(source)["vertex"]["label"] + 1).all()
    assert classify_tool(tmp_path / "in.laz", tmp_path / "out.laz", change="all")["changed"] > 0
