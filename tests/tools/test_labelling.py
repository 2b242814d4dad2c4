"""Label from polygons, Grow plane, Remap classes, Find low-confidence areas and Cross-section."""

import csv
import json

import laspy
import numpy as np
import pyproj
import pytest

from semseg_plugin import api
from tests.clouds import (
    ORIGIN,
    RecordingListener,
    create_box_feature,
    create_feature_collection,
    generate_house_scene,
    read_classes,
    write_las,
)

XYZ, IS_ROOF = generate_house_scene()
EAST, NORTH = (XYZ - ORIGIN)[:, :2].T


def create_feature(geometry_type, coordinates):
    return {"type": "Feature", "geometry": {"type": geometry_type, "coordinates": (coordinates + ORIGIN[:2]).tolist()}}


def label_scene(directory, polygons, before=1, **settings):
    source = write_las(directory / "in.laz", XYZ, crs=32631, classification=before)
    api.label_from_polygons(source, create_feature_collection(*polygons), directory / "out.laz", **settings)
    return read_classes(directory / "out.laz")


@pytest.mark.parametrize(("roof", "ground"), [(6, 2), ("6", 2.0), (" building", "GROUND")])
def test_roof_polygon_excludes_ground_and_ground_polygon_excludes_roof(tmp_path, roof, ground):
    polygons = [
        create_box_feature(12, 12, 28, 20.005, Class=roof),
        create_box_feature(-1, 20.005, 41, 41, Class=ground),
    ]
    assert (label_scene(tmp_path, polygons) == np.where(NORTH < 20.005, 6 * IS_ROOF, 2 * ~IS_ROOF)).all()


def test_geographic_footprints_with_default_class(tmp_path):
    footprint = create_box_feature(12, 12, 28, 28)
    ring = np.array(footprint["geometry"]["coordinates"][0])
    degrees = pyproj.Transformer.from_crs(32631, 4326, always_xy=True).transform(*ring.T)
    footprint["geometry"]["coordinates"] = [np.column_stack(degrees).tolist()]
    assert (label_scene(tmp_path, [footprint], code=6) == 6 * IS_ROOF).all()


def test_height_limits_and_smaller_polygon_precedence(tmp_path):
    polygons = [
        create_box_feature(-1, -1, 20.005, 41, kind=64, top=None),
        create_box_feature(-9, -9, 50, 50, kind=65, top="6,5"),
    ]
    actual = label_scene(tmp_path, polygons, field="kind", lowest=5, highest_field="top")
    assert (actual == np.where(EAST < 20.005, 64, 65) * IS_ROOF).all()


def test_a_correction_changes_one_class_inside_and_keeps_the_rest(tmp_path):
    before, polygons = np.resize([1, 2, 5, 7], len(XYZ)), [create_box_feature(-1, -1, 20.005, 41)]
    is_inside = EAST < 20.005
    listed = label_scene(tmp_path, polygons, before, code=6, purpose="correct", classes="2")
    assert (listed == np.where(is_inside & (before == 2), 6, before)).all()
    unlisted = label_scene(tmp_path, polygons, before, code=6, purpose="correct")
    assert (unlisted == np.where(is_inside & (np.isin(before, (1, 5)) | (IS_ROOF & (before == 2))), 6, before)).all()


@pytest.mark.parametrize(
    ("properties", "cause"),
    [({"kind": 6}, "no field 'class'.*kind"), ({"class": None}, "has no class"), ({"class": 6.5}, "neither a code")],
)
def test_polygon_without_valid_class_is_rejected(tmp_path, properties, cause):
    with pytest.raises(api.SemsegError, match=cause):
        label_scene(tmp_path, [create_box_feature(0, 0, 9, 9, **properties)])


def test_grow_plane_covers_one_roof_and_rejects_outlier_seed(tmp_path):
    xyz = XYZ + np.outer(IS_ROOF * (EAST - 20) * 0.5, [0, 0, 1])
    copy_xyz = np.add(xyz, [0, 40, 0])  # its roof lies in the same plane
    source = write_las(tmp_path / "in.laz", np.vstack([xyz, copy_xyz]), classification=1)
    picks = create_feature_collection(
        *(create_feature("Point", position) for position in np.array([(17, 17), (23, 18), (20, 23), (5, 5)]))
    )
    api.grow_plane(source, picks, tmp_path / "out.laz", code=64)
    assert (read_classes(tmp_path / "out.laz") == np.where(np.append(IS_ROOF, 0 * IS_ROOF), 64, 1)).all()
    api.grow_plane(
        source,
        create_feature_collection(create_feature("Point", np.array([900, 900]))),
        tmp_path / "out.laz",
        listener=(log := RecordingListener()),
    )
    assert "No point changed" in log


