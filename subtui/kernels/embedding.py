"""The layout of a neighbour graph in the plane, by UMAP's forces (McInnes et al. 2018)."""

from typing import NamedTuple

import numpy as np
from numpy import float32, uint64, uintp

from subtui.kernels.jit import helper, summing_kernel
from subtui.model.arrays import Array

_PUSHES = 5  # from random points, for each pull along an edge; as in UMAP
_LONGEST_STEP = float32(4)  # also UMAP's


class Edges(NamedTuple):
    """`starts` and `ends` are int32. `weights` (float32) is the share of rounds that use each."""

    starts: Array
    ends: Array
    weights: Array


@helper
def _limited(step: float32) -> float32:
    return min(max(step, -_LONGEST_STEP), _LONGEST_STEP)


@summing_kernel
def lay_out(edges: Edges, points: Array, rounds: int) -> None:
    """Move `points` (float32, rows × 2) so that those with an edge lie together.

    Two points at distance d are alike by 1 / (1 + d²), which needs no power function.
    """
    starts, ends, weights = edges
    count, state = uint64(len(points)), uint64(0x9E3779B97F4A7C15)
    due, one = np.zeros(len(weights), float32), float32(1)
    for done in range(rounds):
        rate = float32(2 * (1 - done / rounds))
        for edge in range(len(weights)):
            due[edge] += weights[edge]
            if due[edge] < one:
                continue
            due[edge] -= one
            own, other = uintp(starts[edge]), uintp(ends[edge])
            x, y = points[own, 0], points[own, 1]
            dx, dy = x - points[other, 0], y - points[other, 1]
            pull = rate / (one + dx * dx + dy * dy)
            points[other, 0] += pull * dx
            points[other, 1] += pull * dy
            x, y = x - pull * dx, y - pull * dy
            across = up = float32(0)
            for _ in range(_PUSHES):
                state = state * uint64(6364136223846793005) + uint64(1442695040888963407)
                other = (state >> uint64(32)) * count >> uint64(32)
                dx, dy = x - points[other, 0], y - points[other, 1]
                square = dx * dx + dy * dy
                push = float32(2 * (other != own)) / ((float32(0.001) + square) * (one + square))
                across += _limited(push * dx)
                up += _limited(push * dy)
            points[own, 0], points[own, 1] = x + rate / 2 * across, y + rate / 2 * up
