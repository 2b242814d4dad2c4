"""Scores and times of Extract buildings, Extract trees and Extract power lines, from the producers' classes."""

import tempfile
from pathlib import Path

import laspy
import numpy as np
import pyogrio
import shapely
from scipy.spatial import KDTree

from semseg_plugin import api
from semseg_plugin.engine.extraction.regions import group_pairs

from .forest_stands import match_trees
from .scoring import create_parser, print_heading, print_row, write_unclassified_copy
from .timing import SEMSEG, describe_machine, measure_baseline, measure_repeatedly


def read_layer(path: Path, layer: str | None = None) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    metadata, _, geometries, columns = pyogrio.raw.read(path, layer=layer)
    return shapely.from_wkb(geometries), dict(zip(metadata["fields"], columns, strict=True))


def score_footprints(output: Path, reference_path: Path) -> tuple[float, float]:
    """Return the area IoU and the vertex count ratio, inside the convex hull of the reference."""
    reference = shapely.union_all(shapely.make_valid(read_layer(reference_path)[0]))
    footprints = shapely.union_all(read_layer(output, "buildings")[0]).intersection(reference.convex_hull)
    vertex_ratio = shapely.get_num_coordinates(footprints) / shapely.get_num_coordinates(reference.simplify(0.2))
    return footprints.intersection(reference).area / footprints.union(reference).area, vertex_ratio


def score_trees(output: Path, reference_path: Path) -> tuple[float, float, float]:
    """Return the F-score, the precision and the recall, inside the convex hull of the surveyed trees plus 1 m."""
    surveyed = np.loadtxt(reference_path, delimiter=",", skiprows=1, usecols=(0, 1, 2))
    tops, fields = read_layer(output, "trees")
    is_inside = shapely.contains(shapely.MultiPoint(surveyed[:, :2]).convex_hull.buffer(1), tops)
    detected = np.column_stack([shapely.get_coordinates(tops), fields["height"]])[is_inside]
    match_count = match_trees(detected, surveyed).sum()
    return 2 * match_count / (len(detected) + len(surveyed)), match_count / len(detected), match_count / len(surveyed)


def score_power_lines(output: Path, cloud_path: Path) -> tuple[float, list[int], int]:
    """Return the fraction of wire points within 0.3 m of a conductor, the towers at each pylon, and all towers."""
    cloud = laspy.read(cloud_path)
    lines = shapely.segmentize(read_layer(output, "conductors")[0], 0.05)
    distances = KDTree(shapely.get_coordinates(lines, include_z=True)).query(cloud.xyz[cloud.classification == 14])[0]
    xy, towers = cloud.xyz[cloud.classification == 15, :2], shapely.get_coordinates(read_layer(output, "towers")[0])
    pylons = group_pairs(KDTree(xy).query_pairs(10, output_type="ndarray").T, len(xy))
    counts = [int((np.hypot(*(towers - xy[indices].mean(axis=0)).T) < 15).sum()) for indices in pylons]
    return float((distances <= 0.3).mean()), counts, len(towers)


def print_scores(data: Path, output: Path) -> None:
    print_heading("Footprints", "Area IoU (%)", "Vertices / reference's")
    for name in ("train/nl_delft_centre", "check/nl_amsterdam_a"):
        api.extract_buildings(input=data / f"{name}.laz", output=output)
        iou, vertex_ratio = score_footprints(output, data / "vectors" / f"{Path(name).name}_buildings.gpkg")
        print_row(name, 100 * iou, vertex_ratio)
    print_heading("Trees", "F-score (%)", "Precision (%)", "Recall (%)")
    for label, arguments in (("default classes", {}), ("classes 4 and 15", {"classes": "4,15"})):
        api.extract_trees(input=data / "check/fr_alpine_forest_plot.laz", output=output, **arguments)
        scores = score_trees(output, data / "vectors/fr_alpine_forest_plot_trees.csv")
        print_row(label, *(100 * score for score in scores))
    print_heading("Power lines", "Wire points within 0.3 m (%)", "Towers at each labelled pylon", "Towers")
    api.extract_power_lines(input=data / "check/nl_powerline_d.laz", output=output)
    fraction, counts, tower_count = score_power_lines(output, data / "check/nl_powerline_d.laz")
    print_row("nl_powerline_d", 100 * fraction, counts, tower_count)


def print_times(data: Path, output: Path) -> None:
    cloud, unclassified = data / "check/fr_industrial_east.laz", output.with_name("unclassified.laz")
    print(describe_machine())
    write_unclassified_copy(cloud, unclassified)
    baseline = measure_baseline(unclassified)
    print_heading("Tool", "Seconds", "P", "Peak GB")
    for tool in ("extract-buildings", "extract-trees", "extract-power-lines"):
        seconds, memory = measure_repeatedly(*SEMSEG, tool, cloud, output)
        print_row(tool, seconds, seconds / baseline, memory)


if __name__ == "__main__":
    parser = create_parser(__doc__)
    parser.add_argument("part", choices=("scores", "times"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        {"scores": print_scores, "times": print_times}[options.part](options.data, Path(directory) / "output.gpkg")
