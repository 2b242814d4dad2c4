"""Corrupt LAZ chunks, and extra-bytes records that disagree with the point record length."""

import struct

import laspy
import numpy as np
import pytest

from semseg_plugin import api
from semseg_plugin.engine.io.extra_bytes import DESCRIPTOR
from semseg_plugin.engine.io.las_layout import EXTRA_BYTES_KEY, LasLayout, VariableLengthRecord
from semseg_plugin.engine.io.las_reader import LasFile
from tests.clouds import generate_house_scene, read_classes, write_las


def read_coordinates(path):
    return np.concatenate([np.column_stack([raw[axis] for axis in "XYZ"]) for raw in LasFile.open(path).read_chunks()])


@pytest.mark.parametrize("point_format", [1, 6])
def test_a_corrupt_chunk_never_gives_wrong_coordinates(tmp_path, point_format):
    xyz = generate_house_scene(60_000)[0]
    path = write_las(tmp_path / "in.laz", xyz[np.lexsort((xyz[:, 0], xyz[:, 1].round()))], point_format)
    content, expected, rng = path.read_bytes(), read_coordinates(path), np.random.default_rng(0)
    for size in (1, 64, 512) * 12:
        start = int(rng.uniform(0.02, 0.97) * len(content))
        path.write_bytes(content[:start] + (bytes(size) if size == 512 else rng.bytes(size)) + content[start + size :])
        try:
            coordinates = read_coordinates(path)
        except api.SemsegError as error:
            assert "damaged" in str(error)
        else:
            np.testing.assert_array_equal(coordinates, expected)


def test_a_corrupt_intensity_layer_is_refused(tmp_path):
    rng = np.random.default_rng(0)
    path = write_las(tmp_path / "in.laz", generate_house_scene(40_000)[0], intensity=rng.integers(200, 900, 40_000))
    content, sizes_offset = path.read_bytes(), int(LasLayout.read(path).header["points_at"]) + 8 + 30 + 4
    sizes = struct.unpack_from("<9I", content, sizes_offset)
    for fraction in np.linspace(0.1, 0.9, 9):
        start = sizes_offset + 36 + sum(sizes[:4]) + int(fraction * sizes[4])
        path.write_bytes(content[:start] + bytes(512) + content[start + 512 :])
        with pytest.raises(api.SemsegError, match="damaged"):
            read_coordinates(path)


@pytest.mark.parametrize(("name", "point_format"), [("in.laz", 1), ("in.laz", 7), ("in.copc.laz", 6)])
def test_intact_chunks_with_wrong_bounds_and_reserved_classes_are_accepted(tmp_path, name, point_format):
    source = write_las(
        tmp_path / "a.las", generate_house_scene(50_002)[0], point_format, classification=np.arange(50_002) % 31
    )
    api.remap_classes(source, path := tmp_path / name, table="0=1")
    expected = read_coordinates(path)
    with path.open("r+b") as file:
        file.seek(179)
        file.write(struct.pack("<6d", 1, 0, 1, 0, 1, 0))
    np.testing.assert_array_equal(read_coordinates(path), expected)


@pytest.mark.parametrize("output_name", ["out.las", "out.laz", "out.copc.laz"])
@pytest.mark.parametrize(("stored_count", "described_count"), [(0, 1), (1, 2), (2, 1)])
def test_a_mismatched_extra_bytes_record_gives_a_valid_output(tmp_path, stored_count, described_count, output_name):
    cloud = laspy.read(write_las(source := tmp_path / "in.las", generate_house_scene()[0], crs=32631))
    for index in range(stored_count):
        cloud.add_extra_dim(laspy.ExtraBytesParams(f"field{index}", "u2"))
        cloud[f"field{index}"][:] = 7
    cloud.write(source)
    descriptors = np.zeros(described_count, DESCRIPTOR)
    descriptors["type"], descriptors["name"] = 3, [f"field{index}" for index in range(described_count)]
    layout = LasLayout.read(source).replace_record(VariableLengthRecord.create(EXTRA_BYTES_KEY, descriptors.tobytes()))
    with source.open("wb") as file:
        layout.write_header(file)
        file.write(cloud.points.array.tobytes())
    api.remap_classes(source, output := tmp_path / output_name, table="0=2")
    assert read_classes(output).tolist() == [2] * 4000
    assert not stored_count or (laspy.read(output).field0 == 7).all()
    api.height_above_ground(source, output)
    assert 5.9 < laspy.read(output).HeightAboveGround.max() < 6.1
    assert api.export_cloud(source, tmp_path / "out.csv")["points"] == 4000
