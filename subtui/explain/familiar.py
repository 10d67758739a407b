"""What a clustering's columns looked like, to notice new rows and batches that are otherwise."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from subtui.discovery.coding import Source, read_cells
from subtui.discovery.labeller import MixtureLabeller
from subtui.geometry.prepare import Prepared
from subtui.model.arrays import Array
from subtui.model.clustering import NO_CLUSTER
from subtui.model.labeller import Labeller
from subtui.model.table import Table
from subtui.model.text import listed, number

_ROWS = 4000  # that stand for a table
_FAR = 0.5  # a row this far beyond its cluster's range, on average, is unlike any in it
_FARTHEST = 10.0  # ranges; one cell counts for no more, so that it takes several among hundreds
_LEAST_CELLS = 20  # fewer can all be unusual by chance, or be the replicates of one unit
_TRIMMED = 0.005  # of a cluster's cells at each end
_FACTOR = 3.0  # by which magnitudes lie beyond their quartiles if the unit has changed
_STEADY = 1.2  # the factor within which the other columns then have to stay
_DOUBT, _MOST_MISFIT = 4.0, 8.0  # nats: odds of 1 to 50; and a cell four deviations off
_MISSED = 0.25  # of what tells the clusters apart: with less gone, the other columns make up
_SUSPECTS = 12  # columns that are checked against labels given without them


class Shift(NamedTuple):
    column: str
    change: str

    def __str__(self) -> str:
        return f"{self.column!r} {self.change}"


def lost_columns(table: Table, labeller: MixtureLabeller) -> list[Shift]:
    """Columns that it leans on, if they are empty throughout or hold values that it never saw."""
    rows, sources = table.rows[:: 1 + len(table.rows) // _ROWS], labeller.coding.sources
    if len(rows) < _LEAST_CELLS:
        return []
    usable = np.count_nonzero(~np.isnan(read_cells(table, sources, rows)), axis=0)
    lost, telling = {}, 0.0
    for source, count, weight in zip(sources, usable, labeller.telling, strict=True):
        column = table.columns[table.find(source.column)]
        filled = np.count_nonzero(~column.empty[rows])
        if not filled:
            lost[source.column] = "is empty"
        elif filled >= _LEAST_CELLS and count < filled / 2:
            lost[source.column] = f"has new values, and had {listed(source.levels, 3)}"
        telling += weight * (source.column in lost)
    is_missed = telling > _MISSED * labeller.telling.sum()
    return [Shift(*each) for each in lost.items()] if is_missed else []


@dataclass(frozen=True, eq=False)
class Familiar:
    """The arrays are clusters × columns, with a last line for the rows in no cluster.

    `reach` has two of those: a little below the lowest, and a little above the highest value. The
    others are the bounds of the usual values, the quartiles of their magnitudes, and their median.
    They leave out zeros, which no unit changes. What a cluster has no cell for is NaN.
    """

    columns: Sequence[str]
    reach: Array
    low: Array
    high: Array
    small: Array
    large: Array
    middle: Array

    def among(self, names: Collection[str]) -> Familiar:
        """Of these columns alone."""
        kept = [j for j, name in enumerate(self.columns) if name in names]
        arrays = self.reach, self.low, self.high, self.small, self.large, self.middle
        return Familiar([self.columns[j] for j in kept], *(each[..., kept] for each in arrays))

    def _cells(self, table: Table, rows: Array) -> Array:
        return read_cells(table, list(map(Source, self.columns)), rows)

    def is_strange(self, table: Table, labels: Array, farthest: float = _FARTHEST) -> Array:
        """For each row of the file, whether it lies far beyond all those seen in its cluster."""
        squares, (lows, highs) = np.zeros(table.size), self.reach
        whole = np.fmax.reduce(highs) - np.fmin.reduce(lows)
        units = highs - lows + whole / 4  # a small cluster shows little of its range
        for j, position in enumerate(table.positions(self.columns)):
            values = table.columns[position].values
            excess = np.maximum(lows[labels, j] - values, values - highs[labels, j])
            beyond = np.flatnonzero(excess > 0)
            squares[beyond] += np.minimum(excess[beyond] / units[labels[beyond], j], farthest) ** 2
        return squares > _FAR**2 * len(self.columns)

    def shifts(self, table: Table, labeller: MixtureLabeller) -> list[Shift]:
        """The columns that have plainly moved, or changed their unit, in these rows.

        A batch may hold any mix of the clusters. So each cell is compared with the clusters that
        its row may be in, to judge by the other cells.
        """
        rows = np.sort(np.random.default_rng(0).permutation(table.rows)[:_ROWS])
        cells, codes = self._cells(table, rows), labeller.coding.encode(table, rows)
        cells[cells == 0] = np.nan
        misfits = _misfits(labeller, codes, slice(None))
        may_be = self._clusters(labeller, misfits)
        outside, factors = np.transpose(
            [self._departure(j, each, may_be) for j, each in enumerate(cells.T)]
        )
        found, names = [], np.array([source.column for source in labeller.coding.sources])
        for j in np.argsort(-(outside + np.abs(factors) / np.log(_FACTOR)))[:_SUSPECTS].tolist():
            own = _misfits(labeller, codes, np.flatnonzero(names == self.columns[j]))
            may_be = self._clusters(labeller, misfits - own)
            share, factor = self._departure(j, cells[:, j], may_be)
            others = np.abs(np.delete(factors, j))
            is_alone = not len(others) or np.quantile(others, 0.9) < np.log(_STEADY)
            if share > 0.5 or (abs(factor) > np.log(_FACTOR) and is_alone):
                found.append((share, self._shift(j, cells[:, j], may_be)))
        return [shift for _, shift in sorted(found, key=lambda each: -each[0])]

    def _clusters(self, labeller: MixtureLabeller, misfits: Array) -> Array:
        """Clusters × rows: whether a component of it fits the row about as well as any."""
        may_be = np.zeros((len(self.middle), misfits.shape[1]), bool)
        np.logical_or.at(may_be, labeller.mixture.owners, misfits <= misfits.min(axis=0) + _DOUBT)
        return may_be

    def _departure(self, j: int, cells: Array, may_be: Array) -> tuple[float, float]:
        """The share of the cells outside their clusters' bounds, and the log of their usual factor.

        A cell is compared with whichever of the clusters that it `may_be` in suits it best.
        """
        known, is_filled = np.flatnonzero(~np.isnan(self.middle[:, j])), ~np.isnan(cells)
        cells, may_be = cells[is_filled], may_be[known][:, is_filled]
        if len(cells) < _LEAST_CELLS or not len(known):
            return 0.0, 0.0
        may_be |= ~may_be.any(axis=0)
        bounds = self.low, self.high, self.small, self.large
        low, high, small, large = (each[known, j, None] for each in bounds)
        margin = (high - low) / np.sqrt(len(cells))  # a small batch strays further
        is_inside = (may_be & (low - margin <= cells) & (cells <= high + margin)).any(axis=0)
        factors = np.where(may_be, np.log(np.abs(cells) / np.abs(cells).clip(small, large)), np.inf)
        least = np.take_along_axis(factors, np.abs(factors).argmin(axis=0)[None], axis=0)
        return 1 - float(is_inside.mean()), float(np.median(least))

    def _shift(self, j: int, cells: Array, may_be: Array) -> Shift:
        before = self.middle[np.nonzero(may_be[:, ~np.isnan(cells)])[0], j]
        before = self.middle[:, j] if np.isnan(before).all() else before
        now, then = (number(np.nanmedian(each)) for each in (cells, before))
        return Shift(self.columns[j], f"is typically {now}, and was {then}")


def _misfits(labeller: MixtureLabeller, values: Array, codes: Array | slice) -> Array:
    """Components × rows, in nats, summed over these codes. One wild cell decides nothing."""
    middles, spreads = labeller.middles[:, codes], labeller.spreads[:, codes]
    values, misfits = values[:, codes], []
    for middle, spread in zip(middles, spreads, strict=True):
        costs = np.square((values - middle) / spread) / 2 + np.log(spread / spreads.max(axis=0))
        misfits.append(np.nansum(np.minimum(costs, _MOST_MISFIT), axis=1))
    return np.array(misfits)


def familiar_with(
    prepared: Prepared, labeller: Labeller, labels: Array, more: Sequence[str] = ()
) -> Familiar | None:
    """From the table that it was fitted to, and the labels there. None if it uses no numbers.

    `more` are columns that it does not label by, but in which a row can be strange.
    """
    table, columns = prepared.table, tuple(dict.fromkeys([*labeller.numbers, *more]))
    if not columns:
        return None
    reach = _reach(table, columns, labels, labeller.count)
    order, sources = prepared.order, list(map(Source, columns))
    in_order, figures = labels[order], np.full((5, labeller.count + 1, len(columns)), np.nan)
    whole = np.fmax.reduce(reach[1]) - np.fmin.reduce(reach[0])
    has_none = isinstance(labeller, MixtureLabeller) and (labeller.mixture.owners < 0).any()
    for label in range(NO_CLUSTER if has_none else 0, labeller.count):
        if len(rows := order[in_order == label][: _ROWS // 4]):
            figures[:, label] = _usual(read_cells(table, sources, rows), whole)
    return Familiar(columns, reach, *figures)


def _reach(table: Table, columns: Sequence[str], labels: Array, count: int) -> Array:
    rows = table.rows[np.argsort(labels[table.rows], kind="stable")]
    present, starts = np.unique(labels[rows], return_index=True)
    reach = np.full((2, count + 1, len(columns)), np.nan)
    for j, position in enumerate(table.positions(columns)):
        values = table.columns[position].store[rows]
        low, high = np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)
        # Rounded outwards, so that they are no row's own values.
        span = np.fmax(np.fmax.reduce(high) - np.fmin.reduce(low), np.finfo(float).tiny)
        step = 10.0 ** np.floor(np.log10(span) - 1)
        reach[:, present, j] = (np.floor(low / step) - 1) * step, (np.ceil(high / step) + 1) * step
    return reach


def _usual(cells: Array, whole: Array) -> Array:
    """5 × columns, for one cluster: the fields of `Familiar`. `whole` is the table's range."""
    cells = np.where(cells == 0, np.nan, cells)
    counts = np.count_nonzero(~np.isnan(cells), axis=0)

    def quantile(ordered: Array, share: float) -> Array:
        return np.take_along_axis(ordered, (share * counts).astype(int)[None], axis=0)[0]

    ordered = np.sort(cells, axis=0)
    low, high = quantile(ordered, _TRIMMED), quantile(ordered, 1 - _TRIMMED)
    # Few cells show little of their range, and fewer still nothing of it.
    margin = np.where(counts < _LEAST_CELLS / 2, whole, high - low)
    margin /= np.sqrt(np.maximum(counts, 1))
    small, large = (quantile(np.sort(np.abs(cells), axis=0), share) for share in (0.25, 0.75))
    return np.array([low - margin, high + margin, small, large, quantile(ordered, 0.5)])
