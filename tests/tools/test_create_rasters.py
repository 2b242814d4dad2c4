"""Create rasters, on generated scenes of known truth."""

import numpy as np
import pyogrio
import pytest
import rasterio
import shapely

from semseg_plugin import api
from semseg_plugin.core.bundled_models import get_bundled_model_path
from semseg_plugin.core.errors import SemsegError
from semseg_plugin.tools.classify_forest import BUNDLED_FOREST
from tests import water_scenes as scenes
from tests.clouds import ORIGIN, create_feature_collection, split_into_tiles

KINDS = ("dtm", "dsm", "chm", "density")
FOOT = 1200 / 3937


def read_raster(path):
    """The values with rows going north, and NaN for no data."""
    with rasterio.open(path) as image:
        return image.read(1, masked=True).filled(np.nan)[::-1]


def create_rasters(source, kinds=KINDS, **options):
    paths = {kind: source.with_name(f"{kind}.tif") for kind in kinds}
    api.create_rasters(source, **paths, **options)
    return {kind: read_raster(path) for kind, path in paths.items()}


def create_dtm(directory, xyz, classes, **options):
    return create_rasters(scenes.write_scene(directory / "in.laz", xyz, classes), ["dtm"], **options)["dtm"]


def create_village(vegetation_code=scenes.VEGETATION):
    """A slope of 10% with a house at (20, 20), a tree 15 m high at (50, 30), and one noise point."""
    x, y = scenes.sample_positions(70, 50, 10)
    is_roof, crown_radii = (np.abs(x - 20) < 8) & (np.abs(y - 20) < 8), np.hypot(x - 50, y - 30)
    is_crown = (crown_radii < 7) & (np.arange(len(x)) % 3 > 0)
    heights = np.select([is_roof, is_crown], [6, 15 - crown_radii])
    classes = np.select([is_roof, is_crown], [scenes.BUILDING, vegetation_code], scenes.GROUND)
    heights[0], classes[0] = 200, 18
    return np.column_stack([x, y, 0.1 * x + heights]), classes


def create_breaklines(geometry_type, positions, unit=1.0):
    coordinates = ((np.array(positions) + ORIGIN[: np.shape(positions)[-1]]) / unit).tolist()
    return create_feature_collection({"type": geometry_type, "coordinates": coordinates})


@pytest.mark.parametrize("vegetation_code", [scenes.VEGETATION, 1])
def test_each_raster_has_the_true_values(vegetation_code, tmp_path):
    xyz, classes = create_village(vegetation_code)
    max_height = (xyz[1:, 2] - 0.1 * xyz[1:, 0]).max()
    rasters = create_rasters(scenes.write_scene(tmp_path / "in.laz", xyz, classes))
    assert np.abs(rasters["dtm"] - 0.1 * (np.arange(70) + 0.5)).max() < 0.02
    assert rasters["dsm"][20, 20] == pytest.approx(8.1, abs=0.05) and rasters["dsm"].max() < 20.1
    assert rasters["chm"][20, 20] == 0 and rasters["chm"].max() == pytest.approx(max_height, abs=0.05)
    assert rasters["density"].sum() == (xyz[1:, :2].round(2) < (70, 50)).all(axis=1).sum()


def test_rasters_are_cloud_optimized_on_one_aligned_grid(tmp_path):
    create_rasters(scenes.write_scene(tmp_path / "in.laz", *create_village(), crs=32631), cell=0.125)
    grids = set()
    for kind in KINDS:
        with rasterio.open(tmp_path / f"{kind}.tif") as image:
            assert image.tags(ns="IMAGE_STRUCTURE")["LAYOUT"] == "COG" and image.overviews(1)
            assert image.units[0] == ("points per square metre" if kind == "density" else "metre")
            grids.add((image.crs.to_epsg(), image.bounds, image.shape))
    assert grids == {(32631, (500_000, 5_000_000, 500_070, 5_000_050), (400, 560))}
    assert {path.suffix for path in tmp_path.iterdir()} == {".laz", ".tif"}


