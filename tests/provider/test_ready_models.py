"""The ready models, from the toolbox and from their .model3 files."""

from pathlib import Path

import laspy
import numpy as np
import pytest
from qgis import processing
from qgis.core import QgsProcessingModelAlgorithm

import semseg_plugin
from semseg_plugin.core.model_card import read_model_card
from semseg_plugin.provider.model_algorithm import build_processing_model
from semseg_plugin.provider.ready_models import READY_MODELS
from semseg_plugin.runtime.resources import get_icon_path
from tests.in_qgis import (
    RecordingFeedback,
    create_algorithm,
    read_classes,
    run_algorithm,
)


def load_model_file(name):
    model = QgsProcessingModelAlgorithm()
    assert model.fromFile(str(Path(semseg_plugin.__file__).with_name("processing_models") / f"{name}.model3"))
    return model


def get_connections(model):
    return {
        name: (step.algorithmId(), step.parameterSources(), sorted(step.modelOutputs()))
        for name, step in model.childAlgorithms().items()
    }


@pytest.mark.parametrize("ready", READY_MODELS, ids=lambda ready: ready.name)
def test_each_is_valid_and_its_file_is_up_to_date(ready):
    listed, saved = create_algorithm(ready.name), load_model_file(ready.name)
    assert listed.validate() == saved.validate() == (True, [])
    assert listed.tags() and listed.shortHelpString() and listed.svgIconPath() != get_icon_path()
    assert get_connections(saved) == get_connections(build_processing_model(ready, QgsProcessingModelAlgorithm())), (
        "run: python3 dev.py reference"
    )


def test_train_and_evaluate(small_cloud_path, tmp_path):
    outputs = {"MODEL": tmp_path / "forest.safetensors", "OUTPUT": tmp_path / "out.laz", "REPORT": tmp_path / "r.html"}
    results = run_algorithm("trainandevaluate", INPUT=[str(small_cloud_path)], REFERENCE=small_cloud_path, **outputs)
    assert all(results[name] == str(path) and path.exists() for name, path in outputs.items())
    assert results["OVERALL_ACCURACY"] == pytest.approx(
        np.mean(read_classes(outputs["OUTPUT"]) == read_classes(small_cloud_path))
    )


def test_the_ensemble_of_three_runs_from_its_file(small_cloud_path, tmp_path):
    models = {f"{name}_model": str(tmp_path / f"{name}.safetensors") for name in ("first", "second", "third")}
    inputs = {"LABELLED": [str(small_cloud_path)], "INPUT": str(small_cloud_path), "MINUTES": 0.01}
    outputs, feedback = {**models, "classified_cloud": str(tmp_path / "out.laz")}, RecordingFeedback()
    processing.run(load_model_file("ensemble-of-three"), {**inputs, **outputs}, feedback=feedback)
    assert {read_model_card(Path(path)).settings["architecture"] for path in models.values()} == {"msg-transformer"}
    first, second = (read_model_card(Path(models[f"{name}_model"])).settings for name in ("first", "second"))
    assert first != second
    record = b"".join(vlr.record_data_bytes() for vlr in laspy.read(tmp_path / "out.laz").vlrs)
    assert all(Path(path).name.encode() in record for path in models.values()) and b'"views": 5' in record
