"""The packages that the engine needs. A test compares them with pyproject.toml, which is not in the zip."""

from __future__ import annotations

import re

PYTHON_VERSION = "3.15"
ENGINE = (
    "laspy>=2.7,<3",
    "lazrs>=0.9",
    "msgspec>=0.23",
    "numba>=0.68",
    "numpy>=2.5",
    "pandas>=3.1",
    "plyfile>=1.1",
    "pyogrio>=0.13",
    "pyproj>=3.8",
    "rasterio>=1.5",
    "requests>=2.34",
    "safetensors>=0.8",
    "scipy>=1.18",
    "shapely>=2.2",
    "threadpoolctl>=3.8",
    "tqdm>=4.70",
    "zstandard>=0.26",
)
NETWORKS = ("torch>=2.16",)
CSF = ("cloth-simulation-filter>=1.1.7",)
DASK = ("distributed>=2027.1",)
SOCKS = ("pysocks>=1.7.1",)  # lets the worker use a SOCKS5 proxy of QGIS
# pyqtgraph runs in QGIS: each release, by the minimum numpy that it needs there. They have no other dependency.
PYQTGRAPH = {(1, 22): "pyqtgraph==0.13.7", (): "pyqtgraph==0.13.3"}

# The CUDA build of torch, and the oldest driver and GPU architecture (Turing) that CUDA 13 supports.
CUDA_BACKEND = "cu132"
MIN_DRIVER_VERSION = (580,)
MIN_COMPUTE_CAPABILITY = (7, 5)


def list_engine_requirements(torch_build: str, dask: bool) -> list[str]:
    return [*ENGINE, *(() if torch_build == "none" else NETWORKS), *(DASK if dask else ())]


def get_installed_version(name: str) -> tuple[int, ...]:
    """The major and minor version of the package `name`, or () if it is not installed. It is not imported."""
    from importlib import metadata

    try:
        return parse_version(metadata.version(name) or "")
    except metadata.PackageNotFoundError:
        return ()


def parse_version(version: str) -> tuple[int, ...]:
    return tuple(int(number) for number in re.findall(r"\d+", version)[:2])
