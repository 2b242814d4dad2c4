"""Ranking of grid cells by a classifier's mean confidence."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...core.errors import SemsegError
from ...core.progress import Progress
from ..geometry.attributes import CONFIDENCE_ATTRIBUTE
from ..geometry.bounds import get_corners
from ..geometry.grouping import group_keys
from ..io.coordinate_frame import get_horizontal_crs
from ..io.extra_bytes import find_attribute_offset
from ..io.point_format import EXTRA_BYTES_FIELD, get_classes
from ..pipeline.tile_set import TileSet

_INDEX_OFFSET = 1 << 26
_NO_CRS = 'LOCAL_CS["Unknown",UNIT["metre",1]]'


def find_low_confidence_cells(tile_set: TileSet, cell_size: float, count: int, progress: Progress) -> dict[str, Any]:
    """Return as GeoJSON the `count` cells, `cell_size` metres wide, with the highest expected error rate."""
    offsets = [find_attribute_offset(tile.file.layout, CONFIDENCE_ATTRIBUTE.name) for tile in tile_set.tiles]
    if None in offsets:
        raise SemsegError(
            "{path} has no confidence. Classify it with 'Add confidence' ticked.",
            path=tile_set.tiles[offsets.index(None)].file.path,
        )
    partial_sums = [_sum_by_key(np.empty(0, np.int64), np.empty((2, 0)))]
    for (tile, offset), subrange in progress.iterate_items(list(zip(tile_set.tiles, offsets, strict=True))):
        for raw, x, y, _ in tile.read_chunks_in_metres(subrange):
            confidence = np.ascontiguousarray(raw[EXTRA_BYTES_FIELD][:, offset:][:, :4]).view("<f4")[:, 0]
            column, row = (np.floor(axis / cell_size).astype(np.int64) + _INDEX_OFFSET for axis in (x, y))
            is_finite = np.isfinite(confidence)
            partial_sums.append(
                _sum_by_key(
                    (column << 35 | row << 8 | get_classes(raw))[is_finite],
                    [is_finite[is_finite], 1 - confidence[is_finite]],
                )
            )
    keys, sums = _sum_by_key(*(np.concatenate(column, axis=-1) for column in zip(*partial_sums, strict=True)))
    if not len(keys):
        raise SemsegError("No point of the cloud has a confidence.")
    cell_keys, (point_counts, expected_errors) = _sum_by_key(keys >> 8, sums)
    # Dividing by at least the median count keeps nearly empty edge cells from ranking first.
    ranked_indices = np.argsort(-expected_errors / np.maximum(point_counts, np.median(point_counts)), kind="stable")[
        :count
    ]
    features = []
    for rank, cell_index in enumerate(ranked_indices.tolist(), 1):
        is_in_cell = keys >> 8 == cell_keys[cell_index]
        west, south = ((np.array(divmod(cell_keys[cell_index], 1 << 27)) - _INDEX_OFFSET) * cell_size).tolist()
        ring = np.column_stack(
            tile_set.frame.from_metres(*get_corners((west, south, west + cell_size, south + cell_size)))
        ).tolist()
        properties = {
            "rank": rank,
            "confidence": round(1 - expected_errors[cell_index] / point_counts[cell_index], 4),
            "points": int(point_counts[cell_index]),
            "least_sure_class": int(keys[is_in_cell][sums[1, is_in_cell].argmax()] & 255),
        }
        geometry = {"type": "Polygon", "coordinates": [[*ring, ring[0]]]}
        features.append({"type": "Feature", "properties": properties, "geometry": geometry})
    crs = get_horizontal_crs(tile_set.frame.crs).to_wkt() if tile_set.frame.crs else _NO_CRS
    return {"type": "FeatureCollection", "crs": {"type": "name", "properties": {"name": crs}}, "features": features}


def _sum_by_key(keys: np.ndarray, rows: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return the (keys,) int64 unique keys, and the (rows, keys) float64 sums of `rows` for each."""
    groups, unique_keys = group_keys(keys)
    return unique_keys, np.array([np.bincount(groups, row, len(unique_keys)) for row in rows])
