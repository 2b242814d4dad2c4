"""The tool registry. To add a tool, create a module in this package and list its name here."""

from importlib import import_module

from .declaration import Tool

_MODULES = (
    "classify_tile",
    "classify_ground",
    "classify_noise",
    "classify_network",
    "classify_forest",
    "add_class",
    "train_network",
    "train_forest",
    "label_from_polygons",
    "grow_plane",
    "remap_classes",
    "check_quality",
    "evaluate",
    "where_to_look",
    "cross_section",
    "extract_buildings",
    "extract_trees",
    "extract_power_lines",
    "height_above_ground",
    "create_rasters",
    "extract_water",
    "compute_features",
    "import_cloud",
    "export_cloud",
    "save_preset",
    "create_sample",
)  # fmt: skip
TOOLS: tuple[Tool, ...] = tuple(import_module(f".{module}", __name__).TOOL for module in _MODULES)
