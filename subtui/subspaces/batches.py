"""A level of the lattice, cut into tasks for the pool."""

from collections.abc import Iterator
from itertools import batched, product

from subtui.model.arrays import Array
from subtui.parallel import Pool
from subtui.subspaces.scores.base import Scorer

_GLIMPSED = 12  # pairs in the first batch, which a screen shows at once
_LEAST_ROWS = 60_000  # summed over a task's subspaces: fewer take less time than sending it
_MOST_CELLS = 2_000_000  # summed likewise: more would keep progress and a cancellation waiting
_STEPS = 8  # batches that even a small level is cut into, for the sake of a few cores


def scores_in_batches(scorer: Scorer, level: Array, pool: Pool) -> Iterator[Array]:
    """The scores of its subspaces, in order. They do not depend on the pool."""
    count, columns = level.shape
    cores = pool.width
    least = min(_LEAST_ROWS // scorer.rows, -(-count // _STEPS))
    size = min(-(-count // max(cores, _STEPS)), _MOST_CELLS // (columns * scorer.rows))
    size = max(1, least, size)
    if columns == 2 and (glimpsed := min(_GLIMPSED, least)):
        yield scorer(level[:glimpsed])  # without waiting for busy cores
        level = level[glimpsed:]
    batches = [level[start : start + size] for start in range(0, len(level), size)]
    if columns == 1 and scorer.knows_single_columns:
        yield from map(scorer, batches)
    elif len(level) * scorer.parts <= cores and scorer.rows >= _LEAST_ROWS:
        measured = pool.map(_measure, scorer, product(batches, range(scorer.parts)))
        for batch, parts in zip(batches, batched(measured, scorer.parts, strict=True), strict=True):
            yield scorer.combined(batch, parts)
    else:
        yield from pool.map(_score, scorer, batches)


def _score(scorer: Scorer, subspaces: Array) -> Array:
    return scorer(subspaces)


def _measure(scorer: Scorer, task: tuple[Array, int]) -> Array:
    return scorer.measure(*task)
