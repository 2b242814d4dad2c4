"""The names of the per-point values that tools write."""

from __future__ import annotations

from dataclasses import dataclass

CLASSIFICATION = "classification"
ELEVATION = "z"


@dataclass(frozen=True)
class PointAttribute:
    """A float32 point attribute that a processor adds. A length is in metres, and written in the file's unit."""

    name: str
    description: str
    is_length: bool = False


CONFIDENCE_ATTRIBUTE = PointAttribute("Confidence", "class probability")
ENTROPY_ATTRIBUTE = PointAttribute("Entropy", "normalised, 0 to 1")
