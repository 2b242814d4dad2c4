"""Inputs are never replaced, the outputs of a run are published together, and temporary directories are removed."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from semseg_plugin import api, cli
from semseg_plugin.core import temporary_directories
from semseg_plugin.core.bundled_models import get_bundled_model_path
from semseg_plugin.core.output_files import publish_together
from semseg_plugin.engine.io.model_file import load_model
from semseg_plugin.engine.pipeline.resume_state import TileOutputSet
from tests.clouds import (
    ORIGIN,
    RecordingListener,
    create_symlink,
    generate_house_scene,
    read_classes,
    split_into_tiles,
    write_las,
)


def read_files(directory):
    return {path.relative_to(directory): path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def remap(source, output, code=2, **parameters):
    return api.remap_classes(source, output, table=f"0-9={code}", **parameters)


@pytest.fixture
def source(tmp_path):
    return write_las(tmp_path / "in.laz", generate_house_scene()[0], crs=32631)


@pytest.fixture
def tile_directory(source):
    split_into_tiles(source, source.with_name("tiles"))
    return source.with_name("tiles")


@pytest.fixture
def run_cli(monkeypatch):
    monkeypatch.setattr(cli.signal, "signal", lambda *_: None)
    monkeypatch.setattr(cli, "configure_allocator", lambda: None)
    monkeypatch.setattr(cli.gc, "freeze", lambda: None)
    return lambda *arguments: cli.main([*map(str, arguments), "--quiet"])


def fail_to_replace(monkeypatch, failing_name):
    """Make the first move onto `failing_name` fail, as Windows does for an open file."""
    replace, failures = Path.replace, [PermissionError(13, "Permission denied")]

    def replace_or_fail(path, destination):
        if Path(destination).name == failing_name and failures:
            raise failures.pop()
        return replace(path, destination)

    monkeypatch.setattr(Path, "replace", replace_or_fail)


@pytest.mark.parametrize(
    ("input_name", "output_name"),
    [
        ("in.laz", "results/../in.laz"),
        ("in.laz", "a/b/../../symbolic/in.laz"),
        ("in.laz", "hard.laz"),
        ("tiles", "new/../tiles/tile01.laz"),
        ("survey.vpc", "new/../survey_tiles/tile03.laz"),
        ("survey_tiles", "survey.vpc"),
    ],
)
def test_no_path_alias_of_an_input_is_overwritten(source, tile_directory, tmp_path, input_name, output_name):
    if "symbolic" in output_name:
        create_symlink(tmp_path / "symbolic", tmp_path)
    os.link(source, tmp_path / "hard.laz")
    remap(tile_directory, tmp_path / "survey.vpc")
    expected = read_files(tmp_path)
    with pytest.raises(api.SemsegError, match="also an input"):
        remap(tmp_path / input_name, tmp_path / output_name, 3)
    assert read_files(tmp_path) == expected


def test_a_tile_outside_the_extent_is_protected(tile_directory):
    with pytest.raises(api.SemsegError, match="also an input"):
        remap(tile_directory, tile_directory / "tile03.laz", extent=[*ORIGIN[:2], *ORIGIN[:2] + 5])


def test_an_earlier_output_in_the_input_directory_is_replaced(tile_directory):
    for code in (2, 3):
        remap(tile_directory, tile_directory / "merged.laz", code)
        assert read_classes(tile_directory / "merged.laz").tolist() == [code] * 4000


def test_a_model_that_the_run_loads_is_protected(tmp_path):
    path = Path(shutil.copy(get_bundled_model_path("airborne-forest.safetensors"), tmp_path))
    with pytest.raises(api.SemsegError, match="also an input"), publish_together([path], []):
        load_model(path, "forest")


def test_sidecar_file_does_not_replace_an_input(source):
    source = source.rename(source.with_name("scan.labels"))
    with pytest.raises(api.SemsegError, match="also an input"):
        api.export_cloud(source, source.with_suffix(".txt"))
    assert list(source.parent.iterdir()) == [source] and len(read_classes(source)) == 4000


def test_a_shared_waveform_file_is_not_rewritten(tmp_path):
    source = write_las(tmp_path / "a.las", generate_house_scene()[0], 9)
    with source.open("r+b") as file:
        file.seek(6)
        file.write(b"\4")
    (tmp_path / "a.wdp").write_bytes(b"waveforms")
    expected_inode = (tmp_path / "a.wdp").stat().st_ino
    remap(source, tmp_path / "a.laz")
    remap(source, tmp_path / "b.laz")
    assert (tmp_path / "a.wdp").stat().st_ino == expected_inode and (tmp_path / "b.wdp").read_bytes() == b"waveforms"


@pytest.mark.parametrize("has_hard_links", [True, False])
@pytest.mark.parametrize("failing_name", ["errors.laz", "scores.json", "report.html"])
def test_a_failed_publication_restores_every_output(source, tmp_path, monkeypatch, failing_name, has_hard_links):
    remap(source, tmp_path / "labelled.laz")
    outputs = {"errors": "errors.laz", "json": "scores.json", "class_table": "new.csv", "report": "report.html"}
    for name in ("errors.laz", "scores.json", "report.html"):
        (tmp_path / name).write_text(f"earlier {name}")
    expected = read_files(tmp_path)
    fail_to_replace(monkeypatch, failing_name)
    if not has_hard_links:
        monkeypatch.setattr(os, "link", lambda *_, **__: os.stat(tmp_path / "missing"))
    with pytest.raises(api.SemsegError, match=f"Cannot write to .*{failing_name}"):
        api.evaluate(*[tmp_path / "labelled.laz"] * 2, **{key: tmp_path / name for key, name in outputs.items()})
    assert read_files(tmp_path) == expected


def test_a_failure_while_writing_the_last_output_publishes_none(source, tmp_path, monkeypatch):
    def cancel(*_):
        raise api.Cancelled

    remap(source, labelled := tmp_path / "labelled.laz")
    expected = read_files(tmp_path)
    monkeypatch.setattr("semseg_plugin.engine.evaluation.report.write_evaluation_report", cancel)
    with pytest.raises(api.Cancelled):
        api.evaluate(labelled, labelled, json=tmp_path / "a.json", report=tmp_path / "a.html")
    assert read_files(tmp_path) == expected


@pytest.mark.parametrize("failing_name", ["tile02.laz", "out.vpc"])
def test_a_failed_publication_keeps_the_earlier_vpc_and_resumes(tile_directory, tmp_path, monkeypatch, failing_name):
    remap(tile_directory, tmp_path / "out.vpc")
    expected = read_files(tmp_path / "out_tiles"), (tmp_path / "out.vpc").read_bytes()
    publish = TileOutputSet.publish

    def publish_with_failure(*arguments):
        fail_to_replace(monkeypatch, failing_name)
        publish(*arguments)

    monkeypatch.setattr(TileOutputSet, "publish", publish_with_failure)
    with pytest.raises(api.SemsegError, match="Cannot write"):
        remap(tile_directory, tmp_path / "out.vpc", 3)
    assert (read_files(tmp_path / "out_tiles"), (tmp_path / "out.vpc").read_bytes()) == expected
    monkeypatch.undo()
    remap(tile_directory, tmp_path / "out.vpc", 3, listener=(log := RecordingListener()))
    assert "4 tiles are finished already" in log and set(read_classes(tmp_path / "out_tiles" / "tile02.laz")) == {3}
    assert not (tmp_path / "out_unfinished").exists()


def test_a_vpc_with_a_missing_tile_is_not_published(tile_directory, tmp_path, monkeypatch):
    publish = TileOutputSet.publish

    def publish_without_a_tile(*arguments):
        (tmp_path / "out_tiles" / "tile01.laz").unlink()
        publish(*arguments)

    monkeypatch.setattr(TileOutputSet, "publish", publish_without_a_tile)
    with pytest.raises(api.SemsegError, match=r"1 output tiles are missing.*tile01"):
        remap(tile_directory, tmp_path / "out.vpc")
    assert not (tmp_path / "out.vpc").exists()


def test_margin_only_tile_is_not_reported_missing(tile_directory, tmp_path):
    api.classify_ground(tile_directory, tmp_path / "out.vpc", extent=[*ORIGIN[:2], *ORIGIN[:2] + 18], method="smrf")
    assert (tmp_path / "out.vpc").read_text().count('"href"') == 1


@pytest.mark.parametrize("has_semseg_history", [False, True])
@pytest.mark.parametrize("suffix", ["laz", "vpc"])
def test_a_pattern_of_two_tiles_does_not_overwrite_the_second(tile_directory, run_cli, suffix, has_semseg_history):
    paths = [tile_directory / "tile00.laz", tile_directory / "tile01.laz"]
    if has_semseg_history or suffix == "vpc":
        paths = [Path(remap(path, path.with_suffix(f".out.{suffix}"))["output"]) for path in paths]
    if suffix == "vpc" and not has_semseg_history:
        paths[1].write_text('{"features": [{"assets": {"data": {"href": "./tile01.laz"}}}]}')
    expected = read_files(tile_directory)
    assert run_cli("remap-classes", *paths, "--table", "0-9=3") == 1
    assert read_files(tile_directory) == expected
    assert run_cli("remap-classes", *paths, "--table", "0-9=3", "--overwrite") == 0
    assert paths[1].read_bytes() != expected[Path(paths[1].name)]


@pytest.mark.parametrize("name", ["out.laz", "out.copc.laz", "out.vpc"])
def test_an_earlier_result_is_replaced_without_overwrite(source, tile_directory, tmp_path, run_cli, name):
    for input_path in (source, source, tile_directory / "tile00.laz", tile_directory):
        assert run_cli("remap-classes", input_path, tmp_path / name, "--table", "0=3") == 0


def test_created_imported_and_exported_clouds_are_replaced_without_overwrite(source, tmp_path, run_cli):
    for _ in range(2):
        for name in ("sample.laz", "sample.copc.laz"):
            assert run_cli("create-sample", tmp_path / name, "--size", 30, "--density", 1) == 0
        for name in ("points.csv", "points.ply"):
            assert run_cli("export-cloud", source, tmp_path / name) == 0
        assert run_cli("import-cloud", tmp_path / "points.csv", tmp_path / "imported.laz") == 0


def test_foreign_text_clouds_and_tiles_need_overwrite(source, tile_directory, tmp_path, run_cli, capsys):
    (tmp_path / "scan.csv").write_text("x,y,z\n1,2,3\n")
    shutil.copytree(tile_directory, tmp_path / "out_tiles")
    expected = read_files(tmp_path)
    assert run_cli("export-cloud", source, tmp_path / "scan.csv") == 1
    assert run_cli("remap-classes", tile_directory, tmp_path / "out.vpc", "--table", "0=3") == 1
    assert read_files(tmp_path) == expected and capsys.readouterr().err.count("--overwrite") == 2


def test_version_is_that_of_the_plugin(capsys):
    with pytest.raises(SystemExit, match="0"):
        cli.main(["--version"])
    name, version = capsys.readouterr().out.split()
    assert name == "semseg" and f"\nversion={version}\n" in (Path(cli.__file__).parents[1] / "metadata.txt").read_text()


HOLD_DIRECTORY = """
import pathlib, sys
from semseg_plugin.core.temporary_directories import create_locked_directory
with create_locked_directory(pathlib.Path(sys.argv[1])) as directory:
    print(directory, flush=True)
    sys.stdin.read()
