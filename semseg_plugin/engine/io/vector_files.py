"""Reading features from GeoPackage, Shapefile and GeoJSON. Import this module only where features are read."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely.errors import ShapelyError
from shapely.geometry import shape

from ...core.errors import SemsegError
from .ogr import import_pyogrio

VectorSource = Mapping[str, Any] | tuple[Any, ...]
"""A GeoJSON dictionary, or (path, layer name or None, *sidecar paths)."""

_DIMENSIONS = {"Point": 0, "LineString": 1, "Polygon": 2}


class Features(NamedTuple):
    """`geometries` is an (n,) array of shapely geometries, and `properties` has the attributes of each."""

    geometries: np.ndarray
    properties: Sequence[Mapping[str, Any]]
    crs: str | None


def read_features(source: VectorSource, *expected_types: str, requires_z: bool = False) -> Features:
    """Return each part of the `expected_types` as a valid, non-empty geometry, which has z only if `requires_z`."""
    name = "GeoJSON" if isinstance(source, Mapping) else source[0]
    if isinstance(source, Mapping):
        geometries, properties, crs = _read_geojson(source)
    elif not source[0].is_file():
        raise SemsegError("There is no file {path}.", path=name)
    elif source[0].suffix.lower() in (".gpkg", ".shp"):
        geometries, properties, crs = _read_layer(source[0], source[1], expected_types, requires_z)
    else:
        geometries, properties, crs = _read_geojson(source[0])
    feature_indices = np.arange(len(geometries))
    while (shapely.get_type_id(geometries) >= shapely.GeometryType.MULTIPOINT).any():
        geometries, parent_indices = shapely.get_parts(geometries, return_index=True)
        feature_indices = feature_indices[parent_indices]
    has_expected_type = np.isin(shapely.get_dimensions(geometries), list(map(_DIMENSIONS.__getitem__, expected_types)))
    geometries, feature_indices = geometries[has_expected_type], feature_indices[has_expected_type]
    coordinates = shapely.get_coordinates(geometries)
    if not np.isfinite(coordinates).all():
        raise SemsegError("{path} has a coordinate that is not a finite number.", path=name)
    if not requires_z:
        geometries = shapely.force_2d(geometries)
    elif not np.isfinite(shapely.get_coordinates(geometries, include_z=True)).all():
        raise SemsegError("{path} has a vertex without a Z coordinate.", path=name)
    is_invalid = ~shapely.is_valid(geometries)
    geometries[is_invalid] = shapely.make_valid(geometries[is_invalid], method="structure", keep_collapsed=False)
    is_kept = ~shapely.is_empty(geometries)
    if not is_kept.any():
        raise SemsegError("{path} contains no feature of the type {kind}.", path=name, kind=" / ".join(expected_types))
    # GeoJSON without a CRS is in degrees by its standard. Larger coordinates are in the point cloud's CRS.
    if not crs and (np.abs(coordinates) <= (180, 90)).all():
        crs = "OGC:CRS84"
    return Features(geometries[is_kept], [properties[index] for index in feature_indices[is_kept]], crs)


def _read_layer(path: Path, layer_name: str | None, expected_types: Sequence[str], keeps_z: bool) -> Features:
    pyogrio = import_pyogrio()
    try:
        layer_types = dict(pyogrio.list_layers(path).tolist())
        candidates = [
            name
            for name, geometry_type in layer_types.items()
            if any(
                type_name in (geometry_type or "") for type_name in (*expected_types, "Unknown", "GeometryCollection")
            )
        ]
        if layer_name and layer_name not in layer_types:
            raise SemsegError(
                "{path} has no layer '{name}'. Its layers: {names}.",
                path=path,
                name=layer_name,
                names=", ".join(layer_types),
            )
        if not layer_name and len(candidates) > 1:
            raise SemsegError(
                '{path} has several layers of the type {kind}: {names}. Name one, as in "{path}|layername={name}".',
                path=path,
                kind=" / ".join(expected_types),
                names=", ".join(candidates),
                name=candidates[0],
            )
        if not layer_name and not candidates:
            return Features(np.empty(0, object), [], None)
        metadata, _, wkb, columns = pyogrio.raw.read(
            path, layer=layer_name or candidates[0], force_2d=not keeps_z, datetime_as_string=True
        )
    except (pyogrio.errors.DataSourceError, pyogrio.errors.DataLayerError, UnicodeError) as error:
        raise SemsegError("Cannot read {path}: {cause}.", path=path, cause=error) from error
    geometries = np.empty(0, object) if wkb is None else shapely.from_wkb(wkb, on_invalid="fix")
    # pyogrio returns NULL as NaN in numeric fields.
    fields = {
        name: [value if value == value else None for value in column.tolist()]
        for name, column in zip(metadata["fields"], columns, strict=True)
    }
    properties = [{name: values[index] for name, values in fields.items()} for index in range(len(geometries))]
    crs = metadata["crs"]
    return Features(geometries, properties, None if not crs or '["Undefined ' in crs[:30] else crs)


def _read_geojson(source: Path | Mapping[str, Any]) -> Features:
    """GDAL is not used here, because it cannot tell a missing `crs` member from EPSG:4326."""
    try:
        data = json.loads(source.read_bytes()) if isinstance(source, Path) else source
        features = data.get("features", [data])
        geometries = [_parse_geometry(feature.get("geometry", feature)) for feature in features]
        properties = [dict(feature.get("properties") or {}) for feature in features]
        crs = data.get("crs")
        crs = crs["properties"]["name"] if isinstance(crs, Mapping) else crs
    except (OSError, ValueError, LookupError, TypeError, AttributeError, ShapelyError) as error:
        name = source if isinstance(source, Path) else "GeoJSON"
        cause = f"the member {error} is missing" if isinstance(error, KeyError) else error
        raise SemsegError("Cannot read {path} as GeoJSON: {cause}.", path=name, cause=cause) from error
    return Features(np.array(geometries, object), properties, str(crs) if crs else None)


def _parse_geometry(geometry: Mapping[str, Any] | None) -> shapely.Geometry | None:
    if not geometry or geometry["type"] == "Feature":
        return None
    if "geometries" in geometry:
        return shapely.GeometryCollection(list(filter(None, map(_parse_geometry, geometry["geometries"]))))
    return shape({**geometry, "coordinates": _normalize_coordinates(geometry["coordinates"], geometry["type"])})


def _normalize_coordinates(coordinates: Sequence[Any], geometry_type: str) -> list[Any]:
    """Drop M, set a missing Z to NaN, and pad a degenerate ring to the four positions that shapely requires."""
    if len(coordinates) and np.isscalar(coordinates[0]):
        x, y = map(float, coordinates[:2])
        return [x, y, z if len(coordinates) > 2 and isinstance(z := coordinates[2], int | float) else np.nan]
    children = [_normalize_coordinates(child, geometry_type) for child in coordinates if len(child)]
    is_ring = "polygon" in geometry_type.lower() and bool(children) and np.isscalar(children[0][0])
    return children + children[-1:] * (4 - len(children)) if is_ring else children
