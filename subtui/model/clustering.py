"""Clusters of rows, whoever made them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from subtui.model.arrays import Array
from subtui.model.table import Subspace, Table

NO_CLUSTER = -1
MIXED = -2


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
        return cls.from_labels(column.name, labels, table.features, names)
