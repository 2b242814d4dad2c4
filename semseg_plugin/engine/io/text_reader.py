"""Chunked reading of text and PLY point clouds as named columns."""

from __future__ import annotations

import csv
import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas
import plyfile

from ...core.errors import SemsegError
from .text_columns import LAS_FIELDS, SEMANTIC3D_COLUMNS, has_coordinate_columns, infer_column_roles
from .text_dialects import Dialect, detect_dialect

CHUNK_ROWS = 200_000
_SAMPLE_CHARACTER_COUNT = 65536
_CODE_FENCE = "```"
_DEFAULT_COLUMNS = {
    3: SEMANTIC3D_COLUMNS[:3],
    6: (*SEMANTIC3D_COLUMNS[:3], *SEMANTIC3D_COLUMNS[4:]),
    7: SEMANTIC3D_COLUMNS,
}


@dataclass(frozen=True)
class PointTable:
    """`chunks` yields (rows, columns) float64 values with the fraction of the file read so far.

    `dropped_columns` are the names of the non-numeric columns.
    """

    column_names: list[str]
    chunks: Iterator[tuple[np.ndarray, float]]
    dropped_columns: tuple[str, ...] = ()


class TextRow(NamedTuple):
    """The text of each cell, and its value; NaN if it is not a number."""

    cells: list[str]
    numbers: list[float]


class _TextLayout(NamedTuple):
    column_names: list[str]
    is_numeric: tuple[bool, ...]
    dialect: Dialect
    title_lines: list[str]


@contextmanager
def _translate_read_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, MemoryError, csv.Error, plyfile.PlyParseError) as error:
        raise SemsegError("Cannot read {path}: {cause}.", path=path, cause=str(error).strip()[:200]) from error


def read_point_table(path: Path, columns: list[str]) -> PointTable:
    """Open the table at `path`. `columns`, if not empty, overrides the names in its header."""
    for index, name in enumerate(columns):
        (role,) = infer_column_roles([name])
        if role and role in (infer_column_roles([other])[0] for other in columns[:index]):
            raise SemsegError("`columns` names the column '{name}' twice.", name=role)
    with _translate_read_errors(path):
        lines = _read_first_lines(path)
        is_ply = bool(lines) and lines[0].strip() == "ply"
        table = _read_ply(path, lines, columns) if is_ply else _read_text(path, lines, columns)
    if not has_coordinate_columns(table.column_names):
        raise _create_header_error(path, [*table.column_names, *table.dropped_columns])
    return table


def read_text_rows(path: Path, columns: list[str], max_row_count: int) -> tuple[list[str], list[TextRow]]:
    """Read a small table of points with its text cells. Return the column names and the rows, which have x, y and z."""
    with _translate_read_errors(path), path.open(encoding="utf-8-sig", errors="replace") as file:
        names, _, dialect, title_lines = _detect_layout(path, _read_first_lines(path), columns)
        if not has_coordinate_columns(names):
            raise _create_header_error(path, names)
        roles, rows = infer_column_roles(names), list[TextRow]()
        for line_number, line in islice(enumerate(file, 1), len(title_lines), None):
            cells = dialect.split_line(line.rstrip("\n"))
            if not cells or (line.startswith(("#", _CODE_FENCE)) and sum(dialect.find_numeric_cells(line)) < 3):
                continue
            if len(rows) == max_row_count:
                raise SemsegError("{path} has more than {count:,} rows.", path=path, count=max_row_count)
            if len(cells) > len(names):
                raise SemsegError("{path} has a row with more than {count} values.", path=path, count=len(names))
            cells += [""] * (len(names) - len(cells))
            numbers = [np.nan if value is None else value for value in map(dialect.parse_number, cells)]
            for axis in "xyz":
                if not np.isfinite(numbers[index := roles.index(axis)]):
                    raise SemsegError(
                        "Line {number:,} of {path} has '{value}' in the column {name}, which is not a number.",
                        number=line_number,
                        path=path,
                        value=cells[index][:40],
                        name=names[index],
                    )
            rows.append(TextRow(cells, numbers))
    return names, rows


def read_labels(path: Path) -> Iterator[np.ndarray]:
    """Yield (n,) float64 classes, one per line, in chunks of `CHUNK_ROWS`."""
    with _translate_read_errors(path):
        lines = _read_first_lines(path)
    dialect = Dialect(";")
    title_count = next((index for index, line in enumerate(lines) if re.match(r'[\s"]*[-+]?\d', line)), len(lines))
    chunks = _read_text_chunks(path, {0: "classification"}, 1, dialect, lines[:title_count])
    return (chunk[:, 0] for chunk, _ in chunks)


