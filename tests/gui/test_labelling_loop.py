"""From drawn polygons to a model, the areas to check, and a correction."""

import laspy
import numpy as np
from qgis import processing
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsFeature,
    QgsGeometry,
    QgsPointXY,
    QgsProcessing,
    QgsProcessingOutputLayerDefinition,
    QgsProject,
    QgsVectorLayer,
)

from semseg_plugin.gui.label_layer import add_label_layer
from tests.in_qgis import draw_squares, read_classes, run_algorithm


def test_label_train_review_and_correct_workflow(unclassified_path, labelled_path, tmp_path):
    project, cloud, expected = QgsProject.instance(), laspy.read(unclassified_path), read_classes(labelled_path)
    project.setCrs(QgsCoordinateReferenceSystem("EPSG:32632"))
    polygons = add_label_layer()
    for code in (2, 5, 6):
        draw_squares(polygons, cloud, expected, code, 8)
    assert polygons.isModified()  # the tool reads edits that are not saved yet

    labels = run_algorithm(
        "labelfrompolygons", INPUT=unclassified_path, POLYGONS=polygons, FIELD="class", OUTPUT=tmp_path / "labels.laz"
    )
    assert set(read_classes(labels["OUTPUT"])) == {0, 2, 5, 6}
    model = run_algorithm("trainforest", INPUT=[labels["OUTPUT"]], TREES=10, OUTPUT=tmp_path / "forest.safetensors")[
        "OUTPUT"
    ]
    first = run_algorithm(
        "classifyforest", INPUT=unclassified_path, MODEL=model, CONFIDENCE=True, OUTPUT=tmp_path / "first.laz"
    )["OUTPUT"]
    is_labelled = np.isin(expected, (2, 5, 6))
    assert np.mean(read_classes(first)[is_labelled] == expected[is_labelled]) > 0.85

    output = QgsProcessingOutputLayerDefinition(QgsProcessing.TEMPORARY_OUTPUT, project)
    processing.runAndLoadResults("semseg:wheretolook", {"INPUT": first, "COUNT": 3, "SIZE": 10, "OUTPUT": output})
    (areas,) = (layer for layer in project.mapLayers().values() if layer is not polygons)
    assert areas.crs() == project.crs() and areas.labeling().settings().fieldName == "rank"
    assert [feature["rank"] for feature in areas.getFeatures()] == [1, 2, 3]

    correction = {"PURPOSE": "correct", "CODE": 9, "CLASSES": "2,5,6", "OUTPUT": tmp_path / "corrected.laz"}
    changed = read_classes(
        run_algorithm("labelfrompolygons", INPUT=first, POLYGONS=areas, **correction)["OUTPUT"]
    ) != read_classes(first)
    boxes = [feature.geometry().boundingBox().buffered(0.01) for feature in areas.getFeatures()]
    assert changed.any() and all(any(box.contains(x, y) for box in boxes) for x, y, _ in cloud.xyz[changed])


def test_a_plane_grows_from_a_point_layer(unclassified_path, labelled_path, tmp_path):
    cloud, expected = laspy.read(unclassified_path), read_classes(labelled_path)
    roofs = cloud.xyz[expected == 6]
    flat_roof_xyz = roofs[abs(roofs[:, 2] - np.median(roofs[:, 2])) < 0.05]
    picks, feature = QgsVectorLayer("Point?crs=EPSG:32632", "picks", "memory"), QgsFeature()
    feature.setGeometry(QgsGeometry.fromPointXY(QgsPointXY(*np.median(flat_roof_xyz, axis=0)[:2])))
    picks.dataProvider().addFeature(feature)
    is_in_region = (
        read_classes(
            run_algorithm("growplane", INPUT=unclassified_path, PICKS=picks, CODE=64, OUTPUT=tmp_path / "out.laz")[
                "OUTPUT"
            ]
        )
        == 64
    )
    assert is_in_region.sum() > 50 and np.mean(expected[is_in_region] == 6) > 0.95
