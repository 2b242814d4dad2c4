"""Download of a point cloud at a URL, or an extent of it, into a local LAS file."""

from __future__ import annotations

import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import laspy
import lazrs
import numpy as np
import pyproj

from ...core.errors import SemsegError
from ...core.messages import redact_urls
from ...core.progress import Progress
from ..geometry.bounds import Bounds, buffer_bounds, compute_bounds, get_corners
from .coordinate_frame import CoordinateFrame
from .crs import parse_crs

Extent = tuple[Bounds, str | None]
"""Bounds, and their CRS if it differs from the point cloud's."""


class _PrefetchingCopcReader(laspy.CopcReader):
    """Prefetches nodes, since laspy requests them concurrently only through its built-in stream."""

    def _fetch_all_chunks(self, grouped_nodes: Any) -> Any:
        self.source.prefetch([(nodes[0].offset, sum(node.byte_size for node in nodes)) for nodes in grouped_nodes])
        return super()._fetch_all_chunks(grouped_nodes)


def fetch_copc(url: str, temporary_directory: Path, extent: Extent | None, margin: float, progress: Progress) -> Path:
    """Download the file at `url`. With `extent`, download only the COPC points within `margin` metres of it."""
    from .http_client import RangeStream, open_http_client

    with translate_fetch_errors(url):
        name = Path(unquote(urlsplit(redact_urls(url)).path)).name or "cloud.laz"
    path = create_download_path(name, temporary_directory, progress)
    with translate_fetch_errors(url), open_http_client(progress) as client, path.open("wb") as file:
        if extent is None or not name.lower().endswith(".copc.laz"):
            client.download(url, file)
            return path
        with _PrefetchingCopcReader(RangeStream(client, url), close_fd=False) as reader:
            header = reader.header
            west, south, east, north = compute_query_bounds(extent, margin, header.parse_crs())
            reader.source.seek(header.start_of_first_evlr)  # laspy leaves these unread, and the CRS may be there
            header.evlrs = laspy.vlrs.vlrlist.VLRList.read_from(reader.source, header.number_of_evlrs, extended=True)
            for records in (header.vlrs, header.evlrs):
                records[:] = [record for record in records if record.user_id != "copc"]
            with laspy.LasWriter(file, header, do_compress=True, closefd=False) as writer:
                bounds = laspy.Bounds(np.array([west, south]), np.array([east, north]))
                for level in range(32):  # one level per query bounds memory and cancellation latency
                    progress.raise_if_cancelled()
                    writer.write_points(reader.query(bounds, level=level))
                writer.write_evlrs(header.evlrs)
    return path


def create_download_path(name: str, temporary_directory: Path, progress: Progress) -> Path:
    """Start the download stage, and return a path in a new directory, since two sources may have the same `name`."""
    progress.start_stage("Fetching {name}", name=name)
    directory = temporary_directory / uuid.uuid4().hex
    directory.mkdir()
    return directory / re.sub(r"[^\w.-]", "_", name)


@contextmanager
def translate_fetch_errors(location: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, KeyError, OverflowError, laspy.LaspyException, lazrs.LazrsError) as error:
        raise SemsegError("Cannot read {path}: {cause}.", path=location, cause=error) from error


def compute_query_bounds(extent: Extent, margin: float, crs: pyproj.CRS | None) -> Bounds:
    """Return `extent` buffered by `margin` metres, in the point cloud's native coordinates."""
    x, y = CoordinateFrame(crs).transform_from_crs(parse_crs(extent[1]) if extent[1] else None, *get_corners(extent[0]))
    frame = CoordinateFrame.from_crs(crs, (x[0], y[0]))
    return compute_bounds(
        *frame.from_metres(*get_corners(buffer_bounds(compute_bounds(*frame.to_metres(x, y)), margin)))
    )
