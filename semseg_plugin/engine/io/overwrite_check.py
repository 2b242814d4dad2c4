"""The check of which existing files the command line may replace without `--overwrite`."""

from __future__ import annotations

import os
import re
from pathlib import Path

import numpy as np

from ...core.errors import SemsegError
from ...core.source import VPC_SUFFIXES
from ...core.vpc_reader import read_vpc
from .geotiff import is_semseg_raster
from .history import _MAX_STEPS, read_history
from .las_layout import SOFTWARE, LasLayout
from .vpc import get_tile_directory

_LAS_SUFFIXES = (".las", ".laz")
_REPORT_STYLE_RULE = b".pass, .fail, .not_assessed {"
_EXPORT_HEADER = re.compile(
    rb"x,y,z,intensity,(red,green,blue,)?return_number,number_of_returns,classification\n"
    rb"|ply\nformat binary_little_endian 1.0\nelement vertex \d+\n(property \w+ \w+\n)+"
    rb"property uchar number_of_returns\nproperty uchar classification\nend_header\n"
)


def check_replaceable(output: Path, tool_name: str, input_path: Path | None) -> None:
    """Refuse to replace a cloud that Semseg did not write, or one that is not a result of this command.

    `input_path` is the argument before `output`, if a shell pattern can have expanded to both.
    """
    is_vpc = output.suffix.lower() == ".vpc"
    for path in (output, *(_list_tiles(get_tile_directory(output)) if is_vpc else ())):
        if os.path.isfile(path) and path.stat().st_size and not _is_written_by_semseg(path):
            raise SemsegError(
                "The output {path} exists, and is not marked as written by Semseg. Pass --overwrite to replace it.",
                path=path,
            )
    existing, source = _read_first_layout(output), _read_first_layout(input_path) if input_path else None
    if existing and source and not _is_possible_result(existing, source, tool_name):
        raise SemsegError(
            "The output {path} exists, and is not a result of {input}. Pass --overwrite to replace it. "
            "To process several tiles, pass their directory as INPUT.",
            path=output,
            input=input_path,
        )


def _list_tiles(directory: Path) -> list[Path]:
    paths = {path for path in directory.glob("*") if path.suffix.lower() in _LAS_SUFFIXES}
    return sorted(paths - {path.with_suffix(".copc.laz") for path in paths})  # without the indexes that QGIS adds


def _is_written_by_semseg(path: Path) -> bool:
    try:
        if path.suffix.lower() == ".vpc":  # a copied or renamed VPC still lists its original tile directory
            return all(
                Path(tile).parent.name.endswith("_tiles")
                and (not os.path.exists(tile) or _is_written_by_semseg(Path(tile)))
                for tile in read_vpc(path)
            )
        if path.suffix.lower() in _LAS_SUFFIXES:
            layout = LasLayout.read(path)
            return bool(_get_tool_names(layout)) or layout.software == SOFTWARE
        with path.open("rb") as file:
            return bool(_EXPORT_HEADER.match(file.read(1024)))
    except (OSError, SemsegError):
        return False


def _read_first_layout(path: Path) -> LasLayout | None:
    """The layout of a LAS file or of a VPC's first tile, and None for anything else."""
    try:
        return LasLayout.read(Path(read_vpc(path)[0]) if path.suffix.lower() in VPC_SUFFIXES else path)
    except (OSError, SemsegError):
        return None


def _get_tool_names(layout: LasLayout) -> list[str]:
    return [step.get("tool", "") for step in read_history(layout)["steps"]]


def _is_possible_result(existing: LasLayout, source: LasLayout, tool_name: str) -> bool:
    """Return whether `existing` is a later version of `source`, or has its history followed by `tool_name`."""
    existing_names, source_names = _get_tool_names(existing), _get_tool_names(source)
    if existing_names == [*source_names, tool_name][-_MAX_STEPS:]:
        return True
    return (
        len(existing_names) > len(source_names)
        and existing.point_count == source.point_count
        and np.allclose(existing.header["bounds"][:2], source.header["bounds"][:2], rtol=0, atol=0.01)
    )


def check_product_replaceable(path: Path) -> None:
    """Refuse to replace a raster or a report that a preset implies, unless Semseg wrote it."""
    if not (os.path.isfile(path) and path.stat().st_size):
        return
    if path.suffix == ".tif":
        is_replaceable = is_semseg_raster(path)
    elif path.suffix == ".html":
        with path.open("rb") as file:
            is_replaceable = _REPORT_STYLE_RULE in file.read(16384)
    else:  # `check_geopackage_replaceable` protects the user's layers
        return
    if not is_replaceable:
        raise SemsegError(
            "The output {path} exists, and is not marked as written by Semseg. Pass --overwrite to replace it.",
            path=path,
        )
