"""Fused gather, convolution, ReLU and skip connection on the CPU, without torch.

The networks have too few channels for BLAS to be efficient, and numba does not keep accumulators in vector registers.
This module defines a vector type of `LANE_COUNT` floats, which LLVM lowers to the CPU's SIMD instructions.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.extending import models, register_model

from .parallel import kernel, run_in_slices

LANE_COUNT = 16
_UNROLL_FACTOR = 6  # cells accumulated together; more would exceed the AVX2 registers
_BLOCK_ROWS = 96  # outputs whose sums stay in the first-level cache across all taps
_MIN_TASK_PRODUCTS = 40_000_000  # about a millisecond
intrinsic: Any = extending.intrinsic  # its annotations count the typing context as an argument
_FLOAT_VECTOR = ir.VectorType(ir.FloatType(), LANE_COUNT)


class Taps(NamedTuple):
    """The inputs of a convolution: output `i` reads the rows `lookup[centres[i] + offsets]` of its input.

    `lookup` and `centres` are int32, and `offsets` int64.
    """

    lookup: np.ndarray
    centres: np.ndarray
    offsets: np.ndarray

    @classmethod
    def create_pointwise(cls, row_count: int) -> Taps:
        rows = np.arange(row_count, dtype=np.int32)
        return cls(rows, rows, np.zeros(1, np.int64))


def convolve_dense(
    x: np.ndarray,
    taps: Taps,
    weight: np.ndarray,
    bias: np.ndarray,
    relu: bool = True,
    skip: np.ndarray | None = None,
    out: np.ndarray | None = None,
) -> np.ndarray:
    """Compute (n, width) float32 `relu(convolution) + skip`. It is the faster function where few inputs are missing.

    `x` is (rows, channels) float32 in C or Fortran order, and `weight` is contiguous, with (taps, channels, width)
    elements. `skip` and `out` are contiguous, and need a width of at least `LANE_COUNT`.
    """
    width = len(bias)
    result = np.empty((len(taps.centres), max(width, LANE_COUNT)), np.float32) if out is None else out
    _convolve_dense(
        x.ravel("K"),
        (x.strides[0] // x.itemsize, x.strides[1] // x.itemsize),
        *taps,
        _pad_width(weight.reshape(len(taps.offsets), x.shape[1], width), result.shape[1]),
        _pad_width(bias, result.shape[1]),
        np.full(LANE_COUNT, 0 if relu else -np.inf, np.float32),
        result[:0] if skip is None else skip,
        result,
    )
    return result[:, :width]


def convolve_sparse(
    x: np.ndarray, table: np.ndarray | None, weight: np.ndarray, bias: np.ndarray, skip: np.ndarray | None
) -> np.ndarray:
    """Compute (n, width) float32 `relu(convolution + skip)` in parallel, at no cost for missing inputs.

    The (n, taps) int32 `table` indexes the rows of `x`, whose last row stands for a missing input. Without `table`, the
    convolution is pointwise. `weight` has (taps, channels, width) elements. All arrays are contiguous.
    """
    width, missing_index = len(bias), -1 if table is None else len(x) - 1
    table = np.arange(len(x), dtype=np.int32)[:, None] if table is None else table
    result = np.empty((len(table), max(width, LANE_COUNT)), np.float32)
    padded_width = -(-width // LANE_COUNT) * LANE_COUNT
    run_in_slices(
        _convolve_sparse,
        len(table),
        x,
        table,
        missing_index,
        _pad_width(weight.reshape(table.shape[1], x.shape[1], width), padded_width),
        _pad_width(bias, padded_width),
        result[:0] if skip is None else _pad_width(skip, result.shape[1]),
        result,
        min_slice_size=max(_MIN_TASK_PRODUCTS // weight.size, _BLOCK_ROWS),
    )
    return np.ascontiguousarray(result[:, :width])


def _pad_width(values: np.ndarray, width: int) -> np.ndarray:
    if values.shape[-1] == width:
        return values
    return np.concatenate([values, np.zeros((*values.shape[:-1], width - values.shape[-1]), np.float32)], axis=-1)


@kernel
def _convolve_dense(
    x: np.ndarray,
    strides: tuple[int, int],
    lookup: np.ndarray,
    centres: np.ndarray,
    offsets: np.ndarray,
    weight: np.ndarray,
    bias: np.ndarray,
    lower_bound: np.ndarray,
    skip: np.ndarray,
    out: np.ndarray,
) -> None:
    """Sum every tap in registers. `strides` are the row and channel strides of `x`, in elements."""
    (tap_count, channels, width), (row_stride, channel_stride), last = weight.shape, strides, len(centres) - 1
    starts = np.empty((tap_count, _UNROLL_FACTOR), np.int64)
    for first_cell in range(0, len(centres), _UNROLL_FACTOR):
        for lane in range(_UNROLL_FACTOR):
            centre = centres[min(first_cell + lane, last)]
            for tap in range(tap_count):
                starts[tap, lane] = lookup[np.uint64(centre + offsets[tap])] * row_stride
        for channel_start in range(0, width, LANE_COUNT):
            first_channel = min(channel_start, width - LANE_COUNT)  # the last vector may overlap the previous
            a = b = c = d = e = f = _load_vector(bias, first_channel)
            for tap in range(tap_count):
                for channel in range(channels):
                    w = _load_vector(weight, (tap * channels + channel) * width + first_channel)
                    i = channel * channel_stride
                    a, b = _multiply_add(x, starts[tap, 0] + i, w, a), _multiply_add(x, starts[tap, 1] + i, w, b)
                    c, d = _multiply_add(x, starts[tap, 2] + i, w, c), _multiply_add(x, starts[tap, 3] + i, w, d)
                    e, f = _multiply_add(x, starts[tap, 4] + i, w, e), _multiply_add(x, starts[tap, 5] + i, w, f)
            for lane, accumulator in enumerate((a, b, c, d, e, f)):
                output_index = min(first_cell + lane, last) * width + first_channel
                result = _take_maximum(_load_vector(lower_bound, 0), accumulator)
                if len(skip):
                    result = _add_vectors(result, _load_vector(skip, output_index))
                _store_vector(out, output_index, result)


@kernel
def _convolve_sparse(
    start: int,
    stop: int,
    x: np.ndarray,
    table: np.ndarray,
    missing_index: int,
    weight: np.ndarray,
    bias: np.ndarray,
    skip: np.ndarray,
    out: np.ndarray,
) -> None:
    """For each tap, list the outputs of a block that have that input, and add its products to their sums."""
    (tap_count, channels, width), zeros = weight.shape, np.zeros(LANE_COUNT, np.float32)
    sums = np.zeros((_BLOCK_ROWS + 1, width), np.float32)  # the last row receives the unused lanes of a group
    pairs = np.empty((_BLOCK_ROWS + _UNROLL_FACTOR, 2), np.int64)  # offsets in `x` and in `sums`
    for first_row in range(start, stop, _BLOCK_ROWS):
        row_count = min(_BLOCK_ROWS, stop - first_row)
        for row in range(row_count):
            for column in range(0, width, LANE_COUNT):
                _store_vector(sums, row * width + column, _load_vector(bias, column))
        for tap in range(tap_count):
            count = 0
            for row in range(row_count):
                source = table[np.uint64(first_row + row), tap]
                pairs[np.uint64(count), 0], pairs[np.uint64(count), 1] = source * channels, row * width
                count += source != missing_index
            for unused in range(count, count + _UNROLL_FACTOR):
                pairs[unused, 0], pairs[unused, 1] = 0, _BLOCK_ROWS * width
            for column in range(0, width, LANE_COUNT):
                for p in range(0, count, _UNROLL_FACTOR):
                    a, b = _load_vector(sums, pairs[p, 1] + column), _load_vector(sums, pairs[p + 1, 1] + column)
                    c, d = _load_vector(sums, pairs[p + 2, 1] + column), _load_vector(sums, pairs[p + 3, 1] + column)
                    e, f = _load_vector(sums, pairs[p + 4, 1] + column), _load_vector(sums, pairs[p + 5, 1] + column)
                    for i in range(channels):
                        w = _load_vector(weight, (tap * channels + i) * width + column)
                        a, b = _multiply_add(x, pairs[p, 0] + i, w, a), _multiply_add(x, pairs[p + 1, 0] + i, w, b)
                        c, d = _multiply_add(x, pairs[p + 2, 0] + i, w, c), _multiply_add(x, pairs[p + 3, 0] + i, w, d)
                        e, f = _multiply_add(x, pairs[p + 4, 0] + i, w, e), _multiply_add(x, pairs[p + 5, 0] + i, w, f)
                    for lane, accumulator in enumerate((a, b, c, d, e, f)):
                        _store_vector(sums, pairs[p + lane, 1] + column, accumulator)
        for row in range(row_count):
            for vector_start in range(0, out.shape[1], LANE_COUNT):
                column = min(vector_start, out.shape[1] - LANE_COUNT)  # the last vector may overlap the previous
                index, result = (first_row + row) * out.shape[1] + column, _load_vector(sums, row * width + column)
                if len(skip):
                    result = _add_vectors(result, _load_vector(skip, index))
                _store_vector(out, index, _take_maximum(_load_vector(zeros, 0), result))


class _Vector(types.Type):
    pass


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _FLOAT_VECTOR)


_VECTOR = _Vector("lanes")


def _get_element_pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Return a pointer to flat index `arguments[1]` of the contiguous array `arguments[0]`."""
    return builder.gep(context.make_array(signature.args[0])(context, builder, arguments[0]).data, [arguments[1]])


