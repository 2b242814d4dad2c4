"""Fixtures for the tests that run without QGIS."""

import sys
from pathlib import Path

import hypothesis
import laspy
import pytest

from semseg_plugin import api

collect_ignore = ["pyqt6"]  # `python3 dev.py test` runs them in their own environment
hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
hypothesis.settings.load_profile("seeded")

# These test the development commands, which need Linux.
if sys.platform != "linux":
    collect_ignore += ["test_compatibility.py", "test_generated_files.py", "test_packaging.py"]


@pytest.fixture(scope="session")
def data_directory():
    """The directory of real point clouds."""
    directory = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not directory.is_dir():
        pytest.skip("the real clouds of ../shared/data are absent")
    return directory


@pytest.fixture(scope="session")
def sample_path(tmp_path_factory):
    """A small generated, labelled scene. Tests must not change the file."""
    path = tmp_path_factory.mktemp("sample") / "sample.laz"
    api.create_sample(path, size=120, density=4)
    return path


@pytest.fixture(scope="session")
def unclassified_path(sample_path):
    """`sample_path` with every class set to 1."""
    cloud = laspy.read(sample_path)
    cloud.classification[:] = 1
    cloud.write(sample_path.with_name("blank.laz"))
    return sample_path.with_name("blank.laz")


@pytest.fixture(scope="session")
def forest_path(sample_path):
    """A small forest, trained on `sample_path`."""
    api.train_forest(
        sample_path, output=sample_path.with_name("forest.safetensors"), trees=5, samples=20_000, merge="3,4=5"
    )
    return sample_path.with_name("forest.safetensors")


@pytest.fixture(params=["classify_ground", "classify_forest", "classify_network"])
def classify_tool(request):
    """Each classifier in turn, with its default method or bundled model."""
    return getattr(api, request.param)
