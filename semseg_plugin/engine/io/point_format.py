"""The fields of raw LAS points, which are structured arrays in the file's record layout."""

from __future__ import annotations

from functools import cache

import laspy
import numpy as np

EXTRA_BYTES_FIELD = "extra"
"""The field that holds all of a point's extra bytes."""


@cache
def get_point_dtype(point_format: int, size: int | None = None) -> np.dtype:
    standard_dtype = laspy.PointFormat(point_format).dtype()
    extra_byte_count = (size or standard_dtype.itemsize) - standard_dtype.itemsize
    return (
        np.dtype([*standard_dtype.descr, (EXTRA_BYTES_FIELD, "u1", (extra_byte_count,))])
        if extra_byte_count
        else standard_dtype
    )


def view_as_bytes(raw: np.ndarray) -> np.ndarray:
    """(n, point size) uint8 view of contiguous raw points."""
    return raw.view(np.uint8).reshape(len(raw), raw.itemsize)


def is_legacy_format(raw: np.ndarray) -> bool:
    """Return whether `raw` has a point format from 0 to 5, which packs a 5-bit class and three flags in one byte."""
    return "raw_classification" in (raw.dtype.names or ())


def get_raw_xyz(raw: np.ndarray) -> np.ndarray:
    """(n, 3) int32 unscaled coordinates."""
    return np.column_stack([raw[name] for name in "XYZ"])


def get_classes(raw: np.ndarray) -> np.ndarray:
    return raw["raw_classification"] & 31 if is_legacy_format(raw) else raw["classification"].copy()


def set_classes(raw: np.ndarray, classes: np.ndarray) -> None:
    if is_legacy_format(raw):
        raw["raw_classification"] = raw["raw_classification"] & 224 | classes
    else:
        raw["classification"] = classes


def get_withheld_flags(raw: np.ndarray) -> np.ndarray:
    return (raw["raw_classification"] & 128 if is_legacy_format(raw) else raw["classification_flags"] & 4) != 0


def get_returns(raw: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(n,) uint8 return numbers and return counts, as the file has them."""
    bits = raw["bit_fields"].copy()
    return (bits & 7, bits >> 3 & 7) if is_legacy_format(raw) else (bits & 15, bits >> 4)


def find_common_point_format(formats: set[int], high_classes: bool) -> int:
    """Return the smallest point format with every field of `formats`, and 8-bit classes if `high_classes`."""

    def get_field_names(point_format: int) -> set[str]:
        return set(laspy.PointFormat(point_format).dimension_names) - {"scan_angle_rank"}

    required_fields = set().union(*map(get_field_names, formats))
    return next(
        candidate for candidate in range(6 if high_classes else 0, 11) if required_fields <= get_field_names(candidate)
    )


def convert_point_format(raw: np.ndarray, point_format: int, target_format: int, target_size: int) -> np.ndarray:
    """Convert (n,) `raw` points to the fields of `target_format`, and at least as many extra bytes."""
    converted = np.zeros(len(raw), get_point_dtype(target_format, target_size))
    if target_format == point_format:
        view_as_bytes(converted)[:, : raw.itemsize] = view_as_bytes(raw)
        return converted
    source = laspy.PackedPointRecord(raw, laspy.PointFormat(point_format))
    target = laspy.PackedPointRecord(converted, laspy.PointFormat(target_format))
    for name in source.point_format.dimension_names:
        if name == "scan_angle_rank" and target_format >= 6:
            target["scan_angle"] = np.round(source[name] / 0.006)  # from degrees to steps of 0.006 degrees
        elif name in target.point_format.dimension_names:
            target[name] = np.asarray(source[name])
    if EXTRA_BYTES_FIELD in (raw.dtype.names or ()):
        converted[EXTRA_BYTES_FIELD][:, : raw[EXTRA_BYTES_FIELD].shape[1]] = raw[EXTRA_BYTES_FIELD]
    return converted
