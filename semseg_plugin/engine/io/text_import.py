"""Conversion of a point table to LAS. Rows are buffered on disk, since the header depends on all of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import laspy
import numpy as np

from ...core.errors import SemsegError
from ...core.progress import Progress
from .array_store import ArrayStore, load_array
from .history import HISTORY_DESCRIPTION, HISTORY_KEY, HistoryStep, serialize_history
from .las_creation import create_las_header
from .las_writer import create_las_output
from .text_columns import INTENSITY_SHIFT, LAS_FIELDS, infer_column_roles, is_in_degrees
from .text_reader import PointTable, read_labels

_MAX_VALUES = {"classification": 255, "return_number": 15, "number_of_returns": 15}
_COLOUR_FIELDS = ("red", "green", "blue")


@dataclass
class _ColumnStatistics:
    """A column's minimum and maximum, and its maximum number of decimals, up to 9."""

    minimum: float = np.inf
    maximum: float = -np.inf
    decimals: int = 0

    def update(self, values: np.ndarray) -> None:
        self.minimum, self.maximum = values.min(initial=self.minimum), values.max(initial=self.maximum)
        while (
            self.decimals < 9
            and np.abs(values - values.round(self.decimals)).max(initial=0) > 2e-10 + 4e-16 * self.max_magnitude
        ):
            self.decimals += 1

    @property
    def max_magnitude(self) -> float:
        return max(-self.minimum, self.maximum, 0)

    def fits_integer_range(self, limit: int, minimum: int = 0) -> bool:
        return not self.decimals and minimum <= self.minimum and self.maximum <= limit


def import_point_table(
    table: PointTable,
    labels: Path | None,
    output: Path,
    crs: str | None,
    step: HistoryStep,
    temporary_directory: Path,
    progress: Progress,
) -> np.ndarray:
    """Write `output`, and return its (256,) int64 point counts by class."""
    names, chunks = infer_column_roles(table.column_names), table.chunks
    if labels:
        names = [*("" if name == "classification" else name for name in names), "classification"]
        chunks = _append_labels(chunks, labels)
    header = create_las_header(
        7 if set(_COLOUR_FIELDS) <= set(names) else 6,
        crs or ("EPSG:4326" if is_in_degrees(table.column_names) else None),
    )
    columns = _assign_unique_names(names, header)
    store = ArrayStore(temporary_directory / "rows", 0)
    stored_chunks = []
    statistics = {name: _ColumnStatistics() for name in columns}
    for rows, fraction in chunks:
        if not np.isfinite(rows[:, [index for name, index in columns.items() if name in LAS_FIELDS]]).all():
            raise SemsegError("A point has a value that is not a number.")
        for name, index in columns.items():
            statistics[name].update(np.nan_to_num(rows[:, index]))
        stored_chunks.append(store.add_array(rows))
        progress.advance(0.7 * fraction)
    if statistics["x"].minimum > statistics["x"].maximum:
        raise SemsegError("The file contains no points.")
    _fit_coordinates(header, [statistics[axis] for axis in "xyz"], progress)
    transforms = {name: _get_scale_and_offset(name, statistics, progress) for name in columns}
    step.settings["intensity_shift"] = transforms.get("intensity", (1, 0))[1]
    header.add_extra_dims([laspy.ExtraBytesParams(name, "f8") for name in columns if name not in LAS_FIELDS])
    header.vlrs.append(laspy.VLR(*HISTORY_KEY, HISTORY_DESCRIPTION, serialize_history([], step, None)))
    counts = np.zeros(256, np.int64)
    with (
        create_las_output(output, progress.create_subrange(0.7, 1)) as (path, write_progress),
        laspy.open(path, "w", header=header) as writer,
    ):
        for chunk, _ in write_progress.iterate_items(stored_chunks):
            rows = load_array(chunk)
            points = laspy.ScaleAwarePointRecord.zeros(len(rows), header=header)
            for name, index in columns.items():
                values = rows[:, index] * transforms[name][0] + transforms[name][1]
                points[name] = (
                    values.round().astype(np.uint16) if name in (*_MAX_VALUES, *_COLOUR_FIELDS, "intensity") else values
                )
            counts += np.bincount(points.classification, minlength=256)
            writer.write_points(points)
    return counts


