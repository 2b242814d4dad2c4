"""The metadata of a model. Only the standard library is used, so that QGIS can display it.

`model_schema` declares the keys of the file, and validates them before the engine uses a model.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .class_schemes import ASPRS, FORMER_UNCLASSIFIED, PointClass
from .class_translation import infer_scheme
from .errors import SemsegError

FORMAT_VERSION = 2
METADATA_KEY = "semseg"
_MAX_HEADER_BYTES = 8_000_000


@dataclass(frozen=True)
class ModelCard:
    """The metadata of a model. Its dictionaries are JSON data, with the keys of the file.

    Attributes:
        method: "forest" or "network".
        settings: Method-specific settings, including the name and version of the features or architecture.
        classes: One per model output.
        attributes: The point attributes required in addition to coordinates: any of "intensity" and "colour".
        terrain: The ground filter used for heights above ground, if any.
        trained_on: The name and labelled point count of each training point cloud.
        validation: Metrics on held-out points, and how those points were selected.
        bands: Heights in metres that split high vegetation into low, medium and high, if any.
        scheme: The key in `CLASS_SCHEMES` of the scheme that defines the codes of `classes`.
        terrain_weight: How much of the terrain's log odds of ground, water and bridge deck is added to the model's.
        unconstrained_codes: The codes of ground, water or bridge deck to which the labels gave another meaning.
    """

    method: str
    settings: dict[str, Any]
    classes: tuple[PointClass, ...]
    attributes: tuple[str, ...] = ()
    terrain: dict[str, Any] | None = None
    trained_on: list[dict[str, Any]] = field(default_factory=list)
    validation: dict[str, Any] = field(default_factory=dict)
    bands: tuple[float, ...] = ()
    scheme: str = "asprs"
    terrain_weight: float = 0.0
    unconstrained_codes: tuple[int, ...] = ()


@contextmanager
def translate_model_errors(path: Path) -> Iterator[None]:
    """Convert the exceptions raised while reading a corrupt model file to `SemsegError`."""
    try:
        yield
    except OSError as error:
        raise SemsegError("Cannot read {path}: {cause}.", path=path, cause=error.strerror or error) from error
    except (ValueError, KeyError, TypeError, AttributeError, IndexError, OverflowError, RecursionError) as error:
        raise SemsegError(
            "{path} is not a Semseg model, or is damaged ({cause}).", path=path, cause=str(error)[:200]
        ) from error


def require_valid(condition: object, field_name: str) -> None:
    """Check a value from a model file, inside `translate_model_errors`."""
    if not condition:
        raise ValueError(f"invalid {field_name}")


def read_metadata(path: Path) -> dict[str, Any]:
    """Return the JSON document in the header of the model file `path`, not validated."""
    with translate_model_errors(path), path.open("rb") as file:
        size = int.from_bytes(file.read(8), "little")
        require_valid(0 < size <= _MAX_HEADER_BYTES, "header")
        metadata = json.loads(json.loads(file.read(size))["__metadata__"][METADATA_KEY])
        version = metadata["format_version"]
        if version > FORMAT_VERSION:
            raise SemsegError(
                "{path} has model format {version}, from a newer Semseg. Update the plugin.", path=path, version=version
            )
        return metadata


def parse_card(metadata: dict[str, Any]) -> ModelCard:
    """Return the card in the JSON document `metadata`. Format 1 has no `scheme`, and an older name for class 1."""
    classes = tuple(
        PointClass(int(entry["code"]), str(entry["name"])[:100], str(entry["colour"])) for entry in metadata["classes"]
    )
    if "scheme" not in metadata:
        classes = tuple(ASPRS.get_class(entry.code) if entry == FORMER_UNCLASSIFIED else entry for entry in classes)
    return ModelCard(
        method=str(metadata["method"]),
        settings=dict(metadata["settings"]),
        classes=classes,
        attributes=tuple(map(str, metadata["attributes"])),
        terrain=metadata["terrain"],
        trained_on=[dict(cloud) for cloud in metadata["trained_on"]],
        validation=dict(metadata["validation"]),
        bands=tuple(map(float, metadata["bands"])),
        scheme=str(metadata.get("scheme") or infer_scheme(classes)),
        terrain_weight=float(metadata.get("terrain_weight", 0)),
        unconstrained_codes=tuple(map(int, metadata.get("unconstrained_codes", ()))),
    )


def read_model_card(path: Path) -> ModelCard:
    """Return the card of `path` for display. `load_model` also verifies the schema and the checksum."""
    with translate_model_errors(path):
        return parse_card(read_metadata(path))
