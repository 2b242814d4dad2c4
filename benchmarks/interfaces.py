"""Every tool through the command line, Python and Processing; and the main tools on other kinds of input.

Run it from the checkout, in the environment of dev.py. "Copy" is laspy reading and writing the same points, as a whole
command. Python's time is that of a second call, when everything is loaded.
"""

import argparse
import json
import logging
import os
import sys
import tempfile
from pathlib import Path

import laspy
from scoring import create_parser, print_heading, print_row
from surveys import split_into_tiles, write_replicated_cloud
from timing import SEMSEG, describe_machine, measure_call, measure_command

from development import desktop
from semseg_plugin import api
from semseg_plugin.tools import TOOLS

MAIN_TOOLS = (
    "classify-ground",
    "classify-noise",
    "height-above-ground",
    "compute-features",
    "classify-forest",
    "classify-network",
    "classify-tile",
    "evaluate",
)
_COPY = """
import laspy, pathlib, sys
source = pathlib.Path(sys.argv[1])
for path in sorted(source.glob("*.laz")) if source.is_dir() else [source]:
    cloud = laspy.read(path)
    cloud.header.vlrs, cloud.evlrs = [], None
    cloud.write(sys.argv[2])
"""


def list_main_jobs(source: Path, directory: Path) -> dict[str, dict]:
    jobs = {name: {"input": source, "output": directory / "out.laz"} for name in MAIN_TOOLS}
    for name in ("classify-ground", "classify-forest", "classify-network", "classify-tile"):
        jobs[name]["change"] = "all"
    return jobs | {"evaluate": {"input": directory / "out.laz", "reference": source}}


def list_all_jobs(source: Path, directory: Path) -> dict[str, dict]:
    """List a job per tool, in dependency order. Train network and Add class have their own benchmarks."""
    with laspy.open(source) as file:
        (west, south, _), (east, north, _), count = file.header.mins, file.header.maxs, file.header.point_count
    x, y = (west + east) / 2, (south + north) / 2
    geometries = {
        "Polygon": [[(x - 15, y - 15), (x + 15, y - 15), (x, y + 15), (x - 15, y - 15)]],
        "LineString": [(west, y), (east, y)],
        "Point": (x, y),
    }
    for geometry_type, coordinates in geometries.items():
        feature = {
            "type": "Feature",
            "properties": {"class": 6},
            "geometry": {"type": geometry_type, "coordinates": coordinates},
        }
        crs = {"type": "name", "properties": {"name": "EPSG:2154"}}
        (directory / f"{geometry_type}.geojson").write_text(
            json.dumps({"type": "FeatureCollection", "crs": crs, "features": [feature]})
        )
    api.classify_forest(source, directory / "confidence.laz", confidence=True)
    copy = {"input": source, "output": directory / "out.laz"}
    return list_main_jobs(source, directory) | {
        "train-forest": {"input": source, "output": directory / "forest.safetensors"},
        "label-from-polygons": {**copy, "polygons": directory / "Polygon.geojson"},
        "grow-plane": {**copy, "picks": directory / "Point.geojson"},
        "create-rasters": {"input": source, **{name: directory / f"{name}.tif" for name in ("dtm", "dsm", "chm")}},
        **{
            f"extract-{name}": {"input": source, "output": directory / f"{name}.gpkg"}
            for name in ("buildings", "trees", "water", "power-lines")
        },
        "check-quality": {"input": source, "report": directory / "quality.html"},
        "remap-classes": {**copy, "table": "3,4=5"},
        "where-to-look": {"input": directory / "confidence.laz", "output": directory / "low-confidence.geojson"},
        "cross-section": {
            "input": source,
            "line": directory / "LineString.geojson",
            "output": directory / "section.csv",
        },
        "export-cloud": {"input": source, "output": directory / "points.csv"},
        "import-cloud": {"input": directory / "points.csv", "output": directory / "out.laz"},
        "create-sample": {"size": round((count / 6) ** 0.5), "output": directory / "out.laz"},
    }


def build_command(name: str, values: dict) -> list:
    positional = next(tool.positional for tool in TOOLS if tool.name == name)
    options = [argument for key, value in values.items() if key not in positional for argument in (f"--{key}", value)]
    return [*SEMSEG, name, *(values[key] for key in positional), *options]


def measure_copy(source: Path, directory: Path) -> float:
    return min(measure_command(sys.executable, "-c", _COPY, source, directory / "copy.laz")[0] for _ in range(2))


