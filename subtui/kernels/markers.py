"""Rank comparisons of some sets of rows with all the rows, in one column.

Zeros are counted and never sorted, which makes a sparse column several times quicker.
"""

from typing import NamedTuple

import numpy as np

from subtui.kernels.jit import helper, kernel
from subtui.model.arrays import Array

FILLED, NONZERO, SUM, SQUARES, WINS, MEDIAN, MEDIAN_REST, TIES = range(8)
FIGURES = 8


class Sets(NamedTuple):
    """Set s is `rows[starts[s]:starts[s + 1]]`, and the last set holds all the others' rows.

    `rows` is int32, and `starts` int64, sets + 1.
    """

    rows: Array
    starts: Array


@kernel
def gather(values: Array, sets: Sets, kept: Array, figures: Array) -> None:
    """Copy each set's values that are neither empty nor 0 to where its rows start, and tally them.

    `values` is float64, for each row of the file, and `kept` float64, like `sets.rows`. `figures`
    is float64, sets × FIGURES. Its SUM and SQUARES are about one of the values.
    """
    rows, starts = sets
    origin = 0.0
    for i in range(starts[-2], starts[-1]):
        if not np.isnan(values[rows[i]]):
            origin = values[rows[i]]
            break
    for own in range(len(starts) - 1):
        at, filled, total, squares = np.uintp(starts[own]), 0, 0.0, 0.0
        for i in range(np.uintp(starts[own]), np.uintp(starts[own + 1])):
            value = values[np.uintp(rows[i])]
            if value == value:
                kept[at] = value
                at += np.uintp(value != 0)
                filled += 1
                total += value - origin
                squares += (value - origin) ** 2
        figures[own, FILLED], figures[own, NONZERO] = filled, np.intp(at) - starts[own]
        figures[own, SUM], figures[own, SQUARES] = total, squares


@helper
def _first_above(ordered: Array, value: float, start: int, or_equal: bool) -> int:
    """The first place from `start` on that is above the value; quick if that is near."""
    low, high, step = start, start, 1
    while high < len(ordered) and (
        ordered[high] < value or (ordered[high] == value and not or_equal)
    ):
        low, high, step = high + 1, high + step, 2 * step
    high = min(high, len(ordered))
    while low < high:
        middle = (low + high) >> 1
        if ordered[middle] < value or (ordered[middle] == value and not or_equal):
            low = middle + 1
        else:
            high = middle
    return low


@helper
def _at_most(ordered: Array, zeros: int, value: float) -> int:
    return _first_above(ordered, value, 0, False) + (zeros if value >= 0 else 0)


@helper
def _value_at(ordered: Array, zeros: int, place: int) -> float:
    negatives = _first_above(ordered, 0.0, 0, True)
    if place < negatives:
        return ordered[place]
    return 0.0 if place < negatives + zeros else ordered[place - zeros]


@helper
def _rest_at(every: Array, zeros: int, own: Array, own_zeros: int, place: int) -> float:
    """The value at that place among all those that are not the set's own."""
    low, high = 0, len(every) + zeros - 1
    while low < high:
        middle = (low + high) >> 1
        value = _value_at(every, zeros, middle)
        if _at_most(every, zeros, value) - _at_most(own, own_zeros, value) > place:
            high = middle
        else:
            low = middle + 1
    return _value_at(every, zeros, low)


@helper
def _wins(every: Array, zeros: int, own: Array, own_zeros: int) -> float:
    """The pairs of a member and another row in which the member is higher; ties count half."""
    twice = own_zeros * (2 * _first_above(every, 0.0, 0, True) + zeros)
    low = high = 0
    for i in range(len(own)):
        if i == 0 or own[i] != own[i - 1]:
            low = _first_above(every, own[i], high, True)
            high = _first_above(every, own[i], low + 1, False)
        twice += low + high + (2 * zeros if own[i] > 0 else 0)
    return (twice - (len(own) + own_zeros) ** 2) / 2


@kernel
def compare(kept: Array, starts: Array, figures: Array) -> None:
    """Fill in WINS and the medians, and the last set's TIES, once each set in `kept` is sorted."""
    every = kept[starts[-2] : starts[-2] + int(figures[-1, NONZERO])]
    zeros = int(figures[-1, FILLED]) - len(every)
    for index in range(len(starts) - 2):
        own = kept[starts[index] : starts[index] + int(figures[index, NONZERO])]
        size = int(figures[index, FILLED])
        own_zeros, rest = size - len(own), len(every) + zeros - size
        figures[index, WINS] = _wins(every, zeros, own, own_zeros)
        figures[index, MEDIAN] = figures[index, MEDIAN_REST] = 0
        for upper in range(2):  # the two middle values
            if size:
                figures[index, MEDIAN] += _value_at(own, own_zeros, (size - 1 + upper) // 2) / 2
            if rest:
                place = (rest - 1 + upper) // 2
                figures[index, MEDIAN_REST] += _rest_at(every, zeros, own, own_zeros, place) / 2
    ties, run = float(zeros) ** 3 - zeros, 1.0
    for i in range(1, len(every)):
        if every[i] == every[i - 1]:
            ties += 3 * run * (run + 1)  # what one more adds to run³ − run
            run += 1
        else:
            run = 1.0
    figures[-1, TIES] = ties
