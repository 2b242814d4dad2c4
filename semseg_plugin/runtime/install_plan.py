"""The uv commands of Set up on each platform."""

from __future__ import annotations

from dataclasses import dataclass

from . import packages
from .offline_bundle import OfflineBundle
from .platforms import PlatformSpec
from .private_environment import PrivateEnvironment

Command = list[str]


@dataclass(frozen=True)
class InstallPlan:
    target: PrivateEnvironment
    spec: PlatformSpec
    qgis_numpy_version: tuple[int, ...]
    dask: bool = False
    bundle: OfflineBundle | None = None

    def get_variables(self) -> dict[str, str]:
        """The environment variables of every command."""
        if self.bundle and self.bundle.python_mirror.is_dir():
            return {"UV_PYTHON_INSTALL_MIRROR": self.bundle.python_mirror.absolute().as_uri()}
        return {}

    def get_create_command(self) -> Command:
        """uv installs a Python, except from a bundle without one, and on a Linux that has the right version."""
        if self.bundle:
            options = ["--managed-python"] if self.bundle.python_mirror.is_dir() else ["--no-python-downloads"]
        else:
            options = [] if self.spec.system == "linux" else ["--managed-python"]
        directory = str(self.target.engine_directory)
        return ["venv", "--no-project", "--python", packages.PYTHON_VERSION, *options, directory]

    def get_engine_command(self, torch_build: str) -> Command:
        """A bundle has one build of torch, so `torch_build` then only says whether it is installed."""
        requirements = packages.list_engine_requirements(torch_build, self.dask)
        if self.bundle:
            return self._build_install_command(*requirements)
        return self._build_install_command(*self.spec.get_torch_options(torch_build), *requirements, *packages.SOCKS)

    def get_csf_command(self) -> Command:
        """A separate command, since the package has no wheel for this Python and needs a C++ compiler."""
        return self._build_install_command(*packages.CSF, only_wheels=False)

    def get_pyqtgraph_command(self) -> Command:
        requirement = next(pin for numpy, pin in packages.PYQTGRAPH.items() if self.qgis_numpy_version >= numpy)
        return self._build_install_command("--no-deps", "--target", str(self.target.plots_directory), requirement)

    def _build_install_command(self, *arguments: str, only_wheels: bool = True) -> Command:
        options = ["--python", str(self.target.python), "--compile-bytecode"]
        if only_wheels:
            options += ["--only-binary", ":all:"]
        if self.bundle:
            options += ["--offline", "--no-index", "--find-links", str(self.bundle.directory)]
        return ["pip", "install", *options, *arguments]
