"""A bottom-up walk over subspaces, a whole level at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from subtui import kernels
from subtui.model.arrays import Array
from subtui.model.clustering import Cluster

_BATCH = 1 << 20  # rows


def _starts(sizes: Array) -> Array:
    return np.cumulative_sum(sizes, include_initial=True)


@dataclass(frozen=True, eq=False)
class Level:
    """Subspaces of one size. Subspace i still has the `rows` from `starts[i]` to `starts[i + 1]`.

    `tags` has a number, or a line of them, for each of those rows. The algorithm gives the meaning.
    """

    spaces: Array
    starts: Array
    rows: Array
    tags: Array

    @classmethod
    def root(cls, size: int) -> Level:
        rows = np.arange(size, dtype=np.int32)
        return cls(np.zeros((1, 0), np.intp), np.array([0, size]), rows, np.zeros_like(rows))

    @classmethod
    def of(cls, spaces: Array, sizes: Array, rows: Array, tags: Array) -> Level:
        """Without the subspaces that have no rows left."""
        starts = _starts(sizes[sizes > 0])
        return cls(spaces[sizes > 0], starts, rows[: starts[-1]].copy(), tags[: starts[-1]].copy())

    @classmethod
    def joined(cls, parts: list[Level]) -> Level:
        fields = ((each.spaces, np.diff(each.starts), each.rows, each.tags) for each in parts)
        spaces, sizes, rows, tags = map(np.concatenate, zip(*fields, strict=True))
        return cls(spaces, _starts(sizes), rows, tags)

    def before(self, column: int) -> Level:
        """The subspaces that this column may extend. A level is in order of its last column."""
        end = np.searchsorted(self.spaces[:, -1], column) if self.spaces.size else 1
        rows = slice(self.starts[end])
        return Level(self.spaces[:end], self.starts[: end + 1], self.rows[rows], self.tags[rows])

    def plus(self, column: int) -> Array:
        return np.column_stack([self.spaces, np.full(len(self.spaces), column)])

    def clusters(self, labels: Array, rows: Array | None = None) -> list[Cluster]:
        """`labels` numbers the clusters through the level from 0, or is -1, for each of `rows`."""
        members, ends, firsts = kernels.bitsets.group(self.rows if rows is None else rows, labels)
        spaces = list(zip(*self.spaces.T.tolist(), strict=True))
        owners = (np.searchsorted(self.starts, firsts, "right") - 1).tolist()
        spans = zip(pairwise(ends.tolist()), owners, strict=True)
        return [Cluster(members[a:b], spaces[owner]) for (a, b), owner in spans if b > a]


def climb(level: Level, columns: range, extend: Callable[[Level, int], Level]) -> Iterator[Level]:
    """Every level above this one, in parts. `extend` adds a column to all subspaces it is given.

    A large level is climbed from part by part, which bounds the memory.
    """
    parts: list[Level] = []
    held = 0
    for column in columns:
        parents = level.before(column)
        if len(parents.spaces) and len((part := extend(parents, column)).spaces):
            yield part
            parts.append(part)
            held += len(part.rows)
        if parts and (held > _BATCH or column == columns[-1]):
            above, parts, held = Level.joined(parts), [], 0
            yield from climb(above, columns, extend)