def _read_first_lines(path: Path) -> list[str]:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(_SAMPLE_CHARACTER_COUNT)
    return text.split("\n")[: -1 if len(text) == _SAMPLE_CHARACTER_COUNT else None]


def _create_column_names_error(path: Path, count: int) -> SemsegError:
    return SemsegError(
        "{path} has {count} columns whose roles are unknown. Name them all with `columns`, such as: "
        '--columns "x y z class".',
        path=path,
        count=count,
    )


def _create_header_error(path: Path, names: list[str]) -> SemsegError:
    return SemsegError(
        "The columns of {path} are named {names}, which does not identify x (easting), y (northing) and z. "
        'Name all columns in their order with `columns`, such as: --columns "y x z".',
        path=path,
        names=", ".join(f"'{name[:40]}'" for name in names[:30]),
    )


def _find_header(path: Path, title_lines: list[str], dialect: Dialect, column_count: int) -> list[str]:
    """Return the column names among the lines above the data, or [] if none of them can be a header.

    Raises `SemsegError` for a header that does not identify the coordinates: their order is then unknown.
    """
    unknown_headers = []
    for line in reversed(title_lines):
        text = line.lstrip("/#% ")
        cells = dialect.split_line(text)
        # Such as "# Columns: x y z" above data with any separator. Units in brackets are not columns.
        tokens = re.findall(r'[^\s,;|"]+', re.sub(r"\([^)]*\)|\[[^]]*\]|^[\w ]+:\s", " ", text))
        for names in sorted((cells, tokens), key=lambda names: len(names) != column_count):
            if has_coordinate_columns(names) and (names is cells or not re.search("north|east", text, re.IGNORECASE)):
                return names
        names = tokens if dialect.separator == " " or len(cells) == 1 else cells
        name_count = sum(any(map(str.isalpha, name)) for name in names)
        is_delimited = dialect.separator == " " or len(cells) > 1
        has_all_columns = len(names) == column_count
        if (name_count >= 3 and (is_delimited or has_all_columns)) or (name_count == 2 and has_all_columns):
            unknown_headers.append(names)
    if unknown_headers:
        raise _create_header_error(path, max(unknown_headers, key=lambda names: len(set(names))))
    return []


def _detect_layout(path: Path, lines: list[str], columns: list[str]) -> _TextLayout:
    if any("\0" in line for line in lines):
        raise SemsegError("{path} is not UTF-8 text or PLY. Save it as UTF-8.", path=path)
    lines = lines[:200]
    dialect = detect_dialect(lines)
    patterns = [dialect.find_numeric_cells(line) for line in lines]
    most_common = Counter(row for row in reversed(patterns) if sum(row) >= 3).most_common(1)
    if not most_common:
        raise SemsegError("{path} has no rows of three or more numbers.", path=path)
    pattern = most_common[0][0]
    # A malformed first row must not be skipped as a title.
    is_data_row = [
        (sum(row) > 1 and (row[0] or len(row) == len(pattern)))
        or (len(row) == len(pattern) and any(row) and not re.search(r"[^\W\d]", line))
        for row, line in zip(patterns, lines, strict=True)
    ]
    first_row_index = is_data_row.index(True)
    names = columns or _find_header(path, lines[:first_row_index], dialect, len(pattern))
    if not names and all(pattern):
        names = list(_DEFAULT_COLUMNS.get(len(pattern), ()))
    example_line = lines[patterns.index(pattern)]
    example_cells = dialect.split_line(example_line)
    if dialect.separator != " " and len(pattern) < len(names) <= example_line.count(dialect.separator) + 1:
        pattern += (False,) * (len(names) - len(pattern))  # the last columns are empty
    if len(names) != len(pattern):
        raise _create_column_names_error(path, len(pattern))
    roles = infer_column_roles(names)
    for name, field, cell, is_numeric in zip(names, roles, example_cells, pattern, strict=False):
        if field in ("x", "y", "z") and not is_numeric:
            raise SemsegError(
                "The column {name} of {path} contains '{value}', which is not a number.",
                name=name,
                path=path,
                value=cell,
            )
    return _TextLayout(names, pattern, dialect, lines[:first_row_index])


def _read_text(path: Path, lines: list[str], columns: list[str]) -> PointTable:
    names, pattern, dialect, title_lines = _detect_layout(path, lines, columns)
    roles = infer_column_roles(names)
    roles_by_index = {index: roles[index] for index, is_numeric in enumerate(pattern) if is_numeric and roles[index]}
    dropped_columns = tuple(
        name for name, role, is_numeric in zip(names, roles, pattern, strict=True) if role and not is_numeric
    )
    chunks = _read_text_chunks(path, roles_by_index, len(names), dialect, title_lines)
    return PointTable([names[index] for index in roles_by_index], chunks, dropped_columns)


