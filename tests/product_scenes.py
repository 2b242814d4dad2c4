"""Generated scenes with known buildings, trees and power lines, as (n, 3) coordinates and (n,) ASPRS classes."""

import numpy as np
import shapely
from shapely import affinity

ORIGIN = np.array([512_000.0, 5_120_000.0, 0.0])
"""A corner of four processing windows."""

FOOTPRINTS = {
    "rectangle": shapely.box(-8, -5, 8, 5),
    "l-shape": shapely.box(-10, -8, 10, 8) - shapely.box(0, 0, 10, 8),
    "courtyard": shapely.box(-15, -12, 15, 12) - shapely.box(-6, -5, 6, 5),
    "trapezoid": shapely.Polygon([(-12, -6), (12, -6), (4, 6), (-12, 6)]),
}


def place_footprint(name, x, y, degrees=0):
    return affinity.translate(affinity.rotate(FOOTPRINTS[name], degrees, origin=(0, 0)), x, y)


def generate_ground(bounds, density, seed=0):
    """Level ground at z = 100 m, on a jittered lattice."""
    rng, spacing = np.random.default_rng(seed), density**-0.5
    x, y = np.meshgrid(np.arange(bounds[0], bounds[2], spacing), np.arange(bounds[1], bounds[3], spacing))
    xy = np.column_stack([x.ravel(), y.ravel()]) + rng.uniform(0, spacing, (x.size, 2))
    return np.column_stack([xy, rng.normal(100, 0.02, x.size)]), np.full(x.size, 2, np.uint8)


def add_building(xyz, classes, footprint, eave_height=6.0, slope=0.0):
    """Raise the points in `footprint` to a hipped roof."""
    is_inside = shapely.contains_xy(footprint, xyz[:, 0], xyz[:, 1])
    distances = shapely.distance(footprint.boundary, shapely.points(xyz[is_inside, :2])) if slope else 0
    xyz[is_inside, 2] += eave_height + slope * distances
    classes[is_inside] = 6


def add_tree(xyz, classes, x, y, height, radius, exponent=1.0):
    """Raise 80% of the points under a crown to it. `exponent` is 1 for a cone and 2 for a paraboloid."""
    distances = np.hypot(xyz[:, 0] - x, xyz[:, 1] - y) / radius
    z = 100 + height * (1 - 0.5 * distances**exponent)
    is_hit = (distances < 1) & (z > xyz[:, 2]) & (np.random.default_rng(len(xyz)).random(len(xyz)) < 0.8)
    xyz[is_hit, 2], classes[is_hit] = z[is_hit], 5


def generate_wire(start, end, sag, spacing=0.5, noise=0.03, seed=0):
    """Points on the catenary between the 3D positions `start` and `end`; `sag` is exact for a level span."""
    rng, start, end = np.random.default_rng(seed), np.array(start, float), np.array(end, float)
    length = np.hypot(*(end - start)[:2])
    fractions = rng.random(round(length / spacing))
    constant = length**2 / (8 * sag) + sag / 6
    xyz = start + fractions[:, None] * (end - start)
    xyz[:, 2] += constant * (np.cosh((fractions - 0.5) * length / constant) - np.cosh(length / 2 / constant))
    return xyz + rng.normal(0, noise, xyz.shape)


def generate_tower(x, y, height, seed=0):
    """Points on the four legs of a tapering lattice tower."""
    rng = np.random.default_rng(seed)
    levels = rng.random(400)
    offsets = rng.choice([-1, 1], (400, 2)) * (0.1 * height * (1 - levels) + 0.3)[:, None]
    return np.column_stack([offsets + np.array([x, y]), 100 + height * levels])


def generate_product_scene():
    """Two buildings, three trees, and two wires in two spans with a tower between them, around (0, 0)."""
    xyz, classes = generate_ground((-62, -42, 62, 42), 8)
    add_building(xyz, classes, place_footprint("courtyard", 0, 0, 35), 9)
    add_building(xyz, classes, place_footprint("rectangle", -40, -25, 20), 5, slope=0.6)
    for tree in ((0, -30, 9, 3, 1), (-25, 33, 15, 5, 2), (30, 0, 22, 6, 2)):
        add_tree(xyz, classes, *tree)
    wires = [generate_wire((x, y, 120), (x + 60, y, 120), 2, 0.2, seed=x + y + 60) for x in (-60, 0) for y in (33, 37)]
    wire_xyz, tower_xyz = np.concatenate(wires), generate_tower(0, 35, 22)
    codes = np.repeat(np.uint8([14, 15]), [len(wire_xyz), len(tower_xyz)])
    return np.concatenate([xyz, wire_xyz, tower_xyz]), np.concatenate([classes, codes])


def read_layer(path, name):
    """Return the shapely geometries, and the columns by field name."""
    import pyogrio

    metadata, _, geometries, columns = pyogrio.raw.read(path, layer=name)
    return shapely.from_wkb(geometries), dict(zip(metadata["fields"], columns, strict=True))
