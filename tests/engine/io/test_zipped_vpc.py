"""The .vpz files that QGIS 4 writes."""

import json
import zipfile

import pytest

from semseg_plugin import api
from tests.clouds import generate_house_scene, read_classes, write_las


def write_vpz(path, locations, member_names=("survey.vpc",)):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in member_names:
            archive.writestr(
                name, json.dumps({"features": [{"assets": {"data": {"href": href}}} for href in locations]})
            )
    return path


def test_tiles_are_found_relative_to_the_archive(tmp_path):
    for seed, name in enumerate("ab"):
        write_las(tmp_path / "tiles" / f"{name}.laz", generate_house_scene(200, seed=seed)[0], crs=32631)
    source = write_vpz(tmp_path / "renamed.VPZ", ["./tiles/a.laz", "./tiles/b.laz"])
    api.remap_classes(source, tmp_path / "out.laz", table="0=2")
    assert read_classes(tmp_path / "out.laz").tolist() == [2] * 400


@pytest.mark.parametrize(
    ("locations", "member_names", "cause"),
    [
        (["a.laz"], ["notes.txt"], "one .vpc file in the archive, got 0"),
        (["a.laz"], ["a.vpc", "b.vpc"], "one .vpc file in the archive, got 2"),
        (["survey.vpz"], ["a.vpc"], "no other virtual point cloud"),
    ],
)
def test_an_invalid_archive_is_refused(tmp_path, locations, member_names, cause):
    with pytest.raises(api.SemsegError, match=cause):
        api.remap_classes(write_vpz(tmp_path / "survey.vpz", locations, member_names), tmp_path / "a.las", table="0=2")


def test_a_corrupt_archive_is_refused(tmp_path):
    data = write_vpz(path := tmp_path / "survey.vpz", ["a.laz"]).read_bytes()
    for corrupt_data in (b"", data[:-10], data[:45] + bytes(10) + data[55:]):
        path.write_bytes(corrupt_data)
        with pytest.raises(api.SemsegError, match="as a virtual point cloud"):
            api.remap_classes(path, tmp_path / "out.laz", table="0=2")
