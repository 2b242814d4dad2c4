"""Seams, size, many tiles and units, on fr_industrial_east."""

import tempfile
from pathlib import Path

import laspy
import numpy as np
import pyproj
from scoring import create_parser, print_heading, print_row, read_classes, write_unclassified_copy
from timing import SEMSEG, describe_machine, measure_command

from semseg_plugin import api
from semseg_plugin.engine.pipeline import terrain_stage

TOOLS = ("ground", "forest", "network")
FOOT = 1200 / 3937


def split_into_tiles(
    cloud: laspy.LasData, directory: Path, columns: int, rows: int
) -> tuple[list[np.ndarray], np.ndarray]:
    """Write tiles. Return each tile's point indices, and (n,) float64 distances to the nearest tile border."""
    size = (cloud.header.maxs - cloud.header.mins + 0.01)[:2] / (columns, rows)
    positions = (cloud.xyz - cloud.header.mins)[:, :2] / size
    tile_indices = positions.astype(int) @ (1, columns)
    tiles = np.split(tile_indices.argsort(kind="stable"), np.bincount(tile_indices).cumsum()[:-1])
    directory.mkdir()
    for number, indices in enumerate(tiles):
        cloud[indices].write(directory / f"{number}.laz")
    return tiles, (np.abs(positions - np.clip(positions.round(), 1, (columns - 1, rows - 1))) * size).min(axis=1)


def benchmark_seams(unclassified: Path, data: Path) -> None:
    """Tiles this small would be read together. Here each is read alone, as a large one would be."""
    tiles, distances = split_into_tiles(laspy.read(unclassified), unclassified.with_name("16"), 4, 4)
    print_heading("16 tiles, each alone", "Equal labels (%)", "Within 5 m of a cut (%)")
    for tool in TOOLS:
        classify, default_limit = getattr(api, f"classify_{tool}"), terrain_stage.MAX_BATCH_POINTS
        classify(unclassified, unclassified.with_name("whole.laz"))
        terrain_stage.MAX_BATCH_POINTS = 1
        classify(unclassified.with_name("16"), unclassified.with_name(f"{tool}.vpc"))
        terrain_stage.MAX_BATCH_POINTS = default_limit
        order = np.concatenate(tiles)
        classes = np.concatenate(
            [read_classes(unclassified.with_name(f"{tool}_tiles") / f"{n}.laz") for n in range(len(tiles))]
        )
        is_equal = classes == read_classes(unclassified.with_name("whole.laz"))[order]
        print_row(tool, f"{100 * is_equal.mean():.4f}", f"{100 * is_equal[distances[order] < 5].mean():.4f}")


def benchmark_many_tiles(unclassified: Path, data: Path) -> None:
    split_into_tiles(laspy.read(unclassified), unclassified.with_name("200"), 10, 20)
    print_heading("Tool", "One file (s)", "200 tiles (s)", "Ratio")
    for tool in TOOLS:
        single_seconds, _ = measure_command(
            *SEMSEG, f"classify-{tool}", unclassified, unclassified.with_name("out.laz")
        )
        tiled_seconds, _ = measure_command(
            *SEMSEG, f"classify-{tool}", unclassified.with_name("200"), unclassified.with_name(f"many-{tool}.vpc")
        )
        print_row(tool, single_seconds, tiled_seconds, tiled_seconds / single_seconds)


def write_replicated_cloud(source: Path, target: Path, count: int, shuffled: bool = False) -> None:
    """Copies in rows of five, edge to edge."""
    cloud = laspy.read(source)
    raw, total = cloud.points.array, count * len(cloud)
    steps = [int(np.ptp(raw[axis])) + 1 for axis in "XY"]
    rows = raw.view(np.uint8).reshape(len(raw), -1)
    order = np.random.default_rng(0).permutation(total) if shuffled else np.arange(total)
    with laspy.open(target, "w", header=cloud.header) as writer:
        for part in np.array_split(order, 20):
            number, index = np.divmod(part, len(raw))
            points = rows.take(index, axis=0).reshape(-1).view(raw.dtype)
            points["X"] += number % 5 * steps[0]
            points["Y"] += number // 5 * steps[1]
            writer.write_points(laspy.PackedPointRecord(points, cloud.point_format))


