"""Selection of the Python interpreter that runs the engine."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from qgis.core import QgsSettings

from ..core.errors import SemsegError
from . import private_environment

PYTHON_SETTING = "SEMSEG_PYTHON"
# These point at the libraries and data of QGIS, which do not match those of another Python.
_QGIS_VARIABLES = ("PYTHON", "PROJ_LIB", "PROJ_DATA", "GDAL_DATA", "GDAL_DRIVER_PATH", "__PYVENV_LAUNCHER__")


def get_clean_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.startswith(_QGIS_VARIABLES)}


def find_interpreter() -> Path:
    """The Python that the user configured, else the one that Set up installed."""
    configured_path = os.environ.get(PYTHON_SETTING) or QgsSettings().value(
        f"Processing/Configuration/{PYTHON_SETTING}"
    )
    if configured_path:
        if not os.path.isfile(configured_path):
            raise SemsegError(
                "There is no Python at {path}. Correct or clear SEMSEG_PYTHON, or the setting of Semseg under "
                "Options, Processing, Providers.",
                path=configured_path,
            )
        return Path(configured_path)
    environment = private_environment.get_current_environment()
    if not (environment and environment.python.exists()):
        raise SemsegError("Semseg's engine is not installed yet. Run Set up, under Semseg in the Processing toolbox.")
    if environment.is_outdated:
        raise SemsegError(
            "The engine was installed by another version of Semseg. Run Set up again, under Semseg in the "
            "Processing toolbox."
        )
    return environment.python


def has_engine() -> bool:
    try:
        return bool(find_interpreter())
    except SemsegError:
        return False


def find_qgis_python() -> Path | None:
    """The executable of QGIS's Python. `sys.executable` is QGIS itself on Windows and macOS."""
    candidates = list_python_candidates(
        sys.platform, Path(sys.executable or ""), Path(sys.prefix), sys.version_info[:2]
    )
    return next((path for path in candidates if path.is_file()), None)


def list_python_candidates(platform: str, executable: Path, prefix: Path, version: Sequence[int]) -> list[Path]:
    if platform == "win32":
        return [prefix / "python.exe"]
    name = "python{}.{}".format(*version)
    bundle_paths = [executable.parent / "bin" / name, executable.parent / name] if platform == "darwin" else []
    return [prefix / "bin" / name, *bundle_paths]