def test_remapping_includes_noise_and_withheld_points_and_rules_override_schemes(tmp_path):
    source = write_las(tmp_path / "in.laz", XYZ[:9], classification=np.arange(9), withheld=1)
    results = api.remap_classes(source, tmp_path / "out.laz", scheme="dales", target="asprs", table="3,4=64")
    assert read_classes(tmp_path / "out.laz").tolist() == [0, 2, 5, 64, 64, 14, 1, 15, 6]
    assert results["legend"]["output"][2]["name"] == "Ground"


@pytest.mark.parametrize("name", ["out.laz", "out.copc.laz"])
def test_low_confidence_cells_are_ranked_by_confidence(unclassified_path, forest_path, tmp_path, name):
    api.classify_forest(unclassified_path, tmp_path / name, model=forest_path, confidence=True)
    api.where_to_look(tmp_path / name, tmp_path / "areas.geojson", count=3)
    cloud, areas = laspy.read(tmp_path / name), json.loads((tmp_path / "areas.geojson").read_text())["features"]
    assert [area["properties"]["rank"] for area in areas] == [1, 2, 3]
    for area in areas:
        min_xy, _, max_xy, *_ = area["geometry"]["coordinates"][0]
        is_inside = ((cloud.xyz[:, :2] >= min_xy) & (cloud.xyz[:, :2] < max_xy)).all(axis=1)
        assert area["properties"]["confidence"] == pytest.approx(cloud.Confidence[is_inside].mean(), abs=1e-3)
        assert area["properties"]["confidence"] < cloud.Confidence.mean()
    with pytest.raises(api.SemsegError, match="has no confidence"):
        api.where_to_look(unclassified_path, tmp_path / "areas.geojson")


def test_classify_review_correct_and_fine_tune_workflow(tmp_path):
    """Points above 2 m in the low-confidence areas are corrected to a user-defined class."""
    source = write_las(tmp_path / "in.laz", XYZ, crs=32631)
    api.classify_network(source, tmp_path / "first.laz", confidence=True)
    api.where_to_look(tmp_path / "first.laz", tmp_path / "areas.geojson", count=3)
    settings = {"code": 64, "purpose": "correct", "lowest": 2}
    api.label_from_polygons(tmp_path / "first.laz", tmp_path / "areas.geojson", tmp_path / "corrected.laz", **settings)
    corrected = read_classes(tmp_path / "corrected.laz") == 64
    assert 0.5 < corrected[IS_ROOF].mean() < 1 and not corrected[~IS_ROOF].any()
    model = tmp_path / "tuned.safetensors"
    api.train_network(tmp_path / "corrected.laz", output=model, fine_tune=True, ignore="0,1,3-6", epochs=2)
    api.classify_network(source, tmp_path / "second.laz", model=model)
    assert ((read_classes(tmp_path / "second.laz") == 64) == IS_ROOF).mean() > 0.99


def test_cross_section_along_polyline(tmp_path):
    paths = [write_las(tmp_path / f"{code}.laz", XYZ, classification=np.where(IS_ROOF, code, 2)) for code in (5, 6)]
    line = create_feature("LineString", np.array([(0, 20.005), (35.005, 20.005), (35.005, 41)]))
    api.cross_section(paths[0], line, tmp_path / "out.csv", reference=paths[1])
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    is_in_profile = ((abs(NORTH - 20.005) < 1) & (EAST < 35.005)) | ((abs(EAST - 35.005) < 1) & (NORTH > 20.005))
    assert len(rows) == 2 * is_in_profile.sum() and 53 < max(float(row["distance"]) for row in rows) < 56
    roof = [row for row in rows if float(row["elevation"]) > 5]
    assert {(row["cloud"], row["class"]) for row in roof} == {("input", "5"), ("reference", "6")}
    assert sorted(float(row["distance"]) for row in roof)[::2] == pytest.approx(
        sorted(EAST[is_in_profile & IS_ROOF]), abs=1e-3
    )
