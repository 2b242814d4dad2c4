"""Point operations, tested against numpy with both the CPU kernels and the torch backend for accelerators."""

import numpy as np
import pytest
import torch

from semseg_plugin.engine.networks import point_operations as operations


@pytest.fixture(autouse=True, params=["kernels", "torch"])
def backend(request, monkeypatch):
    if request.param == "torch":
        monkeypatch.setattr(operations, "_has_kernels", lambda points: False)
        monkeypatch.setattr(operations, "_MAX_PAIRS_PER_CHUNK", 10_000)


@pytest.fixture(params=[(30, 20, 5), (40, 0, 0), (0, 0, 9)], ids=["box", "line", "pole"])
def points(request):
    return torch.from_numpy((np.random.default_rng(0).random((2, 300, 3)) * request.param).astype(np.float32))


def compute_distances(queries, points):
    return np.linalg.norm(queries.numpy()[:, :, None] - points.numpy()[:, None], axis=3)


def make_points_on_x_axis(*positions):
    return torch.tensor([[[x, 0.0, 0.0] for x in positions]])


def test_farthest_point_sampling_maximises_minimum_distance(points):
    farthest = operations.sample_farthest_points(points, 40)
    assert torch.equal(farthest[:, 0], points[:, 0])
    for to_all, to_selected in zip(
        compute_distances(farthest, points), compute_distances(farthest, farthest), strict=True
    ):
        for rank in range(1, 40):
            assert to_selected[rank, :rank].min() == pytest.approx(to_all[:rank].min(axis=0).max())


def test_farthest_point_sampling_repeats_when_count_exceeds_points():
    assert torch.equal(
        operations.sample_farthest_points(make_points_on_x_axis(0, 1, 5), 5), make_points_on_x_axis(0, 5, 1, 0, 0)
    )


@pytest.mark.parametrize("count", [1, 3, 16])
def test_nearest_neighbours_are_sorted_for_queries_outside_bounds(points, count):
    queries = points[:, :50] * 1.7 - 6
    expected, indices = (
        compute_distances(queries, points),
        operations.find_nearest_neighbours(points, queries, count).numpy(),
    )
    np.testing.assert_allclose(np.take_along_axis(expected, indices, 2), np.sort(expected)[..., :count], rtol=1e-5)


def test_neighbour_count_is_limited_to_point_count():
    assert operations.find_nearest_neighbours(make_points_on_x_axis(0, 3), make_points_on_x_axis(2), 8).tolist() == [
        [[1, 0]]
    ]


@pytest.mark.parametrize("radius", [0.01, 2.0, 100.0])
def test_ball_query_returns_lowest_indices_padded_with_first(points, radius):
    indices = operations.query_ball(points, points[:, 100:130], radius, 8).flatten(0, 1).tolist()
    for row, row_distances in zip(indices, compute_distances(points[:, 100:130], points).reshape(-1, 300), strict=True):
        inside = np.flatnonzero(row_distances <= radius).tolist()
        assert row == (inside + inside[:1] * 8)[:8]


def test_interpolation_weights_three_points_by_inverse_squared_distance():
    features = torch.tensor([[[10.0], [20.0], [40.0], [1000.0]]])
    result = operations.interpolate_features(features, make_points_on_x_axis(1, -2, 4, 50), make_points_on_x_axis(0, 4))
    assert result.flatten().tolist() == pytest.approx([(10 + 20 / 4 + 40 / 16) / (1 + 1 / 4 + 1 / 16), 40])


def test_max_pool_routes_gradient_to_argmax():
    features = torch.tensor([[[1.0, 7.0], [3.0, 2.0]], [[0.0, -1.0], [-4.0, 5.0]]], requires_grad=True)
    pooled = operations.max_pool(features)
    pooled.sum().backward()
    assert pooled.tolist() == operations.max_pool(features.detach()).tolist() == [[3, 7], [0, 5]]
    assert features.grad.tolist() == [[[0, 1], [1, 0]], [[1, 0], [0, 1]]]
