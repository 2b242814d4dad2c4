"""Generates and reads small point clouds with laspy, independently of the code under test."""

from contextlib import suppress

import laspy
import numpy as np
import pyproj
import pytest

from semseg_plugin import api

ORIGIN = np.array([500_000.0, 5_000_000.0, 0.0])


def create_symlink(path, target):
    """Windows needs a privilege for this, and Wine 8 reports success without creating the link."""
    with suppress(OSError):
        path.symlink_to(target, target.is_dir())
    if not path.is_symlink():
        pytest.skip("symbolic links are unavailable")


class RecordingListener(api.Listener):
    """Records a tool's events, and cancels when `stop(listener)` is true."""

    def __init__(self, stop=lambda log: False):
        self.lines, self.fractions, self.events, self._should_cancel = [], [], [], stop

    def logged(self, message, warning):
        self.lines.append(str(message))

    def advanced(self, fraction):
        self.fractions.append(fraction)

    def measured(self, kind, values):
        self.events.append((kind, values))

    def is_cancelled(self):
        return self._should_cancel(self)

    def __contains__(self, text):
        return any(text in line for line in self.lines)


def generate_house_scene(count=4000, size=40, seed=0):
    """Return (count, 3) points of flat ground with a 10 m wide building, and the roof mask."""
    rng = np.random.default_rng(seed)
    xyz = rng.random((count, 3)) * [size, size, 0.03]
    is_roof = (np.abs(xyz[:, :2] - size / 2) < 5).all(axis=1)
    xyz[is_roof, 2] += 6
    return (xyz + ORIGIN).round(2), is_roof


def write_las(path, xyz, point_format=6, version=None, crs=None, scales=(0.01, 0.01, 0.01), records=(), **fields):
    header = laspy.LasHeader(point_format=point_format, version=version)
    header.scales, header.offsets = np.array(scales), np.floor(np.median(xyz, axis=0)) if len(xyz) else np.zeros(3)
    if crs:
        header.add_crs(pyproj.CRS(crs))
    header.vlrs.extend(records)
    cloud = laspy.LasData(header, laspy.ScaleAwarePointRecord.zeros(len(xyz), header=header))
    cloud.x, cloud.y, cloud.z = np.asarray(xyz, float).T
    for name, values in fields.items():
        cloud[name] = np.broadcast_to(values, len(xyz)).copy()
    path.parent.mkdir(parents=True, exist_ok=True)
    cloud.write(path)
    return path


def read_classes(path):
    return np.array(laspy.read(path).classification)


def split_into_tiles(source, directory, across=2):
    """Write `source` as tiles in `directory`. Returns the indices of each tile's points, by its file name."""
    cloud, tiles = laspy.read(source), {}
    min_xy, max_xy = cloud.header.mins[:2], cloud.header.maxs[:2] + 0.01
    column, row = ((cloud.xyz[:, :2] - min_xy) / (max_xy - min_xy) * across).astype(int).T
    directory.mkdir()
    for number in range(across**2):
        tiles[f"tile{number:02}.laz"] = indices = np.flatnonzero(row * across + column == number)
        cloud[indices].write(directory / f"tile{number:02}.laz")
    return tiles


def read_tiled_classes(directory, tiles):
    """Return the classes of the tiles in `directory`, in the point order of the source of `split_into_tiles`."""
    classes = np.zeros(sum(map(len, tiles.values())), np.uint8)
    for name, indices in tiles.items():
        classes[indices] = read_classes(directory / name)
    return classes


def create_box_feature(west, south, east, north, **properties):
    """A GeoJSON feature, in metres from `ORIGIN`."""
    ring = np.array([(west, south), (east, south), (east, north), (west, north), (west, south)]) + ORIGIN[:2]
    return {
        "type": "Feature",
        "properties": properties,
        "geometry": {"type": "Polygon", "coordinates": [ring.tolist()]},
    }


def create_feature_collection(*features):
    return {"type": "FeatureCollection", "features": list(features)}


def assert_only_classes_differ(before, after):
    assert (after.header.scales == before.header.scales).all()
    assert (after.header.offsets == before.header.offsets).all()
    for name in set(before.point_format.dimension_names) - {"classification"}:
        np.testing.assert_array_equal(np.asarray(after[name]), np.asarray(before[name]), name)

    def list_records(cloud):
        preserved_records = [
            record
            for record in [*cloud.vlrs, *(cloud.evlrs or ())]
            if record.user_id not in ("copc", "qgis", "semseg", "laszip encoded")
        ]
        return [
            (record.user_id, record.record_id, record.user_id == "LASF_Spec" or record.record_data_bytes())
            for record in preserved_records
        ]

    assert list_records(after) == list_records(before)
