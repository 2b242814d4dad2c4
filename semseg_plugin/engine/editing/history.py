"""Unlimited undo and redo of class edits. Each step is journalled before it is applied."""

from __future__ import annotations

import numpy as np

from ...core.progress import Progress
from ..pipeline.class_writer import CHANGED_FLAG, create_manual_labels
from .indexed_cloud import NO_IDS, IndexedCloud
from .journal import Action, Edit, Journal
from .tile_index import OVERLAY_FLAG, VALUE_MASK


class EditHistory:
    """`overlay_ids` are the points whose class has changed since the map layer was loaded."""

    def __init__(self, cloud: IndexedCloud, journal: Journal, progress: Progress) -> None:
        self.journal = journal
        self.undo_stack: list[Edit] = []
        self.redo_stack: list[Edit] = []
        self.overlay_ids = NO_IDS
        self._cloud = cloud
        self._recover_edits(progress)

    @property
    def unsaved_count(self) -> int:
        return sum(tile_index.changed_count for tile_index in self._cloud.tile_indexes.values())

    def assign_class(self, ids: np.ndarray, code: int) -> None:
        """Assign `code` to the points with the sorted, distinct `ids`."""
        value = int(create_manual_labels(np.array([code]))[0])
        ids = ids[self._cloud.get_labels(ids) & VALUE_MASK != value]
        if len(ids):
            self._perform_action("apply", self._create_edit(ids, value))

    def undo(self) -> None:
        if self.undo_stack:
            self._perform_action("undo", self.undo_stack[-1])

    def redo(self) -> None:
        if self.redo_stack:
            self._perform_action("redo", self.redo_stack[-1])

    def reset_overlay(self) -> None:
        """Remove the saved points from `overlay_ids`, once the map layer shows the saved file."""
        is_unsaved = self._cloud.get_labels(self.overlay_ids) & CHANGED_FLAG != 0
        self._cloud.set_flag(self.overlay_ids[~is_unsaved], OVERLAY_FLAG, False)
        self.overlay_ids = self.overlay_ids[is_unsaved]

    def _create_edit(self, ids: np.ndarray, value: int) -> Edit:
        return Edit.create(value, self._cloud.get_identities(ids), ids, self._cloud.get_labels(ids) & VALUE_MASK)

    def _perform_action(self, action: Action, edit: Edit) -> None:
        self.journal.append_record(action, edit)
        self._apply_action(action, edit)
        if not self.unsaved_count:
            self.journal.clear()

    def _apply_action(self, action: Action, edit: Edit) -> None:
        """In a replay, the stack lacks an edit from before the last save, so `edit` is used then."""
        if action == "apply":
            self.redo_stack.clear()
        elif source_stack := self.undo_stack if action == "undo" else self.redo_stack:
            edit = source_stack.pop()
        (self.redo_stack if action == "undo" else self.undo_stack).append(edit)
        ids, previous_values = edit.decode()
        self._cloud.set_values(ids, previous_values if action == "undo" else np.full(len(ids), edit.value, np.uint16))
        added_ids = ids[self._cloud.get_labels(ids) & OVERLAY_FLAG == 0]
        self._cloud.set_flag(added_ids, OVERLAY_FLAG, True)
        self.overlay_ids = np.sort(np.concatenate([self.overlay_ids, added_ids]), kind="stable")

    def _recover_edits(self, progress: Progress) -> None:
        """Replay the journal. Its edits also apply to a file that has the same points with other classes."""
        records = self.journal.read_records()
        if not all(self._cloud.matches_identities(edit.identities) for _, edit in records):
            progress.warn(
                "The point cloud was replaced by one with other points, so its unsaved edits cannot be applied. "
                "Their journal is kept as {path}.",
                path=self.journal.archive(),
            )
            return
        for action, edit in records:
            self._apply_action(action, self._create_edit(edit.decode()[0], edit.value) if action == "apply" else edit)
        if self.unsaved_count:
            progress.info("The unsaved edits of {count:,} points were recovered.", count=self.unsaved_count)
        else:
            self.journal.clear()
