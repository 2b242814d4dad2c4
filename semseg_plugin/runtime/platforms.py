"""The platforms for which the engine's packages have wheels, and the size of the engine on each."""

from __future__ import annotations

import platform
import sys
import sysconfig
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ..core.errors import SemsegError
from . import packages


class InstallSize(NamedTuple):
    """In GB, with Python. docs/setup.md gives the method."""

    download: float
    disk: float


@dataclass(frozen=True)
class PlatformSpec:
    """A torch build is "none", "cpu" or "cuda". The "cpu" build of macOS also supports the Apple GPU."""

    system: str  # as in `sys.platform`
    machine: str
    minimum_version: tuple[int, ...]  # of `Platform.version`
    uv_wheel_tag: str
    uv_platform: str  # for `--python-platform`
    python_platform: str  # the end of the key of uv's Python download
    default_build: str  # the torch build on the default package index
    sizes: Mapping[str, InstallSize]  # by torch build

    @property
    def gpu_build(self) -> str:
        return "cuda" if "cuda" in self.sizes else "cpu"

    def get_torch_options(self, build: str) -> list[str]:
        """The options of uv that select `build`. Only a non-default build needs PyTorch's own index."""
        if build in ("none", self.default_build):
            return []
        return ["--torch-backend", packages.CUDA_BACKEND if build == "cuda" else "cpu"]


PLATFORM_SPECS = {
    "windows": PlatformSpec(
        system="win32",
        machine="amd64",
        minimum_version=(),
        uv_wheel_tag="win_amd64",
        uv_platform="x86_64-pc-windows-msvc",
        python_platform="windows-x86_64-none",
        default_build="cpu",
        sizes={"none": InstallSize(0.2, 0.8), "cpu": InstallSize(0.4, 1.5), "cuda": InstallSize(2.4, 4.5)},
    ),
    "macos": PlatformSpec(
        system="darwin",
        machine="arm64",
        minimum_version=(24,),  # Darwin 24 is macOS 15
        uv_wheel_tag="macosx_11_0_arm64",
        uv_platform="aarch64-apple-darwin",
        python_platform="macos-aarch64-none",
        default_build="cpu",
        sizes={"none": InstallSize(0.2, 0.7), "cpu": InstallSize(0.3, 1.4)},
    ),
    "linux": PlatformSpec(
        system="linux",
        machine="x86_64",
        minimum_version=(2, 28),
        uv_wheel_tag="manylinux_2_17_x86_64",
        uv_platform="x86_64-manylinux_2_28",
        python_platform="linux-x86_64-gnu",
        default_build="cuda",
        sizes={"none": InstallSize(0.3, 1.0), "cpu": InstallSize(0.5, 1.9), "cuda": InstallSize(3.4, 6.7)},
    ),
    "linux-arm64": PlatformSpec(
        system="linux",
        machine="aarch64",
        minimum_version=(2, 28),
        uv_wheel_tag="manylinux_2_17_aarch64",
        uv_platform="aarch64-manylinux_2_28",
        python_platform="linux-aarch64-gnu",
        default_build="cuda",
        sizes={"none": InstallSize(0.3, 1.0), "cpu": InstallSize(0.5, 1.9), "cuda": InstallSize(3.6, 7.0)},
    ),
}


@dataclass(frozen=True)
class Platform:
    system: str  # as in `sys.platform`
    machine: str
    version: tuple[int, ...] = ()  # of glibc on Linux, and of the Darwin kernel on macOS

    def get_spec(self) -> PlatformSpec:
        """Raises `SemsegError` if this platform is unsupported."""
        for spec in PLATFORM_SPECS.values():
            if (spec.system, spec.machine) == (self.system, self.machine) and self.version >= spec.minimum_version:
                return spec
        raise SemsegError(
            "The engine's packages have no build for Python {version} on this computer ({platform}), so nothing "
            "was downloaded. Set up needs 64-bit Intel or AMD Windows, an Apple silicon Mac with macOS 15 or "
            "later, or Linux on x86-64 or ARM64 with glibc 2.28 or later.",
            version=packages.PYTHON_VERSION,
            platform=f"{self.system} {self.machine} {'.'.join(map(str, self.version))}".strip(),
        )


def detect_platform() -> Platform:
    """The platform of the engine, which differs from that of a QGIS that runs under emulation."""
    if sys.platform == "win32":
        # On ARM, `platform.machine` names the processor, but an x64 engine is emulated just as an x64 QGIS is.
        return Platform("win32", sysconfig.get_platform().removeprefix("win-"))
    if sys.platform == "darwin":
        # Under Rosetta, `platform.machine` is x86_64; only the kernel's version string names the processor.
        machine = "arm64" if "ARM64" in platform.version() else platform.machine()
        return Platform("darwin", machine, packages.parse_version(platform.release()))
    library, version = platform.libc_ver()
    return Platform(sys.platform, platform.machine(), packages.parse_version(version) if library == "glibc" else ())
