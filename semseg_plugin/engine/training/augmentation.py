"""Data augmentation of training crops. A table has the columns defined in the network interface."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..networks.point_table import HEIGHT, NOT_FIRST, NOT_LAST, RADIOMETRY, RETURN_KNOWN, X, Y, Z


@dataclass(frozen=True)
class Augmentation:
    """Probabilities and magnitudes of the augmentations. Rotation about z and random mirroring are always applied.

    Attributes:
        thinning_probability: Probability of subsampling, down to `min_density` points per square metre or the fraction
            `min_keep_fraction`.
        slope: Maximum slope added to the terrain and the objects on it.
        noise: Maximum standard deviation of elevation noise and terrain error, in metres.
    """

    scale: float
    thinning_probability: float
    min_keep_fraction: float
    return_dropout_probability: float
    slope: float
    noise: float
    min_density: float = 0.5

    def sample_keep_fraction(self, density: float, rng: np.random.Generator) -> float:
        min_fraction = min(max(self.min_keep_fraction, self.min_density / density), 1.0)
        return min_fraction ** rng.random() if rng.random() < self.thinning_probability else 1.0

    def apply(self, table: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Augment the (n, columns) float32 `table` in place. Its x and y must be centred."""
        angle, mirror = rng.uniform(0, 2 * np.pi), rng.choice((-1, 1))
        xy_scale, z_scale = np.exp(self.scale * (rng.uniform(-1, 1) + rng.uniform(-0.5, 0.5, 2))).tolist()
        cosine, sine = xy_scale * float(np.cos(angle)), xy_scale * float(np.sin(angle))
        x, y = table[:, X] * float(mirror), table[:, Y].copy()
        x, y = cosine * x - sine * y, sine * x + cosine * y
        height, terrain = table[:, HEIGHT].copy(), table[:, Z] - table[:, HEIGHT]
        terrain = (terrain - terrain.mean()) * xy_scale
        # Scale only the heights above 0.3 m, which preserves the sensor noise of the ground.
        height += (z_scale - 1) * np.maximum(height - 0.3, 0)
        if rng.random() < 0.3:
            terrain += self.slope * rng.random() ** 2 * (x + _sample_sinusoid(x, y, 60, rng) * 4)
        if rng.random() < 0.4:
            height += self.noise * rng.random() * rng.standard_normal(len(x), np.float32)
        table[:, Z] = terrain + height + rng.uniform(0, 16)
        if rng.random() < 0.3:
            height += self.noise * rng.random() * 2 * _sample_sinusoid(x, y, 15, rng)
        table[:, X], table[:, Y], table[:, HEIGHT] = x + rng.uniform(0, 16), y + rng.uniform(0, 16), height
        if rng.random() < self.return_dropout_probability:
            # Files without return numbers store either zeros or "1 of 1" for every point.
            table[:, [NOT_LAST, NOT_FIRST]], table[:, RETURN_KNOWN] = 0, rng.random() < 0.3
        table[:, RADIOMETRY:] *= np.exp(self.scale * rng.uniform(-1, 1))
        return table


def _sample_sinusoid(x: np.ndarray, y: np.ndarray, wavelength: float, rng: np.random.Generator) -> np.ndarray:
    (u, v), (phase_x, phase_y) = rng.normal(0, 2 * np.pi / wavelength, 2).tolist(), rng.uniform(0, 7, 2).tolist()
    return np.sin(u * x + phase_x) * np.sin(v * y + phase_y)


AUGMENTATIONS = {
    "light": Augmentation(
        scale=0.1,
        thinning_probability=0.4,
        min_keep_fraction=0.4,
        return_dropout_probability=0.0,
        slope=0.1,
        noise=0.015,
    ),
    "strong": Augmentation(
        scale=0.22,
        thinning_probability=0.65,
        min_keep_fraction=0.01,
        return_dropout_probability=0.3,
        slope=0.7,
        noise=0.06,
    ),
}
