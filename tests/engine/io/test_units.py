"""Results do not depend on the units of the input."""

import struct

import laspy
import numpy as np
import pyproj
import pytest

from semseg_plugin import api
from semseg_plugin.engine.io.coordinate_frame import CoordinateFrame
from semseg_plugin.engine.io.crs import read_crs
from semseg_plugin.engine.io.las_layout import LasLayout
from tests.clouds import RecordingListener, generate_house_scene, read_classes, write_las

FOOT = 1200 / 3937


def create_wkt_record(code, version):
    return [laspy.VLR("LASF_Projection", 2112, "", pyproj.CRS(code).to_wkt(version).encode() + b"\0")]


def create_geo_key_record(*pairs):
    entries = [(1, 1, 0, len(pairs)), *((key, 0, 1, value) for key, value in pairs)]
    return [laspy.VLR("LASF_Projection", 34735, "", b"".join(struct.pack("<4H", *entry) for entry in entries))]


@pytest.mark.parametrize(
    ("records", "units"),
    [
        (create_wkt_record(2246, "WKT1_GDAL"), (FOOT, FOOT)),
        (create_wkt_record(2246, "WKT1_ESRI"), (FOOT, FOOT)),
        (create_wkt_record(2246, "WKT2_2019"), (FOOT, FOOT)),
        (create_wkt_record("EPSG:26916+6360", "WKT1_GDAL"), (1, FOOT)),
        (create_wkt_record("EPSG:2246+5703", "WKT2_2019"), (FOOT, 1)),
        (create_geo_key_record((1024, 1), (3072, 2246)), (FOOT, FOOT)),
        (create_geo_key_record((1024, 1), (3072, 26916), (4099, 9003)), (1, FOOT)),
        (create_geo_key_record((1024, 1), (3072, 26916), (4096, 5703), (4099, 9002)), (1, 0.3048)),
        (create_geo_key_record((1024, 1), (3072, 26916), (3076, 9003)), (FOOT, FOOT)),
        (create_geo_key_record((1024, 1), (2048, 4269), (3072, 32767), (3074, 16016), (3076, 9002)), (0.3048, 0.3048)),
    ],
)
def test_units_are_parsed_from_every_crs_encoding(tmp_path, records, units):
    path = write_las(tmp_path / "in.las", generate_house_scene(5)[0], 1, records=records)
    frame = CoordinateFrame.from_crs(read_crs(LasLayout.read(path)), (0, 0))
    assert (frame.horizontal_scale, frame.vertical_scale) == pytest.approx(units, abs=1e-9)


def test_a_crs_in_an_extended_record_is_used_and_kept(tmp_path):
    cloud, log = laspy.read(write_las(tmp_path / "in.laz", generate_house_scene()[0])), RecordingListener()
    cloud.evlrs.extend(create_wkt_record(2246, "WKT1_GDAL"))
    cloud.write(tmp_path / "in.laz")
    api.classify_ground(tmp_path / "in.laz", tmp_path / "out.laz", listener=log)
    assert "0.3048 m horizontally" in log
    assert laspy.read(tmp_path / "out.laz").header.parse_crs().to_epsg() == 2246


def test_feet_mixed_units_and_degrees_give_the_classes_of_metres(unclassified_path, classify_tool, tmp_path):
    cloud = laspy.read(unclassified_path)
    xyz = cloud.xyz - [*cloud.header.mins[:2], 0] + [500_000, 4_200_000, 0]
    returns = {name: np.array(cloud[name]) for name in ("return_number", "number_of_returns")}
    degrees = np.column_stack(
        [*pyproj.Transformer.from_crs(32616, 4326, always_xy=True).transform(*xyz.T[:2]), xyz[:, 2]]
    )
    variants = {
        "metres": (xyz, 32616, [0.01] * 3),
        "feet": (xyz / FOOT, "+proj=utm +zone=16 +datum=WGS84 +units=us-ft", [0.001] * 3),
        "mixed": (xyz / [1, 1, FOOT], "EPSG:32616+6360", [0.01, 0.01, 0.001]),
        "degrees": (degrees, 4326, [1e-9, 1e-9, 0.01]),
    }
    for name, (values, crs, scales) in variants.items():
        classify_tool(
            write_las(tmp_path / f"{name}.las", values, crs=crs, scales=scales, **returns), tmp_path / f"{name}-out.las"
        )
        assert (
            read_classes(tmp_path / f"{name}-out.las") == read_classes(tmp_path / "metres-out.las")
        ).mean() >= 0.995, name


def test_missing_crs_falls_back_to_layer_crs_then_metres(tmp_path):
    source = write_las(tmp_path / "in.laz", generate_house_scene()[0])
    with_layer = RecordingListener()
    without_layer = RecordingListener()
    api.classify_ground({"path": source, "crs": "EPSG:2246"}, tmp_path / "a.laz", listener=with_layer)
    api.classify_ground(source, tmp_path / "b.laz", listener=without_layer)
    assert "the layer's is used" in with_layer and "0.3048 m" in with_layer
    assert laspy.read(tmp_path / "a.laz").header.parse_crs().to_epsg() == 2246
    assert "assumed to be metres" in without_layer
