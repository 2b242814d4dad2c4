"""The `water` layer of a GeoPackage."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...core.class_schemes import ClassScheme
from ...core.errors import SemsegError
from ...core.output_files import write_atomically
from ...core.progress import Progress
from ..extraction.water import WaterBody
from ..io.coordinate_frame import CoordinateFrame
from ..io.geopackage import FieldType, LayerSchema, create_geopackage
from .asprs_codes import get_asprs_codes
from .raster_samples import WATER_CODE

WATER_LAYER = LayerSchema(
    "water",
    "Polygon",
    {
        "type": FieldType.TEXT,
        "level": FieldType.HEIGHT,
        "min_level": FieldType.HEIGHT,
        "max_level": FieldType.HEIGHT,
        "area": FieldType.AREA,
    },
)


def check_water_classes(class_counts: np.ndarray, scheme: ClassScheme, progress: Progress) -> None:
    """Raise `SemsegError` if the (256,) `class_counts` have neither ground nor water. Warn if they have no water."""
    if not class_counts[list(scheme.terrain)].any():
        raise SemsegError(
            "The cloud has no water points (class {water}) and no ground points (class {ground}). "
            "Classify tile assigns them.",
            water=WATER_CODE,
            ground=scheme.ground[0],
        )
    if WATER_CODE not in get_asprs_codes(scheme)[class_counts > 0]:
        progress.warn(
            "The cloud has no water points (class {water}), so only water that returned no points can be found. "
            "Classify tile assigns that class.",
            water=WATER_CODE,
        )


def write_water_layer(path: Path, bodies: Sequence[WaterBody], frame: CoordinateFrame, progress: Progress) -> None:
    with (
        write_atomically(path, progress) as temporary_path,
        create_geopackage(temporary_path, [WATER_LAYER], frame) as writer,
    ):
        for body in bodies:
            levels = np.array([body.level]) if body.node_levels is None else body.node_levels
            writer.add_feature(
                WATER_LAYER,
                body.polygon,
                type="lake" if body.node_levels is None else "river",
                level=body.level,
                min_level=levels.min(),
                max_level=levels.max(),
                area=body.polygon.area,
            )
