"""The declared tools, as Processing algorithms."""

import json
import os
import re
from pathlib import Path

import laspy
import numpy as np
import pytest
from qgis.core import (
    Qgis,
    QgsApplication,
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsFeature,
    QgsGeometry,
    QgsPointCloudLayer,
    QgsProcessing,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProject,
    QgsRectangle,
    QgsVectorLayer,
)

import semseg_plugin
from semseg_plugin.runtime.resources import get_icon_path
from semseg_plugin.tools import TOOLS
from tests.in_qgis import (
    RecordingFeedback,
    create_algorithm,
    load_layer,
    read_classes,
    run_algorithm,
    run_qgis_process,
    wait_for_index,
)


def test_the_plugin_under_test_comes_from_the_zip():
    assert Path(semseg_plugin.__file__).is_relative_to(QgsApplication.qgisSettingsDirPath())


@pytest.mark.parametrize("tool", TOOLS, ids=lambda tool: tool.name)
def test_each_tool_is_a_complete_algorithm(tool):
    algorithm = create_algorithm(tool.name)
    definitions = algorithm.parameterDefinitions()
    assert [definition.name() for definition in definitions] == [
        parameter.name.upper() for parameter in tool.parameters
    ]
    assert all(algorithm.outputDefinition(metric.name.upper()) for metric in tool.metrics)
    assert algorithm.tags() and algorithm.shortHelpString() and algorithm.svgIconPath() != get_icon_path()
    assert algorithm.flags() & Qgis.ProcessingAlgorithmFlag.SupportsBatch
    inputs = [definition for definition in definitions if not definition.isDestination()]
    assert (
        len([definition for definition in inputs if not definition.flags() & Qgis.ProcessingParameterFlag.Advanced])
        <= 7
    )


def test_train_classify_and_evaluate(unclassified_path, labelled_path, tmp_path):
    feedback = RecordingFeedback()
    ground = run_algorithm("classifyground", feedback, INPUT=unclassified_path, OUTPUT=tmp_path / "ground.laz")
    assert feedback.steps == sorted(feedback.steps) and len(feedback.steps) > 3 and feedback.steps[-1] == 100
    trained = run_algorithm("trainforest", INPUT=[str(labelled_path)], TREES=5, OUTPUT=QgsProcessing.TEMPORARY_OUTPUT)
    assert Path(trained["OUTPUT"]).stem == f"{labelled_path.stem}-forest"
    result = run_algorithm(
        "classifyforest", INPUT=ground["OUTPUT"], MODEL=trained["OUTPUT"], OUTPUT=tmp_path / "result.laz"
    )
    temporary = QgsProcessing.TEMPORARY_OUTPUT
    scores = run_algorithm(
        "evaluate", INPUT=result["OUTPUT"], REFERENCE=labelled_path, REPORT=temporary, CLASS_TABLE=temporary
    )
    assert scores["OVERALL_ACCURACY"] == pytest.approx(
        np.mean(read_classes(result["OUTPUT"]) == read_classes(labelled_path))
    )
    assert scores["OVERALL_ACCURACY"] > 0.9
    assert "Confusion matrix" in Path(scores["REPORT"]).read_text()
    assert QgsVectorLayer(scores["CLASS_TABLE"]).featureCount() == len(set(read_classes(labelled_path)))


def test_the_history_is_written_without_opening_the_inputs(unclassified_path, labelled_path):
    context, layer = QgsProcessingContext(), load_layer(labelled_path)
    context.setProject(QgsProject.instance())
    evaluate, parameter_values = (
        create_algorithm("evaluate"),
        {"INPUT": layer.id(), "REFERENCE": str(unclassified_path), "OTHERS": [str(unclassified_path), layer]},
    )
    assert evaluate.asMap(parameter_values, context)["inputs"]["OTHERS"] == [str(unclassified_path), str(labelled_path)]
    assert f"'INPUT':'{labelled_path}','REFERENCE':'{unclassified_path}'" in evaluate.asPythonCommand(
        parameter_values, context
    )
    assert (
        f"--OTHERS={unclassified_path} --OTHERS={labelled_path}"
        in evaluate.asQgisProcessCommand(parameter_values, context)[0]
    )
    assert not context.temporaryLayerStore().count()


def test_the_street_model_is_given_by_name(unclassified_path, tmp_path):
    run_algorithm("classifytile", INPUT=str(unclassified_path), MODEL="street", OUTPUT=tmp_path / "out.laz")
    assert b"street-network.safetensors" in (tmp_path / "out.laz").read_bytes()


def test_an_input_may_name_its_provider(unclassified_path, tmp_path):
    assert run_algorithm(
        "classifyground", INPUT=f"pdal://{unclassified_path}", METHOD="smrf", OUTPUT=tmp_path / "out.laz"
    )["CHANGED"]


