"""The block processor of Classify ground."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...core.class_schemes import ClassScheme
from ...core.progress import Progress
from ..geometry.attributes import CLASSIFICATION
from ..geometry.block import Block
from ..geometry.parallel import take_rows
from ..pipeline.block_processor import BlockProcessor, BlockRequirements
from ..terrain.ground_filter import GroundFilter


def create_ground_processor(ground_filter: GroundFilter, scheme: ClassScheme) -> BlockProcessor:
    codes = scheme.unclassified[-1], scheme.ground[0]
    return BlockProcessor(
        _GroundClassifier(ground_filter, *codes),
        BlockRequirements(ground_filter),
        tuple(map(scheme.get_class, codes)),
        relative_cost=0.2,
    )


@dataclass(frozen=True)
class _GroundClassifier:
    ground_filter: GroundFilter
    non_ground_code: int
    ground_code: int

    def __call__(self, block: Block, progress: Progress) -> dict[str, np.ndarray]:
        is_ground = self.ground_filter.is_ground(block.core_points, block.terrain)
        codes = np.array([self.non_ground_code, self.ground_code], np.uint8)
        return {CLASSIFICATION: take_rows(codes, is_ground.view(np.uint8))}
