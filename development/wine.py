"""The engine's tests on Windows Python, under Wine.

Wine enforces Windows's path rules, sharing modes and code pages. It has no ACLs, antivirus locks or GPU drivers.
"""

from __future__ import annotations

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from .environments import ENGINE, ROOT, EnvironmentSpec, ensure_environment, install_packages

QUICK_TESTS = ("tests/platforms",)
"""They need no torch, and compile few kernels."""

_LINTERS = ("bandit", "detect-secrets", "flake8", "import-linter", "mypy", "ruff", "vermin")
_NOT_IN_QUICK_TESTS = ("dask", "distributed", "hatchling", "pb-tool", "pip", "scikit-learn", "torch")
_PYTHON = ("python=3.14",)  # conda-forge has no later release for Windows
_PACKAGES = tuple(pin for pin in ENGINE.pypi if not pin.startswith(_LINTERS))
WINDOWS = EnvironmentSpec("wine", _PYTHON, _PACKAGES)
QUICK_WINDOWS = EnvironmentSpec(
    "wine-quick", _PYTHON, tuple(pin for pin in _PACKAGES if not pin.startswith(_NOT_IN_QUICK_TESTS))
)
# Rust's standard library calls ProcessPrng, which Wine 8 lacks. RtlGenRandom is exported as SystemFunction036.
_PROCESS_PRNG_EXPORTS = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"


def run_tests(arguments: Sequence[str], quick: bool) -> int:
    """Run pytest with `arguments`, and return its exit code."""
    _ensure_wine()
    prefix = Path(ensure_environment(QUICK_WINDOWS if quick else WINDOWS, _create_environment))
    has_paths = any(argument.startswith("tests/") for argument in arguments)
    return run_python(prefix, ["-m", "pytest", *(QUICK_TESTS if quick and not has_paths else ()), *arguments])


def run_python(prefix: Path, arguments: Sequence[str]) -> int:
    """Run the Windows Python in `prefix`. Its standard streams are pipes, since Wine 8 cannot inherit a file."""
    command = ["wine", str(prefix / "python.exe"), *arguments]
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=ROOT, env=_get_variables(prefix), **streams) as process:  # type: ignore[call-overload]
        while output := process.stdout.read1():
            sys.stdout.buffer.write(output)
            sys.stdout.flush()
    return process.returncode


def _ensure_wine() -> None:
    if platform.machine() != "x86_64":
        sys.exit(f"--windows needs an x86-64 machine, got {platform.machine()}.")
    if shutil.which("wine") and shutil.which("ld"):
        return
    install = ["apt-get", "install", "-y", "-qq", "--no-install-recommends", "wine", "wine64", "binutils"]
    if os.geteuid() or not shutil.which("apt-get"):
        sys.exit(f"--windows needs Wine and GNU ld. On Debian and Ubuntu, run: sudo {' '.join(install)}")
    print("Installing Wine. This happens once.", flush=True)
    for command in (["apt-get", "update", "-qq"], install):
        variables = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run(command, env=variables, stdout=subprocess.DEVNULL, check=True)


def _create_environment(spec: EnvironmentSpec, prefix: Path) -> None:
    install_packages(spec, prefix, for_windows=True)
    (prefix / "DLLs" / "_wmi.pyd").unlink()  # it aborts in Wine's propsys.dll; `platform` works without it
    with tempfile.TemporaryDirectory() as directory:
        exports = Path(directory, "exports.def")
        exports.write_text(_PROCESS_PRNG_EXPORTS)
        library = prefix / "bcryptprimitives.dll"
        subprocess.run(["ld", "-m", "i386pep", "--shared", "--entry=0", "-o", library, exports], check=True)
    variables = _get_variables(prefix)
    subprocess.run(["wine", "winecfg", "-v", "win10"], env=variables, stderr=subprocess.DEVNULL, check=True)
    # Wine maps \\server\share to this directory, with no network.
    (prefix / "wine" / "dosdevices" / "unc" / "server" / "share").mkdir(parents=True)


def _get_variables(prefix: Path) -> dict[str, str]:
    excluded_prefixes = ("CONDA", "DISPLAY", "PYTHON", "WAYLAND_DISPLAY", "WINE")
    return {
        **{name: value for name, value in os.environ.items() if not name.startswith(excluded_prefixes)},
        "WINEPREFIX": str(prefix / "wine"),
        "WINEPATH": f"Z:{prefix};Z:{prefix}/Library/bin".replace("/", "\\"),
        "WINEDEBUG": "-all",
        # numpy needs crealf from Microsoft's C runtime. The others would download Mono and Gecko, and add menu items.
        "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe=d",
        "KMP_AFFINITY": "disabled",  # torch's OpenMP calls GetNumaNodeProcessorMaskEx, which Wine lacks
        "LC_ALL": "C.UTF-8",  # Unicode file names on the host, and the code page 1252 inside
        "NUMBA_CACHE_DIR": f"Z:{prefix}/numba".replace("/", "\\"),  # apart from that of concurrent Linux tests
        "PYTHONPATH": f"Z:{ROOT}".replace("/", "\\"),
        "SEMSEG_TEST_SHARE": r"\\server\share",
    }
