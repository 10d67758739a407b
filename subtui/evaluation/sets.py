"""A clustering's rows and columns, in the forms that comparing them needs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from subtui import kernels
from subtui.model.arrays import Array
from subtui.model.clustering import Cluster, flattened
from subtui.model.table import Subspace, Table

_BLOCK = 256  # sets at a time: the bits in a line of `kernels.tallies`
# What tallying takes for each member and for each set, in the time to compare two words of bits.
_MEMBER_COST, _SET_COST = 8, 3000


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
        bits = np.zeros((len(self), self._words), np.uint64)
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
            return self._at(among).uses()
        counts = np.zeros(self.limit, np.intp)
        for (flat, _), _ in self.parts():
            kernels.bitsets.count_members(flat, counts)
        return counts

    def common(
        self,
        other: Sets,
        theirs: Array | slice = slice(None),
        own: Array | list[int] | slice = slice(None),
    ) -> Array:
        """How many numbers each of these sets shares with each of the other's."""
        some, others = np.arange(len(self))[own], np.arange(len(other))[theirs]
        counts, sizes = np.empty((len(some), len(others)), np.int32), self.sizes[own]
        words = np.minimum(sizes, self._words).sum()  # an empty word is skipped
        tallying = _MEMBER_COST * (sizes.sum() + self.limit) + _SET_COST * len(some)
        for start in range(0, len(others), _BLOCK):
            block = others[start : start + _BLOCK]
            part = np.zeros((len(some), len(block)), np.int32)
            if tallying < words * len(block):
                self._at(some)._tally(other._at(block), part)
            else:
                theirs_by_word = np.ascontiguousarray(other.bits[block].T)
                kernels.bitsets.count_common(self.bits[own], theirs_by_word, part)
            counts[:, start : start + _BLOCK] = part
        return counts

    def _tally(self, block: Sets, counts: Array) -> None:
        lines = np.zeros((self.limit, kernels.tallies.WORDS), np.uint64)
        kernels.tallies.set_lines(*flattened(block.members), lines)
        for part, start in self.parts():
            kernels.tallies.add_lines(*part, lines, counts[start : start + _BLOCK])

    def _at(self, indices: Array) -> Sets:
        return Sets([self.members[i] for i in indices.tolist()], self.limit)

    @property
    def _words(self) -> int:
        return -(-self.limit // 64)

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
