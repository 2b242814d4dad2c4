"""Segmentation of tree crowns by a watershed from their tops."""

from __future__ import annotations

import heapq

import numpy as np

from ..geometry.parallel import kernel
from .masks import dilate_by_disc, dilate_surface, erode_by_disc
from .tree_tops import CELL_SIZE

MAX_CROWN_RADIUS = 15.0
_MIN_HEIGHT_FRACTION = 0.4  # of the top's height; lower cells are understorey
_GAP_RADIUS = 3  # cells


def segment_crowns(heights: np.ndarray, has_ground: np.ndarray, tops: np.ndarray) -> np.ndarray:
    """Return (rows, columns) int32 labels: 0, or 1 + the index in `tops`. Each label is 4-connected.

    Args:
        heights: (rows, columns) float32 height of the vegetation above the ground; NaN where there is none.
        has_ground: (rows, columns) bool, the cells with a ground point.
        tops: (n, 2) row and column of each tree top.
    """
    has_canopy = ~np.isnan(heights)
    is_enclosed = erode_by_disc(dilate_by_disc(has_canopy, _GAP_RADIUS), _GAP_RADIUS)
    is_canopy = has_canopy | (is_enclosed & (dilate_by_disc(has_canopy, 1) | ~has_ground))
    # A grey-scale closing fills the pits where pulses passed between branches.
    surface = -dilate_surface(-dilate_surface(heights))
    for _ in range(_GAP_RADIUS - 1):
        surface = np.where(np.isnan(surface), dilate_surface(surface), surface)
    surface[~is_canopy] = np.nan
    labels = np.zeros((heights.shape[0] + 2, heights.shape[1] + 2), np.int32)
    _flood_crowns(np.pad(surface, 1, constant_values=np.nan), tops + 1, labels)
    return labels[1:-1, 1:-1]


@kernel
def _flood_crowns(surface: np.ndarray, tops: np.ndarray, labels: np.ndarray) -> None:
    """Grow the crowns by a priority flood. The distance from the top is part of the cost, which keeps them compact."""
    width = surface.shape[1]
    queue = [(0.0, 0)][:0]
    for index in range(len(tops)):
        labels[tops[index, 0], tops[index, 1]] = index + 1
        heapq.heappush(queue, (-np.inf, tops[index, 0] * width + tops[index, 1]))
    while queue:
        row, column = divmod(heapq.heappop(queue)[1], width)
        label = labels[row, column]
        top_row, top_column = tops[label - 1, 0], tops[label - 1, 1]
        top_height = surface[top_row, top_column]
        max_radius = min(3 + 0.45 * top_height, MAX_CROWN_RADIUS)
        for y, x in ((row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column)):
            if labels[y, x] == 0 and surface[y, x] >= _MIN_HEIGHT_FRACTION * top_height:
                distance = np.sqrt((y - top_row) ** 2 + (x - top_column) ** 2) * CELL_SIZE
                if distance <= max_radius:
                    labels[y, x] = label
                    # A cell above the top is the flank of a taller tree, which reaches it first if it can.
                    cost = distance - top_height + abs(surface[y, x] - top_height)
                    heapq.heappush(queue, (cost, y * width + x))
