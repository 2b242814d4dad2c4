"""Atomic writing of raw points as LAS, LAZ or COPC."""

from __future__ import annotations

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import lazrs
import numpy as np

from ...core.errors import SemsegError
from ...core.output_files import create_temporary_directory, is_same_file, write_atomically
from ...core.progress import Progress
from .copc import is_copc_path, write_copc
from .extra_bytes import get_extra_byte_count
from .header_statistics import HeaderStatistics
from .las_layout import LASZIP_KEY, LasLayout, VariableLengthRecord
from .las_reader import LasFile, find_waveform_files
from .laz_errors import translate_write_errors
from .point_format import view_as_bytes


@contextmanager
def create_las_output(
    path: Path, progress: Progress, temporary_directory: Path | None = None
) -> Iterator[tuple[Path, Progress]]:
    """Yield a temporary LAS or LAZ path, and publish it as `path`: as COPC if that ends in .copc.laz."""
    if path.suffix.lower() == ".vpc":
        raise SemsegError("This output must be a single .las or .laz file, got {name}.", name=path.name)
    if is_copc_path(path):
        with create_temporary_directory(temporary_directory or path.parent, progress) as directory:
            yield directory / "points.las", progress.create_subrange(0, 0.2)
            write_copc(directory / "points.las", path, progress.create_subrange(0.2, 1))
    else:
        with write_atomically(path, progress, temporary_directory) as temporary_path:
            yield temporary_path, progress


def write_raw_points(file: BinaryIO, layout: LasLayout, chunks: Iterable[np.ndarray], compress: bool) -> LasLayout:
    """Write the header and the points, and return the layout with updated counts and bounds."""
    layout = layout.remove_records(LASZIP_KEY).replace_header_fields(point_format=layout.point_format | 0x80 * compress)
    if compress:
        laszip = lazrs.LazVlr.new_for_compression(layout.point_format, get_extra_byte_count(layout))
        layout = layout.replace_record(VariableLengthRecord.create(LASZIP_KEY, bytes(laszip.record_data()), "lazrs"))
    layout.write_header(file)
    statistics = HeaderStatistics()
    time_extremes: list[float] = []  # LAS 1.5 stores the range of the non-zero GPS times
    with translate_write_errors(file):
        compressor = lazrs.ParLasZipCompressor(file, laszip) if compress else None
        for raw in _merge_small_chunks(400_000, chunks):  # lazrs works in parallel only within one call
            statistics += HeaderStatistics.from_points(raw)
            if layout.minor_version >= 5 and layout.point_format >= 6 and raw["gps_time"].any():
                times = raw["gps_time"][raw["gps_time"] != 0]
                time_extremes += [times.min(), times.max()]
            (compressor.compress_many if compressor else file.write)(view_as_bytes(raw).reshape(-1).data)
        if compressor:
            compressor.done()
    return statistics.apply_to_layout(layout).replace_header_fields(
        min_gps_time=min(time_extremes, default=0), max_gps_time=max(time_extremes, default=0)
    )


def copy_waveform_files(source: LasFile, temporary_path: Path, path: Path) -> None:
    """Stage the external waveform files of `source` beside `temporary_path`, if that is published as `path`."""
    if temporary_path.name == path.name:
        for waveform_path in find_waveform_files(source.path, source.layout):
            if not is_same_file(waveform_path, path.with_suffix(waveform_path.suffix)):  # a.las and a.laz share it
                shutil.copyfile(waveform_path, temporary_path.with_suffix(waveform_path.suffix))


def _merge_small_chunks(min_point_count: int, chunks: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    pending_chunks: list[np.ndarray] = []
    for raw in chunks:
        pending_chunks.append(raw)
        if sum(map(len, pending_chunks)) >= min_point_count:
            yield _concatenate_chunks(pending_chunks)
            pending_chunks = []
    if sum(map(len, pending_chunks)):
        yield _concatenate_chunks(pending_chunks)


def _concatenate_chunks(chunks: list[np.ndarray]) -> np.ndarray:
    if len(chunks) == 1:
        return chunks[0]
    return np.concatenate([view_as_bytes(raw) for raw in chunks]).reshape(-1).view(chunks[0].dtype)
