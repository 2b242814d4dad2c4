"""PNG encoding of the images in reports."""

from __future__ import annotations

import warnings

import numpy as np


def encode_png(colours: np.ndarray) -> bytes:
    """Encode (rows, columns, 3) RGB values from 0 to 255, whose rows go north."""
    import rasterio

    with warnings.catch_warnings(), rasterio.MemoryFile() as memory_file:
        warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
        with memory_file.open("PNG", colours.shape[1], colours.shape[0], 3, dtype="uint8", zlevel=3) as image:
            image.write(colours[::-1].transpose(2, 0, 1).astype(np.uint8))
        return memory_file.read()
