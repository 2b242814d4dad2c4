"""These tests run on every platform. `python3 dev.py test --windows --quick` runs them under Wine."""

import pytest

from tests.clouds import generate_house_scene, write_las


@pytest.fixture
def source(tmp_path):
    return write_las(tmp_path / "in.laz", generate_house_scene(400)[0], crs=32631)
