"""A clustering's markers on all its rows: against the rest, one other cluster, or within strata."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from subtui.explain.comparison import Comparison, Variable, compare, stacked
from subtui.explain.markers import (
    Markers,
    compared_rows,
    marking_columns,
    sample_of,
    variables_of,
)
from subtui.explain.names import MOST_NAMED, named
from subtui.explain.significance import by_unit, p_values_of, why_no_p_values
from subtui.geometry.prepare import Prepared
from subtui.model.arrays import Array
from subtui.model.clustering import Clustering
from subtui.model.errors import InputError
from subtui.model.progress import Progress, Work
from subtui.model.table import Table
from subtui.model.text import count
from subtui.parallel import Pool

_MOST_STRATA = 200  # with more, few rows have another to be compared with


@dataclass(frozen=True, eq=False)
class Profile:
    """`markers` has a line for each of the `listed` clusters: all but the one they are `against`.

    `about_p_values` says how those were had, or why there are none.
    """

    prepared: Prepared
    clustering: Clustering
    listed: Sequence[int]
    markers: Markers
    against: int | None
    within: str | None
    about_p_values: str

    @property
    def compared_with(self) -> str:
        other = "the rest" if self.against is None else self.clustering.titles[self.against]
        return f"{other}, within each {self.within}" if self.within else other


def profile(
    prepared: Prepared,
    clustering: Clustering,
    pool: Pool,
    against: str | int | None = None,
    within: str | None = None,
    at_once: bool = False,
) -> Work[Profile]:
    """`against` is a cluster's name or number, and `within` a column.

    If it is wanted `at_once`, a table on disk is compared in its sample.
    """
    yield Progress("comparing columns")
    if not 0 < len(clustering) <= MOST_NAMED:
        raise InputError(
            f"{clustering.name} has {count(len(clustering), 'cluster')}, and a profile takes 1 to "
            f"{MOST_NAMED}; subtui cluster --prune leaves fewer"
        )
    table, clustering = prepared.table, named(prepared, clustering)
    other = None if against is None else clustering.find(against)
    is_compared, columns, strata = (
        compared_rows(table, clustering),
        marking_columns(table, clustering),
        None,
    )
    if is_sampled := at_once and prepared.at_hand is not table.rows:
        is_compared &= table.mask(prepared.at_hand)
    if within is not None:
        position = table.find(within)
        within, strata = table.columns[position].name, _strata(table, position)
        is_compared &= strata >= 0
        columns = [j for j in columns if j != position]
    if not (variables := variables_of(table, columns, sample_of(prepared, clustering))):
        raise InputError(f"there is no other column to describe {clustering.name} by")
    sides = _Sides(clustering, other, strata, pool)
    comparison = sides.compare(table, variables, is_compared)
    if not comparison.pairs.any():
        cause = f"no {within} holds rows of both sides" if within else "there are no other rows"
        raise InputError(f"{clustering.name} has nothing to be compared with: {cause}")
    p_values, about = None, why_no_p_values(table, clustering)
    if about:
        about = f"There are no p-values: {about}."
    else:
        z, about = _tested(table, variables, is_compared, sides, comparison)
        p_values = np.where(comparison.pairs > 0, p_values_of(z), np.nan)
    if is_sampled:
        about = f"These are of a sample of {len(prepared.at_hand):,} rows. {about}"
    markers = Markers(table, variables, comparison, p_values)
    return Profile(prepared, clustering, sides.listed, markers, other, within, about)


def _strata(table: Table, position: int) -> Array:
    codes, names = table.columns[position].categories
    if len(names) > _MOST_STRATA:
        raise InputError(
            f"--within takes up to {_MOST_STRATA} values, and {table.columns[position].name!r} has "
            f"{len(names):,}"
        )
    return codes


@dataclass(frozen=True, eq=False)
class _Sides:
    """Which rows are compared with which."""

    clustering: Clustering
    against: int | None
    strata: Array | None
    pool: Pool

    @property
    def listed(self) -> list[int]:
        return [i for i in range(len(self.clustering)) if i != self.against]

    def compare(self, table: Table, variables: Sequence[Variable], among: Array) -> Comparison:
        """`among` says for each row of the file whether it takes part."""
        members = [cluster.rows[among[cluster.rows]] for cluster in self.clustering.clusters]
        if self.against is None:
            return compare(table, variables, members, np.flatnonzero(among), self.pool, self.strata)
        if not self.listed:
            raise InputError(f"{self.clustering.name} has no other cluster")
        pairs = ((members[i], np.union1d(members[i], members[self.against])) for i in self.listed)
        return stacked(
            [compare(table, variables, [own], both, self.pool, self.strata) for own, both in pairs]
        )


def _tested(
    table: Table, variables: Sequence[Variable], among: Array, sides: _Sides, by_row: Comparison
) -> tuple[Array, str]:
    """The z of each marker, and a sentence on the test."""
    test = "Wilcoxon's test" if sides.strata is None else "van Elteren's test"
    corrected = f"corrected by Holm's method for {count(len(variables), 'column')}"
    if table.replicates is None:
        return by_row.z, f"P-values are of {test}, {corrected}. They take the rows as independent."
    keys = [sides.clustering.statuses, *([] if sides.strata is None else [sides.strata])]
    means, firsts = by_unit(table, variables, np.flatnonzero(among), keys)
    z = sides.compare(means, list(map(Variable, range(len(variables)))), table.mask(firsts)).z
    units = f"{len(firsts):,} means by {table.replicates.name}"
    about = f"P-values are of {test} on {units}, {corrected}."
    if sides.strata is None and len(np.unique(table.units[firsts])) < len(firsts):
        name = table.replicates.name
        about += f" Some of those lie in several clusters; comparing within {name} pairs them."
    return z, about
