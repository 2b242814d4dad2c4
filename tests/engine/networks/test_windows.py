import numpy as np
import torch

from semseg_plugin.engine.networks.layers import Dense
from semseg_plugin.engine.networks.point_table import RADIOMETRY
from semseg_plugin.engine.networks.samples import sample_window_rows
from semseg_plugin.engine.networks.windows import PointWindow, split_into_windows


def make_random_table(count):
    table = np.zeros((count, RADIOMETRY), np.float32)
    table[:, :3] = np.random.default_rng(0).integers(-20 * 1024, 20 * 1024, (count, 3)) / 1024
    return table


def test_each_query_point_is_in_one_window_with_its_context():
    table = make_random_table(3000)
    query_mask = table[:, 0] > 3
    count, windows = split_into_windows(table, query_mask, 8, 10)
    windows = list(windows)
    assert count == len(windows) == 3 * 6
    assert sorted(np.concatenate([item.rows[: item.query_count] for item in windows])) == list(
        np.flatnonzero(query_mask)
    )
    for window in windows:
        centre = table[window.rows[0], :2] - window.table[0, :2]
        assert (centre % 8 == 4).all()
        assert sorted(window.rows) == list(np.flatnonzero(np.abs(table[:, :2] - centre).max(axis=1) < 14))


def test_sample_and_its_prefix_are_uniform():
    table = make_random_table(20_000)
    selected_rows = sample_window_rows(PointWindow(table, np.arange(len(table)), 0), 4096)
    assert len(set(selected_rows)) == 4096
    for rows in (selected_rows, selected_rows[:1024]):
        quadrant_fractions = np.bincount(2 * (table[rows, 0] > 0) + (table[rows, 1] > 0)) / len(rows)
        assert np.abs(quadrant_fractions - 0.25).max() < 0.04


def test_small_window_is_repeated_to_sample_size():
    assert np.bincount(sample_window_rows(PointWindow(make_random_table(5), np.arange(5), 0), 20)).tolist() == [4] * 5


def test_fused_dense_layer_matches_unfused():
    layer, features = Dense(3, 4, leak=0.2), torch.randn(50, 3) * 3 + 1
    layer(features)
    layer.eval()
    expected = torch.nn.functional.leaky_relu(layer.norm(layer.linear(features)), 0.2)
    torch.testing.assert_close(layer(features), expected)
