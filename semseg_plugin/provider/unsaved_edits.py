"""Detection of unsaved edits in the files that a tool reads or replaces, however their locations are given."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from ..core.errors import SemsegError
from ..core.progress import Progress
from ..core.source import VPC_SUFFIXES
from .editor_files import get_journal_path, has_journals, normalize_location
from .indexes import find_indexed_output
from .tile_lists import list_directory_tiles, list_vpc_tiles
from .views import get_view_source


def check_unsaved_edits(locations: Iterable[str], edited_layers: Mapping[str, str]) -> None:
    """Raise `SemsegError` if `locations` share a file with `edited_layers`, a mapping of location to layer name."""
    if not edited_layers:
        return
    files = _expand_locations(locations)
    for location, name in edited_layers.items():
        if files & _expand_locations([location]):
            raise SemsegError("The layer {name} has unsaved edits. Save or discard them first.", name=name)


def warn_about_journals(locations: Iterable[str], progress: Progress) -> None:
    """Warn about each file of `locations` whose edits are in a journal that the editor has not recovered."""
    if not has_journals():
        return
    for location in sorted(_expand_locations(locations)):
        if get_journal_path(location).exists():
            progress.warn(
                "{path} is read without its unsaved edits. Open it in the editor to save or discard them.",
                path=location,
            )


def _expand_locations(locations: Iterable[str]) -> set[str]:
    """Return `locations`, the sources of views and indexes, and the tiles of directories and VPCs, all normalized."""
    expanded, pending = set(), list(locations)
    while pending:
        location = pending.pop()
        if (normalized := normalize_location(location)) in expanded:
            continue
        expanded.add(normalized)
        path = Path(location)
        if os.path.isdir(location):
            pending += list_directory_tiles(path)
        elif location.lower().endswith(VPC_SUFFIXES):
            pending += list_vpc_tiles(path)
        elif source := get_view_source(Path(os.path.abspath(path))) or find_indexed_output(path):
            pending.append(str(source))
    return expanded
