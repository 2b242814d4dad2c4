"""Conversion of LAS 1.3 and 1.4 to LAS 1.2, for clients whose software reads nothing newer."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pyproj

from ...core.errors import SemsegError
from ...core.progress import Progress
from .crs import read_crs
from .extra_bytes import get_extra_byte_count
from .las_layout import (
    GEO_ASCII_KEY,
    GEO_DIRECTORY_KEY,
    GEO_DOUBLES_KEY,
    MAX_VLR_BYTES,
    LasLayout,
    VariableLengthRecord,
)
from .point_format import EXTRA_BYTES_FIELD, get_point_dtype, get_returns

_LEGACY_POINT_FORMATS = {0: 0, 1: 1, 2: 2, 3: 3, 6: 1, 7: 3, 8: 3}
_MAX_RETURN_COUNT = 7
_GPS_TIME_TYPE_BIT = 1
_SCAN_ANGLE_STEP = 0.006  # degrees


def downgrade_layout(layout: LasLayout, progress: Progress) -> LasLayout:
    """Return `layout` as LAS 1.2. Raises `SemsegError` if it has waveforms or records that do not fit."""
    is_oversized = any(record.file_range or len(record.data) > MAX_VLR_BYTES for record in layout.records)
    if is_oversized or layout.point_format not in _LEGACY_POINT_FORMATS:
        raise SemsegError("LAS 1.2 cannot hold waveforms, or records over 64 KB. Use a preset with LAS 1.4.")
    if layout.point_format >= 6:
        progress.warn(
            "LAS 1.2 has no near infrared, scanner channel or overlap flag, and its scan angles are whole degrees."
        )
    crs, point_format = read_crs(layout), _LEGACY_POINT_FORMATS[layout.point_format]
    if crs and (keys := _encode_geo_keys(crs)):
        layout = layout.remove_records(GEO_DOUBLES_KEY, GEO_ASCII_KEY)
        layout = layout.replace_record(VariableLengthRecord.create(GEO_DIRECTORY_KEY, keys, "GeoTIFF keys"))
    elif crs and not layout.find_record(GEO_DIRECTORY_KEY):
        progress.warn("The CRS has no EPSG code, so it is written only as WKT, which LAS 1.2 readers may ignore.")
    layout = replace(layout, records=tuple(replace(record, is_extended=False) for record in layout.records))
    return layout.replace_header_fields(
        version=(1, 2),
        encoding=layout.header["encoding"] & _GPS_TIME_TYPE_BIT,
        point_format=point_format,
        point_size=get_point_dtype(point_format).itemsize + get_extra_byte_count(layout),
    )


def _encode_geo_keys(crs: pyproj.CRS) -> bytes | None:
    """Return the GeoTIFF key directory, or None unless every part of `crs` has an EPSG code."""
    parts = [part.source_crs or part if part.is_bound else part for part in crs.sub_crs_list or [crs]]
    codes = [part.to_epsg() or 0 for part in parts]
    if not all(0 < code < 32767 for code in codes):
        return None
    model_type, horizontal_key = (2, 2048) if parts[0].is_geographic else (1, 3072)
    keys = {1024: model_type, 1025: 1, **dict(zip((horizontal_key, 4096), codes, strict=False))}
    return np.array([(1, 1, 0, len(keys)), *((key, 0, 1, value) for key, value in keys.items())], "<u2").tobytes()


def downgrade_points(raw: np.ndarray, target_format: int, target_size: int) -> np.ndarray:
    """Convert (n,) `raw` points of format 6 to 8 to the legacy `target_format`. The caller sets their classes."""
    return_numbers, return_counts = get_returns(raw)
    if max(return_numbers.max(initial=0), return_counts.max(initial=0)) > _MAX_RETURN_COUNT:
        raise SemsegError(
            "LAS 1.2 holds up to {maximum} returns per pulse, and the point cloud has more. Use a preset with LAS 1.4.",
            maximum=_MAX_RETURN_COUNT,
        )
    converted, flags = np.zeros(len(raw), get_point_dtype(target_format, target_size)), raw["classification_flags"]
    for name in set(converted.dtype.names or ()) & set(raw.dtype.names or ()) - {EXTRA_BYTES_FIELD}:
        converted[name] = raw[name]
    converted["bit_fields"] = return_numbers | return_counts << 3 | flags & 0xC0  # scan direction and edge
    converted["raw_classification"] = (flags & 7) << 5  # synthetic, key point and withheld
    converted["scan_angle_rank"] = np.rint(raw["scan_angle"] * _SCAN_ANGLE_STEP).clip(-90, 90)
    if EXTRA_BYTES_FIELD in (raw.dtype.names or ()):
        converted[EXTRA_BYTES_FIELD][:, : raw[EXTRA_BYTES_FIELD].shape[1]] = raw[EXTRA_BYTES_FIELD]
    return converted
