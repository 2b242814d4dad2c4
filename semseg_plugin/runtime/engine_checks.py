"""The worker's side of the self-test and of the diagnostics."""

from __future__ import annotations

import platform
import re
import tempfile
from pathlib import Path
from typing import Any

from ..core.errors import Cancelled, SemsegError
from ..core.messages import Message
from ..core.output_files import create_temporary_directory
from ..core.progress import Progress
from ..core.torch_support import has_torch
from ..tools import TOOLS
from ..tools.arguments import ToolArguments
from ..tools.declaration import Results
from . import packages

_TOOLS_BY_NAME = {tool.name: tool for tool in TOOLS}
_SCENE = {"size": 80, "density": 2}
# Half precision changes the class of about 0.01% of points.
_MIN_DEVICE_AGREEMENT = 0.98


def run_main_tools(arguments: ToolArguments, progress: Progress) -> Results:
    """Run the main tools on a small scene, on the CPU. That compiles their kernels, so the first real run is fast."""
    from ..engine.extraction.objects import load_object_kernels

    with create_temporary_directory(Path(tempfile.gettempdir()), progress) as directory:
        scene, result, model = directory / "scene.laz", directory / "result.laz", directory / "model.safetensors"
        classification_values = {"input": scene, "output": result, "change": "all"}
        steps: dict[str, dict[str, Any]] = {
            "create-sample": {"output": scene, **_SCENE},
            "classify-ground": classification_values,
            "classify-noise": classification_values,
            "height-above-ground": {"input": scene, "output": result, "keep_ground": True},
            "compute-features": {"input": scene, "output": result},
            "train-forest": {"input": scene, "output": model, "trees": 5, "samples": 5000},
            "classify-forest": {**classification_values, "model": model},
            "classify-tile": {
                **classification_values,
                "dtm": directory / "dtm.tif",
                "water": directory / "water.gpkg",
                "report": directory / "report.html",
                "device": "cpu",
            },
            "evaluate": {"input": result, "reference": scene},
        }
        for name, _ in progress.iterate_items(list(steps)):
            progress.info("Testing {tool}.", tool=Message(_TOOLS_BY_NAME[name].title))
            _run_silently(name, steps[name], progress)
    load_object_kernels()
    return {"has_torch": has_torch(), "python": platform.python_version()}


def check_device(arguments: ToolArguments, progress: Progress) -> Results:
    """Return the automatic device. Raises `SemsegError` if it is a GPU that fails or disagrees with the CPU."""
    from ..engine.networks import devices

    try:
        device = devices.select_device("auto", progress)
        name = devices.get_device_name(device)
        if device.type != "cpu":
            progress.info("Testing the network on {device}.", device=name)
            _compare_with_cpu("apple" if device.type == "mps" else device.type, progress)
    except (SemsegError, Cancelled):
        raise
    except Exception as error:
        raise SemsegError("{cause}", cause=str(error).partition("\n")[0] or type(error).__name__) from error
    return {"device": name, "is_gpu": device.type != "cpu"}


def describe_engine(arguments: ToolArguments, progress: Progress) -> Results:
    """The versions of Python and the packages, and the automatic device. No tool is run."""
    from importlib import metadata

    installed_versions = {str(item.name).lower(): item.version for item in metadata.distributions()}
    requirements = (*packages.ENGINE, *packages.NETWORKS, *packages.CSF, *packages.DASK)
    names = [re.split("[<>=]", requirement)[0] for requirement in requirements]
    results = {"python": platform.python_version(), "packages": {name: installed_versions.get(name) for name in names}}
    if not has_torch():
        return {**results, "device": "CPU, without PyTorch"}
    try:
        import torch

        from ..engine.networks import devices

        device = f"{devices.get_device_name(devices.select_device('auto', progress))}, torch {torch.__version__}"
    except Exception as error:  # the versions matter most when torch is broken
        device = f"unknown: {error!r}"
    return {**results, "device": device}


def _compare_with_cpu(accelerator: str, progress: Progress) -> None:
    import laspy
    import numpy as np

    with create_temporary_directory(Path(tempfile.gettempdir()), progress) as directory:
        scene, classes = directory / "scene.las", []
        _run_silently("create-sample", {"output": scene, **_SCENE}, progress)
        for index, device in enumerate(("cpu", accelerator)):
            values = {"input": scene, "output": directory / f"{index}.las", "change": "all", "device": device}
            classes.append(laspy.read(_run_silently("classify-network", values, progress)["output"]).classification)
    agreement = float(np.mean(np.equal(*classes)))
    if agreement < _MIN_DEVICE_AGREEMENT:
        raise SemsegError("Its classes equal those of the CPU on only {agreement:.1%} of points.", agreement=agreement)


def _run_silently(name: str, values: dict[str, Any], progress: Progress) -> Results:
    return _TOOLS_BY_NAME[name].run(values, progress.create_silent_copy())
