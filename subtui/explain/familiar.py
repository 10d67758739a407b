"""What a clustering's columns looked like, to notice new rows and batches that are otherwise."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from subtui.discovery.coding import Source, read_cells
from subtui.discovery.labeller import MixtureLabeller
from subtui.geometry.prepare import Prepared
from subtui.model.arrays import Array
from subtui.model.clustering import NO_CLUSTER
from subtui.model.labeller import Labeller
from subtui.model.table import Table
from subtui.model.text import number

_ROWS = 4000  # that stand for a table
_FAR = 0.5  # of a column's range: a row this far beyond it, on average, is unlike any other
_FARTHEST = 10.0  # ranges; one cell counts for no more, so that it takes several among hundreds
_LEAST_CELLS = 20  # fewer can all be unusual by chance, or be the replicates of one unit
_TRIMMED = 0.005  # of a cluster's cells at each end
_FACTOR = 3.0  # by which magnitudes lie beyond their quartiles if the unit has changed
_STEADY = 1.2  # the factor within which the other columns then have to stay
_SUSPECTS = 12  # columns that are checked against labels given without them


class Shift(NamedTuple):
    column: str
    now: float
    before: float

    def __str__(self) -> str:
        return f"{self.column!r} is typically {number(self.now)}, and was {number(self.before)}"


@dataclass(frozen=True, eq=False)
class Familiar:
    """`reach` is 2 × columns: a little below the lowest, and a little above the highest value.

    The others are clusters × columns: the bounds of a cluster's usual values, the quartiles of
    their magnitudes, and their median. They leave out zeros, which no unit changes, and are NaN
    where there are only those. A last line is for the rows in no cluster, if they are a class.
    """

    columns: Sequence[str]
    reach: Array
    low: Array
    high: Array
    small: Array
    large: Array
    middle: Array

    def _cells(self, table: Table, rows: Array) -> Array:
        return read_cells(table, list(map(Source, self.columns)), rows)

    def is_strange(self, table: Table) -> Array:
        """For each row of the file, whether it lies far beyond all that were seen."""
        squares = np.zeros(table.size)
        for j, low, high in zip(table.positions(self.columns), *self.reach, strict=True):
            values = table.columns[j].values
            beyond = np.flatnonzero((values < low) | (values > high))
            excess = np.maximum(low - values[beyond], values[beyond] - high) / (high - low)
            squares[beyond] += np.minimum(excess, _FARTHEST) ** 2
        return squares > _FAR**2 * len(self.columns)

    def shifts(self, table: Table, labeller: MixtureLabeller) -> list[Shift]:
        """The columns that have plainly moved, or changed their unit, in these rows.

        A batch may hold any mix of the clusters, so each cell is compared with its own row's.
        """
        rows = np.sort(np.random.default_rng(0).permutation(table.rows)[:_ROWS])
        cells = self._cells(table, rows)
        cells[cells == 0] = np.nan
        labels = labeller.label(table, rows)
        outside, factors = np.transpose(
            [self._departure(j, each, labels) for j, each in enumerate(cells.T)]
        )
        found, wary = [], replace(labeller, total=False)
        for j in np.argsort(-(outside + np.abs(factors) / np.log(_FACTOR)))[:_SUSPECTS].tolist():
            by_others = wary.label(_without(table, self.columns[j], rows), np.arange(len(rows)))
            share, factor = self._departure(j, cells[:, j], by_others)
            others = np.abs(np.delete(factors, j))
            is_alone = not len(others) or np.quantile(others, 0.9) < np.log(_STEADY)
            if share > 0.5 or (abs(factor) > np.log(_FACTOR) and is_alone):
                found.append((share, self._shift(j, cells[:, j], by_others)))
        return [shift for _, shift in sorted(found, key=lambda each: -each[0])]

    def _departure(self, j: int, cells: Array, labels: Array) -> tuple[float, float]:
        """The share of the cells outside their cluster's bounds, and the log of their usual factor.

        A cell of a row with no cluster is compared with whichever suits it best.
        """
        known = np.flatnonzero(~np.isnan(self.middle[:, j]))
        cells, labels = cells[~np.isnan(cells)], labels[~np.isnan(cells)]
        if len(cells) < _LEAST_CELLS or not len(known):
            return 0.0, 0.0
        bounds = self.low, self.high, self.small, self.large
        low, high, small, large = (each[known, j, None] for each in bounds)
        margin = (high - low) / np.sqrt(len(cells))  # a small batch strays further
        may_be = (known[:, None] == labels) | ~np.isin(labels, known)
        is_inside = (may_be & (low - margin <= cells) & (cells <= high + margin)).any(axis=0)
        factors = np.where(may_be, np.log(np.abs(cells) / np.abs(cells).clip(small, large)), np.inf)
        least = np.take_along_axis(factors, np.abs(factors).argmin(axis=0)[None], axis=0)
        return 1 - float(is_inside.mean()), float(np.median(least))

    def _shift(self, j: int, cells: Array, labels: Array) -> Shift:
        before = self.middle[labels[(labels >= 0) & ~np.isnan(cells)], j]
        before = self.middle[:, j] if np.isnan(before).all() else before
        return Shift(self.columns[j], float(np.nanmedian(cells)), float(np.nanmedian(before)))


def _without(table: Table, name: str, rows: Array) -> Table:
    """These rows alone, with one column emptied."""
    columns = [column.take(rows) for column in table.columns]
    j = table.find(name)
    columns[j] = replace(columns[j], values=np.full(len(rows), np.nan))
    return Table(table.name, tuple(columns))


def familiar_with(prepared: Prepared, labeller: Labeller, labels: Array) -> Familiar | None:
    """From the table that it was fitted to, and the labels there. None if it uses no numbers."""
    table, columns = prepared.table, tuple(labeller.numbers)
    if not columns:
        return None
    cells = map(table.cells, table.positions(columns))
    low, high = np.transpose([(np.fmin.reduce(each), np.fmax.reduce(each)) for each in cells])
    # Rounded outwards, so that they are no row's own values.
    step = 10.0 ** np.floor(np.log10(np.fmax(high - low, np.finfo(float).tiny)) - 1)
    reach = np.array([np.floor(low / step) - 1, np.ceil(high / step) + 1]) * step
    order, sources = prepared.order, list(map(Source, columns))
    in_order, figures = labels[order], np.full((5, labeller.count + 1, len(columns)), np.nan)
    has_none = isinstance(labeller, MixtureLabeller) and (labeller.mixture.owners < 0).any()
    for label in range(NO_CLUSTER if has_none else 0, labeller.count):
        if len(rows := order[in_order == label][: _ROWS // 4]):
            figures[:, label] = _usual(read_cells(table, sources, rows), reach)
    return Familiar(columns, reach, *figures)


def _usual(cells: Array, reach: Array) -> Array:
    """5 × columns, for one cluster: the fields of `Familiar`."""
    cells = np.where(cells == 0, np.nan, cells)
    counts = np.count_nonzero(~np.isnan(cells), axis=0)

    def quantile(ordered: Array, share: float) -> Array:
        return np.take_along_axis(ordered, (share * counts).astype(int)[None], axis=0)[0]

    ordered = np.sort(cells, axis=0)
    low, high = quantile(ordered, _TRIMMED), quantile(ordered, 1 - _TRIMMED)
    # Few cells show little of their range, and fewer still nothing of it.
    margin = np.where(counts < _LEAST_CELLS / 2, reach[1] - reach[0], high - low)
    margin /= np.sqrt(np.maximum(counts, 1))
    small, large = (quantile(np.sort(np.abs(cells), axis=0), share) for share in (0.25, 0.75))
    return np.array([low - margin, high + margin, small, large, quantile(ordered, 0.5)])
