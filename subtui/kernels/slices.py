"""How a column's distribution changes within random slices of the other columns."""

import numpy as np

from subtui.kernels.jit import kernel
from subtui.model.arrays import Array


@kernel
def mean_deviation(ranks: Array, orders: Array, starts: Array, width: float) -> float:
    """The mean Kolmogorov–Smirnov distance between a column in a slice and in all rows.

    `ranks` (float32, columns × rows) runs from 0 to 1 in each column, and `orders` (intp, the same
    shape) sorts each. `starts` is float64, slices × columns. Slice i tests column i modulo their
    number, among the rows within `width` of `starts[i]` in every other column.
    """
    (columns, size), total = ranks.shape, 0.0
    inside = np.empty(size, np.bool_)
    for i in range(len(starts)):
        tested = i % columns
        for row in range(size):
            inside[row] = True
        for j in range(columns):
            if j != tested:
                line, low = ranks[j], starts[i, j]
                for row in range(size):
                    inside[row] &= (line[row] >= low) & (line[row] < low + width)
        count = seen = widest = 0
        for row in range(size):
            count += inside[row]
        for place in range(size):
            seen += inside[orders[tested, place]]
            widest = max(widest, abs(seen * size - (place + 1) * count))
        total += widest / (count * size) if count else 0.0
    return total / len(starts)
