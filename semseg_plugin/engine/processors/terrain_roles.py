"""Which classes of a model the terrain constrains."""

from __future__ import annotations

import numpy as np

from ...core.class_schemes import ASPRS, CLASS_SCHEMES
from ...core.model_card import ModelCard
from ..terrain.class_constraints import GROUND, ROLES_BY_ASPRS_CODE, UNCONSTRAINED


def get_terrain_roles(card: ModelCard) -> np.ndarray:
    """Return the (classes,) uint8 role of each of the model's outputs.

    Only the bundled models and their descendants have bands or a terrain weight. Others may give code 2 any meaning.
    """
    scheme = CLASS_SCHEMES[card.scheme]
    roles = np.array(
        [ROLES_BY_ASPRS_CODE.get(scheme.translate_code(entry.code, ASPRS), UNCONSTRAINED) for entry in card.classes]
    )
    is_constrained = bool(card.terrain_weight) | (bool(card.bands) & (roles == GROUND))
    is_constrained &= [entry.code not in card.unconstrained_codes for entry in card.classes]
    return np.where(is_constrained, roles, UNCONSTRAINED).astype(np.uint8)
