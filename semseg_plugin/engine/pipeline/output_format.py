"""The layout of an output: the input's layout, changed only as merging, new classes and new attributes require."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...core.errors import SemsegError
from ...core.progress import Progress
from ..geometry.attributes import PointAttribute
from ..io.crs import WKT_BIT, format_wkt, read_crs
from ..io.extra_bytes import add_attributes, get_extra_byte_count, read_descriptors
from ..io.las_downgrade import downgrade_layout, downgrade_points
from ..io.las_layout import (
    GEO_ASCII_KEY,
    GEO_DIRECTORY_KEY,
    GEO_DOUBLES_KEY,
    INDEX_USER_IDS,
    WKT_KEY,
    LasLayout,
    VariableLengthRecord,
)
from ..io.las_reader import LasFile
from ..io.manual_points import MANUAL_POINTS_KEY, get_manual_point_records
from ..io.point_format import convert_point_format, find_common_point_format, get_point_dtype
from .tile_set import Tile

_WAVEFORM_FORMATS = {4, 5, 9, 10}


@dataclass(frozen=True)
class OutputFormat:
    """`attribute_offsets` gives each new attribute's offset among the extra bytes."""

    layout: LasLayout
    attribute_offsets: dict[str, int]

    @classmethod
    def from_tiles(
        cls,
        tiles: Sequence[Tile],
        attributes: Sequence[PointAttribute],
        highest_class: int,
        progress: Progress,
        las_version: str | None = None,
    ) -> OutputFormat:
        """`las_version` is "1.2" or "1.4", if a delivery preset requires one."""
        first_layout = tiles[0].file.layout
        layout = replace(
            first_layout,
            records=tuple(record for record in first_layout.records if record.key[0] not in INDEX_USER_IDS),
        )
        if len(tiles) > 1:
            layout = _merge_layouts(layout, tiles, progress)
        if las_version == "1.2" and highest_class > 31:
            raise SemsegError(
                "LAS 1.2 holds class codes up to 31, and the output has class {code}.", code=highest_class
            )
        point_formats = {tile.file.layout.point_format for tile in tiles}
        point_format = find_common_point_format(point_formats, highest_class > 31 or las_version == "1.4")
        layout = _convert_layout(layout, point_format, progress)
        if tiles[0].frame.crs and read_crs(layout) is None:
            layout = _set_wkt(layout, format_wkt(tiles[0].frame.crs))
        if las_version == "1.2" and layout.minor_version != 2:
            layout = downgrade_layout(layout, progress)
        layout, fields = add_attributes(layout, attributes)
        for requested_name, (name, _) in fields.items():
            if name != requested_name:
                progress.info(
                    "The cloud already has an attribute {old}, so the new one is named {new}.",
                    old=requested_name,
                    new=name,
                )
        return cls(layout, {requested_name: offset for requested_name, (_, offset) in fields.items()})

    @classmethod
    def from_layout(cls, layout: LasLayout, highest_class: int, progress: Progress) -> OutputFormat:
        """The layout of one file whose classes change in place."""
        layout = layout.remove_records(*(record.key for record in layout.records if record.key[0] in INDEX_USER_IDS))
        return cls(
            _convert_layout(layout, find_common_point_format({layout.point_format}, highest_class > 31), progress), {}
        )

    def convert_points(self, raw: np.ndarray, file: LasFile) -> np.ndarray:
        """Convert raw points of `file` to this layout. `raw` may be modified in place."""
        layout = self.layout
        if file.layout.point_format >= 6 > layout.point_format:
            raw = downgrade_points(raw, layout.point_format, layout.point_size)
        elif (file.layout.point_format, file.layout.point_size) != (layout.point_format, layout.point_size):
            raw = convert_point_format(raw, file.layout.point_format, layout.point_format, layout.point_size)
        if any((file.layout.header[name] != layout.header[name]).any() for name in ("scales", "offsets")):
            for axis, values in enumerate(file.get_coordinates(raw)):
                raw["XYZ"[axis]] = self.quantize_coordinates(values, axis)
        return raw

    def quantize_coordinates(self, values: np.ndarray, axis: int) -> np.ndarray:
        steps = np.rint((values - self.layout.header["offsets"][axis]) / self.layout.header["scales"][axis])
        if np.abs(steps).max(initial=0) >= 2**31:
            raise SemsegError("The coordinates exceed the range of one file at this scale. Write a VPC instead.")
        return steps.astype(np.int32)


