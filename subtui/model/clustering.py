"""Clusters of rows, whoever made them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from subtui.model.arrays import Array
from subtui.model.errors import unknown
from subtui.model.labeller import Labeller
from subtui.model.provenance import FromColumn, Provenance, is_computed
from subtui.model.table import NO_ROWS, Subspace, Table, cached_by_table

MAX_CLUSTERS = 100_000
MAX_MEMBERS = 200_000_000  # rows, counted once for each of their clusters

# A row's status is the number of its cluster, or one of these.
NO_CLUSTER = -1
MIXED = -2  # in several clusters
NOT_ASSESSED = -3  # a cell that it takes to tell is empty
OUTSIDE = -4  # blank, filtered out, outside a drill, or not marked


@dataclass(frozen=True, eq=False)
class Cluster:
    """Rows, ascending, and the subspace they are close in."""

    rows: Array
    columns: Subspace
    name: str = ""


@dataclass(frozen=True, eq=False)
class Clustering[P: Provenance]:
    """Clusters, which may overlap, among the rows of a `table`.

    `scope` has the rows that it speaks of, ascending, and `unassessed` those of them that could
    not be judged. `model` labels further rows, if it came with one. One that `is_corrected`
    was changed by hand since.
    """

    name: str
    clusters: tuple[Cluster, ...]
    provenance: P
    table: Table = field(repr=False)
    scope: Array = field(repr=False)
    unassessed: Array = field(default_factory=lambda: NO_ROWS, repr=False)
    model: Labeller | None = field(default=None, repr=False)
    is_corrected: bool = False

    def __len__(self) -> int:
        return len(self.clusters)

    @cached_property
    def derived_values(self) -> dict[object, Any]:
        """For `cached_by_clustering`."""
        return {}

    @property
    def size(self) -> int:
        return self.table.size

    @property
    def names(self) -> list[str]:
        return [cluster.name or str(i) for i, cluster in enumerate(self.clusters)]

    @property
    def is_numbered(self) -> bool:
        """Whether its clusters go by their numbers, and any names only describe them."""
        return is_computed(self.provenance)

    @property
    def titles(self) -> list[str]:
        """The names, each after its number if it goes by one."""
        if not self.is_numbered:
            return self.names
        return [name if name.isdecimal() else f"{i} {name}" for i, name in enumerate(self.names)]

    def find(self, cluster: str | int) -> int:
        """By its name, in any letter case; or else by its number."""
        text = str(cluster).strip()
        for names in self.names, self.titles:
            if text in names:
                return names.index(text)
            if (folded := [name.casefold() for name in names]).count(text.casefold()) == 1:
                return folded.index(text.casefold())
        if self.is_numbered and text.isdecimal() and int(text) < len(self):
            return int(text)
        raise unknown("cluster", text, self.titles)

    @property
    def columns(self) -> Subspace:
        """Those of any cluster."""
        return tuple(sorted({j for cluster in self.clusters for j in cluster.columns}))

    @cached_property
    def statuses(self) -> Array:
        """For each row of the file its cluster, NO_CLUSTER, MIXED, NOT_ASSESSED or OUTSIDE."""
        statuses = memberships(self.clusters, self.size)
        is_outside = np.ones(self.size, bool)
        is_outside[self.scope] = False
        statuses[is_outside] = OUTSIDE
        statuses[self.unassessed] = NOT_ASSESSED
        return statuses

    @cached_property
    def labels(self) -> Array:
        """For each row of the file one cluster, or NO_CLUSTER.

        A row that is in several goes with the one that has the most columns, then the most rows.
        """
        labels = self.statuses.clip(NO_CLUSTER)
        if (self.statuses == MIXED).any():
            extents = [(len(cluster.columns), len(cluster.rows)) for cluster in self.clusters]
            for i in sorted(range(len(self)), key=extents.__getitem__):
                labels[self.clusters[i].rows] = i
        return labels

    @property
    def unlabelled(self) -> Array:
        """The rows that it says nothing about."""
        return np.flatnonzero(self.statuses <= NOT_ASSESSED)


def memberships(clusters: Sequence[Cluster], size: int) -> Array:
    """For each of `size` rows its cluster, NO_CLUSTER or MIXED; int16 if that holds them."""
    found: Array = np.full(size, NO_CLUSTER, np.int16 if len(clusters) < 1 << 14 else np.int32)
    if (members := sum(len(cluster.rows) for cluster in clusters)) <= size:
        for i, cluster in enumerate(clusters):
            found[cluster.rows] = i
        if np.count_nonzero(found >= 0) == members:  # so none overlap
            return found
        found[:] = NO_CLUSTER
    for i, cluster in enumerate(clusters):
        found[cluster.rows] = np.where(found[cluster.rows] == NO_CLUSTER, i, MIXED)
    return found


def clusters_of(
    labels: Array, columns: Subspace, names: Sequence[str] | None = None
) -> tuple[Cluster, ...]:
    """A cluster for each label that occurs; negative labels are in none."""
    order = np.argsort(labels, kind="stable").astype(np.int32)
    ordered = labels[order]
    starts = np.flatnonzero(np.diff(ordered, prepend=ordered[:1] - 1))
    return tuple(
        Cluster(rows, columns, names[label] if names else str(label))
        for label, rows in zip(ordered[starts].tolist(), np.split(order, starts[1:]), strict=False)
        if label >= 0
    )


def from_clusters[Q: Provenance](
    name: str, clusters: Iterable[Cluster], provenance: Q, table: Table
) -> Clustering[Q]:
    """One that speaks of all the table's rows."""
    return Clustering(name, tuple(clusters), provenance, table, table.rows)


