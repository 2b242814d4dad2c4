"""Ground, noise and heights, on terrain that is independent of the ground filter's training scenes."""

import laspy
import numpy as np
import pytest
import rasterio

from semseg_plugin import api
from tests.clouds import ORIGIN, RecordingListener, generate_house_scene, read_classes, write_las

FOOT = 1200 / 3937


def generate_terrain_points(size, density, relief=lambda x, y: 0 * x):
    """(n, 3) points of bare earth, from the origin."""
    rng = np.random.default_rng(0)
    xy = rng.uniform(0, size, (int(size * size * density), 2))
    return np.column_stack([xy, relief(*xy.T) + rng.normal(0, 0.02, len(xy))])


def compute_ground_mask(directory, xyz, **options):
    api.classify_ground(write_las(directory / "in.las", xyz + ORIGIN), directory / "out.las", **options)
    return read_classes(directory / "out.las") == 2


@pytest.mark.parametrize("method", ["auto", "smrf", "csf", "ptd"])
def test_each_method_classifies_ground(method, sample_path, unclassified_path, tmp_path):
    if method == "csf":
        pytest.importorskip("CSF")
    api.classify_ground(unclassified_path, tmp_path / "out.laz", method=method)
    expected, is_ground = read_classes(sample_path), read_classes(tmp_path / "out.laz") == 2
    assert is_ground[expected == 2].mean() > 0.93
    assert is_ground[expected == 5].mean() < 0.01
    assert set(read_classes(tmp_path / "out.laz")) == {1, 2}


@pytest.mark.parametrize("width", [60, 300])
def test_a_wide_flat_roof_is_not_ground(width, tmp_path):
    xyz = generate_terrain_points(width + 100, 1.5)
    is_roof = (np.abs(xyz[:, :2] - width / 2 - 50) < width / 2).all(axis=1)
    xyz[is_roof, 2] += 7
    is_ground = compute_ground_mask(tmp_path, xyz)
    assert is_ground[is_roof].mean() < 0.002 and is_ground[~is_roof].mean() > 0.99


@pytest.mark.parametrize(
    "relief",
    [
        lambda x, y: 0 * x,
        lambda x, y: -0.7 * np.abs(x + 0.3 * y - 80),
        lambda x, y: 12 * np.clip((x + 8 * np.sin(y / 20) - 60) / 2, 0, 1),
        lambda x, y: 25 * np.clip((y - 50) / 5, 0, 1),
        lambda x, y: np.clip(7 - np.abs(x - 0.2 * y - 50) / 1.5, 0, 4),
    ],
    ids=["flat", "ridge", "cliff", "quarry face", "embankment"],
)
def test_bare_earth_is_classified_as_ground(relief, tmp_path):
    xyz = generate_terrain_points(120, 3, relief)
    x, y, _ = xyz.T
    is_moderate_slope = np.abs(relief(x + 0.1, y + 0.1) - relief(x - 0.1, y - 0.1)) < 0.4
    assert compute_ground_mask(tmp_path, xyz)[is_moderate_slope].mean() > 0.98


@pytest.mark.parametrize("density", [0.5, 4])
def test_ground_is_classified_despite_sensor_noise(density, tmp_path):
    xyz = generate_terrain_points(160, density, lambda x, y: 0.02 * x)
    is_roof = (np.abs(xyz[:, :2] - 80) < 15).all(axis=1)
    xyz[:, 2] += 6 * is_roof + np.random.default_rng(1).normal(0, 0.15, len(xyz))
    is_ground = compute_ground_mask(tmp_path, xyz)
    assert is_ground[~is_roof].mean() > 0.9 and is_ground[is_roof].mean() < 0.01


@pytest.mark.parametrize("height", [30, 110])
def test_the_roof_of_a_tower_is_not_ground(classify_tool, height, tmp_path):
    xyz = generate_terrain_points(120, 8)
    is_roof = (np.abs(xyz[:, :2] - 60) < 25).all(axis=1)
    xyz[is_roof, 2] += height
    classify_tool(
        write_las(tmp_path / "in.las", xyz + ORIGIN, return_number=1, number_of_returns=1), tmp_path / "out.las"
    )
    assert (read_classes(tmp_path / "out.las")[is_roof] == 2).mean() < 0.002


def test_bridge_over_data_gap_is_not_ground(tmp_path):
    xyz = generate_terrain_points(140, 4, lambda x, y: np.clip(np.abs(x - 70) - 16, 0, 6))
    is_deck = (np.abs(xyz[:, 1] - 70) < 5) & (np.abs(xyz[:, 0] - 70) < 22)
    xyz[is_deck, 2] = 6
    has_return = is_deck | (np.abs(xyz[:, 0] - 70) > 10)
    xyz, is_deck = xyz[has_return], is_deck[has_return]
    is_ground = compute_ground_mask(tmp_path, xyz)
    assert is_ground[is_deck & (np.abs(xyz[:, 0] - 70) < 16)].mean() < 0.05 and is_ground[~is_deck].mean() > 0.98


