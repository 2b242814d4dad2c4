"""The street model: accuracy on a real and on generated scans, the choice of model, and a dense single-station scan.

python benchmarks/street_scans.py oakland|generated|choice|dense --data DIR [--points N]
"""

import tempfile
from pathlib import Path

import laspy
import numpy as np
from scoring import create_parser, print_heading, print_row, read_classes, write_unclassified_copy
from timing import SEMSEG, describe_machine, measure_command

from semseg_plugin import api
from semseg_plugin.core.progress import Progress
from semseg_plugin.core.source import PointCloudSource
from semseg_plugin.engine.io.las_creation import create_las_header, write_point_cloud
from semseg_plugin.engine.processors.survey_viewpoint import is_ground_based_survey
from semseg_plugin.engine.synthetic.street import generate_street_scan, generate_street_scene
from semseg_plugin.engine.synthetic.street.scanners import create_tripod_rays, measure_points

GROUPS = {
    "ground": (2,),
    "vegetation": (3, 4, 5),
    "building": (6,),
    "wire": (14,),
    "pole": (15,),
    "vehicle": (64,),
    "fence": (65,),
    "noise": (7, 18),
}
MEAN_GROUP_COUNT = 6
CRS = "EPSG:32632"
FIRST_SEED = 2**31  # above every seed of the training scenes


def compute_ious(predicted: np.ndarray, reference: np.ndarray) -> list[float]:
    """Per cent for each group, NaN if `reference` lacks it; then the mean of the first `MEAN_GROUP_COUNT`."""
    masks = [(np.isin(predicted, codes), np.isin(reference, codes)) for codes in GROUPS.values()]
    ious = [
        100 * (first & second).sum() / (first | second).sum() if second.any() else np.nan for first, second in masks
    ]
    return [*ious, float(np.nanmean(ious[:MEAN_GROUP_COUNT]))]


def print_covered_ground(result: laspy.LasData, reference: np.ndarray) -> None:
    """Score ground in the 0.5 m cells where a labelled object has points over 0.5 m above the lowest ground."""
    _, cells = np.unique(result.xyz[:, :2] // 0.5 @ (1, 1j), return_inverse=True)
    z, ground_z = np.array(result.z), np.full(cells.max() + 1, np.inf)
    np.minimum.at(ground_z, cells[reference == 2], z[reference == 2])
    print_heading("Ground under", "Ground points", "IoU")
    for name in ("vehicle", "vegetation", "building"):
        is_covered = np.isin(cells, cells[np.isin(reference, GROUPS[name]) & (z > ground_z[cells] + 0.5)])
        iou = compute_ious(np.array(result.classification)[is_covered], reference[is_covered])[0]
        print_row(name, int((reference[is_covered] == 2).sum()), iou)


def score_oakland(data: Path, directory: Path, model: str) -> None:
    reference = write_unclassified_copy(data / "check" / "us_oakland_street.laz", source := directory / "in.laz")
    print_heading("IoU", *GROUPS, "mean")
    for name in ("airborne", model):
        api.classify_tile(source, directory / "out.laz", model=name)
        print_row(name, *compute_ious(read_classes(directory / "out.laz"), reference))
    print_covered_ground(laspy.read(directory / "out.laz"), reference)
    api.classify_ground(source, directory / "ground.laz", method="street")
    print(f"Classify ground, method street: {compute_ious(read_classes(directory / 'ground.laz'), reference)[0]:.2f}")


def write_generated_scan(path: Path, index: int, is_mobile: bool) -> np.ndarray:
    points = generate_street_scan(generate_street_scene(FIRST_SEED + index), is_mobile, 300_000)
    write_point_cloud(path, points, CRS, Progress())
    return points.classification


def score_generated(directory: Path, model: str, scene_count: int = 12) -> None:
    print_heading("IoU", *GROUPS, "mean")
    for is_mobile in (True, False):
        pairs = []
        for index in range(scene_count):
            reference = write_generated_scan(directory / "in.las", 2 * index + is_mobile, is_mobile)
            api.classify_tile(directory / "in.las", directory / "out.las", model=model, change="all")
            pairs.append((read_classes(directory / "out.las"), reference))
        print_row("mobile" if is_mobile else "tripod", *compute_ious(*np.concatenate(pairs, axis=1)))


def count_choices(data: Path, directory: Path, scene_count: int = 40) -> None:
    def is_ground_based(path: Path) -> bool:
        return is_ground_based_survey([PointCloudSource(str(path))], None, Progress())

    for name in ("train", "check", "isprs"):
        paths = sorted((data / name).glob("*.la[sz]"))
        print(f"{name}, {len(paths)} files; street for:", [path.stem for path in paths if is_ground_based(path)])
    count = 0
    for index in range(scene_count):
        write_generated_scan(directory / "in.las", index, index % 4 > 0)
        count += is_ground_based(directory / "in.las")
    print(f"Generated street scans: street for {count} of {scene_count}")


def write_dense_scan(path: Path, point_count: int) -> tuple[int, int]:
    """Write a tripod scan of about `point_count` points. Return its point count, and that of its densest 1 m cell."""
    scene, header = generate_street_scene(FIRST_SEED + 1, 80, is_wet=True), create_las_header(6, CRS)
    caster, header.scales, cell_counts = scene.create_caster(), np.full(3, 0.001), np.zeros(256 * 256, int)
    echo_fraction = len(measure_points(scene, caster, create_tripod_rays(scene, (0, 0), 100_000), 120.0, 0.003)) / 1e5
    ray_count = round(point_count / echo_fraction)
    sector_count = ray_count // 500_000 + 1
    with laspy.open(path, "w", header=header) as writer:
        for index in range(sector_count):
            rays = create_tripod_rays(scene, (0, 0), ray_count, (index / sector_count, (index + 1) / sector_count))
            xyz = measure_points(scene, caster, rays, 120.0, 0.003).xyz
            record = laspy.ScaleAwarePointRecord.zeros(len(xyz), header=header)
            record.x, record.y, record.z = xyz.T
            writer.write_points(record)
            cell_counts += np.bincount((xyz[:, :2] + 128).astype(int) @ [256, 1], minlength=len(cell_counts))
    return int(cell_counts.sum()), int(cell_counts.max())


def measure_dense(data: Path, directory: Path, model: str, point_count: int) -> None:
    print(describe_machine())
    dense_path, airborne_path = directory / "dense.laz", directory / "airborne.laz"
    dense_count, max_density = write_dense_scan(dense_path, point_count)
    airborne_count = len(write_unclassified_copy(data / "check" / "fr_industrial_east.laz", airborne_path))
    print(f"The densest square metre has {max_density:,} points.")
    print_heading("Scan", "Points", "Seconds", "Million points/s", "Peak GB")
    for path, name, count in ((airborne_path, "airborne", airborne_count), (dense_path, model, dense_count)):
        seconds, memory = measure_command(
            *SEMSEG, "classify-tile", path, directory / f"out_{path.name}", "--model", name
        )
        print_row(path.stem, f"{count:,}", seconds, count / seconds / 1e6, memory)


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("benchmark", choices=("oakland", "generated", "choice", "dense"))
    parser.add_argument("--model", default="street")
    parser.add_argument("--points", type=int, default=100_000_000, help="of the dense scan")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        data, directory, model = arguments.data, Path(name), arguments.model
        match arguments.benchmark:
            case "oakland":
                score_oakland(data, directory, model)
            case "generated":
                score_generated(directory, model)
            case "choice":
                count_choices(data, directory)
            case "dense":
                measure_dense(data, directory, model, arguments.points)


if __name__ == "__main__":
    main()
