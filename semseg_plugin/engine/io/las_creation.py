"""Creation of LAS files that have no input layout."""

from __future__ import annotations

from pathlib import Path

import laspy
import numpy as np

from ...core.progress import Progress
from ..geometry.point_cloud import PointCloud
from .crs import parse_crs
from .las_layout import SOFTWARE
from .las_writer import create_las_output


def create_las_header(point_format: int, crs: str | None) -> laspy.LasHeader:
    header = laspy.LasHeader(version="1.4", point_format=point_format)
    header.generating_software, header.global_encoding.wkt = SOFTWARE, True
    if crs:
        header.add_crs(parse_crs(crs))
    return header


def write_point_cloud(path: Path, points: PointCloud, crs: str | None, progress: Progress) -> None:
    """Write `points` as a new LAS 1.4 file with a scale of 0.01 m."""
    header = create_las_header(6 if points.colour is None else 7, crs)
    header.offsets = np.array([*points.origin, 0.0])
    las_data = laspy.LasData(header, laspy.ScaleAwarePointRecord.zeros(len(points), header=header))
    las_data.X, las_data.Y, las_data.Z = np.rint(points.xyz.T.astype(np.float64) / header.scales[:, None]).astype(
        np.int32
    )
    las_data.return_number, las_data.number_of_returns = points.return_number, points.return_count
    las_data.classification = points.classification
    if points.intensity is not None:
        las_data.intensity = points.intensity
    if points.colour is not None:
        las_data.red, las_data.green, las_data.blue = points.colour.T.astype(np.uint16) * 257
    with create_las_output(path, progress) as (temporary_path, _):
        las_data.write(temporary_path)