def _broadcast_scalar(builder: Any, value: Any) -> Any:
    vector = builder.insert_element(ir.VectorType(value.type, LANE_COUNT)(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(vector, vector, ir.VectorType(ir.IntType(32), LANE_COUNT)(None))


def _emit_load(builder: Any, address: Any) -> Any:
    return builder.load(builder.bitcast(address, _FLOAT_VECTOR.as_pointer()), align=4)


@intrinsic
def _load_vector(_: Any, array: Any, index: Any) -> Any:
    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _emit_load(builder, _get_element_pointer(context, builder, signature, arguments))

    return _VECTOR(array, types.intp), generate_code


@intrinsic
def _store_vector(_: Any, array: Any, index: Any, vector: Any) -> Any:
    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _get_element_pointer(context, builder, signature, arguments)
        builder.store(arguments[2], builder.bitcast(address, _FLOAT_VECTOR.as_pointer()), align=4)

    return types.void(array, types.intp, vector), generate_code


@intrinsic
def _add_vectors(_: Any, first: Any, second: Any) -> Any:
    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fadd(*arguments)

    return _VECTOR(first, second), generate_code


@intrinsic
def _multiply_add(_: Any, array: Any, index: Any, factors: Any, totals: Any) -> Any:
    """`array.flat[index] * factors + totals`."""

    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        value = _broadcast_scalar(builder, builder.load(_get_element_pointer(context, builder, signature, arguments)))
        return builder.fadd(builder.fmul(value, arguments[2], flags=["contract"]), arguments[3], flags=["contract"])

    return _VECTOR(array, types.intp, factors, totals), generate_code


@intrinsic
def _take_maximum(_: Any, first: Any, second: Any) -> Any:
    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *arguments), *arguments)

    return _VECTOR(first, second), generate_code
