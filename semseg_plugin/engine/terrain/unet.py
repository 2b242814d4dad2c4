"""A small raster U-Net. `run_unet` defines it on whole rasters, and `predict_cells` infers on occupied cells only."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from ...core.memory import release_freed_memory
from ..geometry.convolution import Taps, convolve_dense
from ..geometry.parallel import map_in_threads
from .cell_set import CellSet

UNetWeights = Mapping[str, np.ndarray]
LayerFunction = Callable[..., Any]
"""`layer(name, x, mask, width, size=1, relu=True, skip=None)` convolves (batch, rows, columns, channels) to `width`
channels, rectifies, multiplies by `mask` and adds `skip`."""

INPUT_SCALE = 1 / 32
_MIN_RELEASE_CELLS = 1_000_000
_CHUNK_CELLS = 3000
"""Cells per task, few enough for the activations of consecutive pointwise layers to stay in the CPU cache."""


def run_unet(layer: LayerFunction, x: Any, mask: Any, widths: tuple[int, ...], outputs: int) -> Any:
    """Run the U-Net whose levels have `widths` channels. Both sides of `x` must be divisible by 2 per coarser level.

    `mask` is 1 near points and 0 elsewhere. Activations outside it are zero, like the padding, so the output does not
    depend on the amount of empty raster around the points.
    """
    stem, fine = _encode_input(layer, x, mask, widths)
    context = _compute_context(
        layer,
        layer("pool1", _space_to_depth(fine), _downsample_mask(mask), widths[1]),
        _downsample_mask(mask),
        widths,
        1,
    )
    return _decode_output(layer, stem, _merge_context(layer, fine, context, mask, 0), mask, outputs)


def _encode_input(layer: LayerFunction, x: Any, mask: Any, widths: tuple[int, ...]) -> tuple[Any, Any]:
    stem = layer("stem", x, mask, 2 * widths[0])
    x = layer("narrow", stem, mask, widths[0])
    return stem, layer("down0", x, mask, widths[0], 3, skip=x)


def _compute_context(layer: LayerFunction, x: Any, mask: Any, widths: tuple[int, ...], level: int) -> Any:
    """Run `level` and all coarser levels, and project the output to the width of `level - 1`."""
    for suffix in "ab":
        x = layer(f"down{level}{suffix}", x, mask, widths[level], 3, skip=x)
    if level + 1 < len(widths):
        coarse_mask = _downsample_mask(mask)
        pooled = layer(f"pool{level + 1}", _space_to_depth(x), coarse_mask, widths[level + 1])
        x = _merge_context(layer, x, _compute_context(layer, pooled, coarse_mask, widths, level + 1), mask, level)
    return layer(f"lift{level - 1}", x, mask, widths[level - 1], relu=False)


def _merge_context(layer: LayerFunction, x: Any, context: Any, mask: Any, level: int) -> Any:
    batch, rows, columns, width = x.shape
    x = (x.reshape(batch, rows // 2, 2, columns // 2, 2, width) + context[:, :, None, :, None]).reshape(x.shape)
    x *= mask
    return layer(f"up{level}", x, mask, width, 3, skip=x)


def _decode_output(layer: LayerFunction, stem: Any, x: Any, mask: Any, outputs: int) -> Any:
    x = layer("widen", x, mask, stem.shape[-1], relu=False, skip=stem)
    return layer("out", layer("head", x, mask, stem.shape[-1]), mask, outputs, relu=False)


def _space_to_depth(x: Any) -> Any:
    """Reshape each 2 x 2 block into one cell with four times the channels."""
    batch, rows, columns, width = x.shape
    blocks = x.reshape(batch, rows // 2, 2, columns // 2, 2 * width).swapaxes(2, 3)
    return blocks.reshape(batch, rows // 2, columns // 2, 4 * width)


def _downsample_mask(mask: Any) -> Any:
    return (mask[:, ::2, ::2] + mask[:, ::2, 1::2] + mask[:, 1::2, ::2] + mask[:, 1::2, 1::2]).clip(0, 1)


def predict_cells(weights: UNetWeights, cells: CellSet, features: np.ndarray) -> np.ndarray:
    """Compute (outputs, n) float32 from (channels, n) int8 `features`: `run_unet` with `cells` as its mask.

    Activations have one row per cell, and a last row of zeros that stands for every other cell.
    """
    if len(cells) > _MIN_RELEASE_CELLS:
        release_freed_memory()  # the activations are too large to reuse the heap that the features' rasters have left
    results = np.empty((len(weights["out.bias"]), len(cells)), np.float32)

    def compute_stem(chunk: slice) -> np.ndarray:
        return _apply_pointwise(weights, "stem", features[:, chunk].astype(np.float32, order="C").T)

    def encode_chunk(chunk: slice) -> None:
        _apply_pointwise(weights, "narrow", compute_stem(chunk), out=activations[0][chunk])

    def decode_chunk(chunk: slice) -> None:
        # The stem is recomputed, because storing it would double the memory.
        x = _apply_pointwise(weights, "widen", fine[chunk], relu=False, skip=compute_stem(chunk))
        results[:, chunk] = _apply_pointwise(weights, "out", _apply_pointwise(weights, "head", x), relu=False).T

    activations = [_allocate_activations(weights, "narrow", cells)]
    _map_chunks(encode_chunk, cells)
    fine = _predict_level(weights, cells, activations.pop(), 0)  # no reference remains here, so it can be freed
    _map_chunks(decode_chunk, cells)
    return results


def _predict_level(weights: UNetWeights, cells: CellSet, x: np.ndarray, level: int) -> np.ndarray:
    """Run `level` and all coarser levels, up to the projection to the next finer level."""
    for suffix in ("a", "b") if level else ("",):
        x = _apply_layer(weights, f"down{level}{suffix}", x, cells, cells.neighbour_taps, is_residual=True)
    pool_name = f"pool{level + 1}"
    if f"{pool_name}.bias" not in weights:
        return x
    blocks, pool_taps, block_positions = cells.coarser_level
    coarse = _predict_level(weights, blocks, _apply_layer(weights, pool_name, x, blocks, pool_taps), level + 1)
    context = _allocate_activations(weights, f"lift{level}", blocks)
    _map_chunks(partial(_lift_chunk, weights, f"lift{level}", coarse, context), blocks)
    del coarse
    _map_chunks(lambda chunk: np.add(x[chunk], context.take(block_positions[chunk], axis=0), out=x[chunk]), cells)
    return _apply_layer(weights, f"up{level}", x, cells, cells.neighbour_taps, is_residual=True)


def _lift_chunk(weights: UNetWeights, name: str, x: np.ndarray, out: np.ndarray, chunk: slice) -> None:
    _apply_pointwise(weights, name, x[chunk], relu=False, out=out[chunk])


def _apply_layer(
    weights: UNetWeights, name: str, x: np.ndarray, cells: CellSet, taps: Taps, is_residual: bool = False
) -> np.ndarray:
    result, weight, bias = _allocate_activations(weights, name, cells), *_get_parameters(weights, name)

    def convolve_chunk(chunk: slice) -> None:
        chunk_taps = taps._replace(centres=taps.centres[chunk])
        convolve_dense(x, chunk_taps, weight, bias, skip=x[chunk] if is_residual else None, out=result[chunk])

    _map_chunks(convolve_chunk, cells)
    return result


def _apply_pointwise(weights: UNetWeights, name: str, x: np.ndarray, **options: Any) -> np.ndarray:
    return convolve_dense(x, Taps.create_pointwise(len(x)), *_get_parameters(weights, name), **options)


def _get_parameters(weights: UNetWeights, name: str) -> tuple[np.ndarray, np.ndarray]:
    return weights[f"{name}.weight"], weights[f"{name}.bias"]


def _allocate_activations(weights: UNetWeights, name: str, cells: CellSet) -> np.ndarray:
    activations = np.empty((len(cells) + 1, len(weights[f"{name}.bias"])), np.float32)
    activations[-1] = 0
    return activations


def _map_chunks(function: Callable[[slice], object], cells: CellSet) -> None:
    def run_chunk(start: int) -> None:
        function(slice(start, min(start + _CHUNK_CELLS, len(cells))))

    map_in_threads(run_chunk, range(0, len(cells), _CHUNK_CELLS))