def _convert_layout(layout: LasLayout, point_format: int, progress: Progress) -> LasLayout:
    if point_format == layout.point_format:
        return layout
    progress.info(
        "The point format changes from {old} to {new}, to hold every class and field.",
        old=layout.point_format,
        new=point_format,
    )
    return _upgrade_point_format(layout, point_format)


def _set_wkt(layout: LasLayout, wkt: str) -> LasLayout:
    layout = layout.replace_record(VariableLengthRecord.create(WKT_KEY, wkt.encode() + b"\0", "OGC WKT"))
    return (
        layout.replace_header_fields(encoding=layout.header["encoding"] | WKT_BIT)
        if layout.minor_version >= 4
        else layout
    )


def _upgrade_point_format(layout: LasLayout, point_format: int) -> LasLayout:
    crs = read_crs(layout)
    min_version = 4 if point_format >= 6 else 2
    layout = layout.replace_header_fields(
        version=(1, max(layout.minor_version, min_version)),
        point_format=point_format,
        point_size=get_point_dtype(point_format).itemsize + get_extra_byte_count(layout),
    )
    if point_format < 6:
        return layout
    layout = layout.replace_header_fields(encoding=layout.header["encoding"] | WKT_BIT)
    # These formats allow only WKT.
    return (
        _set_wkt(layout.remove_records(GEO_DIRECTORY_KEY, GEO_DOUBLES_KEY, GEO_ASCII_KEY), format_wkt(crs))
        if crs
        else layout
    )


def _merge_layouts(layout: LasLayout, tiles: Sequence[Tile], progress: Progress) -> LasLayout:
    def get_merge_key(tile: Tile) -> object:
        fields = [
            (descriptor["name"], descriptor["type"], descriptor["scale"].tolist(), descriptor["offset"].tolist())
            for descriptor, _ in read_descriptors(tile.file.layout)
        ]
        return fields, round(tile.frame.vertical_scale, 9)

    for tile in tiles:
        if tile.file.layout.point_format in _WAVEFORM_FORMATS:
            raise SemsegError("{path} has waveforms, which cannot be merged. Write a VPC instead.", path=tile.file.path)
        if get_merge_key(tile) != get_merge_key(tiles[0]):
            raise SemsegError(
                "{first} and {second} differ in their attributes or height unit. Write a VPC instead.",
                first=tiles[0].file.path,
                second=tile.file.path,
            )
    headers = np.array([tile.file.layout.header for tile in tiles])
    time_offsets = {tile.file.layout.time_offset for tile in tiles if "gps_time" in (tile.file.dtype.names or ())}
    if len(time_offsets) > 1:
        raise SemsegError("The tiles have different GPS time types or offsets. Write a VPC instead.")
    scales, offsets = np.abs(headers["scales"]).min(axis=0), layout.header["offsets"]
    steps = np.concatenate([headers["offsets"] - offsets, headers["scales"]]) / scales
    is_misaligned = np.abs(steps - np.rint(steps)).max(axis=0) > 1e-3
    if is_misaligned.any():
        max_distances = np.abs(headers["bounds"] - offsets[:, None]).max(axis=(0, 2))
        scales = np.where(is_misaligned & (max_distances / scales < 2e8), scales / 10, scales)
        progress.info("The tiles' offsets differ, so coordinates are rounded to {step:g}.", step=scales.max())
    manual_records = dict.fromkeys(record for tile in tiles for record in get_manual_point_records(tile.file.layout))
    layout = replace(layout, records=(*layout.remove_records(MANUAL_POINTS_KEY).records, *manual_records))
    return layout.replace_header_fields(scales=scales).replace_time_offset(next(iter(time_offsets), None))
