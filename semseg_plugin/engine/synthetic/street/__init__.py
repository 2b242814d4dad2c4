"""Synthetic mobile and terrestrial scans with reference labels, for training the street model and for tests."""

from .layout import generate_street_scene
from .scanners import generate_street_scan

__all__ = ["generate_street_scan", "generate_street_scene"]
