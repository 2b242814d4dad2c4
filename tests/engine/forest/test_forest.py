import laspy
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier

from semseg_plugin import api
from semseg_plugin.core.model_card import read_model_card
from semseg_plugin.engine.forest.smoothing import find_smoothing_support, smooth_probabilities
from semseg_plugin.engine.forest.tree_fitting import BinnedMatrix
from semseg_plugin.engine.forest.trees import TreeEnsemble
from semseg_plugin.engine.processors.forest import load_forest_model
from semseg_plugin.engine.training.forest_sampling import compute_sampling_rates
from tests.clouds import RecordingListener, generate_house_scene, read_classes, write_las

SMALL_FOREST_OPTIONS = {"trees": 5, "samples": 3000}


def traverse_tree(tree, row):
    node = tree.roots[0]
    while node >= 0:
        node = tree.children[node, int(row[tree.features[node]] > tree.thresholds[node])]
    return tree.leaves[~node] / 255


@given(st.integers(0, 1000))
def test_compiled_traversal_matches_a_loop_over_rows_and_trees(seed):
    rng = np.random.default_rng(seed)
    matrix, reference = rng.random((300, 5), np.float32), rng.integers(0, 3, 300)
    matrix[rng.random(matrix.shape) < 0.05] = np.nan
    binned = BinnedMatrix.from_matrix(matrix)
    trees = [binned.fit_tree(np.arange(200), reference, 3, depth, 1, seed)[0] for depth in (3, 0, 1, 30)]
    ensemble = TreeEnsemble.concatenate(trees)
    ensemble.validate(5, 3)
    expected = np.mean([[traverse_tree(tree, row) for row in matrix] for tree in trees], axis=0)
    np.testing.assert_allclose(ensemble.predict_probabilities(matrix), expected, atol=1e-6)
    assert (trees[-1].predict_probabilities(matrix[:200]).argmax(axis=1) == reference[:200]).all()


@pytest.mark.parametrize(
    ("votes", "weights", "expected"),
    [
        ("0000" + "1" * 12, (1, 1), [1, 0]),  # unanimous after four trees
        ("0001" + "0000" + "1" * 8, (1, 1), [7 / 8, 1 / 8]),  # a lead of 0.75 is enough after eight
        ("0001" + "0000" + "1" * 8, (1, 4), [7 / 16, 4 * 9 / 16]),  # but not if the other class has more weight
    ],
)
def test_voting_stops_once_the_lead_exceeds_its_sampling_error(votes, weights, expected):
    roots, nodes = np.array([~int(vote) for vote in votes], np.int32), np.empty((0, 2), np.int32)
    trees = TreeEnsemble(roots, np.empty(0, np.uint16), np.empty(0, np.float32), nodes, 255 * np.eye(2, dtype=np.uint8))
    actual = trees.predict_probabilities(np.zeros((1, 1), np.float32), 2, np.float32(weights))
    np.testing.assert_allclose(actual, [expected])


