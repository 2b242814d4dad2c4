"""Model files of every released format version open, and predict as they did in that release.

`format_1/` was written by commit 2d559bf: both forest presets and every architecture, with narrow layers, trained on a
generated scene. `cloud.npz` is another generated scene, and `predictions.npz` holds that release's classes and
confidences on it. Never regenerate these files: add a directory for a new format version.
"""

from pathlib import Path

import laspy
import numpy as np
import pytest

from semseg_plugin import api
from tests.clouds import write_las

MODEL_PATHS = sorted(Path(__file__).parent.glob("format_*/*.safetensors"))


def test_format_1_has_both_forest_presets_and_twelve_architectures():
    assert sum(path.parent.name == "format_1" for path in MODEL_PATHS) == 14


@pytest.mark.parametrize("model_path", MODEL_PATHS, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_released_model_predicts_as_it_did(model_path, tmp_path):
    with np.load(model_path.with_name("cloud.npz")) as fields:
        input_path = write_las(tmp_path / "in.laz", point_format=7, crs=32632, **fields)
    options = {"model": model_path, "change": "all", "confidence": True}
    if model_path.stem.startswith("forest"):
        api.classify_forest(input_path, tmp_path / "out.laz", **options)
    else:
        api.classify_network(input_path, tmp_path / "out.laz", full_precision=True, **options)

    result = laspy.read(tmp_path / "out.laz")
    with np.load(model_path.with_name("predictions.npz")) as expected:
        # Another processor or torch release rounds differently, which can flip a point whose classes are tied.
        assert np.mean(result.classification == expected[model_path.stem]) >= 0.999
        assert np.mean(np.abs(result.Confidence - expected[f"{model_path.stem}-confidence"]) < 0.01) >= 0.995
