"""Download of an EPT data set, or an extent of it, into a local LAS file."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import laspy
import numpy as np
import pyproj

from ...core.output_files import protect_inputs
from ...core.progress import Progress
from ...core.source import PointCloudSource, is_url
from ..geometry.bounds import Bounds, intersects_bounds
from .crs import parse_crs
from .remote import Extent, compute_query_bounds, create_download_path, translate_fetch_errors

_LAS_FIELD_NAMES = {
    "ScanAngleRank": "scan_angle",
    "Infrared": "nir",
    "ScanChannel": "scanner_channel",
    "ClassFlags": "classification_flags",
}
ReadFile = Callable[[str], bytes]
"""Reads a file of the data set by its path relative to ept.json."""


def fetch_ept(
    location: str, temporary_directory: Path, extent: Extent | None, margin: float, progress: Progress
) -> Path:
    path = create_download_path(
        f"{Path(str(PointCloudSource(location))).parent.name or 'cloud'}.laz", temporary_directory, progress
    )
    with translate_fetch_errors(location), _open_data_set(location, progress) as (metadata, read_file):
        srs = metadata.get("srs", {})
        text = srs.get("wkt") or (f"{srs['authority']}:{srs['horizontal']}" if "horizontal" in srs else "")
        crs = parse_crs(text) if text else None
        nodes = list(
            _iterate_nodes(
                read_file, "0-0-0-0", metadata["bounds"], compute_query_bounds(extent, margin, crs) if extent else None
            )
        )
        header = _create_header(metadata, crs)
        with laspy.open(path, "w", header=header) as writer:
            for key in nodes:
                progress.raise_if_cancelled()
                writer.write_points(_read_node_points(read_file, key, metadata, header))
    return path


@contextmanager
def _open_data_set(location: str, progress: Progress) -> Iterator[tuple[dict[str, Any], ReadFile]]:
    """Yield the contents of ept.json, and a reader of the other files."""
    if is_url(location):
        from .http_client import open_http_client

        url = urlsplit(location)
        base_path = url.path[: -len("ept.json")]
        with open_http_client(progress) as client:
            # The query may hold an access token, which every request needs.
            yield (
                json.loads(client.read(location)),
                lambda name: client.read(url._replace(path=base_path + name).geturl()),
            )
    else:
        path = Path(location)
        protect_inputs([path, *path.parent.glob("ept-*/*")])
        yield json.loads(path.read_bytes()), lambda name: Path(location[: -len("ept.json")] + name).read_bytes()


def _iterate_nodes(
    read_file: ReadFile, root: str, root_bounds: list[float], query_bounds: Bounds | None
) -> Iterator[str]:
    for key, point_count in json.loads(read_file(f"ept-hierarchy/{root}.json")).items():
        depth, column, row, _ = map(int, key.split("-"))
        width, height = (root_bounds[3] - root_bounds[0]) / 2**depth, (root_bounds[4] - root_bounds[1]) / 2**depth
        west, south = root_bounds[0] + column * width, root_bounds[1] + row * height
        if query_bounds is None or intersects_bounds((west, south, west + width, south + height), query_bounds):
            if point_count > 0:
                yield key
            elif point_count < 0 and key != root:
                yield from _iterate_nodes(read_file, key, root_bounds, query_bounds)


def _get_las_name(name: str) -> str:
    return _LAS_FIELD_NAMES.get(name) or re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()


def _get_dtype(field: dict[str, Any]) -> str:
    return f"<{ {'signed': 'i', 'unsigned': 'u', 'float': 'f'}[field['type']] }{field['size']}"


def _create_header(metadata: dict[str, Any], crs: pyproj.CRS | None) -> laspy.LasHeader:
    fields = {field["name"]: field for field in metadata["schema"]}
    header = laspy.LasHeader(version="1.4", point_format=8 if "Infrared" in fields else 7 if "Red" in fields else 6)
    header.scales = np.array([fields[axis].get("scale", 0.001) for axis in "XYZ"], float)
    centre = np.round(np.reshape(metadata["bounds"], (2, 3)).mean(axis=0))
    header.offsets = np.array(
        [
            fields[axis].get("offset", 0 if "scale" in fields[axis] else centre_value)
            for axis, centre_value in zip("XYZ", centre, strict=True)
        ],
        float,
    )
    standard_names = {*header.point_format.dimension_names, "x", "y", "z", "classification_flags"}
    header.add_extra_dims(
        [
            laspy.ExtraBytesParams(name, _get_dtype(field))
            for name, field in fields.items()
            if _get_las_name(name) not in standard_names
        ]
    )
    if crs:
        header.add_crs(crs)
    return header


def _read_node_points(
    read_file: ReadFile, key: str, metadata: dict[str, Any], header: laspy.LasHeader
) -> laspy.ScaleAwarePointRecord:
    data_type = metadata["dataType"]
    data = read_file(f"ept-data/{key}.{ {'laszip': 'laz', 'binary': 'bin', 'zstandard': 'zst'}[data_type] }")
    columns: dict[str, Any] = {}
    if data_type == "laszip":
        node = laspy.read(BytesIO(data))
        columns = {name: node[name] for name in [*"xyz", *node.point_format.dimension_names] if name not in "XYZ"}
        if "scan_angle_rank" in columns:
            columns["scan_angle"] = np.round(columns.pop("scan_angle_rank") / 0.006)
    else:
        if data_type == "zstandard":
            import zstandard

            data = zstandard.ZstdDecompressor().stream_reader(data).read()
        table = np.frombuffer(data, [(field["name"], _get_dtype(field)) for field in metadata["schema"]])
        extra_names = set(header.point_format.extra_dimension_names)
        for field in metadata["schema"]:
            name, values = field["name"], table[field["name"]]
            if name in ("X", "Y", "Z"):
                values = values * field.get("scale", 1.0) + field.get("offset", 0.0)
            columns[name if name in extra_names else _get_las_name(name)] = (
                np.round(values / 0.006) if name == "ScanAngleRank" else values
            )
    points = laspy.ScaleAwarePointRecord.zeros(len(columns["x"]), header=header)
    for name, values in columns.items():
        if name in ("x", "y", "z", "classification_flags", *header.point_format.dimension_names):
            points[name] = np.asarray(values)
    return points
