"""The products of one run of Classify tile agree with its classes, and with each other."""

import numpy as np
import pytest
import rasterio

from semseg_plugin import api
from semseg_plugin.engine.io.ogr import import_pyogrio
from tests.clouds import RecordingListener, generate_house_scene, write_las


def test_rejected_ground_is_not_in_the_ground_elevation_of_buildings(tmp_path, forest_path):
    xyz, is_roof = generate_house_scene(20_000)
    is_outlier = ~is_roof & (np.arange(len(xyz)) % 50 == 0)
    xyz[is_outlier, 2] += 20
    path = write_las(tmp_path / "in.laz", xyz, crs="EPSG:32632", classification=np.where(is_roof, 6, 2))
    api.classify_tile(path, tmp_path / "out.laz", model=forest_path, buildings=tmp_path / "buildings.gpkg")
    *_, (elevations,) = import_pyogrio().raw.read(tmp_path / "buildings.gpkg", columns=["ground_elevation"])
    assert elevations.tolist() == pytest.approx([0], abs=0.2)


def test_the_chm_uses_the_vegetation_classes_that_the_model_assigns(tmp_path, forest_path):
    xyz, is_roof = generate_house_scene()
    path = write_las(tmp_path / "in.laz", xyz, crs="EPSG:32632", classification=np.where(is_roof, 1, 2))
    listener, settings = RecordingListener(), {"change": "listed", "classes": "2", "model": forest_path}
    api.classify_tile(path, tmp_path / "out.laz", chm=tmp_path / "chm.tif", listener=listener, **settings)
    with rasterio.open(tmp_path / "chm.tif") as raster:
        assert raster.read(1).max() < 1 and "Vegetation is not classified" not in listener


def test_a_failed_run_with_products_does_not_promise_to_resume(tmp_path, forest_path):
    (tmp_path / "tiles").mkdir()
    write_las(tmp_path / "tiles" / "a.laz", generate_house_scene()[0], crs="EPSG:32632")
    (tmp_path / "tiles" / "b.laz").write_bytes(b"truncated")
    with pytest.raises(api.SemsegError, match="processes every tile again"):
        api.classify_tile(tmp_path / "tiles", tmp_path / "out.vpc", model=forest_path, dtm=tmp_path / "dtm.tif")
