"""GeoPackage, Shapefile and GeoJSON inputs, and corrections of ground points inside polygons."""

import numpy as np
import pyogrio
import pyproj
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from semseg_plugin import api
from semseg_plugin.engine.geometry.polygons import VectorFeature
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
WEST_HALF, EAST_HALF = shapely.box(-1, -1, 20.005, 41), shapely.box(20.005, -1, 41, 41)


def write_layer(path, geometries, epsg=32631, layer_name=None, **fields):
    """`geometries` are in metres from `ORIGIN`."""
    transformer = pyproj.Transformer.from_crs(32631, epsg, always_xy=True)
    projected = shapely.transform(geometries, lambda xy: np.column_stack(transformer.transform(*(xy + ORIGIN[:2]).T)))
    options = {"layer": layer_name, "crs": f"EPSG:{epsg}", "geometry_type": geometries[0].geom_type}
    pyogrio.raw.write(path, shapely.to_wkb(projected), list(map(np.array, fields.values())), list(fields), **options)
    return path


def correct_classes(directory, polygons, xyz=XYZ, classification=1, **settings):
    source = write_las(directory / "in.laz", xyz, crs=32631, classification=classification)
    api.label_from_polygons(source, polygons, directory / "out.laz", purpose="correct", **settings)
    return read_classes(directory / "out.laz")


@pytest.mark.parametrize(("name", "epsg"), [("a.gpkg", 4326), ("a.shp", 2154)])
def test_polygons_keep_their_crs_and_attributes(tmp_path, name, epsg):
    path = write_layer(tmp_path / name, [WEST_HALF, EAST_HALF], epsg, kind=[64, np.nan])
    assert (correct_classes(tmp_path, path, field="kind", code=65) == np.where(EAST < 20.005, 64, 65)).all()


def test_each_tool_finds_its_layer_and_several_candidates_need_a_name(tmp_path):
    path = write_layer(tmp_path / "a.gpkg", [WEST_HALF], layer_name="west")
    write_layer(path, [shapely.MultiPoint([(17, 17), (23, 18), (20, 23)])], layer_name="picks")
    write_layer(path, [shapely.LineString([(0, 20.005), (41, 20.005)])], layer_name="line")
    write_layer(path, [EAST_HALF], layer_name="east")
    with pytest.raises(api.SemsegError, match=r"west, east.*layername="):
        correct_classes(tmp_path, path, code=64)
    with pytest.raises(api.SemsegError, match="no layer 'north'"):
        correct_classes(tmp_path, f"{path}|layername=north", code=64)
    assert ((correct_classes(tmp_path, f"{path}|layername=east", code=64) == 64) == (EAST > 20.005)).all()
    assert api.grow_plane(tmp_path / "in.laz", path, tmp_path / "plane.laz")["changed"] == IS_ROOF.sum()
    assert api.cross_section(tmp_path / "in.laz", path, tmp_path / "a.csv")["points"] == (abs(NORTH - 20.005) < 1).sum()


def test_corrupt_geopackage_is_rejected(tmp_path):
    (tmp_path / "a.gpkg").write_text("text")
    with pytest.raises(api.SemsegError, match=r"Cannot read .*a\.gpkg"):
        correct_classes(tmp_path, tmp_path / "a.gpkg", code=64)


def test_self_intersecting_unclosed_and_degenerate_rings_are_repaired(tmp_path):
    bow_tie = (np.array([(-1, -1), (41, 41), (41, -1), (-1, 41)]) + ORIGIN[:2] + [0.003, 0]).tolist()
    geometry = {"type": "MultiPolygon", "coordinates": [[[[*bow_tie[0], 5.0], *bow_tie[1:]]], [bow_tie[:2]], []]}
    polygons = create_feature_collection(
        {"type": "Feature", "geometry": geometry}, {"type": "Feature", "geometry": None}
    )
    assert ((correct_classes(tmp_path, polygons, code=64) == 64) == (abs(EAST - 20.003) > abs(NORTH - 20))).all()


@given(st.integers(0, 10_000), st.integers(3, 60), st.sampled_from([0.0, 0.01, 1.0]))
def test_rasterized_containment_equals_the_exact_test(seed, vertex_count, y_scale):
    rng = np.random.default_rng(seed)
    polygon = shapely.make_valid(shapely.Polygon(rng.normal(0, 30, (vertex_count, 2))), method="structure")
    x, y = rng.uniform(-40, 40, (2, 5000)) * [[1], [y_scale]]
    assert (VectorFeature(polygon, {}).contains_points(x, y) == shapely.intersects_xy(polygon, x, y)).all()


@pytest.mark.parametrize("slope", [0, 0.5])
@pytest.mark.parametrize("bounds", [(10, 10, 30, 30), (-1, -1, 41, 41), (16.005, 16.005, 20.005, 24.005)])
def test_correction_changes_roof_misclassified_as_ground_and_keeps_true_ground(tmp_path, bounds, slope):
    xyz = XYZ + np.outer(slope * EAST, [0, 0, 1])
    under_roof = xyz[IS_ROOF][::20] - [0, 0, 6]
    log = RecordingListener()
    result = correct_classes(
        tmp_path,
        create_feature_collection(create_box_feature(*bounds)),
        np.vstack([xyz, under_roof]),
        2,
        code=6,
        listener=log,
    )
    is_inside = shapely.intersects_xy(shapely.box(*bounds), EAST, NORTH)
    assert (result[: len(xyz)] == np.where(IS_ROOF & is_inside, 6, 2)).all() and (result[len(xyz) :] == 2).all()
    assert "ground points inside the polygons, because they lie on the surrounding terrain" in log


def test_correction_keeps_a_hill_a_terrace_and_a_road(tmp_path):
    xyz = XYZ.copy()
    xyz[:, 2] = 6 * np.exp(-((EAST - 12) ** 2 + (NORTH - 20) ** 2) / 90) + 4 * (EAST > 24)
    original = np.where(NORTH < 15, 11, 2)
    assert (
        correct_classes(tmp_path, create_feature_collection(create_box_feature(3, 8, 30, 32)), xyz, original, code=6)
        == original
    ).all()
