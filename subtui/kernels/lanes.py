"""Explicit LLVM vectors of eight floats, for use inside kernels.

LLVM lowers them to whatever the CPU has. Each lane belongs to one query row. A *block* is a tuple
of vectors, which stays in registers; its length is part of its type, so the sorting networks
below are unrolled for it at compile time.
"""

from collections.abc import Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

LANES = 8
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INTEGERS = ir.VectorType(ir.IntType(32), LANES)
_INFINITE = _FLOATS([float("inf")] * LANES)
_ZERO = _FLOATS([0.0] * LANES)


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _FLOATS)


_lanes = _Lanes()
_block = types.UniTuple(_lanes, LANES)


def _data(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    return builder.gep(context.make_array(array_type)(context, builder, array).data, [index])


def _load(builder: Any, address: Any) -> Any:
    return builder.load(builder.bitcast(address, _FLOATS.as_pointer()), align=4)


def _broadcast(builder: Any, address: Any, offset: int) -> Any:
    value = builder.load(builder.gep(address, [cgutils.intp_t(offset)]))
    first = builder.insert_element(_FLOATS(ir.Undefined), value, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, _INTEGERS(None))


def _add_square(builder: Any, total: Any, gap: Any) -> Any:
    return builder.fadd(total, builder.fmul(gap, gap, flags=["contract"]), flags=["contract"])


def _ordered(builder: Any, a: Any, b: Any) -> tuple[Any, Any]:
    """The lane-wise lesser and greater, where at most one of the two is negative.

    Such floats order as their bits do, and integer comparisons are the faster ones.
    """
    a, b = builder.bitcast(a, _INTEGERS), builder.bitcast(b, _INTEGERS)
    less = builder.icmp_signed("<", a, b)
    low, high = builder.select(less, a, b), builder.select(less, b, a)
    return builder.bitcast(low, _FLOATS), builder.bitcast(high, _FLOATS)


def _sorting_network(start: int, size: int) -> Iterator[tuple[int, int]]:
    """Batcher's odd-even merge sort, for a power of two."""

    def merge(first: int, stride: int) -> Iterator[tuple[int, int]]:
        if 2 * stride >= size:
            yield first, first + stride
            return
        yield from merge(first, 2 * stride)
        yield from merge(first + stride, 2 * stride)
        for i in range(first + stride, start + size - stride, 2 * stride):
            yield i, i + stride

    if size > 1:
        yield from _sorting_network(start, size // 2)
        yield from _sorting_network(start + size // 2, size // 2)
        yield from merge(start, 1)


def _sort_bitonic(builder: Any, values: list[Any]) -> list[Any]:
    """Sort a sequence that rises and then falls. None pads it, and stands for minus infinity."""
    size = 1 << (len(values) - 1).bit_length()
    wires = [None] * (size - len(values)) + values
    stride = size // 2
    while stride:
        for i in (i for i in range(size) if not i & stride):
            a, b = wires[i], wires[i + stride]
            if a is not None:
                wires[i], wires[i + stride] = (None, a) if b is None else _ordered(builder, a, b)
        stride //= 2
    return wires[size - len(values) :]


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _load(builder, _data(context, builder, signature.args[0], *args))

    return _lanes(array, types.intp), emit


@intrinsic
def store(_: Any, array: Any, index: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = _data(context, builder, signature.args[0], *args[:2])
        builder.store(args[2], builder.bitcast(address, _FLOATS.as_pointer()), align=4)

    return types.void(array, types.intp, _lanes), emit


@intrinsic
def zeros(_: Any) -> Any:
    """A block of LANES zero vectors."""
    return _block(), lambda context, builder, *_: cgutils.pack_array(builder, [_ZERO] * LANES)


@intrinsic
def infinities(_: Any, shape: Any) -> Any:
    """A block of infinite vectors, as long as the tuple `shape`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return cgutils.pack_array(builder, [_INFINITE] * len(shape))

    return types.UniTuple(_lanes, len(shape))(shape), emit


@intrinsic
def add_point_gaps(_: Any, totals: Any, query: Any, array: Any, index: Any) -> Any:
    """totals[i] + (query - array[index + i])², for LANES candidates."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = _data(context, builder, signature.args[2], *args[2:])
        sums = [
            _add_square(builder, total, builder.fsub(args[1], _broadcast(builder, address, i)))
            for i, total in enumerate(cgutils.unpack_tuple(builder, args[0]))
        ]
        return cgutils.pack_array(builder, sums)

    return _block(_block, _lanes, array, types.intp), emit


@intrinsic
def add_box_gaps(_: Any, totals: Any, query: Any, array: Any, index: Any) -> Any:
    """totals[i] + the squared gap from query to the i-th (low, high) pair at array[index]."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address, sums = _data(context, builder, signature.args[2], *args[2:]), []
        for i, total in enumerate(cgutils.unpack_tuple(builder, args[0])):
            inside = _ordered(builder, args[1], _broadcast(builder, address, 2 * i))[1]
            inside = _ordered(builder, inside, _broadcast(builder, address, 2 * i + 1))[0]
            sums.append(_add_square(builder, total, builder.fsub(args[1], inside)))
        return cgutils.pack_array(builder, sums)

    return totals(totals, _lanes, array, types.intp), emit


@intrinsic
def least(_: Any, block: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values = cgutils.unpack_tuple(builder, args[0])
        while len(values) > 1:
            values = [*values[2:], _ordered(builder, *values[:2])[0]]
        return values[0]

    return _lanes(block), emit


@intrinsic
def below(_: Any, a: Any, b: Any) -> Any:
    """A bit for each lane in which a < b."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        mask = builder.bitcast(builder.fcmp_ordered("<", *args), ir.IntType(LANES))
        return builder.zext(mask, cgutils.intp_t)

    return types.intp(_lanes, _lanes), emit


@intrinsic
def which_below(_: Any, block: Any, limit: Any) -> Any:
    """A bit for each vector of the block that is below the limit in some lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = cgutils.intp_t(0)
        for i, value in enumerate(cgutils.unpack_tuple(builder, args[0])):
            mask = builder.bitcast(builder.fcmp_ordered("<", value, args[1]), ir.IntType(LANES))
            hit = builder.zext(builder.icmp_unsigned("!=", mask, mask.type(0)), cgutils.intp_t)
            bits = builder.or_(bits, builder.shl(hit, cgutils.intp_t(i)))
        return bits

    return types.intp(block, _lanes), emit


@intrinsic
def keep_least(_: Any, best: Any, block: Any) -> Any:
    """Lane by lane, the least of the sorted `best` and the unsorted `block`, sorted."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        held, new = (cgutils.unpack_tuple(builder, arg) for arg in args)
        for i, j in _sorting_network(0, LANES):
            new[i], new[j] = _ordered(builder, new[i], new[j])
        for i in range(min(LANES, len(held))):
            held[-1 - i] = _ordered(builder, held[-1 - i], new[i])[0]
        return cgutils.pack_array(builder, _sort_bitonic(builder, held))

    return best(best, _block), emit


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], cgutils.true_bit)

    return types.intp(bits), emit


@intrinsic
def count_bits(_: Any, bits: Any) -> Any:
    return types.intp(bits), lambda context, builder, signature, args: builder.ctpop(args[0])
