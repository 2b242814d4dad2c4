"""Create rasters against PDAL's TIN, and Extract water against the canals of Delft."""

import json
import tempfile
from pathlib import Path

import laspy
import numpy as np
import pyogrio
import rasterio
import shapely
from scipy.ndimage import map_coordinates
from scoring import create_parser, print_heading, print_row, write_unclassified_copy
from timing import SEMSEG, describe_machine, measure_baseline, measure_repeatedly

from semseg_plugin import api

DTM_SITES = ("fr_industrial_east", "fr_urban", "pl_hill_hamlet", "fr_town_sparse_b", "fr_alpine_forest_plot")


def hold_out_ground(source: Path, target: Path) -> np.ndarray:
    """Write `source` without a tenth of its ground points, and return their (n, 3) coordinates."""
    cloud = laspy.read(source)
    is_held_out = (cloud.classification == 2) & (np.random.default_rng(0).random(len(cloud)) < 0.1)
    cloud[~is_held_out].write(target)
    return cloud.xyz[is_held_out]


def write_pdal_pipeline(source: Path, dtm: Path, output: Path) -> Path:
    """Write the pipeline of a TIN of the ground of `source`, on the grid of `dtm`."""
    with rasterio.open(dtm) as image:
        grid = {"resolution": image.res[0], "origin_x": image.bounds.left, "origin_y": image.bounds.bottom}
        grid |= {"width": image.width, "height": image.height}
    stages = [
        str(source),
        {"type": "filters.range", "limits": "Classification[2:2]"},
        {"type": "filters.delaunay"},
        {"type": "filters.faceraster", **grid},
        {"type": "writers.raster", "filename": str(output)},
    ]
    path = output.with_suffix(".json")
    path.write_text(json.dumps(stages), encoding="utf-8")
    return path


def compute_residuals(path: Path, xyz: np.ndarray) -> np.ndarray:
    """Return the bilinear value of the raster minus z; NaN beside a cell without data."""
    with rasterio.open(path) as image:
        columns, rows = (xyz[:, 0] - image.bounds.left) / image.res[0], (image.bounds.top - xyz[:, 1]) / image.res[1]
        values = image.read(1, masked=True).astype(np.float64).filled(np.nan)
    return map_coordinates(values, [rows - 0.5, columns - 0.5], order=1, cval=np.nan) - xyz[:, 2]


def benchmark_dtm(data: Path, directory: Path, runs: int) -> None:
    print_heading("Site", "RMSE (cm)", "TIN RMSE (cm)", "Seconds", "TIN seconds")
    source, dtm, tin = directory / "in.laz", directory / "dtm.tif", directory / "tin.tif"
    for site in DTM_SITES:
        held_out = hold_out_ground(data / "check" / f"{site}.laz", source)
        seconds = measure_repeatedly(*SEMSEG, "create-rasters", source, "--dtm", dtm, runs=runs)[0]
        tin_seconds = measure_repeatedly("pdal", "pipeline", write_pdal_pipeline(source, dtm, tin), runs=runs)[0]
        residuals = np.stack([compute_residuals(path, held_out) for path in (dtm, tin)])
        errors = 100 * np.sqrt(np.mean(residuals[:, np.isfinite(residuals).all(axis=0)] ** 2, axis=1))
        print_row(site, *(f"{value:.2f}" for value in (*errors, seconds, tin_seconds)))


def benchmark_water(data: Path, directory: Path, _runs: int) -> None:
    api.extract_water(data / "train/nl_delft_centre.laz", directory / "water.gpkg")
    water, reference = (
        shapely.union_all(shapely.from_wkb(pyogrio.raw.read(path)[2]))
        for path in (directory / "water.gpkg", data / "vectors/nl_delft_centre_water.gpkg")
    )
    water = water.intersection(reference.buffer(5))
    print(
        f"Area IoU against the canals of Delft: {water.intersection(reference).area / water.union(reference).area:.3f}"
    )


def benchmark_speed(data: Path, directory: Path, runs: int) -> None:
    source = data / "check/fr_industrial_east.laz"
    write_unclassified_copy(source, directory / "blank.laz")
    baseline = measure_baseline(directory / "blank.laz", runs)
    rasters = [word for kind in ("dtm", "dsm", "chm", "density") for word in (f"--{kind}", directory / f"{kind}.tif")]
    print_heading("Tool", "Seconds", "P", "GB")
    for tool, arguments in (("create-rasters", rasters), ("extract-water", [directory / "water.gpkg"])):
        seconds, memory = measure_repeatedly(*SEMSEG, tool, source, *arguments, runs=runs)
        print_row(tool, f"{seconds:.2f}", f"{seconds / baseline:.2f}", f"{memory:.2f}")


BENCHMARKS = {"dtm": benchmark_dtm, "water": benchmark_water, "speed": benchmark_speed}

if __name__ == "__main__":
    parser = create_parser(__doc__)
    parser.add_argument("names", nargs="*", choices=list(BENCHMARKS), help="all, if none is given")
    parser.add_argument("--runs", type=int, default=3, help="timed runs of each command")
    options = parser.parse_args()
    print(describe_machine())
    with tempfile.TemporaryDirectory() as temporary_directory:
        for name in options.names or BENCHMARKS:
            BENCHMARKS[name](options.data, Path(temporary_directory), options.runs)
