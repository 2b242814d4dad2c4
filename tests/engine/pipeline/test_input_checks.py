"""Clouds without a CRS, and directories that hold earlier outputs."""

import numpy as np
import pytest

from semseg_plugin import api
from semseg_plugin.tools import TOOLS
from semseg_plugin.tools.parameters import Cloud
from tests.clouds import ORIGIN, RecordingListener, generate_house_scene, read_classes, split_into_tiles, write_las

LOCAL, ROOF = generate_house_scene()[0] - ORIGIN, generate_house_scene()[1]
DEGREES = LOCAL * [1.3e-5, 0.9e-5, 1] + [2.3, 46.8, 100]


@pytest.mark.parametrize(
    ("xyz", "scales", "crs"),
    [
        (DEGREES, (1e-7, 1e-7, 0.01), "EPSG:4326"),
        (DEGREES - np.array([120, 80, 0]), (1e-8, 1e-8, 1e-4), "EPSG:4326"),
        (LOCAL * 1000, (1, 1, 1), 'LOCAL_CS["Local",UNIT["millimetre",0.001]]'),
        ((LOCAL + ORIGIN) * 100, (1, 1, 1), "+proj=utm +zone=31 +units=cm"),
        (LOCAL * 100, (0.1, 0.1, 0.1), "+proj=tmerc +units=cm"),
    ],
)
def test_other_units_are_refused_until_a_crs_is_given(xyz, scales, crs, tmp_path):
    source = write_las(tmp_path / "in.laz", xyz, scales=scales)
    with pytest.raises(api.SemsegError, match="--crs"):
        api.classify_ground(source, tmp_path / "out.laz")
    api.export_cloud(source, tmp_path / "out.csv")
    api.classify_ground(source, tmp_path / "out.laz", crs=crs)
    assert ((read_classes(tmp_path / "out.laz") == 2) != ROOF).mean() > 0.99


@pytest.mark.parametrize(
    "xyz",
    [LOCAL - 20, LOCAL / 100, LOCAL * [0.01, 0.01, 3], LOCAL * [40, 40, 1], np.vstack([LOCAL + ORIGIN, [0, 0, 0]])],
    ids=["plot", "object", "stem", "sparse", "outlier"],
)
def test_plausible_metres_are_accepted(xyz, tmp_path):
    source = write_las(tmp_path / "in.laz", xyz, scales=[0.01 if xyz.max() > 1e4 else 1e-5] * 3)
    assert api.classify_ground(source, tmp_path / "out.laz")["points"] == len(xyz)


def test_every_tool_that_reads_a_cloud_takes_a_crs(tmp_path):
    for tool in TOOLS:
        if any(isinstance(parameter, Cloud) for parameter in tool.parameters):
            assert [parameter.name for parameter in tool.parameters].count("crs") == 1, tool.name
    source = write_las(tmp_path / "in.laz", DEGREES, scales=(1e-7, 1e-7, 0.01), classification=np.where(ROOF, 6, 2))
    assert api.evaluate(source, source, crs="EPSG:4326")["overall_accuracy"] == 1


@pytest.fixture
def tiles(tmp_path):
    split_into_tiles(write_las(tmp_path / "whole.laz", generate_house_scene()[0]), tmp_path / "tiles")
    return tmp_path / "tiles"


def test_outputs_beside_their_sources_are_skipped(tiles):
    extent = (*(ORIGIN[:2] + 12), *(ORIGIN[:2] + 25))
    api.classify_ground(tiles / "tile00.laz", tiles / "a_ground.laz")
    api.classify_ground(tiles, tiles / "crop.laz", extent=extent)
    for _ in range(2):
        assert api.classify_ground(tiles, tiles / "merged.laz", listener=(log := RecordingListener()))["points"] == len(
            LOCAL
        )
    assert all(f"Skipped {name}.laz" in log for name in ("a_ground", "crop", "merged"))


def test_outputs_without_their_sources_are_read(tiles, tmp_path):
    api.classify_ground(tiles, tmp_path / "result.vpc")
    for _ in range(2):
        results = api.classify_noise(tmp_path / "result_tiles", tmp_path / "result_tiles" / "merged.laz")
        assert results["points"] == len(LOCAL)
    (tmp_path / "result_tiles" / "tile00.laz").replace(tiles / "tile00.laz")
    assert api.classify_ground(tiles, tmp_path / "mixed.laz")["points"] == len(LOCAL)
