"""Choosing among candidate subspaces."""

import numpy as np

from subtui.kernels.jit import kernel
from subtui.model.arrays import Array


@kernel
def take_spread(candidates: Array, quota: int, cap: int, uses: Array, taken: Array) -> None:
    """Take `quota` candidates in order, passing over those with a column used `cap` times.

    The cap rises until the quota is met, which must be at most the number of candidates.

    `candidates` is intp, candidates × their columns. `uses` (intp, columns) and `taken` (bool,
    candidates) are updated.
    """
    while quota:
        for i in range(len(candidates)):
            free = quota > 0 and not taken[i]
            for column in candidates[i]:
                free &= uses[column] < cap
            if free:
                taken[i] = np.True_
                quota -= 1
                for column in candidates[i]:
                    uses[column] += 1
        cap += 1 + cap // 2