def benchmark_large_file(unclassified: Path, data: Path, shuffled: bool = False) -> None:
    """Evaluate scores the last result against the labelled copies, which are in the same order."""
    labelled, output = data / "check" / "fr_industrial_east.laz", unclassified.with_name("out.laz")
    small, large = unclassified.with_name("one.laz"), unclassified.with_name("ten.laz")
    cloud = laspy.read(labelled)
    (cloud[np.random.default_rng(0).permutation(len(cloud))] if shuffled else cloud).write(small)
    write_replicated_cloud(labelled, large, 10, shuffled)
    print_heading(
        f"58 M points, {'shuffled' if shuffled else 'in flight order'}", "One copy (s)", "Ten (s)", "Ratio", "Peak GB"
    )
    for tool in (*TOOLS, "evaluate"):
        runs = []
        for source in (small, large):
            result = output.with_stem(f"{source.stem}-out")
            command = (
                ("evaluate", result, source)
                if tool == "evaluate"
                else (f"classify-{tool}", source, result, "--change", "all")
            )
            runs.append(measure_command(*SEMSEG, *command))
        print_row(tool, runs[0][0], runs[1][0], runs[1][0] / runs[0][0], runs[1][1])


def benchmark_units(unclassified: Path, data: Path) -> None:
    """fr_urban, moved onto a UTM map so that it has an exact form in degrees."""
    cloud = laspy.read(data / "check" / "fr_urban.laz")
    xyz = cloud.xyz - [*cloud.header.mins[:2].round(), 0] + [520_000, 4_200_000, 0]
    degrees = np.column_stack(
        [*pyproj.Transformer.from_crs(32616, 4326, always_xy=True).transform(*xyz.T[:2]), xyz[:, 2]]
    )
    variants = {
        "metres": (xyz, "EPSG:32616", [0.01] * 3),
        "US feet": (xyz / FOOT, "+proj=utm +zone=16 +datum=WGS84 +units=us-ft", [0.01] * 3),
        "mixed": (xyz / [1, 1, FOOT], "EPSG:32616+6360", [0.01] * 3),
        "degrees": (degrees, "EPSG:4326", [1e-8, 1e-8, 0.01]),
    }
    for name, (values, crs, scales) in variants.items():
        header = laspy.LasHeader(point_format=6)
        header.scales, header.offsets = np.array(scales), values[0].round()
        header.add_crs(pyproj.CRS(crs))
        las_data = laspy.LasData(header)
        las_data.xyz = values
        las_data.return_number = np.array(cloud.return_number)
        las_data.number_of_returns = np.array(cloud.number_of_returns)
        las_data.write(unclassified.with_name(f"{name}.las"))
    print_heading("Labels equal to those in metres (%)", *list(variants)[1:])
    for tool in TOOLS:
        classes = []
        for name in variants:
            getattr(api, f"classify_{tool}")(unclassified.with_name(f"{name}.las"), unclassified.with_name("out.las"))
            classes.append(read_classes(unclassified.with_name("out.las")))
        print_row(tool, *(f"{100 * (variant_classes == classes[0]).mean():.4f}" for variant_classes in classes[1:]))


PARTS = {
    "seams": benchmark_seams,
    "units": benchmark_units,
    "many": benchmark_many_tiles,
    "large": benchmark_large_file,
    "shuffled": lambda *paths: benchmark_large_file(*paths, True),
}


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    options = parser.parse_args()
    print(describe_machine())
    for part in options.only:
        with tempfile.TemporaryDirectory() as directory:
            write_unclassified_copy(options.data / "check" / "fr_industrial_east.laz", Path(directory, "blank.laz"))
            PARTS[part](Path(directory, "blank.laz"), options.data)


if __name__ == "__main__":
    main()
