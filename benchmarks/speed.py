"""The headline times, file to file, beside PDAL and pgeof."""

import importlib.util
import sys
import tempfile
from pathlib import Path

import laspy
import numpy as np
from scoring import create_parser, print_heading, print_row, write_unclassified_copy
from surveys import write_replicated_cloud
from timing import (
    SEMSEG,
    describe_machine,
    get_baseline_command,
    measure_baseline,
    measure_call,
    measure_in_rounds,
    measure_repeatedly,
)

COMMANDS = {
    "smrf": ("classify-ground", "--method", "smrf"),
    "ground": ("classify-ground",),
    "noise": ("classify-noise",),
    "height": ("height-above-ground",),
    "forest": ("classify-forest",),
    "network": ("classify-network",),
    "tile": ("classify-tile",),
    "dtm": ("classify-tile", "--dtm", "{directory}/dtm.tif"),
    "copc": ("classify-ground",),
}
_BASELINE = "pdal translate smrf"
_CORRIDOR_WIDTH, _CORRIDOR_STRIP_COUNT = 50.0, 6


def write_corridor(source: Path, target: Path, angle: float) -> None:
    """Join strips of `source` end to end, as a corridor that runs `angle` radians from the x axis."""
    cloud = laspy.read(source)
    x, y = (cloud.xyz - cloud.header.mins).T[:2]
    strips, across = np.divmod(y, _CORRIDOR_WIDTH)
    along = np.where(strips % 2, x.max() - x, x) + strips * x.max()  # every second strip is mirrored
    positions = (along + 1j * across) * np.exp(1j * angle) + complex(*cloud.header.mins[:2])
    is_included = strips < _CORRIDOR_STRIP_COUNT
    corridor = cloud[is_included]
    corridor.x, corridor.y = positions.real[is_included], positions.imag[is_included]
    corridor.write(target)


def benchmark_corridor(source: Path, runs: int) -> None:
    commands = {}
    for index, angle in enumerate((0, np.pi / 4)):
        write_corridor(source, path := source.with_stem(f"corridor{index}"), angle)
        commands[angle] = (*SEMSEG, "classify-ground", path, path.with_stem("output"))
    seconds = [median for median, _ in measure_in_rounds(commands, runs).values()]
    print_heading("Ground of a corridor of 2.5 km by 50 m: along an axis (s)", "Diagonal (s)", "Ratio")
    print_row(*seconds, seconds[1] / seconds[0])


def benchmark_sparse_ground(data: Path, directory: Path, runs: int) -> None:
    unclassified, path = directory / "campus.laz", directory / "sparse.laz"
    write_unclassified_copy(data / "train" / "fi_campus_sparse.laz", unclassified)
    write_replicated_cloud(unclassified, path, 45)
    seconds, memory = measure_repeatedly(*SEMSEG, "classify-ground", path, directory / "output.laz", runs=runs)
    pdal_seconds = measure_baseline(path, 1)
    print_heading("Ground of 5.1 M points at 1 point/m²: Semseg (s)", "Peak GB", "PDAL's SMRF (s)", "Ratio")
    print_row(seconds, memory, pdal_seconds, seconds / pdal_seconds)


def benchmark_features(path: Path) -> None:
    if not importlib.util.find_spec("pgeof"):
        sys.exit("The features benchmark needs pgeof, which is built with a C++ compiler.")
    import pgeof

    from semseg_plugin.engine.features.shape import ShapeFeatureExtractor

    cloud = laspy.read(path)
    xyz = (cloud.xyz - cloud.header.mins).astype(np.float32, order="C")

    def run_semseg(points: np.ndarray) -> None:
        ShapeFeatureExtractor(points, 10, 16.0, 1.0).compute_features(columns=9)

    def run_pgeof(points: np.ndarray) -> None:
        neighbours, _ = pgeof.knn_search(points, points, 10)
        pgeof.compute_features(points, neighbours.ravel(), np.arange(len(points) + 1, dtype=np.uint32) * 10)

    run_semseg(xyz[:100_000])
    times = np.median([[measure_call(run, xyz) for run in (run_semseg, run_pgeof)] for _ in range(3)], axis=0).tolist()
    print_heading("Covariance features, k = 10, in memory: Semseg (s)", "pgeof (s)", "Ratio")
    print_row(*times, times[1] / times[0])


def benchmark_commands(keys: list[str], large: Path, small: Path, runs: int) -> None:
    def list_commands(source: Path) -> dict:
        commands = {}
        for key in keys:
            name = " ".join(COMMANDS[key]).replace("{directory}/", "") + ", to COPC" * (key == "copc")
            arguments = [argument.format(directory=source.parent) for argument in COMMANDS[key]]
            commands[name] = (*SEMSEG, *arguments, source, source.with_stem("output" + ".copc" * (key == "copc")))
        return commands

    small_results = measure_in_rounds(list_commands(small), 1)
    copy = (sys.executable, "-c", "import laspy, sys; laspy.read(sys.argv[1]).write(sys.argv[2])")
    peers = {_BASELINE: get_baseline_command(large), "laspy, read and write": (*copy, large, large.with_stem("copy"))}
    results = measure_in_rounds(peers | list_commands(large), runs)
    print_heading("Command", "Seconds", "P", "Peak GB", "Seconds for 50,000 points")
    for name, (seconds, memory) in results.items():
        print_row(name, seconds, seconds / results[_BASELINE][0], memory, small_results.get(name, [""])[0])


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("--only", nargs="+", default=[*COMMANDS, "sparse", "corridor", "features"])
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    print(describe_machine())
    with tempfile.TemporaryDirectory() as directory:
        large, small = (Path(directory, f"{stem}.laz") for stem in ("large", "small"))
        write_unclassified_copy(options.data / "check" / "fr_industrial_east.laz", large)
        write_unclassified_copy(options.data / "train" / "fr_crops.laz", small)
        if keys := [key for key in options.only if key in COMMANDS]:
            benchmark_commands(keys, large, small, options.runs)
        if "sparse" in options.only:
            benchmark_sparse_ground(options.data, Path(directory), options.runs)
        if "corridor" in options.only:
            benchmark_corridor(large, options.runs)
        if "features" in options.only:
            benchmark_features(large)


if __name__ == "__main__":
    main()
