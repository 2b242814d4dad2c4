"""The layout of a COPC file that holds the points of one or more LAS files, and the conversion of their points."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...core.errors import SemsegError
from .crs import WKT_BIT, format_wkt, read_crs
from .extra_bytes import get_descriptor_size, get_extra_byte_count, read_descriptors
from .las_layout import (
    ADJUSTED_TIME_OFFSET,
    EXTRA_BYTES_KEY,
    GEO_ASCII_KEY,
    GEO_DIRECTORY_KEY,
    GEO_DOUBLES_KEY,
    INDEX_USER_IDS,
    LASZIP_KEY,
    WKT_KEY,
    LasLayout,
    VariableLengthRecord,
)
from .las_reader import LasFile
from .manual_points import get_manual_point_records
from .point_format import EXTRA_BYTES_FIELD, convert_point_format, get_point_dtype

_WAVEFORM_BITS, _FIRST_WAVEFORM_RECORD_ID = 6, 100  # of the global encoding; of the user "LASF_Spec"


def create_copc_layout(sources: Sequence[LasFile]) -> LasLayout:
    """Return a LAS 1.4 layout of point format 6, 7 or 8, which has every field of `sources` except waveforms.

    One source keeps its records. Of several, only the CRS and the manually edited points are kept.
    """
    first, names = sources[0].layout, {name for source in sources for name in source.dtype.names or ()}
    records = [record for record in first.records if _is_portable_record(record)]
    if len(sources) > 1:
        records = [*dict.fromkeys(record for source in sources for record in get_manual_point_records(source.layout))]
    # LAS 1.4 has no other time offset than that of adjusted standard GPS time.
    time_offset = None if first.time_offset is None else ADJUSTED_TIME_OFFSET
    layout = LasLayout(first.header, tuple(records)).replace_time_offset(time_offset)
    if wkt := _read_wkt(first):
        layout = layout.replace_record(VariableLengthRecord.create(WKT_KEY, wkt, "OGC WKT"))
    descriptors = [descriptor for source in sources for descriptor, _ in read_descriptors(source.layout)]
    distinct = list({descriptor["name"]: descriptor for descriptor in descriptors}.values())
    if distinct:
        data = b"".join(descriptor.tobytes() for descriptor in distinct)
        layout = layout.replace_record(VariableLengthRecord.create(EXTRA_BYTES_KEY, data, "Extra bytes"))
    point_format, (scales, offsets) = 8 if "nir" in names else 7 if "red" in names else 6, _select_grid(sources)
    return layout.replace_header_fields(
        version=(1, 4),
        encoding=int(layout.header["encoding"]) & ~_WAVEFORM_BITS | WKT_BIT,
        point_format=point_format,
        point_size=get_point_dtype(point_format).itemsize + sum(map(get_descriptor_size, distinct)),
        scales=scales,
        offsets=offsets,
    )


def convert_to_layout(raw: np.ndarray, source: LasFile, layout: LasLayout) -> np.ndarray:
    """Convert (n,) `raw` points of `source` to `layout`. `raw` may be modified in place."""
    fields, converted = [_index_extra_fields(item) for item in (source.layout, layout)], raw
    if fields[0] != fields[1] or source.layout.point_format != layout.point_format:
        size = get_point_dtype(layout.point_format).itemsize + max(map(get_extra_byte_count, (source.layout, layout)))
        converted = convert_point_format(raw, source.layout.point_format, layout.point_format, size)
        converted = np.ascontiguousarray(converted.view(np.uint8).reshape(len(raw), size)[:, : layout.point_size])
        converted = converted.reshape(-1).view(get_point_dtype(layout.point_format, layout.point_size))
        for key, span in fields[1].items():
            converted[EXTRA_BYTES_FIELD][:, span] = raw[EXTRA_BYTES_FIELD][:, fields[0][key]] if key in fields[0] else 0
    if source.layout.time_offset not in (None, ADJUSTED_TIME_OFFSET):
        converted["gps_time"] += (source.layout.time_offset - ADJUSTED_TIME_OFFSET) * 1e6
    if any((source.layout.header[name] != layout.header[name]).any() for name in ("scales", "offsets")):
        for axis, values in enumerate(source.get_coordinates(raw)):
            steps = np.rint((values - layout.header["offsets"][axis]) / layout.header["scales"][axis])
            if np.abs(steps).max() >= 2**31:
                raise SemsegError("The coordinates exceed the range of one file at this scale. Write a VPC instead.")
            converted["XYZ"[axis]] = steps
    return converted


def _is_portable_record(record: VariableLengthRecord) -> bool:
    user_id, record_id = record.key
    is_waveform = user_id == "LASF_Spec" and record_id >= _FIRST_WAVEFORM_RECORD_ID
    is_rewritten = record.key in (LASZIP_KEY, EXTRA_BYTES_KEY, GEO_DIRECTORY_KEY, GEO_DOUBLES_KEY, GEO_ASCII_KEY)
    return not (is_waveform or is_rewritten or user_id in INDEX_USER_IDS)


def _read_wkt(layout: LasLayout) -> bytes | None:
    """COPC allows only WKT, so GeoTIFF keys are translated."""
    crs = read_crs(layout) if layout.find_record(GEO_DIRECTORY_KEY) else None
    return format_wkt(crs).encode() + b"\0" if crs else layout.find_record(WKT_KEY)


def _select_grid(sources: Sequence[LasFile]) -> tuple[np.ndarray, np.ndarray]:
    """Return the finest scales of `sources` at which all their points fit in int32, and the first one's offsets."""
    headers = np.array([source.layout.header for source in sources])
    if len(sources) == 1:
        return headers["scales"][0], headers["offsets"][0]
    scales, offsets = np.abs(headers["scales"]).min(axis=0), headers["offsets"][0]
    max_steps = np.abs(headers["bounds"] - offsets[:, None]).max(axis=(0, 2)) / scales
    return scales * 10.0 ** np.ceil(np.log10(np.maximum(max_steps / (2**31 - 2), 1))), offsets


def _index_extra_fields(layout: LasLayout) -> dict[tuple[object, ...], slice]:
    """The span of each attribute in the extra bytes, by what must be equal for its bytes to be copied."""
    fields: dict[tuple[object, ...], slice] = {}
    for descriptor, offset in read_descriptors(layout):
        size, encoding = get_descriptor_size(descriptor), (descriptor[name] for name in ("type", "scale", "offset"))
        fields[descriptor["name"], size, b"".join(value.tobytes() for value in encoding)] = slice(offset, offset + size)
    return fields
