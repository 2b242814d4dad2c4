"""Atomic writing of tiles with updated classes and attributes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

import lazrs
import numpy as np

from ...core.progress import Progress
from ..geometry.attributes import CLASSIFICATION, ELEVATION, PointAttribute
from ..io.array_store import load_array
from ..io.extra_bytes import get_extra_byte_count
from ..io.las_layout import LasLayout, VariableLengthRecord
from ..io.las_writer import copy_waveform_files, create_las_output, write_raw_points
from ..io.laz_splicing import remove_spatial_index, splice_class_layer
from ..io.point_format import EXTRA_BYTES_FIELD, set_classes
from .output_format import OutputFormat
from .output_sink import KEEP_MASK, USER_DATA, TileUpdate
from .tile_loader import CLASS, RETURN_BITS


def write_updated_tiles(
    path: Path,
    updates: Sequence[TileUpdate],
    attributes: Sequence[PointAttribute],
    create_history: Callable[[], VariableLengthRecord],
    progress: Progress,
    temporary_directory: Path | None = None,
    las_version: str | None = None,
) -> None:
    """Write `updates` as one LAS, LAZ or COPC file. `create_history` is called again at the end, for the run time."""
    max_class = max(
        (
            int(update.get_column(CLASSIFICATION, 0, update.loaded_tile.tile.file.point_count).max(initial=0))
            for update in updates
            if CLASSIFICATION in update.columns
        ),
        default=0,
    )
    output_format = OutputFormat.from_tiles(
        [update.loaded_tile.tile for update in updates], attributes, max_class, progress, las_version
    )
    source = updates[0].loaded_tile.tile.file
    with (
        create_las_output(path, progress, temporary_directory) as (temporary_path, write_progress),
        temporary_path.open("w+b") as file,
    ):
        compress = temporary_path.suffix.lower() == ".laz"
        layout = output_format.layout.replace_record(create_history())
        is_layered = source.is_layered and layout.point_format == source.layout.point_format
        if compress and is_layered and len(updates) == 1 and set(updates[0].columns) == {CLASSIFICATION}:
            layout = _write_spliced(file, layout, updates[0], write_progress)
        else:
            tiles = write_progress.iterate_items(
                updates, [update.loaded_tile.tile.file.point_count for update in updates]
            )
            chunks = (
                raw
                for update, tile_progress in tiles
                for raw in _iterate_updated_chunks(update, output_format, attributes, tile_progress)
            )
            layout = write_raw_points(file, layout, chunks, compress)
        layout.replace_record(create_history()).write_extended_records(file)
        copy_waveform_files(source, temporary_path, path)


def _write_spliced(file: BinaryIO, layout: LasLayout, update: TileUpdate, progress: Progress) -> LasLayout:
    loaded = update.loaded_tile
    ends = np.cumsum([len(load_array(point_flags)) for point_flags in loaded.point_flags])

    def get_class_context(start: int, stop: int) -> np.ndarray:
        first, last = np.searchsorted(ends, [start, stop - 1], side="right")
        offset = start - (ends[first - 1] if first else 0)
        point_flags = np.concatenate([load_array(flags) for flags in loaded.point_flags[first : last + 1]])[
            offset : offset + stop - start
        ]
        point_flags[:, CLASS] = update.get_column(CLASSIFICATION, start, stop)
        return point_flags[:, RETURN_BITS : CLASS + 1]

    layout = remove_spatial_index(layout)
    layout.write_header(file)
    try:
        splice_class_layer(loaded.tile.file, file, get_class_context, get_extra_byte_count(layout), progress)
    except lazrs.LazrsError as error:
        raise OSError(str(error)) from error
    return loaded.statistics.apply_to_layout(layout)


def _iterate_updated_chunks(
    update: TileUpdate, output_format: OutputFormat, attributes: Sequence[PointAttribute], progress: Progress
) -> Iterator[np.ndarray]:
    tile, start = update.loaded_tile.tile, 0
    for original in update.loaded_tile.raw_chunks or tile.file.read_chunks():
        raw, stop = output_format.convert_points(original, tile.file), start + len(original)
        values = {name: update.get_column(name, start, stop) for name in update.columns}
        if CLASSIFICATION in values:
            set_classes(raw, values[CLASSIFICATION])
        if USER_DATA in values:
            raw[USER_DATA] = values[USER_DATA]
        if ELEVATION in values:
            is_finite = np.isfinite(values[ELEVATION])
            raw["Z"][is_finite] = output_format.quantize_coordinates(
                values[ELEVATION][is_finite].astype(np.float64) / tile.frame.vertical_scale, 2
            )
        for attribute in attributes:
            offset, unit = (
                output_format.attribute_offsets[attribute.name],
                tile.frame.vertical_scale if attribute.is_length else 1,
            )
            raw[EXTRA_BYTES_FIELD][:, offset : offset + 4].view("<f4")[:, 0] = values[attribute.name] / unit
        yield raw[values[KEEP_MASK]] if KEEP_MASK in values else raw
        progress.advance(stop / tile.file.point_count)
        start = stop
