"""An error names its cause, and changes no file."""

import shutil
import struct
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semseg_plugin import api
from tests.clouds import RecordingListener, create_symlink, generate_house_scene, read_classes, write_las

LIMITED = """
import resource, signal, sys
from semseg_plugin.cli import main
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(getattr(resource, sys.argv[1]), [int(sys.argv[2])] * 2)
sys.exit(main(sys.argv[3:]))
"""


def run_with_resource_limit(limit, value, *words):
    if sys.platform != "linux":
        pytest.skip("Windows has no resource limits, and macOS does not enforce all of them")
    return subprocess.run(
        [sys.executable, "-c", LIMITED, limit, str(value), *map(str, words)], capture_output=True, text=True
    )


@pytest.mark.parametrize("suffix", ["las", "laz"])
@given(share=st.floats(0, 0.99))
def test_a_truncated_file_is_refused(tmp_path_factory, suffix, share):
    path = write_las(tmp_path_factory.mktemp("cut") / f"in.{suffix}", generate_house_scene(300)[0], crs=32631)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(api.SemsegError, match=r"truncated|not a LAS"):
        api.classify_ground(path, path.with_name("out.laz"))
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("suffix", ["las", "laz"])
@pytest.mark.parametrize(
    ("offset", "layout", "value"),
    [(247, "<Q", 10**12), (247, "<Q", 10**5), (100, "<I", 2**31), (96, "<I", 2**31), (105, "<H", 3), (131, "<d", 0)],
)
def test_an_inconsistent_header_is_refused(tmp_path, suffix, offset, layout, value):
    path = write_las(tmp_path / f"in.{suffix}", generate_house_scene(300)[0])
    data = bytearray(path.read_bytes())
    struct.pack_into(layout, data, offset, value)
    path.write_bytes(data)
    with pytest.raises(api.SemsegError, match="damaged"):
        api.classify_ground(path, tmp_path / "out.laz")


def test_a_point_count_of_a_trillion_is_refused_under_a_memory_limit(tmp_path):
    path = write_las(tmp_path / "in.laz", generate_house_scene(300)[0])
    with path.open("r+b") as file:
        file.seek(247)
        file.write(struct.pack("<Q", 10**12))
    run = run_with_resource_limit("RLIMIT_DATA", 2 * 10**9, "classify-ground", path, tmp_path / "out.laz")
    assert (run.returncode, run.stderr.count("\n")) == (1, 1) and "damaged" in run.stderr


@pytest.mark.parametrize(("name", "point_format"), [("out.las", 6), ("out.laz", 6), ("out.laz", 1)])
def test_a_full_disk_preserves_the_earlier_output(tmp_path, name, point_format):
    source = write_las(tmp_path / "in.laz", generate_house_scene(200_000)[0], point_format)
    api.remap_classes(source, tmp_path / name, table="0=1")
    run = run_with_resource_limit(
        "RLIMIT_FSIZE", 300_000, "remap-classes", source, tmp_path / name, "--table", "0=2", "--quiet"
    )
    assert (run.returncode, run.stderr.count("\n")) == (1, 1) and "Cannot write" in run.stderr
    assert set(read_classes(tmp_path / name)) == {1} and len(list(tmp_path.iterdir())) == 2


def test_the_input_is_never_the_output(unclassified_path, tmp_path):
    shutil.copy(unclassified_path, tmp_path / "in.laz")
    create_symlink(tmp_path / "link.laz", tmp_path / "in.laz")
    for source, output in (("in.laz", "in.laz"), ("in.laz", "link.laz"), (".", "in.laz")):
        with pytest.raises(api.SemsegError, match="also an input"):
            api.classify_ground(tmp_path / source, tmp_path / output)
    with pytest.raises(api.SemsegError, match="also an input"):
        api.evaluate(unclassified_path, tmp_path, errors=tmp_path / "in.laz")
    assert (tmp_path / "in.laz").read_bytes() == unclassified_path.read_bytes()


@pytest.mark.parametrize("at", [0.0, 0.3, 0.6])
def test_cancellation_preserves_the_earlier_output(unclassified_path, tmp_path, at):
    (tmp_path / "out.laz").write_bytes(b"earlier")
    with pytest.raises(api.Cancelled):
        api.classify_ground(
            unclassified_path,
            tmp_path / "out.laz",
            listener=RecordingListener(lambda log: max(log.fractions, default=0) >= at),
        )
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"earlier"]


def test_progress_is_monotonic(unclassified_path, classify_tool, tmp_path):
    classify_tool(unclassified_path, tmp_path / "out.laz", listener=(log := RecordingListener()))
    assert log.fractions == pytest.approx(sorted(log.fractions)) and len(set(log.fractions)) > 4


def test_header_errors_are_raised_before_reading(unclassified_path, tmp_path):
    (tmp_path / "file").touch()
    faults = {"Cannot write": "file/out.laz", "ends in": "out.tif"}
    for cause, name in faults.items():
        with pytest.raises(api.SemsegError, match=cause):
            api.classify_ground(unclassified_path, tmp_path / name, listener=(log := RecordingListener()))
        assert not log.fractions
    with pytest.raises(api.SemsegError, match="There is no file"):
        api.classify_ground(tmp_path / "missing.laz", tmp_path / "out.laz")
