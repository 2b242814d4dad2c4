"""Development environments, created with nothing but Python and kept in the user's cache directory."""

from __future__ import annotations

import fcntl
import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "semseg"
# py-rattler installs conda packages; its lower bound is for a bootstrap Python before 3.10.
_INSTALLERS = ("py-rattler>=0.15,<=0.30.0", "uv==0.14.1")


@dataclass(frozen=True)
class EnvironmentSpec:
    name: str
    conda: tuple[str, ...]
    pypi: tuple[str, ...] = ()
    optional_pypi: tuple[str, ...] = ()  # built from source, and skipped where the build fails


# Runs the worker, the engine's tests, the linters and the benchmarks.
ENGINE = EnvironmentSpec(
    "engine",
    (f"python={(ROOT / '.python-version').read_text().strip()}",),
    tuple((ROOT / "development" / "requirements.txt").read_text().split()),
    ("cloth-simulation-filter==1.1.7", "pgeof==0.3.0"),  # later releases of pgeof have no sdist
)
# Like an analyst's QGIS, these cannot run the engine. The tests inside QGIS read its outputs with laspy.
_DESKTOP = ("python=3.11", "sqlite>=3.46", "pytest=9.1.1", "pyqtgraph=0.14.0", "laspy=2.7.0", "lazrs-python=0.8.1")
QGIS = EnvironmentSpec(
    "qgis-3.44",
    (
        *_DESKTOP,
        "qgis=3.44.7",
        "pdal=2.10.0",
        "libopenblas=0.3.34",  # QGIS links it without declaring the dependency
        "numpy=2.4.6",
        "pip=26.2.1",
        "zip=3.0",
    ),
)
OLDEST_QGIS = EnvironmentSpec("qgis-3.40", (*_DESKTOP, "qgis=3.40.3", "pip=26.2.1"))
# The Python version of QGIS 3.40 on macOS.
OLDEST_PYTHON = EnvironmentSpec("python-3.9", ("python=3.9",))
ACTIONLINT = EnvironmentSpec("actionlint", ("actionlint=1.7.12",))

_CONDA_INSTALL_SCRIPT = """
import asyncio, os, sys
from rattler import VirtualPackage, install, solve

async def create_environment(prefix, platform, *specs):
    options = {"platforms": [platform, "noarch"]} if platform else {"virtual_packages": VirtualPackage.detect()}
    records = await solve(["conda-forge"], specs, **options)
    await install(records, prefix, show_progress=sys.stderr.isatty())

asyncio.run(create_environment(*sys.argv[1:]))
os._exit(0)  # rattler's threads can abort an interpreter that is shutting down
"""


def install_packages(spec: EnvironmentSpec, prefix: Path, for_windows: bool = False) -> None:
    """Install the packages of `spec` in `prefix`, for this platform or else for 64-bit Windows."""
    with tempfile.TemporaryDirectory() as temporary_directory:
        installers = Path(temporary_directory, "installers")
        pip_install = [_find_python_with_pip(Path(temporary_directory)), "-m", "pip", "install", "-qq"]
        _run_or_exit([*pip_install, "--target", str(installers), *_INSTALLERS])
        conda_arguments = [str(prefix), "win-64" if for_windows else "", *spec.conda]
        _run_or_exit([sys.executable, "-c", _CONDA_INSTALL_SCRIPT, *conda_arguments], PYTHONPATH=str(installers))
        uv_install = [f"{installers}/bin/uv", "pip", "install", "--quiet", "--system-certs"]
        if for_windows:
            uv_install += ["--python", sys.executable, "--target", f"{prefix}/Lib/site-packages", "--only-binary=:all:"]
            uv_install += ["--python-platform=windows", f"--python-version={spec.conda[0].removeprefix('python=')}"]
        else:
            uv_install += ["--python", str(prefix)]
        if spec.pypi:
            _run_or_exit([*uv_install, *spec.pypi])
        for requirement in spec.optional_pypi:
            if subprocess.run([*uv_install, "--no-deps", requirement]).returncode:
                print(f"{requirement} could not be built; it needs a C++ compiler. Its tests will be skipped.")


def ensure_environment(
    spec: EnvironmentSpec, create_environment: Callable[[EnvironmentSpec, Path], None] = install_packages
) -> str:
    """Return the prefix of the environment that `spec` describes, creating the environment if it does not exist."""
    prefix = CACHE / f"{spec.name}-{hashlib.sha256(repr(spec).encode()).hexdigest()[:8]}"
    completion_marker = prefix / "finished"
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(f"{prefix}.lock", "w") as lock_file:
        fcntl.flock(lock_file, fcntl.LOCK_EX)  # all checkouts share the cache
        if not completion_marker.exists():
            print(f"Installing the {spec.name} environment in {prefix}. This happens once.", flush=True)
            shutil.rmtree(prefix, ignore_errors=True)
            create_environment(spec, prefix)
            completion_marker.touch()
    return str(prefix)


def _find_python_with_pip(temporary_directory: Path) -> str:
    if importlib.util.find_spec("pip"):
        return sys.executable
    if not importlib.util.find_spec("ensurepip"):
        sys.exit("This Python was installed without pip. On Debian and Ubuntu, run: sudo apt install python3-pip")
    _run_or_exit([sys.executable, "-m", "venv", str(temporary_directory / "venv")])
    return str(temporary_directory / "venv" / "bin" / "python")


def _run_or_exit(command: list[str], **variables: str) -> None:
    if subprocess.run(command, env={**os.environ, "PIP_ROOT_USER_ACTION": "ignore", **variables}).returncode:
        sys.exit("The environment could not be created; the cause is above. Run the command again to retry.")


def get_activated_variables(prefix: str, **overrides: str) -> dict[str, str]:
    """The environment variables of a shell in which `prefix` is the only active conda environment."""
    excluded_prefixes = ("PYTHON", "CONDA", "_CONDA", "QGIS_", "QT_PLUGIN", "PROJ_", "GDAL_", "PDAL_")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(excluded_prefixes)}
    inherited.update(CONDA_PREFIX=prefix, PYTHONNOUSERSITE="1", PATH=f"{prefix}/bin:{os.environ['PATH']}")
    script = 'for file in "$CONDA_PREFIX"/etc/conda/activate.d/*.sh; do . "$file" >/dev/null 2>&1; done; env -0'
    listing = subprocess.run(["bash", "-c", script], env=inherited, capture_output=True, check=True).stdout
    variables = dict(entry.split("=", 1) for entry in os.fsdecode(listing).split("\0") if entry)
    # conda's PROJ would otherwise download datum grids.
    return {**variables, "PROJ_NETWORK": "OFF", **overrides}
