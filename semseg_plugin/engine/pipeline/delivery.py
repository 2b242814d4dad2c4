"""A delivery preset, applied to the classes as the point cloud is written."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...core.class_schemes import ASPRS, ClassScheme, PointClass
from ...core.delivery_presets import DeliveryPreset
from ...core.errors import SemsegError
from ...core.messages import Message
from ...core.progress import Progress
from ..geometry.attributes import CLASSIFICATION
from ..io.history import read_history
from .output_sink import TileUpdate
from .tile_set import Tile


@dataclass(frozen=True, kw_only=True)
class _RecodedTileUpdate(TileUpdate):
    code_table: np.ndarray

    def get_column(self, name: str, start: int, stop: int) -> np.ndarray:
        values = TileUpdate.get_column(self, name, start, stop)
        return self.code_table.take(values) if name == CLASSIFICATION else values


class Delivery:
    """Processors and the other sinks see the classes of `scheme`, so products also exist for merged classes.

    `file_name` identifies the preset in the history of an output.
    """

    def __init__(self, preset: DeliveryPreset, file_name: str, scheme: ClassScheme) -> None:
        self.preset, self._file_name, self._scheme = preset, file_name, scheme
        self.code_table = np.array([preset.translate_code(code, scheme) for code in range(256)], np.uint8)

    def check_not_delivered(self, tiles: Sequence[Tile]) -> None:
        """Raise `SemsegError` if a tile already has the preset's codes, and recoding would change them again."""
        if (self.code_table[self.code_table] == self.code_table).all():
            return
        for tile in tiles:
            settings = [step.get("settings") for step in read_history(tile.file.layout)["steps"]]
            if any(isinstance(entry, dict) and entry.get("preset") == self._file_name for entry in settings):
                raise SemsegError(
                    "{path} already has the class codes of the preset {name}. Use its source point cloud.",
                    path=tile.file.path,
                    name=self.preset.title,
                )

    def recode_update(self, update: TileUpdate) -> TileUpdate:
        return _RecodedTileUpdate(update.loaded_tile, update.columns, code_table=self.code_table)

    def recode_counts(self, counts: Mapping[int, int]) -> dict[int, int]:
        recoded = (Counter({int(self.code_table[code]): count}) for code, count in counts.items())
        return dict(sum(recoded, Counter[int]()))

    def recode_legend(self, classes: Sequence[PointClass], progress: Progress) -> list[PointClass]:
        """Return the delivered classes for `classes`, and log each one that changes its code or its meaning."""
        legend: dict[int, PointClass] = {}
        for entry in classes:
            code = int(self.code_table[entry.code])
            unlisted = entry if self._scheme is ASPRS or code == entry.code else ASPRS.get_class(code)
            delivered = legend.setdefault(code, self.preset.find_class(code) or replace(unlisted, code=code))
            is_named_by_user = entry.code not in self._scheme.classes and entry != self._scheme.get_class(entry.code)
            if code != entry.code or (is_named_by_user and entry.name != delivered.name):
                message = Message(
                    "Class {code}, {name}, is delivered as {new_code}, {new_name}.",
                    code=entry.code,
                    name=entry.name,
                    new_code=code,
                    new_name=delivered.name,
                )
                progress.listener.logged(message, is_named_by_user and entry.code not in self.preset.rules)
        return [legend[code] for code in sorted(legend)]
