"""A street scene under construction, and local frames in which its objects are assembled from solids."""

from __future__ import annotations

import math
import random
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from .ray_casting import GROUND_CELL, RayCaster, create_ray_caster

OTHER, GROUND, VEGETATION, BUILDING, LOW_NOISE, WIRE, POLE, HIGH_NOISE, VEHICLE, FENCE = (
    1,
    2,
    5,
    6,
    7,
    14,
    15,
    18,
    64,
    65,
)
type Vector = tuple[float, float, float]


class Material(NamedTuple):
    """A ray stops at the surface with probability `opacity`, and then gives no echo with probability `absorption`.

    With an `extinction` per metre, it stops within the volume instead, in clumps that fill the fraction `opacity`.
    """

    code: int
    opacity: float = 1.0
    extinction: float = 0.0
    absorption: float = 0.0


class Shape(NamedTuple):
    """The parameters of a solid that `ray_casting` defines. The default is a box."""

    taper_x: float = 0.0
    taper_y: float = 0.0
    quadric_z: float = 1.0
    radius: float = 2.0


BOX, CYLINDER, ELLIPSOID = Shape(), Shape(quadric_z=0, radius=1), Shape(radius=1)


class SceneRandom(random.Random):
    """Scalar draws, which are several times faster than numpy's."""

    def sample_bernoulli(self, probability: float) -> bool:
        return self.random() < probability

    def sample_log_uniform(self, low: float, high: float) -> float:
        return low * (high / low) ** self.random()

    def sample_sign(self) -> int:
        return self.choice((-1, 1))


class StreetScene:
    """A square from `-half_size` to `half_size` metres, with a road of `road_half_width` metres along the x axis."""

    def __init__(self, half_size: float, seed: int) -> None:
        self.half_size, self.rng, self.array_rng = half_size, SceneRandom(seed), np.random.default_rng(seed)
        self.road_half_width = self.rng.uniform(3, 9)
        self.wire_radius = self.rng.sample_log_uniform(0.008, 0.045)  # includes the beam's radius
        coordinates = np.arange(-half_size, half_size + 2 * GROUND_CELL, GROUND_CELL, dtype=np.float32)
        self.x, self.y = coordinates[None, :], coordinates[:, None]
        self.ground = np.zeros((3, len(coordinates), len(coordinates)), np.float32)
        self.elevation, self.roughness, self.reflectance = self.ground
        self.solids: list[tuple[float, ...]] = []

    def get_elevation(self, x: float, y: float) -> float:
        last = len(self.elevation) - 1
        row, column = (min(max(round((value + self.half_size) / GROUND_CELL), 0), last) for value in (y, x))
        return float(self.elevation[row, column])

    def create_frame(self, x: float, y: float, yaw: float = 0.0) -> LocalFrame:
        """Return a level frame whose origin is on the ground."""
        return LocalFrame(self, (x, y, self.get_elevation(x, y)), yaw)

    def create_caster(self) -> RayCaster:
        return create_ray_caster(float(self.half_size), self.ground, np.array(self.solids, float).reshape(-1, 16))

    def add_rod(self, start: Vector, end: Vector, radius: float, material: Material) -> None:
        """Add a cylinder between two points in scene coordinates."""
        (x, y, z), length = (b - a for a, b in zip(start, end, strict=True)), math.dist(start, end) + 1e-6
        centre = start[0] + x / 2, start[1] + y / 2, start[2] + z / 2
        angles = math.atan2(y, x), math.acos(z / length)
        self.solids.append((*centre, radius, radius, length / 2, *angles, *CYLINDER, *material[1:], material.code))


@dataclass(frozen=True)
class LocalFrame:
    """Coordinates in metres around `origin`, rotated by `yaw` radians. The x axis rises by `slope`."""

    scene: StreetScene
    origin: Vector
    yaw: float = 0.0
    slope: float = 0.0

    def to_scene(self, x: float, y: float, z: float) -> Vector:
        cosine, sine, (east, north, up) = math.cos(self.yaw), math.sin(self.yaw), self.origin
        return east + cosine * x - sine * y, north + sine * x + cosine * y, up + z + self.slope * x

    def move_by(self, x: float, y: float, z: float = 0.0, yaw: float = 0.0) -> LocalFrame:
        return LocalFrame(self.scene, self.to_scene(x, y, z), self.yaw + yaw)

    def follow_ground(self, length: float) -> LocalFrame:
        """Return this frame with the slope of the ground over `length` metres along its x axis."""
        back, front = (self.scene.get_elevation(*self.to_scene(x, 0, 0)[:2]) for x in (-length / 2, length / 2))
        return replace(self, slope=(front - back) / length)

    def add_solid(self, base: Vector, size: Vector, material: Material, shape: Shape = BOX) -> None:
        """Add a solid of full extents `size`, with the centre of its underside at `base`."""
        centre, half_extents = self.to_scene(base[0], base[1], base[2] + size[2] / 2), (extent / 2 for extent in size)
        angles = self.yaw, -math.atan(self.slope)
        self.scene.solids.append((*centre, *half_extents, *angles, *shape, *material[1:], material.code))

    def add_rod(self, start: Vector, end: Vector, radius: float, material: Material) -> None:
        self.scene.add_rod(self.to_scene(*start), self.to_scene(*end), radius, material)
