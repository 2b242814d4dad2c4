"""Buildings with recessed windows, interiors seen through them, roofs, and the parts that project from facades."""

from __future__ import annotations

import math

from .scene import BUILDING, CYLINDER, LocalFrame, Material, Shape

_WALL = Material(BUILDING)
_FOUNDATION_DEPTH = 6.0  # metres, so that no wall ends above sloping ground


def add_building(frame: LocalFrame, width: float, depth: float, storey_count: int) -> None:
    """Add a building whose front is centred on the origin and faces the negative y axis."""
    rng = frame.scene.rng
    storey_height = rng.uniform(2.7, 4.5 if storey_count > 2 else 3.4)
    height, centre = storey_count * storey_height + 0.6, frame.move_by(0, depth / 2)
    if rng.sample_bernoulli(0.15):  # the upper storeys overhang the pavement
        overhang = rng.uniform(0.8, 3)
        _add_walls(frame.move_by(0, depth / 2 - overhang, storey_height), width, depth, storey_count, storey_height, 0)
        if rng.sample_bernoulli(0.5):
            _add_columns(frame.move_by(0, 0.3 - overhang), width, storey_height)
        _add_walls(centre, width, depth, 1, storey_height, _FOUNDATION_DEPTH)
        centre, height = centre.move_by(0, -overhang), height + storey_height
    else:
        _add_walls(centre, width, depth, storey_count, storey_height, _FOUNDATION_DEPTH)
    eaves = rng.uniform(0, 1.4)
    centre.add_solid((0, 0, height - 0.1), (width + eaves, depth + eaves, rng.uniform(0.15, 0.6)), _WALL)
    if rng.sample_bernoulli(0.8 if storey_count < 4 else 0.25):
        shape, rise = Shape(*rng.choice(((0, 1), (1, 0), (0.6, 1), (0.3, 0.3)))), rng.uniform(1.5, 5.5)
        centre.add_solid((0, 0, height), (width + eaves, depth + eaves, rise), _WALL, shape)
        for _ in range(rng.randint(0, 3)):  # chimneys and dormers
            base = rng.uniform(-0.4, 0.4) * width, rng.uniform(-0.35, 0.2) * depth, height
            centre.add_solid(base, (rng.uniform(0.5, 2), rng.uniform(0.5, 2), rise * rng.uniform(0.6, 1.3)), _WALL)
    _add_projections(frame, width, storey_count, storey_height)


def _add_walls(
    centre: LocalFrame, width: float, depth: float, storey_count: int, storey_height: float, foundation: float
) -> None:
    rng = centre.scene.rng
    height, bay, thickness = storey_count * storey_height + 0.6, rng.uniform(1.8, 5), rng.uniform(0.12, 0.5)
    pier_fraction, band_fraction, relief = (
        rng.uniform(0.12, 0.75),
        rng.uniform(0.25, 0.65),
        rng.choice((0, 0, 0.2, 0.7)),
    )
    glass = Material(BUILDING, rng.choice((0.1, 0.4, 0.8, 1)), absorption=rng.choice((0, 0.3, 0.7, 0.97)))
    centre.add_solid((0, 0, 0), (width - 2 * thickness, depth - 2 * thickness, height), glass)
    room_depth = rng.uniform(2, 9)
    centre.add_solid((0, 0, 0), (max(width - room_depth, 1), max(depth - room_depth, 1), height), _WALL)
    centre.add_solid((0, 0, -foundation), (width, depth, foundation + rng.uniform(0.2, 1.2)), _WALL)
    for storey in range(1, storey_count + 1):
        centre.add_solid((0, 0, storey * storey_height), (width - 0.1, depth - 0.1, 0.3), _WALL)
    for side in range(4):
        length, distance = (depth, width / 2) if side % 2 else (width, depth / 2)
        wall = centre.move_by(0, 0, 0, side * math.pi / 2).move_by(0, thickness / 2 - distance)
        if rng.sample_bernoulli(0.3 if side else 0.06):
            wall.add_solid((0, 0, 0), (length, thickness, height), _WALL)
            continue
        for storey in range(1, storey_count + 1):
            z = (storey - 0.4 * band_fraction) * storey_height
            wall.add_solid((0, 0, z), (length, thickness, min(band_fraction * storey_height, height - z)), _WALL)
        bay_count, pier_width = max(round(length / bay), 1), bay * pier_fraction
        for index in range(bay_count + 1):
            x = (index / bay_count - 0.5) * (length - pier_width)
            wall.add_solid((x, 0, 0), (pier_width, thickness + relief, height), _WALL)
            wall.add_solid((x * (1 - 1 / bay_count), thickness / 2, 0), (0.08, 0.1, height), _WALL)


