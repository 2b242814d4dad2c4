import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from semseg_plugin.engine.synthetic import generate_random_scene, generate_sample_scene


def test_the_sample_has_every_part_and_is_the_same_each_time():
    scene = generate_sample_scene(120, 4)
    assert set(scene.classification) >= {1, 2, 4, 5, 6, 7, 9, 14, 17, 18}
    assert scene.return_count.max() >= 3
    np.testing.assert_array_equal(scene.xyz, generate_sample_scene(120, 4).xyz)
    assert not np.array_equal(scene.xyz[:100], generate_sample_scene(120, 4, seed=1).xyz[:100])


@settings(max_examples=20)
@given(st.integers(0, 10**6), st.floats(0.2, 4))
def test_a_random_scene_is_a_valid_cloud(seed, density):
    scene = generate_random_scene(seed, 100, density)
    assert np.isfinite(scene.xyz).all()
    assert ((scene.xyz[:, :2] >= 0) & (scene.xyz[:, :2] <= 100)).all()
    assert ((scene.return_number >= 1) & (scene.return_number <= scene.return_count)).all()
    assert (scene.return_number == scene.return_count)[scene.classification == 2].all()