def benchmark_interfaces(source: Path, directory: Path, options: argparse.Namespace) -> None:
    runs, copy_seconds, calls = options.runs, measure_copy(source, directory), {}
    jobs = {"classify-ground": list_main_jobs(source, directory)["classify-ground"]}
    if not options.ground_only:
        jobs = list_all_jobs(source, directory)
    logging.disable(logging.WARNING)
    for name, values in jobs.items():
        function, repeats = getattr(api, name.replace("-", "_")), 1 if name == "train-forest" else runs
        calls[name] = min(measure_call(function, **values) for _ in range(repeats))
    request, commands = directory / "jobs.json", {name: build_command(name, values) for name, values in jobs.items()}
    request.write_text(json.dumps({"jobs": jobs, "commands": commands, "runs": runs}, default=str))
    if desktop.run_module("benchmarks.in_processing", [str(request)]):
        sys.exit("The runs in QGIS failed.")
    qgis_times = json.loads(request.read_text())
    print_heading(
        f"{source.stem}; copy {copy_seconds:.2f} s",
        "Command (s)",
        "Copies",
        "Peak GB",
        "Python (s)",
        "Processing adds (s)",
    )
    for name, call in calls.items():
        seconds, memory, in_processing = qgis_times[name]
        print_row(name, seconds, f"{seconds / copy_seconds:.1f}", memory, call, f"{in_processing - seconds:+.2f}")
    print_heading("classify-ground: command (s)", "From Run until QGIS has drawn the result (s)", "Ratio")
    print_row(*qgis_times["drawn"], qgis_times["drawn"][1] / qgis_times["drawn"][0])


def benchmark_input_types(data: Path, directory: Path, options: argparse.Namespace) -> None:
    check, east = data / "check", data / "check" / "fr_industrial_east.laz"
    replications = {
        "Steep forest": (check / "us_ridge_forest_feet.laz", 5),
        "Mobile": (check / "us_oakland_street.laz", 5),
        "Sparse": (data / "train" / "fi_campus_sparse.laz", 15),
        "Photogrammetry": (check / "pe_village_photogrammetry.laz", 10),
    }
    sources = {input_type: directory / path.name for input_type, (path, _) in replications.items()}
    for path, count in replications.values():
        write_replicated_cloud(path, directory / path.name, count)
    sources |= {"COPC": directory / "a.copc.laz", "LAS 1.2": directory / "old.laz", "200 tiles": directory / "tiles"}
    api.remap_classes(east, sources["COPC"], table="3,4=5")
    cloud = laspy.read(east)
    split_into_tiles(cloud, sources["200 tiles"], 10, 20)
    cloud.classification[cloud.classification > 31] = 1
    laspy.convert(cloud, point_format_id=1, file_version="1.2").write(sources["LAS 1.2"])
    print_heading("Seconds (copies)", "Copy", *MAIN_TOOLS, "Peak GB")
    for input_type in options.kinds or sources:
        source = sources[input_type]
        copy_seconds = measure_copy(source, directory)
        jobs = list_main_jobs(source, directory)
        if input_type == "Photogrammetry":  # it has no labels
            jobs["evaluate"]["reference"] = jobs["classify-ground"]["output"] = directory / "ground.laz"
        measurements = [measure_command(*build_command(*job)) for job in jobs.items()]
        cells = [f"{seconds:.1f} ({seconds / copy_seconds:.1f})" for seconds, _ in measurements]
        print_row(input_type, copy_seconds, *cells, max(gb for _, gb in measurements))


def benchmark_first_run(data: Path, directory: Path, options: argparse.Namespace) -> None:
    """Each tool with no compiled kernel, as after `pip install`. Set up does this work for the plugin."""
    print_heading("First run, 50,000 points", "Seconds")
    for name, values in list_main_jobs(data / "train" / "fr_crops.laz", directory).items():
        if name in ("classify-ground", "classify-forest"):
            os.environ["NUMBA_CACHE_DIR"] = str(directory / name)
            print_row(name, measure_command(*build_command(name, values))[0])
    del os.environ["NUMBA_CACHE_DIR"]


PARTS = {
    "small": lambda data, *rest: benchmark_interfaces(data / "train" / "fr_crops.laz", *rest),
    "large": lambda data, *rest: benchmark_interfaces(data / "check" / "fr_industrial_east.laz", *rest),
    "kinds": benchmark_input_types,
    "first": benchmark_first_run,
}


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--runs", type=int, default=2, help="of which the fastest counts")
    parser.add_argument("--ground-only", action="store_true", help="of the tools, in small and large")
    parser.add_argument("--kinds", nargs="+", help="the rows of that table, by default all")
    options = parser.parse_args()
    print(describe_machine())
    for part in options.only:
        with tempfile.TemporaryDirectory() as directory:
            PARTS[part](options.data.absolute(), Path(directory), options)


if __name__ == "__main__":
    main()
