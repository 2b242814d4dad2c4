"""Writing the classes that a user edited in a COPC view back into the view's tiles.

QGIS keeps the view's point order when it saves, so the edits are the differences from the classes in the state file.
Rewritten tiles and the next state are staged in a journal directory, and an interrupted commit is resumed from it.
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ...core.errors import SemsegError
from ...core.output_files import create_temporary_directory, write_atomically
from ...core.progress import Progress
from ...core.view_state import (
    ViewState,
    compute_point_digest,
    get_conflict_path,
    get_journal_directory,
    get_state_path,
    open_baseline,
    read_state,
    write_state,
)
from ..io.array_store import ArrayStore, SpillableArray, get_memory_budget, load_array
from ..io.edit_matching import EditBatch, EditMatcher, compute_order_digest
from ..io.las_reader import LasFile
from ..io.point_format import get_classes, set_classes
from .class_writer import CHANGED_FLAG, create_manual_labels, write_edited_tile

BATCH_SIZE = 2_000_000
_JOURNAL_STATE = "state"


def create_state(view_path: Path, tile_paths: Sequence[Path], progress: Progress) -> None:
    """Record that `view_path` was just built from `tile_paths`."""
    tile_digests = {
        Path(os.path.relpath(path, view_path.parent)).as_posix(): compute_point_digest(path, progress)
        for path in tile_paths
    }
    view = LasFile.open(view_path)
    state = ViewState(compute_point_digest(view_path, progress), tile_digests, compute_order_digest(view))
    with write_atomically(get_state_path(view_path), progress) as temporary_path:
        write_state(temporary_path, state, _read_classes(view, progress))
    get_conflict_path(view_path).unlink(missing_ok=True)


def write_back_edits(view_path: Path, progress: Progress) -> int:
    """Return the number of points whose class was written. The caller holds the view's lock."""
    _commit_journal(view_path, progress)
    state = read_state(get_state_path(view_path))
    with create_temporary_directory(get_state_path(view_path).parent, progress) as directory:
        # QGIS may save again meanwhile, which replaces the view, and fails on Windows while the view is open.
        view = LasFile.open(shutil.copyfile(view_path, directory / view_path.name))
        view_digest = compute_point_digest(view.path, progress)
        if view_digest == state.view_digest:
            return 0
        tile_paths = {name: _resolve_tile(view_path, name) for name in state.tile_digests}
        if compute_order_digest(view) != state.order_digest:  # QGIS has rebuilt its index
            create_state(view_path, list(tile_paths.values()), progress)
            return 0
        changed_paths = [
            path
            for name, path in tile_paths.items()
            if compute_point_digest(path, progress) != state.tile_digests[name]
        ]
        tiles = [LasFile.open(path) for path in tile_paths.values() if path not in changed_paths]
        matcher = EditMatcher(view, tiles, ArrayStore(directory / "store", get_memory_budget()))
        edit_count = unmatched_count = 0
        for batch in _read_edits(view, get_state_path(view_path), progress.create_subrange(0, 0.5)):
            edit_count += len(batch.points)
            unmatched_count += matcher.match_batch(batch, progress)
        if unmatched_count:
            get_conflict_path(view_path).write_text(view_digest)
            if changed_paths:
                raise _create_conflict_error(view_path, changed_paths[0])
            raise SemsegError(
                "{count:,} edited points of {view} match no point of its source files. No file was changed, and the "
                "edits remain in that copy.",
                count=unmatched_count,
                view=view_path,
            )

        journal_directory, tile_digests = directory / "journal", dict(state.tile_digests)
        journal_directory.mkdir()
        edited_tiles = [item for item in enumerate(tile_paths.items()) if item[1][1] in matcher.assignments]
        for (index, (name, path)), tile_progress in progress.create_subrange(0.5, 0.9).iterate_items(edited_tiles):
            staged_path = journal_directory / f"{index}-{path.name}"
            _write_tile(LasFile.open(path), matcher.assignments[path], staged_path, tile_progress)
            tile_digests[name] = compute_point_digest(staged_path, progress)
        next_state = ViewState(view_digest, tile_digests, state.order_digest, state.is_edited or edit_count > 0)
        write_state(
            journal_directory / _JOURNAL_STATE, next_state, _read_classes(view, progress.create_subrange(0.9, 1))
        )
        journal_directory.replace(get_journal_directory(view_path))
    _commit_journal(view_path, progress)
    return edit_count


