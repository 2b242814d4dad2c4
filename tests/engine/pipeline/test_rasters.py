"""Rasters come from the final classes, and cover the surveyed area only."""

import subprocess
import sys

import numpy as np
import pytest
import rasterio

from semseg_plugin import api
from tests.clouds import (
    ORIGIN,
    RecordingListener,
    create_box_feature,
    create_feature_collection,
    generate_house_scene,
    split_into_tiles,
    write_las,
)


def create_raster(kind, source, **options):
    """The masked values, with rows going north, and the unit."""
    path = source.with_name("raster.tif")
    tool = api.classify_ground if kind == "dtm" else api.height_above_ground
    tool(source, source.with_name("out.vpc" if source.is_dir() else "out.laz"), **{kind: path}, **options)
    with rasterio.open(path) as image:
        return image.read(1, masked=True)[::-1], image.units[0]


@pytest.fixture(params=["dtm", "canopy"])
def raster_kind(request):
    return request.param


def test_the_dtm_follows_corrected_classes(tmp_path):
    xyz, roof = generate_house_scene(8000)
    for roof_code, expected in ((2, 6), (6, 0)):
        source = write_las(tmp_path / "in.laz", xyz, classification=np.where(roof, roof_code, 2))
        assert create_raster("dtm", source)[0][20, 20] == pytest.approx(expected, abs=0.05)


def test_ground_outliers_on_a_roof_are_excluded_from_the_dtm(tmp_path):
    xyz, roof = generate_house_scene(8000)
    codes = np.ones(len(xyz), np.uint8)
    codes[np.flatnonzero(roof)[:3]] = 2
    assert create_raster("dtm", write_las(tmp_path / "in.laz", xyz, classification=codes))[0].max() < 0.1


def test_enclosed_gaps_have_values_and_the_outside_has_none(raster_kind, tmp_path):
    xyz, _ = generate_house_scene(60_000, 200)
    x, y, _ = (xyz - ORIGIN).T
    is_surveyed = ~((x > 120) & (y > 120)) & (np.hypot(x - 50, y - 50) > 30)
    values, _ = create_raster(raster_kind, write_las(tmp_path / "in.laz", xyz[is_surveyed]))
    assert values.mask[123:, 123:].all()
    assert not values.mask[1:119, 1:199].any() and not values.mask[1:199, 1:119].any()
    assert values[50, 50] == pytest.approx(0, abs=0.05)


@pytest.mark.parametrize("offset", [-ORIGIN, (300, 0, 0), (-4000, 9000, 50)])
def test_outliers_do_not_extend_the_raster(raster_kind, offset, tmp_path):
    xyz, _ = generate_house_scene()
    source = write_las(tmp_path / "in.laz", np.vstack([xyz, xyz[:3] + offset]))
    values, _ = create_raster(raster_kind, source, listener=(log := RecordingListener()))
    assert max(values.shape) <= 42 and "isolated points" in log


def test_two_separate_sites_are_both_kept(tmp_path):
    xyz, _ = generate_house_scene()
    values, _ = create_raster("dtm", write_las(tmp_path / "in.laz", np.vstack([xyz, xyz + np.array([1500, 0, 0])])))
    assert values.mask[20, [20, 700, 1520]].tolist() == [False, True, False]


def test_the_dtm_ends_where_no_ground_was_sought(tmp_path):
    values, _ = create_raster(
        "dtm",
        write_las(tmp_path / "in.laz", generate_house_scene()[0]),
        area=create_feature_collection(create_box_feature(-1, -1, 10, 50)),
    )
    assert values.shape[1] <= 12


def test_withheld_points_are_excluded_from_the_canopy(tmp_path):
    xyz, _ = generate_house_scene()
    xyz[0, 2] = 80
    assert create_raster("canopy", write_las(tmp_path / "in.laz", xyz, withheld=xyz[:, 2] > 50))[0].max() < 6.2


@pytest.mark.parametrize("cell", [0.3, 1, 100])
def test_tiled_raster_matches_untiled(raster_kind, cell, sample_path, tmp_path, monkeypatch):
    (tmp_path / "in.laz").write_bytes(sample_path.read_bytes())
    split_into_tiles(sample_path, tmp_path / "tiles", 3)
    expected, _ = create_raster(raster_kind, tmp_path / "in.laz", **{f"{raster_kind}_cell": cell})
    monkeypatch.setattr("semseg_plugin.engine.pipeline.terrain_stage.MAX_BATCH_POINTS", 1)
    values, _ = create_raster(raster_kind, tmp_path / "tiles", **{f"{raster_kind}_cell": cell})
    np.testing.assert_array_equal(values.data, expected.data)
    assert values.count() > 0.95 * values.size


def test_windows_join_without_a_seam(tmp_path):
    """A lake lies across the corner of four 1024 m windows."""
    xy = np.random.default_rng(0).uniform(-100, 100, (40_000, 2))
    xy = xy[np.hypot(*xy.T) > 50]
    xyz = np.column_stack([xy + 1024 * 500, 0.05 * xy[:, 0]])
    values, _ = create_raster("dtm", write_las(tmp_path / "in.laz", xyz, classification=2))
    assert not values.mask[2:-2, 2:-2].any()
    assert max(np.abs(np.diff(values, axis=axis)).max() for axis in (0, 1)) < 0.2


@pytest.mark.parametrize(("crs", "expected"), [(None, "metre"), (2263, "US survey foot"), ("EPSG:2263+5703", "metre")])
def test_the_vertical_unit_is_stated(raster_kind, crs, expected, tmp_path):
    assert create_raster(raster_kind, write_las(tmp_path / "in.laz", generate_house_scene()[0], crs=crs))[1] == expected


@pytest.mark.parametrize("missing_bytes", [1, 2000, 100_000])
def test_a_truncated_raster_never_replaces_the_earlier_one(missing_bytes, tmp_path):
    pytest.importorskip("resource")
    source, raster = write_las(tmp_path / "in.laz", generate_house_scene()[0]), tmp_path / "dtm.tif"
    api.classify_ground(source, tmp_path / "out.laz", dtm=raster, dtm_cell=0.1)
    expected = raster.read_bytes()
    script = f"""
import resource, sys
from semseg_plugin.cli import main
resource.setrlimit(resource.RLIMIT_FSIZE, ({len(expected) - missing_bytes},) * 2)
sys.exit(main(sys.argv[1:]))"""
    arguments = ["classify-ground", source, tmp_path / "out.laz", "--dtm", raster, "--dtm-cell", "0.1"]
    process = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=False)
    assert process.returncode == 1 and "disk space" in process.stderr and "Traceback" not in process.stderr
    assert raster.read_bytes() == expected
