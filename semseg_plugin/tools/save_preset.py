"""Save delivery preset."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..core.class_schemes import ASPRS, PointClass
from ..core.delivery_presets import (
    CELL_RANGE,
    LAS_VERSIONS,
    DeliveryPreset,
    get_preset_key,
    get_user_preset_directory,
    read_preset,
)
from ..core.errors import SemsegError
from ..core.output_files import is_same_file, write_text_file
from ..core.progress import Progress
from .arguments import ToolArguments, declare
from .declaration import Results, Tool
from .parameters import Choice, Classes, ClassNames, ClassTable, Number, Output, Text
from .preset_parameter import Preset


class SavePresetArguments(ToolArguments):
    name: str = declare(Text("Preset name", "Such as the client's name."))
    base: Path | None = declare(
        Preset("Start from preset", "The other parameters add to its settings, or replace them.", optional=True)
    )
    table: Mapping[int, tuple[int, ...]] = declare(
        ClassTable("Class codes", "From ASPRS codes to the client's, such as 3,4=5; 6=20.")
    )
    classes: tuple[int, ...] = declare(
        Classes("Delivered classes", "The client's codes. Other classes become unclassified. Default: all classes.")
    )
    names: Mapping[int, str] = declare(ClassNames("Class names", "By the client's codes, such as 20=Roof.", ""))
    colours: Mapping[int, str] = declare(
        ClassNames("Class colours", "By the client's codes, such as 20=#ff8800.", "", advanced=True)
    )
    las_version: str | None = declare(
        Choice(
            "LAS version",
            "Default: that of the input.",
            optional=True,
            options={version: f"LAS {version}" for version in LAS_VERSIONS},
        )
    )
    products: tuple[str, ...] | None = declare(
        Choice(
            "Required products",
            "Classify tile writes them next to the point cloud.",
            optional=True,
            multiple=True,
            options={
                "dtm": "Digital terrain model (DTM)",
                "dsm": "Digital surface model (DSM)",
                "chm": "Canopy height model (CHM)",
                "density": "Point density",
                "buildings": "Buildings",
                "trees": "Trees",
                "water": "Water",
                "power_lines": "Power lines",
                "report": "Quality report",
            },
        )
    )
    cell: float | None = declare(
        Number("Raster cell size", optional=True, minimum=CELL_RANGE[0], maximum=CELL_RANGE[1], unit="m", advanced=True)
    )
    output: Path = declare(
        Output(
            "Preset file",
            "Default: your preset directory, where Classify tile finds it by name.",
            optional=True,
            extensions=("json",),
        )
    )

    @classmethod
    def get_default_outputs(cls, values: Mapping[str, Any]) -> dict[str, Path]:
        if not values.get("name"):
            return {}
        if not (key := get_preset_key(str(values["name"]))):
            raise SemsegError("`name` must contain a letter or a digit, got '{name}'.", name=values["name"])
        return {"output": get_user_preset_directory() / f"{key}.json"}

    @classmethod
    def get_replaceable_inputs(cls, values: Mapping[str, Any]) -> tuple[str, ...]:
        """A saved preset can be updated under its own name."""
        saved_path = cls.get_default_outputs(values).get("output")
        return ("base",) if saved_path and is_same_file(values["output"], saved_path) else ()


def save_preset(arguments: SavePresetArguments, progress: Progress) -> Results:
    if any(len(codes) > 1 for codes in arguments.table.values()):
        raise SemsegError("Each rule of `table` must have one target class, such as 3,4=5.")
    base = read_preset(arguments.base) if arguments.base else DeliveryPreset(arguments.name)
    rules = {**base.rules, **{code: targets[0] for code, targets in arguments.table.items()}}
    if arguments.classes:  # an inherited rule must not deliver a class that the user has removed
        rules = {
            code: target for code, target in rules.items() if target in arguments.classes or code in arguments.table
        }
    base = replace(base, rules=rules)
    codes = {*arguments.names, *arguments.colours, base.unclassified_code, *rules.values()}
    codes |= set(arguments.classes or (entry.code for entry in base.classes))
    preset = DeliveryPreset(
        arguments.name,
        rules,
        tuple(_describe_class(code, base, arguments) for code in sorted(codes)),
        bool(arguments.classes) or base.only_listed_classes,
        arguments.las_version or base.las_version,
        arguments.products or base.products,
        arguments.cell or base.cell,
    )
    try:
        preset.validate()
    except ValueError as error:
        raise SemsegError("The delivery preset {name} is invalid: {cause}.", name=preset.title, cause=error) from error
    write_text_file(arguments.output, preset.to_json(), progress)
    return {}


def _describe_class(code: int, base: DeliveryPreset, arguments: SavePresetArguments) -> PointClass:
    """By default, a code has its ASPRS meaning if it keeps that, and otherwise that of a class that moves to it."""
    keeps_meaning = code in ASPRS.classes and base.rules.get(code, code) == code
    source = code if keeps_meaning else max((key for key in base.rules if base.rules[key] == code), default=code)
    default = base.find_class(code) or ASPRS.get_class(source)
    return PointClass(code, arguments.names.get(code, default.name), arguments.colours.get(code, default.colour))


TOOL = Tool(
    name="save-preset",
    title="Save delivery preset",
    group="Utilities",
    summary="Saves a client's class codes, names, colours, LAS version and required products.",
    help="Save a preset once, then select it in Classify tile. A preset with the same name is replaced. Presets for "
    "USGS, Lidar HD and AHN are included.",
    tags=("lidar", "delivery", "client", "specification", "template", "class codes", "usgs", "lidar hd", "ahn"),
    arguments=SavePresetArguments,
    function=save_preset,
    positional=("name",),
)
