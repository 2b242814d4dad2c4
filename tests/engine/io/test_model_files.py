"""The bundled models, and rejection of corrupt or invalid model files."""

import json
import pickle

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from semseg_plugin import api
from semseg_plugin.core.bundled_models import get_bundled_model_path
from tests.clouds import RecordingListener, read_classes

METHODS = ["forest", "network"]


def assert_rejected(method, model, input_path, cause="damaged"):
    with pytest.raises(api.SemsegError, match=cause):
        getattr(api, f"classify_{method}")(
            input_path, model.with_name("out.laz"), model=model, listener=(log := RecordingListener())
        )
    return not log.fractions


def read_model_parts(method):
    path = get_bundled_model_path(f"airborne-{method}.safetensors")
    with safe_open(path, "np") as file:
        card = json.loads(file.metadata()["semseg"])
    del card["checksum"]  # format 1 has none, so that each edit reaches the validation of its own field
    return load_file(path), {**card, "format_version": 1}


@pytest.mark.parametrize("method", METHODS)
def test_a_bundled_model_finds_ground_buildings_and_vegetation_bands(method, sample_path, unclassified_path, tmp_path):
    getattr(api, f"classify_{method}")(unclassified_path, tmp_path / "out.laz")
    predicted, reference = read_classes(tmp_path / "out.laz"), read_classes(sample_path)
    assert all((predicted[reference == code] == code).mean() > 0.85 for code in (2, 5, 6))
    assert ({3, 4} if method == "network" else {4}) <= set(predicted)  # the sample has very little low vegetation


def test_the_bundled_models_are_small():
    assert (
        sum(get_bundled_model_path(f"airborne-{method}.safetensors").stat().st_size for method in METHODS) <= 15_000_000
    )


@pytest.mark.parametrize("method", METHODS)
def test_other_files_are_refused(method, unclassified_path, tmp_path):
    content = get_bundled_model_path(f"airborne-{method}.safetensors").read_bytes()
    model = tmp_path / "model.safetensors"
    for data in (
        b"",
        content[:100],
        content[:-100],
        b"\xff" * 8 + content[8:],
        pickle.dumps({}),
        b"\x10" + bytes(7) + b"[" * 16,
    ):
        model.write_bytes(data)
        assert assert_rejected(method, model, unclassified_path)
    model.write_bytes(content)
    assert assert_rejected(METHODS[method == "forest"], model, unclassified_path, f"is a {method}")


@pytest.mark.parametrize(
    ("method", "path", "value", "cause"),
    [
        ("forest", ["format_version"], 3, "newer Semseg"),
        ("forest", ["classes", 0, "code"], 256, "damaged"),
        ("forest", ["classes", 0, "colour"], '"><script>', "damaged"),
        ("forest", ["settings", "features", "levels"], 10**9, "damaged"),
        ("forest", ["settings", "features", "voxel"], 1e-9, "damaged"),
        ("forest", ["terrain", "name"], "os.system", "ground filter"),
        ("forest", ["terrain"], {"name": "smrf", "version": 1, "settings": {"cell": 1e-6}}, "damaged"),
        ("network", ["terrain"], {"name": "smrf", "version": 1, "settings": {"window": 1e9}}, "damaged"),
        ("network", ["terrain"], {"name": "existing", "version": 1, "settings": {"codes": "x"}}, "damaged"),
        ("network", ["settings", "architecture"], "..devices", "damaged"),
        ("network", ["settings", "network", "widths"], [10**6] * 5, "damaged"),
        ("network", ["settings", "network", "down"], [10**9] * 5, "damaged"),
        ("network", ["settings", "network", "down"], [1] * 100_000, "damaged"),
    ],
)
def test_an_invalid_card_is_refused(method, path, value, cause, unclassified_path, tmp_path):
    arrays, card = read_model_parts(method)
    node = card
    for key in path[:-1]:
        node = node[key]
    node[path[-1]] = value
    save_file(arrays, tmp_path / "model.safetensors", {"semseg": json.dumps(card)})
    assert assert_rejected(method, tmp_path / "model.safetensors", unclassified_path, cause)


@pytest.mark.parametrize(
    ("method", "name", "value"),
    [
        ("forest", "children", 0),
        ("forest", "children", 2**30),
        ("forest", "roots", -(2**30)),
        ("forest", "features", 60_000),
        ("network", "head.weight", np.nan),
    ],
)
def test_arrays_that_would_loop_or_read_out_of_bounds_are_refused(method, name, value, unclassified_path, tmp_path):
    arrays, card = read_model_parts(method)
    arrays[name][0] = value
    save_file(arrays, tmp_path / "model.safetensors", {"semseg": json.dumps(card)})
    assert assert_rejected(method, tmp_path / "model.safetensors", unclassified_path)
