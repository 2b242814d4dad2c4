"""The QGIS user profile. The provider sets it, so that the widgets and plots that depend on it import only Qt."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class UserProfile:
    directory: Path = field(default_factory=Path)
    locale: str = "en"


USER_PROFILE = UserProfile()
