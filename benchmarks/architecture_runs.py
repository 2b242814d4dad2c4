"""Training and scoring of one model through the API, for the comparisons of architectures.

A work directory stores the models and the results, so that a benchmark can be resumed, also on another machine.
"""

import argparse
import json
import time
from dataclasses import dataclass, field
from pathlib import Path

import laspy
import numpy as np
from safetensors.numpy import load_file
from scoring import INDUSTRIAL, create_parser

from semseg_plugin import api
from semseg_plugin.core.class_schemes import ASPRS
from semseg_plugin.core.model_card import read_model_card
from semseg_plugin.core.progress import Listener
from semseg_plugin.engine.features.names import SHAPE_FEATURES
from semseg_plugin.engine.features.shape import ShapeFeatureExtractor

CLASSES = {
    "industrial": {1: "Unclassified", 2: "Ground", 5: "Vegetation", 6: "Building"},
    "oakland": {
        1: "Unclassified",
        2: "Ground",
        5: "Vegetation",
        6: "Building",
        14: "Wire",
        15: "Pole",
        64: "Vehicle",
        65: "Fence",
    },
}
LAST_TRAINING_SOURCE_ID = 5


@dataclass(frozen=True)
class BenchmarkRun:
    """A model to train with `training`, or the `models` of other runs; and how to apply it.

    Without an architecture it is a forest.
    """

    training: dict = field(default_factory=dict)
    site: str = "industrial"
    models: tuple = ()
    classifying: dict = field(default_factory=dict)

    @property
    def is_network(self) -> bool:
        return bool(self.models) or "architecture" in self.training


class _MeasurementListener(Listener):
    def __init__(self) -> None:
        self.values = {}

    def measured(self, kind: str, values: dict) -> None:
        self.values[kind] = values


@dataclass(frozen=True)
class ArchitectureBenchmark:
    data: Path
    work: Path
    minutes: float
    device: str

    def get_result(self, name: str) -> dict:
        """Return what is stored of the run `name`, or {} if there is nothing for this training time."""
        path = self.work / f"{name}.json"
        result = json.loads(path.read_text()) if path.exists() else {}
        return result if result.get("minutes") == self.minutes else {}

    def train_model(self, name: str, run: BenchmarkRun) -> None:
        if run.models or self.get_result(name):
            return
        source, model = self.prepare_cloud(run.site, True), self.work / f"{name}.safetensors"
        start_time, options = time.perf_counter(), {"output": model, **INDUSTRIAL, **run.training}
        if not run.is_network:
            api.train_forest(source, **options)
            self._update_result(name, training=time.perf_counter() - start_time)
            return
        listener = _MeasurementListener()
        api.train_network(source, minutes=self.minutes, device=self.device, listener=listener, **options)
        weights = [array for key, array in load_file(model).items() if "running_" not in key and array.ndim]
        history = read_model_card(model).validation["history"]
        self._update_result(
            name,
            training=history[-1]["seconds"],
            steps=listener.values["training_finished"]["steps"],
            validation=[100 * row["mean_iou"] for row in history],
            parameters=sum(array.size for array in weights),
        )

    def score_model(self, name: str, run: BenchmarkRun) -> None:
        if "mean" in self.get_result(name):
            return
        source, output = self.prepare_cloud(run.site, False), self.work / f"{name}.laz"
        models = [self.work / f"{model_name}.safetensors" for model_name in run.models or [name]]
        start_time = time.perf_counter()
        if run.is_network:
            api.classify_network(source, output, model=models, device=self.device, **run.classifying)
        else:
            api.classify_forest(source, output, model=models[0])
        seconds, cloud = time.perf_counter() - start_time, laspy.read(output)
        output.unlink()
        scores = compute_scores(np.array(cloud.classification), np.array(cloud.user_data), CLASSES[run.site])
        self._update_result(name, **scores, rate=len(cloud) / seconds)

    def prepare_cloud(self, site: str, is_training: bool) -> Path:
        """Return the training cloud of `site`, or its test cloud, which has its reference in the user data."""
        if site == "industrial" and is_training:
            return self.data / "train" / "fr_industrial_west.laz"
        path = self.work / f"{site}-{'train' if is_training else 'test'}.laz"
        if path.exists():
            return path
        if site == "industrial":
            cloud = laspy.read(self.data / "check" / "fr_industrial_east.laz")
        else:
            cloud = add_shading(laspy.read(self.data / "check" / "us_oakland_street.laz"))
            cloud = cloud[(cloud.point_source_id <= LAST_TRAINING_SOURCE_ID) == is_training]
        if not is_training:
            cloud.user_data = np.array(cloud.classification)
            cloud.classification[:] = ASPRS.unclassified[-1]
        cloud.write(path)
        return path

    def _update_result(self, name: str, **values: object) -> None:
        result = {**self.get_result(name), "minutes": self.minutes, **values}
        (self.work / f"{name}.json").write_text(json.dumps(result))


def add_shading(cloud: laspy.LasData) -> laspy.LasData:
    """Colour `cloud` as a grey surface that is lit from above, since the image baseline reads nothing but colour."""
    xyz = (cloud.xyz - cloud.header.mins).astype(np.float32, order="C")
    features, _ = ShapeFeatureExtractor(xyz, 10, 16.0, 1.0).compute_features(columns=9)
    verticality = features[:, list(SHAPE_FEATURES).index("verticality")]
    cloud = laspy.convert(cloud, point_format_id=7)
    cloud.red = cloud.green = cloud.blue = (65_535 * (1 - verticality.clip(0, 1))).astype(np.uint16)
    return cloud


def compute_scores(predicted: np.ndarray, reference: np.ndarray, classes: dict) -> dict:
    """Per cent, with 3 and 4 merged into 5. Points whose reference is in no class are ignored."""
    predicted, reference = (np.where(np.isin(codes, (3, 4)), 5, codes) for codes in (predicted, reference))
    is_scored = np.isin(reference, list(classes))
    predicted, reference = predicted[is_scored], reference[is_scored]
    pairs = [(predicted == code, reference == code) for code in classes]
    ious = [
        100 * float((is_predicted & is_reference).sum() / max((is_predicted | is_reference).sum(), 1))
        for is_predicted, is_reference in pairs
    ]
    return {"ious": ious, "mean": float(np.mean(ious)), "accuracy": 100 * float((predicted == reference).mean())}


def create_benchmark_parser(description: str, minutes: float) -> argparse.ArgumentParser:
    parser = create_parser(description)
    parser.add_argument("--minutes", type=float, default=minutes, help="of training, for each network")
    parser.add_argument("--work", type=Path, required=True, help="an existing directory for models and results")
    parser.add_argument("--device", choices=("cpu", "cuda", "apple"), default="cpu")
    return parser