@given(st.integers(0, 1000), st.integers(1, 3), st.integers(1, 9))
def test_tree_on_one_feature_matches_scikit_learn(seed, depth, min_leaf_size):
    rng = np.random.default_rng(seed)
    matrix = rng.integers(0, 200, (2000, 1)).astype(np.float32)
    reference = (matrix[:, 0] // 23 + rng.integers(0, 2, 2000)).astype(int) % 3
    tree, _ = BinnedMatrix.from_matrix(matrix).fit_tree(np.arange(2000), reference, 3, depth, min_leaf_size, seed)
    estimator = DecisionTreeClassifier(max_depth=depth, min_samples_leaf=min_leaf_size).fit(matrix, reference)
    np.testing.assert_allclose(tree.predict_probabilities(matrix), estimator.predict_proba(matrix), atol=1 / 255)


def test_smoothing_removes_outlier_and_preserves_height_edge():
    probabilities, heights = np.float32([[1, 0], [1, 0], [0, 1], [1, 0], [0, 1]]), np.float32([0, 0, 0, 0, 3])
    smoothed = smooth_probabilities(probabilities, heights, np.tile(np.arange(5, dtype=np.int32), (5, 1)), 0.5, True, 1)
    assert smoothed.argmax(axis=1).tolist() == [0, 0, 0, 0, 1]


@given(st.integers(0, 1000), st.integers(0, 60), st.integers(0, 3))
def test_smoothing_support_grows_by_one_hop_per_iteration(seed, core_count, iterations):
    neighbours = np.random.default_rng(seed).integers(-1, 60, (60, 2), np.int32)
    expected = np.arange(core_count)
    for _ in range(iterations):
        expected = np.setdiff1d(np.union1d(expected, neighbours[expected]), -1)
    assert find_smoothing_support(neighbours, core_count, iterations).tolist() == expected.tolist()


def test_sampling_rates_balance_classes():
    counts = np.array([1_000_000, 5000, 20])
    assert counts * compute_sampling_rates(counts, 3000) == pytest.approx([1000, 1000, 20])


def test_forest_generalises_to_another_scene(forest_path, tmp_path):
    api.create_sample(tmp_path / "other.laz", size=120, density=4, seed=1)
    api.classify_forest(tmp_path / "other.laz", tmp_path / "out.laz", model=forest_path, change="all")
    assert api.evaluate(tmp_path / "out.laz", tmp_path / "other.laz", merge="3,4=5")["overall_accuracy"] > 0.85


def test_card_and_log_describe_training(sample_path, tmp_path):
    path, log = tmp_path / "model.safetensors", RecordingListener()
    settings = {
        "merge": "3-5=64",
        "ignore": "0,1,7,9,14,15,17,18",
        "names": "64=<b>Plants</b>",
        "report": tmp_path / "r.html",
    }
    api.train_forest(
        [sample_path, sample_path],
        output=path,
        validation=sample_path,
        listener=log,
        **settings,
        **SMALL_FOREST_OPTIONS,
    )
    card = read_model_card(path)
    assert [(entry.code, entry.name) for entry in card.classes] == [
        (2, "Ground"),
        (6, "Building"),
        (64, "<b>Plants</b>"),
    ]
    assert f"Ground: {2 * (read_classes(sample_path) == 2).sum():,} points" in log
    assert card.validation["separate_cloud"] and card.validation["mean_iou"] > 0.85 and card.terrain["name"] == "auto"
    assert sum(card.settings["importances"].values()) == pytest.approx(1, abs=0.01)
    html = (tmp_path / "r.html").read_text()
    assert "&lt;b&gt;Plants" in html and "<b>" not in html


def test_paper_preset_has_144_features_and_50_trees(tmp_path):
    xyz, roof = generate_house_scene()
    source = write_las(tmp_path / "in.laz", xyz, classification=np.where(roof, 6, 2))
    api.train_forest(source, output=tmp_path / "model.safetensors", preset="paper", samples=1000)
    forest = load_forest_model(tmp_path / "model.safetensors")
    assert (len(forest.feature_config.names), len(forest.trees.roots), forest.card.terrain) == (144, 50, None)
    api.classify_forest(source, tmp_path / "out.laz", model=tmp_path / "model.safetensors", change="all")
    assert (read_classes(tmp_path / "out.laz") == read_classes(source)).mean() > 0.99


def test_grid_search_selects_best_candidate_deterministically(sample_path, tmp_path):
    for name in "ab":
        api.train_forest(
            sample_path,
            output=tmp_path / f"{name}.safetensors",
            grid_search=True,
            listener=(log := RecordingListener()),
            **SMALL_FOREST_OPTIONS,
        )
    assert (tmp_path / "a.safetensors").read_bytes() == (tmp_path / "b.safetensors").read_bytes()
    scores = {line.split(":")[0]: float(line.split()[-1][:-2]) for line in log.lines if line.startswith("Depth")}
    selected = "Depth {depth}, leaves of {leaf}".format(**read_model_card(tmp_path / "a.safetensors").settings)
    assert len(scores) == 6 and scores[selected] == max(scores.values())


def test_unlabelled_cloud_is_rejected(unclassified_path, tmp_path):
    with pytest.raises(api.SemsegError, match="unlabelled"):
        api.train_forest(unclassified_path, output=tmp_path / "model.safetensors")
    assert not list(tmp_path.iterdir())


def test_unlabelled_ground_under_trees_is_learned(sample_path, unclassified_path, tmp_path):
    cloud = laspy.read(sample_path)
    reference, cells = np.array(cloud.classification), (cloud.xyz - cloud.header.mins)[:, :2].astype(int) @ (1000, 1)
    is_covered = (reference == 2) & np.isin(cells, cells[reference == 5])
    cloud.classification[is_covered | ~np.isin(reference, (2, 5, 6))] = 0
    cloud.write(tmp_path / "labels.laz")
    api.train_forest(tmp_path / "labels.laz", output=tmp_path / "m.safetensors", trees=10, samples=20_000)
    api.classify_forest(unclassified_path, tmp_path / "out.laz", model=tmp_path / "m.safetensors")
    assert (np.array(laspy.read(tmp_path / "out.laz").classification)[is_covered] == 2).mean() > 0.98
