"""The noise filter on generated arrays, with the true terrain."""

import numpy as np
import pytest

from semseg_plugin.engine.geometry.grid import Grid
from semseg_plugin.engine.geometry.point_cloud import PointCloud
from semseg_plugin.engine.geometry.terrain_model import TerrainModel
from semseg_plugin.engine.terrain.noise import NoiseFilter
from semseg_plugin.engine.terrain.noise.clouds import count_equal_pairs
from semseg_plugin.engine.terrain.noise.structures import compute_thickness

SIZE = 72
CENTRE = SIZE / 2


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def create_terrain(points, compute_elevation):
    grid = Grid.from_points(points, 1.0)
    rows, columns = np.indices(grid.shape) + 0.5
    return TerrainModel(grid, compute_elevation(columns + grid.column, rows + grid.row)[None].astype(np.float32))


def find_noise(xyz, slope=0.0, core_count=None, **settings):
    """Return the low and high noise masks, on the terrain z = slope * x."""
    points = PointCloud.from_xyz(xyz)
    terrain = create_terrain(points, lambda x, y: slope * x)
    return NoiseFilter(**settings).find_noise(points, core_count or len(points), terrain)


def add_slope(xyz, slope):
    return xyz + np.outer(slope * xyz[:, 0], [0, 0, 1])


def generate_ground(rng, density, size=SIZE):
    count = int(density * size**2)
    return np.column_stack([rng.uniform(0, size, (count, 2)), rng.normal(0, 0.03, count)])