def _read_text_chunks(
    path: Path,
    roles: dict[int, str],
    column_count: int,
    dialect: Dialect,
    title_lines: list[str],
    count: int | None = None,
) -> Iterator[tuple[np.ndarray, float]]:
    """`roles` maps the index of each column to read to its meaning. Only attributes may have missing values."""
    row_count, is_required = 0, np.isin(list(roles.values()), LAS_FIELDS)
    with _translate_read_errors(path), path.open(encoding="utf-8-sig", errors="replace") as file:
        for _ in islice(file, len(title_lines)):
            pass
        for frame in pandas.read_csv(
            file,
            sep=r"\s+" if dialect.separator == " " else dialect.separator,
            decimal=dialect.decimal_mark,
            header=None,
            keep_default_na=False,
            na_values=[""],
            comment=_CODE_FENCE[0] if any(line.startswith(_CODE_FENCE) for line in title_lines) else None,
            skipinitialspace=True,
            low_memory=False,
            chunksize=CHUNK_ROWS,
            nrows=count,
        ):
            if frame.iloc[:, column_count:].notna().any(axis=None):
                raise SemsegError("{path} has a row with more than {count} values.", path=path, count=column_count)
            cells = frame.reindex(columns=list(roles))
            rows = np.column_stack([_parse_column(path, cells[index], role, dialect) for index, role in roles.items()])
            is_absent = ~np.isfinite(rows)
            if is_absent.any():
                has_values = ~np.isnan(rows).all(axis=1)
                is_invalid = is_absent & (is_required | np.isinf(rows))
                if dialect.separator == " ":  # an omitted value shifts all later columns of its row
                    is_invalid |= cells.isna().to_numpy()
                for row_index, column_index in np.argwhere(is_invalid[has_values])[:1]:
                    raise SemsegError(
                        "Point {number:,} of {path} lacks a value in the column {name}.",
                        number=row_count + row_index + 1,
                        path=path,
                        name=list(roles.values())[column_index],
                    )
                rows = rows[has_values]
            row_count += len(rows)
            yield rows, os.lseek(file.fileno(), 0, os.SEEK_CUR) / path.stat().st_size
        if count is not None and row_count < count:
            raise ValueError(f"{row_count} of {count} points")


def _parse_column(path: Path, cells: pandas.Series, name: str, dialect: Dialect) -> np.ndarray:
    """Return (n,) float64, with NaN for missing values."""
    if cells.dtype.kind in "iuf":
        return cells.to_numpy(np.float64)
    values = [dialect.parse_number(str(cell)) for cell in cells.tolist()]
    if None in values:
        raise SemsegError(
            "Point {number:,} of {path} has '{value}' in the column {name}, which is not a number.",
            number=cells.index[values.index(None)] + 1,
            path=path,
            value=str(cells.iloc[values.index(None)])[:40],
            name=name,
        )
    return np.array(values, np.float64)


def _read_ply(path: Path, lines: list[str], columns: list[str]) -> PointTable:
    header = [line.split() for line in lines]
    if ["end_header"] not in header:
        raise ValueError("the PLY header has no line end_header")
    header = header[: header.index(["end_header"])]
    (_, element_name, count), *_ = (tokens for tokens in header if tokens[:1] == ["element"])
    if int(count) > path.stat().st_size:
        raise ValueError(f"element {element_name} {count}")
    if ["format", "ascii"] in (tokens[:2] for tokens in header):  # plyfile would load all of it, and is slow on text
        element_starts = [index for index, tokens in enumerate(header) if tokens[:1] == ["element"]] + [len(header)]
        names = [tokens[-1] for tokens in header[element_starts[0] : element_starts[1]] if tokens[:1] == ["property"]]
        roles = dict(enumerate(infer_column_roles(columns or names)))
        chunks = _read_text_chunks(path, roles, len(names), Dialect(), lines[: len(header) + 1], int(count))
    else:
        vertices = plyfile.PlyData.read(str(path), mmap="r")[element_name].data  # DALES does not call it "vertex"
        names = [name for name in vertices.dtype.names if vertices.dtype[name].kind in "iuf"]
        chunks = (
            (
                np.array([vertices[name][start : start + CHUNK_ROWS] for name in names], np.float64).T,
                start / len(vertices),
            )
            for start in range(0, len(vertices), CHUNK_ROWS)
        )
    if columns and len(columns) != len(names):
        raise _create_column_names_error(path, len(names))
    return PointTable(columns or names, chunks)
