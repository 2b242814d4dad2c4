"""Shared parameters and functions of the tools that use neural networks."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.bundled_models import BUNDLED_NETWORKS
from ..core.class_schemes import ClassScheme
from ..core.class_translation import get_scheme_name
from ..core.errors import SemsegError
from ..core.progress import Progress
from ..core.torch_support import require_torch
from .parameters import Choice, Model

if TYPE_CHECKING:
    from ..engine.pipeline.block_processor import BlockProcessor

BUNDLED_NETWORK = BUNDLED_NETWORKS["airborne"]
DEVICE = Choice(
    "Device",
    "",
    "auto",
    advanced=True,
    options={"auto": "Automatic (fastest available)", "cuda": "NVIDIA GPU (CUDA)", "apple": "Apple GPU", "cpu": "CPU"},
)
GROUND_MODEL = Model(
    "Ground network",
    "A ground-fcn model from Train network. It overrides the method.",
    optional=True,
    advanced=True,
    method="network",
)


def create_ground_network_processor(path: Path, scheme: ClassScheme, progress: Progress) -> BlockProcessor:
    """Create a processor for the ground-fcn model in `path` that assigns the codes of `scheme`."""
    require_torch()
    from ..engine.networks import interface
    from ..engine.processors.class_decoder import ClassDecoder
    from ..engine.processors.network import NetworkEnsemble, load_network_model

    model = load_network_model(path)
    if not interface.get_architecture(model.card.settings["architecture"]).IS_GROUND_ONLY:
        raise SemsegError("{path} is not a ground-fcn. Use it in Classify with network.", path=path)
    classes = scheme.get_class(scheme.unclassified[-1]), scheme.get_class(scheme.ground[0])
    card = replace(model.card, classes=classes, scheme=get_scheme_name(scheme))
    return NetworkEnsemble([model], [1.0], ClassDecoder(card, scheme)).create_processor(progress)
