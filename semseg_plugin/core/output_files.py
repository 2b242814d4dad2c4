"""Atomic, transactional publication of a run's outputs. An output never replaces an input."""

from __future__ import annotations

import csv
import io
import os
import tempfile
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from .errors import SemsegError
from .progress import Progress
from .temporary_directories import create_locked_directory, remove_stale_directories

Move = tuple[Path, Path]
"""Source and destination."""
_STAGING_DIRECTORY = "staged"
_ERROR_SHARING_VIOLATION = 32  # a Windows error code


@dataclass
class _Transaction:
    """The declared outputs of a run by file identity, the inputs found so far, and the moves that publish it."""

    outputs: dict[object, Path]
    cleanup: ExitStack
    input_identities: set[object] = field(default_factory=set)
    moves: list[Move] = field(default_factory=list)
    callbacks: list[Callable[[], object]] = field(default_factory=list)


_current_transaction: ContextVar[_Transaction | None] = ContextVar("transaction", default=None)


@contextmanager
def publish_together(outputs: Sequence[Path], inputs: Iterable[Path]) -> Iterator[None]:
    """Defer the publication of `outputs`, by `write_atomically` in this thread, until the block has succeeded.

    Other files, such as checkpoints and resumable tiles, are published as soon as they are complete.
    """
    for path in outputs:
        # Windows would create an alternate data stream for "12:30.laz", and open a device for "con.laz".
        if getattr(os.path, "isreserved", lambda _: False)(path):
            raise SemsegError("Windows does not allow the name {path}. Choose another name.", path=path)
    with ExitStack() as cleanup:
        transaction = _Transaction({get_file_identity(path): path for path in outputs}, cleanup)
        cleanup.callback(_current_transaction.reset, _current_transaction.set(transaction))
        protect_inputs(inputs)
        check_output_paths(outputs, ())
        _check_names(outputs)
        # A temporary directory is created in an ancestor while the output directory does not exist.
        for directory in {Path(tempfile.gettempdir()), *(parent for path in outputs for parent in path.parents)}:
            remove_stale_directories(directory)
        yield
        publish_pending_outputs()


def publish_pending_outputs() -> None:
    """Publish the outputs written so far, so that they are kept if the run then raises an exception."""
    if transaction := _current_transaction.get():
        moves, callbacks = transaction.moves, transaction.callbacks
        transaction.moves, transaction.callbacks = [], []
        _publish(moves)
        for callback in callbacks:
            with suppress(OSError):  # the outputs are published
                callback()


def protect_inputs(paths: Iterable[Path]) -> None:
    """Forbid the current run to replace `paths`. Raises `SemsegError` if one is a declared output."""
    if transaction := _current_transaction.get():
        identities = set(map(get_file_identity, paths))
        transaction.input_identities |= identities
        for identity in identities & transaction.outputs.keys():
            _check_not_input(transaction.outputs[identity])


def call_after_publication(function: Callable[[], object]) -> None:
    """Call the cleanup `function` once the outputs of the current run are published, and not if the run fails."""
    if transaction := _current_transaction.get():
        transaction.callbacks.append(function)
    else:
        function()


def check_output_paths(outputs: Sequence[Path], inputs: Sequence[Path]) -> None:
    """Raise `SemsegError` if an output is not writable, or has the same path as an input or another output."""
    input_identities = {get_file_identity(path) for path in inputs}
    output_identities = set()
    for path in outputs:
        _check_not_input(path, input_identities)
        if get_file_identity(path) in output_identities:
            raise _create_duplicate_error(path)
        _check_not_directory(path)
        _check_not_locked(path)
        output_identities.add(get_file_identity(path))
    for directory in {path.parent for path in outputs}:
        with _translate_write_errors(directory), create_locked_directory(_find_existing_ancestor(directory)):
            pass


def _create_duplicate_error(path: Path) -> SemsegError:
    return SemsegError("Two outputs have the same path, {path}. Choose another name for one.", path=path)


def _check_not_locked(path: Path) -> None:
    """Renaming a file to itself changes nothing, but Windows refuses it if the file could not be replaced."""
    if os.path.isfile(path):
        if not path.stat().st_mode & 0o222:
            raise SemsegError("The output {path} is read-only. Make it writable, or choose another name.", path=path)
        with _translate_write_errors(path):
            os.replace(path, path)


def _check_names(outputs: Sequence[Path]) -> None:
    """Create `outputs` in a temporary directory, since valid characters, lengths and case depend on the file system."""
    with ExitStack() as cleanup:
        directories: dict[Path, Path] = {}
        for path in (Path(os.path.abspath(output)) for output in outputs):
            ancestor = _find_existing_ancestor(path.parent)
            with _translate_write_errors(path):
                if ancestor not in directories:
                    directories[ancestor] = cleanup.enter_context(create_locked_directory(ancestor))
            probe = directories[ancestor] / _STAGING_DIRECTORY / path.relative_to(ancestor)
            if os.path.isfile(probe):
                raise _create_duplicate_error(path)
            try:
                probe.parent.mkdir(parents=True, exist_ok=True)
                probe.touch()
            except OSError as error:
                raise SemsegError(
                    "Cannot create {path}: {cause}. The path may be too long, or contain an invalid character.",
                    path=path,
                    cause=error.strerror,
                ) from error


