"""Writing of virtual point clouds: STAC item collections that list the tiles of a survey."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pyproj

from ...core.output_files import Move, write_atomically
from ...core.progress import Progress
from ..geometry.bounds import compute_bounds, get_corners
from .coordinate_frame import get_horizontal_crs, get_transformer
from .crs import read_crs
from .las_layout import LasLayout
from .point_format import get_point_dtype

_EXTENSIONS = [
    "https://stac-extensions.github.io/pointcloud/v1.0.0/schema.json",
    "https://stac-extensions.github.io/projection/v1.1.0/schema.json",
]


def get_tile_directory(path: Path) -> Path:
    """Return the directory in which the tiles of the output VPC `path` are published."""
    return path.with_name(f"{path.stem}_tiles")


def write_vpc(path: Path, tiles: Mapping[Path, Path], moves: Sequence[Move], progress: Progress) -> None:
    """`tiles` maps each tile's current path to its published one. `moves` are performed together with the VPC's."""
    features = [_create_stac_item(current_path, tile, path.parent) for current_path, tile in tiles.items()]
    with write_atomically(path, progress, dependencies=moves) as temporary_path:
        temporary_path.write_bytes(json.dumps({"type": "FeatureCollection", "features": features}, indent=1).encode())


def _create_stac_item(current_path: Path, tile: Path, directory: Path) -> dict[str, Any]:
    layout = LasLayout.read(current_path)
    (east, west), (north, south), (top, bottom) = layout.header["bounds"].tolist()
    crs = read_crs(layout)
    x, y = native_corners = get_corners((west, south, east, north))
    if crs and crs.geodetic_crs:
        x, y = get_transformer(get_horizontal_crs(crs), pyproj.CRS(4326)).transform(x, y)
    geographic_bounds = compute_bounds(x, y)

    def create_polygon(x: Any, y: Any) -> dict[str, Any]:
        return {"type": "Polygon", "coordinates": [[[float(x[i % 4]), float(y[i % 4])] for i in range(5)]]}

    fields = get_point_dtype(layout.point_format)
    return {
        "type": "Feature",
        "stac_version": "1.0.0",
        "stac_extensions": _EXTENSIONS,
        "id": tile.name.rsplit(".", 1)[0],
        "geometry": create_polygon(x, y),
        "bbox": [*geographic_bounds[:2], bottom, *geographic_bounds[2:], top],
        "properties": {
            "datetime": datetime.fromtimestamp(current_path.stat().st_mtime, UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
            "pc:count": layout.point_count,
            "pc:encoding": "?",
            "pc:type": "lidar",
            "pc:schemas": [
                {"name": name.title(), "size": fields[name].itemsize, "type": "unsigned"}
                for name in ("intensity", "red", "green", "blue")
                if name in (fields.names or ())
            ]
            + [{"name": "Classification", "size": 1, "type": "unsigned"}],
            "proj:bbox": [west, south, bottom, east, north, top],
            "proj:geometry": create_polygon(*native_corners),
            "proj:wkt2": crs.to_wkt() if crs else "",
        },
        "links": [],
        "assets": {"data": {"href": "./" + Path(os.path.relpath(tile, directory)).as_posix(), "roles": ["data"]}},
    }
