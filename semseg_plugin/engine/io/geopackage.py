"""Writing layers of features to a GeoPackage, in the CRS and the units of a point cloud."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any

import numpy as np

from ...core.geopackage_check import LAYER_DESCRIPTION_PREFIX
from .coordinate_frame import CoordinateFrame, get_unit_name
from .ogr import import_pyogrio

_MAX_BUFFERED_FEATURES = 20_000


class FieldType(Enum):
    """`HEIGHT`, `LENGTH` and `AREA` are passed in metres, and written in the cloud's vertical or horizontal unit."""

    INTEGER = auto()
    REAL = auto()
    TEXT = auto()
    HEIGHT = auto()
    LENGTH = auto()
    AREA = auto()


@dataclass(frozen=True)
class LayerSchema:
    """`geometry_type` is an OGR name, such as "Point", "Polygon" or "LineString Z"."""

    name: str
    geometry_type: str
    fields: Mapping[str, FieldType]


class GeoPackageWriter:
    """Appends features to the layers of a new file, and buffers a bounded number of them. See `create_geopackage`."""

    def __init__(self, path: Path, layers: Sequence[LayerSchema], frame: CoordinateFrame) -> None:
        self._path, self.frame = path, frame
        self._buffers: dict[str, list[tuple[Any, ...]]] = {layer.name: [] for layer in layers}
        self._created_layer_names: set[str] = set()
        self.feature_counts = dict.fromkeys(self._buffers, 0)

    def add_feature(self, layer: LayerSchema, geometry: Any, /, **values: Any) -> None:
        """Add a shapely `geometry`, in metres on the map, with a value for each field. NaN is written as NULL."""
        buffer = self._buffers[layer.name]
        buffer.append((geometry, *(values[name] for name in layer.fields)))
        self.feature_counts[layer.name] += 1
        if len(buffer) >= _MAX_BUFFERED_FEATURES:
            self.flush_layer(layer)

    def flush_layer(self, layer: LayerSchema) -> None:
        """Write the buffered features, and create the layer if it does not exist. Raises `OSError` on failure."""
        import shapely

        pyogrio = import_pyogrio()
        rows, self._buffers[layer.name] = self._buffers[layer.name], []
        geometries, *columns = ([row[index] for row in rows] for index in range(len(layer.fields) + 1))
        has_z, exists = layer.geometry_type.endswith(" Z"), layer.name in self._created_layer_names
        geometries = shapely.transform(np.array(geometries, object), self._convert_coordinates, include_z=has_z)
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "'crs' was not provided")
                pyogrio.raw.write(
                    str(self._path),
                    shapely.to_wkb(geometries),
                    list(map(self._convert_column, layer.fields.values(), columns)),
                    list(layer.fields),
                    layer=layer.name,
                    driver="GPKG",
                    geometry_type=layer.geometry_type,
                    crs=self.frame.crs.to_wkt() if self.frame.crs else None,
                    append=exists,
                    # The GDAL of QGIS 3.40 warns about later versions.
                    dataset_options={"VERSION": "1.2"},
                    layer_options=None
                    if exists
                    else {"DESCRIPTION": LAYER_DESCRIPTION_PREFIX + self._describe_units()},
                )
        except (pyogrio.errors.DataSourceError, pyogrio.errors.DataLayerError) as error:
            raise OSError(str(error)) from error
        self._created_layer_names.add(layer.name)

    def _convert_coordinates(self, coordinates: np.ndarray) -> np.ndarray:
        x, y = self.frame.from_metres(coordinates[:, 0], coordinates[:, 1])
        return np.column_stack([x, y, coordinates[:, 2:] / self.frame.vertical_scale])

    def _convert_column(self, field_type: FieldType, values: list[Any]) -> np.ndarray:
        if field_type in (FieldType.INTEGER, FieldType.TEXT):
            return np.array(values, np.int64 if field_type is FieldType.INTEGER else object)
        scales = {
            FieldType.HEIGHT: self.frame.vertical_scale,
            FieldType.LENGTH: self.frame.horizontal_scale,
            FieldType.AREA: self.frame.horizontal_scale**2,
        }
        return np.round(np.array(values, np.float64) / scales.get(field_type, 1.0), 3)

    def _describe_units(self) -> str:
        horizontal, vertical = (
            get_unit_name(scale) for scale in (self.frame.horizontal_scale, self.frame.vertical_scale)
        )
        return f"Unit of lengths and areas: {horizontal}. Unit of heights and elevations: {vertical}."


@contextmanager
def create_geopackage(path: Path, layers: Sequence[LayerSchema], frame: CoordinateFrame) -> Iterator[GeoPackageWriter]:
    """Write the new file `path`, such as one from `write_atomically`. It gets all `layers`, even the empty ones."""
    writer = GeoPackageWriter(path, layers, frame)
    for layer in layers[:-1]:  # fixes the order of the layers
        writer.flush_layer(layer)
    yield writer
    for layer in layers:
        writer.flush_layer(layer)