def test_only_reports_are_created_by_default():
    evaluate = create_algorithm("evaluate")
    created = [
        definition.name() for definition in evaluate.destinationParameterDefinitions() if definition.createByDefault()
    ]
    assert created == ["REPORT"]


def test_a_choice_is_given_by_name_or_by_index(labelled_path, tmp_path):
    changed = [
        run_algorithm("classifyground", INPUT=labelled_path, METHOD="smrf", CHANGE=change, OUTPUT=tmp_path / "out.laz")[
            "CHANGED"
        ]
        for change in ("all", 2, "assignable")
    ]
    assert changed[0] == changed[1] > changed[2]


@pytest.mark.parametrize(
    ("values", "message"),
    [({"METHOD": "magic"}, "must be one of"), ({"CELL": -1}, "must be between"), ({"INPUT": None}, "is missing")],
)
def test_invalid_value_is_rejected_before_the_run(values, message):
    parameter_values = {"INPUT": "a.laz", "OUTPUT": "b.laz", **values}
    accepted, cause = create_algorithm("classifyground").checkParameterValues(parameter_values, QgsProcessingContext())
    assert not accepted and message in cause


@pytest.mark.parametrize(
    ("name", "accepted"),
    [("a.laz", 1), ("a.las", 1), ("a.copc.laz", 1), ("a.vpc", 1), ("tile.v2.LAZ", 1), ("a.e57", 0), ("a.laz.e57", 0)],
)
def test_named_outputs_pass_the_check_of_the_dialog(name, accepted):
    ground = create_algorithm("classifyground")
    assert ground.parameterDefinition("OUTPUT").isSupportedOutputValue(name, QgsProcessingContext())[0] == accepted


def test_the_dialog_offers_only_the_raster_formats_of_the_engine():
    algorithm = create_algorithm("createrasters")
    definition = algorithm.parameterDefinition("DTM")
    assert re.findall(r"\*\.(\w+)", definition.createFileFilter()) == ["tif", "tiff"]
    checks = [definition.isSupportedOutputValue(name, QgsProcessingContext())[0] for name in ("a.v2.tif", "a.asc")]
    assert checks == [True, False]
    formats = algorithm.provider().supportedOutputRasterLayerFormatAndExtensions()
    assert formats == [("GTiff", "tif"), ("GTiff", "tiff")]


def test_the_input_is_not_indexed(unclassified_path, tmp_path):
    run_algorithm("classifyground", INPUT=unclassified_path, OUTPUT=tmp_path / "out.laz")
    assert not QgsApplication.taskManager().countActiveTasks()
    assert sorted(os.listdir(tmp_path)) == ["out.laz", "raw.laz"]


def test_an_input_that_qgis_cannot_open_is_accepted(extra_bytes_path, tmp_path):
    result = run_algorithm("classifyground", INPUT=extra_bytes_path, OUTPUT=tmp_path / "out.laz")
    assert list(laspy.read(result["OUTPUT"]).point_format.extra_dimension_names) == ["Amplitude"]


def test_directory_vpc_layer_and_multiple_layers_are_inputs(unclassified_path, tmp_path):
    cloud = laspy.read(unclassified_path)
    (tmp_path / "tiles").mkdir()
    is_west = cloud.x < np.median(cloud.x)
    cloud[is_west].write(tmp_path / "tiles" / "west.laz")
    cloud[~is_west].write(tmp_path / "tiles" / "east.laz")
    survey = run_algorithm("classifyground", INPUT=tmp_path / "tiles", OUTPUT=tmp_path / "survey.vpc")["OUTPUT"]
    merged = run_algorithm(
        "classifyground", INPUT=QgsPointCloudLayer(survey, "survey", "vpc"), OUTPUT=tmp_path / "all.laz"
    )
    assert merged["POINTS"] == len(cloud)
    west, east = (load_layer(tmp_path / "tiles" / name) for name in ("west.laz", "east.laz"))
    several = run_algorithm("classifyground", INPUT=west, MORE=[east], OUTPUT=tmp_path / "several.laz")
    assert several["POINTS"] == len(cloud) and several["CHANGED"] > 0
    # QGIS has now written an index next to each tile, which must not count as an additional tile.
    assert run_algorithm("classifyground", INPUT=tmp_path / "tiles", OUTPUT=tmp_path / "again.laz")["POINTS"] == len(
        cloud
    )


