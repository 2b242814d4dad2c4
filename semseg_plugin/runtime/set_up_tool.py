"""Set up: declared like every tool, but run by QGIS itself, since there may be no worker yet."""

from __future__ import annotations

from pathlib import Path

from ..core.errors import SemsegError
from ..core.progress import Progress
from ..tools.arguments import ToolArguments, declare
from ..tools.declaration import Results, Tool
from ..tools.parameters import Choice, Flag, Folder


class SetUpArguments(ToolArguments):
    action: str = declare(
        Choice(
            "Action",
            "",
            "install",
            options={
                "install": "Install or repair",
                "test": "Only run the self-test",
                "remove": "Remove",
                "bundle": "Build an offline bundle for another computer",
            },
        )
    )
    torch: str = declare(
        Choice(
            "PyTorch",
            "It is needed to train networks, to add a class and to use a GPU. The bundled models classify without it. "
            "Without a suitable GPU, the first option installs the CPU build. On Linux, that build needs PyTorch's own "
            "package index; where that is blocked, Set up installs the GPU build.",
            "auto",
            options={"auto": "GPU if available", "cpu": "CPU only", "none": "Do not install"},
        )
    )
    dask: bool = declare(Flag("Install Dask, to distribute surveys over several machines", advanced=True))
    wheels: Path | None = declare(
        Folder("Offline bundle", "The folder to install from without a network, or to build the bundle in.", None, True)
    )
    platform: str = declare(
        Choice(
            "Platform of a new offline bundle",
            "",
            "windows",
            options={"windows": "Windows", "macos": "macOS", "linux": "Linux", "linux-arm64": "Linux on ARM64"},
        )
    )


def set_up(arguments: SetUpArguments, progress: Progress) -> Results:
    from . import installation, interpreters, self_test

    if arguments.action == "remove":
        installation.remove_environment(progress)
        return {}
    if arguments.action == "test":
        return self_test.run_self_test(interpreters.find_interpreter(), progress)
    if arguments.action == "bundle":
        _build_bundle(arguments, progress)
        return {}
    return installation.install_environment(arguments.torch, arguments.dask, arguments.wheels, progress)


def _build_bundle(arguments: SetUpArguments, progress: Progress) -> None:
    """Run the bundle command in a child of QGIS's Python, which gets the proxy and can be cancelled."""
    from . import uv

    if arguments.wheels is None:
        raise SemsegError("Choose an empty folder under Offline bundle.")
    package = Path(__file__).absolute().parents[1]
    command = [str(uv.require_qgis_python()), "-u", "-m", f"{package.name}.bundle"]
    command += [arguments.platform, str(arguments.wheels.absolute()), *["--dask"] * arguments.dask]
    command += ["--torch", "gpu" if arguments.torch == "auto" else arguments.torch]
    uv.run_installer(command, {**uv.get_qgis_python_environment(), "PYTHONPATH": str(package.parent)}, progress)


SET_UP = Tool(
    name="set-up",
    title="Set up",
    group="Utilities",
    summary="Installs the engine that the other tools need.",
    help=(
        "Run it once; it takes a few minutes. It downloads the engine's packages into a folder of your QGIS profile, "
        "and ends with a self-test. It does not change QGIS or any other Python.\n\n"
        "Run it again to repair the engine, or after a change of graphics card. The earlier engine stays in use "
        "until the new one has passed its test.\n\n"
        "Without a network, build an offline bundle on a connected computer, copy its folder, and install from it."
    ),
    tags=("install", "setup", "repair", "remove", "dependencies", "packages", "gpu", "cuda", "torch", "offline"),
    arguments=SetUpArguments,
    function=set_up,
    positional=(),
)