def from_statuses[Q: Provenance](
    name: str,
    statuses: Array,
    provenance: Q,
    table: Table,
    columns: Subspace = (),
    names: Sequence[str] | None = None,
    model: Labeller | None = None,
) -> Clustering[Q]:
    """From a cluster, NO_CLUSTER or NOT_ASSESSED for each row of the file.

    Only the table's `rows` count. The clusters lie in `columns`, or else in all features. With a
    `model`, each of its clusters keeps its number, even if that leaves some without rows.
    """
    if not table.is_whole:
        statuses = np.where(table.mask(table.rows), statuses, OUTSIDE)
    clusters = clusters_of(statuses, columns or table.features, names)
    if model and len(clusters) < model.count:
        filled = {int(statuses[cluster.rows[0]]): cluster for cluster in clusters}
        empty = (Cluster(NO_ROWS, (), names[i] if names else str(i)) for i in range(model.count))
        clusters = tuple(filled.get(i, each) for i, each in enumerate(empty))
    unassessed = np.flatnonzero(statuses == NOT_ASSESSED)
    return Clustering(name, clusters, provenance, table, table.rows, unassessed, model)


@cached_by_table
def from_column(table: Table, position: int) -> Clustering[FromColumn]:
    """A class for each value of the column, in the order in which the file declares them."""
    column = table.columns[position]
    codes, names = column.categories
    listed = {name: i for i, name in enumerate(column.declared)}
    order = sorted(range(len(names)), key=lambda code: listed.get(names[code], 0))
    statuses = np.append(np.argsort(order), NOT_ASSESSED)[codes]
    ordered = [names[code] for code in order]
    return from_statuses(column.name, statuses, FromColumn(column.name), table, names=ordered)


def flattened(sets: Sequence[Array | Subspace]) -> tuple[Array, Array]:
    """All the sets' members in one array, and where each set starts and the last one ends."""
    starts = np.cumsum([0, *map(len, sets)])
    return np.concatenate([np.zeros(0, np.int32), *sets], dtype=np.int32, casting="unsafe"), starts


def as_bits(rows: Array) -> int:
    """Ascending rows as the bits of an integer."""
    flags = np.zeros(rows[-1] + 1 if len(rows) else 0, bool)
    flags[rows] = True
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