def _add_columns(frame: LocalFrame, width: float, height: float) -> None:
    rng = frame.scene.rng
    count, diameter = max(round(width / rng.uniform(2, 4.5)), 1), height * rng.uniform(0.05, 0.14)
    shape = rng.choice((CYLINDER, Shape()))
    for index in range(count + 1):
        base = (index / count - 0.5) * (width - diameter), 0, -1
        frame.add_solid(base, (diameter, diameter, height + 1), _WALL, shape)


def _add_projections(frame: LocalFrame, width: float, storey_count: int, storey_height: float) -> None:
    rng, height = frame.scene.rng, storey_count * storey_height
    for _ in range(rng.choice((0, 0, int(0.3 * width * height)))):  # ornament and rough masonry
        size = rng.uniform(0.2, 1.5), rng.uniform(0.1, 0.6), rng.uniform(0.15, 1.2)
        frame.add_solid((rng.uniform(-0.5, 0.5) * width, 0, rng.uniform(0, height)), size, _WALL)
    for _ in range(rng.randint(0, 4)):
        part_width, depth, kind = min(rng.uniform(2, 8), width), rng.uniform(0.7, 2.2), rng.randrange(6)
        part = frame.move_by(rng.uniform(-0.5, 0.5) * (width - part_width), -depth / 2)
        if kind == 0:  # balconies
            railing = Material(BUILDING, rng.uniform(0.2, 1))
            for storey in range(1, storey_count):
                part.add_solid((0, 0, storey * storey_height), (part_width, depth, 0.2), _WALL)
                part.add_solid((0, 0, storey * storey_height), (part_width, depth, 1.1), railing)
        elif kind == 1:  # a porch or a portico
            porch_height = storey_height * rng.randint(1, min(storey_count, 3))
            part.add_solid((0, 0, porch_height), (part_width + 0.4, depth + 0.4, 0.5), _WALL, Shape(0.1, 0.4))
            _add_columns(part.move_by(0, 0.2 - depth / 2), part_width, porch_height)
        elif kind == 2:  # an awning
            part.add_solid((0, depth / 2, rng.uniform(2.2, 3.2)), (part_width, 2 * depth, 0.8), _WALL, Shape(0, 1))
        elif kind == 3:  # a bay or a turret
            size = part_width, 2 * depth, 3 + height * rng.uniform(0.4, 1.25)
            part.add_solid((0, depth / 2, -3), size, _WALL, Shape(quadric_z=0, radius=rng.uniform(1, 1.4)))
        elif kind == 4:  # cornices
            for storey in range(1, storey_count + 1, rng.randint(1, 3)):
                frame.add_solid((0, 0, storey * storey_height), (width + 0.3, 0.4 * depth, 0.3), _WALL)
        else:  # a downpipe and wall-mounted boxes
            part.add_rod((0, depth / 2 - 0.12, 0), (0, depth / 2 - 0.12, height), 0.06, _WALL)
            for _ in range(3):
                frame.add_solid((rng.uniform(-0.5, 0.5) * width, 0, rng.uniform(2, height)), (0.8, depth, 0.6), _WALL)
