"""Fetching and running uv, the installer, with the network settings of QGIS."""

from __future__ import annotations

import os
import sys
from collections import deque
from collections.abc import Mapping
from pathlib import Path

from ..core.errors import SemsegError
from ..core.progress import Progress
from . import uv_wheel
from .interpreters import find_qgis_python, get_clean_environment
from .network import get_network_variables
from .platforms import PlatformSpec
from .private_environment import get_root_directory
from .process import start_process


def fetch_executable(bundle_directory: Path | None, spec: PlatformSpec, progress: Progress) -> Path:
    """Extract uv from the bundle, or else download it, and return its executable."""
    directory = get_root_directory() / "uv"
    directory.mkdir(parents=True, exist_ok=True)
    if bundle_directory is None:
        # Without the tag, pip would select the Intel build under Rosetta.
        command = uv_wheel.get_download_command(require_qgis_python(), directory, spec.uv_wheel_tag)
        run_installer(command, get_qgis_python_environment(), progress)
    wheel_directory = bundle_directory or directory
    name = uv_wheel.find_wheel((path.name for path in wheel_directory.glob("*.whl")), spec.uv_wheel_tag)
    if name is None:
        raise SemsegError(
            "{folder} has no wheel of uv {version} for this computer. Build the offline bundle for this platform, "
            "with this version of Semseg.",
            folder=wheel_directory,
            version=uv_wheel.VERSION,
        )
    return uv_wheel.extract_executable(wheel_directory / name, directory)


def run_command(executable: Path, arguments: list[str], variables: Mapping[str, str], progress: Progress) -> None:
    """Run uv with its cache and its Python installations inside the profile."""
    directories = {"UV_CACHE_DIR": "cache", "UV_PYTHON_INSTALL_DIR": "pythons"}
    environment = {name: str(get_root_directory() / directory) for name, directory in directories.items()}
    run_installer([str(executable), *arguments], {**get_clean_environment(), **environment, **variables}, progress)


def require_qgis_python() -> Path:
    python = find_qgis_python()
    if python is None:
        raise SemsegError("The Python executable of QGIS was not found. Install from an offline bundle.")
    return python


def get_qgis_python_environment() -> dict[str, str]:
    """The Python of the macOS bundle finds its standard library only through PYTHONHOME."""
    return {**os.environ, "PYTHONHOME": sys.base_prefix, "PYTHONIOENCODING": "utf-8"}


def run_installer(command: list[str], environment: Mapping[str, str], progress: Progress) -> None:
    """Run `command`, and log its output."""
    variables = {**environment, **uv_wheel.get_installer_variables(environment)}
    mirrors = [variables.get(name, "") for name in ("UV_DEFAULT_INDEX", "UV_PYTHON_INSTALL_MIRROR")]
    variables.update(get_network_variables(url for url in mirrors if url.startswith("http")))
    last_lines: deque[str] = deque(maxlen=4)
    line_count = 0
    with start_process(command, variables, merge_stderr=True) as child:
        for line in child.read_lines():
            if line:
                line_count += 1
                last_lines.append(line.strip())
                progress.info("{line}", line=line)
            progress.advance(line_count / (line_count + 10))  # neither installer reports its progress
        if child.exit_code != 0:
            raise SemsegError(
                "The installer failed, and the engine was not changed. If it could not connect, check the proxy under "
                "Options, Network, or install from an offline bundle. Installer output: {output}",
                output=" ".join(last_lines),
            )
