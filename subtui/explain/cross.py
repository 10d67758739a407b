"""Two clusterings crossed."""

from dataclasses import dataclass

import numpy as np

from subtui.explain.names import MOST_NAMED
from subtui.model.agreement import adjusted_rand, nmi
from subtui.model.arrays import Array
from subtui.model.clustering import Clustering
from subtui.model.errors import InputError

NONE = "in no cluster"


@dataclass(frozen=True, eq=False)
class Cross:
    """`counts` has the rows in each pair of a cluster that goes `down` and one that goes `across`.

    Rows in no cluster have a line of their own, if there are any. A row that is in several counts
    once, with the cluster that has the most columns. `left_out` rows lack a label in either.
    """

    first: str
    second: str
    down: list[str]
    across: list[str]
    counts: Array
    left_out: int
    nmi: float
    ari: float

    @property
    def shares(self) -> Array:
        """Of each line's total."""
        return self.counts / np.maximum(self.counts.sum(axis=1, keepdims=True), 1)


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
    counts = np.zeros((len(first) + 1, len(second) + 1), int)
    np.add.at(counts, (a, b), 1)  # -1 is the last line
    down, across = (np.flatnonzero(counts.any(axis=axis)).tolist() for axis in (1, 0))
    first_titles, second_titles = [*first.titles, NONE], [*second.titles, NONE]
    return Cross(
        first=first.name,
        second=second.name,
        down=[first_titles[i] for i in down],
        across=[second_titles[i] for i in across],
        counts=counts[np.ix_(down, across)],
        left_out=int(total - len(a)),
        nmi=nmi(a + 1, b + 1),
        ari=adjusted_rand(a + 1, b + 1),
    )
