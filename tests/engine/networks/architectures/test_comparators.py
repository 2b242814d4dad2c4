import math

import pytest
import torch
from torch import nn

from semseg_plugin.engine.networks.architectures import kpconv, point_transformer, pointnet, randla_net, voxelnet_lite
from semseg_plugin.engine.networks.layers import SpatialTransformer


def test_spatial_transformer_is_initialised_to_identity():
    assert SpatialTransformer(3, [8, 16])(torch.randn(2, 10, 3)).equal(torch.eye(3).expand(2, 3, 3))


def test_orthogonality_loss_is_zero_only_for_orthogonal_matrix():
    assert pointnet.compute_orthogonality_loss(torch.tensor([[[0.0, -1], [1, 0]]])) == 0
    assert pointnet.compute_orthogonality_loss(torch.tensor([[[2.0, 0], [0, 1]]])) == 9


def test_feature_encoding_concatenates_voxel_maximum():
    module = voxelnet_lite.FeatureEncoding(1, 2)
    module.dense = nn.Identity()
    encoded = module(torch.tensor([[1.0], [5.0], [3.0]]), torch.tensor([0, 1, 0]), 2)
    assert encoded.tolist() == [[1, 3], [5, 5], [3, 3]]


def test_voxelise_returns_offsets_from_centroid():
    settings = {**voxelnet_lite.VoxelNetLite.get_scaled_settings(0.25), "side": 4, "layers": 2, "layer_height": 2}
    points = torch.tensor([[[1.0, 1, 0], [6, 1, 0], [-99, -99, 99]]])
    voxels, offsets = voxelnet_lite.VoxelNetLite(settings, 2, 0).voxelise(points)  # voxels of 10 m
    assert voxels.tolist() == [(2 * 4 + 2) * 2, (2 * 4 + 2) * 2, 1]
    assert offsets[:, 0].tolist() == pytest.approx([-0.25, 0.25, 0], abs=1e-6)


def test_relative_position_encoding_matches_equation():
    points, neighbours = torch.tensor([[[4.0, 6, 2], [1, 2, 2]]]), torch.tensor([[[1], [0]]])
    assert randla_net.encode_relative_positions(points, neighbours, 2)[0, 0, 0].tolist() == [
        2,
        3,
        1,
        0.5,
        1,
        1,
        3,
        4,
        0,
        5,
    ]


def test_attentive_pooling_applies_softmax_per_channel():
    module = randla_net.AttentivePooling(2, 2)
    module.score = module.dense = nn.Identity()
    pooled = module(torch.tensor([[0.0, math.log(4)], [math.log(3), 0.0]]))
    assert pooled.tolist() == pytest.approx([0.75 * math.log(3), 0.8 * math.log(4)])


def test_kernel_has_centre_and_14_points_on_sphere():
    assert torch.tensor(kpconv.KERNEL_POINTS).norm(dim=1).tolist() == pytest.approx([0] + [1.5] * 14)


@pytest.mark.parametrize("deformable", [False, True])
def test_kpconv_weights_features_by_linear_influence(deformable):
    module, kernel = kpconv.KPConv(2, 3, deformable), torch.tensor(kpconv.KERNEL_POINTS)
    module.weights = module.weights.linear
    features, neighbours = torch.randn(1, 5, 2), torch.randn(1, 5, 3)
    rigid = kpconv.compute_influences(kpconv.compute_squared_distances(kernel, neighbours))
    if deformable:
        nn.init.zeros_(module.shifts.weight)
        kernel = kernel + 0.1 * module.shifts.bias.view(15, 3)
    weights = module.weights.weight.view(3, 15, 2)
    expected = sum(
        (1 - (neighbour - kernel_point).norm()).clamp(min=0) * weights[:, k] @ feature
        for neighbour, feature in zip(neighbours[0], features[0], strict=True)
        for k, kernel_point in enumerate(kernel)
    )
    torch.testing.assert_close(module(features, neighbours, rigid)[0][0], expected, atol=1e-4, rtol=1e-4)


def test_deformation_loss_sums_fitting_and_repulsion_terms():
    kernel, neighbours = torch.tensor([[0.0, 0, 0], [0.5, 0, 0]]), torch.tensor([[2.0, 0, 0], [9, 0, 0]])
    loss = kpconv.compute_deformation_loss(kernel, kpconv.compute_squared_distances(kernel, neighbours))
    assert loss.item() == pytest.approx((2**2 + 1.5**2) / 2 + (1 - 0.5) ** 2)


def test_vector_attention_matches_equation():
    module = point_transformer.VectorAttention(4).eval()
    x, p, neighbours = torch.randn(3, 4), torch.randn(3, 3), torch.tensor([[0, 2], [1, 0], [2, 1]])
    result = module(x[None], neighbours[None], (p[:, None] - p[neighbours])[None])[0]
    for i, j in enumerate(neighbours):
        delta = module.theta(p[i] - p[j])
        weights = module.gamma(module.phi(x[i]) - module.psi(x[j]) + delta).softmax(dim=0)
        torch.testing.assert_close(result[i], (weights * (module.alpha(x[j]) + delta)).sum(dim=0))
