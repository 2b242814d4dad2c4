"""Twenty polygons on br_campus_a, a forest trained on them, and its scores outside them.

The polygons are squares that a program draws, as an analyst would by eye: spread over the site, each where the
producer's labels show one class from above.
"""

import json
import tempfile
from pathlib import Path

import laspy
import numpy as np
from scoring import (
    compute_group_ious,
    create_parser,
    print_heading,
    print_row,
    read_allowed_groups,
    read_classes,
    write_unclassified_copy,
)
from timing import SEMSEG, describe_machine, measure_command

COUNTS = {2: 6, 5: 7, 6: 7}
SIDE = 8.0


def sample_polygons(cloud: laspy.LasData, rng: np.random.Generator) -> list[tuple[np.ndarray, int]]:
    """The corner and class of each square."""
    xy, codes = cloud.xyz[:, :2] - cloud.header.mins[:2], np.array(cloud.classification)
    codes[codes == 20] = 2
    top_classes, order = np.zeros((xy.max(axis=0) + 1).astype(int), np.uint8), np.argsort(cloud.z)
    top_classes[tuple(xy[order].astype(int).T)] = codes[order]
    windows = np.lib.stride_tricks.sliding_window_view(top_classes, (int(SIDE), int(SIDE)))
    squares = []
    for code, count in COUNTS.items():
        corners = np.argwhere((windows == code).mean(axis=(2, 3)) >= 0.95)
        for _ in range(count):
            corner = rng.choice(corners)
            squares.append((corner + cloud.header.mins[:2], code))
            corners = corners[np.abs(corners - corner).max(axis=1) > 1.5 * SIDE]
    return squares


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("--draws", type=int, default=3)
    options = parser.parse_args()
    print(describe_machine())
    source = options.data / "check" / "br_campus_a.laz"
    cloud, allowed_groups = laspy.read(source), read_allowed_groups(options.data, "br_campus_a")
    print_heading("Draw", "Labelled points (%)", "Seconds in all", "Ground", "Vegetation", "Building", "Mean")
    for seed in range(options.draws):
        squares = sample_polygons(cloud, np.random.default_rng(seed))
        ring = SIDE * np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])
        features = [
            {
                "type": "Feature",
                "properties": {"class": code},
                "geometry": {"type": "Polygon", "coordinates": [(corner + ring).tolist()]},
            }
            for corner, code in squares
        ]
        is_outside = np.all(
            [np.abs(cloud.xyz[:, :2] - corner - SIDE / 2).max(axis=1) > SIDE / 2 for corner, _ in squares], axis=0
        )
        with tempfile.TemporaryDirectory() as directory:
            files = ("in.laz", "polygons.geojson", "labels.laz", "model.safetensors", "out.laz")
            unclassified, polygons, labels, model, result = (Path(directory, file) for file in files)
            reference = write_unclassified_copy(source, unclassified)
            polygons.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
            steps = [
                ("label-from-polygons", unclassified, polygons, labels),
                ("train-forest", labels, "--output", model),
                ("classify-forest", unclassified, result, "--model", model),
            ]
            seconds = sum(measure_command(*SEMSEG, *step)[0] for step in steps)
            ious = compute_group_ious(read_classes(result)[is_outside], reference[is_outside], allowed_groups)
        print_row(seed, 100 * (1 - is_outside.mean()), seconds, *ious, float(np.mean(ious)))


if __name__ == "__main__":
    main()