@pytest.mark.parametrize("density", [2, 20])
@pytest.mark.parametrize("noise_fraction", [0.001, 0.01, 0.03])
def test_low_noise_does_not_lower_terrain(density, noise_fraction, tmp_path):
    xyz = generate_terrain_points(120, density, lambda x, y: 0.05 * x)
    count = int(noise_fraction * len(xyz))
    xyz[:count, 2] -= np.linspace(2, 100, count)
    is_ground = compute_ground_mask(tmp_path, xyz)
    assert is_ground[:count].mean() < 0.005 and is_ground[count:].mean() > 0.99


def test_too_few_points_and_unused_setting_log_warnings(tmp_path):
    compute_ground_mask(tmp_path, generate_terrain_points(5, 0.4), window=30, listener=(log := RecordingListener()))
    assert "too few points" in log and "no effect on the method auto" in log


def test_dtm_uses_crs_units(tmp_path):
    xyz = generate_terrain_points(60, 4, lambda x, y: 100 + 0.2 * x - 0.1 * y)
    source = write_las(tmp_path / "in.laz", (xyz + ORIGIN) / FOOT, crs="EPSG:2263")
    api.classify_ground(source, tmp_path / "out.laz", dtm=tmp_path / "dtm.tif", dtm_cell=2)
    with rasterio.open(tmp_path / "dtm.tif") as raster:
        assert raster.crs.to_epsg() == 2263 and raster.res[0] == pytest.approx(2 / FOOT)
        ((elevation,),) = raster.sample([tuple((ORIGIN[:2] + np.array([21, 41])) / FOOT)])
    assert elevation * FOOT == pytest.approx(100.1, abs=0.05)


@pytest.mark.parametrize("keep_ground", [False, True])
def test_heights_canopy_and_bands(keep_ground, tmp_path):
    xyz, is_roof = generate_house_scene(8000)
    xyz[np.flatnonzero(~is_roof)[:3], 2] = 0.3, 1.2, 9
    labels = np.where(is_roof, 6, 2)
    labels[np.flatnonzero(~is_roof)[:3]] = 5
    source, output = write_las(tmp_path / "in.laz", xyz, classification=labels), tmp_path / "out.laz"
    api.height_above_ground(source, output, keep_ground=keep_ground, vegetation="3-5", canopy=tmp_path / "chm.tif")
    np.testing.assert_allclose(laspy.read(output).HeightAboveGround, xyz[:, 2], atol=0.08)
    assert read_classes(output)[labels == 5].tolist() == [3, 4, 5]
    assert (read_classes(output) == labels)[labels != 5].all()
    with rasterio.open(tmp_path / "chm.tif") as raster:
        assert next(raster.sample([tuple(ORIGIN[:2] + 20.5)]))[0] == pytest.approx(6, abs=0.1)


def test_normalising_replaces_z(tmp_path):
    source = write_las(tmp_path / "in.laz", generate_terrain_points(40, 4, lambda x, y: 300 + 0.3 * x) + ORIGIN)
    api.height_above_ground(source, tmp_path / "out.laz", normalise=True)
    assert np.percentile(np.abs(laspy.read(tmp_path / "out.laz").z), 95) < 0.08


def test_keep_ground_without_ground_points_is_rejected(tmp_path):
    with pytest.raises(api.SemsegError, match="ground"):
        api.height_above_ground(
            write_las(tmp_path / "in.laz", generate_house_scene()[0]), tmp_path / "out.laz", keep_ground=True
        )
    assert not (tmp_path / "out.laz").exists()


def test_noise_is_classified_but_not_wires_or_canopy(sample_path, unclassified_path, tmp_path):
    api.classify_noise(unclassified_path, tmp_path / "out.laz")
    expected, actual = read_classes(sample_path), read_classes(tmp_path / "out.laz")
    is_noise = np.isin(expected, (7, 18))
    assert is_noise.any() and (actual[is_noise] == expected[is_noise]).all()
    assert (actual[expected == 14] == 1).all() and (actual[~is_noise] != 1).mean() < 0.0005


def test_high_noise_cluster_uses_scheme_code(tmp_path):
    xyz = generate_terrain_points(50, 5)
    xyz[:6] = np.random.default_rng(0).normal([25, 25, 40], 0.5, (6, 3))
    source = write_las(tmp_path / "in.laz", xyz + ORIGIN, classification=1)
    api.classify_noise(source, tmp_path / "out.laz", scheme="lidar-hd")
    assert read_classes(tmp_path / "out.laz").tolist() == [65] * 6 + [1] * (len(xyz) - 6)
