"""Parameter types. Each interface builds its form from them.

`parse` validates a value from Python, JSON or the command line, and returns the value for the tool's arguments.
"""

from __future__ import annotations

import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Optional, Union

from ..core.bundled_models import BUNDLED_NETWORKS, get_bundled_model_path
from ..core.class_schemes import parse_class_codes, parse_class_rules
from ..core.errors import SemsegError
from ..core.messages import Message
from ..core.source import PointCloudSource

VectorSource = Union[Mapping[str, Any], tuple[Any, ...]]  # see `Polygons`
BoundingBox = tuple[tuple[float, float, float, float], Optional[str]]  # (west, south, east, north) and their CRS


@dataclass(frozen=True)
class Parameter:
    """`name` is that of the field that declares it; Processing has it in upper case, the command line with hyphens."""

    label: str
    help: str = ""
    default: Any = None
    optional: bool = False
    advanced: bool = False
    name: str = ""

    def parse(self, value: Any) -> Any:
        return value

    def create_value_error(self, value: Any, expected: Message) -> SemsegError:
        return SemsegError(
            "{label}: `{name}` must be {expected}, got {value}.",
            label=Message(self.label),
            name=self.name,
            expected=expected,
            value=f"{value:.15g}" if isinstance(value, float) else f"'{value}'",
        )

    def create_missing_error(self) -> SemsegError:
        return SemsegError("{label}: `{name}` is missing.", label=Message(self.label), name=self.name)


@dataclass(frozen=True)
class Text(Parameter):
    def parse(self, value: Any) -> str:
        return str(value)


@dataclass(frozen=True)
class Crs(Text):
    """A coordinate system, as a code such as EPSG:2154 or as WKT."""


@dataclass(frozen=True)
class Field(Text):
    """The name of a field of the `Polygons` parameter `parent`."""

    parent: str = ""


@dataclass(frozen=True)
class Numbers(Text):
    """Up to 12 numbers from 0 to `maximum`, as a list or as text such as "0.5 2"."""

    maximum: float = 1e9

    def parse(self, value: Any) -> Any:
        text = " ".join(map(str, value)) if isinstance(value, (list, tuple)) else str(value)
        tokens = re.findall(r"[^\s,;]+", text)
        # "0,5" could be one number or two, unless commas are the only separator and "." is the decimal mark.
        has_ambiguous_comma = re.search(r"\d,\d", text) and ("." not in text or re.search(r"[\d.][\s;]+[\d.]", text))
        if not 0 < len(tokens) <= 12 or has_ambiguous_comma:
            raise self.create_value_error(value, Message("up to 12 space-separated numbers, such as 0.5 2"))
        return tuple(Number(self.label, name=self.name, maximum=self.maximum).parse(token) for token in tokens)


@dataclass(frozen=True)
class ClassNames(Text):
    """Names by code, as a dictionary or as text such as "64=Solar panel; 65=Fence"."""

    def parse(self, value: Any) -> Any:
        rules = list(value.items()) if isinstance(value, Mapping) else self._split_rules(value)
        names: dict[int, str] = {}
        for code_text, name in rules:
            codes, name = parse_class_codes(str(code_text)), "" if name is None else str(name).strip()
            if not codes or not name:
                raise self.create_value_error(value, Message("rules such as 64=Solar panel; 65=Fence"))
            if any(names.setdefault(code, name) != name for code in codes):
                raise self.create_value_error(value, Message("a list with one name per class code"))
        return names

    def _split_rules(self, value: Any) -> list[tuple[str, str]]:
        """Rules end at a semicolon, a line break, or a comma that the next `code=` follows."""
        text = ";".join(map(str, value)) if isinstance(value, (list, tuple)) else str(value)
        rules = []
        for segment in re.findall(r"[^;\s][^;\n]*", text):
            code_text, _, remainder = segment.partition("=")
            parts = [code_text, *re.split(r",\s*(\d+)\s*=", remainder.rstrip(", \r"))]
            rules += list(zip(parts[::2], parts[1::2]))
        # Fragments of another rule: "64=Roof 65=Fence", "64=Roof, 65: Fence", "64=Roof, 65, 66=Fence", "64=>Roof".
        if any(re.search(r"=|^>|,\s*[\d-]+\s*(:|$)", name) for _, name in rules):
            raise self.create_value_error(value, Message("rules such as 64=Solar panel; 65=Fence"))
        return rules


@dataclass(frozen=True)
class Flag(Parameter):
    default: bool = False

    def parse(self, value: Any) -> bool:
        if value not in (True, False):
            raise self.create_value_error(value, Message("True or False"))
        return bool(value)


