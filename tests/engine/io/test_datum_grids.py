"""Transformations between datums use the grids of QGIS, and warn when a grid is missing."""

import os
import subprocess
import sys

import numpy as np
import pyproj
import pytest
import rasterio

from semseg_plugin import api
from semseg_plugin.engine.io.coordinate_frame import find_missing_grids
from tests.clouds import ORIGIN, RecordingListener, generate_house_scene, write_las

GRID_NAME = "uk_os_OSTN15_NTv2_OSGBtoETRS.tif"
BRITISH_ORIGIN = np.array([450_000.0, 250_000.0, 0.0])
TRANSFORM_SCRIPT = """
import pyproj
from semseg_plugin.engine.io.coordinate_frame import CoordinateFrame, find_missing_grids
source, target = pyproj.CRS(4277), pyproj.CRS(4258)
print(*CoordinateFrame(target).transform_from_crs(source, -1.0, 52.0), *find_missing_grids(source, target, (-1, 52)))
"""


@pytest.mark.parametrize(("epsg", "warning_count"), [(4258, 1), (4277, 0), (27700, 0)])
@pytest.mark.parametrize("parameter", ["polygons", "extent"])
def test_a_missing_grid_causes_one_warning(tmp_path, parameter, epsg, warning_count):
    source = write_las(tmp_path / "in.laz", generate_house_scene(400)[0] - ORIGIN + BRITISH_ORIGIN, crs=27700)
    transformer = pyproj.Transformer.from_crs(27700, epsg, always_xy=True)
    west, south, east, north = box = transformer.transform_bounds(*BRITISH_ORIGIN[:2], *BRITISH_ORIGIN[:2] + 30)
    log, output = RecordingListener(), tmp_path / "out.laz"
    if parameter == "extent":
        api.remap_classes(source, output, table="0=2", extent={"box": box, "crs": f"EPSG:{epsg}"}, listener=log)
    else:
        geometry = {"type": "Polygon", "coordinates": [[(west, south), (east, south), (east, north), (west, south)]]}
        polygons = {"features": [{"geometry": geometry, "properties": {"class": 6}}], "crs": f"EPSG:{epsg}"}
        api.label_from_polygons(source, polygons, output, purpose="correct", listener=log)
    assert sum(GRID_NAME in line for line in log.lines) == warning_count


def test_the_grid_of_another_region_is_not_reported():
    assert find_missing_grids(pyproj.CRS(4326), pyproj.CRS(25832), (9, 48)) == []
    assert find_missing_grids(pyproj.CRS(4267), pyproj.CRS(4269), (-100, 40))[0].startswith("us_noaa")
    assert find_missing_grids(pyproj.CRS(4267), pyproj.CRS(4269), (-100, 60))[0].startswith("ca_nrc")


def test_a_grid_in_a_directory_of_qgis_is_used(tmp_path):
    profile = {"width": 20, "height": 20, "count": 2, "dtype": "float32", "crs": "EPSG:4277"}
    with rasterio.open(tmp_path / GRID_NAME, "w", transform=rasterio.Affine(1, 0, -10, 0, -1, 62), **profile) as grid:
        grid.write(np.full((2, 20, 20), 36, np.float32))  # latitude and longitude offsets in arcseconds
    variables = {**os.environ, "SEMSEG_PROJ_GRIDS": os.pathsep.join([str(tmp_path / "absent"), str(tmp_path)])}
    stdout = subprocess.check_output([sys.executable, "-c", TRANSFORM_SCRIPT], env=variables, text=True)
    assert list(map(float, stdout.split())) == pytest.approx([-0.99, 52.01], abs=1e-8)
