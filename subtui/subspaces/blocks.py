"""Work on each column of a sample, in blocks of columns that the pool's tasks share out."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from subtui.model.arrays import Array
from subtui.parallel import Pool

_BLOCK_CELLS = 300_000  # sorting these takes several times as long as sending a task

type ColumnWork = Callable[..., Sequence[Array]]


def by_blocks(pool: Pool, work: ColumnWork, values: Array, *others: Any) -> Sequence[Array]:
    """`work(values, *others)`, if that treats each column by itself.

    `values` is columns × rows. The `others` and the results have an entry for each column too.
    """
    step = max(1, _BLOCK_CELLS // values.shape[1])
    if step >= len(values):
        return work(values, *others)
    starts = range(0, len(values), step)
    blocks = ([part[start : start + step] for part in (values, *others)] for start in starts)
    return [np.concatenate(parts) for parts in zip(*pool.map(_apply, work, blocks), strict=True)]


def _apply(work: ColumnWork, block: Sequence[Any]) -> Sequence[Array]:
    return work(*block)