def test_feet_give_the_rasters_of_metres(tmp_path):
    xyz, classes = create_village()
    xyz = xyz.round(2).clip(0.01, (69.99, 49.99, 300))
    expected = create_rasters(scenes.write_scene(tmp_path / "in.laz", xyz, classes))
    source = scenes.write_scene(tmp_path / "in.laz", xyz, classes, FOOT, crs=2263, scales=(0.001,) * 3)
    for kind, values in create_rasters(source).items():
        np.testing.assert_allclose(values * (1 if kind == "density" else FOOT), expected[kind], atol=1e-3)


@pytest.mark.parametrize("return_fraction", [1, 0.01, 0])
def test_a_lake_is_level(return_fraction, tmp_path):
    lake = create_dtm(tmp_path, *scenes.create_lake_scene(return_fraction))[34:66, 34:66]
    assert np.ptp(lake) == 0 and lake[0, 0] == pytest.approx(scenes.LAKE_LEVEL, abs=0.1)


def test_hydro_flattening_can_be_turned_off(tmp_path):
    assert np.ptp(create_dtm(tmp_path, *scenes.create_lake_scene(1), keep_water=True)[34:66, 34:66]) > 0.02


@pytest.mark.parametrize("return_fraction", [1, 0.02, 0])
@pytest.mark.parametrize("gradient", [0.002, -0.015])
def test_a_river_falls_downstream(gradient, return_fraction, tmp_path):
    dtm, columns = create_dtm(tmp_path, *scenes.create_river_scene(return_fraction, gradient)), np.arange(1, 299)
    rows = scenes.compute_river_axis(columns + 0.5).astype(int)
    profile = dtm[rows, columns]
    assert np.abs(profile - (100 + gradient * columns)).max() < 0.25
    upstream = np.sign(gradient) * profile
    assert (np.maximum.accumulate(upstream) - upstream).max() < 0.005
    assert np.abs(dtm[rows - 4, columns] - dtm[rows + 4, columns]).max() < 0.1


def test_a_bridge_is_in_the_dsm_and_the_water_continues_under_it(tmp_path):
    xyz, classes = scenes.create_river_scene(1, 0)
    is_deck = (np.abs(xyz[:, 0] - 63) < 12) & (np.abs(xyz[:, 1] - 55) < 20)
    xyz[is_deck, 2], classes[is_deck] = 106, scenes.BRIDGE
    rasters = create_rasters(scenes.write_scene(tmp_path / "in.laz", xyz, classes))
    assert rasters["dsm"][55, 63] == pytest.approx(106) and rasters["chm"][55, 63] == 0
    assert rasters["dtm"][55, 63] == rasters["dtm"][45, 10] == pytest.approx(100, abs=0.02)
    assert rasters["dtm"][70, 63] > 101


@pytest.mark.parametrize(("unit", "crs"), [(1, None), (FOOT, 2263)])
def test_a_breakline_fixes_the_elevation(unit, crs, tmp_path):
    x, y = scenes.sample_positions(40, 40)
    source = scenes.write_scene(tmp_path / "in.laz", np.column_stack([x, y, x * 0]), scenes.GROUND, unit, crs=crs)
    breaklines = create_breaklines("LineString", [(-1000, 20.5, -10), (1000, 20.5, 14)], unit)
    dtm = create_rasters(source, ["dtm"], breaklines=breaklines)["dtm"] * unit
    assert dtm[20, 5:35] == pytest.approx(2 + 0.012 * (np.arange(5, 35) + 0.5), abs=0.01)
    assert np.abs(dtm[25:35, 5:35]).max() < 0.01


def test_a_polygon_breakline_in_a_geopackage_overrides_the_water(tmp_path):
    polygon = shapely.force_3d(shapely.Point(ORIGIN[:2] + 50).buffer(28), 97)
    path = tmp_path / "breaklines.gpkg"
    pyogrio.raw.write(path, shapely.to_wkb([polygon]), [], [], geometry_type="Polygon Z", crs="EPSG:32631")
    source = scenes.write_scene(tmp_path / "in.laz", *scenes.create_lake_scene(1), crs=32631)
    assert (create_rasters(source, ["dtm"], breaklines=path)["dtm"][32:68, 32:68] == 97).all()


def test_breaklines_without_z_are_refused(tmp_path):
    with pytest.raises(SemsegError, match="Z coordinate"):
        create_dtm(tmp_path, *create_village(), breaklines=create_breaklines("LineString", [(0, 0), (9, 9)]))


