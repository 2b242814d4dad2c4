"""The output file of each tile, and whether an earlier run has finished it."""

from __future__ import annotations

import hashlib
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...core.errors import SemsegError
from ...core.output_files import Move, call_after_publication, check_output_paths
from ...core.progress import Progress
from ...core.source import get_file_fingerprint
from ..geometry.bounds import buffer_bounds, intersects_bounds
from ..io.las_reader import WAVEFORM_SUFFIXES
from ..io.vpc import get_tile_directory, write_vpc
from .tile_set import Tile

_MARKER_DIRECTORY = ".finished"


@dataclass(frozen=True)
class TileOutput:
    """The path of an output tile, and a digest of the settings and of every input that can affect it."""

    path: Path
    fingerprint: str

    @property
    def marker_path(self) -> Path:
        return self.path.parent / _MARKER_DIRECTORY / self.path.name

    def _format_marker(self) -> str:
        status = self.path.stat()
        return f"{self.fingerprint} {status.st_size} {status.st_mtime_ns}"

    def is_finished(self) -> bool:
        try:
            return self.marker_path.read_text() == self._format_marker()
        except OSError:
            return False

    def mark_finished(self) -> None:
        self.marker_path.parent.mkdir(exist_ok=True)
        self.marker_path.write_text(self._format_marker())

    def is_outside_extent(self) -> bool:
        return self.marker_path.is_file() and self.marker_path.read_text() == f"{self.fingerprint} outside"

    def mark_outside_extent(self) -> None:
        """Record that the tile has no output because none of its points lies in the extent."""
        self.marker_path.parent.mkdir(parents=True, exist_ok=True)
        self.marker_path.write_text(f"{self.fingerprint} outside")


class TileOutputSet:
    """The tiles of the VPC `path`. If that VPC exists, new tiles are staged in a separate directory."""

    def __init__(
        self, path: Path, tiles: Sequence[Tile], extension: str, settings: str, influence_radius: float
    ) -> None:
        self.path = path
        self.directory = get_tile_directory(path)
        self.staging_directory = path.with_name(f"{path.stem}_unfinished") if path.exists() else self.directory
        self.outputs: dict[Path, TileOutput] = {}
        tile_bounds, fingerprints = (
            np.array([tile.bounds for tile in tiles]),
            [get_file_fingerprint(tile.file.path) for tile in tiles],
        )
        used_names: set[str] = set()
        for index, tile in enumerate(tiles):
            stem = re.sub(r"(?i)\.copc$", "", tile.file.path.stem)
            name = next(
                name
                for name in (stem, f"{stem}_{index + 1}", f"{stem}_{fingerprints[index][:8]}")
                if name.lower() not in used_names
            )
            used_names.add(name.lower())
            neighbour_fingerprints = sorted(
                fingerprints[i]
                for i in np.flatnonzero(
                    intersects_bounds(tile_bounds, buffer_bounds(tile_bounds[index], influence_radius))
                )
            )
            fingerprint = hashlib.sha256(
                " ".join([settings, fingerprints[index], *neighbour_fingerprints]).encode()
            ).hexdigest()
            published = TileOutput(self.directory / f"{name}.{extension}", fingerprint)
            staged = TileOutput(self.staging_directory / published.path.name, fingerprint)
            self.outputs[tile.file.path] = published if published.is_finished() else staged
        names = [output.path.name for output in self.outputs.values()]
        for directory in {self.directory, self.staging_directory}:
            check_output_paths([directory / name for name in names], list(self.outputs))

    def publish(self, progress: Progress) -> None:
        """Publish the staged tiles together with the VPC. Raises `SemsegError` if a tile is missing."""
        expected = [output for output in self.outputs.values() if not output.is_outside_extent()]
        if not expected:
            raise SemsegError("No point of the cloud lies in the extent.")
        if missing := [output.path for output in expected if not output.is_finished()]:
            raise SemsegError(
                "{count:,} output tiles are missing or were modified during the run, such as {path}. "
                "The VPC is not written. Run the job again.",
                count=len(missing),
                path=missing[0],
            )
        moves: list[Move] = []
        staged_paths = set(self.staging_directory.glob("*"))
        for output in expected:
            if output.path.parent != self.directory:
                waveform_paths = staged_paths & {output.path.with_suffix(suffix) for suffix in WAVEFORM_SUFFIXES}
                moves += [(path, self.directory / path.name) for path in (output.path, *waveform_paths)]
                moves.append((output.marker_path, self.directory / _MARKER_DIRECTORY / output.path.name))
        write_vpc(self.path, {output.path: self.directory / output.path.name for output in expected}, moves, progress)
        call_after_publication(self._remove_staging_directory)

    def _remove_staging_directory(self) -> None:
        if (self.staging_directory / _MARKER_DIRECTORY).is_dir() and self.staging_directory != self.directory:
            shutil.rmtree(self.staging_directory / _MARKER_DIRECTORY)
            if not any(self.staging_directory.iterdir()):
                self.staging_directory.rmdir()
