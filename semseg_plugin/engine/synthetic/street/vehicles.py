"""Cars, vans, pickups, lorries and buses."""

from __future__ import annotations

from .scene import VEHICLE, LocalFrame, Material, Shape

# Length, width and height in metres; then the cabin's length, offset and taper, as fractions.
_BODY_TYPES = (
    (4.6, 1.8, 1.45, 0.62, -0.05, 0.5),
    (4.0, 1.72, 1.5, 0.72, -0.12, 0.35),
    (4.7, 1.88, 1.75, 0.72, -0.13, 0.22),
    (5.2, 1.95, 2.1, 0.84, -0.08, 0.12),
    (5.4, 1.95, 1.85, 0.42, 0.06, 0.3),
    (7.5, 2.4, 3.2, 0.76, -0.12, 0.0),
    (11.5, 2.5, 3.1, 0.99, 0.0, 0.02),
)
_BODY_WEIGHTS = (36, 22, 22, 9, 6, 3, 2)


def add_vehicle(frame: LocalFrame, stretch: float = 1.0) -> float:
    """Add a vehicle along the x axis, and return its length. A moving one appears longer or shorter by `stretch`."""
    rng = frame.scene.rng
    length, width, height, cabin_fraction, cabin_offset, taper = rng.choices(_BODY_TYPES, _BODY_WEIGHTS)[0]
    length, width, height = (
        stretch * length * rng.gauss(1, 0.06),
        width * rng.gauss(1, 0.03),
        height * rng.gauss(1, 0.04),
    )
    frame, clearance, waist = frame.follow_ground(length), rng.uniform(0.16, 0.32), height * rng.uniform(0.54, 0.66)
    paint = Material(VEHICLE, absorption=rng.choice((0, 0, 0.1, 0.4, 0.7)))
    body_shape = Shape(rng.uniform(0, 0.08), rng.uniform(0, 0.08), rng.uniform(0.3, 0.8), rng.uniform(1.25, 1.45))
    frame.add_solid((0, 0, clearance), (length, width, waist - clearance), paint, body_shape)
    x, cabin_length, cabin_height = cabin_offset * length, cabin_fraction * length, height - waist
    glass = Material(VEHICLE, rng.uniform(0.1, 1) if taper else 1, absorption=rng.uniform(0, 0.9) if taper else 0)
    side_taper = min(taper, 0.22)
    frame.add_solid(
        (x, 0, waist), (cabin_length, 0.94 * width, cabin_height), glass, Shape(taper, side_taper, 0.4, 1.45)
    )
    roof_size = cabin_length * (1.04 - taper), width * (0.98 - side_taper), 0.12
    frame.add_solid((x, 0, height - 0.1), roof_size, paint, Shape(0.1, 0.1, 0.3, 1.4))
    for side in (-1, 1):
        for position in (-0.5, 0, 0.5):
            foot = x + position * cabin_length, side * 0.45 * width, waist
            frame.add_rod(foot, (x + position * roof_size[0], side * roof_size[1] / 2, height - 0.05), 0.05, paint)
        frame.add_solid((x + 0.1 * cabin_length, side * 0.22 * width, waist), (0.2, 0.4, 0.3), Material(VEHICLE))
        frame.add_solid((x + 0.4 * cabin_length, side * 0.53 * width, waist), (0.1, 0.22, 0.13), paint)
        radius = 0.22 + 0.07 * height
        for axle in (-0.3 * length, 0.31 * length):
            inner, outer = (axle, side * (width / 2 - 0.24), radius), (axle, side * width / 2, radius)
            frame.add_rod(inner, outer, radius, Material(VEHICLE, absorption=0.2))
    return length
