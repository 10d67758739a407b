"""What a clustering's clusters are, in the table's own terms."""

from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from subtui.explain.contrast import Enrichment, enrichments, typical_rows
from subtui.explain.markers import sample_of, sampled_markers, witnesses
from subtui.explain.names import MOST_NAMED
from subtui.explain.remembering import cached_by_clustering
from subtui.explain.rules import Rule, RuleFinder, measured
from subtui.explain.thresholds import with_shared_thresholds
from subtui.geometry.prepare import Prepared
from subtui.model.agreement import nmi
from subtui.model.arrays import Array
from subtui.model.clustering import NO_CLUSTER, Clustering
from subtui.model.column import Role
from subtui.model.provenance import Discovered, FromColumn, Marked, Run
from subtui.model.table import Table

_COLUMNS = 40  # that a rule is chosen from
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


@cached_by_clustering
def leading_columns(prepared: Prepared, clustering: Clustering) -> tuple[int, ...]:
    """The columns that it lies in, the most telling first: the clusters' best markers in turn."""
    own = telling_columns(prepared.table, clustering)
    is_found = isinstance(clustering.provenance, Discovered) and not clustering.is_corrected
    if is_found or len(clustering) > MOST_NAMED:
        return own
    if not (markers := sampled_markers(prepared, clustering)):
        return own
    rankings = zip(*map(markers.ranking, range(len(clustering))), strict=True)
    ranked = dict.fromkeys(markers.variables[i].column for turn in rankings for i in turn)
    allowed = set(own) if isinstance(clustering.provenance, Run) else ranked
    return tuple(j for j in ranked if j in allowed) or own


@cached_by_clustering
def explain(prepared: Prepared, clustering: Clustering) -> Explanation:
    table, statuses = prepared.table, clustering.statuses
    rows, labels = sample_of(prepared, clustering), witnesses(table, clustering)
    columns = _columns_for_rules(prepared, clustering)
    members = [table.mask(cluster.rows)[rows] for cluster in clustering.clusters]
    finder = cache(partial(RuleFinder, table, rows=rows))
    rules = [
        finder(own).conditions(m) if own and m.any() else ()
        for own, m in zip(columns, members, strict=True)
    ]
    clusters = []
    for label, conditions in enumerate(with_shared_thresholds(table, rules, members, rows)):
        cluster, inside, outside = (
            clustering.clusters[label],
            rows[members[label]],
            rows[~members[label]],
        )
        numbers = [j for j in columns[label] if table.columns[j].numeric]
        clusters.append(
            Explained(
                label=label,
                size=len(cluster.rows),
                rule=measured(table, conditions, table.mask(cluster.rows)),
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


def matching_column(prepared: Prepared, clustering: Clustering) -> tuple[int, float] | None:
    """The label column that is most like it, even one that it was built from, and their NMI."""
    table, provenance = prepared.table, clustering.provenance
    own = provenance.column if isinstance(provenance, FromColumn) else None
    labels = [j for j in table.having(Role.LABEL) if table.columns[j].name != own]
    agreeing = _agreeing(table, labels, clustering.statuses, sample_of(prepared, clustering))
    return agreeing[0] if agreeing else None


def _columns_for_rules(prepared: Prepared, clustering: Clustering) -> list[tuple[int, ...]]:
    """For each cluster: an alternative's own columns, a subspace's, or else the best markers."""
    table = prepared.table
    if isinstance(clustering.provenance, Discovered) and not clustering.is_corrected:
        return [telling_columns(table, clustering)[:_COLUMNS]] * len(clustering)
    if not (markers := sampled_markers(prepared, clustering)):
        return [()] * len(clustering)
    columns = [variable.column for variable in markers.variables]
    rankings = [[columns[each] for each in markers.ranking(i)] for i in range(len(clustering))]
    # A cluster that lies between others has no marker of its own, but theirs bound it.
    leading = [ranked[0] for ranked in rankings]
    chosen = []
    for cluster, best in zip(clustering.clusters, rankings, strict=True):
        is_in_subspace = len(cluster.columns) < len(table.features) and not clustering.is_corrected
        if is_in_subspace and not isinstance(clustering.provenance, Marked):
            ranked, others = [j for j in best if j in cluster.columns], []
        else:
            ranked, others = best, leading
        chosen.append(tuple(dict.fromkeys([*ranked[: _COLUMNS // 2], *others]))[:_COLUMNS])
    return chosen


def _agreeing(
    table: Table, columns: list[int], statuses: Array, rows: Array
) -> list[tuple[int, float]]:
    found = []
    for j in columns:
        codes, names = table.columns[j].categories
        if 1 < len(names) <= len(rows) / 10 and 2 * np.sum(codes[rows] >= 0) > len(rows):
            found.append((j, nmi(statuses[rows], codes[rows])))
    return sorted((each for each in found if each[1] >= _AGREES), key=lambda each: -each[1])[:5]
