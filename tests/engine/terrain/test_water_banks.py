import numpy as np
import pytest

from semseg_plugin.engine.terrain.water_banks import find_level_water, find_plausible_water

DISTANCES = np.abs(np.arange(200) - 100 - 10 * np.sin(np.arange(160)[:, None] / 30)) - 35


def find_water(elevation):
    noise = np.random.default_rng(0).normal(0, 0.015, elevation.shape)
    return find_level_water(np.float32(300 + elevation + noise), np.ones(elevation.shape, bool))


def test_a_level_river_between_banks_is_water():
    is_water = find_water(np.clip(DISTANCES / 2, 0, 6))
    assert is_water[DISTANCES < -1].mean() > 0.99 and not is_water[DISTANCES > 1].any()


@pytest.mark.parametrize(
    "elevation",
    [
        np.zeros_like(DISTANCES),
        np.maximum(DISTANCES, 0) * 0.02,
        -np.clip(DISTANCES, 0, 1),
        np.clip(DISTANCES / 2, 0, 6) + 0.008 * np.arange(160)[:, None],
        np.clip(30 - np.hypot(*np.mgrid[-80:80, -100:100]), 0, 10),
    ],
    ids=["plain", "shallow depression", "plain beside a dyke", "drained pitch", "plain around a hill"],
)
def test_level_land_is_not_water(elevation):
    assert not find_water(elevation).any()


@pytest.mark.parametrize(
    ("bank_height", "gradient", "expected"), [(0.05, 0.003, False), (1.0, 0.003, True), (0.05, 0.0, True)]
)
def test_a_candidate_is_plausible_if_it_has_banks_or_is_level(bank_height, gradient, expected):
    elevation = np.float32(800 + bank_height * (DISTANCES > 0) + gradient * np.arange(160)[:, None])
    is_candidate = DISTANCES <= 0
    assert (find_plausible_water(elevation, np.ones_like(is_candidate), is_candidate)[is_candidate] == expected).all()
