"""Poles, wires, fences, pedestrians and other street furniture."""

from __future__ import annotations

import itertools
import math

from .scene import CYLINDER, ELLIPSOID, FENCE, OTHER, POLE, WIRE, LocalFrame, Material, Shape, StreetScene, Vector

_POLE, _OTHER = Material(POLE), Material(OTHER)


def add_wire(scene: StreetScene, start: Vector, end: Vector, sag: float, thickness: float = 1.0) -> None:
    """Add a parabola that hangs `sag` times its length below the chord."""
    length = math.dist(start, end)
    count, vertices = math.ceil(length / 3) + 1, []
    for t in (index / count for index in range(count + 1)):
        x, y, z = (a + t * (b - a) for a, b in zip(start, end, strict=True))
        vertices.append((x, y, z - 4 * sag * length * t * (1 - t)))
    for first, second in itertools.pairwise(vertices):
        scene.add_rod(first, second, scene.wire_radius * thickness, Material(WIRE))


def add_utility_line(scene: StreetScene, y: float) -> None:
    """Add poles along the road at `y`, with wires between them, across the road and to the buildings."""
    rng = scene.rng
    height, spacing, radius = rng.uniform(7, 13), rng.uniform(18, 42), rng.uniform(0.09, 0.19)
    arms = [(height - 0.3 - 1.1 * level, rng.uniform(0.5, 1.4)) for level in range(rng.randint(0, 2))]
    attachments = [(side * width, z + 0.2, 0.8) for z, width in arms for side in (-1, rng.uniform(-0.5, 0.5), 1)]
    attachments += [(radius, rng.uniform(4.8, height - 1), rng.uniform(0.8, 2)) for _ in range(rng.randint(1, 5))]
    x, frames = -scene.half_size - rng.uniform(0, spacing), []
    while x < scene.half_size + spacing:
        frames.append(frame := scene.create_frame(x, y + rng.gauss(0, 0.15), rng.gauss(0, 0.1)))
        top = rng.gauss(0, 0.15), rng.gauss(0, 0.15), height
        frame.add_rod((0, 0, -0.5), top, radius, _POLE)
        for z, width in arms:
            frame.add_solid((top[0], top[1], z), (0.1, 2 * width + 0.2, 0.12), _POLE)
        if rng.sample_bernoulli(0.25):
            frame.add_solid((0.4, 0, height - 3), (0.55, 0.55, 1), _POLE, CYLINDER)
        if rng.sample_bernoulli(0.4):
            _add_lamp_arm(frame.move_by(0, 0, 0, math.pi * (y < 0)), height * rng.uniform(0.65, 0.85))
        for _ in range(rng.randint(0, 3)):
            end_x, end_y = x + rng.gauss(0, 9), rng.sample_sign() * (abs(y) + rng.uniform(3, 14))
            end = end_x, end_y, scene.get_elevation(end_x, end_y) + rng.uniform(4.5, 9)
            add_wire(scene, frame.to_scene(0, 0, rng.uniform(6, height)), end, rng.uniform(0.005, 0.03))
        x += spacing * rng.uniform(0.8, 1.2)
    for first, second in itertools.pairwise(frames):
        sag = rng.uniform(0.004, 0.025)
        for offset, z, thickness in attachments:
            ends = first.to_scene(0, offset, z), second.to_scene(0, offset, z)
            add_wire(scene, *ends, sag * rng.uniform(0.7, 1.3), thickness)


def add_pole(frame: LocalFrame, kind: str) -> None:
    """Add a "lamp", "lantern", "signal", "sign" or "post". The road is towards the negative y axis."""
    rng = frame.scene.rng
    height_range, radius_range = {
        "lamp": ((6, 12), (0.06, 0.14)),
        "lantern": ((3, 5.5), (0.045, 0.11)),
        "signal": ((3.2, 7.5), (0.06, 0.16)),
        "sign": ((2, 3.8), (0.025, 0.055)),
        "post": ((0.9, 1.6), (0.03, 0.09)),
    }[kind]
    height, radius = rng.uniform(*height_range), rng.uniform(*radius_range)
    frame.add_rod((0, 0, -0.3), (rng.gauss(0, 0.004 * height), rng.gauss(0, 0.004 * height), height), radius, _POLE)
    if kind in ("lamp", "lantern", "signal") and rng.sample_bernoulli(0.5):
        frame.add_solid((0, 0, 0), (3.5 * radius, 3.5 * radius, rng.uniform(0.3, 1.2)), _POLE, CYLINDER)
    if kind == "lamp":
        for side in range(rng.choice((1, 1, 1, 2))):
            _add_lamp_arm(frame.move_by(0, 0, 0, side * math.pi), height - 0.2)
    elif kind == "lantern":
        size = rng.uniform(0.3, 0.6)
        frame.add_solid((0, 0, height - 0.1), (size, size, size * rng.uniform(0.6, 1.8)), _POLE, ELLIPSOID)
    elif kind == "signal":
        arm_length = rng.uniform(3, 8) if height > 5.3 else 0.3
        frame.add_rod((0, 0, height - 0.6), (0, -arm_length, height), 0.7 * radius, _POLE)
        for fraction in (1, rng.uniform(0, 0.7)):
            frame.add_solid((0.1, -arm_length * fraction, height - 1), (0.35, 0.35, 1.05), _POLE)
    if kind == "sign" or (kind != "post" and rng.sample_bernoulli(0.3)):
        plate, width = frame.move_by(0, 0, 0, rng.choice((0, rng.uniform(0, 3)))), rng.uniform(0.3, 0.8)
        plate.add_solid((radius, 0, min(height - 0.6, rng.uniform(2, 4))), (0.04, width, rng.uniform(0.4, 0.8)), _POLE)


