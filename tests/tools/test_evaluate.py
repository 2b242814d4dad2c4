import csv
import json

import laspy
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from semseg_plugin import api
from tests.clouds import generate_house_scene, read_classes, write_las

XYZ, IS_ROOF = generate_house_scene(1500)
REFERENCE_CLASSES = np.where(IS_ROOF, 6, 2)


def read_rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


@settings(max_examples=10)
@given(st.integers(0, 1000))
def test_metrics_match_scikit_learn_in_any_point_order(tmp_path_factory, seed):
    directory, rng = tmp_path_factory.mktemp("scores"), np.random.default_rng(seed)
    reference = rng.choice([0, 1, 2, 3, 5, 6], len(XYZ))
    predicted = np.where(rng.random(len(XYZ)) < 0.6, np.maximum(reference, 1), rng.choice([1, 2, 4, 9], len(XYZ)))
    order = rng.permutation(len(XYZ))
    paths = (
        write_las(directory / "a.laz", XYZ[order], classification=predicted[order]),
        write_las(directory / "b.las", XYZ, classification=reference),
    )
    results = api.evaluate(*paths, merge="3,4=5", json=directory / "scores.json")
    reference, predicted = (
        np.where(np.isin(codes, (3, 4)), 5, codes)[reference > 0] for codes in (reference, predicted)
    )
    expected = {
        "overall_accuracy": metrics.accuracy_score(reference, predicted),
        "mean_iou": metrics.jaccard_score(reference, predicted, average="macro"),
        "mean_f1": metrics.f1_score(reference, predicted, average="macro"),
        "kappa": metrics.cohen_kappa_score(reference, predicted),
        "type_1_error": (predicted[reference == 2] != 2).mean(),
        "type_2_error": (predicted[reference != 2] == 2).mean(),
        "total_error": ((predicted == 2) != (reference == 2)).mean(),
    }
    saved = json.loads((directory / "scores.json").read_text())
    for actual in (results, saved):
        assert {name: actual[name] for name in expected} == pytest.approx(expected)
    assert saved["confusion"] == metrics.confusion_matrix(reference, predicted).tolist()
    by_class = [[row[name] for row in saved["per_class"]] for name in ("precision", "recall", "f1", "reference_points")]
    expected_by_class = metrics.precision_recall_fscore_support(reference, predicted, average=None, zero_division=0)
    np.testing.assert_allclose(by_class, expected_by_class)


def test_overlapping_scans_match_within_a_distance_in_both_directions(tmp_path):
    grid = np.indices((20, 20, 1)).reshape(3, -1).T + XYZ[0]
    first = write_las(
        tmp_path / "a.laz", np.vstack([np.add(grid[:300], [0.03, 0, 0]), grid[:50] - [0.02, 0, 0]]), classification=2
    )
    second = write_las(tmp_path / "b.laz", grid[20:], classification=np.where(np.arange(380) < 30, 6, 2))
    results = api.evaluate(first, second, json=tmp_path / "scores.json")
    assert (results["points"], results["unmatched_predicted"], results["unmatched_reference"]) == (310, 40, 100)
    assert results["overall_accuracy"] == pytest.approx(250 / 310)
    assert json.loads((tmp_path / "scores.json").read_text())["reverse"]["overall_accuracy"] == pytest.approx(250 / 280)
    with pytest.raises(api.SemsegError, match=r"within 0\.01 m"):
        api.evaluate(first, second, distance=0.01)


@pytest.mark.parametrize("name", ["out.laz", "out.copc.laz"])
def test_preserved_classes_are_not_scored_even_after_remapping(tmp_path, name):
    reference = write_las(tmp_path / "in.laz", XYZ, classification=REFERENCE_CLASSES)
    api.classify_ground(reference, tmp_path / name, change="assignable")
    assert api.evaluate(tmp_path / name, reference, json=tmp_path / "a.json")["points"] == (~IS_ROOF).sum()
    (step,) = json.loads((tmp_path / "a.json").read_text())["steps"]
    assert step["tool"] == "classify-ground" and step["seconds"] >= 0 and "threads" in step["hardware"]
    api.remap_classes(tmp_path / name, tmp_path / "remapped.laz", table="6=8")
    assert api.evaluate(tmp_path / "remapped.laz", reference, merge="6=8")["points"] == (~IS_ROOF).sum()


def test_terrain_rmse(tmp_path):
    flat_xyz = XYZ * [1, 1, 0]
    xyz = np.vstack([flat_xyz, np.add(flat_xyz, [0, 0, 0.4])])
    codes = np.repeat([2, 1], len(XYZ))
    paths = (
        write_las(tmp_path / "a.laz", xyz, classification=codes),
        write_las(tmp_path / "b.laz", xyz, classification=codes[::-1]),
    )
    assert api.evaluate(*paths)["terrain_rmse"] == pytest.approx(0.4, abs=0.005)


def test_tables_error_cloud_and_ranking_with_escaped_names(tmp_path):
    is_misclassified = np.arange(len(XYZ)) % 10 == 0
    reference = write_las(tmp_path / "reference.laz", XYZ, classification=REFERENCE_CLASSES)
    worse = write_las(
        tmp_path / "<img src=x>.laz", XYZ, classification=np.where(is_misclassified, 5, REFERENCE_CLASSES)
    )
    better = write_las(tmp_path / "=1+1.laz", XYZ, classification=REFERENCE_CLASSES)
    tables = {name: tmp_path / f"{name}.csv" for name in ("class_table", "confusion_table", "ranking")}
    api.evaluate(
        worse, reference, others=[better], errors=tmp_path / "errors.laz", report=tmp_path / "r.html", **tables
    )
    assert [(row["rank"], row["name"]) for row in read_rows(tables["ranking"])] == [
        ("1", "'=1+1.laz"),
        ("2", worse.name),
    ]
    assert [row["code"] for row in read_rows(tables["class_table"])] == ["2", "5", "6"]
    assert int(read_rows(tables["confusion_table"])[0]["predicted_5"]) == (is_misclassified & ~IS_ROOF).sum()
    errors = laspy.read(tmp_path / "errors.laz")
    assert (errors.user_data == REFERENCE_CLASSES[is_misclassified]).all() and set(
        read_classes(tmp_path / "errors.laz")
    ) == {5}
    page = (tmp_path / "r.html").read_text()
    assert page.count("data:image/png") == page.count("<img") == 3 and "http" not in page


@pytest.mark.parametrize("code", [0, 1])
def test_an_unlabelled_reference_is_refused_and_nothing_is_written(tmp_path, code):
    paths = (
        write_las(tmp_path / "a.laz", XYZ, classification=REFERENCE_CLASSES),
        write_las(tmp_path / "b.laz", XYZ, classification=code),
    )
    with pytest.raises(api.SemsegError, match="unlabelled"):
        api.evaluate(*paths, errors=tmp_path / "errors.laz", report=tmp_path / "report.html")
    assert len(list(tmp_path.iterdir())) == 2