def _assign_unique_names(names: list[str], header: laspy.LasHeader) -> dict[str, int]:
    """Return the index of each imported column, by a name that no other column or standard field has."""
    standard_names = {name.lower() for name in header.point_format.dimension_names}
    columns: dict[str, int] = {}
    for index, name in enumerate(names):
        is_field = name in LAS_FIELDS and name in standard_names and name not in columns
        is_unused = name.lower() not in {*standard_names, *LAS_FIELDS, *columns}
        if name:
            columns[name if is_field or is_unused else f"{name}_{index + 1}"] = index
    return columns


def _append_labels(chunks: Iterator[tuple[np.ndarray, float]], path: Path) -> Iterator[tuple[np.ndarray, float]]:
    labels, pending_labels = read_labels(path), np.empty(0)
    mismatch_error = SemsegError("{path} does not have one label for each point.", path=path)
    for rows, fraction in chunks:
        while len(pending_labels) < len(rows):
            next_labels = next(labels, None)
            if next_labels is None:
                raise mismatch_error
            pending_labels = np.concatenate([pending_labels, next_labels])
        yield np.column_stack([rows, pending_labels[: len(rows)]]), fraction
        pending_labels = pending_labels[len(rows) :]
    if len(pending_labels) or next(labels, None) is not None:
        raise mismatch_error


def _fit_coordinates(header: laspy.LasHeader, axes: Sequence[_ColumnStatistics], progress: Progress) -> None:
    """Set the scales and offsets of `header` to keep every decimal that fits in 32 bits."""
    offsets = np.array([round((axis.minimum + axis.maximum) / 2) for axis in axes], np.float64)
    half_ranges = np.array(
        [max(axis.maximum - offset, offset - axis.minimum, 1) for axis, offset in zip(axes, offsets, strict=True)]
    )
    max_decimals = np.floor(np.log10(2e9 / half_ranges))
    required_decimals = np.array([max(axis.decimals, 2) for axis in axes])
    max_decimals[:2], required_decimals[:2] = max_decimals[:2].min(), required_decimals[:2].max()
    if max_decimals.min() < 2:
        raise SemsegError("The coordinate range is too large for a LAS file. Check the columns.")
    header.offsets, header.scales = offsets, 10.0 ** -np.minimum(max_decimals, required_decimals)
    if (max_decimals < required_decimals).any():
        progress.info(
            "Coordinates are rounded to {step:g}.", step=header.scales[max_decimals < required_decimals].max()
        )


def _get_scale_and_offset(name: str, statistics: dict[str, _ColumnStatistics], progress: Progress) -> tuple[float, int]:
    """Return the scale and offset that convert the column `name` to its LAS field."""
    column_statistics, limit = statistics[name], _MAX_VALUES.get(name, 65535)
    if name in _COLOUR_FIELDS:
        column_statistics = _ColumnStatistics(
            column_statistics.minimum,
            max(statistics[channel].maximum for channel in _COLOUR_FIELDS),
            max(statistics[channel].decimals for channel in _COLOUR_FIELDS),
        )
        if column_statistics.fits_integer_range(255):
            return 257, 0
    if name not in (*_MAX_VALUES, *_COLOUR_FIELDS, "intensity") or column_statistics.fits_integer_range(limit):
        return 1, 0
    if name not in _MAX_VALUES and column_statistics.minimum >= 0 and column_statistics.maximum <= 1:
        return 65535, 0
    if name == "intensity" and column_statistics.fits_integer_range(limit - INTENSITY_SHIFT, -INTENSITY_SHIFT):
        progress.info("LAS has no negative intensities, so {shift} is added to all.", shift=INTENSITY_SHIFT)
        return 1, INTENSITY_SHIFT
    if name == "classification" and column_statistics.fits_integer_range(limit - 1, -1):
        progress.info("The label -1 is interpreted as unlabelled, so 1 is added to all labels.")
        return 1, 1
    raise SemsegError(
        "The column {name} ranges from {minimum:g} to {maximum:g}, but LAS stores it as integers from 0 to {limit}. "
        "Rename it in `columns` to keep it as an attribute.",
        name=name,
        minimum=column_statistics.minimum,
        maximum=column_statistics.maximum,
        limit=limit,
    )
