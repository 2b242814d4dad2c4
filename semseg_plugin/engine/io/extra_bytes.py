"""Parsing and allocation of attributes in a LAS file's extra bytes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...core.errors import SemsegError
from ..geometry.attributes import PointAttribute
from .las_layout import EXTRA_BYTES_KEY, MAX_VLR_BYTES, LasLayout, VariableLengthRecord
from .point_format import get_point_dtype

# LAS 1.4 R15, table 24.
DESCRIPTOR = np.dtype([
    ("reserved", "V2"), ("type", "u1"), ("options", "u1"), ("name", "S32"), ("unused", "V4"), ("no_data", "V24"),
    ("minimum", "V24"), ("maximum", "V24"), ("scale", "<f8", 3), ("offset", "<f8", 3), ("description", "S32"),
])  # fmt: skip
_DTYPES = ("u1", "i1", "<u2", "<i2", "<u4", "<i4", "<u8", "<i8", "<f4", "<f8")
_UNDOCUMENTED_TYPE, _FLOAT32_TYPE = 0, 9
_DESCRIPTION_PREFIX = b"Semseg: "


def get_extra_byte_count(layout: LasLayout) -> int:
    return layout.point_size - get_point_dtype(layout.point_format).itemsize


def read_descriptors(layout: LasLayout) -> list[tuple[np.ndarray, int]]:
    """Return each descriptor with its byte offset. Together they cover exactly the extra bytes."""
    data = b"".join(record.data for record in layout.records if record.key == EXTRA_BYTES_KEY)
    descriptors: list[tuple[np.ndarray, int]] = []
    offset = 0
    table: np.ndarray = np.frombuffer(data, DESCRIPTOR, len(data) // DESCRIPTOR.itemsize)
    for descriptor in table:
        size = get_descriptor_size(descriptor)
        if all(_get_name(descriptor) != _get_name(other) for other, _ in descriptors):
            if offset + size > get_extra_byte_count(layout):
                break
            descriptors.append((descriptor, offset))
            offset += size
    while offset < get_extra_byte_count(layout):
        # Some readers parse `options`, the count of undocumented bytes, as flags. Values below 8 are unaffected.
        size = min(get_extra_byte_count(layout) - offset, 7)
        descriptors.append((_create_descriptor(f"undocumented_{offset}", _UNDOCUMENTED_TYPE, size, b""), offset))
        offset += size
    return descriptors


def repair_descriptors(layout: LasLayout) -> LasLayout:
    """Make an extra-bytes record that disagrees with the point record length describe exactly the extra bytes."""
    data = b"".join(record.data for record in layout.records if record.key == EXTRA_BYTES_KEY)
    count, remainder = divmod(len(data), DESCRIPTOR.itemsize)
    table: np.ndarray = np.frombuffer(data, DESCRIPTOR, count)
    if not data or (not remainder and sum(map(get_descriptor_size, table)) == get_extra_byte_count(layout)):
        return layout
    repaired = b"".join(descriptor.tobytes() for descriptor, _ in read_descriptors(layout))
    if not 0 < len(repaired) <= MAX_VLR_BYTES:
        return layout.remove_records(EXTRA_BYTES_KEY)
    return layout.replace_record(VariableLengthRecord.create(EXTRA_BYTES_KEY, repaired, "Extra bytes"))


def get_descriptor_size(descriptor: np.ndarray) -> int:
    type_index = int(descriptor["type"]) - 1
    return (
        np.dtype(_DTYPES[type_index % 10]).itemsize * (type_index // 10 + 1)
        if type_index >= 0
        else int(descriptor["options"])
    )


def add_attributes(
    layout: LasLayout, attributes: Sequence[PointAttribute]
) -> tuple[LasLayout, dict[str, tuple[str, int]]]:
    """Return `layout` extended by `attributes`, and each attribute's stored name and offset in the extra bytes.

    An attribute that Semseg wrote is replaced. A third-party attribute is kept, and the new name gets a numeric suffix.
    """
    if not attributes:
        return layout, {}
    descriptors, size, locations = read_descriptors(layout), get_extra_byte_count(layout), {}
    for attribute in attributes:
        third_party_names = {
            _get_name(descriptor).lower() for descriptor, _ in descriptors if not _is_semseg_attribute(descriptor)
        }
        names = (attribute.name, *(f"{attribute.name[:28]}_{number}" for number in range(2, 999)))
        name = next(name for name in names if name.lower() not in third_party_names)
        offset = next((offset for descriptor, offset in descriptors if _get_name(descriptor) == name), size)
        if offset == size:
            descriptors.append(
                (_create_descriptor(name, _FLOAT32_TYPE, 0, _DESCRIPTION_PREFIX + attribute.description.encode()), size)
            )
            size += 4
        locations[attribute.name] = (name, offset)
    data = b"".join(descriptor.tobytes() for descriptor, _ in descriptors)
    if len(data) > MAX_VLR_BYTES:
        raise SemsegError("LAS supports at most 341 attributes, but the output needs {count}.", count=len(descriptors))
    extended_layout = layout.replace_header_fields(point_size=get_point_dtype(layout.point_format).itemsize + size)
    return extended_layout.replace_record(VariableLengthRecord.create(EXTRA_BYTES_KEY, data, "Extra bytes")), locations


def find_attribute_offset(layout: LasLayout, name: str) -> int | None:
    """Return the byte offset of the last float32 attribute `name`, with or without a numeric suffix."""
    offsets = [
        offset
        for descriptor, offset in read_descriptors(layout)
        if descriptor["type"] == _FLOAT32_TYPE and _get_name(descriptor).rstrip("_0123456789") == name
    ]
    return offsets[-1] if offsets else None


def _get_name(descriptor: np.ndarray) -> str:
    return bytes(descriptor["name"]).split(b"\0")[0].decode("latin-1")


def _is_semseg_attribute(descriptor: np.ndarray) -> bool:
    return descriptor["type"] == _FLOAT32_TYPE and bytes(descriptor["description"]).startswith(_DESCRIPTION_PREFIX)


def _create_descriptor(name: str, data_type: int, options: int, description: bytes) -> np.ndarray:
    descriptor = np.zeros(1, DESCRIPTOR)[0]
    descriptor["name"], descriptor["type"], descriptor["options"] = name.encode(), data_type, options
    descriptor["description"] = description[:31]
    return descriptor
