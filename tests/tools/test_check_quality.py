"""Check quality, on generated surveys whose faults are known."""

import json

import laspy
import numpy as np
import pyogrio
import pyproj
import pytest

from semseg_plugin import api
from semseg_plugin.core.bundled_models import get_bundled_model_path
from tests.clouds import RecordingListener, split_into_tiles, write_las

# The scene is 120 m wide, and its centre is the corner of four analysis windows.
CORNER = np.array([499_968.0 - 60, 4_200_192.0 - 60, 0])
FOOT = 1200 / 3937
FAULTS = {
    "ground_spike": (20, 20),
    "ground_pit": (60, 15),
    "ground_on_roof": (60, 60),
    "floating_building": (20, 60),
    "unflagged_noise": (100, 100),
    "void": (60, 100),
}


def compute_ground(x, y):
    return 100 + 0.05 * x + 0.02 * y


def is_in_square(xyz, centre, half_width):
    return (np.abs(xyz[:, :2] - centre) < half_width).all(axis=1)


def generate_scene(density=4.0):
    """Return local coordinates and classes of a slope with two buildings, at (60, 60) and (95, 25)."""
    rng = np.random.default_rng(0)
    x, y = rng.uniform(0, 120, (2, round(120**2 * density)))
    xyz = np.column_stack([x, y, compute_ground(x, y) + rng.normal(0, 0.02, len(x))])
    is_roof = is_in_square(xyz, (60, 60), 12) | is_in_square(xyz, (95, 25), 10)
    xyz[is_roof, 2] += 6
    return xyz, np.where(is_roof, 6, 2)


def generate_faulty_scene():
    xyz, classes = generate_scene()
    for name, offset, code in (("ground_spike", 2, 2), ("ground_pit", -2, 2), ("unflagged_noise", 40, 1)):
        index = np.hypot(*(xyz[:, :2] - FAULTS[name]).T).argmin()
        xyz[index, 2], classes[index] = xyz[index, 2] + offset, code
    classes[is_in_square(xyz, FAULTS["ground_on_roof"], 12)] = 2
    is_floating = is_in_square(xyz, FAULTS["floating_building"], 4) & (np.arange(len(xyz)) % 2 == 0)
    xyz[is_floating, 2], classes[is_floating] = xyz[is_floating, 2] + 15, 6
    is_retained = ~is_in_square(xyz, FAULTS["void"], 6)
    return xyz[is_retained], classes[is_retained]


def write_survey(path, xyz, classes, unit=1.0, crs="EPSG:26916+5703", **fields):
    fields = {"return_number": 1, "number_of_returns": 1, **fields}
    cloud = laspy.read(write_las(path, (xyz + CORNER) / unit, crs=crs, classification=classes, **fields))
    cloud.header.global_encoding.gps_time_type = laspy.header.GpsTimeType.STANDARD
    cloud.write(path)
    return path


def run_check(source, **options):
    path = source.with_name("quality.json")
    api.check_quality(source, json=path, **options)
    return json.loads(path.read_text())


def get_failed_checks(summary):
    return {name for name, check in summary["checks"].items() if check["status"] == "fail"}


@pytest.fixture(scope="module")
def clean_path(tmp_path_factory):
    return write_survey(tmp_path_factory.mktemp("quality") / "clean.laz", *generate_scene())


@pytest.fixture(scope="module")
def faulty_path(tmp_path_factory):
    return write_survey(tmp_path_factory.mktemp("quality") / "faulty.laz", *generate_faulty_scene())


def test_clean_survey_passes_the_levels_of_its_density(clean_path):
    summary = run_check(clean_path)
    assert summary["passed_by_level"] == {"QL0": False, "QL1": False, "QL2": True, "QL3": True}
    assert summary["checks"]["density"]["value"] == pytest.approx(4, rel=0.02)
    assert summary["area"] == pytest.approx(120**2, rel=0.04) and not summary["findings"]
    assert {"density", "distribution"} <= get_failed_checks(run_check(clean_path, level="QL1"))


def test_each_fault_is_found_once_in_every_output(faulty_path, tmp_path):
    summary = run_check(faulty_path, findings=tmp_path / "findings.gpkg", report=tmp_path / "report.html")
    assert summary["finding_counts"] == dict.fromkeys(FAULTS, 1) and get_failed_checks(summary) == {"voids"}
    findings = {finding["type"]: finding for finding in summary["findings"]}
    for name, position in FAULTS.items():
        distances = np.abs([findings[name]["x"], findings[name]["y"]] - CORNER[:2] - position)
        assert distances.max() < {"ground_on_roof": 13, "floating_building": 5, "void": 5}.get(name, 1.5)
    assert findings["ground_on_roof"]["area"] == pytest.approx(24**2, rel=0.1)
    heights = [findings[name]["height"] for name in list(FAULTS)[:5]]
    assert heights == pytest.approx([2, -2, 6, 15, 40], abs=0.2)
    metadata, _, _, columns = pyogrio.raw.read(tmp_path / "findings.gpkg", layer="findings")
    assert columns[1].tolist() == list(findings) and "UTM zone 16N" in pyproj.CRS(metadata["crs"]).name
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Fails QL2" in page and page.count("<circle") == len(FAULTS) and "http" not in page.replace("data:", "")


