"""The curve of a hanging wire, and its least-squares fit."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.polynomial.polynomial import polyval, polyvander

_NOISE = 0.15  # metres
# Standard deviations of the priors on the quadratic coefficients, per metre. They only matter for short arcs.
_LATERAL_PRIOR, _VERTICAL_PRIOR = 1e-4, 3e-3


@dataclass(frozen=True)
class Catenary:
    """A wire from the station `start` to `stop`. Stations are metres from `origin` along the unit vector `direction`.

    Attributes:
        origin: Complex map position.
        lateral: (3,) coefficients of the offset to the left, a polynomial in the station. Wind makes it quadratic.
        vertical: (3,) coefficients of the catenary's Taylor expansion at station 0, which determine all of it.
    """

    origin: complex
    direction: complex
    lateral: np.ndarray
    vertical: np.ndarray
    start: float
    stop: float

    @property
    def length(self) -> float:
        """The horizontal length, in metres."""
        return self.stop - self.start

    @property
    def sag(self) -> float:
        """The maximum vertical distance from the chord, in metres."""
        z = self.compute_elevations(np.linspace(self.start, self.stop, 101))
        return float((np.linspace(z[0], z[-1], 101) - z).max())

    def compute_elevations(self, stations: np.ndarray) -> np.ndarray:
        elevation, slope, quadratic = self.vertical
        curvature = max(2 * quadratic / np.hypot(1, slope), 1e-9)  # the reciprocal of the catenary constant
        half_angles = np.clip(curvature * stations / 2, -5, 5)
        return elevation + 2 * np.sinh(half_angles + np.arcsinh(slope)) * np.sinh(half_angles) / curvature

    def compute_positions(self, stations: np.ndarray) -> np.ndarray:
        """Return (n, 3) map positions."""
        xy = self.origin + self.direction * (stations + 1j * polyval(stations, self.lateral))
        return np.column_stack([xy.real, xy.imag, self.compute_elevations(stations)])

    def sample_positions(self, step: float) -> np.ndarray:
        """Return (n, 3) map positions from end to end, at most `step` metres apart horizontally."""
        return self.compute_positions(np.linspace(self.start, self.stop, int(self.length / step) + 2))

    def compute_residuals(self, xyz: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the (n,) stations of `xyz`, and their (n,) complex residuals: lateral + 1j * vertical."""
        local = (xyz[:, 0] + 1j * xyz[:, 1] - self.origin) / self.direction
        stations = local.real
        return stations, local.imag - polyval(stations, self.lateral) + 1j * (
            xyz[:, 2] - self.compute_elevations(stations)
        )


def fit_catenary(xyz: np.ndarray) -> Catenary:
    """Fit a wire to (n, 3) float64 points. Its ends are at the outermost ones."""
    xy = xyz[:, 0] + 1j * xyz[:, 1]
    origin = complex(xy.mean())
    direction = complex(np.exp(0.5j * np.angle(((xy - origin) ** 2).sum())))
    local = (xy - origin) / direction
    stations, terms = local.real, polyvander(local.real, 2)
    normal_matrix = terms.T @ terms

    def solve_coefficients(values: np.ndarray, prior: float) -> np.ndarray:
        return np.linalg.solve(normal_matrix + np.diag([0, 1e-6, (_NOISE / prior) ** 2]), values @ terms)

    lateral, vertical = solve_coefficients(local.imag, _LATERAL_PRIOR), solve_coefficients(xyz[:, 2], _VERTICAL_PRIOR)
    curve = Catenary(origin, direction, lateral, vertical, float(stations.min()), float(stations.max()))
    if vertical[2] <= 0:
        return replace(curve, vertical=solve_coefficients(xyz[:, 2], 1e-12))
    for _ in range(3 if curve.length > 50 else 0):  # fixed-point iteration on the terms above the quadratic
        higher_terms = curve.compute_elevations(stations) - terms @ curve.vertical
        curve = replace(curve, vertical=solve_coefficients(xyz[:, 2] - higher_terms, _VERTICAL_PRIOR))
    return curve
