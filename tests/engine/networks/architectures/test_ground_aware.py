import math

import pytest
import torch
from torch import nn

from semseg_plugin.engine.networks.architectures.ground_aware.attention import AttentionFusion, GroundAwareAttention
from semseg_plugin.engine.networks.architectures.ground_aware.guidance import (
    apply_scene_descriptor,
    compute_region_similarity_loss,
    compute_scene_loss,
)
from semseg_plugin.engine.networks.architectures.ground_aware.local import AdaptiveFeatureAdjustment
from semseg_plugin.engine.networks.architectures.ground_aware.network import GroundAwareNetwork
from semseg_plugin.engine.networks.architectures.ground_fcn import GroundFCN, interpolate_with_targets
from semseg_plugin.engine.networks.losses import compute_class_weights, compute_segmentation_loss
from semseg_plugin.engine.networks.samples import PointSample


def test_feature_adjustment_adds_weighted_pairwise_differences():
    module, features = AdaptiveFeatureAdjustment(4), torch.randn(3, 4)
    for i, adjusted in enumerate(module(features)):
        differences = torch.stack([features[i] - features[j] if j != i else features[i] for j in range(3)])
        impacts = module.impact(differences).softmax(dim=0)
        torch.testing.assert_close(adjusted, features[i] + (impacts * differences).sum(dim=0))


@pytest.mark.parametrize(("stride", "key_indices"), [(1, [1, 2, 4, 5]), (2, [1, 2])])
def test_objects_attend_to_a_subsample_of_the_ground(stride, key_indices):
    module, (f, g) = GroundAwareAttention(3, 4, stride), torch.randn(2, 1, 6, 4)
    is_ground = torch.tensor([[False, True, True, False, True, True]])
    similarities = [(module.phi(f[0, 0]) @ module.theta(g[0, j])).exp() for j in key_indices]
    response = sum(
        similarity * module.eta(g[0, j]) for similarity, j in zip(similarities, key_indices, strict=True)
    ) / sum(similarities)
    torch.testing.assert_close(module.attend(f, g, is_ground)[0, 0], module.omega(response) + f[0, 0])
    assert module.phi.out_features == 2


def test_attention_is_identity_without_ground_points():
    f, g = torch.randn(2, 1, 6, 4)
    assert GroundAwareAttention(3, 4, 2).attend(f, g, torch.zeros(1, 6, dtype=torch.bool)).equal(f)


def test_attention_fusion_adds_weighted_residual():
    module = AttentionFusion(1, 1, 2)
    module.update = module.weigh = nn.Identity()
    fused = module(torch.tensor([[math.log(3)]]), torch.tensor([[0.0]]))
    assert fused[0].tolist() == pytest.approx([1.75 * math.log(3), 1.5 * math.log(3)])


def test_scene_descriptor_scales_probabilities_and_is_detached():
    logits = torch.tensor([[[0.5, 0.25, 0.25]]]).log().requires_grad_()
    descriptor = torch.tensor([[0.1, 0.8, 0.2]]).logit().requires_grad_()
    refined = apply_scene_descriptor(logits, descriptor).softmax(dim=2).flatten()
    refined[0].backward()
    assert refined.tolist() == pytest.approx([0.05 / 0.3, 0.2 / 0.3, 0.05 / 0.3])
    assert descriptor.grad is None and logits.grad.any()


def test_scene_loss_ignores_class_with_only_partial_labels():
    allowed = torch.tensor([[[True, False, False], [True, True, False], [False, False, False]]])
    loss = compute_scene_loss(torch.tensor([[0.8, 0.5, 0.4]]).logit(), allowed)
    assert loss.item() == pytest.approx(-(math.log(0.8) + math.log(0.6)) / 2)


def test_region_similarity_loss_uses_most_confident_point_as_anchor():
    points = torch.tensor([[[0.0, 0, 0], [1, 0, 0], [2, 0, 0], [3, 0, 0]]])
    features = torch.tensor([[[1.0, 0], [3, 4], [0, 2], [-1, 0]]], requires_grad=True)
    allowed = torch.tensor([[[True, False]] * 3 + [[False, True]]])
    loss = compute_region_similarity_loss(points, features, torch.tensor([[[5.0, 0], [1, 0], [0, 9], [0, 1]]]), allowed)
    loss.backward()
    assert loss.item() == pytest.approx(1 - (0.6 + 0) / 2)
    assert features.grad.any(dim=2).tolist() == [[False, True, True, False]]


def test_class_weights_are_inverse_log_frequency():
    assert compute_class_weights(torch.tensor([1.0, 3.0])).tolist() == pytest.approx(
        [1 / math.log(1.45), 1 / math.log(1.95)]
    )


def test_low_confidence_blends_label_into_focal_loss():
    allowed = torch.tensor([[False, True]])
    logits, confidence_loss = interpolate_with_targets(
        torch.tensor([[0.8, 0.2]]).log(), torch.tensor([0.75]).logit(), allowed
    )
    likelihood = 0.75 * 0.2 + 0.25
    assert confidence_loss.item() == pytest.approx(-0.3 * math.log(0.75))
    loss = compute_segmentation_loss("focal", logits.T, allowed.T, torch.ones(2))
    assert loss.item() == pytest.approx(-((1 - likelihood) ** 0.2) * math.log(likelihood))


def test_paper_preset_concatenates_6080_channels():
    with torch.device("meta"):
        network = GroundFCN(GroundFCN.get_paper_settings(0.25), 2, 0)
    assert [layer.linear.in_features for layer in network.fcn.second_stack] == [6080, 2048, 1024, 256]
    assert (network.fcn.first_stack[0].linear.in_features, network.head.in_features) == (3, 128)


@pytest.mark.parametrize("fcn", [False, True])
def test_ground_mask_is_independent_of_labels(fcn):
    network = GroundAwareNetwork(
        {**GroundAwareNetwork.get_scaled_settings(0.25), "fcn": fcn, "ground_classes": [False, True]}, 2, 0
    ).eval()
    inputs = torch.randn(1, 64, 3), torch.randn(1, 64, network.inputs), torch.randn(1, 64)
    assert network.predict_ground(PointSample(*inputs))[0].equal(
        network.predict_ground(PointSample(*inputs, torch.rand(1, 64, 2) < 0.5))[0]
    )
