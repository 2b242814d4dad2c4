"""A square site sampled by a jittered grid of laser pulses, to which landforms, structures and plants are added."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..geometry.grid import Grid
from ..geometry.point_cloud import PointCloud


class Material(NamedTuple):
    """An ASPRS class code, with its intensity and colour."""

    code: int
    intensity: int
    colour: tuple[int, int, int]


GRASS = Material(2, 30000, (122, 142, 84))
PAVING = Material(2, 12000, (112, 112, 116))
WATER = Material(9, 3000, (58, 88, 112))
TILES = Material(6, 24000, (168, 92, 70))
SHEETING = Material(6, 36000, (186, 190, 196))
DECK = Material(17, 13000, (128, 126, 124))
CLUTTER = Material(1, 18000, (70, 90, 150))
LEAVES = Material(5, 15000, (56, 98, 52))
WIRE = Material(14, 5000, (90, 90, 90))
PYLON = Material(15, 9000, (140, 140, 146))
LOW_NOISE = Material(7, 1500, (100, 100, 100))
HIGH_NOISE = Material(18, 1500, (100, 100, 100))
MATERIALS = (GRASS, PAVING, WATER, TILES, SHEETING, DECK, CLUTTER, LEAVES, WIRE, PYLON, LOW_NOISE, HIGH_NOISE)


@dataclass(frozen=True)
class Pose:
    """A position in metres, and a heading in radians anticlockwise from east."""

    x: float
    y: float
    heading: float = 0.0

    def transform_offsets(self, along: np.ndarray | float, across: np.ndarray | float) -> tuple[np.ndarray, np.ndarray]:
        """Convert offsets `along` (forward) and `across` (left), in metres, to site x and y."""
        cos, sin = math.cos(self.heading), math.sin(self.heading)
        return np.asarray(self.x + along * cos - across * sin), np.asarray(self.y + along * sin + across * cos)

    def move_by(self, along: float, across: float, turn: float = 0.0) -> Pose:
        x, y = self.transform_offsets(along, across)
        return Pose(float(x), float(y), self.heading + turn)


class PulsePatch(NamedTuple):
    """The indices of the pulses in a rectangle, and their offsets from its centre, in metres."""

    pulses: np.ndarray
    along: np.ndarray
    across: np.ndarray


class Site:
    """The state of a scene. Every array is (pulses,); elevations are in metres.

    Attributes:
        ground: Elevation of the bare earth or water surface.
        solid: Elevation of the highest opaque object; minus infinity if there is none.
        material: Index in `MATERIALS` of the surface that the pulse hits.
        crown_top, crown_base: Elevation range of the foliage; minus infinity if there is none.
        transparency: Probability that the pulse penetrates the foliage.
        is_dropped: Whether the surface return is missing.
        is_occupied: Whether the location is reserved by a structure.
        extra_points: Additional (n, 3) points, such as walls and wires, with their material.
    """

    def __init__(self, size: float, density: float, rng: np.random.Generator, scatter: float = 0.4) -> None:
        self.size, self.density, self.rng = size, density, rng
        self._pulses_per_side = max(round(size * math.sqrt(density)), 2)
        self._spacing = size / self._pulses_per_side
        count = self._pulses_per_side**2
        lattice = np.array(np.divmod(np.arange(count), self._pulses_per_side))
        self.y, self.x = (lattice + 0.5 + rng.uniform(-scatter, scatter, (2, count))) * self._spacing % size
        self._pulses = PointCloud.from_xyz(np.column_stack([self.x, self.y, np.zeros(count)]))
        self.ground = np.zeros(count)
        self.solid, self.crown_top, self.crown_base = np.full((3, count), -np.inf)
        self.material = np.zeros(count, np.uint8)
        self.transparency = np.ones(count)
        self.is_dropped, self.is_occupied = np.zeros((2, count), bool)
        self.extra_points: list[tuple[np.ndarray, Material]] = []

    def sample_log_uniform(self, low: float, high: float) -> float:
        """Draw a log-uniform random value between `low` and `high`."""
        return math.exp(self.rng.uniform(math.log(low), math.log(high)))

    def sample_bernoulli(self, probability: float) -> bool:
        return self.rng.random() < probability

    def sample_pose(self) -> Pose:
        return Pose(*self.rng.uniform(0, (self.size, self.size, 2 * math.pi)))

    def sample_noise_field(self, wavelength: float) -> np.ndarray:
        """Return a smooth (pulses,) random field with standard deviation about 1 and slope about 2 / `wavelength`."""
        cell = max(wavelength / 12, min(wavelength / 2, 0.7 * self._spacing))
        positions = np.arange(int(self.size / cell) + 2) * cell
        knots = np.arange(-2, 2 * self.size / wavelength + 3) * wavelength / 2
        basis = np.exp(-2 * np.minimum(np.abs(positions[:, None] - knots) * 1.6 / wavelength, 4) ** 2)
        basis = (basis / np.linalg.norm(basis, axis=1, keepdims=True)).astype(np.float32)
        raster = basis @ self.rng.standard_normal((len(knots), len(knots)), np.float32) @ basis.T
        return Grid(cell, 0, 0, raster.shape).interpolate(raster, self._pulses)

    def to_local_coordinates(
        self, pose: Pose, pulses: np.ndarray | slice = slice(None)
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the forward and left offsets of `pulses` from `pose`, in metres."""
        return Pose(0, 0, -pose.heading).transform_offsets(self.x[pulses] - pose.x, self.y[pulses] - pose.y)

    def select_patch(self, pose: Pose, length: float, width: float) -> PulsePatch:
        radius = math.hypot(length, width) / 2 + self._spacing
        rows, columns = (
            np.arange(self._get_grid_index(coordinate - radius), self._get_grid_index(coordinate + radius) + 1)
            for coordinate in (pose.y, pose.x)
        )
        pulses = (rows[:, None] * self._pulses_per_side + columns).ravel()
        along, across = self.to_local_coordinates(pose, pulses)
        inside = (np.abs(along) < length / 2) & (np.abs(across) < width / 2)
        return PulsePatch(pulses[inside], along[inside], across[inside])

    def find_nearest_pulses(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Return the index of the pulse nearest to each position."""
        row, column = np.clip(np.array([y, x]) / self._spacing, 0, self._pulses_per_side - 1).astype(int)
        return row * self._pulses_per_side + column

    def get_ground_elevation(self, pose: Pose) -> float:
        return float(self.ground[self._get_grid_index(pose.y) * self._pulses_per_side + self._get_grid_index(pose.x)])

    def try_reserve(self, pose: Pose, length: float, width: float) -> bool:
        """Reserve a rectangle if all of it is free; return whether it was reserved."""
        pulses = self.select_patch(pose, length, width).pulses
        if not len(pulses) or self.is_occupied[pulses].any():
            return False
        self.is_occupied[pulses] = True
        return True

    def set_material(self, pulses: np.ndarray, material: Material) -> None:
        self.material[pulses] = MATERIALS.index(material)

    def add_surface(self, pulses: np.ndarray, elevation: np.ndarray | float, material: Material) -> None:
        """Add an opaque surface at `elevation`, where that is above the ground and any existing object."""
        visible = elevation > np.maximum(self.solid[pulses], self.ground[pulses] + 0.3)
        self.solid[pulses[visible]] = np.broadcast_to(elevation, pulses.shape)[visible]
        self.set_material(pulses[visible], material)

    def add_points(self, x: np.ndarray, y: np.ndarray, z: np.ndarray, material: Material) -> None:
        inside = (np.minimum(x, y) >= 0) & (np.maximum(x, y) < self.size)
        self.extra_points.append((np.column_stack([x, y, z])[inside], material))

    def _get_grid_index(self, position: float) -> int:
        return min(max(int(position / self._spacing), 0), self._pulses_per_side - 1)
