"""Sparse convolutions against dense ones, and the losses against their definitions."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional

from semseg_plugin.engine.networks.losses import compute_class_weights, compute_segmentation_loss
from semseg_plugin.engine.networks.sparse import (
    KernelMap,
    LevelKernelMaps,
    SparseConvolution,
    convolve_sparse,
    gather_inputs,
)
from semseg_plugin.engine.networks.voxel_hierarchy import build_voxel_hierarchy
from semseg_plugin.engine.training.optimizer import compute_learning_rate_factor

OFFSETS = [(0, 0, 0), (0, 0, 1), (0, 0, -1), (0, 1, 0), (0, -1, 0), (1, 0, 0), (-1, 0, 0)]


def make_random_voxels(seed):
    """Generate sorted cells from -3 to 2, and their features followed by the padding voxel's."""
    torch.manual_seed(seed)
    cells = (torch.rand(6, 6, 6) < 0.4).nonzero() - 3
    return cells, functional.pad(torch.randn(len(cells), 2), (0, 0, 0, 1)).requires_grad_()


def build_kernel_maps(cells):
    table = functional.pad(cells + 0.5, (0, 4)).numpy()
    levels = build_voxel_hierarchy(table, [len(table)], 1.0, 2).levels
    return [LevelKernelMaps.from_level(level, torch.device("cpu")) for level in levels]


@given(st.integers(0, 1000))
def test_sparse_convolution_and_gradient_match_dense(seed):
    cells, features = make_random_voxels(seed)
    weight, kernel = torch.randn(3, 7, 2, requires_grad=True), torch.zeros(3, 2, 3, 3, 3)
    for slot, (x, y, z) in enumerate(OFFSETS):
        kernel[:, :, x + 1, y + 1, z + 1] = weight[:, slot]
    grid = torch.zeros(6, 6, 6, 2).index_put(tuple(cells.T + 3), features[:-1])
    dense = functional.conv3d(grid.permute(3, 0, 1, 2), kernel, padding=1).permute(1, 2, 3, 0)[tuple(cells.T + 3)]
    sparse = convolve_sparse(features, weight.view(3, -1), build_kernel_maps(cells)[0].neighbours)[:-1]
    torch.testing.assert_close(sparse, dense, atol=1e-4, rtol=0)
    actual, expected = (torch.autograd.grad(result.square().sum(), (features, weight)) for result in (sparse, dense))
    torch.testing.assert_close(actual, expected, atol=1e-3, rtol=1e-4)


@given(st.integers(0, 1000))
def test_gradients_of_resampling_match_those_of_indexing(seed):
    cells, features = make_random_voxels(seed)
    maps = build_kernel_maps(cells)[1]
    coarse = functional.pad(torch.randn(len(maps.children.table) - 1, 2), (0, 0, 0, 1)).requires_grad_()
    for values, kernel_map in ((features, maps.children), (coarse, maps.parents)):
        results = gather_inputs(values, kernel_map), values[kernel_map.table].flatten(1)
        actual, expected = (torch.autograd.grad(result.square().sum(), values)[0] for result in results)
        torch.testing.assert_close(actual, expected)


def test_fused_inference_layer_matches_unfused():
    cells, features = make_random_voxels(0)
    layer, kernel_map = SparseConvolution(7, 2, 2), build_kernel_maps(cells)[0].neighbours
    layer(features, kernel_map)
    layer.norm.eval()
    with torch.no_grad():
        expected = layer(features, kernel_map, features)
        torch.testing.assert_close(layer.eval()(features, kernel_map, features), expected)


@given(st.integers(0, 1000))
def test_cross_entropy_matches_torch_and_ignores_unlabelled_points(seed):
    torch.manual_seed(seed)
    logits, labels, weights = (
        torch.randn(3, 40),
        torch.randint(-1, 3, (40,)),
        compute_class_weights(torch.tensor([90.0, 9, 1])),
    )
    allowed = labels == torch.arange(3)[:, None]
    for name, weight in (("cross-entropy", None), ("class-balanced", weights)):
        expected = functional.cross_entropy(logits.T, labels, weight, ignore_index=-1)
        torch.testing.assert_close(compute_segmentation_loss(name, logits, allowed, weights), expected)


@pytest.mark.parametrize(
    ("name", "expected"),
    [("dice", 0.25), ("dice-cross-entropy", (0.25 - np.log(0.75)) / 2), ("focal-dice", (0.25 - np.log(0.75) / 16) / 2)],
)
def test_dice_losses_on_a_worked_example(name, expected):
    allowed = torch.eye(2, dtype=torch.bool).repeat(1, 5000)
    loss = compute_segmentation_loss(name, torch.where(allowed, 0.75, 0.25).log(), allowed, torch.ones(2))
    assert float(loss) == pytest.approx(expected, abs=1e-3)


def test_partial_label_loss_uses_summed_probability():
    logits, allowed = torch.tensor([[0.5], [0.3], [0.2]]).log(), torch.tensor([[True], [True], [False]])
    assert float(compute_segmentation_loss("cross-entropy", logits, allowed, torch.ones(3))) == pytest.approx(
        -np.log(0.8)
    )


def test_warm_restarts_reset_learning_rate():
    rates = [compute_learning_rate_factor("warm-restarts", progress) for progress in (0.14, 0.15, 0.42, 0.44, 1.0)]
    assert rates == pytest.approx([0, 1, 0, 1, 0], abs=0.02)


@pytest.mark.parametrize("width", [8, 24, 32])
@pytest.mark.parametrize("row_count", [2, 1001])
def test_inference_convolution_matches_gather_and_matrix_product(width, row_count):
    torch.manual_seed(0)
    layer, features = SparseConvolution(7, 20, width).eval(), torch.randn(row_count, 20)
    table, skip = torch.randint(2 * row_count, (row_count, 7)).clamp(max=row_count - 1), torch.randn(row_count, width)
    with torch.inference_mode():
        actual = layer(features.clone(), KernelMap(table.int()), skip)
        features[-1] = 0
        expected = (layer.norm(layer.linear(features[table].flatten(1))) + skip).relu()
    torch.testing.assert_close(actual, expected, atol=1e-5, rtol=1e-4)
