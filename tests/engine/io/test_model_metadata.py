"""The checksum, the class scheme and the keys of model files."""

import json
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from semseg_plugin import api
from semseg_plugin.core.bundled_models import get_bundled_model_path
from semseg_plugin.core.class_schemes import CLASS_SCHEMES, PointClass
from semseg_plugin.core.class_translation import infer_scheme
from semseg_plugin.core.model_card import read_metadata, read_model_card
from semseg_plugin.core.progress import Progress
from semseg_plugin.engine.io.model_file import load_model, save_model

FORMAT_1 = Path(__file__).parents[2] / "released_models" / "format_1"


def copy_in_current_format(source, destination):
    save_model(destination, *load_model(source, read_model_card(source).method), Progress())
    return destination


@pytest.mark.parametrize("name", ["forest-default", "sparse-unet"])
def test_a_flipped_bit_anywhere_in_a_model_is_refused(name, tmp_path):
    path = copy_in_current_format(FORMAT_1 / f"{name}.safetensors", tmp_path / "model.safetensors")
    content, method, rng = path.read_bytes(), read_model_card(path).method, np.random.default_rng(0)
    header_size = int.from_bytes(content[:8], "little")
    for position in [*rng.integers(8, header_size, 60), *rng.integers(header_size + 8, len(content), 20)]:
        path.write_bytes(content[:position] + bytes([content[position] ^ 1]) + content[position + 1 :])
        with pytest.raises(api.SemsegError):
            load_model(path, method)


@pytest.mark.parametrize("change", [{"checksum": None}, {"format_version": 1}, {"scheme": "dales"}, {"bands": [1, 2]}])
def test_the_checksum_is_required_and_covers_the_card(change, forest_path, tmp_path):
    metadata = {**read_metadata(forest_path), **change}
    save_file(load_file(forest_path), tmp_path / "model.safetensors", {"semseg": json.dumps(metadata)})
    with pytest.raises(api.SemsegError, match=r"damaged.*checksum"):
        load_model(tmp_path / "model.safetensors", "forest")


@pytest.mark.parametrize(
    "path",
    [*sorted(FORMAT_1.glob("*.safetensors")), get_bundled_model_path("airborne-network.safetensors")],
    ids=lambda path: path.stem,
)
def test_saving_keeps_every_key_and_value_of_a_released_model(path, tmp_path):
    expected, actual = read_metadata(path), read_metadata(copy_in_current_format(path, tmp_path / "model.safetensors"))
    for entry in expected["classes"]:
        if (entry["code"], entry["name"]) == (1, "Other"):  # the name of class 1 up to version 0.3
            entry["name"] = "Unclassified"
    defaults = {"scheme": "asprs", "terrain_weight": 0.0}
    assert actual == {**defaults, **expected, "format_version": 2, "checksum": actual["checksum"]}


def test_a_new_forest_has_the_keys_of_format_1(forest_path):
    released = FORMAT_1 / "forest-default.safetensors"
    expected, actual = read_model_card(released).settings, read_model_card(forest_path).settings
    assert actual.keys() == expected.keys() | {"voting"} and actual["features"].keys() == expected["features"].keys()
    assert load_file(forest_path).keys() == load_file(released).keys()


@pytest.mark.parametrize(
    ("expected", "classes"),
    [
        ("asprs", [(1, "Other", "#969696"), (2, "Ground", "#b98a55"), (6, "Building", "#dc463c")]),
        ("asprs", [(2, "Ground", "#b98a55"), (6, "Fence", "#dc463c"), (65, "Noise", "#d6d957")]),
        ("dales", [(0, "Unknown", "#c8c8c8"), (1, "Ground", "#b98a55")]),
        ("dales", [(1, "Sol", "#b98a55"), (2, "Arbre", "#23783c")]),
        ("semantic3d", [(2, "Natural terrain", "#b98a55"), (5, "Building", "#dc463c")]),
        ("lidar-hd", [(2, "Ground", "#b98a55"), (64, "Permanent structure", "#f08c1e")]),
        ("ahn", [(2, "Ground", "#b98a55"), (26, "Civil structure", "#6e64c8")]),
    ],
)
def test_the_scheme_of_a_format_1_model_is_inferred(expected, classes):
    assert infer_scheme([PointClass(*entry) for entry in classes]) == expected


@pytest.mark.parametrize("name", CLASS_SCHEMES)
def test_every_scheme_is_inferred_from_all_its_classes(name):
    assert infer_scheme([CLASS_SCHEMES[name].get_class(code) for code in CLASS_SCHEMES[name].classes]) == name
