"""`python -m semseg_plugin.bundle PLATFORM DIRECTORY` downloads all that Set up needs on a computer without a network.

It needs only Python 3.9 with pip, on any system.
"""

from __future__ import annotations

import argparse
import hashlib
import http.client
import json
import os
import re
import shutil
import subprocess  # nosec B404
import sys
import tarfile
import tempfile
import urllib.request
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from .core.errors import SemsegError
from .runtime import packages, uv_wheel
from .runtime.offline_bundle import OfflineBundle
from .runtime.platforms import PLATFORM_SPECS, PlatformSpec

_TIMEOUT_SECONDS = 60
_ATTEMPT_COUNT = 3
# A wheel in the pylock.toml of the pinned uv. Python 3.9 has no TOML parser.
_WHEEL_PATTERN = re.compile(r'\burl = "([^"]+)"(?:[^{}]*\{[^{}]*\bsha256 = "(\w+)")?')


class Download(NamedTuple):
    url: str
    path: Path
    sha256: str = ""


def build_bundle(spec: PlatformSpec, directory: Path, torch_build: str, dask: bool) -> None:
    """Files that are already complete are kept, so an interrupted run resumes."""
    directory.mkdir(parents=True, exist_ok=True)
    _check_space(directory, spec.sizes[torch_build].download)
    requirements = [*packages.list_engine_requirements(torch_build, dask), f"uv=={uv_wheel.VERSION}"]
    with tempfile.TemporaryDirectory() as temporary_directory:
        resolver = _Resolver(spec, Path(temporary_directory))
        downloads = resolver.resolve_wheels(requirements, spec.get_torch_options(torch_build), directory)
        for requirement in packages.PYQTGRAPH.values():
            downloads += resolver.resolve_wheels([requirement], ["--no-deps"], directory)
        _check_no_other_wheels(directory, downloads)
        for download in [resolver.resolve_python(OfflineBundle(directory).python_mirror), *downloads]:
            _fetch_file(download)
        # Fails if a wheel is missing for the target.
        resolver.resolve_wheels(requirements, ["--offline", "--no-index", "--find-links", str(directory)], directory)


