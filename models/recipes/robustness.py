"""Score Classify tile on degraded copies of the train/ files of some countries, for choosing designs and weights.

python models/recipes/robustness.py --data DIR --countries br pl us [--model MODEL]

The scores are blind only for a model and a ground filter that were trained with `--hold-out` of those countries.
"""

import argparse
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import landscape_edits
import laspy
import numpy as np
import sensor_edits
from scene_table import BUILDING, GROUND, VEGETATION, WATER, Z, get_labels, to_point_cloud
from surveys import Survey, read_surveys

from semseg_plugin import api
from semseg_plugin.core.progress import Progress
from semseg_plugin.engine.io.las_creation import write_point_cloud

PREDICTED_CODES = {GROUND: (2,), VEGETATION: (3, 4, 5), BUILDING: (6,)}
MIN_POSITIVE_COUNT = 300


def list_degradations(survey: Survey, rng: np.random.Generator) -> dict[str, Callable[[np.ndarray], np.ndarray]]:
    size = float(survey.table[:, :Z].max())
    return {
        "As delivered": lambda table: table,
        "0.5 points/m²": lambda table: table[: int(len(table) * 0.5 / survey.density)],
        "No returns": lambda table: sensor_edits.erase_return_numbers(table, rng),
        "Strip offset": lambda table: sensor_edits.add_strip_offset(table, size, rng),
        "Low noise": lambda table: sensor_edits.add_low_clusters(sensor_edits.add_low_noise(table, rng), rng),
        "High noise": lambda table: sensor_edits.add_cloud(sensor_edits.add_solar_noise(table, rng), rng),
        "Steeper relief": lambda table: landscape_edits.add_relief(table, size, rng),
        "Closed canopy": lambda table: landscape_edits.close_canopy(table, rng),
        "Top surface": lambda table: sensor_edits.to_top_surface(table, survey.density, rng),
    }


def compute_ious(table: np.ndarray, model: Path | None) -> list[float]:
    """Return the IoU of each group of `PREDICTED_CODES` in per cent; NaN where the scene has too few of its points."""
    labels, points = get_labels(table), to_point_cloud(table)
    with tempfile.TemporaryDirectory() as directory:
        input_path, output_path = Path(directory, "in.las"), Path(directory, "out.las")
        write_point_cloud(input_path, replace(points, classification=np.ones_like(labels)), "EPSG:32632", Progress())
        api.classify_tile(input_path, output_path, model=model)
        predicted = np.array(laspy.read(output_path).classification)
    ious = []
    for label, codes in PREDICTED_CODES.items():
        is_positive, is_predicted = labels == label, np.isin(predicted, codes)
        is_negative = (labels > 0) & (labels & label == 0) & ((labels != WATER) | (label != GROUND))
        union = (is_positive | (is_predicted & is_negative)).sum()
        is_scored = is_positive.sum() >= MIN_POSITIVE_COUNT
        ious.append(100 * (is_predicted & is_positive).sum() / union if is_scored else np.nan)
    return ious


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the directory with manifest.csv and train/")
    parser.add_argument("--countries", nargs="+", required=True)
    parser.add_argument("--model", type=Path, help="by default, the bundled network")
    arguments = parser.parse_args()
    scores: dict[str, list[list[float]]] = {}
    for survey in read_surveys(arguments.data, arguments.countries, exclude=False):
        for name, degrade in list_degradations(survey, np.random.default_rng(len(survey.table))).items():
            scores.setdefault(name, []).append(compute_ious(degrade(survey.table.copy()), arguments.model))
    print("| Mean IoU (worst file) | Ground | Vegetation | Building |\n|---|---|---|---|")
    for name, ious in scores.items():
        cells = (f"{np.nanmean(column):.1f} ({np.nanmin(column):.1f})" for column in np.array(ious).T)
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
