"""Resolving the user's sources to the LAS files of one survey, in one coordinate system."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ...core.errors import SemsegError
from ...core.messages import Message
from ...core.output_files import get_file_identity, protect_inputs
from ...core.progress import Progress
from ...core.source import VPC_SUFFIXES, PointCloudSource, is_url
from ...core.vpc_reader import read_vpc
from ..geometry.bounds import Bounds, buffer_bounds, compute_bounds, get_corners, intersects_bounds
from ..io.coordinate_frame import CoordinateFrame, is_same_horizontal_crs, requires_projection
from ..io.crs import parse_crs, read_crs
from ..io.derived_files import find_redundant_files
from ..io.ept import fetch_ept
from ..io.las_reader import WAVEFORM_SUFFIXES, LasFile
from ..io.remote import Extent, fetch_copc
from ..io.unit_check import check_metre_units


@dataclass(frozen=True)
class Tile:
    file: LasFile
    frame: CoordinateFrame

    @property
    def bounds(self) -> Bounds:
        """The header's bounds, in metres."""
        (east, west), (north, south), _ = self.file.layout.header["bounds"]
        return self.frame.bounds_to_metres((west, south, east, north))

    def get_positions(self, raw: np.ndarray) -> tuple[np.ndarray, ...]:
        """(n,) float64 x, y and z of raw points on the map, in metres."""
        x, y, z = self.file.get_coordinates(raw)
        z *= self.frame.vertical_scale
        return *self.frame.to_metres(x, y), z

    def read_chunks_in_metres(
        self, progress: Progress, attributes: tuple[str, ...] | None = None
    ) -> Iterator[tuple[np.ndarray, ...]]:
        """Yield each chunk of raw points, as `LasFile.read_chunks` gives them, followed by its `get_positions`."""
        point_count = 0
        for raw in self.file.read_chunks(attributes):
            yield raw, *self.get_positions(raw)
            point_count += len(raw)
            progress.advance(point_count / self.file.point_count)


@dataclass
class TileSet:
    """The readable tiles of a survey, the errors of the others, and the user's extent in metres."""

    tiles: list[Tile]
    temporary_directory: Path
    failures: list[Message] = field(default_factory=list)
    extent: Bounds | None = None

    @property
    def frame(self) -> CoordinateFrame:
        return self.tiles[0].frame

    @property
    def point_count(self) -> int:
        return sum(tile.file.point_count for tile in self.tiles)


def open_tile_set(
    sources: Sequence[PointCloudSource],
    temporary_directory: Path,
    progress: Progress,
    extent: Extent | None = None,
    margin: float = 0.0,
    skip_invalid: bool = False,
    check_units: bool = True,
) -> TileSet:
    """Open the headers of `sources`, fetching remote and EPT data into `temporary_directory`.

    Tiles further than `margin` metres from `extent` are omitted. An invalid tile raises, unless `skip_invalid`.
    With `check_units`, a survey without a CRS must be plausible in metres.
    """
    files, failures, identities = [], [], set()
    for source in sources:
        for path in _resolve_paths(source, temporary_directory, extent, margin, progress):
            # realpath keeps the letter case on macOS, and inodes are not unique on every network file system.
            identity = os.path.realpath(path).lower(), get_file_identity(path)
            if identity in identities:
                continue
            identities.add(identity)
            progress.raise_if_cancelled()
            protect_inputs([path, *filter(os.path.exists, map(path.with_suffix, WAVEFORM_SUFFIXES))])
            try:
                files.append(LasFile.open(path))
            except SemsegError as error:
                if not skip_invalid:
                    raise
                failures.append(error)
    if not files:
        raise failures[0]
    assumed_crs = next((source.crs for source in sources if source.crs), None)
    if check_units and not assumed_crs and not any(read_crs(file.layout) for file in files):
        check_metre_units(max(files, key=lambda file: file.point_count))
    tiles = _create_tiles(files, assumed_crs, progress)
    tile_set = TileSet(tiles, temporary_directory, [error.message for error in failures])
    if extent:
        bounds, crs = extent
        x, y = tile_set.frame.transform_from_crs(parse_crs(crs) if crs else None, *get_corners(bounds), progress)
        tile_set.extent = compute_bounds(*tile_set.frame.to_metres(x, y))
        if len(tiles) > 1:
            tile_set.tiles = [
                tile for tile in tiles if intersects_bounds(tile.bounds, buffer_bounds(tile_set.extent, margin))
            ] or tiles[:1]
    return tile_set


