"""What a clustering's clusters are, in the table's own terms."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from subtui.explain.contrast import Enrichment, enrichments, typical_rows
from subtui.explain.rules import Rule, RuleFinder, measured
from subtui.geometry.prepare import Prepared
from subtui.model.agreement import nmi
from subtui.model.arrays import Array
from subtui.model.clustering import NO_CLUSTER, NOT_ASSESSED, Clustering
from subtui.model.provenance import Discovered
from subtui.model.table import Role, Table

_ROWS, _COLUMNS = 4000, 40  # that a rule is fitted to; more would hardly move a threshold
_TYPICAL_IN = 8  # columns; in more, no row is near the middle
_AGREES = 0.15  # the least NMI that is worth a mention


@dataclass(frozen=True, eq=False)
class Explained:
    label: int
    size: int
    rule: Rule
    typical: list[int]
    rich_in: list[Enrichment]


@dataclass(frozen=True, eq=False)
class Explanation:
    """`agrees` has label columns and their NMI with the clustering, the highest first.

    A column that the clusters were built from agrees by construction, and is left out.
    """

    clusters: list[Explained]
    agrees: list[tuple[int, float]]
    unclustered: int
    not_assessed: int


def telling_columns(table: Table, clustering: Clustering) -> tuple[int, ...]:
    """The columns that it lies in; the most telling first, if that is known."""
    if isinstance(clustering.provenance, Discovered):
        return table.positions(clustering.provenance.telling)
    return clustering.columns


def witnesses(table: Table, clustering: Clustering) -> list[int]:
    """The label columns that it was not built from."""
    built_from = table.positions(clustering.model.names) if clustering.model else ()
    return [j for j in table.having(Role.LABEL) if j not in built_from]


@lru_cache(32)
def explain(prepared: Prepared, clustering: Clustering) -> Explanation:
    table, statuses = prepared.table, clustering.statuses
    telling, labels = telling_columns(table, clustering), witnesses(table, clustering)
    numbers = [j for j in telling if table.columns[j].numeric]
    rows = _sample(prepared, clustering)
    finder, clusters = RuleFinder(table, telling[:_COLUMNS], rows), []
    for label, cluster in enumerate(clustering.clusters):
        members = table.mask(cluster.rows)
        inside, outside = rows[members[rows]], rows[~members[rows]]
        clusters.append(
            Explained(
                label=label,
                size=len(cluster.rows),
                rule=measured(table, finder.conditions(members[rows]), members),
                typical=typical_rows(prepared, inside, numbers[:_TYPICAL_IN]),
                rich_in=enrichments(table, labels, inside, outside),
            )
        )
    return Explanation(
        clusters=clusters,
        agrees=_agreeing(table, labels, statuses, rows),
        unclustered=int(np.count_nonzero(statuses == NO_CLUSTER)),
        not_assessed=len(clustering.unassessed) + (len(table.blank) if table.kept is None else 0),
    )


def _sample(prepared: Prepared, clustering: Clustering) -> Array:
    """Assessed rows at random, with at least one of each cluster."""
    rows = prepared.order[: 4 * _ROWS]
    rows = rows[clustering.statuses[rows] > NOT_ASSESSED][:_ROWS]
    missed = np.setdiff1d(np.arange(len(clustering)), clustering.statuses[rows])
    return np.concatenate([rows, *(clustering.clusters[i].rows[:1] for i in missed)])


def _agreeing(
    table: Table, columns: list[int], statuses: Array, rows: Array
) -> list[tuple[int, float]]:
    found = []
    for j in columns:
        codes, names = table.columns[j].categories
        if 1 < len(names) <= len(rows) / 10 and 2 * np.sum(codes[rows] >= 0) > len(rows):
            found.append((j, nmi(statuses[rows], codes[rows])))
    return sorted((each for each in found if each[1] >= _AGREES), key=lambda each: -each[1])[:5]
