"""Export of LAS tiles to text or PLY."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from ...core.errors import SemsegError
from ...core.output_files import write_atomically
from ...core.progress import Progress
from ..geometry.parallel import kernel
from ..io.history import read_history
from ..io.point_format import get_classes, get_returns
from ..io.text_columns import SEMANTIC3D_COLUMNS
from .tile_set import Tile, TileSet

_COLOURS = SEMANTIC3D_COLUMNS[4:]
_PLY_TYPES = {"x": ("double", "<f8"), "y": ("double", "<f8"), "z": ("double", "<f8"), "intensity": ("ushort", "<u2")}
_BYTE = ("uchar", "u1")


def export_tiles(tile_set: TileSet, output: Path, progress: Progress) -> None:
    """The suffix of `output` selects the format. For .txt, Semantic3D's format, the classes go to a .labels file."""
    suffix, tiles = output.suffix.lower(), tile_set.tiles
    if len({round(tile.frame.vertical_scale, 9) for tile in tiles}) > 1:
        raise SemsegError("The tiles differ in their height unit. Export them one by one.")
    has_colour = any("red" in (tile.file.dtype.names or ()) for tile in tiles)
    all_names = (*SEMANTIC3D_COLUMNS[: 7 if has_colour else 4], "return_number", "number_of_returns", "classification")
    names = {".xyz": SEMANTIC3D_COLUMNS[:3], ".txt": SEMANTIC3D_COLUMNS}.get(suffix, all_names)
    with write_atomically(output, progress) as path, ExitStack() as files:
        file = files.enter_context(path.open("wb"))
        labels = files.enter_context(path.with_suffix(".labels").open("wb")) if suffix == ".txt" else None
        if suffix == ".csv":
            file.write(",".join(names).encode() + b"\n")
        if suffix == ".ply":
            properties = "".join(f"property {_PLY_TYPES.get(name, _BYTE)[0]} {name}\n" for name in names)
            header = f"ply\nformat binary_little_endian 1.0\nelement vertex {tile_set.point_count}\n"
            file.write(f"{header}{properties}end_header\n".encode())
        for tile, tile_progress in progress.iterate_items(tiles, [tile.file.point_count for tile in tiles]):
            for columns in _read_columns(tile, tile_progress, "red" in names):
                values = [columns[name] for name in names]
                if suffix == ".ply":
                    file.write(
                        np.rec.fromarrays(values, [(name, _PLY_TYPES.get(name, _BYTE)[1]) for name in names]).tobytes()
                    )
                else:
                    file.write(_format_rows(values, _count_decimals(tile), "," if suffix == ".csv" else " "))
                if labels:
                    labels.write(_format_rows([columns["classification"]], [], " "))


def _has_16_bit_colour(tile: Tile, progress: Progress) -> bool:
    """Whether any colour value of the file exceeds 255. LAS specifies 16 bits, but many producers store 8."""
    if "red" in (tile.file.dtype.names or ()):
        for raw in tile.file.read_chunks(attributes=("colour",), size=250_000):
            progress.raise_if_cancelled()
            if any(raw[name].max() > 255 for name in _COLOURS):
                return True
    return False


def _read_columns(tile: Tile, progress: Progress, needs_colour: bool) -> Iterator[dict[str, np.ndarray]]:
    steps = read_history(tile.file.layout)["steps"]
    shift = next((step["settings"]["intensity_shift"] for step in steps if step.get("tool") == "import-cloud"), 0)
    point_count, colour_shift = 0, 8 if needs_colour and _has_16_bit_colour(tile, progress) else 0
    for raw in tile.file.read_chunks(size=250_000):
        colours = np.array(
            [raw[name] if name in (raw.dtype.names or ()) else np.zeros(len(raw), np.uint16) for name in _COLOURS]
        )
        yield {
            **dict(zip("xyz", tile.file.get_coordinates(raw), strict=True)),
            **dict(zip(_COLOURS, colours >> colour_shift, strict=True)),
            **dict(zip(("return_number", "number_of_returns"), get_returns(raw), strict=True)),
            "intensity": raw["intensity"].astype(np.int32) - shift,
            "classification": get_classes(raw),
        }
        point_count += len(raw)
        progress.advance(point_count / tile.file.point_count)


def _count_decimals(tile: Tile) -> list[int]:
    """The number of decimals, at most 9, that represents x, y and z exactly."""
    header = tile.file.layout.header
    return [
        next(
            (
                decimal_counts
                for decimal_counts in range(9)
                if np.allclose(pair, pair.round(decimal_counts), rtol=1e-15, atol=1e-12)
            ),
            9,
        )
        for pair in np.column_stack([header["scales"], header["offsets"]])
    ]


def _format_rows(columns: Sequence[np.ndarray], decimals: Sequence[int], separator: str) -> bytes:
    """Format lines of numbers. The first columns have `decimals`, and the others are integers."""
    decimal_counts = np.array([*decimals, *[0] * (len(columns) - len(decimals))])
    return _write_digits(
        np.rint(np.column_stack(columns) * 10.0**decimal_counts).astype(np.int64), decimal_counts, ord(separator)
    ).tobytes()


@kernel
def _write_digits(table: np.ndarray, decimals: np.ndarray, separator: int) -> np.ndarray:
    """Fills the buffer from its end, because division yields the least significant digit first."""
    text = np.empty(table.size * 22, np.uint8)
    position = len(text)
    for row in range(len(table) - 1, -1, -1):
        for column in range(table.shape[1] - 1, -1, -1):
            position -= 1
            text[position] = separator if column < table.shape[1] - 1 else ord("\n")
            remainder, digit_count = abs(table[row, column]), 0
            while remainder or digit_count <= decimals[column]:
                if digit_count and digit_count == decimals[column]:
                    position -= 1
                    text[position] = ord(".")
                position -= 1
                text[position] = ord("0") + remainder % 10
                remainder, digit_count = remainder // 10, digit_count + 1
            if table[row, column] < 0:
                position -= 1
                text[position] = ord("-")
    return text[position:]
