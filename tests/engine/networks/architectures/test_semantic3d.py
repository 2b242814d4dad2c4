import numpy as np
import pytest
import torch

from semseg_plugin.engine.networks.architectures.deepnet.grids import compute_occupancy_grids
from semseg_plugin.engine.networks.architectures.deepnet.network import (
    DeepNet,
    build_branch,
    sample_balanced_rows,
    thin_points,
)
from semseg_plugin.engine.networks.architectures.image_baseline import (
    ImageBaseline,
    find_visible_points,
    project_cube_map,
    project_top_down,
)
from semseg_plugin.engine.networks.interface import NetworkInput
from semseg_plugin.engine.networks.point_table import HEIGHT, RADIOMETRY


def make_random_table(count, columns=RADIOMETRY):
    return np.random.default_rng(0).normal(0, 6, (count, columns)).astype(np.float32)


def test_occupancy_grids_match_numpy_at_five_scales():
    table, query_indices = make_random_table(2000), np.array([3, 500])
    expected = np.zeros((2, 5, 16, 16, 16), np.uint8)
    for index, scale in np.ndindex(2, 5):
        cells = np.floor(table[:, :3] / (0.25 * 2**scale)).astype(int)
        cells += 8 - cells[query_indices[index]]
        expected[index, scale][tuple(cells[((cells >= 0) & (cells < 16)).all(axis=1)].T)] = 1
    np.testing.assert_array_equal(compute_occupancy_grids(table, query_indices, 0.25), expected)


def test_paper_preset_has_published_settings():
    with torch.device("meta"):
        network = DeepNet(DeepNet.get_paper_settings(0.25), 8, 0)
    convolutions = [(16, 1, 3, 3, 3), (32, 16, 3, 3, 3), (64, 32, 3, 3, 3)]
    assert [weight.shape for weight in network.parameters() if weight.ndim > 1] == [
        *convolutions * 5,
        (2048, 2560),
        (8, 2048),
    ]
    assert (network.voxel, network.examples, network.dropout.p) == (0.025, 100, 0.5)
    assert (network.optimizer_config.optimizer, network.optimizer_config.loss) == ("adadelta", "cross-entropy")


@pytest.mark.parametrize("apple", [False, True])
def test_branch_matches_convolution_relu_max_pool(apple, monkeypatch):
    monkeypatch.setattr(torch.Tensor, "is_mps", apple)
    layers, grids = build_branch([2, 3, 4]), torch.randn(2, 1, 16, 16, 16)
    expected = grids
    for convolution in layers[::3]:
        expected = torch.nn.functional.max_pool3d(convolution(expected).relu(), 2)
    torch.testing.assert_close(layers(grids), expected)


def test_sampling_balances_present_classes():
    codes = torch.tensor([0] * 500 + [1] * 3 + [3] * 40)
    assert codes[sample_balanced_rows(torch.eye(4, dtype=torch.bool)[codes], 30)].bincount().tolist() == [10, 10, 0, 10]


def test_thinning_keeps_one_point_per_voxel():
    table = make_random_table(3000)
    cells = np.floor(table[:, :3] / [8, 8, 1])
    assert sorted(map(tuple, cells[thin_points(table, 8)])) == sorted(set(map(tuple, cells)))


def test_cube_map_projects_rays_to_six_faces():
    pixels, _ = project_cube_map(np.array([[2, 0, 0], [-2, 0, 0], [0, 2, 0], [0, -2, 0], [0, 0, 2], [0, 0, -2.0]]), 4)
    assert pixels.tolist() == [face * 16 + 2 * 4 + 2 for face in range(6)]
    assert project_cube_map(np.array([[4, -3, 1.0]]), 4)[0].tolist() == [2 * 4 + 0]


def test_top_down_projection_keeps_highest_point():
    pixels, depths = project_top_down(np.array([[1, -1, 5], [1.5, -0.5, 9], [-1, 1, 0], [3, 0, 99]], np.float32), 4, 2)
    assert find_visible_points(pixels, depths, np.zeros(4, np.int64), 4).tolist() == [-1, 1, 2, -1]


def test_image_baseline_ignores_height_and_returns():
    network = ImageBaseline(ImageBaseline.get_scaled_settings(0.25), 3, 3).eval()
    table = make_random_table(500, RADIOMETRY + 3)
    modified = table.copy()
    modified[:, 2] *= 3
    modified[:, HEIGHT:RADIOMETRY] = 0
    first, second = (network(NetworkInput(torch.from_numpy(values), (500,))).logits for values in (table, modified))
    assert first.equal(second)
