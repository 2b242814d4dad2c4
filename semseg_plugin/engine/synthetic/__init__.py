"""Synthetic airborne scenes with reference labels, for the demo, the tests and training."""

from .random_scenes import generate_random_scene
from .scenes import generate_sample_scene

__all__ = ["generate_random_scene", "generate_sample_scene"]
