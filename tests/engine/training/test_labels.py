"""Noise in the labels, and the scope of the scores."""

from pathlib import Path

import numpy as np
import pytest

from semseg_plugin import api
from semseg_plugin.core.class_schemes import ASPRS
from semseg_plugin.core.model_card import read_model_card
from semseg_plugin.core.progress import Progress
from semseg_plugin.core.source import PointCloudSource
from semseg_plugin.engine.pipeline.block_processor import BlockRequirements
from semseg_plugin.engine.terrain.filters import create_default_filter
from semseg_plugin.engine.training.targets import read_training_blocks
from tests.clouds import RecordingListener, generate_house_scene, read_classes, write_las

TRAINING_OPTIONS = {"forest": {"trees": 5, "samples": 3000}, "network": {"epochs": 1}}


def generate_noisy_scene():
    """Return points and classes, of which the first 150 are low noise and the next 150 high noise."""
    xyz, roof = generate_house_scene(2500)
    codes = np.where(roof, 6, 2)
    xyz[:300, 2] = np.repeat([-12, 40], 150) + np.random.default_rng(0).uniform(-5, 5, 300)
    codes[:300] = np.repeat([7, 18], 150)
    return xyz, codes


@pytest.mark.parametrize("method", TRAINING_OPTIONS)
def test_labelled_noise_is_learned_unless_ignored(method, tmp_path):
    (xyz, codes), model, log = generate_noisy_scene(), tmp_path / "model.safetensors", RecordingListener()
    labelled = write_las(tmp_path / "in.laz", xyz, classification=codes)
    getattr(api, f"train_{method}")(labelled, output=model, ignore="0,7", listener=log, **TRAINING_OPTIONS[method])
    assert [entry.code for entry in read_model_card(model).classes] == [2, 6, 18]
    assert "High noise: 150 points" in log and "Ignored: 150 points in classes 7" in log
    unclassified_path = write_las(tmp_path / "unclassified.laz", xyz[150:], classification=1)
    getattr(api, f"classify_{method}")(unclassified_path, tmp_path / "out.laz", model=model)
    assert (read_classes(tmp_path / "out.laz")[:150] == 18).mean() > 0.9


def test_terrain_excludes_learned_noise_and_blocks_exclude_withheld_points(tmp_path):
    xyz, codes = generate_noisy_scene()
    source = PointCloudSource(
        str(write_las(tmp_path / "in.laz", xyz, classification=codes, withheld=np.arange(2500) % 10 == 0))
    )
    blocks = [
        block
        for learned in ((2, 6), (2, 6, 7))
        for block, _ in read_training_blocks(
            source, BlockRequirements(create_default_filter()), ASPRS, np.isin(range(256), learned), Progress()
        )
    ]
    assert [np.bincount(block.points.classification, minlength=19)[[7, 18]].tolist() for block in blocks] == [
        [0, 0],
        [135, 0],
    ]
    assert [block.core_count for block in blocks] == [1980, 2115]
    np.testing.assert_array_equal(*(block.terrain.compute_heights(blocks[0].points) for block in blocks))


@pytest.mark.parametrize("method", TRAINING_OPTIONS)
def test_scores_on_sparse_labels_report_their_scope(method, tmp_path):
    (xyz, roof), model, log = generate_house_scene(2500), tmp_path / "model.safetensors", RecordingListener()
    codes = np.where(roof, 6, 2) * (np.abs(xyz[:, :2] - xyz[:, :2].mean(axis=0)) < 10).all(axis=1)
    labelled = write_las(tmp_path / "in.laz", xyz, classification=codes)
    report = tmp_path / "report.html"
    getattr(api, f"train_{method}")(labelled, output=model, report=report, listener=log, **TRAINING_OPTIONS[method])
    validation = read_model_card(model).validation
    count = validation["scored_points"]
    assert (validation["labelled_points"], validation["total_points"]) == (np.count_nonzero(codes), 2500)
    assert 0 < count == np.sum(validation["confusion"]) <= np.count_nonzero(codes)
    for text in (
        f"Scored on {count:,} labelled points",
        f"{count / 2500:.2%} of all 2,500",
        "do not hold for the whole",
    ):
        assert text in log and text in Path(report).read_text()


def test_score_scope_refers_to_validation_cloud(tmp_path):
    paths = [
        write_las(
            tmp_path / f"{count}.laz",
            generate_house_scene(count)[0],
            classification=2 + 4 * generate_house_scene(count)[1],
        )
        for count in (2500, 900)
    ]
    model, log = tmp_path / "model.safetensors", RecordingListener()
    api.train_forest(paths[0], validation=paths[1], output=model, listener=log, **TRAINING_OPTIONS["forest"])
    assert read_model_card(model).validation["total_points"] == 900 and "of the validation point cloud" in log
