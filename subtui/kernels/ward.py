"""Ward's hierarchy by the nearest-neighbour chain, without a matrix of distances."""

import numpy as np

from subtui.kernels.jit import kernel, summing_helper, summing_kernel
from subtui.kernels.linking import root
from subtui.model.arrays import Array


@summing_helper
def _costs(centres: Array, sizes: Array, own: int, costs: Array) -> None:
    """What joining cluster `own` with each of the first len(costs) adds to the sum of squares."""
    for other in range(len(costs)):
        costs[other] = 0
    for axis in range(len(centres)):
        values, middle = centres[axis], centres[axis, own]
        for other in range(len(costs)):
            costs[other] += (values[other] - middle) ** 2
    size = sizes[own]
    for other in range(len(costs)):
        costs[other] *= size * sizes[other] / (size + sizes[other])
    costs[own] = np.inf


@summing_helper
def _cheapest(costs: Array) -> int:
    """argmin. Non-negative floats order as their bits do, and a least integer vectorises."""
    bits, least = costs.view(np.int32), np.int32(np.iinfo(np.int32).max)
    for i in range(len(bits)):
        least = min(least, bits[i])
    place = 0
    while bits[place] != least:
        place += 1
    return place


@summing_kernel
def merges(centres: Array, pairs: Array, heights: Array) -> None:
    """Fill `pairs` with a row from each side of every merge, and `heights` with its cost.

    `centres` is float32, axes × rows, and is overwritten. `pairs` is intp, (rows - 1) × 2, and
    `heights` float64, rows - 1. The merges come in no special order.
    """
    alive = centres.shape[1]
    sizes, costs = np.ones(alive, np.float32), np.empty(alive, np.float32)
    row_of, chain, length = np.arange(alive), np.zeros(alive + 1, np.intp), 1
    link_costs = np.full(alive + 1, np.inf)
    for merge in range(alive - 1):
        while True:
            _costs(centres, sizes, chain[length - 1], costs[:alive])
            nearest = _cheapest(costs[:alive])
            returns = False
            for i in range(length - 1):
                returns |= chain[i] == nearest
            if returns or costs[nearest] >= link_costs[length - 1]:
                break
            chain[length], link_costs[length] = nearest, costs[nearest]
            length += 1
        kept, gone = (
            min(chain[length - 2], chain[length - 1]),
            max(chain[length - 2], chain[length - 1]),
        )
        pairs[merge, 0], pairs[merge, 1] = row_of[kept], row_of[gone]
        heights[merge] = link_costs[length - 1]
        share = sizes[gone] / (sizes[kept] + sizes[gone])
        sizes[kept] += sizes[gone]
        alive -= 1  # the last cluster takes the place of the one that is gone
        for values in centres:
            values[kept] += share * (values[gone] - values[kept])
            values[gone] = values[alive]
        sizes[gone], row_of[gone] = sizes[alive], row_of[alive]
        length -= 2
        for i in range(length):
            if chain[i] == alive:
                chain[i] = gone
        if length == 0:
            chain[0], length = kept, 1


@kernel
def cut(pairs: Array, labels: Array) -> None:
    """Number the clusters from 0 that these merges leave.

    `pairs` is intp, merges × 2, and `labels` intp, rows.
    """
    parent, number = np.arange(len(labels)), np.full(len(labels), -1)
    for merge in range(len(pairs)):
        parent[root(parent, pairs[merge, 0])] = root(parent, pairs[merge, 1])
    count = 0
    for row in range(len(labels)):
        top = root(parent, row)
        if number[top] < 0:
            number[top], count = count, count + 1
        labels[row] = number[top]
