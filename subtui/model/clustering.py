"""Clusters of rows, whoever made them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from subtui.model.arrays import Array
from subtui.model.table import Subspace, Table

MAX_CLUSTERS = 100_000
MAX_MEMBERS = 200_000_000  # rows, counted once for each of their clusters
NO_CLUSTER = -1
MIXED = -2
NOT_ASSESSED = -3  # because of empty cells


@dataclass(frozen=True, eq=False)
class Cluster:
    """Rows, ascending, and the subspace they are close in."""

    rows: Array
    columns: Subspace
    name: str = ""


@dataclass(frozen=True, eq=False)
class Clustering:
    """Clusters, which may overlap. `origin` says how they were made, as JSON values."""

    name: str
    clusters: tuple[Cluster, ...] = ()
    origin: Mapping[str, Any] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.clusters)

    @property
    def names(self) -> list[str]:
        return [cluster.name or str(i) for i, cluster in enumerate(self.clusters)]

    def labels(self, size: int) -> Array:
        """For each row its cluster, or NO_CLUSTER, or MIXED if it is in several."""
        labels = np.full(size, NO_CLUSTER, np.int32)
        for i, cluster in enumerate(self.clusters):
            labels[cluster.rows] = np.where(labels[cluster.rows] == NO_CLUSTER, i, MIXED)
        return labels

    @classmethod
    def from_labels(
        cls, name: str, labels: Array, columns: Subspace, names: Sequence[str] | None = None
    ) -> "Clustering":
        """A cluster for each label that occurs; negative labels are in none."""
        order = np.argsort(labels, kind="stable")
        present, starts = np.unique(labels[order], return_index=True)
        clusters = [
            Cluster(rows, columns, names[label] if names else str(label))
            for label, rows in zip(present, np.split(order, starts[1:]), strict=False)
            if label >= 0
        ]
        return cls(name, tuple(clusters))

    @classmethod
    def from_column(cls, table: Table, position: int) -> "Clustering":
        """The values of a column, as clusters that span all features."""
        column = table.columns[position]
        codes, names = column.categories
        labels = np.where(table.mask(table.rows), codes, NO_CLUSTER)
        found = cls.from_labels(column.name, labels, table.features, names).clusters
        place = {name: i for i, name in enumerate(column.declared)}
        return cls(column.name, tuple(sorted(found, key=lambda each: place.get(each.name, 0))))


def flattened(sets: Sequence[Array | Subspace]) -> tuple[Array, Array]:
    """All the sets' members in one array, and where each set starts and the last one ends."""
    starts = np.cumsum([0, *map(len, sets)])
    return np.concatenate([np.zeros(0, np.int32), *sets], dtype=np.int32, casting="unsafe"), starts


def as_bits(rows: Array) -> int:
    """Ascending rows as the bits of an integer."""
    flags = np.zeros(rows[-1] + 1 if len(rows) else 0, bool)
    flags[rows] = True
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
