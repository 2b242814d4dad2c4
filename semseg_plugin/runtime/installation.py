"""Installing and removing the private environment. A new one replaces the old only once it works."""

from __future__ import annotations

import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from qgis.PyQt.QtCore import QLockFile

from ..core.errors import SemsegError
from ..core.messages import Message
from ..core.progress import Progress
from ..tools.declaration import Results
from . import packages, uv
from .graphics_cards import TorchChoice, select_torch_build
from .install_plan import Command, InstallPlan
from .interpreters import find_interpreter
from .offline_bundle import OfflineBundle
from .platforms import detect_platform
from .private_environment import PrivateEnvironment, get_root_directory
from .self_test import run_self_test

# Covers newer releases of the packages, the compiled kernels and the installer.
_SPACE_MARGIN = 1.15


def install_environment(torch: str, dask: bool, bundle_directory: Path | None, progress: Progress) -> Results:
    spec = detect_platform().get_spec()
    bundle = OfflineBundle(bundle_directory) if bundle_directory else None
    with _lock_installation():
        target = PrivateEnvironment(get_root_directory() / f"environment-{secrets.token_hex(4)}")
        plan = InstallPlan(target, spec, packages.get_installed_version("numpy"), dask, bundle)
        try:
            torch_choice = _build_environment(plan, torch, progress.create_subrange(0, 0.6))
            results = run_self_test(target.python, progress.create_subrange(0.6, 1), torch_choice.fallback_reason)
            target.make_current()
        except BaseException:
            shutil.rmtree(target.directory, ignore_errors=True)
            raise
        for directory in {
            *get_root_directory().glob("environment-*"),
            get_root_directory() / "cache",
            get_root_directory() / "uv",
        } - {target.directory}:
            shutil.rmtree(directory, ignore_errors=True)
    progress.info(
        "Semseg is ready. Its engine takes {size:.1f} GB in {folder}.",
        size=_measure_directory(get_root_directory()),
        folder=get_root_directory(),
    )
    if find_interpreter() != target.python:
        progress.warn("SEMSEG_PYTHON or the Processing setting names another Python. Clear it to use this engine.")
    return results


def remove_environment(progress: Progress) -> None:
    with _lock_installation():
        (get_root_directory() / "current").unlink(missing_ok=True)
        shutil.rmtree(get_root_directory())
    progress.info("Removed {folder}.", folder=get_root_directory())


@contextmanager
def _lock_installation() -> Iterator[None]:
    """Concurrent runs, such as from two QGIS windows, would each remove the other's environment."""
    lock = QLockFile(f"{get_root_directory()}.lock")
    lock.setStaleLockTime(0)
    try:
        get_root_directory().mkdir(parents=True, exist_ok=True)
        if not lock.tryLock(0):
            if lock.error() != QLockFile.LockError.LockFailedError:
                raise OSError("the lock file cannot be created")
            raise SemsegError("Set up is already running. Wait until it has finished.")
        yield
    except OSError as error:
        raise SemsegError(
            "Cannot write to {path}: {cause}.", path=get_root_directory(), cause=error.strerror or error
        ) from error
    finally:
        lock.unlock()


def _build_environment(plan: InstallPlan, torch: str, progress: Progress) -> TorchChoice:
    """Return the torch build that was installed."""
    if plan.bundle:
        plan, choice = _match_bundle(plan, plan.bundle, torch, progress)
    else:
        choice = select_torch_build(torch, plan.spec)
    _check_space(plan, choice.build, progress)
    progress.start_stage("Preparing the installer")
    bundle_directory = plan.bundle.directory if plan.bundle else None
    executable = uv.fetch_executable(bundle_directory, plan.spec, progress.create_subrange(0, 0.05))

    def run_uv(command: Command, start: float, end: float) -> None:
        uv.run_command(executable, command, plan.get_variables(), progress.create_subrange(start, end))

    progress.start_stage("Creating the environment")
    run_uv(plan.get_create_command(), 0.05, 0.1)
    progress.start_stage("Installing packages")
    run_uv(plan.get_pyqtgraph_command(), 0.1, 0.15)
    choice = _install_engine(plan, choice, lambda command: run_uv(command, 0.15, 0.97), progress)
    if plan.bundle and not plan.bundle.has_package("cloth-simulation-filter"):
        progress.info("The offline bundle does not include the cloth simulation filter (CSF) of Classify ground.")
        return choice
    try:
        run_uv(plan.get_csf_command(), 0.97, 1)
    except SemsegError:
        progress.warn(
            "The cloth simulation filter (CSF) of Classify ground was not installed: its package requires a C++ "
            "compiler. The other methods are available."
        )
    return choice


def _match_bundle(
    plan: InstallPlan, bundle: OfflineBundle, torch: str, progress: Progress
) -> tuple[InstallPlan, TorchChoice]:
    """Omit the optional packages that `bundle` lacks."""
    if not bundle.directory.is_dir():
        raise SemsegError("There is no offline bundle at {folder}.", folder=bundle.directory)
    if plan.dask and not bundle.has_package("distributed"):
        progress.warn("The offline bundle does not include Dask, so it is not installed.")
        plan = replace(plan, dask=False)
    if torch != "none" and not bundle.has_package("torch"):
        progress.warn("The offline bundle does not include PyTorch, so networks cannot be trained, or run on a GPU.")
        return plan, TorchChoice("none")
    return plan, select_torch_build(torch, plan.spec)


def _install_engine(
    plan: InstallPlan, choice: TorchChoice, run_uv: Callable[[Command], None], progress: Progress
) -> TorchChoice:
    """A non-default build of torch is on an index that some networks block. The default one is then installed."""
    try:
        run_uv(plan.get_engine_command(choice.build))
        return choice
    except SemsegError:
        if plan.bundle or not plan.spec.get_torch_options(choice.build):
            raise
    progress.warn("The PyTorch build for this computer could not be downloaded. Trying the default build.")
    _check_space(plan, plan.spec.default_build, progress)
    run_uv(plan.get_engine_command(plan.spec.default_build))
    if choice.build == "cuda":
        return TorchChoice(plan.spec.default_build, Message("The CUDA build of PyTorch could not be downloaded."))
    return choice._replace(build=plan.spec.default_build)


def _check_space(plan: InstallPlan, torch_build: str, progress: Progress) -> None:
    """Log the size of the installation, and raise `SemsegError` if it does not fit."""
    if plan.bundle:
        download_size, disk_size = 0.0, plan.bundle.estimate_disk_size()
    else:
        download_size, disk_size = plan.spec.sizes[torch_build]
    free_size = shutil.disk_usage(get_root_directory()).free / 1e9
    progress.info(
        "Download: about {download:.1f} GB. On disk: about {disk:.1f} GB. Free: {free:.1f} GB.",
        download=download_size,
        disk=disk_size,
        free=free_size,
    )
    # uv links to the files in its cache, which an interrupted run has partly filled.
    required_size = _SPACE_MARGIN * disk_size - _measure_directory(get_root_directory() / "cache")
    if free_size < required_size:
        raise SemsegError(
            "Set up needs {required:.1f} GB in {folder}, but only {free:.1f} GB are free. Free some space, or choose a "
            "smaller option under PyTorch.",
            required=required_size,
            folder=get_root_directory(),
            free=free_size,
        )


def _measure_directory(directory: Path) -> float:
    """The size of the files under `directory`, in GB."""
    paths = (os.path.join(parent, name) for parent, _, names in os.walk(directory) for name in names)
    return sum(os.path.getsize(path) for path in paths if os.path.isfile(path) and not os.path.islink(path)) / 1e9
