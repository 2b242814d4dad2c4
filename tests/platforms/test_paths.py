"""UNC, long and non-ASCII paths, invalid names and letter case."""

import json
import os
import shutil
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
import rasterio

from semseg_plugin import api
from semseg_plugin.core.bundled_models import get_bundled_model_path
from semseg_plugin.core.progress import Progress
from semseg_plugin.engine.io.model_file import load_model, save_model
from semseg_plugin.engine.io.vector_files import read_features
from tests.clouds import RecordingListener, generate_house_scene, read_classes, split_into_tiles, write_las


def enable_long_paths(path, monkeypatch):
    try:
        path.mkdir(parents=True)
    except FileNotFoundError:
        pytest.skip("the Windows setting LongPathsEnabled is off")
    try:
        os.path.realpath(path)
    except OSError:  # Wine 8's GetFinalPathNameByHandle has a buffer of MAX_PATH characters
        monkeypatch.setattr(os.path, "realpath", lambda path, strict=False: os.path.abspath(path))


@pytest.fixture(params=["non-ascii", "long", "unc"])
def directory(request, tmp_path, monkeypatch):
    with ExitStack() as cleanup:
        if request.param == "unc":
            share = os.environ.get("SEMSEG_TEST_SHARE") or pytest.skip("SEMSEG_TEST_SHARE names no UNC share")
            path = Path(cleanup.enter_context(tempfile.TemporaryDirectory(dir=share)))
        else:
            # Code page 1252 has "é", but none of the Chinese, Polish and Cyrillic letters.
            path = tmp_path / (
                "Relevé 点云 Łódź Ж #1, 50%" if request.param == "non-ascii" else "/".join(["d" * 70] * 4)
            )
            if request.param == "long":
                enable_long_paths(path, monkeypatch)
            path.mkdir(parents=True, exist_ok=True)
        yield path
        assert not list(path.rglob(".semseg-*"))


@pytest.fixture
def case_insensitive_directory(source):
    if not source.with_name("IN.LAZ").exists():
        pytest.skip("the file system is case-sensitive")
    return source.parent


def test_tiles_and_reports_round_trip(source, directory):
    split_into_tiles(source, directory / "tiles")
    vpc = directory / "résultat 云.vpc"
    for code in (2, 3):
        api.remap_classes(directory / "tiles", vpc, table=f"0={code}")
    assert json.loads(vpc.read_bytes())["features"][0]["assets"]["data"]["href"] == "./résultat 云_tiles/tile00.laz"
    api.remap_classes(vpc, merged := directory / "云.laz", table="3=6")
    assert read_classes(merged).tolist() == [6] * 400
    api.evaluate(merged, merged, report=directory / "云.html", json=directory / "云.json")
    assert "云.laz" in (directory / "云.html").read_text(encoding="utf-8")
    assert json.loads((directory / "云.json").read_bytes())["overall_accuracy"] == 1


def test_a_model_file_round_trips(directory):
    path = Path(shutil.copy(get_bundled_model_path("airborne-forest.safetensors"), directory / "模型.safetensors"))
    card, arrays = load_model(path, "forest")
    save_model(path, card, arrays, Progress())
    assert load_model(path, "forest")[0].classes == card.classes


def test_gdal_writes_and_reads_rasters_and_vectors(directory):
    xyz, is_roof = generate_house_scene()
    source = write_las(directory / "云.laz", xyz, crs=32631, classification=np.where(is_roof, 6, 2))
    for _ in range(2):
        api.create_rasters(source, density=directory / "密度.tif", cell=10)
        api.extract_buildings(source, directory / "建筑.gpkg")
    with rasterio.open(directory / "密度.tif") as raster:
        assert raster.crs.to_epsg() == 32631 and raster.read(1, masked=True).max() == pytest.approx(2.5, abs=0.5)
    assert read_features((directory / "建筑.gpkg", None), "Polygon").geometries[0].area == pytest.approx(100, rel=0.2)


@pytest.mark.parametrize(
    "name",
    [
        pytest.param("n" * 300 + ".laz", id="long"),
        *(["what?.laz", "a|b/out.laz", "12:30.laz", "con.laz"] if sys.platform == "win32" else []),
    ],
)
def test_an_invalid_output_name_is_refused_before_the_work(source, tmp_path, name):
    with pytest.raises(api.SemsegError, match=r"may be too long|Windows does not allow"):
        api.remap_classes(source, f"{tmp_path}/{name}", table="0=2", listener=(log := RecordingListener()))
    assert not log.fractions and list(tmp_path.iterdir()) == [source]


def test_an_input_in_another_letter_case_is_not_overwritten(source, case_insensitive_directory):
    with pytest.raises(api.SemsegError, match="also an input"):
        api.remap_classes(source, str(source).upper(), table="0=2")
    assert set(read_classes(source)) == {0}


def test_two_outputs_that_differ_only_in_letter_case_are_refused(source, case_insensitive_directory):
    with pytest.raises(api.SemsegError, match="Two outputs have the same path"):
        api.create_rasters(source, dsm=source.with_name("a.tif"), density=source.with_name("A.TIF"))


def test_a_tile_listed_in_two_letter_cases_is_read_once(source, case_insensitive_directory):
    features = [{"assets": {"data": {"href": name}}} for name in ("in.laz", "IN.LAZ")]
    source.with_name("survey.vpc").write_text(json.dumps({"features": features}))
    api.remap_classes(source.with_name("survey.vpc"), source.with_name("out.laz"), table="0=2")
    assert len(read_classes(source.with_name("out.laz"))) == 400


def test_upper_case_extensions_select_the_format(source, tmp_path):
    (tmp_path / "tiles").mkdir()
    for name in ("A.LAZ", "A.COPC.LAZ"):  # the second stands for QGIS's index of the first
        shutil.copy(source, tmp_path / "tiles" / name)
    api.remap_classes(tmp_path / "tiles", tmp_path / "OUT.VPC", table="0=2")
    api.remap_classes(tmp_path / "OUT.VPC", tmp_path / "OUT.LAZ", table="2=3")
    assert read_classes(tmp_path / "OUT.LAZ").tolist() == [3] * 400
    assert (tmp_path / "OUT.LAZ").read_bytes()[104] == 0x80 | 6  # compressed
