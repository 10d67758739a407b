"""Sets of rows compared with other rows, column by column."""

from collections.abc import Sequence
from threading import Semaphore
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from subtui import kernels
from subtui.model.arrays import Array
from subtui.model.clustering import flattened
from subtui.model.progress import counted
from subtui.model.table import Table
from subtui.parallel import Pool

if TYPE_CHECKING:
    from subtui.kernels.markers import Sets

_CELLS_A_TASK = 2_000_000  # enough to outweigh handing it to a thread
_CELLS_AT_ONCE = 100_000_000  # that all threads sort: about a gigabyte
_FEW = 1 / 16  # of the file's rows; so few are picked out, since the column may be on disk


class Variable(NamedTuple):
    """A column of numbers; or whether a category has the value with this `code`."""

    column: int
    code: int | None = None

    def name(self, table: Table) -> str:
        column = table.columns[self.column]
        return (
            column.name
            if self.code is None
            else f"{column.name} = {column.categories[1][self.code]}"
        )

    def values(self, table: Table, rows: Array | slice = slice(None)) -> Array:
        """Float64, by default for each row of the file."""
        cells = table.columns[self.column].store[rows]
        return cells if self.code is None else np.where(cells < 0, np.nan, cells == self.code)


class Side(NamedTuple):
    """Float64, sets × variables. `squares` is about the `mean`, which has an arbitrary origin."""

    rows: Array
    filled: Array
    nonzero: Array
    median: Array
    mean: Array
    squares: Array


class Comparison(NamedTuple):
    """Float64, sets × variables. Empty cells take no part.

    In `wins` of the `pairs` of a member and another row, the member is higher; ties count half.
    `difference` is Cohen's d, and `z` the standard normal of Wilcoxon's test.
    """

    inside: Side
    outside: Side
    wins: Array
    pairs: Array
    difference: Array
    z: Array

    @property
    def auc(self) -> Array:
        return ratio(self.wins, self.pairs)


def ratio(above: Array, below: Array) -> Array:
    """NaN where there is nothing below."""
    return np.divide(above, below, out=np.full(np.shape(above), np.nan), where=below > 0)


class _Task(NamedTuple):
    """The `sets` are of places among these `rows`. Only those who get `room` work at once."""

    table: Table
    rows: Array | slice
    sets: Sets
    room: Semaphore


def _figures(task: _Task, variables: Sequence[Variable]) -> Array:
    with task.room:
        return _figures_of(task.table, task.rows, task.sets, variables)


def _figures_of(
    table: Table, rows: Array | slice, sets: Sets, variables: Sequence[Variable]
) -> Array:
    markers = kernels.markers
    kept, starts = np.empty(len(sets.rows)), sets.starts[:-1].tolist()
    figures = np.zeros((len(variables), len(starts), markers.FIGURES))
    for variable, own in zip(variables, figures, strict=True):
        markers.gather(variable.values(table, rows), sets, kept, own)
        for start, count in zip(starts, own[:, markers.NONZERO].tolist(), strict=True):
            # numpy's sort is vectorised, and numba's is not.
            kept[start : start + int(count)].sort()
        markers.compare(kept, sets.starts, own)
    return figures


class _Tally(NamedTuple):
    """`variance` is that of `wins` if chance alone parts the two sides."""

    inside: Side
    outside: Side
    wins: Array
    variance: Array


def _tally(
    table: Table, variables: Sequence[Variable], members: Sequence[Array], rows: Array, pool: Pool
) -> _Tally:
    markers = kernels.markers
    places, starts = flattened([*members, rows])
    is_few = len(rows) < _FEW * table.size
    sets = markers.Sets(
        np.searchsorted(rows, places).astype(np.int32) if is_few else places, starts
    )
    room = Semaphore(max(1, _CELLS_AT_ONCE // max(len(places), 1)))
    task = _Task(table, rows if is_few else slice(None), sets, room)
    step = max(1, _CELLS_A_TASK // max(len(rows), 1))
    shares = [variables[at : at + step] for at in range(0, len(variables), step)]
    found = counted("comparing columns", pool.local(_figures, task, shares), len(shares))
    figures = np.concatenate(list(found)).T
    own, every = figures[:, :-1], figures[:, -1:]
    sizes = np.broadcast_to(np.diff(sets.starts)[:-1, None], own.shape[1:]).astype(float)

    def side(rows: Array, totals: Array, median: Array) -> Side:
        filled = totals[markers.FILLED]
        mean = np.nan_to_num(ratio(totals[markers.SUM], filled))
        squares = np.maximum(totals[markers.SQUARES] - filled * mean**2, 0)
        median = np.where(filled > 0, median, np.nan)
        return Side(rows, filled, totals[markers.NONZERO], median, mean, squares)

    with np.errstate(over="ignore", invalid="ignore"):  # values near the largest float
        inside = side(sizes, own, own[markers.MEDIAN])
        outside = side(len(rows) - sizes, every - own, own[markers.MEDIAN_REST])
    count = every[markers.FILLED]
    untied = count + 1 - np.nan_to_num(ratio(every[markers.TIES], count * (count - 1)))
    return _Tally(inside, outside, own[markers.WINS], inside.filled * outside.filled * untied / 12)


def compare(
    table: Table,
    variables: Sequence[Variable],
    members: Sequence[Array],
    rows: Array,
    pool: Pool,
    strata: Array | None = None,
) -> Comparison:
    """Each set of `members` against the others of the ascending `rows`, among which they all are.

    With `strata`, a number for each row of the file, only rows of the same stratum are paired. The
    test is then van Elteren's, and the medians and shares are still those of all the rows.
    """
    whole = _tally(table, variables, members, rows, pool)
    tallies = [whole]
    if strata is not None:
        tallies = [
            _tally(
                table,
                variables,
                [m[strata[m] == each] for m in members],
                rows[strata[rows] == each],
                pool,
            )
            for each in np.unique(strata[rows])
        ]
    wins, pairs, excess, variance, gaps, weights, squares, freedom = np.zeros(
        (8, *whole.wins.shape)
    )
    for inside, outside, own_wins, own_variance in tallies:
        own_pairs, count = inside.filled * outside.filled, inside.filled + outside.filled
        wins += own_wins
        pairs += own_pairs
        excess += (own_wins - own_pairs / 2) / (count + 1)
        variance += own_variance / (count + 1) ** 2
        weight = own_pairs / np.maximum(count, 1)
        gaps += weight * (inside.mean - outside.mean)
        weights += weight
        squares += np.where(own_pairs > 0, inside.squares + outside.squares, 0)
        freedom += np.where(own_pairs > 0, count - 2, 0)
    difference = ratio(ratio(gaps, weights), np.sqrt(ratio(squares, freedom)))
    z = np.nan_to_num(ratio(excess, np.sqrt(np.maximum(variance, 0))))
    return Comparison(whole.inside, whole.outside, wins, pairs, difference, z)


def stacked(parts: Sequence[Comparison]) -> Comparison:
    """The sets of all of them, one after another."""
    insides, outsides, *figures = zip(*parts, strict=True)
    inside, outside = (Side(*map(np.vstack, zip(*s, strict=True))) for s in (insides, outsides))
    return Comparison(inside, outside, *map(np.vstack, figures))
