"""The directory of the QGIS profile into which Set up installs.

semseg/
  current             the name of the environment in use; replacing this file switches to another
  environment-*/      engine/ is a virtual environment, plots/ holds pyqtgraph, `requirements` identifies the engine
  uv/ pythons/ cache/ the installer, the Python that it downloaded if any, and its cache
"""

from __future__ import annotations

import sys
from dataclasses import dataclass
from pathlib import Path

from . import packages
from .user_profile import USER_PROFILE


def get_root_directory() -> Path:
    return USER_PROFILE.directory / "semseg"


@dataclass(frozen=True)
class PrivateEnvironment:
    directory: Path
    platform: str = sys.platform

    @property
    def engine_directory(self) -> Path:
        return self.directory / "engine"

    @property
    def python(self) -> Path:
        return self.engine_directory / ("Scripts/python.exe" if self.platform == "win32" else "bin/python")

    @property
    def plots_directory(self) -> Path:
        return self.directory / "plots"

    @property
    def is_outdated(self) -> bool:
        """Whether it was installed for another Python version or other packages than this plugin needs."""
        path = self.directory / "requirements"
        return not path.is_file() or path.read_text() != _format_requirements()

    def make_current(self) -> None:
        (self.directory / "requirements").write_text(_format_requirements())
        pointer_file = self.directory / "current"
        pointer_file.write_text(self.directory.name)
        pointer_file.replace(get_root_directory() / "current")


def _format_requirements() -> str:
    return "\n".join([f"python=={packages.PYTHON_VERSION}", *packages.ENGINE, *packages.NETWORKS])


def get_current_environment() -> PrivateEnvironment | None:
    try:
        return PrivateEnvironment(get_root_directory() / (get_root_directory() / "current").read_text())
    except OSError:
        return None