@pytest.mark.parametrize("cell", [0.3, 1, 7])
def test_tiles_give_the_rasters_of_the_whole(cell, tmp_path, monkeypatch):
    source = scenes.write_scene(tmp_path / "in.laz", *scenes.create_river_scene(0.02))
    expected = create_rasters(source, cell=cell)
    split_into_tiles(source, tmp_path / "tiles", 3)
    monkeypatch.setattr("semseg_plugin.engine.pipeline.terrain_stage.MAX_BATCH_POINTS", 1)
    monkeypatch.setenv("SEMSEG_MEMORY_MB", "0")
    for kind, values in create_rasters(tmp_path / "tiles", cell=cell).items():
        np.testing.assert_array_equal(values, expected[kind], kind)


def test_chunks_join_without_a_seam_under_a_wide_roof(tmp_path, monkeypatch):
    x, y = scenes.sample_positions(300, 300, 1.5)
    classes = np.where(np.hypot(x - 150, y - 150) < 110, scenes.BUILDING, scenes.GROUND)
    xyz = np.column_stack([x, y, 5 * np.sin(x / 30) * np.cos(y / 20)])
    expected = create_dtm(tmp_path, xyz, classes)
    monkeypatch.setattr("semseg_plugin.engine.pipeline.raster_renderer._MAX_CHUNK_CELLS", 128)
    np.testing.assert_allclose(create_dtm(tmp_path, xyz, classes)[8:-8, 8:-8], expected[8:-8, 8:-8], atol=0.002)


def test_dask_gives_the_same_outputs(tmp_path):
    distributed = pytest.importorskip("distributed")
    source = scenes.write_scene(tmp_path / "in.laz", *scenes.create_lake_scene(0.1))
    expected = create_rasters(source)
    split_into_tiles(source, tmp_path / "tiles")
    with distributed.LocalCluster(
        n_workers=1, processes=False, dashboard_address=None, host="127.0.0.1", protocol="tcp"
    ) as cluster:
        rasters = create_rasters(tmp_path / "tiles", scheduler=cluster.scheduler_address)
        results = api.extract_water(tmp_path / "tiles", tmp_path / "water.gpkg", scheduler=cluster.scheduler_address)
    assert results["water_count"] == 1
    for kind in KINDS:
        np.testing.assert_array_equal(rasters[kind], expected[kind], kind)


def test_only_the_dtm_and_the_chm_need_ground(tmp_path):
    source = scenes.write_scene(tmp_path / "in.laz", create_village()[0], 1)
    for kind in ("dtm", "chm"):
        with pytest.raises(SemsegError, match=r"class 2.*Classify ground"):
            create_rasters(source, ["density", kind])
    assert not list(tmp_path.glob("*.tif"))
    assert not np.isnan(create_rasters(source, ["dsm", "density"])["dsm"]).any()


def test_an_output_is_required(tmp_path):
    with pytest.raises(SemsegError, match="at least one"):
        api.create_rasters(scenes.write_scene(tmp_path / "in.laz", *create_village()))


def test_other_tools_give_the_rasters_and_the_water_of_their_final_classes(tmp_path):
    xyz, classes = scenes.create_lake_scene(0.3, 2)
    source = scenes.write_scene(tmp_path / "in.laz", xyz, np.where(classes == scenes.WATER, classes, 1))
    paths = {kind: tmp_path / f"tile-{kind}.tif" for kind in KINDS}
    model = get_bundled_model_path(BUNDLED_FOREST)
    results = api.classify_tile(source, tmp_path / "out.laz", model=model, water=tmp_path / "water.gpkg", **paths)
    assert results["water_count"] == 1
    expected = create_rasters(tmp_path / "out.laz")
    for kind, path in paths.items():
        np.testing.assert_array_equal(read_raster(path), expected[kind], kind)
    api.classify_ground(source, tmp_path / "out.laz", dtm=paths["dtm"])
    np.testing.assert_array_equal(read_raster(paths["dtm"]), create_rasters(tmp_path / "out.laz", ["dtm"])["dtm"])


def test_breaklines_at_another_elevation_are_refused(tmp_path):
    breaklines = create_breaklines("LineString", [(0, 0, 0), (9, 9, 0)])
    with pytest.raises(SemsegError, match="vertical unit"):
        create_dtm(tmp_path, *scenes.create_lake_scene(1, 1), breaklines=breaklines)