def _check_not_input(path: Path, other_input_identities: Container[object] = ()) -> None:
    transaction, identity = _current_transaction.get(), get_file_identity(path)
    if identity in other_input_identities or (transaction and identity in transaction.input_identities):
        raise SemsegError("The output {path} is also an input. Choose another name.", path=path)


def _check_not_directory(path: Path) -> None:
    if os.path.isdir(path):
        raise SemsegError("The output {path} is a folder. Specify a file name.", path=path)


def is_same_file(first: Path, second: Path) -> bool:
    return get_file_identity(first) == get_file_identity(second)


def get_file_identity(path: Path) -> object:
    """Return a key that is equal for all paths of one file, including links and `..` after a missing directory."""
    resolved = os.path.realpath(path)
    status = os.stat(resolved) if os.path.exists(resolved) else None
    return (status.st_dev, status.st_ino) if status and status.st_ino else os.path.normcase(resolved)


def _find_existing_ancestor(directory: Path) -> Path:
    return next(parent for parent in (directory, *directory.absolute().parents) if os.path.exists(parent))


@contextmanager
def _translate_write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if getattr(error, "winerror", None) == _ERROR_SHARING_VIOLATION:
            raise SemsegError(
                "{path} is open in another program, so it cannot be replaced. Remove its layer from QGIS, close the "
                "file elsewhere, or choose another name.",
                path=path,
            ) from error
        raise SemsegError("Cannot write to {path}: {cause}.", path=path, cause=error.strerror or error) from error


@contextmanager
def create_temporary_directory(parent: Path, progress: Progress) -> Iterator[Path]:
    """Yield a temporary directory on the file system of `parent`. The listener removes it if the process is killed."""
    with _translate_write_errors(parent), create_locked_directory(_find_existing_ancestor(parent)) as directory:
        progress.listener.created_temporary_path(directory)
        yield directory


@contextmanager
def write_atomically(
    path: Path, progress: Progress, temporary_directory: Path | None = None, dependencies: Sequence[Move] = ()
) -> Iterator[Path]:
    """Yield a temporary path. That file and its siblings are moved to the destination only if the block succeeds.

    A declared output waits for the end of `publish_together`. `dependencies` are moved together with it.
    """
    transaction = _current_transaction.get()
    is_deferred = transaction is not None and get_file_identity(path) in transaction.outputs
    # `temporary_directory` is removed before the transaction ends.
    parent = temporary_directory if temporary_directory and not is_deferred else path.parent
    with ExitStack() as cleanup:
        directory = cleanup.enter_context(create_temporary_directory(parent, progress)) / _STAGING_DIRECTORY
        with _translate_write_errors(path):
            directory.mkdir()
            yield directory / path.name
            files = sorted(directory.iterdir(), key=lambda file: file.name == path.name)
        moves = [*dependencies, *((file, path.parent / file.name) for file in files)]
        if transaction and is_deferred:
            transaction.moves += moves
            transaction.cleanup.push(cleanup.pop_all())
        else:
            _publish(moves)


def _publish(moves: Sequence[Move]) -> None:
    """Perform all `moves`, or restore every source and destination."""
    for _, destination in moves:
        _check_not_input(destination)
        _check_not_directory(destination)
        _check_not_locked(destination)
    with ExitStack() as cleanup, ExitStack() as rollback:
        backup_directories: dict[Path, Path] = {}
        for index, (source, destination) in enumerate(moves):
            with _translate_write_errors(destination):
                parent, backup = destination.parent, None
                parent.mkdir(parents=True, exist_ok=True)
                if len(moves) > 1:
                    if os.path.lexists(destination):
                        if parent not in backup_directories:
                            backup_directories[parent] = cleanup.enter_context(create_locked_directory(parent))
                        backup = backup_directories[parent] / str(index)
                    rollback.callback(_undo_move, source, destination, backup)
                if backup:
                    _create_backup(destination, backup)
                source.replace(destination)
        rollback.pop_all()


def _create_backup(path: Path, backup: Path) -> None:
    """A hard link keeps `path` present even if the process is killed. Not every file system has them."""
    try:
        os.link(path, backup, follow_symlinks=False)
    except (OSError, NotImplementedError):
        path.replace(backup)


def _undo_move(source: Path, destination: Path, backup: Path | None) -> None:
    """Undo as much of a move as has happened."""
    with suppress(OSError):
        if not source.exists() and (backup is None or os.path.lexists(backup)):
            destination.replace(source)
    if backup and os.path.lexists(backup) and not (destination.exists() and is_same_file(backup, destination)):
        with _translate_write_errors(destination):
            backup.replace(destination)


def write_text_file(path: Path, text: str, progress: Progress) -> None:
    with write_atomically(path, progress) as temporary_path:
        temporary_path.write_bytes(text.encode())


def write_csv_file(
    path: Path, column_names: Sequence[str], rows: Iterable[Iterable[object]], progress: Progress
) -> None:
    """Write a CSV file. Text that a spreadsheet would evaluate as a formula is prefixed with an apostrophe."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [f"'{cell}" if isinstance(cell, str) and cell.startswith((*"=+-@\t\r",)) else cell for cell in row]
        for row in (column_names, *rows)
    )
    write_text_file(path, text.getvalue(), progress)
