"""Construction of the network and the dataset of a training run."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch

from ...core.class_schemes import CLASS_SCHEMES, ClassScheme
from ...core.class_translation import get_scheme_name
from ...core.errors import SemsegError
from ...core.model_card import ModelCard
from ...core.progress import Progress
from ...core.source import PointCloudSource
from ..io.array_store import ArrayStore
from ..io.model_schema import NetworkSettingsRecord, encode_record
from ..networks.architectures import DEFAULT_ARCHITECTURE
from ..networks.interface import OptimizerConfig, SegmentationNetwork, get_architecture
from ..networks.model import NetworkModel, build_network
from ..pipeline.block_processor import BlockRequirements
from ..pipeline.terrain_stage import read_blocks
from ..processors.network import get_network_requirements
from ..terrain.filters import create_default_filter, serialize_filter
from .class_transfer import ClassTransfer
from .crop_sampler import CropSampler, TrainingBlock
from .targets import TrainingTargets, read_training_blocks


@dataclass(frozen=True)
class ArchitectureConfig:
    """An architecture with its `variants`, and the published settings if `paper`, otherwise ones scaled to the data."""

    name: str = DEFAULT_ARCHITECTURE
    paper: bool = False
    variants: tuple[str, ...] = ()

    def validate(self) -> None:
        """Raise SemsegError if the architecture lacks the preset or a variant."""
        network_class = get_architecture(self.name)
        if self.paper and network_class.get_paper_settings(1.0) is None:
            raise SemsegError("The architecture {name} has no published settings.", name=self.name)
        for variant in self.variants:
            if variant not in network_class.VARIANTS:
                raise SemsegError("The architecture {name} has no variant {variant}.", name=self.name, variant=variant)

    def create_settings(self, spacing: float) -> dict[str, Any]:
        network_class, spacing = get_architecture(self.name), min(max(spacing, 0.001), 100.0)
        settings = (
            network_class.get_paper_settings(spacing) if self.paper else None
        ) or network_class.get_scaled_settings(spacing)
        for variant in self.variants:
            settings.update(network_class.VARIANTS[variant])
        return encode_record(NetworkSettingsRecord(self.name, network_class.VERSION, settings))

    def select_attributes(
        self, sources: Sequence[PointCloudSource], scheme: ClassScheme, progress: Progress
    ) -> tuple[str, ...]:
        """Return the attributes that the architecture uses even if the user does not request them."""
        network_class = get_architecture(self.name)
        requested = network_class.PAPER_ATTRIBUTES if self.paper else ()
        available = tuple(
            name for name in requested if all(_has_attribute(source, name, scheme, progress) for source in sources)
        )
        if "intensity" in available:
            progress.info("Using intensity, as published. The model will need it in every cloud.")
        if "colour" in available:
            progress.info("Using colour, as published. The model will need it in every cloud.")
        return network_class.ATTRIBUTES + available

    def adapt_targets(self, targets: TrainingTargets, scheme: ClassScheme) -> TrainingTargets:
        """Return `targets`, reduced to ground and non-ground for a ground-only architecture."""
        if not get_architecture(self.name).IS_GROUND_ONLY:
            return targets
        is_ground = np.isin([entry.code for entry in targets.classes], scheme.ground)
        if is_ground.all() or not is_ground.any():
            raise SemsegError("The architecture {name} needs labels of ground and of something else.", name=self.name)
        allowed = np.column_stack([targets.allowed_classes[:, mask].any(axis=1) for mask in (~is_ground, is_ground)])
        classes = scheme.get_class(scheme.unclassified[-1]), scheme.get_class(scheme.ground[0])
        return replace(targets, classes=classes, allowed_classes=allowed)


def _has_attribute(source: PointCloudSource, attribute: str, scheme: ClassScheme, progress: Progress) -> bool:
    """Return whether `source` has `attribute`. Other read errors are reported when its classes are counted."""
    try:
        return any(True for _ in read_blocks(source, BlockRequirements(attributes=(attribute,)), scheme, progress))
    except SemsegError:
        return False


def initialise_network(
    architecture_config: ArchitectureConfig,
    base: NetworkModel | None,
    transfer: ClassTransfer | None,
    targets: TrainingTargets,
    attributes: tuple[str, ...],
    seed: int,
    scheme: ClassScheme,
) -> tuple[ModelCard, SegmentationNetwork]:
    """Build `architecture_config` from scratch, or from the architecture, terrain and weights of `base`."""
    if base:
        settings, terrain = base.card.settings, base.card.terrain
        attributes = tuple(dict.fromkeys(base.card.attributes + attributes))
        clouds = [*base.card.trained_on, *targets.clouds]
    else:
        settings = architecture_config.create_settings(targets.spacing)
        terrain = serialize_filter(create_default_filter())
        clouds = targets.clouds
    if "ground_classes" in settings["network"]:
        is_ground = [entry.code in scheme.ground for entry in targets.classes]
        settings = {**settings, "network": {**settings["network"], "ground_classes": is_ground}}
    bands = transfer.bands if transfer else ()
    card = ModelCard(
        "network", settings, targets.classes, attributes, terrain, clouds, {}, bands, get_scheme_name(scheme)
    )
    if base:
        base_scheme = CLASS_SCHEMES[base.card.scheme]
        exempt_codes = tuple(base_scheme.translate_code(code, scheme) for code in base.card.unconstrained_codes)
        card = replace(card, terrain_weight=base.card.terrain_weight, unconstrained_codes=exempt_codes)
    torch.manual_seed(seed)
    network = build_network(card)
    if base and transfer:
        base.transfer_weights(network, transfer.source_rows)
    return card, network


def load_crop_sampler(
    sources: Sequence[PointCloudSource],
    validation: PointCloudSource | None,
    scheme: ClassScheme,
    targets: TrainingTargets,
    card: ModelCard,
    margin: float,
    optimizer_config: OptimizerConfig,
    store: ArrayStore,
    progress: Progress,
) -> CropSampler:
    requirements, clouds = get_network_requirements(card, margin), []
    for source, cloud_progress in progress.iterate_items([*sources, *filter(None, [validation])]):
        blocks = read_training_blocks(source, requirements, scheme, targets.allowed_classes.any(axis=1), cloud_progress)
        clouds.append(
            [
                TrainingBlock.from_block(
                    block,
                    card.attributes,
                    targets.allowed_classes,
                    optimizer_config,
                    store,
                    card.terrain_weight,
                )
                for block, _ in blocks
            ]
        )
    validation_blocks = clouds.pop() if validation else []
    if validation and not any(block.counts.any() for block in validation_blocks):
        raise SemsegError("{path} has no point in the classes to learn.", path=validation.location)
    return CropSampler(clouds, validation_blocks, optimizer_config)
