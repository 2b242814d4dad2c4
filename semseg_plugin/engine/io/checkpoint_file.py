"""Reading of surveyed checkpoints from a delimited text file."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...core.errors import SemsegError
from ...core.progress import Progress
from .coordinate_frame import CoordinateFrame
from .crs import parse_crs
from .text_columns import infer_column_roles, is_in_degrees

MAX_CHECKPOINT_COUNT = 10_000
_NAME_COLUMN = re.compile(r"(check|control)?(point|pt|p|gcp|cp|station)?(id|name|no|nr|num|number)?")
_NON_VEGETATED = re.compile(r"nva|(non|un|not)[\W_]*veg|bare", re.IGNORECASE)
_VEGETATED = re.compile(
    r"(?<![a-z])(veg(etat[a-z]+)?|forest|wood|tree|brush|shrub|scrub|crop|weed|tall)(s|e?d|b?y|lands?|grass)?(?![a-z])",
    re.IGNORECASE,
)
_ACCURACY_TOKEN = re.compile(r"(?<![a-z])[nv]va(?![a-z])", re.IGNORECASE)
_COVER_COLUMN = re.compile(r"cover|veg|desc|type|class|categ", re.IGNORECASE)
_Z_UNITS = {
    r"ftus|usft|us[\W_]*(survey[\W_]*)?(ft|feet|foot)": 1200 / 3937,
    "ft|feet|foot": 0.3048,
    "m|met(re|er)s?": 1.0,
}


@dataclass(frozen=True)
class Checkpoints:
    """(n, 3) float64 map positions and elevations in metres, with each one's name and (n,) bool land cover."""

    names: list[str]
    xyz: np.ndarray
    is_vegetated: np.ndarray


def read_checkpoints(
    path: Path, columns: list[str], crs: str | None, frame: CoordinateFrame, progress: Progress
) -> Checkpoints:
    """Read checkpoints in `crs`, or in the point cloud's CRS and units. `columns`, if any, overrides the header."""
    from .text_reader import read_text_rows  # imports pandas, which is slow

    column_names, rows = read_text_rows(path, columns, MAX_CHECKPOINT_COUNT)
    roles = infer_column_roles(column_names)
    x, y, z = np.array([[row.numbers[roles.index(axis)] for row in rows] for axis in "xyz"])
    source_crs = parse_crs(crs) if crs else None
    if not source_crs and frame.crs and is_in_degrees(column_names):
        source_crs = frame.crs.geodetic_crs
    has_vertical_crs = source_crs is not None and len(source_crs.axis_info) > 2
    vertical_scale = source_crs.axis_info[2].unit_conversion_factor if source_crs and has_vertical_crs else None
    vertical_scale = _parse_z_unit(column_names[roles.index("z")], frame) or vertical_scale or frame.vertical_scale
    xyz = np.column_stack([*frame.to_metres(*frame.transform_from_crs(source_crs, x, y, progress)), z * vertical_scale])

    other_indices = [index for index, role in enumerate(roles) if role not in ("", "x", "y", "z")]
    name_indices = [i for i in other_indices if _NAME_COLUMN.fullmatch(re.sub(r"[\W_]", "", column_names[i].lower()))]
    name_indices += [index for index in other_indices if index == 0]
    names = [row.cells[name_indices[0]] if name_indices else str(number) for number, row in enumerate(rows, 1)]
    cover_indices = [i for i in other_indices if i not in name_indices or _COVER_COLUMN.search(column_names[i])]
    is_vegetated = [
        _is_vegetated(" ".join(row.cells[i] for i in name_indices), " ".join(row.cells[i] for i in cover_indices))
        for row in rows
    ]
    return Checkpoints(names, xyz, np.array(is_vegetated))


def _is_vegetated(name: str, cover: str) -> bool:
    """Only VVA and NVA count in `name`, which may be a place name such as Woodland."""
    text = " ".join([*_ACCURACY_TOKEN.findall(name), cover])
    return "vva" in text.lower() or bool(_VEGETATED.search(text) and not _NON_VEGETATED.search(text))


def _parse_z_unit(column_name: str, frame: CoordinateFrame) -> float | None:
    """Return the metres per unit that a name such as "Elevation (ft)" states. Feet are those of the point cloud."""
    for pattern, scale in _Z_UNITS.items():
        if re.search(rf"[\W_]({pattern})(?![a-z])", column_name, re.IGNORECASE):
            return frame.vertical_scale if math.isclose(scale, frame.vertical_scale, rel_tol=1e-5) else scale
    return None


def check_checkpoint_positions(path: Path, checkpoints: Checkpoints, tile_bounds: np.ndarray) -> None:
    """Raise `SemsegError` unless a checkpoint lies in one of the (tiles, 4) float64 `tile_bounds`."""
    xy = checkpoints.xyz[:, :2]
    if not any(((xy >= bounds[:2]) & (xy <= bounds[2:])).all(axis=1).any() for bounds in tile_bounds):
        raise SemsegError(
            "No checkpoint of {path} lies within the point cloud. If they are in another CRS, set `checkpoint_crs`. "
            "If the northing comes before the easting, name the columns with `columns`.",
            path=path,
        )
