"""Parsing of a LAS file's CRS from WKT or GeoTIFF keys."""

from __future__ import annotations

import struct
import warnings
from functools import lru_cache

import numpy as np
import pyproj
from pyproj.crs import CompoundCRS
from pyproj.exceptions import CRSError

from ...core.errors import SemsegError
from .las_layout import GEO_ASCII_KEY, GEO_DIRECTORY_KEY, GEO_DOUBLES_KEY, WKT_KEY, LasLayout

_MODEL_TYPE_KEY = 1024
_GEOGRAPHIC_KEY = 2048
_PROJECTED_KEY = 3072
_LINEAR_UNIT_KEY = 3076
_VERTICAL_KEY = 4096
_VERTICAL_UNIT_KEY = 4099
_UNITS = {9001: ("metre", 1.0), 9002: ("foot", 0.3048), 9003: ("US survey foot", 1200 / 3937)}
WKT_BIT = 16


def parse_crs(text: str) -> pyproj.CRS:
    try:
        return pyproj.CRS.from_user_input(text)
    except CRSError:
        raise SemsegError("'{text}' is not a known coordinate system.", text=text[:80]) from None


def read_crs(layout: LasLayout) -> pyproj.CRS | None:
    """Return the file's CRS, including the vertical CRS if the file specifies it or its unit."""
    keys = (WKT_KEY, GEO_DIRECTORY_KEY, GEO_DOUBLES_KEY, GEO_ASCII_KEY)
    return _parse_crs_records(
        bool(layout.header["encoding"] & WKT_BIT), *(layout.find_record(key) or b"" for key in keys)
    )


def format_wkt(crs: pyproj.CRS) -> str:
    """Format `crs` as WKT 1, which the LAS specification requires, or as WKT 2 if WKT 1 cannot represent it."""
    try:
        return crs.to_wkt("WKT1_GDAL")
    except CRSError:
        return crs.to_wkt()


@lru_cache(64)
def _parse_crs_records(
    prefer_wkt: bool, wkt: bytes, directory: bytes, doubles: bytes, text: bytes
) -> pyproj.CRS | None:
    entries = np.frombuffer(directory, "<u2", len(directory) // 8 * 4).reshape(-1, 4)[1:]
    keys = {key: value for key, location, _, value in entries.tolist() if location == 0 and value}
    crs = _try_parse_crs(wkt.split(b"\0")[0].decode("utf-8", "replace"))
    if crs is None or (not prefer_wkt and _is_epsg_code(keys.get(_PROJECTED_KEY)) and not crs.is_compound):
        crs = _parse_geo_keys(keys, directory, doubles, text) or crs
    vertical_crs = _parse_vertical_crs(keys)
    if crs is None or vertical_crs is None or len(crs.axis_info) > 2:
        return crs
    return pyproj.CRS(CompoundCRS(f"{crs.name} + {vertical_crs.name}", [crs, vertical_crs]).to_wkt())


def _try_parse_crs(text: str) -> pyproj.CRS | None:
    try:
        return pyproj.CRS.from_user_input(text) if text.strip() else None
    except CRSError:
        return None


def _is_epsg_code(value: int | None) -> bool:
    return value is not None and 1024 <= value <= 32766


def _parse_geo_keys(keys: dict[int, int], directory: bytes, doubles: bytes, text: bytes) -> pyproj.CRS | None:
    is_projected = keys.get(_MODEL_TYPE_KEY) == 1 or (_PROJECTED_KEY in keys and keys.get(_MODEL_TYPE_KEY) != 2)
    code = keys.get(_PROJECTED_KEY if is_projected else _GEOGRAPHIC_KEY)
    crs = _try_parse_crs(f"EPSG:{code}") if _is_epsg_code(code) else None
    unit = _UNITS.get(keys.get(_LINEAR_UNIT_KEY, 0))
    if crs and (crs.is_geographic or not unit or abs(crs.axis_info[0].unit_conversion_factor - unit[1]) < 1e-9):
        return crs
    return (
        _parse_with_gdal(directory, doubles, text)
        if keys.keys() & {_PROJECTED_KEY, _GEOGRAPHIC_KEY, _LINEAR_UNIT_KEY}
        else None
    )


def _parse_vertical_crs(keys: dict[int, int]) -> pyproj.CRS | None:
    crs = _try_parse_crs(f"EPSG:{keys[_VERTICAL_KEY]}") if _is_epsg_code(keys.get(_VERTICAL_KEY)) else None
    if crs and not crs.is_vertical:
        crs = None
    name, metres_per_unit = _UNITS.get(keys.get(_VERTICAL_UNIT_KEY, 0), ("", 0.0))
    if not name or (crs and abs(crs.axis_info[0].unit_conversion_factor - metres_per_unit) < 1e-9):
        return crs
    datum = crs.datum.name if crs and crs.datum else "unknown"
    return pyproj.CRS(
        f'VERT_CS["{datum} ({name})",VERT_DATUM["{datum}",2005],UNIT["{name}",{metres_per_unit!r}],AXIS["Up",UP]]'
    )


def _parse_with_gdal(directory: bytes, doubles: bytes, text: bytes) -> pyproj.CRS | None:
    """Parse a user-defined CRS with GDAL, from a one-pixel TIFF that contains the keys."""
    import rasterio

    entries = np.frombuffer(directory, "<u2", len(directory) // 8 * 4).reshape(-1, 4)
    entries = np.vstack([entries[:1], entries[1:][entries[1:, 0] > 0]])  # some writers pad with empty keys
    entries[0, 3] = len(entries) - 1
    short_tags = {256: 1, 257: 1, 258: 8, 262: 1, 273: 0, 279: 1}
    tags = [struct.pack("<HHII", tag, 3, 1, value) for tag, value in short_tags.items()]
    blobs = [
        (34735, 3, 2, entries.tobytes()),
        (34736, 12, 8, doubles.ljust(8, b"\0")),
        (34737, 2, 1, text.replace(b"\0", b"|").ljust(8, b"|") + b"\0"),
    ]
    data = b""
    for tag, field_type, item_size, blob in blobs:
        tags.append(struct.pack("<HHII", tag, field_type, len(blob) // item_size, 14 + 12 * 9 + len(data)))
        data += blob
    tiff = struct.pack("<2sHIH", b"II", 42, 8, len(tags)) + b"".join(tags) + bytes(4) + data
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
        with rasterio.MemoryFile(tiff) as memory_file, memory_file.open() as image:
            return _try_parse_crs(image.crs.to_wkt()) if image.crs else None
