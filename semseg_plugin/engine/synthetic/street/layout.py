"""Random streets: the terrain, and the placement of objects on both sides of the road."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from . import furniture, plants
from .buildings import add_building
from .scene import LocalFrame, StreetScene
from .vehicles import add_vehicle

_LAND_USE_WEIGHTS = {"centre": 25, "suburb": 30, "campus": 27, "park": 12, "car park": 6}
_FOREST_PROBABILITY, _WET_PROBABILITY = 0.07, 0.2


def generate_street_scene(seed: int, half_size: float = 45.0, is_wet: bool | None = None) -> StreetScene:
    """Generate a street, or sometimes a forest track. By default, a fraction of the roads have puddles."""
    scene = StreetScene(half_size, seed)
    rng = scene.rng
    is_forest, is_drawn_wet = rng.sample_bernoulli(_FOREST_PROBABILITY), rng.sample_bernoulli(_WET_PROBABILITY)
    scene.elevation += rng.gauss(0, 0.04) * scene.x + rng.gauss(0, 0.012) * scene.y
    scene.elevation += _create_waves(scene, 70) * rng.uniform(0, 0.5)
    if is_forest:
        _add_forest(scene)
        return scene
    scene.elevation -= rng.uniform(0, 0.03) * np.minimum(np.abs(scene.y), scene.road_half_width)
    if is_drawn_wet if is_wet is None else is_wet:
        is_puddle = (_create_waves(scene, 7) > rng.uniform(-0.6, 0.6)) & (np.abs(scene.y) < scene.road_half_width)
        scene.reflectance += is_puddle * np.float32(rng.uniform(0.2, 0.95))
    sides = [_Roadside(scene, sign) for sign in (-1, 1)]
    for side in sides:
        side.add_objects()
    for x in _iterate_positions(scene, rng.uniform(25, 150)):  # traffic, clear of the scanner's lane
        y = rng.sample_sign() * rng.uniform(2.4, max(scene.road_half_width - 3, 2.5))
        if abs(y) < scene.road_half_width - 2.5:
            add_vehicle(scene.create_frame(x, y), rng.sample_log_uniform(0.5, 1.7))
    if rng.sample_bernoulli(0.12):  # the overhead line of a tram
        for y in (-1.5, 1.5):
            for x in np.arange(-half_size, half_size, 25).tolist():
                start, end = ((at, y, scene.get_elevation(at, y) + 5.8) for at in (x, x + 25))
                furniture.add_wire(scene, start, end, 0.003)
    return scene


def _create_waves(scene: StreetScene, wavelength: float) -> np.ndarray:
    """Return a smooth random raster with a standard deviation of about 1."""
    rates, phases = scene.array_rng.normal(0, math.tau / wavelength, (2, 6)), scene.array_rng.uniform(0, 7, (2, 6))
    return 0.8 * np.sin(scene.y * rates[0] + phases[0]) @ np.sin(scene.x.T * rates[1] + phases[1]).T


def _iterate_positions(scene: StreetScene, spacing: float, jitter: float = 0.9) -> Iterator[float]:
    x = scene.rng.uniform(0, spacing) - scene.half_size
    while x < scene.half_size:
        yield x
        x += spacing * scene.rng.uniform(1 - jitter, 1 + jitter)


def _add_forest(scene: StreetScene) -> None:
    rng, extent = scene.rng, min(scene.half_size, 22)
    scene.elevation += rng.gauss(0, 0.12) * scene.y + _create_waves(scene, 6) * rng.uniform(0.02, 0.12)
    scene.roughness += rng.uniform(0.005, 0.05)
    height, conifer_fraction = rng.uniform(10, 26), rng.choice((0.1, 0.9, 1))
    crown_fraction, shrub_count = rng.uniform(0.2, 0.5), rng.choice((0, 1, 2))
    for _ in range(rng.randint(60, 220)):
        frame = scene.create_frame(rng.uniform(-extent, extent), rng.sample_sign() * rng.uniform(1, extent))
        if rng.sample_bernoulli(conifer_fraction):
            plants.add_conifer(frame, height * rng.uniform(0.7, 1.1), crown_fraction)
        elif rng.sample_bernoulli(0.5):
            plants.add_broadleaf_tree(frame, height * rng.uniform(0.3, 1), rng.sample_log_uniform(0.2, 1.5))
        for _ in range(shrub_count):
            position = rng.uniform(-extent, extent), rng.sample_sign() * rng.uniform(2, extent)
            plants.add_shrub(scene.create_frame(*position), rng.sample_log_uniform(0.25, 1.3))


class _Roadside:
    """One side of the road. Offsets are metres from the kerb, and its frames have the road towards negative y."""

    def __init__(self, scene: StreetScene, sign: int) -> None:
        self.scene, self.sign, self.rng = scene, sign, scene.rng
        rng = scene.rng
        self.land_use = rng.choices(list(_LAND_USE_WEIGHTS), list(_LAND_USE_WEIGHTS.values()))[0]
        self.pavement_width = rng.uniform(1.8, 6)
        self.setback = self.pavement_width + {
            "centre": 0,
            "suburb": rng.uniform(2, 10),
            "campus": rng.uniform(2, 20),
        }.get(self.land_use, rng.uniform(18, 40))
        self.leaf_extinction = rng.sample_log_uniform(0.7, 4) if rng.sample_bernoulli(0.8) else rng.uniform(0.1, 0.5)
        self.junction_x = rng.uniform(-1, 1) * scene.half_size if rng.sample_bernoulli(0.4) else math.inf
        self._shape_ground()

    def add_objects(self) -> None:
        scene, rng = self.scene, self.rng
        self._add_buildings()
        self._add_parked_vehicles()
        self._add_boundaries()
        self._add_plants()
        if rng.sample_bernoulli(0.5):
            furniture.add_utility_line(scene, self.sign * (scene.road_half_width + rng.uniform(0.3, 2)))
        for kind, spacing in (("lamp", 30), ("lantern", 22), ("signal", 55), ("sign", 22), ("post", 14)):
            if rng.sample_bernoulli(0.8 if kind == "sign" else 0.4):
                for frame in self._iterate_frames(spacing, 0.3, 1.2 if rng.sample_bernoulli(0.8) else self.setback):
                    furniture.add_pole(frame, kind)
        for add_object in (furniture.add_pedestrian, furniture.add_clutter):
            for frame in self._iterate_frames(rng.sample_log_uniform(12, 150), 0.5, self.pavement_width):
                add_object(frame.move_by(0, 0, 0, rng.uniform(0, math.tau)))

    def _create_frame(self, x: float, offset: float, yaw: float = 0.0) -> LocalFrame:
        y = self.sign * (self.scene.road_half_width + offset)
        return self.scene.create_frame(x, y, yaw + math.pi * (self.sign < 0))

    def _iterate_frames(self, spacing: float, min_offset: float, max_offset: float) -> Iterator[LocalFrame]:
        for x in _iterate_positions(self.scene, spacing, 0.6):
            if abs(x - self.junction_x) > 5:
                yield self._create_frame(x, self.rng.uniform(min_offset, max_offset))

    def _shape_ground(self) -> None:
        """Add the kerb, and beyond the pavement a lawn with a bank or a flight of steps."""
        scene, rng = self.scene, self.rng
        offsets = np.minimum(self.sign * scene.y - scene.road_half_width, np.abs(scene.x - self.junction_x) - 4)
        scene.elevation += (offsets > 0) * np.float32(rng.uniform(0.03, 0.2))
        if self.land_use in ("centre", "car park"):
            return
        lawn_offsets = np.maximum(offsets - self.pavement_width, 0)
        scene.roughness += (lawn_offsets > 0) * np.float32(rng.sample_log_uniform(0.005, 0.05))
        rise = rng.choice((0, rng.uniform(-2, 0), rng.uniform(0, 1.5), rng.uniform(0, 4)))
        bank = rise * np.minimum(lawn_offsets / (abs(rise) / rng.uniform(0.1, 0.65) + 0.1), 1)
        bank *= np.clip(1 + rng.uniform(0, 0.4) * _create_waves(scene, 50), 0, 1.5)
        bank = np.where(np.abs(scene.x - rng.uniform(-40, 40)) < rng.uniform(1, 5), np.round(bank / 0.17) * 0.17, bank)
        scene.elevation += bank + np.minimum(lawn_offsets / 5, 1) * _create_waves(scene, 14) * rng.uniform(0, 0.15)

    def _add_buildings(self) -> None:
        rng, x = self.rng, -self.scene.half_size - self.rng.uniform(0, 10)
        widths, gaps, storeys = {
            "centre": ((7, 28), (-3, 3), (2, 7)),
            "suburb": ((7, 14), (2, 12), (1, 3)),
        }.get(self.land_use, ((14, 50), (4, 30), (2, 8)))
        while x < self.scene.half_size:
            width, is_detached = rng.uniform(*widths), self.land_use != "centre"
            if abs(x + width / 2 - self.junction_x) > width / 2 + 6:
                yaw = rng.gauss(0, 0.3) if is_detached and rng.sample_bernoulli(0.2) else 0
                offset = self.setback + rng.uniform(0, 3 if is_detached else 0.6) + abs(yaw) * width / 2
                frame = self._create_frame(x + width / 2, offset, yaw)
                add_building(frame, width, rng.uniform(8, 18), rng.randint(*storeys))
                if is_detached and rng.sample_bernoulli(0.6):
                    for _ in range(rng.randint(1, 7)):
                        position = frame.to_scene(rng.uniform(-0.5, 0.5) * width, -rng.uniform(0.6, 2), 0)[:2]
                        plants.add_shrub(self.scene.create_frame(*position), rng.sample_log_uniform(0.6, 2.5))
            x += width + max(rng.uniform(*gaps), 0)

    def _add_parked_vehicles(self) -> None:
        rng = self.rng
        occupancy, x = rng.choice((0, 0.3, 0.6, 0.95)), -self.scene.half_size
        while x < self.scene.half_size and self.scene.road_half_width > 3.5:
            if rng.sample_bernoulli(occupancy) and abs(x - self.junction_x) > 7:
                yaw = rng.gauss(0, 0.03) + math.pi * rng.sample_bernoulli(0.5)
                x += max(add_vehicle(self._create_frame(x, -rng.uniform(1, 1.3), yaw)) - 4.6, 0)
            x += rng.uniform(5.3, 7)
        if self.land_use == "car park":
            yaw = rng.choice((math.pi / 2, 1))
            for offset in (3, 13):
                for x in _iterate_positions(self.scene, 3, 0.08):
                    if rng.sample_bernoulli(0.6):
                        add_vehicle(self._create_frame(x, self.pavement_width + offset, yaw * rng.sample_sign()))
        elif self.setback > self.pavement_width + 5:
            for frame in self._iterate_frames(60, self.pavement_width + 2, self.setback - 2.5):
                add_vehicle(frame.move_by(0, 0, 0, math.pi / 2))

    def _add_boundaries(self) -> None:
        rng, probability = self.rng, {"centre": 0.05, "suburb": 0.6}.get(self.land_use, 0.3)
        for x in _iterate_positions(self.scene, 15, 0.2):
            if abs(x - self.junction_x) > 11 and rng.sample_bernoulli(probability):
                add_boundary = rng.choice((furniture.add_fence, plants.add_hedge))
                offset = 0.3 if self.land_use == "centre" else self.pavement_width + 0.3
                add_boundary(self._create_frame(x, offset), rng.uniform(6, 14))
                if self.land_use == "suburb" and rng.sample_bernoulli(0.5):
                    add_boundary(self._create_frame(x + 7, offset + 4, math.pi / 2), 8)

    def _add_plants(self) -> None:
        rng, frames = self.rng, list[LocalFrame]()
        if rng.sample_bernoulli(0.55):
            frames += self._iterate_frames(rng.uniform(7, 25), 0.6, min(self.pavement_width, 2))
        if (lawn_width := self.setback - self.pavement_width) > 2 and self.land_use != "car park":
            spacing = rng.sample_log_uniform(60, 500) / lawn_width
            frames += self._iterate_frames(spacing, self.pavement_width, self.setback - 1)
            for frame in self._iterate_frames(rng.uniform(5, 40), self.pavement_width, self.setback):
                plants.add_shrub(frame, rng.sample_log_uniform(0.4, 3))
        frames += self._iterate_frames(25, self.setback + 18, self.setback + 25)
        typical_height = rng.uniform(5, 17)
        for frame in frames:
            height = typical_height * rng.uniform(0.55, 1.35)
            if rng.sample_bernoulli(0.13):
                plants.add_conifer(frame, height, rng.uniform(0.5, 0.95))
            else:
                plants.add_broadleaf_tree(frame, height, self.leaf_extinction * rng.uniform(0.6, 1.5))
