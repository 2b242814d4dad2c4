"""Detection of the files in a directory that Semseg derived from other files in it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import compress
from pathlib import Path

import numpy as np

from ...core.errors import SemsegError
from ...core.progress import Progress
from ..geometry.bounds import intersects_bounds
from .history import read_history
from .las_layout import LasLayout, VariableLengthRecord
from .las_reader import LasFile

_EDITED_COPY_KEY = ("semseg", 3)


def mark_edited_copy(layout: LasLayout) -> LasLayout:
    """Return `layout` with the record of a copy that the editor saves under another name."""
    return layout.replace_record(
        VariableLengthRecord.create(_EDITED_COPY_KEY, _encode_step_count(layout), "Semseg edited copy")
    )


def _encode_step_count(layout: LasLayout) -> bytes:
    """A tool's output inherits the record of an edited copy, but has one more step."""
    return bytes([min(len(read_history(layout)["steps"]), 255)])


def find_redundant_files(paths: Sequence[Path], progress: Progress) -> dict[Path, Path | None]:
    """Return the `paths` whose points others have too, each with the edited copy that supersedes it, if any.

    Raises:
        SemsegError: If no choice of files has every point once and all manual edits.
    """
    files = []
    for path in paths:
        progress.raise_if_cancelled()
        with suppress(SemsegError):  # reported when the tile is opened for the job
            files.append(LasFile.open(path))
    file_bounds = np.array([file.layout.header["bounds"][:2, ::-1].T.ravel() for file in files]).reshape(-1, 4)
    centres = np.tile((file_bounds[:, :2] + file_bounds[:, 2:]) / 2, 2)
    derived_paths = _find_derived_paths(files, file_bounds, centres)
    redundant: dict[Path, Path | None] = dict.fromkeys(derived_paths)
    edited_paths = _find_edited_copies(files)
    for file, bounds in zip(files, file_bounds, strict=True):
        if file.path not in edited_paths or not file.point_count:
            continue
        neighbours = compress(files, intersects_bounds(centres, tuple(bounds)))
        versions = {other.path for other in neighbours if other.point_count == file.point_count} | {file.path}
        conflicts = (versions & edited_paths) - {file.path}
        if versions <= derived_paths:  # a merge or a crop cannot replace its sources
            overlapping = compress(files, intersects_bounds(file_bounds, tuple(bounds)))
            conflicts |= {other.path for other in overlapping} - derived_paths
        if conflicts:
            raise SemsegError(
                "{edited} has manual edits, and {other} has some of the same points. Move one out of the directory.",
                edited=file.path,
                other=min(conflicts),
            )
        redundant |= dict.fromkeys(versions, file.path)
        del redundant[file.path]
    return redundant


def _find_edited_copies(files: Sequence[LasFile]) -> set[Path]:
    """A copy without the record is recognized by the name that the editor proposes."""
    step_counts = {file.path.name: _encode_step_count(file.layout) for file in files}
    paths = set()
    for file in files:
        source_name = re.sub(r"_edited(?=(\.copc)?\.la[sz]$)", "", file.path.name)
        source_step_count = step_counts.get(source_name) if source_name != file.path.name else None
        if step_counts[file.path.name] in (file.layout.find_record(_EDITED_COPY_KEY), source_step_count):
            paths.add(file.path)
    return paths


def _find_derived_paths(files: Sequence[LasFile], file_bounds: np.ndarray, centres: np.ndarray) -> set[Path]:
    """Return the copies, merges and crops of files with a shorter history. Both arrays are (files, 4) bounds."""
    histories = [read_history(file.layout)["steps"] for file in files]
    step_counts = np.array([len(steps) for steps in histories])
    point_counts = np.array([file.point_count for file in files])
    derived_paths = set()
    for file, steps, bounds in zip(files, histories, file_bounds, strict=True):
        is_earlier = step_counts < len(steps)
        source_counts = point_counts[is_earlier & intersects_bounds(centres, tuple(bounds))]
        is_copy = file.point_count in source_counts
        is_merge = len(source_counts) > 1 and 2 * source_counts.sum() >= file.point_count > source_counts.min()
        crop_steps = [index for index, step in enumerate(steps) if "extent" in (step.get("settings") or ())]
        # A margin keeps a neighbour that only shares an edge from counting as the source of a crop.
        interior = bounds + np.array([1, 1, -1, -1]) * np.tile(bounds[2:] - bounds[:2], 2) / 4
        is_crop = (
            bool(crop_steps)
            and ((step_counts <= crop_steps[-1]) & intersects_bounds(file_bounds, tuple(interior))).any()
        )
        if is_copy or is_merge or is_crop:
            derived_paths.add(file.path)
    return derived_paths