def requires_fetch(source: PointCloudSource) -> bool:
    """Whether opening `source` downloads or converts points."""
    location = source.location
    if is_url(location) or location.lower().endswith("ept.json") or os.path.isfile(Path(location, "ept.json")):
        return True
    members = read_vpc(Path(location)) if location.lower().endswith(VPC_SUFFIXES) else ()
    return any(requires_fetch(PointCloudSource(member)) for member in members)


def _resolve_paths(
    source: PointCloudSource, temporary_directory: Path, extent: Extent | None, margin: float, progress: Progress
) -> list[Path]:
    location = source.location
    if not is_url(location) and os.path.isfile(Path(location, "ept.json")):
        location = str(Path(location, "ept.json"))
    name = location.split("?")[0].lower() if is_url(location) else location.lower()
    if name.endswith("ept.json"):
        return [fetch_ept(location, temporary_directory, extent, margin, progress)]
    if is_url(location):
        return [fetch_copc(location, temporary_directory, extent, margin, progress)]
    if name.endswith(VPC_SUFFIXES):
        members = [PointCloudSource(member) for member in read_vpc(Path(location))]
        return [
            path for member in members for path in _resolve_paths(member, temporary_directory, extent, margin, progress)
        ]
    return (
        _list_directory(Path(location).absolute(), progress) if os.path.isdir(location) else [Path(location).absolute()]
    )


def _list_directory(directory: Path, progress: Progress) -> list[Path]:
    clouds = {path.name: path for path in sorted(directory.iterdir()) if path.suffix.lower() in (".las", ".laz")}
    # QGIS puts these beside the files that it draws.
    indexes = {f"{path.stem.lower()}.copc.laz" for path in clouds.values()}
    paths = [path for name, path in clouds.items() if name.lower() not in indexes and not name.startswith(".")]
    if not paths:
        raise SemsegError("The directory {path} contains no LAS or LAZ file.", path=directory)
    redundant = find_redundant_files(paths, progress)
    for path in sorted(redundant):
        if edited_path := redundant[path]:
            progress.info(
                "Skipped {name}: {edited} has the same points, with manual edits.",
                name=path.name,
                edited=edited_path.name,
            )
        else:
            progress.info("Skipped {name}: Semseg made it from other files in the same directory.", name=path.name)
    return [path for path in paths if path not in redundant]


def _create_tiles(files: list[LasFile], assumed_crs: str | None, progress: Progress) -> list[Tile]:
    file_systems = [read_crs(file.layout) for file in files]
    georeferenced = [(crs, file) for crs, file in zip(file_systems, files, strict=True) if crs]
    common_crs = georeferenced[0][0] if georeferenced else parse_crs(assumed_crs) if assumed_crs else None
    for crs, file in georeferenced:
        if crs is not common_crs and not is_same_horizontal_crs(crs, common_crs):
            raise SemsegError(
                "{first} is in {first_crs}, but {second} is in {second_crs}. Process each CRS separately.",
                first=georeferenced[0][1].path,
                first_crs=georeferenced[0][0].name,
                second=file.path,
                second_crs=crs.name,
            )
    reference_position = (0.0, 0.0)
    first_nonempty = next((file for file in files if file.point_count), None)
    if common_crs and first_nonempty and requires_projection(common_crs):
        x, y, _ = first_nonempty.get_coordinates(next(first_nonempty.read_chunks(attributes=(), size=1000)))
        reference_position = (float(np.median(x)), float(np.median(y)))
    frames = {crs: CoordinateFrame.from_crs(crs or common_crs, reference_position) for crs in set(file_systems)}
    frame = frames[file_systems[0]]
    if common_crs is None:
        progress.info("The cloud has no coordinate system, so its units are assumed to be metres.")
    elif not georeferenced:
        progress.info("The file has no coordinate system, so the layer's is used: {crs}.", crs=common_crs.name)
    if frame.projected_crs:
        progress.info("Distances are measured in {crs}.", crs=frame.projected_crs.name)
    if (frame.horizontal_scale, frame.vertical_scale) != (1, 1):
        progress.info(
            "One unit is {horizontal:.4g} m horizontally and {vertical:.4g} m vertically.",
            horizontal=frame.horizontal_scale,
            vertical=frame.vertical_scale,
        )
    return [Tile(file, frames[crs]) for crs, file in zip(file_systems, files, strict=True)]
