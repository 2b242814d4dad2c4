"""Extract buildings, Extract trees and Extract power lines on generated scenes."""

import pickle
import subprocess
import sys

import numpy as np
import pyogrio
import pytest
import shapely

from semseg_plugin import api
from semseg_plugin.engine.pipeline import terrain_stage
from semseg_plugin.tools import vector_products
from tests.clouds import RecordingListener, create_feature_collection, split_into_tiles, write_las
from tests.product_scenes import (
    ORIGIN,
    add_building,
    generate_ground,
    generate_product_scene,
    generate_wire,
    place_footprint,
    read_layer,
)

LAYERS = {
    "extract_buildings": ["buildings"],
    "extract_trees": ["trees", "crowns"],
    "extract_power_lines": ["conductors", "towers", "encroachments"],
}
FOOT = 0.3048


def write_scene(path, xyz, classes):
    return write_las(path, xyz + ORIGIN, crs="EPSG:32631", classification=classes)


def to_local(geometries):
    return shapely.transform(geometries, lambda xy: xy - ORIGIN[:2])


@pytest.fixture(scope="module")
def scene_path(tmp_path_factory):
    return write_scene(tmp_path_factory.mktemp("scene") / "scene.laz", *generate_product_scene())


@pytest.fixture(scope="module")
def outputs(scene_path):
    return {tool: getattr(api, tool)(scene_path, scene_path.with_name(f"{tool}.gpkg"))["output"] for tool in LAYERS}


def test_buildings_have_their_outline_heights_and_roof_type(outputs):
    footprints, fields = read_layer(outputs["extract_buildings"], "buildings")
    order = np.argsort(fields["area"])
    expected = [place_footprint("rectangle", -40, -25, 20), place_footprint("courtyard", 0, 0, 35)]
    assert len(footprints) == 2
    for footprint, truth in zip(to_local(footprints[order]), expected, strict=True):
        assert shapely.hausdorff_distance(footprint, truth) < 0.5
        assert shapely.get_num_coordinates(footprint) == shapely.get_num_coordinates(truth)
    assert fields["roof_type"][order].tolist() == ["pitched", "flat"]
    assert fields["ground_elevation"] == pytest.approx([100, 100], abs=0.1)
    assert fields["eave_height"][order] == pytest.approx([5, 9], abs=0.25)
    assert fields["ridge_height"][order] == pytest.approx([8, 9], abs=0.25)
    assert fields["area"] == pytest.approx(shapely.area(footprints), abs=0.01)
    assert (fields["confidence"] > 0.6).all()


def test_trees_have_their_position_height_and_crown(outputs):
    (tops, fields), (crowns, crown_fields) = (
        read_layer(outputs["extract_trees"], name) for name in ("trees", "crowns")
    )
    order = np.argsort(fields["height"])
    assert shapely.get_coordinates(to_local(tops[order])) == pytest.approx(
        np.array([[0, -30], [-25, 33], [30, 0]]), abs=1
    )
    assert fields["height"][order] == pytest.approx([9, 15, 22], abs=0.8)
    assert fields["crown_diameter"][order] == pytest.approx([6, 10, 12], rel=0.12)
    assert shapely.contains(crowns, tops).all()
    assert crown_fields["tree_id"].tolist() == fields["tree_id"].tolist()


def test_power_lines_have_their_sag_clearance_tower_and_encroachment(outputs):
    path = outputs["extract_power_lines"]
    lines, fields = read_layer(path, "conductors")
    assert shapely.has_z(lines).all()
    assert fields["span_length"] == pytest.approx([60] * 4, abs=1)
    assert fields["sag"] == pytest.approx([2] * 4, abs=0.1)
    assert fields["ground_clearance"] == pytest.approx([18] * 4, abs=0.1)
    towers, fields = read_layer(path, "towers")
    assert shapely.get_coordinates(to_local(towers)) == pytest.approx(np.array([[0, 35]]), abs=0.5)
    assert fields["height"] == pytest.approx([22], abs=0.3)
    (polygon,), fields = read_layer(path, "encroachments")
    assert to_local(polygon).contains(shapely.Point(-25, 33))
    assert fields["distance"] == pytest.approx([3.1], abs=0.3)


@pytest.mark.parametrize("tool", LAYERS)
def test_tiles_in_separate_batches_give_identical_layers(tool, scene_path, outputs, tmp_path, monkeypatch):
    monkeypatch.setattr(terrain_stage, "MAX_BATCH_POINTS", 1)
    monkeypatch.setenv("SEMSEG_MEMORY_MB", "0")
    split_into_tiles(scene_path, tmp_path / "tiles", 3)
    getattr(api, tool)(tmp_path / "tiles", tmp_path / "tiled.gpkg")
    assert_same_layers(tmp_path / "tiled.gpkg", outputs[tool], LAYERS[tool])


