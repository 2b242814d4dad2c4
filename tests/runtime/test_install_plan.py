"""The paths and commands of Set up on each platform. Only those of Linux are also run, in test_set_up.py."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from semseg_plugin.core.errors import SemsegError
from semseg_plugin.runtime import packages, platforms, uv_wheel
from semseg_plugin.runtime.graphics_cards import select_torch_build
from semseg_plugin.runtime.install_plan import InstallPlan
from semseg_plugin.runtime.offline_bundle import OfflineBundle
from semseg_plugin.runtime.platforms import PLATFORM_SPECS, Platform
from semseg_plugin.runtime.private_environment import PrivateEnvironment

WHEELS = [
    f"uv-{uv_wheel.VERSION}-py3-none-{tag}.whl"
    for tag in (
        "macosx_10_12_x86_64",
        "macosx_11_0_arm64",
        "manylinux_2_17_aarch64.manylinux2014_aarch64.musllinux_1_1_aarch64",
        "manylinux_2_17_x86_64.manylinux2014_x86_64",
        "win32",
        "win_amd64",
    )
]


def create_plan(platform_name, numpy_version=(1, 26), **options):
    spec = PLATFORM_SPECS[platform_name]
    return InstallPlan(PrivateEnvironment(Path("/profile/new"), spec.system), spec, numpy_version, **options)


def get_option(command, option):
    return command[command.index(option) + 1]


def get_install_commands(plan):
    return [*map(plan.get_engine_command, plan.spec.sizes), plan.get_csf_command(), plan.get_pyqtgraph_command()]


@pytest.mark.parametrize(
    ("platform", "wheel_index", "python"),
    [
        (Platform("linux", "x86_64", (2, 28)), 3, "bin/python"),
        (Platform("linux", "aarch64", (2, 41)), 2, "bin/python"),
        (Platform("darwin", "arm64", (24, 0)), 1, "bin/python"),
        (Platform("win32", "amd64"), 5, "Scripts/python.exe"),
    ],
)
def test_each_platform_gets_its_installer_and_installs_only_into_the_profile(platform, wheel_index, python):
    (name,) = (name for name, spec in PLATFORM_SPECS.items() if spec == platform.get_spec())
    assert uv_wheel.find_wheel(WHEELS, platform.get_spec().uv_wheel_tag) == WHEELS[wheel_index]
    plan = create_plan(name)
    assert get_option(plan.get_create_command(), "--python") == "3.15"
    assert plan.get_create_command()[-1] == "/profile/new/engine"
    for command in get_install_commands(plan):
        assert get_option(command, "--python") == f"/profile/new/engine/{python}"
    assert get_option(plan.get_pyqtgraph_command(), "--target") == "/profile/new/plots"


@pytest.mark.parametrize(
    "platform",
    [
        Platform("darwin", "x86_64", (24, 0)),
        Platform("darwin", "arm64", (23, 6)),
        Platform("win32", "arm64"),
        Platform("linux", "x86_64", (2, 27)),
        Platform("linux", "x86_64"),
        Platform("linux", "riscv64", (2, 41)),
        Platform("freebsd14", "amd64"),
    ],
)
def test_a_platform_without_wheels_is_rejected(platform):
    with pytest.raises(SemsegError, match=rf"no build for Python 3\.15 on this computer \({platform.system}"):
        platform.get_spec()


@pytest.mark.parametrize(("kernel", "machine"), [("RELEASE_ARM64_T6000", "arm64"), ("RELEASE_X86_64", "x86_64")])
def test_an_intel_qgis_gets_the_engine_for_the_real_processor(kernel, machine, monkeypatch):
    system = SimpleNamespace(machine=lambda: "x86_64", release=lambda: "24.1.0", version=lambda: f"xnu-11215/{kernel}")
    monkeypatch.setattr(platforms, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(platforms, "platform", system)
    assert platforms.detect_platform() == Platform("darwin", machine, (24, 1))


def test_only_linux_may_use_a_system_python():
    assert "--managed-python" not in create_plan("linux").get_create_command()
    assert all("--managed-python" in create_plan(name).get_create_command() for name in ("windows", "macos"))


@pytest.mark.parametrize(
    ("name", "build", "backend"),
    [
        ("windows", "cuda", "cu132"),
        ("windows", "cpu", None),
        ("linux", "cuda", None),
        ("linux", "cpu", "cpu"),
        ("macos", "cpu", None),
    ],
)
def test_only_a_non_default_torch_build_needs_another_index(name, build, backend):
    command = create_plan(name).get_engine_command(build)
    assert packages.NETWORKS[0] in command
    assert (get_option(command, "--torch-backend") if "--torch-backend" in command else None) == backend


@pytest.mark.parametrize(
    ("driver_output", "build", "reason"),
    [
        (None, "cpu", None),
        ("NVIDIA GeForce RTX 2060, 7.5, 580.65.06", "cuda", None),
        ("Quadro P2000, 6.1, 581.15\nNVIDIA GeForce RTX 5090, 12.0, 581.15", "cuda", None),
        ("NVIDIA GeForce GTX 1080, 6.1, 581.15", "cpu", "GTX 1080 has compute capability 6.1"),
        ("NVIDIA RTX A4000, 8.6, 552.22", "cpu", "is version 552.22, and CUDA needs 580"),
        ('Field "compute_cap" is not a valid field to query.', "cpu", "driver version 580 or later"),
    ],
)
def test_the_torch_build_suits_the_card_and_its_driver(driver_output, build, reason, tmp_path, monkeypatch):
    if driver_output:
        (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\necho '{driver_output}'\n")
        (tmp_path / "nvidia-smi").chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    choice = select_torch_build("auto", PLATFORM_SPECS["windows"])
    assert choice.build == build
    assert reason in str(choice.fallback_reason) if reason else choice.fallback_reason is None
    assert select_torch_build("auto", PLATFORM_SPECS["macos"]) == ("cpu", None)


def test_torch_and_dask_are_optional():
    command = create_plan("linux", dask=True).get_engine_command("none")
    assert packages.NETWORKS[0] not in command and packages.DASK[0] in command


def test_only_the_csf_package_may_be_built_from_source():
    plan = create_plan("windows")
    source_commands = [command for command in get_install_commands(plan) if "--only-binary" not in command]
    assert source_commands == [plan.get_csf_command()]


@pytest.mark.parametrize("name", PLATFORM_SPECS)
def test_a_bundle_needs_no_network(name, tmp_path):
    plan = create_plan(name, bundle=OfflineBundle(tmp_path))
    assert "--no-python-downloads" in plan.get_create_command()
    for command in get_install_commands(plan):
        assert "--offline" in command and get_option(command, "--find-links") == str(tmp_path)
        assert "--torch-backend" not in command
    (tmp_path / "python").mkdir()
    assert "--managed-python" in plan.get_create_command()
    assert plan.get_variables() == {"UV_PYTHON_INSTALL_MIRROR": f"file://{tmp_path}/python"}


def test_the_pyqtgraph_version_matches_the_numpy_of_qgis():
    assert create_plan("macos", numpy_version=(1, 20)).get_pyqtgraph_command()[-1] == "pyqtgraph==0.13.3"
