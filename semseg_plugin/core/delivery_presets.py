"""Delivery presets: a client's class codes, names, colours, LAS version and required products, as a JSON file."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from .bundled_models import STREET_CLASS_NAMES
from .class_schemes import ASPRS, CLASS_SCHEMES, ClassScheme, PointClass
from .errors import SemsegError

BUNDLED_PRESET_DIRECTORY = Path(__file__).resolve().parents[1] / "presets"
LAS_VERSIONS = ("1.2", "1.4")
PRODUCT_EXTENSIONS = {
    **dict.fromkeys(("dtm", "dsm", "chm", "density"), "tif"),
    **dict.fromkeys(("buildings", "trees", "water", "power_lines"), "gpkg"),
    "report": "html",
}
"""The outputs of Classify tile that a preset can require, by parameter name."""
CELL_RANGE = (0.1, 100.0)
_MAX_LEGACY_CODE = 31
_UNCLASSIFIED = 1


@dataclass(frozen=True)
class DeliveryPreset:
    """The field names are the keys of the file.

    Attributes:
        rules: The delivered code of each ASPRS code that changes.
        classes: The delivered names and colours.
        only_listed_classes: Whether a code that is not in `classes` is delivered as unclassified.
        las_version: One of `LAS_VERSIONS`, or None to keep the input's.
        products: Keys of `PRODUCT_EXTENSIONS`.
        cell: The raster cell size in metres, or None for the tool's default.
    """

    title: str
    rules: Mapping[int, int] = field(default_factory=dict)
    classes: tuple[PointClass, ...] = ()
    only_listed_classes: bool = False
    las_version: str | None = None
    products: tuple[str, ...] = ()
    cell: float | None = None

    def validate(self) -> None:
        """Raise ValueError, which names the invalid field."""
        codes = [entry.code for entry in self.classes]
        delivered_codes = {*codes, *self.rules.values()}
        if not all(type(code) is int and 0 <= code <= 255 for code in (*delivered_codes, *self.rules)):
            raise ValueError("class codes must be integers from 0 to 255")
        if len(set(codes)) < len(codes):
            raise ValueError("`classes` has duplicate codes")
        for entry in self.classes:
            if not isinstance(entry.name, str) or not re.fullmatch("#[0-9a-fA-F]{6}", entry.colour):
                raise ValueError(f"class {entry.code} needs a name, and a colour such as #ff8800, got {entry.colour!r}")
        if self.only_listed_classes and (missing := {*self.rules.values(), self.unclassified_code} - set(codes)):
            raise ValueError(f"class {min(missing)} is delivered, but is not in `classes`")
        if self.las_version not in (None, *LAS_VERSIONS):
            raise ValueError(f"`las_version` must be one of {', '.join(LAS_VERSIONS)}, got {self.las_version!r}")
        if self.las_version == "1.2" and max(delivered_codes, default=0) > _MAX_LEGACY_CODE:
            raise ValueError(f"LAS 1.2 holds class codes up to {_MAX_LEGACY_CODE}, got {max(delivered_codes)}")
        if unknown := set(self.products) - set(PRODUCT_EXTENSIONS):
            raise ValueError(f"unknown product {min(unknown)!r}")
        if self.cell is not None and not CELL_RANGE[0] <= self.cell <= CELL_RANGE[1]:
            raise ValueError(f"`cell` must be between {CELL_RANGE[0]:g} and {CELL_RANGE[1]:g} m, got {self.cell}")

    @property
    def unclassified_code(self) -> int:
        return self.rules.get(_UNCLASSIFIED, _UNCLASSIFIED)

    def find_class(self, code: int) -> PointClass | None:
        return next((entry for entry in self.classes if entry.code == code), None)

    def is_code_reserved(self, point_class: PointClass) -> bool:
        """Whether a vehicle or a fence would be delivered as another class of a producer's scheme.

        A name that a user chose may be a synonym of the preset's, so only the names of the street model count.
        """
        code, listed_class = point_class.code, self.find_class(point_class.code)
        if STREET_CLASS_NAMES.get(code) != point_class.name or code in self.rules or not listed_class:
            return False
        return any(scheme.classes.get(code, ("",))[0] == listed_class.name for scheme in CLASS_SCHEMES.values())

    def translate_code(self, code: int, scheme: ClassScheme) -> int:
        """Return the delivered code for `code` of `scheme`."""
        listed_class = self.find_class(code)
        # The round trip through ASPRS would lose a class that only the scheme and the preset have.
        if code in scheme.to_asprs and listed_class and listed_class.name == scheme.get_class(code).name:
            return code
        asprs_code = scheme.translate_code(code, ASPRS)
        if asprs_code in self.rules:
            return self.rules[asprs_code]
        return self.unclassified_code if self.only_listed_classes and not self.find_class(asprs_code) else asprs_code

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1, ensure_ascii=False) + "\n"


def get_user_preset_directory() -> Path:
    """The directory of the saved presets, which QGIS, the command line and Python share."""
    if directory := os.environ.get("SEMSEG_PRESETS"):
        return Path(directory)
    variable = "APPDATA" if sys.platform == "win32" else "XDG_CONFIG_HOME"
    return Path(os.environ.get(variable) or Path.home() / ".config", "semseg", "presets")


def get_preset_key(name: str) -> str:
    """Return the file name of a preset without its extension, such as "lidar-hd" for "Lidar HD"."""
    return "-".join(re.findall(r"[^\W_]+", name.lower()))


def list_preset_paths() -> dict[str, Path]:
    """Return the saved and the bundled presets by key. A saved preset hides a bundled one with its key."""
    directories = (BUNDLED_PRESET_DIRECTORY, get_user_preset_directory())
    return {get_preset_key(path.stem): path for directory in directories for path in sorted(directory.glob("*.json"))}


def find_preset_path(name_or_path: str) -> Path:
    if name_or_path.lower().endswith(".json"):
        return Path(name_or_path)
    paths = list_preset_paths()
    if get_preset_key(name_or_path) not in paths:
        raise SemsegError(
            "There is no delivery preset '{name}'. Give a .json file, or one of: {names}.",
            name=name_or_path,
            names=", ".join(paths),
        )
    return paths[get_preset_key(name_or_path)]


def read_preset(path: Path) -> DeliveryPreset:
    try:
        preset = _parse_preset({"title": path.stem, **json.loads(path.read_bytes())})
        preset.validate()
    except OSError as error:
        raise SemsegError("Cannot read {path}: {cause}.", path=path, cause=error.strerror or error) from error
    except (ValueError, TypeError, AttributeError) as error:
        raise SemsegError("The delivery preset {name} is invalid: {cause}.", name=path, cause=error) from error
    return preset


def _parse_preset(document: dict[str, Any]) -> DeliveryPreset:
    converted = {
        "title": str(document["title"]),
        "rules": {int(code): target for code, target in document.get("rules", {}).items()},
        "classes": tuple(PointClass(**entry) for entry in document.get("classes", ())),
        "products": tuple(document.get("products", ())),
    }
    return DeliveryPreset(**{**document, **converted})
