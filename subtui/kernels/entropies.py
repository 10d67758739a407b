"""The joint entropy of every two labelings."""

import numpy as np

from subtui.kernels.jit import kernel
from subtui.model.arrays import Array


@kernel
def joint(labelings: Array, counts: Array, entropies: Array) -> None:
    """Fill `entropies` (float64, labelings × labelings), in nats.

    `labelings` is uint16, labelings × rows. `counts` (integer, labelings) has each one's number of
    labels.
    """
    rows = labelings.shape[1]
    terms, cells = np.zeros(rows + 1), np.zeros(counts.max() ** 2, np.uint32)
    for size in range(1, rows + 1):
        terms[size] = -size / rows * np.log(size / rows)
    for a in range(len(labelings)):
        for b in range(a + 1):
            first, second, stride = labelings[a], labelings[b], np.uintp(counts[b])
            for row in range(rows):
                cells[first[row] * stride + second[row]] += 1
            total = 0.0
            for cell in range(counts[a] * counts[b]):
                total += terms[cells[cell]]
                cells[cell] = 0
            entropies[a, b] = entropies[b, a] = total