def assert_same_layers(path, expected_path, names, allows_empty=False):
    assert pyogrio.list_layers(path)[:, 0].tolist() == names
    for name in names:
        (geometries, fields), (expected, expected_fields) = read_layer(path, name), read_layer(expected_path, name)
        assert len(geometries) == len(expected) >= (0 if allows_empty else 1)
        assert shapely.equals_exact(geometries, expected, 1e-3).all()
        np.testing.assert_equal(fields, expected_fields)


def test_dask_gives_identical_layers(scene_path, outputs, tmp_path):
    distributed = pytest.importorskip("distributed")
    split_into_tiles(scene_path, tmp_path / "tiles")
    options = {"n_workers": 1, "processes": False, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster:
        for tool, names in LAYERS.items():
            getattr(api, tool)(tmp_path / "tiles", tmp_path / "out.gpkg", scheduler=cluster.scheduler_address)
            assert_same_layers(tmp_path / "out.gpkg", outputs[tool], names)


def test_a_sink_with_reference_footprints_is_picklable(tmp_path):
    reference = create_feature_collection(shapely.box(500, 500, 510, 510).__geo_interface__)
    sink = vector_products.create_building_sink(tmp_path / "out.gpkg", "asprs", (), reference)
    assert pickle.loads(pickle.dumps(sink)).product.layers == sink.product.layers


@pytest.mark.parametrize(
    ("tool", "field", "power"),
    [("extract_buildings", "area", 2), ("extract_trees", "height", 1), ("extract_power_lines", "sag", 1)],
)
def test_a_cloud_in_feet_gives_the_same_objects_in_feet(tool, field, power, outputs, tmp_path):
    xyz, classes = generate_product_scene()
    xyz = (xyz + ORIGIN).round(2) / FOOT
    path = write_las(tmp_path / "feet.laz", xyz, crs="EPSG:2222", scales=(0.001,) * 3, classification=classes)
    output, name = getattr(api, tool)(path, tmp_path / "feet.gpkg")["output"], LAYERS[tool][0]
    (geometries, fields), (expected, expected_fields) = read_layer(output, name), read_layer(outputs[tool], name)
    assert pyogrio.read_info(output, name)["crs"] == "EPSG:2222"
    assert fields[field] * FOOT**power == pytest.approx(expected_fields[field], abs=0.02)
    coordinates = shapely.get_coordinates(geometries, include_z=True) * FOOT
    np.testing.assert_allclose(coordinates, shapely.get_coordinates(expected, include_z=True), rtol=0, atol=0.02)


def test_a_building_wider_than_a_window_is_one_footprint(tmp_path):
    truth = shapely.box(-300, -12, 300, 12) - shapely.box(-280, -4, 280, 4)
    xyz, classes = generate_ground((-310, -20, 310, 20), 3)
    add_building(xyz, classes, truth)
    api.extract_buildings(write_scene(tmp_path / "hall.laz", xyz, classes), tmp_path / "out.gpkg")
    (footprint,), _ = read_layer(tmp_path / "out.gpkg", "buildings")
    assert shapely.hausdorff_distance(to_local(footprint), truth) < 0.6
    assert shapely.get_num_coordinates(footprint) == 10


def test_comparison_finds_new_demolished_and_changed_buildings(tmp_path):
    xyz, classes = generate_ground((0, 0, 150, 40), 5)
    for x, name in ((15, "rectangle"), (45, "rectangle"), (75, "rectangle"), (105, "l-shape")):
        add_building(xyz, classes, place_footprint(name, x, 20))
    reference = [
        place_footprint("rectangle", 15.4, 20),
        shapely.box(67, 15, 75, 25),  # extended since
        shapely.box(95, 12, 115, 28),  # a corner is gone
        shapely.box(130, 15, 140, 25),  # demolished
        shapely.box(300, 15, 310, 25),  # outside the survey
    ]
    features = [shapely.transform(polygon, lambda xy: xy + ORIGIN[:2]).__geo_interface__ for polygon in reference]
    path, output = write_scene(tmp_path / "row.laz", xyz, classes), tmp_path / "out.gpkg"
    api.extract_buildings(path, output, reference=create_feature_collection(*features))
    footprints, fields = read_layer(output, "buildings")
    order = np.argsort(shapely.bounds(footprints)[:, 0])
    assert fields["status"][order].tolist() == ["unchanged", "new", "changed", "changed"]
    polygons, fields = read_layer(output, "changes")
    order = np.argsort(shapely.bounds(polygons)[:, 0])
    assert fields["status"][order].tolist() == ["new", "changed", "changed", "demolished"]
    assert fields["kind"][order].tolist() == ["added", "added", "removed", "removed"]
    assert fields["area"][order] == pytest.approx([160, 80, 80, 100], rel=0.1)


@pytest.mark.parametrize("kept_codes", [(), (2,)])
@pytest.mark.parametrize(
    ("tool", "text"), list(zip(LAYERS, ["Building .6.", "Vegetation .3, 4, 5.", "Wire .13, 14."], strict=True))
)
def test_an_unclassified_cloud_names_the_class_and_the_tool(tool, text, kept_codes, tmp_path):
    xyz, classes = generate_product_scene()
    path = write_scene(tmp_path / "in.laz", xyz, np.where(np.isin(classes, kept_codes), classes, 1))
    with pytest.raises(api.SemsegError, match=f"{text}.*Classify tile"):
        getattr(api, tool)(path, tmp_path / "out.gpkg")
    assert not (tmp_path / "out.gpkg").exists()


@pytest.mark.parametrize(("tool", "codes"), list(zip(LAYERS, [(6,), (5,), (14, 15)], strict=True)))
def test_a_classified_cloud_without_the_objects_gives_empty_layers(tool, codes, tmp_path):
    xyz, classes = generate_product_scene()
    is_kept, listener = ~np.isin(classes, codes), RecordingListener()
    path = write_scene(tmp_path / "in.laz", xyz[is_kept], classes[is_kept])
    getattr(api, tool)(path, tmp_path / "out.gpkg", listener=listener)
    assert "that layer is empty" in listener
    for name in LAYERS[tool]:
        info = pyogrio.read_info(tmp_path / "out.gpkg", name)
        assert (info["features"], info["crs"]) == (0, "EPSG:32631")


def test_unclassified_trees_among_classified_buildings_need_their_class_named(tmp_path):
    xyz, classes = generate_product_scene()
    path = write_scene(tmp_path / "in.laz", xyz, np.where(classes == 5, 1, classes))
    with pytest.raises(api.SemsegError, match="Vegetation"):
        api.extract_trees(path, tmp_path / "out.gpkg")
    assert api.extract_trees(path, tmp_path / "out.gpkg", classes="1")["trees_count"] == 3
    assert api.extract_trees(path, tmp_path / "out.gpkg", scheme="ahn")["trees_count"] == 3


def test_importing_pyogrio_skips_pandas_and_leaves_it_importable():
    script = (
        "import sys; from semseg_plugin.engine.io.ogr import import_pyogrio; import_pyogrio().raw.write\n"
        "assert 'pandas' not in sys.modules; import pandas"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_cloud_without_ground_is_refused(tmp_path):
    xyz, classes = generate_product_scene()
    with pytest.raises(api.SemsegError, match="Classify ground"):
        api.extract_buildings(
            write_scene(tmp_path / "in.laz", xyz, np.where(classes == 2, 1, classes)), tmp_path / "o.gpkg"
        )


def test_a_geopackage_with_other_layers_is_not_replaced(scene_path, tmp_path):
    path, geometries = tmp_path / "project.gpkg", shapely.to_wkb([shapely.Point(0, 0)])
    pyogrio.raw.write(str(path), geometries, [], [], layer="parcels", geometry_type="Point", crs="EPSG:32631")
    content = path.read_bytes()
    with pytest.raises(api.SemsegError, match=r"other layers.*parcels"):
        api.extract_trees(scene_path, path)
    assert path.read_bytes() == content


def test_a_span_longer_than_the_tracing_margin_is_one_conductor(tmp_path):
    wire, (ground, _) = generate_wire((-900, 3, 250), (900, 3, 250), 100, 1), generate_ground((-900, 0, 900, 6), 0.5)
    classes = np.repeat(np.uint8([14, 2]), [len(wire), len(ground)])
    path, listener = write_scene(tmp_path / "in.laz", np.concatenate([wire, ground]), classes), RecordingListener()
    api.extract_power_lines(path, tmp_path / "out.gpkg", listener=listener)
    fields = read_layer(tmp_path / "out.gpkg", "conductors")[1]
    assert fields["span_length"] == pytest.approx([1800], abs=6)
    assert fields["ground_clearance"] == pytest.approx([50], abs=0.2)
    assert "encroachments are not checked" in listener


def test_classify_tile_gives_the_layers_that_the_tools_extract_from_its_output(
    unclassified_path, forest_path, tmp_path
):
    cloud, paths = tmp_path / "classified.laz", {name: tmp_path / f"{name}.gpkg" for name in LAYERS}
    options = {name.removeprefix("extract_"): path for name, path in paths.items()}
    api.classify_tile(unclassified_path, cloud, model=forest_path, **options)
    for tool, names in LAYERS.items():
        getattr(api, tool)(cloud, tmp_path / "expected.gpkg")
        assert_same_layers(paths[tool], tmp_path / "expected.gpkg", names, allows_empty=tool == "extract_power_lines")
