"""Two clusterings crossed."""

from dataclasses import dataclass

import numpy as np

from subtui.evaluation.sets import Sets
from subtui.explain.names import MOST_NAMED
from subtui.model.agreement import adjusted_rand, nmi
from subtui.model.arrays import Array
from subtui.model.clustering import MIXED, Clustering
from subtui.model.errors import InputError

NONE = "in no cluster"


@dataclass(frozen=True, eq=False)
class Cross:
    """`counts` has the rows in each pair of a cluster that goes `down` and one that goes `across`.

    Rows in no cluster have a line of their own, if there are any. Where clusters `overlap`, a row
    counts in each of its own; the agreement then takes the one with the most columns. `left_out`
    rows lack a label in either. `sets` has the rows of each line down, and of each across.
    """

    first: str
    second: str
    down: list[str]
    across: list[str]
    counts: Array
    left_out: int
    nmi: float
    ari: float
    overlap: bool
    sets: tuple[list[Array], list[Array]]

    @property
    def shares(self) -> Array:
        """Of each line's total."""
        return self.counts / self.totals[0][:, None]

    @property
    def totals(self) -> tuple[Array, Array, int]:
        """The rows of each line down, of each across, and of all."""
        down, across = (np.array(list(map(len, side))) for side in self.sets)
        return (
            down,
            across,
            len(np.unique(np.concatenate(self.sets[0]))) if self.overlap else int(down.sum()),
        )

    def rows_at(self, down: int, across: int) -> Array:
        return np.intersect1d(self.sets[0][down], self.sets[1][across])


def _lines(clustering: Clustering, is_labelled: Array) -> tuple[list[str], list[Array]]:
    """The titles and rows of those that have any."""
    sets = [cluster.rows[is_labelled[cluster.rows]] for cluster in clustering.clusters]
    sets.append(np.flatnonzero(is_labelled & (clustering.labels < 0)))
    titles = [
        title for title, rows in zip([*clustering.titles, NONE], sets, strict=True) if len(rows)
    ]
    return titles, [rows for rows in sets if len(rows)]


def cross(first: Clustering, second: Clustering) -> Cross:
    for each in first, second:
        if len(each) > MOST_NAMED:
            raise InputError(f"{each.name} has {len(each):,} clusters; the limit is {MOST_NAMED}")
    is_labelled = first.table.mask(first.table.rows) | second.table.mask(second.table.rows)
    total = np.count_nonzero(is_labelled)
    is_labelled[first.unlabelled] = is_labelled[second.unlabelled] = False
    if not is_labelled.any():
        raise InputError(f"no row has a label in both {first.name} and {second.name}")
    a, b = first.labels[is_labelled], second.labels[is_labelled]
    (down, own), (across, theirs) = _lines(first, is_labelled), _lines(second, is_labelled)
    return Cross(
        first=first.name,
        second=second.name,
        down=down,
        across=across,
        counts=Sets(own, first.size).common(Sets(theirs, first.size)),
        overlap=any((each.statuses == MIXED).any() for each in (first, second)),
        sets=(own, theirs),
        left_out=int(total - len(a)),
        nmi=nmi(a + 1, b + 1),
        ari=adjusted_rand(a + 1, b + 1),
    )
