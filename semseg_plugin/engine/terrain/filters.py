"""The ground filters by name, so that a trained model can say which terrain it learned from."""

from __future__ import annotations

from dataclasses import fields
from typing import Any

from ...core.errors import SemsegError
from .auto import AutoGroundFilter
from .auto_v2 import AutoGroundFilterV1, AutoGroundFilterV2
from .csf import ClothSimulationFilter
from .existing_ground import ExistingGroundFilter
from .ground_filter import GroundFilter
from .ptd import TinDensificationFilter
from .smrf import MorphologicalFilter
from .street import StreetGroundFilter

# A change that moves a filter's terrain needs a new version, with the old one kept for the models that name it.
GROUND_FILTERS: dict[tuple[str, int], type] = {
    ("auto", 1): AutoGroundFilterV1,
    ("auto", 2): AutoGroundFilterV2,
    ("auto", 3): AutoGroundFilter,
    ("smrf", 1): MorphologicalFilter,
    ("csf", 1): ClothSimulationFilter,
    ("ptd", 1): TinDensificationFilter,
    ("existing", 1): ExistingGroundFilter,
    ("street", 1): StreetGroundFilter,
}


def create_default_filter() -> GroundFilter:
    return AutoGroundFilter()


def get_latest_filter_class(name: str) -> type:
    """The latest version of the filter `name`."""
    return GROUND_FILTERS[max(key for key in GROUND_FILTERS if key[0] == name)]


def get_setting_names(filter_class: type) -> set[str]:
    return {field.name for field in fields(filter_class)}


def serialize_filter(ground: GroundFilter) -> dict[str, Any]:
    """Return the card entry from which `deserialize_filter` creates `ground`, which must have its default settings."""
    name, version = next(key for key, filter_class in GROUND_FILTERS.items() if ground == filter_class())
    return {"name": name, "version": version, "settings": {}}


def deserialize_filter(description: dict[str, Any]) -> GroundFilter:
    try:
        return GROUND_FILTERS[description["name"], description["version"]]()
    except KeyError as error:
        raise SemsegError(
            "The model needs a ground filter that this version of Semseg does not have: {filter}. Update Semseg.",
            filter=description,
        ) from error
