"""The roles of the columns of a text or PLY point cloud."""

from __future__ import annotations

import re

_COLUMN_ALIASES = {
    "x": "x easting east e lon long longitude",
    "y": "y northing north n lat latitude",
    "z": "z elevation elev height h altitude alt",
    "intensity": "intensity i reflectance",
    "red": "red r",
    "green": "green g",
    "blue": "blue b",
    "classification": "classification class label labels semclass",
    "return_number": "returnnumber return",
    "number_of_returns": "numberofreturns returns",
    "gps_time": "gpstime time",
    "": "skip",
}
LAS_FIELDS = tuple(filter(None, _COLUMN_ALIASES))
SEMANTIC3D_COLUMNS = ("x", "y", "z", "intensity", "red", "green", "blue")
INTENSITY_SHIFT = 2048
"""The offset from Semantic3D's intensities, -2048 to 2047, to the unsigned ones of LAS."""


def infer_column_roles(names: list[str]) -> list[str]:
    """Return for each of `names` one of `LAS_FIELDS`, "" for a skipped column, or a valid attribute name."""
    normalized_names = [re.sub(r"[(\[].*|^\W*scalar_|[\W_]", "", name.lower()) for name in names]
    roles = [re.sub(r"\W+", "_", name.strip("/# "), flags=re.ASCII)[:28] for name in names]
    for field, aliases in _COLUMN_ALIASES.items():
        # Aliases are in order of priority: next to a column Z, a column Height is an attribute.
        indices = [index for alias in aliases.split() for index, name in enumerate(normalized_names) if name == alias]
        for index in indices[: 1 if field else None]:
            roles[index] = field
    return roles


def has_coordinate_columns(names: list[str]) -> bool:
    """Whether `names` identify x, y and z. A surveyor's "X (northing)" contradicts itself, so it does not."""
    names_by_role = dict(zip(infer_column_roles(names), map(str.lower, names), strict=True))
    return {"x", "y", "z"} <= names_by_role.keys() and not (
        re.search(r"\b(n|north\w*|nord\w*|lat\w*|hoch\w*)\b", names_by_role["x"])
        or re.search(r"\b(e|east\w*|est|ost|lon\w*|rechts\w*)\b", names_by_role["y"])
    )


def is_in_degrees(names: list[str]) -> bool:
    return any(
        name.strip("/# ").lower().startswith("lon")
        for name, field in zip(names, infer_column_roles(names), strict=True)
        if field == "x"
    )