def test_a_filter_on_the_layer_is_never_ignored(unclassified_path, tmp_path):
    layer = wait_for_index(
        QgsProject.instance().addMapLayer(QgsPointCloudLayer(str(unclassified_path), "tile", "pdal"))
    )
    assert layer.setSubsetString("Z > 10")
    feedback = RecordingFeedback()
    with pytest.raises(QgsProcessingException):
        run_algorithm("classifyground", feedback, INPUT=layer.id(), OUTPUT=tmp_path / "out.laz")
    assert "has the filter Z > 10" in feedback.textLog()
    assert not (tmp_path / "out.laz").exists()


def test_layer_crs_applies_to_file_without_crs(unclassified_path, tmp_path):
    cloud = laspy.read(unclassified_path)
    cloud.header.vlrs.clear()
    cloud.write(unclassified_path)
    layer, feedback = wait_for_index(QgsPointCloudLayer(str(unclassified_path), "tile", "pdal")), RecordingFeedback()
    run_algorithm("classifyground", feedback, INPUT=layer, OUTPUT=tmp_path / "metres.laz")
    assert "metres" in feedback.textLog()
    layer.setCrs(QgsCoordinateReferenceSystem("EPSG:2263"))
    run_algorithm("classifyground", INPUT=layer, OUTPUT=tmp_path / "feet.laz")
    assert (read_classes(tmp_path / "metres.laz") != read_classes(tmp_path / "feet.laz")).any()


def test_polygons_and_an_extent_may_be_in_another_crs(unclassified_path, tmp_path):
    cloud = laspy.read(unclassified_path)
    (west, south, _), (east, north, _) = cloud.header.mins, cloud.header.maxs
    middle = (west + east) / 2
    # It has no EPSG code, which GeoJSON written by GDAL would lose.
    custom_crs = QgsCoordinateReferenceSystem.fromProj("+proj=tmerc +lon_0=9 +lat_0=47 +k=0.9996 +datum=WGS84")
    transform = QgsCoordinateTransform(QgsCoordinateReferenceSystem("EPSG:32632"), custom_crs, QgsProject.instance())
    half = transform.transformBoundingBox(QgsRectangle(west - 1, south - 1, middle, north + 1))
    polygons, feature = QgsVectorLayer("Polygon", "area", "memory"), QgsFeature()
    polygons.setCrs(custom_crs)
    feature.setGeometry(QgsGeometry.fromRect(half))
    polygons.dataProvider().addFeature(feature)
    polygons.updateExtents()
    is_ground = (
        read_classes(
            run_algorithm("classifyground", INPUT=unclassified_path, AREA=polygons, OUTPUT=tmp_path / "area.laz")[
                "OUTPUT"
            ]
        )
        == 2
    )
    assert is_ground.any() and cloud.x[is_ground].max() == pytest.approx(middle, abs=0.1)
    cropped = laspy.read(
        run_algorithm("classifyground", INPUT=unclassified_path, EXTENT=polygons, OUTPUT=tmp_path / "cut.laz")["OUTPUT"]
    )
    assert cropped.x.max() == pytest.approx(middle, abs=0.1)


def test_import_accepts_crs_object_and_export_loads_as_table(tmp_path):
    (tmp_path / "points.csv").write_text("x,y,z,class\n650000,6860000,30,2\n650001,6860002,35,6\n")
    crs = QgsCoordinateReferenceSystem("EPSG:2154")
    cloud = run_algorithm("importcloud", INPUT=tmp_path / "points.csv", CRS=crs, OUTPUT=tmp_path / "points.laz")[
        "OUTPUT"
    ]
    assert load_layer(cloud).crs() == crs
    table = run_algorithm("exportcloud", INPUT=cloud, OUTPUT=QgsProcessing.TEMPORARY_OUTPUT)["OUTPUT"]
    assert QgsVectorLayer(table).featureCount() == 2


def test_qgis_process(unclassified_path, labelled_path, forest_path, tmp_path):
    output = tmp_path / "résultat 点云.laz"
    values = [
        f"INPUT={unclassified_path}",
        f"MODEL={forest_path}",
        "CHANGE=all",
        "KEEP_GROUND=false",
        f"OUTPUT={output}",
    ]
    process = run_qgis_process("run", "semseg:classifyforest", "--json", "--", *values)
    assert process.returncode == 0, process.stderr
    assert json.loads(process.stdout)["results"]["OUTPUT"] == str(output)
    assert np.mean(read_classes(output) == read_classes(labelled_path)) > 0.9


def test_qgis_process_fails_with_one_message(tmp_path):
    values = [f"INPUT={tmp_path}/absent.laz", f"OUTPUT={tmp_path}/out.laz"]
    process = run_qgis_process("run", "semseg:classifyground", "--", *values)
    assert process.returncode != 0
    assert "absent.laz" in process.stderr and "Traceback" not in process.stderr