def _add_lamp_arm(frame: LocalFrame, z: float) -> None:
    rng = frame.scene.rng
    length, rise = rng.uniform(0.5, 3), rng.uniform(0, 1)
    frame.add_rod((0, 0, z), (0, -0.5 * length, z + 0.8 * rise), 0.04, _POLE)
    frame.add_rod((0, -0.5 * length, z + 0.8 * rise), (0, -length, z + rise), 0.04, _POLE)
    frame.add_solid((0, -length - 0.2, z + rise - 0.12), (0.35, 0.8, 0.22), _POLE, ELLIPSOID)


def add_fence(frame: LocalFrame, length: float) -> None:
    """Add a mesh, picket, board or rail fence, or a garden wall, along the x axis and centred on the origin."""
    rng = frame.scene.rng
    kind, height = rng.choice(("mesh", "picket", "board", "rail", "wall")), rng.uniform(0.8, 2.1)
    count, solid, post_width = math.ceil(length / rng.uniform(1.8, 3)), Material(FENCE), rng.uniform(0.05, 0.13)
    opacity = {"mesh": rng.uniform(0.1, 0.5), "picket": rng.uniform(0.3, 0.7), "rail": 0}.get(kind, 1)
    span, thickness = length / count, rng.uniform(0.2, 0.4) if kind == "wall" else 0.03
    for index in range(count):
        x, y, _ = frame.to_scene((index + 0.5) * span - length / 2, 0, 0)
        panel = frame.scene.create_frame(x, y, frame.yaw).follow_ground(span)
        panel.add_solid((0, 0, -0.1), (span, thickness, height), Material(FENCE, opacity))
        panel.add_solid((span / 2, 0, -0.2), (post_width, post_width + thickness, height + 0.2), solid)
        for z in (0.5 * height, height - 0.15):
            panel.add_solid((0, 0, z), (span, 0.05, 0.06), solid)


def add_pedestrian(frame: LocalFrame) -> None:
    rng = frame.scene.rng
    height, stride = rng.uniform(1.5, 1.9), rng.uniform(0, 0.3)
    for side in (-1, 1):
        frame.add_rod((side * stride, side * 0.1, 0), (0, side * 0.09, 0.52 * height), 0.075, _OTHER)
        frame.add_rod((-side * stride, side * 0.27, 0.45 * height), (0, side * 0.2, 0.8 * height), 0.045, _OTHER)
    frame.add_solid((0, 0, 0.47 * height), (0.28, 0.44, 0.39 * height), _OTHER, Shape(radius=1.2))
    frame.add_solid((0, 0, 0.86 * height), (0.2, 0.18, 0.14 * height), _OTHER, ELLIPSOID)


def add_clutter(frame: LocalFrame) -> None:
    """Add a bench, or a bin or cabinet."""
    rng = frame.scene.rng
    if rng.sample_bernoulli(0.3):
        frame.add_solid((0, 0, 0.4), (1.7, 0.5, 0.06), _OTHER)
        frame.add_solid((0, 0.25, 0.55), (1.7, 0.05, 0.35), _OTHER)
        for x in (-0.7, 0.7):
            frame.add_solid((x, 0, 0), (0.06, 0.5, 0.4), _OTHER)
    else:
        size = rng.uniform(0.4, 1), rng.uniform(0.4, 0.7), rng.uniform(0.7, 1.4)
        frame.add_solid((0, 0, -0.05), size, _OTHER, rng.choice((CYLINDER, Shape())))
