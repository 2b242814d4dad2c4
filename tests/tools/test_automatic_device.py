"""The device `auto` on a machine with an NVIDIA driver."""

import pytest

from semseg_plugin import api
from semseg_plugin.engine.networks import devices
from semseg_plugin.engine.processors import automatic_device
from tests.clouds import RecordingListener, generate_house_scene, write_las


@pytest.fixture
def requested_devices(tmp_path, monkeypatch):
    """The devices that torch is asked for. The limit for the CPU is 1,500 points."""
    (tmp_path / "nvidia-smi").touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("SEMSEG_THREADS", "2")
    monkeypatch.setattr(automatic_device, "_MAX_CPU_POINTS_PER_THREAD", 750)
    requests, select_device = [], devices.select_device

    def record_request(requested, progress):
        requests.append(requested)
        return select_device("cpu", progress)

    monkeypatch.setattr(devices, "select_device", record_request)
    return requests


@pytest.mark.parametrize(
    ("tool", "point_count", "options", "expected"),
    [
        (api.classify_network, 1000, {}, []),
        (api.classify_tile, 1000, {}, []),
        (api.classify_network, 2000, {}, ["auto"]),
        (api.classify_tile, 2000, {}, ["auto"]),
        (api.classify_network, 1000, {"views": 2}, ["auto"]),
        (api.classify_network, 1000, {"device": "cuda"}, ["cuda"]),
    ],
)
def test_only_a_large_job_or_a_request_starts_the_gpu(
    tmp_path, requested_devices, tool, point_count, options, expected
):
    source = write_las(tmp_path / "in.laz", generate_house_scene(point_count, 24)[0])
    tool(source, tmp_path / "out.laz", listener=(log := RecordingListener()), **options)
    assert requested_devices == expected
    assert ("the CPU is faster for 1,000 points" in log) == (not expected)