def _resolve_tile(view_path: Path, name: str) -> Path:
    return Path(os.path.abspath(view_path.parent / name)).resolve()


def _create_conflict_error(view_path: Path, tile_path: Path) -> SemsegError:
    return SemsegError(
        "{path} was replaced or deleted after the layer's copy was made, so the edits were not written to it. They "
        "remain in {view}, which tools now read for this layer.",
        path=tile_path,
        view=view_path,
    )


def _read_classes(view: LasFile, progress: Progress) -> Iterator[bytes]:
    point_count = 0
    for raw in view.read_chunks(attributes=()):
        point_count += len(raw)
        progress.advance(point_count / view.point_count)
        yield get_classes(raw).tobytes()


def _read_edits(view: LasFile, state_path: Path, progress: Progress) -> Iterator[EditBatch]:
    """Yield the edited points in batches of about `BATCH_SIZE`."""
    points: list[np.ndarray] = []
    new_classes: list[np.ndarray] = []
    point_count = 0
    with open_baseline(state_path) as baseline:
        for raw in view.read_chunks(size=min(BATCH_SIZE, 500_000)):
            old_classes, classes = np.frombuffer(baseline.read(len(raw)), np.uint8), get_classes(raw)
            if len(old_classes) != len(raw):
                raise SemsegError("{path} was replaced by a different point cloud.", path=view.path.name)
            set_classes(raw, old_classes)
            points.append(raw[classes != old_classes])
            new_classes.append(classes[classes != old_classes])
            point_count += len(raw)
            progress.advance(point_count / view.point_count)
            if sum(map(len, points)) >= (BATCH_SIZE if point_count < view.point_count else 1):
                yield EditBatch(np.concatenate(points), np.concatenate(new_classes))
                points, new_classes = [], []


def _write_tile(tile: LasFile, assignments: SpillableArray, output_path: Path, progress: Progress) -> None:
    assigned = load_array(assignments)
    labels = create_manual_labels(assigned - 1) | np.uint16(CHANGED_FLAG)
    labels[assigned == 0] = 0
    write_edited_tile(tile, labels, output_path, progress)


def _commit_journal(view_path: Path, progress: Progress) -> None:
    """Move the staged tiles over their originals, then the staged state over the current one."""
    journal_directory, state_path = get_journal_directory(view_path), get_state_path(view_path)
    if (journal_directory / _JOURNAL_STATE).exists():
        for index, (name, digest) in enumerate(read_state(state_path).tile_digests.items()):
            tile_path = _resolve_tile(view_path, name)
            staged_path = journal_directory / f"{index}-{tile_path.name}"
            if not staged_path.exists():
                continue
            if compute_point_digest(tile_path, progress) != digest:
                get_conflict_path(view_path).write_text(read_state(journal_directory / _JOURNAL_STATE).view_digest)
                shutil.rmtree(journal_directory)
                raise _create_conflict_error(view_path, tile_path)
            try:
                shutil.copymode(tile_path, staged_path)
                staged_path.replace(tile_path)
            except OSError as error:
                raise SemsegError("Cannot write to {path}: {cause}.", path=tile_path, cause=error.strerror) from error
        (journal_directory / _JOURNAL_STATE).replace(state_path)
        get_conflict_path(view_path).unlink(missing_ok=True)
    shutil.rmtree(journal_directory, ignore_errors=True)
