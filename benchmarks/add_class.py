"""Add class from five programmatic examples, scored away from them; then after one round of corrections."""

import tempfile
import time
from pathlib import Path

import laspy
import numpy as np
import shapely
from scipy import ndimage
from scoring import (
    compute_group_ious,
    create_parser,
    print_heading,
    print_row,
    read_allowed_groups,
    read_classes,
    write_unclassified_copy,
)
from timing import describe_machine

from semseg_plugin import api
from semseg_plugin.core.bundled_models import get_bundled_model_path
from semseg_plugin.core.progress import Progress
from semseg_plugin.engine.training.add_class.session import AddClassSession
from semseg_plugin.tools.network_tool import BUNDLED_NETWORK

CLASSES = {
    "street-vehicles": ("us_oakland_street", 64),
    "lakeshore-vehicles": ("ch_lakeshore", 17),
    "street-poles": ("us_oakland_street", 15),
}
CODE = 70
EXAMPLE_COUNT = 5
CORRECTION_COUNT = 3  # of each kind
_CELL_SIZE, _MAX_RADIUS, _MIN_DISTANCE, _MIN_POINTS = 0.5, 4.0, 8.0, 20
_EXCLUSION_RADIUS = 2.0  # metres around each mark that are not scored


def draw_outlines(xy: np.ndarray, count: int, rng: np.random.Generator) -> list[shapely.Polygon]:
    """Outline the objects at random ones of the (n, 2) points `xy`: their convex hulls, cut at 4 m from that point."""
    if len(xy) < _MIN_POINTS:
        return []
    cells = tuple(((xy - xy.min(axis=0)) / _CELL_SIZE).astype(int).T)
    occupied = np.zeros([axis.max() + 1 for axis in cells], bool)
    occupied[cells] = True
    labels = ndimage.label(occupied, np.ones((3, 3)))[0][cells]
    outlines, is_available = [], np.ones(len(xy), bool)
    for index in rng.permutation(len(xy)):
        if len(outlines) < count and is_available[index]:
            distances = np.hypot(*(xy - xy[index]).T)
            is_member = (labels == labels[index]) & (distances < _MAX_RADIUS)
            if is_member.sum() >= _MIN_POINTS:
                outlines.append(shapely.MultiPoint(xy[is_member]).convex_hull.buffer(0.25))
                is_available &= distances >= _MIN_DISTANCE
    return outlines


def find_click(outline: shapely.Polygon, xy: np.ndarray) -> shapely.Point:
    """Return the point of `xy` that is nearest to the centre of `outline`."""
    return shapely.Point(xy[np.hypot(*(xy - outline.centroid.coords[0]).T).argmin()])


def to_geojson(geometries: list[shapely.Geometry]) -> dict[str, object] | None:
    features = [{"type": "Feature", "geometry": shapely.geometry.mapping(geometry)} for geometry in geometries]
    return {"type": "FeatureCollection", "features": features} if features else None


def measure_preview(source: Path, outlines: list[shapely.Polygon]) -> list[float]:
    """Return the CPU seconds of the page's requests for a view of 200 m: to open it, and to preview each example."""
    view = to_geojson([outlines[0].centroid.buffer(100, cap_style="square")])
    with tempfile.TemporaryDirectory() as directory:
        times, session = [time.process_time()], AddClassSession(Path(directory), Progress())
        session.open_cloud({"path": str(source)}, str(get_bundled_model_path(BUNDLED_NETWORK)))
        for count in range(len(outlines) + 1):
            while not session.compute_preview(view, to_geojson(outlines[:count]), None)["is_complete"]:
                pass
            times.append(time.process_time())
    return np.diff(times).tolist()


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("--classes", nargs="+", choices=CLASSES, default=list(CLASSES))
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    parser.add_argument("--clicks", action="store_true", help="click on each example, instead of outlining it")
    parser.add_argument("--rounds", type=int, default=2, help="1 for no corrections")
    parser.add_argument("--preview", action="store_true", help="time the preview instead")
    options = parser.parse_args()
    print(describe_machine())
    if options.preview:
        print_heading("Class", "Open", *(f"Example {index + 1}" for index in range(EXAMPLE_COUNT)))
        for name in options.classes:
            path = options.data / "check" / f"{CLASSES[name][0]}.laz"
            cloud = laspy.read(path)
            xy = cloud.xyz[cloud.classification == CLASSES[name][1], :2]
            print_row(name, *measure_preview(path, draw_outlines(xy, EXAMPLE_COUNT, np.random.default_rng(0))))
        return
    print_heading("Class", "Seed", "Marks", "IoU", "Ground", "Vegetation", "Building", "Seconds", "CPU seconds")
    ious: dict[int, list[float]] = {}
    for name in options.classes:
        site, reference_code = CLASSES[name]
        groups = read_allowed_groups(options.data, site)
        with tempfile.TemporaryDirectory() as directory:
            source, result, model = (Path(directory, file) for file in ("in.las", "out.las", "m.safetensors"))
            reference = write_unclassified_copy(options.data / "check" / f"{site}.laz", source)
            xy, is_member = laspy.read(source).xyz[:, :2], reference == reference_code
            api.classify_network(source, result)
            base_classes = read_classes(result)
            for seed in options.seeds:
                rng = np.random.default_rng(seed)
                examples, counterexamples = draw_outlines(xy[is_member], EXAMPLE_COUNT, rng), []
                for round_index in range(options.rounds):
                    marks = [find_click(outline, xy[is_member]) for outline in examples] if options.clicks else examples
                    start = time.perf_counter(), time.process_time()
                    api.add_class(
                        source, to_geojson(marks), counterexamples=to_geojson(counterexamples), code=CODE, output=model
                    )
                    api.classify_network(source, result, model=model)
                    seconds = time.perf_counter() - start[0], time.process_time() - start[1]
                    marked_area = shapely.union_all(examples + counterexamples).buffer(_EXCLUSION_RADIUS)
                    shapely.prepare(marked_area)
                    is_scored, classes = ~shapely.intersects_xy(marked_area, *xy.T), read_classes(result)
                    is_found = classes == CODE
                    iou = 100 * (is_found & is_member)[is_scored].sum() / (is_found | is_member)[is_scored].sum()
                    ious.setdefault(round_index, []).append(iou)
                    after, before = (
                        compute_group_ious(values[is_scored], reference[is_scored], groups)
                        for values in (classes, base_classes)
                    )
                    print_row(name, seed, len(examples + counterexamples), iou, *np.subtract(after, before), *seconds)
                    examples += draw_outlines(xy[is_scored & is_member & ~is_found], CORRECTION_COUNT, rng)
                    counterexamples += draw_outlines(xy[is_scored & ~is_member & is_found], CORRECTION_COUNT, rng)
    for round_index, values in ious.items():
        print(f"Mean IoU in round {round_index + 1}: {np.mean(values):.1f}")


if __name__ == "__main__":
    main()
