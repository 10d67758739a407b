"""How far rows lie from their k-th nearest among some reference rows."""

from typing import NamedTuple

import numpy as np

from subtui.kernels.jit import helper, summing_kernel
from subtui.model.arrays import Array

BLOCK = 32  # reference rows that are compared at a time; their number has to be a multiple of it


class Yardstick(NamedTuple):
    """`reference` is float32, axes × rows, padded with infinity.

    `squares` is float32 and ascending: entry i is the squared distance to the `k`-th nearest
    reference row that earns a score of i · `step`.
    """

    reference: Array
    k: int
    squares: Array
    step: float


@helper
def _score(square: float, yardstick: Yardstick) -> float:
    squares = yardstick.squares
    above = min(max(np.searchsorted(squares, square).item(), 1), len(squares) - 1)
    low, high = np.sqrt(squares[above - 1]), np.sqrt(squares[above])
    return max(0.0, above - 1 + (np.sqrt(square) - low) / (high - low)) * yardstick.step


@helper
def _kth(squares: Array, least: Array) -> float:
    """The k-th least of `squares`, where k is the length of the spare array `least`."""
    least[:] = np.inf
    for square in squares:
        place = len(least) - 1
        if square < least[place]:
            while place and least[place - 1] > square:
                least[place] = least[place - 1]
                place -= 1
            least[place] = square
    return least[-1]


@summing_kernel
def raise_scores(points: Array, yardstick: Yardstick, scores: Array, is_raised: Array) -> None:
    """Give each row its score here, if that is above the one it has, and say which rows those were.

    `points` is float32, axes × rows, NaN where empty. `scores` is float32 and `is_raised` boolean,
    rows. Most rows soon have k near enough to be ordinary, and the rest is then not looked at.
    """
    reference, k, bounds, step = yardstick
    squares, least = np.empty(reference.shape[1], np.float32), np.empty(k, np.float32)
    for row in range(len(scores)):
        is_raised[row] = False
        if np.isnan(points[0, row]):
            continue
        place = min(scores[row] / step, len(bounds) - 2)
        low, high = np.sqrt(bounds[int(place)]), np.sqrt(bounds[int(place) + 1])
        bound, near = np.float32((low + place % 1 * (high - low)) ** 2), 0
        for start in range(0, len(squares), BLOCK):
            block = squares[start : start + BLOCK]
            for i in range(BLOCK):
                block[i] = 0
            for axis in range(len(points)):
                value, others = points[axis, row], reference[axis, start : start + BLOCK]
                for i in range(BLOCK):
                    block[i] += (others[i] - value) ** 2
            for i in range(BLOCK):
                near += block[i] <= bound
            if near >= k:
                break
        if near < k:
            score = _score(_kth(squares, least), yardstick)
            if score > scores[row]:
                scores[row], is_raised[row] = score, True
