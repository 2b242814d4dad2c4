"""Writing a single-band Cloud Optimized GeoTIFF window by window, and verifying that all of it reached the disk."""

from __future__ import annotations

import errno
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from ...core.errors import SemsegError
from ...core.progress import Progress
from ..geometry.grid import Grid
from ..geometry.parallel import get_thread_count
from .coordinate_frame import CoordinateFrame, get_horizontal_crs, get_unit_name

NO_DATA = -9999.0
_MAX_CELL_COUNT = 10**11
_CACHE_BYTES = 128 << 20
_COG_OPTIONS = {
    "compress": "deflate",
    "level": 1,
    "predictor": "floating_point",
    "overview_resampling": "average",
    "sparse_ok": True,
    "bigtiff": "if_safer",
}


def check_raster_size(grid: Grid) -> None:
    rows, columns = grid.shape
    if rows * columns > _MAX_CELL_COUNT:
        raise SemsegError(
            "A raster of {columns:,} by {rows:,} cells is too large. Set an extent or a larger cell size.",
            columns=columns,
            rows=rows,
        )


@contextmanager
def create_geotiff(
    path: Path, staging_path: Path, grid: Grid, frame: CoordinateFrame, progress: Progress, unit: str | None = None
) -> Iterator[Callable[[Grid, np.ndarray], None]]:
    """Yield a function that writes a part of `grid`, with NaN for no data. The parts must be disjoint.

    They go to the uncompressed `staging_path`, since the overviews of a COG precede its cells. Without `unit`, values
    are passed in metres and written in the vertical unit of `frame`.

    Raises:
        OSError: If the file is incomplete.
    """
    import rasterio
    import rasterio.shutil
    from rasterio._err import CPLE_BaseError
    from rasterio.windows import Window

    incomplete_error = OSError(errno.EIO, "the GeoTIFF is incomplete; check the free disk space")
    checksums: list[tuple[Window, int]] = []

    def write_part(part: Grid, values: np.ndarray) -> None:
        values = np.nan_to_num(values[::-1] / (1 if unit else frame.vertical_scale), nan=NO_DATA)
        values = values.astype(np.float32, order="C")
        top = grid.row + grid.shape[0] - part.row - part.shape[0]
        window = Window(part.column - grid.column, top, part.shape[1], part.shape[0])
        staged.write(values, 1, window=window)
        checksums.append((window, zlib.crc32(values.data)))

    try:
        with rasterio.Env(GDAL_CACHEMAX=_CACHE_BYTES):
            with rasterio.open(staging_path, "w", **_create_staging_profile(grid, frame)) as staged:
                staged.units = (unit or get_unit_name(frame.vertical_scale),)
                yield write_part
            progress.raise_if_cancelled()
            rasterio.shutil.copy(staging_path, path, driver="COG", num_threads=get_thread_count(), **_COG_OPTIONS)
            staging_path.unlink()
            # GDAL flushes its cache on closing, and raises no error if that fails.
            with rasterio.open(path) as image:
                for window, checksum in checksums:
                    progress.raise_if_cancelled()
                    if zlib.crc32(image.read(1, window=window)) != checksum:
                        raise incomplete_error
                if not (image.units[0] and image.nodata == NO_DATA):
                    raise incomplete_error
    except (rasterio.errors.RasterioError, CPLE_BaseError) as error:
        raise incomplete_error from error


def is_semseg_raster(path: Path) -> bool:
    """Return whether `path` has the layout, data type, no-data value and band unit that `create_geotiff` writes."""
    import rasterio

    try:
        with rasterio.open(path) as image:
            is_cog = image.tags(ns="IMAGE_STRUCTURE").get("LAYOUT") == "COG"
            return bool(is_cog and image.dtypes == ("float32",) and image.nodata == NO_DATA and image.units[0])
    except rasterio.errors.RasterioError:
        return False


def _create_staging_profile(grid: Grid, frame: CoordinateFrame) -> dict[str, Any]:
    from rasterio import Affine

    (rows, columns), size = grid.shape, grid.cell_size / frame.horizontal_scale
    return {
        "driver": "GTiff",
        "width": columns,
        "height": rows,
        "count": 1,
        "dtype": "float32",
        "nodata": NO_DATA,
        "crs": get_horizontal_crs(frame.map_crs).to_wkt() if frame.map_crs else None,
        "transform": Affine(size, 0, grid.column * size, 0, -size, (grid.row + rows) * size),
        "tiled": True,
        "sparse_ok": True,
        "bigtiff": "if_safer",
    }
