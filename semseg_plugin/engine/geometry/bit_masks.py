"""SIMD comparisons that give a bit mask, and bit counts, for use in kernels. numba generates neither by itself."""

from __future__ import annotations

from typing import Any

from llvmlite import ir
from numba import extending, types

MASK_WIDTH = 32
intrinsic: Any = extending.intrinsic  # its annotations count the typing context as an argument
_INT64 = ir.IntType(64)


@intrinsic
def compare_less(_: Any, values: Any, start: Any, limit: Any) -> Any:
    """Return an int64 whose bit i is `values[start + i] < limit`, for `MASK_WIDTH` contiguous float32 values."""

    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector_type = ir.VectorType(ir.FloatType(), MASK_WIDTH)
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.gep(data, [arguments[1]])
        vector = builder.load(builder.bitcast(address, vector_type.as_pointer()), align=4)
        limits = builder.insert_element(vector_type(None), arguments[2], ir.IntType(32)(0))
        limits = builder.shuffle_vector(limits, limits, ir.VectorType(ir.IntType(32), MASK_WIDTH)(None))
        return builder.zext(builder.bitcast(builder.fcmp_ordered("<", vector, limits), ir.IntType(MASK_WIDTH)), _INT64)

    return types.int64(values, types.intp, types.float32), generate_code


@intrinsic
def count_set_bits(_: Any, mask: Any) -> Any:
    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), generate_code


@intrinsic
def find_lowest_bit(_: Any, mask: Any) -> Any:
    """Return the index of the lowest set bit of the nonzero `mask`."""

    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(1))

    return types.int64(types.int64), generate_code
