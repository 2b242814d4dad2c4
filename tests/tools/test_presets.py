"""Delivery presets: saving them, and their effect in Classify tile."""

import json

import laspy
import numpy as np
import pyproj
import pytest
import rasterio
from hypothesis import given
from hypothesis import strategies as st

from semseg_plugin import api, cli
from semseg_plugin.core.class_schemes import CLASS_SCHEMES
from semseg_plugin.core.delivery_presets import find_preset_path, read_preset
from tests.clouds import RecordingListener, assert_only_classes_differ, generate_house_scene, read_classes, write_las


@pytest.fixture(autouse=True)
def preset_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("SEMSEG_PRESETS", str(tmp_path / "presets"))


@pytest.fixture
def classify(forest_path):
    return lambda *paths, **settings: api.classify_tile(*paths, model=forest_path, **settings)


@pytest.fixture
def house_points():
    return generate_house_scene()[0]


def test_a_saved_preset_sets_codes_legend_and_products(classify, unclassified_path, tmp_path):
    settings = ["--table", "6=40; 5=6", "--names", "6=Canopy", "--colours", "40=#ff8800", "--classes", "2,6,40"]
    assert cli.main(["save-preset", "Acme Ltd.", *settings, "--products", "dtm,buildings", "--cell", "2"]) == 0
    classify(unclassified_path, tmp_path / "plain.laz")
    results = classify(unclassified_path, tmp_path / "acme.laz", preset="acme ltd")

    plain = read_classes(tmp_path / "plain.laz")
    assert {2, 5, 6, 7} <= set(plain)
    expected = np.select([plain == 2, plain == 5, plain == 6], [2, 6, 40], 1)
    np.testing.assert_array_equal(read_classes(tmp_path / "acme.laz"), expected)
    assert_only_classes_differ(laspy.read(unclassified_path), laspy.read(tmp_path / "acme.laz"))
    legend = {entry["code"]: (entry["name"], entry["colour"]) for entry in results["legend"]["output"]}
    assert legend.keys() == {1, 2, 6, 40} and legend[40] == ("Building", "#ff8800") and legend[6][0] == "Canopy"
    assert results["buildings"] == str(tmp_path / "acme_buildings.gpkg")
    with rasterio.open(tmp_path / "acme_dtm.tif") as raster:
        assert raster.res == (2, 2)
    with pytest.raises(api.SemsegError, match="already has the class codes"):
        classify(tmp_path / "acme.laz", tmp_path / "twice.laz", preset="Acme Ltd.")


def test_las_1_4_is_written_from_las_1_2(classify, house_points, tmp_path):
    write_las(tmp_path / "in.las", house_points, 1, "1.2", crs="EPSG:32632")
    results = classify(tmp_path / "in.las", tmp_path / "out.laz", preset="USGS", dtm=tmp_path / "named.tif")
    cloud = laspy.read(tmp_path / "out.laz")
    assert (str(cloud.header.version), cloud.point_format.id) == ("1.4", 6)
    assert cloud.header.parse_crs().to_epsg() == 32632 and {1, 2} <= set(cloud.classification) <= {1, 2, 7, 18}
    assert (tmp_path / "named.tif").exists() and not (tmp_path / "out_dtm.tif").exists()
    assert results["report"] == str(tmp_path / "out_report.html")


def test_las_1_2_keeps_every_field_that_it_has(classify, house_points, tmp_path):
    rng, count = np.random.default_rng(0), len(house_points)
    fields = {name: rng.integers(0, 2, count) for name in ("synthetic", "key_point", "scan_direction_flag")}
    fields |= {name: rng.integers(0, 256, count) for name in ("intensity", "red", "user_data", "point_source_id")}
    fields |= {
        "return_number": np.full(count, 7),
        "number_of_returns": np.full(count, 7),
        "gps_time": rng.random(count),
    }
    fields |= {"edge_of_flight_line": rng.integers(0, 2, count), "withheld": rng.random(count) < 0.01}
    write_las(tmp_path / "in.laz", house_points, 7, crs="EPSG:32632", scan_angle=np.full(count, -2000), **fields)
    api.save_preset("old", las_version="1.2")
    listener = RecordingListener()
    classify(tmp_path / "in.laz", tmp_path / "out.laz", preset="old", listener=listener)
    classify(tmp_path / "in.laz", tmp_path / "plain.laz")

    cloud, expected = laspy.read(tmp_path / "out.laz"), laspy.read(tmp_path / "plain.laz")
    assert (str(cloud.header.version), cloud.point_format.id) == ("1.2", 3) and set(cloud.scan_angle_rank) == {-12}
    for name in (*fields, "X", "Y", "Z", "classification"):
        np.testing.assert_array_equal(np.array(cloud[name]), np.array(expected[name]), name)
    assert cloud.header.parse_crs(prefer_wkt=False) == pyproj.CRS("EPSG:32632")
    assert cloud.header.vlrs.get("GeoKeyDirectoryVlr") and "scan angles" in listener


