"""The block processors of Classify tile: noise, then a model's classes."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from ...core.class_schemes import ClassScheme
from ...core.progress import Progress
from ..geometry.attributes import CLASSIFICATION
from ..geometry.block import Block
from ..pipeline.block_processor import BlockProcessor
from ..terrain.existing_ground import ExistingGroundFilter
from ..terrain.filters import create_default_filter
from ..terrain.ground_filter import GroundFilter
from ..terrain.noise import NoiseFilter
from ..terrain.street import StreetGroundFilter
from .height import create_height_processor
from .noise import create_noise_processor


def create_tile_processors(
    model_processor: BlockProcessor, scheme: ClassScheme, keep_ground: bool, add_height: bool
) -> list[BlockProcessor]:
    """The model's ground filter assigns ground if `model_processor` does not. With `keep_ground`, no processor does."""
    ground_filter, classifier = create_default_filter(), model_processor
    if not keep_ground and not any(entry.code in scheme.ground for entry in classifier.classes):
        model_filter = classifier.requirements.ground_filter or ground_filter
        classifier = replace(
            classifier,
            process_block=_GroundOverlay(classifier.process_block, model_filter, scheme.ground[0]),
            requirements=replace(classifier.requirements, ground_filter=model_filter),
            classes=(scheme.get_class(scheme.ground[0]), *classifier.classes),
        )
    needs_noise_filter = bool(scheme.noise)
    if isinstance(model_processor.requirements.ground_filter, StreetGroundFilter):
        # Mirror images pull an airborne terrain down, and the noise filter expects no walls or overhangs.
        ground_filter = model_processor.requirements.ground_filter
        needs_noise_filter &= not any(entry.code in scheme.noise for entry in classifier.classes)
    processors = [create_noise_processor(ground_filter, NoiseFilter(), scheme)] if needs_noise_filter else []
    processors.append(classifier)
    if add_height:
        height_processor = create_height_processor(ExistingGroundFilter(scheme.terrain), False, None)
        processors.append(replace(height_processor, starts_stage=True))
    return processors


@dataclass(frozen=True)
class _GroundOverlay:
    predict_block: Callable[[Block, Progress], Mapping[str, np.ndarray]]
    ground_filter: GroundFilter
    ground_code: int

    def __call__(self, block: Block, progress: Progress) -> dict[str, np.ndarray]:
        values = dict(self.predict_block(block, progress))
        is_ground = self.ground_filter.is_ground(block.core_points, block.terrain)
        if block.has_existing_ground is not None:
            is_ground &= ~block.has_existing_ground
        values[CLASSIFICATION] = np.where(is_ground, np.uint8(self.ground_code), values[CLASSIFICATION])
        return values
