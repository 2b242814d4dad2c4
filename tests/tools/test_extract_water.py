"""Extract water, on generated scenes of known truth."""

import numpy as np
import pyogrio
import pytest
import shapely

from semseg_plugin import api
from semseg_plugin.core.errors import SemsegError
from tests import water_scenes as scenes
from tests.clouds import ORIGIN, split_into_tiles

LAKE = shapely.Point(50, 50).buffer(scenes.LAKE_RADIUS)
FOOT = 1200 / 3937


def extract_water(source, unit=1.0, **options):
    """The polygons in metres from `ORIGIN`, and the fields by name."""
    path = source.with_name("water.gpkg")
    api.extract_water(source, path, **options)
    metadata, _, wkb, columns = pyogrio.raw.read(path, layer="water")
    polygons = shapely.transform(shapely.from_wkb(wkb), lambda xy: xy * unit - ORIGIN[:2])
    assert shapely.is_valid(polygons).all()
    return polygons, dict(zip(metadata["fields"], columns, strict=True))


def extract_scene(directory, xyz, classes):
    return extract_water(scenes.write_scene(directory / "in.laz", xyz, classes))


def compute_iou(first, second):
    return first.intersection(second).area / first.union(second).area


@pytest.mark.parametrize(("return_fraction", "density"), [(1, 6), (0.005, 6), (0, 6), (0.1, 1), (0, 1)])
def test_a_lake_has_its_outline_and_level(return_fraction, density, tmp_path):
    (polygon,), fields = extract_scene(tmp_path, *scenes.create_lake_scene(return_fraction, density))
    assert compute_iou(polygon, LAKE) > 0.94
    assert fields["type"][0] == "lake"
    assert fields["level"][0] == pytest.approx(scenes.LAKE_LEVEL, abs=0.03 if return_fraction else 0.1)


def test_islands_are_holes_and_overhanging_trees_and_boats_are_not(tmp_path):
    x, y = scenes.sample_positions(100, 100)
    radii = np.hypot(x - 50, y - 50)
    xyz, classes = scenes.create_shore_scene(x, y, np.maximum(radii - 25, 6 - radii), 100, 0.01)
    is_cover = (np.hypot(x - 75, y - 50) < 6) | (np.hypot(x - 50, y - 65) < 2)
    cover = np.column_stack([x, y, x * 0 + 110])[is_cover]
    (polygon,), _ = extract_scene(tmp_path, np.vstack([xyz, cover]), np.append(classes, [1] * len(cover)))
    assert len(polygon.interiors) == 1
    assert shapely.contains_xy(polygon, [50, 73, 50], [50, 50, 65]).tolist() == [False, True, True]


@pytest.mark.parametrize("gradient", [0, 0.1])
def test_a_void_without_banks_is_not_water(gradient, tmp_path):
    x, y = scenes.sample_positions(100, 100)
    xyz = np.column_stack([x, y, gradient * x])[np.hypot(x - 50, y - 50) > 12]
    assert not len(extract_scene(tmp_path, xyz, scenes.GROUND)[0])


def test_a_pool_on_a_roof_is_not_water(tmp_path):
    x, y = scenes.sample_positions(100, 100)
    radii = np.hypot(x - 50, y - 50)
    classes = np.select([radii < 8, radii < 20], [scenes.WATER, scenes.BUILDING], scenes.GROUND)
    assert not len(extract_scene(tmp_path, np.column_stack([x, y, 20.0 * (radii < 20)]), classes)[0])


def test_a_wide_river_without_points_reaches_the_edges_of_the_tile(tmp_path):
    x, y = scenes.sample_positions(150, 140)
    xyz, classes = scenes.create_shore_scene(x, y, np.abs(y - 70) - 45, 100, 0.2 * (y < 30))
    (polygon,), _ = extract_scene(tmp_path, xyz, classes)
    assert compute_iou(polygon, shapely.box(0, 25, 150, 115)) > 0.97


def test_water_ends_at_the_edge_of_a_corridor(tmp_path):
    x, y = scenes.sample_positions(150, 150)
    xyz, classes = scenes.create_shore_scene(x, y, np.abs(x - 75) - 8, 100, 0.1)
    is_in_corridor = np.abs(xyz[:, 0] - xyz[:, 1]) < 30
    (polygon,), _ = extract_scene(tmp_path, xyz[is_in_corridor], classes[is_in_corridor])
    assert polygon.area == pytest.approx(16 * 60, rel=0.15)


def test_a_dam_separates_two_levels(tmp_path):
    x, y = scenes.sample_positions(200, 80)
    xyz, classes = scenes.create_shore_scene(x, y, np.abs(y - 40) - 20, 100 + 10.0 * (x > 100), 0.3)
    classes[(np.abs(xyz[:, 0] - 100) < 4) & (classes == scenes.WATER)] = 1
    _, fields = extract_scene(tmp_path, xyz, classes)
    assert sorted(fields["level"]) == pytest.approx([100, 110], abs=0.03)


def test_a_river_across_tiles_and_windows_is_one_polygon(tmp_path, monkeypatch):
    xyz, classes = scenes.create_river_scene(0.05)
    corner = np.ceil(ORIGIN / 1024) * 1024 - ORIGIN
    source = scenes.write_scene(tmp_path / "in.laz", xyz + corner - (150, 32, 0), classes)
    (expected,), fields = extract_water(source)
    assert fields["type"][0] == "river" and expected.area == pytest.approx(300 * 14, rel=0.05)
    assert [fields["min_level"][0], fields["max_level"][0]] == pytest.approx([100, 103], abs=0.15)
    split_into_tiles(source, tmp_path / "tiles", 3)
    monkeypatch.setattr("semseg_plugin.engine.pipeline.terrain_stage.MAX_BATCH_POINTS", 1)
    (polygon,), tiled_fields = extract_water(tmp_path / "tiles")
    assert polygon.equals_exact(expected, 0) and tiled_fields["level"] == fields["level"]


def test_a_cloud_in_feet_gives_feet(tmp_path):
    source = scenes.write_scene(tmp_path / "in.laz", *scenes.create_lake_scene(0.1), unit=FOOT, crs=2263)
    (polygon,), fields = extract_water(source, FOOT)
    assert compute_iou(polygon, LAKE) > 0.95
    assert fields["level"][0] * FOOT == pytest.approx(scenes.LAKE_LEVEL, abs=0.03)
    assert fields["area"][0] * FOOT**2 == pytest.approx(polygon.area, rel=1e-3)
    assert pyogrio.read_info(tmp_path / "water.gpkg")["crs"] == "EPSG:2263"


def test_an_unclassified_cloud_is_refused(tmp_path):
    with pytest.raises(SemsegError, match=r"class 9.*Classify tile"):
        extract_scene(tmp_path, scenes.create_lake_scene(1)[0], 1)
    assert not (tmp_path / "water.gpkg").exists()
