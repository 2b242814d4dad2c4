"""Windows cannot replace or delete a file that is open or memory-mapped."""

import mmap
import shutil
import sys
from contextlib import ExitStack, contextmanager

import pytest

from semseg_plugin import api
from tests.clouds import ORIGIN, RecordingListener, read_classes, split_into_tiles

windows_only = pytest.mark.skipif(sys.platform != "win32", reason="only Windows has sharing modes")


def list_names(directory):
    return sorted(path.name for path in directory.iterdir())


@contextmanager
def map_file(path):
    with path.open("rb") as file:
        mapping = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    with mapping:
        yield


@windows_only
@pytest.mark.parametrize("hold_file", [lambda path: path.open("rb"), map_file], ids=["open", "mapped"])
@pytest.mark.parametrize(("name", "held_name"), [("out.laz", "out.laz"), ("out.vpc", "out_tiles/in.laz")])
def test_an_output_in_use_is_refused_before_the_work(source, tmp_path, hold_file, name, held_name):
    api.remap_classes(source, tmp_path / name, table="0=2")
    with hold_file(tmp_path / held_name), pytest.raises(api.SemsegError, match="laz is open in another program"):
        api.remap_classes(source, tmp_path / name, table="0=3", listener=(log := RecordingListener()))
    assert not log.fractions and set(read_classes(tmp_path / held_name)) == {2}
    api.remap_classes(source, tmp_path / name, table="0=3")
    assert set(read_classes(tmp_path / held_name)) == {3}


@windows_only
def test_an_output_opened_during_the_run_keeps_every_earlier_output(source, tmp_path):
    api.remap_classes(source, source := tmp_path / "labelled.laz", table="0=2")
    outputs = {"json": tmp_path / "scores.json", "report": tmp_path / "report.html"}
    for path in outputs.values():
        path.write_bytes(b"earlier")
    with ExitStack() as open_files, pytest.raises(api.SemsegError, match=r"report\.html is open in another program"):
        listener = RecordingListener()
        listener.advanced = lambda _: open_files.enter_context(outputs["report"].open("rb"))
        api.evaluate(source, source, **outputs, listener=listener)
    assert [path.read_bytes() for path in outputs.values()] == [b"earlier"] * 2
    assert list_names(tmp_path) == ["in.laz", "labelled.laz", "report.html", "scores.json"]


def test_a_read_only_output_is_refused_before_the_work(source, tmp_path):
    (output := tmp_path / "out.laz").write_bytes(b"earlier")
    output.chmod(0o444)
    with pytest.raises(api.SemsegError, match="read-only"):
        api.remap_classes(source, output, table="0=2", listener=(log := RecordingListener()))
    assert not log.fractions and output.read_bytes() == b"earlier"


def test_an_open_read_only_input_is_read(source, tmp_path):
    source.chmod(0o444)
    with source.open("rb"):
        api.remap_classes(source, tmp_path / "out.laz", table="0=2")
    assert set(read_classes(tmp_path / "out.laz")) == {2}


@pytest.mark.parametrize("cancel_fraction", [0.2, 0.6, 0.95, 2])
@pytest.mark.parametrize("name", ["out.laz", "out.vpc"])
def test_memory_mapped_temporary_files_are_removed(source, tmp_path, monkeypatch, name, cancel_fraction):
    monkeypatch.setenv("SEMSEG_MEMORY_MB", "0")
    split_into_tiles(source, tmp_path / "tiles")
    listener = RecordingListener(lambda log: max(log.fractions, default=0) >= cancel_fraction)
    try:
        extent = [*ORIGIN[:2], *ORIGIN[:2] + 30]
        api.remap_classes(tmp_path / "tiles", tmp_path / name, table="0=2", extent=extent, listener=listener)
    except api.Cancelled:
        assert not list(tmp_path.rglob(".semseg-*"))  # while the traceback is alive
    assert not list(tmp_path.rglob(".semseg-*"))
    shutil.rmtree(tmp_path / "tiles")


@pytest.mark.parametrize("suffix", ["ply", "csv"])
def test_no_input_or_output_stays_open(source, tmp_path, suffix):
    api.export_cloud(source, tmp_path / f"points.{suffix}")
    api.import_cloud(tmp_path / f"points.{suffix}", tmp_path / "imported.laz")
    for name in ("in.laz", f"points.{suffix}", "imported.laz"):
        (tmp_path / name).unlink()
    assert not list_names(tmp_path)