def test_tiling_and_dask_do_not_change_the_result(faulty_path, tmp_path):
    distributed = pytest.importorskip("distributed")
    split_into_tiles(faulty_path, tmp_path / "tiles", 3)
    options = {"processes": False, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster:
        actual = run_check(tmp_path / "tiles", scheduler=cluster.scheduler_address)
    expected = run_check(faulty_path)
    assert actual["findings"] == expected["findings"] and actual["checks"]["density"] == expected["checks"]["density"]


def test_feet_give_the_findings_of_metres(tmp_path):
    crs = "+proj=utm +zone=16 +datum=NAD83 +units=us-ft"
    summary = run_check(write_survey(tmp_path / "feet.laz", *generate_faulty_scene(), FOOT, crs))
    assert summary["finding_counts"] == dict.fromkeys(FAULTS, 1)
    spike = next(finding for finding in summary["findings"] if finding["type"] == "ground_spike")
    assert (spike["x"] * FOOT - CORNER[0], spike["height"]) == pytest.approx((20, 2), abs=1)


def test_gap_between_flight_lines_is_a_void_and_a_lake_is_not(tmp_path):
    xyz, classes = generate_scene()
    classes[is_in_square(xyz, (25, 25), 15)] = 9
    is_retained = ~is_in_square(xyz, (25, 25), 13) & (np.abs(xyz[:, 1] - 95) > 5)
    summary = run_check(write_survey(tmp_path / "in.laz", xyz[is_retained], classes[is_retained]))
    assert (summary["checks"]["voids"]["value"], summary["acceptable_voids"]) == (1, 1)
    assert summary["void_area"] == pytest.approx(1200, rel=0.25)


@pytest.mark.parametrize(("offset", "status"), [(0.05, "pass"), (0.12, "fail"), (-3.0, "fail")])
def test_offset_between_flight_lines(tmp_path, offset, status):
    xyz, classes = generate_scene()
    is_second = (xyz[:, 0] > 80) | ((xyz[:, 0] > 40) & (np.arange(len(xyz)) % 2 == 0))
    xyz[is_second, 2] += offset
    summary = run_check(write_survey(tmp_path / "in.laz", xyz, classes, point_source_id=np.where(is_second, 40_000, 7)))
    (pair,) = summary["flight_lines"]
    assert pair["lines"] == [7, 40_000] and (pair["mean"], pair["rmsd"]) == pytest.approx(
        (offset, abs(offset)), abs=0.005
    )
    assert summary["checks"]["flight_line_offset"]["status"] == status


def test_header_and_class_faults(tmp_path):
    xyz, classes = generate_scene(3)
    classes[:3], is_withheld = (0, 0, 12), np.arange(len(xyz)) == 0
    path = write_las(tmp_path / "in.las", xyz + CORNER, 1, "1.2", 26916, classification=classes, withheld=is_withheld)
    with path.open("r+b") as file:
        file.seek(111)  # the first return count
        file.write(b"\7")
        file.seek(211)  # the maximum z
        file.write(np.float64(500).tobytes())
    summary = run_check(path)
    header_checks = {
        "las_version",
        "point_format",
        "gps_time",
        "crs",
        "vertical_crs",
        "header_bounds",
        "header_returns",
    }
    assert get_failed_checks(summary) == {*header_checks, "class_0", "class_12"}
    assert summary["checks"]["class_0"]["value"] == 1 and set(summary["files"][0]["failed"]) == header_checks


def test_cloud_without_ground_fails_and_names_the_tool(tmp_path):
    source, log = write_survey(tmp_path / "in.laz", generate_scene()[0], 1), RecordingListener()
    assert get_failed_checks(run_check(source, listener=log, report=tmp_path / "r.html")) == {"ground_class"}
    assert "(class 2)" in log and "Classify ground" in log


@pytest.mark.parametrize("count", [1, 3])
def test_tiny_cloud_does_not_pass(tmp_path, count):
    source = write_survey(tmp_path / "in.laz", generate_scene()[0][:count], 2)
    assert not run_check(source, report=tmp_path / "report.html", findings=tmp_path / "findings.gpkg")["passed"]


def format_checkpoints(header, row_format, unit=1.0):
    """Three checkpoints with errors of 0.12 m, one in vegetation with -0.5 m, and one on a roof."""
    lines = [header]
    for number, (x, y, error) in enumerate(
        [(10, 10, 0.12), (30, 90, 0.12), (60, 20, 0.12), (9, 50, -0.5), (60, 60, 0)]
    ):
        z, cover = (compute_ground(x, y) - error) / unit, "VVA" if error < 0 else "Non-vegetated"
        x, y = CORNER[0] + x, CORNER[1] + y
        longitude, latitude = pyproj.Transformer.from_crs(26916, 4269, always_xy=True).transform(x, y)
        lines.append(row_format.format(number=number, x=x, y=y, z=z, cover=cover, lon=longitude, lat=latitude))
    return "\n".join(lines).strip() + "\n"


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (format_checkpoints("id,x,y,z,type", "00{number},{x},{y},{z:.3f},{cover}"), {}),
        (
            "\ufeff"
            + format_checkpoints(
                "Survey of May\n\nPoint;Northing;Easting;Elevation;Cover", "00{number};{y};{x};{z:.3f};{cover}\r"
            ).replace(".", ",")
            + ";;;;\n",
            {},
        ),
        (
            format_checkpoints(
                "Name\tLat\tLon\tZ (ft)\tNote", '00{number}\t{lat:.9f}\t{lon:.9f}\t{z:.3f}\t"{cover}, <b>"', 0.3048
            ),
            {},
        ),
        (format_checkpoints("", "00{number} {y} {x} {z:.3f} {cover}"), {"columns": "name y x z cover"}),
        (
            format_checkpoints("ID,X,Y,Z,Cover", "00{number},{lon:.9f},{lat:.9f},{z:.3f},{cover}"),
            {"checkpoint_crs": "EPSG:4269"},
        ),
    ],
    ids=["plain", "spreadsheet", "degrees-and-feet", "no-header", "other-crs"],
)
def test_vertical_accuracy_from_checkpoints(clean_path, tmp_path, text, options):
    (path := tmp_path / "checkpoints.csv").write_bytes(text.encode())
    summary = run_check(clean_path, checkpoints=path, report=tmp_path / "report.html", **options)
    assert summary["nva"] == pytest.approx({"count": 3, "mean": 0.12, "rmse": 0.12}, abs=0.025)
    assert summary["vva"] == pytest.approx({"count": 1, "mean": -0.5, "rmse": 0.5}, abs=0.05)
    assert get_failed_checks(summary) == {"vertical_accuracy"} and summary["passed_by_level"]["QL3"]
    assert (summary["checkpoints"][4]["name"], summary["checkpoints"][4]["error"]) == ("004", None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (format_checkpoints("x,y,z", "{y},{x},{z}"), "northing comes before"),
        (format_checkpoints("", "{number},{x},{y},{z}"), "roles are unknown"),
        (format_checkpoints("x,y,z", "{x},{y},{z}") + "1,2,unknown\n", "Line 7 .* 'unknown'"),
        ("x,y,z\n" + "1,2,3\n" * 10_001, "more than 10,000"),
    ],
    ids=["swapped", "ambiguous", "text", "too-many"],
)
def test_invalid_checkpoints_are_refused_before_reading_points(clean_path, tmp_path, text, cause):
    (path := tmp_path / "checkpoints.csv").write_text(text)
    with pytest.raises(api.SemsegError, match=cause):
        api.check_quality(clean_path, checkpoints=path, report=tmp_path / "report.html")
    assert list(tmp_path.iterdir()) == [path]


def test_checkpoint_names_are_escaped(clean_path, tmp_path):
    (path := tmp_path / "checkpoints.csv").write_text(format_checkpoints("name,x,y,z", "<script>,{x},{y},{z}"))
    api.check_quality(clean_path, checkpoints=path, report=tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;" in page and "<script" not in page


def test_classify_tile_reports_on_its_final_classes(tmp_path):
    source = write_survey(tmp_path / "in.laz", generate_scene()[0], 0)
    model = get_bundled_model_path("airborne-forest.safetensors")
    actual = api.classify_tile(source, tmp_path / "out.laz", model=model, report=tmp_path / "same-pass.html")
    expected = api.check_quality(tmp_path / "out.laz", report=tmp_path / "separate.html")
    assert actual["passed"] == expected["passed"] == 1
    assert (tmp_path / "same-pass.html").read_bytes() == (tmp_path / "separate.html").read_bytes()
