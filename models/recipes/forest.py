"""Train the bundled airborne forest.

python models/recipes/forest.py --data DIR --output models/airborne-forest.safetensors
"""

import argparse
import logging
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from scene_table import BRIDGE, CLASS_CODES, OTHER, TOWER, WATER, to_point_cloud
from scenes import POINT_SCENES, create_scene
from surveys import describe_surveys, read_surveys

from semseg_plugin import api
from semseg_plugin.core.progress import Progress
from semseg_plugin.engine.io.las_creation import write_point_cloud
from semseg_plugin.engine.io.model_file import load_model, save_model
from semseg_plugin.engine.synthetic.scanner import VEGETATION_BANDS

# A forest has too little capacity for the rarest edits, which would cost it accuracy on ordinary data.
FOREST_SCENES = replace(POINT_SCENES, point_count=60_000, size_range=(50, 200), generated=0.04, top_surface=0.04)
TERRAIN_WEIGHT = 0.5


def get_code_table() -> np.ndarray:
    """Return (256,) uint8 class codes by label. Partial labels and water get 0, which training ignores."""
    codes = np.zeros(256, np.uint8)
    codes[1 << np.arange(len(CLASS_CODES))] = CLASS_CODES
    codes[[TOWER, BRIDGE, WATER]] = codes[OTHER], 0, 0
    return codes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the directory with manifest.csv and train/")
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--hold-out", nargs="*", default=(), help="countries to leave out, such as br")
    parser.add_argument("--scenes", type=int, default=400)
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    surveys = read_surveys(arguments.data, arguments.hold_out)
    with tempfile.TemporaryDirectory() as directory:
        paths = [Path(directory, f"{seed}.las") for seed in range(arguments.scenes)]
        for seed, path in enumerate(paths):
            points = to_point_cloud(create_scene(surveys, FOREST_SCENES, np.random.default_rng(seed)))
            points = replace(points, classification=get_code_table()[points.classification])
            write_point_cloud(path, points, "EPSG:32632", Progress())
        api.train_forest(paths, output=arguments.output, voxel=0.5, trees=48, samples=1_200_000)
    card, arrays = load_model(arguments.output, "forest")
    card = replace(
        card, bands=VEGETATION_BANDS, trained_on=describe_surveys(surveys), validation={}, terrain_weight=TERRAIN_WEIGHT
    )
    save_model(arguments.output, card, arrays, Progress())


if __name__ == "__main__":
    main()
