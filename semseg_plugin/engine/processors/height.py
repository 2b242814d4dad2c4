"""The block processor of Height above ground."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...core.class_schemes import ASPRS, VEGETATION_CODES
from ...core.progress import Progress
from ..geometry.attributes import CLASSIFICATION, ELEVATION, PointAttribute
from ..geometry.block import Block
from ..pipeline.block_processor import BlockProcessor, BlockRequirements
from ..terrain.ground_filter import GroundFilter

HEIGHT_ATTRIBUTE = PointAttribute("HeightAboveGround", "Height above the ground", is_length=True)


def create_height_processor(
    ground_filter: GroundFilter, normalise: bool, bands: tuple[float, float] | None
) -> BlockProcessor:
    """`bands` are the heights in metres at which medium and high vegetation start."""
    return BlockProcessor(
        _HeightCalculator(ELEVATION if normalise else HEIGHT_ATTRIBUTE.name, bands),
        BlockRequirements(ground_filter, includes_noise=True, snaps_coordinates=False),
        classes=tuple(map(ASPRS.get_class, VEGETATION_CODES)) if bands else (),
        attributes=() if normalise else (HEIGHT_ATTRIBUTE,),
        modifies_z=normalise,
        relative_cost=0.1,
    )


@dataclass(frozen=True)
class _HeightCalculator:
    column: str
    bands: tuple[float, float] | None

    def __call__(self, block: Block, progress: Progress) -> dict[str, np.ndarray]:
        height = block.terrain.compute_heights(block.core_points)
        if not self.bands:
            return {self.column: height}
        band = np.uint8(VEGETATION_CODES[0]) + (height >= self.bands[0]) + (height >= self.bands[1])
        return {self.column: height, CLASSIFICATION: np.where(np.isnan(height), block.core_points.classification, band)}
