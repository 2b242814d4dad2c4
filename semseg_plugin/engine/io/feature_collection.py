"""The features of a vector layer, and their transformation to the frame of a point cloud."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from ...core.errors import SemsegError
from ...core.progress import Progress
from ..geometry.polygons import (
    VectorFeature,
)
from .coordinate_frame import CoordinateFrame
from .crs import parse_crs

if TYPE_CHECKING:
    from .vector_files import VectorSource


@dataclass(frozen=True)
class FeatureCollection:
    """The features of a vector layer, in the layer's native coordinates."""

    features: tuple[VectorFeature, ...]
    crs: str | None

    @classmethod
    def read(cls, source: VectorSource, *geometry_types: str) -> FeatureCollection:
        """Read the features of `geometry_types` ("Polygon" by default, "LineString" or "Point"), one per part."""
        from .vector_files import read_features

        geometries, properties, crs = read_features(source, *geometry_types or ("Polygon",))
        return cls(tuple(map(VectorFeature, geometries, properties)), crs)

    @classmethod
    def read_breaklines(cls, source: VectorSource) -> FeatureCollection:
        """Read the lines and polygons, with z in the vertical unit of the point cloud."""
        from .vector_files import read_features

        geometries, properties, crs = read_features(source, "LineString", "Polygon", requires_z=True)
        return cls(tuple(map(VectorFeature, geometries, properties)), crs)

    def transform_to_frame(self, frame: CoordinateFrame, progress: Progress | None = None) -> tuple[VectorFeature, ...]:
        """Return the features in the map coordinates of `frame`, in metres. `progress` receives any warning."""
        import shapely

        layer_crs = parse_crs(self.crs) if self.crs else None

        def project_coordinates(coordinates: np.ndarray) -> np.ndarray:
            x, y = frame.transform_from_crs(layer_crs, coordinates[:, 0], coordinates[:, 1], progress)
            projected = np.column_stack(frame.to_metres(x, y))
            if not np.isfinite(projected).all():
                raise SemsegError(
                    "The vector layer has coordinates that are invalid in its CRS, {crs}.",
                    crs=layer_crs.name if layer_crs else "-",
                )
            return np.column_stack([projected, coordinates[:, 2:] * frame.vertical_scale])

        geometries = shapely.transform(
            [feature.geometry for feature in self.features], project_coordinates, include_z=None
        )
        return tuple(
            replace(feature, geometry=geometry) for feature, geometry in zip(self.features, geometries, strict=True)
        )
