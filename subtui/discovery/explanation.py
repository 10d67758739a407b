"""What an alternative's clusters are, in the table's own terms."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from subtui.discovery.alternative import Alternative
from subtui.discovery.contrast import Enrichment, enrichments, typical_rows
from subtui.discovery.rules import Rule, RuleFinder, measured
from subtui.geometry.prepare import Prepared
from subtui.model.agreement import nmi
from subtui.model.arrays import Array
from subtui.model.clustering import NOT_ASSESSED
from subtui.model.table import Role, Table

_ROWS, _COLUMNS = 4000, 40
_AGREES = 0.15


@dataclass(frozen=True, eq=False)
class Explained:
    label: int
    size: int
    rule: Rule
    typical: list[int]
    rich_in: list[Enrichment]


@dataclass(frozen=True, eq=False)
class Explanation:
    """`agrees` has label columns and their NMI with the alternative, the highest first.

    A column that the clusters were built from agrees by construction, and is left out.
    """

    clusters: list[Explained]
    agrees: list[tuple[int, float]]
    unclustered: int
    not_assessed: int


@lru_cache(32)
def explain(prepared: Prepared, alternative: Alternative) -> Explanation:
    table, labels = prepared.table, alternative.labels
    assessed = table.mask(table.rows) & (labels != NOT_ASSESSED)
    rows = prepared.order[: 4 * _ROWS]
    rows = rows[assessed[rows]][:_ROWS]
    for rare in np.setdiff1d(np.arange(labels.max() + 1), labels[rows]):
        rows = np.append(rows, np.flatnonzero(labels == rare)[:1])
    finder, clusters = RuleFinder(table, alternative.telling[:_COLUMNS], rows), []
    built_from = set(map(table.find, alternative.labeller.names))
    witnesses = [j for j in table.having(Role.LABEL) if j not in built_from]
    for label in range(labels.max() + 1):
        if (members := labels == label)[rows].any():
            inside, outside = rows[members[rows]], rows[~members[rows]]
            rule = measured(table, finder.conditions(members[rows]), members, assessed)
            typical = typical_rows(prepared, inside, alternative.numbers[:8])
            size = int(np.count_nonzero(members))
            clusters.append(
                Explained(
                    label, size, rule, typical, enrichments(table, witnesses, inside, outside)
                )
            )
    counted = int(np.count_nonzero(assessed))
    unclustered = counted - int(np.count_nonzero(labels >= 0))
    return Explanation(
        clusters, _agreeing(table, witnesses, labels, rows), unclustered, len(table.rows) - counted
    )


def _agreeing(
    table: Table, columns: list[int], labels: Array, rows: Array
) -> list[tuple[int, float]]:
    found = []
    for j in columns:
        codes, names = table.columns[j].categories
        if 1 < len(names) <= len(rows) / 10 and 2 * np.sum(codes[rows] >= 0) > len(rows):
            found.append((j, nmi(labels[rows], codes[rows])))
    return sorted((each for each in found if each[1] >= _AGREES), key=lambda each: -each[1])[:5]
