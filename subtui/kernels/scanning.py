"""The distances from one point to a short run of others, in explicit LLVM vectors.

LLVM's own vector loops spend most of so short a run on their checks and their scalar remainder.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LONGEST = 64  # points in a run: one for each bit of a word
STEP = 16  # points at a time: four AVX2 registers, whose sums hide each other's latency

_DOUBLES = ir.VectorType(ir.DoubleType(), STEP)
_WORD = ir.IntType(64)


def _broadcast(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_DOUBLES(ir.Undefined), value, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, STEP)(None))


def _vector_at(builder: Any, array: Any, index: Any) -> Any:
    return builder.bitcast(builder.gep(array.data, [index]), _DOUBLES.as_pointer())


@intrinsic
def scan(_: Any, points: Any, point: Any, others: Any, run: Any, limit: Any, squares: Any) -> Any:
    """A bit (uint64) for each of a run of `others` whose squared distance is within `limit`.

    `points` and `others` are C-ordered float64, axes × points. `run` is a start and a stop, from 1
    to `LONGEST` apart, and `others` must go on for `STEP` places after it. `squares` (float64,
    `LONGEST`) gets the squared distances, summed axis by axis with no fused rounding.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        points, others, squares = (
            context.make_array(signature.args[i])(context, builder, args[i]) for i in (0, 2, 5)
        )
        point, limit = args[1], _broadcast(builder, args[4])
        start, stop = cgutils.unpack_tuple(builder, args[3])
        size = builder.sub(stop, start)
        axes, own_stride = cgutils.unpack_tuple(builder, points.shape)
        stride = builder.extract_value(others.shape, 1)
        bits = cgutils.alloca_once_value(builder, _WORD(0))
        with cgutils.for_range_slice(builder, _WORD(0), size, _WORD(STEP)) as (offset, _):
            total = cgutils.alloca_once_value(builder, _DOUBLES([0.0] * STEP))
            with cgutils.for_range(builder, axes) as axis:
                place = builder.add(builder.mul(axis.index, own_stride), point)
                own = _broadcast(builder, builder.load(builder.gep(points.data, [place])))
                place = builder.add(builder.mul(axis.index, stride), builder.add(start, offset))
                gap = builder.fsub(builder.load(_vector_at(builder, others, place), align=8), own)
                builder.store(builder.fadd(builder.load(total), builder.fmul(gap, gap)), total)
            builder.store(builder.load(total), _vector_at(builder, squares, offset), align=8)
            near = builder.fcmp_ordered("<=", builder.load(total), limit)
            near = builder.zext(builder.bitcast(near, ir.IntType(STEP)), _WORD)
            builder.store(builder.or_(builder.load(bits), builder.shl(near, offset)), bits)
        in_run = builder.lshr(_WORD(-1), builder.sub(_WORD(LONGEST), size))
        return builder.and_(builder.load(bits), in_run)

    run = types.UniTuple(types.intp, 2)
    return types.uint64(points, types.intp, others, run, types.float64, squares), emit
