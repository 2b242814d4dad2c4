"""Axis-aligned bounding boxes on the map."""

from __future__ import annotations

import numpy as np

Bounds = tuple[float, float, float, float]
"""West, south, east, north."""


def get_corners(bounds: Bounds) -> tuple[np.ndarray, np.ndarray]:
    return np.array(bounds)[[0, 2, 2, 0]], np.array(bounds)[[1, 1, 3, 3]]


def compute_bounds(x: np.ndarray, y: np.ndarray) -> Bounds:
    return float(x.min()), float(y.min()), float(x.max()), float(y.max())


def buffer_bounds(bounds: Bounds, margin: float) -> Bounds:
    return bounds[0] - margin, bounds[1] - margin, bounds[2] + margin, bounds[3] + margin


def intersects_bounds(boxes: np.ndarray | Bounds, bounds: Bounds) -> np.ndarray:
    """Return whether each of (n, 4) or (4,) float64 `boxes` intersects or touches `bounds`."""
    west, south, east, north = np.asarray(boxes, np.float64).T
    return (west <= bounds[2]) & (east >= bounds[0]) & (south <= bounds[3]) & (north >= bounds[1])
