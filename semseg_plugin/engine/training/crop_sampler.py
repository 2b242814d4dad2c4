"""Labelled clouds for training: random crops, and the spatial validation split."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...core.errors import SemsegError
from ..geometry.block import Block
from ..geometry.grid import Grid
from ..geometry.grouping import sort_by_group
from ..io.array_store import ArrayStore, SpillableArray, load_array
from ..networks.interface import OptimizerConfig
from ..networks.point_table import X, Y, build_point_table
from ..terrain.auto import LAYER_COUNT as AUTO_LAYER_COUNT
from ..terrain.class_constraints import compute_terrain_logits
from .augmentation import Augmentation

UNLABELLED = 256
"""The code of unlabelled points, which only provide context."""
_CELLS_PER_CROP = 8
_MIN_CLASS_POINTS = 20
_VALIDATION_PERIOD = 10  # one square in this many is held out

LabelledCrop = tuple[np.ndarray, np.ndarray]
"""A point table, and its (n,) class codes."""


class FixedCrop(NamedTuple):
    """A crop without augmentation. `terrain_logits` is the (n, 4) float32 result of `compute_terrain_logits`, or 0."""

    table: np.ndarray
    codes: np.ndarray
    terrain_logits: np.ndarray


@dataclass(frozen=True)
class TrainingBlock:
    """One block, with its points sorted by the cells of `grid`.

    Attributes:
        starts: (cells + 1,) the index of each cell's first point.
        corner: The origin of `grid`, in the table's coordinates.
        counts: (cells, classes) labelled point counts; a partial label is divided among its classes.
        terrain_logits: (n, 4) float16, for a model with a terrain weight.
    """

    grid: Grid
    corner: tuple[float, float]
    starts: np.ndarray
    table: SpillableArray
    codes: SpillableArray
    counts: np.ndarray
    terrain_logits: SpillableArray | None = None

    @classmethod
    def from_block(
        cls,
        block: Block,
        attributes: Sequence[str],
        allowed: np.ndarray,
        optimizer_config: OptimizerConfig,
        store: ArrayStore,
        terrain_weight: float = 0.0,
    ) -> TrainingBlock:
        """`allowed` is (257, classes) bool by code."""
        grid = Grid.from_points(block.points, optimizer_config.crop_width_range[0] / _CELLS_PER_CROP)
        cells, cell_count = grid.get_cell_indices(block.points), grid.shape[0] * grid.shape[1]
        codes = block.points.classification.astype(np.int16)
        codes[block.core_count :] = UNLABELLED
        counts = np.zeros((cell_count, allowed.shape[1]), np.float32)
        for code in np.flatnonzero(np.bincount(codes, minlength=len(allowed)) * allowed.any(axis=1)):
            counts += np.outer(
                np.bincount(cells[codes == code], minlength=cell_count), allowed[code] / allowed[code].sum()
            )
        order, starts = sort_by_group(cells, cell_count)
        table = build_point_table(block, attributes).take(order, axis=0)
        east, north = grid.get_origin_offset(block.points)
        logits = None
        if terrain_weight and len(block.terrain.layers) == AUTO_LAYER_COUNT:
            logits = store.add_array(
                compute_terrain_logits(block.points, block.terrain, terrain_weight).astype(np.float16)[order]
            )
        return cls(grid, (-east, -north), starts, store.add_array(table), store.add_array(codes[order]), counts, logits)

    def get_validation_mask(self, square_cells: int) -> np.ndarray:
        """Return a (cells,) bool pattern of squares, each `square_cells` wide, anchored to map coordinates."""
        row, column = np.indices(self.grid.shape).reshape(2, -1)
        return (
            (column + self.grid.column) // square_cells + 3 * ((row + self.grid.row) // square_cells)
        ) % _VALIDATION_PERIOD == 0

    def get_window_indices(self, row: int, column: int, size: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the point and cell indices of the points in the `size` x `size` cells from `row` and `column`."""
        rows, columns = self.grid.shape
        cell_rows = np.arange(max(row, 0), min(row + size, rows))
        cell_columns = np.arange(max(column, 0), min(column + size, columns))
        cells = (cell_rows[:, None] * columns + cell_columns).reshape(-1)
        counts = self.starts[cells + 1] - self.starts[cells]
        offsets = np.repeat(self.starts[cells] - counts.cumsum() + counts, counts)
        return np.arange(counts.sum()) + offsets, cells.repeat(counts)