@pytest.mark.parametrize(
    ("fields", "output", "cause"),
    [
        ({"classification": 64}, "out.laz", "up to 31"),
        ({"number_of_returns": 9}, "out.laz", "7 returns"),
        ({}, "out.copc.laz", "COPC"),
    ],
)
def test_las_1_2_refuses_what_it_cannot_hold(classify, house_points, tmp_path, fields, output, cause):
    first_point = np.arange(len(house_points)) == 0
    write_las(
        tmp_path / "in.laz",
        house_points,
        crs="EPSG:32632",
        **{name: first_point * value for name, value in fields.items()},
    )
    api.save_preset("old", las_version="1.2")
    with pytest.raises(api.SemsegError, match=cause):
        classify(tmp_path / "in.laz", tmp_path / output, preset="old")
    assert not (tmp_path / output).exists()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("usgs", [1, 2, 1, 1, 7, 9, 1, 17, 18]),
        ("Lidar HD", [1, 2, 5, 6, 65, 9, 64, 17, 65]),
        ("ahn", [1, 2, 1, 6, 1, 9, 14, 26, 1]),
    ],
)
def test_bundled_preset_codes(name, expected):
    preset = read_preset(find_preset_path(name))
    assert [preset.translate_code(code, CLASS_SCHEMES["asprs"]) for code in (0, 2, 5, 6, 7, 9, 14, 17, 18)] == expected


@given(st.sampled_from(["usgs", "lidar-hd", "ahn"]), st.sampled_from(list(CLASS_SCHEMES)), st.integers(0, 255))
def test_bundled_presets_deliver_only_their_classes(name, scheme_name, code):
    preset = read_preset(find_preset_path(name))
    delivered = preset.translate_code(code, CLASS_SCHEMES[scheme_name])
    assert (
        preset.find_class(delivered)
        and preset.translate_code(delivered, CLASS_SCHEMES.get(name, CLASS_SCHEMES["asprs"])) == delivered
    )


def test_a_preset_extends_another(tmp_path):
    api.save_preset("../USGS with buildings", base="usgs", names="6=Building")
    preset = read_preset(tmp_path / "presets" / "usgs-with-buildings.json")
    assert [preset.translate_code(code, CLASS_SCHEMES["asprs"]) for code in (5, 6, 8)] == [1, 6, 2]
    assert (preset.las_version, preset.products) == ("1.4", ("dtm", "water", "report"))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"colours": "6=red"}, "#ff8800"),
        ({"table": "6=64", "las_version": "1.2"}, "up to 31"),
        ({"table": "1=5|6"}, "one target"),
        ({"base": "unknown"}, "one of: ahn, lidar-hd, usgs"),
    ],
)
def test_invalid_settings_are_refused(settings, cause, tmp_path):
    with pytest.raises(api.SemsegError, match=cause):
        api.save_preset("client", **settings)
    assert not list(tmp_path.glob("presets/*"))


@pytest.mark.parametrize("document", [[], {"rules": {"6": 300}}, {"rules": {"6": "5"}}, {"product": []}, {"cell": "1"}])
def test_an_invalid_file_is_named(document, tmp_path):
    (tmp_path / "edited.json").write_text(json.dumps(document))
    with pytest.raises(api.SemsegError, match=r"edited\.json is invalid"):
        api.classify_tile("in.laz", tmp_path / "out.laz", preset=tmp_path / "edited.json")


@pytest.mark.parametrize(
    ("output", "settings", "expected"),
    [
        ("out.laz", {"preset": "usgs"}, set()),
        ("out.copc.laz", {}, {"overlap class 12"}),
        ("out.vpc", {"tile_format": "copc"}, {"overlap class 12"}),
        ("out.laz", {}, {"overlap class 12", "not LAS 1.4", "without a CRS"}),
    ],
)
def test_the_report_describes_the_delivered_file(classify, house_points, tmp_path, output, settings, expected):
    path = write_las(tmp_path / "in.las", house_points, 1, "1.2", classification=[12] + [1] * (len(house_points) - 1))
    listener = RecordingListener()
    classify(path, tmp_path / output, report=tmp_path / "r.html", crs="EPSG:32632", listener=listener, **settings)
    assert {text for text in ("overlap class 12", "not LAS 1.4", "without a CRS") if text in listener} == expected


@pytest.mark.parametrize(
    ("settings", "expected"), [({"preset": "ahn", "cell": 1}, 1), ({"preset": "ahn"}, 0.5), ({}, 1)]
)
def test_an_explicit_cell_size_overrides_the_preset(classify, house_points, tmp_path, settings, expected):
    path = write_las(tmp_path / "in.laz", house_points, crs="EPSG:32632")
    classify(path, tmp_path / "out.laz", dtm=tmp_path / "dtm.tif", **settings)
    with rasterio.open(tmp_path / "dtm.tif") as raster:
        assert raster.res == (expected, expected)


def test_a_preset_is_updated_under_its_own_name():
    api.save_preset("Acme", cell=2)
    assert cli.main(["save-preset", "Acme", "--base", "Acme", "--products", "dtm"]) == 0
    preset = read_preset(find_preset_path("Acme"))
    assert (preset.cell, preset.products) == (2, ("dtm",))


@pytest.mark.parametrize("name", ["site_dtm.tif", "site_report.html"])
def test_an_implied_product_replaces_only_an_earlier_product(forest_path, house_points, tmp_path, name):
    path = write_las(tmp_path / "in.laz", house_points, crs="EPSG:32632")
    command = ["classify-tile", str(path), str(tmp_path / "site.laz"), "--preset", "usgs", "--model", str(forest_path)]
    (tmp_path / name).write_text("unrelated")
    assert cli.main(command) == 1 and (tmp_path / name).read_text() == "unrelated"
    assert cli.main([*command, "--overwrite"]) == 0
    assert cli.main(command) == 0
