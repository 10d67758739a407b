"""The best box around a pivot row: the one with the most rows · gain ^ columns."""

from typing import NamedTuple

import numpy as np
from numpy import uint64

from subtui.kernels.jit import helper, kernel
from subtui.kernels.lanes import count_bits
from subtui.model.arrays import Array


class BoxRule(NamedTuple):
    """How boxes are drawn and scored.

    width: half the side of a box.
    gain: the log score of one more column.
    least: the fewest rows in a box.
    """

    width: float
    gain: float
    least: int


@helper
def _near(values: Array, pivot: int, width: float, bits: Array, counts: Array) -> None:
    """For each column, the rows within `width` of the pivot. Lines are padded to 64 with NaN."""
    for j in range(len(values)):
        own, counts[j] = values[j, pivot], 0
        for word in range(bits.shape[1]):
            line, packed = values[j, 64 * word :], uint64(0)
            for i in range(uint64(64)):
                packed |= uint64(abs(line[i] - own) <= width) << i
            bits[j, word] = packed
            counts[j] += count_bits(packed)


@helper
def _both(a: Array, b: Array, result: Array) -> int:
    count = 0
    for word in range(len(result)):
        result[word] = a[word] & b[word]
        count += count_bits(result[word])
    return count


@kernel
def by_sampling(
    values: Array, pivot: int, rule: BoxRule, samples: Array, best: float, chosen: Array
) -> float:
    """Try the columns in which all rows of a sample are near the pivot, for each sample.

    Returns the highest log score; if that is above `best`, `chosen` marks its columns.

    `values` is float64, columns × rows, padded with NaN to a multiple of 64 rows; `samples` intp,
    samples × their rows; and `chosen` bool, columns.
    """
    width, gain, least = rule
    bits = np.empty((len(values), values.shape[1] // 64), np.uint64)
    counts = np.empty(len(values), np.intp)
    _near(values, pivot, width, bits, counts)
    inside, columns = np.empty(bits.shape[1], np.uint64), np.empty(len(values), np.intp)
    for sample in samples:
        size, count = 0, values.shape[1]
        for j in range(len(values)):
            near = uint64(1)
            for row in sample:
                near &= bits[j, row >> 6] >> uint64(row & 63)
            columns[size] = j
            size += 1 if near else 0
        for j in columns[:size]:
            count = min(count, counts[j])
        if not size or count < least or np.log(count) + size * gain <= best:
            continue
        for i in range(size):
            count = _both(inside if i else bits[columns[0]], bits[columns[i]], inside)
        if count >= least and np.log(count) + size * gain > best:
            best = np.log(count) + size * gain
            for j in range(len(chosen)):
                chosen[j] = False
            for j in columns[:size]:
                chosen[j] = True
    return best


@kernel
def by_mining(
    values: Array, pivot: int, width: float, gain: float, least: int, budget: int, chosen: Array
) -> float:
    """The highest log score of any set of columns, by branch and bound; `chosen` marks them.

    It is -inf if no column has `least` rows near the pivot, and NaN if the budget runs out.

    `values` is float64, columns × rows, padded with NaN to a multiple of 64 rows. `chosen` is bool,
    columns.
    """
    total, words = len(values), values.shape[1] // 64
    bits, inside = np.empty((total, words), np.uint64), np.full((total + 2, words), ~uint64(0))
    tails, counts = np.empty((total + 2, total), np.int32), np.empty((total + 2, total), np.intp)
    left, path = np.zeros(total + 2, np.intp), np.empty(total + 1, np.intp)
    _near(values, pivot, width, bits, counts[1])
    for j in range(total):
        _insert(tails[0], counts[0], left, 0, j, counts[1, j], least)
    depth, best = 0, -np.inf
    while depth >= 0:
        if not _may_beat(counts[depth], left[depth], depth, gain, best):
            depth -= 1
            continue
        left[depth] -= 1
        path[depth] = tails[depth, left[depth]]
        score = (
            np.log(_both(inside[depth], bits[path[depth]], inside[depth + 1])) + (depth + 1) * gain
        )
        if score > best:
            best = score
            for j in range(total):
                chosen[j] = False
            for j in path[: depth + 1]:
                chosen[j] = True
        depth += 1
        left[depth] = 0
        for j in tails[depth - 1, : left[depth - 1]]:
            _insert(
                tails[depth],
                counts[depth],
                left,
                depth,
                j,
                _both(inside[depth], bits[j], inside[-1]),
                least,
            )
        budget -= 1 + left[depth - 1]
        if budget < 0:
            return np.nan
    return best


@helper
def _insert(
    tail: Array, counts: Array, left: Array, depth: int, column: int, count: int, least: int
) -> None:
    """Keep the columns that are still frequent, the rarest last: it is tried first."""
    if count >= least:
        at = left[depth]
        left[depth] += 1
        while at and counts[at - 1] < count:
            tail[at], counts[at] = tail[at - 1], counts[at - 1]
            at -= 1
        tail[at], counts[at] = column, count


@helper
def _may_beat(counts: Array, left: int, depth: int, gain: float, best: float) -> bool:
    """With m more columns, no more rows stay than the m-th commonest has."""
    needed, shrink = np.exp(best - (depth + 1) * gain) * (1 + 1e-9), np.exp(-gain)
    for more in range(left):
        if counts[more] > needed:
            return True
        needed *= shrink
    return False
