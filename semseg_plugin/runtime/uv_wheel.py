"""The wheel of uv, the installer. pip only downloads it, so nothing is installed into the Python that runs pip."""

from __future__ import annotations

import sysconfig
import zipfile
from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from pathlib import Path

from ..core.errors import SemsegError

VERSION = "0.14.1"


def find_wheel(names: Iterable[str], tag: str) -> str | None:
    """The file name among `names` that is uv's wheel for the platform `tag`."""
    return next((name for name in names if name.startswith(f"uv-{VERSION}-") and tag in name), None)


def extract_executable(wheel: Path, directory: Path) -> Path:
    """An existing executable is overwritten, so that Set up also repairs it."""
    executable = directory / ("uv.exe" if "-win" in wheel.name else "uv")
    try:
        with zipfile.ZipFile(wheel) as archive:
            executable.write_bytes(archive.read(f"uv-{VERSION}.data/scripts/{executable.name}"))
    except (zipfile.BadZipFile, KeyError) as error:
        raise SemsegError("The wheel of uv is corrupt: {cause}.", cause=error) from error
    executable.chmod(0o700)
    return executable


def get_download_command(python: Path, directory: Path, tag: str | None = None) -> list[str]:
    """`python` is the executable of the running interpreter. Without `tag`, the wheel is for its platform."""
    options = ["--no-deps", "--only-binary=:all:", "--no-cache-dir", "--disable-pip-version-check", "--no-input"]
    options += ["--progress-bar=off", "--retries=2", "--dest", str(directory), *(["--platform", tag] if tag else [])]
    return [str(python), *_get_pip_arguments(), "download", *options, f"uv=={VERSION}"]


def get_installer_variables(environment: Mapping[str, str]) -> dict[str, str]:
    """The variables that pip and uv need in addition to `environment`. A mirror set for either applies to both."""
    mirror = environment.get("UV_DEFAULT_INDEX") or environment.get("PIP_INDEX_URL")
    mirror_variables = {"UV_DEFAULT_INDEX": mirror, "PIP_INDEX_URL": mirror} if mirror else {}
    return {**mirror_variables, "UV_SYSTEM_CERTS": "1", "UV_NO_PROGRESS": "1", "NO_COLOR": "1"}


def _get_pip_arguments() -> list[str]:
    """If pip is not installed, run the wheel that Python bundles for new virtual environments."""
    if find_spec("pip"):
        return ["-m", "pip"]
    directories = (Path(sysconfig.get_path("stdlib"), "ensurepip", "_bundled"), Path("/usr/share/python-wheels"))
    wheel = next((path for directory in directories for path in directory.glob("pip-*.whl")), None)
    if wheel is None:
        raise SemsegError(
            "This Python has no pip. Add the package python3-pip to your system, or install from an offline bundle."
        )
    return [str(wheel / "pip")]
