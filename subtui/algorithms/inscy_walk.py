"""OpenSubspace's pruned walk over INSCY's components. Sets of rows are integers' bits."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations

import numpy as np

from subtui.model.arrays import Array
from subtui.model.clustering import Cluster, as_bits
from subtui.model.progress import Progress, Work
from subtui.model.table import Subspace


@dataclass(eq=False)
class Component:
    """A connected set, and its rows that beat the expected density if they are enough."""

    whole: Cluster
    candidate: Cluster | None

    @cached_property
    def bits(self) -> int:
        return as_bits(self.whole.rows)


class Walk:
    def __init__(
        self, values: Array, grid: float, redundancy: float, components: Sequence[Component]
    ) -> None:
        self._cells, self._redundancy = np.floor(values / grid), redundancy
        self._in: dict[Subspace, list[Component]] = defaultdict(list)
        for each in components:
            self._in[each.whole.columns].append(each)
        self._reported: dict[Component, Cluster] = {}
        self._holding: list[list[tuple[int, int, int]]] = [[] for _ in values]
        """For each column, the reported clusters that have it: columns, rows and size."""
        self._box, self._between = cache(self._box_of), cache(self._rows_between)

    def run(self) -> Work[list[Cluster]]:
        pairs = list(combinations(range(len(self._cells) - 1, -1, -1), 2))
        for done, (a, b) in enumerate(pairs):
            for each in sorted(self._in[b, a], key=lambda each: -len(each.whole.rows)):
                self._visit(each, 1 << a | 1 << b)
                yield Progress("inscy: pruning", done, len(pairs))
        return list(self._reported.values())

    def _rows_between(self, column: int, low: float, high: float) -> int:
        return as_bits(np.flatnonzero((self._cells[column] >= low) & (self._cells[column] <= high)))

    def _box_of(self, component: Component) -> int:
        columns = component.whole.columns
        cells, box = self._cells.take(columns, 0).take(component.whole.rows, 1), -1
        for limits in zip(columns, cells.min(1).tolist(), cells.max(1).tolist(), strict=True):
            box &= self._between(*limits)
        return box

    def _is_repeated(self, first: int, columns: int, rows: int) -> bool:
        """Whether these rows hold a large enough reported cluster that has all these columns."""
        least = self._redundancy * rows.bit_count()
        for theirs, members, size in reversed(self._holding[first]):
            if size >= least and theirs & columns == columns and members & rows == members:
                return True
        return False

    def _touching(self, subspace: Subspace, box: int) -> list[Component]:
        """In the order of their first rows in the box."""
        shared = [
            (both & -both, each) for each in self._in.get(subspace, ()) if (both := each.bits & box)
        ]
        return [each for _, each in sorted(shared, key=lambda pair: pair[0])]

    def _visit(self, component: Component, columns: int) -> bool:
        subspace, box = component.whole.columns, self._box(component)
        if self._is_repeated(subspace[0], columns, box):
            return False
        above = False
        for j in range(subspace[0] - 1, -1, -1):
            for each in self._touching((j, *subspace), box):
                above |= self._visit(each, columns | 1 << j)
        before = len(self._reported)
        for each in () if above else self._touching(subspace, box):
            if each.candidate and each not in self._reported:
                rows = as_bits(each.candidate.rows)
                if not self._is_repeated(subspace[0], columns, rows):
                    self._reported[each] = each.candidate
                    for j in subspace:
                        self._holding[j].append((columns, rows, len(each.candidate.rows)))
        return len(self._reported) > before
