import math

import pytest
import torch
from torch import nn

from semseg_plugin.engine.networks.architectures.msg_transformer import EncoderLayer, MSGTransformer, ScaleFusion
from semseg_plugin.engine.networks.architectures.pointnet2_msg import PointNet2MSG, SetAbstraction


def test_encoder_layer_matches_torch():
    module = EncoderLayer(8, 2, 16)
    reference = nn.TransformerEncoderLayer(8, 2, 16, dropout=0, activation="gelu", batch_first=True)
    reference.self_attn.in_proj_weight, reference.self_attn.in_proj_bias = module.query_key_value.parameters()
    reference.self_attn.out_proj = module.mix
    reference.linear1 = module.feed_forward[0]
    reference.linear2 = module.feed_forward[2]
    tokens = torch.randn(2, 5, 3, 8)
    torch.testing.assert_close(module(tokens).flatten(0, 1), reference(tokens.flatten(0, 1)))


def test_gate_weights_tokens_by_softmax_of_scores():
    fusion = ScaleFusion(2, 2, 1, 2)
    fusion.projections, fusion.encoder = nn.ModuleList([nn.Identity()] * 3), nn.Identity()
    fusion.gate = nn.Linear(2, 1, bias=False)
    fusion.gate.weight.data = torch.tensor([[1.0, 0.0]])
    tokens = [torch.tensor([[math.log(odds), value]]) for odds, value in ((1, 8.0), (2, 16.0), (5, 40.0))]
    fused, weights = fusion(tokens)
    assert weights[0].tolist() == pytest.approx([1 / 8, 2 / 8, 5 / 8])
    assert fused[0, 1].item() == pytest.approx(1 + 4 + 25)


def test_set_abstraction_pools_each_radius_separately():
    level = SetAbstraction(2, [1.0, 2.0, 4.0], [4, 4, 4], 1, [4])
    level.scales = nn.ModuleList([nn.Identity()] * 3)
    points = torch.tensor([[[x, 0.0, 0.0] for x in (0, 0.5, 1.5, 3, 20)]])
    centroids, scales = level(points, torch.tensor([[[1.0], [2.0], [3.0], [4.0], [5.0]]]))
    assert centroids[0, :, 0].tolist() == [0, 20]
    assert [scale[0, 0].tolist() for scale in scales] == [[0.5, 0, 0, 2], [0.75, 0, 0, 3], [0.75, 0, 0, 4]]


def test_paper_preset_has_published_settings():
    network = MSGTransformer(MSGTransformer.get_paper_settings(0.25), 4, 4)
    optimizer_config = network.optimizer_config
    assert (network.inputs, network.points, network.predicted_points, network.width) == (7, 4096, 2048, 100)
    assert len(network.abstractions) == len(network.propagation.levels) == 4
    assert {len(fusion.encoder) for fusion in network.fusions} == {2}
    assert (
        optimizer_config.optimizer,
        optimizer_config.learning_rate,
        optimizer_config.weight_decay,
        optimizer_config.crops_per_batch,
    ) == ("adam", 1e-3, 1e-4, 8)
    assert (optimizer_config.loss, optimizer_config.schedule) == ("dice", "warm-restarts")


@pytest.mark.parametrize(("has_transformer", "expected_rate"), [(True, 0.004), (False, 0.016)])
def test_default_learning_rate_depends_on_fusion(has_transformer, expected_rate):
    network = MSGTransformer({**MSGTransformer.get_scaled_settings(0.25), "transformer": has_transformer}, 4, 0)
    assert network.optimizer_config.learning_rate == expected_rate


def test_concatenation_variant_loads_pointnet2_weights():
    module = MSGTransformer(
        {**MSGTransformer.get_scaled_settings(0.25), **MSGTransformer.VARIANTS["concatenation"]}, 4, 0
    )
    module.load_state_dict(PointNet2MSG(PointNet2MSG.get_scaled_settings(0.25), 4, 0).state_dict())
    assert not module.attributes
