"""The columns that mark each cluster, the most telling first."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from subtui.explain.comparison import Comparison, Variable, compare, ratio
from subtui.explain.remembering import cached_by_clustering
from subtui.geometry.categories import common_codes, is_category
from subtui.geometry.prepare import Prepared
from subtui.model.arrays import Array
from subtui.model.clustering import NOT_ASSESSED, Clustering
from subtui.model.column import Role
from subtui.model.provenance import Discovered, FromColumn, Marked, Run
from subtui.model.table import Table
from subtui.parallel import Pool

STRONG = 0.2  # the distance of an AUC from 0.5 at which a column is worth naming; d is then 0.74
_SLIGHT, _VAST = 0.06, 0.4  # likewise, for words on its size; d is then 0.2 and 1.8
_THIN = 0.25  # the share of filled cells up to which a side cannot speak for its rows
SAMPLE_ROWS = 4000  # that rules and names are fitted to; more would hardly move a threshold
_ROWS_OF_A_CLUSTER = 30  # in such a sample, so that a rare cluster is described too
_TELLING = 300  # of an alternative's columns, for those
_LISTED_VALUES = 3  # of a category


class Share(NamedTuple):
    value: str
    inside: float
    outside: float


@dataclass(frozen=True)
class Marker:
    """A figure that cannot be had is NaN. The shares that are not zero are of the filled cells.

    For a category, the figures are of having the first of its `values`, the most enriched ones.
    `same_as` has the columns that order the rows in the same way, and are not listed themselves.
    """

    column: str
    auc: float
    median: float
    median_rest: float
    difference: float
    nonzero: float
    nonzero_rest: float
    empty: float
    empty_rest: float
    p_value: float
    values: Sequence[Share] = ()
    same_as: Sequence[str] = ()

    @property
    def is_thin(self) -> bool:
        return not max(self.empty, self.empty_rest) < 1 - _THIN or math.isnan(self.auc)

    @property
    def is_strong(self) -> bool:
        return abs(self.auc - 0.5) >= STRONG and not self.is_thin

    @property
    def title(self) -> str:
        return f"{self.column} = {self.values[0].value}" if self.values else self.column

    @property
    def words(self) -> str:
        return self.title if self.values else f"{'high' if self.auc > 0.5 else 'low'} {self.column}"

    @property
    def verdict(self) -> str:
        """The size of the difference, in words."""
        gap = abs(self.auc - 0.5)
        if self.is_thin:
            return "too few cells"
        if gap < _SLIGHT:
            return "alike"
        if self.values:
            direction = "commoner" if self.auc > 0.5 else "rarer"
        else:
            direction = "higher" if self.auc > 0.5 else "lower"
        if gap < STRONG:
            return f"a bit {direction}"
        return f"much {direction}" if gap >= _VAST else direction


@dataclass(frozen=True, eq=False)
class Markers:
    """`p_values` is clusters × variables, if they are valid."""

    table: Table
    variables: Sequence[Variable]
    comparison: Comparison
    p_values: Array | None = None

    @cached_property
    def auc(self) -> Array:
        return self.comparison.auc

    @cached_property
    def _filled(self) -> Array:
        """The share of filled cells on the emptier side."""
        return np.fmin(*(ratio(side.filled, side.rows) for side in self.comparison[:2]))

    @cached_property
    def telling_auc(self) -> Array:
        """NaN where there are too few cells."""
        return np.where(self._filled > _THIN, self.auc, np.nan)

    @cached_property
    def merit(self) -> Array:
        """Clusters × variables, from 0 to 1; -1 where there is nothing to compare.

        A column that is mostly empty on either side says less, and a value that a cluster lacks
        says nothing.
        """
        is_value = np.array([variable.code is not None for variable in self.variables])
        gap = np.where(is_value, (self.auc - 0.5).clip(0), np.abs(self.auc - 0.5))
        return np.nan_to_num(2 * gap * np.minimum(1, 2 * self._filled), nan=-1)

    @cached_property
    def copies(self) -> dict[int, list[int]]:
        """For a variable, the later ones that rank the rows as it does."""
        by_figures, by_ranks = defaultdict(list), defaultdict(list)
        figures = np.vstack([self.comparison.wins, self.comparison.pairs]).T.copy()
        for i, variable in enumerate(self.variables):
            if variable.code is None:
                by_figures[figures[i].tobytes()].append(i)
        rows = self.table.rows[:: 1 + len(self.table.rows) // (25 * SAMPLE_ROWS)]
        for alike in (each for each in by_figures.values() if len(each) > 1):
            for i in alike:
                values = self.variables[i].values(self.table, rows)
                ranks = np.unique(values, return_inverse=True)[1]
                by_ranks[alike[0], hash(ranks.tobytes())].append(i)
        return {first: others for first, *others in by_ranks.values() if others}

    def ranking(self, cluster: int) -> list[int]:
        """Variables, one for each column. Of equal ones, numbers and larger differences lead."""
        is_value = [variable.code is not None for variable in self.variables]
        size = np.nan_to_num(np.abs(self.comparison.difference[cluster]), nan=np.inf)
        repeated, first = {i for others in self.copies.values() for i in others}, dict[int, int]()
        for i in np.lexsort((-size, is_value, -self.merit[cluster].round(12))).tolist():
            if i not in repeated:
                first.setdefault(self.variables[i].column, i)
        return list(first.values())

    def of(self, cluster: int, most: int | None = None) -> list[Marker]:
        inside, outside = self.comparison.inside, self.comparison.outside
        at = cluster, self.ranking(cluster)[:most]
        figures = (
            self.auc[at],
            inside.median[at],
            outside.median[at],
            self.comparison.difference[at],
            *(ratio(side.nonzero[at], side.filled[at]) for side in (inside, outside)),
            *(1 - ratio(side.filled[at], side.rows[at]) for side in (inside, outside)),
            np.full(len(at[1]), np.nan) if self.p_values is None else self.p_values[at],
        )
        lines = np.transpose(figures).tolist()
        return [self._marker(cluster, i, line) for i, line in zip(at[1], lines, strict=True)]

    def _marker(self, cluster: int, index: int, figures: list[float]) -> Marker:
        column = self.variables[index].column
        name, (auc, median, median_rest, *rest) = self.table.columns[column].name, figures
        difference, nonzero, nonzero_rest, empty, empty_rest, p_value = rest
        is_number = self.variables[index].code is None
        return Marker(
            column=name,
            auc=auc,
            median=median if is_number else np.nan,
            median_rest=median_rest if is_number else np.nan,
            difference=difference,
            nonzero=nonzero if is_number else np.nan,
            nonzero_rest=nonzero_rest if is_number else np.nan,
            empty=empty,
            empty_rest=empty_rest,
            p_value=p_value,
            values=() if is_number else self._enriched(cluster, column),
            same_as=self.table.names(self.variables[i].column for i in self.copies.get(index, ())),
        )

    def _enriched(self, cluster: int, column: int) -> list[Share]:
        own = [i for i, variable in enumerate(self.variables) if variable.column == column]
        best, *others = sorted(own, key=lambda i: -self.merit[cluster, i])[:_LISTED_VALUES]
        names, sides = self.table.columns[column].categories[1], self.comparison[:2]
        return [
            Share(
                names[self.variables[i].code or 0],
                *(side.nonzero[cluster, i] / max(side.filled[cluster, i], 1) for side in sides),
            )
            for i in [best, *(i for i in others if self.merit[cluster, i] > 0)]
        ]


def variables_of(table: Table, columns: Iterable[int], rows: Array) -> list[Variable]:
    """One for a column of numbers, and one for each value of a category that recurs in `rows`."""
    variables = []
    for j in columns:
        if table.columns[j].numeric:
            variables.append(Variable(j))
        elif is_category(table.columns[j], rows):
            variables += [Variable(j, code) for code in common_codes(table.columns[j], rows)]
    return variables


def marking_columns(table: Table, clustering: Clustering) -> list[int]:
    """The searched columns, but for one that the clustering is itself."""
    provenance = clustering.provenance
    own = provenance.column if isinstance(provenance, FromColumn) else None
    return [j for j in (*table.features, *table.texts) if table.columns[j].name != own]


def witnesses(table: Table, clustering: Clustering) -> list[int]:
    """The label columns that it was not built from."""
    built_from: Sequence[int] = ()
    match clustering.provenance:
        case Discovered(levels=levels):
            built_from = table.positions(levels[0].names)
        case FromColumn(column):
            built_from = [table.find(column)]
        case Run(categories=categories):
            built_from = table.positions(categories)
    return [j for j in table.having(Role.LABEL) if j not in built_from]


def compared_rows(table: Table, clustering: Clustering) -> Array:
    """For each row of the file, whether it is known to be in a cluster or not to be."""
    is_compared = table.mask(table.rows)
    if isinstance(clustering.provenance, Marked):
        return is_compared
    return is_compared & (clustering.statuses > NOT_ASSESSED)


def sample_of(prepared: Prepared, clustering: Clustering) -> Array:
    """Compared rows at random, with some of every cluster."""
    is_compared, rows = compared_rows(prepared.table, clustering), prepared.order
    first = rows[: 4 * SAMPLE_ROWS]
    rows = first[is_compared[first]]
    if len(rows) < SAMPLE_ROWS:
        rows = prepared.order[is_compared[prepared.order]]
    rows = rows[:SAMPLE_ROWS]
    is_taken, more = prepared.table.mask(rows), [rows]
    for cluster in clustering.clusters:
        if np.count_nonzero(is_taken[cluster.rows]) < _ROWS_OF_A_CLUSTER:
            some = cluster.rows[:: 1 + len(cluster.rows) // (2 * _ROWS_OF_A_CLUSTER)]
            more.append(some[is_compared[some] & ~is_taken[some]])
            is_taken[some] = True
    return np.concatenate(more)


@cached_by_clustering
def sampled_markers(prepared: Prepared, clustering: Clustering) -> Markers | None:
    """Quickly, for names and rules. None if there is no column to tell by."""
    table, rows = prepared.table, np.sort(sample_of(prepared, clustering))
    columns: Sequence[int] = marking_columns(table, clustering)
    if set(columns) & set(table.features):  # a label would restate a cluster, and not describe it
        columns = sorted(set(columns).difference(witnesses(table, clustering)))
    if isinstance(clustering.provenance, Discovered) and clustering.model:
        columns = table.positions(clustering.provenance.telling[:_TELLING])
    if not len(rows) or not (variables := variables_of(table, columns, rows)):
        return None
    is_taken = table.mask(rows)
    members = [cluster.rows[is_taken[cluster.rows]] for cluster in clustering.clusters]
    return Markers(table.within(rows), variables, compare(table, variables, members, rows, Pool(1)))
