"""The image baseline of Semantic3D (Hackel et al. 2017, section 3.1): 2D colour segmentation, back-projected.

A small U-Net replaces the paper's associative hierarchical fields.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from ....core.model_card import require_valid
from ...geometry.parallel import kernel
from ..interface import NetworkInput, NetworkOutput, OptimizerConfig
from ..point_table import HEIGHT, X, Y, Z
from ..settings_reader import check_memory_limit
from ..windows import PointWindow, WindowNetwork, compute_sampling_keys, round_to_power_of_two

_FACE_COUNT = 6
_SCANNER_HEIGHT = 1.6  # metres


def project_top_down(table: np.ndarray, width: float, side: int) -> tuple[np.ndarray, np.ndarray]:
    """Project orthographically. Return (n,) int64 pixel indices, -1 outside the image, and (n,) depths in metres."""
    column, row = (np.floor((table[:, axis] / width + 0.5) * side).astype(np.int64) for axis in (X, Y))
    inside = (np.minimum(column, row) >= 0) & (np.maximum(column, row) < side)
    return np.where(inside, row * side + column, -1), -table[:, Z]


def estimate_scanner_position(table: np.ndarray) -> np.ndarray:
    """Estimate the scanner position, which files do not store, as the median x and y at tripod height."""
    terrain = np.median(table[:, Z] - table[:, HEIGHT])
    return np.array([np.median(table[:, X]), np.median(table[:, Y]), terrain + _SCANNER_HEIGHT], np.float32)


def project_cube_map(rays: np.ndarray, side: int) -> tuple[np.ndarray, np.ndarray]:
    """Return (n,) pixel indices and depths of (n, 3) `rays` on the cube faces +x, -x, +y, -y, +z and -z."""
    axis, indices = np.abs(rays).argmax(axis=1), np.arange(len(rays))
    major = rays[indices, axis]
    depth = np.maximum(np.abs(major), np.float32(1e-6))
    u, v = rays[indices, np.array([Y, X, X])[axis]] / depth, rays[indices, np.array([Z, Z, Y])[axis]] / depth
    column, row = (np.minimum((values + 1) / 2 * side, side - 1).astype(np.int64) for values in (u, v))
    return ((2 * axis + (major < 0)) * side + row) * side + column, depth


@kernel
def find_visible_points(
    pixels: np.ndarray, depths: np.ndarray, tie_breakers: np.ndarray, pixel_count: int
) -> np.ndarray:
    """Return the (pixel_count,) int64 index of the nearest point per pixel, or -1. The lower tie breaker wins."""
    nearest_points = np.full(pixel_count, -1, np.int64)
    for i, pixel in enumerate(pixels):
        if pixel >= 0:
            current = nearest_points[pixel]
            if (
                current < 0
                or depths[i] < depths[current]
                or (depths[i] == depths[current] and tie_breakers[i] < tie_breakers[current])
            ):
                nearest_points[pixel] = i
    return nearest_points


def _build_convolution_block(in_channels: int, out_channels: int, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(in_channels, out_channels, 3, stride, 1, bias=False), nn.BatchNorm2d(out_channels), nn.ReLU(True)
    )


class ImageBaseline(WindowNetwork):
    """Renders a window as one image of `side` pixels, or six if `cube` is set. A pixel has RGB and a validity mask."""

    ATTRIBUTES: ClassVar[tuple[str, ...]] = ("colour",)
    VARIANTS: ClassVar[dict[str, dict[str, Any]]] = {"cube-map": {"cube": True}, "top-down": {"cube": False}}

    def __init__(self, settings: dict[str, Any], class_count: int, radiometry_channels: int) -> None:
        super().__init__(settings, class_count, radiometry_channels)
        widths, self.is_cube = self.settings_reader.get_int_list("widths"), self.settings_reader.get_bool("cube")
        self.side = self.settings_reader.get_int("side", 2048, 2 ** len(widths))
        require_valid(radiometry_channels >= 3, "attributes")
        check_memory_limit(
            _FACE_COUNT * self.side**2 * 2 * max(width // 4**level for level, width in enumerate(widths))
        )
        self.encoders = nn.ModuleList(
            nn.Sequential(
                _build_convolution_block(input_width, width, 2 if level else 1), _build_convolution_block(width, width)
            )
            for level, (input_width, width) in enumerate(zip([4, *widths], widths, strict=False))
        )
        self.decoders = nn.ModuleList(
            _build_convolution_block(skip + coarse_width, skip) for skip, coarse_width in itertools.pairwise(widths)
        )
        self.head = nn.Linear(widths[0], class_count)

    @classmethod
    def get_scaled_settings(cls, spacing: float) -> dict[str, Any]:
        core = round_to_power_of_two(256 * spacing, 2, 256)
        window = {"paper": False, "spacing": spacing, "core": core, "context": core / 4}
        return {**window, "cube": False, "side": 96, "widths": [16, 24, 32, 48, 64]}

    @classmethod
    def get_paper_settings(cls, spacing: float) -> dict[str, Any]:
        window = {"paper": True, "spacing": spacing, "core": 64, "context": 32}
        return {**window, "cube": True, "side": 512, "widths": [16, 32, 64, 128, 256]}

    def adapt_optimizer_config(self, optimizer_config: OptimizerConfig) -> OptimizerConfig:
        pixels = self.side**2 * (_FACE_COUNT if self.is_cube else 1)
        return replace(
            optimizer_config, crop_points=pixels, crops_per_batch=2 if self.is_cube else 4, validation_points=3_000_000
        )

    def segment_images(self, images: Tensor) -> Tensor:
        """Compute (images, side, side, classes) logits from (images, side, side, 4) `images`."""
        features, skips = images.movedim(3, 1), []
        for encoder in self.encoders:
            features = encoder(features)
            skips.append(features)
        for decoder, skip in reversed(list(zip(self.decoders, skips, strict=False))):
            features = decoder(
                torch.cat([skip, nn.functional.interpolate(features, skip.shape[2:]).to(skip.dtype)], dim=1)
            )
        return self.head(features.movedim(1, 3))

    def forward_windows(self, windows: Sequence[PointWindow], batch: NetworkInput) -> NetworkOutput:
        """Only visible points contribute to the loss. An occluded point gets the label of its pixel."""
        device, pixel_count = batch.table.device, self.side**2 * (_FACE_COUNT if self.is_cube else 1)
        images, pixel_indices, supervised_rows = np.zeros((len(windows), pixel_count, 4), np.float32), [], []
        for index, (window, image) in enumerate(zip(windows, images, strict=True)):
            table = window.table
            pixels, depths = (
                project_cube_map(table[:, :HEIGHT] - estimate_scanner_position(table), self.side)
                if self.is_cube
                else project_top_down(table, self.width, self.side)
            )
            nearest_points = find_visible_points(pixels, depths, compute_sampling_keys(table), pixel_count)
            filled = np.flatnonzero(nearest_points >= 0)
            image[filled, :3], image[filled, 3] = 4 * table[nearest_points[filled], -3:] - 2, 1
            pixel_indices.append(
                index * pixel_count + (filled if self.training else pixels[: window.query_count].clip(0))
            )
            supervised_rows.append(window.rows[nearest_points[filled]])
        logits = self.segment_images(torch.from_numpy(images).to(device).view(-1, self.side, self.side, 4)).flatten(
            0, 2
        )
        point_pixels, rows = (
            torch.from_numpy(np.concatenate(values)).to(device) for values in (pixel_indices, supervised_rows)
        )
        return NetworkOutput(logits, point_pixels, supervised_indices=rows if self.training else None)


NETWORK = ImageBaseline