"""


def test_only_the_directory_of_a_killed_run_is_removed(source, tmp_path):
    command = [sys.executable, "-c", HOLD_DIRECTORY, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        directory = Path(process.stdout.readline().strip())
        remap(source, tmp_path / "results" / "out.laz")
        assert directory.is_dir()
        process.kill()
    assert directory.is_dir()
    remap(source, tmp_path / "results" / "out.laz")
    assert not directory.exists()


def test_the_directory_of_another_machine_is_removed_only_after_its_heartbeat_expires(source, tmp_path):
    directory, user_directory = tmp_path / ".semseg-0123456789abcdef", tmp_path / ".semseg-notes"
    directory.mkdir()
    user_directory.mkdir()
    (owner_path := directory / temporary_directories.OWNER_FILE_NAME).write_text("another machine")
    expired_time = time.time() - temporary_directories.HEARTBEAT_EXPIRY_SECONDS - 10
    for path, expected in ((user_directory, True), (directory, True), (owner_path, False)):
        os.utime(path, (expired_time, expired_time))
        remap(source, tmp_path / "out.laz")
        assert directory.exists() == expected and user_directory.exists()


def test_a_temporary_directory_beside_an_output_has_default_permissions(tmp_path):
    (tmp_path / "plain").mkdir()
    with temporary_directories.create_locked_directory(tmp_path) as directory:
        assert directory.stat().st_mode == (tmp_path / "plain").stat().st_mode