@dataclass(frozen=True)
class Number(Parameter):
    """A number. `unit` is "m" for every length, whatever the units of the CRS."""

    minimum: float = 0
    maximum: float = 1e9
    unit: str = ""
    is_integer: bool = False

    def parse(self, value: Any) -> float:
        try:
            number = math.nan if isinstance(value, bool) else float(value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if not self.minimum <= number <= self.maximum or (self.is_integer and not number.is_integer()):
            limits = {"minimum": f"{self.minimum:.10g}", "maximum": f"{self.maximum:.10g} {self.unit}".strip()}
            if self.is_integer:
                expected = Message("an integer between {minimum} and {maximum}", **limits)
            else:
                expected = Message("between {minimum} and {maximum}", **limits)
            raise self.create_value_error(value if math.isnan(number) else number, expected)
        return int(number) if self.is_integer else number


@dataclass(frozen=True)
class Choice(Parameter):
    """One of `options`, which maps the names that scripts use to labels; or a list of them, if `multiple`."""

    options: Mapping[str, str] = field(default_factory=dict)
    multiple: bool = False

    def parse(self, value: Any) -> Any:
        text = " ".join(map(str, value)) if isinstance(value, (list, tuple)) else str(value)
        names = text.replace(",", " ").lower().split()
        if not set(names) <= set(self.options) or not names or (len(names) > 1 and not self.multiple):
            raise self.create_value_error(value, Message("one of {options}", options=", ".join(self.options)))
        return tuple(dict.fromkeys(names)) if self.multiple else names[0]


@dataclass(frozen=True)
class Classes(Parameter):
    """Class codes, as a list or as text such as "0, 3-5"."""

    default: str = ""

    def parse(self, value: Any) -> tuple[int, ...]:
        return parse_class_codes(",".join(map(str, value)) if isinstance(value, (list, tuple, set)) else str(value))


@dataclass(frozen=True)
class ClassTable(Parameter):
    """Rules from codes to codes, as a dictionary or as text such as "3,4=5; 64=1"."""

    default: str = ""

    def parse(self, value: Any) -> dict[int, tuple[int, ...]]:
        if isinstance(value, Mapping):
            value = ";".join(f"{code}={target}" for code, target in value.items())
        return parse_class_rules(";".join(value) if isinstance(value, (list, tuple)) else str(value))


@dataclass(frozen=True)
class Cloud(Parameter):
    """A file, VPC, directory, EPT or URL; or {"path": ..., "crs": ...}, with the CRS to assume if the file has none.

    Parsed to a `PointCloudSource`; if `multiple`, from a list to a tuple of them.
    """

    multiple: bool = False

    def parse(self, value: Any) -> Any:
        items = value if isinstance(value, (list, tuple)) else [value]
        if not items or (len(items) > 1 and not self.multiple):
            raise self.create_value_error(value, Message("a point cloud"))
        sources = tuple(
            PointCloudSource(os.fspath(item["path"]), item.get("crs") or None)
            if isinstance(item, Mapping)
            else PointCloudSource(os.fspath(item))
            for item in items
        )
        return sources if self.multiple else sources[0]


@dataclass(frozen=True)
class Polygons(Parameter):
    """A GeoPackage, Shapefile or GeoJSON file, or a GeoJSON dictionary. "PATH|layername=NAME" selects a layer.

    A file is parsed to (path, layer name or None, *sidecar paths), so that a run's identity covers all of its files.
    """

    geometry: str = "polygon"  # or "line", "point", or "breakline" for lines and polygons

    def parse(self, value: Any) -> Any:
        if isinstance(value, Mapping):
            return value
        if not isinstance(value, (str, os.PathLike)):
            raise self.create_value_error(value, Message("a vector layer"))
        location, _, layer_name = str(os.fspath(value)).partition("|layername=")
        path = Path(location)
        sidecar_paths = [Path(f"{path}-wal")]
        if path.suffix.lower() == ".shp":
            sidecar_paths = [path.with_suffix(suffix) for suffix in (".dbf", ".prj", ".DBF", ".PRJ")]
        return (path, layer_name or None, *filter(os.path.isfile, sidecar_paths))


@dataclass(frozen=True)
class Extent(Parameter):
    """West, south, east and north in the cloud's coordinates; or {"box": those four, "crs": their CRS}; or the text
    that QGIS writes, "xmin,xmax,ymin,ymax [CRS]"."""

    def parse(self, value: Any) -> BoundingBox:
        numbers, crs = (value.get("box", ()), value.get("crs")) if isinstance(value, Mapping) else (value, None)
        qgis_match = re.fullmatch(r"([^\[]+)\[(.*)\]\s*", numbers, re.DOTALL) if isinstance(numbers, str) else None
        if qgis_match:
            numbers, crs = qgis_match[1], qgis_match[2].strip() or crs
        try:
            first, second, third, fourth = map(float, _split_numbers(numbers) if isinstance(numbers, str) else numbers)
        except (TypeError, ValueError, OverflowError):
            first = second = third = fourth = math.nan
        box, transposed_box = (first, second, third, fourth), (first, third, second, fourth)
        if qgis_match:
            box, transposed_box = transposed_box, box
        if not 0 < _compute_area(box) < math.inf:
            raise self.create_value_error(
                value, Message("four numbers: west, south, east, north; or xmin,xmax,ymin,ymax [CRS]")
            )
        # In the wrong order, map coordinates still make a valid box, but one that spans from an easting to a northing.
        is_order_explicit = isinstance(value, Mapping) or (qgis_match and not crs)
        if not is_order_explicit and 0 < 1000 * _compute_area(transposed_box) < _compute_area(box):
            raise SemsegError(
                "{label}: the order of the numbers in '{value}' is ambiguous. Give west, south, east, north; or "
                "xmin,xmax,ymin,ymax [CRS], with [] for the point cloud's CRS.",
                label=Message(self.label),
                value=value,
            )
        return box, crs or None


def _split_numbers(text: str) -> list[str]:
    """Split four numbers. A comma is a decimal mark only where other separators already give four."""
    tokens = re.split(r"\s*;\s*|,?\s+", text.strip())
    # "652,000" may have a thousands separator.
    if len(tokens) == 4 and not any(re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", token) for token in tokens):
        return [token.replace(",", ".") for token in tokens]
    return re.split(r"\s*[,;]\s*|\s+", text.strip())


def _compute_area(box: tuple[float, float, float, float]) -> float:
    """0 or NaN unless west < east and south < north."""
    return max(box[2] - box[0], 0) * max(box[3] - box[1], 0)


@dataclass(frozen=True)
class InputFile(Parameter):
    """An existing file, or a tuple of them if `multiple`."""

    extensions: tuple[str, ...] = ()
    multiple: bool = False

    def parse(self, value: Any) -> Any:
        paths = tuple(map(Path, value if isinstance(value, (list, tuple)) else [value]))
        if len(paths) > 1 and not self.multiple:
            raise self.create_value_error(value, Message("a single file"))
        for path in paths:
            if not path.is_file():
                raise SemsegError("{label}: there is no file {path}.", label=Message(self.label), path=path)
        return paths if self.multiple else paths[0]


@dataclass(frozen=True)
class Model(InputFile):
    """A model file whose method is `method`: "forest" or "network". If `bundled`, the default is the bundled model."""

    extensions: tuple[str, ...] = ("safetensors",)
    method: str = ""
    bundled: bool = False

    def parse(self, value: Any) -> Any:
        """A network may also be given by a key of `BUNDLED_NETWORKS`."""
        names = {} if self.method == "forest" else BUNDLED_NETWORKS
        items = value if isinstance(value, (list, tuple)) else [value]
        return super().parse(
            [get_bundled_model_path(names[str(item)]) if str(item) in names else item for item in items]
        )


@dataclass(frozen=True)
class Folder(Parameter):
    def parse(self, value: Any) -> Path:
        return Path(value)


@dataclass(frozen=True)
class Output(Parameter):
    """An output file with one of `extensions`. The first is the default."""

    extensions: tuple[str, ...] = ()
    is_created_by_default: bool = False  # whether a Processing dialog preselects it, if it is optional

    def parse(self, value: Any) -> Path:
        path = Path(value).absolute()
        if not path.name.lower().endswith(tuple(f".{extension}" for extension in self.extensions)):
            raise self.create_value_error(
                value, Message("a file name that ends in .{endings}", endings=", .".join(self.extensions))
            )
        return path


@dataclass(frozen=True)
class CloudOutput(Output):
    """A point cloud file, or a VPC with its tiles in a sibling directory."""

    extensions: tuple[str, ...] = ("laz", "las", "copc.laz", "vpc")
    accepts_directory: bool = False
    """Whether a directory stands for a VPC in it. A temporary output in QGIS is then a VPC if the input has tiles."""

    def parse(self, value: Any) -> Path:
        path = Path(value)
        is_directory = os.path.isdir(path) or not path.suffix or str(value).endswith(("/", os.sep))
        if self.accepts_directory and is_directory and not os.path.isfile(path):
            return super().parse(path / "classified.vpc")
        return super().parse(value)


@dataclass(frozen=True)
class RasterOutput(Output):
    extensions: tuple[str, ...] = ("tif", "tiff")


@dataclass(frozen=True)
class VectorOutput(Output):
    extensions: tuple[str, ...] = ("geojson",)


@dataclass(frozen=True)
class GeoPackageOutput(VectorOutput):
    """A new GeoPackage with one or more layers. QGIS loads all of them."""

    extensions: tuple[str, ...] = ("gpkg",)

    def parse(self, value: Any) -> Path:
        from ..core.geopackage_check import check_geopackage_replaceable  # sqlite3 is slow to import

        path = super().parse(value)
        check_geopackage_replaceable(path)
        return path


@dataclass(frozen=True)
class TableOutput(Output):
    extensions: tuple[str, ...] = ("csv",)


@dataclass(frozen=True)
class ReportOutput(Output):
    extensions: tuple[str, ...] = ("html", "htm")
    is_created_by_default: bool = True


@dataclass(frozen=True)
class ModelOutput(Output):
    """An output model file whose method is `method`."""

    extensions: tuple[str, ...] = ("safetensors",)
    method: str = ""
