"""A clustering's rows and columns, in the forms that comparing them needs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from subtui import kernels
from subtui.model.arrays import Array
from subtui.model.clustering import Cluster, flattened
from subtui.model.table import Subspace, Table

_BLOCK = 256


@dataclass(frozen=True, eq=False)
class Sets:
    """Sets of whole numbers below `limit`, each ascending."""

    members: Sequence[Array | Subspace]
    limit: int

    def __len__(self) -> int:
        return len(self.members)

    @cached_property
    def sizes(self) -> Array:
        return np.fromiter(map(len, self.members), np.intp, len(self))

    @cached_property
    def bits(self) -> Array:
        bits = np.zeros((len(self), -(-self.limit // 64)), np.uint64)
        for part, start in self.parts():
            kernels.bitsets.set_bits(*part, bits[start:])
        return bits

    def parts(self) -> Iterator[tuple[tuple[Array, Array], int]]:
        """`flattened` runs of the sets, which keeps the copies small, and where each begins."""
        for start in range(0, len(self), _BLOCK):
            yield flattened(self.members[start : start + _BLOCK]), start

    def uses(self, among: Array | None = None) -> Array:
        """For each number, how many of the sets (or of those at these indices) hold it."""
        if among is not None:
            return Sets([self.members[i] for i in among.tolist()], self.limit).uses()
        counts = np.zeros(self.limit, np.intp)
        for (flat, _), _ in self.parts():
            counts += np.bincount(flat, minlength=self.limit)
        return counts

    def common(
        self,
        other: Sets,
        theirs: Array | slice = slice(None),
        own: Array | list[int] | slice = slice(None),
    ) -> Array:
        """How many numbers each of these sets shares with each of the other's."""
        some, others = self.bits[own], other.bits[theirs]
        counts = np.empty((len(some), len(others)), np.int32)
        for start in range(0, len(others), _BLOCK):
            block = np.ascontiguousarray(others[start : start + _BLOCK].T)
            part = np.zeros((len(some), block.shape[1]), np.int32)
            kernels.bitsets.count_common(some, block, part)
            counts[:, start : start + _BLOCK] = part
        return counts

    def touching(self, chosen: Array, own: list[int] | slice = slice(None)) -> Array:
        """How many of each set's numbers are among the chosen."""
        return self.common(Sets([chosen], self.limit), own=own)[:, 0]


@dataclass(frozen=True, eq=False)
class Cells:
    """Clusters as the table's cells that they hold."""

    rows: Sets
    columns: Sets

    @classmethod
    def of(cls, clusters: Sequence[Cluster], table: Table) -> Cells:
        return cls(
            Sets([c.rows for c in clusters], table.size),
            Sets([c.columns for c in clusters], len(table.columns)),
        )

    @property
    def sizes(self) -> Array:
        return self.rows.sizes * self.columns.sizes

    def common(self, other: Cells, theirs: Array | slice = slice(None)) -> Array:
        return self.rows.common(other.rows, theirs) * self.columns.common(
            other.columns, theirs
        ).astype(float)


def jaccard(common: Array, sizes: Array, others: Array) -> Array:
    return common / np.maximum(sizes[:, None] + others - common, 1)