class _Resolver:
    """Runs the uv of this computer, to resolve for the platform `spec`."""

    def __init__(self, spec: PlatformSpec, working_directory: Path) -> None:
        self._spec, self._working_directory = spec, working_directory
        self._run_command(uv_wheel.get_download_command(Path(sys.executable), working_directory))
        self._executable = uv_wheel.extract_executable(next(working_directory.glob("uv-*.whl")), working_directory)

    def resolve_wheels(self, requirements: Sequence[str], options: Sequence[str], directory: Path) -> list[Download]:
        (self._working_directory / "requirements.in").write_text("\n".join(requirements), encoding="utf-8")
        command = [str(self._executable), "pip", "compile", "requirements.in", "--format=pylock.toml", "--no-header"]
        command += ["--python-version", packages.PYTHON_VERSION, "--only-binary=:all:"]
        lock = self._run_command([*command, "--python-platform", self._spec.uv_platform, *options])
        return [
            Download(url, directory / _split_url_path(url)[-1], sha256) for url, sha256 in _WHEEL_PATTERN.findall(lock)
        ]

    def resolve_python(self, mirror_directory: Path) -> Download:
        """uv verifies the archive's checksum when it installs it."""
        request = f"cpython-{packages.PYTHON_VERSION}-{self._spec.python_platform}"
        options = ["--only-downloads", "--all-platforms", "--all-arches", "--output-format=json"]
        url = json.loads(self._run_command([str(self._executable), "python", "list", request, *options]))[0]["url"]
        return Download(url, mirror_directory.joinpath(*_split_url_path(url)[-2:]))

    def _run_command(self, command: list[str]) -> str:
        variables = {**os.environ, **uv_wheel.get_installer_variables(os.environ), "MACOSX_DEPLOYMENT_TARGET": "15.0"}
        # uv needs any working interpreter, and downloads one if it finds none.
        variables["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
        variables["UV_CACHE_DIR"] = str(self._working_directory / "cache")
        variables["UV_PYTHON_INSTALL_DIR"] = str(self._working_directory / "pythons")
        result = subprocess.run(  # nosec B603
            command, cwd=self._working_directory, env=variables, capture_output=True, encoding="utf-8", errors="replace"
        )
        if result.returncode:
            raise SemsegError("{cause}", cause=" ".join(result.stderr.split())[-600:])
        return result.stdout


def _split_url_path(url: str) -> list[str]:
    return re.split(r"[/\\]", unquote(urlsplit(url).path))


def _check_space(directory: Path, download_size: float) -> None:
    required_size = download_size - sum(path.stat().st_size for path in directory.glob("*.whl")) / 1e9
    free_size = shutil.disk_usage(directory).free / 1e9
    print(f"Download: about {download_size:.1f} GB. Free: {free_size:.1f} GB.")
    if free_size < required_size:
        raise SemsegError(
            "The bundle needs {required:.1f} GB in {folder}, but only {free:.1f} GB are free.",
            required=required_size,
            folder=directory,
            free=free_size,
        )


def _check_no_other_wheels(directory: Path, downloads: Sequence[Download]) -> None:
    """Set up could select a wheel of an earlier bundle, such as another build of torch."""
    other_wheels = set(directory.glob("[!.]*.whl")) - {download.path for download in downloads}
    if other_wheels:
        raise SemsegError(
            "{folder} has wheels of another bundle, such as {name}. Choose an empty folder.",
            folder=directory,
            name=min(other_wheels).name,
        )


def _fetch_file(download: Download) -> None:
    if download.path.exists() and _is_intact(download.path, download):
        return
    print(f"Downloading {download.path.name}")
    download.path.parent.mkdir(parents=True, exist_ok=True)
    partial_path = download.path.with_name(f"{download.path.name}.part")
    request = urllib.request.Request(download.url, headers={"User-Agent": "semseg"})
    try:
        for _ in range(_ATTEMPT_COUNT):
            try:
                with (
                    urllib.request.urlopen(request, timeout=_TIMEOUT_SECONDS) as response,  # nosec B310
                    partial_path.open("wb") as file,
                ):
                    shutil.copyfileobj(response, file)
            except (OSError, http.client.HTTPException) as error:
                cause = str(error)
                continue
            if _is_intact(partial_path, download):
                partial_path.replace(download.path)
                return
            cause = "the file is corrupt"
    finally:
        partial_path.unlink(missing_ok=True)
    raise SemsegError("Cannot download {url}: {cause}.", url=download.url, cause=cause)


def _is_intact(path: Path, download: Download) -> bool:
    """Compare `path` with the published checksum. Python's archive has none, and is read to its end."""
    if download.path.suffix != ".whl":
        try:
            with tarfile.open(path) as archive:
                return bool(archive.getnames())
        except (tarfile.TarError, EOFError, OSError):
            return False
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return download.sha256 in ("", digest.hexdigest())


def main(argument_list: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m semseg_plugin.bundle", description="Build an offline bundle.")
    parser.add_argument("platform", choices=PLATFORM_SPECS, help="the platform of the offline computer")
    parser.add_argument("directory", type=Path, help="a new or empty directory")
    parser.add_argument("--torch", choices=("gpu", "cpu", "none"), default="gpu", help="the PyTorch build (gpu)")
    parser.add_argument("--dask", action="store_true", help="include Dask")
    arguments = parser.parse_args(argument_list)
    spec, directory = PLATFORM_SPECS[arguments.platform], arguments.directory.absolute()
    try:
        build_bundle(spec, directory, spec.gpu_build if arguments.torch == "gpu" else arguments.torch, arguments.dask)
        disk_size = OfflineBundle(directory).estimate_disk_size()
    except (SemsegError, OSError) as error:
        print(f"The bundle is incomplete: {error}", file=sys.stderr)
        return 1
    size = sum(path.stat().st_size for path in directory.rglob("*") if path.is_file()) / 1e9
    print(f"The bundle in {directory} has {size:.2f} GB, and installs about {disk_size:.2f} GB.")
    print("Copy it to the offline computer, and choose it under Offline bundle in Set up.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
