"""The lookup table from the classes of a scheme to ASPRS codes."""

from __future__ import annotations

import numpy as np

from ...core.class_schemes import ASPRS, ClassScheme


def get_asprs_codes(scheme: ClassScheme) -> np.ndarray:
    """Return the (256,) uint8 ASPRS code of each code of `scheme`."""
    return np.array([scheme.translate_code(code, ASPRS) for code in range(256)], np.uint8)
