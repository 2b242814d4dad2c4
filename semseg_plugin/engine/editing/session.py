"""The requests that the editor in QGIS makes. Arguments and results are JSON data; lengths are in metres."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...core.errors import SemsegError
from ...core.output_files import is_same_file
from ...core.progress import Progress
from ...core.section_geometry import SectionLine, Viewport
from ...core.source import VPC_SUFFIXES, PointCloudSource
from ..extraction.objects import load_object_kernels
from ..io.copc import is_copc_path
from ..io.laz_rewriting import has_copc_index
from ..pipeline.class_writer import CLASS_MASK
from ..pipeline.tile_set import open_tile_set
from .history import EditHistory
from .indexed_cloud import NO_IDS, IndexedCloud
from .journal import Journal
from .rendering import fit_viewport, follow_elevations, render_hillshade, render_points
from .selection import Gesture, find_gesture_points
from .tile_index import SELECTED_FLAG, WITHHELD_FLAG

_MAX_DRAWN_POINTS = 1_000_000


class EditSession:
    """One open point cloud. Each public method is a request, and `open_cloud` is the first."""

    def __init__(self, temporary_directory: Path, progress: Progress) -> None:
        self._temporary_directory, self._progress = temporary_directory, progress
        self._selected_ids = NO_IDS
        self.set_class_roles(range(256), range(256), (2,))

    def open_cloud(self, path: str, crs: str | None, journal_path: str | None) -> dict[str, Any]:
        """Open `path`, and recover the edits in `journal_path`. Without a journal, the cloud is only viewed.

        Returns "crs", in which metres divided by "scale" are coordinates. It is empty for the cloud's own CRS.
        """
        self._source = PointCloudSource(path, crs or None)
        self._journal = Journal(Path(journal_path) if journal_path else self._temporary_directory / "journal")
        self._load_cloud()
        frame = self._cloud.tile_set.frame
        return {"crs": frame.projected_crs.to_wkt() if frame.projected_crs else "", "scale": frame.horizontal_scale}

    def _load_cloud(self) -> None:
        tile_set = open_tile_set([self._source], self._temporary_directory, self._progress)
        if not tile_set.point_count:
            raise SemsegError("{path} has no points.", path=self._source)
        cloud = IndexedCloud(tile_set, self._progress)
        if len(tile_set.tiles) == 1:
            cloud.get_tile_index(0)
        history = EditHistory(cloud, self._journal, self._progress)
        # A failure above must leave the previous cloud, since the new one lacks the edits until they are replayed.
        self._cloud, self._history, self._selected_ids = cloud, history, NO_IDS
        self._cached_points: dict[str, tuple[SectionLine, np.ndarray, np.ndarray]] = {}
        # Load the compiled kernels now, not during the first gesture.
        render_hillshade(SectionLine(0, 0, 0, 1, 1), np.zeros((1, 3)), np.ones(1, bool))
        load_object_kernels()

    def reload_if_changed(self) -> None:
        """If another program has rewritten a tile, read it again and reapply the unsaved edits."""
        if any(tile_index.has_file_changed(self._progress) for tile_index in self._cloud.tile_indexes.values()):
            self._load_cloud()

    def get_status(self) -> dict[str, Any]:
        class_counts = sum((index.class_counts for index in self._cloud.tile_indexes.values()), np.zeros(256, np.int64))
        return {
            "selected_count": len(self._selected_ids),
            "unsaved_count": self._history.unsaved_count,
            "codes": np.flatnonzero(class_counts),
        }

    def set_class_roles(self, source: Sequence[int], visible: Sequence[int], ground: Sequence[int]) -> None:
        """Set the classes that can be selected, those that are drawn, and those of the hillshade."""
        is_source, self._is_visible, self._is_ground = (
            np.isin(range(256), codes) for codes in (source, visible, ground)
        )
        self._is_source = is_source & self._is_visible
        if len(self._selected_ids):
            classes = self._cloud.get_labels(self._selected_ids) & CLASS_MASK
            self._set_selection(self._selected_ids[self._is_source.take(classes)])

    def select_points(
        self, tool: str, vertices: list[Any], radius: float, viewport: list[Any], line: list[float] | None, mode: str
    ) -> None:
        """Apply a `Gesture` to the selection. `mode` is "replace", "add" or "remove"."""
        section_line = SectionLine(*line) if line else None
        gesture = Gesture(tool, np.array(vertices, float), radius, Viewport(*viewport), section_line)
        ids = find_gesture_points(self._cloud, gesture, self._is_source, self._is_ground)
        if mode == "add":
            added_ids = ids[self._cloud.get_labels(ids) & SELECTED_FLAG == 0]
            ids = np.sort(np.concatenate([self._selected_ids, added_ids]), kind="stable")
        elif mode == "remove":
            ids = np.setdiff1d(self._selected_ids, ids, assume_unique=True)
        self._set_selection(ids)

    def clear_selection(self) -> None:
        self._set_selection(NO_IDS)

    def _set_selection(self, ids: np.ndarray) -> None:
        self._cloud.set_flag(self._selected_ids, SELECTED_FLAG, False)
        self._cloud.set_flag(ids, SELECTED_FLAG, True)
        self._selected_ids = ids

    def assign_class(self, code: int) -> None:
        """Assign `code` to the selected points, and clear the selection."""
        self._history.assign_class(self._selected_ids, code)
        self.clear_selection()

    def undo_edit(self) -> None:
        self.clear_selection()
        self._history.undo()

    def redo_edit(self) -> None:
        self.clear_selection()
        self._history.redo()

    def reset_overlay(self) -> None:
        self._history.reset_overlay()

    def save_edits(self, path: str, journal_path: str) -> None:
        """Write the cloud to `path`, and continue on that file. The tiles of a VPC are written in place."""
        tile_indexes, target = list(self._cloud.tile_indexes.values()), Path(path)
        if self._source.name.lower().endswith(VPC_SUFFIXES):
            if not is_same_file(target, Path(self._source.location)):
                raise SemsegError("The edits of a virtual point cloud can only be saved into its own tiles.")
            targets = [(index, index.tile.file.path) for index in tile_indexes if index.changed_count]
            if any(self._temporary_directory in tile_path.parents for _, tile_path in targets):
                raise SemsegError("The edited tiles of {path} are remote, so they cannot be saved.", path=path)
        else:
            if target.suffix.lower() not in (".las", ".laz"):
                raise SemsegError("This output must be a single .las or .laz file, got {name}.", name=target.name)
            if is_copc_path(target) and not has_copc_index(tile_indexes[0].tile.file):
                raise SemsegError("Saving as COPC would reorder the points. Save as LAZ instead of {path}.", path=path)
            targets = [(tile_indexes[0], target)]
        self._progress.start_stage("Saving {name}", name=target.name)
        for (tile_index, tile_path), tile_progress in self._progress.iterate_items(targets):
            tile_index.save(tile_path.resolve(), tile_progress)
        self._journal.clear()
        self._journal.path = Path(journal_path)
        self._journal.clear()  # its edits were for the file that has just been replaced
        self._source = PointCloudSource(path, self._source.crs)

    def render_section(self, line: list[float], viewport: list[Any], fit: str, point_size: int) -> dict[str, Any]:
        """`fit` is "all" to show the whole section, "elevation" to follow its points vertically, or empty."""
        section_line, view = SectionLine(*line), Viewport(*viewport)
        ids, xyz = self._get_cached_points("section", section_line)
        labels = self._cloud.get_labels(ids)
        is_visible = self._is_visible.take(labels & CLASS_MASK)
        labels, (x, y, z) = labels[is_visible], xyz.compress(is_visible, axis=0).T
        distances = section_line.to_local(x, y)[0]
        if fit == "all":
            view = fit_viewport(view, section_line.length, z)
        elif fit == "elevation":
            view = follow_elevations(view, distances, z)
        return render_points(distances, z, labels & CLASS_MASK, labels & SELECTED_FLAG != 0, view, point_size)

    def render_hillshade(self, x: float, y: float, size: float) -> dict[str, Any]:
        area = SectionLine(x, y, 0, size, size)
        ids, xyz = self._get_cached_points("hillshade", area)
        labels = self._cloud.get_labels(ids)
        return render_hillshade(area, xyz, self._is_ground.take(labels & CLASS_MASK) & (labels & WITHHELD_FLAG == 0))

    def render_overlay(self, viewport: list[Any], point_size: int) -> dict[str, Any]:
        """Draw the edited and the selected points for the map."""
        id_arrays = [_subsample_ids(ids) for ids in (self._history.overlay_ids, self._selected_ids)]
        xyz = np.concatenate([self._cloud.get_positions(ids) for ids in id_arrays])
        labels = np.concatenate([self._cloud.get_labels(ids) for ids in id_arrays])
        classes, is_selected = labels & CLASS_MASK, labels & SELECTED_FLAG != 0
        return render_points(xyz[:, 0], xyz[:, 1], classes, is_selected, Viewport(*viewport), point_size)

    def _get_cached_points(self, view_name: str, area: SectionLine) -> tuple[np.ndarray, np.ndarray]:
        """Return the IDs and positions of the points that a view draws. They are kept until its `area` changes."""
        if view_name not in self._cached_points or self._cached_points[view_name][0] != area:
            ids = _subsample_ids(self._cloud.find_points(area))
            self._cached_points[view_name] = area, ids, self._cloud.get_positions(ids)
        return self._cached_points[view_name][1:]


def _subsample_ids(ids: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(ids[:: len(ids) // _MAX_DRAWN_POINTS + 1])