class CropSampler:
    """Samples crops from `clouds`, each a list of blocks.

    If `validation` is empty, a tenth of the squares is held out for validation.
    """

    def __init__(
        self,
        clouds: Sequence[Sequence[TrainingBlock]],
        validation: Sequence[TrainingBlock],
        optimizer_config: OptimizerConfig,
    ) -> None:
        self.blocks, self.optimizer_config = [block for cloud in clouds for block in cloud], optimizer_config
        self.square_cells = _CELLS_PER_CROP
        self._validation_masks = [np.zeros(len(block.counts), bool) for block in self.blocks]
        if not validation:
            self._split_validation()
        self._validation = [(block, np.ones(len(block.counts), bool)) for block in validation] or list(
            zip(self.blocks, self._validation_masks, strict=True)
        )
        totals = sum(block.counts.sum(axis=0) for block in self.blocks)
        # Square-root weights oversample rare classes and small clouds without letting them dominate.
        class_weights = 1 / np.sqrt(np.maximum(totals, 0.002 * np.sum(totals)))
        self._cumulative_weights, block_weights, validation_masks = [], [], iter(self._validation_masks)
        for cloud in clouds:
            cumulative_weights = [
                np.cumsum((block.counts @ class_weights) * ~next(validation_masks), dtype=np.float64) for block in cloud
            ]
            cloud_weight = sum(weights[-1] for weights in cumulative_weights)
            self._cumulative_weights += cumulative_weights
            block_weights += [weights[-1] / max(cloud_weight, 1e-9) ** 0.5 for weights in cumulative_weights]
        self._block_probabilities = np.array(block_weights) / sum(block_weights)

    @property
    def square_width(self) -> float:
        return self.square_cells * self.blocks[0].grid.cell_size

    def _split_validation(self) -> None:
        """Select the largest squares that hold out part of each class and leave most of it for training."""
        totals = sum(block.counts.sum(axis=0) for block in self.blocks)
        for self.square_cells in (_CELLS_PER_CROP, 4, 2, 1):
            self._validation_masks = [block.get_validation_mask(self.square_cells) for block in self.blocks]
            validation_fractions = sum(
                block.counts[mask].sum(axis=0) for block, mask in zip(self.blocks, self._validation_masks, strict=True)
            ) / np.maximum(totals, 1e-9)
            # A few points of a class, such as noise, can all lie in one square.
            validation_fractions[totals < min(_MIN_CLASS_POINTS, 0.01 * np.sum(totals))] = 0
            if validation_fractions.max() < 0.3 and validation_fractions[totals >= 0.01 * np.sum(totals)].min() > 0.03:
                return
        if not 0 < validation_fractions.max() < 0.9:
            raise SemsegError(
                "The labelled area is too small for a validation split. Label more, or specify a validation cloud."
            )

    def sample_batch(self, augmentation: Augmentation, rng: np.random.Generator) -> list[LabelledCrop]:
        if self.optimizer_config.uses_windows or self.optimizer_config.has_fixed_batch_size:
            return [self.sample_crop(augmentation, rng) for _ in range(self.optimizer_config.crops_per_batch)]
        crops: list[LabelledCrop] = []
        while len(crops) < 2 or (
            len(crops) < self.optimizer_config.crops_per_batch
            and sum(len(codes) for _, codes in crops) < self.optimizer_config.batch_points
        ):
            crops.append(self.sample_crop(augmentation, rng))
        return crops

    def sample_crop(self, augmentation: Augmentation, rng: np.random.Generator) -> LabelledCrop:
        index = rng.choice(len(self.blocks), p=self._block_probabilities)
        block = self.blocks[index]
        cumulative_weights = self._cumulative_weights[index]
        optimizer_config = self.optimizer_config
        row, column = divmod(
            int(np.searchsorted(cumulative_weights, rng.random() * cumulative_weights[-1], side="right")),
            block.grid.shape[1],
        )
        density = len(block.get_window_indices(row - 2, column - 2, 5)[0]) / (5 * block.grid.cell_size) ** 2
        keep_fraction = augmentation.sample_keep_fraction(density, rng)
        width = (
            np.inf if optimizer_config.uses_windows else (optimizer_config.crop_points / density / keep_fraction) ** 0.5
        )
        size = round(np.clip(width, *optimizer_config.crop_width_range) / block.grid.cell_size)
        indices, cells = block.get_window_indices(row - size // 2, column - size // 2, size)
        keep_fraction = max(min(keep_fraction, 4 * optimizer_config.crop_points / len(indices)), 200 / len(indices))
        if keep_fraction < 1:
            kept_indices = np.flatnonzero(rng.random(len(indices), np.float32) < keep_fraction)
            indices, cells = indices[kept_indices], cells[kept_indices]
        table = load_array(block.table).take(indices, axis=0)
        table[:, X] -= block.corner[0] + column * block.grid.cell_size
        table[:, Y] -= block.corner[1] + row * block.grid.cell_size
        codes = np.where(self._validation_masks[index][cells], UNLABELLED, load_array(block.codes)[indices])
        return augmentation.apply(table, rng), codes

    def iterate_fixed_crops(self, is_validation: bool = True) -> Iterator[FixedCrop]:
        """Yield a fixed sequence of crops: labelled validation or training cells, surrounded by unlabelled context."""
        windows = []
        training = zip(self.blocks, map(np.logical_not, self._validation_masks), strict=True)
        for block, cell_mask in self._validation if is_validation else training:
            is_scored = cell_mask & block.counts.any(axis=1)
            row, column = np.divmod(np.flatnonzero(is_scored), block.grid.shape[1])
            size = _CELLS_PER_CROP * (1 if self.square_cells == _CELLS_PER_CROP else 2)
            grid_origin = np.array([block.grid.row, block.grid.column])
            corners = np.unique((np.column_stack([row, column]) + grid_origin) // size, axis=0) * size - grid_origin
            windows += [(block, is_scored, size, *corner) for corner in corners.tolist()]
        point_count, (min_width, max_width) = 0, self.optimizer_config.crop_width_range
        context_cells = (
            int(np.ceil((max_width / min_width - 1) / 2 * _CELLS_PER_CROP)) if self.optimizer_config.uses_windows else 2
        )
        for index in np.random.default_rng(0).permutation(len(windows)):
            block, is_scored, size, row, column = windows[index]
            indices, cells = block.get_window_indices(
                row - context_cells, column - context_cells, size + 2 * context_cells
            )
            cell_rows, cell_columns = np.divmod(cells, block.grid.shape[1])
            is_inside = (
                is_scored[cells]
                & (cell_rows >= row)
                & (cell_rows < row + size)
                & (cell_columns >= column)
                & (cell_columns < column + size)
            )
            terrain_logits = np.zeros((len(indices), 4), np.float32)
            if block.terrain_logits is not None:
                terrain_logits[:] = load_array(block.terrain_logits).take(indices, axis=0)
            yield FixedCrop(
                load_array(block.table).take(indices, axis=0),
                np.where(is_inside, load_array(block.codes)[indices], UNLABELLED),
                terrain_logits,
            )
            point_count += len(indices)
            if point_count > self.optimizer_config.validation_points:
                return
