"""The block processor of Classify noise."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...core.class_schemes import ClassScheme
from ...core.errors import SemsegError
from ...core.progress import Progress
from ..geometry.attributes import CLASSIFICATION
from ..geometry.block import Block
from ..geometry.parallel import take_rows
from ..pipeline.block_processor import BlockProcessor, BlockRequirements
from ..terrain.ground_filter import GroundFilter
from ..terrain.noise import NoiseFilter


def create_noise_processor(ground_filter: GroundFilter, noise: NoiseFilter, scheme: ClassScheme) -> BlockProcessor:
    if not scheme.noise:
        raise SemsegError("The class scheme {scheme} has no class for noise. Choose another.", scheme=scheme.title)
    return BlockProcessor(
        _NoiseClassifier(noise, scheme),
        BlockRequirements(ground_filter, noise.margin),
        tuple(map(scheme.get_class, scheme.noise)),
        relative_cost=0.4,
    )


@dataclass(frozen=True)
class _NoiseClassifier:
    noise: NoiseFilter
    scheme: ClassScheme

    def __call__(self, block: Block, progress: Progress) -> dict[str, np.ndarray]:
        """Points that are not noise keep their class, unless it is a noise class."""
        cleared_codes = np.arange(256, dtype=np.uint8)
        cleared_codes[list(self.scheme.noise)] = self.scheme.unclassified[-1]
        classes = take_rows(cleared_codes, block.core_points.classification)
        is_low_noise, is_high_noise = self.noise.find_noise(block.points, block.core_count, block.terrain)
        classes[is_low_noise], classes[is_high_noise] = self.scheme.noise[0], self.scheme.noise[-1]
        return {CLASSIFICATION: classes}
