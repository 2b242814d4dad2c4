"""Outputs load, are styled by class, and show this run's classes."""

import re
from pathlib import Path

import laspy
import pytest
from qgis.core import QgsPointCloudLayer, QgsProcessing, QgsProject

from semseg_plugin.core.class_schemes import ASPRS
from tests.in_qgis import get_legend, read_classes, render_colours, run_algorithm, run_and_load, wait_for_index

UNCLASSIFIED, GROUND, BUILDING = (ASPRS.get_class(code).colour for code in (1, 2, 6))


@pytest.mark.parametrize("name", ["out.laz", "out.las", "out.copc.laz"])
def test_an_output_loads_with_its_legend(unclassified_path, tmp_path, name):
    layer = run_and_load("classifyground", tmp_path / name, INPUT=unclassified_path)
    assert layer.source() == str(tmp_path / name)
    assert layer.dataProvider().hasValidIndex()  # at once: QGIS has nothing left to index
    assert get_legend(layer) == {1: "Unclassified", 2: "Ground"}
    assert render_colours(layer) == {UNCLASSIFIED, GROUND}


@pytest.mark.parametrize("name", ["out.laz", "out.copc.laz", "out.vpc"])
@pytest.mark.parametrize("is_still_loaded", [True, False])
def test_a_second_run_to_the_same_path_shows_the_new_classes(
    unclassified_path, forest_path, tmp_path, name, is_still_loaded
):
    assert BUILDING not in render_colours(run_and_load("classifyground", tmp_path / name, INPUT=unclassified_path))
    if not is_still_loaded:
        QgsProject.instance().clear()
    layer = run_and_load("classifyforest", tmp_path / name, INPUT=unclassified_path, MODEL=forest_path)
    assert BUILDING in render_colours(layer)
    assert 6 in layer.statistics().classesOf("Classification")


def test_loaded_layer_is_refreshed_when_output_is_not_loaded(unclassified_path, forest_path, tmp_path):
    layer = run_and_load("classifyground", tmp_path / "out.laz", INPUT=unclassified_path)
    run_algorithm("classifyforest", INPUT=unclassified_path, MODEL=forest_path, OUTPUT=tmp_path / "out.laz")
    assert BUILDING in render_colours(wait_for_index(layer))


@pytest.mark.parametrize("is_a_second_run", [True, False])
def test_user_copc_with_index_name_is_kept_and_not_displayed(unclassified_path, tmp_path, is_a_second_run):
    if is_a_second_run:
        run_algorithm("classifyground", INPUT=unclassified_path, OUTPUT=tmp_path / "out.laz")
    user_copc_path = Path(run_algorithm("createsample", SIZE=90, DENSITY=2, OUTPUT=tmp_path / "out.copc.laz")["OUTPUT"])
    expected_bytes = user_copc_path.read_bytes()
    layer = run_and_load("classifyground", tmp_path / "out.laz", INPUT=unclassified_path)
    assert render_colours(layer) == {UNCLASSIFIED, GROUND}
    assert user_copc_path.read_bytes() == expected_bytes


def test_an_index_that_is_the_input_is_kept(unclassified_path, tmp_path):
    run_and_load("classifyground", tmp_path / "out.laz", INPUT=unclassified_path)
    run_algorithm("classifyground", INPUT=tmp_path / "out.copc.laz", OUTPUT=tmp_path / "out.laz")
    assert (tmp_path / "out.copc.laz").exists()


def test_output_with_extra_bytes_loads_and_is_lossless(extra_bytes_path, tmp_path):
    for _ in range(2):
        layer = run_and_load("classifyground", tmp_path / "out.laz", INPUT=extra_bytes_path)
    assert layer.name() == "Classified point cloud"
    assert layer.attributes().indexOf("Amplitude") >= 0
    assert render_colours(layer) == {UNCLASSIFIED, GROUND}
    assert len(list(tmp_path.rglob("*.copc.laz"))) == 1
    second_output = run_algorithm("classifyground", INPUT=layer, OUTPUT=tmp_path / "again.laz")["OUTPUT"]
    assert (laspy.read(second_output).xyz == laspy.read(extra_bytes_path).xyz).all()


def test_a_temporary_output_with_extra_bytes_opens(extra_bytes_path):
    path = run_algorithm("classifyground", INPUT=extra_bytes_path, OUTPUT=QgsProcessing.TEMPORARY_OUTPUT)["OUTPUT"]
    assert wait_for_index(QgsPointCloudLayer(path, "", "copc" if path.endswith(".copc.laz") else "pdal")).isValid()


def test_a_vpc_of_plain_tiles_draws_its_points(unclassified_path, tmp_path):
    assert render_colours(run_and_load("classifyground", tmp_path / "out.vpc", INPUT=unclassified_path)) == {
        UNCLASSIFIED,
        GROUND,
    }


def test_a_saved_project_shows_the_latest_run(unclassified_path, forest_path, tmp_path):
    for _ in range(2):
        run_and_load("classifyground", tmp_path / "out.laz", INPUT=unclassified_path)
    project = QgsProject.instance()
    assert project.write(str(tmp_path / "project.qgs"))
    project.clear()
    run_algorithm("classifyforest", INPUT=unclassified_path, MODEL=forest_path, OUTPUT=tmp_path / "out.laz")
    (source,) = re.findall("<datasource>(.+)</datasource>", (tmp_path / "project.qgs").read_text())
    assert 6 in read_classes(tmp_path / source)