def generate_crown(rng, density, centre, radius, is_filled=False):
    """Return points under the top of an ellipsoid, or throughout it if `is_filled`."""
    count = int(density * np.pi * radius**2)
    directions = rng.normal(size=(count, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    if is_filled:
        return centre + directions * rng.random((count, 1)) ** (1 / 3) * radius * [1, 1, 0.7]
    directions[:, 2] = 0.7 * np.abs(directions[:, 2]) - rng.exponential(1.5 / radius, count)
    return centre + directions * radius


def generate_host(rng, density, size=SIZE):
    """Return ground with a tree of up to 20 m per 600 m²."""
    centres = rng.uniform([6, 6, 8], [size - 6, size - 6, 16], (size**2 // 600, 3))
    return np.vstack([generate_ground(rng, density, size), *(generate_crown(rng, density, c, 5) for c in centres)])


def generate_line(rng, start, end, points_per_metre, deviation=0.03):
    start, end = np.array(start), np.array(end)
    count = int(points_per_metre * np.linalg.norm(end - start))
    return start + rng.random((count, 1)) * (end - start) + rng.normal(0, deviation, (count, 3))


def generate_slab(rng, density, corner, width, length, pitch=0.0):
    xyz = rng.uniform(0, [width, length, 0.1], (int(density * width * length), 3))
    return add_slope(xyz, pitch) + corner


def generate_wires(rng, density, height):
    rate = 0.7 * np.sqrt(density)
    positions = [(CENTRE + y, height + z) for y in (-9, -4, 4, 9) for z in (0, 7)]
    return np.vstack([generate_line(rng, (0, y, z), (SIZE, y + 3, z + 4), rate) for y, z in positions])


def generate_crane(rng, density, height):
    """Return a lattice jib and a mast that few pulses hit."""
    rate = np.sqrt(density)
    chords = [
        generate_line(rng, (8, 30 + y, height + z), (66, 42 + y, height + z), rate) for y, z in ((0, 0), (2, 0), (1, 2))
    ]
    braces = generate_line(rng, (8, 31, height + 1), (66, 43, height + 1), 0.3 * density, 0.5)
    return np.vstack([*chords, braces, generate_line(rng, (20, 33, 0), (20, 33, height), rate, 0.6)])


def generate_turbine(rng, density, height):
    """Return a nacelle and three blades, with no points on the tower."""
    hub = np.array([CENTRE, CENTRE, height])
    tips = [hub + 34 * np.array([0.8 * np.cos(a), 0.6 * np.cos(a), np.sin(a)]) for a in np.radians([20, 140, 260])]
    blades = [generate_line(rng, hub, tip, 1.5 * density, 0.4) for tip in tips]
    return np.vstack([*blades, generate_slab(rng, density, hub, 4, 10)])


OBJECTS = {
    "wires": lambda rng, density: generate_wires(rng, density, 45),
    "valley span": lambda rng, density: generate_wires(rng, density, 160),
    "crane": lambda rng, density: generate_crane(rng, density, 110),
    "turbine": lambda rng, density: generate_turbine(rng, density, 130),
    "flat roof": lambda rng, density: generate_slab(rng, density, (20, 20, 250), 30, 30),
    "pitched roof": lambda rng, density: generate_slab(rng, density, (20, 20, 120), 30, 30, pitch=0.8),
    "bridge deck": lambda rng, density: generate_slab(rng, density, (0, 25, 70), SIZE, 14, pitch=0.04),
    "emergent crown": lambda rng, density: generate_crown(rng, density, (CENTRE, CENTRE, 68), 15),
    "filled crown": lambda rng, density: generate_crown(rng, density, (CENTRE, CENTRE, 60), 12, is_filled=True),
}


def assert_separated(host, noise, slope=0.0, min_recall=0.95):
    noise = noise[((noise[:, :2] > 0) & (noise[:, :2] < SIZE)).all(axis=1)]
    is_low, is_high = find_noise(np.vstack([host, noise]), slope)
    assert is_high[len(host) :].mean() >= min_recall
    assert (is_low | is_high)[: len(host)].mean() <= 0.001


@pytest.mark.parametrize(("density", "slope"), [(1, 0), (4, 0.7)])
@pytest.mark.parametrize("fraction", [0.003, 0.03, 0.4])
@pytest.mark.parametrize("gate", [(35, 120), (12, 150), (150, 600)])
def test_solar_noise_is_found(rng, density, slope, fraction, gate):
    host = generate_host(rng, density)
    noise = rng.uniform([0, 0, gate[0]], [SIZE, SIZE, gate[1]], (int(fraction * len(host)), 3))
    min_recall = 0.95 if gate[0] > 20 else 0.9  # noise within `isolation` of the canopy is retained
    assert_separated(add_slope(host, slope), add_slope(noise, slope), slope, min_recall)


@pytest.mark.parametrize(("density", "slope"), [(1, 0), (5, 0.7)])
@pytest.mark.parametrize("count", [500, 5000])
@pytest.mark.parametrize(
    ("height", "deviations"), [(45, (9, 6, 3)), (70, (20, 20, 5)), (140, (4, 3, 2)), (2500, (15, 10, 8))]
)
def test_clouds_are_found(rng, density, slope, count, height, deviations):
    noise = rng.normal([CENTRE, CENTRE, height + slope * (CENTRE + 2 * deviations[0])], deviations, (count, 3))
    assert_separated(add_slope(generate_host(rng, density), slope), noise, slope)


@pytest.mark.parametrize(("host_density", "fog_density"), [(6, 0.2), (3, 1), (0.05, 4)])
@pytest.mark.parametrize(("height", "thickness", "slope"), [(38, 6, 0), (60, 20, 0), (50, 8, 0.5), (400, 5, 0)])
def test_fog_wider_than_the_tile_is_found(rng, host_density, fog_density, height, thickness, slope):
    fog = rng.uniform([0, 0, height], [SIZE, SIZE, height + thickness], (int(fog_density * SIZE**2), 3))
    assert_separated(add_slope(generate_host(rng, host_density), slope), add_slope(fog, slope), slope)


def test_a_cloud_inside_solar_noise_is_found(rng):
    solar_noise = rng.uniform([0, 0, 25], [SIZE, SIZE, 200], (4000, 3))
    cloud = rng.normal([CENTRE, CENTRE, 140], [9, 6, 3], (4000, 3))
    assert_separated(generate_host(rng, 4), np.vstack([solar_noise, cloud]))


@pytest.mark.parametrize("density", [1, 4, 15])
@pytest.mark.parametrize("name", OBJECTS)
def test_tall_objects_are_not_noise(rng, name, density):
    host = generate_host(rng, density)
    _, is_high = find_noise(np.vstack([host, OBJECTS[name](rng, density)]))
    assert is_high[len(host) :].mean() <= 0.01


@pytest.mark.parametrize("name", OBJECTS)
def test_tall_objects_inside_solar_noise_are_retained(rng, name):
    host, tall_object = generate_host(rng, 6), OBJECTS[name](rng, 6)
    noise = rng.uniform([0, 0, 25], [SIZE, SIZE, 280], (10_000, 3))
    _, is_high = find_noise(np.vstack([tall_object, host, noise]))
    assert is_high[: len(tall_object)].mean() <= 0.03
    assert is_high[-len(noise) :].mean() >= 0.93


@pytest.mark.parametrize("density", [0.1, 0.3, 1])
@pytest.mark.parametrize("top_height", [25, 45])
def test_sparse_canopy_is_not_noise(rng, density, top_height):
    centres = rng.uniform([0, 0, 0.6 * top_height], [200, 200, top_height - 4], (300, 3))
    xyz = np.vstack([generate_ground(rng, density / 2, 200), *(generate_crown(rng, density, c, 6) for c in centres)])
    assert find_noise(xyz)[1].mean() < 0.0002


@pytest.mark.parametrize("isolation", [2, 4, 12])
def test_isolation_is_the_gap_around_diffuse_noise(rng, isolation):
    host = np.vstack([generate_ground(rng, 5), generate_slab(rng, 5, (0, 0, 15), SIZE, SIZE)])
    noise = rng.uniform([0, 0, 15], [SIZE, SIZE, 100], (8000, 3))
    is_high = find_noise(np.vstack([host, noise]), isolation=isolation)[1][len(host) :]
    assert isolation <= noise[is_high, 2].min() - 15 <= isolation + 2


@pytest.mark.parametrize(("cluster", "expected_count"), [(10, 0), (50, 40)])
def test_cluster_limits_the_size_of_a_compact_group(rng, cluster, expected_count):
    xyz = np.vstack([generate_ground(rng, 3), rng.normal([CENTRE, CENTRE, 120], 0.5, (40, 3))])
    assert find_noise(xyz, cluster=cluster)[1].sum() == expected_count


@pytest.mark.parametrize("seed", range(3))
def test_result_is_independent_of_point_order_and_blocks(seed):
    rng = np.random.default_rng(seed)
    xyz = np.vstack(
        [
            generate_host(rng, 1.5, 160),
            rng.uniform([0, 0, -10], [100, 160, 110], (int(rng.uniform(300, 6000)), 3)),
            rng.normal([95, 80, rng.uniform(40, 150)], [20, 20, 4], (3000, 3)).clip(0, 159.9),
            generate_wires(rng, 2, 40),
        ]
    ).round(1)  # rounding creates ties between neighbour distances
    expected = np.array(find_noise(xyz))
    assert expected.any(axis=1).all()
    order = rng.permutation(len(xyz))
    assert (np.array(find_noise(xyz[order])) == expected[:, order]).all()
    for corner in rng.uniform(30, 90, (3, 2)):
        distances = (np.abs(xyz[:, :2] - corner - 20) - 20).max(axis=1)
        core = np.flatnonzero(distances <= 0)
        margin = np.flatnonzero((distances > 0) & (distances <= NoiseFilter().margin))
        assert (np.array(find_noise(xyz[np.append(core, margin)], core_count=len(core))) == expected[:, core]).all()


@pytest.mark.parametrize("slope", [0, 0.6])
@pytest.mark.parametrize("depth", [0.3, 1.0])
def test_depth_is_exact_under_a_dense_thin_surface(rng, slope, depth):
    xyz, depths = generate_ground(rng, 80, 20), rng.uniform(0.4, 2, 300)
    xyz[:300, 2] = -depths
    is_low, _ = find_noise(add_slope(xyz, slope), slope, depth=depth)
    assert (is_low[:300] == (depths > depth)).all() and not is_low[300:].any()


@pytest.mark.parametrize("undercut", [0, 2.5])
def test_a_cliff_face_is_not_low_noise(rng, undercut):
    ground = generate_ground(rng, 15, 40)
    ground[:, 2] += 15 * (ground[:, 0] > 20)
    face = rng.uniform([19.9, 0, 0], [20.1, 40, 15], (6000, 3))
    face[:, 0] += undercut * (1 - face[:, 2] / 15)
    points = PointCloud.from_xyz(np.vstack([[[21, 20, -3], [30, 20, 12]], ground, face]))
    is_low, _ = NoiseFilter().find_noise(points, len(points), create_terrain(points, lambda x, y: 15.0 * (x > 20)))
    assert np.flatnonzero(is_low).tolist() == [0, 1]


def test_points_without_terrain_are_not_noise(rng):
    points = PointCloud.from_xyz(rng.uniform(0, [SIZE, SIZE, 200], (5000, 3)))
    terrain = create_terrain(points, lambda x, y: np.full(x.shape, np.nan))
    assert not np.any(NoiseFilter().find_noise(points, len(points), terrain))


def test_kernels_match_numpy(rng):
    keys = rng.integers(0, 20, 100).astype(np.int32)
    assert count_equal_pairs(keys) == np.triu(keys[:, None] == keys, 1).sum()
    xyz = rng.normal(500, [3, 1, 0.2], (17, 3)).astype(np.float32)
    expected = np.trace(np.linalg.inv(np.cov(xyz.T, bias=True))) ** -0.5
    assert compute_thickness(xyz, np.arange(17)) == pytest.approx(expected, rel=1e-3)
