"""Existing classes are preserved under the class rules."""

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import ConvexHull, Delaunay

from semseg_plugin import api
from semseg_plugin.engine.geometry.polygons import VectorFeature, is_inside_any_polygon
from tests.clouds import (
    ORIGIN,
    RecordingListener,
    create_box_feature,
    create_feature_collection,
    generate_house_scene,
    read_classes,
    write_las,
)

CODES = [0, 1, 2, 6, 7, 9]


@pytest.mark.parametrize(
    ("settings", "changed"),
    [
        ({"change": "assignable"}, {0, 1, 2}),
        ({"classes": "0, 1"}, {0, 1}),
        ({"change": "all"}, set(CODES)),
        ({"change": "listed", "classes": "6, 9"}, {6, 9}),
    ],
)
def test_only_the_selected_classes_change(tmp_path, settings, changed):
    xyz, roof = generate_house_scene()
    before, withheld, log = np.resize(CODES, len(xyz)), np.arange(len(xyz)) % 7 == 0, RecordingListener()
    source = write_las(tmp_path / "in.laz", xyz, classification=before, withheld=withheld)
    api.classify_ground(source, tmp_path / "out.laz", method="smrf", listener=log, **settings)
    expected = np.where(np.isin(before, list(changed)) & ~withheld, np.where(roof, 1, 2), before)
    assert (read_classes(tmp_path / "out.laz") == expected).all()
    assert f"{withheld.sum():,} withheld points" in log


def test_a_prediction_does_not_depend_on_the_inputs_labels(tmp_path, classify_tool):
    xyz, _ = generate_house_scene()
    for name, codes in (("a", 1), ("b", np.resize([2, 6, 5, 0], len(xyz)))):
        classify_tool(
            write_las(tmp_path / f"{name}.las", xyz, classification=codes), tmp_path / f"{name}.laz", change="all"
        )
    assert (read_classes(tmp_path / "a.laz") == read_classes(tmp_path / "b.laz")).all()


def test_noise_is_excluded_from_the_terrain(tmp_path):
    xyz, roof = generate_house_scene()
    noise = np.arange(len(xyz)) % 3 == 0
    xyz[noise, 2] -= 20
    source = write_las(tmp_path / "in.laz", xyz, classification=np.where(noise, 65, 1))
    api.classify_ground(source, tmp_path / "out.laz", method="smrf", scheme="lidar-hd")
    assert (read_classes(tmp_path / "out.laz") == np.select([noise, roof], [65, 1], 2)).all()


@pytest.mark.parametrize("tool", [api.classify_forest, api.classify_network])
def test_keep_ground_preserves_the_ground_mask(sample_path, tmp_path, tool):
    tool(sample_path, tmp_path / "out.laz", keep_ground=True)
    assert ((read_classes(tmp_path / "out.laz") == 2) == (read_classes(sample_path) == 2)).all()


def test_only_points_in_the_area_change(tmp_path):
    xyz, roof = generate_house_scene()
    source, area = (
        write_las(tmp_path / "in.laz", xyz),
        create_feature_collection(create_box_feature(-1, -1, 20.005, 50)),
    )
    api.classify_ground(source, tmp_path / "out.laz", area=area)
    assert (read_classes(tmp_path / "out.laz") == np.select([xyz[:, 0] > ORIGIN[0] + 20.005, roof], [0, 1], 2)).all()


@given(st.integers(0, 10_000), st.integers(3, 200))
def test_polygons_with_holes_match_a_triangulation(seed, corners):
    random = np.random.default_rng(seed)
    outer = random.normal(0, 30, (corners, 2))
    outer = outer[ConvexHull(outer).vertices]
    hole, positions = (outer + outer.mean(axis=0)) / 2, random.normal(0, 40, (500, 2))
    expected = (Delaunay(outer).find_simplex(positions) >= 0) & (Delaunay(hole).find_simplex(positions) < 0)
    assert (
        is_inside_any_polygon([VectorFeature(shapely.Polygon(outer, [hole]), {})], *positions.T.copy()) == expected
    ).all()
