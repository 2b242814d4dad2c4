"""Changing class codes by a table."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

import numpy as np

from ...core.class_schemes import ClassScheme
from ...core.progress import Progress
from ..geometry.attributes import CLASSIFICATION
from ..geometry.block import Block
from ..pipeline.block_processor import BlockProcessor, BlockRequirements


def create_remapping_processor(class_mapping: Mapping[int, int], target: ClassScheme) -> BlockProcessor:
    table = np.array([class_mapping.get(code, code) for code in range(256)], np.uint8)
    classes = tuple(map(target.get_class, np.unique(table).tolist()))
    return BlockProcessor(
        partial(_remap_classes, table), BlockRequirements(includes_noise=True), classes, relative_cost=0.1
    )


def _remap_classes(table: np.ndarray, block: Block, progress: Progress) -> dict[str, np.ndarray]:
    return {CLASSIFICATION: table.take(block.core_points.classification)}
